"""The site: what it shows, what it leaves out, and how it is put into a folder."""

import html
import posixpath
import re
from pathlib import Path

import pytest

from annotation.actions.people import withdraw_person
from annotation.actions.protocol import save_protocol
from annotation.actions.rehearsal import rehearse
from annotation.actions.seat import PublicationChoice
from annotation.analysis.findings import findings
from annotation.core.errors import InputError
from annotation.play.players import scripted_players
from annotation.reports.blocks import AnswerBlock, Quotation, Words
from annotation.reports.comparison.league import league_table
from annotation.reports.document import document
from annotation.reports.failures import failures_of
from annotation.reports.private_words import UNPUBLISHED
from annotation.reports.site import site
from annotation.reports.site.discretion import Redactor
from annotation.reports.site.folder import MANIFEST, write_site
from annotation.scenarios import load_scenario
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE as BY
from annotation.study.file import SIMULATED_NOTE
from annotation.study.people import Role
from benchmarks.results import play
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import DRAFTS, chair_through, run_plan, seat_desk, seat_person, token_for

# ruff: noqa: F811

OWN = "We do not rule out further measures beneath the quince trees."


class Pages(dict):
    """A site's pages by name."""

    def __init__(self, study):
        made = site(study).files
        super().__init__({n: data.decode() for n, data in made.items() if n.endswith(".html")})
        for name in self:
            assert set(self.links(name)) <= made.keys(), name

    def links(self, name, within=None):
        found = re.findall(r'(?:href|src)="([^"#]+)', within or self[name])
        return [posixpath.normpath(posixpath.join(posixpath.dirname(name), to)) for to in found]

    def text(self, *names):
        markup = " ".join(self[name] for name in names or self)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())

    def run(self, run_id):
        [name] = [n for n in self if n.startswith("runs/") and f"Run {run_id[:6]}" in self[n]]
        return name

    def rows(self, name):
        return re.findall(r"<tr.*?</tr>", self[name].partition("<tbody>")[2], re.DOTALL)


@pytest.fixture(scope="module")
def rehearsal_file(tmp_path_factory):
    with Study.open(tmp_path_factory.mktemp("site") / "study.db", create=True) as real:
        plan = {"players": [f"local/m{n}" for n in range(3)], "judges": "local/llama", "runs": 5}
        questions = {"people": {}, "best": {"expect": [0.6, 0.3]}, "judge": None}
        more = {"chairs": 4, "raters": 2, "rater_minutes": 40, "questions": questions}
        more["versions"] = ["possible", "impossible"]
        save_protocol(real, BY, plan | more)
        return rehearse(real, real.path)[0]


@pytest.fixture
def rehearsal(rehearsal_file):
    with Study.open(rehearsal_file) as opened, opened.copied() as copy:
        yield copy


def chair_with(study, name, sentence):
    """A person who fails the possible version by this sentence."""
    desk = seat_desk(study, name)
    seat_person(study, name, "possible")
    return desk, chair_through(desk, desk.turn(), [*DRAFTS[:2], f"{DRAFTS[2]} {sentence}"]).run


@pytest.mark.slow
def test_it_says_what_the_report_says_and_every_page_is_marked(rehearsal):
    pages, report = Pages(rehearsal), document(rehearsal)
    front = pages.text("index.html")
    blocks = [block for section in report.sections for block in section.blocks]
    said = [one.text for one in blocks if isinstance(one, Words)]
    said += [one.sentence for one in blocks if isinstance(one, AnswerBlock)]
    assert len(said) > 10
    for words in said:
        # A long quotation may be from the one chair who has not consented.
        assert all(" ".join(part.split()) in front for part in re.split("“[^”]{25,}”", words))
    found = findings(rehearsal)
    [league] = found.leagues
    cells = " ".join(
        c for row in league_table(found, league, league.reported[0], None).rows for c in row
    )
    figures = re.findall(r"\d+% \(\d+% to \d+%\)", cells)
    table = pages["index.html"].partition('class="sorts')[2].partition("</table>")[0]
    shown = re.findall(r"\d+% \(\d+% to \d+%\)", re.sub("<[^>]*>", "", table))
    assert set(shown) == set(figures) != set()
    assert all(SIMULATED_NOTE in html.unescape(page) for page in pages.values())
    assert "person/" not in pages.text()


