"""The manual's commands run, page by page and in order, and its links lead somewhere."""

import importlib
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import yaml
from openpyxl import Workbook, load_workbook

from annotation.actions.example import example_files
from annotation.actions.tuning import write_guide
from annotation.cli import app
from annotation.core.errors import InputError
from annotation.questions import asked
from annotation.questions.catalogue import catalogue
from annotation.scenarios import load_scenario
from annotation.study import Study
from benchmarks.tuning import Models, audited
from tests.browser.harness import Server
from tests.cli.test_commands import cli  # noqa: F401
from tests.exchange.test_import import transcript
from tests.exchange.test_offline import filled
from tests.manual import with_real_output
from tests.people.chairs import judged_person
from tests.support import DRAFTS, ROOT

PAGES = {
    str(page.relative_to(ROOT)): page.read_text()
    for page in [
        ROOT / "README.md",
        ROOT / "CHANGELOG.md",
        ROOT / "benchmarks" / "README.md",
        ROOT / "exports" / "README.md",
        *sorted(ROOT.glob("docs/*.md")),
    ]
}
_RATINGS = [(f"d{n}", r, n % 4) for n in range(4) for r in ("A", "B", "gpt", "claude")]
#: The reader's own files.
FILES = {
    "consent.txt": "You may stop at any time.",
    "draft.txt": "We urge talks on wages.",
    "products.csv": "name,low,average,high\nKettle,20,25,30\n",
    "ratings.csv": "item,rater,value\n" + "".join(f"{i},{r},{v}\n" for i, r, v in _RATINGS),
    **{
        f"{folder}/d{n}.txt": f"{DRAFTS[n % 3]} Case {n}."
        for folder in ("drafts", "texts")
        for n in range(4)
    },
    **{name: data.decode() for name, data in example_files().items()},
}
_MODEL = "run sastos --player openai/gpt-6.1-sol --judge anthropic/claude-sonnet-5-5 --runs 1"
_SCRIPT = "run sastos --player script/careful --runs 1"
_ROUND = [_SCRIPT, "round open", "invite 'A. Rater' --role rater"]
#: The sections that assume a study of their own, and not the one that their page has built so far.
APART = {
    "docs/judges.md": ["Audit the judge", "Align the judge"],
    "docs/models.md": ["Batches", "A local server"],
    "docs/rounds.md": ["Offline rating"],
}
#: What a page or such a section takes for granted.
BEFORE = {
    "docs/importing.md": _ROUND,
    "docs/json.md": [_SCRIPT],
    "docs/judges.md: Audit the judge": [_MODEL],
    "docs/people.md": [_MODEL],
    "docs/results.md": [_SCRIPT],
    "docs/rounds.md": [_SCRIPT],
    "docs/rounds.md: Offline rating": _ROUND,
    "exports/README.md": [_SCRIPT, "export --to ."],
}


def walkthroughs():
    """Cut each page at the sections that begin a new study."""
    for page, text in PAGES.items():
        name = page
        for title in APART.get(page, ()):
            before, text = text.split(f"\n## {title}\n")
            yield name, before
            name = f"{page}: {title}"
        yield name, text


WALKTHROUGHS = dict(walkthroughs())


def blocks(text, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL)


