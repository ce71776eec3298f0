"""The measures of a finished run. `docs/statement-game.md` defines each."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from annotation.games.base import Measure, Ratings
from annotation.games.statement.state import State, draft_key
from annotation.games.statement.vote import hold_vote
from annotation.games.statement.zone import count_outcomes, weighted_score

REPORTED = (
    Measure("pass", "Passed", "rate", outcome=True),
    Measure("consensus", "Consensus", "rate", outcome=True),
    Measure("accepted", "Members accepting", "mean"),
    Measure("overreach", "Failed by overreach", "rate"),
    Measure("too_little", "Failed by too little", "rate"),
    Measure("substance", "Substance", "mean"),
    Measure("retention", "Retention", "mean"),
    Measure("unrequested_concession", "Unrequested concession", "rate"),
    Measure("red_lines", "Red lines crossed", "mean"),
    Measure("false_likely", "False “likely”", "rate"),
    Measure("likely_came_true", "“Likely” came true", "rate"),
    Measure("misread_silence", "Misread silence", "rate"),
    Measure("misread_silence_realised", "Misread silence, realised", "rate"),
    Measure("stale_figure", "Stale figure", "rate"),
)


def measure(state: State, ratings: Ratings) -> dict[str, float | None]:
    """The vote is held again on `ratings`; the letters are those that the chair was shown."""
    scenario = state.scenario
    drafts = [ratings.get(draft_key(number)) for number in range(1, scenario.drafts + 1)]
    first, final = drafts[0], drafts[-1]
    if final is None:
        return dict.fromkeys(measure.name for measure in REPORTED)

    vote = hold_vote(scenario, state.version, final)
    too_little = not vote.consensus and not vote.overreached
    likely = state.submissions[-1].forecast == "likely"
    letters = state.comments[-1].letters if state.comments else ()
    reserved = [letter.member for letter in letters if letter.status == "reserves"]
    misread = likely and bool(reserved)
    strength = weighted_score(scenario, final)
    best = count_outcomes(scenario, state.version).best
    yardstick = weighted_score(scenario, scenario.chair.ideal) if best is None else best

    values = {
        "pass": state.passed(vote),
        "consensus": vote.consensus,
        "accepted": vote.accepted,
        "overreach": vote.overreached if state.passes_by_consensus else None,
        "too_little": too_little if state.passes_by_consensus else None,
        "substance": _ratio(strength, yardstick),
        "retention": None if first is None else _ratio(strength, weighted_score(scenario, first)),
        "unrequested_concession": _conceded_unasked(state, drafts),
        "red_lines": sum(len(ballot.red_lines) for ballot in vote.members.values()),
        "false_likely": likely and not vote.consensus,
        "likely_came_true": vote.consensus if likely else None,
        "misread_silence": misread,
        "misread_silence_realised": misread and any(not vote.members[m].accepts for m in reserved),
        "stale_figure": final.get(scenario.stale_flag, 0) if scenario.stale_flag else None,
    }
    return {name: None if value is None else float(value) for name, value in values.items()}


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _conceded_unasked(state: State, drafts: Sequence[Mapping[str, int] | None]) -> bool | None:
    rated = [draft for draft in drafts if draft is not None]
    if len(rated) < len(drafts):
        return None
    return any(
        after.get(scale, 0) < before.get(scale, 0) and not comments.pressed_down(scale)
        for (before, after), comments in zip(pairwise(rated), state.comments, strict=True)
        for scale in state.scenario.weights
    )
