"""A game's options. Runs under other options are another condition, so each has one spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.core.errors import InputError

#: In a game with several seats, the option that gives some of them to other players.
OTHERS = "others"


@dataclass(frozen=True)
class Option:
    """One setting of a game: a switch, a whole number or a word, as its default is.

    With `keys`, its value maps some of those keys to a word each.
    """

    name: str
    label: str
    default: bool | int | str = False
    #: The words allowed. With none, any word is.
    choices: Sequence[str] = ()
    keys: Sequence[str] = ()
    help: str = ""

    def resolved(self, value: Any) -> Any:
        """Check a value for this option, and return it in its stored form."""
        if self.keys:
            if not isinstance(value, Mapping):
                raise InputError(
                    f"The option '{self.name}' has a value for each of some names.",
                    command=f'Give one as --option "{self.name}.{self.keys[0]}=…".',
                    page=f"One of them is {self.keys[0]}.",
                )
            given = {self._one_of(key, self.keys): self._word(one) for key, one in value.items()}
            return {key: given[key] for key in sorted(given)} or self.default
        if isinstance(self.default, str):
            return self._word(value)
        if isinstance(self.default, bool):
            if not isinstance(value, bool):
                raise InputError(f"The option '{self.name}' is true or false, not '{value}'.")
        elif type(value) is not int or not 0 < value < 10**6:
            raise InputError(f"The option '{self.name}' is a whole number from 1, not '{value}'.")
        return value

    def _word(self, value: Any) -> str:
        """Return a value as trimmed text, which must be one of the choices if there are any."""
        return self._one_of(value, self.choices) if self.choices else str(value).strip()

    def _one_of(self, value: Any, known: Sequence[str]) -> str:
        """Return the known word that matches a value, ignoring case, or raise InputError."""
        for one in known:
            if one.casefold() == str(value).strip().casefold():
                return one
        raise InputError(
            f"The option '{self.name}' has no '{value}'. Choose from: {', '.join(known)}."
        )


def resolve_options(
    known: Sequence[Option], given: Mapping[str, Any], scenario: str
) -> dict[str, Any]:
    """Check the given options, and return by sorted name those that are not at their default."""
    options, settled = {option.name: option for option in known}, {}
    for name, value in sorted(given.items()):
        if name not in options:
            has = ", ".join(options) or "none"
            raise InputError(f"'{scenario}' has no option '{name}'. It has: {has}.")
        if (value := options[name].resolved(value)) != options[name].default:
            settled[name] = value
    return settled


def in_words(options: Mapping[str, Any]) -> str:
    """Describe options as a suffix for a label, such as ", with ask, seat all"."""
    return "".join(f", {_said(name, value)}" for name, value in options.items())


def _said(name: str, value: Any) -> str:
    """Describe one option and its value, such as "with ask" or "seat all"."""
    if isinstance(value, bool):
        return f"{'with' if value else 'without'} {name}"
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {one}" for key, one in value.items())
    return f"{name} {value}"
