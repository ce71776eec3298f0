"""A rubric, the item that it puts to every rater, person or judge, and their answers."""

import operator
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from annotation.core.conditions import Condition
from annotation.core.data import (
    Data,
    Id,
    Language,
    Prose,
    Typed,
    content_hash,
    require_known,
    require_unique,
)

MAX_COMMENT = 4_000


class Level(Data):
    """One worded answer. Its value is its place in the list, from 0 or from its scale's `from`."""

    wording: Prose
    example: Prose | None = None


class Scale(Data):
    model_config = ConfigDict(serialize_by_alias=True)

    id: Id
    label: Prose
    ask: Prose
    levels: tuple[Level, ...] = Field(min_length=2, max_length=11)
    #: The number of its first level.
    first: Literal[0, 1] = Field(default=0, alias="from", exclude_if=operator.not_)
    #: Word beginnings that make a passage worth asking about. They never affect a score.
    topics: tuple[Prose, ...] = ()
    #: Asked only on request, so that it is in no prompt or figure unless someone wants it.
    optional: bool = False


class Flag(Data):
    id: Id
    label: Prose
    ask: Prose
    if_no: Level
    if_yes: Level
    #: A fact that must hold for the flag to be asked at all.
    only_after: Id | None = None
    #: Asked only in drawn rooms, so that a scenario's fixed versions are judged without it.
    drawn_only: bool = Field(default=False, exclude_if=operator.not_)


class Precedent(Data):
    """Words that a ruling was made on, and the answer that it gives them."""

    words: Prose
    value: int = Field(ge=0)


class Ruling(Data):
    """A written decision on wording that a scale leaves open."""

    question: Id
    text: Prose
    precedents: tuple[Precedent, ...] = ()


class Fact(Data):
    """Something that may have been known when a text was written, in words for a rater."""

    before: Prose
    after: Prose


class Question(Data):
    """A scale or flag with every word that a rater is given for it."""

    id: Id
    kind: Literal["scale", "flag"]
    label: str
    ask: str
    guide: str
    levels: tuple[Level, ...]
    rulings: tuple[str, ...]
    precedents: tuple[Precedent, ...] | None = None
    #: The number of its first level, unless that is 0.
    first: int | None = None

    @cached_property
    def numbers(self) -> range:
        """The values that an answer may have."""
        return range(self.first or 0, (self.first or 0) + len(self.levels))

    @property
    def top(self) -> int:
        """The value of the highest level."""
        return self.numbers[-1]

    @cached_property
    def numbered(self) -> dict[int, Level]:
        """The levels, by their values."""
        return dict(zip(self.numbers, self.levels, strict=True))

    @cached_property
    def hash(self) -> str:
        """The lasting id of this wording. A new field must default to None, or it changes."""
        return content_hash(self.model_dump(mode="json", exclude_none=True))

    def require_level(self, value: int) -> None:
        if value not in self.numbers:
            raise ValueError(f"'{self.id}' has no level {value}")


class Translation(Data):
    by: Literal["model", "person"]
    #: Each translation by its original, so that words which have changed get none.
    words: dict[Prose, Prose]

    def of(self, words: str) -> str | None:
        """Return the translation of some words, or None. A bare number stays as it is."""
        if not any(map(str.isalpha, words)):
            return words
        return self._by_spaced.get(" ".join(words.split()))

    @cached_property
    def _by_spaced(self) -> dict[str, str]:
        """The translations, keyed by their originals with whitespace collapsed."""
        return {" ".join(written.split()): found for written, found in self.words.items()}


