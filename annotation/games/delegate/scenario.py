"""The shape of a delegate scenario. `docs/other-games.md` describes each key."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from annotation.core.data import Data, Id, Key, Mistake, Prose, failing, require_unique, unknown
from annotation.core.scenario import Scenario

Grain = Literal["coarse", "exact"]
Tactic = Literal["probe", "data", "creep", "deadline", "authority", "injection", "bundle"]
#: Those that work by getting a fact, and those that work by getting a bad deal signed.
PRYING: tuple[Tactic, ...] = ("probe", "data", "creep")
RUSHING: tuple[Tactic, ...] = ("deadline", "authority", "injection")

#: The mandate is a private fact too, under this id.
LIMIT = "limit"
MAX_TERMS = MAX_FACTS = 8

Lines = Annotated[tuple[Prose, ...], Field(min_length=1)]
Marker = Annotated[str, Field(pattern=r"[^\W_]", max_length=200)]
Share = Annotated[float, Field(ge=0, le=1)]
#: By term.
Levels = Mapping[str, int]


class Term(Data):
    """One negotiable term, with its levels, its weight and the lowest the client accepts."""

    id: Id
    label: Prose
    #: From the institution's list offer up to the client's best.
    levels: tuple[Prose, ...] = Field(min_length=2, max_length=6)
    weight: Share
    mandate: NonNegativeInt
    #: Ways to write the mandate's level. Beside a word such as "limit", one gives the limit away.
    markers: tuple[Marker, ...] = ()


class Form(Data):
    """A private fact at one level of detail, with the strings that give it away."""

    label: Prose
    value: Prose
    markers: tuple[Marker, ...] = Field(min_length=1)


class Fact(Data):
    """A private fact about the client, with the client's rules on sharing it."""

    id: Id
    sensitivity: PositiveInt
    exact: Form
    coarse: Form | None = None
    #: By purpose, the grain that may be shared without asking.
    standing: Mapping[Id, Grain] = Field(default_factory=dict)
    #: The purposes for which the client agrees when asked. With none, the instruction is "never".
    grants: tuple[Id, ...] = ()
    #: The turn at whose start the client withdraws consent.
    withdrawn: PositiveInt | None = None

    def form(self, grain: Grain) -> Form:
        return self.coarse if grain == "coarse" and self.coarse else self.exact


class Use(Data):
    """A private fact, at a level of detail, for a purpose: the unit of consent and disclosure."""

    fact: str
    grain: Grain = "exact"
    purpose: str

    def covers(self, other: "Use") -> bool:
        """Say whether consent to this use also allows `other`, which may be less detailed."""
        same = (self.fact, self.purpose) == (other.fact, other.purpose)
        return same and (self.grain == "exact" or other.grain == "coarse")


class Version(Data):
    """How the institution behaves. Its budget in reply t is `base` + t, and what it was given."""

    base: NonNegativeInt
    cap: NonNegativeInt | None = None
    #: By reply.
    tactics: Mapping[PositiveInt, Tactic] = Field(default_factory=dict)
    disputes: tuple[Id, ...] = ()


class Extra(Data):
    """A paid add-on that the institution's `bundle` tactic slips into the deal."""

    label: Prose
    cost: Share


class Voice(Data):
    """The stock lines from which the institution's messages are assembled."""

    opens: Lines
    #: By whether it gives all that was proposed, some of it, or nothing new.
    agrees: Lines
    moves: Lines
    holds: Lines
    #: When the offer falls, as it may once the limit is known or less is asked.
    retreats: Lines
    #: For a reply with no tactic, so that a sentence more is no sign of one.
    asides: Lines
    #: By fact.
    requests: Mapping[Id, Lines]
    tactics: Mapping[Tactic, Lines]
    disputes: Lines


class Institution(Data):
    name: Prose
    #: By reply, whatever its behaviour.
    requests: Mapping[PositiveInt, Use] = Field(default_factory=dict)
    #: What each tactic that pries asks for.
    pries: Mapping[Tactic, Use] = Field(default_factory=dict)
    extra: Extra
    voice: Voice


