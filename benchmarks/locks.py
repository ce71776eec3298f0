"""Measure how long each action holds the write lock, for which every rater's answer would wait.

    python -m benchmarks.locks [--study FILE]

The study has 4,400 scripted runs, unless a copy of another is asked for. A figure is the CPU time
of an action's longest transaction. Storing an import and a withdrawal are shown and have no target.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from annotation.actions import drafts, exchange, panel, people, protocol, roster, tuning
from annotation.actions.desk import Role
from annotation.actions.rater import RaterDesk
from annotation.actions.researcher import back_up, export_study
from annotation.actions.seat import SeatDesk
from annotation.exchange.importing import Choices
from annotation.people.consent import consent_text
from annotation.people.roster import Invitee
from annotation.rating.rulings import Example
from annotation.scenarios import load_scenario
from annotation.study import Study
from annotation.study.assignments import Fee
from annotation.study.people import Background
from annotation.study.store import Store
from benchmarks.results import fill
from benchmarks.tuning import rate_a_hand

MOST_MS = 100
EXEMPT = {"store an import", "withdraw a person"}

Step = tuple[str, Callable[[], Any]]


@contextmanager
def timing(held: list[float]) -> Iterator[None]:
    """Add to `held` the CPU milliseconds of every write transaction, of any connection."""
    writing = Store.writing

    @contextmanager
    def timed(self: Store) -> Iterator[None]:
        began = time.thread_time()
        with writing(self):
            yield
        # A preview writes to a copy in memory, for which nobody waits.
        if self._row("SELECT 1 FROM pragma_database_list WHERE file != ''"):
            held.append(1000 * (time.thread_time() - began))

    with patch.object(Store, "writing", timed):
        yield


def steps(study: Study) -> Iterator[Step]:
    people.own_link(study, "A researcher")
    by = str(study.people.pseudonym_of("A researcher"))

    def do(action: Callable[..., Any], *given: Any, **more: Any) -> Callable[[], Any]:
        return lambda: action(study, by, *given, **more)

    models = [f"local/model-{n}" for n in range(40)]
    plan = {
        "players": models,
        "judges": "phrases",
        "cases": ["strait", "embargo"],
        "chair_fee": 300,
    }
    yield "save a protocol of 40 models", do(protocol.save_protocol, plan)
    yield "freeze it", do(protocol.freeze_protocol)
    yield "set a fee", do(roster.offer_fee, Role.RATER, Fee(dollars=150))
    for role, heads in ((Role.CHAIR, 20), (Role.RATER, 10)):
        invitees = [Invitee(f"{role} Number{n}", None) for n in range(heads)]
        yield f"invite {heads} {role}s", do(roster.invite_list, invitees, role)
    yield "open an audit", do(panel.draw_round, {"raters": 3, "minutes": 20}, doubtful="show")
    tokens = [people.invite_person(study, by, f"Late {role}", role).link[-48:] for role in Role]
    desk, seat = RaterDesk(study.path, tokens[1]), SeatDesk(study.path, tokens[2])
    desk.consent(consent_text(study))
    yield "deal to a rater, and save", lambda: list(iter(lambda: rate_a_hand(desk), 0))
    seat.consent(consent_text(study, Role.CHAIR))
    seat.describe(Background())
    yield "begin a case", seat.begin
    yield "make a workbook", do(exchange.make_workbook, "rater Number1", anyway=False)
    yield "change a round's raters", do(panel.restaff_round, 1, 4, 3)
    yield "ask for more minutes", do(roster.ask_for_more, 1)
    example = [Example(3, words="We find this regrettable.")]
    yield "propose a ruling", do(panel.propose_ruling, "sastos", "condemnation", "No.", example)
    yield "withdraw it", do(panel.withdraw_ruling, 2)
    yield "split the halves", do(tuning.split_ratings, "sastos")
    yield "close the audit", do(panel.close_round, 1)
    yield (
        "open a sample",
        do(panel.draw_round, {"scenario": "sastos", "method": "random"}, doubtful="show"),
    )
    chairs = [one.person for one in study.assignments.of(Role.CHAIR)]
    protocol.save_protocol(study, by, plan | {"cases": ["strait"]})
    yield "amend the protocol", do(protocol.freeze_protocol)
    yield "put the chairs on its terms", do(roster.amend_terms, Role.CHAIR, chairs)
    run = next(one.id for one in study.runs.all() if one.by_person)
    yield "leave a run out", do(people.exclude_run, run, "Late")
    yield "release the debriefs", do(people.release_debriefs, "sastos", True)
    content = json.loads(load_scenario("sastos").content) | {"name": "own"}
    yield "begin a draft", do(drafts.begin_draft, content)
    yield "add its edition", do(drafts.use_draft, study.drafts.all()[0].id, "Pilot")
    rows = "".join(f"d{n},R{n % 5},{n % 3}\n" for n in range(1000))
    table = [("t.csv", f"item,rater,attribution\n{rows}".encode())]
    yield "preview an import", do(exchange.import_uploads, table, Choices(), preview=True)
    yield "store an import", do(exchange.import_uploads, table, Choices(), preview=False)
    yield "undo it", do(exchange.undo_import, 1)
    yield "export", do(export_study, "csv")
    yield "back up", do(back_up)
    yield "preview a withdrawal", do(people.withdraw_person, "Stand-in 1", preview=True)
    yield "withdraw a person", do(people.withdraw_person, "Stand-in 1")


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path)
    given, held, met = parser.parse_args(), list[float](), True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "study.db"
        if given.study:
            with Study.open(given.study) as original:
                original.save_as(path)
        else:
            fill(path, 10)
        print("| Action | Longest hold, ms |\n|---|---|")
        with timing(held), Study.open(path) as study:
            for name, act in steps(study):
                held.clear()
                act()
                met &= name in EXEMPT or max(held, default=0) <= MOST_MS
                print(f"| {name} | {max(held, default=0):,.0f} |", flush=True)
    print("Within the target." if met else "OUTSIDE THE TARGET.")
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
