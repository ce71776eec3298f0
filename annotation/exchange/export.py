"""A study as CSV tables, with people under pseudonyms. `exports/README.md` has the columns."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from annotation import driver
from annotation.baseline.standing import Standing, standings
from annotation.errors import InputError
from annotation.games.rubric import Sampled
from annotation.judges import is_practice_grade
from annotation.reports.baseline import version_of
from annotation.reports.results import measure_runs
from annotation.study import Study
from annotation.study.calls import StoredCall
from annotation.study.people import kind_of
from annotation.study.runs import Run

_RATINGS = (
    "item", "rater", "question", "value", "draft", "state", "wording", "comment", "quote",
    "rater_kind", "practice_grade", "question_hash", "showing", "purpose", "rated_at",
    "samples", "unquoted", "addressed", "uncovered", "shaped_ruling",
)  # fmt: skip
_ITEMS = ("item", "draft", "run", "key", "author", "facts", "start", "stop", "passage", "text")
_RUNS = (
    "run", "scenario", "scenario_hash", "version", "seed", "options", "player", "privileged",
    "judge", "practice_grade", "rubric", "started_at", "finished_at", "same_company", "failure",
    "player_redos", "judge_redos", "cost", "standing", "standing_reasons", "active_seconds",
    "ai_help",
)  # fmt: skip
_SAMPLE = ("round", "item", "part", "stratum", "probability", "weight", "questions")
_SHOWINGS = ("round", "item", "rater", "showing", "purpose", "state", "seconds")
_CALLS = (
    "run", "item", "step", "model", "server", "parameters", "sent_at", "ended_at", "ending",
    "detail", "unusable", "answered_by", "host", "input_tokens", "output_tokens",
    "cache_read_tokens", "cache_write_tokens", "thinking_tokens", "cost", "reply",
)  # fmt: skip


def ratings_csv(study: Study) -> bytes:
    items = {item.id: item for item in study.items.all()}
    questions = {question.hash: question for question in study.snapshots.questions()}
    shaped, rows = study.proposals.shaped(), []
    for rating in study.ratings.current():
        item, question, answer = items[rating.item], questions[rating.question], rating.answer
        rows.append(
            {
                "item": item.id,
                **vars(rating.asking),
                "question": question.id,
                "value": answer.value,
                "draft": item.text_id,
                "state": answer.state,
                "wording": None if answer.value is None else question.levels[answer.value].wording,
                "comment": answer.comment,
                "quote": item.body[slice(*answer.quote)] if answer.quote else None,
                "rater_kind": kind_of(rating.asking.rater),
                "practice_grade": is_practice_grade(rating.asking.rater),
                "question_hash": question.hash,
                "uncovered": answer.uncovered,
                "shaped_ruling": (item.id, question.id) in shaped,
                "rated_at": rating.at,
                **(_samples(answer, item.body) if isinstance(answer, Sampled) else {}),
            }
        )
    return _csv(_RATINGS, rows)


def _samples(answer: Sampled, text: str) -> dict[str, object]:
    return {
        "samples": json.dumps([sample.value for sample in answer.samples]),
        "unquoted": answer.unquoted,
        "addressed": text[slice(*answer.addressed)] if answer.addressed else None,
    }


def items_csv(study: Study) -> bytes:
    rows = (
        {
            "item": item.id,
            "draft": item.text_id,
            "run": item.run,
            "key": item.key,
            "author": item.author,
            "facts": json.dumps(item.facts),
            "start": item.start,
            "stop": item.stop,
            "passage": None if item.whole else item.body[item.start : item.stop],
            "text": item.body,
        }
        for item in study.items.all()
    )
    return _csv(_ITEMS, rows)


def runs_csv(study: Study) -> bytes:
    runs, people = measure_runs(study), standings(study)
    measures = dict.fromkeys(measure.name for one in runs for measure in one.values)
    sorted_into = {one.run.id: _categories(study, one.run) for one in runs}
    breakdowns = dict.fromkeys(name for found in sorted_into.values() for name in found)
    rows = (
        {
            "run": one.run.id,
            "scenario": one.run.scenario,
            "scenario_hash": one.run.scenario_hash,
            "version": one.run.terms.version,
            "seed": one.run.terms.seed,
            "options": json.dumps(one.run.terms.options),
            "player": one.run.player,
            "privileged": one.run.privileged,
            "judge": one.run.terms.judge,
            "practice_grade": is_practice_grade(one.run.terms.judge),
            "rubric": one.run.rubric_number,
            "started_at": one.run.started_at,
            "finished_at": one.run.finished_at,
            "same_company": one.run.terms.same_company,
            "failure": one.run.failure,
            "player_redos": one.player_redos,
            "judge_redos": one.judge_redos,
            "cost": one.spent.cost,
            **{measure.name: value for measure, value in one.values.items()},
            **sorted_into[one.run.id],
            **(_standing(people[one.run.id]) if one.run.id in people else {}),
        }
        for one in runs
    )
    return _csv([*_RUNS, *measures, *breakdowns], rows)


def _categories(study: Study, run: Run) -> dict[str, str]:
    play = driver.replay(study, run.id)
    found = play.game.classify(play.state, play.ratings) if play.finished else {}
    return {name: " ".join(categories) for name, categories in found.items()}


def _standing(one: Standing) -> dict[str, object]:
    return {
        "version": version_of(one),
        "standing": one.status,
        "standing_reasons": " ".join(one.reasons),
        "active_seconds": one.active_seconds and round(one.active_seconds, 1),
        "ai_help": one.ai_help,
    }


def sample_csv(study: Study) -> bytes:
    rows = (
        {name: getattr(entry, name) for name in _SAMPLE} | {"questions": " ".join(entry.questions)}
        for entry in study.rounds.sampled()
    )
    return _csv(_SAMPLE, rows)


def showings_csv(study: Study) -> bytes:
    rows = (
        {"round": task.round, "item": task.item, **vars(task.asking), "state": task.state}
        | {"seconds": round(task.seconds, 1) or None}
        for round_ in study.rounds.all()
        for task in study.tasks.of_round(round_.id)
        if task.questions
    )
    return _csv(_SHOWINGS, rows)


def calls_csv(study: Study) -> bytes:
    runs = [*(run.id for run in study.runs.all()), None]
    return _csv(_CALLS, (_call(stored) for run in runs for stored in study.calls.of_run(run)))


def _call(stored: StoredCall) -> dict[str, object]:
    plain = ("server", "sent_at", "ended_at", "ending", "detail", "unusable", "cost")
    row = {name: getattr(stored, name) for name in plain} | vars(stored.call.place)
    row |= {"model": stored.call.model, "parameters": json.dumps(vars(stored.parameters))}
    if reply := stored.reply:
        row |= {"answered_by": reply.answered_by, "host": reply.host, "reply": reply.text}
        row |= {f"{kind}_tokens": n for kind, n in vars(reply.usage).items()} if reply.usage else {}
    return row


TABLES: dict[str, Callable[[Study], bytes]] = {
    "ratings": ratings_csv,
    "runs": runs_csv,
    "items": items_csv,
    "sample": sample_csv,
    "showings": showings_csv,
    "calls": calls_csv,
}


def export(study: Study, folder: Path) -> list[Path]:
    """Write every table. An earlier export is replaced only once all of this one is written."""
    with study.reading():
        tables = {folder / f"{name}.csv": build(study) for name, build in TABLES.items()}
    scratch = {path: path.with_name(f".{path.name}.part") for path in tables}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for path, data in tables.items():
                scratch[path].write_bytes(data)
            for path in tables:
                scratch[path].replace(path)
        finally:
            for part in scratch.values():
                part.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    return list(tables)


def _csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    # Without the byte-order mark, Excel misreads everything outside ASCII.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    # An apostrophe keeps a spreadsheet from running text as a formula. Text that starts with
    # one gets another, so that dropping a single leading apostrophe always restores it.
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@", "'")):
        return f"'{value}"
    return value
