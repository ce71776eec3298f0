"""All that a study can say about its panel and its judges."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from annotation.reports.agreement.frames import EPSILON, check_epsilon
from annotation.reports.agreement.of_study import rated_in
from annotation.reports.agreement.outcomes import Outcomes, outcomes
from annotation.reports.agreement.result import Agreement, analyse
from annotation.reports.agreement.thrift import Thrift, thrift
from annotation.reports.panel import PanelChecks, panel_checks
from annotation.stats.estimate import Estimate, share_of
from annotation.study import Study


@dataclass(frozen=True)
class StudyAgreement:
    figures: Agreement
    checks: PanelChecks
    outcomes: Outcomes
    thrift: Thrift
    #: By judge and then by player, the share of the judge's replies that could not be used.
    unreadable: dict[str, dict[str, Estimate]]

    def as_json(self) -> dict[str, Any]:
        unreadable = {
            judge: {player: vars(rate) for player, rate in rates.items()}
            for judge, rates in self.unreadable.items()
        }
        return (
            self.figures.as_json()
            | self.checks.as_json()
            | self.outcomes.as_json()
            | {"cost": self.thrift.as_json(), "unreadable": unreadable}
        )


def study_agreement(study: Study, epsilon: float = EPSILON) -> StudyAgreement:
    check_epsilon(epsilon)
    with study.reading():
        rated = rated_in(study)
        return StudyAgreement(
            analyse(rated.sheets(), rated.judges, epsilon),
            panel_checks(study),
            outcomes(study),
            thrift(study, rated, epsilon),
            _unreadable(study),
        )


def _unreadable(study: Study) -> dict[str, dict[str, Estimate]]:
    players = {run.id: run.player for run in study.runs.all()}
    replies: Counter[tuple[str, str]] = Counter()
    unusable: Counter[tuple[str, str]] = Counter()
    for tally in study.calls.tallies():
        if tally.judging:
            key = (tally.model, players.get(tally.run or "", "imported texts"))
            replies[key] += tally.replies
            unusable[key] += tally.unusable
    found: dict[str, dict[str, Estimate]] = {}
    for judge, player in sorted(replies):
        found.setdefault(judge, {})[player] = share_of(
            unusable[judge, player], replies[judge, player]
        )
    return found
