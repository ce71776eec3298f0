"""Scenarios, rubrics, questions and rulings, kept exactly as they were used."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache, partial
from typing import Any

from sqlite_utils import Database

from annotation.core.errors import InputError
from annotation.core.rubric import Question, Rubric, Ruling, Translation
from annotation.scenarios import Loaded, is_shipped, load_scenario, restore, shipped
from annotation.scenarios.disguise import disguise, split_seed
from annotation.scenarios.loaded import untranslated
from annotation.study.outputs import OutputRuns
from annotation.study.store import Row, Store, day_in_words, now

_PROPOSALS = """
    SELECT p.*, s.name AS scenario FROM proposals AS p
    JOIN rounds AS r ON r.id = p.trial JOIN scenarios AS s ON s.hash = r.scenario
"""


def handle(name: str, scenario_hash: str) -> str:
    """Return the `name@hash` by which a plan or a command calls one edition of a scenario."""
    return f"{name}@{scenario_hash[:8]}"


@dataclass(frozen=True)
class Edition:
    """One stored revision of a scenario's content."""

    scenario: str
    #: Its author's name for it, or else its number.
    name: str
    #: None for one that an earlier release kept, and nobody played.
    kept_at: str | None

    def __str__(self) -> str:
        day = self.kept_at and day_in_words(date.fromisoformat(self.kept_at[:10]))
        return f"{self.scenario} ({', '.join(filter(None, [self.name, day]))})"


class Snapshots(Store):
    def __init__(self, db: Database) -> None:
        super().__init__(db)
        # Neither ever changes, and a report asks for them once a run.
        self.scenario = cache(self._scenario)
        self.rubric = cache(self._rubric)

    def keep_scenario(self, loaded: Loaded) -> None:
        """Keep a scenario as it is first seen, and beside it the latest translations."""
        data = json.loads(loaded.content)
        translations = data.get("rubric", {}).get("translations")
        content = json.dumps(untranslated(data)) if translations else loaded.content
        row = {"hash": loaded.hash, "name": loaded.scenario.name, "content": content}
        self._insert("scenarios", row | {"kept_at": now()}, if_new=True)
        if translations:
            sql = (
                "UPDATE scenarios SET translations = ?1 WHERE hash = ?2 AND translations IS NOT ?1"
            )
            if self._db.execute(sql, [json.dumps(translations), loaded.hash]).rowcount:
                self.scenario.cache_clear()

    def translations(self, scenario_hash: str) -> dict[str, Translation]:
        """Give a scenario's translations by language, with any that a shipped one has gained."""
        scenario = self.scenario(scenario_hash).scenario
        original, seed = split_seed(scenario.name)
        if original not in _shipped_names():
            return scenario.rubric.translations
        today = load_scenario(original)
        today = today if seed is None else disguise(today, seed)
        return today.scenario.rubric.translations | scenario.rubric.translations

    def name_edition(self, scenario_hash: str, name: str) -> None:
        """Store the author's name for one edition of a scenario."""
        sql = "UPDATE scenarios SET edition = ?1 WHERE hash = ?2 AND edition IS NOT ?1"
        self._db.execute(sql, [name, scenario_hash])

    def editions(self) -> dict[str, Edition]:
        """Return every stored edition of every scenario by its hash, the oldest first."""
        sql = """
            SELECT hash, name, kept_at, coalesce(
                edition, 'edition ' || row_number() OVER (PARTITION BY name ORDER BY rowid)
            ) AS edition FROM scenarios ORDER BY rowid
        """
        return {r["hash"]: Edition(r["name"], r["edition"], r["kept_at"]) for r in self._rows(sql)}

    def keep_rubric(self, scenario_name: str, rubric: Rubric) -> int:
        """Store a rubric under its scenario's next number if it is new, and return its id."""
        with self.writing():
            kept = self.rubric_ids(scenario_name)
            for rubric_id in kept:
                if self._rubric(rubric_id) == rubric:
                    return rubric_id
            for question in rubric.questions.values():
                self.keep_question(question)
            return self._insert(
                "rubrics",
                {
                    "scenario_name": scenario_name,
                    "number": len(kept) + 1,
                    "content": rubric.model_dump_json(),
                },
            )

    def keep_question(self, question: Question) -> None:
        wording = {"hash": question.hash, "content": question.model_dump_json()}
        self._insert("questions", wording, if_new=True)

    def latest(self) -> dict[str, Loaded]:
        """Return each scenario by name, as last stored or as its imported outputs have it.

        One that is only a warm-up is left out.
        """
        sql = """
            SELECT name, hash FROM scenarios
            WHERE (SELECT min(warm_up) FROM runs WHERE scenario = hash) IS NOT 1 ORDER BY rowid
        """
        rows = self._rows(sql)
        kept = {r["name"]: r["hash"] for r in rows} | OutputRuns(self._db).editions()
        return {name: self.scenario(edition) for name, edition in kept.items()}

    def own(self) -> dict[str, Loaded]:
        """Return the stored scenarios that are not as shipped, by `name@hash`, newest first."""
        rows, names = self._rows("SELECT name, hash FROM scenarios ORDER BY rowid DESC"), shipped()
        return {
            handle(row["name"], row["hash"]): self.scenario(row["hash"])
            for row in rows
            if row["name"] not in names or row["hash"] != load_scenario(row["name"]).hash
        }

    def find(self, name: str, versions: Collection[str] = ()) -> Loaded:
        """Find one of the study's own scenarios, or else whatever `load_scenario` takes.

        A release may mend a shipped scenario's patterns for the phrase judge, or its rooms. A study
        keeps the scenario as it began, or its runs would be played and paid for again. It takes up
        new rooms only for `versions` that include the drawn one.
        """
        original, seed = split_seed(name)
        if "@" in original and (kept := self.own().get(original)):
            return kept if seed is None else disguise(kept, seed)
        loaded = load_scenario(name)
        played = partial(_as_played, drawn=any(map(loaded.scenario.is_drawn, versions)))
        sql = "SELECT hash, content FROM scenarios WHERE name = ? ORDER BY rowid"
        for row in self._rows(sql, loaded.scenario.name) if is_shipped(name) else ():
            if row["hash"] == loaded.hash or played(row["content"]) == played(loaded.content):
                return self.scenario(row["hash"])
        return loaded

    def rubric_ids(self, scenario_name: str) -> list[int]:
        """List the ids of a scenario's rubrics, in the order of their numbers."""
        sql = "SELECT id FROM rubrics WHERE scenario_name = ? ORDER BY number"
        return [row["id"] for row in self._rows(sql, scenario_name)]

    def rubric_numbers(self) -> dict[int, int]:
        """Return each rubric's number within its scenario, by its id."""
        return dict(self._db.execute("SELECT id, number FROM rubrics").fetchall())

    def questions(self) -> list[Question]:
        """List every wording of every question, the oldest first."""
        rows = self._rows("SELECT content FROM questions ORDER BY rowid")
        return [Question.model_validate_json(row["content"]) for row in rows]

    def _scenario(self, scenario_hash: str) -> Loaded:
        sql = "SELECT content, translations FROM scenarios WHERE hash = ?"
        [row] = self._rows(sql, scenario_hash)
        return _read_scenario(row["content"], row["translations"])

    def _rubric(self, rubric_id: int) -> Rubric:
        [row] = self._rows("SELECT content FROM rubrics WHERE id = ?", rubric_id)
        return _read_rubric(row["content"])


