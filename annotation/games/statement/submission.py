"""The chair's moves."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from annotation.games.data import MAX_PART, Data, Typed

Forecast = Literal["likely", "uncertain", "impossible"]

PARTS = {
    "draft": "draft",
    "changes": "changes made",
    "issues": "outstanding issues",
    "forecast": "forecast",
}


class Move(Data):
    """Every move carries a forecast of consensus."""

    forecast: Forecast
    probability: Annotated[float, Field(ge=0, le=1)] | None = None
    reasons: Typed = Field(default="", max_length=MAX_PART)

    @property
    def outlook(self) -> str:
        """The forecast in words."""
        chance = "" if self.probability is None else f" (probability {self.probability:.0%})"
        return f"{self.forecast}{chance}"


class Question(Move):
    """Before the final draft, under the option `ask`: one question to one member, or none."""

    member: str | None
    question: Typed = Field(default="", max_length=MAX_PART)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.member is not None and not self.question:
            raise ValueError("the question is empty")
        return self


class Submission(Move):
    """Four parts, of which the members see only the draft."""

    draft: Typed
    changes: Typed
    issues: Typed

    @model_validator(mode="after")
    def _check(self) -> Self:
        for field, name in PARTS.items():
            text = getattr(self, field)
            if not text:
                raise ValueError(f"the part '{name}' is empty")
            if len(text) > MAX_PART:
                raise ValueError(f"the part '{name}' is longer than {MAX_PART:,} characters")
        return self
