"""All that a study can say about its judges, and the checks on its panel."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import starmap
from math import hypot
from typing import Any, Literal

from annotation.analysis.rated import rated_in
from annotation.core.prose import count
from annotation.questions import verdicts as audit
from annotation.questions.agreement.costs import JudgeCosts, judge_costs
from annotation.questions.agreement.frames import EPSILON, check_epsilon
from annotation.questions.agreement.outcomes import OutcomeAudit, outcomes
from annotation.questions.agreement.result import Agreement, analyse, sentence
from annotation.questions.wording import figure
from annotation.rating.dealing import KINDS
from annotation.stats import estimate
from annotation.stats.estimate import Estimate, share_of
from annotation.stats.versus import ScaleVerdict
from annotation.study import Study
from annotation.study.people import kind_of

#: The blind is said to have held only if guessing this well can be ruled out.
_TELLING = 0.7


@dataclass(frozen=True)
class PanelChecks:
    """Checks on the raters: whether they could guess authors, and how consistent each was."""

    #: Right guesses at the author, as the mean of the rates on people's and on models' texts.
    #: Chance is a half however the guesses lean, and "can't tell" counts as half right.
    guessed: Estimate
    #: For each rater, how often a hidden repeat got the same answer as the first showing.
    consistency: dict[str, Estimate]

    @property
    def blind(self) -> Literal["held", "failed", "unknown"] | None:
        """Whether blinding kept raters from telling people from models. None with no guesses."""
        if not self.guessed.n:
            return None
        low, high = self.guessed.ci or (0.0, 1.0)
        if low > 0.5:
            return "failed"
        return "held" if high < _TELLING else "unknown"

    @property
    def blind_in_words(self) -> str | None:
        if self.blind is None:
            return None
        if self.guessed.value is None:
            return f"Whether the blind held cannot be said. {self.guessed.note}"
        verdict = {
            "held": "The blind held, as far as these guesses show.",
            "failed": "The blind did not hold.",
            "unknown": "There are too few guesses to say whether the blind held.",
        }[self.blind]
        right = figure(self.guessed, percent=True)
        return (
            f"{verdict} Raters told people's texts from models' {right} "
            f"of the time, in {count(self.guessed.n, 'answer')}, with both kinds of text weighted "
            "alike; chance is 50%."
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "blind": self.blind and {"verdict": self.blind, **vars(self.guessed)},
            "consistency": {name: vars(found) for name, found in self.consistency.items()},
        }


def panel_checks(study: Study) -> PanelChecks:
    tasks = [*study.tasks.with_purpose("guess"), *study.tasks.with_purpose("repeat")]
    items = study.items.several(task.item for task in tasks)
    ratings = study.ratings.of_items(items)
    first = {
        (r.item, r.asking.rater, r.question): r.answer.value
        for r in ratings
        if r.asking.purpose == "independent"
    }
    right: dict[str, list[float]] = {kind: [] for kind in KINDS}
    same = defaultdict(list)
    for rating in ratings:
        value, rater = rating.answer.value, rating.asking.rater
        if rating.asking.purpose == "guess":
            truth = kind_of(str(items[rating.item].author))
            right[truth].append(0.5 if value is None else float(KINDS[value] == truth))
        elif rating.asking.purpose == "repeat":
            before = first.get((rating.item, rater, rating.question))
            if value is not None and before is not None:
                same[rater].append(float(value == before))
    rates = {rater: estimate.rate(outcomes) for rater, outcomes in sorted(same.items())}
    return PanelChecks(_balanced(*map(estimate.rate, right.values())), rates)


def _balanced(one: Estimate, other: Estimate) -> Estimate:
    """Average two rates, joining their Wilson intervals by Newcombe's square-and-add."""
    n = one.n + other.n
    if one.value is None or other.value is None or not one.ci or not other.ci:
        return Estimate(n, note="It takes guesses at both people's and models' texts.")
    mean = (one.value + other.value) / 2
    below, above = (
        hypot(one.value - one.ci[end], other.value - other.ci[end]) / 2 for end in (0, 1)
    )
    return Estimate(n, mean, (mean - below, mean + above))


@dataclass(frozen=True)
class StudyAgreement:
    """A study's agreement statistics, checks on its raters, and judges' verdicts and costs."""

    figures: Agreement
    checks: PanelChecks
    outcomes: OutcomeAudit
    costs: JudgeCosts
    #: By judge and then by player, the share of the judge's replies that could not be used.
    unreadable: dict[str, dict[str, Estimate]]

    @property
    def summary(self) -> list[str]:
        """A sentence on each judge: by its outcomes if it has any, and else by the questions."""
        return [*map(audit.sentence, self.outcomes.judges), *starmap(sentence, self.by_questions)]

    @property
    def by_questions(self) -> list[tuple[str, ScaleVerdict]]:
        """The judges that have no outcomes, each with its verdict by the questions."""
        return [pair for pair in self.figures.verdicts.items() if not self.outcomes.of(pair[0])]

    def as_json(self) -> dict[str, Any]:
        unreadable = {
            judge: {player: vars(rate) for player, rate in rates.items()}
            for judge, rates in self.unreadable.items()
        }
        return (
            self.figures.as_json()
            | self.checks.as_json()
            | self.outcomes.as_json()
            | {"cost": self.costs.as_json(), "unreadable": unreadable}
        )


def study_agreement(study: Study, epsilon: float = EPSILON) -> StudyAgreement:
    check_epsilon(epsilon)
    with study.reading():
        rated, settled = rated_in(study), outcomes(study)
        figures = analyse(rated.sheets(), rated.judges, epsilon)
        if settled.judges:
            figures = _overruled(replace(figures, raters=rated.people), settled)
        return StudyAgreement(
            figures,
            panel_checks(study),
            settled,
            judge_costs(study, rated, settled, epsilon),
            _unreadable(study),
        )


def _overruled(figures: Agreement, settled: OutcomeAudit) -> Agreement:
    """Replace each judge's verdict by its audit's, and fail it on the questions to blame."""
    erring = ScaleVerdict(
        "may_not", "it gets too many outcomes wrong, some of them by this question"
    )
    questions = {
        name: replace(
            question,
            judges={
                judge: replace(own, verdict=erring)
                if own.verdict.answer != "may_not"
                and name.rpartition("/")[2] in settled.at_fault(judge)
                else own
                for judge, own in question.judges.items()
            },
        )
        for name, question in figures.questions.items()
    }
    verdicts = {judge: settled.verdict(judge, one) for judge, one in figures.verdicts.items()}
    return replace(figures, questions=questions, verdicts=verdicts)


def _unreadable(study: Study) -> dict[str, dict[str, Estimate]]:
    """Return, by judge and player, the share of the judge's replies that could not be used."""
    players = {run.id: run.player for run in study.runs.all()}
    replies: Counter[tuple[str, str]] = Counter()
    unusable: Counter[tuple[str, str]] = Counter()
    for tally in study.calls.tallies():
        if tally.judging:
            key = (tally.model, players.get(tally.run or "", "imported texts"))
            replies[key] += tally.replies
            unusable[key] += tally.unusable
    found: dict[str, dict[str, Estimate]] = {}
    for judge, player in sorted(replies):
        found.setdefault(judge, {})[player] = share_of(
            unusable[judge, player], replies[judge, player]
        )
    return found
