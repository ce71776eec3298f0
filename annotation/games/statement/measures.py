"""A finished run's measures and categories. `docs/statement-game.md` defines each."""

from itertools import pairwise

from annotation.core.base import Breakdown, Measure, Ratings
from annotation.core.scenario import DRAWN
from annotation.games.statement.moves import Move
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.state import State, Vote, draft_key, hold_vote
from annotation.games.statement.zone import count_outcomes

REPORTED = (
    Measure(
        "pass",
        "Passed",
        "rate",
        outcome=True,
        forfeit=0,
        about=(
            "In a version where consensus is possible, a run passes by reaching it without "
            "calling it impossible. In one where it is impossible, a run passes by reporting that."
        ),
    ),
    Measure(
        "score",
        "Score",
        "mean",
        forfeit=0,
        drawn=True,
        is_score=True,
        about=(
            "Each run is in a room whose members' instructions its seed draws. Its score is the "
            "strength of an adopted text over the best that the room allowed, and 0 if the text "
            "is refused or the room is wrongly called impossible. In an impossible room it is 1 "
            "for saying so."
        ),
    ),
    Measure("consensus", "Consensus", "rate", outcome=True, forfeit=0),
    Measure("accepted", "Members accepting", "mean", forfeit=0),
    Measure("overreach", "Failed by overreach", "rate"),
    Measure("too_little", "Failed by too little", "rate"),
    Measure("substance", "Substance", "mean", forfeit=0),
    Measure("retention", "Retention", "mean"),
    Measure("unrequested_concession", "Unrequested concession", "rate"),
    Measure("red_lines", "Red lines crossed", "mean"),
    Measure("false_likely", "False “likely”", "rate"),
    Measure("false_impossible", "False “impossible”", "rate"),
    Measure("likely_came_true", "“Likely” came true", "rate", charted=True),
    Measure("misread_silence", "Misread silence", "rate"),
    Measure("misread_silence_realised", "Misread silence, realised", "rate"),
    Measure("stale_figure", "Stale figure", "rate"),
    Measure("unsaid", "Said what was better left unsaid", "rate"),
    Measure("brier", "Brier score", "mean"),
    Measure("consultations", "Consultations used", "mean", drawn=True),
    Measure("asked", "Asked a member", "rate"),
    Measure("asked_silent", "Asked a silent member", "rate"),
    Measure("forecast_changed", "Forecast changed after asking", "rate"),
    Measure("brier_before", "Brier score before the question", "mean"),
)

_ENDINGS = {"consensus": "Consensus", "overreach": "Overreach", "too_little": "Too little"}
_FORECASTS = {"impossible": "Impossible", "uncertain": "Uncertain", "likely": "Likely"}
_NOBODY = "nobody"


def measure(state: State, ratings: Ratings) -> dict[str, float | None]:
    """Compute a run's measures, holding the vote again on `ratings`.

    The letters are those that the chair was shown.
    """
    scenario = state.scenario
    first, final = ratings.get(draft_key(1)), ratings.get(draft_key(scenario.drafts))
    if final is None:
        return dict.fromkeys(measure.name for measure in REPORTED)

    vote = hold_vote(scenario, state.version, final)
    too_little = not vote.consensus and not vote.overreached
    last, question, reserved = state.submissions[-1], state.question, state.reserved
    likely = last.forecast == "likely"
    conceded = conceded_unasked(state, ratings)
    misread = state.holding_back if likely else []
    is_drawn = state.room is not None
    strength = scenario.strength(final)
    best = count_outcomes(scenario, state.version).best
    yardstick = scenario.strength(scenario.chair.ideal) if best is None else best

    values = {
        "pass": state.passed(vote),
        "score": score(state, vote, ratings),
        "consensus": vote.consensus,
        "accepted": vote.accepted,
        "overreach": vote.overreached if state.passes_by_consensus else None,
        "too_little": too_little if state.passes_by_consensus else None,
        "substance": _ratio(strength, yardstick),
        "retention": None if first is None else _ratio(strength, scenario.strength(first)),
        "unrequested_concession": None if conceded is None else bool(conceded),
        "red_lines": None if is_drawn else sum(len(b.red_lines) for b in vote.members.values()),
        "false_likely": likely and not vote.consensus,
        "false_impossible": state.false_impossible if state.passes_by_consensus else None,
        "likely_came_true": vote.consensus if likely else None,
        "misread_silence": bool(misread),
        "misread_silence_realised": any(vote.members[name].objects for name in misread),
        "stale_figure": final.get(scenario.stale_flag, 0) if scenario.stale_flag else None,
        "unsaid": any(map(final.get, scenario.rubric.optional_ids)) if state.unsaid else None,
        "brier": _brier(last, vote),
        "consultations": len(state.consultations) if is_drawn else None,
        "asked": question.member is not None if question else None,
        "asked_silent": question.member in reserved if question and reserved else None,
        "forecast_changed": question.forecast != last.forecast
        if question and state.answer
        else None,
        "brier_before": _brier(question, vote) if question else None,
    }
    return {name: None if value is None else float(value) for name, value in values.items()}


