"""The output of `report --json` and `rejudge --json`. `docs/json.md` lists the keys."""

from typing import Any

from annotation.analysis.faults import judge_audits
from annotation.analysis.findings import Comparison, findings
from annotation.analysis.league import CorrectedLeague, corrected
from annotation.analysis.ranking import PeopleVersusRival, contests, ranking
from annotation.analysis.scored import JUDGED_BY, SETTING, Pool, Rescored, in_play, pool, rescorings
from annotation.core.base import Analysis, Measure
from annotation.llm.judges import is_practice_grade
from annotation.questions import verdicts as audit
from annotation.questions.leads import check_in_words, ranking_in_words
from annotation.reports.answers import answers_for_study, governing_protocol
from annotation.reports.baseline import baseline_json
from annotation.reports.comparison.exhibits import shares
from annotation.reports.comparison.league import judge_split, league_json
from annotation.reports.comparison.published import rank_published
from annotation.reports.comparison.tables import RejudgedPool, rejudged_pools
from annotation.reports.protocol.departures import departures
from annotation.reports.runs import score_warnings
from annotation.study import Study

_SURVIVAL = {"confirms": "survives", "overturns": "changes", "open": "open"}


def report_json(
    study: Study, scenario: str | None = None, measure: str | None = None
) -> dict[str, Any]:
    """Return a study's results as the data that `penholder report --json` prints."""
    found = findings(study, scenario, measure)
    frozen = governing_protocol(study, scenario)
    runs = {one.run.id for one in found.scored}
    # Here each person has rows of their own, under their pseudonym.
    rows = pool(in_play(found.scored), *SETTING, *JUDGED_BY, "version", "run.player", "player")
    again = rejudged_pools(rescorings(found.scored), "run.player")
    return {
        "simulated": study.is_rehearsal,
        "rows": [_row_json(one) for one in rows],
        "rejudged": [_rejudged_json(one) for one in again],
        "marks": [vars(mark) for mark in score_warnings(study) if mark.run in runs],
        "league": [row for one in found.leagues for row in league_json(one, one.measure(measure))],
        "judge_gaps": [gap.as_json() for one in found.leagues if (gap := judge_split(found, one))],
        "answers": [one.as_json() for one in answers_for_study(study, found, frozen, measure)],
        "departures": departures(study, found) if frozen else None,
        "comparisons": [_comparison_json(one, one.measure(measure)) for one in found.comparisons],
        "outcomes": audit.as_json(judge_audits(study, found.verdicts)),
        "analyses": [
            {"scenario_hash": key, "name": one.name, "players": _analysis_json(one)}
            for key, own in found.analyses.items()
            for one in own
        ],
        "baseline": baseline_json(found.standings),
        "published": {name: rank_published(one).as_json() for name, one in found.published.items()},
    }


def changed_json(one: Rescored) -> dict[str, Any]:
    """Describe a rejudged run, with the old and new value of each outcome measure that changed."""
    run = one.after.run
    return {
        "run": run.id,
        "scenario": run.scenario,
        "player": run.player,
        "version": run.terms.version,
        "seed": run.terms.seed,
        "measures": {
            measure.name: {"before": before, "after": after}
            for measure, (before, after) in one.changes.items()
        },
    }


def _row_json(one: Pool) -> dict[str, Any]:
    """Describe one player's pooled runs: their setting, judge, counts, cost and measures."""
    first, run = one.first, one.first.run
    return {
        "scenario": run.scenario,
        "scenario_hash": run.scenario_hash,
        "version": first.version,
        "player": run.player,
        "kind": one.kind,
        "privileged": run.privileged,
        "judge": first.judge,
        "practice_grade": is_practice_grade(first.judge),
        "same_company": first.same_company,
        "rubric": first.rubric_number,
        "options": dict(run.terms.options),
        "runs": len(one.runs),
        "unfinished": len(one.unfinished),
        "failed": len(one.failed),
        "retried": one.retried,
        "player_redos": one.redos(judging=False),
        "judge_redos": one.redos(judging=True),
        "cost": one.spent().cost,
        "measures": {m.name: vars(one.estimate(m)) for m in first.loaded.reported(first.version)},
    }


