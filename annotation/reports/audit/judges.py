"""Each verdict on a judge, with where that judge errs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.analysis.verdict import Verdict
from annotation.reports.audit.faults import Fault, faults_of
from annotation.stats.estimate import share_of
from annotation.study import Study


@dataclass(frozen=True)
class JudgeAudit:
    verdict: Verdict
    #: The commonest first.
    faults: Sequence[Fault]

    @property
    def judge(self) -> str:
        return self.verdict.judge

    def flips_json(self) -> dict[str, Any]:
        found = self.verdict
        successes = sum(found.judged[run].passed for run in found.settled)
        return {
            "runs": len(found.settled),
            "false_successes": found.false_successes,
            "false_failures": found.false_failures,
            "false_success_rate": vars(share_of(len(found.false_successes), successes)),
        }


def judge_audits(study: Study, verdicts: Iterable[Verdict]) -> list[JudgeAudit]:
    found = []
    for one in verdicts:
        wrong: dict[str, dict[str, Mapping[str, int]]] = defaultdict(dict)
        for run in one.wrong:
            wrong[study.runs.get(run).scenario][run] = one.judged[run].values
        faults = (f for own in wrong.values() for f in faults_of(study, one.panel, one.judge, own))
        found.append(JudgeAudit(one, sorted(faults, key=lambda fault: -fault.runs)))
    return found
