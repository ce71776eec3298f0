"""Scenarios that are still being written, each with its latest revisions to go back through."""

from dataclasses import dataclass

from annotation.core.errors import InputError
from annotation.study.store import Store, new_id, now

KEPT = 50

_STANDING = """
    SELECT draft AS id, max(revision) AS revision, content, saved_at, count(*) > 1 AS can_undo,
        EXISTS (SELECT 1 FROM drafts WHERE draft = d.draft AND undone) AS can_redo
    FROM drafts AS d WHERE NOT undone {only}
    GROUP BY draft ORDER BY saved_at DESC
"""


@dataclass(frozen=True)
class StoredDraft:
    """The current revision of a scenario that is being written."""

    id: str
    revision: int
    #: JSON, with the keys of a scenario.
    content: str
    saved_at: str
    can_undo: bool
    can_redo: bool


class Drafts(Store):
    def begin(self, content: str) -> str:
        """Store a new draft of a scenario, and return its id."""
        draft = new_id()
        self._add(draft, 1, content)
        return draft

    def all(self) -> list[StoredDraft]:
        """List every draft at its current revision, the last to be changed first."""
        return [StoredDraft(**row) for row in self._rows(_STANDING.format(only=""))]

    def get(self, draft: str) -> StoredDraft:
        if not (row := self._row(_STANDING.format(only="AND draft = ?"), draft)):
            raise InputError("There is no such draft. It may have been discarded.")
        return StoredDraft(**row)

    def revise(self, earlier: StoredDraft, content: str, *, in_place: bool = False) -> bool:
        """Add a revision, or change the last. Return False if `earlier` is out of date."""
        with self.writing():
            if self.get(earlier.id) != earlier:
                return False
            if content != earlier.content and in_place and not earlier.can_redo:
                sql = "UPDATE drafts SET content = ?, saved_at = ? WHERE draft = ? AND revision = ?"
                self._db.execute(sql, [content, now(), earlier.id, earlier.revision])
            elif content != earlier.content:
                sql = "DELETE FROM drafts WHERE draft = ? AND (undone OR revision <= ?)"
                self._db.execute(sql, [earlier.id, earlier.revision - KEPT])
                self._add(earlier.id, earlier.revision + 1, content)
        return True

    def content_at(self, draft: str, revision: int) -> str | None:
        row = self._row("SELECT * FROM drafts WHERE (draft, revision) = (?, ?)", draft, revision)
        return row["content"] if row else None

    def step(self, draft: str, revision: int, *, back: bool) -> None:
        """Undo or redo one change, unless the draft has left this revision."""
        with self.writing():
            found = self.get(draft)
            if found.revision == revision and (found.can_undo or not back):
                sql = "UPDATE drafts SET undone = ? WHERE draft = ? AND revision = ?"
                self._db.execute(sql, [back, draft, revision + (not back)])

    def discard(self, draft: str) -> None:
        self._db.execute("DELETE FROM drafts WHERE draft = ?", [draft])

    def _add(self, draft: str, revision: int, content: str) -> None:
        """Insert one revision of a draft."""
        row = {"draft": draft, "revision": revision, "content": content, "saved_at": now()}
        self._insert("drafts", row)
