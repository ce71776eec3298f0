"""What a call costs, in US dollars. A price that is not known is None, never 0."""

import math
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from annotation.games.data import Data
from annotation.games.prompt import Prompt
from annotation.models.names import Model
from annotation.models.wire import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

Dollars = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]

# What a provider adds around a prompt: role marks, and instructions for a schema.
_OVERHEAD_TOKENS = 1_000
# The usual premium on a token that is written to a cache.
_CACHE_WRITE = Decimal("1.25")


class Price(Data):
    """A researcher's own price, for a million tokens."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class Prices:
    def __init__(self, overrides: Mapping[str, Price]) -> None:
        self._overrides = overrides
        self._price = cache(self._look_up)
        self._worst = cache(self._work_out_worst)

    def known(self, model: Model) -> bool:
        return self._price(model) is not None

    def cost(self, model: Model, usage: Usage) -> float | None:
        price = self._price(model)
        if price is None:
            return None
        from genai_prices import Usage as Tokens

        tokens = Tokens(
            input_tokens=max(usage.input, usage.cache_read + usage.cache_write),
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
        )
        return float(price.calc_price(tokens)["total_price"])

    def worst_case(self, model: Model, prompt: Prompt, max_tokens: int) -> float | None:
        """With a token for every byte, all at the dearest rate, and a reply as long as its cap."""
        thousands = math.ceil((prompt.size + _OVERHEAD_TOKENS) / 1000)
        return self._worst(model, thousands * 1000, max_tokens)

    def _work_out_worst(self, model: Model, tokens: int, max_tokens: int) -> float | None:
        if not self.known(model):
            return None
        usages = (Usage(tokens, max_tokens, cache_write=written) for written in (0, tokens))
        return max(self.cost(model, usage) or 0.0 for usage in usages)

    def _look_up(self, model: Model) -> "ModelPrice | None":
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
            )
        except LookupError:
            return None
        # The catalogue also lists models for which it has no rates.
        return found.model_price if found.total_price or model.id.endswith(":free") else None
