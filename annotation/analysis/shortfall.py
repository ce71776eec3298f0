"""What an open round needs beyond its raters' shares, who could give it, and what that costs."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from annotation.analysis.panel import panel_of
from annotation.analysis.scored import scored_runs
from annotation.analysis.verdict import verdicts
from annotation.people import shares
from annotation.rating.audit.asking import next_ask, seconds_left
from annotation.rating.audit.settling import Audit, Case
from annotation.rating.audit.stored import samples
from annotation.study import Study
from annotation.study.assignments import Assignment, Fee, Share
from annotation.study.people import Role
from annotation.study.rounds import Round

#: People are asked for so many minutes at a time.
_STEP = 5
#: One person is asked for so many seconds before another is troubled.
_SITTING = 15 * 60


@dataclass(frozen=True)
class Shortfall:
    """The further rating that an open round needs, as proposed assignments for its raters."""

    round: Round
    #: A further assignment for each rater who has finished and can help. None is stored yet.
    requests: Sequence[Assignment]
    #: The minutes that only a new rater could give.
    unplaced: int

    @property
    def minutes(self) -> int:
        return round(sum(one.minutes or 0 for one in self.requests))

    @property
    def dollars(self) -> float:
        """What the requests would cost, if each took the minutes asked for."""
        hours = ((one.fee, (one.minutes or 0) / 60) for one in self.requests)
        return round(sum(fee.dollars * (n if fee.per == "hour" else 1) for fee, n in hours), 2)


@dataclass(frozen=True)
class _Need:
    """One rating of an item that is still needed, with a test of which raters may give it."""

    item: str
    seconds: float
    is_open_to: Callable[[str], object]


def shortfalls(study: Study) -> list[Shortfall]:
    """Find the open rounds that raters' remaining assignments will not be enough to finish."""
    rounds = [one for one in study.rounds.open_ones() if one.kind == "sample"]
    raters = (
        {one: shares.progress_of_rater(study, one) for one in _reachable(study)} if rounds else {}
    )
    if not any(map(_is_free, raters.values())):
        return []
    found = (_shortfall(study, one, _needs(study, one), raters) for one in rounds)
    return [one for one in found if one.requests or one.unplaced]


def _is_free(own: Sequence[shares.RaterProgress]) -> bool:
    """Say whether a rater has started and has no assigned work left."""
    stage, is_begun = shares.stage_of(own), bool(own[0].assignment.shares)
    return stage in {"finished", "not_needed"} or (stage == "waiting" and is_begun)


def _reachable(study: Study) -> list[str]:
    """List the raters who have a live link, or who have only ever had workbooks."""
    links = [one for one in study.people.invitations() if one.role is Role.RATER]
    dead = {one.pseudonym for one in links} - {o.pseudonym for o in links if o.state == "live"}
    asked = dict.fromkeys(one.person for one in study.assignments.of(Role.RATER))
    return [rater for rater in asked if rater not in dead]


def _needs(study: Study, round_: Round) -> Iterator[_Need]:
    """Yield a round's missing ratings. In an audit: those begun, planned or due for a verdict."""
    if not round_.staffing.audit:
        yield from _unrated(study, round_)
        return
    for audit in (one.audit for one in samples(study) if one.round == round_.id):
        is_for_a_verdict = not (audit.has_room or _is_of_some_players(round_))
        ahead, texts = _for_a_verdict(study) if is_for_a_verdict else (), dict[str, Case]()
        planned = math.inf if audit.has_room else _planned_seconds_left(study, round_)
        for case in (case for case in audit.cases if audit.reading(case).needed):
            is_begun = audit.reading(case).state not in {"unread", "dealt"}
            if case.item not in texts and (planned > 0 or is_begun or case.run in ahead):
                texts[case.item] = case
                planned -= seconds_left(audit, case)
        for item, case in texts.items():
            need = _Need(item, seconds_left(audit, case), partial(_can_read, audit, case))
            yield from ([need] if need.seconds else [])


def _is_of_some_players(round_: Round) -> bool:
    """Say whether a round is for the figures of a few players, and not for the whole study."""
    return bool((round_.staffing.sampling or {}).get("players"))


