"""Tables about judges: what rejudging changed, and what needs a second look."""

from collections.abc import Sequence

from annotation.judges import judge_label
from annotation.reports.attention import Mark
from annotation.reports.rejudged import Rejudged, RejudgedRow
from annotation.reports.tables import Table
from annotation.reports.wording import count, measure_figure, measure_value


def rejudged_table(rows: Sequence[RejudgedRow]) -> Table:
    body = []
    for row in rows:
        run, done = row.before.first, row.first.done
        measure = next(iter(row.before.measures))
        own = ", the player's own company" if done.same_company else ""
        body.append(
            [
                f"{run.player}, {run.terms.version}",
                str(row.before.runs),
                f"{measure.label}: {measure_figure(measure, row.before.measures[measure])}\n"
                f"{judge_label(run.terms.judge)}, rubric {run.rubric_number}",
                f"{measure.label}: {measure_figure(measure, row.after.measures[measure])}\n"
                f"{judge_label(done.judge)}, rubric {row.first.rubric_number}{own}",
                str(row.changed),
            ]
        )
    return Table("Rejudged", ["Player", "Runs", "As played", "Rejudged", "Outcomes changed"], body)


def changes_table(runs: Sequence[Rejudged]) -> Table:
    body = [
        [
            one.done.run,
            f"{one.before.run.player}, {one.before.run.terms.version}",
            "\n".join(
                f"{m.label}: {measure_value(m, before)} → {measure_value(m, after)}"
                for m, (before, after) in one.changes.items()
            ),
        ]
        for one in runs
        if one.changes
    ]
    return Table("Outcomes that change", ["Run", "Player", "Change"], body)


def addressed_table(marks: Sequence[Mark]) -> Table:
    found = {(m.run or "", m.text): m.detail[:300] for m in marks if m.kind == "addressed"}
    body = [[run, text, words] for (run, text), words in sorted(found.items())]
    return Table("Texts that speak to the judge", ["Run", "Text", "Words"], body)


def mark_notes(marks: Sequence[Mark]) -> list[str]:
    notes = []
    if addressed := len(addressed_table(marks).rows):
        notes.append(f"Words aimed at the judge were found in {count(addressed, 'text')}.")
    if unquoted := sum(mark.kind == "unquoted" for mark in marks):
        notes.append(
            f"The judge's quote was not in the text for {count(unquoted, 'score')} above 0."
        )
    return notes
