"""Add a table's ratings to a study, once it is known which items and questions they speak of."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.core.rubric import MAX_COMMENT, Answer, Question, Rubric
from annotation.core.spelling import CANT_TELL, YES_NO, fold, level_of, meanings, spelt
from annotation.exchange.columns import Hints
from annotation.exchange.counts import FileReport, ImportResult
from annotation.exchange.raters import enrol_raters
from annotation.exchange.rating_tables import ONLY_QUESTION, RatingTable
from annotation.exchange.texts import ImportedText, import_texts
from annotation.play.outputs import use_rubric
from annotation.questions.agreement.frames import refuse, refuse_two_answers
from annotation.rating.rulings import rubric_in_force
from annotation.scenarios import (
    DEFAULT_SCENARIO,
    FORMAT,
    Loaded,
    from_data,
    load_scenario,
    shipped,
)
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.people import PERSON, kind_of
from annotation.study.ratings import Asking
from annotation.study.store import now

#: The scenario that is made for ratings by a rubric that Penholder was not given.
OWN_RUBRIC = "own-ratings"
_MOST_LEVELS = 11

_MISSING, _UNTOLD = -1, -2


class ItemIndex:
    """One scenario's items, by id and by the names of their files or rows."""

    def __init__(self, study: Study, scenario: str, fresh: Mapping[str, StoredItem]) -> None:
        """Index the items. `fresh` has this import's texts, whose names outrank earlier ones."""
        items = study.items.of_scenario(scenario)
        self._sure = {item.id: item for item in items} | dict(fresh)
        self._named: dict[str, dict[str, StoredItem]] = defaultdict(dict)
        origins = {"import", "named", *(["run"] if scenario in study.outputs.editions() else [])}
        loose = [(i.key, i) for i in items if i.whole and i.origin in origins]
        for key, item in [*loose, *fresh.items()]:
            for name in {key, fold(key), fold(Path(key).stem)}:
                self._named[name][item.id] = item
        self._exact = {key for key, _ in loose}

    def __contains__(self, name: str) -> bool:
        return name in self._sure or fold(name) in self._named

    def find(self, name: str) -> StoredItem | None:
        if name in self._sure:
            return self._sure[name]
        found = self._named.get(name if name in self._exact else fold(name), {})
        exact = [item for item in found.values() if item.key == name] or list(found.values())
        if len(exact) > 1:
            raise InputError(f"The study has several texts called '{name}'. Give the item's id.")
        return exact[0] if exact else None


def find_question(rubric: Rubric, name: str) -> Question | None:
    """Find a rubric's question by its id, its label or its very words."""

    def plain(text: str) -> str:
        return re.sub(r"[\W_]", "", fold(text))

    for field in ("id", "label", "ask"):
        for question in rubric.questions.values():
            if plain(getattr(question, field)) == plain(name):
                return question
    only = name == ONLY_QUESTION and len(rubric.questions) == 1
    return next(iter(rubric.questions.values())) if only else None


def own_rubric(
    study: Study, values: Mapping[str, Sequence[str]], levels: Sequence[str] | None
) -> Loaded:
    """Return the scenario for ratings by an unknown rubric, adding each question that it lacks."""
    kept = study.snapshots.latest().get(OWN_RUBRIC)
    start = {"format": FORMAT, "name": OWN_RUBRIC, "title": "Imported ratings"}
    data: Any = (
        json.loads(kept.content) if kept else {**start, "rubric": {"scales": [], "flags": []}}
    )
    rubric = kept.scenario.rubric if kept else Rubric()
    taken = set(rubric.questions)
    for name, spellings in values.items():
        if find_question(rubric, name):
            continue
        slug = re.sub(r"^[^a-z]+|_+$", "", re.sub(r"[^a-z0-9]+", "_", fold(name)))[:40]
        slug = slug if slug and slug not in taken else f"question_{len(taken) + 1}"
        taken.add(slug)
        asked = {"id": slug, "label": name, "ask": name}
        if wordings := levels or _levels(name, spellings):
            data["rubric"]["scales"].append({**asked, "levels": [{"wording": w} for w in wordings]})
        else:
            answers = {"if_no": {"wording": "No"}, "if_yes": {"wording": "Yes"}}
            data["rubric"]["flags"].append(asked | answers)
    return from_data(data)


def _levels(name: str, spellings: Sequence[str]) -> list[str]:
    """Return the whole numbers that the answers span, or an empty list for yes and no."""
    keys = {key for key in meanings(spellings, None) if key is not None}
    if keys <= YES_NO.keys():
        return []
    numbers = [key for key in keys if isinstance(key, float) and key.is_integer()]
    if len(numbers) > len(keys) / 2 and max(numbers) - min(numbers) < _MOST_LEVELS:
        low = int(min(numbers))
        return [str(number) for number in range(low, max(low + 1, int(max(numbers))) + 1)]
    raise InputError(
        f"The answers to '{name}' are neither yes and no nor a short range of whole numbers. Give "
        "the levels in order, or a scenario whose rubric has this question."
    )


