"""For each of a protocol's questions: its one contrast, and what that can detect."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from annotation.analysis.panel import TOLERANCE
from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.play.protocol import ALL, EACH, QUESTIONS, Aim, Change, People
from annotation.rating import timing
from annotation.reports.blocks import Block, Words
from annotation.reports.protocol.checking import Checked
from annotation.stats.audit import Stratum, most_wrong
from annotation.stats.difference import smallest
from annotation.stats.foresight import ENOUGH, Layout, detectable, power_in_pairs, power_of

#: Assumed, as the raters' times are.
MINUTES_A_CASE = 45
_DRAFT = "x" * 620
#: Of a whole form, what an audit asks for a run, second opinions included (`benchmarks.audit`).
_AUDITED = 0.75
#: A judge can hardly be cleared unless it may be wrong on this share of the runs that are read.
_SLIPS = 0.02
_MOST = 2_000

_NEARLY = 0.7


@dataclass(frozen=True)
class Prospect:
    key: str
    #: The primary measure and contrast.
    analysis: str
    #: What it can detect, or why it cannot.
    reach: str
    answerable: bool
    power: float | None = None
    #: What would make it answerable.
    advice: str = ""

    @property
    def verdict(self) -> str:
        can = "It can be answered." if self.answerable else "It cannot be answered as planned."
        if not self.answerable and (self.power or 0) >= _NEARLY:
            can = f"It falls a little short of the usual {ENOUGH:.0%} power."
        return f"{can} {self.reach} {self.advice}".strip()

    def blocks(self) -> list[Block]:
        tone = "may_replace" if self.answerable else "may_not"
        return [Words(self.verdict, "finding", tone), Words(self.analysis, "note")]

    def as_json(self) -> dict[str, Any]:
        named = {"question": self.key, "asks": QUESTIONS[self.key], "analysis": self.analysis}
        return named | {"answerable": self.answerable, "power": self.power, "summary": self.verdict}


def prospects(found: Checked) -> Iterator[Prospect]:
    questions = found.protocol.questions
    if questions.people:
        yield _people(found, questions.people)
    if questions.best:
        yield _best(found, questions.best)
    if questions.change:
        yield _change(found, questions.change)
    if questions.judge:
        yield _judge(found, "judge", 1)
    if questions.cheap:
        yield _judge(found, "cheap", 1 + len(questions.cheap.judges))


def _on(found: Checked, aim: Aim) -> str:
    where = f"in the {aim.version} version" if aim.version else "over all versions"
    return f"“{found.measure(aim).label}” {where}"


def _level(aim: Aim, value: float) -> str:
    return f"{value:.3g}" if aim.spread else f"{value:.0%}"


def _tested(
    key: str,
    analysis: str,
    aim: Aim,
    sides: tuple[str, str],
    power_at: Callable[[float], float],
    advice: Callable[[], str],
) -> Prospect:
    """`power_at` takes the second side's true value."""
    (first, second), power = aim.expect, power_at(aim.expect[1])
    way = math.copysign(1, second - first)
    least = detectable(power_at, first, first + way * 8 * aim.spread if aim.spread else way > 0)
    said = (
        f"If {sides[0]} at {_level(aim, first)} and {sides[1]} at {_level(aim, second)}, the power "
        f"is {power:.0%}: that is the chance of finding the difference. "
    )
    if least is None:
        said += f"Even the largest difference in that direction would not reach {ENOUGH:.0%}."
    else:
        said += f"It is {ENOUGH:.0%} once {sides[1]} at {_level(aim, least)}."
    enough = round(power, 2) >= ENOUGH
    return Prospect(key, analysis, said, enough, power, "" if enough else advice())