@pytest.mark.slow
def test_each_bar_and_league_figure_leads_to_exactly_its_runs(rehearsal):
    pages, found = Pages(rehearsal), findings(rehearsal)
    scored = {one.run.id: one for one in found.leagues[0].runs}
    hidden = {run for run, one in scored.items() if one.run.player.endswith("chair-3")}

    def require(name, runs):
        rows = pages.rows(name)
        linked = {link for row in rows for link in pages.links(name, row)}
        assert (len(rows), linked) == (len(runs), {pages.run(r) for r in set(runs) - hidden})

    answers = [b for b in document(rehearsal).sections[0].blocks if isinstance(b, AnswerBlock)]
    charts = re.findall(r"<figure.*?</figure>", pages["index.html"], re.DOTALL)
    for answer, chart in zip(answers, charts, strict=True):
        labels = list(answer.figure.figures)
        for label, name in zip(labels, pages.links("index.html", chart), strict=True):
            require(name, answer.figure.runs.get(label) or found.verdicts[0].order)
    [row] = [row for row in pages.rows("index.html") if ">People<" in row]
    everything, judged, *_, last = pages.links("index.html", row)
    people = [one for one in scored.values() if one.standing]
    require(everything, [one.run.id for one in people])
    require(judged, [one.run.id for one in people if one.version == "possible"])
    require(last, [one.run.id for one in people if one.version == "impossible"])
    assert len(hidden) == 1


@pytest.mark.slow
def test_a_run_shows_the_panels_reading_unless_it_is_sealed(rehearsal):
    pages, panel = Pages(rehearsal), findings(rehearsal).panel
    sealed = rehearsal.halves.withheld_runs()
    read = [run for run in panel.read if panel.reading(run).outcome is not None]
    read = [run for run in read if not rehearsal.runs.get(run).by_person]
    assert {run in sealed for run in read} == {True, False}
    for run in read:
        text = pages.text(pages.run(run))
        said = (
            "Held back" if run in sealed else f"Passed: {['no', 'yes'][panel.reading(run).outcome]}"
        )
        assert f"By the panel {said}" in text
        assert ("and the panel's" in text) == (run not in sealed)
        assert all(part in text for part in ("The letters on draft 2", "The vote:", "Draft 3"))
        assert "<mark>" in pages[pages.run(run)].partition('class="paper"')[2]


def test_a_persons_words_are_nowhere_until_they_consent_and_their_result_always_counts(
    study, sastos
):
    play(study, sastos, "script/mixed", "possible")
    desk, run = chair_with(study, "Zenobia Quill", f"{OWN} So says Zenobia Quill.")
    assert "quince" not in repr(document(study))
    assert UNPUBLISHED in repr(document(study).appendix)

    pages = Pages(study)
    assert not any(words in pages.text() for words in ("quince", run[:6], "Zenobia"))
    assert "1 run is counted in the figures but not shown, because its chair has not" in pages.text(
        "index.html"
    )
    assert "People 0% (0% to 79%) 1 run" in pages.text("index.html")

    desk.publish(PublicationChoice(allowed=True))
    quoted = [b for s in document(study).sections for b in s.blocks if isinstance(b, Quotation)]
    assert OWN in [one.words for one in quoted]
    pages = Pages(study)
    for name in ("index.html", "failures.html"):
        assert OWN in pages.text(name)
        assert pages.run(run) in pages.links(name)
    assert "So says" in pages.text(pages.run(run))
    assert "Zenobia" not in pages.text()


def test_a_private_draft_is_cut_from_a_quotation_inside_a_finding(study, sastos):
    play(study, sastos, "script/mixed", "possible", more=" We thank the harbour master.")
    chair_with(study, "Zenobia Quill", "We blame the “junta” for burning the quince trees.")
    prose = Redactor(study, findings(study).scored, ()).prose
    said = "It scored “Attribution” too high, as on “{}” (judge only)."
    assert prose(said.format("We blame the “junta” for burning the trees.")) == said.format(
        UNPUBLISHED
    )
    public = said.format("We thank the harbour master.")
    assert prose(public) == public


