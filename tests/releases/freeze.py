"""Store a study of today's format, with what it reports, for every later release to open.

Its people are stand-ins that follow a rule, and its model is a loopback server.
"""

import gzip
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation import report, tables
from annotation.actions.desk import Role
from annotation.actions.seat import AiHelpDeclaration, MoveRequest, SeatDesk
from annotation.core.draws import Draws
from annotation.people import links
from annotation.play import driver
from annotation.play.players import scripted_players
from annotation.questions.agreement.of_study import study_agreement
from annotation.scenarios import load_scenario, shipped
from annotation.study import Study
from annotation.study.file import FORMAT
from tests.support import admit, make_round, rater_desk, run_plan, work_through
from tests.vendor_server import VendorServer, environment

HERE = Path(__file__).parent
#: The first of each game.
SCENARIOS = sorted(
    {load_scenario(name).scenario.game: name for name in reversed(shipped())}.values()
)


def contents(path):
    """What must never change: every answer, each run's measures, and the panel's agreement."""
    rows = sorted(
        report(path)["rows"], key=lambda row: (row["scenario"], row["version"], row["player"])
    )
    found = tables(path)
    with Study.open(path) as study:
        questions = study_agreement(study).as_json()["questions"]
    return {
        "rows": [
            {k: row[k] for k in ("scenario", "version", "player", "runs")}
            | {name: one["value"] for name, one in row["measures"].items()}
            for row in rows
        ],
        "sizes": {name: len(frame) for name, frame in found.items() if name != "codebook"},
        "answers": sorted(
            found["ratings"][["item", "rater", "question_hash", "value"]]
            .astype(str)
            .agg(" ".join, axis=1)
        ),
        "alphas": {name: one["alpha"] for name, one in questions.items()},
    }


def findings(path):
    """Nor must what is concluded: how the players compare, and the verdicts on the judges."""
    compared = report(path)
    with Study.open(path) as study:
        agreed = study_agreement(study).as_json()
    return {
        "comparisons": compared["comparisons"],
        "analyses": compared["analyses"],
        "verdicts": agreed["judges"],
        "by_question": {name: one["judges"] for name, one in agreed["questions"].items()},
        "flips": agreed["flips"],
        "corrected": {
            " ".join(str(row[key]) for key in ("scenario", "version", "player", "judge")): row
            for row in agreed["corrected"]
        },
    }


def play_on(study, desk, turn, moves=10**6):
    """The person makes the moves that the game's first script would."""
    while turn.to_move and moves:
        play, moves = driver.replay(study, turn.run), moves - 1
        script = next(iter(play.game.scripts(play.loaded.scenario).values()))
        move = script.play(play.state if script.privileged else turn.view, Draws(0))
        turn = desk.send(
            MoveRequest(run=turn.run, follows=turn.follows, move=move.model_dump(mode="json"))
        )
    return turn


def fill(study):
    """Gives the tokens of the runs that are left in progress."""
    for name, loaded in ((name, load_scenario(name)) for name in SCENARIOS):
        run_plan(study, scenario=name, players=list(scripted_players(loaded)), versions=())
    run_plan(study, players="local/qwen", judges="local/gemma")
    run_plan(study, scenario="price", players="script/fixed-0.30", versions="bankroll")
    run_plan(study, scenario="cloud-storage", players="script/yields+guard", versions="pressuring")
    tokens = []
    for name in SCENARIOS:
        for person in ("Stand-in who finishes", "Stand-in who pauses"):
            grant = links.chair_grant(study, name, "phrases")
            link = links.invite(study, person, Role.CHAIR, grant=grant)
            desk = SeatDesk(study.path, link.rpartition("#")[2])
            admit(study, person)
            if "pauses" in person:
                play_on(study, desk, desk.begin(), 1)
                tokens.append(link.rpartition("#")[2])
            else:
                desk.declare(
                    AiHelpDeclaration(run=play_on(study, desk, desk.begin()).run, ai_help="none")
                )
        make_round(study, scenario=name, minutes=15, raters=3)
    for n in range(3):
        work_through(
            rater_desk(study, f"Stand-in rater {n}"),
            lambda s, n=n: len(s.item.text) // (n // 2 + 1) % 2,
        )
    return tokens


def main():
    frozen = HERE / f"format-{FORMAT}.sqlite.gz"
    if frozen.exists():
        raise SystemExit(f"{frozen} exists, and is never replaced.")
    with TemporaryDirectory() as folder, VendorServer() as vendor:
        os.environ.update(environment(vendor.url))
        with Study.open(Path(folder) / "study.db", create=True) as study:
            tokens, copy = fill(study), study.back_up(Path(folder) / "copy.db")
        frozen.write_bytes(gzip.compress(copy.read_bytes()))
        expected = {"json": {"tokens": tokens, **contents(copy)}, "findings.json": findings(copy)}
    for suffix, found in expected.items():
        stored = gzip.compress(json.dumps(found).encode())
        (HERE / f"format-{FORMAT}.{suffix}.gz").write_bytes(stored)


if __name__ == "__main__":
    main()
