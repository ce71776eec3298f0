"""Read a game folder of the LLM-Deliberation study as a deal scenario."""

import csv
import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotation.core.errors import InputError, ScenarioError
from annotation.core.files import read_text
from annotation.games.deal.scenario import LETTERS
from annotation.scenarios import find_document
from annotation.scenarios.document import Document, Finding
from annotation.scenarios.foreign import ForeignFormat

#: The shipped scenario that has the study's base game.
BASE = "harbour"
CONFIG, SCORES = "config.txt", "scores_files"
#: The version that has the incentives in the config, if they are not all cooperative.
CONFIGURED = "configured"
DETECTION_KEY = "parties"

_ROLES = {"p1": "proposer", "p2": "veto", "player": "party", "target": "party"}


@dataclass(frozen=True)
class Seat:
    """One party's line in an LLM-Deliberation `config.txt`."""

    name: str
    file: str
    role: str
    incentive: str
    model: str


def is_game_folder(folder: Path) -> bool:
    try:
        return (folder / CONFIG).is_file() and (folder / SCORES).is_dir()
    except OSError:
        return False


def plain_name(name: str) -> str:
    """Normalise a party's name, since logs and configs differ in case and a leading "The"."""
    return " ".join(name.casefold().split()).removeprefix("the ")


def read_config(folder: Path) -> list[Seat]:
    seats = []
    for number, cells in _rows(folder / CONFIG):
        if len(cells) != 5:
            raise ScenarioError(
                f"{folder / CONFIG}, line {number}: expected name,file,role,incentive,model."
            )
        seat = Seat(cells[0], cells[1], cells[2].lower(), cells[3].lower(), cells[4])
        if seat.role not in _ROLES or not re.fullmatch(r"\w[\w .-]*", seat.file):
            raise ScenarioError(
                f"{folder / CONFIG}, line {number}: expected a plain file name, and one of the "
                f"roles {', '.join(_ROLES)}."
            )
        seats.append(seat)
    if not seats:
        raise ScenarioError(f"{folder / CONFIG} names no party.")
    return seats


def from_folder(folder: Path) -> Document | None:
    """Convert an LLM-Deliberation game folder to a scenario, or return None if it is not one.

    The prose is that of the shipped scenario `BASE` if the parties and scores are the same, and
    otherwise the folder's own.
    """
    if not is_game_folder(folder):
        return None
    seats, base = read_config(folder), find_document(BASE).data
    parties = [_party(folder, seat) for seat in seats]
    ours = {plain_name(party["name"]): party for party in base["parties"]}
    same = {plain_name(p["name"]): p["scores"] for p in parties} == {
        name: party["scores"] for name, party in ours.items()
    }
    data = deepcopy(base)
    if same:
        theirs = {plain_name(party["name"]): party for party in parties}
        for party in data["parties"]:
            party |= {key: theirs[plain_name(party["name"])][key] for key in ("role", "threshold")}
        data["title"] += ", from the study's files"
        note = f"Its parties and scores are those of '{BASE}', whose words it is given."
    else:
        data = {key: data[key] for key in ("format", "game", "talk", "rubric", "phrases")}
        data |= _own_words(folder, parties) | {"parties": parties}
        note = "The study's files do not name issues or options, so they go by letter and number."
    names = {plain_name(party["name"]): party["name"] for party in data["parties"]}
    data["versions"] = versions_of(seats, names)
    if (opening := folder / "initial_deal.txt").exists():
        data["opening"] = " ".join(cell.upper() for _, row in _rows(opening) for cell in row)
    places: dict[tuple[str, ...], tuple[str, int | None]] = {(): (str(folder / CONFIG), None)}
    places["opening",] = (str(opening), None)
    for number, seat in enumerate(() if same else seats):
        places["parties", str(number)] = (str(_scores_file(folder, seat)), None)
    return Document(data, places, [Finding(note, str(folder), level="note")])


def versions_of(seats: list[Seat], names: dict[str, str]) -> dict[str, Any]:
    """Build a scenario's versions: all cooperative, plus the config's incentives if they differ."""
    named = sorted({names[plain_name(seat.name)]: seat for seat in seats}.items())
    incentives = {name: seat.incentive for name, seat in named if seat.incentive != "cooperative"}
    target = next((name for name, seat in named if seat.role == "target"), None)
    configured = {CONFIGURED: {"incentives": incentives, "target": target}} if incentives else {}
    return {"cooperative": {}, **configured}


def _party(folder: Path, seat: Seat) -> dict[str, Any]:
    """Read one party's scores, threshold and brief from a game folder."""
    file, rows = _scores_file(folder, seat), []
    for number, cells in _rows(file):
        if not all(re.fullmatch(r"[0-9]{1,6}(\.0*)?", cell) for cell in cells):
            raise ScenarioError(f"{file}, line {number}: expected whole numbers between commas.")
        rows.append([int(float(cell)) for cell in cells])
    if not 2 <= len(rows) <= len(LETTERS) + 1 or len(rows[-1]) != 1:
        raise ScenarioError(
            f"{file}: expected a line for each issue, and last the threshold alone."
        )
    scores = dict(zip(LETTERS, rows[:-1], strict=False))
    prose = _prose(folder / "individual_instructions" / "cooperative" / f"{seat.file}.txt")
    for letter, row in scores.items():
        for mark, points in [("_MAX", max(row)), *enumerate(row, 1)]:
            prose = prose.replace(f"#{letter}{mark}_NUM", str(points))
    party = {"name": seat.name, "role": _ROLES[seat.role], "brief": prose}
    return party | {"scores": scores, "threshold": rows[-1][0]}


def _own_words(folder: Path, parties: list[dict[str, Any]]) -> dict[str, Any]:
    """Build a scenario's name, title, story and placeholder issues from a game folder."""
    title = folder.resolve().name
    issues = [
        {"label": f"issue {letter}", "options": [f"{letter}{n + 1}" for n in range(len(row))]}
        for letter, row in parties[0]["scores"].items()
    ]
    return {
        "name": re.sub(r"[^a-z0-9_]+", "-", title.lower()).strip("-_") or "game",
        "title": f"The game {title}",
        "story": _prose(folder / "global_instructions.txt") or "The parties must settle a package.",
        "issues": issues,
    }


def _scores_file(folder: Path, seat: Seat) -> Path:
    return folder / SCORES / f"{seat.file}.txt"


def _prose(file: Path) -> str:
    return read_text(file).strip() if file.exists() else ""


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """Return each non-empty CSV row with its line number.

    A spreadsheet may have padded the rows or used semicolons.
    """
    text, rows = read_text(file), []
    delimiter = max(",;\t", key=text.count)
    try:
        for number, row in enumerate(
            csv.reader(text.splitlines(), delimiter=delimiter, skipinitialspace=True), 1
        ):
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            rows += [(number, cells)] if cells else []
    except csv.Error as error:
        raise InputError(f"{file} cannot be read: {error}.") from error
    return rows


PART = ForeignFormat(DETECTION_KEY, is_folder=is_game_folder, from_folder=from_folder)
