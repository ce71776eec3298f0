"""A person in a game's seat: consent, background, warm-up, the run, and its debrief."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field, StrictBool

from annotation.actions.desk import Desk, Role, SaveReply, SaveRequest, sync_changes
from annotation.actions.turns import ChairProgress, Turn
from annotation.core.base import MoveNeeded, RatingsNeeded
from annotation.core.data import Data, Typed
from annotation.core.errors import InputError
from annotation.core.rubric import MAX_COMMENT
from annotation.llm.phrase_judge import PHRASES, OtherLanguageError, phrase_judge
from annotation.people import publication
from annotation.people.assignments import bank
from annotation.people.consent import agree
from annotation.play import driver
from annotation.rating.rounds import show_to_panel
from annotation.reports.debrief import Debriefing, debriefing
from annotation.study import Study
from annotation.study.changes import Change, Fields
from annotation.study.people import AiHelp, Background

CHANGED_ELSEWHERE = "This was changed on another device, so it was not sent. Please read it again."


class MoveRequest(Data):
    """A browser's request to submit a move, which `follows` the event of that number."""

    run: str
    follows: int
    move: Mapping[str, Any]
    #: Of the typing that the move was made from, if any.
    revision: str | None = None


class TimeReport(Data):
    """A browser's report of the active time so far in one visit to a run's page."""

    run: str
    visit: str = Field(min_length=1, max_length=64)
    seconds: float = Field(ge=0, le=604_800)


class AiHelpDeclaration(Data):
    """A person's declaration of any AI help that they used in a run."""

    run: str
    ai_help: AiHelp
    note: Typed = Field(default="", max_length=MAX_COMMENT)


class PublicationChoice(Data):
    """A person's choice of whether their texts may be published."""

    allowed: StrictBool


class SeatDesk(Desk):
    """A chair's interface to a study, from consent through their runs to the debrief."""

    role = Role.CHAIR

    def game(self) -> str:
        with self._open() as (study, invitation):
            return ChairProgress(study, invitation).game

    def turn(self) -> Turn:
        """Return the person's state, after advancing their run where others are to act."""
        with self._open() as (study, invitation):
            return ChairProgress(study, invitation).turn()

    def consent(self, text: str) -> Turn:
        with self._open() as (study, invitation):
            agree(study, invitation.pseudonym, self.role, text)
            return ChairProgress(study, invitation).turn()

    def describe(self, background: Background) -> Turn:
        """Store the person's background, if they have consented and have given none before."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            if not (seat.consent_due or seat.admitted):
                study.sittings.describe(seat.person, background)
            return seat.turn()

    def publish(self, choice: PublicationChoice) -> Turn:
        """Store whether what the person wrote may be published. They may change it at any time."""
        with self._open() as (study, invitation):
            publication.choose(study, invitation.pseudonym, allowed=choice.allowed)
            return ChairProgress(study, invitation).turn()

    def warm_up(self) -> Turn:
        """Open the warm-up, if the person has had no run yet. A repeat changes nothing."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            with study.writing():
                if seat.admitted and not seat.latest() and (loaded := seat.warm_up_scenario()):
                    version = next(iter(loaded.scenario.versions))
                    driver.open_run(study, loaded, seat.terms(loaded, version, 0, warm_up=True))
            return seat.turn()

    def begin(self, after: str | None = None) -> Turn:
        """Open a first run, or one to follow the ended run `after`. A repeat changes nothing."""
        with self._open() as (study, invitation):
            with study.writing():
                seat = ChairProgress(study, invitation)
                runs = seat.runs()
                is_due = not runs or (runs[-1].id == after and seat.ended(runs[-1]))
                if seat.admitted and is_due and seat.affordable:
                    seat.open_run()
            return seat.turn()

    def save(self, saving: SaveRequest[Change]) -> SaveReply:
        """Save what the person has typed towards a move, without submitting it."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            saved = sync_changes(study, seat.person, saving, _Typing(study, seat))
            return saved.model_copy(update={"progress": seat.progress()})

    def send(self, sending: MoveRequest) -> Turn:
        """Submit a move. Refuse it if its typing was changed on another device meanwhile."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            with study.writing():
                place, sitting = seat.place_in(sending.run), seat.sitting(sending.run)
                if sitting and sitting.gave_up_at:
                    raise InputError("This run was given up, so nothing more can be sent.")
                sent = driver.submit(study, sending.run, place, sending.move, sending.follows)
                slot = f"{sending.run}/{sending.follows}"
                if sent and study.changes.revisions(seat.person).get(slot) != sending.revision:
                    raise InputError(CHANGED_ELSEWHERE)
                if sent:
                    _require_readable(study, sending.run)
            return seat.turn()

    def retry(self) -> Turn:
        """Retry the models of the person's latest run, after one has failed."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            if run := seat.latest():
                study.runs.retry(run.id)
            return seat.turn()

    def clock(self, clocking: TimeReport) -> None:
        """Record the active time of a visit to a run, which counts towards pay."""
        with self._open() as (study, invitation):
            ChairProgress(study, invitation).place_in(clocking.run)
            study.sittings.clock(clocking.run, clocking.visit, clocking.seconds)
            bank(study, invitation.pseudonym, self.role)

    def declare(self, declaring: AiHelpDeclaration) -> Turn:
        """Record whether the person used AI help in a finished run."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            seat.place_in(declaring.run)
            if study.runs.get(declaring.run).finished_at:
                study.sittings.declare(declaring.run, declaring.ai_help, declaring.note)
                bank(study, seat.person, self.role)
                if study.is_demo:
                    show_to_panel(study, driver.replay(study, declaring.run))
            return seat.turn()

    def give_up(self, run_id: str) -> Turn:
        """Abandon a run, but only on the person's move: a sent final draft goes to the vote."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            with study.writing():
                if MoveNeeded(seat.place_in(run_id)) == driver.replay(study, run_id).need:
                    study.sittings.give_up(run_id)
            return seat.turn()

    def result(self, run_id: str) -> Turn:
        """Show how an earlier case ended, in full."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            if not (run := next((run for run in seat.results() if run.id == run_id), None)):
                raise InputError("This result is shown once your last case has ended.")
            return seat.turn_in(run)

    def debrief(self, run_id: str) -> Debriefing:
        """Return a run's debrief if it is released, and record that the person has seen it."""
        with self._open() as (study, invitation):
            seat = ChairProgress(study, invitation)
            if run_id not in seat.debriefs():
                raise InputError("This debrief has not been released.")
            study.sittings.debriefed(run_id)
            return debriefing(study, run_id, seat.place_in(run_id))