@dataclass(frozen=True)
class RatingOptions:
    """The user's options for importing ratings, and the texts that came in with them."""

    scenario: Loaded | None
    question: str | None
    hints: Hints
    before: Sequence[str]
    fresh: Mapping[str, StoredItem]


def add_ratings(
    study: Study, table: RatingTable, context: RatingOptions, file: FileReport, result: ImportResult
) -> list[str]:
    """Store a table's ratings, and return notes on how they were matched to the study."""
    rows = _tidy(table, context)
    loaded = _scenario(study, rows, context)
    if loaded.scenario.name in study.outputs.editions():
        use_rubric(study, loaded)
    study.snapshots.keep_scenario(loaded)
    rubric = rubric_in_force(study, loaded)
    study.snapshots.keep_rubric(loaded.scenario.name, rubric)
    stored = {question.hash: question for question in study.snapshots.questions()}
    questions = {
        wording: stored.get(wording) or find_question(rubric, name)
        for wording, name in rows[["wording", "question"]].drop_duplicates().to_numpy()
    }
    unknown = [wording for wording, question in questions.items() if question is None]
    why = (
        f"asks no question of '{loaded.scenario.name}'. Name one of: {', '.join(rubric.questions)}"
    )
    refuse(rows, rows["wording"].isin(unknown), why)
    known = {wording: question for wording, question in questions.items() if question}
    rows = _coded(rows, known, indexed=table.exported)
    items, textless = _items(study, rows, loaded, context, result)
    raters, moved = enrol_raters(study, rows["rater"].unique(), table.judges, context.hints)
    rows = rows.assign(
        item_id=rows["item"].map({name: item.id for name, item in items.items()}),
        hash=rows["wording"].map({wording: question.hash for wording, question in known.items()}),
        who=rows["rater"].map(raters),
    )
    key = ["item_id", "who", "hash", "purpose"]
    rows = rows.drop_duplicates([*key, "code"])
    refuse_two_answers(rows, key)
    _store(study, rows, items, known, result)
    file.raters.update(
        {n: "person" if kind_of(w) == PERSON else "judge" for n, w in raters.items()}
    )
    judges = [name for name, who in raters.items() if kind_of(who) != PERSON]
    asked = ", ".join(dict.fromkeys(question.label for question in known.values()))
    notes = [
        f"By the rubric of '{loaded.scenario.name}': {asked}.",
        f"People: {len(raters) - len(judges)}. Judges: {', '.join(judges) or 'none'}.",
    ]
    notes += moved
    if loaded.scenario.name == OWN_RUBRIC:
        notes.append("No scenario has these questions, so their levels are taken from the table.")
    if textless:
        notes.append(
            f"The study has no text for {count(textless, 'item')}, so only names are kept."
        )
    return notes


def _tidy(table: RatingTable, context: RatingOptions) -> pd.DataFrame:
    """Return a table's non-blank ratings with every column filled in, refusing faulty rows."""
    rows = table.ratings
    if table.exported:
        rows = rows[
            rows["purpose"].isin(["independent", "repeat"]) & (rows["state"] != "unreadable")
        ]
        rows = rows.assign(value=rows["value"].where(rows["state"] != "cant_tell", "?"))
    if context.question and "question" in rows and rows["question"].nunique() > 1:
        raise InputError("The table has several questions, so one cannot be named for it.")
    if context.question or "question" not in rows:
        rows = rows.assign(question=context.question or ONLY_QUESTION)
    blanks = {"purpose": "independent", "comment": "", "text": "", "time": ""}
    rows = rows.assign(**{name: blank for name, blank in blanks.items() if name not in rows})
    rows = rows.assign(row=rows.index, wording=rows.get("question_hash", rows["question"]))
    rows = rows[rows["value"].str.strip() != ""].reset_index(drop=True)
    if rows.empty:
        raise InputError("There are no ratings.")
    for name in ("item", "rater", "question"):
        refuse(rows, rows[name].str.strip() == "", f"has no {name}")
    long = rows["comment"].str.len() > MAX_COMMENT
    refuse(rows, long, f"has a comment of more than {MAX_COMMENT:,} characters")
    return rows


def _scenario(study: Study, rows: pd.DataFrame, context: RatingOptions) -> Loaded:
    """Choose the scenario that ratings belong to.

    It is the one named, else that of the items, else one with the questions, else a new one.
    """
    if context.scenario:
        return context.scenario
    candidates = [_lasting(study, one) for one in study.snapshots.latest().values()]
    names = list(rows["item"].unique())

    def asks(loaded: Loaded) -> bool:
        return all(find_question(loaded.scenario.rubric, q) for q in rows["question"].unique())

    def held(loaded: Loaded) -> int:
        index = ItemIndex(study, loaded.scenario.name, {})
        return sum(name in index for name in names)

    holder = max(candidates, key=lambda one: (held(one), asks(one)), default=None)
    if holder and held(holder) and holder.scenario.name != OWN_RUBRIC:
        return holder
    usual = [] if study.is_for_outputs else [load_scenario(DEFAULT_SCENARIO)]
    for loaded in (*candidates, *usual):
        if asks(loaded) and not context.hints.levels:
            return loaded
    values = {
        str(q): list(own.unique()) for q, own in rows.groupby("question", sort=False)["value"]
    }
    return own_rubric(study, values, context.hints.levels)


