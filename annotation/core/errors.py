"""Mistakes that a user can make. Each message names the cause, and may carry a next step."""

from typing import Self


class Message(str):
    """Text with a next step that differs between a terminal and a page.

    As a string it is the terminal's: the cause and then `command`. A page shows the cause and
    then `page`.
    """

    on_page: str

    def __new__(cls, cause: str = "", *, command: str = "", page: str = "") -> Self:
        message = super().__new__(cls, _spaced(cause, command))
        message.on_page = _spaced(on_page(cause), page)
        return message


def joined(*parts: str) -> Message:
    """Put sentences together, keeping the next steps of each."""
    return Message(command=_spaced(*parts), page=_spaced(*map(on_page, parts)))


def on_page(said: str | BaseException) -> str:
    """Give a message or an error as a page shows it, with any error that it quotes."""
    if isinstance(said, str):
        return said.on_page if isinstance(said, Message) else said
    words = said.message.on_page if isinstance(said, PenholderError) else str(said)
    if quoted := said.__cause__:
        return words.replace(str(quoted).rstrip("."), on_page(quoted).rstrip("."))
    return words


def _spaced(*parts: str) -> str:
    """Join the non-empty parts with spaces."""
    return " ".join(filter(None, parts))


class PenholderError(Exception):
    """An error that the user can put right, by `command` in a terminal or `page` on a page."""

    def __init__(self, cause: str = "", *, command: str = "", page: str = "") -> None:
        self.message = Message(cause, command=command, page=page)
        super().__init__(str(self.message))

    def as_json(self) -> dict[str, object]:
        return {"error": str(self)}


class ScenarioError(PenholderError):
    """A scenario cannot be found or does not make sense."""


class StudyError(PenholderError):
    """A study file cannot be opened, read or written."""


class AccessError(PenholderError):
    """The invitation is unknown, revoked, or for another role."""


class ModelError(PenholderError):
    """A model cannot be called at all: its key, its name or its account is at fault."""


class InputError(PenholderError):
    """A move, rating, file or argument cannot be accepted."""


class TangledError(ScenarioError):
    """A scenario's rules are too complex for their outcomes to be counted quickly."""
