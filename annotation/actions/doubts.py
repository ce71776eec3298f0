"""List the lines that may tell raters who wrote a text, and decide them."""

from collections.abc import Mapping, Sequence

from annotation.actions.adding import finish_top_ups
from annotation.rating import audit_growth, doubts
from annotation.rating.design import RoundPlan
from annotation.rating.doubts import Choice, DoubtfulLine
from annotation.study import Study


def lines_of_plan(study: Study, blueprint: RoundPlan) -> list[DoubtfulLine]:
    """Return the undecided lines in a planned round's texts that may reveal an author."""
    return doubts.undecided(study, blueprint.loaded, blueprint.texts)


def lines_of_later_runs(study: Study) -> tuple[list[DoubtfulLine], int]:
    """Return the undecided lines that keep later runs out of an audit, and count those runs."""
    return audit_growth.waiting(study)


def decide_lines(
    study: Study, by: str, lines: Sequence[DoubtfulLine], choices: Choice | Mapping[str, bool]
) -> None:
    """Decide whether raters see doubtful lines, then admit to audits the runs that waited."""
    doubts.decide(study, by, lines, choices)
    finish_top_ups(study, by)
    audit_growth.admit_later_runs(study)
