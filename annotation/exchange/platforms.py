"""Read the exports of Label Studio, Prodigy, Potato, Argilla and MTurk."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from annotation.core.errors import InputError
from annotation.core.prose import listed
from annotation.core.spelling import fold
from annotation.exchange.columns import IGNORE, Column, HeadedTable, Hints
from annotation.exchange.grids import Grid, as_text, require_within
from annotation.exchange.headers import row_with, table_below
from annotation.exchange.names import role_named, simple, words
from annotation.exchange.records import flat

Record = Mapping[str, Any]
#: The rater, the question, the choices and the time. Free text or a span has None for choices.
_Answer = tuple[Any, Any, list[Any] | None, Any]
#: A record's id, its data and its answers.
_Task = tuple[Any, Record, list[_Answer]]

_ROLES = ("item", "rater", "question", "value", "text", "time")
#: Potato's names for what a rater types, or flags instead of rating.
_TYPED = ("text_box", "free_response", "bad_text")
#: Its labels whose value is the answer, and its own columns.
_SET = ("slider", "number")
_POTATO = {"instance_id", "user_id", "annotator_origin", "annotator_origin_detail"}


def platform_in(grid: Grid, hints: Hints, file: str) -> HeadedTable | None:
    """Read a grid as an export of MTurk, Label Studio or Potato, or return None."""
    return _mturk(grid, file) or _label_studio_table(grid, file) or _potato_table(grid, hints, file)


def platform_records(records: Sequence[Any], hints: Hints, file: str) -> HeadedTable | None:
    """Read JSON as an export of Label Studio, Prodigy, Potato or Argilla, or return None."""
    numbered = [(number, record) for number, record in enumerate(records, 1) if record]
    match numbered[0][1] if numbered else None:
        case {"data": dict(), "annotations": _}:
            return _answers("Label Studio", _label_studio, numbered, hints, file)
        case {"_input_hash": _, "_task_hash": _, "answer": _}:
            return _answers("Prodigy", _prodigy, numbered, hints, file)
        case {"label_annotations": _, "span_annotations": _} | {
            "labels": _,
            "spans": _,
            "links": _,
        }:
            return _answers("Potato", _potato, numbered, hints, file)
        case dict(first) if {"fields", "responses"} <= first.keys() or "_server_id" in first:
            return _answers("Argilla", _argilla, numbered, hints, file)
    return None


def _answers(
    program: str,
    read: Callable[[Record], _Task],
    records: Iterable[tuple[int, Record]],
    hints: Hints,
    file: str,
) -> HeadedTable:
    """Make a table with a row for each answer, numbered by its record."""
    grid, several, unread = Grid(rows=[list(_ROLES)], numbers=[0]), set(), set()
    try:
        tasks = [(number, *read(record)) for number, record in records]
        keys = [
            Column(key, []) for key in dict.fromkeys(k for _, _, data, _ in tasks for k in data)
        ]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        lacks = f" It lacks {error}." if isinstance(error, KeyError) else ""
        raise InputError(f"{file} is not as {program} exports it.{lacks}") from error
    # The data's own name for an item is the one that its text is known by.
    fields = {role_named(key.name): key.name for key in keys} | {
        hints.role_of(key): key.name for key in keys
    }
    for number, id_, data, answers in tasks:
        item, text = as_text(data.get(fields.get("item", "id"))), data.get(fields.get("text", ""))
        for rater, question, chosen, at in answers:
            if chosen is None:
                unread.add(as_text(question))
                continue
            if len(chosen) > 1:
                several.add(as_text(question))
            value = " + ".join(sorted(map(as_text, chosen)))
            grid.add(number, list(map(as_text, (item or id_, rater, question, value, text, at))))
    table, asked = table_below(grid, 0, file), defaultdict(list)
    for column, role in zip(table.columns, _ROLES, strict=True):
        column.role, column.alias = role, fields.get(role, "") if role in {"item", "text"} else ""
    for question, value in zip(table.of("question"), table.of("value"), strict=True):
        asked[question].append(value)
    typed = {question for question, cells in asked.items() if Column(question, cells).is_free_text}
    table.keep(question not in typed for question in table.of("question"))
    if left_out := listed(sorted(unread | typed)[:12]):
        if not table.numbers:
            raise InputError(f"{file} has no ratings, only free text or marked spans: {left_out}.")
        table.notes.append(f"Left out as free text or marked spans: {left_out}.")
    table.program = program
    table.doubts += [
        f"'{question}' has several choices in one answer, so each set of choices is a level."
        for question in sorted(several)
    ]
    return table


def _label_studio(task: Record) -> _Task:
    """Read a Label Studio task. Skips, drafts and predictions are nobody's answers."""
    answers = []
    for one in (one for one in task["annotations"] if not one.get("was_cancelled")):
        who, at = one["completed_by"], one.get("updated_at")
        rater = who.get("email") or who["id"] if isinstance(who, dict) else who
        results = (result for result in one.get("result") or () if "from_name" in result)
        answers += [(rater, r["from_name"], _label_studio_choices(r["value"]), at) for r in results]
    return task["id"], task["data"], answers


