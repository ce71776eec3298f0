"""Base classes for research questions that test a difference between groups of runs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from annotation.analysis.contrast import TestedDifference
from annotation.analysis.findings import Comparison, Findings
from annotation.analysis.scored import Pool, ScoredRun
from annotation.core.base import Measure
from annotation.core.data import Prose
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.play.plan import Names
from annotation.play.protocol import CHAIRS, LEADER, OTHERS, Batch, Frozen, Protocol
from annotation.play.seeds import seeds
from annotation.questions.contrasts import format_value
from annotation.questions.question import (
    Form,
    NameResolvers,
    Planned,
    PowerAnalysis,
    ResearchQuestion,
    StandIns,
    leagues_of,
)
from annotation.simulation import forecast
from annotation.simulation.forecast import USUAL, Arm
from annotation.stats.contrast import contrast
from annotation.stats.difference import smallest
from annotation.stats.foresight import (
    ENOUGH,
    ROOMS_ALIKE,
    SampleLayout,
    detectable,
    pass_rate,
    power_of,
)

NO_PROOF = "That does not show that they are equal."
MAX_RUNS = 1_000
#: No more people or runs than these are ever advised.
_MOST_ADVISED = 500

Number = Annotated[float, Field(allow_inf_nan=False)]


class RunsQuestion(ResearchQuestion):
    """A research question that may choose its own models, version and number of runs."""

    #: Where these are not given, they are all of the protocol's, and its number of runs.
    players: Names = ()
    version: Prose | None = None
    runs: int | None = Field(default=None, ge=1, le=MAX_RUNS)

    def models(self, protocol: Protocol) -> list[str]:
        return list(self.players or protocol.models)

    def runs_each(self, protocol: Protocol) -> int:
        """Return how many runs each model plays of each version for this question."""
        return self.runs or protocol.runs_each

    def versions(self, planned: Planned) -> list[str]:
        return [self.version] if self.version else planned.versions

    def batch(self, protocol: Protocol, title: str, **other: Any) -> Batch:
        """Return the question's batch of runs of the first case, overridden by `other` terms."""
        terms = {
            "scenario": protocol.scenario,
            "options": protocol.options,
            "players": self.models(protocol),
            "versions": (self.version,) if self.version else protocol.versions,
            "runs": self.runs_each(protocol),
        }
        return Batch(title=title, question=self.key, **terms | other)

    def ask(self, form: Form) -> dict[str, Any]:
        players = form.models("Models in this question", self.players)
        versions = form.protocol.versions or form.loaded.scenario.usual_versions
        with form.row():
            choices, version = {v: v for v in versions}, None
            if not form.protocol.is_drawn:
                version = form.choice("version", "Version", choices, self.version, "All")
            runs = form.number(
                "runs",
                "Runs of a version",
                self.runs,
                whole=True,
                most=MAX_RUNS,
                none="As above",
                help="Runs beyond the study's own number are played for this question alone.",
            )
        return {"players": players, "version": version, "runs": runs}

    def spelt(self, spelling: NameResolvers) -> Self:
        players = tuple(dict.fromkeys(map(spelling.player, self.players)))
        return self.model_copy(update={"players": players})

    def check(self, planned: Planned) -> None:
        if unknown := set(self.players) - set(planned.protocol.models):
            raise InputError(f"“{self.asks}” has '{min(unknown)}', which is not among the players.")
        if self.version not in {None, *planned.versions}:
            played = ", ".join(planned.versions)
            raise InputError(f"The models play no version '{self.version}'. They play: {played}.")

    def rehearsed(self, stand_ins: StandIns) -> Self | None:
        players = tuple(stand_ins.models[name] for name in self.players)
        runs = self.runs and max(2, int(self.runs * stand_ins.share))
        return (
            None if self.lacking() else self.model_copy(update={"players": players, "runs": runs})
        )

    def after_adding(self, model: str, protocol: Protocol) -> Self:
        """Return a copy fixed to the models that were planned, so that its answer stands."""
        return self.model_copy(update={"players": tuple(self.models(protocol))})

    def scope(self, findings: Findings, frozen: Frozen) -> "Scope":
        """Select the runs of the protocol's cases that the question is answered from."""
        protocol, leagues = frozen.protocol, leagues_of(findings, frozen)
        runs, models = self.runs_each(protocol), self.models(protocol)
        # Another question's further runs would weigh some models and versions above the rest.
        is_cut = any(one.runs > runs and set(one.players) & set(models) for one in frozen.batches)
        order = seeds(findings.secret, protocol.seed, drawn=any(one.is_drawn for one in leagues))
        planned = list(islice(order, runs + MAX_RUNS)) if is_cut else []
        return Scope(findings, leagues, models, planned[:runs] if is_cut else None, planned[runs:])


