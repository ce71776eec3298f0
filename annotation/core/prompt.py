"""What is put to a model."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Prompt:
    """A model's prompt: a system message, a user message and an optional reply schema."""

    #: What many calls share. It is sent first, so that a provider can cache it.
    system: str
    user: str
    #: A JSON Schema for the reply, as JSON.
    schema: str | None = None

    @cached_property
    def size(self) -> int:
        """The prompt's length in bytes, with its schema."""
        return len(self._encoded())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._encoded()).hexdigest()

    def with_note(self, note: str) -> "Prompt":
        """Return a copy with a paragraph added to the end of the user message."""
        return replace(self, user=f"{self.user}\n\n{note}")

    def _encoded(self) -> bytes:
        return "\0".join([self.system, self.user, self.schema or ""]).encode()


def fence(label: str, text: str) -> str:
    """Wrap untrusted text in tags that it cannot forge, because they carry its own hash."""
    tag = f"{label}-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return f"<{tag}>\n{text}\n</{tag}>"


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """Build an object's JSON Schema in the strict form, which every provider takes."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def words_of(value: Any) -> str:
    """Return a string with its lone surrogates replaced, or "" if the value is no string."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
