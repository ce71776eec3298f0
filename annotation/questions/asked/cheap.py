"""How cheap can the judge be?"""

from collections.abc import Iterator
from typing import Any, Self

from annotation.analysis.findings import Findings
from annotation.play.plan import Names
from annotation.play.protocol import Frozen, Protocol
from annotation.questions.agreement.of_study import StudyAgreement
from annotation.questions.judging import excesses, lowest_alphas, power_to_clear, true_errors
from annotation.questions.question import (
    Evidence,
    Form,
    NameResolvers,
    Needs,
    Planned,
    PowerAnalysis,
    ResearchQuestion,
    StandIns,
)
from annotation.questions.result import Result, waiting
from annotation.questions.wording import dollars


class Cheap(ResearchQuestion):
    """The research question of which judge is the cheapest that passes the panel's audit."""

    key, asks, place = "cheap", "How cheap can the judge be?", 70

    judges: Names = ()

    def ask(self, form: Form) -> dict[str, Any]:
        return {"judges": form.judges("Cheaper judges to try", self.judges)}

    def spelt(self, spelling: NameResolvers) -> Self:
        judges = tuple(dict.fromkeys(map(spelling.judge, self.judges)))
        return self.model_copy(update={"judges": judges})

    def lacking(self) -> str | None:
        return None if self.judges else "the cheaper judges to try"

    def needs(self, protocol: Protocol) -> Needs:
        return Needs(candidates=self.judges)

    def rehearsed(self, stand_ins: StandIns) -> Self | None:
        judge = stand_ins.cheap_judge
        return self.model_copy(update={"judges": (judge,)}) if judge else None

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        tried = max(1, len(self.judges))
        allowing = f", allowing for the {tried} that will be tried" if tried > 1 else ""
        analysis = f"The cheapest judge that is cleared{allowing}."
        if not self.judges:
            return PowerAnalysis(analysis, "It needs some cheaper judges to try.", False)
        return power_to_clear(planned, analysis, tried)

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        return _result(evidence.findings, evidence.agreement)

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        if sum(bool(one.cost) for one in evidence.agreement.costs.options) > 1:
            yield _result(evidence.findings, evidence.agreement)


def _result(found: Findings, agreement: StudyAgreement) -> Result:
    """Name the cheapest judge that is cleared, with a chart of every judge's price and error."""
    costs = agreement.costs
    if len({one.judge for one in costs.options}) < 2 and not costs.cheapest:
        return waiting("People must first rate the texts, and cheaper judges must read them.")
    # The price comes first, since a long name is cut short in a chart.
    priced = {
        f"{'No price' if one.cost is None else dollars(one.cost)}: {one.label}": one
        for one in costs.options
    }
    title = "Each judge's price for a text, and its"
    if any(one.excess.value is not None for one in costs.options):
        figure = excesses("cheap", f"{title} excess", {k: o.excess for k, o in priced.items()})
    else:
        alphas = {label: one.alpha for label, one in priced.items()}
        figure = lowest_alphas("cheap", f"{title} lowest agreement with a rater", alphas)
    said = costs.in_words
    if all(one.cost is None for one in costs.options):
        said = waiting("No judge's price is known.").sentence
    note = "Prices are for one text. The bounds allow for every judge that was tried."
    truth = true_errors(found, [one.verdict for one in agreement.outcomes.settled])
    return Result(said, note, figure, costs.as_json(), truth)


QUESTION = Cheap
