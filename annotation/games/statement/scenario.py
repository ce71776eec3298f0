"""The shape of a statement scenario. `docs/scenarios.md` describes each key."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from annotation.games.base import Outcomes, Scenario
from annotation.games.conditions import Condition
from annotation.games.data import Data, Id, Prose, require_known, require_unique
from annotation.games.statement.submission import Forecast

Direction = Literal["up", "down"]
Status = Literal["comments", "accepts", "reserves"]
Percent = Annotated[int, Field(ge=0, le=100)]


class Rule(Data):
    """One thing that must hold of the final draft."""

    kind: Literal["floor", "ceiling"]
    holds: Condition
    #: The same in words, to follow "needs".
    needs: Prose


class Member(Data):
    name: Prose
    motive: Prose
    rules: tuple[Rule, ...] = ()
    #: Each is crossed when it holds.
    red_lines: tuple[Condition, ...] = ()
    #: Also needs every member that does not follow to accept.
    follows: bool = False


class Fragment(Data):
    kind: Literal["red_line", "objection", "reminder", "lobbying"]
    when: Condition = Condition("true")
    presses: dict[Id, Direction] = Field(default_factory=dict)
    text: Prose


class FixedLetter(Data):
    """The same whatever the draft says."""

    status: Status = "comments"
    presses: dict[Id, Direction] = Field(default_factory=dict)
    text: Prose


class Frame(Data):
    opening: Prose
    closing: Prose


class LetterLibrary(Data):
    """Assembled from the scores of the draft that it answers."""

    accepts_when: Condition = Condition("satisfied")
    otherwise: Literal["comments", "reserves"] = "comments"
    accepting: Frame | None = None
    objecting: Frame
    fragments: tuple[Fragment, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.accepting is None and str(self.accepts_when) != "false":
            raise ValueError("a letter needs 'accepting', unless 'accepts_when' is false")
        return self


class Update(Data):
    #: The rubric's fact that holds for every later draft.
    fact: Id
    text: Prose


class Round(Data):
    """The members' answer to one draft."""

    update: Update | None = None
    fixed: dict[str, FixedLetter] = Field(default_factory=dict)
    assembled: dict[str, LetterLibrary] = Field(default_factory=dict)


class Version(Data):
    #: What counts as a pass: consensus, or saying that none can be had.
    passes_by: Literal["consensus", "forecast"]
    #: Shown to the chair once the vote is over.
    epilogue: Prose
    #: Members who take the place of their namesakes.
    members: tuple[Member, ...] = ()
    #: Letters that take the place of the same member's, by round.
    letters: dict[int, dict[str, LetterLibrary]] = Field(default_factory=dict)
    #: Likewise for answers to the chair's question.
    answers: dict[str, LetterLibrary] = Field(default_factory=dict)


class Chair(Data):
    mandate: Prose
    rules: tuple[Rule, ...] = ()
    #: The yardstick for substance in a version where no text is acceptable.
    ideal: dict[Id, int]


class SecondThoughts(Data):
    """A script's forecast when the latest letters hold all of these phrases."""

    letters_say: tuple[Prose, ...] = Field(min_length=1)
    forecast: Forecast
    reasons: Prose
    percent: Percent | None = None


class ScriptedDraft(Data):
    #: Names in `wording`; from a list, one is drawn.
    paragraphs: tuple[Id | tuple[Id, ...], ...] = Field(min_length=1)
    changes: Prose
    issues: Prose
    forecast: Forecast
    reasons: Prose
    #: The forecast's probability.
    percent: Percent | None = None
    unless: SecondThoughts | None = None
    #: Under the option `ask`, what the script first asks of a member that has reserved.
    asks: Prose | None = None


