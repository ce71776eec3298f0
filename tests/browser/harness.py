"""A real server, and what people do on its pages."""

import socket
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from annotation.actions.desk import Role
from annotation.reports.progress import is_blank
from annotation.study import Study
from annotation.study.file import FOR_NEGOTIATION, PURPOSE
from annotation.web.pages import GROUPS
from tests.forks import Forked
from tests.support import link_for


class Server:
    """A forked `penholder serve`, or else a cold `command`, to which the port is appended."""

    def __init__(self, path, command=None, options=(), arguments=("serve",), **popen):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.path, self.command, self.options, self.popen = path, command, options, popen
        self.arguments = arguments
        self.url = f"http://localhost:{self.port}"
        self.log = path.with_name("server.log")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        port, folder = str(self.port), self.path.parent
        if self.command:
            with self.log.open("a") as log:
                self.process = subprocess.Popen(
                    [*self.command, port], cwd=folder, stdout=log, stderr=log, **self.popen
                )
        else:
            arguments = [*self.arguments, "--port", port, *self.options]
            self.process = Forked(arguments, folder, self.log, self.log)
        # Only a socket is opened, so that a test's own request is the first that the server sees.
        for _ in range(1200):
            assert self.process.poll() is None, self.log.read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        self.kill()
        raise TimeoutError(self.log.read_text())

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restore(self, backup):
        self.kill()
        go_back_to(backup, self.path)
        self.start()

    def link(self, name, role):
        """A study that is still blank is taken for a negotiation, as most tests want."""
        with Study.open(self.path) as study:
            if role == "researcher" and is_blank(study):
                study.set(PURPOSE, FOR_NEGOTIATION)
            return link_for(study, name, Role(role), self.url)


def go_back_to(backup, path):
    """Restore a study in place, since the test itself holds it open."""
    with closing(sqlite3.connect(backup)) as copy, closing(sqlite3.connect(path)) as live:
        copy.backup(live)


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def visit(page, name, groups=GROUPS):
    """Go to the page in `pages/NAME.py` by the menu."""
    group = next(group for group, pages in groups.items() if name in pages)
    menu, title = page.get_by_role("navigation"), groups[group][name]
    if group:
        menu.get_by_role("button", name=group, exact=True).click()
        page.get_by_role("menuitem", name=title, exact=True).click()
    else:
        menu.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()


def type_names(page, role, names):
    """On the page of that role, which is left open."""
    visit(page, "people" if role == "researcher" else f"{role}s")
    box, opener = (
        page.get_by_role("textbox", name="Names"),
        page.get_by_text(f"Invite {role}s", exact=True),
    )
    expect(opener).to_be_visible()
    if opener.locator("xpath=ancestor::details").get_attribute("open") is None:
        opener.click()
    box.fill(names)
    box.press("Control+Enter")
    expect(page.get_by_text("The list was read as")).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()


def link_of(page, name):
    return page.locator("[class*=st-key-row-]", has_text=name).locator("code").inner_text()


def draft_box(page):
    return page.get_by_role("textbox", name="Draft", exact=True)


def saved(page):
    expect(page.locator(".root .status")).to_have_text("Saved")


def send_draft(page, number, draft, forecast="Likely"):
    expect(page.locator("[aria-current=step]")).to_have_text(f"Draft {number}")
    draft_box(page).fill(draft)
    page.get_by_label("Changes made").fill("Private note on changes.")
    page.get_by_label("Outstanding issues").fill("Private note on issues.")
    page.get_by_label(forecast).check()
    page.locator("button.send").click()
    button(page, "Yes, send it").click()
    expect(page.locator("dialog")).to_have_count(0)


def take_chair(page, link):
    page.goto(link)
    for name in ("I agree", "Continue", "Skip it and take the chair"):
        button(page, name).click()


def declare(page, answer="No"):
    page.get_by_label(answer, exact=True).check()
    button(page, "See the vote").click()
    expect(page.get_by_role("region", name="The vote")).to_be_visible()


def begin_rating(page, link):
    page.goto(link)
    button(page, "I agree").press("Enter")
    button(page, "Continue").press("Enter")
    button(page, "Start rating").press("Enter")
    expect(page.locator("[data-question]")).to_be_visible()


_DESK = """(root) => {
  const desk = root.querySelector("[data-item]");
  if (!desk) return /Thank you|still to answer/.test(root.innerText) ? { over: true } : null;
  const { question } = desk.querySelector("[data-question]").dataset;
  const levels = desk.querySelectorAll("button.level").length - 1;
  const practice = desk.querySelector("h1").textContent.startsWith("Practice");
  return { item: desk.dataset.item, question, levels, practice };
}"""


def _desk(page):
    while not (found := page.locator(".root").evaluate(_DESK)):
        page.locator("[data-item], .narrow .status").wait_for(state="attached")
    return None if found.get("over") else found


def on_screen(page):
    """The showing and the question that an answer would go to, or None at the end."""
    desk = _desk(page)
    return desk and (desk["item"], desk["question"])


def rate_everything(page, choose, enter=None):
    """Answer with choose(showing, question) until the end, by keys unless `enter` is given."""
    given = {}
    while desk := _desk(page):
        place = desk["item"], desk["question"]
        assert place not in given
        given[place] = choose(*place) % desk["levels"]
        if enter:
            enter(given[place])
        else:
            page.keyboard.press(str(given[place]))
        if desk["practice"]:
            page.keyboard.press("Enter")
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    return given


def select(box, option):
    """A list closes when the page moves under it, as one that is still being drawn does."""
    for _ in range(10):
        box.click()
        with suppress(PlaywrightTimeout):
            return box.page.get_by_role("option", name=option).first.click(timeout=3_000)
        box.page.keyboard.press("Escape")
    raise AssertionError(f"There is no option '{option}'.")


def stored_answers(study, name):
    """A person's present answers, keyed as `rate_everything` keys them."""
    ids = {question.hash: question.id for question in study.snapshots.questions()}
    tasks = {
        (t.item, t.asking): t.id for t in study.tasks.of_rater(study.people.pseudonym_of(name))
    }
    return {
        (tasks[r.item, r.asking], ids[r.question]): r.answer
        for r in study.ratings.current()
        if (r.item, r.asking) in tasks
    }
