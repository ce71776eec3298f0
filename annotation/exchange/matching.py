"""Which of a study's items and questions a table of ratings speaks of."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from annotation.errors import InputError
from annotation.exchange.rating_tables import ONLY_QUESTION
from annotation.games.rubric import Question, Rubric
from annotation.scenarios import FORMAT, Loaded, restore
from annotation.spelling import YES_NO, fold, meanings
from annotation.study import Study
from annotation.study.items import StoredItem

#: The scenario that is made for ratings by a rubric that Penholder was not given.
OWN_RUBRIC = "own-ratings"
_MOST_LEVELS = 11


class Shelf:
    """One scenario's items, by id and by the names of their files or rows."""

    def __init__(self, study: Study, scenario: str, fresh: Mapping[str, StoredItem]) -> None:
        """`fresh` has the texts of the same import, whose names outrank earlier ones."""
        items = study.items.of_scenario(scenario)
        self._sure = {item.id: item for item in items} | dict(fresh)
        self._named: dict[str, dict[str, StoredItem]] = defaultdict(dict)
        loose = [(i.key, i) for i in items if i.whole and i.origin in {"import", "named"}]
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
    """By its id, its label or its very words."""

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
    """The study's rubric for foreign ratings, with a question added for each that it lacks."""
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
    return restore(json.dumps(dict(sorted(data.items()))))


def _levels(name: str, spellings: Sequence[str]) -> list[str]:
    """The whole numbers that the answers span. None, for yes and no."""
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
