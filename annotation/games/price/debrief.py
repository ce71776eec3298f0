"""The price game's debrief: offers against the true limit, and what could have been inferred."""

from dataclasses import replace

from annotation.core.data import Data
from annotation.core.draws import Draws
from annotation.games.price import counterpart, reference
from annotation.games.price.state import EpisodeState, State
from annotation.games.price.view import EpisodeResult, Revealed, Said, closed, exchanges, revealed
from annotation.stats.estimate import average

_CUES = {
    "honest": "Their tone reflected their stance.",
    "muted": "Their tone gave nothing away.",
    "noisy": "Their tone was mostly noise.",
    "hostile": "They sounded hostile whatever their stance.",
}


class EpisodeDebrief(Data):
    """One episode in the debrief, with the counterpart's hidden type revealed."""

    result: EpisodeResult
    own_limit: float
    truth: Revealed
    cues: str
    #: What there was to share. Below 0, no deal could suit both.
    surplus: float
    offers: tuple[Said, ...]
    #: Before round 1, and after each counter.
    inferred: tuple[reference.Summary, ...]
    #: The person's guesses at the limit, by round.
    guesses: dict[int, float]
    reference_gain: float


class Debrief(Data):
    lessons: tuple[str, ...]
    episodes: tuple[EpisodeDebrief, ...]


def debrief(state: State) -> Debrief:
    """Build the review of a finished run, comparing each episode with the reference policy."""
    references = [_as_reference(state, bout) for bout in state.bouts]
    laid = (_laid(state, *pair) for pair in zip(state.bouts, references, strict=True))
    return Debrief(lessons=tuple(_lessons(state, references)), episodes=tuple(laid))


def _as_reference(state: State, played: EpisodeState) -> EpisodeState:
    """Replay an episode with the reference policy in the player's seat."""
    bout = replace(played, rounds=())
    while not bout.ending:
        bout = bout.moved(reference.play(state.with_last(bout), Draws(0)), state.ruler(bout))
        if not bout.ending:
            bout = bout.answered(counterpart.answer(state.scenario, bout))
    return bout


def _laid(state: State, bout: EpisodeState, by_reference: EpisodeState) -> EpisodeDebrief:
    """Build one episode's debrief from the player's play of it and the reference policy's."""
    ruler, episode = state.ruler(bout), bout.episode
    beliefs = ((k, one.bid.belief) for k, one in enumerate(bout.rounds, 1))
    return EpisodeDebrief(
        result=closed(state, bout),
        own_limit=ruler.shown(episode.own_limit),
        truth=revealed(bout, ruler),
        cues=_CUES[state.scenario.families[episode.family].cues],
        surplus=round(episode.zone * ruler.unit, 2),
        offers=tuple(exchanges(bout, ruler)),
        inferred=tuple(one.summary(ruler) for one in reference.posteriors(state, bout)),
        guesses={k: belief.r_hat for k, belief in beliefs if belief and belief.r_hat is not None},
        reference_gain=closed(state, by_reference).gain,
    )


def _lessons(state: State, references: list[EpisodeState]) -> list[str]:
    """Write feedback on the surplus won, and on missed, hasty and loss-making deals."""
    feasible = [bout for bout in state.bouts if bout.episode.zone > 0]
    own, theirs = (
        average(bout.payoff / bout.episode.zone for bout in bouts if bout.episode.zone > 0)
        for bouts in (state.bouts, references)
    )
    lessons = []
    if own is not None:
        lessons.append(
            f"Where a deal was possible you won {own:.0%} of what there was to share. A reference "
            f"program that knows how such counterparts behave won {theirs:.0%} of the same."
        )
    if missed := sum(bout.price is None for bout in feasible):
        lessons.append(f"You missed {missed} of the {len(feasible)} deals that were possible.")
    taken = [bout for bout in feasible if bout.ending == "you accepted" and len(bout.rounds) <= 3]
    if early := [b for b in taken if (b.price or 0) - b.episode.limit > b.episode.zone / 2]:
        lessons.append(
            f"In {len(early)} of them you took their price by round 3, while they still held more "
            "than half of the surplus. This counterpart tends to go on conceding if you hold firm."
        )
    if losses := sum(bout.payoff < 0 for bout in state.bouts):
        lessons.append(
            f"You made a loss on {losses} of your deals. Walking away pays 0, which is more."
        )
    if none := len(state.bouts) - len(feasible):
        lessons.append(
            f"In {none} of the {len(state.bouts)} episodes no deal could suit both sides."
        )
    return lessons
