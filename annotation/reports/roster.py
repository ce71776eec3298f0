"""A row for each person: how far they are, what they are owed, and what holds them up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from annotation.analysis.shortfall import Shortfall
from annotation.core.prose import count, listed
from annotation.people.allowance import Stuck, stuck
from annotation.people.assignments import AssignmentProgress, on_todays_terms, progress_of
from annotation.people.shares import Stage, stage_of
from annotation.questions.wording import dollars
from annotation.study import Study
from annotation.study.assignments import Fee
from annotation.study.people import Invitation, Role

State = Literal[
    "Not opened",
    "Opened",
    "Working",
    "Stuck",
    "Waiting",
    "Done",
    "Done in part",
    "Gave up",
    "Round closed",
    "Not needed",
    "No live link",
]

#: From so many minutes beyond their share, a rater's pay is worth a question.
_BEYOND = 5


@dataclass(frozen=True)
class PayQuery:
    """An open question about a person's pay, with two sums that would settle it."""

    why: str
    in_proportion: float
    in_full: float


@dataclass(frozen=True)
class RosterRow:
    """One person in one role: their invitation links, assignments, progress and pay."""

    person: str
    name: str
    email: str | None
    role: Role
    #: The oldest first. A rater who has only had workbooks has none.
    links: Sequence[Invitation]
    #: With each of their assignments, the oldest first.
    work: Sequence[AssignmentProgress] = ()
    #: Of their last act, if they have begun.
    worked_at: str | None = None
    #: Of a chair: the scenario and the edition of each case.
    cases: Sequence[str] = ()
    stuck: Stuck | None = None
    #: A new link would have other terms than theirs.
    outdated: bool = False

    @property
    def link(self) -> Invitation | None:
        """The person's latest live invitation, or else their latest of any kind."""
        return max(self.links, key=lambda one: (one.state == "live", one.id), default=None)

    @property
    def live(self) -> bool:
        """Whether the person has a link that works, or has never needed one."""
        return not self.link or self.link.state == "live"

    @property
    def invited_at(self) -> str:
        return self.links[0].created_at if self.links else self.work[0].assignment.made_at

    @property
    def opened_at(self) -> str | None:
        return min((one.opened_at for one in self.links if one.opened_at), default=self.worked_at)

    @property
    def seen_at(self) -> str | None:
        times = [self.worked_at, *(one.seen_at for one in self.links)]
        return max(filter(None, times), default=None)

    @property
    def stage(self) -> Stage:
        return stage_of(self.work)

    @property
    def finished(self) -> bool:
        return self.state == "Done"

    @property
    def awaited(self) -> bool:
        """Whether the study is waiting for the person's work, and their link is still live."""
        return self.live and self.stage == "working"

    @property
    def state(self) -> State:
        if self.stage == "finished":
            if not any(one.given_up for one in self.work):
                return "Done"
            return "Done in part" if any(one.done for one in self.work) else "Gave up"
        if self.stage in {"closed", "not_needed"}:
            return "Round closed" if self.stage == "closed" else "Not needed"
        if not self.live:
            return "No live link"
        if self.stuck:
            return "Stuck"
        if self.worked_at:
            return "Working" if self.stage == "working" else "Waiting"
        return "Opened" if self.opened_at else "Not opened"

    @property
    def minutes(self) -> int:
        """The person's active time on all their assignments, in minutes."""
        return round(sum(one.seconds for one in self.work) / 60)

    @property
    def due(self) -> int:
        """The size of all that the person was asked for: a chair's cases, or a rater's minutes."""
        return round(sum(one.due for one in self.work))

    @property
    def fee(self) -> Fee:
        """The person's hourly rate, or else the sum of the fixed fees of all their assignments."""
        first = self.work[0].assignment.fee if self.work else Fee()
        fees = (one.assignment.fee for one in self.work)
        total = sum(fee.dollars for fee in fees if fee.per == "person")
        return first if first.per == "hour" else Fee(dollars=total)

    @property
    def earned(self) -> float:
        return round(sum(one.earned for one in self.work), 2)

    @property
    def owed(self) -> float:
        return round(sum(one.owed for one in self.work), 2)

    @property
    def progress(self) -> str:
        """How much of their work the person has done, in words."""
        if self.role is Role.CHAIR:
            done = sum(one.done for one in self.work)
            given_up = sum(one.given_up for one in self.work)
            return f"{done:.0f} of {count(self.due, 'case')}" + (
                f", {given_up} given up" if given_up else ""
            )
        if not self.due:
            return "Nothing due yet"
        first, *further = self.work
        up_to = "up to " if self.is_provisional else ""
        said = [f"{_percent([first])} of a share of {up_to}{count(round(first.due), 'minute')}"]
        if more := round(sum(one.due for one in further)):
            said.append(f"{_percent(further)} of {more:,} more")
        if beyond := round(sum(one.beyond for one in self.work)):
            said.append(f"{count(beyond, 'minute')} unasked")
        return ", and ".join(said)

    @property
    def is_provisional(self) -> bool:
        """Whether some of the person's minutes wait for a round, which may need fewer."""
        return any(one.assignment.awaited for one in self.work)

    @property
    def question(self) -> PayQuery | None:
        """What the researcher has yet to decide about the person's pay, if anything."""
        unsettled = (one for one in self.work if one.assignment.agreed is None)
        if not (why := next(filter(None, map(self._doubt, unsettled)), None)):
            return None
        fees = [(one, one.assignment.fee.dollars) for one in self.work]
        parts = (max(o.owed, fee * (o.done + o.beyond) / (o.due or 1)) for o, fee in fees)
        return PayQuery(why, round(sum(parts), 2), sum(max(o.owed, fee) for o, fee in fees))

    def _doubt(self, one: AssignmentProgress) -> str | None:
        """Say why an assignment's fixed fee may not be the right pay, or return None if it is."""
        fee = one.assignment.fee
        if fee.per == "hour" or not fee.dollars:
            return None
        if one.earned >= fee.dollars:
            more = f"They rated for about {one.beyond:.0f} minutes beyond their share."
            return more if one.beyond >= _BEYOND else None
        if one.stage == "finished":
            return f"They gave up {count(one.given_up, 'case')} of {one.due:.0f}."
        if one.stage == "not_needed":
            return "The items ran out before they had done half of their share."
        if one.stage == "closed" and (one.done or (self.opened_at and not one.assignment.further)):
            return "The round closed before they had finished."
        return (
            "Their link stopped before they had finished." if one.done and not self.live else None
        )