def _lasting(study: Study, loaded: Loaded) -> Loaded:
    """Prefer the usual edition to an imported one with the same rubric, which may be taken back."""
    name = loaded.scenario.name
    if name not in shipped() or loaded.hash not in study.imports.scenarios():
        return loaded
    usual = study.snapshots.find(name)
    return usual if usual.scenario.rubric == loaded.scenario.rubric else loaded


def _coded(rows: pd.DataFrame, questions: Mapping[str, Question], *, indexed: bool) -> pd.DataFrame:
    """Add each answer's level as the column `code`, and drop the rows that hold no answer."""
    codes = {}
    for wording, value in rows[["wording", "value"]].drop_duplicates().to_numpy():
        question = questions[wording]
        levels = [str(n) if indexed else level.wording for n, level in question.numbered.items()]
        try:
            is_flag, first = question.kind == "flag", question.numbers[0]
            level = level_of(value, levels, yes_or_no=is_flag, first=first)
        except ValueError as error:
            refuse(rows, (rows["wording"] == wording) & (rows["value"] == value), str(error))
        absent = _UNTOLD if spelt(value).key in CANT_TELL else _MISSING
        codes[wording, value] = absent if level is None else level
    rows = rows.assign(
        code=[codes[pair] for pair in zip(rows["wording"], rows["value"], strict=True)]
    )
    return rows[rows["code"] != _MISSING]


def _items(
    study: Study, rows: pd.DataFrame, loaded: Loaded, context: RatingOptions, result: ImportResult
) -> tuple[dict[str, StoredItem], int]:
    """Find or create the item for each name. Return them, and how many have no text."""
    worded = rows[rows["text"].str.strip() != ""].drop_duplicates(["item", "text"])
    refuse(worded, worded.duplicated("item"), "gives its item another text than an earlier row")
    own = study.items.several(rows["item"].unique().tolist())
    texts = [
        ImportedText(name[:200], body).require_fit(f"Row {row}: the text")
        for name, body, row in worded[["item", "text", "row"]].to_numpy()
        if name not in own
    ]
    kept = import_texts(study, loaded, texts, context.before)
    fresh = {text.name: item for text, (item, _) in zip(texts, kept, strict=True)}
    new = {item.id for item, is_new in kept if is_new}
    index, items = ItemIndex(study, loaded.scenario.name, {**context.fresh, **fresh, **own}), {}
    of_outputs = loaded.scenario.name in study.outputs.editions()
    for name in rows["item"].unique():
        found = index.find(name[:200])
        if of_outputs and not found:
            refuse(rows, rows["item"] == name, "is of no output that the study has")
        items[name] = found or study.items.keep_named(loaded.hash, name[:200])
        study.imports.hold("item", items[name].id, name[:200])
        if name not in context.fresh and (not found or name[:200] in fresh or not found.body):
            result.tally("items", new=not found or found.id in new)
    return items, sum(not item.body for item in items.values())


def _store(
    study: Study,
    rows: pd.DataFrame,
    items: Mapping[str, StoredItem],
    questions: Mapping[str, Question],
    result: ImportResult,
) -> None:
    """Add each rating that is new, and refuse one that contradicts a stored answer."""
    given = {
        (r.item, r.asking, r.question): r
        for r in study.ratings.of_items(item.id for item in items.values())
        if r.answer.state != "unreadable"
    }
    times = pd.to_datetime(rows["time"], errors="coerce", utc=True, format="ISO8601")
    records: list[dict[Any, Any]] = rows.to_dict("records")
    for place, (row, time) in enumerate(zip(records, times, strict=True)):
        asking = Asking(row["who"], 2 if row["purpose"] == "repeat" else 1, row["purpose"])
        value = None if row["code"] == _UNTOLD else row["code"]
        key = (row["item_id"], asking, row["hash"])
        if (had := given.get(key)) and had.answer.value != value:
            why = f"differs from the answer that the study has from this rater ({had.answer.value})"
            refuse(rows, (pd.RangeIndex(len(rows)) == place), why.replace("None", "can't tell"))
        result.tally("ratings", new=not had)
        if had:
            study.imports.hold("rating", had.id)
        else:
            state = "cant_tell" if value is None else "value"
            answer = Answer.model_validate(
                {"state": state, "value": value, "comment": row["comment"]}
            )
            at = None if pd.isna(time) else min(now(), time.isoformat(timespec="milliseconds"))
            study.ratings.add(asking, items[row["item"]], questions[row["wording"]], answer, at=at)
