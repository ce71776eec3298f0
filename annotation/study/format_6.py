"""The step to study format 6, which among other things gives each link its assignment.

Like every released step it is never edited, so it uses nothing else of the program.
"""

import json
import math
from typing import Any

from sqlite_utils import Database

_TABLES = """
-- `earned` is in dollars, and never falls. `terms` is JSON.
CREATE TABLE assignments (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people (pseudonym),
    role TEXT NOT NULL,
    earned REAL NOT NULL,
    terms TEXT NOT NULL
) STRICT;
CREATE INDEX assignments_by_person ON assignments (person);

-- The most that a rater has done of each task. It outlasts a task that leaves with its author.
CREATE TABLE work (
    task TEXT PRIMARY KEY,
    assignment TEXT NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
    round INTEGER NOT NULL,
    done INTEGER NOT NULL,
    expected REAL NOT NULL,
    seconds REAL NOT NULL,
    assumed INTEGER NOT NULL
) STRICT;
CREATE INDEX work_by_assignment ON work (assignment);

-- The language in which a person read the question, at the desk or in a workbook.
ALTER TABLE ratings ADD COLUMN language TEXT;
-- The latest of its rubric's, as JSON. They are no part of its content or its hash.
ALTER TABLE scenarios ADD COLUMN translations TEXT;
-- The study's own text, where what was agreed to is a translation of it.
ALTER TABLE consents ADD COLUMN original TEXT;

ALTER TABLE changes ADD COLUMN at TEXT;
-- By field, the latest rival that a restored backup had lost, and when it was saved, as JSON.
ALTER TABLE rivals ADD COLUMN newest TEXT NOT NULL DEFAULT '{}';

-- Of the document as it was frozen, if a name has since been masked in it.
ALTER TABLE protocols ADD COLUMN sha256 TEXT;

-- Those that came in another study's bundle. They plan nothing in this one.
CREATE TABLE their_protocols (
    number INTEGER NOT NULL,
    content TEXT NOT NULL,
    document TEXT NOT NULL,
    frozen_at TEXT NOT NULL,
    sha256 TEXT
) STRICT;

-- What calls had cost that a withdrawal deleted.
CREATE TABLE erased_costs (
    id TEXT PRIMARY KEY,
    batch INTEGER,
    calls INTEGER NOT NULL,
    known REAL NOT NULL,
    unknown INTEGER NOT NULL,
    ceiling REAL NOT NULL
) STRICT;

-- An import now holds each row that it brought, though an earlier one had added it. `name` is what
-- it called an item, and `other` is a row of any other table, as JSON: the table, and then its key.
ALTER TABLE imported ADD COLUMN name TEXT;
ALTER TABLE imported ADD COLUMN other TEXT;
CREATE INDEX imported_other ON imported (other) WHERE other NOTNULL;
CREATE INDEX imported_by_import ON imported (import);
CREATE INDEX entries_by_item ON entries (item);
INSERT INTO imported (import, filled)
SELECT import, text FROM imported JOIN texts ON id = text
WHERE origin = 'import' AND id NOT IN (SELECT filled FROM imported WHERE filled NOTNULL);

-- The latest row of a scenario stands. One with no judge undoes those before it.
CREATE TABLE adoptions (scenario TEXT NOT NULL, judge TEXT, adopted_at TEXT NOT NULL) STRICT;

-- Results used to open on the latest guidance among the judges that had rejudged the most runs.
INSERT INTO adoptions
SELECT name, judge, at FROM (
    SELECT s.name, j.judge, max(j.at) AS at, row_number() OVER (
        PARTITION BY s.name ORDER BY count(DISTINCT j.run) DESC,
            CAST(substr(j.judge, instr(j.judge, '+guide=') + 7) AS INTEGER) DESC
    ) AS place
    FROM rejudgings AS j JOIN runs AS r ON r.id = j.run JOIN scenarios AS s ON s.hash = r.scenario
    WHERE instr(j.judge, '+guide=') GROUP BY s.name, j.judge
) WHERE place = 1;
"""
_WORK = """
INSERT INTO work
SELECT t.id, a.id, round, state = 'done' AND purpose = 'independent',
    coalesce(t.expected, e.seconds),
    iif(state = 'done' AND answered AND NOT t.seconds, coalesce(t.expected, e.seconds), t.seconds),
    state = 'done' AND answered AND NOT t.seconds
FROM tasks AS t JOIN entries AS e USING (round, item)
JOIN assignments AS a ON (a.person, a.role) = (t.rater, 'rater')
"""
# Someone with a workbook may have no link. People from another study's bundle have no name.
_RATERS = """
SELECT person, min(at) AS created_at FROM (
    SELECT person, created_at AS at FROM invitations WHERE role = 'rater'
    UNION ALL SELECT rater, coalesce(dealt_at, seen_at) FROM tasks
    WHERE rater IN (SELECT pseudonym FROM people WHERE name != pseudonym)
) GROUP BY person ORDER BY 2
"""


