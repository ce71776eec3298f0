"""Where a seated person stands in the protocol, and what their browser is sent of it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field, SerializeAsAny

from annotation.actions import seat_models
from annotation.actions.desk import Role
from annotation.core.base import MOVE, MoveNeeded
from annotation.core.data import Data, content_hash
from annotation.core.errors import AccessError
from annotation.llm.judges import is_practice_grade, judge_for
from annotation.llm.names import shared_company
from annotation.people import publication
from annotation.people.allowance import can_afford
from annotation.people.background import Asked, asked_in
from annotation.people.baseline import allocate, draw_seed, exposures, family_of, is_released
from annotation.people.cases import cases_left, cases_of, rooms_of
from annotation.people.consent import consent_due
from annotation.play import driver
from annotation.play.players import take_seats
from annotation.scenarios import Loaded, load_scenario
from annotation.study import Study
from annotation.study.people import Invitation, Sitting
from annotation.study.runs import Run, Seated, Terms

Stage = Literal["consent", "background", "welcome", "playing", "declaring", "finished", "given_up"]


class Turn(Data):
    """All that a seated person's browser is sent."""

    stage: Stage
    #: As `Saved` has it, while nothing has changed.
    progress: str
    game: str
    title: str
    practice_judge: bool
    consent: str | None = None
    background: Asked | None = None
    #: The run is the warm-up; or, at the welcome, there is one to be had.
    warm_up: bool = False
    #: The person has learnt too much of the scenario for this run to count.
    practice: bool = False
    run: str | None = None
    #: The event that the next move must name.
    follows: int = 0
    to_move: bool = False
    #: A model failed, and waits to be asked again. Only the researcher is told why.
    stalled: bool = False
    #: None from the last move until the person has declared, since it shows the outcome.
    view: SerializeAsAny[Data] | None = None
    #: Their latest move, and the event that it followed.
    sent: Mapping[str, Any] | None = None
    sent_after: int = 0
    #: The view leaves out what would give away a case that the person has yet to end.
    reticent: bool = False
    #: Once every case has ended: the title of each finished run by its id, oldest first, and
    #: those whose debrief may be read.
    results: dict[str, str] = Field(default_factory=dict)
    debriefs: tuple[str, ...] = ()
    #: The cap on spending covers the run that the person would begin next.
    affordable: bool = True
    #: How many cases the person is asked to play, and how many of them are yet to be begun.
    cases: int = 1
    cases_left: int = 0
    #: What the person may agree to about publishing their texts, and whether they have.
    publication: str = publication.WORDING
    publishes: bool = False


