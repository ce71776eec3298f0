"""Validate a protocol against its scenarios and models, and work out its power and its cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from annotation.core.errors import InputError, on_page
from annotation.core.prose import count, listed
from annotation.core.scenario import DRAWN
from annotation.llm.judges import judge_for
from annotation.play.plan import Entrant
from annotation.play.players import seated
from annotation.play.playing import Playing
from annotation.play.protocol import Batch, Cell, Protocol, Workplan, in_force, scenario_in
from annotation.questions.catalogue import questions_of, with_question_settings
from annotation.questions.costs import Costs, costs
from annotation.questions.question import NameResolvers, Planned, PowerAnalysis, ResearchQuestion
from annotation.scenarios import Loaded, is_shipped
from annotation.study import Study
from annotation.study.snapshots import handle


@dataclass(frozen=True)
class CheckedProtocol(Planned):
    """A validated protocol, with its model, judge and scenario names in canonical form."""

    questions: Sequence[ResearchQuestion]
    #: What must be named before it is frozen.
    lacking: list[str]
    #: For each of its batches. Empty until it has models and a judge.
    works: list[Playing]
    #: Why it plays the fixed versions, if it named none and its scenario has drawn rooms.
    not_drawn: str = ""


@dataclass(frozen=True)
class Assessed:
    """A validated protocol, with each research question's power analysis and the cost estimate."""

    checked: CheckedProtocol
    #: By question.
    prospects: Mapping[str, PowerAnalysis]
    costs: Costs

    @property
    def cautions(self) -> list[str]:
        lacking = self.checked.lacking
        notices = (note for work in self.checked.works for note in work.notices if "judge" in note)
        first = [f"Before it can be frozen, name {listed(lacking)}."] if lacking else []
        first += filter(None, [self.checked.not_drawn])
        return [*first, *dict.fromkeys(notices)]

    @property
    def summary(self) -> str:
        can, asked = sum(one.answerable for one in self.prospects.values()), len(self.prospects)
        return f"With what you have, it can answer {can} of {count(asked, 'question')}."

    def as_json(self) -> dict[str, Any]:
        items = [{"what": one.what, "cost": one.cost} for one in self.costs.items]
        return {
            "protocol": self.checked.protocol.data,
            "questions": list(map(self._question_json, self.checked.questions)),
            "cost": {key: getattr(self.costs, key) for key in ("total", "unpriced", "affordable")}
            | {"items": items},
            "lacking": self.checked.lacking,
        }

    def _question_json(self, question: ResearchQuestion) -> dict[str, Any]:
        found, own = self.prospects[question.key], self.costs.of(question.key)
        return {
            "question": question.key,
            "asks": question.asks,
            "analysis": found.analysis,
            "answerable": found.answerable,
            "power": found.power,
            "power_confirmed": found.confirmed,
            "settled": found.settled,
            "summary": found.verdict,
            "further_runs": sum(one.runs for one in own),
            "cost": sum(one.cost for one in own),
        }


def assess(study: Study, protocol: Protocol) -> Assessed:
    """Validate a protocol, and work out each question's power and the whole study's cost."""
    found = check(study, protocol)
    trying = {one.key: one.needs(found.protocol).candidates for one in found.questions}
    prospects = {one.key: one.power_analysis(found) for one in found.questions}
    return Assessed(found, prospects, costs(found, found.works, trying))


def check(study: Study, given: Protocol) -> CheckedProtocol:
    """Validate a protocol and canonicalise its names. Raise InputError if it cannot be run.

    A protocol that names no version plays drawn rooms if it can. An amendment keeps the versions
    that were frozen.
    """
    if given.versions or given.weights:
        return _check(study, given)
    if (frozen := in_force(study)) and frozen.protocol.scenario == given.scenario:
        return _check(study, given.model_copy(update={"versions": frozen.protocol.versions}))
    if not study.snapshots.find(given.scenario, [DRAWN]).scenario.has_rooms:
        return _check(study, given)
    try:
        return _check(study, given.model_copy(update={"versions": (DRAWN,)}))
    except InputError as error:
        why = f"It plays the fixed versions, and not drawn rooms. {on_page(error)}"
        return replace(_check(study, given), not_drawn=why)


