"""A real server, and what people do on its pages."""

import socket
import subprocess
import time

from playwright.sync_api import expect

from annotation.desks.access import Role, invite
from annotation.study import Study
from tests.support import PENHOLDER


class Server:
    def __init__(self, path, command=(PENHOLDER, "serve", "--port"), **popen):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.path, self.command, self.popen = path, command, popen
        self.url = f"http://localhost:{self.port}"
        self.log = path.with_name("server.log")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("a") as log:
            command = [*self.command, str(self.port)]
            self.process = subprocess.Popen(
                command, cwd=self.path.parent, stdout=log, stderr=log, **self.popen
            )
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

    def link(self, name, role):
        with Study.open(self.path) as study:
            return invite(study, name, Role(role), self.url)


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def draft_box(page):
    return page.get_by_role("textbox", name="Draft", exact=True)


def saved(page):
    expect(page.locator(".root").get_by_role("status")).to_have_text("Saved")


def send_draft(page, number, draft, forecast="Likely"):
    expect(page.locator("[aria-current=step]")).to_have_text(f"Draft {number}")
    draft_box(page).fill(draft)
    page.get_by_label("Changes made").fill("Private note on changes.")
    page.get_by_label("Outstanding issues").fill("Private note on issues.")
    page.get_by_label(forecast).check()
    page.locator("button.send").click()
    button(page, "Yes, send it").click()
    expect(page.locator("dialog")).to_have_count(0)


def rate_item(page, choose):
    """Answer each question on the screen with choose(item, question), and move on."""
    item = page.locator("[data-item]").get_attribute("data-item")
    given = {}
    for card in page.locator("[data-question]").all():
        question = card.get_attribute("data-question")
        radios = card.get_by_role("radio")
        given[item, question] = choose(item, question) % (radios.count() - 1)
        radios.nth(given[item, question]).check()
    saved(page)
    button(page, "Next").click()
    expect(page.locator(f'[data-item="{item}"]')).to_have_count(0)
    return given


def rate_everything(page, choose):
    button(page, "Start rating").click()
    given = {}
    while page.locator("[data-item]").count():
        given |= rate_item(page, choose)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    return given