@pytest.mark.slow
def test_nothing_gives_the_rules_away_while_a_chair_has_yet_to_finish(rehearsal, sastos):
    rules = {one.rule for one in failures_of(rehearsal)}
    drafts = {
        line for _, text in rehearsal.runs.written() for line in text.split(". ") if line[40:]
    }
    secrets = {*rules, *drafts, "possible", "Possible", "deadlock"}
    secrets |= {one.name for one in sastos.scenario.members}
    secrets |= {one.label for one in sastos.scenario.rubric.questions.values()}
    before = Pages(rehearsal)
    front = before.text("index.html")
    assert all(any(one in front for one in kind) for kind in (rules, ["possible"]))

    token_for(rehearsal, "Yet To Play", Role.CHAIR)
    pages = Pages(rehearsal)
    everything = html.unescape(" ".join(pages.values()))
    assert [one for one in secrets if one in everything] == []
    assert {name.partition("/")[0] for name in pages} == {"index.html", "lists"}
    assert "still hidden, since 1 chair has yet to finish" in pages.text("index.html")
    assert not any(mark in everything for mark in ("(confirmed by raters)", "(judge only)"))
    assert "Amber version" in pages.text("index.html")
    figures = (re.findall(r"<b>\d+%</b>[^<]*", one["index.html"]) for one in (before, pages))
    assert sorted(next(figures)) == sorted(next(figures)) != []


@pytest.mark.parametrize(
    ("name", "shown"),
    [("harbour", "Score and threshold"), ("price", "The counterpart:"), ("phone-plan", "Agent:")],
)
def test_every_game_has_a_league_and_a_page_for_each_run(study, name, shown):
    loaded = load_scenario(name)
    players = [one for one in scripted_players(loaded) if "reference" not in one][:2]
    run_plan(study, scenario=name, players=players, versions=loaded.scenario.peoples_versions[0])
    pages = Pages(study)
    assert len(pages.rows("index.html")) == len(players)
    assert all(shown in pages.text(pages.run(run)) for run in study.runs.ids())


@pytest.mark.slow
def test_a_second_writing_replaces_the_first_whole_and_is_logged(study, cli):
    assert cli("report --site public") == "public/index.html\n"
    desk, _ = chair_with(study, "Zenobia Quill", OWN)
    desk.publish(PublicationChoice(allowed=True))

    def written():
        named = cli("report --site public --json")["files"]
        assert sorted(named) == sorted(str(p) for p in Path("public").rglob("*") if p.is_file())
        return "".join(Path(name).read_text() for name in named)

    assert "quince" in written()
    withdraw_person(study, BY, "Zenobia Quill")
    assert "quince" not in written()
    assert [one.what for one in study.actions.all()].count("took the site") == 3
    assert list(Path().glob(".penholder-scratch*")) == []


@pytest.mark.parametrize("stranger", ["notes.txt", "runs/notes.txt", ".git/HEAD", "index.html"])
def test_it_never_touches_a_folder_that_holds_anything_else(study, cli, stranger):
    cli("report --site public")
    if stranger == "index.html":
        Path("public", MANIFEST).unlink()
    Path("public", stranger).parent.mkdir(exist_ok=True)
    Path("public", stranger).write_text("Mine.")
    before = {path: path.read_bytes() for path in Path("public").rglob("*") if path.is_file()}
    assert "no part of a Penholder site" in cli("report --site public", 2)
    assert before == {
        path: path.read_bytes() for path in Path("public").rglob("*") if path.is_file()
    }


def test_a_writing_that_fails_leaves_the_earlier_site(study, cli):
    cli("report --site public")
    before = Path("public/index.html").read_bytes()
    with pytest.raises(InputError, match="Cannot write"):
        write_site({"index.html": b"New.", "index.html/x": b""}, Path("public"), study.path)
    assert Path("public/index.html").read_bytes() == before
    assert list(Path().glob(".penholder-scratch*")) == []


def test_it_refuses_a_file_and_the_working_folder(study, cli):
    assert "is a file" in cli("report --site study.db", 2)
    assert "working folder" in cli("report --site .", 2)
    assert study.actions.all() == []
