"""The answers that rest on the panel: on the judge, on its price, and on the raters themselves."""

from collections.abc import Iterator

from annotation.analysis.panel import TOLERANCE
from annotation.core.prose import count
from annotation.llm.judges import judge_label
from annotation.play.protocol import QUESTIONS
from annotation.reports.agreement.result import Agreement, sentence
from annotation.reports.agreement.study_report import StudyAgreement
from annotation.reports.audit import sections as audit
from annotation.reports.audit.faults import Fault
from annotation.reports.blocks import Answer, Chart
from annotation.reports.comparison.exhibits import interval_chart
from annotation.reports.comparison.gathering import Findings
from annotation.reports.comparison.ranking import some
from annotation.reports.wording import dollars
from annotation.stats.estimate import Estimate
from annotation.stats.versus import PANEL_ALPHA

#: Of judges in a sentence, and of rows in a chart.
_NAMED, _ROWS = 3, 12
#: The most characters of a judge's error that an answer quotes.
_QUOTED = 160
_ALPHA = "Krippendorff's alpha is 1 for perfect agreement and 0 for chance."


def allowed(found: Findings, agreement: StudyAgreement) -> Iterator[Answer]:
    """Those that the ratings bear on."""
    if not found.leagues and agreement.figures.raters:
        yield raters(agreement.figures)
    if agreement.figures.raters and agreement.summary:
        yield trust(found, agreement)
    if sum(bool(one.cost) for one in agreement.costs.options) > 1:
        yield cheap(agreement)


def trust(found: Findings, agreement: StudyAgreement) -> Answer:
    """Of the judges whose scores the results show."""
    shown = {(league.loaded.scenario.name, j) for league in found.leagues for j in league.judges}
    settled, asks = agreement.outcomes.settled, QUESTIONS["judge"]
    audits = [one for one in settled if (one.scenario, one.judge) in shown] or settled
    if not audits:
        return _by_questions(agreement.figures)
    verdicts, allowed = {one.errors.answer for one in audits}, f"{TOLERANCE:.0%} of outcomes wrong"
    lead = "No." if "failed" in verdicts else "Not yet shown." if "open" in verdicts else "Yes."
    lead = "In part." if verdicts == {"open", "cleared"} else lead
    audits.sort(key=lambda one: ["failed", "open", "cleared"].index(one.errors.answer))
    several = len({one.scenario for one in audits}) > 1
    names = [judge_label(one.judge) + f" in {one.scenario}" * several for one in audits]
    ways = {
        "failed": "which is too many",
        "open": "and too few were read to clear it or fail it",
        "cleared": "so it is cleared",
    }
    each = [
        (
            f"{n}, whose scores decided {count(one.errors.runs, 'run')}, {audit.extent(one)}, "
            f"{ways[one.errors.answer]}."
        )
        for n, one in zip(names, audits, strict=True)
    ]
    more = [f"The supplement has {len(each) - _NAMED} more."] * (len(each) > _NAMED)
    fault = next((one.faults[0] for one in audits[:1] if one.faults and "failed" in verdicts), None)
    why = (
        [
            (
                f"Above all, {names[0]} scored “{fault.question.label}” too "
                f"{fault.direction}{_example(fault)}"
            )
        ]
        if fault
        else []
    )
    read = sum(reading.outcome is not None for _, reading in found.panel.read.values())
    note = (
        f"A judge is cleared if, with 95% confidence, it gets at most {allowed}. The panel settled "
        f"{count(read, 'run')}. It reads none whose result no score could change."
    )
    shares = {name: one.errors.share for name, one in zip(names, audits, strict=True)}
    data = {"judges": [audit.as_json(one) for one in audits]}
    said = " ".join([lead, *each[:_NAMED], *why, *more])
    return Answer(
        "judge",
        asks,
        said,
        note,
        _wrong("judges", "Outcomes that each judge got wrong", shares),
        data,
    )


def _example(fault: Fault) -> str:
    words = fault.examples[0].wording if fault.examples else ""
    return f", as on “{words}”" if 0 < len(words) <= _QUOTED else "."


def _wrong(name: str, title: str, shares: dict[str, Estimate]) -> Chart:
    exact = all(one.ci and one.ci[0] == one.ci[1] for one in shares.values())
    lines = (
        "Every run that its scores decided was read, so the count is exact."
        if exact
        else "The lines run from one 95% bound to the other."
    )
    caption = f"{lines} The dashed line is the most allowed."
    shown = dict(list(shares.items())[:_ROWS])
    return interval_chart(
        name, title, "Outcomes wrong", shown, percent=True, line=TOLERANCE, caption=caption
    )


def _by_questions(found: Agreement) -> Answer:
    asks = QUESTIONS["judge"]
    if not (found.raters and found.verdicts):
        return Answer("judge", asks, "This cannot be answered yet. No person has checked a judge.")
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
    return Answer(
        "judge",
        asks,
        said,
        note,
        chart,
        {"verdicts": {j: v.answer for j, v in found.verdicts.items()}},
    )


def _alphas(name: str, title: str, alphas: dict[str, Estimate]) -> Chart:
    known = sorted(
        (pair for pair in alphas.items() if pair[1].value is not None),
        key=lambda p: p[1].value or 0,
    )
    caption = (
        f"{_ALPHA} The lines are 95% intervals. The lowest {_ROWS} questions at most are drawn."
    )
    return interval_chart(
        name, title, "Agreement (alpha)", dict(known[:_ROWS]), percent=False, caption=caption
    )


def raters(found: Agreement) -> Answer:
    asks, alphas = (
        "Do the raters agree?",
        {q.asked.label: q.alpha for q in found.questions.values()},
    )
    known = {label: one.value for label, one in alphas.items() if one.value is not None}
    if not known:
        return Answer(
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
    return Answer(
        "raters",
        asks,
        said,
        note,
        _alphas("raters", "How far the raters agree", alphas),
        {"alpha": known},
    )


def cheap(agreement: StudyAgreement) -> Answer:
    costs, asks = agreement.costs, QUESTIONS["cheap"]
    if len({one.judge for one in costs.options}) < 2 and not costs.cheapest:
        return Answer(
            "cheap",
            asks,
            (
                "This cannot be answered yet. People must first rate the texts, and cheaper "
                "judges must read them."
            ),
        )
    shares = {
        f"{one.label}, {'no price' if one.cost is None else dollars(one.cost)}": one.wrong
        for one in costs.options
    }
    chart = _wrong("cheap", "Outcomes wrong, by each judge and its price for a text", shares)
    if not chart.draw:
        alphas = {label: one.alpha for label, one in zip(shares, costs.options, strict=False)}
        chart = _alphas(
            "cheap", "Each judge's lowest agreement with a rater, and its price for a text", alphas
        )
    priced = any(one.cost is not None for one in costs.options)
    said = costs.in_words if priced else "This cannot be answered yet. No judge's price is known."
    note = "Prices are for one text. These bounds are wider, since several judges were tried."
    return Answer("cheap", asks, said, note, chart, costs.as_json())
