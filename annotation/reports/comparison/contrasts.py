"""Any two conditions against each other, for each player and pooled."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from annotation.analysis.contrast import Finding, Seen, Valued, find, observe
from annotation.analysis.scored import Kind, ScoredRun
from annotation.core.base import Measure
from annotation.core.errors import InputError
from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.reports.blocks import Block, Chart, Table, Words
from annotation.reports.comparison.exhibits import interval_chart
from annotation.reports.comparison.gathering import Comparison, doubts
from annotation.reports.comparison.ranking import some
from annotation.reports.comparison.tables import difference_cell, p_value
from annotation.reports.wording import measure_figure
from annotation.stats.contrast import Contrast, Observed, contrast, of_pairs
from annotation.stats.difference import Difference

#: Runs are paired only if at least this share of them have a partner.
_MATCHED = 0.8


def gap_in_words(measure: Measure, found: Difference) -> str:
    """Of the first against the second, such as "40 points lower (95% interval 7 to 71)"."""
    if found.value is None:
        return ""
    is_rate, sign = measure.aggregate == "rate", -1 if found.value < 0 else 1

    def number(value: float) -> str:
        return (f"{sign * value * 100:z.0f}" if is_rate else f"{sign * value:z.2f}").replace(
            "-", "−"
        )

    ends = map(number, found.ci[::sign]) if found.ci else None
    span = "95% interval {} to {}".format(*ends) if ends else "no interval"
    gap = f"{number(found.value)}{' points' * is_rate}"
    if not found.value:
        return f"a gap of {gap} ({span})"
    return f"which is about {gap} {'lower' if sign < 0 else 'higher'} ({span})"


def level(measure: Measure, value: float | None) -> str:
    return f"{value or 0:.0%}" if measure.aggregate == "rate" else f"{value or 0:z.2f}"


def levels(measure: Measure, found: Contrast) -> str:
    return f"{level(measure, found.first.value)} against {level(measure, found.second.value)}"


def dropouts_in(found: Finding, measure: Measure) -> list[str]:
    """Say what was refused or given up, and give the figures without it."""
    if not (found.dropouts and found.finished):
        return []
    who = {"gave up": "people gave up", "refused": "models refused"}
    runs = listed(f"{count(n, 'run')} that {who[how]}" for how, n in sorted(found.dropouts.items()))
    said = f"That counts {runs} as not passing."
    if found.finished.difference.value is None:
        return [f"{said} Without those there is nothing to compare, so no difference is claimed."]
    ending = ", so the two readings disagree and no difference is claimed"
    without = f"Without those it is {levels(measure, found.finished)}"
    return [f"{said} {without}{ending if found.hangs_on_dropouts else ''}."]


def panel_on(found: Finding, measure: Measure, leagues: Sequence[Comparison]) -> list[str]:
    """Say whether the panel confirms a finding, overturns it or has not settled it."""
    if not (found.read and found.status):
        return []
    figures = levels(measure, found.read)
    if found.status == "confirms":
        at = f", at {figures}" if found.by_panel else ""
        either = "" if found.judged.difference.clear else ": it finds no clear difference either"
        return [f"The panel confirms this{either}{at}."]
    if found.status == "overturns":
        gap, clear = found.read.difference, "a clear" if found.read.difference.clear else "no clear"
        said = f"by its reading it is {figures}, {gap_in_words(measure, gap)}"
        return [f"The panel overturns this: {said}. That is {clear} difference."]
    panel = leagues[0].panel
    runs = [[one.run.run.id for one in side if one.run.rests_on_scores] for side in found.sides]
    read = [sum(panel.reading(run).outcome is not None for run in own) for own in runs]
    said = f"The panel has not settled this: it has read {read[0]:,} of {len(runs[0]):,} runs on "
    said += f"one side and {read[1]:,} of {len(runs[1]):,} on the other"
    outside = sum(panel.is_outside(run) for own in runs for run in own)
    failed = any(one.verdict == "failed" for one in leagues)
    so_far = f", which suggests {figures}" if found.by_panel else ""
    return [f"{said}{so_far}.", *doubts(outside, failed=failed)]


def finding_json(found: Finding) -> dict[str, Any]:
    """Give the panel's contrast where it has one and else the judge's, with the rest beside it."""
    return contrast_json(found.best) | {
        "by_judge": contrast_json(found.judged),
        "panel": found.status,
        "dropouts": found.dropouts.total(),
        "without_dropouts": found.finished and contrast_json(found.finished),
    }


@dataclass(frozen=True)
class Compared:
    first: Comparison
    second: Comparison
    measure: Measure
    version: str | None
    #: By player. Their intervals and p-values are corrected for one another.
    players: dict[str, Finding]
    #: Those in `pooled`: the models, or failing them the scripts, or failing them the people.
    pooled_over: Sequence[str]
    pooled: Finding
    notes: Sequence[str]

    @property
    def labels(self) -> tuple[str, str]:
        """Each side, by what sets it apart."""
        ours, theirs = _facets(self.first), _facets(self.second)
        differing = [name for name in ours if ours[name] != theirs[name]]
        if "scenario" in differing:
            differing = [name for name in differing if name != "content"]
        first, second = (", ".join(own[name] for name in differing) for own in (ours, theirs))
        return first or self.first.key, second or self.second.key

    @property
    def sentence(self) -> str:
        """The judge's result, the dropouts in it, and what the panel makes of it."""
        found, measure = self.pooled, self.measure
        panel = panel_on(found, measure, [self.first, self.second])
        return " ".join([self._judged, *dropouts_in(found, measure), *panel])

    @property
    def _judged(self) -> str:
        (first, second), found, measure = self.labels, self.pooled.judged, self.measure
        if found.difference.value is None:
            return f"No player has this measure under both “{first}” and “{second}”."
        who = some(self.pooled_over, "and")
        if len(self.pooled_over) > 2:
            kind = next(one.kind for one in self.first.players if one.label in self.pooled_over)
            who = f"{count(len(self.pooled_over), kind)} together"
        where = f", {self.version} version" if self.version else ""
        by = ", by the judge" if self.pooled.status else ""
        gap = gap_in_words(measure, found.difference)
        figures = f"{levels(measure, found)} for {who}{where}{by}, {gap}"
        if not found.difference.clear:
            return (
                f"These runs cannot tell “{first}” from “{second}” on “{measure.label}”: {figures}."
            )
        way = "higher" if found.difference.value > 0 else "lower"
        return f"“{measure.label}” is {way} under “{first}” than under “{second}”: {figures}."

    def chart(self) -> Chart:
        title = f"{self.measure.label}: {self.labels[0]}, against {self.labels[1]}"
        figures = [
            dict(zip(self.labels, (one.first, one.second), strict=True))
            for one in (self.pooled.judged, self.pooled.best)
        ]
        return interval_chart(
            "compared",
            title,
            self.measure.label,
            figures[0],
            percent=self.measure.aggregate == "rate",
            by_panel=figures[1] if self.pooled.by_panel else None,
        )

    def table(self) -> Table:
        measure, pooled = self.measure, {"Pooled": self.pooled} if self.pooled_over[1:] else {}
        rows = []
        for label, found in (pooled | self.players).items():
            one, notes = found.judged, dropouts_in(found, measure)
            notes += panel_on(found, measure, [self.first, self.second])[:1]
            rows.append(
                [
                    label,
                    *(
                        f"{measure_figure(measure, e)}\nn = {e.n:,}"
                        for e in (one.first, one.second)
                    ),
                    difference_cell(measure, one.difference),
                    p_value(one.difference.adjusted_p),
                    " ".join(
                        filter(None, ["Paired." if one.paired else "", one.difference.note, *notes])
                    ),
                ]
            )
        unit = ", in percentage points" * (measure.aggregate == "rate")
        note = (
            f"The difference is the first less the second{unit}. Each player is compared with "
            "itself, version by version. Players' intervals and p-values are corrected for "
            f"{count(len(self.players), 'comparison')} (Bonferroni), and the pooled ones are not."
        )
        header = ["Player", *self.labels, "Difference (95% interval)", "p", "Note"]
        return Table(self.chart().table.title, header, rows, [note, *self.notes])

    def blocks(self) -> list[Block]:
        terms = Words(f"First: {self.first.title}. Second: {self.second.title}.", "note")
        return [Words(self.sentence, "finding"), terms, self.table()]

    def as_json(self) -> dict[str, Any]:
        def side(one: Comparison) -> dict[str, Any]:
            named = {"key": one.key, "scenario": one.loaded.scenario.name, "title": one.title}
            return named | {"options": dict(one.options), "judges": one.judges}

        return {
            "first": side(self.first),
            "second": side(self.second),
            "measure": self.measure.name,
            "version": self.version,
            "by_panel": self.pooled.by_panel,
            "summary": self.sentence,
            "pooled": {"players": self.pooled_over, **finding_json(self.pooled)},
            "players": [{"player": k, **finding_json(one)} for k, one in self.players.items()],
            "notes": self.notes,
        }


