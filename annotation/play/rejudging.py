"""Have a judge rate finished runs, or a round's items. What was played is never changed."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from annotation.core.base import Text
from annotation.core.data import Prose
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.core.rubric import Item, Rubric
from annotation.llm.costs import Spending
from annotation.llm.gateway import Gateway, NoAnswerError, together
from annotation.llm.judges import (
    LETTERS_NOTE,
    find_judge,
    has_practice_letters,
    judge_models,
    judge_name,
)
from annotation.llm.names import Model, guides_in, shared_company
from annotation.llm.overnight import BatchLimits
from annotation.play import driver
from annotation.play.outside import cannot_call, is_outside
from annotation.play.plan import Names
from annotation.play.playing import require_apart
from annotation.play.scoring import is_final, keep_score
from annotation.play.state import Play
from annotation.play.work import Expected, Job, Survey, notes_on, readings, spent_on
from annotation.scenarios import Loaded, load_scenario
from annotation.study import Study
from annotation.study.ratings import Asking
from annotation.study.rounds import Entered
from annotation.study.runs import Rejudging, Run, Scoring


class RejudgePlan(BatchLimits):
    """A request for a judge to rate finished runs again, or to rate a round's items."""

    #: The judge. If not given, each run's own.
    judge: Prose | None = None
    #: A stored rubric's number, or a scenario to take the next from. If not given, each run's own.
    rubric: Prose | None = None
    #: Filters on the runs. Each that is not given lets all through.
    scenario: Prose | None = None
    players: Names = ()
    versions: Names = ()
    #: Only people's runs. With no judge named, by each judge and rubric that their rivals had.
    people: bool = False
    #: Only the texts that decide a run's outcome.
    final: bool = False
    allow_same_company: bool = False
    #: This round's items, in place of runs. It needs a judge.
    round: int | None = None


@dataclass(frozen=True)
class _Case:
    """What one judge is to rate: a run's whole texts, if there is a run, and some entries."""

    run: Run | None
    judge: str
    models: Sequence[Model]
    rubric: Rubric
    #: Whose phrases the phrase judge uses.
    loaded: Loaded
    same_company: bool = False
    entries: Sequence[Entered] = ()
    final: bool = False


class _Setting(NamedTuple):
    """What runs must share to be compared, whoever scores them again."""

    scenario_hash: str
    options: str
    practice_letters: bool


