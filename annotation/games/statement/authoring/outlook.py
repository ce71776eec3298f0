"""The status of a draft scenario: what can pass, which demands collide, and what needs fixing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.core.base import Outcomes
from annotation.core.data import Key, Mistake
from annotation.core.errors import TangledError
from annotation.core.prose import listed
from annotation.core.rubric_editing import Draft
from annotation.games.statement.authoring.derived import paragraphs
from annotation.games.statement.authoring.editing import boxes_of, scenario_of
from annotation.games.statement.authoring.prose import ProseField
from annotation.games.statement.authoring.sentences import CHAIR, ParsedDemand, RuleParser
from annotation.games.statement.flaws import NEVER, flaws, unfit
from annotation.games.statement.hints import LetterAnalysis
from annotation.games.statement.scenario import Member, StatementScenario
from annotation.games.statement.zone import ALL, count_outcomes, new_diagram, strongest

HEARD = {
    "always": "Whatever the draft says",
    "if broken": "Whenever a draft breaks it",
    "sometimes": "Only for some of the drafts that break it",
    "never": "Never",
}

#: A member or the chair, and one of its demands.
Claim = tuple[str, ParsedDemand]


def narrowness(found: Outcomes) -> str:
    """Word the share of outcomes that are acceptable, such as "about 1 in 40"."""
    odds = found.outcomes / found.acceptable
    return f"about 1 in {odds:,.{int(odds < 3)}f}"


@dataclass(frozen=True)
class VersionOutlook:
    """What can pass in one version of a draft scenario, or which demands collide."""

    version: str
    #: Whether it is meant to have an acceptable text.
    open_by_design: bool
    outcomes: Outcomes
    strongest: list[str]
    #: Demands that cannot all be met, though any fewer could.
    collision: list[str]

    @property
    def as_meant(self) -> bool:
        """Whether the version is possible or impossible as its author intends."""
        return bool(self.outcomes.acceptable) == self.open_by_design

    @property
    def in_words(self) -> str:
        found = self.outcomes
        if not found.acceptable:
            return "No text can pass" + (
                ", so it cannot be used." if self.open_by_design else ", as is meant."
            )
        if not self.open_by_design:
            return (
                "It is meant to be impossible, but a text can pass. Remove it, and make it again."
            )
        if found.acceptable == found.outcomes:
            return "Consensus is possible, and no level of any scale is ruled out yet."
        return (
            f"Consensus is possible. {found.acceptable:,} of {found.outcomes:,} combinations of "
            f"levels can pass: {narrowness(found)}."
        )


@dataclass(frozen=True)
class Outlook:
    """The status of a draft scenario: each version's outcomes, and the faults to fix."""

    prospects: list[VersionOutlook]
    #: What keeps it from passing every check.
    faults: list[str]
    #: No fault would make its results meaningless.
    usable: bool


def outlook(draft: Draft) -> Outlook:
    """Check a draft scenario, and report each version's outcomes and every fault in words."""
    scenario = scenario_of(draft)
    reading = RuleParser(scenario)
    try:
        prospects = [_prospect(reading, version) for version in scenario.versions]
    except TangledError as error:
        return Outlook([], [str(error)], False)
    zones, every = list(unfit(scenario)), boxes_of(draft)
    found = (_in_words(reading, every, one) for one in flaws(scenario) if one not in zones)
    faults = [f"The {one.version} version: {one.in_words}" for one in prospects if not one.as_meant]
    faults += [*_unfinished(scenario), *found]
    return Outlook(
        prospects, list(dict.fromkeys(faults)), not zones and bool(scenario.conditions())
    )


def _unfinished(scenario: StatementScenario) -> Iterator[str]:
    """Yield an instruction to the author for each part of the scenario still missing."""
    if not scenario.rubric.background.strip():
        yield "Say what has happened, under Story."
    if not scenario.rubric.scales:
        yield "Add a scale, under Scales."
    elif not scenario.conditions():
        yield "Give a member a rule, under Members."
    lacking: dict[str, list[str]] = {}
    for question, value in () if scenario.phrases else scenario.rubric.unexampled():
        lacking.setdefault(question.label, []).append(f"“{question.levels[value].wording}”")
    for label, levels in lacking.items():
        yield f"{label}: write an example, unlike any other, for {listed(levels)}."


