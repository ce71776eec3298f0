"""Copy a study's records out as plain rows, and merge such rows into another study."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field

from annotation.core.errors import InputError
from annotation.study import migrations
from annotation.study.protocols import Protocols
from annotation.study.publishing import PUBLICATION
from annotation.study.store import Row, Store, now


@dataclass(frozen=True)
class _Travel:
    """How one table's rows are exported, and matched with those of another study."""

    #: The columns by which a row is known in any study.
    key: str
    #: Columns that hold another table's row number, which differs from study to study.
    numbers: Mapping[str, str] = field(default_factory=dict)
    #: Columns that a later copy of a row may have filled in.
    later: str = ""
    #: What travels, where that is not the whole table.
    select: str | None = None
    #: Columns that mean nothing in another study.
    stays: str = ""
    #: The table that takes its rows in another study, if that is another.
    into: str | None = None
    #: Of two copies of a row, the one with the later `at` replaces these columns of the other.
    replaced: str = ""


# In an order in which each refers only to those before it. Real names, links, consents to take
# part, unsent text, drafts of scenarios and the versions yet to be given out never travel.
TABLES = {
    "participants": _Travel("name"),
    "people": _Travel(
        "pseudonym", select="pseudonym, pseudonym AS name, pseudonym AS folded_name FROM people"
    ),
    "invitations": _Travel(
        "person role created_at",
        select="""id, person, role, 'none ' || id AS token_hash, created_at,
            created_at AS revoked_at FROM invitations WHERE role = 'researcher'""",
    ),
    "backgrounds": _Travel("person"),
    "consents": _Travel(
        "person role", select=f"* FROM consents WHERE role = '{PUBLICATION}'", replaced="text at"
    ),
    "scenarios": _Travel("hash", later="edition translations"),
    "rubrics": _Travel("scenario_name content"),
    "questions": _Travel("hash"),
    "runs": _Travel("id", {"rubric": "rubrics"}, later="finished_at"),
    "rejudgings": _Travel("run judge rubric", {"rubric": "rubrics"}),
    "seats": _Travel("run seat"),
    "events": _Travel("run number at"),
    "sittings": _Travel("run", later="ai_help gave_up_at debriefed_at"),
    "visits": _Travel("run visit"),
    "texts": _Travel("id", later="edits overrides"),
    "items": _Travel("id"),
    "rounds": _Travel("scenario kind opened_at", {"rubric": "rubrics"}),
    "entries": _Travel("round item", {"round": "rounds"}),
    "tasks": _Travel("id", {"round": "rounds", "rubric": "rubrics"}),
    "proposals": _Travel(
        "trial", {"trial": "rounds", "rubric": "rubrics"}, "ruling rubric adopted_at"
    ),
    "ratings": _Travel("item rater question showing purpose state value at"),
    # Another study's number or half cannot stand beside ours, so a clash refuses the merge.
    "guides": _Travel("number scenario made_at"),
    "adoptions": _Travel("scenario judge adopted_at"),
    "halves": _Travel("text sealed"),
    "seen": _Travel("text"),
    "sealed_tests": _Travel("scenario number asked_at", later="result"),
    "protocols": _Travel("number frozen_at", into="their_protocols"),
    "withdrawals": _Travel("at"),
    "erased_costs": _Travel("id", stays="batch"),
    "prompt_parts": _Travel("hash"),
    "calls": _Travel(
        "key sent_at",
        dict.fromkeys(["system", "user", "schema"], "prompt_parts"),
        stays="batch job",
    ),
}
CHANGED = "changed", True

#: What happened in a run.
_PLAY = {"events", "sittings", "visits"}
_CLASHES = {
    "guides": "both studies have guidance for a judge under the same number",
    "halves": "it has sealed a text that this study has not, or the reverse",
    "sealed_tests": "both studies have run a sealed test",
}


