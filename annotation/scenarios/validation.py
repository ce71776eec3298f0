"""Turn pydantic's errors into mistakes, in an author's words and as many at once as can be had."""

from collections.abc import Iterator
from copy import deepcopy
from difflib import get_close_matches
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from annotation.games.mistakes import Key, Mistake, MistakesError
from annotation.scenarios.document import value_at

_PASSES = 3
_TEXT = "expected text. Put a number, or words with ': ' in them, in quotation marks"
_MAP = "expected lines of the form 'key: value'"
_WORDING = {
    "string_type": _TEXT,
    "string_too_short": "this is empty",
    "tuple_type": "expected a list",
    "dict_type": _MAP,
    "int_parsing": "expected a whole number",
    "int_type": "expected a whole number",
    "too_short": "this needs at least {min_length}, and has {actual_length}",
    "too_long": "this may have at most {max_length}, and has {actual_length}",
    "literal_error": "expected {expected}",
    "string_pattern_mismatch": "use lower-case letters, digits and '_', and begin with a letter",
}


def mistakes_in(data: Any, model: type[BaseModel]) -> list[Mistake]:
    """Names are checked only once the shape is right, so slips in it are mended on a copy."""
    data, found = deepcopy(data), dict[Mistake, None]()
    for _ in range(_PASSES):
        try:
            model.model_validate(data)
        except ValidationError as error:
            found |= dict.fromkeys(_mend(data, error.errors(), model))
        else:
            break
    return list(found)


def _mend(data: Any, errors: list[ErrorDetails], model: type[BaseModel]) -> Iterator[Mistake]:
    meant: set[Key] = set()
    for key in (error["loc"] for error in errors if error["type"] == "extra_forbidden"):
        holder = value_at(data, key[:-1])
        free = [name for name in _keys_of(model) if name not in holder]
        close = get_close_matches(str(key[-1]), free, 1, 0.7)
        lacking = [str(e["loc"][-1]) for e in errors if e["type"] == "missing"]
        close = get_close_matches(str(key[-1]), [n for n in lacking if n in free], 1) or close
        value = holder.pop(key[-1])
        if close and close[0] in lacking:
            holder[close[0]] = value
            meant.add((*key[:-1], close[0]))
        if close and close[0] != key[-1]:
            hint = f"Did you mean '{close[0]}'?"
        else:
            hint = "Check the indentation; inside { }, put text with commas in quotation marks"
        yield Mistake(key, f"'{key[-1]}' is not a key here. {hint}")
    for error in errors:
        key = error["loc"]
        # A list whose items are wrong is also reported as too short.
        inner = any(len(e["loc"]) > len(key) and e["loc"][: len(key)] == key for e in errors)
        if error["type"] == "extra_forbidden" or key in meant or inner:
            continue
        if isinstance(cause := error.get("ctx", {}).get("error"), MistakesError):
            yield from (Mistake((*key, *own), message) for own, message in cause.mistakes)
            continue
        yield Mistake(tuple(step for step in key if step != "[key]"), _worded(error, model))
        holder = value_at(data, key[:-1])
        if "condition" in str(cause) and isinstance(holder, dict | list):
            holder[key[-1]] = "true"  # type: ignore[index]


def _worded(error: ErrorDetails, model: type[BaseModel]) -> str:
    if error["type"] == "missing":
        return f"'{error['loc'][-1]}' is missing"
    if error["input"] is None:
        return "this is empty"
    if error["type"] == "dict_type" and isinstance(error["input"], list):
        return "expected a map, not a list: give each entry as 'its_id: …', with no dash"
    if error["type"] == "model_type":
        return f"{_MAP}, such as {_keys_wanted(error['ctx']['class_name'], model)}"
    if wording := _WORDING.get(error["type"]):
        return wording.format_map(error.get("ctx", {}))
    return error["msg"].removeprefix("Value error, ")


def _keys_wanted(class_name: str, model: type[BaseModel]) -> str:
    schema = model.model_json_schema()
    part = schema.get("$defs", {}).get(class_name, schema)
    return ", ".join(f"'{name}'" for name in part.get("required") or part["properties"])


@cache
def _keys_of(model: type[BaseModel]) -> set[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return {name for part in parts for name in part.get("properties", ())}