class Rejudge:
    """The batch work of having a judge rate finished runs' texts, or one round's items."""

    kind = "rejudge"

    def __init__(self, study: Study, plan: RejudgePlan) -> None:
        self.plan, self.refused = plan, 0
        self.notices: list[str] = []
        self._names: dict[tuple[str, str], str] = {}
        number = plan.rubric is None or plan.rubric.isdecimal()
        self._source = None if number else load_scenario(str(plan.rubric))
        self._cases = (
            self._of_runs(study) if plan.round is None else self._of_round(study, plan.round)
        )
        self.unit = "run" if plan.round is None else "item"
        what = "runs" if plan.round is None else f"round {plan.round}"
        self.title = f"{what} judged by {', '.join(dict.fromkeys(c.judge for c in self._cases))}"
        self.models = list(dict.fromkeys(m for case in self._cases for m in case.models))
        self.judges = self.models
        self.notices += notes_on(self.models, plan)

    @property
    def judge_by_scenario(self) -> dict[str, str]:
        return {case.run.scenario: case.judge for case in self._cases if case.run}

    def covers(self, study: Study) -> list[Rejudging]:
        """List the stored rejudgings that this work asks for, whenever they were made."""
        wanted = defaultdict(list)
        for case in self._cases:
            wanted[case.run and case.run.id, case.judge].append(case.rubric)
        return [
            done
            for done in study.runs.rejudgings()
            if study.snapshots.rubric(done.rubric_id) in wanted[done.run, done.judge]
        ]

    def survey(self, study: Study) -> Survey:
        """Count the runs or items that are rated already, and make a job for each other one."""
        recorded = defaultdict(list)
        for done in self.covers(study):
            recorded[done.run, done.judge].append(study.snapshots.rubric(done.rubric_id))
        self._cases = [case for case in self._cases if not _is_gone(study, case)]
        jobs = [
            Job(
                partial(_rate, study, case),
                partial(_expected, study, case),
                partial(_is_gone, study, case),
            )
            for case in self._cases
            if (
                (run := _rejudged_run(study, case)) and case.rubric not in recorded[run, case.judge]
            )
            or _unmet(study, case)
        ]
        if self.plan.round is None:
            pairs = {(c.run.id, m.name) for c in self._cases if c.run for m in c.models}
            spent = spent_on(study, pairs, in_play=False)
        else:
            items = [entry.item for case in self._cases for entry in case.entries]
            each = (study.calls.spent_on_items(model.name, items) for model in self.models)
            spent = sum(each, Spending())
        return Survey(len(self._cases) - len(jobs), jobs, spent)

    def _of_round(self, study: Study, number: int) -> list[_Case]:
        """Build a case for each item of a round that the judge is to rate.

        A judge rates its own company's drafts too: they decide no run, and show any bias.
        """
        round_, judge = study.rounds.get(number), self.plan.judge
        # An audit's passages are in no comparison with a judge.
        unused = {"practice", "passage"} if round_.staffing.audit else {"practice"}
        entries = [entry for entry in study.rounds.entries(number) if entry.part not in unused]
        if round_.kind != "sample" or not entries:
            raise InputError(f"There is no round {number} with items to rate.")
        if judge is None:
            raise InputError("Name the judge that is to rate this round.")
        loaded = study.snapshots.scenario(round_.scenario_hash)
        judge, rubric = (
            self._callable(study, judge, loaded),
            study.snapshots.rubric(round_.rubric_id),
        )
        case = _Case(None, judge, judge_models(judge, loaded), rubric, loaded)
        return [replace(case, entries=[entry]) for entry in entries]

    def _of_runs(self, study: Study) -> list[_Case]:
        """Build a case for each chosen run, leaving out any that its judge may not rate."""
        plan, chosen = self.plan, self._chosen(study)
        if plan.people and not (plan.judge or plan.rubric):
            wanted = self._as_rivals(study, chosen)
        else:
            wanted = [(run, self._case(study, run, plan.judge, plan.rubric)) for run in chosen]
        allowed = [
            (run, case)
            for run, case in wanted
            # A run's own judge was allowed when it was played. Any may score imported outputs,
            # where a bias is what the audit looks for.
            if plan.allow_same_company
            or not case.same_company
            or case.judge == run.terms.judge
            or case.loaded.game.judging == "on file"
        ]
        if not allowed:
            for seated in wanted[0][0].terms.seats.values():
                require_apart(seated.player, wanted[0][1].judge, allowed=False)
        self.refused = len(wanted) - len(allowed)
        if self.refused:
            self.notices.append(
                f"Runs left out because the judge is from the player's own company: {self.refused}."
            )
        if kept := sum(_setting(study, run).practice_letters for run, c in allowed if c.models):
            self.notices.append(
                f"Played under the phrase judge: {count(kept, 'run')}. {LETTERS_NOTE}"
            )
        if plan.final:
            return [replace(case, final=True) for _, case in allowed]
        passages = defaultdict(list)
        for entry in (e for e in study.rounds.sampled() if e.part == "passage" and not e.audit):
            passages[entry.run].append(entry)
        return [replace(case, entries=passages[run.id]) for run, case in allowed]

    def _chosen(self, study: Study) -> list[Run]:
        """List the finished runs that pass the plan's filters, or raise InputError."""
        plan = self.plan
        runs = [run for run in study.runs.all() if run.finished_at]
        runs = [run for run in runs if run.by_person or not plan.people]
        # Some games have no judge, and some imported runs had none to ask again.
        runs = [
            run
            for run in runs
            if study.snapshots.scenario(run.scenario_hash).game.judging != "never"
        ]
        runs = [run for run in runs if run.terms.judge or plan.judge] or runs
        source = self._source.scenario.name if self._source else None
        # Guidance is for one scenario, so that is the one meant.
        source = next((study.guides.get(n).scenario for n in guides_in(plan.judge)), source)
        wanted: dict[str, tuple[Sequence[str | None], Callable[[Run], str]]] = {
            "scenario": ([plan.scenario or source], lambda run: run.scenario),
            "player": (plan.players, lambda run: run.player),
            "version": (plan.versions, lambda run: run.terms.version),
        }
        if not runs:
            whose = " by a person" if plan.people else ""
            raise InputError(f"The study has no finished run{whose} to rejudge.")
        for what, (names, of) in wanted.items():
            known = sorted(set(map(of, runs)))
            for name in names:
                if name and name not in known:
                    raise InputError(
                        f"No finished run has the {what} '{name}'. Choose from: {', '.join(known)}."
                    )
            runs = [run for run in runs if not any(names) or of(run) in names]
        return runs

    def _as_rivals(self, study: Study, runs: Sequence[Run]) -> list[tuple[Run, _Case]]:
        """Pair each person's run with every judge and rubric that comparable models had.

        Models get judges from other companies, so no one judge is shared by all of them.
        """
        judgings = _judgings(study)
        cases = [
            (run, self._case(study, run, judge, str(number)))
            for run in runs
            for judge, number in judgings[_setting(study, run)]
            if judge
        ]
        if note := unmatched_note(study, runs):
            if not cases:
                raise InputError(f"There is no judge to share. {note}")
            self.notices.append(note)
        if not cases:
            raise InputError(
                "No model or script has played the same scenario under the same options as a "
                "person, so there is no judge to share.",
                command="Name one with --judge.",
                page="Name one in the Judge box.",
            )
        return cases

    def _callable(self, study: Study, judge: str, loaded: Loaded) -> str:
        """Give a judge's stored name, or refuse one whose scores were imported."""
        if (key := (judge, loaded.hash)) not in self._names:
            if is_outside(study, loaded, judge):
                raise cannot_call(judge)
            self._names[key] = judge_name(judge, loaded, study.guides.get)
        return self._names[key]

    def _case(self, study: Study, run: Run, judge: str | None, number: str | None) -> _Case:
        """Build the case for one run, with its own judge and rubric unless others are given."""
        loaded = self._source or study.snapshots.scenario(run.scenario_hash)
        played = study.snapshots.rubric(run.rubric_id)
        rubric = played
        if self._source:
            rubric = study.proposals.in_force(run.scenario, loaded.scenario.rubric)
        if number and not self._source:
            stored = study.snapshots.rubric_ids(run.scenario)
            if not 1 <= int(number) <= len(stored):
                raise InputError(f"'{run.scenario}' has rubrics numbered 1 to {len(stored)}.")
            rubric = study.snapshots.rubric(stored[int(number) - 1])
        for name, question in played.questions.items():
            if name not in rubric.questions or rubric.questions[name].numbers != question.numbers:
                raise InputError(
                    f"The rules that these runs were played by need '{name}' with "
                    f"{len(question.levels)} levels, which that rubric does not have."
                )
        judge = judge or run.terms.judge
        if judge is None:
            raise InputError(
                "These runs have no judge yet.",
                command="Name one with --judge.",
                page="Name one in the Judge box.",
            )
        judge = self._callable(study, judge, loaded)
        same = any(shared_company(seated.player, judge) for seated in run.terms.seats.values())
        return _Case(run, judge, judge_models(judge, loaded), rubric, loaded, same)


