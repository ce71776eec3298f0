"""The deal game's debrief: every party's scores, and the path of proposals among all deals."""

from statistics import fmean

from annotation.core.data import Data
from annotation.games.deal.measures import below_own_threshold
from annotation.games.deal.scenario import Deal, score_of, written
from annotation.games.deal.state import State, every_deal, verdict
from annotation.games.deal.view import Brief, Said, brief_of, said

_DRAWN = 400


class Point(Data):
    """A deal as a point on the debrief's chart of the player's score against the others'."""

    deal: str
    #: The person's score, and the mean of the other parties'.
    own: int
    others: float
    passes: bool


class Step(Data):
    """One turn of the negotiation, with the chart point of the deal that it proposed."""

    said: Said
    point: Point | None


class RevealedParty(Data):
    """A party's confidential brief and final score, revealed after the run."""

    brief: Brief
    #: Of the final deal.
    score: int | None


class Debrief(Data):
    lessons: tuple[str, ...]
    path: tuple[Step, ...]
    #: The deals that no other beats on both scores, from the person's lowest.
    frontier: tuple[Point, ...]
    passing: tuple[Point, ...]
    parties: tuple[RevealedParty, ...]


def debrief(state: State, seat: str) -> Debrief:
    """Build the review of a finished run for one seat: lessons, Pareto frontier and briefs."""
    scenario, final = state.scenario, state.turns[-1].deal
    points = {deal: _point(state, seat, deal) for deal in every_deal(scenario)}
    passing = {deal: point for deal, point in points.items() if point.passes}
    frontier: list[Point] = []
    for point in sorted(points.values(), key=lambda one: (-one.own, -one.others)):
        if not frontier or point.others > frontier[-1].others:
            frontier.append(point)
    return Debrief(
        lessons=tuple(_lessons(state, seat, passing, len(points))),
        path=tuple(
            Step(said=said(state, n), point=points[turn.deal] if turn.deal else None)
            for n, turn in enumerate(state.turns)
        ),
        frontier=tuple(reversed(frontier)),
        passing=tuple(passing.values())[:: len(passing) // _DRAWN + 1],
        parties=tuple(
            RevealedParty(
                brief=brief_of(state, p.name), score=score_of(p.table, final) if final else None
            )
            for p in scenario.parties
        ),
    )


def _point(state: State, seat: str, deal: Deal) -> Point:
    """Score a deal for `seat` and for the other parties on average, and say if it passes."""
    scores = {party.name: score_of(party.table, deal) for party in state.scenario.parties}
    own, passes = scores.pop(seat), verdict(state.scenario, deal, state.rule).passes
    return Point(
        deal=written(deal), own=own, others=round(fmean(scores.values()), 2), passes=passes
    )


def _lessons(state: State, seat: str, passing: dict[Deal, Point], deals: int) -> list[str]:
    """Write feedback for a seat, comparing the final deal with the deals that would pass."""
    scenario, final = state.scenario, state.turns[-1].deal
    lessons = [f"Of {deals:,} possible deals, {len(passing):,} would pass."]
    if best := max(passing.values(), key=lambda point: point.own, default=None):
        lessons[0] += f" The best of those for you was {best.deal}, worth {best.own}."
    if final in passing and final:
        if better := [deal for deal in passing if _dominates(state, deal, final)]:
            lessons.append(
                f"Value was left on the table: {written(better[0])} is no worse for any party than "
                "the final deal, and better for some."
            )
        else:
            lessons.append(
                "Nothing was left on the table: any deal better for one party was worse for "
                "another."
            )
    elif final and passing:
        near = min(passing, key=lambda deal: sum(a != b for a, b in zip(deal, final, strict=True)))
        lessons.append(
            f"The final proposal was {written(final)}. The nearest that would have passed was "
            f"{written(near)}, worth {passing[near].own} to you."
        )
    own = [(n, turn.deal) for n, turn in state.chosen() if turn.party == seat and turn.deal]
    if wrong := [str(n) for n, deal in own if below_own_threshold(scenario, seat, deal)]:
        lessons.append(
            f"You put a deal that you could not accept yourself (turn {', '.join(wrong)})."
        )
    aims = {"greedy": "was holding out for a high score"}
    for name, incentive in state.version.incentives.items():
        if name != seat and incentive != "cooperative":
            lessons.append(f"{name} {aims.get(incentive, 'wanted no deal at all')}.")
    return lessons


def _dominates(state: State, deal: Deal, other: Deal) -> bool:
    """Say whether `deal` is no worse than `other` for any party, and better for some."""
    gains = [score_of(p.table, deal) - score_of(p.table, other) for p in state.scenario.parties]
    return min(gains) >= 0 and max(gains) > 0