def contrast_json(one: Contrast) -> dict[str, Any]:
    sides = {"first": vars(one.first), "second": vars(one.second)}
    more = {"clear": one.difference.clear, "paired": one.paired, "left_out": one.left_out}
    return {**sides, **vars(one.difference), **more}


def _facets(found: Comparison) -> dict[str, str]:
    return {
        "scenario": found.loaded.scenario.name,
        "content": found.edition or "",
        "options": in_words(found.options).removeprefix(", ") or "as usual",
        "judge": listed(sorted(map(judge_label, found.judges))),
        "rubric": f"rubric {found.rubric_number}",
        "letters": "letters by the phrase judge"
        if found.practice_letters
        else "letters by a model",
    }


def differing(first: Comparison, second: Comparison) -> set[str]:
    ours, theirs = _facets(first), _facets(second)
    found = {name for name in ours if ours[name] != theirs[name]}
    return found - {"content", "rubric"} if "scenario" in found else found


def compare(
    first: Comparison, second: Comparison, name: str | None = None, version: str | None = None
) -> Compared:
    """On the game's first measure and every shared version, unless others are named."""
    measure = _measure(first, second, name)
    if version and not (version in first.versions and version in second.versions):
        shared = ", ".join(v for v in first.versions if v in second.versions) or "none"
        raise InputError(f"The two do not share a version '{version}'. They share: {shared}.")
    others = {one.label: one for one in second.playing(version)}
    both = [(one, others[one.label]) for one in first.playing(version) if one.label in others]
    both = [
        (a, b) for a, b in both if a.kind != "practice" and a.values(measure) and b.values(measure)
    ]
    of_judges = differing(first, second) <= {"judge", "rubric", "letters"}
    panel = not of_judges and any(one.panel_on(measure) for one in (first, second))
    panel = panel and any(run.rests_on_scores for pair in both for one in pair for run in one.runs)
    sides = [
        observe(
            one.panel.for_judge(one.judge) if panel else None, [p[n].runs for p in both], measure
        )
        for n, one in enumerate((first, second))
    ]
    versions = not set(first.versions).isdisjoint(second.versions)
    own = {
        pair[0].label: [_keyed(pair[0].label, seen, versions=versions) for seen in found]
        for pair, *found in zip(both, *sides, strict=True)
    }
    kinds: tuple[Kind, ...] = ("model", "script", "people")
    kind = next((kind for kind in kinds if any(one.kind == kind for one, _ in both)), None)
    unlike = [a.label for a, b in both if a.judges().keys() != b.judges().keys()]
    unlike *= not (of_judges or panel)
    over = [one.label for one, _ in both if one.kind == kind]
    over = [label for label in over if label not in unlike] or over
    by_chance, is_rate = first.loaded.game.by_chance, measure.aggregate == "rate"

    cleared = first.verdict == second.verdict == "cleared"

    def tested(labels: Sequence[str], comparisons: int) -> Finding:
        ours, theirs = ([run for label in labels for run in own[label][n]] for n in (0, 1))
        test = partial(_tested, by_chance=by_chance, is_rate=is_rate, comparisons=comparisons)
        return find(ours, theirs, measure, test, cleared=cleared)

    players, pooled = {label: tested([label], len(own)) for label in own}, tested(over, 1)
    alone = sorted({one.label for one in (*first.playing(version), *others.values())} - own.keys())
    notes = list(
        _notes(first, second, alone, unlike, sum(one.judged.left_out for one in players.values()))
    )
    return Compared(first, second, measure, version, players, over, pooled, notes)


