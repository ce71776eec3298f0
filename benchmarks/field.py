"""A served study, and stand-ins for people who send what the pages send."""

import random
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import httpx2

from annotation.actions.desk import Role
from annotation.exchange.texts import ImportedText, import_texts
from annotation.people.links import chair_grant, invite
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.scenarios import load_scenario
from annotation.study import Study

PENHOLDER = str(Path(sys.executable).with_name("penholder"))
SERVE = (PENHOLDER, "serve", "--port")
BARE = (
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_page.py"))),
    *("--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
    "--server.port",
)

#: Answers after which the page asks for more items.
_BETWEEN_DEALS = 3
_VERBS = ("notes", "is concerned at", "deplores", "condemns")


class Served:
    """A server in a folder. Its command is given a free port as its last argument."""

    def __init__(self, folder: Path, command: Sequence[str] = SERVE) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*command, str(self.port)]
        self._folder = folder

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(  # noqa: S603
            self._command, cwd=self._folder, stdout=quiet, stderr=quiet
        )
        while not _listening(self.port):
            if self._process.poll() is not None:
                sys.exit("The server did not start.")
            time.sleep(0.05)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def add_round(study: Study, **design: Any) -> None:
    """An hour's round of one-question passages, from 200 drafts of 20 paragraphs."""
    drafts = [
        "\n\n".join(
            f"{n}. The Council {_VERBS[n % 4]} event {n} of draft {d}." for n in range(1, 21)
        )
        for d in range(200)
    ]
    loose = [ImportedText(str(n), draft) for n, draft in enumerate(drafts)]
    import_texts(study, load_scenario("sastos"), loose)
    plan = Design(questions=("condemnation",), whole=1, practice=False, **design)
    open_round(study, plan_round(study, plan), "show")


def link_for(study: Study, name: str, role: Role, url: str | None = None) -> str:
    grant = chair_grant(study, judge="phrases") if role is Role.CHAIR else None
    return invite(study, name, role, url, grant)


class Visitor:
    """Like a page, it sends a thing again until the server says that it is saved."""

    def __init__(self, study: Study, url: str, name: str, role: Role) -> None:
        token = link_for(study, name, role).rpartition("#")[2]
        self.person = str(study.people.pseudonym_of(name))
        self.luck = random.Random(name)  # noqa: S311
        self.failures = 0
        self._route = "rater/save" if role is Role.RATER else "seat/save"
        self._since: str | None = None
        #: What the study last said of each slot.
        self.slots: dict[str, Any] = {}
        headers = {"X-Penholder-As": self.person}
        self._client = httpx2.Client(base_url=f"{url}/api/", headers=headers, timeout=20)
        self.call("join", {"token": token})

    def call(self, route: str, body: Mapping[str, Any] | None = None) -> Any:
        while True:
            try:
                # A connection that the server has let go is no failure: a browser opens another.
                response = self._client.post(
                    route, json=body or {}, headers={"Connection": "close"}
                )
                if response.status_code < 500:
                    return response.raise_for_status().json()
            except httpx2.TransportError:
                pass
            self.failures += 1
            time.sleep(0.2)

    def save(self, *changes: Mapping[str, Any]) -> None:
        """With no change, it asks what is new, as an idle page does."""
        saved = self.call(self._route, {"since": self._since, "changes": changes})
        if saved["lost"] or saved["refused"]:
            sys.exit(f"The study lost or refused a change: {saved}")
        self._since = saved["latest"]
        self.slots |= {one["slot"]: one for one in saved["slots"]}

    def edit(self, slot: str, fields: Mapping[str, str], **more: Any) -> None:
        seen = self.slots.get(slot, {"revision": None, "fields": {}})
        before = {name: seen["fields"].get(name, "") for name in fields}
        change = {"id": uuid4().hex, "slot": slot, "base": seen["revision"], "before": before}
        self.save({**change, "fields": fields, **more})


class Rater(Visitor):
    def __init__(self, study: Study, url: str, name: str) -> None:
        super().__init__(study, url, name, Role.RATER)
        self.call("rater/consent", {"text": self.call("rater/worklist")["consent"]})
        #: Each acknowledged answer's note, which is its own, and its value.
        self.saved: dict[str, int] = {}
        self.seconds: list[float] = []
        self._due: list[tuple[str, int]] = []

    def answer(self) -> None:
        """The next open question. When all are answered, an earlier one again."""
        if not self._due:
            sheets = self.call("rater/worklist", {"more": True})["sheets"]
            asked = [(sheet, one["id"]) for sheet in sheets for one in sheet["item"]["questions"]]
            due = [(sheet, id_) for sheet, id_ in asked if id_ not in sheet["answers"]] or asked
            self._due = [
                (f"{sheet['item']['id']}/{id_}", sheet["wording"])
                for sheet, id_ in due[:_BETWEEN_DEALS]
            ]
        note, value, (slot, wording) = uuid4().hex, self.luck.randrange(2), self._due.pop(0)
        began = time.perf_counter()
        self.edit(slot, {"answer": str(value), "comment": note}, wording=wording, seconds=5)
        self.seconds.append(time.perf_counter() - began)
        self.saved[note] = value


def lost_and_doubled(study: Study, raters: Sequence[Rater]) -> tuple[int, int]:
    stored = [(r.asking.rater, r.answer.comment, r.answer.value) for r in study.ratings.history()]
    given = {(rater.person, *answer) for rater in raters for answer in rater.saved.items()}
    own = [one for one in stored if one in given]
    return len(given - set(own)), len(own) - len(set(own))