def _rejudged_json(one: RejudgedPool) -> dict[str, Any]:
    played, again = _row_json(one.before), _row_json(one.after)
    kept = ("scenario", "scenario_hash", "version", "player", "kind", "options", "runs", "judge")
    return {
        **{
            key: again[key]
            for key in (*kept, "practice_grade", "rubric", "same_company", "measures")
        },
        "changed": one.changed,
        "played": {key: played[key] for key in ("judge", "rubric", "measures")},
    }


def _analysis_json(found: Analysis) -> dict[str, Any]:
    return {
        label: {column: vars(one) for column, one in zip(found.columns, figures, strict=True)}
        for label, figures in found.rows.items()
    }


def _comparison_json(found: Comparison, measure: Measure) -> dict[str, Any]:
    return {
        "scenario": found.loaded.scenario.name,
        "scenario_hash": found.loaded.hash,
        "judge": found.judge,
        "practice_grade": is_practice_grade(found.judge),
        "practice_letters": found.practice_letters,
        "rubric": found.rubric_number,
        "options": dict(found.options),
        "people_lacking_judge": found.lacking,
        "people_apart": found.apart,
        "measure": measure.name,
        "tables": [_version_json(found, measure, version) for version in found.cuts],
    }


def _version_json(found: Comparison, measure: Measure, version: str | None) -> dict[str, Any]:
    """Describe a comparison's ranking in one version of its scenario, or with None in all."""
    ranked = ranking(found, measure, version)
    letters = {row.label: row.letters for row in ranked.rows}
    by_panel = corrected(found, measure, version)
    return {
        "version": version,
        "summary": ranking_in_words(ranked),
        "players": [
            _player_json(found, one)
            | {"groups": letters.get(one.label, ())}
            | {"by_panel": by_panel and _panel_player_json(by_panel, one.label)}
            for one in found.playing(version)
        ],
        "people_against": list(map(_contest_json, contests(found, measure, version))),
        "by_panel": by_panel
        and _panel_json(by_panel) | {"people_against": list(map(_contest_json, by_panel.contests))},
    }


def _contest_json(one: PeopleVersusRival) -> dict[str, Any]:
    """Describe the difference between people and one other player."""
    return {
        "player": one.rival.label,
        "n": [one.people.n, one.other.n],
        **vars(one.difference),
        "clear": one.difference.clear,
    }


def _player_json(found: Comparison, one: Pool) -> dict[str, Any]:
    breakdowns = {
        breakdown.name: {name: vars(share) for name, share, _ in shares(one, breakdown)}
        for breakdown in found.loaded.game.breakdowns(found.loaded.scenario)
    }
    return {
        "player": one.label,
        "kind": one.kind,
        "runs": len(one.runs),
        "judges_in_play": dict(one.judges_in_play()),
        "dropouts": len(one.dropouts),
        "cost": vars(one.finished.cost()),
        "measures": {m.name: vars(one.estimate(m)) for m in found.reported},
        "breakdowns": {name: own for name, own in breakdowns.items() if own},
    }


def _panel_player_json(found: CorrectedLeague, label: str) -> dict[str, Any] | None:
    """Describe a player's panel-corrected estimate, or return None if the player is unranked."""
    if row := next((row for row in found.ranking.rows if row.label == label), None):
        basis = "panel" if found.rates[label].by_panel else "judge"
        return {**vars(row.estimate), "groups": row.letters, "basis": basis}
    return None


def _panel_json(found: CorrectedLeague) -> dict[str, Any]:
    """Describe the panel-corrected ranking, and whether the judge's findings survive it."""
    checks = {"ranking": found.ranking_check, "people": found.people_check}
    return {
        "summary": ranking_in_words(found.ranking),
        "complete": found.complete,
        **{
            name: one
            and {"verdict": _SURVIVAL[one.status], "summary": check_in_words(found.league, one)}
            for name, one in checks.items()
        },
    }
