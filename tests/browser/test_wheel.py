import os
import re
import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.browser.harness import Server, button, take_chair
from tests.support import ROOT


def test_the_wheel_runs_the_demo_of_every_game_in_an_empty_folder(new_page, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site, empty = tmp_path / "site", tmp_path / "empty"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    empty.mkdir()
    own = ROOT / "annotation" / "reports" / "site"
    assert [p for p in own.glob("[st]*/*") if not (site / p.relative_to(ROOT)).exists()] == []
    program = "from annotation import cli, core; print(core.files.HOME, flush=True); cli.main()"
    command = (sys.executable, "-c", program, "demo", "--port")

    with Server(empty / "study.db", command, env=os.environ | {"PYTHONPATH": str(site)}) as server:
        printed = server.log.read_text()
        assert printed.startswith(str(site))
        links = dict(re.findall(r"(\w+) +(http\S+)", printed))
        page = new_page()
        page.goto(links["rater"])
        expect(button(page, "I agree")).to_be_visible()
        take_chair(page, links["chair"])
        expect(page.get_by_text("You are Secretary-General")).to_be_visible()
        for game, begin, shown in [
            ("deal", "Take your seat", "Your package"),
            ("price", "Start bargaining", "Episode 1 of 12"),
            ("delegate", "Take the case", "The terms on the table"),
        ]:
            page.goto(links[game])
            button(page, begin).click()
            expect(page.get_by_text(re.compile(f"^{shown}")).last).to_be_visible()
        page.goto(links["researcher"])
        expect(page.get_by_text("Scripts have finished 60 runs")).to_be_visible()
        expect(page.get_by_text("Deploy")).to_have_count(0)
