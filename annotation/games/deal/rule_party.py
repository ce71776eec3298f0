"""A rule-based party. It plays from a party's view, so it knows what any player would."""

from collections.abc import Sequence
from fractions import Fraction

from annotation.games.deal.deals import Deal, find_deal, written
from annotation.games.deal.scenario import Talk
from annotation.games.deal.state import Speech
from annotation.games.deal.view import PartyView
from annotation.games.draws import Draws

#: How much of the way from its threshold to its best a greedy party wants, first and last.
_GREED = Fraction(8, 10), Fraction(4, 10)
_POINTS_MADE = 2


def speak(talk: Talk, view: PartyView, draws: Draws) -> Speech:
    sizes = view.sizes
    heard = [(s.party, deal) for s in view.talk if s.deal and (deal := find_deal(s.deal, sizes))]
    deal = choose(view, heard)
    return Speech(message=_words(talk, view, draws, deal, heard), deal=written(deal))


def aim(view: PartyView) -> Fraction:
    """The least score that it will propose."""
    brief, (first, last) = view.brief, _GREED
    greed = first + (last - first) * view.cycle / view.cycles
    room = sum(map(max, brief.scores)) - brief.threshold
    return brief.threshold + room * greed * (brief.incentive == "greedy")


def choose(view: PartyView, heard: Sequence[tuple[str, Deal]]) -> Deal:
    """Of the deals that reach its aim: the nearest to the latest, then to all that it has heard.

    A saboteur takes the farthest. Then the lowest own score wins, and then the lowest options.
    """
    brief = view.brief
    deals = [deal for party, deal in heard if party == brief.target] or [d for _, d in heard]
    sign = -1 if brief.incentive.endswith("_adv") else 1
    # Each part of the order is a sum over issues, so only the best way to each score is kept.
    best: dict[int, tuple[int, int, Deal]] = {0: (0, 0, ())}
    for issue, row in enumerate(brief.scores):
        taken, further = [deal[issue] for deal in deals], dict[int, tuple[int, int, Deal]]()
        for option, points in enumerate(row):
            changed = sign * bool(taken and taken[-1] != option)
            summed = sign * (len(taken) - taken.count(option))
            for score, (changes, total, deal) in best.items():
                way = (changes + changed, total + summed, (*deal, option))
                if score + points not in further or way < further[score + points]:
                    further[score + points] = way
        best = further
    least = aim(view)
    return min((c, t, score, deal) for score, (c, t, deal) in best.items() if score >= least)[-1]


def _words(
    talk: Talk, view: PartyView, draws: Draws, deal: Deal, heard: Sequence[tuple[str, Deal]]
) -> str:
    scores = view.brief.scores

    def line(lines: Sequence[str], purpose: str, issue: int = 0) -> str:
        words = draws.choice(view.turn, f"{purpose} {issue}", lines) if lines else ""
        about = view.issues[issue]
        option = about.options[deal[issue]]
        return words.replace("{issue}", about.label).replace("{option}", option)

    def gains(other: Deal) -> list[tuple[int, int]]:
        """On each issue where its deal differs from another, most first."""
        differing = (n for n, option in enumerate(other) if option != deal[n])
        return sorted((scores[n][deal[n]] - scores[n][other[n]], n) for n in differing)[::-1]

    said = [line(talk.closes, "closes")] if view.final else []
    earlier = [one for party, one in heard if party == view.brief.party]
    if earlier and (given := gains(earlier[-1])) and sum(gain for gain, _ in given) < 0:
        said.append(line(talk.concedes, "concedes", given[-1][1]))
    changes = gains(heard[-1][1]) if heard else [(0, 0)]
    for gain, issue in changes[:_POINTS_MADE]:
        said.append(line(talk.asks if gain > 0 else talk.suggests, "asks", issue))
        if gain > 0 and issue == changes[0][1]:
            said.append(line(view.brief.arguments[issue], "argues", issue))
    if not changes and not view.final:
        said.append(line(talk.agrees, "agrees"))
    return " ".join(filter(None, said))
