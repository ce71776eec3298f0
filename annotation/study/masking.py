"""Hide people's names in a study's records, and in whatever is made from them."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial

from annotation.core.data import content_hash
from annotation.core.names import Names, unaccented, words_in
from annotation.core.rubric import Question
from annotation.scenarios import load_scenario, shipped
from annotation.study.protocols import sha256_of
from annotation.study.runs import Runs
from annotation.study.snapshots import Snapshots
from annotation.study.store import Store

Mask = Callable[[str], str]

#: What participants type, and what repeats it. Here a lone word of a name is masked too.
_TYPED = {
    "events": {"body"},
    "unsent": {"fields"},
    "texts": {"key", "body", "source"},
    "sittings": {"ai_note", "excluded"},
    "backgrounds": {"answers"},
    "ratings": {"comment", "sampled"},
    "changes": {"fields"},
    "rivals": {"fields", "newest"},
    "rounds": {"title", "design"},
    "imports": {"files"},
    "guides": {"content"},
    "prompt_parts": {"content"},
    "calls": {"text", "thinking"},
    "scores": {"body"},
}
#: Each of their rows is known by a hash of its content.
_HASHED: dict[str, Callable[[str], str]] = {
    "scenarios": lambda content: content_hash(json.loads(content)),
    "questions": lambda content: Question.model_validate_json(content).hash,
}
#: Here a text is never JSON, whatever it looks like.
_PLAIN = {
    ("texts", "body"),
    ("texts", "source"),
    ("ratings", "comment"),
    ("prompt_parts", "content"),
}
_ESCAPED = re.compile(r'"(?:[^"\\]++|\\.)*+"')


class Masking(Store):
    def names(self, *, only: str | None = None, researchers: bool = True) -> Names:
        """Build a matcher for everyone's names and addresses, or for `only` one person's."""
        sql = """
            SELECT name, email FROM people WHERE name != pseudonym AND (?1 ISNULL OR pseudonym = ?1)
            AND (?2 OR pseudonym NOT IN (SELECT person FROM invitations WHERE role = 'researcher'))
        """
        rows = self._db.execute(sql, [only, researchers]).fetchall()
        addresses = [email for _, email in rows if email]
        return Names([name for name, _ in rows], addresses, cache(self._is_common), _is_shipped)

    def typed(self) -> Mask:
        """Return a function that masks names in participants' text, even a lone part of one."""
        return lru_cache(256)(self.names().masked)

    def authored(self) -> Mask:
        """Return a function that masks participants' unmistakable names in researchers' text."""
        return partial(self.names(researchers=False).masked, only_sure=True)

    def rewrite(self, typed: Mask, authored: Mask) -> None:
        """Mask names in every table but `people`, and update the hashes of what changed."""
        columns = list(self._text_columns())
        changes: list[tuple[str, list[object]]] = []
        masks = {True: lru_cache(256)(typed), False: lru_cache(256)(authored)}

        def masked(text: str | None, is_typed: bool, is_plain: bool) -> str | None:
            """Mask one column's value, as an SQL function."""
            mask = masks[bool(is_typed)]
            return text and (mask(text) if is_plain else _in_json(mask, text))

        self._db.conn.create_function("masked", 3, masked, deterministic=True)
        for table in ("protocols", "their_protocols"):
            for row in self._rows(f"SELECT document FROM {table} WHERE sha256 ISNULL"):  # noqa: S608
                if authored(document := row["document"]) != document:
                    sql = f"UPDATE {table} SET sha256 = ? WHERE document = ?"  # noqa: S608
                    changes.append((sql, [sha256_of(document), document]))
        for table, column in (one[:2] for one in columns if one[2]):
            call = f"masked({column}, ?1, ?2)"
            sql = f"UPDATE {table} SET {column} = {call} WHERE {column} != {call}"  # noqa: S608
            changes.append((sql, [column in _TYPED.get(table, ()), (table, column) in _PLAIN]))
        for table, hash_of in _HASHED.items():
            for old, content in self._db.execute(f"SELECT hash, content FROM {table}").fetchall():  # noqa: S608
                if (new := _in_json(authored, content)) != content:
                    changes += _rehashing(columns, old, hash_of(new))
        changes += self._resealing(masks[True])
        with self.writing():
            self._db.execute("PRAGMA defer_foreign_keys = ON")
            self._rewrite(changes)

    def _resealing(self, mask: Mask) -> Iterator[tuple[str, list[object]]]:
        """Yield the SQL that mends the hash chain of each person's log once it is masked."""
        runs, snapshots = Runs(self._db), Snapshots(self._db)
        for run in (run for run in runs.all() if run.by_person):
            game = snapshots.scenario(run.scenario_hash).game
            events = runs.events(run.id) if game.chained else []
            bodies = (json.loads(_in_json(mask, json.dumps(one.body))) for one in events)
            masked = [replace(one, body=body) for one, body in zip(events, bodies, strict=True)]
            sql = "UPDATE events SET body = replace(body, ?, ?) WHERE run = ?"
            for old, new in game.rehashed(events, masked).items():
                if old != new:
                    yield sql, [old, new, run.id]

    def _text_columns(self) -> Iterator[tuple[str, str, bool]]:
        """Give each table and column of text, and whether it can hold words."""
        for table in (table for table in self._db.tables if table.name != "people"):
            refers = {key.column for key in table.foreign_keys}
            for column in (column for column in table.columns if column.type == "TEXT"):
                is_key = column.is_pk and table.name != "consents"
                is_time = column.name == "at" or column.name.endswith("_at")
                yield table.name, column.name, not (is_key or is_time or column.name in refers)

    def _is_common(self, word: str) -> bool:
        """Say whether a word is in a scenario or in a run with no person, and so is no name."""
        if any(word in _words_of(content) for (content,) in self._db.execute(_SCENARIOS)):
            return True
        return any(word in words_in(body) for (body,) in self._db.execute(_BY_MACHINES, [word]))


_SCENARIOS = "SELECT content FROM scenarios"
_BY_MACHINES = """
    SELECT body FROM texts WHERE run NOTNULL AND instr(lower(body), ?) AND run NOT IN (
        SELECT run FROM seats JOIN participants ON name = player WHERE kind = 'person'
    )
"""
_words_of = lru_cache(32)(words_in)


def _is_shipped(words: str) -> bool:
    """Say whether a shipped scenario has these words. They are then a character's name."""
    return unaccented(words) in _shipped_text()


@cache
def _shipped_text() -> str:
    return " ".join(load_scenario(name).content for name in shipped()).casefold()


def _in_json(mask: Mask, text: str) -> str:
    """Mask a text, or if it is JSON each of its strings, which may spell a name with escapes."""
    if text[0] not in "[{" or "\\" not in text:
        return mask(text)

    def string(found: re.Match[str]) -> str:
        """Mask one JSON string literal, after decoding its escapes."""
        try:
            words = json.loads(found[0])
        except ValueError:
            return mask(found[0])
        return found[0] if mask(words) == words else json.dumps(mask(words), ensure_ascii=False)

    return _ESCAPED.sub(string, text) if _is_json(text) else mask(text)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _rehashing(
    columns: Collection[tuple[str, str, bool]], old: str, new: str
) -> Iterator[tuple[str, list[object]]]:
    """Yield the SQL that replaces a hash in every column, whole or as an edition's handle."""
    for table, column, _ in columns:
        sql = f"UPDATE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)"  # noqa: S608
        yield sql, [old, new]
        yield sql, [f"@{old[:8]}", f"@{new[:8]}"]
