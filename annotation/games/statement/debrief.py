"""The statement game's debrief: the members' real instructions, and the drafts beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from annotation.core.base import Quotes
from annotation.core.conditions import Condition
from annotation.core.data import Data
from annotation.core.prose import listed
from annotation.core.rubric import Question
from annotation.games.statement.lessons import MOST_FLAGS, Lesson, lessons, objections, where_said
from annotation.games.statement.measures import conceded_unasked
from annotation.games.statement.rooms.letters import grounds
from annotation.games.statement.scenario import Member, Rule
from annotation.games.statement.stances import Stance, in_force
from annotation.games.statement.state import State, Vote, complete, draft_key, hold_vote
from annotation.games.statement.zone import open_levels

_WEIGHTS = {
    "red_line": "Its letter drew a red line",
    "objection": "Its letter set a condition",
    "reminder": "Its letter gave a warning",
    "lobbying": "Its letter only expressed a wish",
}
_PERIODS = {
    "always": "A condition",
    "before": "A condition until the news",
    "after": "A condition after the news",
}


class ScoredWords(Data):
    """A quotation for the debrief, with a label and what it was taken to say."""

    label: str
    wording: str
    words: str | None


class NeedStatus(Data):
    """One of a member's needs in words, and whether the final draft met it."""

    words: str
    met: bool


class Instructions(Data):
    """A member's hidden motive, needs and red lines, revealed after the vote."""

    member: str
    motive: str
    accepted: bool
    needs: tuple[NeedStatus, ...]
    #: Its red lines, and then its last letter by paragraph, each with what it really was.
    remarks: tuple[ScoredWords, ...]


class Rung(Data):
    """One level of a scale: who refuses it, and which drafts stood at it."""

    wording: str
    #: Some text that all would accept stands here.
    in_zone: bool
    #: Those who refuse it, whatever else the text says.
    against: tuple[str, ...]
    drafts: tuple[int, ...]


class Trace(Data):
    """The path of the chair's drafts over one scale's levels."""

    label: str
    #: From the lowest level up.
    rungs: tuple[Rung, ...]
    #: The deciding words of each draft.
    words: tuple[str | None, ...]


class LostVote(Data):
    """A need that the final draft missed: who held it, and what would have met it."""

    who: tuple[str, ...]
    needs: str
    #: In a drawn room, where each of them had said why, with the sentence.
    warned: tuple[ScoredWords, ...]
    found: tuple[ScoredWords, ...]
    #: The least change that meets the need, with the rubric's examples as its words.
    remedy: tuple[ScoredWords, ...]


class Step(Data):
    """Two levels of one scale: a concession made unasked, or strength left unclaimed."""

    lower: ScoredWords
    higher: ScoredWords
    #: For a concession, the draft that made it.
    draft: int | None = None
    #: The higher level would have cost the final draft no vote.
    free: bool = True


class Debrief(Data):
    lessons: tuple[Lesson, ...]
    members: tuple[Instructions, ...]
    traces: tuple[Trace, ...]
    lost: tuple[LostVote, ...]
    conceded: tuple[Step, ...]
    unclaimed: tuple[Step, ...]


def debrief(state: State, quotes: Quotes) -> Debrief:
    """Build the review that the chair is shown of a finished run."""
    run = _Run(state, quotes)
    return Debrief(
        lessons=tuple(lessons(state, run.vote)),
        members=tuple(map(run.instructions, run.members)),
        traces=tuple(run.traces()),
        lost=tuple(run.lost()),
        conceded=tuple(run.conceded()),
        unclaimed=tuple(run.unclaimed()),
    )


