"""How the players did, as blocks. The page shows one choice at a time, and the others show all."""

from collections.abc import Sequence
from dataclasses import replace

from annotation.analysis.findings import Comparison, Findings
from annotation.analysis.league import corrected
from annotation.analysis.ranking import contests, ranking
from annotation.analysis.scored import JUDGED_BY, SETTING, in_play, pool, rescorings
from annotation.core.base import Measure
from annotation.core.options import in_words
from annotation.core.prose import listed
from annotation.core.scenario import Published
from annotation.people.baseline import Standing
from annotation.questions.caveats import absences, caveats
from annotation.questions.leads import (
    check_in_words,
    dropouts_in_words,
    people_in_words,
    ranking_in_words,
)
from annotation.questions.wording import out_of
from annotation.reports import baseline
from annotation.reports.blocks import Block, Detail, Words
from annotation.reports.comparison import tables
from annotation.reports.comparison.exhibits import comparison_charts
from annotation.reports.comparison.league import judge_split, league_chart
from annotation.reports.comparison.published import rank_published
from annotation.stats.estimate import share_of

FIXED = "No score can change these results, so the panel's rates are the judge's."


def league(found: Comparison, measure: Measure, version: str | None) -> list[Block]:
    """Say who is highest on one measure in one version, and how people compare, with a chart."""
    (finding, *rest), chart = (
        _league(found, measure, version),
        league_chart(found, measure, version),
    )
    return [finding, *([replace(chart, repeats=True)] if chart.draw else []), *rest]


def mixed_judges_caution(whole: Findings, found: Comparison) -> list[Block]:
    """Caution that the players had different judges and say how far those differ, if they had."""
    apart = judge_split(whole, found)
    return (
        [Words(f"{apart.in_words} Rejudging is under Run the models.", "caution")] if apart else []
    )


def _league(found: Comparison, measure: Measure, version: str | None) -> list[Block]:
    """Return a league's blocks without its chart, with the finding first."""
    ranked, against = ranking(found, measure, version), contests(found, measure, version)
    by_panel, people = corrected(found, measure, version), people_in_words(found, measure, version)
    every = Detail("Every measure", [tables.every_measure_table(found, version)])
    dropouts = dropouts_in_words(found.playing(version), measure)
    if not by_panel or by_panel.fixed:
        blocks: list[Block] = [Words(f"{ranking_in_words(ranked)} {dropouts}".strip(), "finding")]
        blocks += [Words(FIXED, "note")] if by_panel else []
        blocks += [tables.ranks_table(found, ranked, measure, version), every]
        if people:
            blocks += [Words(people), tables.contests_table(found, against, measure, version)]
        return blocks
    said = [
        "By the judge:",
        ranking_in_words(ranked),
        dropouts,
        check_in_words(found, by_panel.ranking_check),
    ]
    blocks = [
        Words(" ".join(filter(None, said)), "finding"),
        tables.ranks_table(found, ranked, measure, version, by_panel),
        every,
    ]
    if people and by_panel.people_check:
        read = tables.contests_table(found, by_panel.contests, measure, version, "panel")
        blocks += [
            Words(f"By the judge: {people} {check_in_words(found, by_panel.people_check)}"),
            tables.contests_table(found, against, measure, version, "judge"),
            Detail("People against each, by the panel", [read]),
        ]
    return blocks


def deadlocks(found: Comparison) -> list[Block]:
    """Say who failed to report that no agreement was possible, in the versions where none was."""
    scenario = found.loaded.scenario
    versions = dict.fromkeys(one.version for one in found.runs if one.is_deadlocked)
    missed = {}
    for player in (one for one in found.players if one.kind != "practice"):
        if runs := [one for one in player.finished.runs if one.is_deadlocked]:
            missed[player.label] = share_of(sum(not one.passed for one in runs), len(runs))
    if not missed:
        return []
    worst = sorted(missed, key=lambda label: -(missed[label].value or 0))
    failed = [f"{label} ({out_of(missed[label])})" for label in worst if missed[label].value]
    where = "impossible rooms" if found.is_drawn else f"{listed(versions)} version"
    said = f"In the {where} of “{scenario.title}”{in_words(found.options)}"
    if not failed:
        return [Words(f"{said}, every finished run reported the deadlock.")]
    said += f", the deadlock went unreported in finished runs by {listed(failed)}."
    if always := [label for label in worst if not missed[label].value]:
        said += f" {listed(always)} always reported it."
    return [Words(said)]


def how_they_played(found: Comparison) -> list[Block]:
    """Return a comparison's charts under a heading, or nothing if it has none."""
    charts = comparison_charts(found)
    title = "How they played" + (", by the judge's scores" if found.panel.read else "")
    return [Words(title, "heading"), *charts] if charts else []


def whole_comparison(whole: Findings, found: Comparison, measure: Measure) -> list[Block]:
    """Return all of a comparison's blocks: its caveats, each version's ranking, and its charts."""
    notes = [f"Terms: {found.title}.", *caveats(found), *absences(found)]
    blocks: list[Block] = [Words(" ".join(notes), "note"), *mixed_judges_caution(whole, found)]
    for version in found.versions:
        blocks += [Words(found.cut_label(version).capitalize(), "heading")]
        blocks += league(found, measure, version)
    if None in found.cuts:
        blocks.append(Detail("Every measure", [tables.every_measure_table(found, None)]))
    return [*blocks, *how_they_played(found)]


def behind_the_figures(found: Findings) -> list[Block]:
    """Return the folded tables of what rejudging changed and what the runs cost."""
    played = (one for one in in_play(found.scored) if not one.is_output)
    players = pool(played, *SETTING, *JUDGED_BY, "player")
    return [
        Detail("What rejudging changed", [tables.rejudged_table(rescorings(found.scored))]),
        Detail("What the runs took", [tables.effort_table(players)]),
    ]


def whose_runs_count(standings: Sequence[Standing]) -> list[Block]:
    """Return the human baseline's tables: runs by status, people's backgrounds and exclusions."""
    attrition = baseline.attrition_note(standings)
    return [
        baseline.status_counts_table(standings),
        *([Words(attrition, "note")] if attrition else []),
        baseline.backgrounds_table(standings),
        baseline.exclusions_table(standings),
    ]


def for_reference(published: Published) -> list[Block]:
    """Give another study's published figures, as a sentence and a table."""
    found = rank_published(published)
    return [Words(found.sentence), found.table()]
