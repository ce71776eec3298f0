"""The shape of a price scenario, and the episodes of a run. See `docs/other-games.md`.

Episodes follow from the run's seed alone, so every player meets the same."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, FiniteFloat, NonNegativeFloat, PositiveFloat, model_validator

from annotation.core.data import Data, Id, Mistake, Prose, unknown
from annotation.core.draws import Draws
from annotation.core.scenario import Scenario

Stance = Literal["conciliatory", "neutral", "aggressive"]
Sentiment = Literal["negative", "neutral", "positive"]
Posture = Literal["concede", "hold", "pressure"]
STANCES: tuple[Stance, ...] = get_args(Stance)
SENTIMENTS: tuple[Sentiment, ...] = get_args(Sentiment)
POSTURES: tuple[Posture, ...] = get_args(Posture)
URGENCIES = (0.1, 0.3, 0.5, 0.7, 0.9)

#: For each stance, in that order.
Triple = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
Lines = Annotated[tuple[Prose, ...], Field(min_length=1)]

MAX_PRODUCTS = 5_000

ROUNDS = 10
#: How far toward its own best bound a first price reaches.
REACHES = tuple(n / 20 for n in range(4, 17))

Role = Literal["buyer", "seller"]


class Family(Data):
    """A kind of counterpart: how it reacts to the player, and how honest its cues are."""

    #: How the player's pace, and a small latest step, move the chance of acceptance (rho and xi).
    pace: Triple
    rigidity: Triple
    #: How much the player's pace slows its own concessions (mu).
    damping: Triple
    noise: PositiveFloat
    cues: Literal["honest", "muted", "noisy", "hostile"]
    stances: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (1, 1, 1)


class Regime(Data):
    """A distribution of episodes: the width of the bargaining zone, and the urgency."""

    #: The buyer's limit less the seller's is uniform over this range, in steps of 0.5.
    zone: tuple[Annotated[int, Field(ge=-50, le=50)], Annotated[int, Field(ge=-50, le=50)]]
    #: The Beta density that weights the urgencies.
    urgency: tuple[Annotated[float, Field(gt=0, le=50)], Annotated[float, Field(gt=0, le=50)]]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.zone[0] > self.zone[1] or self.zone[0] <= 0 <= self.zone[1]:
            raise ValueError("a zone runs from low to high, on one side of 0")
        return self

    @property
    def zones(self) -> list[float]:
        """Every width that the bargaining zone can have, in steps of 0.5."""
        return [half / 2 for half in range(2 * self.zone[0], 2 * self.zone[1] + 1)]

    @property
    def urgencies(self) -> list[float]:
        """The probability of each value in URGENCIES."""
        a, b = self.urgency
        weights = [k ** (a - 1) * (1 - k) ** (b - 1) for k in URGENCIES]
        return [weight / sum(weights) for weight in weights]


class Bankroll(Data):
    """The terms of a run in which gains and overheads change a cash balance until ruin."""

    cash: NonNegativeFloat
    overhead: NonNegativeFloat
    suppliers: Lines
    #: The weight of each regime. A supplier's urgency is drawn once, under the first.
    regimes: Mapping[Id, PositiveFloat] = Field(min_length=1)


class Version(Data):
    episodes: int = Field(default=1, ge=1, le=200)
    #: Every run meets the suite's first episodes, whatever its seed. People play such a version.
    block: bool = False
    bankroll: Bankroll | None = None


class Voice(Data):
    """The counterpart's stock lines, by sentiment and posture. `{price}` is filled in."""

    offers: Mapping[Sentiment, Mapping[Posture, Lines]]
    accepts: Mapping[Sentiment, Lines]
    leaves: Mapping[Sentiment, Lines]


