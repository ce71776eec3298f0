"""Play a whole study through, in a file of its own, with everyone in it simulated."""

import json
import random
import subprocess
import sys
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from filelock import FileLock

from annotation.actions.example import play_example
from annotation.actions.panel import draw_round
from annotation.actions.protocol import freeze_protocol, save_protocol
from annotation.actions.researcher import rehearsal_of
from annotation.actions.stand_ins import RESEARCHER, SimulatedPanel, simulated_person
from annotation.core.errors import InputError, PenholderError, StudyError
from annotation.core.scenario import DRAWN
from annotation.core.waiting import wait
from annotation.llm.costs import Spending
from annotation.llm.wire import Place
from annotation.people import consent, publication
from annotation.people.baseline import release
from annotation.people.links import chair_grant
from annotation.play import driver
from annotation.play.batch import Progress
from annotation.play.protocol import Protocol, draft_of, in_force, read_frozen
from annotation.questions.catalogue import questions_of, with_question_settings
from annotation.questions.planning import check
from annotation.questions.question import StandIns
from annotation.questions.wording import worded
from annotation.rating import dealing
from annotation.scenarios import Loaded
from annotation.simulation.auditing import LATE, seconds_per_rater
from annotation.simulation.forecast import USUAL, expected_rate
from annotation.simulation.troupe import ScriptedPlayers, SimulatedJudge, record_simulated_call
from annotation.simulation.world import Assumptions, Attempt, Draft, Levels, World
from annotation.study import Study
from annotation.study.file import REHEARSAL, SECRET, SIMULATED, TRUTH
from annotation.study.people import Background, Role

JUDGE, CHEAP = f"local/{SIMULATED}-judge", f"local/{SIMULATED}-cheap-judge"
#: The judge is about as good as a protocol assumes, but what it misses is one planted sentence.
CONDITIONS = replace(USUAL, lenient=0.0, harsh=0.005, planted=0.12)

#: Dollars a text.
_PRICES = {JUDGE: 0.02, CHEAP: 0.002}
#: The furthest that a model's chance of passing is from the models' mean.
_SPREAD = 0.5
#: Of outcomes, those that the cheap judge gets wrong.
_CHEAP_ERRS = 0.4
_USUAL_MODELS = 4
#: A protocol with more runs than this is rehearsed with fewer of each version.
_MOST_RUNS = 1_500


def rehearse(
    real: Study,
    beside: Path,
    seed: int = 0,
    conditions: Assumptions = CONDITIONS,
    *,
    outputs: bool = False,
) -> tuple[Path, str]:
    """Simulate a whole study. Return its file, which replaces any earlier, and the planted error.

    A study of imported `outputs` is rehearsed on an example.
    """
    real.require_real("rehearse it")
    file = rehearsal_of(beside)
    with FileLock(file.with_name(f".{file.name}.making.lock")), Study.scratch() as study:
        if file.exists():
            with Study.open(file) as earlier:
                if not earlier.is_rehearsal:
                    raise StudyError(f"{file} is a study, and no rehearsal. Move it away first.")
        if outputs or real.is_for_outputs:
            planted = play_example(study, seed)
        else:
            planted = _Rehearsal(real, study, seed, conditions).play()
        if file.exists():  # Windows cannot replace a file that a page has open.
            with Study.open(file, copy=True) as earlier:
                study.overwrite(earlier)
        else:
            study.save_as(file)
    return file, planted


