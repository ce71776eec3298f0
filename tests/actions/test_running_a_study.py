"""Keys, the roster, the service and the rehearsal."""

import shlex
import shutil
import socket
import stat
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from annotation.actions import keys as actions
from annotation.actions.people import invite_person
from annotation.actions.protocol import freeze_protocol, save_protocol
from annotation.actions.rehearsal import rehearse
from annotation.core.errors import InputError, StudyError
from annotation.exchange.bundle import BUNDLE, export
from annotation.llm import keys, providers
from annotation.reports import report_files
from annotation.reports.as_json import report_json
from annotation.reports.document import document
from annotation.study import Study
from annotation.study.people import Role
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import (
    bring,
)
from tests.vendor_server import KEYS

# ruff: noqa: F811

BY = "a test"
VARIABLES = dict(zip(("anthropic", "google", "openai", "openrouter"), KEYS, strict=True))


@pytest.mark.parametrize("provider", VARIABLES)
def test_a_key_is_kept_only_if_it_works_and_the_environment_wins(
    study, vendor, monkeypatch, cli, provider
):
    key = KEYS[VARIABLES[provider]]
    monkeypatch.delenv(VARIABLES[provider])
    for wrong, cause in (("a-wrong-key", "does not know it"), ("two words", "not a key")):
        with pytest.raises(InputError, match=cause):
            actions.keep_key(study, BY, provider, wrong)
    assert not keys.file_of(study.path).exists()
    actions.keep_key(study, BY, provider, f'"{key}"\n')
    assert stat.S_IMODE(keys.file_of(study.path).stat().st_mode) == 0o600
    assert cli(f"doctor --model {provider}/any --json")["checks"][-1]["status"] != "problem"
    assert key in " ".join(vendor.trials[0].headers.values())
    assert providers.without_keys(f"bad {key}") == "bad [key]"
    left = [
        Path(cli("backup --json")["file"]).read_bytes(),
        *export(study, "csv").values(),
        cli("log").encode(),
    ]
    assert not any(key.encode() in one for one in left)

    monkeypatch.setenv(VARIABLES[provider], "from-the-environment")
    assert providers.access(provider).key == "from-the-environment"
    actions.remove_key(study, BY, provider)
    assert keys.kept() == {}


@pytest.mark.slow
def test_the_service_keeps_the_study_up_and_a_week_of_backups(cli, tmp_path, monkeypatch):
    folder = tmp_path / 'my "100%" $study'
    folder.mkdir()
    file = shlex.quote(str(folder / "Main study.db"))
    found = cli(f"service --as Me --study {file} --json")
    assert ("/join#" in found["link"], len(found["files"])) == (True, 3)
    assert {"Restart=always", "KillMode=process"} < {*Path(found["files"][0]).read_text().split()}
    [line] = [
        one
        for one in Path(found["files"][1]).read_text().splitlines()
        if one.startswith("ExecStart=")
    ]
    for _ in range(2):
        subprocess.run(
            shlex.split(line.partition("=")[2].replace("%%", "%").replace("$$", "$")), check=True
        )
    assert len(list(folder.glob("*.backup-*day.db"))) == len(list(folder.glob("*.backup-*"))) == 1
    if shutil.which("systemd-analyze"):
        subprocess.run(["systemd-analyze", "verify", *found["files"]], check=True)

    assert "not a domain" in cli("serve --domain 'a.org {'", 2)
    monkeypatch.setenv("PATH", "")
    assert "sudo apt install caddy" in cli("serve --domain study.example.org", 2)
    assert not Path("study.db").exists()


def test_a_domain_is_refused_if_either_of_caddys_ports_is_taken(cli, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free = probe.getsockname()[1]
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        monkeypatch.setattr("annotation.cli.hosting._WEB_PORTS", (free, taken))
        said = cli(f"serve --domain study.example.org --port {free}", 2)
    assert f"listens on port {taken}, which Caddy needs" in said
    assert not Path("study.db").exists()


@pytest.mark.slow
def test_a_rehearsal_follows_the_protocol_is_marked_and_cannot_enter_a_study(study, tmp_path):
    plan = {
        "players": ["openai/gpt-6.1-sol", "google/gemini-4-argon"],
        "judges": "anthropic/claude-sonnet-5-5",
    }
    questions = {
        "people": {"against": "openai/gpt-6.1-sol"},
        "change": {"options": {"ask": True}},
        "judge": None,
    }
    more = {
        "runs": 4,
        "chairs": 2,
        "raters": 2,
        "cases": "tariffs",
        "about": {"researchers": "Ada Example"},
    }
    save_protocol(study, BY, plan | more | {"questions": questions})
    freeze_protocol(study, BY)
    file, planted = rehearse(study, study.path)
    assert ("planted error" in planted, study.runs.all()) == (True, [])
    assert not any(word in file.read_bytes() for word in (b"Ada Example", b"gpt-6.1", b"sonnet"))
    with Study.open(file) as rehearsal:
        found = report_json(rehearsal)
        assert (found["simulated"], found["departures"]) == (True, [])
        assert not any("cannot be answered" in one["summary"] for one in found["answers"])
        assert all(
            "simulated" in name.lower()
            for pair in rehearsal.people.real_names().items()
            for name in pair
        )
        short = replace(document(rehearsal), supplement=())
        for name, data in report_files.bundle(short).items():
            assert name.endswith(".png") or b"Simulated" in data, name
        exported = {
            **export(rehearsal, "csv"),
            **export(rehearsal, "xlsx"),
            **export(rehearsal, "jsonl"),
        }
        with pytest.raises(InputError, match="rehearsal"):
            invite_person(rehearsal, BY, "A real person", Role.RATER)
    lines = exported["ratings.csv"].decode("utf-8-sig").splitlines()
    exported["unmarked.csv"] = "\n".join(line.partition(",")[2] for line in lines).encode()
    for name in (BUNDLE, "ratings.csv", "items.csv", "ratings.jsonl", "study.xlsx", "unmarked.csv"):
        (tmp_path / name).write_bytes(exported[name])
        with pytest.raises(InputError, match="nothing simulated may enter"):
            bring(study, tmp_path / name)


def test_a_rehearsal_never_replaces_a_real_study(study, tmp_path):
    study.save_as(tmp_path / "study.rehearsal.db")
    with pytest.raises(StudyError, match="no rehearsal"):
        rehearse(study, study.path)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["harbour", "price", "phone-plan"])
def test_the_other_games_can_be_rehearsed(study, scenario):
    judges = [] if scenario == "price" else ["phrases"]
    aim = {"spread": 0.2}
    given = {
        "scenario": scenario,
        "players": "local/qwen",
        "judges": judges,
        "runs": 2,
        "chairs": 2,
        "raters": 1,
        "rater_minutes": 10,
    }
    save_protocol(study, BY, given | {"questions": {"people": aim}})
    with Study.open(rehearse(study, study.path)[0]) as rehearsal:
        assert {one["kind"] for one in report_json(rehearsal)["league"]} == {"people", "model"}
