"""What a protocol will cost, in all and for each of its questions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from annotation.core.base import RatingsNeeded
from annotation.core.prompt import Prompt
from annotation.core.prose import count, listed
from annotation.llm.costs import Prices
from annotation.llm.names import Model, is_model, models_in
from annotation.play.playing import Playing, rehearse
from annotation.play.protocol import Cell
from annotation.play.work import likely_cost
from annotation.questions.question import Planned
from annotation.questions.wording import dollars


@dataclass(frozen=True)
class CostItem:
    """One line of a protocol's cost estimate, in dollars."""

    what: str
    #: Of the calls whose price is known.
    cost: float
    unpriced: frozenset[str] = frozenset()
    #: The question that alone needs it, and the runs that it adds.
    question: str | None = None
    runs: int = 0
    #: Of a batch, with the runs that it takes over from earlier ones. Its cap covers those too.
    in_full: float = 0.0


@dataclass(frozen=True)
class Costs:
    """A protocol's itemised cost estimate, with its budget."""

    #: One for each of the protocol's batches, and then the rest.
    items: Sequence[CostItem]
    batches: int
    budget: float | None

    @property
    def total(self) -> float:
        return sum(item.cost for item in self.items)

    @property
    def unpriced(self) -> list[str]:
        """The models whose price is unknown, and whose calls are missing from the total."""
        return sorted({name for item in self.items for name in item.unpriced})

    @property
    def affordable(self) -> bool:
        return self.budget is None or self.total <= self.budget

    @property
    def sentence(self) -> str:
        said = f"It should cost {'at least' if self.unpriced else 'about'} {dollars(self.total)}"
        if not self.batches:
            return f"Before any model's runs, it should cost {dollars(self.total)}."
        if self.budget is not None:
            said += (
                f", which is {'within' if self.affordable else 'more than'} the budget of "
                f"{dollars(self.budget)}"
            )
        if not self.affordable:
            said += ". It cannot be carried out with the money that you have"
        if self.unpriced:
            said += f". No price is known for {listed(self.unpriced)}, so check the spelling"
        return f"{said}."

    def of(self, question: str) -> list[CostItem]:
        """Return the cost items that this research question alone needs."""
        return [one for one in self.items if one.question == question]

    def of_in_words(self, question: str) -> str:
        """Say what a question adds to the runs that every model plays."""
        if not (own := self.of(question)):
            return "It needs no further runs." if self.batches else ""
        runs, cost = sum(one.runs for one in own), dollars(sum(one.cost for one in own))
        price = f"{'at least' if any(one.unpriced for one in own) else 'about'} {cost}"
        return f"It adds {count(runs, 'run')}, at {price}." if runs else f"It costs {price}."

    def caps(self, most: float | None) -> tuple[float | None, ...]:
        """Return each batch's spending cap: its share of what the budget leaves, at most `most`.

        A cap cannot be kept on a model of unknown price, so only one that was asked for stands.
        """
        own, rest = self.items[: self.batches], self.items[self.batches :]
        left = None if self.budget is None else max(0, self.budget - sum(one.cost for one in rest))
        if any(one.unpriced for one in own) or not (total := sum(one.in_full for one in own)):
            return (most,) * len(own)
        room = min((one for one in (left, most) if one is not None), default=None)
        return tuple(None if room is None else round(room * one.in_full / total, 2) for one in own)


def costs(found: Planned, works: Sequence[Playing], trying: Mapping[str, Sequence[str]]) -> Costs:
    """Estimate the cost of a protocol's batches, judging and fees.

    `trying` has, by research question, the further judges that the question will try.
    """
    protocol = found.protocol
    prices = {night: Prices(protocol.prices, overnight=night) for night in (False, True)}

    @cache
    def needs(name: str, version: str) -> list[tuple[bool, Prompt]]:
        loaded = found.scenarios[name]
        asked = rehearse(loaded, loaded.resolve_options(protocol.options), version)
        return [(isinstance(need, RatingsNeeded), prompt) for _, need, prompt in asked]

    def item(
        what: str, calls: Iterable[tuple[Model, Prompt, float]], *, overnight: bool = False
    ) -> CostItem:
        priced = [
            (m, likely_cost(prices[overnight], m, prompt), times) for m, prompt, times in calls
        ]
        unpriced = frozenset(
            m.base for m, cost, _ in priced if cost is None and m.provider != "local"
        )
        return CostItem(what, sum((cost or 0) * times for _, cost, times in priced), unpriced)

    def readings(
        judges: Iterable[str], runs: float, last: int
    ) -> Iterator[tuple[Model, Prompt, float]]:
        for case in protocol.all_cases:
            texts = [prompt for judging, prompt in needs(case, found.versions[0]) if judging]
            for model in (m for judge in judges if is_model(judge) for m in models_in(judge)):
                yield from ((model, p, runs * model.settings.samples) for p in texts[-last:])

    chaired = protocol.chairs * protocol.rooms_each
    items, played, of_cases = [], dict[Cell, int](), chaired * len(protocol.all_cases)
    for batch, work in zip(found.workplan.batches, works, strict=False):
        new = {cell: max(0, batch.runs - played.get(cell, 0)) for cell in batch.cells(work.loaded)}
        played |= {cell: batch.runs for cell, runs in new.items() if runs}
        each = {(version, player): runs for (*_, version, player), runs in new.items()}
        runs = sum(each[version, one.player] for one in work.pairings for version in work.versions)
        of_cases += runs if batch.scenario in protocol.all_cases else 0
        night = work.plan.overnight
        in_full = item("", _calls(work, dict.fromkeys(each, batch.runs)), overnight=night).cost
        own = item(batch.title, _calls(work, each), overnight=night)
        items.append(replace(own, question=batch.question, runs=runs, in_full=in_full))
    if protocol.chairs and protocol.chairs_judge:
        items.append(item("Judging the chairs", readings([protocol.chairs_judge], chaired, 0)))
    for question, judges in (pair for pair in trying.items() if pair[1]):
        read = readings(judges, of_cases / len(protocol.all_cases), 1)
        items.append(replace(item("Trying cheaper judges", read), question=question))
    fees = {
        "chair": (protocol.chairs, protocol.chair_fee),
        "rater": (protocol.raters, protocol.rater_fee),
    }
    items += [
        CostItem(f"Honoraria: {count(n, role)} at {dollars(fee)}", n * fee)
        for role, (n, fee) in fees.items()
        if n
    ]
    return Costs(items, len(works), protocol.budget)


def _calls(
    work: Playing, planned: Mapping[tuple[str, str], int]
) -> Iterator[tuple[Model, Prompt, float]]:
    """Yield each model call that the `planned` runs make, with the number of times it is made."""
    for version in work.versions:
        for _, need, prompt in rehearse(work.loaded, work.options, version):
            for pairing in (one for one in work.pairings if planned[version, one.player]):
                runs = planned[version, pairing.player]
                if isinstance(need, RatingsNeeded):
                    asked = [(model, model.settings.samples) for model in pairing.judge_models]
                else:
                    asked = [
                        (m, 1) for seat, m in pairing.player_models.items() if seat == need.seat
                    ]
                for model, times in asked:
                    yield model, prompt, runs * times
