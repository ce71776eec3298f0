"""What is wrong with a scenario, and under which key."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from annotation.games.data import require_known

#: Keys and list positions, from the top of a document down.
Key = tuple[str | int, ...]


class Mistake(NamedTuple):
    key: Key
    message: str


class MistakesError(ValueError):
    """Carries all of a validator's mistakes through pydantic, which would take only one."""

    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__(mistakes[0].message)
        self.mistakes = mistakes


def failing(key: Key, check: Callable[..., object], *arguments: Any) -> Iterator[Mistake]:
    """The ValueError that a check raises, if it does."""
    try:
        check(*arguments)
    except ValueError as error:
        yield Mistake(key, str(error))


def unknown(key: Key, names: Iterable[str], known: Iterable[str], what: str) -> Iterator[Mistake]:
    choices = list(known)
    for name in names:
        yield from failing(key, require_known, [name], choices, what)
