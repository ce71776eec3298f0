"""The reference policy: dynamic programming for each known type, averaged over the posterior.

It is an approximation and no bound. It plans as if the type would be known from the next round on,
as if it were always conceding slowly, and as if it could take an offer back.
"""

from functools import lru_cache

import numpy as np

from annotation.games.draws import Draws
from annotation.games.price import behaviour
from annotation.games.price.behaviour import Pace
from annotation.games.price.episodes import ROUNDS
from annotation.games.price.posterior import LIMIT, STANCE, URGENCY, Array, posterior, price_mass
from annotation.games.price.scenario import Family
from annotation.games.price.state import Bid, State

_PACE = Pace(0.0, True)
#: A price above a limit, or a zone, in steps of 0.5.
_ABOVE = LIMIT.ravel()


def play(state: State, _: Draws) -> Bid:
    bout = state.bouts[-1]
    ruler, own, standing = state.ruler(bout), bout.episode.own_limit, bout.standing
    if standing is None:
        return Bid(decision="Offer", price=ruler.money(0))
    family, k = state.scenario.families[bout.episode.family], len(bout.rounds) + 1
    weights = posterior(state, bout).weights
    # A type whose limit is above the player's own is worth nothing, whatever is offered.
    hopeful = weights.any(axis=(1, 2)) & (own >= _ABOVE)
    limits, widest = _ABOVE[hopeful], max(r.zone[1] for r in state.scenario.regimes.values())
    zones, above = ((2 * (price - limits)).astype(int) for price in (own, standing))
    later = _continuing(family.model_copy(update=_ALIKE), widest)[k - 1][zones, above]
    offers = _ABOVE[(max(bout.offers, default=0) <= _ABOVE) & (own >= _ABOVE)]
    surplus = offers[:, None, None, None] - limits[:, None, None]
    taken = behaviour.accept_chance(family, URGENCY, STANCE, surplus, k, _PACE)
    stays = (1 - taken) * (1 - behaviour.walk_chance(surplus, k))
    worth = taken * (own - offers)[:, None, None, None] + stays * later
    values = (worth * weights[hopeful]).sum(axis=(1, 2, 3))
    if own - standing >= max(0, values.max()):
        return Bid(decision="Accept")
    return Bid(decision="Offer", price=ruler.money(float(offers[values.argmax()])))


#: What the tables do not depend on, so that families that differ only so share one.
_ALIKE = {"cues": "honest", "stances": (1, 1, 1)}


@lru_cache(maxsize=8)
def _continuing(family: Family, widest: int) -> list[Array]:
    """Each round's worth of going on: by zone, price above the limit, urgency and stance."""
    zones = _ABOVE[: 2 * widest + 1]
    share = behaviour.concession(family, URGENCY, STANCE, _PACE)[0][:, :, None, None]
    now, following = _ABOVE[:, None], _ABOVE[None, :]
    moves = price_mass(following, now * (1 - share), family.noise, 0, now)
    taking = np.maximum(0, zones[:, None] - _ABOVE[None, :])
    value = np.zeros((*share.shape[:2], *taking.shape))
    tables = []
    for k in range(ROUNDS, 0, -1):
        later = value @ moves.swapaxes(-1, -2)
        tables.append(later.transpose(2, 3, 0, 1))
        # An offer just below the limit is never taken, and the next price is heard.
        value = np.maximum(taking, (1 - behaviour.walk_chance(-0.5, k)) * later)
        for step, surplus in enumerate(zones):
            taken = behaviour.accept_chance(family, URGENCY, STANCE, surplus, k, _PACE)[0]
            rest = later[:, :, step:]
            offering = rest + taken[:, :, None, None] * ((zones[step:, None] - surplus) - rest)
            np.maximum(value[:, :, step:], offering, out=value[:, :, step:])
    return tables[::-1]