def store_promises(db: Database) -> None:
    """Migrate a study to format 6: add its tables, and derive assignments from its links."""
    db.executescript(_TABLES)
    names = dict(db.execute("SELECT hash, name FROM scenarios").fetchall())
    had: set[tuple[str, str]] = set()
    sql = "SELECT * FROM invitations WHERE role = 'chair' AND scenario NOTNULL ORDER BY id"
    for link in list(db.query(sql)):
        cases = [one for one in _cases(db, link, names) if (link["person"], names[one]) not in had]
        if link["scenario"] in cases:
            had.update((link["person"], names[one]) for one in cases)
            _add(db, link, "chair", {"cases": cases})
    for rater in list(db.query(_RATERS)):
        planned = _protocol(db, rater["created_at"]).get("protocol", {}).get("rater_minutes")
        _add(db, rater, "rater", {"planned": planned, "shares": _shares(db, rater["person"])})
    db.execute(_WORK)
    _store_workplans(db)


def _store_workplans(db: Database) -> None:
    """Store with each frozen protocol what used to be worked out from its questions."""
    sql = "SELECT sql FROM sqlite_schema WHERE name = 'protocols_are_final'"
    [(guard,)] = db.execute(sql).fetchall()
    db.execute("DROP TRIGGER protocols_are_final")
    for number, content in db.execute("SELECT number, content FROM protocols").fetchall():
        frozen = json.loads(content)
        content = json.dumps(frozen | _workplan(frozen["protocol"]), ensure_ascii=False)
        db.execute("UPDATE protocols SET content = ? WHERE number = ?", [content, number])
    db.execute(guard)


def _workplan(protocol: dict[str, Any]) -> dict[str, Any]:
    """Derive a protocol's batches, candidate judges and tested models from its questions."""
    questions, models = protocol["questions"], [one["player"] for one in protocol["players"]]
    people, change = questions.get("people", {}), questions.get("change", {})
    usual = {key: protocol[key] for key in ("scenario", "options", "versions", "runs")}

    def batch(title: str, key: str | None, **other: Any) -> dict[str, Any]:
        """Build one batch from the protocol's usual settings, with some overridden."""
        version = questions.get(key, {}).get("version")
        own = {"title": title, "question": key, "players": models}
        return usual | own | ({"versions": [version]} if version else {}) | other

    batches = []
    for case in (protocol["scenario"], *protocol["cases"]):
        batches.append(batch(f"The runs of {case}", None, scenario=case))
        if people.get("best"):
            title, runs = (
                f"Runs of {case} to choose the best on",
                usual["runs"] + people["choose_on"],
            )
            batches.append(batch(title, "people", scenario=case, runs=runs))
    if changed := {key: change[key] for key in ("scenario", "options") if key in change}:
        batches.append(batch("The runs under the change", "change", **changed))
    against = people.get("against", [])
    everyone = "best" in questions or change or {"all", "each"} & set(against)
    return {
        "batches": batches,
        "candidates": questions.get("cheap", {}).get("judges", []),
        "tested": models if everyone else against,
        "ranked": models if "best" in questions else [],
    }