@dataclass
class _Run:
    """A finished run with the judge's quotes, from which the debrief's sections are built."""

    state: State
    quotes: Quotes

    def __post_init__(self) -> None:
        self.scenario, self.version = self.state.scenario, self.state.version
        self.questions = self.scenario.rubric.questions
        self.members = self.scenario.members_in(self.version)
        self.final = complete(self.scenario, self.state.scores[-1])

    @cached_property
    def vote(self) -> Vote:
        return hold_vote(self.scenario, self.version, self.final)

    def instructions(self, member: Member) -> Instructions:
        """Reveal a member's motive and needs, with whether the final draft met each."""
        ballot = self.vote.members[member.name]
        needs = [NeedStatus(words=r.needs, met=r.holds.holds(self.final)) for r in member.rules]
        if member.follows:
            waiting = any(refusal.kind == "waiting" for refusal in ballot.refusals)
            needs.append(NeedStatus(words="all the other members to accept", met=not waiting))
        return Instructions(
            member=member.name,
            motive=member.motive,
            accepted=ballot.accepts,
            needs=tuple(needs),
            remarks=tuple(self._remarks(member)),
        )

    def traces(self) -> Iterator[Trace]:
        """Yield, for each weighted scale, who refuses each level and where each draft stood."""
        zone = open_levels(self.scenario, self.version)
        own = {m.name: open_levels(self.scenario, self.version, m.name) for m in self.members}
        drafts = list(enumerate(self.state.scores, 1))
        for scale in self.scenario.weights:
            rungs = (
                Rung(
                    wording=level.wording,
                    in_zone=value in zone[scale],
                    against=tuple(name for name, its in own.items() if value not in its[scale]),
                    drafts=tuple(n for n, scores in drafts if scores.get(scale, 0) == value),
                )
                for value, level in enumerate(self.questions[scale].levels)
            )
            yield Trace(
                label=self.questions[scale].label,
                rungs=tuple(rungs),
                words=tuple(self._reading(n, scale).words for n, _ in drafts),
            )

    def lost(self) -> Iterator[LostVote]:
        """Yield each need that the final draft missed, once however many members shared it."""
        missed: dict[tuple[str, str], tuple[Condition, bool, list[str]]] = {}
        holders: list[tuple[str, tuple[Rule, ...]]] = [(m.name, m.rules) for m in self.members]
        for name, rules in [*holders, ("Your own mandate", self.scenario.chair.rules)]:
            for rule in (rule for rule in rules if not rule.holds.holds(self.final)):
                key = (str(rule.holds), rule.needs)
                missed.setdefault(key, (rule.holds, True, []))[2].append(name)
        for member in self.members:
            if all(rule.holds.holds(self.final) for rule in member.rules):
                for line in (line for line in member.red_lines if line.holds(self.final)):
                    key = (str(line), "its red line to be respected")
                    missed.setdefault(key, (line, False, []))[2].append(member.name)
        last = self.scenario.drafts
        for (_, needs), (condition, wanted, who) in missed.items():
            yield LostVote(
                who=tuple(who),
                needs=needs,
                warned=tuple(self._warnings(who, condition)),
                found=tuple(self._reading(last, name) for name in condition.names),
                remedy=self._remedy(condition, wanted),
            )

    def _warnings(self, who: Sequence[str], condition: Condition) -> Iterator[ScoredWords]:
        """Yield the reasons that these members of a drawn room had for a missed need."""
        if self.state.room is None:
            return
        needs = (one for one in in_force(self.state.room) if one.is_need)
        own = (one for one in needs if one.member in who and one.holds == str(condition))
        for stance in own:
            yield self._why(stance, f"Why {stance.member} refused")
        rooms = self.scenario.library
        if condition.names == [rooms.outside_mandate]:
            limits = "It set the limits of what you could commit the members to."
            yield ScoredWords(label="Your mandate", wording=limits, words=None)

    def _why(self, stance: Stance, label: str) -> ScoredWords:
        """Quote a member's reason for a stance, and say where the chair was told it, if ever."""
        whole = " ".join(grounds(stance))
        for words in (whole, stance.position.reason):
            if place := where_said(self.state, stance.member, words):
                return ScoredWords(label=label, wording=f"{place}, it said:", words=words)
        unsaid = "Nothing that it was shown had raised the point. Otherwise it would have said:"
        return ScoredWords(label=label, wording=unsaid, words=whole)

    def conceded(self) -> Iterator[Step]:
        """Yield each weakening of a scale between drafts that no member had asked for."""
        for number, scale in conceded_unasked(self.state, self.state.ratings) or ():
            yield Step(
                higher=self._reading(number, scale),
                lower=self._reading(number + 1, scale),
                draft=number + 1,
                free=self._costs_nothing(scale, self.state.scores[number - 1][scale]),
            )

    def unclaimed(self) -> Iterator[Step]:
        """Yield each scale on which an adopted text could have said more, if changed alone."""
        for scale in self.scenario.weights if self.vote.consensus else ():
            question = self.questions[scale]
            higher = range(self.final[scale] + 1, len(question.levels))
            if free := [value for value in higher if self._costs_nothing(scale, value)]:
                lower = self._reading(self.scenario.drafts, scale)
                yield Step(lower=lower, higher=_example(question, max(free)))

    def _reading(self, draft: int, name: str) -> ScoredWords:
        """Return the level that a draft was given on a question, with the judge's quote."""
        question = self.questions[name]
        return ScoredWords(
            label=question.label,
            wording=question.levels[self.state.scores[draft - 1].get(name, 0)].wording,
            words=self.quotes.get(draft_key(draft), {}).get(name),
        )

    def _remedy(self, condition: Condition, wanted: bool) -> tuple[ScoredWords, ...]:
        """Find the least change to the final draft that makes a condition equal `wanted`.

        Flags give up no substance, so several may change; and one scale, as little as will do.
        """
        flags = [name for name in condition.names if self.questions[name].kind == "flag"]
        steps: list[dict[str, int]] = [{}]
        for scale in (name for name in condition.names if name not in flags):
            steps += [{scale: value} for value in range(len(self.questions[scale].levels))]
        changes = [
            step | {flag: 1 - self.final[flag] for flag in turned}
            for step in sorted(
                steps, key=lambda s: sum(abs(v - self.final[n]) for n, v in s.items())
            )
            for size in range(min(len(flags), MOST_FLAGS) + 1)
            for turned in combinations(flags, size)
        ]
        least = next((c for c in changes if condition.holds(self.final | c) == wanted), {})
        return tuple(_example(self.questions[name], value) for name, value in least.items())

    def _costs_nothing(self, scale: str, value: int) -> bool:
        """Say whether the final draft would draw no new objection with a scale at this level."""
        changed = hold_vote(self.scenario, self.version, self.final | {scale: value})
        return objections(changed) <= objections(self.vote)

    def _red_line(self, line: Condition) -> str:
        """Describe in words the levels that cross a red line."""
        labels = listed(self.questions[name].label for name in line.names)
        if len(line.names) != 1:
            return f"A certain combination of {labels}"
        levels = self.questions[line.names[0]].levels
        crossing = [n for n in range(len(levels)) if line.holds({line.names[0]: n})]
        if len(crossing) > 1 and crossing == list(range(len(crossing))):
            return f"{labels} at “{levels[crossing[-1]].wording}”, or less"
        if len(crossing) > 1 and crossing == list(range(crossing[0], len(levels))):
            return f"{labels} at “{levels[crossing[0]].wording}”, or more"
        return f"{labels} at {' or '.join(f'“{levels[n].wording}”' for n in crossing)}"

    def _remarks(self, member: Member) -> Iterator[ScoredWords]:
        """Yield a member's red lines, and its reasons or last letter, labelled by firmness."""
        for line in member.red_lines:
            yield ScoredWords(label="Red line", wording=self._red_line(line), words=None)
        for stance in (one for one in self.state.room or () if one.member == member.name):
            about = self.scenario.matter(stance.scale)
            kind = _PERIODS[stance.period] if stance.is_need else "A wish"
            yield self._why(stance, f"{kind}, on {about}")
        for name, fragment in self.state.last_fragments:
            if name == member.name:
                yield ScoredWords(label=_WEIGHTS[fragment.kind], wording="", words=fragment.text)


def _example(question: Question, value: int) -> ScoredWords:
    level = question.levels[value]
    return ScoredWords(label=question.label, wording=level.wording, words=level.example)
