"""A contrast between two sides in words, as a chart's figures and as JSON."""

from collections.abc import Sequence
from typing import Any

from annotation.analysis.conditions import ConditionDifference, differing
from annotation.analysis.contrast import Observation, TestedDifference
from annotation.analysis.findings import Comparison
from annotation.core.base import Measure
from annotation.core.prose import count, listed
from annotation.questions.caveats import audit_warnings, caveats
from annotation.questions.leads import short_list
from annotation.questions.result import Intervals
from annotation.stats.contrast import Contrast
from annotation.stats.difference import Difference


def gap_in_words(measure: Measure, found: Difference) -> str:
    """Put a difference into words, as in "40 points lower (…from 7 to 71 lower)"."""
    if found.value is None:
        return ""
    is_rate = measure.aggregate == "rate"

    def size(value: float) -> str:
        return f"{abs(value) * 100:.0f}" if is_rate else f"{abs(value):.2f}"

    def way(value: float) -> str:
        return "lower" if value < 0 else "higher"

    span = "no interval"
    if found.ci and found.ci[0] < 0 < found.ci[1]:
        span = "95% interval: from {} lower to {} higher".format(*map(size, found.ci))
    elif found.ci:
        near, far = sorted(found.ci, key=abs)
        span = f"95% interval: from {size(near)} to {size(far)} {way(far)}"
    gap = size(found.value)
    if is_rate:
        gap += " point" if gap == "1" else " points"
    if not float(size(found.value)):
        return f"a gap of {gap} ({span})"
    return f"which is about {gap} {way(found.value)} ({span})"


def format_value(measure: Measure, value: float | None) -> str:
    """Format a measure's value: a rate as a percentage, and anything else to two decimals."""
    return f"{value or 0:.0%}" if measure.aggregate == "rate" else f"{value or 0:z.2f}"


def levels(measure: Measure, found: Contrast) -> str:
    """Format both sides' values, as in "50% against 90%"."""
    return " against ".join(format_value(measure, one.value) for one in (found.first, found.second))


def dropouts_in(found: TestedDifference, measure: Measure) -> list[str]:
    """Say what was refused or given up, and give the figures without it."""
    if not (found.dropouts and found.finished):
        return []
    who = {"gave up": "people gave up", "refused": "models refused"}
    runs = listed(f"{count(n, 'run')} that {who[how]}" for how, n in sorted(found.dropouts.items()))
    said = f"That counts {runs} as not passing."
    if found.finished.difference.value is None:
        return [f"{said} Without those there is nothing to compare, so no difference is claimed."]
    ending = ", so the two readings disagree and no difference is claimed"
    without = f"Without those it is {levels(measure, found.finished)}"
    return [f"{said} {without}{ending if found.hangs_on_dropouts else ''}."]


def panel_in_words(
    found: TestedDifference, measure: Measure, leagues: Sequence[Comparison]
) -> list[str]:
    """Say whether the panel confirms a finding, overturns it or has not settled it."""
    if not (found.read and found.status):
        return []
    figures = levels(measure, found.read)
    if found.status == "confirms":
        at = f", at {figures}" if found.by_panel else ""
        either = "" if found.judged.difference.clear else ": it finds no clear difference either"
        return [f"The panel confirms this{either}{at}."]
    if found.status == "overturns":
        gap, clear = found.read.difference, "a clear" if found.read.difference.clear else "no clear"
        said = f"by its reading it is {figures}, {gap_in_words(measure, gap)}"
        return [f"The panel overturns this: {said}. That is {clear} difference."]
    panel = leagues[0].panel
    runs = [[one.run.run.id for one in side if one.run.rests_on_scores] for side in found.sides]
    read = [sum(panel.reading(run).outcome is not None for run in own) for own in runs]
    said = f"The panel has not settled this: it has read {read[0]:,} of {len(runs[0]):,} runs on "
    said += f"one side and {read[1]:,} of {len(runs[1]):,} on the other"
    outside = sum(panel.is_outside(run) for own in runs for run in own)
    failed = any(one.verdict == "failed" for one in leagues)
    so_far = f", which suggests {figures}" if found.by_panel else ""
    return [f"{said}{so_far}.", *audit_warnings(outside, failed=failed)]


