"""For each of a protocol's questions: its one contrast, and what that can detect."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.play.protocol import ALL, EACH, QUESTIONS, Aim, Change, People
from annotation.questions.verdicts import STANDARD
from annotation.reports.blocks import Block, Words
from annotation.reports.protocol.checking import Checked
from annotation.simulation import forecast
from annotation.simulation.forecast import LEADER, OTHERS, PEOPLE, USUAL, Arm
from annotation.stats.difference import smallest
from annotation.stats.foresight import ENOUGH, Layout, detectable, power_in_pairs, power_of

#: Assumed, as the raters' times are.
MINUTES_A_CASE = 45
_MOST = 2_000

_NEARLY = 0.7
#: The chance of clearing a good judge at which the question is worth asking.
_WORTH_ASKING = 0.6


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
    #: The chance that the judge finds the difference and the panel confirms it.
    confirmed: float | None = None
    #: How many runs the panel should settle.
    settled: int | None = None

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
        powers = {"power": self.power, "power_confirmed": self.confirmed, "settled": self.settled}
        return named | {"answerable": self.answerable, **powers, "summary": self.verdict}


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
        yield _judge(found, "cheap", max(1, len(questions.cheap.judges)))


def _on(found: Checked, aim: Aim) -> str:
    where = f"in the {aim.version} version" if aim.version else "over all versions"
    return f"“{found.measure(aim).label}” {where}"


def _level(aim: Aim, value: float) -> str:
    return f"{value:.3g}" if aim.spread else f"{value:.0%}"


def _in_the_world(
    found: Checked, aim: Aim, layout: Layout, sides: tuple[str, str], versions: Sequence[str]
) -> tuple[float, float] | None:
    """Give the power by the judge and with the panel, if the panel checks this measure."""
    loaded, protocol = found.loaded, found.protocol
    stakes = [loaded.game.settles(loaded.scenario, version) is not None for version in versions]
    checked = found.measure(aim) == loaded.game.reported[0] and any(stakes)
    if not (checked and (reach := forecast.reach(protocol, found.scenarios))):
        return None
    # Pooled models are read as the others are, and the leader's own runs are few among them.
    dropouts = {PEOPLE: USUAL.gives_up, LEADER: 0.0, OTHERS: USUAL.refusals}
    read = dict.fromkeys(sides, reach.settled / reach.runs) | dict(reach.read)
    first, second = (
        Arm(rate, dropouts[side], fmean(stakes), read[side], reach.misread)
        for rate, side in zip(aim.expect, sides, strict=True)
    )
    return forecast.power(layout, first, second, ranked=sides[0] == LEADER)


def _tested(
    key: str,
    analysis: str,
    aim: Aim,
    sides: tuple[str, str],
    power_at: Callable[[float], float],
    advice: Callable[[], str],
    simulated: tuple[float, float] | None,
) -> Prospect:
    """`power_at` takes the second side's true value, and holds where nothing goes wrong."""
    (first, second), (power, confirmed) = aim.expect, simulated or (power_at(aim.expect[1]), None)
    way = math.copysign(1, second - first)
    least = detectable(power_at, first, first + way * 8 * aim.spread if aim.spread else way > 0)
    said = (
        f"If {sides[0]} at {_level(aim, first)} and {sides[1]} at {_level(aim, second)}, the power "
        f"is {power:.0%}: that is the chance of finding the difference"
    )
    if confirmed is None:
        said += ". "
    else:
        said += (
            " by the judge. With the runs that the panel leaves unread, the chance that it "
            f"confirms it too is {confirmed:.0%}. "
        )
    if least is None:
        said += f"Even the largest difference in that direction would not reach {ENOUGH:.0%}."
    else:
        at_best = "The power is" if confirmed is None else "At best, the power is"
        said += f"{at_best} {ENOUGH:.0%} once {sides[1]} at {_level(aim, least)}."
    enough = round(power, 2) >= ENOUGH
    return Prospect(key, analysis, said, enough, power, "" if enough else advice(), confirmed)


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

    dealt = [one for one in protocol.dealt(found.loaded) if one in found.versions(aim)]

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
        needed = _needed(lambda n: replace(layout, players=n), aim) if quick else 0
        if needed > layout.players:
            return f"It would take at least {count(needed, 'chair')}. To do better, {tips}."
        return f"To do better, {tips}."

    tested = _tested(
        "people",
        analysis,
        aim,
        ("people are", "the models are"),
        lambda second: power_of(layout, aim.expect[0], second, aim.spread),
        advice,
        _in_the_world(found, aim, layout, (PEOPLE, OTHERS), dealt),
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
        if (needed := 0 if aim.spread else _needed(layout, aim)) > protocol.runs:
            return f"It would take at least {needed:,} runs of each version."
        return "Play more runs."

    return _tested(
        "best",
        analysis,
        aim,
        ("the best is", "a rival is"),
        lambda second: power_of(layout(protocol.runs), aim.expect[0], second, aim.spread),
        advice,
        _in_the_world(found, aim, layout(protocol.runs), (LEADER, OTHERS), found.versions(aim)),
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
    layout = Layout(players * protocol.runs, players * protocol.runs)
    simulated = _in_the_world(found, aim, layout, (OTHERS, OTHERS), found.versions(aim))
    return _tested("change", analysis, aim, sides, power_at, lambda: "Play more runs.", simulated)


def _judge(found: Checked, key: str, tried: int) -> Prospect:
    protocol, loaded, analysis = found.protocol, found.loaded, STANDARD
    if key == "cheap":
        analysis = (
            f"The cheapest judge that is cleared, allowing for the {count(tried, 'cheaper one')} "
            "to be tried."
        )
    if not any(loaded.game.settles(loaded.scenario, version) for version in found.versions()):
        why = "No outcome of this scenario rests on a judge's scores, so there is nothing to audit."
        return Prospect(key, analysis, why, False)
    if (
        protocol.raters < 2
        or not protocol.players
        or not (reach := forecast.reach(protocol, found.scenarios))
    ):
        return Prospect(key, analysis, "It needs runs, and at least two raters.", False)
    chance, cases = reach.clears(tried), len(protocol.all_cases)
    said = (
        f"{count(protocol.raters, 'rater')} with {protocol.rater_minutes:,} minutes each should "
        f"settle about {reach.settled:,} of the {count(reach.runs, 'run')} whose result rests on "
        f"scores{f', over {cases} cases' if cases > 1 else ''}. The chance that they clear a judge "
        f"that is wrong on {USUAL.harsh:.1%} of outcomes is {chance:.0%}."
    )
    advice = "Give the panel more time." if reach.settled < 0.9 * reach.runs else "Play more runs."
    enough = chance >= _WORTH_ASKING
    return Prospect(
        key, analysis, said, enough, chance, "" if enough else advice, None, reach.settled
    )
