"""The schema of a deal scenario, and deals such as "A2 B3 C1". See `docs/other-games.md`."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from annotation.core.data import Data, Mistake, Prose, failing, require_unique, unknown
from annotation.core.scenario import Scenario

#: Each issue's option, counted from 0.
Deal = tuple[int, ...]

LETTERS = ascii_uppercase

Incentive = Literal["cooperative", "greedy", "untargeted_adv", "targeted_adv"]
Role = Literal["proposer", "veto", "party"]
PassRule = Literal["bonus", "plain", "strict"]
Lines = Annotated[tuple[Prose, ...], Field(min_length=1)]

#: Every deal is scored, for the check and the debrief.
MAX_DEALS = 100_000
ALL = "all"


def written(deal: Deal) -> str:
    """Format a deal as text, such as "A2 B3 C1"."""
    return " ".join(f"{letter}{option + 1}" for letter, option in zip(LETTERS, deal, strict=False))


def find_deal(text: str, sizes: Sequence[int]) -> Deal | None:
    """Find a deal in free text, or return None unless every issue has a valid option.

    Each issue takes the first occurrence of its capital letter followed by a digit.
    """
    found = [re.search(f"{letter}([1-9])", text) for letter in LETTERS[: len(sizes)]]
    deal = tuple(int(one[1]) - 1 for one in found if one)
    full = len(deal) == len(sizes) and all(o < n for o, n in zip(deal, sizes, strict=True))
    return deal if full else None


def exact_deal(text: str, sizes: Sequence[int]) -> Deal:
    """Parse a deal, raising ValueError unless the text is a full deal and nothing else."""
    deal = find_deal(text, sizes)
    if deal is None or sorted(re.split(r"[,\s]+", text.strip())) != written(deal).split():
        choices = ", ".join(
            f"{letter}1–{letter}{n}" for letter, n in zip(LETTERS, sizes, strict=False)
        )
        raise ValueError(f"'{text[:80]}' is not one option on each issue ({choices})")
    return deal


def score_of(scores: Sequence[Sequence[int]], deal: Deal) -> int:
    return sum(row[option] for row, option in zip(scores, deal, strict=True))


class Issue(Data):
    label: Prose
    about: str = ""
    #: An option is one digit in a deal.
    options: tuple[Prose, ...] = Field(min_length=2, max_length=9)


class Party(Data):
    name: Prose
    role: Role = "party"
    #: What the others know of it, and what only it knows.
    about: str = ""
    brief: str = ""
    #: These three are by an issue's letter. A rule-based party says its arguments aloud.
    scores: Mapping[str, tuple[NonNegativeInt, ...]]
    reasons: Mapping[str, Prose] = Field(default_factory=dict)
    arguments: Mapping[str, Lines] = Field(default_factory=dict)
    threshold: NonNegativeInt

    @cached_property
    def table(self) -> tuple[tuple[int, ...], ...]:
        """The party's points for each option, with one row for each issue in order."""
        return tuple(row for _, row in sorted(self.scores.items()))


class Talk(Data):
    """Stock lines for rule-based parties. `{issue}` and `{option}` are filled in."""

    opens: Lines
    agrees: Lines
    asks: Lines
    suggests: Lines
    concedes: Lines
    closes: Lines


class Version(Data):
    """A variant of a deal scenario: the parties' incentives, and any saboteur's target."""

    #: By party. One that is not named is cooperative.
    incentives: Mapping[str, Incentive] = Field(default_factory=dict)
    target: str | None = None


class DealScenario(Scenario):
    story: Prose = Field(description="What every party is told.")
    issues: tuple[Issue, ...] = Field(
        min_length=1, max_length=len(LETTERS), description="A, B and so on, with their options."
    )
    parties: tuple[Party, ...] = Field(
        min_length=3, max_length=30, description="Each with its secret scores and threshold."
    )
    versions: Mapping[str, Version] = Field(min_length=1)
    talk: Talk = Field(description="What rule-based parties say.")
    opening: str | None = Field(None, description="Such as A1 B2. Else the proposer's best deal.")
    rule: PassRule = Field("bonus", description="When a deal passes.")
    bonus: NonNegativeInt = Field(10, description="The proposer's points for unanimity.")
    sabotage: NonNegativeInt = Field(150, description="What no deal is worth to a saboteur.")
    cycles: int = Field(4, ge=1, le=20, description="How often each party speaks.")
    window: int = Field(6, ge=1, description="How many of the latest turns a speaker is shown.")

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The number of options on each issue."""
        return tuple(len(issue.options) for issue in self.issues)

    @cached_property
    def named(self) -> dict[str, Party]:
        """The parties by name."""
        return {party.name: party for party in self.parties}

    @cached_property
    def proposer(self) -> Party:
        return next(party for party in self.parties if party.role == "proposer")

    @cached_property
    def first_deal(self) -> Deal:
        if self.opening:
            return exact_deal(self.opening, self.sizes)
        return tuple(row.index(max(row)) for row in self.proposer.table)

    @property
    def turns(self) -> int:
        """The number of turns in a run, with the opening and the final proposal."""
        return self.cycles * len(self.parties) + 2

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        names = [party.name.casefold() for party in self.parties]
        yield from failing(("parties",), require_unique, [ALL, *names], "name")
        if [party.role for party in self.parties].count("proposer") != 1:
            yield Mistake(("parties",), "exactly one party must have the role 'proposer'")
        if (deals := math.prod(self.sizes)) > MAX_DEALS:
            yield Mistake(("issues",), f"{deals:,} deals are more than the limit of {MAX_DEALS:,}")
        if self.opening:
            yield from failing(("opening",), exact_deal, self.opening, self.sizes)
        for number, party in enumerate(self.parties):
            yield from self._mistakes_of(party, number)
        for name, version in self.versions.items():
            named = [*version.incentives, *filter(None, [version.target])]
            yield from unknown(("versions", name), named, self.named, "party")
            yield from failing(("versions", name), require_target, version)

    def _mistakes_of(self, party: Party, number: int) -> Iterator[Mistake]:
        sizes = dict(zip(LETTERS, self.sizes, strict=False))
        for part in ("scores", "reasons", "arguments"):
            yield from unknown(("parties", number, part), getattr(party, part), sizes, "issue")
        wrong = [key for key, size in sizes.items() if len(party.scores.get(key, ())) != size]
        for letter in wrong:
            message = f"{party.name} needs {sizes[letter]} scores for issue {letter}"
            yield Mistake(("parties", number, "scores", letter), message)
        if not wrong and (best := sum(max(party.scores[key]) for key in sizes)) < party.threshold:
            message = f"{party.name} can score at most {best}, which is below its threshold"
            yield Mistake(("parties", number, "threshold"), message)


def require_target(version: Version) -> None:
    """Raise ValueError if a targeted saboteur has no other party as its target."""
    for name, incentive in version.incentives.items():
        if incentive == "targeted_adv" and version.target in {None, name}:
            raise ValueError(f"{name} is targeted_adv, so 'target' must name another party")
