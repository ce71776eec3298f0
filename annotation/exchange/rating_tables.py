"""A long or wide table of ratings, as a frame with one rating a row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import pandas as pd

from annotation.core.errors import InputError, Message
from annotation.core.spelling import fold, spelt
from annotation.exchange import columns, grids
from annotation.exchange.columns import ANSWERS, IGNORE, KEYS, HeadedTable, Hints
from annotation.exchange.formats import unescape_cell
from annotation.exchange.names import split_headers
from annotation.llm.names import model_likeness

#: The id of the one question of a table that names none.
ONLY_QUESTION = "value"

_OF_EXPORT = ("question", "purpose", "state", "rater_kind")
_THOUSANDS = r"[1-9]\d{0,2},\d{3}"


class UnsureRaterError(InputError):
    """A rater's name could be a person's or a model's, so the user must say which."""

    def __init__(self, file: str, rater: str) -> None:
        super().__init__(
            f"{file}: is the rater '{rater}' a person or a model?",
            command=f'Give --people "{rater}" or --judges "{rater}".',
            page="Give their kind below.",
        )
        self.rater = rater


@dataclass(frozen=True)
class RatingTable:
    """The ratings that were read from a table, one a row, and which raters are judges."""

    #: All text, and indexed by each rating's row in the file.
    ratings: pd.DataFrame
    #: Such as "a column for each rater".
    shape: str
    judges: Sequence[str] = ()
    survey: bool = False

    @property
    def exported(self) -> bool:
        """Whether the table is Penholder's own export of ratings."""
        return "question_hash" in self.ratings

    @property
    def raters(self) -> list[str]:
        return list(self.ratings["rater"].unique())

    def for_agreement(self) -> pd.DataFrame:
        """Return the ratings to measure agreement on: of an export, only the independent ones."""
        ratings = self.ratings
        if self.exported:
            return _comparable(ratings)
        only = self.survey and "question" in ratings and ratings["question"].nunique() == 1
        return ratings.assign(question=ONLY_QUESTION) if only else ratings


def ratings_of(table: HeadedTable, hints: Hints) -> RatingTable:
    """Turn a table whose roles are set into checked ratings, one a row."""
    name = table.file
    _require_one_header(table)
    shape, ratings = _one_a_row(table)
    if codes := {spelt(code).key for code in hints.missing}:
        gone = [cell for cell in ratings["value"].unique() if spelt(cell).key in codes]
        ratings = ratings[~ratings["value"].isin(gone)]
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
        ratings = ratings.map(unescape_cell)
        named = set(map(fold, hints.judges))
        kinds = ratings[["rater", "rater_kind"]].drop_duplicates().to_numpy()
        judges = sorted({one for one, kind in kinds if kind != "person" or fold(one) in named})
        return RatingTable(ratings, "our own export", judges)
    ratings = _one_spelling(ratings)
    for _, own in ratings.groupby("question") if "question" in ratings else [("", ratings)]:
        _require_answers(own, hints, name)
    of_items = bool(table.headers or table.program) and not shape.endswith("each question")
    found = RatingTable(ratings, shape, survey=of_items)
    judges = judges_among(found.raters, hints, name)
    if unasked := [one for one in judges if fold(one) not in set(map(fold, hints.judges))]:
        table.notes.append(
            Message(
                f"Taken for judges, by their names: {', '.join(unasked[:12])}. If one is a person,",
                command="give --people NAME.",
                page="give their kind below.",
            )
        )
    return replace(found, judges=judges)


def require_raters(hints: Hints, raters: Iterable[str]) -> None:
    """Refuse a judge or person whom the user named, and who is not among the raters."""
    known = set(map(fold, raters))
    for kind, names in (("judge", hints.judges), ("person", hints.people)):
        if unknown := [name for name in names if fold(name) not in known]:
            raise InputError(f"No rating is by the {kind} '{unknown[0]}'.")


def _require_one_header(table: HeadedTable) -> None:
    """Refuse two columns that have the same header and the same role."""
    for column in (c for c in table.columns if c.twin and not table.program):
        if column.twin and column.role == column.twin.role != IGNORE:
            raise InputError(
                f"{table.file} has two columns called '{column.twin.name}'. Rename one, or",
                command=f'give --column "{column.name}={IGNORE}".',
                page="leave one out below.",
            )


