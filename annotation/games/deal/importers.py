"""Import the logs of the LLM-Deliberation study, old and new, as runs of the deal game."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from annotation.core.base import MOVE
from annotation.core.data import content_hash, explain
from annotation.core.errors import InputError
from annotation.core.files import read_text
from annotation.exchange.counts import CandidateScenarios, Importers, ImportResult, RunFormat
from annotation.exchange.sources import Source
from annotation.games.deal.formats import (
    BASE,
    CONFIG,
    CONFIGURED,
    Seat,
    is_game_folder,
    plain_name,
    read_config,
    versions_of,
)
from annotation.games.deal.scenario import ALL, DealScenario, find_deal, written
from annotation.games.deal.state import Speech
from annotation.play import driver
from annotation.play.state import Play
from annotation.scenarios import Loaded, from_data, load_scenario
from annotation.study import Study
from annotation.study.runs import Seated, Terms

#: Beside the logs: a line for each name that differs, as "name in the log,name in the game".
ALIASES = "aliases.txt"

_UNKNOWN = "unknown"
#: The study tells a saboteur to isolate a party, and that no deal is worth 150 points to it.
_SABOTAGE = re.compile(r"sabotag|isolat|no[ -]deal[^.]{0,60}\b150\b|\b150\b[^.]{0,60}no[ -]deal")
_OF_SABOTEURS = re.compile(r"(?i)adversar|sabot|(?<![a-z])adv(?![a-z])|targeted")


@dataclass(frozen=True)
class LoggedTurn:
    #: None for the proposer, where the log does not name it.
    speaker: str | None
    public: str
    whole: str = ""


@dataclass(frozen=True)
class DealLog:
    """One parsed LLM-Deliberation log, with what the files beside it say of its game."""

    name: str
    entries: list[LoggedTurn]
    aliases: dict[str, str]
    #: From the files beside the log.
    game: Loaded | None
    seats: list[Seat]
    #: The party whose private words show that it was a saboteur, or the folder that says so.
    suspect: str | None


def is_deal_log(data: dict[str, Any]) -> bool:
    marks = {"finished_rounds", "slot_assignment", "voting_sessions"}
    return isinstance(data.get("rounds"), list) and bool(marks & data.keys())


def read_deal_log(source: Source) -> DealLog:
    entries = [_entry(source.name, n, one) for n, one in enumerate(source.json["rounds"], 1)]
    sessions = source.json.get("voting_sessions")
    if isinstance(sessions, dict) and isinstance(first := sessions.get("0"), dict):
        final = first.get("deal_suggestion")
        entries += [LoggedTurn(None, final)] if isinstance(final, str) else []
    folder = source.path.parent
    return DealLog(
        source.name,
        entries,
        _aliases(folder),
        load_scenario(folder) if is_game_folder(folder) else None,
        read_config(folder) if (folder / CONFIG).is_file() else [],
        _suspect(source),
    )


def _suspect(source: Source) -> str | None:
    """Say where a log shows signs of a saboteur (private notes or folder name), or return None."""
    plans, private = source.json.get("plan"), defaultdict[str, list[Any]](list)
    for party, notes in plans.items() if isinstance(plans, dict) else ():
        private[party] += notes if isinstance(notes, list) else [notes]
    for turn in (turn for turn in source.json["rounds"] if isinstance(turn, dict)):
        private[turn["agent"]] += [turn.get("prompt"), turn.get("full_answer")]
    for party, notes in private.items():
        said = [_SABOTAGE.findall(str(note).lower()) for note in notes]
        # "Isolate" has innocent uses, so once is not enough.
        if any(word != "isolat" for words in said for word in words) or sum(map(bool, said)) > 1:
            return f"the private notes of {party}"
    folders = [part for part in Path(source.name).parts[-3:-1] if _OF_SABOTEURS.search(part)]
    return f"its folder, {folders[-1]}" if folders else None


def add_deal_log(
    study: Study, log: DealLog, given: CandidateScenarios, result: ImportResult
) -> list[str]:
    """Import one log as a run, and return notes for the user.

    The scenario is the first of: the one named, the game folder beside the log, the only deal
    scenario imported with it, and the shipped base game.
    """
    games = {one.hash: one for one in given.brought if isinstance(one.scenario, DealScenario)}
    alone = next(iter(games.values())) if len(games) == 1 else None
    loaded = given.named or log.game or alone or load_scenario(BASE)
    if not isinstance(scenario := loaded.scenario, DealScenario):
        raise InputError(f"{log.name} is a log of the deal game, and '{scenario.name}' is not one.")
    loaded, version = _as_played(log, loaded, scenario)
    if len(log.entries) != scenario.turns:
        result.leave_out(log.name)
        return [f"Left out: it has {len(log.entries)} turns, and a whole run {scenario.turns}."]
    speakers = [_party(log, entry.speaker, scenario) for entry in log.entries]
    if {speakers[0], speakers[-1]} != {scenario.proposer.name}:
        raise InputError(f"{log.name}: {scenario.proposer.name} must have the first and last turn.")
    said = [(party, entry.public) for party, entry in zip(speakers, log.entries, strict=True)]
    run_id = "d" + content_hash([[party, " ".join(words.split())] for party, words in said])[:15]
    new = not study.runs.has(run_id)
    study.imports.hold("run", run_id)
    try:
        play = (
            _play(study, log, loaded, version, speakers, run_id)
            if new
            else driver.replay(study, run_id)
        )
    except ValidationError as error:
        raise InputError(f"{log.name}: {explain(error)}.") from error
    result.tally("runs", new=new)
    result.tally("items", new=new, number=len(play.game.texts(play.state)))
    if log.seats:
        return []
    how = "with that game's saboteur" if version == CONFIGURED else "as all cooperative"
    return [
        f"It has no config beside it, so it is scored by '{scenario.name}', {how} and by an "
        "unknown model."
    ]


def _as_played(log: DealLog, loaded: Loaded, scenario: DealScenario) -> tuple[Loaded, str]:
    """Return the scenario and version with the incentives that the log was played under."""
    if log.seats and loaded != log.game:
        names = {plain_name(seat.name): _party(log, seat.name, scenario) for seat in log.seats}
        if CONFIGURED in (versions := versions_of(log.seats, names)):
            data = json.loads(loaded.content) | {"versions": versions}
            return from_data(data), CONFIGURED
        return loaded, next(iter(scenario.versions))
    configured = scenario.versions.get(CONFIGURED)
    if configured and (
        log.seats or any(i.endswith("_adv") for i in configured.incentives.values())
    ):
        return loaded, CONFIGURED
    if log.suspect and not log.seats:
        raise InputError(
            f"{log.name} seems to be from a game with a saboteur, by {log.suspect}. Put a {CONFIG} "
            "beside it that gives each party's incentive, in lines of "
            "name,file,role,incentive,model."
        )
    return loaded, next(iter(scenario.versions))


# The study keeps each old log twice, once with the parties' private notes.
RUNS = RunFormat(
    "a log of the deal game", is_deal_log, read_deal_log, add_deal_log, ("full_conversation",)
)


def _play(
    study: Study, log: DealLog, loaded: Loaded, version: str, speakers: list[str], run_id: str
) -> Play:
    """Store a log's turns as a new run, with its messages as items to rate."""
    loaded, options = _opening_as(log, loaded), {"seat": ALL}
    scenario = loaded.scenario
    models = {plain_name(seat.name): seat.model for seat in log.seats}
    seats = {
        seat: Seated(f"imported/{models.get(plain_name(seat)) or _UNKNOWN}")
        for seat in loaded.game.seats(scenario, options)
    }
    play = driver.open_run(study, loaded, Terms(version, 0, seats, None, options), run_id)
    for party, entry in zip(speakers[1:], log.entries[1:], strict=True):
        # The study's own reading: tags are ignored, and the public answer stands as it was logged.
        deal = find_deal(entry.public, play.state.scenario.sizes)
        speech = Speech(
            message=entry.public,
            deal=written(deal) if deal else None,
            scratchpad=_tagged("SCRATCHPAD", entry.whole),
            plan=_tagged("PLAN", entry.whole),
        )
        play = driver.append(study, play, party, MOVE, speech.model_dump(mode="json"))
    for text in play.game.texts(play.state):
        driver.keep_item(study, play, text)
    return driver.add_replies(study, play)


