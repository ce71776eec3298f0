"""Add to a study outputs that were written elsewhere, and a judge's scores of them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from annotation.core.errors import InputError
from annotation.core.prose import count, listed
from annotation.core.rubric import MAX_COMMENT
from annotation.core.rubric_editing import MAX_LEVELS, add_flag, add_scale, slug, unused
from annotation.core.spelling import YES_NO, fold, meanings, spelt
from annotation.exchange.counts import FileReport, ImportResult
from annotation.exchange.formats import unescape_cell
from annotation.exchange.rating_tables import RatingTable
from annotation.exchange.ratings import RatingOptions, add_ratings, find_question
from annotation.exchange.texts import ImportedText
from annotation.play.outputs import add_outputs, use_rubric
from annotation.scenarios import FORMAT, Loaded, from_data, shipped
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.outputs import NewOutput

#: The most characters in an output, and in its source.
MAX_OUTPUT = 100_000
#: It stands for an empty output, which must be scored like any other.
EMPTY = "(The output is empty.)"

_USUAL_NAME, _USUAL_TITLE = "outputs", "Imported outputs"


class ImportedScore(NamedTuple):
    """One rater's score of one output on one question, as a file gives it."""

    #: Its place in the file, and the id and any author of the output that it is of.
    row: int
    name: str
    author: str
    rater: str
    question: str
    value: str
    reason: str


@dataclass
class OutputsFile:
    """The outputs and scores that were read from one file."""

    outputs: list[NewOutput] = field(default_factory=list)
    scores: list[ImportedScore] = field(default_factory=list)
    judges: Sequence[str] = ()
    #: What an Inspect log calls its task.
    task: str = ""
    notes: list[str] = field(default_factory=list)
    _times: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, where: str, name: str, author: str, text: str, source: str) -> NewOutput:
        """Add an output. An id that its author has used already is a repeat, and gets a number."""
        name, author = " ".join(name.split())[:200], " ".join(author.split())
        if not author:
            raise InputError(f"{where} has no author.")
        for part, words in (("text", text), ("source", source)):
            if len(words) > MAX_OUTPUT:
                raise InputError(
                    f"{where}: the {part} is longer than the limit of {MAX_OUTPUT:,} characters."
                )
        own = self.numbered(name, author)
        text, source = (
            ImportedText("", words.replace("\0", "")).tidied for words in (text, source)
        )
        self.outputs.append(NewOutput(own, author, text or EMPTY, source, name))
        return self.outputs[-1]

    def numbered(self, name: str, author: str) -> str:
        """Count one more use of an id by an author, and give it with its number if it repeats."""
        self._times[name, author] += 1
        return name if (times := self._times[name, author]) == 1 else f"{name} #{times}"


def blank_rubric(name: str = _USUAL_NAME, title: str = _USUAL_TITLE) -> Loaded:
    """Return a scenario with no game and no questions, to file imported outputs under."""
    return from_data({"format": FORMAT, "name": name, "title": title, "rubric": {}})


def add_brought(
    study: Study,
    brought: OutputsFile,
    earlier: Sequence[str],
    context: RatingOptions,
    file: FileReport,
    result: ImportResult,
) -> list[str]:
    """Add a file's outputs and scores. `earlier` names the sets of outputs that the study had."""
    named = context.scenario
    if named and named.game.judging != "on file":
        raise InputError(
            f"These are outputs, and '{named.scenario.name}' is a game. Name a rubric with no game."
        )
    loaded, notes = named or _home(study, brought, earlier), list(brought.notes)
    if brought.outputs:
        brought = _apart_from_the_stored(study, loaded, brought)
        for run, new in add_outputs(study, loaded, brought.outputs):
            study.imports.hold("run", run)
            result.tally("runs", new=new)
            result.tally("items", new=new)
        notes += _described(brought.outputs, loaded)
    if brought.scores:
        loaded = _with_questions(study, loaded, brought)
        table, left_out = _as_ratings(study, loaded, brought)
        notes += add_ratings(study, table, replace(context, scenario=loaded), file, result)
        if left_out:
            notes.append(f"Left out, since the rubric has no such question: {listed(left_out)}.")
    return notes


