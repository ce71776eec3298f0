"""A comparison as tables of plain text."""

from collections.abc import Sequence

from annotation.games.base import Measure
from annotation.judges import judge_label
from annotation.reports.comparison.players import Comparison, Contender
from annotation.reports.comparison.ranking import GROUPS_NOTE, Ranking
from annotation.reports.comparison.versus import Contest
from annotation.reports.tables import Table
from annotation.reports.wording import count, head_count, measure_figure, out_of
from annotation.stats.difference import Difference
from annotation.stats.estimate import Estimate

_UNEVEN = (
    "The players did not play the versions in the same proportions, so a difference here may come "
    "from the mix. Compare them within a version."
)


def ranks_table(found: Comparison, ranked: Ranking, measure: Measure, version: str | None) -> Table:
    """The highest first, then those that are in no test."""
    letters = {row.label: " ".join(row.letters) for row in ranked.rows}
    places = {label: place for place, label in enumerate(letters)}
    mixed = any(entry.run.terms.judge != found.judge for entry in found.entries)
    rows = []
    for one in sorted(_playing(found, version), key=lambda c: places.get(c.label, len(places))):
        own = one.estimate(measure, version)
        rows.append(
            [
                one.label,
                measure_figure(measure, own),
                _n(measure, own) + _by_people(one, version),
                letters.get(one.label, ""),
                _judges(one, version) if mixed else "",
                own.note or "",
            ]
        )
    header = ["Player", f"{measure.label} (95% interval)", "Runs", "Group", "Judge in play", "Note"]
    return Table(f"{measure.label}, {found.cut_label(version)}", header, rows)


def ranks_notes(found: Comparison, version: str | None) -> list[str]:
    notes = [GROUPS_NOTE]
    if any(entry.run.terms.judge != found.judge for entry in found.entries):
        notes.append(
            f"Every score here is by {judge_label(found.judge)}. The judge in play is the one "
            "whose scores drove the replies that a player read."
        )
    if version is None:
        shares = [
            [len(one.played(each)) / len(one.entries) for one in found.contenders]
            for each in found.versions
        ]
        if any(max(column) - min(column) > 0.1 for column in shares):
            notes.append(_UNEVEN)
    return notes


def applying(found: Comparison, version: str | None) -> list[Measure]:
    return [m for m in found.measures if any(one.values(m, version) for one in found.contenders)]


def every_measure_table(found: Comparison, version: str | None) -> Table:
    measures = applying(found, version)
    rows = [
        [one.label, *(_cell(measure, one.estimate(measure, version)) for measure in measures)]
        for one in _playing(found, version)
    ]
    header = ["Player", *(measure.label for measure in measures)]
    return Table(f"Every measure, {found.cut_label(version)}", header, rows)


def _cell(measure: Measure, found: Estimate) -> str:
    """A figure with its n, or why there is none."""
    if found.value is None:
        return "does not apply"
    if found.ci is None:
        why = "one run" if found.n == 1 else "all alike" if "differ" in str(found.note) else ""
        return f"{found.value:z.2f} ({why or 'one person'})\n{_n(measure, found)}"
    return f"{measure_figure(measure, found)}\n{_n(measure, found)}"


def contests_table(
    found: Comparison, contests: Sequence[Contest], measure: Measure, version: str | None
) -> Table:
    rows = [
        [
            one.rival.label,
            _n(measure, one.people, with_mean=True),
            _n(measure, one.other, with_mean=True),
            _difference(measure, one.difference),
            _p(one.difference.adjusted_p),
            one.finding,
        ]
        for one in contests
    ]
    rival = "Model" if found.of_kind("model") else "Script"
    header = ["Against", "People", rival, "Difference (95% interval)", "Corrected p", "Finding"]
    title = f"People against each {rival.lower()}: {measure.label}, {found.cut_label(version)}"
    return Table(title, header, rows)


def contests_note(contests: Sequence[Contest], measure: Measure) -> str:
    unit = ", in percentage points" if measure.aggregate == "rate" else ""
    return (
        f"The difference is people less the other player{unit}. Intervals and p-values are both "
        f"corrected for {count(len(contests), 'comparison')} (Bonferroni), so an interval leaves "
        "out 0 exactly when p is below 0.05. The rank groups correct for every pair of players, "
        "and can be more cautious."
    )


def _playing(found: Comparison, version: str | None) -> list[Contender]:
    return [one for one in found.contenders if one.played(version)]


def _n(measure: Measure, found: Estimate, *, with_mean: bool = False) -> str:
    if measure.aggregate == "rate" and found.n:
        return out_of(found)
    return f"{found.value:z.2f}, n = {found.n:,}" if with_mean else f"n = {found.n:,}"


def _by_people(one: Contender, version: str | None) -> str:
    people = len({entry.run.player for entry in one.played(version)})
    return f", by {head_count(people)}" if one.kind == "practice" else ""


def _judges(one: Contender, version: str | None) -> str:
    judges = one.judges_in_play(version)
    return "\n".join(
        judge_label(judge) + (f": {runs:,}" if len(judges) > 1 else "")
        for judge, runs in judges.most_common()
    )


def _difference(measure: Measure, found: Difference) -> str:
    def signed(value: float) -> str:
        text = f"{value * 100:+.1f}" if measure.aggregate == "rate" else f"{value:+.2f}"
        return text.replace("-", "−") if value else "0"

    if found.value is None:
        return "—"
    span = f"{signed(found.ci[0])} to {signed(found.ci[1])}" if found.ci else "no interval"
    return f"{signed(found.value)} ({span})"


def _p(p: float | None) -> str:
    if p is None:
        return "—"
    return "below 0.001" if p < 0.001 else f"{p:.4f}" if abs(p - 0.05) < 0.001 else f"{p:.3f}"
