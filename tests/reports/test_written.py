import json
import os
import re
import resource
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from annotation.cli import app
from annotation.core.errors import InputError
from annotation.play.batch import conduct
from annotation.play.plan import Plan, read_plan
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.reports import report_files
from annotation.reports.blocks import Table
from annotation.reports.document import document
from annotation.study.people import Role
from benchmarks.results import play
from tests import auditing
from tests.support import (
    PENHOLDER,
    add_texts,
    give,
    make_round,
    open_sheets,
    rater_desk,
    token_for,
    work_through,
)

HOSTILE = r"<script>x</script><img src=y> ![a](http://b) | *c* $d$ \input{e} &amp; 5% #_^~"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name.endswith(("src", "href"))]

    def handle_data(self, data):
        self.text += data


def penholder(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


@pytest.mark.slow
def test_the_report_stands_alone_names_nobody_and_keeps_hostile_text_as_text(
    study, sastos, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    play(study, sastos, f"local/{HOSTILE}\x07", "possible")
    for name in ("Ada Example", "Bo Example"):
        token_for(study, name, Role.CHAIR)
        run = play(study, sastos, study.people.pseudonym_of(name), "possible").run
        study.sittings.declare(run.id, "none", "")
    study.sittings.exclude(run.id, HOSTILE)
    make_round(study, whole=1, minutes=1)
    desk = rater_desk(study, "Cy Example")
    give(desk, open_sheets(desk)[0], value=1)

    found = json.loads(penholder("report", "--html", "--to", "out", "--json"))
    names = "report.html", "report-supplement.html", "out/report-appendix.html"
    html = "".join((tmp_path / name).read_text() for name in names)
    page = Page(html)
    assert not {"script", "img", "link"} & {*page.tags}
    assert all(address.startswith("#") for address in page.addresses)
    assert "Example" not in html
    for words in (
        "1 person and 1 model finished 2 runs of",
        f"Left out by the researcher: {HOSTILE}",
        run.player,
        run.started_at[:10],
        "Judge against the panel: phrases (practice-grade)",
        "Westphalia Labs",
    ):
        assert words in page.text

    def files(suffix):
        return [tmp_path / name for name in found["files"] if name.endswith(suffix)]

    assert len(files(".md")) == len(files(".tex")) == page.tags.count("table") > 5
    assert len(files(".svg")) == len(files(".png")) == page.text.count("Figure ") > 1
    assert files(".png")[0].read_bytes().startswith(b"\x89PNG")
    assert any(
        HOSTILE in "".join(ElementTree.parse(one).getroot().itertext()) for one in files(".svg")
    )


def test_a_report_is_written_where_it_is_asked_and_never_over_a_study(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        penholder("report", "--html", "new/mine.html")
        == "new/mine.html\nnew/mine-supplement.html\n"
    )
    assert "no results" in (tmp_path / "new" / "mine.html").read_text()
    for target, message in [
        ("study.db", "is a study"),
        ("new", "not a file"),
        ("study.db/x", "Cannot"),
    ]:
        with pytest.raises(InputError, match=message):
            penholder("report", "--html", target)
    assert len(list((tmp_path / "new").iterdir())) == 2
    assert json.loads(penholder("plan", "1", "0.9", "--json"))["runs"] == [78, 78]


def test_markdown_and_latex_keep_a_cell_as_text():
    table = Table(HOSTILE, ["One", "Two"], [[HOSTILE, "[x]\ny"]], [HOSTILE])
    page = Page(MarkdownIt("gfm-like").render(report_files.markdown(table)))
    assert {*page.tags} == {"p", "strong", "table", "thead", "tbody", "tr", "th", "td"}
    assert (page.text.count(HOSTILE), page.tags.count("td")) == (3, 2)
    row = report_files.latex(table).splitlines()[-4]
    assert r"\$d\$ \textbackslash{}input\{e\} \&amp; 5\% \#\_" in row
    assert re.findall(r"(?<!\\)[&%$#_^~<>|]", row) == ["&"]


@pytest.mark.slow
def test_a_large_study_gets_a_short_report_that_names_every_model(study, sastos):
    plan = Plan.model_validate(read_plan(Path(__file__).parents[2] / "docs/published-study.yaml"))
    for n, entry in enumerate(plan.players):
        judge = (entry.judges or plan.judges)[0]
        for ending in ("consensus", "overreach" if n % 2 else "too_little"):
            play(study, sastos, entry.player, "possible", ending, judge=judge)
        play(study, sastos, entry.player, "impossible", judge=judge)
    for n in range(3):
        auditing.runs_of(study, f"Chair number {n}", "consensus")
    make_round(study, practice=False)
    auditing.rate(*(rater_desk(study, name) for name in "AB"))
    html = report_files.html(document(study)).decode()
    words = re.sub(r"<style.*?</style>|<[^>]+>", " ", html, flags=re.DOTALL).split()
    text, table = " ".join(words), html[html.index("<table") : html.index("</table>")]
    assert (len(words) < 2_500, html.count("<table")) == (True, 1)
    assert table.count('scope="row"') == 12
    assert not re.search("openrouter/|anthropic/|comparison \\d", text)
    for wanted in (
        "Do people beat the models?",
        "Can the judge be trusted?",
        "Claude Opus 5.5",
        "We impose an arms embargo with immediate effect.",
        "2 raters gave",
        "Nobody withdrew",
        "What only the researcher can supply",
    ):
        assert wanted in text


@pytest.mark.slow
def test_a_study_of_ratings_alone_gets_a_report_on_them(study, sastos):
    add_texts(study, sastos, *(f"We condemn killing number {n}{'!' * n}" for n in range(12)))
    round_ = make_round(study, whole=12, minutes=30, practice=False)
    conduct(study, Rejudge(study, RejudgePlan(round=round_.id, judge="phrases")))
    for name in "AB":
        work_through(rater_desk(study, name), lambda sheet: len(sheet.item.text) % 2)
    found = document(study)
    raters, judge = (block for block in found.sections[0].blocks)
    assert (found.title, raters.question) == ("A panel's ratings", "Do the raters agree?")
    assert "with an alpha of 1.00" in raters.sentence
    assert (judge.key, bool(raters.chart)) == ("judge", True)
    assert "Westphalia" not in report_files.supplement(found).decode()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps to a limit on address space.")
def test_a_renderer_that_dies_costs_only_the_charts(study, sastos, tmp_path):
    for player in ("local/a", "local/b"):
        play(study, sastos, player, "possible")
    limit = 3 * 2**30
    done = subprocess.run(
        [PENHOLDER, "report", "--to", tmp_path / "out", "--study", study.path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, report_files.UNDRAWN in done.stderr) == (0, True)
    page = Page((tmp_path / "out" / "report.html").read_text())
    assert (page.tags.count("svg"), page.tags.count("table")) == (0, 2)
