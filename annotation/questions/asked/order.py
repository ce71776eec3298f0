"""Does the judge rank the authors as the raters do? It is asked of outputs with no pass rule."""

from collections.abc import Iterator

from annotation.analysis.orders import AuthorRankings, RankAgreement, orders
from annotation.core.prose import count, listed
from annotation.play.protocol import Frozen
from annotation.questions.leads import ranking_in_words, short_list
from annotation.questions.question import Evidence, Planned, PowerAnalysis, ResearchQuestion
from annotation.questions.result import Intervals, Result, waiting
from annotation.questions.wording import figure
from annotation.scenarios import Loaded

_METHOD = (
    "An output's score by the panel is its raters' mean. Each judge's order is on the same "
    "outputs. Kendall's tau is 1 for the same order and −1 for the reverse, and its interval "
    "resamples the sources."
)


class Order(ResearchQuestion):
    """The research question of whether a judge ranks outputs' authors as the raters do."""

    key, asks, place = "order", "Does the judge rank the authors as the raters do?", 55

    @classmethod
    def fits(cls, loaded: Loaded) -> bool:
        """Return False: protocols plan games, and this question is about imported outputs."""
        return False

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        return PowerAnalysis(_METHOD, "No power is worked out for it.", False)

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        return next(self.explore(evidence, None), waiting("No rater has scored two authors."))

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        scored = evidence.findings.scored
        for scenario in dict.fromkeys(one.run.scenario for one in scored if one.is_output):
            if found := orders(evidence.findings, scenario, measure):
                yield _result(scenario, found)


def _result(scenario: str, found: AuthorRankings) -> Result:
    """Write up the panel's ranking of authors, and each judge's match to it, as the answer."""
    rows, label = found.by_panel.rows, found.measure.label
    each = listed(f"{row.label} ({row.estimate.value:z.2f})" for row in rows[:5])
    rest = f", and then {len(rows) - 5} more" if rows[5:] else ""
    said = [*map(_in_words, found.matches), f"The panel's order on “{label}” is {each}{rest}."]
    said.append(ranking_in_words(found.by_panel))
    figures = {row.label: row.estimate for row in rows}
    data = {
        "scenario": scenario,
        "measure": found.measure.name,
        "panel": [{"player": one, "mean": own.value, "ci": own.ci} for one, own in figures.items()],
        "judges": [
            {"judge": one.judge, "tau": one.tau.value, "tau_ci": one.tau.ci}
            | {"pairs": one.pairs, "alike": one.alike, "reversed": one.reversed}
            for one in found.matches
        ],
    }
    return Result(
        " ".join(said),
        f"{count(found.outputs, 'output')} of {count(found.sources, 'source')}. {_METHOD}",
        Intervals(f"order-{scenario}", f"{label}, by the panel", label, figures, percent=False),
        data,
        asks="" if found.matches else "How do the raters rank the authors?",
    )


def _in_words(found: RankAgreement) -> str:
    said = (
        f"{found.judge} puts {found.alike:,} of {count(found.pairs, 'pair')} of authors in the "
        "panel's order"
    )
    said += "." if found.tau.value is None else f": Kendall's tau is {figure(found.tau)}."
    if found.reversed:
        pairs = short_list([f"{low} above {high}" for high, low in found.reversed], "and")
        said += f" It puts {pairs}, where the panel clearly finds the reverse."
    return said


QUESTION = Order