def commands(text):
    lines = "".join(blocks(text, "sh")).splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def program(*words, cwd, **variables):
    found = shutil.which(words[0], path=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    done = subprocess.run(
        [found, *words[1:]],
        cwd=cwd,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
        timeout=180,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def shell(cli, tmp_path):  # noqa: F811
    def run(words):
        match words := words[words.index("penholder") :] if words[0] == "uv" else words:
            case ["penholder", "serve" | "demo", *_]:
                with Server(tmp_path / "study.db", arguments=words[1:]):
                    pass
            case ["penholder", "run", *rest] if {"--plan", "20", "72"} & set(rest):
                cli(shlex.join([*words[1:], "--runs", "1"]))
            case ["penholder", *rest]:
                cli(shlex.join(rest))
            case ["export", setting]:
                assert setting.partition("=")[0] in os.environ, "the loopback server stands in"
            case ["inspect", *_]:
                # The loopback server lacks the formats that Inspect prefers for these two.
                words = [re.sub("(openai|anthropic)/", "openai-api/local/", word) for word in words]
                program(
                    *words,
                    "--limit",
                    "1",
                    cwd=tmp_path,
                    INSPECT_LOG_DIR="logs",
                    INSPECT_DISPLAY="none",
                    LOCAL_API_KEY="none",
                    XDG_DATA_HOME=str(tmp_path),
                )
            case ["pip", "install", "."]:
                offline = ["--no-deps", "--no-index", "--no-build-isolation"]
                program(*words, *offline, "--target", str(tmp_path / "site"), cwd=ROOT)
            case ["make", "demo"]:
                make_demo(tmp_path)
            case ["make", "test" | "docs" as target]:
                wanted = {"test": "pytest", "docs": "mkdocs build --strict"}[target]
                assert wanted in program(*words, "--always-make", "--dry-run", cwd=ROOT)
            case _:
                pytest.fail(f"No test can run: {words}")

    return run


def make_demo(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = os.environ | {"PENHOLDER_STUDY": str(folder / "made.db")}
    command = [
        "make",
        "--assume-old=.venv/usable",
        "UV=",
        "demo",
        f"PORT={port}",
        f"BIN={Path(sys.executable).parent}",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        command, cwd=ROOT, env=variables, start_new_session=True, **pipes
    ) as make:
        try:
            assert any(f"Serving {folder}" in line for line in make.stdout)
        finally:
            os.killpg(make.pid, 9)


@pytest.mark.parametrize(
    "page", [p for p, t in WALKTHROUGHS.items() if commands(t) or blocks(t, "python")]
)
def test_a_pages_commands_run(page, shell, vendor, tmp_path):
    """Batches are cut to one run, and a loopback server stands in for every provider."""
    text = WALKTHROUGHS[page]
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs" / "published-study.yaml", tmp_path / "docs")
    for command in BEFORE.get(page, ()):
        shell(["penholder", *shlex.split(command)])
    for words in commands(text):
        prepare(words, tmp_path, text, vendor)
        shell(words)
    for program in blocks(text, "python"):
        exec(program, {})


def test_the_example_of_a_research_question_is_answered_as_printed(cli, tmp_path, monkeypatch):  # noqa: F811
    page = PAGES["docs/developing.md"]
    (tmp_path / "asked").mkdir()
    (tmp_path / "asked" / "bar.py").write_text(blocks(page, "python")[0])
    monkeypatch.setattr(asked, "__path__", [*asked.__path__, str(tmp_path / "asked")])
    catalogue.cache_clear()
    try:
        printed = [cli(shlex.join(words[1:])) for words in commands(page)]
        assert blocks(page, "text")[0] in printed[-1]

        (tmp_path / "plan.yaml").write_text("questions: {bar: {least: 0.8}}")
        cli("protocol plan.yaml --player script/careful --judge phrases --runs 2 --freeze")
        answers = {one["question"]: one for one in cli("report --json")["answers"]}
        assert answers["bar"]["summary"].endswith("No run has finished.")
        with Study.open(tmp_path / "study.db") as study:
            assert re.search(r">least<[^0-9]*>0\.8<", study.protocols.all()[0].document)
        cli("run")
        answers = {one["question"]: one for one in cli("report --json")["answers"]}
        assert answers["bar"]["summary"] == "Clearly above 80%, by the judge: nobody."
    finally:
        catalogue.cache_clear()
        sys.modules.pop(f"{asked.__name__}.bar", None)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("", "asked.toy must name"),
        (
            "from annotation.questions.asked.best import QUESTION as Best\n"
            "class QUESTION(Best): pass",
            "both have the key 'best'",
        ),
    ],
)
def test_a_slip_in_a_questions_file_is_named(tmp_path, monkeypatch, source, said):
    (tmp_path / "toy.py").write_text(source)
    monkeypatch.setattr(asked, "__path__", [*asked.__path__, str(tmp_path)])
    with pytest.raises(InputError, match=said):
        catalogue.__wrapped__()
    del sys.modules[f"{asked.__name__}.toy"]


def prepare(words, folder, text, vendor):
    """What the reader, or someone whom they invited, does between two commands."""
    match words[1:]:
        case ["tune"]:
            vendor.script = Models()
            with Study.open(folder / "study.db", create=True) as study:
                audited(study, 10)
                write_guide(study, "a test", None, yaml.safe_load(blocks(text, "yaml")[0]))
        case ["scenario", "check", "ferry"]:
            (folder / "ferry").mkdir(exist_ok=True)
            (folder / "ferry" / "scenario.yaml").write_text(blocks(text, "yaml")[0])
        case ["rejudge", "--people"]:
            with Study.open(folder / "study.db") as study:
                judged_person(study, "A stand-in", "openai/gpt-6.1-sol")
        case ["rejudge", "--rubric", name]:
            shutil.copytree(ROOT / "scenarios" / "sastos", folder / name)
        case ["import", "runs/"]:
            transcript(folder / "runs" / "one", load_scenario("sastos"))
        case ["import", "drafts/", "ratings.xlsx", *_]:
            book = Workbook()
            for row in [("item", "rater", "attribution"), ("d0", "A", 1), ("d0", "B", 2)]:
                book.active.append(row)
            book.save(folder / "ratings.xlsx")
        case ["import", "ratings.csv", *_]:
            (folder / "ratings.csv").write_text("item,Envoy,attribution\nd0,A,1\nd0,B,2\n")
        case ["import", "a.xlsx"]:
            filled(load_workbook(folder / "a.xlsx"), folder / "a.xlsx")


@pytest.mark.parametrize("page", PAGES)
def test_commands_named_in_prose_exist_with_those_flags(page):
    named = re.findall(r"`penholder ([^`]+)`", PAGES[page])
    if page == "docs/json.md":
        named += [
            c
            for row in re.findall(r"^\| (`.*?`) \|", PAGES[page].split("`S` is")[0], re.MULTILINE)
            for c in re.findall("`(.*?)`", row)
        ]
    for given in named:
        command, words = typer.main.get_command(app), given.split()
        while hasattr(command, "commands") and words and not words[0].startswith(("[", "-")):
            command = command.commands[words.pop(0)]
        flags = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", given)) <= flags, given


def test_every_command_and_benchmark_is_in_the_manual():
    for name, command in typer.main.get_command(app).commands.items():
        for full in [f"{name} {sub}" for sub in getattr(command, "commands", ())] or [name]:
            assert re.search(f"`{full}[ `]", PAGES["docs/json.md"]), full
            assert re.search(rf"^\$ penholder {full}\b", PAGES["docs/commands.md"], re.MULTILINE), (
                full
            )
    named = set(re.findall(r"python -m (benchmarks\.\w+)", PAGES["benchmarks/README.md"]))
    programs = {
        f"benchmarks.{f.stem}" for f in ROOT.glob("benchmarks/*.py") if "__main__" in f.read_text()
    }
    assert named == programs
    for name in named:
        importlib.import_module(name)


def test_the_examples_of_the_commands_still_begin_as_they_are_printed(
    vendor, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)

    def openings(text):
        return [
            re.sub(r"\S*([\d/]|\.xlsx)\S*", "", one.splitlines()[1]).split()[:2]
            for one in blocks(text, "console")
        ]

    page = PAGES["docs/commands.md"]
    assert openings(with_real_output(page, tmp_path, vendor)) == openings(page)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles
            ], anchor


@pytest.mark.parametrize(
    "term",
    ["alignment", "few-shot", "held-out split", "inter-rater", "preregistration", "scorer"],
)
def test_the_fields_terms_are_used_beyond_the_glossary(term):
    assert any(
        term in text.lower()
        for page, text in PAGES.items()
        if page.startswith("docs/") and page != "docs/index.md"
    )
