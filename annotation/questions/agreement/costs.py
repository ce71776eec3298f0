"""Each judge's agreement with the panel, against its cost."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from annotation.analysis.agreement import QuestionRatings, assess, codes_of, overall
from annotation.analysis.rated import Rated
from annotation.core.prose import count, listed
from annotation.llm.judges import is_practice_grade, judge_label
from annotation.llm.names import THEN, parse_model
from annotation.questions.agreement.outcomes import OutcomeAudit
from annotation.questions.wording import dollars
from annotation.stats.estimate import Estimate, share_of
from annotation.stats.versus import ScaleVerdict
from annotation.study import Study


@dataclass(frozen=True)
class JudgeCost:
    """One judge's price for a text, with its agreement with the panel and its verdict."""

    judge: str
    #: None for a judge that takes no samples.
    samples: int | None
    #: US dollars for one whole draft.
    cost: float | None
    #: Its alpha with a person on the deciding question where that is lowest, and that question.
    alpha: Estimate
    weakest: str | None
    verdict: ScaleVerdict
    #: The share of settled outcomes that it got wrong, and its excess over the raters.
    wrong: Estimate
    excess: Estimate

    @property
    def label(self) -> str:
        samples = (
            f", {self.samples} sample{'s' if self.samples > 1 else ''}"
            if self.samples and not re.search(f"{THEN}|samples={self.samples}", self.judge)
            else ""
        )
        return judge_label(self.judge) + samples


@dataclass(frozen=True)
class JudgeCosts:
    """Every judge that was tried against the panel, the cheapest first."""

    options: list[JudgeCost]

    @property
    def cheapest(self) -> JudgeCost | None:
        """The cheapest judge of known price that may replace the panel, if there is one."""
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


def judge_costs(study: Study, rated: Rated, outcomes: OutcomeAudit, epsilon: float) -> JudgeCosts:
    """Price each judge that was tried and test it against the panel, allowing for their number."""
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
    """Return a judge's cost for one text in dollars, with any second model. None if unknown."""
    cheap, _, strong = judge.partition(THEN)
    each = 0.0 if is_practice_grade(judge) else costs.get(cheap)
    share = study.ratings.second_steps(judge) if strong else 0
    second = costs.get(THEN + strong) if share else 0.0
    if each is None or second is None:
        return None
    return each * samples + (share and share * second * parse_model(strong).settings.samples)


def _assess(
    sheets: list[QuestionRatings], name: str, epsilon: float, significance: float
) -> tuple[Estimate, str | None, ScaleVerdict]:
    """Return a judge's lowest alpha, the question that has it, and the judge's overall verdict."""
    found = {sheet.asked.label: assess(sheet, name, epsilon, significance) for sheet in sheets}
    alphas = {label: one.alpha for label, (one, _) in found.items() if one.alpha.value is not None}
    weakest = min(alphas, key=lambda label: alphas[label].value or 0.0, default=None)
    return (
        alphas[weakest] if weakest else Estimate(0, note="No deciding question has an alpha yet."),
        weakest,
        overall({label: verdict for label, (_, verdict) in found.items()}),
    )
