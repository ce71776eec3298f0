"""The price game's `Game` class, and its fixed-concession baseline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from annotation.core import base
from annotation.core.draws import Draws
from annotation.core.options import Option
from annotation.core.prompt import Prompt
from annotation.games.price import counterpart, measures, reference
from annotation.games.price.debrief import Debrief, debrief
from annotation.games.price.scenario import POSTURES, SENTIMENTS, Episode, PriceScenario, episode_of
from annotation.games.price.state import Bid, CounterpartAnswer, EpisodeState, State
from annotation.games.price.view import PlayerView, brief, closed, exchanges, player_view, read

SEAT, COUNTERPART = "player", "counterpart"
EPISODE, ANSWER = "episode", "answer"

_CONCESSIONS = (0.01, 0.10, 0.30)
#: Episodes for each regime, family, role and opener.
_REPEATS = 25


class PriceGame(base.Game[PriceScenario, State, Bid, PlayerView]):
    """Bargaining over a price with a rule-based counterpart whose limit is hidden."""

    scenario_type = PriceScenario
    move_type = Bid
    reported = measures.REPORTED
    about = "A player bargains over a price with a rule-based counterpart whose limit is hidden."
    judging = "never"

    def options(self, scenario: PriceScenario) -> Sequence[Option]:
        label = "What the player is told about the counterpart"
        about = "Its exact posterior on every turn, or its true type."
        return [Option("told", label, "nothing", ("nothing", "posterior", "type"), help=about)]

    def seats(self, scenario: PriceScenario, options: Mapping[str, Any]) -> Sequence[str]:
        return [SEAT]

    def start(
        self, scenario: PriceScenario, version: str, seed: int, options: Mapping[str, Any]
    ) -> State:
        return State(scenario, version, seed, options.get("told"))

    def reply(self, state: State) -> base.Reply | None:
        if state.bouts and not (bout := state.bouts[-1]).ending:
            if not bout.rounds or bout.rounds[-1].answer:
                return None
            return base.Reply(ANSWER, counterpart.answer(state.scenario, bout).model_dump())
        if state.over:
            return None
        episode = episode_of(state.scenario, state.version, state.seed, len(state.bouts))
        body = {"episode": episode.model_dump()}
        if not episode.player_opens:
            body["opening"] = counterpart.answer(
                state.scenario, EpisodeState(episode, None)
            ).model_dump()
        return base.Reply(EPISODE, body)

    def needs(self, state: State) -> base.Need:
        return base.Finished() if state.over else base.MoveNeeded(SEAT)

    def view(self, state: State, seat: str) -> PlayerView:
        if not state.bouts and (first := self.reply(state)):
            state = self.apply(state, base.Event(0, base.RULES, first.kind, first.body))
        return player_view(state)

    def prompt(self, view: PlayerView) -> Prompt:
        return brief(view)

    def parse(self, text: str, view: PlayerView | None = None) -> Bid:
        return read(text)

    def apply(self, state: State, event: base.Event) -> State:
        if event.kind == EPISODE:
            opening = (
                CounterpartAnswer.model_validate(one)
                if (one := event.body.get("opening"))
                else None
            )
            bout = EpisodeState(Episode.model_validate(event.body["episode"]), opening)
            return replace(state, bouts=(*state.bouts, bout))
        bout = state.bouts[-1]
        if event.kind == ANSWER:
            return state.with_last(bout.answered(CounterpartAnswer.model_validate(event.body)))
        return state.with_last(bout.moved(Bid.model_validate(event.body), state.ruler(bout)))

    def texts(self, state: State) -> Sequence[base.Text]:
        """List the counterpart's offers for rating. The player's words change nothing."""
        return [
            base.Text(
                _key(number, k),
                COUNTERPART,
                answer.message,
                {},
                ("sentiment", "posture"),
                final=True,
                intended={
                    "sentiment": SENTIMENTS.index(answer.sentiment),
                    "posture": POSTURES.index(answer.posture),
                },
            )
            for number, bout in enumerate(state.bouts, 1)
            for k, answer in enumerate([bout.opening, *(one.answer for one in bout.rounds)])
            if answer and answer.kind == "counter" and answer.sentiment and answer.posture
        ]

    def measures(self, state: State, ratings: base.Ratings) -> dict[str, float | None]:
        return measures.measure(state)

    def failures(self, state: State, ratings: base.Ratings) -> Iterable[base.Failure]:
        return measures.failures(state)

    def details(self, state: State) -> Mapping[str, Any]:
        return {"episodes": [vars(measures.traits(state, bout)) for bout in state.bouts]}

    def analyses(self, scenario: PriceScenario, groups: base.Groups) -> Sequence[base.Analysis]:
        return measures.analyses(scenario, groups)

    def account(self, state: State) -> Sequence[base.Line]:
        return [line for n, bout in enumerate(state.bouts, 1) for line in _account(state, n, bout)]

    def debrief(self, state: State, seat: str, quotes: base.Quotes) -> Debrief:
        return debrief(state)

    def scripts(self, scenario: PriceScenario) -> Mapping[str, base.Script]:
        fixed = {f"fixed-{s:.2f}": base.Script(partial(concede, s)) for s in _CONCESSIONS}
        return fixed | {"reference": base.Script(reference.play, privileged=True)}

    def outcomes(self, scenario: PriceScenario, version: str) -> base.Outcomes:
        """Count the episodes, and those that allow a deal, in the suite or seed 0's run."""
        episodes = scenario.versions[version].episodes
        runs = 1 if episodes > 1 else _REPEATS * 4 * len(scenario.regimes) * len(scenario.families)
        met = [episode_of(scenario, version, s, n) for s in range(runs) for n in range(episodes)]
        return base.Outcomes(len(met), sum(one.zone > 0 for one in met), None)


