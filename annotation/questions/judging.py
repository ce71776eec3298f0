"""Helpers for the research questions on judges and raters: power, charts and simulated truth."""

from collections.abc import Sequence
from statistics import fmean

from annotation.analysis.findings import Findings
from annotation.analysis.verdict import Verdict
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.questions.question import Planned, PowerAnalysis
from annotation.questions.result import Intervals
from annotation.simulation import forecast
from annotation.simulation.forecast import USUAL
from annotation.stats.estimate import Estimate
from annotation.stats.excess import MARGIN
from annotation.stats.foresight import ENOUGH

ALPHA_NOTE = "Krippendorff's alpha is 1 for perfect agreement and 0 for chance."
#: Of rows in a chart.
_ROWS = 12
#: The chance of clearing a good judge at which the question is worth asking.
_WORTH_ASKING = 0.6


def power_to_clear(planned: Planned, analysis: str, tried: int) -> PowerAnalysis:
    """Estimate the chance that the audit clears a good judge, as one of `tried` judges."""
    protocol, loaded = planned.protocol, planned.loaded
    if not any(map(loaded.rests_on_scores, planned.versions)):
        why = "No outcome of this scenario rests on a judge's scores, so there is nothing to audit."
        return PowerAnalysis(analysis, why, False)
    is_staffed = protocol.raters > 1 and protocol.players
    if not (is_staffed and (reach := forecast.reach(planned.workplan, planned.scenarios))):
        return PowerAnalysis(analysis, "It needs runs, and at least two raters.", False)
    chance, cases = reach.clears(tried), len(protocol.all_cases)
    said = (
        f"{count(protocol.raters, 'rater')} with {protocol.rater_minutes:,} minutes each should "
        f"settle about {reach.settled:,} of the {count(reach.runs, 'run')} whose result rests on "
        f"scores{f', over {cases} cases' if cases > 1 else ''}. The chance that they clear a judge "
        f"that is wrong on {USUAL.harsh:.1%} of outcomes is {chance:.0%}."
    )
    advice = "Give the panel more time." if reach.settled < 0.9 * reach.runs else "Play more runs."
    enough = chance >= _WORTH_ASKING
    if enough and chance < ENOUGH:
        said += " That is worth trying, since an audit can be extended until it has a verdict."
    return PowerAnalysis(
        analysis, said, enough, chance, "" if enough else advice, None, reach.settled
    )


def true_errors(found: Findings, verdicts: Sequence[Verdict]) -> str:
    """Say how many outcomes each judge truly got wrong. Empty unless the study is simulated."""
    said = []
    for one in verdicts if found.truth else ():
        wrong = [own.passed != found.truth[run] for run, own in one.judged.items()]
        share = (
            f"{sum(wrong):,} of the {count(len(wrong), 'run')} that it read ({fmean(wrong):.0%})"
        )
        said.append(f"{judge_label(one.judge)} is wrong on {share}")
    return f"In truth {listed(said)}." if said else ""


def excesses(name: str, title: str, figures: dict[str, Estimate]) -> Intervals:
    """Return chart data for judges' excess disagreement, with a line at the most allowed."""
    caption = "The lines run from one 95% bound to the other. The dashed line is the most allowed."
    shown = dict(list(figures.items())[:_ROWS])
    return Intervals(name, title, "Excess", shown, percent=True, line=MARGIN, caption=caption)


def lowest_alphas(name: str, title: str, alphas: dict[str, Estimate]) -> Intervals:
    """Return chart data for the lowest of these Krippendorff's alphas."""
    known = sorted(
        (pair for pair in alphas.items() if pair[1].value is not None),
        key=lambda p: p[1].value or 0,
    )
    caption = f"{ALPHA_NOTE} The lines are 95% intervals. At most the lowest {_ROWS} are drawn."
    return Intervals(
        name, title, "Agreement (alpha)", dict(known[:_ROWS]), percent=False, caption=caption
    )
