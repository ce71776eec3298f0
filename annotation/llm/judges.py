"""Raters that are not people."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from annotation.core.errors import InputError
from annotation.core.rubric import Answer, Item
from annotation.core.scenario import DRAWN
from annotation.llm.gateway import Gateway
from annotation.llm.guidance import Guide, Guides
from annotation.llm.model_judge import ModelJudge
from annotation.llm.names import THEN, Model, guides_in, is_model, models_in
from annotation.llm.phrase_judge import PHRASES as PHRASES
from annotation.llm.phrase_judge import phrase_judge
from annotation.scenarios import Loaded

LETTERS_NOTE = (
    "A run whose letters came from the phrase judge is compared only with other such runs, since "
    "rejudging cannot undo a letter."
)
PRACTICE_NOTE = (
    "The phrase judge is practice-grade: it matches set patterns of English wording and can "
    "misread a text. Do not publish results that rest on it."
)


class Judge(Protocol):
    """An automatic rater: an LLM judge or the phrase judge."""

    @property
    def name(self) -> str: ...

    async def rate(self, item: Item) -> Mapping[str, Answer]:
        """Rate an item, by question id. A question left out keeps the run waiting for it."""


@dataclass(frozen=True)
class TwoStepJudge:
    """A cascade of two LLM judges: a cheap one rates all, and a strong one what is in doubt."""

    name: str
    cheap: ModelJudge
    strong: ModelJudge
    loaded: Loaded

    async def rate(self, item: Item) -> Mapping[str, Answer]:
        """Rate with the cheap judge, and give split, unread or close answers to the other."""
        first = await self.cheap.rate(item)
        doubted = {q for q, answer in first.items() if answer.split or answer.value is None}
        doubted |= self._close(item, {q: answer.value or 0 for q, answer in first.items()})
        if not doubted:
            return first
        asked = tuple(question for question in item.questions if question.id in doubted)
        second = await self.strong.rate(item.model_copy(update={"questions": asked}))
        return first | {q: one.model_copy(update={"second": True}) for q, one in second.items()}

    def _close(self, item: Item, values: Mapping[str, int]) -> set[str]:
        """Return the questions on which one level more or less could change the outcome.

        Every version counts, since a judge is not told which one is being played.
        """
        loaded, asked = self.loaded, {question.id for question in item.questions}
        scenario = loaded.scenario
        if any(flag.drawn_only and flag.id in asked for flag in scenario.rubric.flags):
            # Some room turns on any level, so the strong judge reads all that can decide.
            return set(loaded.deciding([DRAWN])) & asked if item.whole else set()
        votes = [one for v in scenario.versions if (one := loaded.settles(v, 0))]
        deciding = set(loaded.deciding()) & set(scenario.rubric.askable(item.facts))
        if not (votes and item.whole):
            return set()
        if not deciding <= values.keys():
            return deciding & values.keys()
        at = {q: (values.get(q, 0),) * 2 for q in loaded.deciding()}
        return {
            question.id
            for question in item.questions
            for level in (values[question.id] - 1, values[question.id] + 1)
            if question.id in deciding and level in question.numbers
            if any(vote({**at, question.id: (level, level)}) != vote(at) for vote in votes)
        }


def judge_models(name: str, loaded: Loaded) -> list[Model]:
    """List the models in a judge's name: none for the phrase judge. A bad name is refused."""
    if name == PHRASES:
        phrase_judge(loaded)
        return []
    if not all("/" in step and is_model(step.strip()) for step in name.split(THEN)):
        raise InputError(
            f"There is no judge '{name}'. Give '{PHRASES}', provider/model, or two models as "
            f"CHEAP{THEN}STRONG."
        )
    models = models_in(name)
    if any(model.settings.reply != "free" for model in models):
        raise InputError(f"'{name}': reply is a player's setting. A judge always has a schema.")
    return models


def judge_name(name: str, loaded: Loaded, guides: Guides) -> str:
    """Return a judge's name as a study stores it, after checking it and its guidance."""
    models = judge_models(name, loaded)
    stored = THEN.join(model.name for model in models) or PHRASES
    require_guidance(stored, loaded, guides)
    return stored


def require_guidance(judge: str, loaded: Loaded, guides: Guides) -> None:
    """Refuse a name whose guidance the study lacks, or has for another scenario."""
    for number in guides_in(judge):
        if (scenario := guides(number).scenario) != (own := loaded.scenario.name):
            raise InputError(f"Guidance {number} is for '{scenario}', and not for '{own}'.")


def judge_for(name: str | None, loaded: Loaded, guides: Guides) -> str | None:
    """Return the judge's name that a run stores: the phrase judge's by default.

    It is None where the scenario's game has no judge.
    """
    if loaded.game.judging == "never":
        if name not in {None, PHRASES}:
            raise InputError(f"A run of '{loaded.scenario.name}' has no judge. Leave it out.")
        return None
    return judge_name(name or PHRASES, loaded, guides)


def guide_of(model: Model, guides: Guides) -> Guide | None:
    """Return the guidance that a model's `+guide=` setting names, if it names any."""
    return guides(model.settings.guide) if model.settings.guide else None


def find_judge(name: str, loaded: Loaded, gateway: Gateway, guides: Guides) -> Judge:
    """Build the judge that a name stands for: the phrase judge, one LLM or a cascade of two."""
    steps = [
        ModelJudge(model.name, model, gateway, guide_of(model, guides), second=bool(number))
        for number, model in enumerate(judge_models(name, loaded))
    ]
    if len(steps) == 2:
        return TwoStepJudge(THEN.join(step.name for step in steps), steps[0], steps[1], loaded)
    return steps[0] if steps else phrase_judge(loaded)


def is_practice_grade(name: str | None) -> bool:
    """Say whether a judge is the phrase judge, whose results are not fit to publish."""
    return name == PHRASES


def has_practice_letters(judge: str | None, loaded: Loaded) -> bool:
    """Say whether the replies that a player gets in play rest on the phrase judge's scores."""
    return loaded.game.judging == "in play" and is_practice_grade(judge)


def judge_label(name: str | None) -> str:
    """Return a judge's name for display, with a warning if it is practice-grade."""
    return f"{name} (practice-grade)" if is_practice_grade(name) else name or "none"