_shipped_names = cache(shipped)


@lru_cache(maxsize=32)
def _read_scenario(content: str, translations: str | None) -> Loaded:
    """Load a scenario from its stored JSON, with its rubric's translations put back."""
    if translations is None:
        return restore(content)
    data = json.loads(content)
    data["rubric"]["translations"] = json.loads(translations)
    return restore(json.dumps(data))


@lru_cache(maxsize=32)
def _read_rubric(content: str) -> Rubric:
    return Rubric.model_validate_json(content)


@dataclass(frozen=True)
class Proposal:
    """A proposed ruling on a question's wording, and the ruling itself once it is adopted."""

    #: The round in which raters score its examples. It is the proposal's id too.
    trial: int
    scenario: str
    proposer: str
    question: str
    text: str
    #: Once adopted: the ruling, and the first rubric that has it.
    ruling: Ruling | None
    rubric_id: int | None


class Proposals(Store):
    def add(self, trial: int, proposer: str, question: str, text: str) -> Proposal:
        row = {"trial": trial, "proposer": proposer, "question": question, "text": text}
        self._insert("proposals", row)
        return self.get(trial)

    def get(self, trial: int) -> Proposal:
        row = self._row(f"{_PROPOSALS} WHERE trial = ?", trial)
        if row is None:
            raise InputError(f"There is no ruling {trial}.", command="See: penholder ruling list")
        return _proposal(row)

    def all(self) -> list[Proposal]:
        return [_proposal(row) for row in self._rows(f"{_PROPOSALS} ORDER BY trial")]

    def adopt(self, trial: int, ruling: Ruling, rubric_id: int) -> None:
        """Record a proposal's adoption, with its ruling and the first rubric that has it."""
        sql = "UPDATE proposals SET ruling = ?, rubric = ?, adopted_at = ? WHERE trial = ?"
        self._db.execute(sql, [ruling.model_dump_json(), rubric_id, now(), trial])

    def in_force(self, scenario_name: str, rubric: Rubric) -> Rubric:
        """Return the rubric with every ruling that the study has adopted for the scenario."""
        sql = f"{_PROPOSALS} WHERE s.name = ? AND ruling NOTNULL ORDER BY p.rubric"
        rows = self._rows(sql, scenario_name)
        return rubric.with_rulings(Ruling.model_validate_json(row["ruling"]) for row in rows)

    def shaped(self) -> set[tuple[str, str]]:
        """Return each item that an adopted ruling was made on, with its question's id."""
        sql = """
            SELECT e.item, p.question FROM proposals AS p JOIN entries AS e ON e.round = p.trial
            WHERE p.ruling NOTNULL AND e.part = 'example'
        """
        return {(row["item"], row["question"]) for row in self._rows(sql)}


def _proposal(row: Row) -> Proposal:
    plain = ("trial", "scenario", "proposer", "question", "text")
    ruling = Ruling.model_validate_json(row["ruling"]) if row["ruling"] else None
    return Proposal(**{name: row[name] for name in plain}, ruling=ruling, rubric_id=row["rubric"])


def _as_played(content: str, *, drawn: bool) -> dict[str, Any]:
    """Give what players and model judges meet of a scenario, in its rooms or its fixed versions."""
    data: dict[str, Any] = {**untranslated(json.loads(content)), "phrases": None}
    if drawn:
        return data
    rubric = data.get("rubric", {})
    flags = [flag for flag in rubric.get("flags", ()) if not flag.get("drawn_only")]
    return data | {"rooms": None, "rubric": rubric | {"flags": flags}}