def _described(outputs: Sequence[NewOutput], loaded: Loaded) -> Iterable[str]:
    """Yield notes for the user on how many outputs there are, whose, and where they are filed."""
    authors = list(dict.fromkeys(one.author for one in outputs))
    sources = {one.source for one in outputs} - {""}
    answering = f", for {count(len(sources), 'source')}" if sources else ", with no sources"
    who = listed(authors) if len(authors) <= 8 else count(len(authors), "author")
    yield f"{count(len(outputs), 'output')} by {who}{answering}."
    yield f"They are filed under '{loaded.scenario.name}'."
    if empty := sum(one.text == EMPTY for one in outputs):
        yield f"Empty, and kept to be scored as that: {count(empty, 'output')}."


def _home(study: Study, brought: OutputsFile, earlier: Sequence[str]) -> Loaded:
    """Choose the scenario for a file's outputs or scores: by shared sources or ids, or by task."""
    kept = {name: study.snapshots.scenario(one) for name, one in study.outputs.editions().items()}
    sources, names = {o.source for o in brought.outputs} - {""}, {s.name for s in brought.scores}

    def shared(name: str) -> int:
        items = study.items.of_scenario(name)
        if brought.outputs:
            return sum(item.source in sources for item in items)
        return sum(item.key in names or item.id in names for item in items)

    if kept and shared(best := max(kept, key=shared)):
        return kept[best]
    if not brought.outputs:
        raise InputError("No output in the study has any of these ids. Import the outputs first.")
    if not brought.task and len(earlier) == 1:
        return kept[earlier[0]]
    stem = slug(brought.task, "-")[:40].strip("-") or _USUAL_NAME
    name = unused(stem, {*shipped(), *(study.snapshots.latest().keys() - kept.keys())})
    return kept.get(name) or blank_rubric(name, brought.task or _USUAL_TITLE)


def _apart_from_the_stored(study: Study, loaded: Loaded, brought: OutputsFile) -> OutputsFile:
    """Refuse a new text under a stored output's id, or rename the outputs if a log has them."""
    scenario = loaded.scenario.name
    stored = {(i.key, i.author): i.run for i in study.items.of_scenario(scenario) if i.run}

    def clashes(one: NewOutput) -> bool:
        return stored.get((one.name, one.author)) not in {None, one.run_id(scenario)}

    if not (first := next(filter(clashes, brought.outputs), None)):
        return brought
    if not brought.task:
        raise InputError(
            f"The study has another text or source for '{first.name}' by {first.author}. To "
            "correct it, undo the import that brought it. If it is a new output, give it a new id."
        )
    mark = f" ({first.run_id(scenario)[:6]})"
    return replace(
        brought,
        outputs=[replace(one, name=one.name + mark) for one in brought.outputs],
        scores=[one._replace(name=one.name + mark) for one in brought.scores],
    )


def _with_questions(study: Study, loaded: Loaded, brought: OutputsFile) -> Loaded:
    """Add the file's questions to a rubric that has none of them and that no rater has seen."""
    scenario, values = loaded.scenario, defaultdict[str, list[str]](list)
    for one in brought.scores:
        values[one.question].append(one.value)
    rubric, draft = scenario.rubric, json.loads(loaded.content)
    is_known = any(find_question(rubric, name) for name in values)
    if is_known or len(rubric.questions) == len(values) == 1 or rubric.passes:
        return loaded
    if study.outputs.are_drawn(scenario.name):
        return loaded
    for name, spellings in values.items():
        label = " ".join(re.sub(r"[_]+", " ", name).split())
        label = label[:1].upper() + label[1:]
        if (numbers := scale_of_most(spellings)) is None:
            add_flag(draft, label, "", label)
        elif numbers:
            add_scale(draft, label, [(str(n), "") for n in numbers], label, first=numbers[0])
    flags = draft["rubric"].get("flags", [])
    if brought.task and len(flags) == 1 and not draft["rubric"].get("scales"):
        draft["rubric"]["passes"] = flags[0]["id"]  # Inspect's one scorer says what is correct.
    use_rubric(study, loaded := from_data(draft))
    return loaded


