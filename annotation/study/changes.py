"""The one rule for saving what a person types or chooses, on any device or in a workbook.

Work is kept in slots: the parts of one move, or the answer to one question. A change names the
revision of its slot that it began from, and what it saw there. It replaces only what it saw.
Whatever else has changed since is merged with it, or stands; and then the change's own value is
kept as a rival, until the person chooses. No clock has any say, though work that a restored backup
lacks is labelled by the time at which the study first took it.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import Field, StringConstraints

from annotation.core.data import Data
from annotation.core.wordings import merge
from annotation.study import store
from annotation.study.store import Store

#: A slot's values, by name. An empty one is no answer.
Fields = Mapping[str, str]
Rivals = dict[str, list[str]]
#: By field, the latest rival that a restored backup had lost, and when it was first saved.
_Dated = dict[str, tuple[str, str]]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]


class Change(Data):
    """One save that a person's device sends: a slot's fields, and what they saw before."""

    #: The sender's id for it, so that a repeat changes nothing. It becomes the slot's revision.
    id: Name
    slot: Name
    #: The revision that it began from, if any. One that the study lacks was lost in a restore.
    base: Name | None = None
    #: All that its author now has in the slot.
    fields: dict[Name, str] = Field(default_factory=dict, max_length=500)
    #: What they saw before, of the fields that they changed.
    before: dict[str, str] = Field(default_factory=dict)
    #: The fields whose edits can be merged. The others are choices.
    prose: tuple[str, ...] = ()
    #: The rivals that they have seen and decided on.
    dismisses: Rivals = Field(default_factory=dict)
    #: When the study first took this work, if a restored backup has since lost it.
    saved_at: str | None = Field(default=None, max_length=40)


class Changes(Store):
    """The store of people's saves, and of the conflicting values that they must choose among."""

    def reconcile(self, person: str, change: Change, current: Fields) -> dict[str, str]:
        """Merge a change into a slot's fields: store any conflicts, and return what alters."""
        rivals, altered = self._undismissed(person, change), {}
        since, dated = self._altered_since(person, change), self._dated(person, change.slot)
        for name, now in change.fields.items():
            was = change.before.get(name, now)
            stands = current.get(name, was)
            if since is not None and now == was and name in current:
                continue
            offered = rivals.setdefault(name, [])
            if was != stands and was in offered:
                offered[offered.index(was)] = now  # They are still at work on their own wording.
                if name in dated and dated[name][0] == was:
                    dated[name] = now, store.now()
            elif (value := _meet(change, name, stands, since)) is None:
                offered.append(now)
                if change.saved_at and change.saved_at > dated.get(name, ("", ""))[1]:
                    dated[name] = now, change.saved_at
            elif value != current.get(name):
                altered[name] = value
        self._keep_rivals(person, change.slot, rivals, {**current, **altered}, dated)
        return altered

    def set_aside(self, person: str, change: Change, final: Fields) -> None:
        """Keep a change's new prose as rivals, for a slot that can no longer change."""
        rivals, known = self._undismissed(person, change), self._knows_base(person, change)
        for name in set(change.prose) & set(change.fields):
            now = change.fields[name]
            if now != (was := change.before.get(name, now)) or not known:
                rivals[name] = [*(one for one in rivals.get(name, []) if one != was), now]
        self._keep_rivals(person, change.slot, rivals, final, {})

    def add(
        self, person: str, change: Change, altered: Iterable[str], workbook: str | None = None
    ) -> None:
        """Record a change as its slot's latest revision, with the fields that it altered.

        A workbook cannot remember what it last said, so its fields are kept for it.
        """
        row = {"person": person, "id": change.id, "slot": change.slot}
        row["at"] = change.saved_at or store.now()
        source = {"workbook": workbook, "fields": json.dumps(change.fields) if workbook else None}
        self._insert("changes", {**row, "altered": json.dumps(list(altered)), **source})

    def lacking(self, person: str, revisions: Iterable[str]) -> list[str]:
        """List those of a person's revision ids that the study has no record of."""
        sql = """
            SELECT value FROM json_each(?2)
            WHERE NOT EXISTS (SELECT 1 FROM changes AS c WHERE (person, c.id) = (?1, value))
        """
        return [row[0] for row in self._db.execute(sql, [person, json.dumps(list(revisions))])]

    def revisions(self, person: str, since: str | None = None) -> dict[str, str]:
        """Return the latest revision of each slot changed after `since`, the newest last."""
        sql = """
            SELECT slot, id, max(number) FROM changes WHERE person = ?1
            AND number > coalesce((SELECT number FROM changes WHERE (person, id) = (?1, ?2)), 0)
            GROUP BY slot ORDER BY 3
        """
        return {slot: revision for slot, revision, _ in self._db.execute(sql, [person, since])}

    def last_said(self, person: str, slot: str, workbook: str) -> tuple[str | None, Fields]:
        """Return the id and the fields of a workbook's latest change to a slot."""
        sql = """
            SELECT id, fields FROM changes WHERE (person, slot, workbook) = (?, ?, ?)
            ORDER BY number DESC LIMIT 1
        """
        row = self._row(sql, person, slot, workbook)
        return (row["id"], json.loads(row["fields"])) if row else (None, {})

    def rivals(self, person: str, slot: str) -> Rivals:
        """Return by field the conflicting values in a slot that await the person's choice."""
        row = self._row("SELECT fields FROM rivals WHERE (person, slot) = (?, ?)", person, slot)
        return json.loads(row["fields"]) if row else {}

    def saved_at(self, person: str, revision: str) -> str | None:
        """Return when a person's revision was saved, or None if the study lacks it."""
        row = self._row("SELECT at FROM changes WHERE (person, id) = (?, ?)", person, revision)
        return row["at"] if row else None

    def newest(self, person: str, slot: str, standing: Fields) -> dict[str, str]:
        """Return by field the later value, where restoring a backup caused a conflict."""
        sql = """
            SELECT max(at) AS at FROM changes, json_each(altered)
            WHERE (person, slot, value) = (?, ?, ?)
        """
        return {
            name: value
            if at > (self._rows(sql, person, slot, name)[0]["at"] or "")
            else standing.get(name, "")
            for name, (value, at) in self._dated(person, slot).items()
        }

    def _dated(self, person: str, slot: str) -> _Dated:
        """Return by field the latest rival that a restored backup lost, with its time."""
        row = self._row("SELECT newest FROM rivals WHERE (person, slot) = (?, ?)", person, slot)
        return json.loads(row["newest"]) if row else {}

    def undecided(self, person: str) -> list[str]:
        """List a person's slots that have conflicting values to choose among."""
        return [r["slot"] for r in self._rows("SELECT slot FROM rivals WHERE person = ?", person)]

    def _knows_base(self, person: str, change: Change) -> bool:
        """Say whether the study has the revision that a change began from, if it names one."""
        return change.base is None or not self.lacking(person, [change.base])

    def _altered_since(self, person: str, change: Change) -> set[str] | None:
        """Return the fields altered since a change's base, or None if the base is unknown."""
        if not self._knows_base(person, change):
            return None
        sql = """
            SELECT value FROM changes, json_each(altered) WHERE (person, slot) = (?1, ?2)
            AND number > coalesce((SELECT number FROM changes WHERE (person, id) = (?1, ?3)), 0)
        """
        return {row[0] for row in self._db.execute(sql, [person, change.slot, change.base])}

    def _undismissed(self, person: str, change: Change) -> Rivals:
        """Return a slot's rivals, without those that this change dismisses."""
        return {
            name: [value for value in values if value not in change.dismisses.get(name, ())]
            for name, values in self.rivals(person, change.slot).items()
        }

    def _keep_rivals(
        self, person: str, slot: str, rivals: Rivals, standing: Fields, dated: _Dated
    ) -> None:
        """Replace a slot's stored rivals, dropping any that is empty or equals what stands."""
        kept: Rivals = {}
        for name, values in rivals.items():
            for value in dict.fromkeys(values):
                if value.strip() not in {"", standing.get(name, "").strip()}:
                    kept.setdefault(name, []).append(value)
        self._db.execute("DELETE FROM rivals WHERE (person, slot) = (?, ?)", [person, slot])
        if kept:
            newest = {name: one for name, one in dated.items() if one[0] in kept.get(name, ())}
            own = {"fields": kept, "newest": newest}
            stored = {column: json.dumps(one, ensure_ascii=False) for column, one in own.items()}
            self._insert("rivals", {"person": person, "slot": slot, **stored})


def _meet(change: Change, name: str, stands: str, since: set[str] | None) -> str | None:
    """Merge one field of a change with the value that stands. Return None on a conflict."""
    now = change.fields[name]
    was = change.before.get(name, now)
    if now == stands:
        return now
    if since is None:
        # Nothing says which of the two is the later, or what they have in common.
        return now if stands in {was, ""} else None
    if name in change.prose:
        return merge(was, now, stands)
    # A choice that was changed and changed back is a later one all the same.
    return now if stands == was and not (stands and name in since) else None
