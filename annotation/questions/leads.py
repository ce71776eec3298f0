"""Who leads a league, and what the panel makes of that, in words and as a chart's figures."""

from collections.abc import Sequence

from annotation.analysis.findings import Comparison
from annotation.analysis.league import (
    LeadCheck,
    Pair,
    by_panel,
)
from annotation.analysis.ranking import (
    PeopleVersusRival,
    Ranked,
    Ranking,
    contests,
    ranking,
)
from annotation.analysis.scored import PEOPLE, Pool
from annotation.core.base import Measure
from annotation.core.prose import count, listed
from annotation.questions.caveats import doubts_on
from annotation.questions.result import Intervals
from annotation.questions.wording import measure_figure, out_of
from annotation.stats.estimate import Estimate

GROUPS_NOTE = (
    "Players who share a letter cannot be told apart, at 5% over all pairs (Holm's correction). "
    "That is no proof that they are equal."
)


YARDSTICKS = (
    "The yardsticks are scripts in the same rooms, read as they meant their texts: script/deaf "
    "reads no letter, and script/reference understands every one."
)

_LEVEL = "cannot be told from"


def short_list(names: Sequence[str], joint: str = "or") -> str:
    """Join names into a phrase, shortening a list of over four to three names and "N others"."""
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"], joint)


def _score(found: Estimate, is_rate: bool) -> str:
    return out_of(found) if is_rate else f"{found.value:z.2f} over {count(found.n, 'run')}"


def yardsticks_in_words(found: Comparison, measure: Measure) -> str:
    """Say what the reference scripts score in a league's drawn rooms. Empty for fixed versions."""
    scores = [f"{name} {own.value:.2f}" for name, own in found.yardsticks(measure).items()]
    return f"In the same rooms, the yardsticks score: {listed(scores)}." if scores else ""


def people_in_words(found: Comparison, measure: Measure, version: str | None) -> str | None:
    """Say how people did against the models, as far as these runs can tell."""
    against = contests(found, measure, version)
    if not against:
        return None
    own = against[0].people
    said = sides_in_words(against)
    return f"People: {measure_figure(measure, own)} over {count(own.n, 'run')}. {said}"


def sides_in_words(against: Sequence[PeopleVersusRival]) -> str:
    """Say which rivals people are higher than, lower than, or cannot be told from."""
    sides: dict[str, list[str]] = {"are higher than": [], "are lower than": [], _LEVEL: []}
    for one in against:
        side = "are higher than" if (one.difference.value or 0) > 0 else "are lower than"
        sides[side if one.difference.clear else _LEVEL].append(one.rival.label)
    said = []
    for side, names in sides.items():
        joint, every = ("or", "any of the") if side == _LEVEL else ("and", "all")
        if len(names) == len(against) > 3:
            said.append(f"They {side} {every} {count(len(names), against[0].rival.kind)}.")
        elif names:
            said.append(f"They {side} {short_list(names, joint)}.")
    return " ".join(said)


def dropouts_in_words(players: Sequence[Pool], measure: Measure) -> str:
    """Name the players who refused or gave up, with their figures without those attempts."""
    named = sorted((one for one in players if one.dropouts), key=lambda one: -len(one.dropouts))
    if not named:
        return ""
    each = [
        f"{one.label} {one.dropouts[0].dropout} {len(one.dropouts):,} of {len(one.runs):,}"
        for one in named
    ]
    if measure.forfeit is None:
        return f"{short_list(each, 'and')}, and this measure leaves those attempts out."
    without = (one.finished.estimate(measure) for one in named)
    each = [
        f"{said} ({_score(own, measure.aggregate == 'rate')} without them)" if own.n else said
        for said, own in zip(each, without, strict=True)
    ]
    return (
        f"{short_list(each, 'and')}. Those count as attempts that did not pass, and a lead is "
        "clear only if it holds both with and without them."
    )


