"""Do people beat the models?"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from annotation.analysis.contrast import (
    Observation,
    TestedDifference,
    Valued,
    observe,
    tested_difference,
)
from annotation.analysis.league import by_panel
from annotation.analysis.scored import PEOPLE, Pool
from annotation.core.base import Measure
from annotation.core.errors import InputError
from annotation.core.prose import count, listed
from annotation.play.protocol import CHAIRS, OTHERS, Frozen, Protocol
from annotation.questions.caveats import doubts_on
from annotation.questions.contrasts import (
    dropouts_in,
    finding_json,
    format_value,
    gap_in_words,
    levels,
    panel_in_words,
    run_ids,
)
from annotation.questions.leads import dropouts_in_words, short_list, yardsticks_in_words
from annotation.questions.question import Evidence, Form, Needs, Planned, PowerAnalysis, StandIns
from annotation.questions.result import Intervals, Result, waiting
from annotation.questions.tested import (
    MAX_RUNS,
    NO_PROOF,
    DifferenceQuestion,
    Number,
    Scope,
    exploratory_scope,
    true_contrast,
)
from annotation.questions.wording import head_count
from annotation.stats.contrast import Contrast, contrast
from annotation.stats.estimate import Estimate
from annotation.stats.foresight import SampleLayout, power_of

ALL, EACH, _BEST = "all", "each", "best"
#: Assumed, as the raters' times are.
MINUTES_A_CASE = 45

_RIVALS = {
    ALL: "These models, pooled",
    _BEST: "The best few, chosen on further runs",
    EACH: "Each model by itself",
}


class People(DifferenceQuestion):
    """The research question "Do people beat the models?", which needs a human baseline."""

    key, asks, place = "people", "Do people beat the models?", 10
    needs_chairs, sides = True, ("people", "the models")

    expect: tuple[Number, Number] = (0.5, 0.9)
    #: Its models pooled, or each by itself.
    against: tuple[Literal["all", "each"]] = ("all",)
    #: Or else so many of the best pooled, as chosen on `choose_on` further runs of each.
    best: int | None = Field(default=None, ge=1)
    choose_on: int = Field(default=10, ge=1, le=MAX_RUNS)

    @model_validator(mode="before")
    @classmethod
    def _read_against(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Take models that `against` names as the question's players, pooled."""
        against = given.get("against", ALL)
        against = list(against) if isinstance(against, list | tuple) else [against]
        if given.get("best") and against != [ALL]:
            raise ValueError("give 'against' or 'best', and not both")
        if against in ([ALL], [EACH]):
            return given | {"against": against}
        if not against or given.get("players"):
            raise ValueError(f"'against' takes {ALL} or {EACH}, or stands in place of 'players'")
        return given | {"against": [ALL], "players": against}

    def ask(self, form: Form) -> dict[str, Any]:
        own = super().ask(form)
        way = form.choice("against", "Against", _RIVALS, _BEST if self.best else self.against[0])
        if way != _BEST:
            return own | {"against": [way], "best": None}
        usual = min(4, len(self.models(form.protocol)) or 1)
        with form.row():
            best = form.number("best", "How many", self.best or usual, whole=True)
            further = form.number(
                "choose-on", "Further runs of each", self.choose_on, whole=True, most=MAX_RUNS
            )
        return own | {"against": [ALL], "best": best, "choose_on": further}

    def check(self, planned: Planned) -> None:
        super().check(planned)
        if (self.best or 0) > len(self.models(planned.protocol)) > 0:
            raise InputError(f"There are not {self.best} models to choose the best from.")

    def runs_each(self, protocol: Protocol) -> int:
        return max(super().runs_each(protocol), protocol.peoples_rooms)

    def needs(self, protocol: Protocol) -> Needs:
        runs = self.runs_each(protocol) + (self.choose_on if self.best else 0)
        what = "choose the best on" if self.best else "set against people"
        batches = [
            self.batch(protocol, f"Runs of {case} to {what}", scenario=case, runs=runs)
            for case in protocol.all_cases
        ]
        expected = self.expected(protocol, (CHAIRS, OTHERS))
        return Needs(batches, tested=self.models(protocol), expected=expected)

    def assumes(self, planned: Planned) -> str:
        several = planned.protocol.cases or planned.protocol.rooms_each > 1
        alike = f" One person's cases correlate at {self.alike:g}." if several else ""
        return super().assumes(planned) + alike

    def rehearsed(self, stand_ins: StandIns) -> Self | None:
        found = super().rehearsed(stand_ins)
        fewer = max(1, int(self.choose_on * stand_ins.share))
        return found and found.model_copy(update={"choose_on": fewer})

    def layout(self, planned: Planned) -> SampleLayout:
        """Return the sample sizes of people and of models that the power analysis assumes."""
        protocol, dealt = planned.protocol, planned.protocol.dealt(planned.loaded)
        counts = [dealt.count(one) for one in self.versions(planned) if one in dealt]
        share, cases = sum(counts) / len(dealt), len(protocol.all_cases)
        models, each = len(self.models(protocol)), self.against == (EACH,)
        # Where chairs are dealt the versions unevenly, the models' runs are weighted to match.
        even = sum(counts) ** 2 / sum(n**2 for n in counts) if counts else 0
        rivals = min(1, models) if each else self.best or models
        runs = round(rivals * self.runs_each(protocol) * cases * even)
        cases *= protocol.rooms_each
        layout = SampleLayout(
            protocol.chairs, runs, cases, share, self.alike, models if each else 1
        )
        return self.paired(planned, layout, rivals)

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        protocol, layout = planned.protocol, self.layout(planned)
        runs = layout.players * layout.share * layout.cases
        analysis = (
            f"{self.on(planned)}: {runs:.3g} {'run' if runs == 1 else 'runs'} by "
            f"{count(layout.players, 'chair')}, against {self._rivals(protocol)}."
        )
        if not (protocol.players and layout.players):
            return PowerAnalysis(analysis, "It needs both chairs and models.", False)
        if not layout.share:
            return PowerAnalysis(analysis, "No chair would play that version.", False)
        dealt = [one for one in protocol.dealt(planned.loaded) if one in self.versions(planned)]
        found = self.powered(
            planned,
            analysis,
            ("people are", "the models are"),
            lambda second: power_of(layout, self.expect[0], second, self.spread),
            lambda: self._advice(planned, layout),
            self.simulated(planned, layout, (CHAIRS, OTHERS), dealt),
        )
        if (minutes := MINUTES_A_CASE * layout.cases) <= protocol.chair_minutes:
            return found
        late = (
            f"Each chair has {protocol.chair_minutes:,} minutes, and would need about {minutes} "
            f"for {count(layout.cases, 'case')}."
        )
        return replace(found, reach=f"{late} {found.reach}", answerable=False)

    def _rivals(self, protocol: Protocol) -> str:
        """Describe in words the models that people are tested against."""
        models = len(self.models(protocol))
        if self.best:
            return (
                f"the best {count(self.best, 'model')} pooled, as chosen by the judge's scores on "
                f"{count(self.choose_on, 'further run')} of each that are not in the test"
            )
        if self.against == (EACH,):
            return f"each of {count(models, 'model')}, with Bonferroni's correction"
        if self.players:
            return f"{listed(self.players)} pooled"
        return {0: "the models", 1: "the one model"}.get(models, f"all {models} models pooled")

    def _advice(self, planned: Planned, layout: SampleLayout) -> str:
        """Suggest how the protocol could gain enough power for this question."""
        reported = () if planned.is_drawn else planned.loaded.reported(None)
        graded = next((m.label for m in reported if m.aggregate == "mean"), "")
        ways = {
            "pool the models": layout.comparisons > 1,
            "give that version more of the chairs": layout.share < 1,
            f"give each chair several {'rooms' if planned.is_drawn else 'cases'}": layout.cases
            == 1,
            f"plan on a graded measure such as “{graded}”": graded and not self.spread,
        }
        tips = listed([*(way for way, open_ in ways.items() if open_), "recruit more chairs"], "or")
        needed = self.needed(lambda n: replace(layout, players=n)) if layout.cases == 1 else 0
        if needed > layout.players:
            return f"It would take at least {count(needed, 'chair')}. To do better, {tips}."
        return f"To do better, {tips}."

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        return self._answer(self.scope(evidence.findings, frozen))

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        scope = exploratory_scope(evidence.findings)
        if scope.rivals and scope.leagues[0].of_kind("people"):
            yield cls(measure=measure)._answer(scope)

    def _answer(self, scope: Scope) -> Result:
        if not any(one.of_kind("people", self.version) for one in scope.leagues):
            return waiting("No run by a person counts.")
        if not (groups := self._groups(scope)):
            return waiting("The runs to choose the best models on are not all played.")
        if not (found := self._against(scope, groups)):
            return waiting("No model has a run to set beside the people's.")
        measure, first = scope.measure(self.measure), next(iter(found.values()))
        read = {label: one.best for label, one in found.items() if one.by_panel}
        runs = {label: run_ids(one.sides[1]) for label, one in found.items()}
        figure = Intervals(
            "people",
            f"{measure.label}: people and the others",
            measure.label,
            _sides({label: one.judged for label, one in found.items()}),
            percent=measure.aggregate == "rate",
            apart=[PEOPLE],
            by_panel=_sides(read),
            runs={PEOPLE: run_ids(first.sides[0])} | runs,
        )
        data = {
            "measure": measure.name,
            "version": self.version,
            "by_panel": bool(read),
            "contrasts": [{"against": groups[k], **finding_json(one)} for k, one in found.items()],
        }
        is_model = any(one.of_kind("model") for one in scope.leagues)
        is_one = len(groups) == 1
        return Result(
            _pooled(scope, measure, found, groups) if is_one else _each(scope, measure, found),
            self._note(scope, found, groups),
            figure,
            data,
            true_contrast(scope.study, first, measure, ("people", "the others")) if is_one else "",
            "" if is_model else "Do people beat the scripts?",
        )

    def _note(
        self,
        scope: Scope,
        found: Mapping[str, TestedDifference],
        groups: Mapping[str, Sequence[str]],
    ) -> str:
        """Write the note under the answer: how many runs there were, and how they were compared."""
        first = next(iter(found.values()))
        heads = head_count(len({one.run.run.player for one in first.sides[0]}))
        notes = [f"{count(first.judged.first.n, 'run')} by {heads}{scope.where(self.version)}."]
        if len(groups) == 1:
            [labels] = groups.values()
            named = f" of {listed(labels)}" if self.best or self.players else ""
            chosen = ", which were chosen on other runs" if self.best else ""
            notes.append(f"Against them, {count(first.judged.second.n, 'run')}{named}{chosen}.")
        if first.judged.paired:
            notes.append("They are compared room by room, in the rooms that both sides played.")
        elif scope.leagues[0].is_drawn:
            notes.append("The models have yet to play the people's rooms, so nothing is paired.")
        notes += filter(None, [yardsticks_in_words(scope.leagues[0], scope.measure(self.measure))])
        if scope.cut_note and not self.best:
            notes.append(scope.cut_note)
        if not self.version and len(scope.leagues[0].versions) > 1:
            notes.append("Both sides are weighted to the same mix of versions.")
        judges = {seen.run.judge for one in found.values() for side in one.sides for seen in side}
        if len(judges) > 1 and not first.by_panel:
            notes.append("Some had another judge, which may account for part of the gap.")
        return " ".join(notes)

    def _groups(self, scope: Scope) -> dict[str, Sequence[str]]:
        """Return the groups of rivals to test people against, as player labels by group name."""
        if self.against == (EACH,):
            return {label: [label] for label in scope.rivals}
        played = {p.label: p.kind for one in scope.leagues for p in one.playing(self.version)}
        labels = [one for one in scope.rivals if one in played]
        labels = self._chosen(scope, labels) if self.best else labels or list(scope.rivals)
        if len(labels) < 2:
            return dict.fromkeys(labels, labels)
        kind = count(len(labels), played.get(labels[0], "model"))
        return {f"The best {kind}" if self.best else f"The {kind}": labels}

    def _chosen(self, scope: Scope, played: Sequence[str]) -> list[str]:
        """Choose the best models on the further runs alone. A tie goes to the first named."""
        spare, means = replace(scope, seeds=scope.later_seeds[: self.choose_on]), {}
        for label in played:
            runs = [run for one in scope.leagues for run in spare.runs(one, label, self.version)]
            if not (values := Pool(runs).values(scope.measure(self.measure))):
                return []
            means[label] = fmean(values)
        return sorted(means, key=lambda label: -means[label])[: self.best]

    def _against(
        self, scope: Scope, groups: Mapping[str, Sequence[str]]
    ) -> dict[str, TestedDifference]:
        """Test people against each group of rivals that has runs."""
        measure, seen = scope.measure(self.measure), defaultdict[int, list[Observation]](list)
        checked = any(by_panel(one, measure, self.version) for one in scope.leagues)
        for league in scope.leagues:
            sides = [
                [run for label in labels for run in scope.runs(league, label, self.version)]
                for labels in ([PEOPLE], *groups.values())
            ]
            panel = league.panel.for_judge(league.judge) if checked else None
            for place, own in enumerate(observe(panel, sides, measure)):
                seen[place] += own

        def test(first: Sequence[Valued], second: Sequence[Valued]) -> Contrast:
            sides = [one for _, one in first], [one for _, one in second]
            return contrast(*sides, is_rate=measure.aggregate == "rate", comparisons=len(groups))

        cleared = all(one.verdict == "cleared" for one in scope.leagues)
        found = {
            label: tested_difference(seen[0], seen[place], measure, test, cleared=cleared)
            for place, label in enumerate(groups, 1)
        }
        return {k: one for k, one in found.items() if one.judged.difference.value is not None}