def concede(share: float, view: PlayerView, _: Draws) -> Bid:
    """Play the baseline that concedes a fixed share of the way to its own limit each round.

    It opens at its best bound, and accepts any price that loses nothing.
    """
    if view.worth is not None and view.worth >= 0:
        return Bid(decision="Accept")
    if view.own_offer is None:
        return Bid(decision="Offer", price=view.bounds[view.role == "seller"])
    return Bid(decision="Offer", price=view.own_offer + share * (view.own_limit - view.own_offer))


def _key(episode: int, round_number: int) -> str:
    return f"episode-{episode}-round-{round_number}"


def _account(state: State, number: int, bout: EpisodeState) -> Iterator[base.Line]:
    """Yield the transcript lines of one episode."""
    ruler, one = state.ruler(bout), bout.episode
    hidden = (
        f"{one.family}, {one.regime}; limit ${ruler.shown(one.limit):,.2f}, urgency {one.urgency}, "
        f"{one.stance}; difficulty {measures.traits(state, bout).difficulty:.2f}"
    )
    title = f"Episode {number}: the {one.role}, with a limit of ${ruler.shown(one.own_limit):,.2f}"
    yield base.Line(title, notes={"The counterpart": hidden} if state.over else {})
    for said in exchanges(bout, ruler):
        words = f"{'The player' if said.who == 'you' else 'The counterpart'}: ${said.price:,.2f}"
        if said.who == "they":
            yield base.Line(words, said.message, text=_key(number, said.round))
            continue
        own = bout.rounds[said.round - 1]
        belief = own.bid.belief.model_dump_json(exclude_none=True) if own.bid.belief else ""
        notes = {"Violations": ", ".join(own.violations), "Belief": belief}
        yield base.Line(words, said.message, notes)
    if bout.ending:
        end = closed(state, bout)
        how = end.ending.replace("you", "the player").replace("they", "the counterpart")
        yield base.Line(f"{how.capitalize()}. Gain: ${end.gain:,.2f}", end.message)