def _label_studio_choices(value: Any) -> list[Any] | None:
    """Return the choices in a Label Studio result, or None for free text or a marked span."""
    if not isinstance(value, dict) or value.keys() & {"start", "x"}:
        return None
    if "taxonomy" in value:
        return [" > ".join(map(as_text, _as_list(path))) for path in _as_list(value["taxonomy"])]
    keys = (key for key in ("choices", "rating", "number", "selected") if key in value)
    return next((_as_list(value[key]) for key in keys), None)


def _label_studio_table(grid: Grid, file: str) -> HeadedTable | None:
    """Read Label Studio's CSV or short JSON, in which a rating or a number is itself JSON."""
    if (at := row_with(grid, lambda keys: {"annotationid", "annotator", "id"} <= {*keys})) is None:
        return None
    table = table_below(grid, at, file)
    own = {"id": "item", "annotator": "rater", "createdat": "time"}
    own |= dict.fromkeys(["annotationid", "updatedat", "leadtime", "agreement"], IGNORE)
    for column in table.columns:
        column.role = own.get(simple(column.name), "")
        column.name = column.parts[0] if column.parts[1:2] == ("1",) else column.name
        for n, cell in enumerate(column.cells if column.is_nested else ()):
            chosen = [
                c for one in _as_list(_parsed(cell)) for c in _label_studio_choices(one) or ()
            ]
            column.cells[n] = as_text(chosen[0]) if len(chosen) == 1 else cell
    table.keep(bool(cell.strip()) for cell in table.of("rater"))
    table.program = "Label Studio"
    return table


def _prodigy(task: Record) -> _Task:
    """Read a Prodigy task: the options chosen, or else accept and reject as yes and no."""
    rater, button = task.get("_annotator_id") or task.get("_session_id") or "1", task["answer"]
    question, chosen = task.get("_view_id", "classification"), None
    if "options" in task or "accept" in task:
        question, chosen = "value", _as_list(task.get("accept")) if button == "accept" else []
    elif question in {"classification", "text", "html", "image"}:
        question = task.get("label", "value")
        chosen = {"accept": ["yes"], "reject": ["no"]}.get(button, [])
    data = {key: task[key] for key in ("id", "text") if key in task}
    return task["_input_hash"], data, [(rater, question, chosen, None)]


def _potato(task: Record) -> _Task:
    """Read a Potato record's labels that have a value, which may be only the key pressed."""
    rater = task.get("user_id", task.get("user", "1"))
    answers: list[_Answer] = []
    for question, labels in task.get("label_annotations", task.get("labels")).items():
        given = {k: v for k, v in labels.items() if fold(as_text(v)) not in {"", "false"}}
        own = [v if k in _SET else re.sub(r"^scale[_ ]", "", k) for k, v in given.items()]
        chosen = [label for label in own if label not in _TYPED] or (None if own else [])
        if len(chosen or ()) > 1 and not all(
            as_text(v) in {k, "true", "on"} for k, v in given.items()
        ):
            answers += [(rater, f"{question}.{k}", [v], None) for k, v in given.items()]  # A grid.
        else:
            answers.append((rater, question, chosen, None))
    return task.get("instance_id", task.get("id")), {"text": task.get("displayed_text")}, answers


