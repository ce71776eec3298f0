"""A person in a game's seat: consent, background, warm-up, the run, and its debrief."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field, StrictBool

from annotation.actions.desk import Desk, Role, Saved, Saving, exchange
from annotation.actions.turns import Seat, Turn
from annotation.core.base import MoveNeeded
from annotation.core.data import Data, Typed
from annotation.core.errors import InputError
from annotation.core.rubric import MAX_COMMENT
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


class Sending(Data):
    run: str
    follows: int
    move: Mapping[str, Any]
    #: Of the typing that the move was made from, if any.
    revision: str | None = None


class Clocking(Data):
    """The active time of one opening of the page, so far."""

    run: str
    visit: str = Field(min_length=1, max_length=64)
    seconds: float = Field(ge=0, le=604_800)


class Declaring(Data):
    run: str
    ai_help: AiHelp
    note: Typed = Field(default="", max_length=MAX_COMMENT)


class Publishing(Data):
    allowed: StrictBool


class SeatDesk(Desk):
    role = Role.CHAIR

    def game(self) -> str:
        with self._open() as (study, invitation):
            return Seat(study, invitation).game

    def turn(self) -> Turn:
        """Where the person stands, after meeting any need of their run that is not theirs."""
        with self._open() as (study, invitation):
            return Seat(study, invitation).turn()

    def consent(self, text: str) -> Turn:
        with self._open() as (study, invitation):
            agree(study, invitation.pseudonym, self.role, text)
            return Seat(study, invitation).turn()

    def describe(self, background: Background) -> Turn:
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            if not (seat.consent_due or seat.admitted):
                study.sittings.describe(seat.person, background)
            return seat.turn()

    def publish(self, choice: Publishing) -> Turn:
        """Store whether what the person wrote may be published. They may change it at any time."""
        with self._open() as (study, invitation):
            publication.choose(study, invitation.pseudonym, allowed=choice.allowed)
            return Seat(study, invitation).turn()

    def warm_up(self) -> Turn:
        """Open the warm-up, if the person has had no run yet. A repeat changes nothing."""
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            with study.writing():
                if seat.admitted and not seat.latest() and (loaded := seat.warm_up_scenario()):
                    version = next(iter(loaded.scenario.versions))
                    driver.open_run(study, loaded, seat.terms(loaded, version, 0, warm_up=True))
            return seat.turn()

    def begin(self, after: str | None = None) -> Turn:
        """Open a first run, or one to follow the ended run `after`. A repeat changes nothing."""
        with self._open() as (study, invitation):
            with study.writing():
                seat = Seat(study, invitation)
                runs = seat.runs()
                is_due = not runs or (runs[-1].id == after and seat.ended(runs[-1]))
                if seat.admitted and is_due and seat.affordable:
                    seat.open_run()
            return seat.turn()

    def save(self, saving: Saving[Change]) -> Saved:
        """Keep what is typed towards a move."""
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            saved = exchange(study, seat.person, saving, _Typing(study, seat))
            return saved.model_copy(update={"progress": seat.progress()})

    def send(self, sending: Sending) -> Turn:
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            with study.writing():
                place, sitting = seat.place_in(sending.run), seat.sitting(sending.run)
                if sitting and sitting.gave_up_at:
                    raise InputError("This run was given up, so nothing more can be sent.")
                sent = driver.submit(study, sending.run, place, sending.move, sending.follows)
                slot = f"{sending.run}/{sending.follows}"
                if sent and study.changes.revisions(seat.person).get(slot) != sending.revision:
                    raise InputError(CHANGED_ELSEWHERE)
            return seat.turn()

    def retry(self) -> Turn:
        """Ask the judge again, after it has failed."""
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            if run := seat.latest():
                study.runs.retry(run.id)
            return seat.turn()

    def clock(self, clocking: Clocking) -> None:
        with self._open() as (study, invitation):
            Seat(study, invitation).place_in(clocking.run)
            study.sittings.clock(clocking.run, clocking.visit, clocking.seconds)
            bank(study, invitation.pseudonym, self.role)

    def declare(self, declaring: Declaring) -> Turn:
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            seat.place_in(declaring.run)
            if study.runs.get(declaring.run).finished_at:
                study.sittings.declare(declaring.run, declaring.ai_help, declaring.note)
                bank(study, seat.person, self.role)
                if study.is_demo:
                    show_to_panel(study, driver.replay(study, declaring.run))
            return seat.turn()

    def give_up(self, run_id: str) -> Turn:
        """Only while it is the person's move: a final draft that is sent goes to the vote."""
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            with study.writing():
                if MoveNeeded(seat.place_in(run_id)) == driver.replay(study, run_id).need:
                    study.sittings.give_up(run_id)
            return seat.turn()

    def result(self, run_id: str) -> Turn:
        """Show how an earlier case ended, in full."""
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            if not (run := next((run for run in seat.results() if run.id == run_id), None)):
                raise InputError("This result is shown once your last case has ended.")
            return seat.turn_in(run)

    def debrief(self, run_id: str) -> Debriefing:
        with self._open() as (study, invitation):
            seat = Seat(study, invitation)
            if run_id not in seat.debriefs():
                raise InputError("This debrief has not been released.")
            study.sittings.debriefed(run_id)
            return debriefing(study, run_id, seat.place_in(run_id))


class _Typing:
    """One person's slots, "run/event": what they type towards the move that follows that event."""

    def __init__(self, study: Study, seat: Seat) -> None:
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
        found = re.fullmatch(r"(.+)/([0-9]{1,9})", slot)
        if not (found and self._study.runs.has(found[1])):
            raise InputError("The study has no record of the run that this belongs to.")
        if not (place := self._seat.seat_in(found[1])):
            raise InputError("This belongs to a run that is not yours.")
        return found[1], place, int(found[2])
