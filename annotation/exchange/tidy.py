"""A study as tidy tables, with people under pseudonyms. `codebook.yaml` has the columns."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.resources import files

from annotation.analysis.findings import findings
from annotation.analysis.scored import attempts, in_play, pool
from annotation.core.rubric import Sampled
from annotation.core.yaml_text import read_yaml
from annotation.exchange.formats import ExportTable
from annotation.llm.judges import is_practice_grade
from annotation.people.baseline import Standing, resumable_runs
from annotation.people.publication import private_runs
from annotation.reports.baseline import version_of
from annotation.reports.comparison.league import shown_values
from annotation.reports.failures import failures_of
from annotation.study import Study
from annotation.study.calls import StoredCall
from annotation.study.people import kind_of

#: By table and column, its meaning.
COLUMNS: dict[str, dict[str, str]] = read_yaml(
    (files(__package__) / "codebook.yaml").read_text("utf-8"), "the codebook"
)
HEADER = ("table", "column", "applies_to", "code", "meaning")

#: The first column of every table from a rehearsal.
MARK = "simulated_rehearsal"
NOT_REAL = "it comes from a rehearsal, and nothing simulated may enter a study"

Row = dict[str, object]


def columns_of(study: Study) -> dict[str, dict[str, str]]:
    """Return each exported table's columns and meanings, with the played games' own measures."""
    runs = dict(COLUMNS["runs"])
    for played in dict.fromkeys(run.scenario_hash for run in study.runs.all()):
        loaded = study.snapshots.scenario(played)
        for measure in (one for one in loaded.game.reported if one.name not in COLUMNS["runs"]):
            kind = (
                "1 for yes and 0 for no, or their mean"
                if measure.aggregate == "rate"
                else "A number"
            )
            runs[measure.name] = f"{measure.label}. {kind}; empty where it does not apply."
        for breakdown in loaded.game.breakdowns(loaded.scenario):
            runs[breakdown.name] = f"{breakdown.title}. Several are separated by spaces."
    return COLUMNS | {"runs": runs}


def codebook(study: Study, described: Mapping[str, Mapping[str, str]]) -> ExportTable:
    """Build the table that explains every exported column, question and level."""
    rows: list[tuple[object, ...]] = [
        (table, column, None, None, meaning)
        for table, columns in described.items()
        for column, meaning in columns.items()
    ]
    for question in study.snapshots.questions():
        words = " ".join([f"{question.label}: {question.ask}", question.guide, *question.rulings])
        rows.append(("ratings", "question_hash", question.id, question.hash, words))
        rows += [
            ("ratings", "value", question.hash, value, level.wording)
            for value, level in question.numbered.items()
        ]
    return ExportTable("codebook", HEADER, [dict(zip(HEADER, row, strict=True)) for row in rows])


def _ratings(study: Study) -> Iterable[Row]:
    items = {item.id: item for item in study.items.all()}
    clusters = {item.id: item.cluster for item in items.values()}
    questions = {question.hash: question for question in study.snapshots.questions()}
    shaped, steered, rows = study.proposals.shaped(), study.tasks.steered(), []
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
                "wording": None
                if answer.value is None
                else question.numbered[answer.value].wording,
                "comment": answer.comment,
                "quote": item.body[slice(*answer.quote)] if answer.quote else None,
                "rater_kind": kind_of(rating.asking.rater),
                "practice_grade": is_practice_grade(rating.asking.rater),
                "question_hash": question.hash,
                "uncovered": answer.uncovered,
                "shaped_ruling": (item.id, question.id) in shaped,
                "audit_only": (item.id, rating.asking.rater) in steered,
                "read_in": rating.language,
                "cluster": clusters[item.id],
                "rated_at": rating.at,
                **(_samples(answer, item.body) if isinstance(answer, Sampled) else {}),
            }
        )
    return rows


def _samples(answer: Sampled, text: str) -> dict[str, object]:
    """Return the ratings table's columns for a judge's answer that was sampled."""
    return {
        "samples": json.dumps([sample.value for sample in answer.samples]),
        "unquoted": answer.unquoted,
        "addressed": text[slice(*answer.addressed)] if answer.addressed else None,
    }


def _items(study: Study) -> Iterable[Row]:
    return (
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
            "source": item.source or None,
        }
        for item in study.items.all()
    )


def _runs(study: Study) -> Iterable[Row]:
    found = findings(study)
    tabled = {one.run.id for league in found.leagues for one in league.runs}
    counted = {one.run.id for own in pool(attempts(in_play(found.scored))) for one in own.runs}
    shown = {run: value for league in found.leagues for run, value in shown_values(league).items()}
    private = private_runs(study)
    return (
        {
            "run": one.run.id,
            "scenario": one.run.scenario,
            "scenario_hash": one.run.scenario_hash,
            "version": one.version,
            "seed": one.run.terms.seed,
            "options": json.dumps(one.run.terms.options),
            "player": one.run.player,
            "counts_as": one.player if one.run.id in counted else None,
            "counts_in": one.version if one.run.id in tabled else None,
            "dropout": one.dropout,
            "panel_pass": _number(found.panel.reading(one.run.id).outcome),
            "table_value": shown.get(one.run.id),
            "privileged": one.run.privileged,
            "judge": one.judge,
            "practice_grade": is_practice_grade(one.judge),
            "rubric": one.rubric_number,
            "started_at": one.run.started_at,
            "finished_at": one.run.finished_at,
            "same_company": one.same_company,
            "failure": one.run.failure,
            "player_redos": one.redos(judging=False),
            "judge_redos": one.redos(judging=True),
            "cost": one.spent().cost,
            "broken_rules": one.score and "\n".join(one.broken_rules),
            # A rubric's question may be called "cost". Its answers are among the ratings.
            **{name: own for name, own in one.measures.items() if name not in COLUMNS["runs"]},
            **{name: " ".join(categories) for name, categories in one.categories.items()},
            **(_standing(one.standing) if one.standing else {}),
            "may_publish": one.run.id not in private if one.standing else None,
        }
        for one in in_play(found.scored)
    )


def _number(outcome: bool | None) -> float | None:
    return None if outcome is None else float(outcome)


def _standing(one: Standing) -> dict[str, object]:
    """Return the runs table's columns for a person's run, concealing a resumable run's seed."""
    return {
        "version": version_of(one),
        "seed": None if one.resumable else one.run.terms.seed,
        "standing": one.status,
        "standing_reasons": " ".join(one.reasons),
        "active_seconds": one.active_seconds and round(one.active_seconds, 1),
        "ai_help": one.ai_help,
    }