def _require_readable(study: Study, run_id: str) -> None:
    """Refuse a move that would leave the run waiting for ever on the phrase judge."""
    if study.runs.get(run_id).terms.judge != PHRASES:
        return
    play = driver.replay(study, run_id)
    if isinstance(play.need, RatingsNeeded) and not play.over:
        judge = phrase_judge(study.snapshots.scenario(play.run.scenario_hash))
        try:
            judge.require_readable(play.need.text.body)
        except OtherLanguageError as error:
            raise InputError(f"{error}. It was not sent, and your words are kept.") from error


class _Typing:
    """The store of a person's unsent typing. A slot "run/event" is the move after that event."""

    def __init__(self, study: Study, seat: ChairProgress) -> None:
        self._study, self._seat = study, seat

    def read(self, slot: str) -> Fields:
        return self._study.runs.unsent(*self._locate(slot))

    def write(self, change: Change) -> Iterable[str]:
        study, person = self._study, self._seat.person
        run, place, follows = self._locate(change.slot)
        current, last = study.runs.unsent(run, place, follows), study.runs.last_event(run)
        if follows > last:
            raise InputError("The study's record of your run has not got that far.")
        if follows < last:
            move = study.runs.events(run)[follows].body
            sent = {name: words for name, words in move.items() if isinstance(words, str)}
            study.changes.set_aside(person, change, current | sent)
            return ()
        altered = study.changes.reconcile(person, change, current)
        study.runs.keep_unsent(run, place, follows, current | altered)
        return altered

    def _locate(self, slot: str) -> tuple[str, str, int]:
        """Return a slot's run, the person's seat in it, and the event that the slot follows."""
        found = re.fullmatch(r"(.+)/([0-9]{1,9})", slot)
        if not (found and self._study.runs.has(found[1])):
            raise InputError("The study has no record of the run that this belongs to.")
        if not (place := self._seat.seat_in(found[1])):
            raise InputError("This belongs to a run that is not yours.")
        return found[1], place, int(found[2])
