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

from annotation.desks.access import Role
from annotation.exchange.texts import Loose, import_texts
from annotation.links import invite
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.scenarios import load_scenario
from annotation.study import Study

PENHOLDER = str(Path(sys.executable).with_name("penholder"))
SERVE = (PENHOLDER, "serve", "--port")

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
    loose = [Loose(str(n), draft) for n, draft in enumerate(drafts)]
    import_texts(study, load_scenario("sastos"), loose)
    plan = Design(questions=("condemnation",), whole=1, practice=False, **design)
    open_round(study, plan_round(study, plan))


class Visitor:
    """Like a page, it sends a thing again until the server says that it is saved."""

    def __init__(self, study: Study, url: str, name: str, role: Role) -> None:
        token = invite(study, name, role).rpartition("#")[2]
        self.person = str(study.people.pseudonym_of(name))
        self.luck = random.Random(name)  # noqa: S311
        self.failures = 0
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


class Rater(Visitor):
    def __init__(self, study: Study, url: str, name: str) -> None:
        super().__init__(study, url, name, Role.RATER)
        self.call("rater/consent", {"text": self.call("rater/worklist")["consent"]})
        #: Each acknowledged answer's note, which is its own, and its value.
        self.saved: dict[str, int] = {}
        self.seconds: list[float] = []
        self._due: list[dict[str, Any]] = []

    def answer(self) -> None:
        """The next open question. When all are answered, an earlier one again."""
        if not self._due:
            sheets = self.call("rater/worklist", {"more": True})["sheets"]
            asked = [(sheet, one["id"]) for sheet in sheets for one in sheet["item"]["questions"]]
            due = [(sheet, id_) for sheet, id_ in asked if id_ not in sheet["answers"]] or asked
            self._due = [
                {"task": sheet["item"]["id"], "wording": sheet["wording"], "question": id_}
                for sheet, id_ in due[:_BETWEEN_DEALS]
            ]
        note, value = uuid4().hex, self.luck.randrange(2)
        given = {"answer": {"value": value, "comment": note}, "seconds": 5, "submission": note}
        began = time.perf_counter()
        self.call("rater/answer", self._due.pop(0) | given)
        self.seconds.append(time.perf_counter() - began)
        self.saved[note] = value


def lost_and_doubled(study: Study, raters: Sequence[Rater]) -> tuple[int, int]:
    stored = [(r.asking.rater, r.answer.comment, r.answer.value) for r in study.ratings.history()]
    given = {(rater.person, *answer) for rater in raters for answer in rater.saved.items()}
    own = [one for one in stored if one in given]
    return len(given - set(own)), len(own) - len(set(own))