def rehearse_apart(study: Study, by: str, *, outputs: bool = False) -> None:
    """Rehearse in another process, so that nobody's saving waits for it."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(study.path), str(outputs)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)  # noqa: S603
    if done.returncode:
        raise InputError(done.stdout.strip() or "The rehearsal failed. The server's log says why.")
    study.actions.add(by, "rehearsed the study")


def _simulated(real: Study) -> dict[str, Any]:
    """Return the real protocol's data with simulated players and judges, and runs capped."""
    frozen = in_force(real)
    protocol = frozen.protocol if frozen else draft_of(real)
    if protocol == Protocol():
        protocol = Protocol.checked({"questions": [*protocol.questions, "cheap"]})
    models = protocol.models or [str(n) for n in range(_USUAL_MODELS)]
    names = {name: f"local/{SIMULATED}-model-{n}" for n, name in enumerate(models, 1)}
    loaded = real.snapshots.find(protocol.scenario, [DRAWN])
    judged = loaded.game.judging != "never"
    if frozen and loaded.scenario.has_rooms and not protocol.versions:
        protocol = protocol.model_copy(update={"versions": tuple(loaded.scenario.usual_versions)})

    def at(share: float) -> dict[str, Any]:
        stand_ins = StandIns(names, CHEAP if judged else None, share)
        questions = (one.rehearsed(stand_ins) for one in questions_of(protocol))
        return protocol.data | {
            "title": "A rehearsal: everything here is simulated",
            "about": {},
            "players": list(names.values()),
            "judges": [JUDGE] if judged else [],
            "runs": max(2, int(protocol.runs * share)),
            "allow_same_company": True,
            "questions": with_question_settings(protocol, filter(None, questions)).questions
            or ["people"],
        }

    whole = check(real, Protocol.checked(at(1)))
    batches = whole.workplan.batches
    cells = {cell: one.runs for one in batches for cell in one.cells(whole.scenarios[one.scenario])}
    return at(min(1, _MOST_RUNS / sum(cells.values())))


