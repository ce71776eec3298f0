"""A scenario's files as one document, and its mistakes: in an author's words, by file and line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from annotation.core.data import Key, Mistake, MistakesError
from annotation.core.errors import InputError, ScenarioError
from annotation.core.files import decode_text
from annotation.core.yaml_text import YamlError, lines_of, read_yaml

MAX_LISTED = 30

_PASSES = 3
#: Errors taken in one pass. Each is compared with all the others.
_MOST = 300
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


@dataclass(frozen=True)
class Finding:
    """A mistake or a note about a scenario, with its file and line where those are known."""

    message: str
    file: str | None = None
    line: int | None = None
    key: str = field(default="", compare=False)
    level: Literal["mistake", "note"] = "mistake"

    @property
    def place(self) -> str:
        """The file and line in words, or as much of them as is known."""
        return f"{self.file}, line {self.line}" if self.line else self.file or ""

    @property
    def sentence(self) -> str:
        """The message, with a full stop added if it lacks one."""
        return self.message if self.message.endswith((".", "?")) else f"{self.message}."

    def __str__(self) -> str:
        under = f" ({self.key})" if self.key else ""
        return ": ".join(filter(None, [f"{self.place}{under}".strip(), self.sentence]))


class UnsoundError(ScenarioError):
    """A scenario that cannot be loaded, with all that was found wrong."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = in_order(findings)
        more = len(self.findings) - MAX_LISTED
        lines = [
            *map(str, self.findings[:MAX_LISTED]),
            *([f"And {more:,} more."] if more > 0 else []),
        ]
        super().__init__("\n".join(lines))


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings by file and line, without the repeats that YAML aliases cause."""
    return sorted(dict.fromkeys(findings), key=lambda one: (one.file or "", one.line or 0))


@dataclass
class Document:
    """A scenario's parsed data before validation, with the file and line of each key."""

    data: dict[str, Any]
    #: File and line, by key with its steps as text.
    places: dict[tuple[str, ...], tuple[str, int | None]] = field(default_factory=dict)
    #: Notes on how a folder in another study's format was understood. Ours have none.
    notes: list[Finding] = field(default_factory=list)

    def finding(self, mistake: Mistake) -> Finding:
        """Locate a mistake by file and line: at its key, or else at the nearest key above it."""
        key = tuple(map(str, self._narrowed(mistake)))
        above = (key[:n] for n in range(len(key), -1, -1))
        file, line = next((self.places[k] for k in above if k in self.places), (None, None))
        return Finding(mistake.message, file, line, ".".join(key))

    def _narrowed(self, mistake: Mistake) -> Key:
        """Return the key of the word that a mistake's message quotes, or else its own key."""
        quoted = re.search(r"(?:is no [\w ]+|the id) '([^']+)'", mistake.message)
        inside = walk(value_at(self.data, mistake.key), mistake.key) if quoted else ()
        hits = [key for key, value in inside if quoted and quoted[1] in (value, *key[-1:])]
        return min(reversed(hits), key=len, default=mistake.key)


def read_documents(files: Mapping[str, bytes]) -> list[Document]:
    """Parse each YAML file into a document, or raise UnsoundError with every file's error."""
    documents, findings = [], []
    for name, content in files.items():
        try:
            text = decode_text(content, "it")
            data = read_yaml(text, name)
        except YamlError as error:
            findings.append(Finding(error.problem, name, error.line))
        except InputError as error:
            findings.append(Finding(str(error), name))
        else:
            places = {key: (name, line) for key, line in lines_of(text).items()}
            documents.append(Document(data, {(): (name, None), **places}))
    if findings:
        raise UnsoundError(findings)
    return documents


def merged(documents: Iterable[Document]) -> Document:
    """Merge several files' documents into one, and refuse a top-level key that is in two."""
    whole, findings = Document({}), []
    for part in documents:
        for key in part.data.keys() & whole.data.keys():
            message = f"'{key}' is already given in another file, {whole.places[(key,)][0]}"
            findings.append(Finding(message, *part.places[(key,)]))
        whole.data |= part.data
        # What is missing altogether is missing from the file that names the scenario.
        whole.places = (
            whole.places | part.places if "name" in part.data else part.places | whole.places
        )
    if findings:
        raise UnsoundError(findings)
    return whole


def value_at(data: Any, key: Key) -> Any:
    """Return the value at a path of keys, or None if there is nothing there."""
    for step in key:
        if isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            data = data.get(str(step)) if isinstance(data, dict) else None
    return data


def walk(data: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Yield every nested value with its path of keys, outer ones first."""
    yield key, data
    if isinstance(data, dict | list):
        for step, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from walk(value, (*key, step))


def mistakes_in(data: Any, model: type[BaseModel]) -> list[Mistake]:
    """List as many of a scenario's validation mistakes as can be found at once.

    Names are checked only once the shape is right, so slips in the shape are mended on a copy,
    which is then validated again.
    """
    data, found = deepcopy(data), dict[Mistake, None]()
    for _ in range(_PASSES):
        try:
            model.model_validate(data)
        except ValidationError as error:
            found |= dict.fromkeys(_mend(data, error.errors()[:_MOST], model))
        else:
            break
    return list(found)


def _mend(data: Any, errors: list[ErrorDetails], model: type[BaseModel]) -> Iterator[Mistake]:
    """Yield validation errors as mistakes, and patch `data` so that the next pass finds more."""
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
    """Reword a Pydantic error for a scenario's author."""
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
    """List in words the required keys of one of a model's nested classes, or else all its keys."""
    schema = model.model_json_schema()
    part = schema.get("$defs", {}).get(class_name, schema)
    return ", ".join(f"'{name}'" for name in part.get("required") or part["properties"])


@cache
def _keys_of(model: type[BaseModel]) -> set[str]:
    """Return the name of every field of a model and of the models nested in it."""
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return {name for part in parts for name in part.get("properties", ())}
