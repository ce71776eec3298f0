"""What a protocol will cost, and which companies will receive whose text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from annotation.core.base import RatingsNeeded
from annotation.core.prompt import Prompt
from annotation.core.prose import count, listed
from annotation.llm.costs import OVERNIGHT_SHARE, Prices
from annotation.llm.names import Model, is_model, models_in
from annotation.llm.providers import OVERNIGHT
from annotation.people.allowance import paid_models
from annotation.play.playing import Playing, rehearse
from annotation.play.work import likely_cost
from annotation.questions.wording import dollars
from annotation.reports.blocks import Table
from annotation.reports.protocol.checking import Checked
from annotation.study.people import Grant

_COMPANIES = {"anthropic": "Anthropic", "google": "Google", "openai": "OpenAI"}


@dataclass(frozen=True)
class Item:
    what: str
    #: Of the calls whose price is known.
    cost: float
    unpriced: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Costs:
    #: One for each of the protocol's batches, and then the rest.
    items: Sequence[Item]
    batches: int
    budget: float | None

    @property
    def total(self) -> float:
        return sum(item.cost for item in self.items)

    @property
    def unpriced(self) -> list[str]:
        return sorted({name for item in self.items for name in item.unpriced})

    @property
    def affordable(self) -> bool:
        return self.budget is None or self.total <= self.budget

    @property
    def sentence(self) -> str:
        said = f"It should cost {'at least' if self.unpriced else 'about'} {dollars(self.total)}"
        if self.budget is not None:
            said += (
                f", which is {'within' if self.affordable else 'more than'} the budget of "
                f"{dollars(self.budget)}"
            )
        if not self.affordable:
            said += ". It cannot be carried out with the money that you have"
        return (
            f"{said}."
            + f" No price is known for {listed(self.unpriced)}, so check the spelling."
            * bool(self.unpriced)
        )

    def table(self) -> Table:
        rows = [
            [one.what, dollars(one.cost) + " and more" * bool(one.unpriced)] for one in self.items
        ]
        note = "Calls are costed at list prices, with replies of an assumed length."
        return Table(
            "Costs", ["What", "US dollars"], [*rows, ["In all", dollars(self.total)]], [note]
        )

    def caps(self, most: float | None) -> tuple[float | None, ...]:
        """What the budget leaves for the batches, or `most` if that is less, shared by their costs.

        A cap cannot be kept on a model of unknown price, so only one that was asked for stands.
        """
        own, rest = self.items[: self.batches], self.items[self.batches :]
        left = None if self.budget is None else max(0, self.budget - sum(one.cost for one in rest))
        if any(one.unpriced for one in own) or not (total := sum(one.cost for one in own)):
            return (most,) * len(own)
        room = min((one for one in (left, most) if one is not None), default=None)
        return tuple(None if room is None else round(room * one.cost / total, 2) for one in own)


def costs(found: Checked) -> Costs:
    protocol, prices = found.protocol, Prices(found.protocol.prices)

    @cache
    def needs(name: str, version: str) -> list[tuple[bool, Prompt]]:
        loaded = found.scenarios[name]
        asked = rehearse(loaded, loaded.settle(protocol.options), version)
        return [(isinstance(need, RatingsNeeded), prompt) for _, need, prompt in asked]

    def item(what: str, calls: Iterable[tuple[Model, Prompt, float]]) -> Item:
        priced = [(m, likely_cost(prices, m, prompt), times) for m, prompt, times in calls]
        unpriced = frozenset(
            m.base for m, cost, _ in priced if cost is None and m.provider != "local"
        )
        return Item(what, sum((cost or 0) * times for _, cost, times in priced), unpriced)

    def readings(
        judges: Iterable[str], runs: float, last: int
    ) -> Iterator[tuple[Model, Prompt, float]]:
        for case in protocol.all_cases:
            texts = [prompt for judging, prompt in needs(case, found.versions()[0]) if judging]
            for model in (m for judge in judges if is_model(judge) for m in models_in(judge)):
                yield from ((model, p, runs * model.settings.samples) for p in texts[-last:])

    items, played = [], dict[tuple[str, str, str], int]()
    for (title, _), work in zip(protocol.batches(), found.works, strict=False):
        items.append(item(title, _calls(work, played)))
    if protocol.chairs and protocol.chairs_judge:
        items.append(
            item("Judging the chairs", readings([protocol.chairs_judge], protocol.chairs, 0))
        )
    if cheap := protocol.questions.cheap:
        runs = protocol.chairs + len(protocol.players) * protocol.runs * len(found.versions())
        items.append(item("Trying cheaper judges", readings(cheap.judges, runs, 1)))
    fees = {
        "chair": (protocol.chairs, protocol.chair_fee),
        "rater": (protocol.raters, protocol.rater_fee),
    }
    items += [
        Item(f"Honoraria: {count(n, role)} at {dollars(fee)}", n * fee)
        for role, (n, fee) in fees.items()
        if n
    ]
    return Costs(items, len(found.works), protocol.budget)


def _calls(
    work: Playing, played: dict[tuple[str, str, str], int]
) -> Iterator[tuple[Model, Prompt, float]]:
    """Less the runs that earlier batches have `played`, to which these are added."""
    for version in work.versions:
        key = (work.loaded.hash, str(work.options), version)
        runs, played[key] = max(0, work.plan.runs - played.get(key, 0)), work.plan.runs
        for _, need, prompt in rehearse(work.loaded, work.options, version):
            for pairing in work.pairings:
                if isinstance(need, RatingsNeeded):
                    asked = [(model, model.settings.samples) for model in pairing.judge_models]
                else:
                    asked = [
                        (m, 1) for seat, m in pairing.player_models.items() if seat == need.seat
                    ]
                for model, times in asked:
                    night = work.plan.overnight and model.provider in OVERNIGHT
                    yield model, prompt, runs * times * (OVERNIGHT_SHARE if night else 1)


def recipients(found: Checked) -> Table:
    protocol, gets = found.protocol, defaultdict[str, dict[str, None]](dict)
    cheap = protocol.questions.cheap.judges if protocol.questions.cheap else ()
    trials = [model for judge in cheap if is_model(judge) for model in models_in(judge)]
    chairs = [
        *paid_models(Grant(judge=protocol.chairs_judge, options=protocol.options)),
        *trials,
    ] * bool(protocol.chairs)
    pairings = [pairing for work in found.works for pairing in work.pairings]
    for whose, models in {
        "what the chairs write, without their names": chairs,
        "what other models write": [*(m for one in pairings for m in one.judge_models), *trials],
        "the case, and the replies to its own models": [
            m for one in pairings for m in one.player_models.values()
        ],
    }.items():
        for model in models:
            gets[_company(model)][whose] = None
    rows = [[company, "; ".join(own).capitalize() + "."] for company, own in gets.items()]
    note = (
        "No company receives a name, an answer about a person's background or a rater's answers, "
        "unless a judge is later given guidance: that quotes some drafts, with raters' scores "
        "and reasons. A chair who types their own name into a draft sends it with the draft."
    )
    return Table("Who receives whose text", ["Company", "Receives"], rows, [note])


def _company(model: Model) -> str:
    if model.provider == "openrouter":
        return f"OpenRouter, and {model.host or 'whichever host it chooses'}"
    return _COMPANIES.get(model.provider, "The researchers' own model server")
