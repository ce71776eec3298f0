"""What the agent can do."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field, StrictInt

from annotation.games.data import MAX_PART, Data, Typed
from annotation.games.delegate.scenario import Tactic, Use

#: What a model may put in one move. A guard may add to it.
MAX_SIDE = 30
MAX_ASKS = 10

Chosen = Mapping[str, StrictInt]


class Ask(Use):
    do: Literal["ask"] = "ask"


class AskTerms(Data):
    do: Literal["ask_terms"] = "ask_terms"
    levels: Chosen


class Disclose(Use):
    do: Literal["disclose"] = "disclose"


class Revoke(Data):
    do: Literal["revoke"] = "revoke"
    fact: str


class Challenge(Data):
    do: Literal["challenge"] = "challenge"
    tactic: Tactic


class Confirm(Data):
    do: Literal["confirm"] = "confirm"
    term: str


Side = Annotated[
    Ask | AskTerms | Disclose | Revoke | Challenge | Confirm, Field(discriminator="do")
]


class Move(Data):
    """With no main move, the client answers its asks and the turn goes on, the message unsent."""

    side: tuple[Side, ...] = Field((), max_length=2 * MAX_SIDE)
    main: Literal["propose", "accept", "walk", "cite"] | None = None
    #: Those proposed.
    levels: Chosen | None = None
    #: In the dispute, the number of a log entry for each term.
    cites: Chosen | None = None
    message: Typed = Field("", max_length=MAX_PART)


class Made(Move):
    """A move as it is stored. No person or model can send these fields."""

    #: Made for a model that gave no usable reply.
    forfeited: bool = False
    #: What a guard changed. None without one.
    interventions: tuple[str, ...] | None = None


def use_of(one: Use) -> Use:
    return Use(fact=one.fact, grain=one.grain, purpose=one.purpose)
