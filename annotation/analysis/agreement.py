"""Inter-rater agreement for each rubric question, and whether a judge may replace the panel."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.core.errors import InputError
from annotation.core.prose import listed
from annotation.llm.names import is_model, shared_company
from annotation.stats import coefficients
from annotation.stats.alpha import alpha, pairs_of
from annotation.stats.coefficients import Habits, habits
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import AnswerScale, Coded, Floats, Ints
from annotation.stats.versus import (
    SKEWED,
    Accord,
    ScaleVerdict,
    Versus,
    accord,
    lean,
    verdict,
    versus,
)
from annotation.study.people import PERSON, kind_of

#: Ratings times levels. A million ratings may have 50 levels.
MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class QuestionSpec:
    """A rubric question's name, label and scale, and whether it counts toward a judge's verdict."""

    name: str
    label: str
    scale: AnswerScale
    deciding: bool = True


@dataclass(frozen=True)
class QuestionRatings:
    """The panel's and the judges' ratings of one question, coded as arrays."""

    asked: QuestionSpec
    table: Coded
    #: The panel's items, with their `cluster`, `weight`, `author`, `length`, `shaped` and `whole`.
    items: pd.DataFrame
    #: Each judge's code for each of those; -1 where it has none, or the item shaped a ruling.
    judged: dict[str, Ints]
    #: The judges' own ratings, of any item.
    by_judges: pd.DataFrame
    times: Floats
    again: Floats
    cant_tell: int

    @cached_property
    def accord(self) -> Accord:
        """How well the panel's raters agree among themselves on this question."""
        return accord(self.table)


#: The optional columns, and what stands in for each.
_DEFAULTS = {
    "weight": 1.0,
    "author": None,
    "length": np.nan,
    "shaped": False,
    "whole": True,
    "time": np.nan,
    "again": np.nan,
}


def sheet_of(
    asked: QuestionSpec, ratings: pd.DataFrame, judges: Collection[str]
) -> QuestionRatings:
    """Code one question's ratings as arrays, with the judges' kept apart from the panel's.

    `ratings` has `item`, `rater`, `cluster` and `code`, which is -1 where there is no value.
    """
    if len(ratings) * len(asked.scale) > MAX_CELLS:
        raise InputError(
            f"'{asked.name}' has {len(asked.scale):,} levels and {len(ratings):,} ratings. Their "
            f"product may be at most {MAX_CELLS:,}: round the values to fewer levels."
        )
    ratings = ratings.assign(**{name: v for name, v in _DEFAULTS.items() if name not in ratings})
    by_judge, valued = ratings["rater"].isin(judges), ratings["code"] >= 0
    panel, by_judges = ratings[~by_judge & valued], ratings[by_judge & valued & ~ratings["shaped"]]
    item, ids = pd.factorize(panel["item"])
    rater, names = pd.factorize(panel["rater"], sort=True)
    items = panel.drop_duplicates("item").set_index("item")
    table = Coded(
        scale=asked.scale,
        raters=tuple(names),
        item=item,
        rater=rater,
        code=panel["code"].to_numpy(np.intp),
        clusters=pd.factorize(items["cluster"])[0],
        weights=items["weight"].to_numpy(float),
    )
    judged = {
        str(name): own.set_index("item")["code"].reindex(ids, fill_value=-1).to_numpy(np.intp)
        for name, own in by_judges.groupby("rater")
    }
    return QuestionRatings(
        asked=asked,
        table=table,
        items=items,
        judged=judged,
        by_judges=by_judges,
        times=panel["time"].to_numpy(float),
        again=panel["again"].to_numpy(float),
        cant_tell=int((~by_judge & ~valued).sum()),
    )


@dataclass(frozen=True)
class JudgeFigures:
    """One judge's agreement with the panel on one question, with its verdict and biases."""

    versus: Versus
    verdict: ScaleVerdict
    #: How much further above the panel it scores: `own_company`, `model_drafts`, `length`.
    leanings: dict[str, Estimate]
    #: The items in each cell, by the panel's code and then the judge's. A tie is in none.
    cells: dict[tuple[int, int], list[str]]


