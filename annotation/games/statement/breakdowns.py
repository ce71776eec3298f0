"""The categories that finished runs fall into."""

from annotation.games.base import Breakdown, Ratings
from annotation.games.statement.measures import conceded_unasked
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.state import State, draft_key
from annotation.games.statement.vote import hold_vote

_ENDINGS = {"consensus": "Consensus", "overreach": "Overreach", "too_little": "Too little"}
_FORECASTS = {"impossible": "Impossible", "uncertain": "Uncertain", "likely": "Likely"}
_NOBODY = "nobody"


def of(scenario: StatementScenario) -> list[Breakdown]:
    possible, impossible = (
        tuple(name for name, version in scenario.versions.items() if version.passes_by == way)
        for way in ("consensus", "forecast")
    )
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