def _planned_seconds_left(study: Study, round_: Round) -> float:
    staffing, tasks = round_.staffing, study.tasks.of_round(round_.id)
    done = (t for t in tasks if (t.state, t.asking.purpose) == ("done", "independent"))
    each = staffing.audit.seconds if staffing.audit else 0
    return staffing.raters * each - sum(task.expected_seconds for task in done)


def _can_read(audit: Audit, case: Case, rater: str) -> bool:
    return next_ask(audit, case, rater) is not None


def _for_a_verdict(study: Study) -> Collection[str]:
    """Return the runs that raters should yet need to read to clear or fail the judges in play."""
    scored = scored_runs(study)
    found = verdicts(study, scored, panel_of(study, scored))
    unsure = (one for one in found if one.played and one.answer == "open")
    return {run for one in unsure for run in one.order[: one.excess.runs_needed() or 0]}


def _unrated(study: Study, round_: Round) -> Iterator[_Need]:
    """Yield a need for each rating that a sampled round's items still lack."""
    done, had = Counter[str](), defaultdict[str, set[str | None]](set)
    for task in study.tasks.of_round(round_.id):
        if task.asking.purpose == "independent" and task.state in {"done", "skipped"}:
            done[task.item] += task.state == "done"
            had[task.item].add(task.asking.rater)
    for entry in (one for one in study.rounds.entries(round_.id) if one.part != "practice"):
        barred = had[entry.item] | {entry.author}
        need = _Need(entry.item, entry.seconds, lambda rater, barred=barred: rater not in barred)  # type: ignore[misc]
        yield from [need] * (round_.staffing.per_item - done[entry.item])


def _shortfall(
    study: Study,
    round_: Round,
    needs: Iterator[_Need],
    raters: Mapping[str, list[shares.RaterProgress]],
) -> Shortfall:
    """Give each need to a rater whose share has room for it, or else to one who has finished."""
    room: dict[str, float] = {}
    for rater, own in raters.items():
        if (rating := shares.in_round(own, round_.id)) and not _is_free(own):
            room[rater] = rating.left(round_.id).seconds or rating.left(round_.id).items
    free = [rater for rater, own in raters.items() if _is_free(own)]
    asked: dict[str, dict[str, float]] = {rater: {} for rater in raters}
    # Such a round has had no readings yet, and one rater alone could settle no objection.
    unplaced, sitting = 0.0, 1 if _is_of_some_players(round_) else _SITTING
    for need in needs:
        able = [one for one in raters if need.item not in asked[one] and need.is_open_to(one)]
        if taker := max((r for r in able if room.get(r, 0) > 0), key=room.__getitem__, default=""):
            room[taker] -= need.seconds if round_.staffing.audit else 1
            asked[taker][need.item] = 0
        elif loads := {one: sum(asked[one].values()) for one in able if one in free}:
            taker = min(loads, key=lambda one: (loads[one] // sitting, not loads[one]))
            asked[taker][need.item] = need.seconds
        else:
            unplaced += need.seconds
    requests = [_request(round_, raters[one][0], asked[one].values()) for one in free if asked[one]]
    # Raters who are still at work may yet settle what nobody else can.
    is_early = any(shares.stage_of(own) == "working" for own in raters.values())
    return Shortfall(round_, requests, 0 if is_early else _minutes(unplaced))


def _request(round_: Round, first: shares.RaterProgress, needs: Collection[float]) -> Assignment:
    """Draw up a further assignment, at the rate for a minute that the rater's first one had."""
    minutes, own = _minutes(sum(needs)), first.assignment
    size = Share(minutes=minutes, items=len(needs))
    if round_.staffing.audit:
        size = Share(minutes=minutes, seconds=60 * minutes)
    fee = own.fee
    if fee.per == "person":
        fee = Fee(dollars=round(fee.dollars * minutes / max(own.planned or first.minutes, _STEP)))
    return Assignment(
        person=own.person,
        role=Role.RATER,
        fee=fee,
        minutes=minutes,
        shares={round_.id: size},
        further=True,
    )


def _minutes(seconds: float) -> int:
    """Convert seconds to minutes, rounded up to the step in which raters are asked for time."""
    return _STEP * math.ceil(seconds / 60 / _STEP)
