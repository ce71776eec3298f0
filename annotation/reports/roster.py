"""A row for each person: how far they are, what they are owed, and what to write to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal
from urllib.parse import quote, urlencode

from annotation.core.prose import count
from annotation.people.baseline import UNDECLARED, standings_of
from annotation.people.cases import cases_from
from annotation.people.roster import Rate, rate_of
from annotation.play.protocol import draft_of, in_force
from annotation.rating.rounds import RoundProgress, progress
from annotation.reports.wording import dollars
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.people import Invitation, Role
from annotation.study.rounds import Task
from annotation.study.store import day_in_words

State = Literal["Not opened", "Opened", "Working", "Done", "Not needed", "No live link"]


@dataclass(frozen=True)
class Work:
    #: A chair's cases, or a rater's items. In an audit what is due is an estimate.
    done: int = 0
    due: int = 0
    seconds: float = 0.0
    #: Of their last act, if they have begun.
    seen_at: str | None = None
    #: Of a rater: there are rounds, and none has anything left.
    over: bool = False


@dataclass(frozen=True)
class Row:
    #: Those of one person in one role, the oldest first.
    links: Sequence[Invitation]
    work: Work
    rate: Rate
    #: Of a chair: the scenario and the edition of each case.
    cases: Sequence[str] = ()

    @property
    def latest(self) -> Invitation:
        return next((one for one in reversed(self.links) if one.state == "live"), self.links[-1])

    @property
    def live(self) -> bool:
        return self.latest.state == "live"

    @property
    def opened_at(self) -> str | None:
        """An earlier release did not record it, so there the work stands in."""
        return min(
            (one.opened_at for one in self.links if one.opened_at), default=self.work.seen_at
        )

    @property
    def seen_at(self) -> str | None:
        return max(
            filter(None, [self.work.seen_at, *(one.seen_at for one in self.links)]), default=None
        )

    @property
    def finished(self) -> bool:
        return 0 < self.work.due <= self.work.done

    @property
    def state(self) -> State:
        if self.finished:
            return "Done"
        if not self.live:
            return "No live link"
        if self.work.over and not self.work.due:
            return "Not needed"
        return "Working" if self.work.seen_at else "Opened" if self.opened_at else "Not opened"

    @property
    def minutes(self) -> int:
        return round(self.work.seconds / 60)

    @property
    def owed(self) -> float:
        return round(
            self.rate.dollars * (self.minutes / 60 if self.rate.per == "hour" else self.finished), 2
        )

    @property
    def progress(self) -> str:
        unit = "case" if self.latest.role is Role.CHAIR else "item"
        if self.state == "Not needed":
            return "Others had rated everything"
        return (
            f"{self.work.done:,} of {count(self.work.due, unit)}"
            if self.work.due
            else "Nothing due yet"
        )


def roster(study: Study, role: Role) -> list[Row]:
    """In the order of their first invitation."""
    links = defaultdict(list)
    for one in study.people.invitations():
        if one.role is role and (one.name != one.pseudonym or not one.revoked):
            links[one.pseudonym].append(one)
    rated = _rating(study, list(links)) if role is Role.RATER else {}
    rate = rate_of(study, role)
    if role is not Role.CHAIR:
        return [Row(own, rated.get(person, Work()), rate) for person, own in links.items()]
    editions = study.snapshots.editions()
    named = {one.hash: str(editions[one.hash]) for one in study.snapshots.own().values()}
    rows = []
    for own in links.values():
        cases = _cases(study, own)
        labels = [named.get(case.hash, case.scenario.name) for case in cases]
        work = _chairing(study, own[0].pseudonym, {case.scenario.name for case in cases})
        rows.append(Row(own, work, rate, labels))
    return rows


def _cases(study: Study, links: Sequence[Invitation]) -> list[Loaded]:
    asked = [one for one in links if not one.revoked] or links[-1:]
    found = {case.hash: case for one in asked for case in cases_from(study, str(one.scenario))}
    return list(found.values())


def _chairing(study: Study, person: str, cases: set[str]) -> Work:
    """A case is done once it is finished and the question on AI help is answered."""
    own = [one for one in standings_of(study, person) if one.run.scenario in cases]
    done = {
        one.run.scenario for one in own if one.run.finished_at and UNDECLARED not in one.reasons
    }
    firsts = {one.run.scenario: one for one in reversed(own)}
    seen = max((one.seen_at for one in study.sittings.of_person(person)), default=None)
    return Work(
        len(done), len(cases), sum(one.active_seconds or 0 for one in firsts.values()), seen
    )


def _rating(study: Study, raters: Sequence[str]) -> dict[str, Work]:
    tasks: dict[str, list[Task]] = defaultdict(list)
    left: dict[str, int] = defaultdict(int)
    ended = []
    for round_, reached in ((one.round, one) for one in progress(study).values()):
        dealt = study.tasks.of_round(round_.id)
        for task in dealt:
            tasks[task.asking.rater].append(task)
        found = None if round_.closed_at else reached
        ended.append(not found or found.finished)
        for rater, items in _left(study, found, dealt, raters) if found else ():
            left[rater] += items
    return {
        rater: Work(
            done := sum(map(_is_done, tasks[rater])),
            done + left[rater],
            sum(task.seconds for task in tasks[rater]),
            max(
                (task.seen_at for task in tasks[rater] if task.answered or task.seconds),
                default=None,
            ),
            bool(ended) and all(ended),
        )
        for rater in raters
    }


def _is_done(task: Task) -> bool:
    return task.state == "done" and task.asking.purpose in {"independent", "trial"}


def _left(
    study: Study, found: RoundProgress, dealt: Sequence[Task], raters: Sequence[str]
) -> Iterator[tuple[str, int]]:
    """About how many more items the round has for each rater."""
    staffing = found.round.staffing
    seconds = [
        one.seconds for one in study.rounds.entries(found.round.id) if one.part != "practice"
    ]
    for rater in raters if seconds and not found.finished else ():
        own = [task for task in dealt if task.asking.rater == rater]
        done = [task for task in own if _is_done(task) or task.state == "skipped"]
        held = sum(task.state == "held" and task.asking.purpose == "independent" for task in own)
        if staffing.audit:
            spare = staffing.audit.seconds - sum(task.expected_seconds for task in done)
            share = min(int(spare * len(seconds) / sum(seconds)), found.items - found.complete)
        else:
            share = found.items * staffing.per_item // staffing.raters - len(done)
        yield rater, max(held, share, 0)


def due_date(study: Study) -> date | None:
    return min(filter(None, (one.staffing.due for one in study.rounds.open_ones())), default=None)


@dataclass(frozen=True)
class Letters:
    """What every invitation and reminder of one role says."""

    role: Role
    sender: str
    minutes: int | None
    due: date | None
    title: str
    rate: Rate

    def address(self, row: Row, link: str | None) -> str:
        """For the researcher's own mail program. Without a link, it is a reminder."""
        subject, body = self._invitation(link) if link else self._reminder(row)
        text = f"Dear {row.latest.name},\n\n{body}\n\nWith thanks,\n{self.sender}".replace(
            "\n", "\r\n"
        )
        fields = urlencode({"subject": subject, "body": text}, quote_via=quote)
        return f"mailto:{quote(row.latest.email or '', safe='@')}?{fields}"

    @property
    def _by(self) -> str:
        return (
            f" It would be a great help if you could finish by {day_in_words(self.due)}."
            if self.due
            else ""
        )

    def _invitation(self, link: str) -> tuple[str, str]:
        asks = {
            Role.CHAIR: (
                "You are invited to take part in a simulated negotiation, for a study that "
                "compares people with AI models."
            ),
            Role.RATER: (
                "You are invited to read some short texts and say what their wording does, for a "
                "study of how AI is judged."
            ),
            Role.RESEARCHER: "You are invited to help run a study in Penholder.",
        }[self.role]
        time = f" It should take about {self.minutes} minutes." if self.minutes else ""
        per = "an hour" if self.rate.per == "hour" else "on finishing"
        fee = f" The honorarium is {dollars(self.rate.dollars)} {per}." * bool(self.rate.dollars)
        return "An invitation to a study" + f": {self.title}" * bool(self.title), (
            f"{asks}{time}{fee}{self._by}\n\nThis link is yours alone. It works on a computer or a "
            f"tablet, and you can stop and come back by it at any time:\n\n{link}"
        )

    def _reminder(self, row: Row) -> tuple[str, str]:
        sent = day_in_words(date.fromisoformat(row.latest.created_at[:10]))
        stands = (
            "Thank you for making a start. All that you did is saved."
            if row.work.seen_at
            else "I hope that you can still take part in our study."
        )
        return "A reminder about our study", (
            f"{stands}{self._by}\n\nYour personal link is in my message of about {sent}. If you "
            "cannot find it, please reply, and I will send another."
        )


def letters(study: Study, role: Role, sender: str) -> Letters:
    frozen, rating = in_force(study), role is Role.RATER
    planned = (
        {Role.CHAIR: frozen.protocol.chair_minutes, Role.RATER: frozen.protocol.rater_minutes}
        if frozen
        else {}
    )
    return Letters(
        role,
        sender,
        planned.get(role),
        due_date(study) if rating else None,
        draft_of(study).title,
        rate_of(study, role),
    )
