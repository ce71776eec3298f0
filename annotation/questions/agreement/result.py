"""The figures of all questions, with the one-sentence answer and the JSON form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.analysis.agreement import (
    JudgeFigures,
    QuestionFigures,
    QuestionRatings,
    overall_verdict,
    question_figures,
)
from annotation.llm.judges import is_practice_grade
from annotation.questions.verdicts import judge_name
from annotation.stats.estimate import Estimate
from annotation.stats.versus import MIN_ITEMS, ScaleVerdict

WEIGHTED = (
    "The sample favoured some items. The judges' figures, the panel's alpha and the verdicts are "
    "weighted back to a random draw. The panel's other figures describe the items as rated."
)


@dataclass(frozen=True)
class Agreement:
    """The result of an agreement analysis: statistics by question, and a verdict on each judge.

    Use `summary` and `as_json()`. The other attributes are not part of the public interface.
    """

    questions: dict[str, QuestionFigures]
    verdicts: dict[str, ScaleVerdict]
    raters: int
    epsilon: float

    @property
    def summary(self) -> list[str]:
        """One sentence for each judge: may it replace the panel, and if not, where does it fail?"""
        return [sentence(judge, found) for judge, found in self.verdicts.items()]

    @property
    def weighting(self) -> str | None:
        """A note that the figures are weighted for unequal sampling, or None if they are not."""
        return WEIGHTED if any(question.weighted for question in self.questions.values()) else None

    @property
    def waiting_for(self) -> str | None:
        """A sentence on the ratings still needed before there is more to show, or None."""
        if not self.raters:
            return "Waiting for the first ratings by a person. None are ever made up."
        if self.raters == 1:
            return (
                "One person has rated, so judges are compared with that person. Agreement among "
                "the panel is waiting for a second rater."
            )
        if all(question.panel["alpha"].n < 2 for question in self.questions.values()):
            return "Waiting for two raters to answer the same question on at least two items."
        return None

    def as_json(self) -> dict[str, Any]:
        """Return what `penholder agreement --json` prints, as plain dictionaries and lists."""
        return {
            "questions": {name: _question(found) for name, found in self.questions.items()},
            "judges": {
                judge: {**_verdict(found), "summary": sentence(judge, found)}
                for judge, found in self.verdicts.items()
            },
            "epsilon": self.epsilon,
            "weighting": self.weighting,
            "waiting_for": self.waiting_for,
        }


def analyse(sheets: Sequence[QuestionRatings], judges: Sequence[str], epsilon: float) -> Agreement:
    """Compute every question's agreement statistics, and each judge's overall verdict."""
    questions = [question_figures(sheet, judges, epsilon) for sheet in sheets]
    return Agreement(
        {question.asked.name: question for question in questions},
        {judge: overall_verdict(questions, judge) for judge in judges},
        len({rater for sheet in sheets for rater in sheet.table.raters}),
        epsilon,
    )


def sentence(judge: str, found: ScaleVerdict) -> str:
    """Say in one sentence whether a judge may replace the panel, and why."""
    name = judge_name(judge)
    if found.answer == "too_few":
        more = f" (about {found.more:,} more in all)" if found.more else ""
        whether = f"whether the {name} may replace the panel"
        return f"There are too few ratings to say {whether}: {found.reason}{more}."
    may = "may" if found.answer == "may_replace" else "may not"
    return f"The {name} {may} replace the panel: {found.reason}."


def flat(figures: Mapping[str, Estimate]) -> dict[str, Any]:
    """Flatten estimates to the keys `name`, `name_ci` and `name_n`. `notes` explains each null."""
    found: dict[str, Any] = {}
    notes = {}
    for name, figure in figures.items():
        found |= {
            name: figure.value,
            f"{name}_ci": figure.ci and list(figure.ci),
            f"{name}_n": figure.n,
        }
        if figure.note:
            notes[name if figure.value is None else f"{name}_ci"] = figure.note
    return {**found, "notes": notes}


def _verdict(found: ScaleVerdict) -> dict[str, Any]:
    return {"verdict": found.answer, "reason": found.reason, "more_ratings": found.more}


def _question(found: QuestionFigures) -> dict[str, Any]:
    """Return one question's agreement statistics as JSON data."""
    panel, icc = flat(found.panel), found.icc
    for figure in icc.values():
        if figure.note:
            panel["notes"]["icc" if figure.value is None else "icc_ci"] = figure.note
    if found.skew:
        panel["notes"]["skew"] = found.skew
    return {
        "level": found.asked.scale.level,
        "levels": list(found.asked.scale.labels),
        "deciding": found.asked.deciding,
        "items": found.items,
        "raters": found.raters,
        "cant_tell": found.cant_tell,
        **panel,
        "icc": {kind: figure.value for kind, figure in icc.items()},
        "icc_ci": {kind: figure.ci and list(figure.ci) for kind, figure in icc.items()},
        "icc_n": icc["1,1"].n,
        "pairs": [{"a": p.a, "b": p.b, "n": p.n, **flat(p.kappas)} for p in found.pairs],
        "by_rater": {
            name: {
                "ratings": own.ratings,
                **flat({k: v for k, v in vars(own).items() if k != "ratings"}),
            }
            for name, own in found.habits.items()
        },
        "judges": {name: _judge(name, judge, found) for name, judge in found.judges.items()},
        "judge_pairs": [
            {"a": a, "b": b, **flat({"alpha": e})} for (a, b), e in found.judge_pairs.items()
        ],
    }


def _judge(name: str, found: JudgeFigures, question: QuestionFigures) -> dict[str, Any]:
    """Return one judge's statistics on one question as JSON data."""
    versus, labels = found.versus, question.asked.scale.labels
    figures = {key: value for key, value in vars(versus).items() if isinstance(value, Estimate)}
    result = flat(figures | {f"bias_{key}": value for key, value in found.leanings.items()})
    if versus.test.winning_rate is None:
        why = f"No rater has {MIN_ITEMS} items in common with the judge and another rater."
        result["notes"] |= dict.fromkeys(["winning_rate", "advantage_probability"], why)
    return {
        **_verdict(found.verdict),
        "winning_rate": versus.test.winning_rate,
        "advantage_probability": versus.test.advantage_probability,
        "raters_tested": len(versus.test.contests),
        **result,
        "confusion": [
            {"panel": labels[panel], "judge": labels[judge], "items": len(items)}
            for (panel, judge), items in found.cells.items()
        ],
        "practice_grade": is_practice_grade(name),
    }
