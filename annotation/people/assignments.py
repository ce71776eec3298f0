"""Make and amend people's assignments, and say what each person has done and is owed.

Progress and pay come from the stored assignment and the person's own work, and from nothing else.
"""

from collections import Counter
from dataclasses import dataclass

from annotation.core.errors import InputError
from annotation.people import shares
from annotation.people.baseline import UNDECLARED, standings_of
from annotation.people.cases import (
    assignment_with,
    first_case,
    name_of,
    planned_cases,
    planned_rooms,
)
from annotation.play.protocol import in_force, read_frozen
from annotation.study import Study
from annotation.study.assignments import Assignment, Fee
from annotation.study.people import Grant, Role


@dataclass(frozen=True)
class AssignmentProgress:
    """How far a person is with one assignment."""

    assignment: Assignment
    stage: shares.Stage
    #: A chair's cases that were played to their end, or a rater's minutes by the assumed times.
    done: float
    due: float
    #: The active time, and whether some of it is assumed since nothing timed it.
    seconds: float
    assumed: bool = False
    given_up: int = 0
    #: A rater's minutes besides their shares.
    beyond: float = 0.0

    @property
    def is_complete(self) -> bool:
        """Whether the assignment is finished with no case given up."""
        return self.stage == "finished" and not self.given_up

    @property
    def earned(self) -> float:
        """The dollars that the terms give, or that earlier terms had given."""
        fee = self.assignment.fee
        times = round(self.seconds / 60) / 60 if fee.per == "hour" else self.is_complete
        return max(round(fee.dollars * times, 2), self.assignment.earned)

    @property
    def owed(self) -> float:
        """The dollars due: what is earned, or what the researcher agreed if that is more."""
        return max(self.earned, self.assignment.agreed or 0)


def fee_on_offer(study: Study, role: Role) -> Fee:
    """Give the fee of a new link: as the researcher last set it, or else the protocol's."""
    if own := study.setting(f"rate/{role}"):
        return Fee.model_validate_json(own)
    if not (frozen := in_force(study)) or role is Role.RESEARCHER:
        return Fee()
    protocol = frozen.protocol
    return Fee(dollars=protocol.chair_fee if role is Role.CHAIR else protocol.rater_fee)


def assign(study: Study, person: str, role: Role, grant: Grant | None = None) -> None:
    """Store what a person is asked to do, unless they have been asked the same before."""
    fee = fee_on_offer(study, role)
    if role is Role.RATER and all(one.further for one in study.assignments.of(role, person)):
        study.assignments.keep(shares.ask_a_rater(study, person, fee))
        shares.allot(study, person)
    elif grant and grant.scenario and not assignment_with(study, person, grant.scenario):
        cases = planned_cases(study, grant.scenario)
        new = tuple(case for case in cases if not assignment_with(study, person, case))
        rooms = planned_rooms(study, grant.scenario)
        study.assignments.keep(
            Assignment(person=person, role=role, fee=fee, cases=new, rooms=rooms)
        )


def progress_of(study: Study, person: str, role: Role) -> list[AssignmentProgress]:
    """Say how far a person is with each of their assignments in a role, the oldest first."""
    if role is Role.RATER:
        return list(map(_rating, shares.progress_of_rater(study, person)))
    return [_chairing(study, one) for one in study.assignments.of(role, person)]


def _rating(one: shares.RaterProgress) -> AssignmentProgress:
    """Convert a rater's state on one assignment into `AssignmentProgress`."""
    work = list(one.work.values())
    return AssignmentProgress(
        one.assignment,
        one.stage,
        one.minutes_done,
        one.minutes,
        sum(each.seconds for each in work),
        any(each.assumed for each in work),
        beyond=one.minutes_beyond,
    )


def _chairing(study: Study, assignment: Assignment) -> AssignmentProgress:
    """Work out a chair's progress. A case ends when given up, or finished and declared."""
    cases = {name_of(study, case) for case in assignment.cases}
    own = [one for one in standings_of(study, assignment.person) if one.run.scenario in cases]
    played, given_up, seconds = 0, 0, 0.0
    for case in cases:
        runs, rooms = [one for one in own if one.run.scenario == case], assignment.rooms
        done = min(
            rooms, sum(bool(s.run.finished_at) and UNDECLARED not in s.reasons for s in runs)
        )
        played += done
        given_up += min(rooms - done, sum(not (s.resumable or s.run.finished_at) for s in runs))
        seconds += sum(one.active_seconds or 0 for one in runs[:rooms])
    asked = len(cases) * assignment.rooms
    stage: shares.Stage = "finished" if played + given_up == asked else "working"
    return AssignmentProgress(assignment, stage, played, asked, seconds, given_up=given_up)