def _percent(work: Sequence[AssignmentProgress]) -> str:
    """Format the share of work done, rounded down so that only finished work reads 100%."""
    due = sum(one.due for one in work)
    return f"{int(100 * sum(one.done for one in work) / due + 1e-6) if due else 0}%"


def roster(study: Study, role: Role) -> list[RosterRow]:
    """List everyone in a role, in the order of their first invitation."""
    links: dict[str, list[Invitation]] = defaultdict(list)
    for one in study.people.invitations():
        if one.role is role and (one.name != one.pseudonym or not one.revoked):
            links[one.pseudonym].append(one)
    names, emails = study.people.real_names(), study.people.emails()
    for one_asked in study.assignments.of(role):
        if names[one_asked.person] != one_asked.person:
            links.setdefault(one_asked.person, [])
    editions = study.snapshots.editions()
    named = {one.hash: str(editions[one.hash]) for one in study.snapshots.own().values()}
    rows = []
    for person, own in links.items():
        work = progress_of(study, person, role)
        cases = [case for one in work for case in one.assignment.cases]
        rows.append(
            RosterRow(
                person,
                names[person],
                emails.get(person),
                role,
                own,
                work,
                _worked_at(study, person, role),
                [named.get(case) or editions[case].scenario for case in cases],
                next(filter(None, (stuck(study, link) for link in reversed(own))), None),
                any(on_todays_terms(study, one.assignment) != one.assignment for one in work),
            )
        )
    return rows


def _worked_at(study: Study, person: str, role: Role) -> str | None:
    """Return when a person last worked as a chair or a rater, or None if they never have."""
    if role is Role.CHAIR:
        return max((one.seen_at for one in study.sittings.of_person(person)), default=None)
    tasks = study.tasks.of_rater(person) if role is Role.RATER else ()
    return max((task.seen_at for task in tasks if task.answered or task.seconds), default=None)


def due_date(study: Study) -> date | None:
    """Return the earliest due date of the open rounds, if any has one."""
    return min(filter(None, (one.staffing.due for one in study.rounds.open_ones())), default=None)


def fee_in_words(fee: Fee) -> str:
    return f"{dollars(fee.dollars)} {'an hour' if fee.per == 'hour' else 'on finishing'}"


def summary(rows: Sequence[RosterRow]) -> str:
    """Say how a roster stands, and what it waits for from the researcher."""

    def who(named: list[str]) -> str:
        return listed(named) if len(named) < 6 else f"{len(named):,} people"

    said = f"{sum(row.stage == 'finished' for row in rows):,} of {len(rows):,} have finished."
    for words, names in {
        "Stuck: {}.": [row.name for row in rows if row.state == "Stuck"],
        "Not yet opened by {}.": [row.name for row in rows if row.state == "Not opened"],
        "Please decide the pay of {}.": [row.name for row in rows if row.question],
    }.items():
        said += f" {words.format(who(names))}" if names else ""
    return said


def shortfall_in_words(study: Study, found: Shortfall) -> str:
    """Say that a round needs more rating time than was assigned, and whom to ask for it."""
    said = f"Round {found.round.id} needs more than its raters' shares."
    if found.requests:
        asks = listed(
            f"{study.people.name_of(one.person)} for {count(round(one.minutes or 0), 'minute')}"
            for one in found.requests
        )
        cost = f", which would cost {dollars(found.dollars)}" if found.dollars else ""
        said += f" You can ask {asks}{cost}."
    if found.unplaced:
        said += (
            f" About {count(found.unplaced, 'minute')} of it can be given only by a rater who has "
            "not read these texts, so invite another."
        )
    return said
