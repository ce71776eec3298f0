"""Every surface is a projection of the same scored runs."""

import re
import shutil
import sqlite3
import time
from collections import defaultdict
from contextlib import closing
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.analysis.scored import scored_runs, under_ruling
from annotation.core.rubric import Answer
from annotation.exchange.tidy import tidy_tables
from annotation.play import driver
from annotation.questions.agreement.of_study import study_agreement
from annotation.questions.agreement.outcomes import outcomes
from annotation.reports.as_json import report_json
from annotation.reports.blocks import Table, unfolded
from annotation.reports.debrief import debriefing
from annotation.reports.document import document, terminal_results
from annotation.reports.latest import latest_agreement
from annotation.study import Study
from annotation.study.people import Role
from annotation.study.ratings import Asking
from annotation.study.runs import Rejudging
from benchmarks.results import play
from tests.support import edited, make_round, scripted_runs, seat_person, token_for
from tests.vendor_server import SCORES

LENIENT = "local/lenient"
FAILING = SCORES | {"investigation": 0}
NAMES = (f"Person {number}" for number in count())
#: Who played, and the row that their run belongs in.
PLAYERS = {
    "local/a": "local/a",
    "local/b": "local/b",
    "script/c": "script/c",
    "first try": "People",
    "second try": "People (practice)",
    "helped": None,
    "undeclared": None,
    "left out": None,
}


def played(study, sastos, who, passes, judge="local/first"):
    ending = "consensus" if passes else "too_little"
    if "/" in who:
        return play(study, sastos, who, "possible", ending, judge=judge).run
    token_for(study, name := next(NAMES), Role.CHAIR)
    person = study.people.pseudonym_of(name)
    if who == "second try":
        study.sittings.give_up(first := seat_person(study, name, "possible").id)
        study.sittings.exclude(first, "A dropout would count among the people.")
    run = play(study, sastos, person, "possible", ending, judge=judge).run
    if who != "undeclared":
        study.sittings.declare(run.id, "substance" if who == "helped" else "none", "")
    if who == "left out":
        study.sittings.exclude(run.id, "A test.")
    return run


def rate(study, run, rater, scores, rubric_id=None):
    study.people.enrol(rater)
    rubric = study.snapshots.rubric(rubric_id or run.rubric_id)
    for stored in (one for one in study.items.of_run(run.id) if one.whole):
        item = stored.as_item(rubric, rubric.askable(stored.facts))
        for question in item.questions:
            study.ratings.add(
                Asking(rater), item, question, Answer(value=scores.get(question.id, 0))
            )


def rejudge(study, run, scores=SCORES, judge=LENIENT, rubric_id=None):
    rate(study, run, judge, scores, rubric_id)
    study.runs.add_rejudging(Rejudging(run.id, judge, rubric_id or run.rubric_id, False))


def panel_fails(study, runs):
    make_round(study, whole=len(runs), minutes=1, raters=1)
    token_for(study, "Rater", Role.RATER)
    for run in runs:
        rate(study, run, study.people.pseudonym_of("Rater"), FAILING)


def tally(found):
    return round(found["value"] * found["n"]), found["n"]


def in_blocks(blocks):
    """From the tables that rank the players, sorted, since a table does not name its judge."""
    groups = {"Group", "Group by the judge"}
    tables = (one for one in blocks if isinstance(one, Table) and groups & set(one.header))
    cells = (
        (row[0], re.match(r"(\d+) of (\d+)", row[one.header.index("Runs")]))
        for one in tables
        for row in one.rows
    )
    return sorted((label, (int(found[1]), int(found[2]))) for label, found in cells)


@pytest.mark.slow
@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(list(PLAYERS)),
            st.booleans(),
            st.sampled_from(["local/first", "local/second", LENIENT]),
            st.booleans(),
        ),
        min_size=4,
        max_size=12,
    )
)
def test_every_surface_has_the_same_n_and_rate(tmp_path_factory, empty_study_file, sastos, plan):
    path = shutil.copy(empty_study_file, tmp_path_factory.mktemp("study") / "study.db")
    as_played, by_judge = defaultdict(list), defaultdict(list)
    with Study.open(path) as study:
        runs = []
        for who, passes, judge, again in [("first try", True, "local/first", False), *plan]:
            runs.append(run := played(study, sastos, who, passes, judge))
            if again := again and judge != LENIENT:
                rejudge(study, run)
            if label := PLAYERS[who]:
                as_played[judge, label].append(passes)
                by_judge[judge, label].append(passes)
                by_judge[LENIENT, label] += [True] * again
        panel_fails(study, runs)
        truth, in_play = (
            {key: (sum(own), len(own)) for key, own in found.items() if own}
            for found in (by_judge, as_played)
        )
        report, agreement = report_json(study), study_agreement(study)
        page = list(unfolded(terminal_results(study, None, None), detail=True))
        written, names = document(study).tables(), document(study).names
        [exported] = (table.rows for table in tidy_tables(study) if table.name == "runs")
        rivals = debriefing(study, runs[0].id, "chair").rivals

    compared = {
        (one["judge"], row["player"]): tally(row["measures"]["pass"])
        for one in report["comparisons"]
        for row in one["tables"][0]["players"]
    }
    corrected = agreement.outcomes.as_json()["corrected"]
    assert compared == truth
    assert {(row["judge"], row["player"]): tally(row["by_judge"]) for row in corrected} == truth
    league = {one["player"]: (one["runs"], one["judges"]) for one in report["league"]}
    for label in {label for _, label in truth} - {"People (practice)"}:
        own = {judge: n for (judge, player), (_, n) in truth.items() if player == label}
        everyone = sum(n for (_, player), (_, n) in in_play.items() if player == label)
        assert league[label][0] == (everyone if label == "People" else max(own.values()))
        assert all(n <= own[judge] for judge, n in league[label][1].items())
    shown = in_blocks(page)
    assert in_blocks(written) == sorted((names.get(label, label), n) for label, n in shown)
    assert {(label, n) for (_, label), n in truth.items() if "/" in label} == {
        row for row in shown if "/" in row[0]
    }
    assert all(truth[one.judge, one.player] == tally(vars(one.found)) for one in rivals)
    assert {one.player for one in rivals} == {label for _, label in truth if "/" in label}

    from_rows, from_export = defaultdict(list), defaultdict(list)
    for row in report["rows"]:
        label = {"people": "People", "practice": "People (practice)"}.get(
            row["kind"], row["player"]
        )
        passed, n = tally(row["measures"]["pass"])
        from_rows[row["judge"], label] += [1] * passed + [0] * (n - passed)
    for row in (row for row in exported if row["counts_as"]):
        from_export[row["judge"], row["counts_as"]].append(row["pass"])
    for found in (from_rows, from_export):
        assert {key: (sum(own), len(own)) for key, own in found.items()} == in_play


