"""Can the judge be trusted?"""

from collections.abc import Iterator
from typing import Any

from annotation.analysis.findings import Findings
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.play.protocol import Frozen
from annotation.questions import verdicts as audit
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.agreement.result import Agreement, sentence
from annotation.questions.judging import (
    excesses,
    lowest_alphas,
    power_to_clear,
    true_errors,
)
from annotation.questions.question import (
    Evidence,
    Form,
    Planned,
    PowerAnalysis,
    ResearchQuestion,
)
from annotation.questions.result import Result, waiting

#: Of judges in the answer.
_NAMED = 3


class Trust(ResearchQuestion):
    """The research question "Can the judge be trusted?", answered by the raters' audit."""

    key, asks, place = "judge", "Can the judge be trusted?", 60

    def ask(self, form: Form) -> dict[str, Any]:
        form.note("The raters audit the outcomes, in the time that you give them above.")
        return {}

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        return power_to_clear(planned, audit.STANDARD, 1)

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        return _by_outcomes(evidence.findings, evidence.agreement)

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        if evidence.agreement.figures.raters and evidence.agreement.summary:
            yield _by_outcomes(evidence.findings, evidence.agreement)


def _by_outcomes(found: Findings, agreement: StudyAgreement) -> Result:
    """Say whether the judges behind the results can be trusted, by the panel's audit of runs."""
    shown = {(league.loaded.scenario.name, j) for league in found.leagues for j in league.judges}
    settled = agreement.outcomes.settled
    audits = [a for a in settled if any((s, a.judge) in shown for s in a.verdict.scenarios)]
    if not (audits := audits or settled):
        return _by_questions(agreement.figures)
    answers = {one.verdict.answer for one in audits}
    lead = "No." if "failed" in answers else "Not yet shown." if "open" in answers else "Yes."
    lead = "In part." if answers == {"open", "cleared"} else lead
    audits.sort(key=lambda one: ["failed", "open", "cleared"].index(one.verdict.answer))
    verdicts, names = [one.verdict for one in audits], [judge_label(one.judge) for one in audits]
    if len({one.scenarios for one in verdicts}) > 1:
        names = [f"{n} in {listed(one.scenarios)}" for n, one in zip(names, verdicts, strict=True)]
    said = [lead]
    for name, verdict in zip(names, verdicts, strict=True):
        said += audit.leanings(verdict, name)
    for name, one in zip(names, audits[:_NAMED], strict=False):
        said += [f"{name} {audit.excess_in_words(one.verdict)}", audit.conclusion(one.verdict)]
        said += audit.commonest_fault(one)
    said += dict.fromkeys(qualm for one in verdicts for qualm in audit.omissions(one))
    if len(audits) > _NAMED:
        said.append(f"The supplement has {len(audits) - _NAMED} more.")
    read = sum(len(one.settled) for one in verdicts)
    note = (
        f"{audit.STANDARD} The panel settled {read:,} of "
        f"{count(sum(one.runs for one in verdicts), 'run')} whose result rests on scores."
    )
    figures = {name: one.estimate for name, one in zip(names, verdicts, strict=True)}
    chart = excesses("judges", "Each judge's excess over the raters' own disagreement", figures)
    data, truth = {"judges": audit.as_json(audits)}, true_errors(found, verdicts)
    return Result(" ".join(said), note, chart, data, truth)


def _by_questions(found: Agreement) -> Result:
    """Say whether the judges can be trusted, by their agreement on single rubric questions."""
    if not (found.raters and found.verdicts):
        return waiting("No person has checked a judge.")
    first = next(iter(found.verdicts))
    alphas = {
        q.asked.label: q.judges[first].versus.alpha
        for q in found.questions.values()
        if first in q.judges
    }
    said = " ".join(sentence(judge, one) for judge, one in list(found.verdicts.items())[:_NAMED])
    chart = lowest_alphas("judges", f"How far {judge_label(first)} agrees with a rater", alphas)
    note = (
        "This is by single questions, since no outcome is settled. The chart is of "
        f"{judge_label(first)}."
    )
    return Result(
        said,
        note,
        chart,
        {"verdicts": {j: v.answer for j, v in found.verdicts.items()}},
    )


QUESTION = Trust