def scale_of(spellings: Iterable[str]) -> range | None:
    """Return the scale that some scores lie on: None for yes and no, and empty if none fits."""
    keys = {key for key in meanings(list(spellings), None) if key is not None}
    if keys and keys <= {*YES_NO, 0.0, 1.0}:
        return None
    numbers = [int(key) for key in keys if isinstance(key, float) and key.is_integer() and key >= 0]
    if not keys or len(numbers) < len(keys):
        return range(0)
    span = range(min(1, *numbers), max(numbers) + 1)
    return span if len(span) <= MAX_LEVELS else range(0)


def scale_of_most(cells: Iterable[str]) -> range | None:
    """Return the scale of nearly all of a column, so that a stray cell is refused, not hidden."""
    counts = Counter(cell for cell in cells if not spelt(cell).absent)
    if (found := scale_of(counts)) != range(0):
        return found
    numbers = [cell for cell in counts if spelt(cell).number in range(MAX_LEVELS)]
    for fitting in (numbers, [cell for cell in counts if spelt(cell).key in YES_NO]):
        if sum(counts[cell] for cell in fitting) >= 0.9 * counts.total():
            return scale_of(fitting)
    return found


def _as_ratings(
    study: Study, loaded: Loaded, brought: OutputsFile
) -> tuple[RatingTable, list[str]]:
    """Return the scores with each output's item, and the file's questions that the rubric lacks."""
    rubric, asked = loaded.scenario.rubric, dict.fromkeys(one.question for one in brought.scores)
    found = {name: find_question(rubric, name) for name in asked}
    if len(rubric.questions) == len(asked) == 1:
        found = dict.fromkeys(asked, next(iter(rubric.questions.values())))
    if not any(found.values()):
        known = ", ".join(rubric.questions) or "none, since no scores here lie on a short scale"
        raise InputError(
            f"The scores are of {listed(asked)}, and the questions of '{loaded.scenario.name}' "
            f"are: {known}. Give a column, or a question, the other's name."
        )
    items = _Items(study.items.of_scenario(loaded.scenario.name))
    rows = [
        (one.row, items.find(one), one.rater, question.id, one.value, one.reason[:MAX_COMMENT])
        for one in brought.scores
        if (question := found[one.question])
    ]
    frame = pd.DataFrame(rows, columns=["row", "item", "rater", "question", "value", "comment"])
    table = RatingTable(frame.set_index("row").rename_axis(None), "scores", brought.judges)
    return table, [name for name, question in found.items() if not question]


class _Items:
    """An index of outputs' items by id and by name."""

    def __init__(self, items: Sequence[StoredItem]) -> None:
        self._by_name: dict[str, list[StoredItem]] = defaultdict(list)
        for item in items:
            for name in (item.id, item.key):
                self._by_name[name].append(item)

    def find(self, score: ImportedScore) -> str:
        """Return the id of the item that a score is of."""
        named = self._by_name.get(score.name) or self._by_name.get(unescape_cell(score.name), [])
        own = [i for i in named if not score.author or fold(i.author or "") == fold(score.author)]
        if len(own) == 1:
            return own[0].id
        if own:
            raise InputError(
                f"Row {score.row}: several authors have an output '{score.name}'. Add a column "
                "'author' to say whose is scored."
            )
        by = f" by {score.author}" if score.author else ""
        raise InputError(f"Row {score.row}: the study has no output '{score.name}'{by}.")