def _potato_table(grid: Grid, hints: Hints, file: str) -> HeadedTable | None:
    """Read Potato's table, with a column for each "question:::label" or "question.label"."""
    at = row_with(grid, lambda keys: "instanceid" in keys and bool({"user", "userid"} & {*keys}))
    if at is None or grid.paths:
        return None
    table, mark = table_below(grid, at, file), ":::" if ":::" in "".join(grid.rows[at]) else "."
    labels = {c: c.name.split(mark, 1) for c in table.columns if mark in c.name}
    labels = {column: own for column, own in labels.items() if not own[1].startswith("_")}
    others = {"_".join(words(c.name)): c for c in table.columns if mark not in c.name}
    varied = any(
        len({*c.sample}) > 1 and own[1] not in (*_SET, *_TYPED) for c, own in labels.items()
    )
    if not labels or (mark == "." and (varied or others.keys() - _POTATO)):
        return None
    records = []
    for row in range(len(table.numbers)):
        record: dict[str, Any] = {name: column.cells[row] for name, column in others.items()}
        records.append(record | {"labels": (own := defaultdict[str, dict[str, str]](dict))})
        for column, (question, label) in labels.items():
            own[question][fold(label)] = column.cells[row]
    return _answers("Potato", _potato, zip(table.numbers, records, strict=True), hints, file)


def _argilla(record: Record) -> _Task:
    """Read an Argilla record's responses, nested or flat, less drafts and suggestions."""
    given = [
        (question, one["value"], one["user_id"], one.get("status"))
        for question, own in (record.get("responses") or {}).items()
        for one in own or ()
    ]
    for key in (key for key in record if key.endswith(".responses") and record[key]):
        statuses = record.get(f"{key}.status") or [None] * len(record[key])
        own = zip(record[key], record[f"{key}.users"], statuses, strict=True)
        given += [(key.removesuffix(".responses"), *one) for one in own]
    answers = [
        (rater, question, None if dict in map(type, _as_list(value)) else _as_list(value), None)
        for question, value, rater, status in given
        if status in {None, "submitted"}
    ]
    return record["id"], record.get("fields") or {"text": record.get("text")}, answers


def _mturk(grid: Grid, file: str) -> HeadedTable | None:
    """Read an MTurk export, with each HIT as an item. Only "Answer.…" columns hold answers."""
    at = row_with(grid, lambda k: {"hitid", "workerid"} <= {*k} and "answer" in {n[:6] for n in k})
    if at is None:
        return None
    table = table_below(grid, at, file)
    own = {simple(column.name): column for column in table.columns}
    if status := own.get("assignmentstatus"):
        rejected = table.keep(fold(cell) != "rejected" for cell in status.cells)
        table.notes.append(f"Rejected assignments left out: {rejected}.")
    if packed := own.get("answertaskanswers"):
        # A crowd form may put all of its answers in one cell, as JSON.
        forms = (next(iter(_as_list(_parsed(cell))), None) for cell in packed.cells)
        rows = [{".".join(path): cell for path, cell in flat(f, ("Answer",))} for f in forms]
        names = dict.fromkeys(name for row in rows for name in row)
        require_within(file, len(rows), len(rows) * len(names))
        table.columns += [Column(name, [row.get(name, "") for row in rows]) for name in names]
    shown = {found[1] for key in own if (found := re.fullmatch(r"input.*?(\d+)", key))}
    for column in table.columns:
        if column is packed or not (found := re.fullmatch(r"(?i)answer[._ ](.+)", column.name)):
            roles = {"hitid": "item", "workerid": "rater", "inputtext": "text"}
            column.role = roles.get(simple(column.name), IGNORE)
        else:
            column.name, column.alias = found[1], column.name
    _join_radios(table)
    for column in table.having("") if len(shown) > 1 else ():
        if (found := re.fullmatch(r"(.*?\D)_?(\d+)", column.name)) and found[2] in shown:
            # A HIT has several texts, each with its own answers.
            column.parts, table.headers = (found[1].rstrip("_"), found[2]), "question,item"
    table.program = "MTurk"
    return table


def _join_radios(table: HeadedTable) -> None:
    """Make one column of a group of radio buttons, which comes as true or false for each."""
    groups = defaultdict(list)
    for column in table.having(""):
        if "." in column.name and {*map(fold, column.cells)} <= {"true", "false", ""}:
            groups[column.name.rpartition(".")[0]].append(column)
    for question, group in groups.items():
        rows = [
            [c.name.rpartition(".")[2] for c in group if fold(c.cells[n]) == "true"]
            for n in range(len(table.numbers))
        ]
        if len(group) > 1 and all(len(row) < 2 for row in rows):
            table.columns = [column for column in table.columns if column not in group]
            table.columns.append(Column(question, list(map("".join, rows))))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _parsed(cell: str) -> Any:
    try:
        return json.loads(json.dumps(json.loads(cell), ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None