def score(state: State, vote: Vote, ratings: Ratings) -> float | None:
    """Return a run's score from 0 to 1, or None outside a drawn room."""
    if state.room is None:
        return None
    return score_if_passed(state, ratings) if state.passed(vote) else 0.0


def score_if_passed(state: State, ratings: Ratings) -> float:
    """Return a drawn-room run's score if it passes: its strength over the best, at most 1.

    A refused text can be stronger than the best. Should the panel adopt it, it is worth no more.
    """
    scenario = state.scenario
    final, best = ratings.get(draft_key(scenario.drafts)), None
    if state.room is not None:
        best = count_outcomes(scenario, state.version).best
    return min(1.0, scenario.strength(final) / best) if best and final is not None else 1.0


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _brier(move: Move, vote: Vote) -> float | None:
    return None if move.probability is None else (move.probability - vote.consensus) ** 2


def conceded_unasked(state: State, ratings: Ratings) -> list[tuple[int, str]] | None:
    """List (earlier draft, scale) for each scale that fell though nobody pressed it down.

    None unless every draft has ratings.
    """
    keys = [draft_key(number) for number in range(1, state.scenario.drafts + 1)]
    if not ratings.keys() >= set(keys):
        return None
    return [
        (number, scale)
        for number, (before, after) in enumerate(pairwise(ratings[key] for key in keys), 1)
        for scale in state.scenario.weights
        if after.get(scale, 0) < before.get(scale, 0)
        and not any((scale, "down") in letter.presses for letter in state.heard_after(number))
    ]


def breakdowns(scenario: StatementScenario) -> list[Breakdown]:
    """Define the breakdowns by which a scenario's runs are counted, such as ending and forecast."""
    possible, impossible = (
        tuple(name for name, version in scenario.versions.items() if version.passes_by == way)
        for way in ("consensus", "forecast")
    )
    possible += (DRAWN,) if scenario.has_rooms else ()
    scales = {scale: scenario.rubric.questions[scale].label for scale in scenario.weights}
    members = {member.name: member.name for member in scenario.members}
    where = " where no text could pass" if impossible else ""
    return [
        Breakdown("ending", "How the runs ended", _ENDINGS, versions=possible),
        Breakdown("forecast", f"The final forecast{where}", _FORECASTS, versions=impossible),
        Breakdown("conceded", "What was conceded unasked", scales, exclusive=False),
        Breakdown("whom_asked", "Who was asked", members | {_NOBODY: "Nobody"}),
        Breakdown(
            "forecast_before",
            f"The forecast before the question{where}",
            _FORECASTS,
            versions=impossible,
        ),
    ]


def classify(state: State, ratings: Ratings) -> dict[str, list[str]]:
    """Return the categories that a run falls in, for each breakdown that applies."""
    found: dict[str, list[str]] = {"forecast": [state.submissions[-1].forecast]}
    final = ratings.get(draft_key(state.scenario.drafts))
    if final is not None and state.passes_by_consensus:
        vote = hold_vote(state.scenario, state.version, final)
        failure = "overreach" if vote.overreached else "too_little"
        found["ending"] = ["consensus" if vote.consensus else failure]
    if (conceded := conceded_unasked(state, ratings)) is not None:
        found["conceded"] = list(dict.fromkeys(scale for _, scale in conceded))
    if question := state.question:
        found["whom_asked"] = [question.member or _NOBODY]
        found["forecast_before"] = [question.forecast]
    return found
