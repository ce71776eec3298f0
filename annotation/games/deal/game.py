"""The deal game's `Game` class, and a rule-based party that knows only what any player would."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, get_args

from annotation.core import base
from annotation.core.data import Mistake
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.core.options import OTHERS, Option
from annotation.core.prompt import Prompt
from annotation.games.deal import measures
from annotation.games.deal.debrief import Debrief, debrief
from annotation.games.deal.scenario import (
    ALL,
    Deal,
    DealScenario,
    Incentive,
    Talk,
    Version,
    exact_deal,
    find_deal,
    require_target,
    score_of,
    written,
)
from annotation.games.deal.state import RULES, Speech, State, Turn, count_deals, speaking_order
from annotation.games.deal.view import PartyView, brief, parse, party_view

#: How much of the way from its threshold to its best a greedy party wants, first and last.
_GREED = Fraction(8, 10), Fraction(4, 10)
_POINTS_MADE = 2

#: A turn that the rules took: the opening, or a rule-based party's.
SPOKE = "spoke"

_AS_VERSION = "as the version has it"
_GIVEAWAY = re.compile(r"\b(scores?|thresholds?|\d+ points)\b", re.IGNORECASE)


def speak(talk: Talk, view: PartyView, draws: Draws) -> Speech:
    """Make a rule-based party's turn: choose a deal and write a message for it."""
    sizes = view.sizes
    heard = [(s.party, deal) for s in view.talk if s.deal and (deal := find_deal(s.deal, sizes))]
    deal = choose(view, heard)
    return Speech(message=_words(talk, view, draws, deal, heard), deal=written(deal))


def aim(view: PartyView) -> Fraction:
    """Return the lowest own score at which a rule-based party will propose a deal this cycle."""
    brief, (first, last) = view.brief, _GREED
    greed = first + (last - first) * view.cycle / view.cycles
    room = sum(map(max, brief.scores)) - brief.threshold
    return brief.threshold + (room * greed if brief.incentive == "greedy" else Fraction())


