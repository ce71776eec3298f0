"""Read a pasted list of people to invite. The researcher corrects the reading before it is used."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from annotation.core.errors import InputError

MAX_PASTED = 500
#: The most pasted characters allowed for each person.
_LONGEST = 1_000

_BARE = r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+"
_ADDRESS = re.compile(rf"[<(]?(?:mailto:)?(?<![\w.+'-])({_BARE})[>)]?")
#: What a spreadsheet calls a column that has a name, or a part of one.
_NAMING = re.compile(r"(?:\w+ )?(?:name|surname|forename)|participant|person|invitee|rater|chair")
_ADDRESSING = re.compile(r"e-?mail(?: address)?|address")
_AROUND = ' ,;:-–"<>'


@dataclass(frozen=True)
class Invitee:
    name: str
    email: str | None


def read_list(text: str) -> list[Invitee]:
    """Read people from lines, a mail program's list of recipients, or a spreadsheet's rows."""
    if len(text) > MAX_PASTED * _LONGEST:
        raise InputError(f"Invite at most {MAX_PASTED} people at once.")
    rows = [re.split(r" *\t *", line) for line in text.splitlines() if line.strip(" \t,;")]
    columns = _name_columns(rows[0]) if rows else None
    found: list[Invitee] = []
    for cells in rows[columns is not None :]:
        found += _in_row(cells, columns) if len(cells) > 1 else _on_line(cells[0])
    return distinct(found)


def distinct(people: Iterable[Invitee]) -> list[Invitee]:
    """Keep each person once. One address is one person, under the first name that it has."""
    found: dict[tuple[str, str], Invitee] = {}
    for one in people:
        found.setdefault(("", one.email.casefold()) if one.email else (_name_key(one), ""), one)
    addressed = {_name_key(one) for one in found.values() if one.email}
    kept = [one for one in found.values() if one.email or _name_key(one) not in addressed]
    if len(kept) > MAX_PASTED:
        raise InputError(f"That is {len(kept):,} people. Invite at most {MAX_PASTED} at once.")
    return kept


def require_fit(people: Sequence[Invitee]) -> None:
    """Refuse a list in which someone lacks a name, shares one, or has a broken address."""
    if not people:
        raise InputError("Give at least one name.")
    seen = set()
    for one in people:
        if not one.name.strip():
            raise InputError(f"Give a name for {one.email}. Nobody was invited.")
        if "@" in one.name or (one.email and not re.fullmatch(_BARE, one.email)):
            wrong = one.name if "@" in one.name else one.email
            raise InputError(
                f"“{wrong}” is neither a name nor an address such as chair@example.org. Nobody "
                "was invited."
            )
        if _name_key(one) in seen:
            raise InputError(namesakes(one.name))
        seen.add(_name_key(one))


def namesakes(name: str) -> str:
    """Word the error for two different addresses under one name."""
    return (
        f"Two different addresses are for {name}. One name is one person, so tell namesakes apart, "
        "as with a middle initial. Nobody was invited."
    )


def _name_key(one: Invitee) -> str:
    """Return an invitee's name with case and spacing normalised, for comparison."""
    return " ".join(one.name.casefold().split())


def _name_columns(cells: Sequence[str]) -> list[int] | None:
    """Give the columns that a row of headings says hold the name. None if it is no such row."""
    headings = [one.strip().casefold() for one in (cells if cells[1:] else cells[0].split(","))]
    naming = [n for n, heading in enumerate(headings) if _NAMING.fullmatch(heading)]
    is_heading = naming or any(map(_ADDRESSING.fullmatch, headings))
    return naming if is_heading and headings[1:] and "@" not in "".join(cells) else None


def _in_row(cells: Sequence[str], columns: Sequence[int] | None) -> list[Invitee]:
    """Read a spreadsheet's row. With no heading to go by, the name is its first cell of words."""
    words = [n for n, cell in enumerate(cells) if "@" not in cell and any(map(str.isalpha, cell))]
    name = " ".join(cells[n] for n in columns or words[:1] if n < len(cells))
    addresses = _ADDRESS.findall(" ".join(cells)) or [cell for cell in cells if "@" in cell]
    return [Invitee(_tidy(name), next(iter(addresses), None))]


def _on_line(line: str) -> Iterator[Invitee]:
    """Read the people on one line. Each address ends a person, and so does each semicolon."""
    *pieces, rest = _ADDRESS.split(line)
    if len(pieces) == 2 and not (pieces[0].strip(_AROUND) and ";" in rest.rstrip(_AROUND)):
        pieces[0], rest = f"{pieces[0]} {rest}", ""
    for words, address in zip(pieces[::2], pieces[1::2], strict=True):
        *others, name = words.strip(_AROUND).split(";")
        yield from (Invitee(_tidy(one), None) for one in others if _tidy(one))
        yield Invitee(_tidy(name), address)
    yield from (Invitee(_tidy(one), None) for one in rest.split(";") if _tidy(one))


def _tidy(name: str) -> str:
    """Collapse a name's whitespace, and strip the punctuation around it."""
    return " ".join(name.split()).strip(_AROUND)
