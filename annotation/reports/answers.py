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


def governing(study: Study, scenario: str | None) -> Frozen | None:
    """Give the protocol that governs a report. One on a single scenario of several has none."""
    others = scenario and any(run.scenario != scenario for run in study.runs.all())
    return None if others else reported(study)


def answered(
    study: Study,
    found: Findings,
    frozen: Frozen | None,
    measure: str | None = None,
    *,
    wait: bool = True,
) -> list[AnswerBlock]:
    """Unless you `wait`, those on the judge may be a little behind the latest ratings."""
    return answers(found, latest_agreement(study, wait=wait)[0], frozen, measure)


def model_names(found: Findings, *more: str) -> dict[str, str]:
    """What a reader calls each model that played or judged, and any `more`."""
    used = {name for one in found.scored for name in (one.run.player, one.judge) if name}
    return readable_names(sorted(filter(is_model, {*used, *more})))


def answers(
    found: Findings, agreement: StudyAgreement, frozen: Frozen | None, measure: str | None = None
) -> list[AnswerBlock]:
    """Answer each question. A protocol's keep their own measures, whatever `measure` is."""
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