def _failures(study: Study) -> Iterable[Row]:
    return (
        {
            "run": one.scored.run.id,
            "scenario": one.scored.run.scenario,
            "version": one.scored.version,
            "player": one.scored.run.player,
            "read_by": "panel" if one.by_panel else one.scored.judge,
            "rule": one.rule,
            "left_out": one.left_out,
            "words": one.words,
            "wording": number,
            "mark": one.quote.mark,
            "withheld": one.quote.withheld,
        }
        for rule in failures_of(study, unsealed=True)
        for number, alike in enumerate(rule.wordings, 1)
        for one in alike
    )


def _sample(study: Study) -> Iterable[Row]:
    return (
        {name: getattr(entry, name) for name in COLUMNS["sample"]}
        | {"questions": " ".join(entry.questions)}
        for entry in study.rounds.sampled()
    )


def _showings(study: Study) -> Iterable[Row]:
    return (
        {"round": task.round, "item": task.item, **vars(task.asking), "state": task.state}
        | {"seconds": round(task.seconds, 1) or None}
        for round_ in study.rounds.all()
        for task in study.tasks.of_round(round_.id)
        if task.questions
    )


def _calls(study: Study) -> Iterable[Row]:
    runs = [*(run.id for run in study.runs.all()), None]
    concealed = resumable_runs(study)
    for stored in (stored for run in runs for stored in study.calls.of_run(run)):
        place = stored.call.place
        # A model at the table has been told its part in the version, and its replies show it.
        yield _call(
            replace(stored, reply=None) if place.run in concealed and not place.item else stored
        )


def _call(stored: StoredCall) -> dict[str, object]:
    plain = ("server", "sent_at", "ended_at", "ending", "detail", "unusable", "cost")
    row = {name: getattr(stored, name) for name in plain} | vars(stored.call.place)
    row |= {"model": stored.call.model, "parameters": json.dumps(vars(stored.parameters))}
    if reply := stored.reply:
        row |= {"answered_by": reply.answered_by, "host": reply.host, "reply": reply.text}
        row |= {f"{kind}_tokens": n for kind, n in vars(reply.usage).items()} if reply.usage else {}
    return row


_BUILDERS = {
    "ratings": _ratings,
    "runs": _runs,
    "items": _items,
    "sample": _sample,
    "showings": _showings,
    "calls": _calls,
    "failures": _failures,
}


def tidy_tables(study: Study) -> list[ExportTable]:
    """Return the tables, with every name masked. The last is the codebook of the others."""
    with study.unnamed() as own:
        described = columns_of(own)
        tables = [
            ExportTable(n, list(described[n]), list(build(own))) for n, build in _BUILDERS.items()
        ]
        tables.append(codebook(own, described))
    if not study.is_rehearsal:
        return tables
    return [
        ExportTable(t.name, [MARK, *t.columns], [{**row, MARK: True} for row in t.rows])
        for t in tables
    ]
