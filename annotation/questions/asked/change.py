"""Does an option or a scenario change things?"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

from annotation.analysis.conditions import ConditionDifference, compare, natural_pairs
from annotation.analysis.findings import Findings
from annotation.core.data import Prose
from annotation.core.errors import InputError
from annotation.core.options import in_words
from annotation.core.prose import count
from annotation.play.protocol import OTHERS, Frozen, Protocol
from annotation.questions.contrasts import compared_in_words, compared_intervals, compared_json
from annotation.questions.question import (
    Evidence,
    Form,
    NameResolvers,
    Needs,
    Planned,
    PowerAnalysis,
)
from annotation.questions.result import Result, waiting
from annotation.questions.tested import NO_PROOF, DifferenceQuestion, Number, true_contrast
from annotation.stats.foresight import SampleLayout, power_in_pairs, power_of

#: Without a protocol, so many other conditions are set against the first.
_EXPLORED = 2


class EffectOfChange(DifferenceQuestion):
    """The research question of whether other options, or another scenario, change the results.

    The models play the protocol's first case, and play again under these `options` or `scenario`.
    """

    key, asks, place = "change", "Does an option or a scenario change things?", 30
    sides = ("the changed runs", "the others")

    expect: tuple[Number, Number] = (0.9, 0.7)
    options: dict[str, Any] | None = None
    scenario: Prose | None = None

    def _terms(self, protocol: Protocol) -> tuple[str, dict[str, Any]]:
        """Return the scenario and the options of the changed condition."""
        options = protocol.options if self.options is None else self.options
        return self.scenario or protocol.scenario, options

    def ask(self, form: Form) -> dict[str, Any]:
        other = form.scenario("Another scenario", self.scenario)
        options = form.options(other or form.case, self._terms(form.protocol)[1])
        resolve = form.loaded.resolve_options
        same = not other and resolve(options) == resolve(form.case_options)
        return {"scenario": other, "options": None if same else options} | super().ask(form)

    def spelt(self, spelling: NameResolvers) -> Self:
        scenario = self.scenario and spelling.scenario(self.scenario)
        return super().spelt(spelling).model_copy(update={"scenario": scenario})

    def lacking(self) -> str | None:
        is_named = self.scenario or self.options is not None
        return None if is_named else "the option or scenario to compare"

    def check(self, planned: Planned) -> None:
        super().check(planned)
        (name, options), first = self._terms(planned.protocol), planned.loaded
        other = planned.scenarios[name]
        same = (other.hash, other.resolve_options(options)) == (
            first.hash,
            planned.protocol.options,
        )
        if same and not self.lacking():
            raise InputError(
                "The change to compare is no change: it is the first case as it stands."
            )

    def needs(self, protocol: Protocol) -> Needs:
        scenario, options = self._terms(protocol)
        batches = [
            self.batch(protocol, "The runs to set the change against"),
            self.batch(protocol, "The runs under the change", scenario=scenario, options=options),
        ]
        return Needs([] if self.lacking() else batches, tested=self.models(protocol))

    def assumes(self, planned: Planned) -> str:
        paired = planned.loaded.game.by_chance
        alike = f" Two runs of one seed correlate at {self.alike:g}." if paired else ""
        return super().assumes(planned) + alike

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        protocol, by_chance = planned.protocol, planned.loaded.game.by_chance
        players = len(self.models(protocol)) * len(self.versions(planned))
        (scenario, options), each = self._terms(protocol), self.runs_each(protocol)
        analysis = (
            f"{self.on(planned)}: {scenario}{in_words(options)}, against {protocol.scenario}"
            f"{in_words(protocol.options)}. The models are pooled, each against itself, with "
            f"{count(players * each, 'run')} a side{', paired by seed' if by_chance else ''}."
        )
        if not players or self.lacking():
            return PowerAnalysis(analysis, "It needs models, and an option or a scenario.", False)
        layout = SampleLayout(players * each, players * each)
        if planned.is_drawn:  # A room's runs are one cluster, as a chair's rooms are.
            layout = self.paired(planned, SampleLayout(each, players * each, players))

        def power_at(second: float) -> float:
            if by_chance:
                pairs = SampleLayout(players, each, alike=self.alike)
                return power_in_pairs(pairs, self.expect[0], second, self.spread)
            return power_of(layout, self.expect[0], second, self.spread)

        return self.powered(
            planned,
            analysis,
            ("the changed runs are", "the others are"),
            power_at,
            lambda: "Play more runs.",
            self.simulated(planned, layout, (OTHERS, OTHERS), self.versions(planned)),
        )

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        whole, protocol = evidence.findings, frozen.protocol
        scope, terms = self.scope(whole, frozen), (protocol.scenario, protocol.options)
        leagues = (
            whole.league_of(frozen.hashes[scenario], options, protocol.versions)
            for scenario, options in (self._terms(protocol), terms)
        )
        sides = [scope.only_rivals([one], self.version) for one in leagues if one]
        if sum(bool(one.players) for one in sides) < 2:
            return waiting("The models have not played under both conditions.")
        found = _result(whole, compare(sides[0], sides[1], self.measure, self.version))
        return replace(found, note=f"{found.note} {scope.cut_note}".strip())

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        whole = evidence.findings
        for first, second in natural_pairs(whole)[:_EXPLORED]:
            yield _result(whole, compare(first, second, second.measure(measure).name))


def _result(whole: Findings, found: ConditionDifference) -> Result:
    """Write up the difference between two conditions as the question's answer."""
    pooled = found.pooled.judged
    paired = f", paired by {'room' if found.first.is_drawn else 'seed'}" if pooled.paired else ""
    notes = [f"{pooled.first.n:,} runs against {pooled.second.n:,}{paired}."]
    options = found.first.loaded.game.options(found.first.loaded.scenario)
    meanings = [
        f"“{one.name}”: {one.label[0].lower()}{one.label[1:]}."
        for one in options
        if found.first.options.get(one.name) != found.second.options.get(one.name)
    ]
    said = compared_in_words(found)
    if pooled.difference.value is not None and not pooled.difference.clear:
        said += "" if found.pooled.best.difference.clear else f" {NO_PROOF}"
    first, second = (f"“{label}”" for label in found.labels)
    truth, note = (
        true_contrast(whole, found.pooled, found.measure, (first, second)),
        " ".join([*meanings, *notes]),
    )
    return Result(
        said,
        note,
        compared_intervals(found),
        compared_json(found),
        truth,
    )


QUESTION = EffectOfChange