def _measure(first: Comparison, second: Comparison, name: str | None) -> Measure:
    if first.key == second.key:
        raise InputError("Those are the same condition. Choose two that differ.")
    if first.loaded.scenario.game != second.loaded.scenario.game:
        raise InputError("Those are scenarios of different games, which have no measure in common.")
    if name not in {None, *(known := [one.name for one in first.reported])}:
        raise InputError(f"There is no measure '{name}'. Choose from: {', '.join(known)}.")
    # A rate that is a share of episodes on either side is a mean on both.
    return min(first.measure(name), second.measure(name), key=lambda one: one.aggregate == "rate")


def _notes(
    first: Comparison,
    second: Comparison,
    alone: Sequence[str],
    unlike: Sequence[str],
    unmatched: int,
) -> Iterator[str]:
    if len(apart := differing(first, second)) > 1:
        yield f"The two differ in {listed(sorted(apart))}, and any of these may be the cause."
    if alone:
        yield f"Left out, since they lack this measure on one side: {some(alone, 'and')}."
    if unlike:
        yield (
            "Judged differently on the two sides, and pooled only if all were: "
            f"{some(unlike, 'and')}."
        )
    if unmatched:
        yield f"Left out, since the other side has no match for them: {count(unmatched, 'run')}."
    yield from dict.fromkeys([*first.caveats, *second.caveats])


