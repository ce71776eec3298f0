"""Load a study's independent ratings into a table, for the agreement statistics."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import harmonic_mean

import numpy as np
import pandas as pd

from annotation.analysis.agreement import QuestionRatings, QuestionSpec, sheet_of
from annotation.core.rubric import Question
from annotation.llm.names import guides_in
from annotation.rating.dealing import AUTHOR
from annotation.rating.deciding import deciding
from annotation.rating.rulings import rubric_in_force
from annotation.stats.jackknife import AnswerScale, Level
from annotation.study import Study
from annotation.study.people import PERSON, kind_of


@dataclass(frozen=True)
class Rated:
    """A study's independent ratings as one table, with its questions and judges."""

    #: With `item`, `rater`, `question` (a hash), `code` and `first` (a judge's first sample).
    ratings: pd.DataFrame
    asked: dict[str, QuestionSpec]
    judges: list[str]
    people: int

    def sheets(
        self, judges: list[str] | None = None, ratings: pd.DataFrame | None = None
    ) -> list[QuestionRatings]:
        """Split the ratings by question. The arguments replace its own fields."""
        ratings = self.ratings if ratings is None else ratings
        groups = dict(iter(ratings.groupby("question")))
        return [
            sheet_of(asked, groups.get(wording, ratings[:0]), judges or self.judges)
            for wording, asked in self.asked.items()
        ]


def rated_in(study: Study) -> Rated:
    """Load a study's independent ratings, leaving out those that would bias agreement."""
    columns = ["item", "rater", "question", "purpose", "code", "first", "time"]
    everything = pd.DataFrame(study.ratings.values(), columns=columns)
    everything = everything.astype({"code": np.intp, "first": float, "time": float})
    # An audit calls most of its raters because of what others said, which would bias any figure.
    if steered := study.tasks.steered():
        pairs = pd.MultiIndex.from_frame(everything[["item", "rater"]])
        everything = everything[~pairs.isin(steered)]
    if guided := [rater for rater in everything["rater"].unique() if guides_in(rater)]:
        learnt = everything["rater"].isin(guided) & everything["item"].isin(
            study.halves.open_items()
        )
        everything = everything[~learnt]
    # A code is a level's place on its scale, whatever number the scale begins with.
    wordings = {q.hash: q for q in study.snapshots.questions() if q != AUTHOR}
    if firsts := {wording: one.first for wording, one in wordings.items() if one.first}:
        shift = everything["question"].map(firsts).fillna(0).astype(np.intp)
        codes = {c: everything[c] - shift * (everything[c] >= 0) for c in ("code", "first")}
        everything = everything.assign(**codes)
    key = ["item", "rater", "question"]
    repeats = everything[(everything["purpose"] == "repeat") & (everything["code"] >= 0)]
    ratings = everything[everything["purpose"] == "independent"].merge(
        repeats[[*key, "code"]].rename(columns={"code": "again"}), how="left", on=key
    )

    # An item in several rounds is favoured by the mean of how much each favoured it.
    weights = defaultdict(list)
    for entry in study.rounds.sampled():
        weights[entry.item].append(entry.weight)
    items = pd.DataFrame(
        [
            (
                item.id,
                item.cluster,
                item.author,
                len(item.body) or np.nan,
                harmonic_mean(weights.get(item.id, [1.0])),
                item.whole,
            )
            for item in study.items.several(ratings["item"].unique()).values()
        ],
        columns=["item", "cluster", "author", "length", "weight", "whole"],
    )
    ratings = ratings.merge(items, how="left", on="item")
    shaped = [
        (item, h)
        for item, ruled in study.proposals.shaped()
        for h, q in wordings.items()
        if q.id == ruled
    ]
    ratings["shaped"] = (
        pd.MultiIndex.from_frame(ratings[["item", "question"]]).isin(shaped) if shaped else False
    )

    raters = study.ratings.independent_raters()
    people = [rater for rater in raters if kind_of(rater) == PERSON]
    by_panel = set(ratings["question"][ratings["rater"].isin(people)].unique())
    asked = dict(_asked(study, wordings, by_panel))
    return Rated(ratings, asked, [rater for rater in raters if rater not in people], len(people))


def _asked(
    study: Study, wordings: dict[str, Question], by_panel: set[str]
) -> Iterator[tuple[str, QuestionSpec]]:
    """List each question as it is worded now, and each earlier wording that people answered."""
    current: dict[str, tuple[str, Question, bool]] = {}
    scenarios = study.snapshots.latest()
    sampled = {round_.scenario for round_ in study.rounds.all()} or set(scenarios)
    for name, loaded in scenarios.items():
        decisive = deciding(study, loaded) if name in sampled else ()
        for question in rubric_in_force(study, loaded).questions.values():
            if name in sampled or question.hash in by_panel:
                current.setdefault(question.hash, (name, question, question.id in decisive))
    uses = Counter(question.id for _, question, _ in current.values())
    for wording, (scenario, question, decides) in current.items():
        name, label = question.id, question.label
        if uses[name] > 1:
            name, label = f"{scenario}/{name}", f"{label} ({scenario})"
        yield wording, QuestionSpec(name, label, _scale(question), decides)
    for wording, question in wordings.items():
        if wording in by_panel and wording not in current:
            label = f"{question.label} (earlier wording {wording[:8]})"
            yield (
                wording,
                QuestionSpec(f"{question.id}@{wording[:8]}", label, _scale(question), False),
            )


def _scale(question: Question) -> AnswerScale:
    labels = tuple(level.wording for level in question.levels)
    level: Level = "ordinal" if question.kind == "scale" else "nominal"
    return AnswerScale(level, labels, np.array(question.numbers, dtype=float))
