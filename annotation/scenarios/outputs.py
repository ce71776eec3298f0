"""A rubric with no game, by which outputs that were written elsewhere are scored.

An imported output with an author is a run of one move, so it is pooled, audited and reported as
any run is. Nothing can be played.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Never

from pydantic import Field, model_validator

from annotation.core import base
from annotation.core.conditions import Condition
from annotation.core.data import Data, Mistake
from annotation.core.errors import InputError
from annotation.core.rubric import Question
from annotation.core.scenario import Scenario

NO_GAME = "none"
#: The one version, and the one seat.
IMPORTED, AUTHOR = "imported", "author"

_PASS = "pass"  # noqa: S105


class RubricOnly(Scenario):
    game: Literal["none"] = "none"
    versions: Mapping[str, Any] = Field(default={IMPORTED: None}, max_length=0)

    @model_validator(mode="before")
    @classmethod
    def _rule_in_place(cls, data: Any) -> Any:
        """Refuse a pass rule at the top level, and say that it belongs under `rubric`."""
        if isinstance(data, dict) and "passes" in data:
            raise ValueError("'passes' belongs under 'rubric', beside its scales and flags")
        return data

    def rubric_mistakes(self) -> Iterator[Mistake]:
        """Yield nothing, since a rubric with no game may have a pass rule and scales from 1."""
        return iter(())

    def require_game(self) -> Never:
        raise InputError(
            f"'{self.name}' is a rubric with no game, so it cannot be played. "
            "Import texts and rate them by it."
        )


class Output(Data):
    """An imported output, as the one move of its run."""

    #: What its file called it.
    name: str
    text: str


def _not_played(*_: object, **__: object) -> Never:
    raise InputError("A rubric with no game cannot be played.")


class Outputs(base.Game[RubricOnly, Output | None, Output]):
    """The stand-in game for imported outputs. It measures the pass rule and each question."""

    scenario_type = RubricOnly
    move_type = Output
    judging = "on file"
    rates_wholes = True

    view = prompt = parse = outcomes = _not_played

    def __init__(self, scenario: RubricOnly) -> None:
        rubric = scenario.rubric
        self._questions = rubric.questions
        self._rule = Condition(rubric.passes) if rubric.passes else None
        own = [_measure(one) for one in rubric.questions.values() if one.id != _PASS]
        about = f"An output passes if {rubric.passes}." if self._rule else ""
        passed = base.Measure(_PASS, "Passed", "rate", outcome=True, about=about)
        self.reported = (passed, *own) if self._rule or not own else tuple(own)
        self.about = "The outputs were written elsewhere, and imported with their authors' names."
        #: The questions that the first measure rests on.
        self._needed = self._rule.names if self._rule else [self.reported[0].name]

    def seats(self, scenario: RubricOnly, options: Mapping[str, Any]) -> Sequence[str]:
        return [AUTHOR]

    def start(
        self, scenario: RubricOnly, version: str, seed: int, options: Mapping[str, Any]
    ) -> None:
        return None

    def reply(self, state: Output | None) -> None:
        return None

    def needs(self, state: Output | None) -> base.Need:
        return base.Finished() if state else base.MoveNeeded(AUTHOR)

    def apply(self, state: Output | None, event: base.Event) -> Output:
        return Output.model_validate(event.body)

    def texts(self, state: Output | None) -> Sequence[base.Text]:
        asked = tuple(self._questions)
        return [base.Text(state.name, AUTHOR, state.text, {}, asked, final=True)] if state else []

    def is_scored(self, values: Mapping[str, int]) -> bool:
        """Say whether a judge's values are enough for the first measure."""
        return values.keys() >= set(self._needed)

    def measures(self, state: Output | None, ratings: base.Ratings) -> dict[str, float | None]:
        """Return whether the output passes and each of its ratings, or None where unrated."""
        values = dict(ratings.get(state.name, {})) if state else {}
        if not self.is_scored(values):
            values = {}
        elif self._rule:
            values[_PASS] = self._rule.holds(values)
        return {m.name: float(values[m.name]) if m.name in values else None for m in self.reported}

    def failures(self, state: Output | None, ratings: base.Ratings) -> Iterable[base.Failure]:
        """Name each answer that fails the output by itself, or else the rule as a whole."""
        if not (state and self._rule and self.measures(state, ratings)[_PASS] == 0):
            return []
        values, found = ratings[state.name], []
        for name in self._needed:
            question = self._questions[name]
            failing = [n for n in question.numbers if self._settles_with(name, n) is False]
            if values[name] in failing:
                rule = _broken(question, failing)
                found.append(base.Failure(rule, "", "", state.name, name, failing[0], failing[-1]))
        return found or [base.Failure(f"It does not meet: {self._rule}", "the rule as a whole")]

    def _settles_with(self, name: str, level: int) -> bool | None:
        """Say whether an output passes given only one question's level. None if that is open."""
        return self._within(
            {q: (0, self._questions[q].top) for q in self._needed} | {name: (level, level)}
        )

    def _within(self, bounds: base.Bounds) -> bool | None:
        """Evaluate the pass rule for ratings within bounds. None if they leave it open."""
        if not self._rule:
            return None
        spans = {}
        for name in self._needed:
            lowest = self._questions[name].numbers[0]
            low, high = bounds.get(name, (0, 0))
            spans[name] = max(low, lowest), max(high, lowest)
        return self._rule.within(spans)

    def deciding(self, scenario: RubricOnly) -> Sequence[str]:
        return [name for name in self._questions if not self._rule or name in self._needed]

    def settles(self, scenario: RubricOnly, version: str) -> base.Settles | None:
        return self._within if self._rule else None

    def unfit(self, scenario: RubricOnly) -> Iterable[Mistake]:
        """Yield a mistake for a rubric with no questions, or a pass rule that never varies."""
        if not self._questions:
            yield Mistake(("rubric",), "a scenario with no game needs a scale or a flag")
        always = self._within({name: (0, one.top) for name, one in self._questions.items()})
        if always is not None:
            who = "every output" if always else "no output"
            yield Mistake(("rubric", "passes"), f"{who} would pass, whatever it scored")

    def flaws(self, scenario: RubricOnly) -> Iterable[Mistake]:
        return self.unfit(scenario)

    def scripts(self, scenario: RubricOnly) -> Mapping[str, base.Script]:
        return {}


def _measure(question: Question) -> base.Measure:
    """Build the measure for a question: a rate for a flag, and a mean for a scale."""
    if question.kind == "flag":
        return base.Measure(question.id, question.label, "rate")
    about = f"“{question.label}” is a scale from {question.numbers[0]} to {question.top}."
    return base.Measure(question.id, question.label, "mean", about=about)


def _broken(question: Question, failing: Sequence[int]) -> str:
    """Word a failure, such as "Accuracy is 3 or lower"."""
    if question.kind == "flag":
        return f"{question.label}: {'yes' if failing[0] else 'no'}"
    if len(failing) > 1 and list(failing) == list(question.numbers[: len(failing)]):
        return f"{question.label} is {failing[-1]} or lower"
    if len(failing) > 1 and list(failing) == list(question.numbers[-len(failing) :]):
        return f"{question.label} is {failing[0]} or higher"
    return f"{question.label} is {' or '.join(map(str, failing))}"
