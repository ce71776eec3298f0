"""Export a study's tables, and write and import its replication bundle.

A bundle holds no name and no concealed version.

Of a run that can be resumed, the events, texts and prompts would all give the version away. Only
its place is kept, for the report's count of people's runs and of those that were abandoned.
"""

import hashlib
import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any

import yaml
from pydantic_core import to_json

from annotation.core.errors import InputError, PenholderError
from annotation.exchange import formats
from annotation.exchange.counts import ImportResult
from annotation.exchange.sources import Source
from annotation.exchange.tidy import NOT_REAL, tidy_tables
from annotation.people.baseline import resumable_runs, standings
from annotation.people.consent import consent_text
from annotation.play.protocol import read_frozen
from annotation.questions.catalogue import questions_of
from annotation.study import Study
from annotation.study.file import FORMAT, SIMULATED, SIMULATED_NOTE
from annotation.study.people import Background, Role
from annotation.study.store import Row
from annotation.study.transfer import CHANGED, TABLES

_PROMPT = ("system", "user", "schema")

BUNDLE = "replication.zip"
MANIFEST = "penholder.json"

_README = """\
This is a replication bundle from Penholder. To have the same report:

    penholder import replication.zip --study new.db
    penholder report --html --study new.db

records/    every run, rating and call, as JSON Lines; prompts are in prompt_parts.jsonl
scenarios/  each scenario as it was played; penholder takes any of these folders
rubrics/    each numbered rubric, with its rulings
guidance/   each numbered guidance, which a judge called MODEL+guide=N was given
consent/    what people are asked to agree to

Only records/ is read on import. People appear under pseudonyms, and their names are masked. So a
protocol that named a participant no longer has the hash that it was frozen with. A person's run
that could still be resumed is listed without its version, its seed or anything that happened in it.
"""

_THEIR_PROTOCOL = (
    "Its protocol does not become this study's. The report follows it only while this study has no "
    "protocol and no runs of its own."
)

FORMATS = ("csv", "xlsx", "jsonl")


