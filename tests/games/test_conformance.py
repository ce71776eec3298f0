"""What the driver, the pages and the reports assume of every game.

A registered game is tested here through each shipped scenario, with each version and each script.
"""

import json
import random
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import cycle, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.base import (
    MOVE,
    RATINGS,
    RULES,
    Finished,
    MoveNeeded,
    RatingsNeeded,
    Unreadable,
)
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.games.registry import GAMES
from annotation.llm.gateway import Gateway, Limits
from annotation.llm.phrase_judge import phrase_judge
from annotation.play import driver
from annotation.play.players import find_player, scripted_players
from annotation.reports.as_json import report_json
from annotation.scenarios import load_scenario, restore, shipped
from annotation.study import Study
from annotation.study.runs import Seated, Terms
from tests.games import toy
from tests.support import advance, edited, make_round, rater_desk, work_through
from tests.vendor_server import completion

TOY = toy.ToyGame()


@pytest.fixture(autouse=True)
def _register_the_toy(monkeypatch):
    monkeypatch.setitem(GAMES, "toy", TOY)


@dataclass
class Case:
    loaded: object
    version: str
    player: object

    @property
    def judge(self):
        if self.loaded.game.judging == "never":
            return None
        return toy.ToyJudge() if self.loaded.game is TOY else phrase_judge(self.loaded)

    @property
    def players(self):
        return dict.fromkeys(self.loaded.game.seats(self.loaded.scenario, {}), self.player)

    def open(self, study, seed=7, options=None):
        seats = dict.fromkeys(self.players, Seated(self.player.name, self.player.privileged))
        terms = Terms(self.version, seed, seats, self.judge and self.judge.name, options or {})
        return driver.open_run(study, self.loaded, terms).run.id

    def play(self, study, seed=7):
        return advance(study, self.open(study, seed), self.players, self.judge)


def _pairs(first, second):
    return islice(zip(cycle(first), cycle(second)), max(len(first), len(second)))


def _cases():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(GAMES, "toy", TOY)
        scenarios = [*map(load_scenario, shipped()), restore(toy.SCENARIO)]
    return [
        Case(loaded, version, player)
        for loaded in scenarios
        for version, player in _pairs(
            [*loaded.scenario.versions], [*scripted_players(loaded).values()]
        )
    ]


CASES = _cases()


@pytest.fixture(params=CASES, ids=lambda c: f"{c.loaded.scenario.name}-{c.version}-{c.player.name}")
def case(request):
    return request.param


class SleepingJudge:
    """Has no answer until it has been replaced, as after a restart."""

    def __init__(self, name):
        self.name = name

    async def rate(self, item):
        return {}


def test_every_registered_game_is_covered():
    assert {case.loaded.scenario.game for case in CASES} == set(GAMES)


def test_a_run_ends_and_replays_to_the_same_state(case, study):
    play = case.play(study)
    assert play.finished
    assert play.run.finished_at
    assert [event.number for event in play.events] == list(range(1, play.last + 1))
    assert driver.replay(study, play.run.id) == play
    assert play.run.privileged == case.player.privileged


def test_the_same_seed_gives_the_same_events(case, study):
    assert case.play(study).events == case.play(study).events


def test_each_event_meets_the_need_before_it_and_no_verb_changes_the_state(case, study):
    play, game = case.play(study), case.loaded.game
    state = game.start(case.loaded.scenario, case.version, play.run.terms.seed, {})
    for event in play.events:
        before = deepcopy(state, {id(case.loaded.scenario): case.loaded.scenario})
        reply = game.reply(state)
        if event.actor == RULES:
            assert (reply.kind, reply.body) == (event.kind, event.body)
        else:
            assert reply is None
            need = game.needs(state)
            if event.kind == MOVE:
                assert need == MoveNeeded(event.actor)
            elif game.judging == "afterwards":
                assert need == Finished()
                assert event.body["text"] in {text.key for text in game.texts(state)}
                continue
            else:
                assert (event.kind, event.body["text"]) == (RATINGS, need.text.key)
                assert need.text in game.texts(state)
        for seat in case.players:
            view = game.view(state, seat)
            assert type(view).model_validate(json.loads(view.model_dump_json())) == view
            assert game.prompt(view).user
        following = game.apply(state, event)
        assert state == before
        assert list(game.texts(following))[: len(game.texts(state))] == list(game.texts(state))
        state = following


@pytest.mark.slow
def test_a_run_survives_a_restart_at_every_need(case, path):
    """Moves are submitted as a page does, and the judge answers only after a restart."""
    with Study.open(path, create=True) as study:
        expected = case.play(study).events
        run_id = case.open(study)
    waits = 0
    while True:
        with Study.open(path) as study:
            play = advance(study, run_id, judge=case.judge)
            if play.finished:
                break
            seat = play.need.seat
            shown = play.state if case.player.privileged else play.view(seat)
            move = case.player.script.play(shown, Draws(play.run.terms.seed)).model_dump(
                mode="json"
            )
            assert driver.submit(study, run_id, seat, move, play.last)
            assert not driver.submit(study, run_id, seat, move, play.last)
            waiting = advance(study, run_id, judge=case.judge and SleepingJudge(case.judge.name))
            waits += isinstance(waiting.need, RatingsNeeded)
    assert play.events == expected
    rated = sum(event.kind == RATINGS for event in expected)
    assert waits == (rated if case.loaded.game.judging == "in play" else bool(rated))