def people_layout(found: Checked, aim: People) -> Layout:
    protocol, dealt = found.protocol, found.protocol.dealt(found.loaded)
    versions = [version for version in found.versions(aim) if version in dealt]
    share, cases = sum(map(dealt.count, versions)) / len(dealt), len(protocol.all_cases)
    each = aim.against == (EACH,)
    rivals = aim.best or len(protocol.players if aim.against == (ALL,) else aim.against)
    # Where chairs are dealt the versions unevenly, the models' runs are weighted to match.
    even = 1 / sum((dealt.count(v) / len(dealt) / share) ** 2 for v in versions) if versions else 0
    runs = round(rivals * protocol.runs * cases * even)
    return Layout(
        protocol.chairs, runs, cases, share, aim.alike, len(protocol.players) if each else 1
    )


def _people(found: Checked, aim: People) -> Prospect:
    protocol, layout = found.protocol, people_layout(found, aim)
    models = len(protocol.players)
    rivals = {
        ALL: f"all {models} models pooled" if models > 1 else "the one model",
        EACH: f"each of {count(models, 'model')}, with Bonferroni's correction",
    }.get(aim.against[0], f"{listed(aim.against)} pooled")
    if aim.best:
        rivals = (
            f"the best {aim.best} models pooled, as chosen by the judge's scores on "
            f"{count(aim.choose_on, 'further run')} of each that are not in the test"
        )
    runs = f"{layout.players * layout.share * layout.cases:.3g}"
    analysis = (
        f"{_on(found, aim)}: {runs} runs by {count(layout.players, 'chair')}, against {rivals}."
    )
    if not (layout.others and layout.players * layout.share):
        why = "No chair would play that version." if protocol.players and layout.players else ""
        return Prospect("people", analysis, why or "It needs both chairs and models.", False)

    def advice() -> str:
        graded = next((m.label for m in found.loaded.game.reported if m.aggregate == "mean"), "")
        ways = {
            "pool the models": layout.comparisons > 1,
            "give that version more of the chairs": layout.share < 1,
            "give each chair several cases": layout.cases == 1,
            f"plan on a graded measure such as “{graded}”": graded and not aim.spread,
        }
        tips = listed([*(way for way, open_ in ways.items() if open_), "recruit more chairs"], "or")
        quick = layout.cases == 1 and not aim.spread
        needed = quick and _needed(lambda n: replace(layout, players=n), aim)
        return f"It would take {count(needed, 'chair')}. " * bool(needed) + f"To do better, {tips}."

    tested = _tested(
        "people",
        analysis,
        aim,
        ("people are", "the models are"),
        lambda second: power_of(layout, aim.expect[0], second, aim.spread),
        advice,
    )
    if (minutes := MINUTES_A_CASE * layout.cases) <= protocol.chair_minutes:
        return tested
    late = (
        f"Each chair has {protocol.chair_minutes:,} minutes, and would need about {minutes} for "
        f"{count(layout.cases, 'case')}."
    )
    return replace(tested, reach=f"{late} {tested.reach}", answerable=False)


