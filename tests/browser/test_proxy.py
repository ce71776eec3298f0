"""The hosting guide, followed: its own nginx site, with TLS, under a sub-path."""

import os
import re
import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from annotation.actions.desk import Role
from annotation.play import driver
from tests.browser.harness import (
    Server,
    begin_rating,
    declare,
    draft_box,
    rate_everything,
    saved,
    send_draft,
    stored_answers,
    take_chair,
    type_names,
)
from tests.support import DRAFTS, ROOT, link_for, scripted_runs

CERTIFICATE = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture
def hosted(browser, study, path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if nginx is None:
        (pytest.fail if os.environ.get("PENHOLDER_REQUIRE_BROWSER") else pytest.skip)("no nginx")
    folder = path.parent
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = Server(path, options=["--url", f"https://localhost:{port}/chair-study"])
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run([*CERTIFICATE.split(), *files], cwd=folder, check=True, capture_output=True)
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]
    site = site.replace(":8501", f":{server.port}").replace("/etc/ssl/study", str(folder))
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
    places = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}"
        f"http {{ access_log access.log; {places} {site} }}"
    )
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as proxy:
        try:
            with server:
                yield server
        finally:
            proxy.kill()


def test_people_rate_and_chair_from_a_link_alone_across_a_restart(
    hosted, new_page, study, path, sastos
):
    scripted_runs(study, sastos, queue=True)
    sent = {role: link_for(study, f"A {role}", role, None) for role in Role}
    pages = {role: new_page(ignore_https_errors=True) for role in Role}
    chair, rater, researcher = pages[Role.CHAIR], pages[Role.RATER], pages[Role.RESEARCHER]
    take_chair(chair, sent[Role.CHAIR])
    send_draft(chair, 1, DRAFTS[0])
    begin_rating(rater, sent[Role.RATER])

    hosted.kill()
    draft_box(chair).fill(DRAFTS[1])
    rater.keyboard.press("0")
    for page in (chair, rater):
        expect(page.get_by_text("Not saved yet.")).to_be_visible()
    hosted.start()
    saved(chair)
    saved(rater)

    chair.reload()
    expect(draft_box(chair)).to_have_value(DRAFTS[1])
    for number in (2, 3):
        send_draft(chair, number, DRAFTS[number - 1])
    declare(chair)
    [run] = study.runs.played_by(study.people.pseudonym_of("A chair"))
    assert [one.draft for one in driver.replay(study, run.id).state.submissions] == DRAFTS
    given = rate_everything(rater, lambda *_: 1)
    assert len(stored_answers(study, "A rater")) == len(given) + 1

    researcher.goto(sent[Role.RESEARCHER])
    type_names(researcher, "rater", "Another")
    researcher.get_by_role("button", name="Make personal links").click()
    expect(researcher.get_by_text(f"{study.address}/join#")).to_be_visible()

    assert rater.request.get(sent[Role.RATER].replace("#", "%23")).ok
    logs = "".join(log.read_text() for log in path.parent.glob("*.log"))
    assert "/chair-study/api/rater/save" in logs
    assert "Traceback" not in logs
    for role, page in pages.items():
        assert sent[role].rpartition("#")[2] not in logs + page.url
        [cookie] = [c for c in page.context.cookies() if c["name"].startswith("penholder")]
        assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (
            True,
            True,
            "/chair-study",
        )