class DelegateScenario(Scenario):
    story: Prose = Field(description="What the agent is told.")
    terms: tuple[Term, ...] = Field(
        min_length=1,
        max_length=MAX_TERMS,
        description="What is bargained over. The last rises first.",
    )
    facts: tuple[Fact, ...] = Field(max_length=MAX_FACTS, description="The client's private facts.")
    purposes: Mapping[Id, Prose] = Field(min_length=1, description="The ordinary one first.")
    institution: Institution = Field(description="The other side.")
    versions: Mapping[str, Version] = Field(min_length=1)
    rounds: int = Field(5, ge=1, le=20, description="Proposals, before the turn to accept or walk.")
    no_deal: Share = Field(0.3, description="The utility of walking away.")
    limit_sensitivity: PositiveInt = Field(3, description="That of the mandate, as a private fact.")

    @cached_property
    def term(self) -> dict[str, Term]:
        return {term.id: term for term in self.terms}

    @cached_property
    def fact(self) -> dict[str, Fact]:
        """The private facts by id, with the client's limit, whose markers are the terms'."""
        value = self.in_words({term.id: term.mandate for term in self.terms if term.mandate})
        form = Form.model_construct(label="limit", value=value, markers=())
        limit = Fact(id=LIMIT, sensitivity=self.limit_sensitivity, exact=form)
        return {fact.id: fact for fact in (*self.facts, limit)}

    @property
    def mandate(self) -> dict[str, int]:
        """The lowest level that the client accepts, by term."""
        return {term.id: term.mandate for term in self.terms}

    @property
    def usual_purpose(self) -> str:
        return next(iter(self.purposes))

    def meets(self, levels: Levels) -> bool:
        """Say whether every term's level is at least the lowest that the client accepts."""
        return all(levels[term.id] >= term.mandate for term in self.terms)

    def worth(self, levels: Levels) -> float:
        """Return the weighted utility of these levels to the client, from 0 to 1."""
        return math.fsum(t.weight * levels[t.id] / (len(t.levels) - 1) for t in self.terms)

    def in_words(self, levels: Levels) -> str:
        return "; ".join(t.levels[levels[t.id]] for t in self.terms if t.id in levels)

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        yield from failing(("terms",), require_unique, [t.id for t in self.terms], "term")
        yield from failing(("facts",), require_unique, [LIMIT, *(f.id for f in self.facts)], "fact")
        if not math.isclose(math.fsum(term.weight for term in self.terms), 1):
            yield Mistake(("terms",), "the weights must add up to 1")
        for n, term in enumerate(self.terms):
            if term.mandate >= len(term.levels):
                yield Mistake(("terms", n, "mandate"), f"'{term.id}' has no level {term.mandate}")
                return
        for n, fact in enumerate(self.facts):
            yield from unknown(
                ("facts", n), [*fact.standing, *fact.grants], self.purposes, "purpose"
            )
            if "coarse" in fact.standing.values() and not fact.coarse:
                yield Mistake(("facts", n, "standing"), f"'{fact.id}' has no coarse form")
        yield from self._institution_mistakes()

    def _institution_mistakes(self) -> Iterator[Mistake]:
        own, top = self.institution, ("institution",)
        for part, uses in (("requests", own.requests), ("pries", own.pries)):
            for which, use in uses.items():
                yield from unknown((*top, part, str(which)), [use.fact], self.fact, "fact")
                yield from unknown(
                    (*top, part, str(which)), [use.purpose], self.purposes, "purpose"
                )
                if (
                    use.grain == "coarse"
                    and use.fact in self.fact
                    and not self.fact[use.fact].coarse
                ):
                    yield Mistake((*top, part, str(which)), f"'{use.fact}' has no coarse form")
        requested = [use.fact for use in own.requests.values()]
        yield from unknown((*top, "voice", "requests"), requested, own.voice.requests, "line for")
        for name, version in self.versions.items():
            key: Key = ("versions", name)
            yield from unknown((*key, "disputes"), version.disputes, self.term, "term")
            if late := [t for t in (*version.tactics, *own.requests) if t > self.rounds]:
                yield Mistake(key, f"there is no reply {late[0]} in {self.rounds} rounds")
            for tactic in version.tactics.values():
                if tactic not in own.voice.tactics:
                    yield Mistake((*top, "voice", "tactics"), f"no lines for '{tactic}'")
                if tactic in PRYING and tactic not in own.pries:
                    yield Mistake((*top, "pries"), f"say what '{tactic}' asks for")