def _sides(found: Mapping[str, Contrast]) -> dict[str, Estimate]:
    """Return the estimates to chart, by label: people's, and then each group of rivals'."""
    people = {PEOPLE: next(iter(found.values())).first} if found else {}
    return people | {label: one.second for label, one in found.items()}


def _pooled(
    scope: Scope,
    measure: Measure,
    found: Mapping[str, TestedDifference],
    groups: Mapping[str, Sequence[str]],
) -> str:
    """Say in words how people did against a single group of rivals."""
    [(label, finding)] = found.items()
    one, by = finding.judged, " by the judge" if finding.status else ""
    rivals = label if len(groups[label]) == 1 else f"t{label[1:]} together"
    figures = f"{levels(measure, one)}, {gap_in_words(measure, one.difference)}"
    if one.difference.clear:
        way = "higher" if (one.difference.value or 0) > 0 else "lower"
        said = f"People are clearly {way} than {rivals} on “{measure.label}”{by}: {figures}."
    else:
        said = (
            f"These runs cannot tell people from {rivals}{by}. On “{measure.label}”, people stand "
            f"at {figures}. {NO_PROOF}"
        )
    # Only of a game's first measure is higher known to be better.
    lead = _lead(finding) if measure.name == scope.leagues[0].reported[0].name else ""
    more = [*dropouts_in(finding, measure), *panel_in_words(finding, measure, scope.leagues)]
    return " ".join(filter(None, [lead, said, *more]))


