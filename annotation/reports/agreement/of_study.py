"""A study's independent ratings as sheets, and each judge's agreement against its cost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import harmonic_mean
from typing import Any

import numpy as np
import pandas as pd

from annotation.core.prose import count, listed
from annotation.core.rubric import Question
from annotation.llm.judges import is_practice_grade, judge_label
from annotation.llm.names import THEN, guides_in, parse_model
from annotation.rating.dealing import AUTHOR
from annotation.rating.rulings import rubric_in_force
from annotation.reports.agreement.figures import Asked, Sheet, assess, codes_of, overall, sheet_of
from annotation.reports.agreement.outcomes import Outcomes
from annotation.reports.wording import dollars
from annotation.stats.estimate import Estimate, share_of
from annotation.stats.jackknife import Level, Scale
from annotation.stats.versus import Verdict
from annotation.study import Study
from annotation.study.people import PERSON, kind_of


@dataclass(frozen=True)
class Rated:
    #: With `item`, `rater`, `question` (a hash), `code` and `first` (a judge's first sample).
    ratings: pd.DataFrame
    asked: dict[str, Asked]
    judges: list[str]
    people: int

    def sheets(
        self, judges: list[str] | None = None, ratings: pd.DataFrame | None = None
    ) -> list[Sheet]:
        ratings = self.ratings if ratings is None else ratings
        groups = dict(iter(ratings.groupby("question")))
        return [
            sheet_of(asked, groups.get(wording, ratings[:0]), judges or self.judges)
            for wording, asked in self.asked.items()
        ]


def rated_in(study: Study) -> Rated:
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
                item.text_id,
                item.author,
                len(item.body) or np.nan,
                harmonic_mean(weights.get(item.id, [1.0])),
                item.whole,
            )
            for item in study.items.several(ratings["item"].unique()).values()
        ],
        columns=["item", "draft", "author", "length", "weight", "whole"],
    )
    ratings = ratings.merge(items, how="left", on="item")
    wordings = {q.hash: q for q in study.snapshots.questions() if q != AUTHOR}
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
) -> Iterator[tuple[str, Asked]]:
    """Each question as it is worded now, and each earlier wording that people answered."""
    current: dict[str, tuple[str, Question, bool]] = {}
    scenarios = study.snapshots.latest()
    sampled = {round_.scenario for round_ in study.rounds.all()} or set(scenarios)
    for name, loaded in scenarios.items():
        deciding = loaded.game.deciding(loaded.scenario) if name in sampled else ()
        for question in rubric_in_force(study, loaded).questions.values():
            if name in sampled or question.hash in by_panel:
                current.setdefault(question.hash, (name, question, question.id in deciding))
    uses = Counter(question.id for _, question, _ in current.values())
    for wording, (scenario, question, decides) in current.items():
        name, label = question.id, question.label
        if uses[name] > 1:
            name, label = f"{scenario}/{name}", f"{label} ({scenario})"
        yield wording, Asked(name, label, _scale(question), decides)
    for wording, question in wordings.items():
        if wording in by_panel and wording not in current:
            label = f"{question.label} (earlier wording {wording[:8]})"
            yield wording, Asked(f"{question.id}@{wording[:8]}", label, _scale(question), False)


def _scale(question: Question) -> Scale:
    labels = tuple(level.wording for level in question.levels)
    level: Level = "ordinal" if question.kind == "scale" else "nominal"
    return Scale(level, labels, np.arange(len(labels), dtype=float))


@dataclass(frozen=True)
class JudgeCost:
    judge: str
    #: None for a judge that takes no samples.
    samples: int | None
    #: US dollars for one whole draft.
    cost: float | None
    #: Its alpha with a person on the deciding question where that is lowest, and that question.
    alpha: Estimate
    weakest: str | None
    verdict: Verdict
    #: The share of settled outcomes that it got wrong, and its excess over the raters.
    wrong: Estimate
    excess: Estimate

    @property
    def label(self) -> str:
        samples = (
            f", {self.samples} sample{'s' * (self.samples > 1)}"
            if self.samples and not re.search(f"{THEN}|samples={self.samples}", self.judge)
            else ""
        )
        return judge_label(self.judge) + samples


@dataclass(frozen=True)
class JudgeCosts:
    options: list[JudgeCost]

    @property
    def cheapest(self) -> JudgeCost | None:
        passing = [
            o for o in self.options if o.verdict.answer == "may_replace" and o.cost is not None
        ]
        return min(passing, key=lambda option: option.cost or 0.0, default=None)

    @property
    def in_words(self) -> str:
        of = f"Of the {count(len(self.options), 'judge')} tried"
        if len({one.judge for one in self.options}) < len(self.options):
            of += " (a judge's first reading alone counts as one)"
        best, said = self.cheapest, []
        if best:
            said.append(
                f"{of}, the cheapest that is cleared is {best.label}, at "
                f"{dollars(best.cost)} a text."
            )
        elif cleared := [one.label for one in self.options if one.verdict.answer == "may_replace"]:
            said.append(f"{of}, no price is known for any that is cleared: {listed(cleared)}.")
        else:
            said.append(f"{of}, none is cleared so far.")
        cheaper = self.options[: self.options.index(best)] if best else self.options
        for answer, words in (("may_not", "Failed"), ("too_few", "Neither cleared nor failed")):
            if labels := [one.label for one in cheaper if one.verdict.answer == answer]:
                said.append(f"{words}{', and cheaper' if best else ''}: {listed(labels)}.")
        return " ".join(said)

    def as_json(self) -> dict[str, Any]:
        best = self.cheapest
        return {
            "cheapest": best and {"judge": best.judge, "samples": best.samples},
            "options": [
                vars(o)
                | {"alpha": vars(o.alpha), "verdict": o.verdict.answer, "wrong": vars(o.wrong)}
                | {"excess": vars(o.excess)}
                for o in self.options
            ],
        }


def judge_costs(study: Study, rated: Rated, outcomes: Outcomes, epsilon: float) -> JudgeCosts:
    ratings, costs = rated.ratings, study.calls.cost_of_a_draft()
    sampled = {
        judge: n for judge, n in study.ratings.samples_taken().items() if judge in rated.judges
    }
    # A first reading alone has no outcomes, so it is an option only where its judge has none.
    several = [j for j, n in sampled.items() if n > 1 and THEN not in j and not outcomes.of(j)]
    firsts = ratings[ratings["rater"].isin(several)]
    firsts = firsts.assign(
        rater=firsts["rater"] + "\0", code=firsts["first"].fillna(-1).astype(np.intp)
    )
    names = [*rated.judges, *sorted(firsts["rater"].unique())]
    sheets = [s for s in rated.sheets(names, pd.concat([ratings, firsts])) if s.asked.deciding]
    # A judge that shares no item with the panel has not been tried.
    tried = [
        name
        for name in names
        if any((codes_of(sheet, name) >= 0).any() for sheet in sheets)
        or any(one.judge == name for one in outcomes.settled)
    ]
    options = []
    for name in tried:
        judge = name.rstrip("\0")
        samples = sampled.get(judge) if judge == name else 1
        cost = _cost(study, judge, samples or 1, costs)
        alpha, weakest, found = _assess(sheets, name, epsilon, 0.05 / len(tried))
        wrong = excess = Estimate(0, note="Its outcomes are not known.")
        if own := outcomes.of(name):
            wrong = share_of(len(own.verdict.wrong), len(own.verdict.settled))
            excess = own.verdict.estimate
        found = outcomes.verdict(name, found)
        options.append(JudgeCost(judge, samples, cost, alpha, weakest, found, wrong, excess))
    return JudgeCosts(sorted(options, key=lambda option: (option.cost is None, option.cost or 0)))


def _cost(
    study: Study, judge: str, samples: int, costs: Mapping[str, float | None]
) -> float | None:
    cheap, _, strong = judge.partition(THEN)
    each = 0.0 if is_practice_grade(judge) else costs.get(cheap)
    share = study.ratings.second_steps(judge) if strong else 0
    second = costs.get(THEN + strong) if share else 0.0
    if each is None or second is None:
        return None
    return each * samples + (share and share * second * parse_model(strong).settings.samples)


def _assess(
    sheets: list[Sheet], name: str, epsilon: float, significance: float
) -> tuple[Estimate, str | None, Verdict]:
    found = {sheet.asked.label: assess(sheet, name, epsilon, significance) for sheet in sheets}
    alphas = {label: one.alpha for label, (one, _) in found.items() if one.alpha.value is not None}
    weakest = min(alphas, key=lambda label: alphas[label].value or 0.0, default=None)
    return (
        alphas[weakest] if weakest else Estimate(0, note="No deciding question has an alpha yet."),
        weakest,
        overall({label: verdict for label, (_, verdict) in found.items()}),
    )