class Transfer(Store):
    def rows(self, table: str) -> Iterator[Row]:
        """Yield a table's rows for export, without what is private or local to this study."""
        if table == "protocols":
            yield from map(asdict, Protocols(self._db).reported())
            return
        select = TABLES[table].select or f"* FROM {table}"
        stays = TABLES[table].stays.split()
        for row in self._db.query(f"SELECT {select} ORDER BY rowid"):
            yield {column: value for column, value in row.items() if column not in stays}

    def load(self, file_format: int, tables: Mapping[str, Iterable[Row]]) -> None:
        """Fill an empty database with rows of some format, and migrate it to the latest."""
        try:
            with self.writing():
                migrations.migrate(self._db, file_format)
                for table in (table for table in TABLES if table in tables):
                    known = set(self._db.table(table).columns_dict)
                    for row in tables[table]:
                        if not row or not row.keys() <= known:
                            raise InputError(f"its table '{table}' has an unknown column")
                        self._insert(table, row)
                migrations.migrate(self._db)
        except (sqlite3.Error, OverflowError) as error:
            raise InputError(f"its records do not fit together ({error})") from error

    def merge(self, other: "Transfer", hold: Callable[..., None]) -> Counter[tuple[str, bool]]:
        """Add another study's rows, and count by table those that were new and those that were not.

        `hold` is told of each. Under `CHANGED` is how often a row that was there got more.
        """
        counts: Counter[tuple[str, bool]] = Counter()
        renumbered: dict[str, dict[object, object]] = {}
        runs = {row["id"] for row in self._rows("SELECT id FROM runs")}
        for name, table in TABLES.items():
            key, numbers = table.key.split(), renumbered.setdefault(name, {})
            places: dict[tuple[object, ...], int] = {}
            for own in {name, table.into or name}:
                found = self._db.execute(f"SELECT rowid, {', '.join(key)} FROM {own}")  # noqa: S608
                places |= {tuple(values): place for place, *values in found}
            for row in other.rows(name):
                row |= {c: renumbered[to].get(row[c]) for c, to in table.numbers.items()}
                number = row.pop("id") if isinstance(row.get("id"), int) else None
                values = tuple(row[column] for column in key)
                counts[name, new := values not in places] += 1
                numbers[number] = place = places.get(values) or self._add(name, row)
                is_more = new and name in _PLAY and row["run"] in runs
                counts[CHANGED] += is_more or (not new and self._fill(name, place, row))
                hold(name, values, place, new=new)
        self._db.execute(
            "UPDATE runs SET failure = NULL WHERE failure NOTNULL AND finished_at NOTNULL"
        )
        return counts

    def _add(self, table: str, row: Row) -> int:
        """Insert another study's row, adapted to this study, and return its rowid."""
        if table == "invitations":
            row["token_hash"] = f"none {secrets.token_hex(16)}"
        elif table == "rounds":
            # Or its items would be dealt to this study's raters unasked.
            row["closed_at"] = row["closed_at"] or now()
        elif table == "rubrics":
            sql = "SELECT count(*) + 1 AS n FROM rubrics WHERE scenario_name = ?"
            row["number"] = self._rows(sql, row["scenario_name"])[0]["n"]
        try:
            return self._insert(TABLES[table].into or table, row)
        except sqlite3.IntegrityError as error:
            cause = _CLASHES.get(table, f"it disagrees with what the study holds ({error})")
            raise InputError(f"{cause}, so it needs a study of its own") from error

    def _fill(self, table: str, place: int, row: Row) -> bool:
        """Fill in what a later copy of a row has gained. True if that bears on any result."""
        filled = 0
        for column in (column for column in TABLES[table].later.split() if row[column]):
            sql = f"UPDATE {table} SET {column} = ? WHERE rowid = ? AND {column} ISNULL"  # noqa: S608
            filled += self._db.execute(sql, [row[column], place]).rowcount
        for column in TABLES[table].replaced.split():
            sql = f"UPDATE {table} SET {column} = ? WHERE rowid = ? AND at < ?"  # noqa: S608
            filled += self._db.execute(sql, [row[column], place, row["at"]]).rowcount
        return bool(filled) and table not in {"scenarios", "texts"}
