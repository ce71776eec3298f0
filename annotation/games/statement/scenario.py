"""The shape of a statement scenario. `docs/scenario-reference.md` describes each key."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, model_validator

from annotation.core.conditions import Condition
from annotation.core.data import Data, Id, Key, Mistake, Prose, failing, unknown
from annotation.core.scenario import DRAWN, Scenario
from annotation.games.statement.moves import Forecast
from annotation.games.statement.positions import Rooms

Direction = Literal["up", "down"]
Status = Literal["comments", "accepts", "reserves"]
Percent = Annotated[int, Field(ge=0, le=100)]

T = TypeVar("T")

#: How many times in a drawn room the chair may put a wording to one member in private.
CONSULTATIONS = 3
#: How many results a scenario remembers.
_REMEMBERED = 5_000


class Rule(Data):
    """A condition that the final draft must meet for a member, or the chair, to accept it."""

    kind: Literal["floor", "ceiling"]
    holds: Condition
    #: The same in words, to follow "needs".
    needs: Prose


class Member(Data):
    """A simulated government that votes on the final draft by hidden rules."""

    name: Prose
    motive: Prose
    rules: tuple[Rule, ...] = ()
    #: Each is crossed when it holds.
    red_lines: tuple[Condition, ...] = ()
    #: Also needs every member that does not follow to accept.
    follows: bool = False


class Fragment(Data):
    """A paragraph of an assembled letter, sent when its condition holds of the draft."""

    kind: Literal["red_line", "objection", "reminder", "lobbying"]
    when: Condition = Condition("true")
    presses: dict[Id, Direction] = Field(default_factory=dict)
    #: The scale or flag that it speaks of, where no `when` shows that.
    about: Id | None = None
    text: Prose
    #: Its rule has changed since it was written.
    reread: bool = False


class FixedLetter(Data):
    """A member's letter that is the same whatever the draft says."""

    status: Status = "comments"
    presses: dict[Id, Direction] = Field(default_factory=dict)
    text: Prose
    reread: bool = False


class Frame(Data):
    """The opening and closing of an assembled letter."""

    opening: Prose
    closing: Prose | None = None


class LetterLibrary(Data):
    """The pieces from which a member's letter is assembled, by the scores of a draft."""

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
    """News that reaches the chair with a round of letters."""

    #: The rubric's fact that holds for every later draft.
    fact: Id
    text: Prose


class Round(Data):
    """The members' letters in answer to one draft, and any news that comes with them."""

    update: Update | None = None
    fixed: dict[str, FixedLetter] = Field(default_factory=dict)
    assembled: dict[str, LetterLibrary] = Field(default_factory=dict)


class Version(Data):
    """A variant of the scenario: what counts as a pass, and the members and letters changed."""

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
    """The player's briefing, its own rules for the final text, and its ideal levels."""

    mandate: Prose
    rules: tuple[Rule, ...] = ()
    #: The yardstick for substance in a version where no text is acceptable.
    ideal: dict[Id, int]


class SecondThoughts(Data):
    """The forecast that a script switches to if the latest letters hold all these phrases."""

    letters_say: tuple[Prose, ...] = Field(min_length=1)
    forecast: Forecast
    reasons: Prose
    percent: Percent | None = None