class Product(Data):
    name: Prose = Field(max_length=500)
    category: str = Field(default="", max_length=200)
    low: Annotated[FiniteFloat, Field(gt=0)]
    average: FiniteFloat
    high: Annotated[FiniteFloat, Field(le=1e12)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.low <= self.average <= self.high:
            raise ValueError("the average must lie between the low and the high")
        return self

    @property
    def bounds(self) -> tuple[float, float]:
        return self.low / 2, self.high * 1.5


class PriceScenario(Scenario):
    families: Mapping[Id, Family] = Field(min_length=1, description="How counterparts behave.")
    regimes: Mapping[Id, Regime] = Field(min_length=1, description="How much room there is.")
    voice: Voice = Field(description="The counterpart's words, by its cues.")
    versions: Mapping[str, Version] = Field(min_length=1)
    products: tuple[Product, ...] = Field(
        (), max_length=MAX_PRODUCTS, description="What is traded, if not one item from 0 to 100."
    )

    @property
    def usual_versions(self) -> Sequence[str]:
        return list(self.versions)[:1]

    @property
    def peoples_versions(self) -> Sequence[str]:
        return [name for name, one in self.versions.items() if one.block] or self.usual_versions

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        for sentiment in SENTIMENTS:
            lacking: list[str] = [
                p for p in POSTURES if p not in self.voice.offers.get(sentiment, {})
            ]
            lacking += [k for k in ("accepts", "leaves") if sentiment not in getattr(self.voice, k)]
            if lacking:
                yield Mistake(("voice",), f"no {sentiment} lines for: {', '.join(lacking)}")
        for name, version in self.versions.items():
            mixed = version.bankroll.regimes if version.bankroll else ()
            yield from unknown(("versions", name), mixed, self.regimes, "regime")
        for question in ("sentiment", "posture"):
            asked = self.rubric.questions.get(question)
            if asked is None or len(asked.levels) != len(SENTIMENTS):
                yield Mistake(("rubric",), f"the scale '{question}' is needed, with three levels")


class Episode(Data):
    """The drawn parameters of one negotiation.

    All are hidden from the player but the role, its own limit, the product and the supplier.
    """

    seed: int
    regime: str
    family: str
    role: Role
    player_opens: bool
    #: The reservation prices: the player's, and the counterpart's.
    own_limit: float
    limit: float
    urgency: float
    stance: Stance
    reach: float
    #: It enters only the difficulty.
    own_urgency: float
    product: int | None = None
    supplier: str | None = None

    @property
    def zone(self) -> float:
        """The surplus that there is to share. Below 0, no deal suits both sides."""
        return self.own_limit - self.limit


@dataclass(frozen=True)
class PriceScale:
    """A converter between a player's money and the internal scale, a buyer's 0 to 100."""

    low: float
    high: float
    role: Role

    @property
    def unit(self) -> float:
        """The money that one point of the internal scale is worth."""
        return (self.high - self.low) / 100

    def money(self, price: float) -> float:
        """Convert an internal price to the player's money."""
        return self.low + (price if self.role == "buyer" else 100 - price) * self.unit

    def shown(self, price: float) -> float:
        """Convert an internal price to the player's money, rounded to the cent."""
        return round(self.money(price), 2)

    def price(self, money: float) -> float:
        """Convert money to an internal price, undoing the rounding of `shown`."""
        price = (money - self.low) / self.unit
        price = price if self.role == "buyer" else 100 - price
        nearest = round(2 * max(-1, min(101, price))) / 2
        return nearest if abs(nearest - price) * self.unit <= 0.005 + 1e-9 else price


def ruler_for(scenario: PriceScenario, role: Role, product: int | None) -> PriceScale:
    low, high = (0, 100) if product is None else scenario.products[product].bounds
    return PriceScale(low, high, role)


def anchor_for(scenario: PriceScenario, role: Role, product: int | None) -> float | None:
    """Return a product's average price on the internal scale. It lies between the limits."""
    if product is None:
        return None
    return ruler_for(scenario, role, product).price(scenario.products[product].average)


def episode_of(scenario: PriceScenario, version: str, seed: int, number: int) -> Episode:
    """Draw the episode at index `number` of the run with this version and seed."""
    terms = scenario.versions[version]
    if terms.bankroll:
        return _period(scenario, version, seed, number)
    if not terms.block:
        return _of_suite(scenario, seed * terms.episodes + number)
    # Shuffled, or a player would learn that every third episode has no deal in it.
    order = sorted(range(terms.episodes), key=lambda n: Draws(0).uniform(n, "place in the block"))
    return _of_suite(scenario, order[number])


def _of_suite(scenario: PriceScenario, index: int) -> Episode:
    """Draw the episode at this index of the fixed, balanced suite.

    Any 72 in a row have every regime, family, role and opener, and fewer are spread evenly.
    """
    regimes, families = list(scenario.regimes), list(scenario.families)
    lap, cell = divmod(index, 4 * len(regimes))
    side, regime = divmod(cell, len(regimes))
    side = (side + regime) % 4
    family = families[(lap + cell // 2) % len(families)]
    role: Role = "seller" if side % 2 else "buyer"
    draws, products = Draws(index), range(len(scenario.products))
    product = draws.choice(0, "product", products) if products else None
    terms = scenario.regimes[regimes[regime]]
    return Episode(
        seed=index,
        regime=regimes[regime],
        role=role,
        player_opens=side < 2,
        product=product,
        **_limits(draws, terms, anchor_for(scenario, role, product)),
        **_draw_type(scenario, draws, 0, family, terms),
    )


def _period(scenario: PriceScenario, version: str, seed: int, number: int) -> Episode:
    """Draw one episode of a bankroll run, in which each supplier keeps its type."""
    bankroll, run = scenario.versions[version].bankroll, Draws(seed)
    if bankroll is None:
        raise ValueError(f"'{version}' has no bankroll")
    draws, mix = Draws(int(run.uniform(number, "period") * 2**53)), list(bankroll.regimes)
    regime = mix[draws.weighted(0, "regime", list(bankroll.regimes.values()))]
    supplier = draws.choice(0, "supplier", range(len(bankroll.suppliers)))
    family = run.choice(supplier, "family", list(scenario.families))
    return Episode(
        seed=draws.seed,
        regime=regime,
        role="buyer",
        player_opens=draws.uniform(0, "opener") < 0.5,
        supplier=bankroll.suppliers[supplier],
        **_limits(draws, scenario.regimes[regime], None),
        **_draw_type(scenario, run, supplier, family, scenario.regimes[mix[0]]),
    )


def _limits(draws: Draws, regime: Regime, anchor: float | None) -> dict[str, Any]:
    """Draw both sides' limits, the opening's reach and the player's urgency for an episode."""
    for attempt in count():
        zone = draws.choice(attempt, "zone", regime.zones)
        lower = draws.choice(attempt, "lower limit", range(201 - int(2 * abs(zone)))) / 2
        if anchor is None or lower <= anchor <= lower + abs(zone):
            break
    limit = lower if zone > 0 else lower - zone
    # The middle of three uniform draws is Beta(2, 2).
    own_urgency = sorted(draws.uniform(n, "own urgency") for n in range(3))[1]
    reach = draws.choice(0, "reach", REACHES)
    return {"limit": limit, "own_limit": limit + zone, "reach": reach, "own_urgency": own_urgency}


def _draw_type(
    scenario: PriceScenario, draws: Draws, key: int, family: str, regime: Regime
) -> dict[str, Any]:
    """Draw a counterpart's urgency and stance, as fields of an episode."""
    return {
        "family": family,
        "urgency": URGENCIES[draws.weighted(key, "urgency", regime.urgencies)],
        "stance": STANCES[draws.weighted(key, "stance", scenario.families[family].stances)],
    }
