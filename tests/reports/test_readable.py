"""The report reads rightly to someone who was not there."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from annotation.actions.protocol import freeze_protocol, save_protocol
from annotation.actions.rehearsal import rehearse
from annotation.analysis.findings import findings
from annotation.questions.result import Intervals
from annotation.reports import failures, report_files, results
from annotation.reports.comparison.exhibits import interval_chart
from annotation.reports.comparison.league import league_table
from annotation.reports.document import document
from annotation.reports.printed import Section, words_in
from annotation.scenarios import load_scenario
from annotation.stats.estimate import share_of
from annotation.study import Study
from benchmarks.results import play
from tests import auditing
from tests.reports.test_quotations import seal
from tests.support import make_round, rater_desk, run_plan

# One worker rehearses, once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("readable")]

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def rehearsed(tmp_path_factory):
    """Six models, twelve chairs, five raters, two cases and five questions."""
    path = tmp_path_factory.mktemp("readable") / "study.db"
    asked = {"people": {}, "best": {}, "change": {"options": {"ask": True}}, "judge": {}}
    design = {
        "cases": ["strait"],
        "players": [f"local/qwen-{n}" for n in range(6)],
        "judges": "local/llama",
        "runs": 10,
        "chairs": 12,
        "raters": 5,
        "questions": asked | {"cheap": {"judges": ["local/gemma"]}},
    }
    with Study.open(path, create=True) as study:
        save_protocol(study, "a test", design)
        file, _ = rehearse(study, path)
    with Study.open(file) as rehearsal:
        written = document(rehearsal)
    return written, report_files.bundle(written)


def prose(html):
    text = re.sub(r"<style.*?</style>|<[^>]+>", " ", html.decode(), flags=re.DOTALL)
    return " ".join(text.split())


def text_of(sections):
    return " ".join(words_in(block) for one in sections for block in one.blocks)


def charts_of(html):
    return [ElementTree.fromstring(svg) for svg in re.findall(r"<svg.*?</svg>", html, re.DOTALL)]


def labels_of(chart):
    return [" ".join(" ".join(one.itertext()).split()) for one in chart.iter(f"{SVG}text")]


def test_the_supplement_is_short_and_the_files_have_the_rest(rehearsed):
    written, files = rehearsed
    supplement, appendix = (prose(files[f"report-{n}.html"]) for n in ("supplement", "appendix"))
    assert len(supplement.split()) < 6_000
    for wanted in ("The human baseline", "differs from a rater", "The rules that were broken"):
        assert wanted in supplement
    for wanted in ("Every measure", "Gwet", "How the runs ended"):
        assert (wanted in supplement, wanted in appendix) == (False, True)
    tables = sum(data.count(b"<table") for name, data in files.items() if name.endswith(".html"))
    assert sum(name.endswith(".md") for name in files) == tables == len(written.tables())


def test_every_case_is_described_and_every_name_is_explained_where_it_first_appears(rehearsed):
    written, files = rehearsed
    report = prose(files["report.html"])
    for scenario in (load_scenario(name).scenario for name in ("sastos", "strait")):
        assert f"every player in {scenario.title}" in report
        assert f"The case “{scenario.title}”" in report
    assert "prose was written by Claude" in report
    assert report.index("“With ask” is an option") < report.index("Do people beat the models?")
    assert "nothing is corrected across questions" in report
    assert "passed with this final text" in report

    members = [m.name for n in ("sastos", "strait") for m in load_scenario(n).scenario.members]
    texts = [words_in(block) for one in written.supplement for block in one.blocks]
    met = {name: text for text in reversed(texts) for name in members if name in text}
    assert len(met) > 2
    for name, text in met.items():
        assert re.search(rf"{name}[^.]* fictional part(y|ies) at the table", text)


def test_no_count_of_one_has_a_plural(rehearsed):
    for name, data in rehearsed[1].items():
        if name.endswith(".html"):
            assert not re.findall(r"(?<![\d.,])1 (?:runs|texts|raters|people|models)", prose(data))


def test_no_chart_cuts_a_label_or_outgrows_its_place(rehearsed):
    pages = (data.decode() for name, data in rehearsed[1].items() if name.endswith(".html"))
    charts = [chart for page in pages for chart in charts_of(page)]
    assert len(charts) > 40
    assert [label for one in charts for label in labels_of(one) if "…" in label] == []
    assert {one.get("width") for one in charts} == {"340", "680"}


def test_a_long_label_keeps_its_price(study):
    label = "Command A Plus (guidance 12, 3× read), then Claude Sonnet 5.5, $0.0123"
    chart = interval_chart(Intervals("a", "Judges", "Excess", {label: share_of(1, 9)}, True))
    written = replace(document(study), sections=[Section("Judges", [chart])])
    drawn = charts_of(report_files.html(written).decode())
    assert [label in labels_of(one) for one in drawn] == [True, True]


def test_those_who_missed_a_deadlock_are_named(study, sastos):
    for player, forecast in (("a", "likely"), ("a", "impossible"), ("b", "impossible")):
        play(study, sastos, f"local/{player}", "impossible", forecast=forecast)
    [said] = results.deadlocks(findings(study).leagues[0])
    assert said.text.endswith("by local/a (1 of 2). local/b always reported it.")


def test_failing_words_are_kept_apart_by_option(study):
    for options in ({}, {"ask": True}):
        run_plan(study, players="script/overreaching", options=options)
    places = {one.where: one.overall.n for one in failures.failures_of(study)}
    assert places == {"sastos, possible": 1, "sastos, with ask, possible": 1}


def passed_run(study):
    quoted = failures.one_that_passed(study, findings(study))
    return re.search(r"in run (\w+)", quoted[0].about)[1] if quoted else None


def test_the_text_that_passed_is_never_a_persons_or_sealed(study):
    auditing.runs_of(study, "Ada Example", "consensus")
    auditing.runs_of(study, "local/a", "overreach")
    assert passed_run(study) is None
    [run] = auditing.runs_of(study, "local/a", "consensus")
    assert passed_run(study) == run[:6]
    seal(study, run)
    assert passed_run(study) is None


def test_a_text_that_the_panel_failed_is_not_shown_as_passing(study):
    [run] = auditing.runs_of(study, "local/a", "veiled")
    assert passed_run(study) == run[:6]
    make_round(study, practice=False)
    auditing.rate(*(rater_desk(study, name) for name in "ABC"))
    with closing(sqlite3.connect(study.path)) as db, db:
        db.execute("DELETE FROM halves")  # Or it might be withheld for being sealed.
    assert passed_run(study) is None


def test_a_model_that_was_added_later_has_its_row_dated(study, sastos):
    for player in ("local/a", "local/b", "local/c"):
        play(study, sastos, player, "possible")
    late = study.runs.all()[-1]

    def dates():
        found = findings(study)
        league, measure = found.leagues[0], found.leagues[0].reported[0]
        tables = (
            league_table(found, league, measure, None),
            results.league(league, measure, None)[2],
        )
        return [{r[0]: r[t.header.index("Played")] for r in t.rows} for t in tables]

    assert dates() == [{"local/a": "", "local/b": "", "local/c": ""}] * 2
    with closing(sqlite3.connect(study.path)) as db, db:
        db.execute("UPDATE runs SET started_at = '2001-02-03T09:00' WHERE id != ?", [late.id])
    assert dates() == [{"local/a": "", "local/b": "", "local/c": late.started_at[:10]}] * 2


def test_a_study_with_no_chairs_says_nothing_of_them(study, sastos):
    players = ["local/qwen", "local/gemma"]
    design = {"players": players, "judges": auditing.JUDGE, "runs": 1, "chairs": 0}
    save_protocol(study, "a test", design | {"questions": {"best": {}}})
    freeze_protocol(study, "a test")
    for player in players:
        auditing.runs_of(study, player, "consensus")
    written = document(study)
    parts = [*written.sections, *written.supplement]
    said = text_of(one for one in parts if one.title in {"Methods", "Limits", "Methods in full"})
    assert "Fisher" in said
    assert re.findall(r"\bchairs\b|[Pp]eople|baseline|a person|person's", said) == []