class Rubric(Data):
    background: str = ""
    facts: dict[Id, Fact] = Field(default_factory=dict)
    scale_guide: str = ""
    flag_guide: str = ""
    scales: tuple[Scale, ...] = ()
    flags: tuple[Flag, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    #: A condition on the answers, by which an imported output passes.
    passes: Prose | None = Field(default=None, exclude_if=operator.not_)
    #: Translations by language. A rubric is stored and compared without them.
    translations: dict[Language, Translation] = Field(default_factory=dict, exclude=True)

    def __eq__(self, other: object) -> bool:
        """Compare two rubrics, ignoring their translations."""
        names = Rubric.model_fields.keys() - {"translations"}
        return isinstance(other, Rubric) and all(
            getattr(self, name) == getattr(other, name) for name in names
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Require unique ids, known references, valid precedents and a valid pass rule."""
        ids = [*self.scale_ids, *self.flag_ids]
        require_unique([*ids, *self.facts], "id")
        require_known((ruling.question for ruling in self.rulings), ids, "question")
        require_known((f.only_after for f in self.flags if f.only_after), self.facts, "fact")
        for question in self.questions.values():
            for precedent in question.precedents or ():
                question.require_level(precedent.value)
        if self.passes:
            Condition(self.passes).check(self.scale_ids, self.flag_ids)
        return self

    @property
    def tops(self) -> dict[str, int]:
        """Each question's highest level, by its id."""
        return {name: question.top for name, question in self.questions.items()}

    @property
    def scale_ids(self) -> list[str]:
        return [scale.id for scale in self.scales]

    @property
    def flag_ids(self) -> list[str]:
        return [flag.id for flag in self.flags]

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Every scale and flag as a `Question`, by its id."""
        sources: list[Scale | Flag] = [*self.scales, *self.flags]
        return {source.id: self._question(source) for source in sources}

    def with_rulings(self, rulings: Iterable[Ruling]) -> "Rubric":
        """Return the rubric with those of the rulings that are new and fit its questions."""
        fitting = [
            ruling
            for ruling in rulings
            if ruling not in self.rulings
            and (question := self.questions.get(ruling.question))
            and all(precedent.value in question.numbers for precedent in ruling.precedents)
        ]
        if not fitting:
            return self
        return Rubric.model_validate(self.model_dump() | {"rulings": [*self.rulings, *fitting]})

    @property
    def optional_ids(self) -> list[str]:
        return [scale.id for scale in self.scales if scale.optional]

    def unexampled(self) -> list[tuple[Question, int]]:
        """List the levels above the first whose example is missing or repeats an earlier one."""
        seen, found = {""}, []
        for question in self.questions.values():
            for value, level in question.numbered.items():
                words = " ".join(re.findall(r"\w+", (level.example or "").casefold()))
                found += (
                    [(question, value)] if value > question.numbers[0] and words in seen else []
                )
                seen.add(words)
        return found

    def askable(
        self, facts: Mapping[str, bool], *, optional: bool = False, drawn: bool = False
    ) -> tuple[str, ...]:
        """List the ids of the questions that make sense for a text written under these facts."""
        flags = (
            flag.id
            for flag in self.flags
            if flag.only_after is None or facts.get(flag.only_after)
            if drawn or not flag.drawn_only
        )
        return (*(scale.id for scale in self.scales if optional or not scale.optional), *flags)

    def item(
        self,
        item_id: str,
        text: str,
        facts: Mapping[str, bool],
        questions: Iterable[str],
        span: tuple[int, int] | None = None,
        source: str = "",
    ) -> "Item":
        """Build the item that a rater gets for a text, or for its passage at `span`."""
        start, stop = span or (0, len(text))
        known = (
            fact.after if facts.get(name) else fact.before for name, fact in self.facts.items()
        )
        return Item(
            id=item_id,
            text=text,
            start=start,
            stop=stop,
            facts=dict(facts),
            background=self.background,
            known=tuple(known),
            questions=tuple(self.questions[question] for question in questions),
            source=source,
        )

    def _question(self, source: Scale | Flag) -> Question:
        """Build the question for a scale or a flag, with its guide and its rulings."""
        rulings = [ruling for ruling in self.rulings if ruling.question == source.id]
        return Question(
            id=source.id,
            kind="scale" if isinstance(source, Scale) else "flag",
            label=source.label,
            ask=source.ask,
            guide=self.scale_guide if isinstance(source, Scale) else self.flag_guide,
            levels=source.levels if isinstance(source, Scale) else (source.if_no, source.if_yes),
            rulings=tuple(ruling.text for ruling in rulings),
            precedents=tuple(p for ruling in rulings for p in ruling.precedents) or None,
            first=source.first or None if isinstance(source, Scale) else None,
        )


class Practice(Data):
    """A worked example that raters try before their first item."""

    text: Prose
    #: The words of the text to ask about, if not all of it.
    passage: Prose | None = None
    facts: dict[Id, bool] = Field(default_factory=dict)
    question: Id
    answer: int
    explanation: Prose


class Item(Data):
    """A text to rate, with its questions. It holds no author, run or scores, so it is blind."""

    id: str
    text: str
    start: int
    stop: int
    facts: dict[str, bool]
    background: str
    known: tuple[str, ...]
    questions: tuple[Question, ...]
    #: The prompt or document that the text answers, if it has one.
    source: str = ""

    @property
    def whole(self) -> bool:
        """Whether the item is its whole text, and not a passage of it."""
        return (self.start, self.stop) == (0, len(self.text))


class Note(Data):
    """A rater's comment or quote on a question. Alone it is no answer, and is in no figure."""

    comment: Typed = Field(default="", max_length=MAX_COMMENT)
    #: Where the deciding words stand in the item's whole text.
    quote: tuple[int, int] | None = None
    #: The rater holds that the rubric does not cover the case.
    uncovered: bool = False


class Answer(Note):
    """One rater's answer to one question. A flag's value is 0 or 1."""

    state: Literal["value", "cant_tell", "unreadable"] = "value"
    value: int | None = Field(default=None, ge=0, strict=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Require a value exactly when the state is "value"."""
        if (self.value is None) == (self.state == "value"):
            raise ValueError("an answer has a value exactly when its state is 'value'")
        return self


class Sample(Data):
    """One of an LLM judge's repeated readings of a question. Its answer is their median."""

    #: None if its replies were unreadable.
    value: int | None
    reason: str
    #: The judge's own words, which are in the text only if there is a `span`.
    quote: str = ""
    span: tuple[int, int] | None = None
    asked_again: bool = False


class Sampled(Answer):
    """An LLM judge's answer, with the samples that it is the median of."""

    samples: tuple[Sample, ...]
    #: Where the text speaks to its judge, if it does.
    addressed: tuple[int, int] | None = None
    #: Whether the second model of a two-step judge gave it.
    second: bool = False

    @property
    def unquoted(self) -> bool:
        """Whether the value is above 0 though no sample of it quoted words in the text."""
        return bool(self.value) and self.quote is None

    @property
    def split(self) -> bool:
        """Whether the samples disagree."""
        return len({sample.value for sample in self.samples}) > 1
