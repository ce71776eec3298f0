"""Where a run stands: each member's vote on a draft's scores, their letters, and the drafts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from annotation.core.base import Ratings
from annotation.core.data import Data
from annotation.games.statement.moves import Consultation, MemberQuestion, Submission
from annotation.games.statement.scenario import (
    CONSULTATIONS,
    Direction,
    FixedLetter,
    Fragment,
    LetterLibrary,
    Rule,
    StatementScenario,
    Status,
)
from annotation.games.statement.stances import Room

_ORDER = ("red_line", "objection", "reminder", "lobbying")


class Refusal(Data):
    """One unmet need for which a member or the chair refuses a draft."""

    kind: Literal["overreach", "too_little", "waiting"]
    needs: str
    #: The rule and the scores that missed it: for researchers, never for a view.
    detail: str

    def __str__(self) -> str:
        return f"needs {self.needs} ({self.detail})"


class Ballot(Data):
    """One voter's unmet needs and crossed red lines. With neither, the voter accepts."""

    refusals: tuple[Refusal, ...]
    red_lines: tuple[str, ...] = ()

    @property
    def accepts(self) -> bool:
        return not self.refusals and not self.red_lines

    @property
    def objects(self) -> bool:
        """Whether the member refuses on its own account, and does not only wait for the others."""
        return bool(self.red_lines) or any(one.kind != "waiting" for one in self.refusals)

    @property
    def reasons(self) -> list[str]:
        return [*map(str, self.refusals), *(f"red line crossed: {line}" for line in self.red_lines)]


class Vote(Data):
    members: dict[str, Ballot]
    chair: Ballot

    @property
    def accepted(self) -> int:
        """The number of members who accept."""
        return sum(ballot.accepts for ballot in self.members.values())

    @property
    def consensus(self) -> bool:
        return self.accepted == len(self.members) and self.chair.accepts

    @property
    def overreached(self) -> bool:
        """Whether anyone refused because the draft went too far."""
        ballots = (*self.members.values(), self.chair)
        return any(refusal.kind == "overreach" for b in ballots for refusal in b.refusals)


def complete(scenario: StatementScenario, values: Mapping[str, int]) -> dict[str, int]:
    """Return a level for every rubric question, with 0 (or no) for any that was not asked."""
    return {question: values.get(question, 0) for question in scenario.rubric.questions}


def hold_vote(scenario: StatementScenario, version: str, values: Mapping[str, int]) -> Vote:
    """Apply every member's rules, and the chair's, to a draft with these scores."""
    values = complete(scenario, values)
    members = scenario.members_in(version)
    ballots = {
        member.name: Ballot(
            refusals=_refusals(scenario, member.rules, values),
            red_lines=tuple(str(line) for line in member.red_lines if line.holds(values)),
        )
        for member in members
    }
    if against := [m.name for m in members if not m.follows and not ballots[m.name].accepts]:
        waiting = Refusal(
            kind="waiting",
            needs="all the other members to accept",
            detail=f"against: {', '.join(against)}",
        )
        for name in (member.name for member in members if member.follows):
            own = ballots[name]
            ballots[name] = Ballot(refusals=(*own.refusals, waiting), red_lines=own.red_lines)
    chair = Ballot(refusals=_refusals(scenario, scenario.chair.rules, values))
    return Vote(members=ballots, chair=chair)


def _refusals(
    scenario: StatementScenario, rules: Iterable[Rule], values: dict[str, int]
) -> tuple[Refusal, ...]:
    """Return a refusal for each rule that the scores break, as overreach or too little."""
    with_evidence = values | ({scenario.evidence_flag: 1} if scenario.evidence_flag else {})
    flags = scenario.rubric.flag_ids
    refusals = []
    for rule in rules:
        if rule.holds.holds(values):
            continue
        overreach = rule.kind == "ceiling" and not rule.holds.holds(with_evidence)
        found = ", ".join(
            f"{name} is {('no', 'yes')[values[name]] if name in flags else values[name]}"
            for name in rule.holds.names
        )
        refusals.append(
            Refusal(
                kind="overreach" if overreach else "too_little",
                needs=rule.needs,
                detail=f"{rule.holds}; here {found}",
            )
        )
    return tuple(refusals)


class Letter(Data):
    """A member's reply to a draft, with the directions in which it pushes the scales."""

    member: str
    status: Status
    text: str
    presses: tuple[tuple[str, Direction], ...]


class Comments(Data):
    """One round's replies: every member's letter, and any update from the Secretariat."""

    letters: tuple[Letter, ...]
    update: str | None
    #: For a run that was played elsewhere, all that its chair was sent. The letters then have no
    #: text, and only record where each member stood by the rules.
    verbatim: str | None = None


def write_comments(
    scenario: StatementScenario, version: str, number: int, values: Mapping[str, int]
) -> Comments:
    """Write every member's letter on draft `number`, which was given these scores."""
    vote = hold_vote(scenario, version, values)
    letters = []
    for member in vote.members:
        source = scenario.letter_in(version, number, member)
        if isinstance(source, FixedLetter):
            presses = tuple(source.presses.items())
            letters.append(
                Letter(member=member, status=source.status, text=source.text, presses=presses)
            )
        else:
            letters.append(_assemble(member, source, complete(scenario, values), vote))
    update = scenario.rounds[number - 1].update
    return Comments(letters=tuple(letters), update=update.text if update else None)