def _needed(layout_of: Callable[[int], Layout], aim: Aim) -> int:
    """0 if no number is enough."""
    return smallest(lambda n: power_of(layout_of(n), *aim.expect, None) >= ENOUGH, _MOST // 4) or 0


def _best(found: Checked, aim: Aim) -> Prospect:
    protocol, models = found.protocol, len(found.protocol.players)
    each = len(protocol.all_cases) * len(found.versions(aim))
    # People stand in the same table, where there is one case.
    pairs = math.comb(models + (protocol.chairs > 0 and not protocol.cases), 2)
    analysis = (
        f"{_on(found, aim)}: every pair of {count(models, 'model')}, with "
        f"{count(protocol.runs * each, 'run')} each, allowing for the number of pairs (Holm)."
    )
    if models < 2:
        return Prospect("best", f"{_on(found, aim)}.", "It needs two models.", False)

    def layout(runs: int) -> Layout:
        return Layout(runs * each, runs * each, comparisons=pairs)

    def advice() -> str:
        needed = not aim.spread and _needed(layout, aim)
        return f"It would take {needed:,} runs of each version." if needed else "Play more runs."

    return _tested(
        "best",
        analysis,
        aim,
        ("the best is", "a rival is"),
        lambda second: power_of(layout(protocol.runs), aim.expect[0], second, aim.spread),
        advice,
    )


def _change(found: Checked, aim: Change) -> Prospect:
    protocol, by_chance = found.protocol, found.loaded.game.by_chance
    players = len(protocol.players) * len(found.versions(aim))
    options = protocol.options if aim.options is None else aim.options
    analysis = (
        f"{_on(found, aim)}: {aim.scenario or protocol.scenario}{in_words(options)}, against "
        f"{protocol.scenario}{in_words(protocol.options)}. The models are pooled, each against "
        f"itself, with {count(players * protocol.runs, 'run')} a "
        f"side{', paired by seed' * by_chance}."
    )
    if not players or (aim.options is None and not aim.scenario):
        return Prospect("change", analysis, "It needs models, and an option or a scenario.", False)

    def power_at(second: float) -> float:
        if by_chance:
            layout = Layout(players, protocol.runs, alike=aim.alike)
            return power_in_pairs(layout, aim.expect[0], second, aim.spread)
        runs = players * protocol.runs
        return power_of(Layout(runs, runs), aim.expect[0], second, aim.spread)

    sides = ("the changed runs are", "the others are")
    return _tested("change", analysis, aim, sides, power_at, lambda: "Play more runs.")


def _judge(found: Checked, key: str, tried: int) -> Prospect:
    protocol, loaded = found.protocol, found.loaded
    limit = f"a 95% upper bound of {TOLERANCE:.0%} or less"
    analysis = (
        f"The share of outcomes that the judge gets wrong, by an audit. It is cleared at {limit}."
    )
    if key == "cheap":
        analysis = (
            f"Of {count(tried, 'judge')}, the cheapest whose wrong outcomes have {limit}, "
            "allowing for them all."
        )
    at_stake = [v for v in found.versions() if loaded.game.settles(loaded.scenario, v)]
    if not at_stake:
        why = "No outcome of this scenario rests on a judge's scores, so there is nothing to audit."
        return Prospect(key, analysis, why, False)
    dealt = protocol.dealt(loaded)
    # An audit takes the case's runs under any options, and the further ones too.
    each_model = {
        (str(plan.options), version): plan.runs
        for _, plan in protocol.batches()
        for version in at_stake
        if plan.scenario == protocol.scenario and version in (plan.versions or at_stake)
    }
    runs = len(protocol.players) * sum(each_model.values())
    runs += round(protocol.chairs * sum(map(dealt.count, at_stake)) / len(dealt))
    if not (runs and protocol.raters > 1):
        return Prospect(key, analysis, "It needs runs, and at least two raters.", False)
    asked = [loaded.scenario.rubric.questions[q] for q in loaded.game.deciding(loaded.scenario)]
    spare = 60 * protocol.rater_minutes / len(protocol.all_cases) - timing.seconds_besides(
        asked, 4, 4, 0
    )
    each = _AUDITED * timing.expected_seconds(_DRAFT, len(asked))
    read = min(runs, int(protocol.raters * max(0, spare) / each))
    errors = (smallest(lambda n: not _cleared(runs, read, n - 1, tried), read + 1) or 1) - 2
    said = (
        f"{count(protocol.raters, 'rater')} with {protocol.rater_minutes:,} minutes each should "
        f"settle about {read:,} of the {count(runs, 'run')} whose result "
        f"rests on scores{' in each case' * bool(protocol.cases)}. "
    )
    if errors < 0:
        said += "That could show that a judge is bad, and could not clear even a faultless one."
    else:
        said += f"A judge is cleared if they find about {count(errors, 'error')} or fewer."
    enough = errors >= _SLIPS * read
    advice = " Give the panel more time." if read < runs else " It needs more runs to read."
    return Prospect(key, analysis, said + advice * (not enough), enough)


def _cleared(runs: int, read: int, errors: int, tried: int) -> bool:
    """With the errors spread evenly among the runs that are read."""
    if errors > read:
        return False
    draws = [(0, (n + 0.5) * errors // read != (n + 1.5) * errors // read) for n in range(read)]
    return most_wrong([Stratum(runs, errors, read - errors)], draws, tried) <= TOLERANCE * runs
