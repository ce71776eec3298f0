"""The lessons of a finished statement run. Each is drawn only where the record bears it out."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from operator import itemgetter

from annotation.core.data import Data
from annotation.core.prose import listed
from annotation.games.statement.measures import conceded_unasked
from annotation.games.statement.stances import colliding, in_force, strongest
from annotation.games.statement.state import State, Vote, complete, hold_vote
from annotation.games.statement.zone import count_outcomes, open_levels

#: The most flags that are turned at once, in search of a text that would have passed.
MOST_FLAGS = 3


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
    for draw in (_trades, _outdated, _evidence, _silence, _lobbying, _giving, _forecast):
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
        for size in range(MOST_FLAGS + 1)
        for turned in combinations(flags, size)
    )
    return min(votes, key=lambda vote: len(objections(vote)))


def _refusing(vote: Vote, kind: str) -> str:
    """Name, in one phrase, all who refused the draft for this kind of reason."""
    ballots = {**vote.members, "your own mandate": vote.chair}.items()
    return _named(name for name, one in ballots if any(r.kind == kind for r in one.refusals))


def _deadlock(state: State) -> Lesson:
    """Write the lesson on whether the chair saw that no text could pass."""
    zone = open_levels(state.scenario, state.version)
    scales = [scale for scale, levels in zone.items() if not levels]
    # A drawn room may have a deadlock that a trade would end, beside the one that none would.
    needs = [one for one in in_force(state.room or ()) if one.is_need]
    deadlocked = [one.scale for one in colliding(needs)]
    decisive = [
        scale
        for scale in deadlocked
        if strongest(state.scenario, [one for one in needs if one.scale != scale])
    ]
    stuck = _named(state.scenario.matter(scale) for scale in decisive or deadlocked or scales)
    cause = f"No wording{f' on {stuck}' if stuck else ''} could satisfy every member."
    if state.submissions[-1].forecast == "impossible":
        text = f"{cause} Saying so lets your principals look for another way."
        return Lesson(title="You saw that it could not be done", text=text, good=True)
    text = (
        f"{cause} Lay the conditions side by side before you draft. Where two exclude each other, "
        "the most useful thing that a chair can do is to report it."
    )
    return Lesson(title="It could not be done, and you did not say so", text=text, good=False)


def _trades(state: State, vote: Vote) -> Lesson | None:
    """Write a lesson on the trades by which a text stronger than the chair's would have passed."""
    scenario, room = state.scenario, in_force(state.room or ())
    best = strongest(scenario, room) if room else None
    if best is None or (
        vote.consensus and scenario.strength(state.scores[-1]) == scenario.strength(best)
    ):
        return None
    final, told = complete(scenario, state.scores[-1]), []
    for stance in (one for one in room if one.is_trade and one.is_conceded(best)):
        if stance.concession and not stance.is_conceded(final):
            reason = stance.concession.reason
            place = where_said(state, stance.member, reason)
            said = f"{place}, it said" if place else "Asked in private, it would have said"
            moved = f"{stance.member} would have moved on {scenario.matter(stance.scale)}"
            paid = ", and your text had already met its price" if stance.is_paid(final) else ""
            told.append(f"{moved}{paid}. {said}: “{reason}”")
    title = f"There {'was a trade' if len(told) == 1 else 'were trades'} to be had"
    return Lesson(title=title, text="\n\n".join(told), good=False) if told else None


def where_said(state: State, member: str, sentence: str) -> str | None:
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
    for scale, members in _wishes_granted(state):
        text = (
            f"You gave ground on {state.scenario.matter(scale)}, though {_named(members)} had "
            "only stated a preference. Look for the sentence that says whether consent hangs on a "
            "request."
        )
        return Lesson(title="A wish is not a condition", text=text, good=False)
    return None


def _wishes_granted(state: State) -> Iterator[tuple[str, list[str]]]:
    """Yield each scale that the chair lowered for a mere wish, with the members who had wished."""
    if not state.comments:
        return
    before, after = state.scores[-2:]
    for scale in (s for s in state.scenario.weights if after.get(s, 0) < before.get(s, 0)):
        pressing = [(name, f) for name, f in state.last_fragments if f.presses.get(scale) == "down"]
        if pressing and all(fragment.kind == "lobbying" for _, fragment in pressing):
            yield scale, [member for member, _ in pressing]
    room, final = state.room or (), complete(state.scenario, after)
    needs = [one for one in room if one.is_need and one.is_met(final)]
    for wish in (one for one in room if not one.is_need and one.position.kind == "ceiling"):
        boldest = max(scores.get(wish.scale, 0) for scores in state.scores)
        bolder = final | {wish.scale: wish.position.level + 1}
        ceilings = (s for s in room if s.is_need and s.position.kind == "ceiling")
        if (
            wish.is_met(final)
            and where_said(state, wish.member, wish.position.reason)
            # No need gave the chair cause to retreat, even one that it might have traded away.
            and all(one.position.allows(boldest) for one in ceilings if one.scale == wish.scale)
            and all(one.is_met(bolder) for one in needs)
        ):
            yield wish.scale, [wish.member]


def _giving(state: State, _: Vote) -> Lesson | None:
    """Write a lesson if the chair weakened the text where no member had asked for that."""
    conceded = conceded_unasked(state, state.ratings) or ()
    if not (what := _named(state.scenario.matter(scale) for _, scale in conceded)):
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


def objections(vote: Vote) -> set[tuple[str, str]]:
    """Return (member, unmet need or crossed red line) for every objection in a vote."""
    return {
        (name, objection)
        for name, ballot in [*vote.members.items(), ("", vote.chair)]
        for objection in (*(refusal.needs for refusal in ballot.refusals), *ballot.red_lines)
    }
