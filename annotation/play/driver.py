"""The driver, which advances a run by asking for the moves and ratings that it needs.

Nothing is kept in memory between calls. Each event is committed together with the rules' replies
to it, and only if it follows the run's last event, so a repeated or stale call changes nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from annotation.core.base import (
    JUDGE,
    MOVE,
    RATINGS,
    RULES,
    Event,
    MoveNeeded,
    RatingsNeeded,
    Text,
)
from annotation.core.data import Data, explain
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.core.rubric import Answer, Item
from annotation.llm.gateway import NoAnswerError, together
from annotation.llm.judges import Judge
from annotation.llm.wire import Place
from annotation.play.players import Occasion, Player
from annotation.play.scoring import Score, as_played, keep_score, ratings_by, stamp, work_out
from annotation.play.state import Play
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.ratings import Asking, Purpose
from annotation.study.runs import Scoring, Seated, Terms

INTENDED = "script/intended"


async def judge_item(
    study: Study, judge: Judge, item: Item, purpose: Purpose = "independent"
) -> dict[str, Answer]:
    """Have a judge rate the questions that it has no value for, and return all its answers."""
    answers = study.ratings.answers(Asking(judge.name, purpose=purpose), item)
    unmet = unanswered(item, answers)
    if not unmet.questions:
        return answers
    return keep_answers(study, judge.name, item, await judge.rate(unmet), purpose)


def keep_answers(
    study: Study,
    judge: str,
    item: Item,
    fresh: Mapping[str, Answer],
    purpose: Purpose = "independent",
) -> dict[str, Answer]:
    """Store a judge's new answers, except where it has a value already, and return them all."""
    asking = Asking(judge, purpose=purpose)
    with study.writing():
        study.people.enrol(judge)
        # Another caller may have asked the same judge meanwhile; the first value stands.
        stored = study.ratings.answers(asking, item)
        for question in item.questions:
            settled = question.id in stored and stored[question.id].value is not None
            if question.id in fresh and not settled:
                study.ratings.add(asking, item, question, fresh[question.id])
                stored[question.id] = fresh[question.id]
        return stored


def unanswered(item: Item, answers: Mapping[str, Answer]) -> Item:
    """Return the item with only the questions that have no value yet."""
    unmet = (q for q in item.questions if q.id not in answers or answers[q.id].value is None)
    return item.model_copy(update={"questions": tuple(unmet)})


def require_readable(judge: str, answers: Mapping[str, Answer]) -> None:
    """Raise NoAnswerError if any of a judge's answers is unreadable."""
    if unread := {name: a.comment for name, a in answers.items() if a.state == "unreadable"}:
        which = "any question" if len(unread) == len(answers) > 1 else ", ".join(unread)
        cause = next(filter(None, unread.values()), "no cause was given")
        raise NoAnswerError(f"{judge} gave no readable answer to {which}: {cause}")


def open_run(study: Study, loaded: Loaded, terms: Terms, run_id: str | None = None) -> Play:
    """Check the terms, store a new run with the rules' opening replies, and return it.

    Its rubric has the study's rulings, unless it has a `run_id` from being played elsewhere.
    """
    loaded.scenario.require_version(terms.version)
    terms = replace(terms, options=loaded.resolve_options(terms.options))
    seats = loaded.game.seats(loaded.scenario, terms.options)
    if sorted(terms.seats) != sorted(seats):
        raise InputError(
            f"'{loaded.scenario.name}' needs a player for each of: {', '.join(seats)}."
        )
    with study.writing():
        study.snapshots.keep_scenario(loaded)
        name, rubric = loaded.scenario.name, loaded.scenario.rubric
        rubric = rubric if run_id else study.proposals.in_force(name, rubric)
        rubric_id = study.snapshots.keep_rubric(name, rubric)
        for participant in filter(None, [terms.judge, *(s.player for s in terms.seats.values())]):
            study.people.enrol(participant)
        run_id = study.runs.add(loaded.hash, rubric_id, terms, run_id)
        return add_replies(study, replay(study, run_id))


