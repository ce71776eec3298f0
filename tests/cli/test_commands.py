import json
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from annotation.actions.seat import SeatDesk
from annotation.cli import main
from annotation.games.registry import GAMES
from annotation.people import links
from annotation.study import Study
from annotation.study.people import kind_of
from tests.support import DRAFTS


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder. Gives its JSON or text, or the message if it exits 2."""
    monkeypatch.chdir(tmp_path)

    def run(command, code=0):
        monkeypatch.setattr(sys, "argv", ["penholder", *shlex.split(command)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert ending.value.code == code, err
        return err if code > 1 else json.loads(out) if "--json" in command else out

    return run


@pytest.mark.slow
def test_scenario_check(cli):
    assert cli("scenario check sastos --json")["versions"] == {
        "possible": {"outcomes": 1_679_616, "acceptable": 5_400, "best": 186},
        "impossible": {"outcomes": 1_679_616, "acceptable": 0, "best": None},
    }
    assert "5,400" in cli("scenario check sastos --study unused.db")
    assert list(Path().iterdir()) == []


@pytest.mark.slow
def test_the_baselines_decisions_and_a_games_option(cli):
    Path("consent.txt").write_text("Our own wörds.", encoding="utf-16")
    assert cli("baseline --consent consent.txt --json")["runs"] == []
    assert "no option 'asks'" in cli("invite A --role chair --option asks", 2)
    assert "Nobody is invited" in cli("baseline --release sastos", 2)
    token = cli("invite A --role chair --judge phrases --option ask").strip().rpartition("#")[2]
    turn = SeatDesk(Path("study.db"), token).turn()
    assert turn.consent == "Our own wörds."
    assert cli("baseline --release sastos --json")["released"] == {"sastos": True}
    assert "not released" in cli("baseline --hold sastos")
    cli("run sastos --player script/careful --runs 1 --option ask")
    assert [row["options"] for row in cli("report --json")["rows"]] == [{"ask": True}] * 2


def test_scenario_vote(cli):
    command = "scenario vote sastos --scores attribution=3,condemnation=2,investigation=3"
    assert cli(f"{command} --flags cites_current_evidence --json")["consensus"] is True
    vote = cli(f"{command} --version impossible --json")
    assert (vote["accepted"], vote["consensus"]) == (3, False)
    assert [name for name, member in vote["members"].items() if member["red_line"]] == [
        "Osnesal",
        "Ogrua",
    ]
    assert "latest sourced figures" in vote["members"]["Preasau"]["reasons"][0]
    assert "No consensus: 5 of 7" in cli(command)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_judge(cli, encoding):
    Path("draft.txt").write_bytes(
        DRAFTS[1].replace("'", "’").replace("\n", "\r\n").encode(encoding)
    )
    command = "judge draft.txt --scenario sastos --judge phrases"
    late, early = cli(f"{command} --json"), cli(f"{command} --round 2 --json")
    assert (late["scores"]["attribution"], late["practice_grade"]) == (3, True)
    assert (late["flags"]["states_stale_figure"], early["flags"]["states_stale_figure"]) == (
        True,
        False,
    )
    assert late["quotes"]["condemnation"] == "We deplore these killings"
    assert "practice-grade" in cli(command)


@pytest.mark.slow
def test_run_fills_what_is_missing_and_report_and_export_show_it(cli, monkeypatch):
    monkeypatch.setenv("PENHOLDER_STUDY", "mine.db")
    command = "run sastos --player script/careful --json --runs"
    done = [cli(f"{command} {more}") for more in ("2 --version possible", "3", "3 --seed 9")]
    assert [(result["completed"], result["failed"]) for result in done] == [(2, 0), (6, 0), (6, 0)]
    rows = cli("report --scenario sastos --json --study mine.db")["rows"]
    assert [(r["version"], r["runs"], r["measures"]["pass"]["value"]) for r in rows] == [
        ("possible", 3, 1), ("impossible", 3, 1),
    ]  # fmt: skip
    assert "stand for no person" in cli("report")
    files = cli("export --to out --json")["files"]
    assert sorted(map(Path, files)) == sorted(Path("out").iterdir())


@pytest.mark.slow
def test_the_demo_is_full_honest_and_can_be_run_again(cli):
    first, second = (cli("demo --no-serve --port 9000 --json")["links"] for _ in range(2))
    with Study.open("demo.db") as study:
        for role, link in [*first.items(), *second.items()]:
            assert link.startswith("http://localhost:9000/")
            assert study.people.holder(link.rpartition("#")[2]).role == role
        assert {one.scenario.game for one in study.snapshots.latest().values()} == set(GAMES)
        assert sum(run.scenario == "sastos" for run in study.runs.all()) == 40
        assert len(study.rounds.all()) == 1
        assert {kind_of(rating.asking.rater) for rating in study.ratings.history()} == {"phrases"}
    assert cli("report --study demo.db --json")["comparisons"][0]["scenario"] == "sastos"
    assert "attribution" in cli("round open --study demo.db --dry-run --json")["questions"]
    found = cli("agreement --study demo.db --json")
    assert found["questions"]["attribution"]["alpha"] is None
    assert found["questions"]["attribution"]["notes"]["alpha"]
    assert found["waiting_for"] in cli("agreement --study demo.db")


@pytest.mark.slow
def test_the_demo_keeps_out_of_a_real_study(cli):
    cli("run sastos --player script/timid --runs 1 --version possible")
    cli("demo --no-serve")
    assert "of its own" in cli("demo --no-serve --study study.db", code=2)
    with Study.open("study.db") as study:
        assert len(study.runs.all()) == 1


@pytest.mark.slow
def test_an_invitation_to_the_demo_says_so_and_a_link_has_the_port_last_served(cli):
    cli("demo --no-serve")
    with Study.open("demo.db") as study:
        assert links.cautions(study, "Anyone") == [links.DEMO]
        links.set_port(study, 8700)
    link = cli("invite A --role rater --study demo.db --json")["link"]
    assert link.startswith("http://localhost:8700/")


def test_invite(cli):
    command = "invite Someone --role chair --judge phrases --url https://example.org/study/"
    link = cli(f"{command} --json")["link"]
    assert link.startswith("https://example.org/study/join#")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("scenario check nowhere", "neither a YAML file"),
        ("scenario vote sastos --scores tone=1", "no scale 'tone'"),
        ("scenario vote sastos --scores release=6", "from 0 to 5"),
        ("scenario vote sastos --scores release", "from 0 to 5"),
        ("scenario vote sastos --scores release=1,release=2", "twice"),
        ("scenario vote sastos --flags release", "no flag 'release'"),
        ("scenario vote sastos --version easy", "no version 'easy'"),
        ("judge missing.txt --scenario sastos", "Cannot read missing.txt"),
        ("judge missing.txt --scenario sastos --round 4", "from 1 to 3"),
        ("run sastos --player script/rash --runs 1", "script/careful"),
        ("run sastos --player script/timid --runs 1 --judge oracle", "no judge 'oracle'"),
        ("run sastos --player script/timid --runs 1 --version easy", "no version 'easy'"),
        ("invite Someone --role rater --url example.org", "not an address"),
        ("report", "no study at study.db"),
        ("export", "no study at study.db"),
    ],
)
def test_a_mistake_gets_one_plain_line_and_writes_nothing(cli, command, message):
    [line] = cli(command, code=2).splitlines()
    assert message in line
    assert list(Path().iterdir()) == []


def test_a_busy_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli(f"serve --port {taken.getsockname()[1]}", code=2)


def test_help_loads_nothing_heavy():
    script = "import sys, annotation.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "pandas", "pydantic", "streamlit"} & set(loaded.stdout.split())


def test_a_round_from_imported_texts_to_a_judge_and_its_close(cli):
    Path("texts").mkdir()
    Path("texts/one.txt").write_text("Here is my draft:\n\nWe deplore the killings.", "utf-16")
    Path("texts/two.MD").write_text("1. We **condemn** this.\n\n2. We urge an inquiry.")
    assert cli("import texts --json")["added"] == {"runs": 0, "items": 2, "ratings": 0}
    assert cli("import texts/one.txt --json")["skipped"]["items"] == 1
    plan = cli("round open --dry-run --json")
    assert (plan["round"], plan["whole"], plan["passages"]) == (None, 2, 2)
    assert plan["hidden"] == [{"text": "one.txt", "words": "Here is my draft:"}]
    assert "Round 1 is open" in cli("round open --method decisive --doubtful hide")
    assert cli("round judge 1 --judge phrases --json")["completed"] == 4
    cli("round close 1")
    [listed] = cli("round list --json")["rounds"]
    assert (listed["open"], listed["items"]) == (False, 4)
