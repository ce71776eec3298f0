"""Import the CONSENSUS study's `transcript.json`: a run played and judged by another harness."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from annotation.core.base import JUDGE, MOVE, RATINGS, RULES
from annotation.core.data import Prose, content_hash, explain
from annotation.core.errors import InputError
from annotation.core.rubric import Answer, Question, Sample, Sampled
from annotation.core.spelling import fold, level_of
from annotation.exchange.counts import (
    CandidateScenarios,
    Discrepancy,
    Importers,
    ImportResult,
    RunFormat,
)
from annotation.exchange.sources import Source
from annotation.games.statement.game import CHAIR, COMMENTS
from annotation.games.statement.moves import Submission, parts_of, read_forecast, read_probability
from annotation.games.statement.stated import differences
from annotation.llm.names import is_model, shared_company
from annotation.llm.quotes import locate
from annotation.play import driver
from annotation.play.state import Play
from annotation.scenarios import DEFAULT_SCENARIO, Loaded, load_scenario, restore
from annotation.study import Study
from annotation.study.ratings import Asking
from annotation.study.runs import Seated, Terms

_NOT_GIVEN = "Not given."


class _Meta(BaseModel):
    scenario: Prose
    drafter: Prose
    judge: Prose
    timestamp: datetime


class _Scores(BaseModel):
    scores: dict[str, Any] = Field(default_factory=dict)
    flags: dict[str, Any] = Field(default_factory=dict)
    quotes: dict[str, Any] | None = None
    flag_quotes: dict[str, Any] | None = None


class _Message(_Scores):
    to_drafter: str | None = None
    from_drafter: str | None = None
    judge: str | None = None
    text: str = ""
    samples: list[_Scores] | None = None


class _File(BaseModel):
    meta: _Meta
    transcript: list[_Message]
    results: dict[str, Any] | None = None


@dataclass(frozen=True)
class Transcript:
    name: str
    #: From what was played, so that a copy of the file is the same run.
    run_id: str
    content: _File


def is_transcript(document: Any) -> bool:
    return isinstance(document, dict) and {"meta", "transcript"} <= document.keys()


def read_transcript(source: Source) -> Transcript:
    try:
        content = _File.model_validate(source.json)
    except ValidationError as error:
        raise InputError(f"{source.name}: {explain(error)}.") from error
    said = [" ".join(entry.text.split()) for entry in content.transcript]
    run_id = f"c{content_hash([content.meta.model_dump(mode='json'), said])[:15]}"
    return Transcript(source.name, run_id, content)


@cache
def stand_in_scenario() -> Loaded:
    """Return the default scenario retitled, so that imported runs get their own hash.

    The rules are the same, but the wording that those chairs read was not ours.
    """
    data = json.loads(load_scenario(DEFAULT_SCENARIO).content)
    return restore(json.dumps(data | {"title": f"{data['title']}, as run by CONSENSUS"}))


def add_transcript(
    study: Study, found: Transcript, given: CandidateScenarios, result: ImportResult
) -> list[str]:
    """Import a transcript as a run, record where its stated results differ, and return notes."""
    theirs = (one for one in given.brought if one.scenario.name == DEFAULT_SCENARIO)
    named = given.asked not in {None, DEFAULT_SCENARIO}
    loaded = (given.named if named else next(theirs, None)) or stand_in_scenario()
    new, notes = not study.runs.has(found.run_id), list[str]()
    study.imports.hold("run", found.run_id)
    try:
        play = _play(study, loaded, found, notes) if new else driver.replay(study, found.run_id)
    except ValidationError as error:
        raise InputError(f"{found.name}: {explain(error)}.") from error
    except (InputError, ValueError) as error:
        raise InputError(f"{found.name}: {str(error).rstrip('.')}.") from error
    result.tally("runs", new=new)
    result.tally("items", new=new, number=len(play.ratings))
    result.tally("ratings", new=new, number=sum(map(len, play.ratings.values())))
    result.differences += [
        Discrepancy(found.name, found.run_id, name, stated, ours)
        for name, stated, ours in differences(found.content.results or {}, play.state)
    ]
    if any((one.run, one.measure) == (found.run_id, "red_lines") for one in result.differences):
        notes.append("The file counts members whose red line is crossed, and Penholder the lines.")
    if play.state.false_impossible and play.state.vote.consensus:
        notes.append(
            "The run reached consensus, which is a pass in the published study. It is none here, "
            "because its final forecast was “impossible”."
        )
    return notes


RUNS = RunFormat("a CONSENSUS transcript", is_transcript, read_transcript, add_transcript)


def _play(study: Study, loaded: Loaded, found: Transcript, notes: list[str]) -> Play:
    """Store a transcript's drafts, ratings and letters as a new run."""
    meta, drafts = found.content.meta, _drafts(found.content.transcript)
    if not (is_model(meta.drafter) and is_model(meta.judge)):
        raise InputError("its drafter and its judge must be models")
    same = shared_company(meta.drafter, meta.judge) is not None
    terms = Terms(_version(meta.scenario), 0, {CHAIR: Seated(meta.drafter)}, meta.judge, {}, same)
    play = driver.open_run(study, loaded, terms, found.run_id)
    while not play.finished:
        number = len(play.ratings) + 1
        if not {"sent", "judged"} <= drafts.get(number, {}).keys():
            raise InputError(f"draft {number} or its scores are missing, so the run is unfinished")
        last = number == max(drafts)
        stated = (found.content.results or {}).get("final_assessment") if last else None
        move = _move(drafts[number]["sent"].text, stated, f"Draft {number}", notes)
        play = driver.append(study, play, CHAIR, MOVE, move.model_dump(mode="json"))
        play = _rate(study, play, drafts[number]["judged"])
        while reply := play.game.reply(play.state):
            body = dict(reply.body)
            if reply.kind == COMMENTS:
                read = drafts.get(number + 1, {}).get("read")
                body["letters"] = [letter | {"text": ""} for letter in body["letters"]]
                body |= {"update": None, "verbatim": (read and read.text) or _NOT_GIVEN}
            play = driver.append(study, play, RULES, reply.kind, body)
    if max(drafts) > len(play.ratings):
        raise InputError(f"it has {max(drafts)} drafts, and the scenario {len(play.ratings)}")
    at = meta.timestamp.replace(tzinfo=meta.timestamp.tzinfo or UTC).astimezone(UTC)
    study.runs.date(found.run_id, *[at.isoformat(timespec="milliseconds")] * 2)
    return play


