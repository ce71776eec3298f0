"""Write the real output into `docs/commands.md`, and take the pictures for the guide.

python -m tests.manual
"""

import io
import os
import re
import shlex
import tempfile
import textwrap
from contextlib import chdir
from pathlib import Path

from PIL import Image
from typer.testing import CliRunner

from annotation.actions.drafts import begin_draft
from annotation.actions.protocol import save_protocol
from annotation.cli import app
from annotation.rating import rulings
from annotation.scenarios import load_scenario
from annotation.study import Study
from benchmarks.chromium import chromium
from benchmarks.tuning import RULE, Models, audited
from tests.browser.harness import Server, button, select, type_names, visit
from tests.games.statement.crises import port
from tests.support import DRAFTS, ROOT, rater_desk, work_through
from tests.vendor_server import VendorServer, environment

LINES, WIDTH = 5, 110
FILES = {
    "draft.txt": DRAFTS[2],
    "drafts/d0.txt": DRAFTS[0],
    "ratings.csv": "item,rater,attribution\nd0,Envoy,1\nd0,Consul,2\n",
    "guidance.yaml": f"sanctions:\n  advice: {RULE}\n",
}


def with_real_output(page, folder, vendor):
    """Run in `folder`, which is the present one."""
    for name, content in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)

    def block(found):
        words = [_filled(word) for word in shlex.split(found[1])]
        if words == ["agreement"]:
            vendor.script = Models()
            with Study.open("study.db") as study:
                audited(study, 10)
        if words == ["ruling", "list"]:
            with Study.open("study.db") as study:
                for name in "AB":
                    work_through(rater_desk(study, f"Simulated {name}"), lambda _: 2)
        shown = _shortened(_output(words, folder).replace(f"{folder}/", ""))
        return f"```console\n$ penholder {found[1]}\n{shown}\n```"

    return re.sub(r"```console\n\$ penholder (.*?)\n.*?```", block, page, flags=re.DOTALL)


def _output(words, folder):
    if words[0] == "serve":
        with Server(folder / "study.db", arguments=words) as server:
            return (
                server.log.read_text().partition("Ctrl-C.")[0].replace(str(server.port), "8501")
                + "Ctrl-C."
            )
    done = CliRunner().invoke(app, words, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout or done.output


def _shortened(output):
    """No link's token is printed, though it would open nothing."""
    lines = re.sub(r"#[0-9a-f]{48}", "#…", output).strip("\n").splitlines()
    wrapped = [
        part
        for line in filter(str.strip, lines)
        for part in (
            [line[:WIDTH].rstrip()]
            if re.search(r"\S   |─|^  sudo", line)
            else textwrap.wrap(line, WIDTH)
        )
    ]
    return "\n".join([*wrapped[:LINES], *["…"] * (len(wrapped) > LINES)])


def _filled(word):
    if word not in {"TEXT", "ITEM", "RULING", "OTHER", "RUN"}:
        return word
    with Study.open("demo.db" if word == "RUN" else "study.db") as study:
        if word == "RUN":
            return next(run.id for run in study.runs.all() if run.scenario == "cloud-storage")
        if word == "OTHER":
            example, who = (
                rulings.Example(1, words="We note it."),
                study.people.pseudonym_of("Your name"),
            )
            rulings.propose(
                study,
                load_scenario("sastos"),
                who,
                "condemnation",
                "To note is to react.",
                [example],
            )
        if word in {"RULING", "OTHER"}:
            return str(study.proposals.all()[-1].trial)
        rated = study.ratings.by_panel()
        return rated[0].item if word == "ITEM" else study.items.all()[0].text_id


def pictures(folder):
    def take(name, start=None, height=620):
        page.wait_for_timeout(2_500)
        top = start.bounding_box()["y"] - 20 if start else 0
        shot = page.screenshot(clip={"x": 0, "y": top, "width": 1200, "height": height})
        Image.open(io.BytesIO(shot)).quantize(64).save(ROOT / "docs" / f"{name}.png", optimize=True)

    plan = {
        "players": ["openai/gpt-6.1-sol", "google/gemini-4-argon"],
        "judges": "anthropic/claude-sonnet-5-5",
    }
    with (
        Study.open(folder / "pictured.db", create=True) as study,
        Server(study.path, arguments=("serve", "--study", str(study.path))) as server,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1200, "height": 2400})
        page.goto(server.link("Your name", "researcher"))
        button(page, "Rehearse the study").wait_for()
        take("home")
        button(page, "Rehearse the study").click()
        page.get_by_text("planted error").wait_for(timeout=180_000)
        visit(page, "results")
        take("results", height=900)
        visit(page, "agreement")
        take("judge", height=800)
        button(page, "Back to my study").click()
        save_protocol(study, "the manual", plan)
        visit(page, "protocol")
        take("protocol", page.get_by_role("heading", name="Do people beat the models?"), 370)
        type_names(page, "chair", "A. Example, a.example@example.org\nB. Example")
        page.get_by_role("textbox", name="Judge").fill(plan["judges"])
        button(page, "Make personal links").click()
        page.get_by_text("Not yet opened").wait_for()
        take("roster", page.locator("[class*=st-key-row-]").first, 350)
        draft = begin_draft(study, "the manual", port())
        page.goto(f"{server.url}/scenarios?draft={draft}&section=Members")
        select(page.get_by_role("combobox", name="Member", exact=True), "Brund")
        take("studio", page.get_by_role("heading", name="The port"), 790)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, VendorServer() as server, chdir(scratch):
        os.environ |= environment(server.url)
        manual = ROOT / "docs" / "commands.md"
        manual.write_text(with_real_output(manual.read_text(), Path(scratch), server))
        pictures(Path(scratch))
