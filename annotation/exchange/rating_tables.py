"""A long or wide table of ratings, as a frame with one rating a row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from annotation.core.errors import InputError, Message, joined
from annotation.core.prose import count
from annotation.core.spelling import fold, spelt
from annotation.exchange.answer_columns import stray_values
from annotation.exchange.columns import ANSWERS, IGNORE, HeadedTable, Hints
from annotation.exchange.formats import restored
from annotation.llm.names import model_likeness

#: The id of the one question of a table that names none.
ONLY_QUESTION = "value"

#: In a wide table, the header that each rating stood under.
_COLUMN = "column"
_DOUBTS = 4
_OF_EXPORT = ("question", "purpose", "state", "rater_kind")
_THOUSANDS = r"[1-9]\d{0,2},\d{3}"


class UnsureRaterError(InputError):
    def __init__(self, file: str, rater: str) -> None:
        super().__init__(
            f"{file}: is the rater '{rater}' a person or a model?",
            command=f'Give --people "{rater}" or --judges "{rater}".',
            page="Give their kind below.",
        )
        self.rater = rater


@dataclass(frozen=True)
class RatingTable:
    #: All text, and indexed by each rating's row in the file.
    ratings: pd.DataFrame
    #: Such as "a column for each rater".
    shape: str
    judges: Sequence[str] = ()
    survey: bool = False

    @property
    def exported(self) -> bool:
        return "question_hash" in self.ratings

    @property
    def raters(self) -> list[str]:
        return list(self.ratings["rater"].unique())

    def for_agreement(self) -> pd.DataFrame:
        ratings = self.ratings
        if self.exported:
            return _comparable(ratings)
        only = self.survey and "question" in ratings and ratings["question"].nunique() == 1
        return ratings.assign(question=ONLY_QUESTION) if only else ratings


def ratings_of(table: HeadedTable, name: str, hints: Hints) -> RatingTable:
    if table.doubts:
        more = len(table.doubts) - _DOUBTS
        rest = [f"And {count(more, 'more column')}: in a name, * stands for anything."] * (more > 0)
        raise InputError(joined(f"{name}:", *table.doubts[:_DOUBTS], *rest))
    keys = _keys(table)
    if not table.rows:
        raise InputError(f"{name} has no ratings{' under its header' * bool(table.header)}.")
    rows = pd.DataFrame(keys, index=table.numbers, dtype=object)
    shape, ratings = ("one rating a row", rows) if "value" in keys else _melted(table, rows, name)
    for role in ("item", "rater"):
        if role not in ratings:
            value = table.header[table.roles.index("value")]
            raise InputError(
                joined(
                    _no_column(table, name, role), f"If each of the others is one {role}'s, give"
                ),
                command=f'--column "{value}={IGNORE}".',
                page=f"'{value}' the role “Leave it out” below.",
            )
    if "audit_only" in ratings and (steered := _is_set(ratings["audit_only"])).any():
        ratings = ratings[~steered]
        table.notes.append(
            f"Left out, since they would bias agreement: {steered.sum():,} answers that an audit "
            "asked for because of what others had said."
        )
    if "question_hash" in ratings:
        if lost := [role for role in _OF_EXPORT if role not in ratings]:
            raise InputError(
                f"{name} looks like an export of ratings, but has no column '{lost[0]}'. Put it "
                "back, or take out the column 'question_hash'."
            )
        ratings = ratings.map(restored)
        marked = (
            ratings["rater"].map(fold).isin(set(map(fold, hints.judges))) if hints.judges else False
        )
        judges = sorted(ratings["rater"][(ratings["rater_kind"] != "person") | marked].unique())
        return RatingTable(ratings, "our own export", judges)
    _require_plain_numbers(ratings, name)
    ratings = _one_spelling(ratings)
    _require_one_scale(ratings, hints, name)
    table.notes += _numbers_among_words(ratings) if hints.level == "nominal" else ()
    found = RatingTable(ratings, shape, survey=table.survey or bool(table.parts))
    judges = _kinds(found.raters, hints, name)
    if unasked := [one for one in judges if fold(one) not in set(map(fold, hints.judges))]:
        table.notes.append(
            Message(
                f"Taken for judges, by their names: {', '.join(unasked[:12])}. If one is a person,",
                command="give --people NAME.",
                page="give their kind below.",
            )
        )
    return replace(found, judges=judges)


def _keys(table: HeadedTable) -> dict[str, list[str]]:
    """By role, the columns that hold no answers."""
    keys = {role: table.of(role) for role in table.roles if role not in {ANSWERS, IGNORE}}
    if "text" in keys and "item" not in keys and not table.survey:
        keys["item"] = keys["text"]
    if table.rows_are:
        keys[table.rows_are] = [f"row {number}" for number in table.numbers]
    if table.survey and ("rater" in keys or "value" not in keys):
        named = zip(keys.get("rater", [""] * len(table.rows)), table.numbers, strict=True)
        keys["rater"] = [rater.strip() or f"response {number}" for rater, number in named]
        if not all(map(str.strip, table.of("rater"))):
            table.notes.append("A response that names no rater is taken as another's.")
    return keys


def require_raters(hints: Hints, raters: Iterable[str]) -> None:
    known = set(map(fold, raters))
    for kind, names in (("judge", hints.judges), ("person", hints.people)):
        if unknown := [name for name in names if fold(name) not in known]:
            raise InputError(f"No rating is by the {kind} '{unknown[0]}'.")


def _no_column(table: HeadedTable, name: str, role: str) -> Message:
    return Message(
        f"{name} has no column '{role}'. It has: {_listed(table)}. If it goes by another name, "
        "say what that column holds",
        command="(by command: --column HEADER=ROLE).",
        page="below.",
    )


def _melted(table: HeadedTable, rows: pd.DataFrame, name: str) -> tuple[str, pd.DataFrame]:
    lacking = next((role for role in ("item", "rater", "question") if role not in rows), None)
    if not {"item", "rater"} & set(rows):
        raise InputError(
            joined(_no_column(table, name, "item"), "If every row is one item's or one rater's,"),
            command="give --rows items or --rows raters.",
            page="say which, under More choices.",
        )
    if not table.answers or lacking is None:
        raise InputError(_no_column(table, name, "value"))
    if lacking == "rater" and len(table.answers) < 2:
        raise InputError(_no_column(table, name, "rater"))
    headings = {place: {lacking: table.header[place]} for place in table.answers}
    in_grid = bool(table.parts) and lacking != "rater"
    for place in headings if in_grid else ():
        question, part = table.parts.get(place, (table.header[place], ""))
        headings[place] = {"question": question, "part": part}
    # A comment beside several answers belongs to none of them.
    shared = rows.drop(columns="comment", errors="ignore") if len(headings) > 1 else rows
    # Only the cells that are filled: a wide header over short rows implies far more.
    filled = [
        (at, place)
        for at, row in enumerate(table.rows)
        for place, cell in enumerate(row)
        if place in headings and cell.strip()
    ]
    added = {
        role: [headings[place][role] for _, place in filled]
        for role in next(iter(headings.values()))
    }
    added["value"] = [table.rows[at][place] for at, place in filled]
    added[_COLUMN] = [table.header[place] for _, place in filled]
    ratings = shared.iloc[[at for at, _ in filled]]
    ratings = ratings.assign(
        **{role: pd.array(cells, dtype=object) for role, cells in added.items()}
    )
    if in_grid:
        wholes = ratings["item"] if "item" in ratings else [""] * len(ratings)
        named = zip(wholes, ratings.pop("part"), ratings[_COLUMN], strict=True)
        ratings["item"] = ["/".join(filter(None, pair)) or header for *pair, header in named]
    return f"a column for each {lacking}", ratings


def _require_one_scale(ratings: pd.DataFrame, hints: Hints, name: str) -> None:
    """A code for "missing" would otherwise be taken for the most extreme answer of all."""
    groups = ratings.groupby("question", sort=False) if "question" in ratings else [("", ratings)]
    for _, own in groups:
        if strays := stray_values(own["value"], hints):
            cells = [cell for cell in own["value"].unique() if spelt(cell).key in strays]
            row = own[own["value"] == cells[0]].iloc[0]
            column = f", column '{row[_COLUMN]}'" if _COLUMN in row else ""
            codes = ",".join(f"{code:g}" for code in strays[:8])
            raise InputError(
                f"{name}, row {row.name}{column}: '{cells[0].strip()[:40]}' lies off the scale of "
                "the other answers. If it stands for no answer,",
                command=f"give --missing={codes}. If it is an answer, give the whole scale with "
                "--levels.",
                page=f"give {codes} as a code for no answer, under More choices. If it is an "
                "answer, give the whole scale there.",
            )


def _numbers_among_words(ratings: pd.DataFrame) -> list[str]:
    numbers = [cell for cell in ratings["value"].unique() if spelt(cell).number is not None]
    rows = ratings[ratings["value"].isin(numbers)]
    if not 0 < len(rows) < len(ratings) / 5:
        return []
    return [f"Row {rows.index[0]} has '{numbers[0][:40]}' among words, which counts as an answer."]


def _kinds(raters: Sequence[str], hints: Hints, name: str) -> list[str]:
    """The judges among the raters. No model is taken for a person unless the user says so."""
    judges, people = set(map(fold, hints.judges)), set(map(fold, hints.people))
    found = []
    for rater in (rater for rater in raters if fold(rater) not in people):
        likeness = "sure" if fold(rater) in judges else model_likeness(rater)
        if likeness == "unsure":
            raise UnsureRaterError(name, rater)
        found += [rater] * bool(likeness)
    return found


def _one_spelling(ratings: pd.DataFrame) -> pd.DataFrame:
    """Names that differ only in case or spacing are one, in their commonest spelling."""
    key = [role for role in ("rater", "question", "item") if role in ratings]
    for role in key:
        first: dict[str, str] = {}
        usual = {
            cell: first.setdefault(fold(cell).rstrip("."), " ".join(cell.split()))
            for cell in map(str, ratings[role].value_counts().index)
        }
        merged = ratings.assign(**{role: ratings[role].map(usual)})
        if role == "item" and len(first) < len(usual):
            # Ids such as "aB" and "Ab" are two items, if anyone has rated both.
            written = ratings.assign(item=ratings["item"].str.strip())
            merged = min(merged, written, key=lambda frame: frame.duplicated(key).sum())
        ratings = merged
    return ratings


def _require_plain_numbers(ratings: pd.DataFrame, name: str) -> None:
    commas = [cell.strip() for cell in ratings["value"].unique() if re.search(r"\d,\d+\s*$", cell)]
    if commas and all(re.fullmatch(_THOUSANDS, cell) for cell in commas):
        row = ratings.index[ratings["value"].str.strip() == commas[0]][0]
        raise InputError(
            f"{name}, row {row}: '{commas[0]}' may have a decimal comma or a thousands separator. "
            "Write it with a decimal point, or without the separator."
        )


def _is_set(column: pd.Series) -> pd.Series:
    """As we write it, or as pandas, R or a spreadsheet does."""
    return column.str.lower().isin({"1", "true"})


def _comparable(ratings: pd.DataFrame) -> pd.DataFrame:
    """Our own export's independent answers, with each wording a question of its own."""
    ratings = ratings[ratings["purpose"] == "independent"]
    if "shaped_ruling" in ratings:
        ratings = ratings[(ratings["rater_kind"] == "person") | ~_is_set(ratings["shaped_ruling"])]
    latest = ratings.groupby("question")["question_hash"].transform("last")
    earlier = ratings["question"] + "@" + ratings["question_hash"].str[:8]
    return ratings.assign(
        question=ratings["question"].where(ratings["question_hash"] == latest, earlier)
    )


def _listed(table: HeadedTable) -> str:
    named = [header[:40] for header in table.header if header]
    return ", ".join(named[:12]) + (", …" if len(named) > 12 else "") or "nothing"