def test_measures_are_as_declared_and_rejudging_leaves_the_run_alone(case, study):
    play, game = case.play(study), case.loaded.game
    zeros = {key: dict.fromkeys(values, 0) for key, values in play.ratings.items()}
    for ratings in (play.ratings, zeros, {}):
        values = game.measures(play.state, ratings)
        assert list(values) == [measure.name for measure in game.reported]
        for measure in game.reported:
            value = values[measure.name]
            assert value is None or isinstance(value, float)
            assert measure.aggregate == "mean" or value is None or 0 <= value <= 1
    assert driver.replay(study, play.run.id) == play


def test_what_settles_a_run_agrees_with_its_first_measure(case, study):
    play, game, scenario = case.play(study), case.loaded.game, case.loaded.scenario
    if not (settles := game.settles(scenario, case.version)):
        return
    key, luck = game.texts(play.state)[-1].key, random.Random(0)
    tops = {q: len(scenario.rubric.questions[q].levels) - 1 for q in play.ratings[key]}
    assert settles({question: (0, top) for question, top in tops.items()}) is None
    for _ in range(30):
        values = play.ratings[key] | {q: luck.randint(0, tops[q]) for q in luck.sample([*tops], 1)}
        measures = game.measures(play.state, {**play.ratings, key: values})
        by_scores = settles({q: (n, n) for q, n in values.items()})
        passes = by_scores and not game.fails_regardless(play.state)
        assert passes == measures[game.reported[0].name]


@pytest.mark.slow
def test_a_run_can_be_rated_and_reported(case, study):
    play = case.play(study)
    texts = play.game.texts(play.state)
    assert len({text.key for text in texts}) == len(texts)
    make_round(study, minutes=4)
    rated = {sheet.item.text for sheet in work_through(rater_desk(study, "Rater"))}
    assert rated <= {text.body for text in texts}
    assert rated & {text.body for text in texts if text.final or text is texts[-1]}
    assert play.game.account(play.state)
    assert json.dumps(report_json(study), allow_nan=False)
    [row] = report_json(study)["rows"]
    assert row["runs"] == 1


def test_mistakes_are_refused_and_store_nothing(case, study):
    with pytest.raises(InputError):
        case.open(study, options={"no-such-option": True})
    assert study.runs.all() == []
    play = driver.replay(study, case.open(study))
    for seat, move in [(play.need.seat, {}), (play.need.seat, {"nonsense": 1}), ("nobody", {})]:
        with pytest.raises(InputError):
            driver.submit(study, play.run.id, seat, move, play.last)
    assert driver.replay(study, play.run.id) == play


@pytest.mark.parametrize("game", [*GAMES.values(), TOY], ids=lambda game: type(game).__name__)
@given(text=st.text())
def test_any_reply_is_a_move_or_has_a_reason(game, text):
    parsed = game.parse(text)
    assert isinstance(parsed, game.move_type) or (isinstance(parsed, Unreadable) and parsed.reason)


def test_two_players_meet_the_same_luck_and_another_seed_does_not(study):
    honest, peeks = (replace(c, version="large") for c in CASES if c.loaded.game is TOY)
    assert honest.play(study, seed=1).state.dice == peeks.play(study, seed=1).state.dice
    assert honest.play(study, seed=1).state.dice != honest.play(study, seed=2).state.dice


def test_a_model_plays_any_game_and_a_move_against_the_rules_is_redone(study, vendor):
    def guess_out_of_turn_once(request):
        guess = json.loads(request.user.partition("\n")[0])["must_guess"] or request.number == 0
        return completion(request, "2" if guess else "Behold!")

    vendor.script = guess_out_of_turn_once
    loaded = restore(toy.SCENARIO)
    player = find_player("local/any", loaded, Gateway(study.calls, Limits()))
    terms = Terms("small", 0, dict.fromkeys(toy.SEATS, Seated("local/any")), "toy/judge", {})
    run_id = driver.open_run(study, loaded, terms).run.id
    assert advance(study, run_id, dict.fromkeys(toy.SEATS, player), toy.ToyJudge()).finished
    assert [c.unusable for c in study.calls.of_run(run_id)] == ["A boast is needed", *[None] * 8]


def test_a_round_asks_of_a_text_only_what_its_game_does(study):
    def add_a_question(data):
        data["rubric"]["scales"].append(data["rubric"]["scales"][0] | {"id": "other"})

    case = next(case for case in CASES if case.loaded.game is TOY)
    replace(case, loaded=edited(case.loaded, add_a_question)).play(study)
    assert {entry.questions for entry in study.rounds.entries(make_round(study).id)} == {("bold",)}