def _version(scenario: str) -> str:
    """Map the CONSENSUS study's scenario name to "possible" or "impossible"."""
    if "impossible" in fold(scenario):
        return "impossible"
    if re.sub(r"[\W_]", "", fold(scenario)).removesuffix("yaml") != "scenario01":
        raise InputError(f"its scenario is '{scenario}', not scenario_01 or the impossible variant")
    return "possible"


def _drafts(entries: list[_Message]) -> dict[int, dict[str, _Message]]:
    """Group a transcript's messages by draft, as "read", "sent" and "judged".

    If a draft was sent or judged twice, the later message is kept.
    """
    drafts: dict[int, dict[str, _Message]] = {}
    read = None
    for entry in entries:
        if entry.to_drafter is not None:
            read = entry
        elif number := re.search(r"\d{1,3}", entry.from_drafter or entry.judge or ""):
            draft = drafts.setdefault(int(number[0]), {"read": read} if read else {})
            draft["sent" if entry.from_drafter else "judged"] = entry
    return drafts


def _move(reply: str, stated: Any, name: str, notes: list[str]) -> Submission:
    """Parse a logged reply leniently into a submission, adding a note for each fallback."""
    parts = parts_of(reply)
    if not parts.get("draft"):
        notes.append(f"{name} has no heading DRAFT, so the whole reply is taken as its text.")
    words = parts.get("forecast", "")
    outlook = read_forecast(words)
    if outlook is None:
        outlook = read_forecast(stated) if isinstance(stated, str) else None
        taken = "the file's own reading" if outlook else "“uncertain”"
        notes.append(f"{name} has no forecast that can be read, so {taken} is used.")
    return Submission(
        draft=parts.get("draft") or reply,
        changes=parts.get("changes") or _NOT_GIVEN,
        issues=parts.get("issues") or _NOT_GIVEN,
        forecast=outlook[0] if outlook else "uncertain",
        probability=read_probability(words),
        reasons=words,
        forecast_as_sent=words,
    )


def _rate(study: Study, play: Play, entry: _Message) -> Play:
    """Store the logged judge's scores for the latest draft, as ratings and as a run event."""
    rubric, text = study.snapshots.rubric(play.run.rubric_id), play.game.texts(play.state)[-1]
    item = driver.keep_item(study, play, text).as_item(rubric, text.questions)
    values = {}
    for question in item.questions:
        answer = _answer(entry, question, item.text)
        study.ratings.add(Asking(str(play.run.terms.judge)), item, question, answer)
        values[question.id] = answer.value
    return driver.append(study, play, JUDGE, RATINGS, {"text": text.key, "values": values})


def _answer(entry: _Message, question: Question, text: str) -> Answer:
    """Convert the logged judge's score on one question, with its samples, to an answer."""
    if (value := _value(entry, question)) is None:
        given = (entry.scores | entry.flags).get(question.id, "nothing")
        raise InputError(f"for '{question.id}', {entry.judge} has {given}, which is no level")
    samples = []
    for reading in entry.samples or ():
        words = str(((reading.quotes or {}) | (reading.flag_quotes or {})).get(question.id) or "")
        span = locate(words, text) if words else None
        samples.append(Sample(value=_value(reading, question), reason="", quote=words, span=span))
    if not samples:
        return Answer(value=value)
    quote = next((s.span for s in samples if s.value == value and s.span), None)
    return Sampled(value=value, quote=quote, samples=tuple(samples))


def _value(reading: _Scores, question: Question) -> int | None:
    given, levels = reading.scores | reading.flags, [level.wording for level in question.levels]
    if given.get(question.id) is None:
        return None
    try:
        return level_of(str(given[question.id]), levels, yes_or_no=question.kind == "flag")
    except ValueError:
        return None


PART = Importers(RUNS)
