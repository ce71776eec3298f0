"""The answers that rest on the panel: on the judge, on its price, and on the raters themselves."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from annotation.analysis.findings import Findings
from annotation.analysis.verdict import Verdict
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.play.protocol import QUESTIONS
from annotation.questions import verdicts as audit
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.agreement.result import Agreement, sentence
from annotation.questions.leads import some
from annotation.questions.result import Intervals
from annotation.questions.wording import dollars
from annotation.reports.blocks import Answer
from annotation.reports.comparison.exhibits import charted
from annotation.stats.estimate import Estimate
from annotation.stats.excess import MARGIN
from annotation.stats.versus import PANEL_ALPHA

#: Of judges in a sentence, and of rows in a chart.
_NAMED, _ROWS = 3, 12
_ALPHA = "Krippendorff's alpha is 1 for perfect agreement and 0 for chance."


def allowed(found: Findings, agreement: StudyAgreement) -> Iterator[Answer]:
    """Those that the ratings bear on."""
    if not found.leagues and agreement.figures.raters:
        yield raters(agreement.figures)
    if agreement.figures.raters and agreement.summary:
        yield trust(found, agreement)
    if sum(bool(one.cost) for one in agreement.costs.options) > 1:
        yield cheap(found, agreement)


def trust(found: Findings, agreement: StudyAgreement) -> Answer:
    """Answer for the judges whose scores the results show."""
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
    for name, one in zip(names, audits[:_NAMED], strict=False):
        said += [f"{name} {audit.estimate(one.verdict)}", audit.conclusion(one.verdict)]
        said += audit.where(one)
    said += dict.fromkeys(qualm for one in verdicts for qualm in audit.qualms(one))
    if len(audits) > _NAMED:
        said.append(f"The supplement has {len(audits) - _NAMED} more.")
    read = sum(len(one.settled) for one in verdicts)
    note = (
        f"{audit.STANDARD} The panel settled {read:,} of "
        f"{count(sum(one.runs for one in verdicts), 'run')} whose result rests on scores."
    )
    figures = {name: one.estimate for name, one in zip(names, verdicts, strict=True)}
    chart = _excesses("judges", "Each judge's excess over the raters' own disagreement", figures)
    data, truth = {"judges": audit.as_json(audits)}, _truth(found, verdicts)
    return charted("judge", QUESTIONS["judge"], " ".join(said), note, chart, data, truth)


def _truth(found: Findings, verdicts: Sequence[Verdict]) -> str:
    """Say in a rehearsal how many outcomes each judge truly got wrong."""
    said = []
    for one in verdicts if found.truth else ():
        wrong = [own.passed != found.truth[run] for run, own in one.judged.items()]
        share = (
            f"{sum(wrong):,} of the {count(len(wrong), 'run')} that it read ({fmean(wrong):.0%})"
        )
        said.append(f"{judge_label(one.judge)} is wrong on {share}")
    return f"In truth {listed(said)}." if said else ""


def _excesses(name: str, title: str, figures: dict[str, Estimate]) -> Intervals:
    caption = "The lines run from one 95% bound to the other. The dashed line is the most allowed."
    shown = dict(list(figures.items())[:_ROWS])
    return Intervals(name, title, "Excess", shown, percent=True, line=MARGIN, caption=caption)


def _by_questions(found: Agreement) -> Answer:
    asks = QUESTIONS["judge"]
    if not (found.raters and found.verdicts):
        return charted("judge", asks, "This cannot be answered yet. No person has checked a judge.")
    first = next(iter(found.verdicts))
    alphas = {
        q.asked.label: q.judges[first].versus.alpha
        for q in found.questions.values()
        if first in q.judges
    }
    said = " ".join(sentence(judge, one) for judge, one in list(found.verdicts.items())[:_NAMED])
    chart = _alphas("judges", f"How far {judge_label(first)} agrees with a rater", alphas)
    note = (
        "This is by single questions, since no outcome is settled. The chart is of "
        f"{judge_label(first)}."
    )
    return charted(
        "judge",
        asks,
        said,
        note,
        chart,
        {"verdicts": {j: v.answer for j, v in found.verdicts.items()}},
    )


def _alphas(name: str, title: str, alphas: dict[str, Estimate]) -> Intervals:
    known = sorted(
        (pair for pair in alphas.items() if pair[1].value is not None),
        key=lambda p: p[1].value or 0,
    )
    caption = (
        f"{_ALPHA} The lines are 95% intervals. The lowest {_ROWS} questions at most are drawn."
    )
    return Intervals(
        name, title, "Agreement (alpha)", dict(known[:_ROWS]), percent=False, caption=caption
    )


def raters(found: Agreement) -> Answer:
    asks, alphas = (
        "Do the raters agree?",
        {q.asked.label: q.alpha for q in found.questions.values()},
    )
    known = {label: one.value for label, one in alphas.items() if one.value is not None}
    if not known:
        return charted(
            "raters", asks, f"This cannot be answered yet. {found.waiting_for or ''}".strip()
        )
    low = [label for label, value in known.items() if value < PANEL_ALPHA]
    reach = " to ".join(
        dict.fromkeys(f"{value:z.2f}" for value in (min(known.values()), max(known.values())))
    )
    said = (
        f"They reach the usual floor for agreement ({PANEL_ALPHA}) on {len(known) - len(low)} of "
        f"{count(len(known), 'question')}, with an alpha of {reach}."
    ) + f" They fall short on {some(low, 'and')}." * bool(low)
    note = f"{count(found.raters, 'rater')}. {_ALPHA}"
    return charted(
        "raters",
        asks,
        said,
        note,
        _alphas("raters", "How far the raters agree", alphas),
        {"alpha": known},
    )


def cheap(found: Findings, agreement: StudyAgreement) -> Answer:
    costs, asks = agreement.costs, QUESTIONS["cheap"]
    if len({one.judge for one in costs.options}) < 2 and not costs.cheapest:
        return charted(
            "cheap",
            asks,
            (
                "This cannot be answered yet. People must first rate the texts, and cheaper "
                "judges must read them."
            ),
        )
    shares = {
        f"{one.label}, {'no price' if one.cost is None else dollars(one.cost)}": one.excess
        for one in costs.options
    }
    chart = _excesses("cheap", "Each judge's excess, and its price for a text", shares)
    if all(one.value is None for one in shares.values()):
        alphas = {label: one.alpha for label, one in zip(shares, costs.options, strict=False)}
        chart = _alphas(
            "cheap", "Each judge's lowest agreement with a rater, and its price for a text", alphas
        )
    priced = any(one.cost is not None for one in costs.options)
    said = costs.in_words if priced else "This cannot be answered yet. No judge's price is known."
    note = "Prices are for one text. The bounds allow for every judge that was tried."
    truth = _truth(found, [one.verdict for one in agreement.outcomes.settled])
    return charted("cheap", asks, said, note, chart, costs.as_json(), truth)
