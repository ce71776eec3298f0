"""What calls cost, in US dollars, and a cap on it. A price that is not known is None, never 0."""

import asyncio
import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from annotation.core.data import Data
from annotation.core.prompt import Prompt
from annotation.llm.names import Model
from annotation.llm.providers import OVERNIGHT
from annotation.llm.wire import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

Dollars = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]

# What a provider adds around a prompt: role marks, and instructions for a schema.
_OVERHEAD_TOKENS = 1_000
# The usual premium on a token that is written to a cache.
_CACHE_WRITE = Decimal("1.25")
#: The share of the usual price that a batch interface charges, where no rate is listed for it.
_OVERNIGHT_SHARE = 0.5
#: OpenRouter's hosts set their own prices. A call allows for this multiple of the model's price.
DEAREST_HOST = 3


class Price(Data):
    """A researcher's own price for a model, in dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class Prices:
    """The price list for models. With `overnight`, it has batch API prices where they exist."""

    def __init__(self, overrides: Mapping[str, Price], *, overnight: bool = False) -> None:
        self._overrides, self._overnight = overrides, overnight
        self._price = cache(self._look_up)
        self._worst = cache(self._work_out_worst)

    def known(self, model: Model) -> bool:
        """Say whether a model has a price."""
        return self._price(model, "standard") is not None

    def cost(self, model: Model, usage: Usage) -> float | None:
        """Return the dollar cost of a call's tokens, or None if the model has no price."""
        usual = self._price(model, "standard")
        if usual is None:
            return None
        if not (self._overnight and model.provider in OVERNIGHT):
            return _charge(usual, usage)
        if (listed := self._price(model, "batch")) and vars(listed) != vars(usual):
            return _charge(listed, usage)
        # Many models have no discount on what is read from a cache.
        cached = _charge(usual, Usage(usage.cache_read, 0, cache_read=usage.cache_read))
        return cached + (_charge(usual, usage) - cached) * _OVERNIGHT_SHARE

    def worst_case(self, model: Model, prompt: Prompt, max_tokens: int) -> float | None:
        """Return the most that a call could cost, or None if the model has no price.

        It assumes a token for every byte, the dearest rate, and a reply as long as its cap. At
        OpenRouter it assumes the dearest host that `host_limit` allows.
        """
        thousands = math.ceil((prompt.size + _OVERHEAD_TOKENS) / 1000)
        return self._worst(model, thousands * 1000, max_tokens)

    def host_limit(self, model: Model) -> dict[str, float] | None:
        """Return the most that an OpenRouter host may charge, in dollars for a million tokens.

        It is None for any other provider, and for a model with no price.
        """
        if model.provider != "openrouter" or not (price := self._price(model, "standard")):
            return None
        thousand = {"prompt": Usage(1000, 0), "completion": Usage(0, 1000)}
        return {
            name: round(1000 * _charge(price, usage) * DEAREST_HOST, 6)
            for name, usage in thousand.items()
        }

    def _work_out_worst(self, model: Model, tokens: int, max_tokens: int) -> float | None:
        """Return the highest cost of so many tokens: uncached, read from a cache or written."""
        if not self.known(model):
            return None
        # Overnight, a token that is read from a cache can be the dearest.
        cached = ((0, 0), (tokens, 0), (0, tokens))
        usages = (Usage(tokens, max_tokens, read, written) for read, written in cached)
        worst = max(self.cost(model, usage) or 0.0 for usage in usages)
        return worst * DEAREST_HOST if model.provider == "openrouter" else worst

    def _look_up(
        self, model: Model, processing: Literal["standard", "batch"]
    ) -> "ModelPrice | None":
        """Find a model's rates: the researcher's own, or else those in `genai_prices`."""
        import genai_prices
        from genai_prices.types import ModelPrice

        unpinned = f"{model.provider}/{model.id}"
        if own := self._overrides.get(model.base) or self._overrides.get(unpinned):
            rates = {f"{k}_mtok": Decimal(str(v)) for k, v in own if v is not None}
            return ModelPrice(**{"cache_write_mtok": rates["input_mtok"] * _CACHE_WRITE, **rates})
        if model.provider == "local":
            return None
        try:
            found = genai_prices.calc_price(
                genai_prices.Usage(input_tokens=1, output_tokens=1),
                model.id,
                provider_id=model.provider,
                price_context={"processing": processing},
            )
        except LookupError:
            return None
        # The catalogue also lists models for which it has no rates.
        return found.model_price if found.total_price or model.id.endswith(":free") else None


def _charge(price: "ModelPrice", usage: Usage) -> float:
    """Return the dollar cost of some token usage at these rates."""
    from genai_prices import Usage as Tokens

    tokens = Tokens(
        input_tokens=max(usage.input, usage.cache_read + usage.cache_write),
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    return float(price.calc_price(tokens)["total_price"])


@dataclass(frozen=True)
class Spending:
    """A count of model calls and their cost in dollars, allowing for unknown costs."""

    calls: int = 0
    #: The sum of the costs that are known.
    known: float = 0.0
    #: Calls without a price, without usage, or whose reply was lost.
    unknown: int = 0
    #: `known`, and each of those at its worst case where it has a price.
    ceiling: float = 0.0

    @property
    def cost(self) -> float | None:
        """The total cost, or None if any call's cost is unknown."""
        return None if self.unknown else self.known

    def __add__(self, other: "Spending") -> "Spending":
        return Spending(
            self.calls + other.calls,
            self.known + other.known,
            self.unknown + other.unknown,
            self.ceiling + other.ceiling,
        )

    def __sub__(self, other: "Spending") -> "Spending":
        return self + Spending(-other.calls, -other.known, -other.unknown, -other.ceiling)


class Budget:
    """A cap on spending, which reserves the worst-case cost of each call in flight."""

    def __init__(self, cap: float | None, spent: Spending) -> None:
        self.cap = cap
        self.spent = spent
        self._held: list[float] = []
        self._settled = asyncio.Event()

    @property
    def in_flight(self) -> int:
        return len(self._held)

    async def hold(self, worst: float) -> bool:
        """Reserve a call's worst-case cost, waiting for room. False if none will come."""
        while self.cap is not None and self.spent.ceiling + sum(self._held) + worst > self.cap:
            if not self._held:
                return False
            self._settled.clear()
            await self._settled.wait()
        self._held.append(worst)
        return True

    def release(self, worst: float) -> None:
        """Free a reservation that `hold` made, and wake the calls that wait for room."""
        self._held.remove(worst)
        self._settled.set()

    def charge(self, worst: float, cost: float | None, *, counted: bool = True) -> None:
        """Add a call's cost to the spending, with `worst` as its ceiling if it is unknown.

        A trial call is paid for, but is not `counted` among the work's calls.
        """
        n = int(counted)
        self.spent += Spending(n, 0.0, 1, worst) if cost is None else Spending(n, cost, 0, cost)