class ChairProgress:
    """One person's runs and progress in their current case: the last begun, or the first."""

    def __init__(self, study: Study, invitation: Invitation) -> None:
        self._study, self._invitation, self.person = study, invitation, invitation.pseudonym
        self._cases = cases_of(study, invitation)
        self._take_up()

    def _take_up(self) -> None:
        """Find the person's current case, and the cases that they have left."""
        named = {case.scenario.name: case for case in self._cases}
        begun = [run for run in self._study.runs.played_by(self.person) if run.scenario in named]
        self._loaded = named[begun[-1].scenario] if begun else self._cases[0]
        self._left = cases_left(self._study, self._invitation, begun)
        self._asked = len(cases_left(self._study, self._invitation, ()))
        self._family = family_of(self._study, self._loaded.hash)

    @property
    def consent_due(self) -> str | None:
        """The consent text that the person has yet to agree to, if any."""
        return consent_due(self._study, self.person, Role.CHAIR)

    @property
    def admitted(self) -> bool:
        """Whether the person has consented and answered the questions on their background."""
        return not self.consent_due and self._study.sittings.background(self.person) is not None

    @property
    def publishes(self) -> bool:
        return self.person in self._study.publishing.allowed()

    @property
    def game(self) -> str:
        return self._loaded.scenario.game

    def runs(self) -> list[Run]:
        """List the person's runs of the current case."""
        # By name, so that a new link to an edited scenario still resumes the run in hand.
        name = self._loaded.scenario.name
        return [run for run in self._study.runs.played_by(self.person) if run.scenario == name]

    def latest(self) -> Run | None:
        """Return the person's latest run of the current case, or else its warm-up, if any."""
        tried = self._study.runs.played_by(self.person, warm_up=True)
        own = [run for run in tried if run.scenario == self._loaded.scenario.warm_up]
        return next(reversed([*own, *self.runs()]), None)

    def sitting(self, run_id: str) -> Sitting | None:
        """Return the record of the person's taking part in a run. A warm-up has none."""
        sittings = self._study.sittings.of_person(self.person)
        return next((sitting for sitting in sittings if sitting.run == run_id), None)

    def ended(self, run: Run) -> bool:
        """Say whether the person has given a run up, or finished it and declared any AI help."""
        sitting = self.sitting(run.id)
        return bool(sitting and (sitting.ai_help or sitting.gave_up_at))

    @property
    def affordable(self) -> bool:
        """Whether the link's spending cap covers the run that the person would begin next."""
        return can_afford(self._study, self._invitation, next(iter(self._left), self._loaded))

    def seat_in(self, run_id: str) -> str | None:
        """Return the person's seat in a run, or None if they have none."""
        seats = self._study.runs.get(run_id).terms.seats
        return next((place for place, one in seats.items() if one.player == self.person), None)

    def place_in(self, run_id: str) -> str:
        """Return the person's seat in a run, or raise AccessError if they have none."""
        if place := self.seat_in(run_id):
            return place
        raise AccessError("This run is someone else's.")

    def progress(self, last: int | None = None) -> str:
        """Return a marker that changes as the person progresses, without replaying their run."""
        terms = content_hash([self._invitation.limits, [case.hash for case in self._cases]])[:8]
        if (run := self.latest()) is None:
            return f"{terms}/{self.consent_due is None}/{self.admitted}"
        last = self._study.runs.last_event(run.id) if last is None else last
        return f"{terms}/{run.id}/{last}/{self.ended(run)}/{run.failure is None}"

    def terms(self, loaded: Loaded, version: str, seed: int, *, warm_up: bool = False) -> Terms:
        """Build the terms of a new run for this person: its seats, judge and options."""
        options = {} if warm_up else self._invitation.options
        judge = (
            judge_for(None, loaded, self._study.guides.get) if warm_up else self._invitation.judge
        )
        seats = take_seats(Seated(self.person), loaded, options)
        same = any(shared_company(one.player, judge) for one in seats.values()) if judge else False
        return Terms(version, seed, seats, judge, options, same, warm_up)

    def warm_up_scenario(self) -> Loaded | None:
        name = self._loaded.scenario.warm_up
        return load_scenario(name) if name else None

    def open_run(self) -> None:
        """Open a run of the next case or, once all have been begun, of the last again."""
        study, options = self._study, self._invitation.options
        loaded = next(iter(self._left), self._loaded)
        eligible = not exposures(study, self.person, family_of(study, loaded.hash))
        version = allocate(study, loaded, options, eligible=eligible)
        seed = draw_seed(study, loaded, version, options, eligible=eligible)
        driver.open_run(study, loaded, self.terms(loaded, version, seed))
        self._take_up()

    def has_cases_to_end(self) -> bool:
        """Say whether any live link of the person's has a case of this game that is not over."""
        study = self._study
        links = (one for one in study.people.invitations(self.person) if one.scenario)
        over = [run for run in study.runs.played_by(self.person) if self.ended(run)]
        left = (c for link in links if link.state == "live" for c in cases_left(study, link, over))
        return any(case.scenario.game == self.game for case in left)

    def results(self) -> list[Run]:
        """List the finished runs, once no case is left that their lessons would help in."""
        names = set() if self.has_cases_to_end() else {case.scenario.name for case in self._cases}
        runs = (run for run in self._study.runs.played_by(self.person) if run.scenario in names)
        return [run for run in runs if run.finished_at and self.ended(run)]

    def _titles(self, runs: Sequence[Run]) -> dict[str, str]:
        """Name each run by its case, and number the rooms of a case that has several."""
        titles, own = {}, [one.id for one in self._study.runs.played_by(self.person)]
        for run in runs:
            title = self._study.snapshots.scenario(run.scenario_hash).scenario.title
            same = [one for one in own if self._study.runs.get(one).scenario == run.scenario]
            rooms, number = (
                rooms_of(self._study, self.person, run.scenario_hash),
                same.index(run.id),
            )
            titles[run.id] = f"{title}, room {number + 1}" if rooms > 1 else title
        return titles

    def debriefs(self) -> list[str]:
        """List the ids of the person's finished runs whose debriefs they may read."""
        study = self._study
        return [
            r.id for r in self.results() if is_released(study, family_of(study, r.scenario_hash))
        ]

    def turn(self) -> Turn:
        """Build what the person's browser is sent: their latest run, or the stage before any."""
        if self.admitted and (run := self.latest()):
            return self.turn_in(run)
        consent = self.consent_due
        return Turn(
            stage="consent" if consent else "welcome" if self.admitted else "background",
            progress=self.progress(),
            game=self.game,
            title=self._loaded.scenario.title,
            practice_judge=is_practice_grade(self._invitation.judge),
            consent=consent,
            background=None
            if consent or self.admitted
            else asked_in(self._study, self._loaded.hash),
            affordable=self.affordable,
            cases=self._asked,
            publishes=self.publishes,
            warm_up=self._loaded.scenario.warm_up is not None,
            practice=bool(exposures(self._study, self.person, self._family)),
        )

    def turn_in(self, run: Run) -> Turn:
        """Build what the person's browser is sent of one run, advancing the run if need be."""
        study, place, sitting = self._study, self.place_in(run.id), self.sitting(run.id)
        play = seat_models.advance_run(study, run, self._invitation)
        stage: Stage = "finished" if play.finished else "playing"
        if sitting and sitting.gave_up_at:
            stage = "given_up"
        elif sitting and play.finished and not sitting.ai_help:
            # Asked before the outcome is known, so that the answer cannot depend on it.
            stage = "declaring"
        own = [event for event in play.events if (event.actor, event.kind) == (place, MOVE)]
        reticent = stage == "finished" and bool(sitting) and self.has_cases_to_end()
        view = play.view(place) if not play.over or stage == "finished" else None
        is_over = stage in {"finished", "given_up"}
        results = self.results() if is_over else []
        return Turn(
            stage=stage,
            progress=self.progress(play.last),
            game=self.game,
            title=play.loaded.scenario.title,
            practice_judge=is_practice_grade(run.terms.judge),
            warm_up=run.terms.warm_up,
            practice=bool(sitting and exposures(study, self.person, self._family, play.run)),
            run=run.id,
            follows=play.last,
            to_move=stage == "playing" and play.need == MoveNeeded(place),
            stalled=play.run.failure is not None,
            view=play.game.reticent(view) if reticent else view,
            reticent=reticent,
            sent=own[-1].body if own else None,
            sent_after=own[-1].number - 1 if own else 0,
            results=self._titles(results),
            debriefs=tuple(self.debriefs()),
            affordable=not (is_over or run.terms.warm_up) or self.affordable,
            cases=self._asked,
            cases_left=len(self._left),
            publishes=self.publishes,
        )