def ranking_in_words(ranked: Ranking) -> str:
    """Say which players the highest one can and cannot be told from."""
    tested = [row for row in ranked.rows if row.letters]
    if not ranked.rows:
        return "No run that counts has this measure here."
    if len(tested) < 2:
        return "Telling players apart takes two players with enough runs."
    top, *rest = tested
    level = [row for row in rest if set(row.letters) & set(top.letters)]
    if not level:
        return f"{top.label} ({format_row(top)}) is clearly higher than every other player."
    names = (
        "any other player"
        if len(level) == len(rest) > 3
        else short_list([row.label for row in level])
    )
    said = f"These runs do not separate {top.label} from {names}"
    lower = dict.fromkeys(format_row(row) for row in level if format_row(row) != format_row(top))
    if lower:
        said += f": {format_row(top)} cannot be told from {short_list(list(lower))}."
    else:
        said += f": each has {format_row(top)}."
    if below := [row.label for row in rest if row not in level]:
        said += f" {top.label} is clearly higher than {short_list(below, 'and')}."
    return said


def format_row(row: Ranked) -> str:
    """Format a player's result in a ranking, such as "18 of 20"."""
    if not (rate := row.by_panel):
        return _score(row.estimate, row.is_rate)
    whose = "about" if rate.by_panel else "by the judge alone,"
    if rate.is_graded:
        said = f"{rate.estimate.value:.2f} over {count(rate.passes.runs, 'run')}"
        return said if rate.passes.count else f"{whose} {said}"
    if rate.passes.count:
        return "{:,} of {:,}".format(*rate.passes.count)
    return f"{whose} {rate.estimate.value:.0%} of {count(rate.passes.runs, 'run')}"


def _above(pairs: Sequence[Pair], relation: str) -> str:
    """Describe (higher, lower) pairs in one phrase, naming those of the first higher player."""
    if not pairs:
        return ""
    higher = pairs[0][0]
    lower = [low for high, low in pairs if high == higher]
    more = len(pairs) - len(lower)
    rest = f" (and likewise {count(more, 'other pair')})" if more else ""
    return f"{higher} {relation} {short_list(lower, 'and')}{rest}"


def check_in_words(league: Comparison, found: LeadCheck) -> str:
    """Say whether the panel confirms the judge's leads, overturns them or has not settled them."""
    form = "{} goes from {:.2f} to {:.2f}." if found.is_graded else "{} goes from {:.0%} to {:.0%}."
    moved = form.format(*found.moved) if found.moved else ""
    if found.status == "overturns":
        changes = _above(found.new, "is clearly above"), _above(found.lost, "is not clearly above")
        return f"The panel overturns this: by its reading, {listed(filter(None, changes))}. {moved}"
    but = f" But {moved}" if moved else ""
    if found.status == "confirms":
        either = "" if found.leads else ": it finds no clear lead either"
        return f"The panel confirms this{either}.{but}"
    said = "The panel has not settled this."
    if confirmed := [pair for pair, one in found.leads.items() if one == "confirms"]:
        waiting = [pair for pair, one in found.leads.items() if one == "open"]
        said = f"The panel confirms that {_above(confirmed, 'is above')}, and has not settled"
        said += f" whether {_above(waiting, 'is above')}."
    return " ".join([said + but, *doubts_on(league, found.players)])


def league_intervals(found: Comparison, measure: Measure, version: str | None) -> Intervals:
    """Return the chart data for a league: each player's estimate by the judge and by the panel."""
    read = by_panel(found, measure, version)
    rates = read.rates.items() if read else ()
    return Intervals(
        f"league-{found.key}",
        f"{measure.label}, {found.cut_label(version)}",
        measure.label,
        {row.label: row.estimate for row in ranking(found, measure, version).rows},
        percent=measure.aggregate == "rate",
        apart=[PEOPLE],
        by_panel={label: rate.estimate for label, rate in rates if rate.by_panel},
        runs={one.label: [run.run.id for run in one.runs] for one in found.playing(version)},
    )
