"""What a rater agrees to before seeing any item."""

from annotation.errors import InputError
from annotation.study import Study

MAX_CONSENT = 20_000

_KEY = "rater_consent"
_DEFAULT = """\
You are asked to read short drafts and say what their wording does. They may describe violence.

Your answers, your notes and the time that you spend on each item are recorded for research. The \
researcher knows who you are. In data that is shared or published, a code stands for your name.

Taking part is voluntary. You may skip any item, and stop at any time."""


def consent_text(study: Study) -> str:
    return study.setting(_KEY) or _DEFAULT


def set_consent_text(study: Study, text: str) -> None:
    """Every rater is asked again, since they agreed to other words."""
    if not 0 < len(text := text.strip()) <= MAX_CONSENT:
        raise InputError(f"The consent text needs from 1 to {MAX_CONSENT:,} characters.")
    study.set(_KEY, text)
