"""Play a whole study through, in a file of its own, with everyone in it simulated."""

import json
import random
import subprocess
import sys
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from filelock import FileLock

from annotation.actions.desk import Saving
from annotation.actions.panel import draw_round
from annotation.actions.protocol import freeze_protocol, save_protocol
from annotation.actions.rater import RaterDesk, Sheet, Wanted
from annotation.actions.researcher import rehearsal_of
from annotation.core.errors import InputError, PenholderError, StudyError
from annotation.llm.costs import Spending
from annotation.llm.phrase_judge import phrase_judge
from annotation.llm.wire import Place
from annotation.people import consent, publication
from annotation.people.baseline import release
from annotation.people.links import chair_grant, enlist
from annotation.play import driver
from annotation.play.batch import Progress
from annotation.play.protocol import Protocol, draft_of, in_force, read_frozen
from annotation.questions.catalogue import asking, questions_of
from annotation.questions.planning import check
from annotation.questions.question import StandIns
from annotation.questions.wording import worded
from annotation.rating import dealing
from annotation.rating.answering import Answering
from annotation.scenarios import Loaded
from annotation.simulation import world
from annotation.simulation.auditing import LATE, share_of
from annotation.simulation.forecast import USUAL, expected_rate
from annotation.simulation.troupe import SimulatedJudge, Troupe, charge, quote_in
from annotation.simulation.world import Attempt, Conditions, Draft, Levels, Rater, World
from annotation.study import Study
from annotation.study.file import REHEARSAL, SIMULATED, TRUTH
from annotation.study.people import PERSON, Background, Grant, Role
from annotation.study.store import new_id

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
_BY = f"{PERSON}/{SIMULATED}-researcher"


def rehearse(
    real: Study, beside: Path, seed: int = 0, conditions: Conditions = CONDITIONS
) -> tuple[Path, str]:
    """Rehearse a study. Gives the file, which replaces any earlier one, and the planted error."""
    real.require_real("rehearse it")
    file = rehearsal_of(beside)
    with FileLock(file.with_name(f".{file.name}.making.lock")), Study.scratch() as study:
        if file.exists():
            with Study.open(file) as earlier:
                if not earlier.is_rehearsal:
                    raise StudyError(f"{file} is a study, and no rehearsal. Move it away first.")
        planted = _Rehearsal(real, study, seed, conditions).play()
        if file.exists():  # Windows cannot replace a file that a page has open.
            with Study.open(file, copy=True) as earlier:
                study.overwrite(earlier)
        else:
            study.save_as(file)
    return file, planted


def rehearse_apart(study: Study, by: str) -> None:
    """Rehearse in another process, so that nobody's saving waits for it."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(study.path)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)  # noqa: S603
    if done.returncode:
        raise InputError(done.stdout.strip() or "The rehearsal failed. The server's log says why.")
    study.actions.add(by, "rehearsed the study")


def _simulated(real: Study) -> dict[str, Any]:
    """Give the real protocol's design, with no real name in it."""
    frozen = in_force(real)
    protocol = frozen.protocol if frozen else draft_of(real)
    if protocol == Protocol():
        protocol = Protocol.checked({"questions": [*protocol.questions, "cheap"]})
    models = protocol.models or [str(n) for n in range(_USUAL_MODELS)]
    names = {name: f"local/{SIMULATED}-model-{n}" for n, name in enumerate(models, 1)}
    judged = real.snapshots.find(protocol.scenario).game.judging != "never"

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
            "questions": asking(protocol, filter(None, questions)).questions or ["people"],
        }

    whole = check(real, Protocol.checked(at(1)))
    batches = whole.workplan.batches
    cells = {cell: one.runs for one in batches for cell in one.cells(whole.scenarios[one.scenario])}
    return at(min(1, _MOST_RUNS / sum(cells.values())))


