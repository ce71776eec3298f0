"""A command gets SIGKILL at a chosen point, while the study is open elsewhere as on a server."""

import signal

import pytest

from annotation.actions.desk import Role
from annotation.actions.doctor import examine
from annotation.actions.panel import draw_round
from annotation.core.files import clear_scratch, scratch_in
from annotation.llm.phrase_judge import PhraseJudge
from annotation.study import Study
from tests.cli.test_commands import cli  # noqa: F401
from tests.forks import Forked
from tests.support import chair_through, scripted_runs, seat_desk, token_for

# ruff: noqa: F811

NAME = "Zenobia"


@pytest.fixture
def kill(tmp_path, tmp_path_factory):
    def run(command, at):
        output = tmp_path_factory.mktemp("output")
        process = Forked(command.split(), tmp_path, output / "out", output / "err", killed_at=at)
        assert process.wait(60) == -signal.SIGKILL, process.communicate()

    return run


def holding(folder, *words):
    """The files that hold any of the words. Reading drops locks, so the index is left alone."""
    files = (one for one in folder.rglob("*") if one.is_file() and one.name != "study.db-shm")
    return [one.name for one in files if any(word.encode() in one.read_bytes() for word in words)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "at",
    [
        "annotation.llm.phrase_judge:PhraseJudge.read",
        "annotation.study.rounds:Rounds.add",
        "annotation.study.actions:Actions.add",
    ],
)
def test_a_round_opens_with_its_judges_ratings_or_not_at_all(study, sastos, kill, cli, at):
    scripted_runs(study, sastos)
    before = study.ratings.current()
    kill("round open --method random", at)
    assert (study.rounds.all(), study.ratings.current(), study.actions.all()) == ([], before, [])
    assert cli("round open --method random --json")["passages"] > 0
    assert cli("round judge 1 --judge phrases --dry-run --json")["remaining"] == 0


def test_others_can_write_while_the_phrase_judge_reads_a_round(study, path, sastos, monkeypatch):
    scripted_runs(study, sastos)
    read, written = PhraseJudge.read, []

    def read_and_write(judge, item):
        with Study.open(path) as other:
            written.append(other.set("saved", "yes"))
        return read(judge, item)

    monkeypatch.setattr("annotation.study.store.BUSY_SECONDS", 0)
    monkeypatch.setattr(PhraseJudge, "read", read_and_write)
    assert len(draw_round(study, "test", {"method": "random"})[0].passages) == len(written) > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "at"),
    [
        ("backup", "os:link"),
        ("backup --to elsewhere", "os:link"),
        ("export --to elsewhere", "pathlib:Path.replace"),
    ],
)
def test_withdrawal_removes_what_a_killed_copy_left(study, tmp_path, kill, cli, command, at):
    (tmp_path / "elsewhere").mkdir()
    chair = seat_desk(study, NAME)
    chair_through(chair, chair.begin(), ["We note xdraft."] * 3)
    kill(command, at)
    assert [name for name in holding(tmp_path, "xdraft") if not name.startswith("study.db")]
    cli(f"withdraw {NAME}")
    assert holding(tmp_path, NAME, "xdraft") == []
    assert list(tmp_path.rglob(".penholder*")) == []


@pytest.mark.slow
def test_the_next_copy_clears_a_killed_one_and_spares_a_live_one(study, path, kill, cli):
    kill("backup", "os:link")
    with scratch_in(path.parent, path) as live:
        cli("backup")
        clear_scratch(path)
        assert {one.stem for one in path.parent.glob(".*")} == {live.name}
        assert live.is_dir()
    assert list(path.parent.glob(".*")) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("at", "erased"),
    [
        ("annotation.study.masking:Masking.rewrite", False),
        ("annotation.study.file:Study.sweep", True),
        ("annotation.study.store:Connection._checkpoint", True),
        ("annotation.study.file:Study.unset", True),
    ],
)
def test_a_killed_withdrawal_is_run_again(study, path, kill, cli, at, erased):
    token_for(study, NAME, Role.RATER)
    person = study.people.pseudonym_of(NAME)
    kill(f"withdraw {NAME}", at)
    assert ("withdrawal" in [check.name for check in examine(path)]) == erased
    found = cli(f"withdraw {NAME} --json")
    assert (found["person"], found["resumed"]) == (person, erased)
    assert "Nobody in this study" in cli(f"withdraw {NAME}", 2)
    assert [action.what for action in study.actions.all()] == [f"withdrew {person}"]
    assert (study.damage(), holding(path.parent, NAME)) == ([], [])


def test_a_withdrawal_that_a_reader_held_up_is_finished_later(study, path, cli, monkeypatch):
    token_for(study, NAME, Role.RATER)
    with monkeypatch.context() as hurried, study.reading():
        hurried.setattr("annotation.study.store.BUSY_SECONDS", 0.2)
        assert study.people.names() == [NAME]
        assert "again" in cli(f"withdraw {NAME}", 2)
    assert "interrupted" in cli(f"withdraw {NAME}")
    assert holding(path.parent, NAME) == []