def _check(study: Study, given: Protocol) -> CheckedProtocol:
    scenarios: dict[str, Loaded] = {}
    protocol, questions = _spelt(study, given, scenarios)
    _check_cases(protocol, scenarios)
    planned = Planned(workplan(protocol, scenarios), scenarios)
    for question in questions:
        if not question.fits(planned.loaded):
            raise InputError(f"“{question.asks}” cannot be asked of {protocol.scenario}.")
        question.check(planned)
    unjudged = not (protocol.chairs_judge and all(map(protocol.judges_of, protocol.models)))
    lacks = [
        None if protocol.players else "the models that will play",
        "a judge" if planned.loaded.game.judging != "never" and unjudged else None,
    ]
    plan = planned.workplan
    for batch in plan.batches:
        for version in batch.versions:
            scenarios[batch.scenario].require_playable(version, batch.options)
    batches = () if any(lacks) else plan.batches
    lacking = [what for what in (*lacks, *(one.lacking() for one in questions)) if what]
    works = [Playing(plan.plan_of(one), scenarios[one.scenario], study) for one in batches]
    return CheckedProtocol(plan, scenarios, questions, lacking, works)


def workplan(protocol: Protocol, scenarios: Mapping[str, Loaded]) -> Workplan:
    """Plan the batches of runs that a protocol's questions need, omitting any that add no run."""
    needs = [question.needs(protocol) for question in questions_of(protocol)]
    for_all = [
        Batch(
            title=f"The runs of {case}",
            scenario=case,
            options=protocol.options,
            players=tuple(protocol.models),
            versions=protocol.versions,
            runs=protocol.runs_each,
        )
        for case in protocol.all_cases
    ]
    batches, planned = [], dict[Cell, int]()
    for batch in chain(for_all, *(one.batches for one in needs)):
        cells = batch.cells(scenarios[batch.scenario])
        if short := [cell for cell in cells if planned.get(cell, 0) < batch.runs]:
            batches.append(batch)
            planned |= dict.fromkeys(short, batch.runs)
    named = {
        part: tuple(dict.fromkeys(name for one in needs for name in getattr(one, part)))
        for part in ("candidates", "tested", "ranked")
    }
    expected = {side: rate for one in reversed(needs) for side, rate in one.expected.items()}
    return Workplan(protocol=protocol, batches=tuple(batches), expected=expected, **named)


def _check_cases(protocol: Protocol, found: Mapping[str, Loaded]) -> None:
    """Raise InputError if a protocol's scenarios, versions or weights cannot go together."""
    first, cases = found[protocol.scenario], [found[case] for case in protocol.all_cases]
    if any(one.scenario.game != first.scenario.game for one in found.values()):
        raise InputError("A protocol's scenarios must all be of one game.")
    if len({one.scenario.family or one.scenario.name for one in cases}) < len(cases):
        raise InputError(
            "Two of the cases are the same crisis, in disguise or not. A chair's second run of it "
            "would be practice, so choose another."
        )
    played = {*protocol.versions, *protocol.weights}
    if any(map(first.scenario.is_drawn, played)) and (*protocol.versions, *played) != (
        DRAWN,
        DRAWN,
    ):
        raise InputError(
            f"Drawn rooms are never pooled with a fixed version. Give 'versions: [{DRAWN}]' alone."
        )
    if protocol.weights and not any(protocol.weights.values()):
        raise InputError("Give at least one version a weight above 0.")
    for one in cases:
        one.resolve_options(protocol.options)
        for version in (*protocol.weights, *protocol.versions, *protocol.dealt(first)):
            one.scenario.require_version(version)


def _spelt(
    study: Study, protocol: Protocol, scenarios: dict[str, Loaded]
) -> tuple[Protocol, list[ResearchQuestion]]:
    """Spell each name as runs record it, and add each scenario that is named to `scenarios`."""

    def scenario(name: str) -> str:
        loaded = scenario_in(study, name, protocol.versions)
        # One from a folder goes by its name in the study, with no path.
        own = name if is_shipped(name) or "@" in name else handle(loaded.scenario.name, loaded.hash)
        scenarios[own] = loaded
        return own

    case, *cases = map(scenario, protocol.all_cases)
    first = scenarios[case]
    first.scenario.require_game()
    spelling = NameResolvers(
        lambda name: seated(name, first).player,
        lambda name: judge_for(name, first, study.guides.get) or name,
        scenario,
    )

    def judges(given: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(spelling.judge, given)))

    players = {spelling.player(one.player): judges(one.judges) for one in protocol.players}
    questions = [question.spelt(spelling) for question in questions_of(protocol)]
    spelt = {
        "scenario": case,
        "cases": tuple(cases),
        "options": first.resolve_options(protocol.options),
        "players": tuple(Entrant(player=name, judges=own) for name, own in players.items()),
        "judges": judges(protocol.judges),
        "about": {key: words for key, words in protocol.about.items() if words},
    }
    return with_question_settings(protocol.model_copy(update=spelt), questions), questions
