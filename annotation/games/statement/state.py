"""Where a run of the statement game stands."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation.games.statement.letters import Comments
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.submission import Submission
from annotation.games.statement.vote import Vote


@dataclass(frozen=True)
class State:
    scenario: StatementScenario
    version: str
    submissions: tuple[Submission, ...] = ()
    scores: tuple[Mapping[str, int], ...] = ()
    comments: tuple[Comments, ...] = ()
    vote: Vote | None = None

    @property
    def passes_by_consensus(self) -> bool:
        return self.scenario.versions[self.version].passes_by == "consensus"

    def passed(self, vote: Vote) -> bool:
        if self.passes_by_consensus:
            return vote.consensus
        return self.submissions[-1].forecast == "impossible"


def draft_key(number: int) -> str:
    return f"draft-{number}"
