"""The judge in force: the one whose scores a scenario's results are shown by."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from annotation.llm.judges import is_practice_grade
from annotation.play.protocol import reported
from annotation.study import Study


@dataclass(frozen=True)
class InForce:
    """The judge whose scores a scenario's results are shown by."""

    judge: str
    #: None if it is in force only because no other was adopted.
    adopted_at: str | None
    #: The scenario's finished runs that had another judge, and that it has not read.
    unread: int


def judges_in_force(study: Study) -> dict[str, InForce]:
    """Return by scenario the adopted judge, else the protocol's, else the commonest in play."""
    adopted, frozen = study.adoptions.standing(), reported(study)
    planned = frozen.protocol.judges[:1] if frozen else ()
    rejudged = {(one.run, one.judge) for one in study.runs.rejudgings()}
    played = defaultdict[str, dict[str, str]](dict)
    for run in study.runs.all():
        if run.finished_at and run.terms.judge:
            played[run.scenario][run.id] = run.terms.judge
    found = {}
    for scenario, runs in played.items():
        often, own = Counter(runs.values()), adopted.get(scenario)
        usual = max(often, key=lambda j: (j in planned, not is_practice_grade(j), often[j]))
        judge = own.judge if own else usual
        unread = sum(j != judge and (run, judge) not in rejudged for run, j in runs.items())
        found[scenario] = InForce(judge, own.adopted_at if own else None, unread)
    return found