class Concealed:
    """The records that a bundle must leave out, since they reveal a resumable run's version."""

    def __init__(self, study: Study) -> None:
        self._runs = runs = resumable_runs(study)
        items = [item for run in runs for item in study.items.of_run(run)]
        parts: dict[bool, set[object]] = {True: set(), False: set()}
        for call in study.transfer.rows("calls") if runs else ():
            parts[call["run"] in runs].update(call[column] for column in _PROMPT)
        self._withheld: dict[str, tuple[str, set[object]]] = {
            **dict.fromkeys(["events", "sittings", "visits", "texts", "calls"], ("run", {*runs})),
            "items": ("id", {item.id for item in items}),
            "ratings": ("item", {item.id for item in items}),
            "prompt_parts": ("id", parts[True] - parts[False]),
        }

    def withheld_from(self, table: str, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield a table's rows without those concealed, blanking such runs' version and seed."""
        column, withheld = self._withheld.get(table, ("", set()))
        for row in rows:
            if table == "runs" and row["id"] in self._runs:
                yield row | {"version": None, "seed": None}
            elif row.get(column) not in withheld:
                yield row


def with_placeholder_versions(runs: Iterable[Row], scenarios: Iterable[Row]) -> Iterator[Row]:
    """Fill in a placeholder version and seed for each run whose own were concealed.

    A stored run needs both. They are never shown, since the run is unfinished.
    """
    versions = {}
    for row in scenarios:
        # A damaged scenario is refused when it is read.
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            versions[row["hash"]] = min(json.loads(row["content"])["versions"])
    for row in runs:
        if row.get("version") is None and not row.get("finished_at"):
            yield row | {"version": versions.get(str(row.get("scenario"))), "seed": 0}
        else:
            yield row


def drop_placeholder_runs(study: Study, theirs: Study) -> bool:
    """Drop the placeholder runs that the bundle `theirs` has in full. Say if any were dropped."""
    places, dropped = _places(study) - _places(theirs), False
    noted = {row["run"] for table in ("sittings", "visits") for row in study.transfer.rows(table)}
    for run_id in filter(theirs.runs.has, places):
        if study.runs.get(run_id).terms == theirs.runs.get(run_id).terms:
            continue
        if run_id in noted:
            raise InputError(
                f"run {run_id} came in unfinished and has had a decision made on it here, so this "
                "bundle needs a new study"
            )
        study.runs.discard_if_unplayed(run_id)
        dropped = True
    return dropped


def _places(study: Study) -> set[str]:
    """Return the ids of resumable runs with no events, as a bundle's placeholders are."""
    return {run_id for run_id in resumable_runs(study) if not study.runs.last_event(run_id)}


def zip_bundle(study: Study) -> bytes:
    """Zip the records of a study whose names are masked already."""
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr(
            "README.txt", (f"{SIMULATED_NOTE}\n\n" if study.is_rehearsal else "") + _README
        )
        archive.writestr(
            MANIFEST,
            json.dumps({"format": FORMAT} | ({SIMULATED: True} if study.is_rehearsal else {})),
        )
        concealed = Concealed(study)
        for table in TABLES:
            rows = concealed.withheld_from(table, _rows(study, table))
            with archive.open(f"records/{table}.jsonl", "w", force_zip64=True) as entry:
                while some := list(islice(rows, 1000)):
                    entry.write(b"\n".join([*map(to_json, some), b""]))
        for row in study.transfer.rows("scenarios"):
            name = f"scenarios/{row['name']}-{row['hash'][:8]}/scenario.yaml"
            archive.writestr(name, _yaml(row["content"]))
        for row in study.transfer.rows("rubrics"):
            name = f"rubrics/{row['scenario_name']}-{row['number']}.yaml"
            archive.writestr(name, _yaml(row["content"]))
        for one in study.guides.all():
            archive.writestr(f"guidance/{one.number}.yaml", _yaml(one.guide.model_dump_json()))
        for frozen in study.protocols.reported():
            archive.writestr(f"protocol/{frozen.number}.html", frozen.document)
        for role in (Role.RATER, Role.CHAIR):
            archive.writestr(f"consent/{role}.txt", consent_text(study, role))
    return file.getvalue()


def _yaml(content: str) -> str:
    return yaml.safe_dump(json.loads(content), sort_keys=False, allow_unicode=True, width=100)


def _rows(study: Study, table: str) -> Iterator[Row]:
    """Yield a table's rows for a bundle, less prompts' hashes and what could identify people."""
    if table == "backgrounds":
        yield from _unlinked_backgrounds(study)
        return
    for row in study.transfer.rows(table):
        if table == "sittings":
            row["ai_note"] = None
        if table == "prompt_parts":
            del row["hash"]
        yield row


def _unlinked_backgrounds(study: Study) -> Iterator[Row]:
    """Yield people's backgrounds with each answer sorted apart from the others.

    Years and language together could name a person.

    People who count in the same scenarios, or on the panel, are sorted together, which keeps every
    summary.
    """
    counting: dict[str, set[str]] = defaultdict(set)
    for one in standings(study).values():
        if one.status == "counts":
            counting[one.person].add(one.run.scenario)
    for rater in study.ratings.counts():
        counting[rater].add("")
    given = ((person, study.sittings.background(person)) for person in counting)
    forms = {person: form.model_dump() for person, form in given if form}
    counting = {person: counting[person] for person in forms}
    for scenarios in {frozenset(names) for names in counting.values()}:
        people = [person for person, names in counting.items() if names == scenarios]
        columns = {
            field: sorted((forms[person][field] for person in people), key=repr)
            for field in Background.model_fields
        }
        for place, person in enumerate(people):
            answers = {field: values[place] for field, values in columns.items()}
            yield {"person": person, "answers": json.dumps(answers)}


def add_bundle(study: Study, source: Source, result: ImportResult) -> list[str]:
    """Check a replication bundle, merge it into the study, and return notes for the user."""
    try:
        with source.archive() as archive, Study.scratch(*_contents(archive)) as theirs:
            _require_sound(theirs)
            result.merged |= drop_placeholder_runs(study, theirs)
            counts = study.transfer.merge(theirs.transfer, study.imports.hold_merged)
            result.merged |= bool(counts[CHANGED])
    except PenholderError as error:
        cause = str(error).removeprefix(f"{source.name} ").rstrip(".")
        raise InputError(f"{source.name} cannot be imported: {cause}.") from error
    for kind in ("runs", "items", "ratings"):
        for new in (True, False):
            result.tally(kind, new=new, number=counts[kind, new])
    notes = {"rounds": "Its rounds come in closed.", "protocols": _THEIR_PROTOCOL}
    return [note for table, note in notes.items() if counts[table, True]]


def _contents(archive: zipfile.ZipFile) -> tuple[int, dict[str, Iterator[Row]]]:
    """Return a bundle's format number, and its rows by table."""
    found = _parsed(archive.read(MANIFEST), MANIFEST).get("format")
    if _parsed(archive.read(MANIFEST), MANIFEST).get(SIMULATED):
        raise InputError(NOT_REAL)
    if not isinstance(found, int) or not 1 <= found <= FORMAT:
        raise InputError(f"its format is {found}, and this Penholder reads up to {FORMAT}")

    def rows(name: str) -> Iterator[Row]:
        with archive.open(name) as lines:
            for number, line in zip(count(1), lines):
                row = _parsed(line, f"{name}, line {number}")
                if name == "records/prompt_parts.jsonl":
                    row["hash"] = hashlib.sha256(str(row.get("content")).encode()).digest()
                yield row

    names = {table: f"records/{table}.jsonl" for table in TABLES}
    tables = {table: rows(name) for table, name in names.items() if name in archive.namelist()}
    if tables.keys() >= {"runs", "scenarios"}:
        tables["runs"] = with_placeholder_versions(tables["runs"], rows(names["scenarios"]))
    return found, tables


def _parsed(data: bytes, where: str) -> dict[str, Any]:
    try:
        found = json.loads(data)
        json.dumps(found, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise InputError(f"{where} is not a JSON record")
    return found


def _require_sound(theirs: Study) -> None:
    """Read every record once, so that a damaged one is refused now and breaks no page later."""
    try:
        for row in theirs.transfer.rows("scenarios"):
            if theirs.snapshots.scenario(row["hash"]).hash != row["hash"]:
                raise InputError(f"the scenario '{row['name']}' has been edited")
        for row in theirs.transfer.rows("rubrics"):
            theirs.snapshots.rubric(row["id"])
        theirs.proposals.all()
        theirs.guides.all()
        for frozen in map(read_frozen, (one.content for one in theirs.protocols.all())):
            frozen.plans()
            questions_of(frozen.protocol)
            for scenario_hash in (*frozen.case_hashes, *frozen.hashes.values()):
                theirs.snapshots.scenario(scenario_hash)
        tidy_tables(theirs)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("one of its records is damaged") from error


def export(study: Study, file_format: str) -> dict[str, bytes]:
    """Return the study's tables and bundle by file name, all from one moment."""
    with study.unnamed() as unnamed:
        tables, bundle = tidy_tables(unnamed), zip_bundle(unnamed)
    if file_format == "xlsx":
        return {"study.xlsx": formats.as_workbook(tables), BUNDLE: bundle}
    write = formats.as_csv if file_format == "csv" else formats.as_jsonl
    return {f"{table.name}.{file_format}": write(table) for table in tables} | {BUNDLE: bundle}
