"""What a person agrees to before seeing any item or mandate."""

from annotation.core.catalogue import ENGLISH, Catalogue, catalogue, languages, translatable
from annotation.core.errors import InputError
from annotation.play.protocol import Protocol, draft_of, in_force
from annotation.study import Study
from annotation.study.people import Role

MAX_CONSENT = 20_000

_PRIVACY = translatable(
    "The researcher knows who you are. In data that is shared or published, a code stands for "
    "your name."
)
#: By its key in a protocol's `about`, how the sample introduces each.
_PARTICULARS = {
    "retention": translatable("How long your data are kept: {words}"),
    "storage": translatable("Where your data are kept: {words}"),
    "contact": translatable("Whom to contact: {words}"),
}


def _for_raters(words: Catalogue, *, of_outputs: bool = False) -> str:
    """Build the sample consent text for raters, in a catalogue's language."""
    task = words.gettext(
        "You are asked to read short texts and say what their wording does. They may describe "
        "violence."
    )
    if of_outputs:
        task = words.gettext("You are asked to read texts and answer questions on their quality.")
    recorded = words.gettext(
        "Your answers, your notes and the time that you spend on each item are recorded for "
        "research."
    )
    free = words.gettext("Taking part is voluntary. You may skip any item, and stop at any time.")
    return f"{task}\n\n{recorded} {words.gettext(_PRIVACY)}\n\n{free}"


_DEFAULTS = {
    Role.RATER: _for_raters(catalogue()),
    Role.CHAIR: f"""\
You are asked to take part in a simulated negotiation, so that people's results can \
be compared with those of AI models. The case is fictional, and may describe violence.

What you write, a few facts about your background and the time that you spend are recorded for \
research. What you write may be sent to AI providers to be scored, and shown without your name to \
other participants. {_PRIVACY}

Taking part is voluntary, and you may stop at any time.""",
}


def is_own(study: Study, role: Role) -> bool:
    """Say whether the researcher has saved a role's consent text, even if it is the sample."""
    return study.setting(f"{role}_consent") is not None


def consent_text(study: Study, role: Role = Role.RATER, protocol: Protocol | None = None) -> str:
    """Give the researcher's own text, or the sample with a protocol's particulars filled in.

    That is the frozen protocol, or else the draft, unless another is given.
    """
    own = study.setting(f"{role}_consent")
    return own if own and not is_sample(study, role) else _sample(study, role, protocol)


def is_sample(study: Study, role: Role) -> bool:
    """Say whether a role's consent text is still the built-in sample."""
    return study.setting(f"{role}_consent") in {None, "", _DEFAULTS[role]}


def consent_in(study: Study, language: str) -> str:
    """Give a rater the sample in their language, or the researcher's own text as it is."""
    if not is_sample(study, Role.RATER):
        return consent_text(study)
    return _sample(study, Role.RATER, language=language)


def _sample(
    study: Study, role: Role, protocol: Protocol | None = None, language: str = ENGLISH
) -> str:
    """Build the sample consent text, with the protocol's particulars on data and contact."""
    if protocol is None:
        protocol = frozen.protocol if (frozen := in_force(study)) else draft_of(study)
    about, words = protocol.about, catalogue(language)
    usual = _DEFAULTS[role]
    if role is Role.RATER:
        usual = _for_raters(words, of_outputs=study.is_for_outputs)
    if not about.keys() & {*_PARTICULARS, "erasure"}:
        return usual
    lines = [words.gettext(one, words=about[k]) for k, one in _PARTICULARS.items() if k in about]
    right = words.gettext("You have the right to have your data erased.")
    return "\n\n".join([usual, *lines, f"{right} {about.get('erasure', '')}".strip()])


def set_consent_text(study: Study, text: str, role: Role = Role.RATER) -> None:
    """Store a role's text. Everyone in it is asked again, since they agreed to other words."""
    if not 0 < len(text := text.strip()) <= MAX_CONSENT:
        raise InputError(f"The consent text needs from 1 to {MAX_CONSENT:,} characters.")
    # A sample that is kept as it is goes on following the protocol.
    study.set(f"{role}_consent", _DEFAULTS[role] if text == _sample(study, role) else text)


def consent_due(study: Study, person: str, role: Role) -> str | None:
    """Return the consent text that a person has yet to agree to, or None if they have agreed."""
    text = consent_text(study, role)
    return None if study.people.has_consented(person, role, text) else text


def agree(study: Study, person: str, role: Role, text: str) -> None:
    """Record a person's consent to a text, unless the study's text has since changed."""
    if text == (original := consent_text(study, role)):
        study.people.consent(person, role, text)
    elif role is Role.RATER and text in (consent_in(study, one) for one in languages()):
        study.people.consent(person, role, text, original)