def _protocol(db: Database, at: str = "9999") -> dict[str, Any]:
    """Return the frozen protocol that was in force at a time, or an empty dictionary."""
    sql = "SELECT content FROM protocols WHERE frozen_at <= ? ORDER BY number DESC"
    return next((json.loads(content) for (content,) in db.execute(sql, [at])), {})


def _add(db: Database, link: dict[str, Any], role: str, terms: dict[str, Any]) -> None:
    """Add an assignment, at the roster's own rate or else at the protocol's of its day."""
    fees = (_protocol(db, at).get("protocol", {}) for at in (link["created_at"], "9999"))
    fee = {"dollars": next(filter(None, (one.get(f"{role}_fee") for one in fees)), 0)}
    for (own,) in db.execute("SELECT value FROM settings WHERE key = ?", [f"rate/{role}"]):
        fee = json.loads(own)
    # Its id is the same whenever a backup from before the upgrade is restored.
    db.execute(
        "INSERT INTO assignments VALUES (?, ?, ?, 0, ?)",
        [
            f"{link['person']}/{role}/{link.get('id', 0)}",
            link["person"],
            role,
            json.dumps(terms | {"fee": fee, "made_at": link["created_at"]}),
        ],
    )


def _cases(db: Database, link: dict[str, Any], names: dict[str, str]) -> list[str]:
    """Give the cases of the protocol of a link's day, and any of today's that have been begun."""

    def under(frozen: dict[str, Any]) -> list[str]:
        """List a protocol's other cases, in the order that follows the link's own."""
        protocol = frozen.get("protocol")
        listed = [protocol["scenario"], *protocol.get("cases", ())] if protocol else []
        cases = [frozen["hashes"][case] for case in listed]
        for first in (
            n for n, one in enumerate(cases) if names.get(one) == names[link["scenario"]]
        ):
            steps = ((n + 1) // 2 * (1 if n % 2 else -1) for n in range(1, len(cases)))
            return [cases[(first + step) % len(cases)] for step in steps]
        return []

    sql = "SELECT scenario FROM runs JOIN seats ON run = id WHERE player = ?"
    begun = {one for (one,) in db.execute(sql, [link["person"]])}
    later = [one for one in under(_protocol(db)) if one in begun]
    cases = [link["scenario"], *under(_protocol(db, link["created_at"])), *later]
    return list({names[one]: one for one in cases if one in names}.values())


def _shares(db: Database, rater: str) -> dict[int, dict[str, float]]:
    """Give a share of each round that is open, or that the rater was dealt items of."""
    sql = "SELECT 1 FROM changes WHERE person = ? AND workbook NOTNULL"
    by_workbook, shares = db.execute(sql, [rater]).fetchone(), {}
    for round_ in list(db.query("SELECT * FROM rounds WHERE kind = 'sample'")):
        sql = """
            SELECT state, coalesce(t.expected, e.seconds) FROM tasks AS t JOIN entries AS e
            USING (round, item) WHERE (rater, round, purpose) = (?, ?, 'independent')
        """
        tasks = db.execute(sql, [rater, round_["id"]]).fetchall()
        if round_["closed_at"] and not tasks:
            continue
        design = json.loads(round_["design"])
        sql = "SELECT count(*), total(seconds) FROM entries WHERE round = ? AND part != 'practice'"
        items, seconds = db.execute(sql, [round_["id"]]).fetchone()
        part, audit = design["per_item"] / design["raters"], design.get("audit")
        done = [expected for state, expected in tasks if state == "done"]
        left = {state for state, _ in tasks} & ({"held"} if audit else {"held", "skipped"})
        # The desk told one with nothing left in hand that they had finished.
        is_over = done and not left and not (audit and by_workbook)
        share = {"minutes": (design.get("sampling") or {}).get("minutes") or seconds * part / 60}
        if audit:
            share["seconds"] = min(audit["seconds"], sum(done)) if is_over else audit["seconds"]
        else:
            share["items"] = len(done) if is_over else math.ceil(items * part)
        shares[round_["id"]] = share
    return shares
