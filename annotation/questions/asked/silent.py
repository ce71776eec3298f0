"""Does asking the silent member help?

It needs a game whose chair forecasts, may question one member, and then forecasts again.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field

from annotation.analysis.scored import Pool, ScoredRun
from annotation.core.base import Measure
from annotation.core.errors import InputError
from annotation.core.prose import count, listed
from annotation.play.protocol import Frozen, Protocol
from annotation.questions.contrasts import gap_in_words
from annotation.questions.question import Evidence, Form, Needs, Planned, PowerAnalysis
from annotation.questions.result import Intervals, Result, waiting
from annotation.questions.tested import Number, RunsQuestion
from annotation.scenarios import Loaded
from annotation.stats import estimate
from annotation.stats.contrast import of_pairs
from annotation.stats.difference import Difference
from annotation.stats.estimate import Estimate
from annotation.stats.foresight import ENOUGH, SampleLayout, power_in_pairs

_OPTION = "ask"
#: The measures that it reads. `_ASKED` applies only to a run in which some member was silent.
_ASKED, _BEFORE, _AFTER = "asked_silent", "brier_before", "brier"
#: The most chairs whose asking is given one by one.
_NAMED = 3
_SCORE = Measure(_AFTER, "Brier score", "mean")
_BRIER = (
    "A member is silent if it reserves its position in the last letters. The Brier score is the "
    "squared error of the chair's probability of consensus, by the judge's scores: 0 is perfect, "
    "and always saying 50% gets 0.25. A chair chooses whom to ask, and writes the last draft "
    "between the two forecasts, so a change is not the effect of asking alone. This "
    "is of the forecast only, and not of whether more drafts pass."
)


class Silent(RunsQuestion):
    """The research question of whether questioning a silent member improves a chair's forecast."""

    key, asks, place = "silent", "Does asking the silent member help?", 40

    #: The share of runs in which a member is silent and is asked.
    asked: float = Field(default=0.3, gt=0, le=1)
    #: The Brier score before the question and after it, and its standard deviation.
    expect: tuple[Number, Number] = (0.25, 0.15)
    spread: Number = Field(default=0.2, gt=0)
    #: The correlation between a run's two forecasts' scores.
    alike: float = Field(default=0.3, ge=0, le=0.95)

    @classmethod
    def fits(cls, loaded: Loaded) -> bool:
        options = {one.name for one in loaded.game.options(loaded.scenario)}
        return _OPTION in options and any(one.name == _ASKED for one in loaded.game.reported)

    def ask(self, form: Form) -> dict[str, Any]:
        form.note("The models play the first case with one question before the last draft.")
        own, about = super().ask(form), "A pilot of a few runs will tell you."
        label = "Expect a member to be silent, and asked, in (% of runs)"
        asked = form.number("asked", label, 100 * self.asked, most=100, help=about)
        return own | {"asked": (asked or 0) / 100}

    def check(self, planned: Planned) -> None:
        super().check(planned)
        if not 1 >= self.expect[0] > self.expect[1] >= 0:
            raise InputError("Expect two Brier scores from 0 to 1, and the second the lower.")

    def needs(self, protocol: Protocol) -> Needs:
        options = protocol.options | {_OPTION: True}
        return Needs([self.batch(protocol, "The runs with a question", options=options)])

    def assumes(self, planned: Planned) -> str:
        return (
            f"A member is silent and is asked in {self.asked:.0%} of runs. The Brier score then "
            f"goes from {self.expect[0]:g} to {self.expect[1]:g}, with a standard deviation of "
            f"{self.spread:g} and a correlation of {self.alike:g}."
        )

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        protocol = planned.protocol
        runs = len(self.models(protocol)) * len(self.versions(planned)) * self.runs_each(protocol)
        analysis = (
            f"Of {count(runs, 'run')} with a question, those in which a silent member is asked: "
            "the Brier score of the final forecast, against that of the forecast before asking."
        )
        if not runs:
            return PowerAnalysis(analysis, "It needs models.", False)
        pairs = SampleLayout(1, round(runs * self.asked), alike=self.alike)
        power = power_in_pairs(pairs, *self.expect, self.spread)
        said = (
            f"If that happens in {self.asked:.0%} of runs, and the score falls from "
            f"{self.expect[0]:g} to {self.expect[1]:g}, the power is {power:.0%}. Whether any "
            "member is silent depends on the drafts, so try a few runs first."
        )
        enough = round(power, 2) >= ENOUGH
        return PowerAnalysis(analysis, said, enough, power, "" if enough else "Play more runs.")

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        protocol, scope = frozen.protocol, self.scope(evidence.findings, frozen)
        league = scope.study.league_of(frozen.case_hashes[0], protocol.options | {_OPTION: True})
        if not (league and (players := scope.only_rivals([league], self.version).players)):
            return waiting("No model has finished a run with a question.")
        found = _result(players)
        return replace(found, note=f"{found.note} {scope.cut_note}".strip())

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        leagues = (one for one in evidence.findings.leagues if one.options.get(_OPTION))
        if league := next((one for one in leagues if cls.fits(one.loaded)), None):
            own = league.of_kind("model") or league.of_kind("people") or league.of_kind("script")
            yield _result(own)

    @classmethod
    def volunteer(cls, evidence: Evidence) -> Iterator[Result]:
        """Answer wherever runs had a question, since the option is idle if nobody is silent."""
        for found in cls.explore(evidence, None):
            yield replace(found, note=f"The protocol does not ask this. {found.note}")