@dataclass(frozen=True)
class QuestionFigures:
    """All the agreement statistics for one question: of the panel, each rater and each judge."""

    asked: QuestionSpec
    #: Items and people with at least one value from the panel.
    items: int
    raters: int
    cant_tell: int
    #: `alpha`, `exact`, `within_one`, `fleiss_kappa`, `gwet_ac`, and perhaps `alpha_weighted`.
    panel: dict[str, Estimate]
    skew: str | None
    icc: dict[str, Estimate]
    pairs: list[coefficients.RaterPair]
    habits: dict[str, Habits]
    judges: dict[str, JudgeFigures]
    judge_pairs: dict[tuple[str, str], Estimate]

    @property
    def weighted(self) -> bool:
        return "alpha_weighted" in self.panel

    @property
    def alpha(self) -> Estimate:
        """The Krippendorff's alpha that a verdict rests on: the weighted one, if any."""
        return self.panel["alpha_weighted" if self.weighted else "alpha"]


def question_figures(
    sheet: QuestionRatings, judges: Sequence[str], epsilon: float
) -> QuestionFigures:
    table = sheet.table
    panel = {
        "alpha": alpha(table.counts, table.scale, table.clusters),
        "exact": coefficients.exact(table),
        "within_one": coefficients.within_one(table),
        "fleiss_kappa": coefficients.fleiss_kappa(table),
        "gwet_ac": coefficients.gwet_ac(table),
    }
    if table.weighted:
        panel["alpha_weighted"] = alpha(table.counts, table.scale, table.clusters, table.weights)
    return QuestionFigures(
        asked=sheet.asked,
        items=len(table.clusters),
        raters=len(table.raters),
        cant_tell=sheet.cant_tell,
        panel=panel,
        skew=_skew(sheet),
        icc=coefficients.icc(table),
        pairs=coefficients.pairs(table),
        habits=habits(table, sheet.times, sheet.again),
        judges={judge: _judge(sheet, judge, epsilon) for judge in judges},
        judge_pairs=_judge_pairs(sheet),
    )


def overall(verdicts: Mapping[str, ScaleVerdict]) -> ScaleVerdict:
    """Combine a judge's verdicts, keyed by question label, into one. It must pass on them all."""
    failed = [name for name, one in verdicts.items() if one.answer == "may_not"]
    open_ones = {name: one for name, one in verdicts.items() if one.answer == "too_few"}
    if failed:
        rest = f"; it also fails on {listed(failed[1:])}" if failed[1:] else ""
        where = f"on {failed[0]}, " if len(verdicts) > 1 else ""
        return ScaleVerdict("may_not", f"{where}{verdicts[failed[0]].reason}{rest}")
    if len(verdicts) == 1:
        return next(iter(verdicts.values()))
    if open_ones or not verdicts:
        more = sum(one.more or 0 for one in open_ones.values()) or None
        which = listed(list(open_ones)) if 0 < len(open_ones) < len(verdicts) else "every question"
        waits = any(one.waits_for_judge for one in open_ones.values())
        lacks = "the judge has not rated all the items that the panel has"
        if waits and all(one.waits_for_judge and not one.more for one in open_ones.values()):
            return ScaleVerdict("too_few", lacks, waits_for_judge=True)
        return ScaleVerdict(
            "too_few",
            f"more are needed on {which}" + (f", and {lacks}" if waits else ""),
            more,
            waits,
        )
    return ScaleVerdict(
        "may_replace", f"it does as well as a person on all {len(verdicts)} questions"
    )


def overall_verdict(questions: Sequence[QuestionFigures], judge: str) -> ScaleVerdict:
    """Say whether a judge may replace the panel, from its verdicts on the deciding questions."""
    return overall({q.asked.label: q.judges[judge].verdict for q in questions if q.asked.deciding})


def codes_of(sheet: QuestionRatings, judge: str) -> Ints:
    """Return a judge's answer code for each of the panel's items, or -1 where it has none."""
    return sheet.judged.get(judge, np.full(len(sheet.items), -1))