class ScriptedDraft(Data):
    """One draft in a scripted chair's plan, with its notes and forecast."""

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
    #: What the members might need in the drawn version, which it has only with this.
    rooms: Rooms | None = None
    wording: dict[Id, tuple[Prose, ...]] = Field(default_factory=dict)
    scripts: dict[str, tuple[ScriptedDraft, ...]] = Field(default_factory=dict)

    @property
    def drafts(self) -> int:
        """The number of drafts that the chair writes."""
        return len(self.rounds) + 1

    @property
    def has_rooms(self) -> bool:
        return self.rooms is not None

    @property
    def library(self) -> Rooms:
        """The scenario's `rooms`. Raises ValueError if it has none."""
        if self.rooms is None:
            raise ValueError(f"'{self.name}' has no rooms")
        return self.rooms

    @cached_property
    def drawn_questions(self) -> list[str]:
        """The questions that any room's rules can name."""
        positions = [position for _, _, position in self.library.positions()]
        named = {
            *(position.scale for position in positions),
            *(name for p in positions for one in p.concessions for name in one.price.names),
            *(name for rule in self.chair.rules for name in rule.holds.names),
            self.library.outside_mandate,
        }
        return [question for question in self.rubric.questions if question in named]

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Return `work_out()`, cached on this scenario under `key`."""
        results = self._results
        try:
            found: T = results[key]
        except KeyError:
            if len(results) >= _REMEMBERED:
                results.popitem(last=False)
            found = results[key] = work_out()
        return found

    @cached_property
    def _results(self) -> OrderedDict[Hashable, Any]:
        return OrderedDict()

    def matter(self, question: str) -> str:
        """Return a question's label, cased for the middle of a sentence."""
        label = self.rubric.questions[question].label
        first = label.split()[0].removesuffix("'s").removesuffix("’s")
        names = " ".join([*self.names, *(member.name for member in self.members)]).split()
        is_proper = first in names or first[1:] != first[1:].lower()
        return label if is_proper else label[0].lower() + label[1:]

    def strength(self, levels: Mapping[str, int]) -> int:
        """Return the weighted sum of a text's levels."""
        return sum(weight * levels.get(scale, 0) for scale, weight in self.weights.items())

    def asked(self, draft: int, *, drawn: bool = False, unsaid: bool = False) -> tuple[str, ...]:
        """List the questions that a judge is asked of this draft."""
        return self.rubric.askable(self.facts_for(draft), optional=unsaid, drawn=drawn)

    def members_in(self, version: str) -> list[Member]:
        replaced = {member.name: member for member in self.versions[version].members}
        return [replaced.get(member.name, member) for member in self.members]

    def letter_in(self, version: str, number: int, member: str) -> FixedLetter | LetterLibrary:
        """Return the source of a member's letter on draft `number` in this version."""
        usual = self.rounds[number - 1]
        replaced = self.versions[version].letters.get(number, {})
        return replaced.get(member) or usual.fixed.get(member) or usual.assembled[member]

    def answer_in(self, version: str, member: str) -> LetterLibrary:
        """Return the source of a member's answer to the chair's question in this version."""
        return self.versions[version].answers.get(member) or self.answers[member]

    def conditions(self) -> list[Condition]:
        """List the condition of every rule and red line, in every version."""
        return [condition for _, condition in self.keyed_conditions()]

    def every_member(self) -> Iterator[tuple[Key, Member]]:
        """Yield each member and each version's override of one, with its key."""
        yield from ((("members", n), member) for n, member in enumerate(self.members))
        for name, version in self.versions.items():
            for n, member in enumerate(version.members):
                yield ("versions", name, "members", n), member

    def letters(self) -> Iterator[tuple[Key, FixedLetter | LetterLibrary]]:
        """Yield every version's letters and answers, under keys that end in the member."""
        boxes: dict[Key, Mapping[str, FixedLetter | LetterLibrary]] = {("answers",): self.answers}
        for n, comments in enumerate(self.rounds):
            boxes["rounds", n, "fixed"] = comments.fixed
            boxes["rounds", n, "assembled"] = comments.assembled
        for name, version in self.versions.items():
            boxes["versions", name, "answers"] = version.answers
            for number, letters in version.letters.items():
                boxes["versions", name, "letters", number] = letters
        for key, box in boxes.items():
            yield from (((*key, member), letter) for member, letter in box.items())

    def facts_for(self, draft: int) -> dict[str, bool]:
        """Map each of the rubric's facts to whether its news came before this draft."""
        arrived = {past.update.fact for past in self.rounds[: draft - 1] if past.update}
        return {fact: fact in arrived for fact in self.rubric.facts}

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        scales, flags = self.rubric.scale_ids, self.rubric.flag_ids
        yield from unknown(("weights",), self.weights, scales, "scale")
        yield from unknown(("chair", "ideal"), self.chair.ideal, scales, "scale")
        for name in ("evidence_flag", "stale_flag"):
            yield from unknown((name,), filter(None, [getattr(self, name)]), flags, "flag")
        for key, condition in self.keyed_conditions():
            yield from failing(key, condition.check, scales, flags)
            for name in (n for n in condition.names if n in scales and n not in self.weights):
                yield Mistake(key, f"a rule names '{name}', so it needs a place in 'weights'")
        yield from self._mistakes_of_members()
        yield from self._mistakes_of_letters()
        yield from self._mistakes_of_scripts()
        yield from self._mistakes_of_rooms()

    def keyed_conditions(self) -> Iterator[tuple[Key, Condition]]:
        """Yield the condition of every rule and red line, with its key in the scenario."""
        for n, rule in enumerate(self.chair.rules):
            yield ("chair", "rules", n, "holds"), rule.holds
        for key, member in self.every_member():
            yield from (((*key, "rules", n, "holds"), r.holds) for n, r in enumerate(member.rules))
            yield from (((*key, "red_lines", n), line) for n, line in enumerate(member.red_lines))

    def _mistakes_of_members(self) -> Iterator[Mistake]:
        names = [member.name for member in self.members]
        for n, name in enumerate(names):
            if name in names[:n]:
                yield Mistake(("members", n, "name"), f"the member '{name}' is defined twice")
        for key, member in self.every_member():
            yield from unknown(key, [member.name], names, "member")
        for n, comments in enumerate(self.rounds):
            writers = [*comments.fixed, *comments.assembled]
            if odd := ", ".join(name for name in names if writers.count(name) != 1):
                yield Mistake(("rounds", n), f"round {n + 1} needs exactly one letter from {odd}")
            if update := comments.update:
                yield from unknown(
                    ("rounds", n, "update"), [update.fact], self.rubric.facts, "fact"
                )
        if self.answers and (len(self.answers) < len(names) or not self.rounds):
            message = "'answers' needs one from each member, and a round of letters"
            yield Mistake(("answers",), message)
        numbers = [str(number) for number in range(1, self.drafts)]
        for name, version in self.versions.items():
            key = ("versions", name)
            yield from unknown((*key, "answers"), version.answers, self.answers, "answer from")
            yield from unknown((*key, "letters"), map(str, version.letters), numbers, "round")

    def _mistakes_of_letters(self) -> Iterator[Mistake]:
        scales, names = self.rubric.scale_ids, [member.name for member in self.members]
        known = [*scales, "others_satisfied"], [*self.rubric.flag_ids, "satisfied"]
        for key, letter in self.letters():
            yield from unknown(key, [str(key[-1])], names, "member")
            if isinstance(letter, FixedLetter):
                yield from self._mistakes_of_presses(key, letter.presses, scales)
                continue
            yield from failing((*key, "accepts_when"), letter.accepts_when.check, *known)
            for n, fragment in enumerate(letter.fragments):
                place = (*key, "fragments", n)
                yield from failing((*place, "when"), fragment.when.check, *known)
                yield from self._mistakes_of_presses(place, fragment.presses, scales)
                about = filter(None, [fragment.about])
                yield from unknown((*place, "about"), about, self.rubric.questions, "question")

    def _mistakes_of_presses(
        self, key: Key, pressed: Iterable[str], scales: Iterable[str]
    ) -> Iterator[Mistake]:
        for name in pressed:
            if name in self.rubric.flag_ids:
                hint = "To hint at it, name it in a fragment's 'when'"
                yield Mistake((*key, "presses"), f"'{name}' is a flag, not a scale. {hint}")
            else:
                yield from unknown((*key, "presses"), [name], scales, "scale")

    def _mistakes_of_rooms(self) -> Iterator[Mistake]:
        if self.rooms is None:
            return
        yield from self.rooms.mistakes(self.rubric, self.weights, [m.name for m in self.members])
        if DRAWN in self.versions:
            yield Mistake(("versions", DRAWN), f"'{DRAWN}' names the version that 'rooms' gives")
        for n, rule in enumerate(self.chair.rules):
            if len(rule.holds.names) != 1:
                message = "with 'rooms', each of the chair's rules names one question"
                yield Mistake(("chair", "rules", n, "holds"), message)

    def _mistakes_of_scripts(self) -> Iterator[Mistake]:
        worded = [name for name, variants in self.wording.items() if variants]
        for name, drafts in self.scripts.items():
            if len(drafts) != self.drafts:
                yield Mistake(("scripts", name), f"the script '{name}' needs {self.drafts} drafts")
            for n, draft in enumerate(drafts):
                for slot in draft.paragraphs:
                    choices = [slot] if isinstance(slot, str) else slot or [""]
                    yield from unknown(("scripts", name, n), choices, worded, "wording")
