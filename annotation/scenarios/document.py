"""A scenario's files as one document, which knows the file and line of everything in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from annotation.errors import InputError, ScenarioError
from annotation.files import decode_text
from annotation.games.mistakes import Key, Mistake
from annotation.yaml_text import YamlError, lines_of, read_yaml

MAX_LISTED = 30


@dataclass(frozen=True)
class Finding:
    message: str
    file: str | None = None
    line: int | None = None
    key: str = field(default="", compare=False)
    level: Literal["mistake", "note"] = "mistake"

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file or ""

    @property
    def sentence(self) -> str:
        return self.message if self.message.endswith((".", "?")) else f"{self.message}."

    def __str__(self) -> str:
        under = f" ({self.key})" if self.key else ""
        return ": ".join(filter(None, [f"{self.place}{under}".strip(), self.sentence]))


class UnsoundError(ScenarioError):
    """A scenario that cannot be loaded, with all that was found wrong."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = in_order(findings)
        more = len(self.findings) - MAX_LISTED
        lines = [*map(str, self.findings[:MAX_LISTED]), *[f"And {more:,} more."] * (more > 0)]
        super().__init__("\n".join(lines))


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Once each, though an alias repeats a mistake wherever it is used."""
    return sorted(dict.fromkeys(findings), key=lambda one: (one.file or "", one.line or 0))


@dataclass
class Document:
    data: dict[str, Any]
    #: File and line, by key with its steps as text.
    places: dict[tuple[str, ...], tuple[str, int | None]] = field(default_factory=dict)
    #: How a folder in another study's format was understood. Ours have none.
    notes: list[Finding] = field(default_factory=list)

    def finding(self, mistake: Mistake) -> Finding:
        """At the mistake's key or, if that is absent, at the nearest key above it."""
        key = tuple(map(str, self._narrowed(mistake)))
        above = (key[:n] for n in range(len(key), -1, -1))
        file, line = next((self.places[k] for k in above if k in self.places), (None, None))
        return Finding(mistake.message, file, line, ".".join(key))

    def _narrowed(self, mistake: Mistake) -> Key:
        """A check of a whole section quotes the word at fault, which is looked for inside it."""
        quoted = re.search(r"(?:is no [\w ]+|the id) '([^']+)'", mistake.message)
        inside = walk(value_at(self.data, mistake.key), mistake.key) if quoted else ()
        hits = [key for key, value in inside if quoted and quoted[1] in (value, *key[-1:])]
        return min(reversed(hits), key=len, default=mistake.key)


def read_documents(files: Mapping[str, bytes]) -> list[Document]:
    """One for each file, by its name."""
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
    """None if there is nothing there."""
    for step in key:
        if isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            data = data.get(str(step)) if isinstance(data, dict) else None
    return data


def walk(data: Any, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Every value under its key, outer ones first."""
    yield key, data
    if isinstance(data, dict | list):
        for step, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from walk(value, (*key, step))