def test_a_run_that_is_excluded_is_in_no_figure(study, sastos):
    helped = played(study, sastos, "helped", passes=True)
    rejudge(study, helped)
    panel_fails(study, [helped])
    report = report_json(study)
    assert report["rows"] == report["rejudged"] == report["comparisons"] == []
    assert outcomes(study).as_json() == {"outcomes": [], "flips": {}, "corrected": []}
    assert "100%" not in str(list(unfolded(terminal_results(study, None, None), detail=True)))


def test_people_are_checked_under_the_judge_that_results_use(study, sastos):
    runs = [played(study, sastos, "first try", passes=False) for _ in range(2)]
    for run in runs:
        rejudge(study, run)
    panel_fails(study, runs)
    found = outcomes(study).as_json()
    assert sorted(found["flips"][LENIENT]["false_successes"]) == sorted(run.id for run in runs)
    assert found["flips"]["local/first"]["false_successes"] == []
    rows = [(row["player"], row["by_judge"]["n"]) for row in found["corrected"]]
    assert rows == [("People", 2)] * 2


def test_a_ruling_is_credited_only_with_what_it_changed(study, sastos):
    def reworded(*scales):
        def change(data):
            for scale in data["rubric"]["scales"]:
                scale["ask"] += " Really?" * (scale["id"] in scales)

        return study.snapshots.keep_rubric("sastos", edited(sastos, change).scenario.rubric)

    first, second = (played(study, sastos, "local/a", True, LENIENT) for _ in range(2))
    one, both = reworded("investigation"), reworded("investigation", "condemnation")
    rejudge(study, first, FAILING, rubric_id=one)
    rejudge(study, second, SCORES, rubric_id=one)
    rejudge(study, first, FAILING, rubric_id=both)
    rejudge(study, second, SCORES | {"condemnation": 0}, rubric_id=both)
    for question, number, changed in (("investigation", 2, first), ("condemnation", 3, second)):
        found = under_ruling(study, "sastos", question, number)
        assert [own.after.run.id for own in found if own.changes] == [changed.id]


def test_no_finished_run_is_replayed_and_what_is_kept_can_be_dropped(study, sastos, monkeypatch):
    scripted_runs(study, sastos, runs=2)
    scripted_runs(study, sastos, "timid")
    with monkeypatch.context() as patched:
        patched.setattr(driver, "replay", lambda *_: pytest.fail("A run was replayed."))
        before = report_json(study)
    for damage in ("DELETE FROM scores", "UPDATE scores SET stamp = 'another', body = '{}'"):
        with closing(sqlite3.connect(study.path)) as other, other:
            assert other.execute(damage).rowcount == 3
        assert report_json(study) == before


def test_a_failure_names_its_broken_rules_and_a_later_rating_is_seen(study, sastos):
    run = played(study, sastos, "local/a", passes=True)
    rejudge(study, run)
    assert [one.score["failures"] for one in scored_runs(study)] == [[], []]
    rate(study, run, LENIENT, FAILING)
    _, again = scored_runs(study)
    assert again.measures["pass"] == 0
    assert again.score["failures"]


@pytest.mark.slow
def test_an_open_page_is_never_kept_waiting_and_follows_who_counts(study, sastos):
    def people(found):
        return [row["by_judge"]["n"] for row in found.as_json()["corrected"]]

    runs = [played(study, sastos, who, passes=True) for who in ("first try", "undeclared")]
    panel_fails(study, runs)
    first, _ = latest_agreement(study)
    study.sittings.declare(runs[1].id, "none", "")
    assert latest_agreement(study, wait=False) == (first, True)
    while (latest := latest_agreement(study, wait=False))[1]:
        time.sleep(0.05)
    assert (people(first), people(latest[0])) == ([1], [2])