def finding_json(found: TestedDifference) -> dict[str, Any]:
    """Return a tested difference as JSON data, led by the panel's figures where it has them."""
    return contrast_json(found.best) | {
        "by_judge": contrast_json(found.judged),
        "panel": found.status,
        "dropouts": found.dropouts.total(),
        "without_dropouts": found.finished and contrast_json(found.finished),
    }


def contrast_json(one: Contrast) -> dict[str, Any]:
    sides = {"first": vars(one.first), "second": vars(one.second)}
    more = {"clear": one.difference.clear, "paired": one.paired, "left_out": one.left_out}
    return {**sides, **vars(one.difference), **more}


def compared_notes(compared: ConditionDifference) -> list[str]:
    """List the caveats on a comparison of two conditions, such as players who were left out."""
    first, second, notes = compared.first, compared.second, []
    if len(apart := differing(first, second)) > 1:
        causes = listed(sorted(apart))
        notes.append(f"The two differ in {causes}, and any of these may be the cause.")
    if compared.alone:
        who = short_list(compared.alone, "and")
        notes.append(f"Left out, since they lack this measure on one side: {who}.")
    if compared.unlike:
        who = short_list(compared.unlike, "and")
        notes.append(f"Judged differently on the two sides, and pooled only if all were: {who}.")
    if unmatched := sum(one.judged.left_out for one in compared.players.values()):
        runs = count(unmatched, "run")
        notes.append(f"Left out, since the other side has no match for them: {runs}.")
    return [*notes, *dict.fromkeys([*caveats(first), *caveats(second)])]


def compared_in_words(compared: ConditionDifference) -> str:
    """Give the judge's result, the dropouts in it, and what the panel makes of it."""
    found, measure = compared.pooled, compared.measure
    panel = panel_in_words(found, measure, [compared.first, compared.second])
    return " ".join([_judged(compared), *dropouts_in(found, measure), *panel])


def _judged(compared: ConditionDifference) -> str:
    """Say in one sentence how two conditions differ by the judge's scores."""
    (first, second), found, measure = compared.labels, compared.pooled.judged, compared.measure
    if found.difference.value is None:
        return f"No player has this measure under both “{first}” and “{second}”."
    who = short_list(compared.pooled_over, "and")
    if len(compared.pooled_over) > 2:
        kind = next(one.kind for one in compared.first.players if one.label in compared.pooled_over)
        who = f"{count(len(compared.pooled_over), kind)} together"
    where = f", {compared.version} version" if compared.version else ""
    by = ", by the judge" if compared.pooled.status else ""
    gap = gap_in_words(measure, found.difference)
    figures = f"{levels(measure, found)} for {who}{where}{by}, {gap}"
    if not found.difference.clear:
        return f"These runs cannot tell “{first}” from “{second}” on “{measure.label}”: {figures}."
    way = "higher" if found.difference.value > 0 else "lower"
    return f"“{measure.label}” is {way} under “{first}” than under “{second}”: {figures}."


def compared_intervals(compared: ConditionDifference) -> Intervals:
    """Return the chart data for two conditions' pooled estimates."""
    title = f"{compared.measure.label}: {compared.labels[0]}, against {compared.labels[1]}"
    figures = [
        dict(zip(compared.labels, (one.first, one.second), strict=True))
        for one in (compared.pooled.judged, compared.pooled.best)
    ]
    return Intervals(
        "compared",
        title,
        compared.measure.label,
        figures[0],
        percent=compared.measure.aggregate == "rate",
        by_panel=figures[1] if compared.pooled.by_panel else {},
        runs=dict(zip(compared.labels, map(run_ids, compared.pooled.sides), strict=True)),
    )


def compared_json(compared: ConditionDifference) -> dict[str, Any]:
    def side(one: Comparison) -> dict[str, Any]:
        named = {"key": one.key, "scenario": one.loaded.scenario.name, "title": one.title}
        return named | {"options": dict(one.options), "judges": one.judges}

    return {
        "first": side(compared.first),
        "second": side(compared.second),
        "measure": compared.measure.name,
        "version": compared.version,
        "by_panel": compared.pooled.by_panel,
        "summary": compared_in_words(compared),
        "pooled": {"players": compared.pooled_over, **finding_json(compared.pooled)},
        "players": [{"player": k, **finding_json(one)} for k, one in compared.players.items()],
        "notes": compared_notes(compared),
    }


def run_ids(side: Sequence[Observation]) -> list[str]:
    return [one.run.run.id for one in side]