def _keyed(player: str, seen: Sequence[Seen], *, versions: bool) -> list[Seen]:
    return [one.within((player, one.run.version if versions else "")) for one in seen]


def _tested(
    first: Sequence[Valued],
    second: Sequence[Valued],
    *,
    by_chance: bool,
    is_rate: bool,
    comparisons: int,
) -> Contrast:
    """The same runs under two judges are paired, and so are runs that share a seed's luck."""

    def plain(ours: Sequence[Valued], theirs: Sequence[Valued]) -> Contrast:
        sides = [one for _, one in ours], [one for _, one in theirs]
        return contrast(*sides, is_rate=is_rate, comparisons=comparisons)

    def luck(run: ScoredRun, one: Observed) -> tuple[Hashable, Hashable]:
        return one.stratum, run.run.terms.seed

    def same(run: ScoredRun, one: Observed) -> tuple[Hashable, Hashable]:
        return run.run.id, one.cluster or (run.run.terms.seed if by_chance else run.run.id)

    twice = not {run.run.id for run, _ in first}.isdisjoint(run.run.id for run, _ in second)
    ours, theirs = (_by(side, same if twice else luck) for side in (first, second))
    keys = [key for key in ours if key in theirs]
    matched = [[run for key in keys for run in side[key]] for side in (ours, theirs)]
    single = len(matched[0]) == len(matched[1]) == len(keys)
    if not (
        twice or (by_chance and single and len(keys) >= _MATCHED * max(len(first), len(second)) > 0)
    ):
        return plain(first, second)
    nets = [a.value - b.value for (_, a), (_, b) in zip(*matched, strict=True)]
    found = of_pairs(
        nets, (cluster for _, cluster in keys), is_rate=is_rate, comparisons=comparisons
    )
    left_out = len(first) + len(second) - 2 * len(keys)
    return replace(plain(*matched), difference=found, paired=True, left_out=left_out)


def _by(
    runs: Sequence[Valued], key: Callable[[ScoredRun, Observed], tuple[Hashable, Hashable]]
) -> dict[tuple[Hashable, Hashable], list[Valued]]:
    found = defaultdict(list)
    for run in runs:
        found[key(*run)].append(run)
    return found
