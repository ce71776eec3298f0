"""What is put to a model, and how other people's words are set apart in it."""

import hashlib
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Prompt:
    #: What many calls share. It is sent first, so that a provider can cache it.
    system: str
    user: str
    #: A JSON Schema for the reply, as JSON.
    schema: str | None = None

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self._encoded())

    @property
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