class _Rehearsal:
    def __init__(self, real: Study, study: Study, seed: int, conditions: Conditions) -> None:
        self._study, self._luck, self._seed = study, random.Random(seed), seed  # noqa: S311
        self._world = World(conditions, self._luck)
        study.set(REHEARSAL, "")
        self._person(Role.RESEARCHER, "")
        design, editions = _simulated(real), real.snapshots.editions()
        for name, loaded in real.snapshots.own().items():
            if name in str(design):
                study.snapshots.keep_scenario(loaded)
                study.snapshots.name_edition(loaded.hash, editions[loaded.hash].name)
        for role in (Role.CHAIR, Role.RATER):
            consent.set_consent_text(study, consent.consent_text(real, role), role)
        self._protocol = save_protocol(study, _BY, design)
        self._plan = read_frozen(freeze_protocol(study, _BY).content)
        self._troupes: dict[tuple[str, str], Troupe] = {}
        self._chair = cache(self._seat_a_chair)
        self._drafts: dict[str, Draft] = {}
        self._truth: dict[str, bool] = {}

    def play(self) -> str:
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
        writer = self._world.writer(loaded, next(iter(loaded.scenario.versions)))
        if not writer:
            return "No outcome here rests on a judge's scores."
        said = "The truth stands beside each finding."
        if not (slip := writer.planted):
            return said
        question = loaded.scenario.rubric.questions[slip.question]
        return (
            f"The judge has a planted error, for the raters to find: on “{question.label}” it "
            f"reads “{slip.sentence}” as “{worded(question, slip.read_as)}”. {said}"
        )

    def _ability(self, player: str, *_: Any) -> float:
        """Give a player's chance of passing. Models differ, around what the protocol expects."""
        plan, models = self._plan, self._protocol.models
        if player not in models:
            return expected_rate(plan, player)
        mean = min(max(fmean(expected_rate(plan, one) for one in models), 0.05), 0.95)
        above, below = min(_SPREAD, 0.99 - mean), min(_SPREAD, mean)
        place = (models.index(player) + 0.5) / len(models)
        return float(mean + above - (above + below) * place ** (below / above))

    def _store(self, attempts: list[Attempt]) -> None:
        study = self._study
        with study.writing():
            for one in attempts:
                self._drafts |= {one.draft.body: one.draft} if one.draft else {}
                key = one.loaded.hash, str(one.options)
                troupe = self._troupes.setdefault(key, Troupe(one.loaded, one.options))
                judge = SimulatedJudge(JUDGE, study, one.loaded, _PRICES[JUDGE], self._drafts)
                player = self._chair(one.player) if one.by_person else one.player
                run = troupe.play(study, one, player, judge)
                self._truth |= {run: one.passes} if one.at_stake else {}
                if one.by_person:
                    self._sit(run, one)
                elif not one.dropout:
                    charge(study, player, Place(run=run), self._ability(player) ** 3 / 4)

    def _person(self, role: Role, number: str, grant: Grant | None = None) -> tuple[str, str]:
        """Enrol a simulated person. Gives the pseudonym, and a token that is never shown."""
        people, words = self._study.people, [SIMULATED, role, *filter(None, [number])]
        person, name = f"{PERSON}/{'-'.join(words)}", " ".join(words).capitalize()
        people.register_pseudonym(person, name)
        token = enlist(self._study, name, role, grant)
        if role is not Role.RESEARCHER:
            consent.agree(self._study, person, role, consent.consent_text(self._study, role))
        return person, token

    def _seat_a_chair(self, name: str) -> str:
        number = name.rpartition("-")[2]
        person, _ = self._person(Role.CHAIR, number, chair_grant(self._study))
        publication.choose(self._study, person, allowed=int(number) % 3 != 0)
        self._study.sittings.describe(person, Background(language=SIMULATED))
        return person

    def _sit(self, run: str, attempt: Attempt) -> None:
        sittings, scenario = self._study.sittings, attempt.loaded.scenario
        sittings.clock(run, SIMULATED, self._luck.uniform(25, 55) * 60)
        if attempt.dropout:
            sittings.give_up(run)
        else:
            sittings.declare(run, "none", "")
        release(self._study, scenario.family or scenario.name, released=True)

    def _panel(self, cases: list[Loaded], late: list[Attempt]) -> None:
        study, protocol = self._study, self._protocol
        people = dict(self._person(Role.RATER, str(n + 1)) for n in range(protocol.raters))
        raters = world.panel(list(people), self._world.conditions, self._luck)
        desks = {name: RaterDesk(lambda: nullcontext(study), people[name]) for name in people}
        for loaded in cases:
            blueprint, number = draw_round(study, _BY, {"seed": self._seed}, doubtful="show")
            share = share_of(protocol, loaded) if blueprint.audit else float("inf")
            own = [one for one in late if one.loaded.hash == loaded.hash]
            late = [one for one in late if one.loaded.hash != loaded.hash]
            spent, working = dict.fromkeys(people, 0.0), list(raters)
            while working:
                rater = min(working, key=lambda one: spent[one.name] * one.pace)
                time = share, spent[rater.name]
                seconds = self._rate(desks[rater.name], rater, loaded, time)
                spent[rater.name] += seconds or 0
                if own and (seconds is None or sum(spent.values()) >= LATE * share * len(spent)):
                    self._store(own)
                    own = []
                elif seconds is None:
                    working.remove(rater)
            dealing.read_audits(study)
            if self._plan.candidates and number:
                self._try_the_cheap_judge(number, loaded)
            if number and loaded is not cases[-1]:
                study.rounds.set_closed(number, closed=True)
        self._store(late)

    def _try_the_cheap_judge(self, number: int, loaded: Loaded) -> None:
        @cache
        def reads(draft: Draft) -> Levels:
            return draft.rival if self._luck.random() < _CHEAP_ERRS else draft.levels

        study, rubric = self._study, loaded.scenario.rubric
        judge = SimulatedJudge(CHEAP, study, loaded, _PRICES[CHEAP], self._drafts, reads)
        for entry in (one for one in study.rounds.entries(number) if one.part != "practice"):
            item = study.items.get(entry.item).as_item(rubric, entry.questions)
            driver.wait(driver.judge_item(study, judge, item))

    def _rate(
        self, desk: RaterDesk, rater: Rater, loaded: Loaded, time: tuple[float, float]
    ) -> float | None:
        """Answer a rater's next item, and give what it took of their share.

        None if they have none, or their `time` is up: that is their share and what they have spent.
        """
        worklist = desk.worklist(Wanted(more=rater.has_time(*time, 0)))
        place = next((place for place in worklist.places if not place.done), None)
        sheet = next((s for s in worklist.sheets if place and s.item.id == place.id), None)
        if not (place and sheet and (place.kind != "item" or rater.has_time(*time, place.seconds))):
            return None
        answers = self._reading(sheet, rater, loaded)
        changes = [
            Answering(
                id=new_id(),
                slot=f"{sheet.item.id}/{question}",
                base=None,
                fields=fields,
                before=dict.fromkeys(fields, ""),
                wording=sheet.wording,
                seconds=place.seconds * rater.pace / len(answers),
            )
            for question, fields in answers.items()
        ]
        if refused := desk.save(Saving[Answering](changes=changes)).refused:
            raise InputError(f"A simulated rater's answer was refused: {min(refused.values())}")
        return place.seconds if place.kind == "item" else 0

    def _reading(self, sheet: Sheet, rater: Rater, loaded: Loaded) -> Mapping[str, dict[str, str]]:
        """Give each question's answer. An author can only be guessed."""
        item, questions = sheet.item, loaded.scenario.rubric.questions
        if any(one.id not in questions for one in item.questions):
            return {one.id: {"answer": str(self._luck.randrange(2))} for one in item.questions}
        if sheet.lesson:
            return {one.id: {"answer": str(sheet.lesson.answer)} for one in item.questions}
        task = self._study.tasks.get(item.id)
        draft = self._drafts.get(self._study.items.get(task.item).body) if task else None
        tops = {name: one.top for name, one in questions.items()}
        if draft is None:
            plain = phrase_judge(loaded).read(item)
            levels = rater.errs(
                {one.id: plain[one.id].value or 0 if plain else 0 for one in item.questions}, tops
            )
            return {name: {"answer": str(level)} for name, level in levels.items()}
        found, levels = {}, rater.read(draft, tops)
        for one in item.questions:
            found[one.id] = {"answer": str(levels[one.id])}
            if levels[one.id] and rater.taps() and (quote := quote_in(item.text, draft, one.id)):
                found[one.id]["quote"] = "{}-{}".format(*quote)
        return found


if __name__ == "__main__":
    try:
        with Study.open(sys.argv[1]) as opened:
            rehearse(opened, opened.path)
    except PenholderError as error:
        print(error)
        sys.exit(2)
