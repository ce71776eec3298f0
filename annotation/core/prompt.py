"""What is put to a model."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Prompt:
    #: What many calls share. It is sent first, so that a provider can cache it.
    system: str
    user: str
    #: A JSON Schema for the reply, as JSON.
    schema: str | None = None

    @cached_property
    def size(self) -> int:
        """In bytes."""
        return len(self._encoded())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._encoded()).hexdigest()

    def with_note(self, note: str) -> "Prompt":
        return replace(self, user=f"{self.user}\n\n{note}")

    def _encoded(self) -> bytes:
        return "\0".join([self.system, self.user, self.schema or ""]).encode()


def fence(label: str, text: str) -> str:
    """The text between two tags that it cannot hold, because they carry its own hash."""
    tag = f"{label}-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return f"<{tag}>\n{text}\n</{tag}>"


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """In the strict form, which every provider takes."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def words_of(value: Any) -> str:
    """Text as it can be stored, since JSON can spell half of a character. Else nothing."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