class DifferenceQuestion(RunsQuestion):
    """A research question that tests one primary measure, with the effect that it expects."""

    #: What the form calls the two sides.
    sides: ClassVar[tuple[str, str]]

    #: The game's first, if none is named.
    measure: Prose | None = None
    expect: tuple[Number, Number] = (0.9, 0.5)
    #: For a graded measure, the standard deviation from run to run.
    spread: Number | None = Field(default=None, gt=0)
    #: The correlation between one person's cases, or between two runs that share a seed.
    alike: float = Field(default=0.3, ge=0, le=0.95)

    def measure_in(self, planned: Planned) -> Measure:
        """Return the question's primary measure. Raise InputError if the game lacks it."""
        known = {one.name: one for one in planned.loaded.reported(planned.versions[0])}
        if self.measure not in {None, *known}:
            names = ", ".join(known)
            raise InputError(f"There is no measure '{self.measure}'. Choose from: {names}.")
        return known[self.measure or next(iter(known))]

    def ask(self, form: Form) -> dict[str, Any]:
        own, reported = (
            super().ask(form),
            form.loaded.reported(next(iter(form.protocol.versions), None)),
        )
        labels = {one.name: one.label for one in reported}
        name = form.choice(f"measure-{reported[0].name}", "Measure", labels, self.measure)
        measure = next(one for one in reported if one.name == name)
        graded = measure.aggregate == "mean" or bool(self.spread and measure.name == self.measure)
        unit, label = (1, "Mean") if graded else (100, "%")
        graded = graded and not measure.is_score
        usual = self if graded == bool(self.spread) else type(self)()
        about = "Power is worked out for this. Make the gap the smallest that would matter to you."
        # The usual figures are from 0 to 1, which would mean nothing for another mean.
        shown = [None if graded and not usual.spread else value * unit for value in usual.expect]
        with form.row():
            expect = [
                form.number(f"{name}-{side}", f"Expect of {side} ({label})", value, help=about)
                for side, value in zip(self.sides, shown, strict=True)
            ]
            about = "How far a single run usually lies from the mean: the standard deviation."
            spread = form.number("spread", "Spread", self.spread, help=about) if graded else None
        given = [value / unit for value in expect if value is not None]
        if len(given) < 2:
            given, spread = list(usual.expect), None
        name = None if measure is reported[0] and not self.measure else measure.name
        return own | {"measure": name, "expect": given, "spread": spread}

    def check(self, planned: Planned) -> None:
        measure = self.measure_in(planned)
        super().check(planned)
        if measure.aggregate == "mean" and not (self.spread or measure.is_score):
            raise InputError(
                f"“{measure.label}” is graded, so give the two means that you expect, and the "
                "spread, which is the standard deviation from run to run. As a first guess at "
                "that, take a quarter of the distance from the lowest value to the highest."
            )
        if not self.spread and not all(0 <= rate <= 1 for rate in self.expect):
            raise InputError(
                "A rate or a score that you expect is a fraction from 0 to 1, such as 0.9."
            )
        if self.expect[0] == self.expect[1]:
            raise InputError(
                "The two values that you expect are equal, so no study could part them."
            )

    def expected(self, protocol: Protocol, sides: tuple[str, str]) -> dict[str, float]:
        """Return the pass rate expected of each side. Empty if the measure has a `spread`."""
        rates = (
            map(pass_rate, self.expect)
            if protocol.is_drawn and self.measure != "pass"
            else self.expect
        )
        return {} if self.spread else dict(zip(sides, rates, strict=True))

    def paired(self, planned: Planned, layout: SampleLayout, rivals: int = 1) -> SampleLayout:
        """Return the layout paired by room if the rooms are drawn and `spread` is not set."""
        if self.spread or not planned.is_drawn:
            return layout
        return replace(layout, rivals=rivals, scored=self.measure_in(planned).is_score)

    def assumes(self, planned: Planned) -> str:
        pairs = zip(self.sides, map(partial(self._level, planned), self.expect), strict=True)
        said = ", and ".join(f"{value} for {side}" for side, value in pairs)
        if self.spread:
            return f"{said}, with a standard deviation of {self.spread:g}."
        alike = f" Two players' luck in one room correlates at {ROOMS_ALIKE:g}."
        return f"{said}.{alike if planned.is_drawn else ''}"

    def on(self, planned: Planned) -> str:
        """Name the measure and the versions that are tested, to begin the analysis plan."""
        where = f"in the {self.version} version" if self.version else "over all versions"
        where = "in drawn rooms, paired by room" if planned.is_drawn else where
        return f"“{self.measure_in(planned).label}” {where}"

    def _level(self, planned: Planned, value: float) -> str:
        if self.spread:
            return f"{value:.3g}"
        return format_value(self.measure_in(planned), value)

    def needed(self, layout_of: Callable[[int], SampleLayout]) -> int:
        """Find the least sample size with enough power. It is 0 if none has, or for a mean."""

        def is_enough(number: int) -> bool:
            return power_of(layout_of(number), *self.expect, None) >= ENOUGH

        return 0 if self.spread else smallest(is_enough, _MOST_ADVISED) or 0

    def simulated(
        self,
        planned: Planned,
        layout: SampleLayout,
        sides: tuple[str, str],
        versions: Sequence[str],
    ) -> tuple[float, float] | None:
        """Simulate the power by the judge and with the panel. None if the panel has no say."""
        loaded, measure = planned.loaded, self.measure_in(planned)
        stakes = [forecast.share_at_stake(loaded, one) for one in versions]
        checked = (measure.is_score or measure == loaded.game.reported[0]) and any(stakes)
        checked = checked and not (planned.is_drawn and self.spread)
        if not (checked and (reach := forecast.reach(planned.workplan, planned.scenarios))):
            return None
        # Pooled models are read as the others are, and the leader's own runs are few among them.
        dropouts = {CHAIRS: USUAL.gives_up, LEADER: 0.0, OTHERS: USUAL.refusals}
        read = dict.fromkeys(sides, reach.settled / reach.runs) | dict(reach.read)
        first, second = (
            Arm(rate, dropouts[side], fmean(stakes), read[side], reach.misread)
            for rate, side in zip(self.expect, sides, strict=True)
        )
        return forecast.power(layout, first, second, ranked=sides[0] == LEADER)

    def powered(
        self,
        planned: Planned,
        analysis: str,
        subjects: tuple[str, str],
        power_at: Callable[[float], float],
        advice: Callable[[], str],
        simulated: tuple[float, float] | None,
    ) -> PowerAnalysis:
        """Build the question's power analysis. `power_at` takes the second side's true value."""
        (first, second), spread, shown = self.expect, self.spread, partial(self._level, planned)
        power, confirmed = simulated or (power_at(second), None)
        way = math.copysign(1, second - first)
        least = detectable(power_at, first, first + way * 8 * spread if spread else way > 0)
        said = (
            f"If {subjects[0]} at {shown(first)} and {subjects[1]} at {shown(second)}, the power "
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
            said += f"{at_best} {ENOUGH:.0%} once {subjects[1]} at {shown(least)}."
        enough = round(power, 2) >= ENOUGH
        return PowerAnalysis(analysis, said, enough, power, "" if enough else advice(), confirmed)


@dataclass(frozen=True)
class Scope:
    """The runs that a question is asked of."""

    study: Findings
    #: One for each case.
    leagues: Sequence[Comparison]
    rivals: Sequence[str]
    #: Of the rivals' runs, those that count. With None they all do.
    seeds: Sequence[int] | None = None
    #: The seeds that follow those.
    later_seeds: Sequence[int] = ()

    def runs(self, league: Comparison, label: str, version: str | None) -> list[ScoredRun]:
        """Return one player's runs in a league, keeping a rival's to the planned seeds."""
        own = (run for one in league.playing(version) if one.label == label for run in one.runs)
        if self.seeds is None or label not in self.rivals:
            return list(own)
        return [run for run in own if run.run.terms.seed in self.seeds]

    def only_rivals(self, leagues: Sequence[Comparison], version: str | None) -> Comparison:
        """Merge these leagues into one that has only the rivals' runs."""
        runs = (
            [run for one in leagues for run in self.runs(one, label, version)]
            for label in self.rivals
        )
        return replace(leagues[0], players=[Pool(own) for own in runs if own])

    def measure(self, name: str | None) -> Measure:
        """Return the named measure, as a mean if any league treats it as one."""
        own = (one.measure(name) for one in self.leagues)
        return min(own, key=lambda measure: measure.aggregate == "rate")

    def where(self, version: str | None) -> str:
        """Name the cases and the version, to follow a count of runs."""
        parts = [count(len(self.leagues), "case")] if self.leagues[1:] else []
        if version or len(self.leagues[0].versions) > 1 or self.leagues[0].is_drawn:
            parts.append(self.leagues[0].cut_label(version))
        return f"; {', '.join(parts)}" if parts else ""

    @property
    def cut_note(self) -> str:
        """A note that only each model's planned runs are used, or "" if all runs are."""
        if self.seeds is None:
            return ""
        runs = count(len(self.seeds), "run")
        return f"As planned, this takes each model's first {runs} of a version, and no later ones."


def exploratory_scope(findings: Findings) -> Scope:
    """Give the study's main league, with its models as the rivals, or failing them its scripts."""
    main = findings.leagues[:1]
    rivals = (p for one in main for p in one.of_kind("model") or one.of_kind("script"))
    return Scope(findings, main, [player.label for player in rivals])


def true_contrast(
    whole: Findings, found: TestedDifference, measure: Measure, names: tuple[str, str]
) -> str:
    """Say what each side truly scored, weighted as the finding is. Empty unless simulated."""
    if not (whole.truth and found.status):
        return ""
    sides = (
        [replace(one.judged, value=whole.true_mean([one.run], measure)) for one in side]
        for side in found.sides
    )
    true = contrast(*sides, is_rate=not measure.is_score)
    ours, theirs = format_value(measure, true.first.value), format_value(measure, true.second.value)
    return f"In truth it is {ours} for {names[0]}, and {theirs} for {names[1]}."
