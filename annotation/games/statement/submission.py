"""The chair's move."""

from typing import Literal, Self

from pydantic import model_validator

from annotation.games.data import Data, Typed

MAX_PART = 20_000

Forecast = Literal["likely", "uncertain", "impossible"]

PARTS = {
    "draft": "draft",
    "changes": "changes made",
    "issues": "outstanding issues",
    "forecast": "forecast",
}


class Submission(Data):
    """Four parts, of which the members see only the draft."""

    draft: Typed
    changes: Typed
    issues: Typed
    forecast: Forecast
    reasons: Typed = ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        for field, name in {**PARTS, "reasons": "reasons"}.items():
            text = getattr(self, field)
            if not text and field in PARTS:
                raise ValueError(f"the part '{name}' is empty")
            if len(text) > MAX_PART:
                raise ValueError(f"the part '{name}' is longer than {MAX_PART:,} characters")
        return self