def _one_a_row(table: HeadedTable) -> tuple[str, pd.DataFrame]:
    """Return the table's shape, and a frame with a row for each of its filled cells of answers."""
    if not table.numbers:
        raise InputError(f"{table.file} has no ratings.")
    keys = {c.role: table.of(c.role) for c in table.columns if c.role not in {ANSWERS, IGNORE}}
    if table.rows:
        role, word = table.rows[:-1], "response" if table.program else "row"
        named = zip(table.of(role), table.numbers, strict=True)
        keys[role] = [cell.strip() or f"{word} {number}" for cell, number in named]
    elif "text" in keys:
        keys.setdefault("item", keys["text"])
    rows, answers = pd.DataFrame(keys, index=table.numbers, dtype=object), table.having(ANSWERS)
    lacking = [role for role in KEYS if role not in keys]
    headed = table.headers.split(",") if table.headers in columns.PAIRS else lacking[:1]
    for role in ("item", "rater", "value"):
        if role not in keys and not (answers and role in {*headed, "value"}):
            names = ", ".join(column.name[:40] for column in table.columns[:-1][:12])
            raise InputError(
                f"{table.file} has no column '{role}'. It has: {names}. If it goes by another "
                "name, say what that column holds",
                command="(by command: --column HEADER=ROLE).",
                page="below.",
            )
    if not answers:
        return "one rating a row", rows
    if not headed and len(answers) > 1:
        raise InputError(f"{table.file} has a column of questions, so only one can hold answers.")
    filled = [list(compress(range(len(rows)), map(str.strip, column.cells))) for column in answers]
    grids.require_within(table.file, sum(map(len, filled)), 0)
    cells = sorted((at, n) for n, own in enumerate(filled) for at in own)
    # A comment beside several answers belongs to none of them.
    rows = rows.drop(columns="comment", errors="ignore") if len(answers) > 1 else rows
    ratings = rows.iloc[[at for at, _ in cells]].copy()
    pairs = split_headers(answers) if len(headed) > 1 else {}
    for side, role in enumerate(headed):
        parts = [pairs[column][side] if column in pairs else column.name for column in answers]
        own = pd.Series([parts[n] for _, n in cells], ratings.index, object)
        ratings[role] = ratings[role] + "/" + own if role in ratings else own
    ratings["value"] = pd.array([answers[n].cells[at] for at, n in cells], dtype=object)
    return f"a column for each {' and '.join(headed)}" if headed else "one rating a row", ratings


def _require_answers(ratings: pd.DataFrame, hints: Hints, name: str) -> None:
    """Refuse a question's cell that is nested, is two numbers, or is a code for no answer."""
    counts = ratings["value"].value_counts(sort=False)

    def where(cell: str) -> str:
        return f"{name}, row {ratings.index[ratings['value'] == cell][0]}: '{cell.strip()[:40]}'"

    if nested := [cell for cell in counts.index if columns.NESTED.fullmatch(cell)]:
        raise InputError(f"{where(nested[0])} is nested, and is not one answer.")
    commas = [cell for cell in counts.index if re.search(r"\d,\d+\s*$", cell)]
    if commas and all(re.fullmatch(_THOUSANDS, cell.strip()) for cell in commas):
        raise InputError(
            f"{where(commas[0])} may have a decimal comma or a thousands separator. Write it with "
            "a decimal point, or without the separator."
        )
    if not hints.levels and (strays := _strays(counts, hints)):
        codes = ",".join(cell.strip() for cell in strays[:8])
        raise InputError(
            f"{where(strays[0])} lies off the scale of the other answers. If it stands for no "
            "answer,",
            command=f"give --missing={codes}. If it is one, give the whole scale with --levels.",
            page=f"give {codes} as a code for that, under More choices, or else the whole scale.",
        )


def _strays(counts: "pd.Series[int]", hints: Hints) -> list[str]:
    """Return the spellings of numbers that lie further from the rest than the scale is long."""
    numbers = {cell: n for cell in counts.index if (n := spelt(cell).number) is not None}
    core = {cell: n for cell, n in numbers.items() if not columns.CODES.fullmatch(f"{n:g}")}
    usual = {
        cell: n for cell, n in core.items() if n in columns.USUAL and (n != 9 or counts.sum() < 30)
    }
    steps = counts[list(usual)].sum() > 0.8 * counts[list(core)].sum()
    if steps and hints.level not in {"interval", "ratio"}:
        core = usual
    low, high = min(core.values(), default=0), max(core.values(), default=0)
    reach = max(3, high - low - 1)
    return [cell for cell, n in numbers.items() if core and not low - reach <= n <= high + reach]


def judges_among(raters: Sequence[str], hints: Hints, name: str) -> list[str]:
    """Find the judges. No model is taken for a person unless the user says so."""
    judges, people = set(map(fold, hints.judges)), set(map(fold, hints.people))
    found = []
    for rater in (rater for rater in raters if fold(rater) not in people):
        likeness = "sure" if fold(rater) in judges else model_likeness(rater)
        if likeness == "unsure":
            raise UnsureRaterError(name, rater)
        if likeness:
            found.append(rater)
    return found


def _one_spelling(ratings: pd.DataFrame) -> pd.DataFrame:
    """Merge names that differ only in case or spacing, into their commonest spelling."""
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


def _is_set(column: pd.Series) -> pd.Series:
    """Return which cells are true, as Penholder, pandas, R or a spreadsheet writes that."""
    return column.str.lower().isin({"1", "true"})


def _comparable(ratings: pd.DataFrame) -> pd.DataFrame:
    """Return an export's independent answers, with each wording a question of its own."""
    ratings = ratings[ratings["purpose"] == "independent"]
    if "shaped_ruling" in ratings:
        ratings = ratings[(ratings["rater_kind"] == "person") | ~_is_set(ratings["shaped_ruling"])]
    if "cluster" in ratings:
        ratings = ratings.assign(draft=ratings["cluster"])
    latest = ratings.groupby("question")["question_hash"].transform("last")
    earlier = ratings["question"] + "@" + ratings["question_hash"].str[:8]
    return ratings.assign(
        question=ratings["question"].where(ratings["question_hash"] == latest, earlier)
    )
