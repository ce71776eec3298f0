"""Whole studies in the simulated world, kept in memory and answered by the report's own code."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from annotation.actions.protocol import as_frozen
from annotation.analysis.faults import JudgeAudit
from annotation.analysis.findings import Findings, comparisons
from annotation.analysis.scored import ScoredRun
from annotation.analysis.verdict import Verdict, compute_verdicts
from annotation.people.baseline import Standing, Status
from annotation.play.scoring import Score
from annotation.questions.agreement.of_study import study_agreement
from annotation.questions.agreement.outcomes import OutcomeAudit
from annotation.questions.catalogue import protocol_from
from annotation.questions.planning import assess
from annotation.rating.audit.settling import Ask
from annotation.reports.answers import answers
from annotation.reports.blocks import AnswerBlock
from annotation.simulation import world
from annotation.simulation.auditing import panel_of, rounds_of
from annotation.simulation.world import Ability, Assumptions, Attempt, Rater, World
from annotation.study import Study
from annotation.study.runs import Run, Seated, Terms

JUDGE = "local/llama"
MODELS = [f"local/stand-in-{n}" for n in range(11)]


class Planned:
    """A protocol, with what it forecasts."""

    def __init__(self, design: Mapping[str, Any]) -> None:
        given = {"players": MODELS, "judges": JUDGE, "chair_minutes": 600, **design}
        with Study.scratch() as study:
            self.assessed = assess(study, protocol_from(given))
            self.frozen, self._unrated = as_frozen(study, self.assessed), study_agreement(study)
        self.protocol, self.scenarios = self.frozen.protocol, self.assessed.checked.scenarios
        self.prospects = self.assessed.prospects

    def answers(self, found: Findings) -> dict[str, AnswerBlock]:
        """Answer its questions as the report does."""
        outcomes = OutcomeAudit([JudgeAudit(one, ()) for one in found.verdicts])
        agreement = replace(self._unrated, outcomes=outcomes)
        return {one.key: one for one in answers(found, agreement, self.frozen)}


class Simulated:
    """One study that follows a protocol."""

    def __init__(
        self, planned: Planned, conditions: Assumptions, ability: Ability, luck: random.Random
    ) -> None:
        self.planned, self.world = planned, World(conditions, luck)
        attempts = self.world.attempts(planned.frozen, planned.scenarios, ability)
        self.open({str(n): one for n, one in enumerate(attempts)})

    def open(self, runs: Mapping[str, Attempt]) -> None:
        """Open the audits of these runs."""
        self.runs, self.scored = runs, [scored_run(*pair) for pair in runs.items()]
        self.rounds = rounds_of(self.world, self.planned.frozen, self.planned.scenarios, runs)

    def raters(self) -> list[Rater]:
        names = [f"person/rater-{n}" for n in range(self.planned.protocol.raters)]
        passing = (one.draft for one in self.runs.values() if one.draft and one.draft.passes)
        habit = next((draft.levels for draft in passing), None)
        return world.panel(names, self.world.conditions, self.world.luck, habit)

    def rate(self, raters: Sequence[Rater], *, together: bool) -> Iterator[Ask]:
        """Have the panel work through each round, and give each item as it is answered."""
        for one in self.rounds:
            yield from one.sit(raters, together=together)

    def hours(self) -> float:
        """Give the panel's time in all, with its consent, practice and guesses."""
        protocol = self.planned.protocol
        return (
            protocol.raters * protocol.rater_minutes / 60 - sum(r.spare for r in self.rounds) / 3600
        )

    def verdicts(self) -> list[Verdict]:
        return compute_verdicts(
            self.scored, panel_of(self.rounds), {}, tuple(self.planned.protocol.all_cases)
        )

    def is_cleared(self) -> bool:
        """Whether the judge is cleared now. It is `verdicts` without the runs' bookkeeping."""
        panel = panel_of(self.rounds)
        return panel.excess(panel.played, panel.played).answer == "cleared"

    def findings(self) -> Findings:
        panel, verdicts = panel_of(self.rounds), self.verdicts()
        truth = {run: one.passes for run, one in self.runs.items() if one.at_stake}
        compared = comparisons(self.scored, panel, verdicts, {})
        return Findings(self.scored, compared, {}, {}, panel, {}, (), verdicts, truth)


def scored_run(name: str, one: Attempt, values: Mapping[str, float] | None = None) -> ScoredRun:
    """Make an attempt a scored run, with any other measures' `values`."""
    loaded, player = one.loaded, f"person/{one.player}" if one.by_person else one.player
    terms = Terms(one.version, one.seed, {"seat": Seated(player)}, JUDGE, one.options)
    run, standing = Run(name, loaded.scenario.name, loaded.hash, 1, 1, terms, "", "", None, 0), None
    if one.by_person:
        status: Status = "abandoned" if one.dropout else "counts"
        standing = Standing(
            run, player, status, (), True, False, None, "none", "", None, False, None
        )
    passed, settles = one.passes, loaded.game.settles(loaded.scenario, one.version)
    if one.draft and settles:
        passed = bool(settles({q: (one.draft.judged[q],) * 2 for q in one.draft.sentences}))
    first, *rest = (measure.name for measure in loaded.game.reported)
    measures = {first: float(passed), **dict.fromkeys(rest, 0.0), **(values or {})}
    score = cast(Score, {"measures": measures, "ratings": {}, "fails_regardless": False})
    return ScoredRun(
        run, loaded, JUDGE, 1, False, standing, None if one.dropout else score, (), one.dropout
    )
