"""The three questions that chairs and raters are asked about themselves."""

from collections.abc import Mapping

from pydantic import ValidationError

from annotation.core.catalogue import Catalogue, catalogues, translatable
from annotation.core.data import Data
from annotation.study import Study
from annotation.study.people import Background, HowOften

_HOW_OFTEN: dict[HowOften, str] = {
    "never": translatable("Never"),
    "sometimes": translatable("A few times"),
    "often": translatable("Often"),
}


class Asked(Data):
    """The background questions, each as its field of `Background` and its wording."""

    years: tuple[str, str]
    often: tuple[str, str]
    language: tuple[str, str] = ("language", translatable("Your main working language"))
    answers: dict[HowOften, str] = _HOW_OFTEN

    def translated(self, words: Catalogue) -> "Asked":
        return Asked(
            years=(self.years[0], words.gettext(self.years[1])),
            often=(self.often[0], words.gettext(self.often[1])),
            language=(self.language[0], words.gettext(self.language[1])),
            answers={key: words.gettext(one) for key, one in self.answers.items()},
        )


_DIPLOMATS = Asked(
    years=("years", translatable("Years of diplomatic or similar service")),
    often=("drafting", translatable("Have you drafted multilateral texts?")),
)
_NEGOTIATORS = Asked(
    years=("negotiating_years", translatable("Years of work that involved negotiating")),
    often=(
        "negotiating",
        translatable("Have you negotiated on behalf of an employer or a client?"),
    ),
)


def asked_in(study: Study, scenario_hash: str) -> Asked:
    """Return the background questions for a scenario: on diplomacy, or on negotiating."""
    return _DIPLOMATS if study.snapshots.scenario(scenario_hash).game.diplomatic else _NEGOTIATORS


def due_of_rater(study: Study, rater: str, words: Catalogue) -> Asked | None:
    """Return the translated background questions that a rater has yet to answer, if any."""
    rounds = study.rounds.open_ones()
    if not rounds or study.sittings.background(rater) is not None:
        return None
    if study.snapshots.scenario(rounds[0].scenario_hash).game.judging == "on file":
        return None  # The questions are about negotiating.
    return asked_in(study, rounds[0].scenario_hash).translated(words)


def read_background(written: Mapping[str, str]) -> tuple[Background, list[str]]:
    """Read a workbook's answers by field, and list any that fit no answer."""
    keys = {
        one.gettext(words).casefold(): key
        for one in catalogues()
        for key, words in _HOW_OFTEN.items()
    }
    given: dict[str, object] = {}
    unread = []
    for field, words in ((field, words) for field, words in written.items() if words):
        value = int(words) if words.isdecimal() and len(words) < 3 else keys.get(words.casefold())
        try:
            Background.model_validate(one := {field: words if value is None else value})
            given |= one
        except ValidationError:
            unread.append(words)
    return Background.model_validate(given), unread
