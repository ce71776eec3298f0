"""Each rater's share of each round: how it is given out, and how far they are with it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from annotation.play.protocol import in_force
from annotation.study import Study
from annotation.study.assignments import Assignment, Fee, RoundWork, Share
from annotation.study.people import Role
from annotation.study.rounds import Round

#: A rater is `waiting` for a round to open, and `closed` out of one that they had not finished.
Stage = Literal["working", "waiting", "closed", "not_needed", "finished"]

#: An audit's need is an estimate, so "about 20 minutes" may grow by this much.
_ABOUT = 1.25
#: Fewer minutes than this are not worth a share of another round.
_LEAST = 2
#: Seconds that are lost in adding up.
_SLACK = 0.01


class _Staged(Protocol):
    @property
    def stage(self) -> Stage: ...


@dataclass(frozen=True)
class RaterProgress:
    """A rater's assignment, with their own work toward it."""

    assignment: Assignment
    work: Mapping[int, RoundWork]
    stage: Stage

    def left(self, number: int) -> Share:
        """Give what is yet to be done of the share of one round."""
        share, work = self.assignment.shares[number], self.work[number]
        seconds = share.seconds - work.expected if share.seconds - work.expected > _SLACK else 0
        items, whole = max(0, share.items - work.items), share.seconds + share.items
        part = (seconds + items) / whole if whole else 0
        return Share(minutes=share.minutes * part, seconds=seconds, items=items)

    @property
    def unmet(self) -> list[int]:
        """The rounds in which some of the share is left."""
        return [number for number in self.assignment.shares if self.left(number).minutes]

    @property
    def minutes(self) -> float:
        """The assignment's size in minutes, as the rater and the researcher are told it."""
        own = self.assignment
        given = sum(share.minutes for share in own.shares.values())
        return max(given, own.minutes or 0) if own.awaited else given

    @property
    def minutes_done(self) -> float:
        """The minutes of the shares that are done, by the assumed times."""
        shares = self.assignment.shares.items()
        return sum(s.minutes - self.left(n).minutes for n, s in shares if self.work[n].items)

    @property
    def minutes_beyond(self) -> float:
        """The minutes of rating done beyond the shares, by the assumed times."""
        beyond = 0.0
        for number, work in self.work.items():
            share = self.assignment.shares.get(number, Share(minutes=0))
            within = share.seconds + work.expected * share.items / max(1, work.items)
            beyond += max(0, work.expected - within)
        return beyond / 60


def progress_of_rater(study: Study, rater: str) -> list[RaterProgress]:
    """Say how far a rater is with each of their assignments, the oldest first."""
    is_open = {one.id for one in study.rounds.open_ones()}
    found = []
    for one in study.assignments.of(Role.RATER, rater):
        work = study.assignments.work(one.id)
        unmet = RaterProgress(one, work, "working").unmet
        stage: Stage = "finished"
        wanted = [number for number in unmet if not one.shares[number].dry]
        if is_open.intersection(wanted):
            stage = "working"
        elif one.awaited or not (one.shares or one.earned):
            stage = "waiting"
        elif unmet:
            stage = "closed" if wanted else "not_needed"
        elif not (one.earned or any(work[number].items for number in one.shares)):
            stage = "not_needed"
        found.append(RaterProgress(one, work, stage))
    return found


def stage_of(assignments: Sequence[_Staged]) -> Stage:
    """Say where a person stands with all their assignments, for the desk and the roster alike."""
    if any(one.stage == "working" for one in assignments):
        return "working"
    return assignments[0].stage if assignments else "waiting"


def in_round(ratings: list[RaterProgress], number: int) -> RaterProgress | None:
    """Pick the latest assignment that has a share of a round."""
    return next((one for one in reversed(ratings) if number in one.assignment.shares), None)


def credit(study: Study, rater: str, number: int, task: str) -> None:
    """Count a task of round `number` toward the assignment that it falls under."""
    own = study.assignments.of(Role.RATER, rater)
    if found := [one for one in own if number in one.shares] or own[:1]:
        study.assignments.credit(found[-1].id, task)


def usual_share(study: Study, round_: Round) -> Share:
    """Return one rater's share of a round: its work divided among the raters it expects."""
    staffing = round_.staffing
    planned = staffing.minutes or float(str((staffing.sampling or {}).get("minutes", 0)))
    if staffing.audit:
        return Share(minutes=planned, seconds=staffing.audit.seconds)
    seconds = [one.seconds for one in study.rounds.entries(round_.id) if one.part != "practice"]
    part = staffing.per_item / staffing.raters
    return Share(minutes=planned or sum(seconds) * part / 60, items=math.ceil(len(seconds) * part))