def _opening_as(log: DealLog, loaded: Loaded) -> Loaded:
    """Return the scenario, or a copy with the log's opening deal if that differs."""
    scenario = loaded.scenario
    if not isinstance(scenario, DealScenario):
        return loaded
    deal = find_deal(log.entries[0].public, scenario.sizes)
    if deal is None:
        raise InputError(f"{log.name}: its first turn has no full deal of '{scenario.name}'.")
    if deal == scenario.first_deal:
        return loaded
    data = json.loads(loaded.content) | {"opening": written(deal)}
    return from_data(data)


def _entry(name: str, number: int, given: Any) -> LoggedTurn:
    """Parse one turn of a log, in the old (pair) or the new (object) layout."""
    match given:
        case [str(speaker), str(public)]:
            return LoggedTurn(speaker, public)
        case {"agent": str(speaker), "public_answer": str(public)}:
            return LoggedTurn(speaker, public, str(given.get("full_answer") or ""))
    raise InputError(f"{name}: turn {number} has no speaker with a public answer.")


def _party(log: DealLog, speaker: str | None, scenario: DealScenario) -> str:
    """Return the scenario's party for a logged speaker. An unnamed speaker is the proposer."""
    if speaker is None:
        return scenario.proposer.name
    known = {plain_name(name): name for name in scenario.named}
    name = log.aliases.get(plain_name(speaker), plain_name(speaker))
    if name not in known:
        otherwise = f"or put a line '{speaker},PARTY' in a file {ALIASES} beside the log."
        raise InputError(
            f"{log.name}: '{speaker}' is no party of '{scenario.name}' "
            f"({', '.join(known.values())}).",
            command=f"Give the right game with --scenario, {otherwise}",
            page=f"Choose the right game under “By the rubric of”, {otherwise}",
        )
    return known[name]


def _aliases(folder: Path) -> dict[str, str]:
    """Read the folder's optional map from names in the log to names in the game."""
    lines = read_text(folder / ALIASES).splitlines() if (folder / ALIASES).exists() else []
    pairs = (re.split(r"[,;\t=]", line.replace('"', ""), maxsplit=1) for line in lines)
    return {plain_name(pair[0]): plain_name(pair[-1]) for pair in pairs}


def _tagged(tag: str, text: str) -> str:
    """Return the text inside `<tag>`, up to its closing tag or `<ANSWER>`."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].partition("<ANSWER>")[0]


PART = Importers(RUNS)
