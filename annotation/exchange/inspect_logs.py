"""Record a run with its ratings and calls for an Inspect AI log, and import such logs."""

from collections import Counter
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Literal

from pydantic import ValidationError

from annotation.core.base import MOVE, Event, MoveNeeded, RatingsNeeded
from annotation.core.data import Data, explain
from annotation.core.errors import InputError, PenholderError
from annotation.core.rubric import Answer, Item, Sampled
from annotation.core.waiting import wait
from annotation.exchange.columns import Hints
from annotation.exchange.counts import ImportResult
from annotation.exchange.inspect_outputs import outputs_of
from annotation.exchange.outputs import OutputsFile
from annotation.exchange.sources import Source
from annotation.llm.guidance import Guide
from annotation.llm.names import guides_in
from annotation.play import driver
from annotation.play.state import Play
from annotation.scenarios import Loaded, restore
from annotation.study import Study
from annotation.study.calls import StoredCall
from annotation.study.ratings import Asking
from annotation.study.runs import Terms

#: Where a task keeps its scenario, and a sample its run.
SCENARIO_KEY = "penholder_scenario"
RECORD_KEY = "penholder_run"

MAX_LOG_BYTES = 2_000_000_000


class RatedText(Data):
    """One text of a recorded run, with the judge's answers by question."""

    key: str
    item: str
    answers: dict[str, Sampled | Answer]


class RunRecord(Data):
    """A whole run as a sample of an Inspect log stores it.

    Logs hold these for good, so a new field needs a default.
    """

    format: Literal[1] = 1
    id: str
    scenario_hash: str
    terms: Terms
    started_at: str
    finished_at: str | None
    failure: str | None
    events: tuple[Event, ...]
    texts: tuple[RatedText, ...]
    calls: tuple[StoredCall, ...]
    #: What its judge was given.
    guide: Guide | None = None

    @property
    def counts(self) -> Counter[str]:
        ratings = sum(len(text.answers) for text in self.texts)
        return Counter(runs=1, items=len(self.texts), ratings=ratings)


def record_of(study: Study, run_id: str, guide: Guide | None = None) -> RunRecord:
    """Gather a run's events, judge's answers and model calls, for an Inspect log."""
    play = driver.replay(study, run_id)
    run, judge = play.run, Asking(str(play.run.terms.judge))
    texts = [
        RatedText(key=key, item=item.id, answers=study.ratings.answers(judge, item))
        for key, item in _items(study, play).items()
    ]
    return RunRecord(
        id=run.id,
        scenario_hash=run.scenario_hash,
        terms=run.terms,
        started_at=run.started_at,
        finished_at=run.finished_at,
        failure=run.failure,
        events=play.events,
        texts=tuple(texts),
        calls=tuple(study.calls.of_run(run_id)),
        guide=guide,
    )


def add_record(study: Study, loaded: Loaded, record: RunRecord) -> None:
    """Add a logged run by replaying its moves and ratings, so that nothing is taken on trust."""
    for number in guides_in(record.terms.judge):
        if study.guides.get(number) != record.guide:
            raise InputError(f"its judge's guidance {number} is not this study's")
    with study.writing():
        play = driver.open_run(study, loaded, record.terms, record.id)
        texts = {text.key: text for text in record.texts}
        items: dict[str | None, str] = {}
        for event in (*record.events, None):
            if isinstance(need := play.need, RatingsNeeded) and need.text.key in texts:
                rated = texts.pop(need.text.key)
                items[rated.item] = _add_ratings(study, play, rated)
                play = wait(driver.advance(study, record.id))
            if event and event.kind == MOVE:
                play = _move(study, play, event)
        ended = play.over if record.finished_at else play.finished
        if play.events != record.events or ended != bool(record.finished_at):
            raise InputError(f"run {record.id} does not follow from its own moves and ratings")
        for stored in record.calls:
            place = stored.call.place
            study.calls.copy(stored, replace(place, run=record.id, item=items.get(place.item)))
        study.runs.date(record.id, record.started_at, record.finished_at)
        if not ended:
            study.runs.fail(record.id, record.failure or "it was cut short where it was played")


def _move(study: Study, play: Play, event: Event) -> Play:
    """Replay a logged move. A forfeit is appended directly, since no player can submit one."""
    due = play.need == MoveNeeded(event.actor)
    forfeit = play.game.forfeit(play.view(event.actor)) if due else None
    if forfeit is not None and forfeit.model_dump(mode="json") == event.body:
        return driver.add_replies(study, driver.append(study, play, event.actor, MOVE, event.body))
    driver.submit(study, play.run.id, event.actor, event.body, event.number - 1)
    return driver.replay(study, play.run.id)


def _items(study: Study, play: Play) -> dict[str, Item]:
    rubric = study.snapshots.rubric(play.run.rubric_id)
    return {
        text.key: driver.keep_item(study, play, text).as_item(rubric, text.questions)
        for text in play.game.texts(play.state)
    }


def _add_ratings(study: Study, play: Play, rated: RatedText) -> str:
    item = _items(study, play)[rated.key]
    for question in item.questions:
        if question.id in rated.answers:
            asking = Asking(str(play.run.terms.judge))
            study.ratings.add(asking, item, question, rated.answers[question.id])
    return item.id


@dataclass(frozen=True)
class Log:
    """The scenario and runs that were read from a Penholder task's Inspect log."""

    name: str
    loaded: Loaded
    records: list[RunRecord]


def add_log(study: Study, log: Log, result: ImportResult) -> None:
    """Add a log's runs to the study, skipping any that it has already."""
    for record in log.records:
        if study.runs.has(record.id):
            result.skipped.update(record.counts)
            study.imports.hold("run", record.id)
            continue
        try:
            add_record(study, log.loaded, record)
        except PenholderError as error:
            raise InputError(f"{log.name}: {str(error).rstrip('.')}.") from error
        result.added.update(record.counts)


def read_log(source: Source, hints: Hints) -> Log | OutputsFile:
    """Read the runs in the log of a Penholder task, or else any other task's outputs."""
    name = source.name
    if source.path.stat().st_size > MAX_LOG_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_LOG_BYTES:,} bytes.")
    if find_spec("inspect_ai") is None:
        raise InputError(
            "Reading Inspect's logs needs Inspect.",
            command="Start Penholder with “uv run --extra inspect”, or install it with: "
            'pip install ".[inspect]".',
            page="Ask whoever starts Penholder to install its “inspect” extra.",
        )
    from inspect_ai.log import read_eval_log

    try:
        unread = {"events", "messages"}
        log = read_eval_log(source.path, resolve_attachments="core", exclude_fields=unread)
    except Exception as error:  # Its readers raise whatever their parsers do.
        raise InputError(
            f"{name} cannot be read as an Inspect log: it is of another kind, or damaged."
        ) from error
    content = (log.eval.metadata or {}).get(SCENARIO_KEY)
    if not isinstance(content, str):
        return outputs_of(log, name, hints)
    try:
        loaded = restore(content)
        records = [
            RunRecord.model_validate_json(sample.store[RECORD_KEY])
            for sample in log.samples or []
            if RECORD_KEY in sample.store
        ]
    except ValidationError as error:
        raise InputError(f"{name} holds a run that cannot be read: {explain(error)}.") from error
    except (PenholderError, ValueError) as error:
        raise InputError(f"{name} holds a scenario that cannot be read: {error}") from error
    if any(record.scenario_hash != loaded.hash for record in records):
        raise InputError(f"{name} holds a run of another scenario than its own.")
    return Log(name, loaded, records)