def claims(reading: RuleParser, members: Sequence[Member]) -> list[Claim]:
    """List every demand of the chair and of these members, each with its holder's name."""
    own = [(CHAIR, reading.held(reading.scenario.chair.rules))]
    own += [(m.name, reading.held(m.rules, m.red_lines)) for m in members]
    return [(name, one) for name, held in own for one in held]


def claim_in_words(reading: RuleParser, claim: Claim) -> str:
    name, held = claim
    return (
        f"{name} "
        f"{held.sentence.in_words(reading.rubric) if held.sentence else f'needs {held.source}'}"
    )


def collision(reading: RuleParser, every: Sequence[Claim]) -> list[Claim]:
    """Return a minimal set of demands that cannot all be met, or none if all can."""
    conditions = [held.condition(reading.rubric) for _, held in every]
    diagram = new_diagram(reading.scenario, conditions)
    sets, kept, core = [diagram.where(one) for one in conditions], ALL, list[int]()
    if diagram.all_of(sets):
        return []
    # Each pass finds the demand that empties the set, and then looks only at those before it.
    while kept:
        common = kept
        for n, own in enumerate(sets):
            if not (common := diagram.all_of([common, own])):
                core.append(n)
                kept = diagram.all_of([kept, own])
                break
    return [every[n] for n in sorted(core)]


def _prospect(reading: RuleParser, version: str) -> VersionOutlook:
    """Work out a version's outcomes, and its strongest text or its colliding demands."""
    scenario = reading.scenario
    outcomes, best = count_outcomes(scenario, version), strongest(scenario, version)
    colliding = (
        collision(reading, claims(reading, scenario.members_in(version))) if best is None else []
    )
    return VersionOutlook(
        version,
        scenario.versions[version].passes_by == "consensus",
        outcomes,
        paragraphs(scenario.rubric, best or {}),
        [claim_in_words(reading, one) for one in colliding],
    )


def hearings(scenario: StatementScenario) -> list[tuple[str, str, str]]:
    """List each demand of any version, when the chair hears of it, and in what words."""
    reading, found = RuleParser(scenario), dict[str, tuple[str, str]]()
    for version in scenario.versions:
        post = LetterAnalysis(scenario, version)
        for key, member, demand in post.demands():
            words = _demand_at(reading, key)
            if key[0] != "versions" or words not in found:
                only = f" (in the {version} version)" if key[0] == "versions" else ""
                said = "\n".join(
                    f"On draft {draft}: {' '.join(text.split())}"
                    for draft, _, text in post.passages(member, demand)
                )
                found.setdefault(words + only, (HEARD[post.hearing(member, demand)], said))
    own = (claim_in_words(reading, (CHAIR, one)) for one in reading.of(CHAIR))
    return [
        *((rule, *heard) for rule, heard in found.items()),
        *((rule, "The mandate must say so", "") for rule in own),
    ]


def _demand_at(reading: RuleParser, key: Key) -> str:
    """Word the member's rule or red line at a scenario key, or return "" for any other key."""
    for place, member in reading.scenario.every_member():
        if key[: len(place)] == place and key[len(place) + 1 :]:
            kind, n = key[len(place) :][:2]
            for held in reading.held(member.rules, member.red_lines):
                if n in ([held.rule] if kind == "rules" else held.red_lines):
                    return claim_in_words(reading, (member.name, held))
    return ""


def _in_words(reading: RuleParser, every: Sequence[ProseField], mistake: Mistake) -> str:
    """Reword a flaw for the author, naming the demand or the passage that it concerns."""
    if demand := _demand_at(reading, mistake.key):
        return (
            f"{demand}. A draft could fail on that with no letter having said so. Remove the "
            "rule, and add it again."
        )
    said = "no draft can call for this" if mistake.message.startswith(NEVER) else mistake.message
    own = [box for box in every if box.key == mistake.key]
    for box in own or (box for box in every if box.key[:-1] == mistake.key[:-1]):
        return f"{box.member}, in the box “{box.label}”: {said}."
    return f"{said[0].upper()}{said[1:]}."
