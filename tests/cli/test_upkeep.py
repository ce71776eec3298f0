"""Links, backups, the doctor and the log, as a researcher at the command line meets them."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from annotation.actions.desk import sign_in
from annotation.actions.doctor import examine
from annotation.people import links
from annotation.study import Study, people
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import scripted_runs

# ruff: noqa: F811


def holder(link):
    return sign_in(Path("study.db"), link.strip().rpartition("#")[2])


def test_a_link_expires_and_is_reissued_on_the_same_terms(cli, monkeypatch):
    old = cli("invite Ada --role chair --judge phrases --option ask --days 2 --max-cost 1")
    first = holder(old)
    with monkeypatch.context() as later:
        later.setattr(people, "now", lambda: first.expires_at)
        assert holder(old) is None
        assert cli("people --json")["links"][0]["state"] == "expired"
    new = holder(cli("reissue ada"))
    assert holder(old) is None
    assert (new.pseudonym, new.options, new.limits) == (
        first.pseudonym,
        first.options,
        first.limits,
    )
    assert new.expires_at[:10] >= first.expires_at[:10] > new.created_at[:10]


def test_a_lost_researchers_link_is_recovered_and_other_roles_are_spared(cli):
    lost, rating = (cli(f"invite Ada --role {role}") for role in ("researcher", "rater"))
    assert "several roles" in cli("reissue Ada", 2)
    found = cli("reissue Ada --role researcher")
    assert [bool(holder(link)) for link in (lost, rating, found)] == [False, True, True]
    assert cli("revoke Ada --json") == {"revoked": 2}
    assert (holder(rating), holder(found)) == (None, None)


def test_links_carry_the_public_address(cli, study):
    links.set_address(study, "https://example.org/a/b/")
    assert cli("invite A --role rater").startswith("https://example.org/a/b/join#")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("invite A --role rater --days 0", "more than 0"),
        ("invite A --role rater --days nan", "more than 0"),
        ("invite A --role rater --max-cost 1", "Only a chair"),
        ("invite A --role chair --judge local/x --max-cost 1", "price"),
        ("serve --url example.org", "not an address"),
        ("reissue Nobody", "Nobody in this study"),
        ("withdraw Nobody", "Nobody in this study"),
        ("backup --to study.db", "exists already"),
        ("backup --to no/such.db", "Cannot create"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(cli, study, vendor, command, cause):
    assert cause in cli(command, 2)
    assert (study.people.invitations(), study.actions.all()) == ([], [])


def test_a_backup_is_one_moment_of_a_study_that_is_being_written(cli, study, path):
    begun, done = threading.Event(), threading.Event()

    def write():
        with Study.open(path) as own:
            while not done.is_set():
                with own.writing():
                    own.actions.add("writer", "one")
                    own.actions.add("writer", "two")
                begun.set()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        begun.wait()
        copies = [study.back_up(path.with_name(f"{n}.db")) for n in range(5)]
    finally:
        done.set()
        writer.join()
    for copy in [*copies, Path(cli("backup --json")["file"])]:
        assert copy.stat().st_mode & 0o077 == 0
        with Study.open(copy) as opened:
            written = [action.what for action in opened.actions.all() if action.who == "writer"]
            assert (opened.damage(), opened.id) == ([], study.id)
        assert written.count("one") == written.count("two") > 0


def test_the_doctor_finds_what_would_stop_a_study(cli, study, path, sastos, monkeypatch):
    def problems():
        return [c.name for c in examine(path) if c.status == "problem"]

    monkeypatch.setattr("annotation.actions.doctor.shipped", lambda: ["floods"])
    scripted_runs(study, sastos)
    path.chmod(0o600)
    assert cli("doctor --json")["ok"]
    cli("invite A --role chair --judge openai/gpt-4o")
    links.set_address(study, "http://example.org")
    path.chmod(0o644)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM questions")
        db.execute("INSERT INTO events SELECT id, 99, 'chair', 'move', '{}', '' FROM runs")
    assert problems() == ["study", "permissions", "runs", "model openai/gpt-4o", "address"]
    cli("doctor", 1)
    cli("doctor --study missing.db", 1)
    assert not Path("missing.db").exists()


def test_a_researchers_new_link_stops_their_last(study, cli):
    links = [cli("service --as Rhea --json")["link"] for _ in range(2)]
    assert [bool(study.people.holder(link.rpartition("#")[2])) for link in links] == [False, True]
