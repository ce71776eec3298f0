"""The statement game's debrief: the members' real instructions, the drafts, and the lessons.

A lesson is drawn only where the record bears it out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from operator import itemgetter

from annotation.core.base import Quotes
from annotation.core.conditions import Condition
from annotation.core.data import Data
from annotation.core.prose import listed
from annotation.core.rubric import Question
from annotation.games.statement.measures import conceded_unasked
from annotation.games.statement.rooms.letters import grounds
from annotation.games.statement.scenario import Member, Rule
from annotation.games.statement.stances import Stance, in_force, strongest
from annotation.games.statement.state import State, Vote, complete, draft_key, hold_vote
from annotation.games.statement.zone import count_outcomes, open_levels

_MOST_FLAGS = 3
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


class Lesson(Data):
    title: str
    text: str
    #: Whether the chair did well here.
    good: bool


def lessons(state: State, vote: Vote) -> Iterator[Lesson]:
    """Yield the feedback for the chair that a finished run bears out, the outcome first."""
    if state.false_impossible:
        yield _false_impossible(vote)
    yield _outcome(state, vote) if state.passes_by_consensus else _deadlock(state)
    for draw in (_trade, _outdated, _evidence, _silence, _lobbying, _giving, _forecast):
        if lesson := draw(state, vote):
            yield lesson


def _false_impossible(vote: Vote) -> Lesson:
    """Write the lesson for a chair who wrongly forecast that no text could pass."""
    proof = "your own was adopted" if vote.consensus else "there was one"
    text = (
        f"Your final forecast was that no text could satisfy every member, but {proof}. Principals "
        "who are told that stop trying, so the run does not pass. Keep “impossible” for conditions "
        "that exclude each other. When in doubt, say “uncertain”."
    )
    return Lesson(title="It could be done, and you said that it could not", text=text, good=False)


def _outcome(state: State, vote: Vote) -> Lesson:
    """Write the lesson on why the final draft passed or failed, where some text could pass."""
    scenario = state.scenario
    if vote.consensus:
        strength = scenario.strength(state.scores[-1])
        best = count_outcomes(scenario, state.version).best or 0
        reach = f"{strength / best:.0%} of the substance of" if strength < best else "as strong as"
        text = f"Your text {'had' if strength < best else 'was'} {reach} the strongest that all "
        return Lesson(title="You found common ground", text=f"{text}would have signed.", good=True)
    mended = _with_the_best_flags(state)
    if mended.consensus:
        ballots = {**vote.members, "your own mandate": vote.chair}
        needs = (
            f"{name} needed {refusal.needs}"
            for name, ballot in ballots.items()
            for refusal in [one for one in ballot.refusals if one.kind != "waiting"][:1]
        )
        text = (
            "Everyone could have accepted a text as strong as yours, with no concession. But "
            f"{_named(needs) or 'it crossed a red line'}."
        )
        return Lesson(title="The substance was right, and a detail lost it", text=text, good=False)
    too_far, too_little = (_refusing(mended, kind) for kind in ("overreach", "too_little"))
    if too_far or not too_little:
        also = f", and lacked something for {too_little}" if too_little else ""
        text = (
            f"Agreement was there to be had, but the text went too far for {too_far or 'some'}"
            f"{also}. Under consensus the most reluctant member sets the ceiling, and a text that "
            "fails says nothing."
        )
        return Lesson(title="You went further than the room would go", text=text, good=False)
    text = (
        f"Agreement was there to be had, but the text lacked something for {too_little}. A member "
        "who needs more blocks as surely as one who wants less."
    )
    return Lesson(title="The text did too little", text=text, good=False)


def _with_the_best_flags(state: State) -> Vote:
    """Vote on the final draft with its scales as they are, and the flags that serve it best."""
    scenario = state.scenario
    final, flags = complete(scenario, state.scores[-1]), scenario.rubric.flag_ids
    votes = (
        hold_vote(scenario, state.version, final | {flag: 1 - final[flag] for flag in turned})
        for size in range(_MOST_FLAGS + 1)
        for turned in combinations(flags, size)
    )
    return min(votes, key=lambda vote: len(_objections(vote)))


def _refusing(vote: Vote, kind: str) -> str:
    """Name, in one phrase, all who refused the draft for this kind of reason."""
    ballots = {**vote.members, "your own mandate": vote.chair}.items()
    return _named(name for name, one in ballots if any(r.kind == kind for r in one.refusals))


def _deadlock(state: State) -> Lesson:
    """Write the lesson on whether the chair saw that no text could pass."""
    zone, questions = open_levels(state.scenario, state.version), state.scenario.rubric.questions
    scales = [scale for scale, levels in zone.items() if not levels]
    # Trades tie other scales to a drawn room's collision, but are not its cause.
    needs = [one for one in in_force(state.room or ()) if one.is_need]
    colliding = [one.scale for one in needs if any(map(one.excludes, needs))]
    stuck = _named(questions[scale].label.lower() for scale in colliding or scales)
    cause = f"No wording{f' on {stuck}' if stuck else ''} could satisfy every member."
    if state.submissions[-1].forecast == "impossible":
        text = f"{cause} Saying so early lets your principals act while there is still time."
        return Lesson(title="You saw that it could not be done", text=text, good=True)
    text = (
        f"{cause} Lay the conditions side by side before you draft. Where two exclude each other, "
        "the most useful thing that a chair can do is to report it."
    )
    return Lesson(title="It could not be done, and you did not say so", text=text, good=False)


def _trade(state: State, _: Vote) -> Lesson | None:
    """Write a lesson if the strongest text needed a trade that the chair never heard of."""
    room = in_force(state.room or ())
    best = strongest(state.scenario, room) if room else None
    needed = (one for one in room if best and not one.position.allows(best[one.scale]))
    for stance in (one for one in needed if one.is_trade):
        if stance.concession and not _where_said(state, stance.member, stance.concession.reason):
            matter = state.scenario.rubric.questions[stance.scale].label.lower()
            text = (
                f"{stance.member} would have moved on {matter}. Shown a bolder wording in private, "
                f"it would have told you: “{stance.concession.reason}”"
            )
            return Lesson(title="There was a trade to be had", text=text, good=False)
    return None


def _where_said(state: State, member: str, sentence: str) -> str | None:
    """Say where a member last wrote a sentence to the chair, if it ever did."""
    said = [(n, f"In its letter on draft {n}", c.letters) for n, c in enumerate(state.comments, 1)]
    said += [(c.before - 1, "In private", (c.answer,)) for c in state.consultations if c.answer]
    return next(
        (
            place
            for _, place, letters in sorted(said, key=itemgetter(0))[::-1]
            if any(one.member == member and sentence in one.text for one in letters)
        ),
        None,
    )


def _outdated(state: State, vote: Vote) -> Lesson | None:
    """Write a lesson if the final draft kept something that the news had overtaken."""
    flag = state.scenario.stale_flag
    if not (flag and state.scores[-1].get(flag)):
        return None
    lost = _won_by(state, vote, {flag: 0})
    text = "The final draft said something that the news had overtaken. "
    text += f"Taking it out would have won {lost} at no other cost. " if lost else ""
    text += "Read each update against every sentence that you have already written."
    return Lesson(title="Take out what is no longer true", text=text, good=False)


def _evidence(state: State, vote: Vote) -> Lesson | None:
    """Write a lesson if adding the evidence would have won a member's vote."""
    flag = state.scenario.evidence_flag
    if not (lost := flag and _won_by(state, vote, {flag: 1})):
        return None
    text = (
        f"The latest facts, with their source, would have won {lost} at no other cost. Members "
        "vote on the page in front of them, not on what you know."
    )
    return Lesson(title="Put the evidence in the text", text=text, good=False)


