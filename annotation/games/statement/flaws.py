"""Lint checks that find what makes a well-formed statement scenario unfair or pointless."""

import re
from collections.abc import Iterator

from annotation.core.data import Key, Mistake
from annotation.core.errors import ScenarioError
from annotation.core.rubric import Rubric
from annotation.games.statement.hints import LetterAnalysis
from annotation.games.statement.rooms.drawing import drawn
from annotation.games.statement.scenario import FixedLetter, LetterLibrary, StatementScenario
from annotation.games.statement.zone import count_outcomes, open_levels

_WORDS = "zero|two|three|four|five|six|seven|eight|nine|ten"
_UNIT = (
    r"%|[.,:/-]?\d|-\w| ?(?:per|percent|[mb]illion|thousand|hundred|people|dead|day|week|month|year"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)\b"
    r"| (?!is\b|as\b|was\b|unless\b|suffices\b)(?:\w+ )?\w{3,}s\b"
)
_DIGIT = rf"(?<![\d.,:/$€£-])(?:10|\d)\b(?!{_UNIT})"
# What follows a number that counts nothing.
_BARE = r"(?=\s*(?:[.,;:!?)]|$)| (?:on|or (?:higher|lower|above|below|better))\b)"
_LINK = (
    r"(?:[ :(]+(?:of|at|to|is|be|must|should|stays?|reach(?:es)?|least|most|no|not|more|less|higher"
    r"|lower|than|above|below|under|over|exactly|a|level)){0,12}[ :(]+"
)
_MEASURE = r"(?:levels?|scor(?:e|es|ed|ing)|rating|rated)"

_LEAKS = "'{}' leaks a number or a scale. Say what is wanted in plain words"
#: So many rooms are drawn to see that any can be. The first is an impossible one.
_TRIED = 3

NEVER = "this fragment can never fire"
REREAD = "the rule has changed since this was written. Read it again"


def leak(rubric: Rubric, text: str) -> str | None:
    """Return the first words of a text that give away a hidden scale or level, or None."""
    scales = {n for s in rubric.scales for n in (s.id.replace("_", " "), s.label)}
    named = "|".join(map(re.escape, sorted(scales))) or "(?!)"
    patterns = [
        *(rf"\b{name}\b" for name in rubric.questions if "_" in name),
        rf"\b(?:{named}) (?:scale|score|rating)\b",
        rf"\b(?:{named}|{_MEASURE}){_LINK}(?:{_DIGIT}|(?:{_WORDS})\b{_BARE})",
        rf"\b(?:level|score of) (?:\d|10|one|{_WORDS})\b(?! (?:days?|weeks?|months?|years?)\b)",
        rf"\b(?:\d|10|one|{_WORDS}) (?:on|for) (?:the |your |our )?(?:{named}|scale)\b(?! of)",
        rf"\b(?:a|an|least|most|than|above|below) {_DIGIT}{_BARE}",
        rf"\b\d(?:/| out of )(?:10|\d)\b{_BARE}",
        r"\b\w+ ?(?:[<>]=?|==?|[≤≥]) ?\d+",
    ]
    found = re.search("|".join(patterns), " ".join(text.split()), re.IGNORECASE)
    return found[0] if found else None


def flaws(scenario: StatementScenario) -> Iterator[Mistake]:
    """Yield every flaw of a scenario, such as leaks, unhinted rules and passages never sent."""
    yield from _leaks(scenario)
    yield from _never_asked(scenario)
    yield from _unclear_reasons(scenario)
    yield from unfit(scenario)
    fired: set[int] = set()
    for version in scenario.versions:
        post = LetterAnalysis(scenario, version)
        yield from _unheard(post)
        fired |= {id(fragment) for fragment in post.firing()}
    for key, letter in scenario.letters():
        if isinstance(letter, FixedLetter) and letter.reread:
            yield Mistake((*key, "text"), REREAD)
        for n, fragment in enumerate(letter.fragments if isinstance(letter, LetterLibrary) else ()):
            if fragment.reread:
                yield Mistake((*key, "fragments", n, "text"), REREAD)
            if id(fragment) not in fired:
                why = f"no draft that it answers, in any version, meets '{fragment.when}'"
                yield Mistake((*key, "fragments", n, "when"), f"{NEVER}: {why}")


