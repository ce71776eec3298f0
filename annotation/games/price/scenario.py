"""The shape of a price scenario. `docs/price-game.md` describes each key."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, FiniteFloat, NonNegativeFloat, PositiveFloat, model_validator

from annotation.games.data import Data, Id, Prose
from annotation.games.mistakes import Mistake, unknown
from annotation.games.scenario import Scenario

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


class Family(Data):
    #: How the player's pace, and a small latest step, move the chance of acceptance (rho and xi).
    pace: Triple
    rigidity: Triple
    #: How much the player's pace slows its own concessions (mu).
    damping: Triple
    noise: PositiveFloat
    cues: Literal["honest", "muted", "noisy", "hostile"]
    stances: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (1, 1, 1)


class Regime(Data):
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
        return [half / 2 for half in range(2 * self.zone[0], 2 * self.zone[1] + 1)]

    @property
    def urgencies(self) -> list[float]:
        a, b = self.urgency
        weights = [k ** (a - 1) * (1 - k) ** (b - 1) for k in URGENCIES]
        return [weight / sum(weights) for weight in weights]


class Bankroll(Data):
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
    """`{price}` is filled in."""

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
