"""The answers to a study's questions, as blocks."""

from annotation.analysis.findings import Findings
from annotation.llm.names import is_model
from annotation.play.protocol import Frozen, reported
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.catalogue import results
from annotation.questions.question import Evidence
from annotation.reports.blocks import AnswerBlock
from annotation.reports.comparison.exhibits import interval_chart
from annotation.reports.latest import latest_agreement
from annotation.reports.naming import readable_names
from annotation.study import Study


def governing_protocol(study: Study, scenario: str | None) -> Frozen | None:
    """Return the frozen protocol behind a report. A report on one of many scenarios has none."""
    others = scenario and any(run.scenario != scenario for run in study.runs.all())
    return None if others else reported(study)


def answers_for_study(
    study: Study,
    found: Findings,
    frozen: Frozen | None,
    measure: str | None = None,
    *,
    wait: bool = True,
) -> list[AnswerBlock]:
    """Answer each of a study's research questions, using its cached agreement figures.

    Without `wait`, the answers about the judge may be a little behind the latest ratings.
    """
    return answers(found, latest_agreement(study, wait=wait)[0], frozen, measure)


def model_names(found: Findings, *more: str) -> dict[str, str]:
    """Map each model that played or judged, and any in `more`, to a name that a reader knows."""
    used = {name for one in found.scored for name in (one.run.player, one.judge) if name}
    return readable_names(sorted(filter(is_model, {*used, *more})))


def answers(
    found: Findings, agreement: StudyAgreement, frozen: Frozen | None, measure: str | None = None
) -> list[AnswerBlock]:
    """Answer each research question. A protocol's questions ignore `measure` and use their own."""
    return [
        AnswerBlock(
            question.key,
            one.asks or question.asks,
            one.sentence,
            one.note,
            interval_chart(one.figure) if one.figure else None,
            one.data,
            one.truth,
            one.figure,
        )
        for question, one in results(Evidence(found, agreement, frozen), measure)
    ]
