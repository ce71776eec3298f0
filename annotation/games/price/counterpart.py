"""The counterpart: a seeded stochastic policy. Its cues set its tone, and never its move."""

from collections.abc import Sequence

from annotation.games.draws import Draws
from annotation.games.price import behaviour
from annotation.games.price.behaviour import BLUR, FIRST_PRICE_NOISE, SENTIMENT_EDGE, Pace
from annotation.games.price.episodes import ROUNDS, ruler_for
from annotation.games.price.scenario import POSTURES, STANCES, Posture, PriceScenario, Sentiment
from annotation.games.price.state import Answer, Bout

#: The cues of the families whose cues tell nothing.
_FIXED: dict[str, tuple[Sentiment, Posture]] = {
    "muted": ("neutral", "hold"),
    "hostile": ("negative", "pressure"),
}


def answer(scenario: PriceScenario, bout: Bout) -> Answer:
    """To the latest offer; or with none, its opening."""
    episode, offers = bout.episode, bout.offers
    family, stance = scenario.families[episode.family], STANCES.index(episode.stance)
    # An opening counts as round 1 in the equations, and has draws of its own.
    draws, key, k, pace = Draws(episode.seed), len(offers), max(1, len(offers)), Pace.of(offers)
    sentiment = _sentiment(family.cues, stance, draws, key)

    def words(lines: Sequence[str], price: float) -> str:
        money = ruler_for(scenario, episode.role, episode.product).shown(price)
        return draws.choice(key, "words", lines).replace("{price}", f"${money:,.2f}")

    if offers:
        surplus = offers[-1] - episode.limit
        chance = behaviour.accept_chance(family, episode.urgency, stance, surplus, k, pace)
        if draws.uniform(key, "accept") < chance:
            message = words(scenario.voice.accepts[sentiment], offers[-1])
            posture = _FIXED.get(family.cues, (None, "concede"))[1]
            return Answer(
                kind="they accepted", sentiment=sentiment, posture=posture, message=message
            )
        if draws.uniform(key, "walk") < behaviour.walk_chance(surplus, k):
            message = words(scenario.voice.leaves[sentiment], offers[-1])
            posture = _FIXED.get(family.cues, (None, "pressure"))[1]
            return Answer(kind="they left", sentiment=sentiment, posture=posture, message=message)
        if k == ROUNDS:
            return Answer(kind="time ran out")
    if (before := bout.standing) is None:
        aim = behaviour.first_price(episode.limit, episode.urgency, stance, episode.reach)
        noise, most = FIRST_PRICE_NOISE, 100.0
    else:
        share = behaviour.concession(family, episode.urgency, stance, pace)
        aim, noise, most = before - share * (before - episode.limit), family.noise, before
    price = round(2 * max(episode.limit, min(most, aim + noise * draws.normal(key, "price")))) / 2
    if family.cues in _FIXED:
        posture = _FIXED[family.cues][1]
    else:
        weights = behaviour.posture_weights(family, episode.limit, stance, k, before, price)
        posture = POSTURES[draws.weighted(key, "posture", weights)]
    message = words(scenario.voice.offers[sentiment][posture], price)
    return Answer(
        kind="counter", price=price, sentiment=sentiment, posture=posture, message=message
    )


def _sentiment(cues: str, stance: int, draws: Draws, key: int) -> Sentiment:
    if cues in _FIXED:
        return _FIXED[cues][0]
    felt = behaviour.warmth(stance) + BLUR[cues][0] * draws.normal(key, "sentiment")
    return "neutral" if abs(felt) <= SENTIMENT_EDGE else "positive" if felt > 0 else "negative"