def _is_gone(study: Study, case: _Case) -> bool:
    """Say whether a case's run or items have been erased from the study."""
    if case.run:
        return not study.runs.has(case.run.id)
    return not study.items.several(entry.item for entry in case.entries)


def unmatched_note(study: Study, runs: Sequence[Run]) -> str | None:
    """Word a note on people's runs that no model or script matches in its kind of judge.

    The kinds are the phrase judge and an LLM judge. The result is None if there are no such runs.
    """
    judgings, left = _judgings(study), 0
    for setting in (_setting(study, run) for run in runs):
        other = setting._replace(practice_letters=not setting.practice_letters)
        left += other in judgings and setting not in judgings
    if not left:
        return None
    return (
        f"Not rejudged: {count(left, 'run')} by people, for which no model or script played under "
        f"the same kind of judge. {LETTERS_NOTE} For a comparison, run the models under those "
        "people's judge."
    )


def _judgings(study: Study) -> dict[_Setting, dict[tuple[str | None, int], None]]:
    """Return the judges and rubrics that models and scripts played under, by setting."""
    judgings: dict[_Setting, dict[tuple[str | None, int], None]] = defaultdict(dict)
    for rival in study.runs.all():
        if rival.finished_at and not rival.by_person:
            judgings[_setting(study, rival)][rival.terms.judge, rival.rubric_number] = None
    return judgings