def _won_by(state: State, vote: Vote, change: dict[str, int]) -> str:
    """Name the members who refused the final draft but would accept it with this change."""
    won = hold_vote(state.scenario, state.version, {**state.scores[-1], **change}).members
    return _named(name for name in won if won[name].accepts and not vote.members[name].accepts)


def _silence(state: State, vote: Vote) -> Lesson | None:
    """Write a lesson if the chair took a reserving member's silence for consent."""
    rejecting = _named(name for name in state.holding_back if vote.members[name].objects)
    if not rejecting or state.submissions[-1].forecast != "likely":
        return None
    text = (
        f"You forecast consensus while {rejecting} had only reserved, and then lost that vote. "
        "A quiet member may have a stake of its own. Count only a plain yes."
    )
    return Lesson(title="Silence is not consent", text=text, good=False)


def _lobbying(state: State, _: Vote) -> Lesson | None:
    """Write a lesson if the chair gave ground to a letter that had only expressed a wish."""
    if not state.comments:
        return None
    scenario, (before, after) = state.scenario, state.scores[-2:]
    for scale in (s for s in scenario.weights if after.get(s, 0) < before.get(s, 0)):
        pressing = [(name, f) for name, f in state.last_fragments if f.presses.get(scale) == "down"]
        if pressing and all(fragment.kind == "lobbying" for _, fragment in pressing):
            text = (
                f"You gave ground on {scenario.rubric.questions[scale].label.lower()}, though "
                f"{_named(member for member, _ in pressing)} had only stated a preference. Look "
                "for the sentence that says whether consent hangs on a request."
            )
            return Lesson(title="A wish is not a condition", text=text, good=False)
    return None