def bank(study: Study, person: str, role: Role) -> None:
    """Record what a person has earned, so that nothing that happens later can take it away."""
    terms = ((one.fee, one.earned) for one in study.assignments.of(role, person))
    if not any(fee.dollars > (earned if fee.per == "person" else 0) for fee, earned in terms):
        return
    with study.writing():
        for one in progress_of(study, person, role):
            if one.earned > one.assignment.earned:
                study.assignments.keep(one.assignment.model_copy(update={"earned": one.earned}))


def on_todays_terms(study: Study, assignment: Assignment) -> Assignment:
    """Give an assignment as a new link would have it. A case that was begun stays in it."""
    if assignment.further:
        return assignment
    terms: dict[str, object] = {"fee": fee_on_offer(study, assignment.role)}
    frozen = in_force(study)
    if frozen and assignment.role is Role.RATER and frozen.protocol.raters:
        terms["planned"] = frozen.protocol.rater_minutes
    elif frozen and _is_planned(study, assignment):
        begun = {run.scenario for run in study.runs.played_by(assignment.person)}
        planned = {name_of(study, case): case for case in frozen.case_hashes}
        kept = {
            name: case if name in begun else planned[name]
            for case in assignment.cases
            if (name := name_of(study, case)) in begun or name in planned
        }
        first = next((planned[name] for name in kept if name in planned), None)
        for case in planned_cases(study, first or first_case(study, frozen, None).hash):
            if not assignment_with(study, assignment.person, case):
                kept.setdefault(name_of(study, case), case)
        terms["cases"] = tuple(kept.values()) or assignment.cases
        runs = Counter(run.scenario for run in study.runs.played_by(assignment.person))
        most = max((runs[name] for name in kept), default=0)
        terms["rooms"] = max(frozen.protocol.rooms_each, min(assignment.rooms, most))
    return assignment.model_copy(update=terms)


def _is_planned(study: Study, assignment: Assignment) -> bool:
    """Say whether a chair's assignment has a case that some frozen protocol has had."""
    frozen = (read_frozen(one.content) for one in study.protocols.all())
    names = {name_of(study, case) for one in frozen for case in one.case_hashes}
    return any(name_of(study, case) in names for case in assignment.cases)


def amend(study: Study, person: str, role: Role) -> bool:
    """Move a person to the current terms, keeping their earnings. Return whether any changed."""
    changed = False
    for one in progress_of(study, person, role):
        old, new = one.assignment, on_todays_terms(study, one.assignment)
        if new == old:
            continue
        changed = True
        if new.planned != old.planned and one.stage != "finished":
            new = _retimed(study, new)
        study.assignments.keep(new.model_copy(update={"earned": one.earned}))
        if new.cases != old.cases and (frozen := in_force(study)):
            names, protocol = {name_of(study, case) for case in old.cases}, frozen.protocol
            options = study.snapshots.scenario(new.cases[0]).resolve_options(protocol.options)
            for link in study.people.invitations(person):
                if link.scenario and name_of(study, link.scenario) in names:
                    judge = protocol.chairs_judge or link.judge
                    grant = Grant(
                        scenario=new.cases[0], judge=judge, options=options, limits=link.limits
                    )
                    study.people.regrant(link.id, grant)
    if changed and role is Role.RATER:
        shares.allot(study, person)
    return changed


def _retimed(study: Study, assignment: Assignment) -> Assignment:
    """Reset a rater's assignment to the protocol's minutes, and allot its unfinished part anew."""
    rating = shares.progress_of_rater(study, assignment.person)[0]
    fresh = shares.ask_a_rater(study, assignment.person, assignment.fee)
    done = {n: shares.as_done(rating, n) for n in assignment.shares if rating.work[n].items}
    update = {"minutes": assignment.planned, "awaited": fresh.awaited, "shares": done}
    return shares.allotted(study, rating, assignment.model_copy(update=update))


def agree_on(study: Study, person: str, role: Role, dollars: float) -> bool:
    """Record the total that the researcher agrees to pay a person. Return whether it changed."""
    own = progress_of(study, person, role)
    if not own:
        raise InputError(f"This person was not invited as a {role}.")
    earned = round(sum(one.earned for one in own), 2)
    if not earned <= dollars <= 1e6:
        raise InputError(f"Give a sum of at least ${earned:,.2f}, which they have earned.")
    # What is added goes where the terms have not given it, so that finishing later adds no more.
    taker = max(own, key=lambda one: one.assignment.fee.dollars - one.earned)
    agreed = [
        one.assignment.model_copy(
            update={"agreed": round(one.earned + (dollars - earned if one is taker else 0), 2)}
        )
        for one in own
    ]
    for one in agreed:
        study.assignments.keep(one)
    return agreed != [one.assignment for one in own]