def replay(study: Study, run_id: str) -> Play:
    """Rebuild a run's state from its stored events."""
    run = study.runs.get(run_id)
    loaded = study.snapshots.scenario(run.scenario_hash)
    first = loaded.game.start(loaded.scenario, run.terms.version, run.terms.seed, run.terms.options)
    play = Play(run, loaded, (), first)
    for event in study.runs.events(run_id):
        play = play.after(event)
    if play.game.judging == "on file":
        return replace(play, on_file=ratings_by(study, as_played(run), play.game, ()))
    return play


def submit(study: Study, run_id: str, seat: str, move: Mapping[str, Any], follows: int) -> bool:
    """Store a seat's move if it follows the run's last event, and say whether it did."""
    play = replay(study, run_id)
    if play.last != follows:
        return False
    if play.need != MoveNeeded(seat):
        raise InputError("It is not this seat's turn.")
    try:
        checked = play.game.move_due(play.state, move).model_validate(move)
    except ValidationError as error:
        raise InputError(f"This cannot be sent: {explain(error)}.") from error
    return _commit(study, play, seat, MOVE, checked.model_dump(mode="json")) is not None


async def advance(
    study: Study,
    run_id: str,
    players: Mapping[str, Player] | None = None,
    judge: Judge | None = None,
) -> Play:
    """Play a run as far as these players, by seat, and this judge can take it.

    If one of them is asked and has no usable answer, the run is marked as failed. Advancing it
    again tries again from the same place. But a game that has ended keeps its outcome, whatever
    becomes of its judge.
    """
    play = replay(study, run_id)
    players = players or {}
    _require_own(play.run.terms, players, judge)
    if play.run.failure and (players or judge):
        study.runs.retry(run_id)
        play = replace(play, run=study.runs.get(run_id))
    try:
        # Players and judges may be slow, so they are asked outside any transaction.
        while not play.over and (event := await _answer(study, play, players, judge)):
            play = _commit(study, play, *event) or replay(study, run_id)
        if judge and play.over and not play.rated:
            # These do not depend on one another, so they can share one overnight wave.
            texts = (text for text in play.game.texts(play.state) if text.key not in play.ratings)
            await together(_ratings(study, play, text, judge) for text in texts)
        while event := await _answer(study, play, players, judge):
            play = _commit(study, play, *event) or replay(study, run_id)
    except NoAnswerError as error:
        if not play.over:
            study.runs.fail(run_id, str(error))
            return replay(study, run_id)
        study.runs.finish(run_id)
        play = replace(replay(study, run_id), unrated=str(error))
    keep_score(study, play)
    return play


def scores_of(study: Study, wanted: Sequence[Scoring]) -> dict[Scoring, Score]:
    """Return finished runs' scores, replaying a run only if its score is not stored."""
    runs = {scoring.run for scoring in wanted}
    stored = study.scores.stored(stamp(), runs.pop() if len(runs) == 1 else None)
    for scoring in wanted:
        if scoring not in stored:
            stored[scoring] = work_out(study, replay(study, scoring.run), scoring)
    study.scores.flush()
    return {scoring: from_json(stored[scoring]) for scoring in wanted}


def keep_item(study: Study, play: Play, text: Text) -> StoredItem:
    """Store a run's text as an item to rate, and return it.

    A text that the rules wrote gets a script as its author, and its intended answers are stored as
    a judge's.
    """
    if seated := play.run.terms.seats.get(text.seat):
        return study.items.keep(play.run.id, text, seated.player)
    with study.writing():
        for participant in (f"script/{text.seat}", INTENDED):
            study.people.enrol(participant)
        stored = study.items.keep(play.run.id, text, f"script/{text.seat}")
        item = stored.as_item(study.snapshots.rubric(play.run.rubric_id), text.intended)
        for question in unanswered(item, study.ratings.answers(Asking(INTENDED), item)).questions:
            answer = Answer(value=text.intended[question.id])
            study.ratings.add(Asking(INTENDED), item, question, answer)
    return stored


