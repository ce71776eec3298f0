"""Read a table with one rating a row, from a CSV or TSV file."""

import csv
import io
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from annotation.errors import InputError
from annotation.files import read_text

MAX_BYTES = 200_000_000

_HEADER_WITHIN = 20
_NEEDED = ("item", "rater", "value")
#: Each column's usual headers, the likeliest first.
_NAMES = {
    "item": ("item", "itemid", "unit", "unitid", "subject", "passage", "id"),
    "rater": ("rater", "raterid", "annotator", "annotatorid", "coder", "observer", "worker"),
    "value": ("value", "score", "rating", "label", "answer", "code"),
    "question": ("question", "questionid", "criterion", "dimension"),
    "time": ("time", "ratedat", "timestamp"),
    **{name: (name,) for name in ("draft", "weight", "author", "length")},
    # Of our own export.
    **{
        name: (name.replace("_", ""),)
        for name in ("purpose", "rater_kind", "question_hash", "shaped_ruling")
    },
}


@dataclass(frozen=True)
class RatingTable:
    #: All text, and indexed by line number.
    ratings: pd.DataFrame
    #: The raters that the file itself says are judges.
    judges: list[str]


def read_ratings(path: Path) -> RatingTable:
    text = read_text(path, MAX_BYTES)
    skipped, delimiter, columns = _header(path, text)
    lines = io.StringIO(text)
    for _ in range(skipped):
        next(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    rows, numbers = [], []
    try:
        header = next(reader)
        for row in reader:
            if row == header or not "".join(row).strip():
                continue
            if "".join(row[len(header) :]).strip():
                raise csv.Error("it has more cells than the header")
            row += [""] * (len(header) - len(row))
            rows.append([sys.intern(row[place]) for place in columns.values()])
            numbers.append(skipped + reader.line_num)
    except csv.Error as error:
        raise InputError(f"{path}, row {skipped + reader.line_num}: {error}.") from error
    ratings = pd.DataFrame(rows, index=numbers, columns=list(columns), dtype=object)
    return (
        _exported(ratings)
        if {"purpose", "rater_kind", "question_hash"} <= set(columns)
        else RatingTable(ratings, [])
    )


def _header(path: Path, text: str) -> tuple[int, str, dict[str, int]]:
    """How many lines come before the header, its delimiter, and each known column's place."""
    best: tuple[int, str, dict[str, int]] = (0, ",", {})
    for number, line in enumerate(text[:100_000].split("\n")[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            cells = [
                re.sub(r"[\W_]", "", cell.casefold())
                for cell in next(csv.reader([line], delimiter=delimiter), [])
            ]
            found = {
                name: next((usual for usual in names if usual in cells), None)
                for name, names in _NAMES.items()
            }
            columns = {name: cells.index(usual) for name, usual in found.items() if usual}
            if set(_NEEDED) <= set(columns):
                if twice := [usual for usual in found.values() if usual and cells.count(usual) > 1]:
                    raise InputError(f"{path} has two columns called '{twice[0]}'.")
                return number, delimiter, columns
            best = max(best, (number, delimiter, columns), key=lambda one: len(one[2]))
    lacking = next(name for name in _NEEDED if name not in best[2])
    raise InputError(
        f"{path} has no column '{lacking}'. It needs one rating a row, under item, rater and value."
    )


def _exported(ratings: pd.DataFrame) -> RatingTable:
    """Our own ratings.csv: its independent answers, with each wording a question of its own."""
    ratings = ratings[ratings["purpose"] == "independent"]
    by_judge = ratings["rater_kind"] != "person"
    if "shaped_ruling" in ratings:
        ratings = ratings[~(by_judge & (ratings["shaped_ruling"] == "1"))]
    earlier = ratings["question_hash"] != ratings.groupby("question")["question_hash"].transform(
        "last"
    )
    names = ratings["question"].where(
        ~earlier, ratings["question"] + "@" + ratings["question_hash"].str[:8]
    )
    judges = sorted(ratings["rater"][ratings["rater_kind"] != "person"].unique())
    return RatingTable(ratings.assign(question=names), judges)