def _result(players: Sequence[Pool]) -> Result:
    """Say how often a silent member was asked, and how the Brier score changed afterwards."""
    attempts = [run for one in players for run in one.runs]
    finished = [run for run in attempts if not run.forfeited]
    silent = [run for run in finished if run.measures[_ASKED] is not None]
    asking = [run for run in silent if run.measures[_ASKED]]
    who = {
        label: (sum(run.player == label for run in asking), number)
        for label, number in Counter(run.player for run in silent).items()
    }
    data: dict[str, Any] = {
        "runs": len(finished),
        "dropouts": len(attempts) - len(finished),
        "silent": len(silent),
        "asked": len(asking),
        "players": {label: {"asked": n, "silent": of} for label, (n, of) in who.items()},
        "change": None,
    }
    note, runs = _BRIER, count(len(finished), "finished run")
    if data["dropouts"]:
        runs += f" ({data['dropouts']:,} more ended in a refusal or were given up)"
    if not silent:
        said = f"These runs cannot tell. No member was silent in any of {runs} with a question."
        return Result(said, note, data=data)
    said = f"A member was silent in {len(silent):,} of {runs}"
    if not asking:
        return Result(f"These runs cannot tell. {said}, and no chair asked it.", note, data=data)
    keenest = sorted(who, key=lambda label: -who[label][0] / who[label][1])
    each = [f"{label} ({who[label][0]:,} of {who[label][1]:,})" for label in keenest]
    said += f", and was asked in {len(asking):,}."
    if len(each) > _NAMED:
        said += f" {each[0]} asked most often, and {each[-1]} least."
    else:
        said += f" Who asked: {listed(each)}."
    if not (pairs := _forecasting(asking)):
        lacking = "None of those has a probability both before and after."
        return Result(f"These runs cannot tell. {said} {lacking}", note, data=data)
    change, means = _change(pairs), _means(pairs)
    data["change"] = {"n": len(pairs), "clear": change.clear, **vars(change)}
    lead, ending = "These runs cannot tell.", "That could be chance."
    then = (
        f"In {count(len(pairs), 'run')} that asked and gave both probabilities, the Brier score "
        f"went from {means[_BEFORE].value:.2f} to {means[_AFTER].value:.2f}, "
        f"{gap_in_words(_SCORE, change)}."
    )
    if _scores(pairs, _BEFORE) == _scores(pairs, _AFTER):
        lead, ending = "Not for the forecast.", ""
        then = (
            f"No probability changed in {count(len(pairs), 'run')} that asked and gave both, so "
            f"the Brier score stayed at {means[_AFTER].value:.2f}."
        )
    elif change.clear:
        is_better = (change.value or 0) < 0
        lead = "Yes, the forecast improved." if is_better else "No, the forecast got worse."
        ending = ""
    parts = [lead, said, then, ending]
    if others := _forecasting([run for run in silent if not run.measures[_ASKED]]):
        without = _means(others)
        parts.append(
            f"In {count(len(others), 'run')} that did not ask it, the score went from "
            f"{without[_BEFORE].value:.2f} to {without[_AFTER].value:.2f}."
        )
    rows = {"Before asking": means[_BEFORE], "After asking": means[_AFTER]}
    drawn = Intervals(
        "silent",
        "The forecast's error, before and after asking the silent member",
        "Brier score (lower is better)",
        rows,
        percent=False,
        runs={label: [run.run.id for run in pairs] for label in rows},
    )
    return Result(" ".join(filter(None, parts)), note, drawn, data)


def _forecasting(runs: Sequence[ScoredRun]) -> list[ScoredRun]:
    """Keep the runs that have a forecast both before the question and after it."""
    return [run for run in runs if None not in (run.measures[_BEFORE], run.measures[_AFTER])]


def _means(runs: Sequence[ScoredRun]) -> dict[str, Estimate]:
    return {name: estimate.mean(_scores(runs, name)) for name in (_BEFORE, _AFTER)}


def _scores(runs: Sequence[ScoredRun], name: str) -> list[float]:
    return [run.measures[name] or 0.0 for run in runs]


def _change(runs: Sequence[ScoredRun]) -> Difference:
    """Test each run's Brier score after asking against its score before."""
    pairs = zip(_scores(runs, _BEFORE), _scores(runs, _AFTER), strict=True)
    nets = [round(after - before, 9) for before, after in pairs]
    return of_pairs(nets, (run.run.id for run in runs), is_rate=False)


QUESTION = Silent
