"""What scenarios, rubrics, views and moves are made of, and how a mistake in one is told."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationError

#: The most characters in any one part of a move.
MAX_PART = 20_000

#: Keys and list positions, from the top of a document down.
Key = tuple[str | int, ...]


class Data(BaseModel):
    """The base of the Pydantic models: immutable, and a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")


Id = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
#: A language's code, such as `fr` or `pt-BR`.
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$")]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def tidy(text: str) -> str:
    """Normalise line ends, and remove NUL characters and outer whitespace."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()


#: Text from a person or a model: kept as written, apart from line ends and outer space.
Typed = Annotated[str, AfterValidator(tidy)]


def content_hash(value: Any) -> str:
    """Hash JSON data with SHA-256. Key order counts, since it orders what players see."""
    return hashlib.sha256(json.dumps(value, separators=(",", ":")).encode()).hexdigest()


def require_unique(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the {what} '{name}' is defined twice")


def require_known(names: Iterable[str], known: Iterable[str], what: str) -> None:
    """Raise ValueError for the first name that is not in `known`, listing the choices."""
    choices = list(known)
    for name in names:
        if name not in choices:
            hint = f"choose from: {', '.join(choices)}" if choices else f"declare it under {what}s"
            raise ValueError(f"there is no {what} '{name}' ({hint})")


def explain(error: ValidationError) -> str:
    """Describe the first problem of a validation error, in one line."""
    first = error.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    place = ".".join(str(step) for step in first["loc"])
    return f"{place}: {message}" if place else message


class Mistake(NamedTuple):
    """A problem in a scenario, with the path of the key where it lies."""

    key: Key
    message: str


class MistakesError(ValueError):
    """An error that carries all of a validator's mistakes, since Pydantic takes only one."""

    def __init__(self, mistakes: list[Mistake]) -> None:
        super().__init__(mistakes[0].message)
        self.mistakes = mistakes


def failing(key: Key, check: Callable[..., object], *arguments: Any) -> Iterator[Mistake]:
    """Run a check, and yield its ValueError as a mistake at `key` if it raises one."""
    try:
        check(*arguments)
    except ValueError as error:
        yield Mistake(key, str(error))


def unknown(key: Key, names: Iterable[str], known: Iterable[str], what: str) -> Iterator[Mistake]:
    """Yield a mistake at `key` for each name that is not in `known`."""
    choices = list(known)
    for name in names:
        yield from failing(key, require_known, [name], choices, what)