class _Rehearsal:
    """A simulation of a real study's protocol, played into a scratch study."""

    def __init__(self, real: Study, study: Study, seed: int, conditions: Assumptions) -> None:
        self._study, self._luck, self._seed = study, random.Random(seed), seed  # noqa: S311
        study.set(SECRET, f"rehearsal {seed}")
        self._world = World(conditions, self._luck, study.secret())
        study.set(REHEARSAL, "")
        simulated_person(self._study, Role.RESEARCHER, "")
        design, editions = _simulated(real), real.snapshots.editions()
        for name, loaded in real.snapshots.own().items():
            if name in str(design):
                study.snapshots.keep_scenario(loaded)
                study.snapshots.name_edition(loaded.hash, editions[loaded.hash].name)
        for role in (Role.CHAIR, Role.RATER):
            consent.set_consent_text(study, consent.consent_text(real, role), role)
        save_protocol(study, RESEARCHER, design)
        self._plan = read_frozen(freeze_protocol(study, RESEARCHER).content)
        self._protocol = self._plan.protocol
        self._troupes: dict[tuple[str, str], ScriptedPlayers] = {}
        self._chair = cache(self._seat_a_chair)
        self._drafts: dict[str, Draft] = {}
        self._truth: dict[str, bool] = {}

    def play(self) -> str:
        """Simulate the runs and the panel's rounds, and describe the judge's planted error."""
        study, protocol = self._study, self._protocol
        scenarios = {name: study.snapshots.scenario(one) for name, one in self._plan.hashes.items()}
        attempts = list(self._world.attempts(self._plan, scenarios, self._ability))
        audited = bool(protocol.raters and protocol.judges)
        late = [one for one in attempts if one.late and one.at_stake and audited]
        self._store([one for one in attempts if not (one.late and one.at_stake and audited)])
        if audited:
            self._panel([scenarios[case] for case in protocol.all_cases], late)
        for one in self._plan.batches:
            plan, runs = self._plan.plan_of(one), one.runs * len(one.cells(scenarios[one.scenario]))
            progress = Progress(total=runs, completed=runs, spent=Spending()).model_dump_json()
            batch = study.batches.add("run", plan.model_dump_json(), progress)
            study.batches.report(batch, progress, ended=True)
        study.set(TRUTH, json.dumps(self._truth))
        study.set(REHEARSAL, said := self._planted(scenarios[protocol.scenario]))
        return said

    def _planted(self, loaded: Loaded) -> str:
        """Describe the error that was planted in the simulated judge, if there is one."""
        versions = self._plan.protocol.versions or loaded.scenario.versions
        if not any(map(loaded.rests_on_scores, versions)):
            return "No outcome here rests on a judge's scores."
        said = "The truth stands beside each finding."
        if not (slip := self._world.planted(loaded, next(iter(versions)))):
            return said
        question = loaded.scenario.rubric.questions[slip.question]
        return (
            f"The judge has a planted error, for the raters to find: on “{question.label}” it "
            f"reads “{slip.sentence}” as “{worded(question, slip.read_as)}”. {said}"
        )

    def _ability(self, player: str, *_: Any) -> float:
        """Return a player's chance of passing. Models differ, around what the protocol expects."""
        plan, models = self._plan, self._protocol.models
        if player not in models:
            return expected_rate(plan, player)
        mean = min(max(fmean(expected_rate(plan, one) for one in models), 0.05), 0.95)
        above, below = min(_SPREAD, 0.99 - mean), min(_SPREAD, mean)
        place = (models.index(player) + 0.5) / len(models)
        return float(mean + above - (above + below) * place ** (below / above))

    def _store(self, attempts: list[Attempt]) -> None:
        """Play the simulated attempts into the study as runs, and note their true outcomes."""
        study = self._study
        with study.writing():
            for one in attempts:
                self._drafts |= {one.draft.body: one.draft} if one.draft else {}
                key = one.loaded.hash, str(one.options)
                troupe = self._troupes.setdefault(key, ScriptedPlayers(one.loaded, one.options))
                judge = SimulatedJudge(JUDGE, study, one.loaded, _PRICES[JUDGE], self._drafts)
                player = self._chair(one.player) if one.by_person else one.player
                run = troupe.play(study, one, player, judge)
                self._truth |= {run: one.passes} if one.at_stake else {}
                if one.by_person:
                    self._sit(run, one)
                elif not one.dropout:
                    record_simulated_call(
                        study, player, Place(run=run), self._ability(player) ** 3 / 4
                    )

    def _seat_a_chair(self, name: str) -> str:
        """Enrol a simulated person as a chair, and return their pseudonym."""
        number = name.rpartition("-")[2]
        person, _ = simulated_person(self._study, Role.CHAIR, number, chair_grant(self._study))
        publication.choose(self._study, person, allowed=int(number) % 3 != 0)
        self._study.sittings.describe(person, Background(language=SIMULATED))
        return person

    def _sit(self, run: str, attempt: Attempt) -> None:
        """Record a simulated chair's time on a run, and their declaration or giving up."""
        sittings, scenario = self._study.sittings, attempt.loaded.scenario
        sittings.clock(run, SIMULATED, self._luck.uniform(25, 55) * 60)
        if attempt.dropout:
            sittings.give_up(run)
        else:
            sittings.declare(run, "none", "")
        release(self._study, scenario.family or scenario.name, released=True)

    def _panel(self, cases: list[Loaded], late: list[Attempt]) -> None:
        """Open a round for each case and have simulated raters rate it, as `late` runs arrive."""
        study, protocol = self._study, self._protocol
        panel = SimulatedPanel(
            study, protocol.raters, self._drafts, self._world.conditions, self._luck
        )
        for loaded in cases:
            blueprint, number = draw_round(study, RESEARCHER, {"seed": self._seed}, doubtful="show")
            share = seconds_per_rater(protocol, loaded) if blueprint.audit else float("inf")
            own = [one for one in late if one.loaded.hash == loaded.hash]
            late = [one for one in late if one.loaded.hash != loaded.hash]
            panel.sit(loaded, share, partial(self._store_late, own))
            dealing.read_audits(study)
            if self._plan.candidates and number:
                self._try_the_cheap_judge(number, loaded)
            if number and loaded is not cases[-1]:
                study.rounds.set_closed(number, closed=True)
        self._store(late)

    def _store_late(self, late: list[Attempt], spent: float | None) -> bool:
        """Finish the late runs, once the raters are well under way or have nothing to do."""
        if is_due := bool(late) and (spent is None or spent >= LATE):
            self._store(late)
            late.clear()
        return is_due

    def _try_the_cheap_judge(self, number: int, loaded: Loaded) -> None:
        """Have the simulated cheap judge, which errs often, score the items of a round."""

        @cache
        def reads(draft: Draft) -> Levels:
            return draft.rival if self._luck.random() < _CHEAP_ERRS else draft.levels

        study, rubric = self._study, loaded.scenario.rubric
        judge = SimulatedJudge(CHEAP, study, loaded, _PRICES[CHEAP], self._drafts, reads)
        for entry in (one for one in study.rounds.entries(number) if one.part != "practice"):
            item = study.items.get(entry.item).as_item(rubric, entry.questions)
            wait(driver.judge_item(study, judge, item))


if __name__ == "__main__":
    try:
        with Study.open(sys.argv[1]) as opened:
            rehearse(opened, opened.path, outputs=sys.argv[2] == "True")
    except PenholderError as error:
        print(error)
        sys.exit(2)