def choose(view: PartyView, heard: Sequence[tuple[str, Deal]]) -> Deal:
    """Choose a rule-based party's next deal from those that reach its minimum score.

    It takes the nearest to the latest deal heard, then to all deals heard. A saboteur takes the
    farthest. Then the lowest own score wins, and then the lowest options.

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
            changed = sign if taken and taken[-1] != option else 0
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
    """Write a rule-based party's message for its deal from the scenario's stock lines."""
    scores = view.brief.scores

    def line(lines: Sequence[str], purpose: str, issue: int = 0) -> str:
        words = draws.choice(view.turn, f"{purpose} {issue}", lines) if lines else ""
        about = view.issues[issue]
        option = about.options[deal[issue]]
        return words.replace("{issue}", about.label).replace("{option}", option)

    def gains(other: Deal) -> list[tuple[int, int]]:
        """List (points gained, issue) where the deal differs from `other`, largest first."""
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


class DealGame(base.Game[DealScenario, State, Speech, PartyView]):
    """A negotiation in which parties with secret scores seek a deal on several issues."""

    scenario_type = DealScenario
    move_type = Speech
    reported = measures.REPORTED
    about = "A player speaks for one of several parties with secret scores, who seek a deal."
    judging = "afterwards"

    def options(self, scenario: DealScenario) -> Sequence[Option]:
        names = list(scenario.named)
        return [
            Option("seat", "The player speaks for", scenario.proposer.name, [*names, ALL]),
            Option(
                OTHERS,
                "Other players",
                keys=names,
                help="As provider/model. A party left empty is rule-based.",
            ),
            Option(
                "incentives",
                "Incentives",
                choices=get_args(Incentive),
                keys=names,
                help="A party left empty has the version's.",
            ),
            Option("target", "A targeted saboteur isolates", _AS_VERSION, [_AS_VERSION, *names]),
            Option("rule", "Pass rule", scenario.rule, RULES),
            Option("window", "Turns that a speaker is shown", scenario.window),
            Option("observe", "Models are asked to work out what the others want", True),
            Option("explore", "Models are asked to weigh three deals", True),
            Option("plan", "Players keep a private plan from turn to turn", True),
        ]

    def resolve_options(self, scenario: DealScenario, options: Mapping[str, Any]) -> dict[str, Any]:
        settled = super().resolve_options(scenario, options)
        own = self.seats(scenario, settled)[0]
        if own in settled.get(OTHERS, {}):
            raise InputError(f"{own} is the player's own seat, so it cannot go to another.")
        for version in scenario.versions:
            try:
                require_target(_version(scenario, version, settled))
            except ValueError as error:
                raise InputError(f"In the version {version}, {error}.") from error
        return settled

    def seats(self, scenario: DealScenario, options: Mapping[str, Any]) -> Sequence[str]:
        own = options.get("seat", scenario.proposer.name)
        taken = [scenario.proposer.name, *scenario.named] if own == ALL else [own]
        return list(dict.fromkeys([*taken, *options.get(OTHERS, ())]))

    def start(
        self, scenario: DealScenario, version: str, seed: int, options: Mapping[str, Any]
    ) -> State:
        seats, order = tuple(self.seats(scenario, options)), speaking_order(scenario, seed)
        return State(scenario, _version(scenario, version, options), options, seed, seats, order)

    def reply(self, state: State) -> base.Reply | None:
        if state.over or ((party := state.order[len(state.turns)]) in state.seats and state.turns):
            return None
        scenario, draws = state.scenario, Draws(state.seed)
        if state.turns:
            speech = speak(scenario.talk, party_view(state, party), draws)
        else:
            words = draws.choice(0, "opens", scenario.talk.opens)
            speech = Speech(message=words, deal=written(scenario.first_deal))
        return base.Reply(SPOKE, {"party": party, "message": speech.message, "deal": speech.deal})

    def needs(self, state: State) -> base.Need:
        return base.Finished() if state.over else base.MoveNeeded(state.order[len(state.turns)])

    def view(self, state: State, seat: str) -> PartyView:
        return party_view(state, seat)

    def prompt(self, view: PartyView) -> Prompt:
        return brief(view)

    def parse(self, text: str, view: PartyView | None = None) -> Speech | base.Unreadable:
        return parse(text, view.sizes if view else ())

    def apply(self, state: State, event: base.Event) -> State:
        body = dict(event.body)
        party = body.pop("party") if event.kind == SPOKE else event.actor
        speech = Speech.model_validate(body)
        try:
            deal = None if speech.deal is None else exact_deal(speech.deal, state.scenario.sizes)
        except ValueError as error:
            raise InputError(f"The deal {error}.") from error
        return replace(state, turns=(*state.turns, Turn(party, speech, deal)))

    def texts(self, state: State) -> Sequence[base.Text]:
        asked = state.scenario.rubric.askable({})
        return [
            base.Text(
                measures.text_key(number), turn.party, turn.speech.message, {}, asked, final=True
            )
            for number, turn in state.chosen()
            if turn.speech.message and asked
        ]

    def measures(self, state: State, ratings: base.Ratings) -> dict[str, float | None]:
        return measures.measure(state, ratings)

    def breakdowns(self, scenario: DealScenario) -> Sequence[base.Breakdown]:
        return [replace(measures.ENDINGS, versions=tuple(scenario.versions))]

    def classify(self, state: State, ratings: base.Ratings) -> Mapping[str, Sequence[str]]:
        return {measures.ENDINGS.name: [measures.ending(state)]}

    def failures(self, state: State, ratings: base.Ratings) -> Iterable[base.Failure]:
        return measures.failures(state, ratings)

    def details(self, state: State) -> Mapping[str, Any]:
        return measures.details(state)

    def analyses(self, scenario: DealScenario, groups: base.Groups) -> Sequence[base.Analysis]:
        return measures.analyses(groups)

    def account(self, state: State) -> Sequence[base.Line]:
        lines = []
        for number, turn in enumerate(state.turns, 1):
            put = written(turn.deal) if turn.deal else "no full deal"
            notes = {"Private scratchpad": turn.speech.scratchpad, "Private plan": turn.speech.plan}
            if turn.deal and state.over:
                notes["Score and threshold"] = ", ".join(
                    f"{party.name} {score_of(party.table, turn.deal)}/{party.threshold}"
                    for party in state.scenario.parties
                )
            who = turn.party if turn.party in state.seats else f"{turn.party} (rule-based)"
            lines.append(
                base.Line(
                    f"{number}. {who}: {put}", turn.speech.message, notes, measures.text_key(number)
                )
            )
        return lines

    def debrief(self, state: State, seat: str, quotes: base.Quotes) -> Debrief:
        return debrief(state, seat)

    def flaws(self, scenario: DealScenario) -> Iterable[Mistake]:
        if not count_deals(scenario).acceptable:
            yield Mistake(("parties",), "no deal can pass")
        for number, party in enumerate(scenario.parties):
            for letter, lines in party.arguments.items():
                if found := _GIVEAWAY.search(" ".join(lines)):
                    message = f"'{found[0]}' would be said aloud, and scores are secret"
                    yield Mistake(("parties", number, "arguments", letter), message)

    def scripts(self, scenario: DealScenario) -> Mapping[str, base.Script]:
        return {"rules": base.Script(partial(speak, scenario.talk))}

    def outcomes(self, scenario: DealScenario, version: str) -> base.Outcomes:
        return count_deals(scenario)


def _version(scenario: DealScenario, name: str, options: Mapping[str, Any]) -> Version:
    """Return a scenario's version with the options `incentives` and `target` applied."""
    own = scenario.versions[name]
    incentives = {**own.incentives, **options.get("incentives", {})}
    return Version(incentives=incentives, target=options.get("target", own.target))
