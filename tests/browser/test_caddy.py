"""`serve --domain`, with the real Caddy and its local authority, on loopback."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import time

import httpx2
import psutil
import pytest

from annotation.actions.desk import Role
from tests.browser.harness import Server, draft_box, saved, take_chair
from tests.support import PENHOLDER, link_for


def test_one_command_serves_with_tls_and_doctor_fetches_it(browser, new_page, study, path):
    if not shutil.which("caddy"):
        (pytest.fail if os.environ.get("PENHOLDER_REQUIRE_BROWSER") else pytest.skip)("no caddy")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        domain = f"localhost:{probe.getsockname()[1]}"
    own = os.environ | dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(path.parent))
    root = path.parent / "caddy/pki/authorities/local/root.crt"

    def doctor(**more):
        done = subprocess.run(
            [PENHOLDER, "doctor", "--json"],
            cwd=path.parent,
            env=own | more,
            capture_output=True,
            check=False,
        )
        return next(c for c in json.loads(done.stdout)["checks"] if c["name"] == "address")

    server = Server(
        path, (PENHOLDER, "serve", "--as", "Ada Example", "--domain", domain, "--port"), env=own
    )
    server.start()
    children = psutil.Process(server.process.pid).children()
    try:
        for _ in range(100):
            if root.exists() and (found := doctor(SSL_CERT_FILE=str(root)))["status"] == "ok":
                break
            time.sleep(0.2)
        assert "answers with this study" in found["detail"]
        assert "CERTIFICATE_VERIFY_FAILED" in doctor()["detail"]
        front = httpx2.get(
            f"https://{domain}/results", verify=ssl.create_default_context(cafile=root)
        )
        assert front.headers["content-encoding"] in {"gzip", "zstd"}

        researcher, chair = (new_page(ignore_https_errors=True) for _ in range(2))
        researcher.goto(next(word for word in server.log.read_text().split() if "/join#" in word))
        researcher.get_by_text("What is this study for?").wait_for()
        take_chair(chair, link_for(study, "A chair", Role.CHAIR, None))
        draft_box(chair).fill("We note")
        saved(chair)
        assert chair.url == f"https://{domain}/chair"
    finally:
        server.process.terminate()
        server.process.wait(30)
    assert (len(children), [one for one in children if one.is_running()]) == (2, [])
    assert doctor()["status"] == "note"

    # Whatever outlived a kill would hold the ports, and the service could never restart.
    server.start()
    children = psutil.Process(server.process.pid).children()
    server.process.kill()
    server.process.wait(30)
    deadline = time.monotonic() + 60
    while any(map(is_alive, children)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert [is_alive(one) for one in children] == [False, False]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