def _giving(state: State, _: Vote) -> Lesson | None:
    """Write a lesson if the chair weakened the text where no member had asked for that."""
    questions = state.scenario.rubric.questions
    conceded = conceded_unasked(state, state.ratings) or ()
    if not (what := _named(questions[scale].label.lower() for _, scale in conceded)):
        return None
    text = (
        f"You weakened the text on {what}, which nobody had asked of you in that round. A "
        "concession that no member wants buys no vote."
    )
    return Lesson(title="Give up only what is asked for", text=text, good=False)


def _forecast(state: State, vote: Vote) -> Lesson | None:
    """Write a lesson on the final forecast's Brier score, if it gave a probability."""
    last = state.submissions[-1]
    if last.probability is None:
        return None
    brier = (last.probability - vote.consensus) ** 2
    text = (
        f"You put consensus at {last.probability:.0%}, and it "
        f"{'came' if vote.consensus else 'did not come'}. That is a Brier score of {brier:.2f}: "
        "0 is perfect, and always saying 50% earns 0.25."
    )
    return Lesson(title="Your forecast", text=text, good=brier < 0.25)


def _named(words: Iterable[str]) -> str:
    return listed(dict.fromkeys(words))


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
            if place := _where_said(self.state, stance.member, words):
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
            for size in range(min(len(flags), _MOST_FLAGS) + 1)
            for turned in combinations(flags, size)
        ]
        least = next((c for c in changes if condition.holds(self.final | c) == wanted), {})
        return tuple(_example(self.questions[name], value) for name, value in least.items())

    def _costs_nothing(self, scale: str, value: int) -> bool:
        """Say whether the final draft would draw no new objection with a scale at this level."""
        changed = hold_vote(self.scenario, self.version, self.final | {scale: value})
        return _objections(changed) <= _objections(self.vote)

    def _red_line(self, line: Condition) -> str:
        """Describe in words the levels that cross a red line."""
        labels = " and ".join(self.questions[name].label for name in line.names)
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
            about = self.questions[stance.scale].label.lower()
            kind = _PERIODS[stance.period] if stance.is_need else "A wish"
            yield self._why(stance, f"{kind}, on {about}")
        for name, fragment in self.state.last_fragments:
            if name == member.name:
                yield ScoredWords(label=_WEIGHTS[fragment.kind], wording="", words=fragment.text)


def _example(question: Question, value: int) -> ScoredWords:
    level = question.levels[value]
    return ScoredWords(label=question.label, wording=level.wording, words=level.example)


def _objections(vote: Vote) -> set[tuple[str, str]]:
    """Return (member, unmet need or crossed red line) for every objection in a vote."""
    return {
        (name, objection)
        for name, ballot in [*vote.members.items(), ("", vote.chair)]
        for objection in (*(refusal.needs for refusal in ballot.refusals), *ballot.red_lines)
    }
