"""Two conditions against each other, as blocks."""

from annotation.analysis.conditions import ConditionDifference
from annotation.core.prose import count
from annotation.questions.contrasts import (
    compared_in_words,
    compared_intervals,
    compared_notes,
    dropouts_in,
    panel_in_words,
)
from annotation.questions.wording import measure_figure
from annotation.reports.blocks import Block, Table, Words
from annotation.reports.comparison.tables import difference_cell, p_value


def compared_table(compared: ConditionDifference) -> Table:
    """Tabulate each player's figure under two conditions, with the difference and its p-value."""
    measure, pooled = (
        compared.measure,
        {"Pooled": compared.pooled} if compared.pooled_over[1:] else {},
    )
    rows = []
    for label, found in (pooled | compared.players).items():
        one, notes = found.judged, dropouts_in(found, measure)
        notes += panel_in_words(found, measure, [compared.first, compared.second])[:1]
        rows.append(
            [
                label,
                *(f"{measure_figure(measure, e)}\nn = {e.n:,}" for e in (one.first, one.second)),
                difference_cell(measure, one.difference),
                p_value(one.difference.adjusted_p),
                " ".join(
                    filter(None, ["Paired." if one.paired else "", one.difference.note, *notes])
                ),
            ]
        )
    unit = ", in percentage points" if measure.aggregate == "rate" else ""
    note = (
        f"The difference is the first less the second{unit}. Each player is compared with "
        "itself, version by version. Players' intervals and p-values are corrected for "
        f"{count(len(compared.players), 'comparison')} (Bonferroni), and the pooled ones are not."
    )
    header = ["Player", *compared.labels, "Difference (95% interval)", "p", "Note"]
    return Table(
        compared_intervals(compared).title, header, rows, [note, *compared_notes(compared)]
    )


def compared_blocks(compared: ConditionDifference) -> list[Block]:
    terms = Words(f"First: {compared.first.title}. Second: {compared.second.title}.", "note")
    return [Words(compared_in_words(compared), "finding"), terms, compared_table(compared)]
