"""A person in a game's seat."""

import secrets
from collections.abc import Mapping
from typing import Any

from pydantic import Field, SerializeAsAny

from annotation import driver
from annotation.desks import bench
from annotation.desks.access import Desk, Role
from annotation.errors import AccessError, InputError
from annotation.games.base import MoveNeeded, RatingsNeeded
from annotation.games.data import Data
from annotation.judges import is_practice_grade
from annotation.judges.phrases.judge import PHRASES, phrase_judge
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.study import Study
from annotation.study.people import Invitation
from annotation.study.runs import Run, Seated, Terms, Unsent
from annotation.waiting import wait


class Turn(Data):
    """All that a seated person's browser is sent."""

    title: str
    practice_judge: bool
    run: str | None = None
    #: The event that the next move must name.
    follows: int = 0
    to_move: bool = False
    finished: bool = False
    #: The judge failed, and waits to be asked again. Only the researcher is told why.
    stalled: bool = False
    view: SerializeAsAny[Data] | None = None
    unsent: Unsent | None = None


class Typing(Data):
    run: str
    follows: int = Field(ge=0, lt=2**31)
    revision: int = Field(ge=0, lt=2**53)
    fields: dict[str, str]


class Sending(Data):
    run: str
    follows: int
    move: Mapping[str, Any]


class SeatDesk(Desk):
    role = Role.CHAIR

    def turn(self) -> Turn:
        """Where the person's latest run stands, after meeting any need that is not theirs."""
        with self._open() as (study, invitation):
            return _turn(study, invitation)

    def begin(self, after: str | None = None) -> Turn:
        """Open a run to follow the finished run `after`, or a first. A repeat changes nothing."""
        with self._open() as (study, invitation):
            with study.writing():
                latest = _latest(study, invitation)
                if latest is None or (latest.id == after and latest.finished_at):
                    loaded = study.snapshots.scenario(str(invitation.scenario))
                    seat = loaded.game.seats(loaded.scenario)[0]
                    terms = Terms(
                        version=secrets.choice(list(loaded.scenario.versions)),
                        seed=secrets.randbelow(2**31),
                        seats={seat: Seated(invitation.pseudonym)},
                        judge=invitation.judge,
                        options={},
                    )
                    driver.open_run(study, loaded, terms)
            return _turn(study, invitation)

    def keep(self, typing: Typing) -> None:
        """Keep text that is not yet sent."""
        with self._open() as (study, invitation):
            seat = _seat(study.runs.get(typing.run), invitation)
            if typing.follows > study.runs.last_event(typing.run):
                raise InputError("The run has not got that far.")
            unsent = Unsent(typing.revision, typing.fields)
            study.runs.keep_unsent(typing.run, seat, typing.follows, unsent)

    def send(self, sending: Sending) -> Turn:
        with self._open() as (study, invitation):
            seat = _seat(study.runs.get(sending.run), invitation)
            driver.submit(study, sending.run, seat, sending.move, sending.follows)
            return _turn(study, invitation)

    def retry(self) -> Turn:
        """Ask the judge again, after it has failed."""
        with self._open() as (study, invitation):
            if run := _latest(study, invitation):
                study.runs.retry(run.id)
            return _turn(study, invitation)


def _latest(study: Study, invitation: Invitation) -> Run | None:
    # By name, so that a new link to an edited scenario still resumes the run in hand.
    name = study.snapshots.scenario(str(invitation.scenario)).scenario.name
    runs = [run for run in study.runs.played_by(invitation.pseudonym) if run.scenario == name]
    return runs[-1] if runs else None


def _seat(run: Run, invitation: Invitation) -> str:
    for seat, seated in run.terms.seats.items():
        if seated.player == invitation.pseudonym:
            return seat
    raise AccessError("This run is someone else's.")


def _show_to_panel(study: Study, run: Run) -> None:
    """In the demo, a visitor can rate what they have just chaired without building a round."""
    with study.writing():
        if not any(entry.run == run.id for entry in study.rounds.sampled()):
            design = Design(
                title="A visitor's run",
                scenario=run.scenario,
                runs=(run.id,),
                minutes=6,
                repeats=0,
                practice=False,
            )
            open_round(study, plan_round(study, design))


def _turn(study: Study, invitation: Invitation) -> Turn:
    run = _latest(study, invitation)
    if run is None:
        title = study.snapshots.scenario(str(invitation.scenario)).scenario.title
        return Turn(title=title, practice_judge=is_practice_grade(invitation.judge))
    loaded = study.snapshots.scenario(run.scenario_hash)
    if run.terms.judge == PHRASES:
        play = wait(driver.advance(study, run.id, judge=phrase_judge(loaded)))
    else:
        # In this order, so that a judge who fails meanwhile is not summoned again unasked.
        sitting = bench.is_sitting(run.id)
        play = driver.replay(study, run.id)
        if isinstance(play.need, RatingsNeeded) and not (sitting or play.run.failure):
            bench.summon(study.path, run.id)
    if play.finished and study.is_demo:
        _show_to_panel(study, play.run)
    seat = _seat(run, invitation)
    return Turn(
        title=loaded.scenario.title,
        practice_judge=is_practice_grade(run.terms.judge),
        run=run.id,
        follows=play.last,
        to_move=play.need == MoveNeeded(seat),
        finished=play.finished,
        stalled=play.run.failure is not None,
        view=play.view(seat),
        unsent=study.runs.unsent(run.id, seat, play.last),
    )