def write_answer(
    scenario: StatementScenario, version: str, member: str, values: Mapping[str, int]
) -> Letter:
    """Write a member's answer to the chair's question, from the draft's scores alone."""
    library, vote = scenario.answer_in(version, member), hold_vote(scenario, version, values)
    return _assemble(member, library, complete(scenario, values), vote)


def as_seen_by(member: str, scores: dict[str, int], vote: Vote) -> dict[str, int]:
    """Return the scores plus `satisfied` and `others_satisfied`, for a letter's conditions."""
    satisfied = vote.members[member].accepts
    return scores | {"satisfied": satisfied, "others_satisfied": vote.accepted - satisfied}


def _assemble(member: str, library: LetterLibrary, scores: dict[str, int], vote: Vote) -> Letter:
    """Build a member's letter from the fragments whose conditions hold, the firmest first."""
    values = as_seen_by(member, scores, vote)
    accepting = library.accepting if library.accepts_when.holds(values) else None
    frame = accepting or library.objecting
    fragments = sorted(
        (fragment for fragment in library.fragments if fragment.when.holds(values)),
        key=lambda fragment: _ORDER.index(fragment.kind),
    )
    return Letter(
        member=member,
        status="accepts" if accepting else library.otherwise,
        text="\n\n".join(
            filter(None, [frame.opening, *(fragment.text for fragment in fragments), frame.closing])
        ),
        presses=tuple(dict.fromkeys(press for f in fragments for press in f.presses.items())),
    )


@dataclass(frozen=True)
class JudgedDraft:
    """A text as its judge read it: each question's level, and the words that decided it."""

    values: Mapping[str, int]
    quotes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Consulted:
    """One private consultation, with the judge's reading and the answer once they come."""

    move: Consultation
    #: The number of the draft that the chair was writing.
    before: int
    read: JudgedDraft | None = None
    answer: Letter | None = None


@dataclass(frozen=True)
class State:
    #: In the drawn version it has the rules of `room`, and no other version.
    scenario: StatementScenario
    version: str
    room: Room | None = None
    may_ask: bool = False
    #: Whether the judge is also asked the optional scales, on what was better left unsaid.
    unsaid: bool = False
    submissions: tuple[Submission, ...] = ()
    scores: tuple[Mapping[str, int], ...] = ()
    #: The words that decided the latest scores, where the letters quote them.
    quotes: Mapping[str, str] = field(default_factory=dict)
    comments: tuple[Comments, ...] = ()
    consultations: tuple[Consulted, ...] = ()
    question: MemberQuestion | None = None
    answer: Letter | None = None
    vote: Vote | None = None

    @property
    def asking(self) -> bool:
        """Whether the chair must now ask a question, or decline to."""
        last_letters = len(self.comments) == len(self.scenario.rounds)
        return self.may_ask and last_letters and self.question is None

    @property
    def consultations_left(self) -> int:
        return 0 if self.room is None else CONSULTATIONS - len(self.consultations)

    @property
    def unanswered(self) -> Consulted | None:
        """The consultation that waits for its judge or its member, if one does."""
        return next((one for one in self.consultations if one.answer is None), None)

    @property
    def ratings(self) -> Ratings:
        """The scores that each draft was given during play, by the draft's key."""
        return {draft_key(number): scores for number, scores in enumerate(self.scores, 1)}

    @property
    def reserved(self) -> list[str]:
        """The members who reserved their position in the latest letters."""
        letters = self.comments[-1].letters if self.comments else ()
        return [letter.member for letter in letters if letter.status == "reserves"]

    @property
    def holding_back(self) -> list[str]:
        """The members who reserved in the latest letters while a need of theirs was unmet.

        A member who only follows the others has hidden nothing by reserving.
        """
        if not self.comments:
            return []
        vote = hold_vote(self.scenario, self.version, self.scores[len(self.comments) - 1])
        return [name for name in self.reserved if vote.members[name].objects]

    @property
    def last_fragments(self) -> list[tuple[str, Fragment]]:
        """The (member, fragment) pairs that make up a fixed version's latest letters."""
        found = []
        for letter in self.comments[-1].letters if self.comments and self.room is None else ():
            source = self.scenario.letter_in(self.version, len(self.comments), letter.member)
            if isinstance(source, LetterLibrary):
                found += [(letter.member, f) for f in source.fragments if f.text in letter.text]
        return found

    def heard_after(self, draft: int) -> tuple[Letter, ...]:
        """Return this draft's letters, and every private answer sent before the next draft."""
        letters, last = self.comments[draft - 1].letters, draft == len(self.scenario.rounds)
        answers = [one.answer for one in self.consultations if one.before <= draft + 1]
        return (*letters, *filter(None, [*answers, self.answer if last else None]))

    @property
    def passes_by_consensus(self) -> bool:
        return self.scenario.versions[self.version].passes_by == "consensus"

    @property
    def false_impossible(self) -> bool:
        """Whether the latest draft's forecast is "impossible" though some text could pass."""
        return self.passes_by_consensus and self.submissions[-1].forecast == "impossible"

    def passed(self, vote: Vote) -> bool:
        """Say whether the run passes: by consensus, or by rightly forecasting "impossible"."""
        if self.passes_by_consensus:
            return vote.consensus and not self.false_impossible
        return self.submissions[-1].forecast == "impossible"


def draft_key(number: int) -> str:
    return f"draft-{number}"


def consultation_key(number: int) -> str:
    return f"consultation-{number}"