def _setting(study: Study, run: Run) -> _Setting:
    """Return what a run must share with others to be compared with them."""
    letters = has_practice_letters(run.terms.judge, study.snapshots.scenario(run.scenario_hash))
    return _Setting(run.scenario_hash, json.dumps(run.terms.options, sort_keys=True), letters)


def _rejudged_run(study: Study, case: _Case) -> str | None:
    """Return the id of a case's run, unless it was played under this very judge and rubric."""
    if case.run is None:
        return None
    played = (case.run.terms.judge, study.snapshots.rubric(case.run.rubric_id))
    return None if (case.judge, case.rubric) == played else case.run.id


def _texts(play: Play, case: _Case) -> list[Text]:
    """List the run's texts that a case is to rate: all, or only the final ones."""
    written = play.game.texts(play.state)
    return [text for text in written if not case.final or is_final(text, written)]


def _unmet(study: Study, case: _Case) -> list[Item]:
    """List a case's items, each with just the questions that its judge has no value for."""
    items = []
    if case.run:
        play = driver.replay(study, case.run.id)
        whole = {one.key: one for one in study.items.of_run(case.run.id) if one.whole}
        items = [
            whole[text.key].as_item(case.rubric, text.questions)
            if text.key in whole
            else case.rubric.item("", text.body, text.facts, text.questions)
            for text in _texts(play, case)
        ]
    asked: dict[str, dict[str, None]] = {}
    for entry in case.entries:
        asked.setdefault(entry.item, {}).update(dict.fromkeys(entry.questions))
    items += [study.items.get(item).as_item(case.rubric, qs) for item, qs in asked.items()]
    unmet = (
        driver.unanswered(item, study.ratings.answers(Asking(case.judge), item)) for item in items
    )
    return [item for item in unmet if item.questions]


def _expected(study: Study, case: _Case) -> list[Expected]:
    """List the judge's calls that a case still needs, for an estimate of cost."""
    return readings(case.models, _unmet(study, case), study.guides.get) if case.models else []


async def _rate(study: Study, case: _Case, gateway: Gateway) -> str | None:
    """Have a case's judge rate what is missing, and store it. Return why it failed, or None."""
    judge = find_judge(case.judge, case.loaded, gateway, study.guides.get)
    if case.run:
        play = driver.replay(study, case.run.id)
        rubric_id = study.snapshots.keep_rubric(case.run.scenario, case.rubric)
        for text in _texts(play, case):
            driver.keep_item(study, play, text)
    try:
        rated = await together(driver.judge_item(study, judge, one) for one in _unmet(study, case))
        for answers in rated:
            driver.require_readable(judge.name, answers)
    except NoAnswerError as error:
        return str(error)
    if run := _rejudged_run(study, case):
        study.people.enrol(case.judge)
        if play.game.judging == "on file":
            # The first judge to score any outputs is their own, and its ratings are part of a run.
            if not study.outputs.judge(play.run.scenario):
                study.outputs.set_judge(play.run.scenario, case.judge)
            play = driver.replay(study, run)
        study.runs.add_rejudging(Rejudging(run, case.judge, rubric_id, case.same_company))
        keep_score(study, play, Scoring(run, case.judge, rubric_id))
    elif case.run and not play.rated:
        # Its own judge had failed after the game, and has now given what was missing.
        await driver.advance(study, case.run.id)
    return None
