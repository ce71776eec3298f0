"""Label Studio's full JSON export, as a table with one rating a row."""

from collections.abc import Iterator
from typing import Any

from annotation.errors import InputError
from annotation.exchange.columns import Hints, Table, assign
from annotation.exchange.grids import as_text
from annotation.exchange.sources import Source

_ROLES = ["item", "rater", "question", "value", "text", "time"]


def is_label_studio(source: Source) -> bool:
    first = source.json[0] if isinstance(source.json, list) and source.json else source.json
    return isinstance(first, dict) and {"data", "annotations"} <= first.keys()


def label_studio_table(source: Source, hints: Hints) -> Table:
    """Its rows are numbered by task. Drafts and predictions are nobody's answers."""
    tasks = [t for t in (source.json if isinstance(source.json, list) else [source.json]) if t]
    table, skipped = Table("", [*_ROLES], [*_ROLES], [], [], survey=True), 0
    try:
        table.fields = list(dict.fromkeys(key for task in tasks for key in task["data"]))
        names = _names(tasks, table.fields, hints, source.name)
        for number, (task, (item, text)) in enumerate(zip(tasks, names, strict=True), 1):
            for annotation in task["annotations"]:
                if annotation.get("was_cancelled"):
                    skipped += 1
                    continue
                who, at = annotation["completed_by"], as_text(annotation.get("updated_at"))
                rater = as_text(who.get("email") or who["id"] if isinstance(who, dict) else who)
                for question, value in _answers(annotation, f"{source.name}, task {number}"):
                    table.rows.append([item, rater, question, value, text, at])
                    table.numbers.append(number)
    except (KeyError, TypeError, AttributeError) as error:
        lacks = f" It lacks {error}." if isinstance(error, KeyError) else ""
        raise InputError(f"{source.name} is not as Label Studio exports it.{lacks}") from error
    table.notes.append(
        f"A Label Studio export, with a row for each task. Skips left out: {skipped}."
    )
    return table


def _names(tasks: list[Any], fields: list[str], hints: Hints, name: str) -> list[tuple[str, str]]:
    """Each task's item and text, from whichever of its data's fields hold them."""
    rows = [[as_text(task["data"].get(key)) for key in fields] for task in tasks]
    data = assign(Table("", fields, [], rows, []), hints, name)
    found = zip(tasks, data.of("item"), data.of("text"), strict=True)
    return [(item or as_text(task["id"]), text) for task, item, text in found]


def _answers(annotation: dict[str, Any], where: str) -> Iterator[tuple[str, str]]:
    for result in annotation.get("result") or ():
        value = result.get("value", {})
        if "start" in value:
            continue  # A marked span, which is no rating of the whole.
        given = value.get("choices", [value[k] for k in ("rating", "number") if k in value])
        if len(given) > 1:
            raise InputError(f"{where}: '{result['from_name']}' has several choices in one answer.")
        yield from ((as_text(result["from_name"]), as_text(one)) for one in given)