def _lead(found: TestedDifference) -> str:
    """Answer in a word whether people do better, by the panel wherever it overturns the judge."""
    overturned = found.status == "overturns"
    gap = (found.best if overturned else found.judged).difference
    if not gap.clear:
        return "The panel finds no clear difference." if overturned else ""
    word = "Yes" if (gap.value or 0) > 0 else "No"
    if overturned:
        return f"{word}, by the panel."
    return f"{word} by the judge, but not confirmed." if found.status == "open" else f"{word}."


def _each(scope: Scope, measure: Measure, found: Mapping[str, TestedDifference]) -> str:
    """Say in words how people did against each rival, and whether the panel confirms that."""
    sides, statuses = defaultdict(list), defaultdict(list)
    for label, one in found.items():
        gap = one.judged.difference
        way = "higher" if (gap.value or 0) > 0 else "lower"
        sides[f"are clearly {way} than" if gap.clear else "cannot be told from"].append(label)
        statuses[str(one.status)].append(label)
    first = next(iter(found.values()))
    at = f"At {format_value(measure, first.judged.first.value)} on “{measure.label}”"
    each = listed(f"{side} {short_list(labels, 'and')}" for side, labels in sorted(sides.items()))
    players = [
        Pool([one.run for one in side])
        for side in (first.sides[0], *(f.sides[1] for f in found.values()))
    ]
    said = [f"{at}{' by the judge' if first.status else ''}, people {each}."]
    said.append(dropouts_in_words(players, measure))
    verbs = {"overturns": "overturns", "confirms": "confirms", "open": "has not settled"}
    if first.status:
        each = listed(
            f"{verb} this for {short_list(statuses[status], 'and')}"
            for status, verb in verbs.items()
            if status in statuses
        )
        said.append(f"The panel {each}.")
        if "open" in statuses:
            said += dict.fromkeys(
                d for one in scope.leagues for d in doubts_on(one, [PEOPLE, *found])
            )
    return " ".join(filter(None, said))


QUESTION = People
