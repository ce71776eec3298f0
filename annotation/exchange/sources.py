"""A file that is to be imported, opened within limits."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from annotation.core.errors import InputError, Message
from annotation.core.files import decode_text, encoding_of, opened_zip

MAX_BYTES = 200_000_000
MAX_DEPTH = 50

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    """A file or folder to import, which is read lazily and within limits on size."""

    path: Path
    #: What messages call it.
    name: str
    encoding: str | None = None
    #: What had to be guessed in reading it.
    notes: list[str] = field(default_factory=list, compare=False)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def is_zip(self) -> bool:
        start = self._read(4)
        if start == _OLD_OFFICE:
            raise InputError(
                f"{self.name} is in an old Office format, or has a password. Save it as .xlsx or "
                ".docx, without one."
            )
        return start == b"PK\x03\x04"

    @cached_property
    def entries(self) -> list[str]:
        """The names in the zip file, or an empty list if the file is not one."""
        if not self.is_zip:
            return []
        with self.archive() as archive:
            return archive.namelist()

    @cached_property
    def text(self) -> str:
        data = self._read(MAX_BYTES + 1)
        encoding = self.encoding or encoding_of(data)
        if not (self.encoding or encoding.lower().startswith(("utf", "ascii")) or data.isascii()):
            self.notes.append(
                Message(
                    f"Read as {encoding}. If letters look wrong, give",
                    command="--encoding.",
                    page="the encoding, under More choices.",
                )
            )
        return decode_text(data, self.name, MAX_BYTES, encoding)

    @cached_property
    def data(self) -> str:
        """The text, with the code fence that it was copied in blanked out."""
        text = self.text.rstrip("\x1a")
        return re.sub(r"\A```\w*$|^```\s*\Z", "", text, flags=re.M) if text[:3] == "```" else text

    @cached_property
    def json(self) -> Any:
        """The parsed JSON document or, from JSON Lines, a list with None for each blank line."""
        try:
            return self._parsed(self.data, 0)
        except InputError:
            lines = self.data.split("\n")
            if not lines[0].rstrip().endswith("}") and self.suffix != ".jsonl":
                raise
        return [self._parsed(line, n) if line.strip() else None for n, line in enumerate(lines)]

    @contextmanager
    def archive(self) -> Iterator[zipfile.ZipFile]:
        with self.path.open("rb") as file, opened_zip(file, self.name) as archive:
            yield archive

    def _read(self, size: int) -> bytes:
        try:
            if size > MAX_BYTES and self.path.stat().st_size > MAX_BYTES:
                raise InputError(f"{self.name} is larger than the limit of {MAX_BYTES:,} bytes.")
            with self.path.open("rb") as file:
                return file.read(size)
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from error

    def _parsed(self, text: str, skipped: int) -> Any:
        try:
            return _checked(json.loads(text, strict=False, object_pairs_hook=_once), 0)
        except json.JSONDecodeError as error:
            line = skipped + error.lineno
            raise InputError(
                f"{self.name}, line {line}: this is not JSON ({error.msg})."
            ) from error
        except RecursionError as error:
            raise InputError(f"{self.name} is nested deeper than {MAX_DEPTH} levels.") from error
        except ValueError as error:
            raise InputError(f"{self.name}: {str(error).partition(':')[0]}.") from error


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, refusing a key that is given twice with different values."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value and value == value:  # NaN differs from itself.
            raise ValueError(f"the key '{key[:40]}' is given twice, with different values")
    return found


def _checked(value: Any, depth: int) -> Any:
    """Return parsed JSON without characters that a study cannot store. Refuse deep nesting."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {_checked(key, depth): _checked(one, depth + 1) for key, one in value.items()}
    if isinstance(value, list):
        return [_checked(one, depth + 1) for one in value]
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="replace").decode()
    return value