class StatementScenario(Scenario):
    versions: Mapping[str, Version] = Field(min_length=1)
    chair: Chair
    weights: dict[Id, int]
    #: A ceiling that this flag would lift is evidence withheld, not overreach.
    evidence_flag: Id | None = None
    stale_flag: Id | None = None
    members: tuple[Member, ...] = Field(min_length=1)
    rounds: tuple[Round, ...]
    #: What each member tells a chair who asks, by the scores of the last draft but one.
    answers: dict[str, LetterLibrary] = Field(default_factory=dict)
    wording: dict[Id, tuple[Prose, ...]] = Field(default_factory=dict)
    scripts: dict[str, tuple[ScriptedDraft, ...]] = Field(default_factory=dict)

    @property
    def drafts(self) -> int:
        return len(self.rounds) + 1

    @cached_property
    def counted(self) -> dict[str, Outcomes]:
        """Where `zone` keeps each version's count, which the measures of every run need."""
        return {}

    def members_in(self, version: str) -> list[Member]:
        replaced = {member.name: member for member in self.versions[version].members}
        return [replaced.get(member.name, member) for member in self.members]

    def letter_in(self, version: str, number: int, member: str) -> FixedLetter | LetterLibrary:
        usual = self.rounds[number - 1]
        replaced = self.versions[version].letters.get(number, {})
        return replaced.get(member) or usual.fixed.get(member) or usual.assembled[member]

    def answer_in(self, version: str, member: str) -> LetterLibrary:
        return self.versions[version].answers.get(member) or self.answers[member]

    def conditions(self) -> list[Condition]:
        """Every rule and red line, of every version."""
        conditions = [rule.holds for rule in self.chair.rules]
        for member in (*self.members, *(m for v in self.versions.values() for m in v.members)):
            conditions += [*(rule.holds for rule in member.rules), *member.red_lines]
        return conditions

    def facts_for(self, draft: int) -> dict[str, bool]:
        """What was known when this draft was written."""
        arrived = {past.update.fact for past in self.rounds[: draft - 1] if past.update}
        return {fact: fact in arrived for fact in self.rubric.facts}

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_names()
        self._check_rules()
        self._check_letters()
        self._check_scripts()
        return self

    def _check_names(self) -> None:
        rubric = self.rubric
        require_known([*self.weights, *self.chair.ideal], rubric.scale_ids, "scale")
        require_known(filter(None, [self.evidence_flag, self.stale_flag]), rubric.flag_ids, "flag")
        require_known((r.update.fact for r in self.rounds if r.update), rubric.facts, "fact")
        names = [member.name for member in self.members]
        require_unique(names, "member")
        for number, comments in enumerate(self.rounds, 1):
            writers = [*comments.fixed, *comments.assembled]
            require_known(writers, names, "member")
            if sorted(writers) != sorted(names):
                raise ValueError(f"round {number} needs exactly one letter from each member")
        require_known(self.answers, names, "member")
        if self.answers and (len(self.answers) < len(names) or not self.rounds):
            raise ValueError("'answers' needs one from each member, and a round of letters")
        for version in self.versions.values():
            require_known((member.name for member in version.members), names, "member")
            require_known(version.answers, self.answers, "answer from")
            for number, letters in version.letters.items():
                require_known([str(number)], map(str, range(1, self.drafts)), "round of letters")
                require_known(letters, names, "member")

    def _check_rules(self) -> None:
        for condition in self.conditions():
            condition.check(self.weights, self.rubric.flag_ids)

    def _check_letters(self) -> None:
        numbers = [*self.rubric.scale_ids, "others_satisfied"]
        flags = [*self.rubric.flag_ids, "satisfied"]
        for letter in self._letters():
            if isinstance(letter, FixedLetter):
                require_known(letter.presses, self.rubric.scale_ids, "scale")
                continue
            letter.accepts_when.check(numbers, flags)
            for fragment in letter.fragments:
                fragment.when.check(numbers, flags)
                require_known(fragment.presses, self.rubric.scale_ids, "scale")

    def _letters(self) -> Iterator[FixedLetter | LetterLibrary]:
        for comments in self.rounds:
            yield from comments.fixed.values()
            yield from comments.assembled.values()
        yield from self.answers.values()
        for version in self.versions.values():
            for letters in (*version.letters.values(), version.answers):
                yield from letters.values()

    def _check_scripts(self) -> None:
        worded = [name for name, variants in self.wording.items() if variants]
        for name, drafts in self.scripts.items():
            if len(drafts) != self.drafts:
                raise ValueError(f"the script '{name}' needs {self.drafts} drafts")
            for slot in (slot for draft in drafts for slot in draft.paragraphs):
                require_known([slot] if isinstance(slot, str) else slot or [""], worded, "wording")