def assess(
    sheet: QuestionRatings, judge: str, epsilon: float, significance: float = 0.05
) -> tuple[Versus, ScaleVerdict]:
    """Compare a judge with the panel on one question, and return the figures and the verdict.

    Runs are decided on whole texts, so passages can fail a judge, but cannot pass it.
    """
    fair, whole = ~sheet.items["shaped"].to_numpy(bool), sheet.items["whole"].to_numpy(bool)

    def on(items: NDArray[np.bool_]) -> tuple[Versus, ScaleVerdict]:
        found = versus(sheet.table, codes_of(sheet, judge), epsilon, significance, fair & items)
        return found, verdict(found, sheet.accord, epsilon, significance)

    found, pooled = on(fair)
    if whole.all() or pooled.waits_for_judge:
        return found, pooled
    of_wholes = on(whole)[1]
    for one in (of_wholes, pooled, on(~whole)[1]):
        if one.answer == "may_not":
            return found, one
    if of_wholes.answer == "too_few":
        return found, replace(of_wholes, reason=f"on whole texts, {of_wholes.reason}")
    return found, of_wholes


def _judge(sheet: QuestionRatings, judge: str, epsilon: float) -> JudgeFigures:
    """Compute one judge's agreement, verdict, biases and confusion matrix on one question."""
    table, judged = sheet.table, codes_of(sheet, judge)
    both = (judged >= 0) & (table.middle >= 0)
    cells: dict[tuple[int, int], list[str]] = {}
    answers = zip(table.middle[both].tolist(), judged[both].tolist(), strict=True)
    for item, cell in zip(sheet.items.index[both], answers, strict=True):
        cells.setdefault(cell, []).append(item)
    leanings = {
        "own_company": lean(
            table,
            judged,
            _trait(
                sheet,
                lambda author: bool(shared_company(author, judge)) if is_model(author) else None,
            ),
            "It needs texts by its own company's models and by others'.",
        ),
        "model_drafts": lean(
            table,
            judged,
            _trait(sheet, lambda author: {PERSON: False, "model": True}.get(kind_of(author))),
            "It needs texts by both people and models.",
        ),
        "length": lean(
            table,
            judged,
            np.log2(sheet.items["length"].to_numpy(float)),
            "It needs texts of known and different lengths.",
        ),
    }
    return JudgeFigures(*assess(sheet, judge, epsilon), leanings, dict(sorted(cells.items())))


def _trait(sheet: QuestionRatings, of: Callable[[str], bool | None]) -> Floats:
    """Return 1 or 0 for each item by a test of its author, or NaN where that is unknown."""
    authors = sheet.items["author"]
    known = {author: of(str(author)) for author in authors.dropna().unique()}
    return np.asarray(authors.map(known).astype(float), dtype=float)


def _judge_pairs(sheet: QuestionRatings) -> dict[tuple[str, str], Estimate]:
    """Return alpha for each pair of judges on all items that both rated, with or without people."""
    found = {}
    own = {str(name): rows.set_index("item") for name, rows in sheet.by_judges.groupby("rater")}
    for a, b in combinations(own, 2):
        shared = own[a].index.intersection(own[b].index)
        one, other = own[a].loc[shared], own[b].loc[shared]
        counts = pairs_of(
            one["code"].to_numpy(np.intp), other["code"].to_numpy(np.intp), sheet.table.scale
        )
        if len(shared):
            found[a, b] = alpha(counts, sheet.table.scale, pd.factorize(one["cluster"])[0])
    return found


def _skew(sheet: QuestionRatings) -> str | None:
    """Return a warning if most, but not all, answers are the same, which pulls alpha down."""
    given = sheet.table.counts[sheet.table.sizes > 1].sum(axis=0)
    if not given.sum() or not SKEWED <= (share := given.max() / given.sum()) < 1:
        return None
    return (
        f"{share:.0%} of the answers are the same, so a few disagreements pull alpha far down. "
        "Read it beside Gwet's AC and exact agreement."
    )
