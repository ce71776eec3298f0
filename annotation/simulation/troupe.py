"""Store simulated attempts as real runs, played by a scenario's scripts and a simulated judge."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from annotation.core.base import Script
from annotation.core.data import Data
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.core.prompt import Prompt
from annotation.core.rubric import Answer, Item
from annotation.core.waiting import wait
from annotation.llm.gateway import ATTEMPTS
from annotation.llm.phrase_judge import phrase_judge
from annotation.llm.wire import Call, Completion, Parameters, Place
from annotation.play import driver
from annotation.play.players import ScriptPlayer
from annotation.play.state import Play
from annotation.scenarios import Loaded
from annotation.simulation.world import Attempt, Draft, Levels
from annotation.study import Study
from annotation.study.file import SIMULATED
from annotation.study.runs import Seated, Terms
from annotation.study.store import new_id


def record_simulated_call(study: Study, model: str, place: Place, cost: float) -> str:
    """Record a simulated model call and its cost in the study, and return the call's key."""
    call = Call(new_id(), place, model, Prompt(SIMULATED, SIMULATED))
    number = study.calls.sent(call, SIMULATED, Parameters(1, None, None), cost)
    study.calls.ended(number, Completion("complete", SIMULATED, cost=cost))
    return call.key


def quote_in(text: str, draft: Draft, question: str) -> tuple[int, int] | None:
    """Return the span in `text` of the draft's sentence that decides a question, if it is there."""
    sentence = draft.sentences.get(question)
    start = text.find(sentence) if sentence else -1
    return (start, start + len(sentence)) if sentence and start >= 0 else None


@dataclass(frozen=True)
class SimulatedJudge:
    """A judge that gives simulated drafts preset levels, and other texts the phrase judge's."""

    name: str
    study: Study
    loaded: Loaded
    cost: float
    #: By their text.
    drafts: Mapping[str, Draft]
    reads: Callable[[Draft], Levels] = lambda draft: draft.judged

    async def rate(self, item: Item) -> Mapping[str, Answer]:
        record_simulated_call(self.study, self.name, Place(item=item.id), self.cost)
        if (draft := self.drafts.get(item.text)) is None:
            return phrase_judge(self.loaded).read(item)
        levels = self.reads(draft)
        return {
            one.id: Answer(value=level, quote=quote_in(item.text, draft, one.id) if level else None)
            for one in item.questions
            for level in [levels[one.id]]
        }


@dataclass(frozen=True)
class ScriptedPlayers:
    """A scenario's scripted players under one set of options, which act out simulated attempts."""

    loaded: Loaded
    options: Mapping[str, Any]
    _ranked: dict[str, list[Script]] = field(default_factory=dict)

    @cached_property
    def scripts(self) -> dict[str, Script]:
        scenario = self.loaded.scenario
        if found := {
            n: s for n, s in self.loaded.game.scripts(scenario).items() if not s.privileged
        }:
            return found
        raise InputError(f"A rehearsal needs scripted players, and '{scenario.name}' has none.")

    def _script_for(self, attempt: Attempt) -> Script:
        """Choose a script that passes if the attempt does, or if that is left to its draft."""
        version, seed = attempt.version, attempt.seed
        if self.loaded.scenario.is_drawn(version):
            if attempt.at_stake:
                return self._best_first(next(iter(self.loaded.scenario.versions)), 0)[0]
            return self._best_first(version, seed)[0 if attempt.passes else -1]
        best, *rest = self._best_first(version, 0)
        return rest[seed % len(rest)] if rest and not (attempt.passes or attempt.at_stake) else best

    def _best_first(self, version: str, seed: int) -> list[Script]:
        """Rank the scripts by how they fare under the phrase judge. One room stands for all."""
        if version not in self._ranked:
            is_drawn, merits = self.loaded.scenario.is_drawn(version), {}
            with Study.scratch() as study:
                judge = SimulatedJudge("local/a", study, self.loaded, 0, {})
                for name, script in self.scripts.items():
                    if is_drawn or not script.drawn:
                        run = self._open(study, "local/b", version, seed, judge.name)
                        play = self._advance(study, run, script, judge)
                        merits[name] = play.measures[self.loaded.game.reported[0].name] or 0
            ranked = sorted(merits, key=lambda name: -merits[name])
            self._ranked[version] = [self.scripts[name] for name in ranked]
        return self._ranked[version]

    def play(self, study: Study, attempt: Attempt, player: str, judge: SimulatedJudge) -> str:
        """Store an attempt as a run, and give its id. A chair's dropout is left unfinished."""
        run = self._open(study, player, attempt.version, attempt.seed, judge.name)
        if attempt.dropout == "refused":
            for _ in range(ATTEMPTS):
                key = record_simulated_call(study, player, Place(run=run.run.id), 0)
                study.calls.unusable(key, "the reply was refused or blocked")
            study.runs.fail(run.run.id, f"{player} refused, in a simulation")
        if attempt.dropout:
            return run.run.id
        script = self._script_for(attempt)

        def move(view: Any, draws: Draws) -> Data:
            made: Data = script.play(view, draws)
            return self.loaded.game.reworded(made, attempt.draft.body) if attempt.draft else made

        return self._advance(study, run, Script(move), judge).run.id

    def _open(self, study: Study, player: str, version: str, seed: int, judge: str) -> Play:
        game = self.loaded.game
        seats = dict.fromkeys(game.seats(self.loaded.scenario, self.options), Seated(player))
        terms = Terms(
            version, seed, seats, None if game.judging == "never" else judge, self.options
        )
        return driver.open_run(study, self.loaded, terms)

    def _advance(self, study: Study, play: Play, script: Script, judge: SimulatedJudge) -> Play:
        """Play a run on as far as it goes, with every seat following the same script."""
        run = play.run
        players = dict.fromkeys(run.terms.seats, ScriptPlayer(run.player, script))
        return wait(driver.advance(study, run.id, players, judge if run.terms.judge else None))
