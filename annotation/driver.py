"""The one driver: it meets a run's needs, whoever asks and however often it is restarted.

Nothing is kept in memory between calls. Each event is committed together with the rules' replies
to it, and only if it follows the run's last event, so a repeated or stale call changes nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from annotation.errors import InputError
from annotation.games.base import (
    JUDGE,
    MOVE,
    RATINGS,
    RULES,
    AnyGame,
    Event,
    Finished,
    MoveNeeded,
    Need,
    Ratings,
    RatingsNeeded,
    Text,
)
from annotation.games.data import Data, explain
from annotation.games.draws import Draws
from annotation.games.rubric import Answer, Item
from annotation.judges import Judge
from annotation.players import Player
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.ratings import Asking
from annotation.study.runs import Run, Terms


@dataclass(frozen=True)
class Play:
    """A run, replayed to its last event."""

    run: Run
    loaded: Loaded
    events: tuple[Event, ...]
    state: Any

    @property
    def game(self) -> AnyGame:
        return self.loaded.game

    @property
    def last(self) -> int:
        return len(self.events)

    @property
    def need(self) -> Need:
        return self.game.needs(self.state)

    @property
    def finished(self) -> bool:
        return isinstance(self.need, Finished)

    @property
    def ratings(self) -> Ratings:
        """The ratings that were used in play."""
        return {e.body["text"]: e.body["values"] for e in self.events if e.kind == RATINGS}

    def view(self, seat: str) -> Data:
        return self.game.view(self.state, seat)

    def after(self, event: Event) -> "Play":
        return replace(self, events=(*self.events, event), state=self.game.apply(self.state, event))


def open_run(study: Study, loaded: Loaded, terms: Terms) -> Play:
    loaded.scenario.require_version(terms.version)
    seats = loaded.game.seats(loaded.scenario)
    if sorted(terms.seats) != sorted(seats):
        raise InputError(
            f"'{loaded.scenario.name}' needs a player for each of: {', '.join(seats)}."
        )
    with study.writing():
        study.snapshots.keep_scenario(loaded)
        rubric_id = study.snapshots.keep_rubric(loaded.scenario.name, loaded.scenario.rubric)
        for participant in filter(None, [terms.judge, *(s.player for s in terms.seats.values())]):
            study.people.enrol(participant)
        return _settle(study, replay(study, study.runs.add(loaded.hash, rubric_id, terms)))


def replay(study: Study, run_id: str) -> Play:
    run = study.runs.get(run_id)
    loaded = study.snapshots.scenario(run.scenario_hash)
    first = loaded.game.start(loaded.scenario, run.terms.version, run.terms.seed, run.terms.options)
    play = Play(run, loaded, (), first)
    for event in study.runs.events(run_id):
        play = play.after(event)
    return play


def submit(study: Study, run_id: str, seat: str, move: Mapping[str, Any], follows: int) -> bool:
    """Store a seat's move if it follows the run's last event, and say whether it did."""
    play = replay(study, run_id)
    if play.last != follows:
        return False
    if play.need != MoveNeeded(seat):
        raise InputError("It is not this seat's turn.")
    try:
        checked = play.game.move_type.model_validate(move)
    except ValidationError as error:
        raise InputError(f"This cannot be sent: {explain(error)}.") from error
    return _commit(study, play, seat, MOVE, checked.model_dump(mode="json")) is not None


def advance(
    study: Study,
    run_id: str,
    players: Mapping[str, Player] | None = None,
    judge: Judge | None = None,
) -> Play:
    """Meet every need that these players, by seat, and this judge can. The rest will wait."""
    play = replay(study, run_id)
    players = players or {}
    terms = play.run.terms
    for seat, player in players.items():
        if (player.name, player.privileged) != (
            terms.seats[seat].player,
            terms.seats[seat].privileged,
        ):
            raise InputError(f"The seat '{seat}' belongs to {terms.seats[seat].player}.")
    if judge and judge.name != terms.judge:
        raise InputError(f"This run's judge is {terms.judge}.")

    # Players and judges may be slow, so they are asked outside any transaction.
    while True:
        match play.need:
            case MoveNeeded(seat) if seat in players and (move := _ask(play, seat, players[seat])):
                moved = _commit(study, play, seat, MOVE, move.model_dump(mode="json"))
            case RatingsNeeded(text) if (values := _values(study, play, text, judge)) is not None:
                moved = _commit(study, play, JUDGE, RATINGS, {"text": text.key, "values": values})
            case _:
                return play
        play = moved or replay(study, run_id)


def keep_item(
    study: Study, play: Play, text: Text, span: tuple[int, int] | None = None
) -> StoredItem:
    return study.items.keep(play.run.id, text, play.run.terms.seats[text.seat].player, span)


def judge_item(study: Study, judge: Judge, item: Item) -> dict[str, Answer]:
    """Have a judge answer whatever it has given no value for, and return all its answers."""
    asking = Asking(judge.name)
    answers = study.ratings.answers(asking, item)
    unmet = [q for q in item.questions if q.id not in answers or answers[q.id].value is None]
    if not unmet:
        return answers
    fresh = judge.rate(item.model_copy(update={"questions": tuple(unmet)}))
    with study.writing():
        study.people.enrol(judge.name)
        # Another caller may have asked the same judge meanwhile; the first value stands.
        stored = study.ratings.answers(asking, item)
        for question in unmet:
            settled = question.id in stored and stored[question.id].value is not None
            if question.id in fresh and not settled:
                study.ratings.add(asking, item, question, fresh[question.id])
        return study.ratings.answers(asking, item)


def _ask(play: Play, seat: str, player: Player) -> Data | None:
    given = play.state if player.privileged else play.view(seat)
    return player.move(given, Draws(play.run.terms.seed))


def _values(study: Study, play: Play, text: Text, judge: Judge | None) -> dict[str, int] | None:
    """The run's judge's value for every question on a text, or None while any is missing."""
    if play.run.terms.judge is None:
        raise InputError("This game rates texts during play, so its runs need a judge.")
    rubric = study.snapshots.rubric(play.run.rubric_id)
    item = keep_item(study, play, text).blind(rubric, text.questions)
    if judge:
        answers = judge_item(study, judge, item)
    else:
        answers = study.ratings.answers(Asking(play.run.terms.judge), item)
    values = {name: answer.value for name, answer in answers.items() if answer.value is not None}
    return values if len(values) == len(item.questions) else None


def _commit(
    study: Study, play: Play, actor: str, kind: str, body: Mapping[str, Any]
) -> Play | None:
    """The run after this event and the replies to it, or None if the run had moved on."""
    with study.writing():
        if study.runs.last_event(play.run.id) != play.last:
            return None
        return _settle(study, _append(study, play, actor, kind, body))


def _append(study: Study, play: Play, actor: str, kind: str, body: Mapping[str, Any]) -> Play:
    event = Event(play.last + 1, actor, kind, body)
    play = play.after(event)
    study.runs.append(play.run.id, event)
    return play


def _settle(study: Study, play: Play) -> Play:
    while reply := play.game.reply(play.state):
        play = _append(study, play, RULES, reply.kind, reply.body)
    if play.finished:
        study.runs.finish(play.run.id)
        play = replace(play, run=study.runs.get(play.run.id))
    return play
