"""All that can be found wrong with a scenario, and the JSON Schema that helps an editor."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from pydantic import ValidationError

from annotation.core.base import Outcomes
from annotation.core.data import Mistake, unknown
from annotation.core.errors import TangledError
from annotation.core.prose import listed
from annotation.core.rubric import Rubric
from annotation.core.scenario import DRAWN, Scenario
from annotation.games.registry import GAMES
from annotation.llm.phrase_judge import Book
from annotation.reports.blocks import Table
from annotation.scenarios import shipped
from annotation.scenarios.document import Document, Finding, UnsoundError, in_order, mistakes_in
from annotation.scenarios.files import descriptions
from annotation.scenarios.loaded import Loaded, load_document
from annotation.scenarios.outputs import NO_GAME


@dataclass(frozen=True)
class CheckedScenario:
    """The result of checking a scenario: its mistakes and notes, and each version's outcomes."""

    findings: list[Finding]
    loaded: Loaded | None = None
    versions: dict[str, Outcomes] | None = None
    #: Its mistakes, if any, make it unfair but do not keep it from being played.
    usable: bool = False

    @property
    def mistakes(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "mistake"]


def check(document: Document) -> CheckedScenario:
    """Validate a scenario's files, and work out what outcomes each of its versions allows."""
    findings = [document.finding(Mistake(("phrases", *k), m)) for k, m in _phrases(document.data)]
    if warm_up := document.data.get("warm_up"):
        findings += map(document.finding, unknown(("warm_up",), [warm_up], shipped(), "warm-up"))
    try:
        loaded = load_document(document)
    except UnsoundError as error:
        return CheckedScenario([*in_order([*findings, *error.findings]), *document.notes])
    scenario, game = loaded.scenario, loaded.game
    played = () if scenario.game == NO_GAME else scenario.versions
    try:
        versions = {version: game.outcomes(scenario, version) for version in played}
    except TangledError as error:
        return CheckedScenario([*findings, document.finding(Mistake(("members",), str(error)))])
    flaws = map(document.finding, game.flaws(scenario))
    if document.notes:
        # Another study's files are a record, which is not ours to have corrected.
        flaws = map(_as_note, flaws)
    usable = not findings and bool(document.notes or not any(game.unfit(scenario)))
    return CheckedScenario(
        [*document.notes, *in_order([*findings, *flaws])], loaded, versions, usable
    )


@dataclass(frozen=True)
class RoomSurvey:
    """How many of a scenario's first drawn rooms are impossible, and how scripts score in them."""

    rooms: int
    impossible: int
    #: By script, its mean score.
    yardsticks: dict[str, float]

    @property
    def in_words(self) -> str:
        scores = listed(f"{name} scores {score:.2f}" for name, score in self.yardsticks.items())
        return f"Of {self.rooms} drawn rooms, {self.impossible} are impossible. In all, {scores}."


def survey_rooms(loaded: Loaded, rooms: int = 100) -> RoomSurvey:
    """Draw a scenario's first rooms, count the impossible ones and score the reference scripts."""
    game, seeds = loaded.game, range(rooms)
    scores = [game.yardsticks(loaded.scenario, seed) for seed in seeds]
    return RoomSurvey(
        rooms,
        sum(game.is_deadlocked(loaded.as_met(DRAWN, seed), DRAWN) for seed in seeds),
        {f"script/{name}": fmean(one[name] for one in scores) for name in scores[0]},
    )


def outcomes_table(found: Mapping[str, Outcomes]) -> Table:
    """Tabulate, for each version of a scenario, the game's counts of its possible outcomes."""
    counts = {version: one.as_json() for version, one in found.items()}
    names = next(iter(counts.values()), {})
    header = ["Best score" if n == "best" else n.replace("_", " ").capitalize() for n in names]
    rows = [
        [version, *("none" if n is None else f"{n:,}" for n in own.values())]
        for version, own in counts.items()
    ]
    return Table("Room for agreement", ["Version", *header], rows)


def _as_note(finding: Finding) -> Finding:
    return replace(finding, level="note", key="")


def _phrases(data: dict[str, Any]) -> Iterator[Mistake]:
    """Yield the mistakes in a scenario's `phrases`, the patterns that the phrase judge matches."""
    if not isinstance(phrases := data.get("phrases"), dict):
        return
    yield from mistakes_in(phrases, Book)
    with suppress(ValidationError):  # Each is reported in its own right.
        book = Book.model_validate(phrases)
        yield from book.slow_patterns()
        yield from book.mistakes(Rubric.model_validate(data.get("rubric")))


def schema() -> dict[str, Any]:
    """Return the JSON Schema of a scenario's YAML file, for every game.

    No top-level key is required, since any may stand in another file of the folder.
    """
    keys: dict[str, Any] = {}
    parts: dict[str, Any] = {}
    for name, game in GAMES.items():
        own = _described(
            game.scenario_type.model_json_schema(ref_template=f"#/$defs/{name}.{{model}}")
        )
        parts |= {f"{name}.{title}": part for title, part in own["$defs"].items()}
        for key, shape in own["properties"].items():
            if key not in keys:
                keys[key] = shape
            elif key == "versions" or key not in Scenario.model_fields:
                keys[key] = {
                    "description": keys[key].get("description"),
                    "anyOf": [keys[key], shape],
                }
    book = _described(Book.model_json_schema(ref_template="#/$defs/Phrase{model}"))
    parts |= {f"Phrase{name}": part for name, part in book.pop("$defs").items()}
    keys["phrases"] = book | {"description": keys["phrases"]["description"]}
    keys["game"]["enum"] = [*GAMES, NO_GAME]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A file of a Penholder scenario",
        "type": "object",
        "properties": keys,
        "additionalProperties": False,
        "$defs": parts,
    }


def _described(whole: dict[str, Any]) -> dict[str, Any]:
    """Add the documented description of each key to a JSON Schema, in place, and return it."""
    known = descriptions()
    for part in (whole, *whole["$defs"].values()):
        words, keys = known.get(part["title"], {}), part.get("properties", {})
        for key in keys.keys() & words.keys():
            keys[key]["description"] = words[key]
    return whole
