"""Agreement from any table of ratings. This is the library's public entry point."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.analysis.agreement import QuestionRatings, QuestionSpec, sheet_of
from annotation.core.errors import InputError
from annotation.core.spelling import AS_DATE, CANT_TELL, is_date, meanings, spelt
from annotation.questions.agreement.result import Agreement, analyse
from annotation.stats.jackknife import AnswerScale, Level

EPSILON = 0.2
MAX_LEVELS = 1_000

NEEDED = ("item", "rater", "value")


def agreement(
    ratings: pd.DataFrame,
    *,
    level: Level | None = None,
    levels: Sequence[object] | None = None,
    judges: Iterable[str] = (),
    epsilon: float = EPSILON,
) -> Agreement:
    """Measure agreement among raters, and say whether each judge may replace them.

    Args:
        ratings: One row a rating, with columns `item`, `rater` and `value`. Optional columns are
            `question`, `draft` (what items were cut from; intervals treat it as the unit), `weight`
            (of the item), `author` and `length` (of the draft, for a judge's leanings), and `time`.
        level: "nominal", "ordinal", "interval" or "ratio". By default it is ordinal for numbers
            and for words with `levels`, and nominal for other words.
        levels: The scale's answers from lowest to highest, so that unused ones count.
        judges: The raters that are judges. All the others are the panel.
        epsilon: The alternative annotator test's allowance: 0.2 against experts, 0.15 against
            skilled raters and 0.1 against a crowd.

    Raises:
        PenholderError: The table or an argument cannot be used. A row is named by its index.
    """
    check_epsilon(epsilon)
    if level not in {None, *get_args(Level)}:
        raise InputError(f"The level must be one of: {', '.join(get_args(Level))}.")
    frame = _tidy(ratings)
    named = list(dict.fromkeys([judges] if isinstance(judges, str) else map(str, judges)))
    if unknown := set(named) - set(frame["rater"].unique()):
        raise InputError(f"No rating is by the judge '{min(unknown)}'.")
    sheets = [
        _sheet(str(name), rows, named, level, levels)
        for name, rows in frame.groupby("question", sort=False)
    ]
    return analyse(sheets, named, epsilon)


def check_epsilon(epsilon: float) -> None:
    if not 0 <= epsilon < 1:
        raise InputError("Epsilon must be at least 0 and below 1.")


def _tidy(ratings: pd.DataFrame) -> pd.DataFrame:
    """Validate a table of ratings, and return a copy with its columns cleaned and typed."""
    if lacking := [name for name in NEEDED if name not in ratings]:
        found = ", ".join(map(str, ratings.columns))
        raise InputError(f"The ratings have no column '{lacking[0]}'. They have: {found}.")
    if ratings.empty:
        raise InputError("There are no ratings.")
    frame = pd.DataFrame({"row": ratings.index, "question": "value"})
    for name in (*NEEDED, "question", "draft", "author"):
        if name in ratings:
            frame[name] = _words(ratings[name])
    for name in ("item", "rater", "question"):
        refuse(frame, frame[name] == "", f"has no {name}")
    frame["draft"] = (
        frame["draft"].where(frame["draft"] != "", "\0" + frame["item"])
        if "draft" in frame
        else frame["item"]
    )
    frame = frame.assign(**_numbers(ratings, frame))
    if "author" in frame:
        frame["author"] = frame["author"].where(frame["author"] != "")
    for name in {"draft", "weight"} & set(ratings.columns):
        differs = frame[name] != frame.groupby(["question", "item"])[name].transform("first")
        refuse(frame, differs, f"gives its item another {name} than an earlier row does")
    return frame.rename(columns={"draft": "cluster"})


def _words(column: pd.Series) -> NDArray[np.object_]:
    """Return a column as stripped text, "" where missing, converting each distinct value once."""
    codes, distinct = pd.factorize(column)
    return np.array([*(str(value).strip() for value in distinct), ""], dtype=object)[codes]


def _numbers(ratings: pd.DataFrame, frame: pd.DataFrame) -> dict[str, NDArray[np.float64]]:
    """Parse whichever of the `weight`, `length` and `time` columns the ratings have."""
    found = {}
    for name in {"weight", "length"} & set(ratings.columns):
        found[name] = pd.to_numeric(ratings[name], errors="coerce").to_numpy(float)
        fine = (np.isfinite(found[name]) & (found[name] > 0)) | (
            np.isnan(found[name]) & (name == "length")
        )
        refuse(frame, ~fine, f"needs a {name} above 0")
    if "time" in ratings:
        # A time that cannot be read only leaves its rating out of the figure for drift.
        times = pd.to_datetime(ratings["time"], errors="coerce", utc=True, format="ISO8601")
        found["time"] = (times - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float)
    return found


def _sheet(
    name: str,
    rows: pd.DataFrame,
    judges: list[str],
    level: Level | None,
    levels: Sequence[object] | None,
) -> QuestionRatings:
    """Code one question's rows on its scale. Raise InputError for a bad or conflicting value."""
    place, spellings = pd.factorize(rows["value"])
    wordings = None if levels is None else [str(one) for one in levels]
    declared = None if wordings is None else [spelt(wording).key for wording in wordings]
    if declared is not None and len(set(declared)) < max(2, len(declared)):
        raise InputError("The levels must be two or more different answers.")
    given = meanings(list(spellings), wordings)
    dates = [isinstance(key, str) and is_date(key) and key not in (declared or ()) for key in given]
    refuse(rows, np.array(dates)[place], AS_DATE)
    scale, order = _scale(name, rows, given, place, level, declared)
    codes = np.array([-1 if key is None else order.get(key, -2) for key in given])[place]
    refuse(
        rows, codes == -2, f"has a value that is not one of the levels ({', '.join(scale.labels)})"
    )

    # The same answer twice is one answer, and "can't tell" beside an answer is none.
    unsure = np.array([spelt(one).key in CANT_TELL for one in spellings])[place]
    rows = rows.assign(code=codes)[(codes >= 0) | unsure]
    rows = rows.sort_values("code", key=lambda code: code < 0, kind="stable")
    rows = rows.drop_duplicates(["item", "rater", "code"])
    refuse_two_answers(rows[rows["code"] >= 0], ["item", "rater"])
    rows = rows.drop_duplicates(["item", "rater"])
    if declared is None:
        by_panel = rows["code"][~rows["rater"].isin(judges)]
        scale = replace(scale, counted=np.isin(np.arange(len(scale)), by_panel.unique()))
    return sheet_of(QuestionSpec(name, name, scale), rows, judges)


def _scale(
    name: str,
    rows: pd.DataFrame,
    given: list[float | str | None],
    place: NDArray[np.intp],
    level: Level | None,
    declared: list[float | str] | None,
) -> tuple[AnswerScale, dict[float | str, int]]:
    """Infer a question's scale from its values, and return it with each value's code."""
    keys = declared or list({key for key in given if key is not None})
    if len(keys) > MAX_LEVELS:
        raise InputError(f"'{name}' has more than {MAX_LEVELS:,} different values. Round them.")
    numeric = all(isinstance(key, float) for key in keys)
    binary = {str(key) for key in keys} <= {"no", "yes"}
    if (
        not (numeric or declared or level == "nominal")
        and (level or any(isinstance(k, float) for k in keys))
        and not binary
    ):
        is_word = np.array([isinstance(key, str) for key in given])[place]
        is_number = np.array([isinstance(key, float) for key in given])[place]
        if 0 < is_number.sum() < is_word.sum():
            refuse(
                rows,
                is_number,
                "has a number among words. If it is one of them, give the level nominal",
            )
        refuse(
            rows,
            is_word,
            "has a word for its value. Give the levels in order, or the level nominal",
        )
    keys = sorted(keys, key=float) if numeric else declared or sorted(keys, key=str)
    values = np.array(keys if numeric else range(len(keys)), dtype=float)
    if not np.isfinite(values).all() or (level == "ratio" and (values < 0).any()):
        raise InputError(f"'{name}' has a value that is too large, or negative on a ratio scale.")
    level = level or ("ordinal" if numeric or declared else "nominal")
    labels = tuple(f"{key:.12g}" if isinstance(key, float) else key for key in keys)
    ordered = numeric or binary or declared is not None
    return AnswerScale(level, labels or ("",), values if keys else np.zeros(1), ordered), {
        key: n for n, key in enumerate(keys)
    }


def refuse(frame: pd.DataFrame, wrong: "pd.Series[bool] | NDArray[np.bool_]", why: str) -> None:
    """Raise InputError naming the first row that is marked `wrong`, if there is one."""
    if (places := np.flatnonzero(wrong)).size:
        row = frame.iloc[int(places[0])]
        shown = ", ".join(f"{name} '{row[name][:40]}'" for name in NEEDED)
        raise InputError(f"Row {row['row']} ({shown}) {why}.")


def refuse_two_answers(frame: pd.DataFrame, key: list[str]) -> None:
    """Raise InputError if two rows share a `key`. Drop identical answers before calling this."""
    if (twice := frame.duplicated(key)).any():
        first = frame["row"][(frame[key] == frame[key][twice].iloc[0]).all(axis=1)].iloc[0]
        why = f"is a second, different answer by its rater to its item, after row {first}"
        refuse(frame, twice, why)