def ask_a_rater(study: Study, rater: str, fee: Fee) -> Assignment:
    """Draw up a rater's assignment: the open rounds, and the protocol's cases that had none."""
    rounds, frozen = [one for one in study.rounds.all() if one.kind == "sample"], in_force(study)
    minutes = sum(usual_share(study, one).minutes for one in rounds if not one.closed_at)
    if not (frozen and frozen.protocol.raters):
        return Assignment(person=rater, role=Role.RATER, fee=fee, minutes=minutes or None)
    cases = [study.snapshots.scenario(one).scenario.name for one in frozen.case_hashes]
    awaited = [case for case in cases if case not in {one.scenario for one in rounds}]
    planned = frozen.protocol.rater_minutes
    minutes += planned * len(awaited) / len(cases)
    return Assignment(
        person=rater,
        role=Role.RATER,
        fee=fee,
        minutes=minutes or None,
        planned=planned,
        awaited=tuple(awaited),
    )


def allot(study: Study, rater: str | None = None) -> None:
    """Give one rater, or all, their shares of the open rounds, within what they were asked for.

    A finished assignment is never added to.
    """
    raters = [rater] if rater else {one.person for one in study.assignments.of(Role.RATER)}
    for one in (one for person in raters for one in progress_of_rater(study, person)):
        is_open = one.stage != "finished" and not one.assignment.further
        if is_open and (changed := allotted(study, one, one.assignment)) != one.assignment:
            study.assignments.keep(changed)


def allotted(study: Study, rating: RaterProgress, own: Assignment) -> Assignment:
    """Return an assignment with shares of the open rounds added or grown, within its minutes."""
    rounds = [one for one in study.rounds.open_ones() if one.kind == "sample"]
    usual = {one.id: (one.scenario, usual_share(study, one)) for one in rounds}
    shares, awaited = dict(own.shares), own.awaited
    is_begun = any(work.items for work in rating.work.values())
    for number, (scenario, whole) in usual.items():
        had = shares.get(number)
        if had is None:
            # The time that a closed round left unused goes to the next.
            shares |= {n: as_done(rating, n) for n in rating.unmet if n not in usual}
        others = sum(share.minutes for n, share in shares.items() if n != number)
        if own.minutes is not None:
            room = own.minutes * (_ABOUT if had else 1) - others
        else:
            room = 0 if is_begun and not had and rating.stage == "working" else whole.minutes
        part = min(1, room / whole.minutes) if whole.minutes else 0
        share = Share(
            minutes=whole.minutes * part,
            seconds=whole.seconds * part,
            items=math.ceil(whole.items * part),
        )
        is_larger = not had or share.seconds > had.seconds or share.items > had.items
        if is_larger and (part == 1 or room >= _LEAST):
            shares[number] = share
        awaited = tuple(name for name in awaited if name != scenario)
    if (own.minutes or 0) - sum(share.minutes for share in shares.values()) < _LEAST and shares:
        awaited = ()
    return own.model_copy(update={"shares": shares, "awaited": awaited})


def as_done(rating: RaterProgress, number: int) -> Share:
    """Return a rater's share of a round, cut down to what has been done of it."""
    share, left = rating.assignment.shares[number], rating.left(number)
    return Share(
        minutes=share.minutes - left.minutes,
        seconds=share.seconds - left.seconds,
        items=share.items - left.items,
    )


def resize(study: Study, rating: RaterProgress, number: int, seconds: float, items: int) -> None:
    """Resize a rater's share to end after so much more work. Its stated minutes stay.

    One that would lose most of its size is not met by that, and stays open in case work comes.
    """
    own, work = rating.assignment, rating.work[number]
    share = own.shares[number]
    size = {"seconds": work.expected + seconds} if share.seconds else {"items": work.items + items}
    is_cut = sum(size.values()) < (share.seconds + share.items) / 2 and not own.further
    _change(study, own, number, {"dry": True} if is_cut else {**size, "dry": False})


def resume(study: Study, rating: RaterProgress, number: int) -> None:
    """Record that a round has work for a share again."""
    _change(study, rating.assignment, number, {"dry": False})


def _change(study: Study, own: Assignment, number: int, update: Mapping[str, float]) -> None:
    """Update the fields of an assignment's share of one round, and store any change."""
    if (changed := own.shares[number].model_copy(update=update)) != own.shares[number]:
        study.assignments.keep(own.model_copy(update={"shares": own.shares | {number: changed}}))