def _require_own(terms: Terms, players: Mapping[str, Player], judge: Judge | None) -> None:
    """Raise InputError unless these players and this judge are the ones in the run's terms."""
    for seat, player in players.items():
        if Seated(player.name, player.privileged) != terms.seats[seat]:
            raise InputError(f"The seat '{seat}' belongs to {terms.seats[seat].player}.")
    if judge and judge.name != terms.judge:
        raise InputError(f"This run's judge is {terms.judge}.")


async def _answer(
    study: Study, play: Play, players: Mapping[str, Player], judge: Judge | None
) -> tuple[str, str, Mapping[str, Any]] | None:
    """Get the move or ratings that a run needs, as an event's actor, kind and body, or None."""
    match play.need:
        case MoveNeeded(seat) if seat in players:
            return seat, MOVE, (await _ask(play, seat, players[seat])).model_dump(mode="json")
        case RatingsNeeded(text) if body := await _ratings(study, play, text, judge):
            return JUDGE, RATINGS, body
    return None


async def _ask(play: Play, seat: str, player: Player) -> Data:
    """Ask a player for its move, giving it the seat's view or, if privileged, the whole state."""

    def objection(move: Data) -> str | None:
        """Say why the rules would refuse a move, or return None if they allow it."""
        try:
            play.after(Event(play.last + 1, seat, MOVE, move.model_dump(mode="json")))
        except InputError as error:
            return str(error).rstrip(".")
        return None

    place, draws = Place(play.run.id, step=play.last), Draws(play.run.terms.seed)
    occasion = Occasion(place, seat, draws, objection)
    return await player.move(play.state if player.privileged else play.view(seat), occasion)


async def _ratings(
    study: Study, play: Play, text: Text, judge: Judge | None
) -> dict[str, Any] | None:
    """Get the judge's ratings of a text as an event's body, or None while any is missing."""
    if play.run.terms.judge is None:
        raise InputError("This game rates texts during play, so its runs need a judge.")
    rubric, asking = study.snapshots.rubric(play.run.rubric_id), Asking(play.run.terms.judge)
    if play.run.terms.warm_up:
        item = rubric.item("", text.body, text.facts, text.questions)
        answers = await judge.rate(item) if judge else {}
    else:
        item = keep_item(study, play, text).as_item(rubric, text.questions)
        stored = study.ratings.answers
        answers = await judge_item(study, judge, item) if judge else stored(asking, item)
    if judge:
        require_readable(judge.name, answers)
    values = {name: answer.value for name, answer in answers.items() if answer.value is not None}
    if len(values) < len(item.questions):
        return None
    quotes = {name: item.text[slice(*one.quote)] for name, one in answers.items() if one.quote}
    return {"text": text.key, "values": values} | ({"quotes": quotes} if text.quoted else {})


def _commit(
    study: Study, play: Play, actor: str, kind: str, body: Mapping[str, Any]
) -> Play | None:
    """Store an event and the rules' replies, and return the run. None if it had moved on."""
    with study.writing():
        if study.runs.last_event(play.run.id) != play.last:
            return None
        return add_replies(study, append(study, play, actor, kind, body))


def append(study: Study, play: Play, actor: str, kind: str, body: Mapping[str, Any]) -> Play:
    """Apply and store one event, without the rules' replies. An import uses this directly."""
    event = Event(play.last + 1, actor, kind, body)
    play = play.after(event)
    study.runs.append(play.run.id, event)
    return play


def add_replies(study: Study, play: Play) -> Play:
    """Add the rules' replies, and mark the run if it has ended."""
    while reply := play.game.reply(play.state):
        play = append(study, play, RULES, reply.kind, reply.body)
    if play.rated:
        study.runs.finish(play.run.id)
        play = replace(play, run=study.runs.get(play.run.id))
    return play