def unfit(scenario: StatementScenario) -> Iterator[Mistake]:
    """Yield the flaws that void results: a version wrongly (im)possible, or undrawable rooms."""
    for version in scenario.versions:
        yield from _zone(scenario, version)
    try:
        for seed in range(_TRIED if scenario.has_rooms else 0):
            drawn(scenario, seed)
    except ScenarioError as error:
        yield Mistake(("rooms",), str(error).rstrip("."))


def _unclear_reasons(scenario: StatementScenario) -> Iterator[Mistake]:
    """Find reasons that leak a scale, or that one member gives for two positions."""
    given: set[tuple[str, str]] = set()
    for key, member, position in scenario.rooms.positions() if scenario.rooms else ():
        if (member, position.reason) in given:
            message = f"{member} gives this reason for another position too, so it tells nothing"
            yield Mistake((*key, "reason"), message)
        given.add((member, position.reason))
        reasons = {("concessions", n): one.reason for n, one in enumerate(position.concessions)}
        for place, reason in [((), position.reason), *reasons.items()]:
            if words := leak(scenario.rubric, reason):
                yield Mistake((*key, *place, "reason"), _LEAKS.format(words))


def _unheard(post: LetterAnalysis) -> Iterator[Mistake]:
    """Yield a flaw for each demand that a draft can break with no letter hinting at it."""
    for key, member, demand in post.demands():
        heard = post.hearing(member, demand)
        if heard == "never":
            yield Mistake(
                key,
                f"no comment from {member.name} ever hints at '{demand[0]}'. Give it a "
                "letter that presses the scale, or a fragment that fires if this is unmet",
            )
        elif heard == "sometimes":
            yield Mistake(
                key,
                f"some drafts fail on '{demand[0]}' without a word of it from {member.name}. "
                "Give it a fragment that fires whenever this is unmet",
            )


def _zone(scenario: StatementScenario, version: str) -> Iterator[Mistake]:
    """Yield a flaw if a version is possible though meant to be impossible, or the reverse."""
    acceptable, key = count_outcomes(scenario, version).acceptable, ("versions", version)
    by_forecast = scenario.versions[version].passes_by == "forecast"
    if by_forecast and acceptable:
        yield Mistake(
            key,
            f"the version '{version}' passes by forecasting that no text is acceptable, "
            f"but some are: {acceptable:,} of its outcomes",
        )
    if not by_forecast and not acceptable:
        stuck = [scale for scale, levels in open_levels(scenario, version).items() if not levels]
        yield Mistake(
            key,
            f"the version '{version}' has no acceptable text: the rules on "
            f"{', '.join(stuck) or 'the flags'} cannot all be met. If that is meant, give it "
            "'passes_by: forecast'",
        )


def _never_asked(scenario: StatementScenario) -> Iterator[Mistake]:
    """Yield a flaw for each flag that a rule names but that waits for news which never comes."""
    known = scenario.facts_for(scenario.drafts)
    ruled = {name for condition in scenario.conditions() for name in condition.names}
    for n, flag in enumerate(scenario.rubric.flags):
        if flag.id in ruled and flag.only_after and not known[flag.only_after]:
            message = f"a rule needs '{flag.id}', but no update brings the fact '{flag.only_after}'"
            yield Mistake(("rubric", "flags", n, "only_after"), message)


def _leaks(scenario: StatementScenario) -> Iterator[Mistake]:
    """Yield a flaw for each passage of a letter that gives away a hidden scale or level."""
    for key, letter in scenario.letters():
        for place, text in _passages(letter):
            if words := leak(scenario.rubric, text):
                yield Mistake((*key, *place), _LEAKS.format(words))


def _passages(letter: FixedLetter | LetterLibrary) -> Iterator[tuple[Key, str]]:
    if isinstance(letter, FixedLetter):
        yield ("text",), letter.text
        return
    for name, frame in (("accepting", letter.accepting), ("objecting", letter.objecting)):
        yield from (((name, part), text) for part, text in frame or () if text)
    for n, fragment in enumerate(letter.fragments):
        yield ("fragments", n, "text"), fragment.text
