import csv

import pytest

from annotation.analysis.findings import findings
from annotation.analysis.ranking import contests, ranking
from annotation.core.errors import ScenarioError
from annotation.play.batch import conduct
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.questions.leads import people_in_words, ranking_in_words
from annotation.reports.as_json import report_json
from annotation.reports.comparison import tables
from annotation.reports.comparison.exhibits import comparison_charts
from annotation.reports.comparison.published import rank_published
from annotation.study.people import Role
from benchmarks.results import play, play_row
from tests.support import ROOT, edited, run_plan, seat_person, token_for

PUBLISHED = ROOT.parent / "shared" / "data" / "consensus-published.csv"


def person_plays(study, sastos, name, ending="consensus", ai_help="none"):
    token_for(study, name, Role.CHAIR)
    run = play(study, sastos, study.people.pseudonym_of(name), "possible", ending).run
    study.sittings.declare(run.id, ai_help, "")
    return run


def rows_of(found):
    """Each player's counts, in the order of the published columns."""
    columns = found.loaded.scenario.published.columns
    return {
        one.label: [
            sum(one.of_version(c.version).values(found.measure(c.measure))) for c in columns
        ]
        for one in found.players
    }


def test_runs_built_to_a_made_up_row_give_it_back_and_every_bar_holds_its_runs(study, sastos):
    play_row(study, sastos, "script/made-up", [3, 2, 4, 2, 7], runs=6)
    [found] = findings(study).comparisons
    assert rows_of(found) == {"script/made-up": [3, 2, 4, 2, 7]}
    shown = {one.name: one for one in comparison_charts(found)}
    assert {name: [len(b.runs) for b in one.bars.values()] for name, one in shown.items()} == {
        "ending-possible": [3, 2, 1],
        "forecast-impossible": [2, 3, 1],
        "conceded": [0, 0, 0, 0, 7, 0, 0, 0],
        "likely_came_true": [7],
    }
    assert shown["likely_came_true"].table.rows == [
        ["script/made-up", "3 of 7", "43% (16% to 75%)"]
    ]


@pytest.mark.slow
@pytest.mark.skipif(not PUBLISHED.exists(), reason="The published table is not in this repository.")
def test_runs_built_to_each_published_row_give_it_back(study, sastos):
    _, *lines = csv.reader(PUBLISHED.read_text().splitlines())
    rows = {name: [*map(int, counts)] for name, *counts in lines}
    assert {name: list(row) for name, row in sastos.scenario.published.rows.items()} == rows
    for name, row in rows.items():
        play_row(study, sastos, f"script/{name}", row)
    [found] = findings(study).comparisons
    assert rows_of(found) == {f"script/{name}": row for name, row in rows.items()}
    said = ranking_in_words(ranking(found, found.measure("pass"), "possible"))
    assert "20 of 20 cannot be told from 18 of 20" in said


def test_published_figures_have_their_own_groups_and_are_checked(study, sastos):
    found = rank_published(sastos.scenario.published)
    assert "20 of 20 cannot be told from 18 of 20" in found.sentence
    assert "clearly higher than Mistral Large 4 and Gemini 4 Argon" in found.sentence
    assert findings(study).comparisons == []
    with pytest.raises(ScenarioError, match="cannot have 21 of 20"):
        edited(sastos, lambda data: data["published"]["rows"].update(X=[21, 0, 0, 0, 0]))


@pytest.mark.slow
def test_only_runs_that_count_are_people_and_no_version_in_play_is_given_away(study, sastos):
    for name in "ABCDE":
        person_plays(study, sastos, name)
        play(study, sastos, "local/model", "possible", "overreach")
    person_plays(study, sastos, "A", "too_little")
    person_plays(study, sastos, "A", "too_little")
    person_plays(study, sastos, "Helped", ai_help="substance")
    play(study, sastos, "script/one", "possible")
    token_for(study, "Playing", Role.CHAIR)
    seat_person(study, "Playing", "impossible")

    everything = findings(study)
    [found] = everything.comparisons
    passed = found.measure("pass")
    table = tables.ranks_table(found, ranking(found, passed, "possible"), passed, "possible")
    assert [row[:4] for row in table.rows] == [
        ["People", "100% (57% to 100%)", "5 of 5", "a"],
        ["script/one", "100% (21% to 100%)", "1 of 1", "a b"],
        ["local/model", "0% (0% to 43%)", "0 of 5", "b"],
        ["People (practice)", "0% (0% to 79%)", "0 of 2, by 1 person", ""],
    ]
    [contest] = contests(found, passed, "possible")
    assert contest.difference.adjusted_p == pytest.approx(2 / 252)
    assert "higher than local/model" in people_in_words(found, passed, "possible")

    report = report_json(study)
    assert [one["version"] for one in report["comparisons"][0]["tables"]] == ["possible"]
    assert {one["version"] for one in report["baseline"]["runs"]} == {"possible", None}
    assert {row["version"] for row in report["rows"]} == {"possible"}


def test_a_run_joins_a_judges_comparison_once_and_other_terms_stay_apart(study, sastos, vendor):
    prices = {"local/qwen": {"input": 1, "output": 1}, "local/judge": {"input": 9, "output": 9}}
    run_plan(study, players=["local/qwen", "local/llama"], prices=prices)
    first = person_plays(study, sastos, "A", "overreach")
    person_plays(study, sastos, "B")
    play(study, edited(sastos, lambda data: data.update(title="Other")), "script/x", "possible")
    assert sorted((len(c.runs), c.lacking) for c in findings(study).comparisons) == [
        (1, 0), (4, 0),
    ]  # fmt: skip

    again = RejudgePlan(judge="local/judge", players=[first.player, "local/qwen", "local/llama"])
    for _ in range(2):
        conduct(study, Rejudge(study, again))
    phrases, judged, _ = findings(study).comparisons
    assert (judged.judge, len(judged.runs), judged.lacking) == ("local/judge", 3, 1)
    passed = judged.measure("pass")
    # This judge gives every draft the scores of a consensus.
    assert judged.players[0].estimate(passed).value == 1
    assert phrases.players[0].estimate(passed).value == 0.5
    table = tables.ranks_table(judged, ranking(judged, passed, "possible"), passed, "possible")
    assert [row[table.header.index("Judge in play")] for row in table.rows] == [
        "phrases (practice-grade)"
    ] * 3

    unpriced, priced = judged.of_kind("model")
    calls = study.calls.of_run(priced.runs[0].run.id)
    own = [c.cost for c in calls if not (c.call.place.item or c.call.key.startswith("trial/"))]
    assert priced.cost().value == pytest.approx(sum(own))
    assert unpriced.cost().value is None
    cost = comparison_charts(judged)[-1]
    assert (list(cost.bars), cost.table.rows[1][3]) == (["local/qwen"], "unknown")
