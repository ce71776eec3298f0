"""The roles that were chosen for a table's headers, which the study remembers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from annotation.core.data import content_hash
from annotation.core.spelling import fold
from annotation.exchange.columns import HeadedTable, Rows

if TYPE_CHECKING:
    from annotation.study import Study

_SETTING = "layouts"


@dataclass(frozen=True)
class TableLayout:
    """A table's roles, by a hash of each header, since a header may be somebody's name."""

    roles: Mapping[str, str]
    rows: Rows | None = None
    headers: str | None = None

    @property
    def signature(self) -> str:
        """A hash that is the same for all tables with these headers, in any order."""
        return content_hash(sorted(self.roles))

    @classmethod
    def of(cls, table: HeadedTable) -> "TableLayout":
        """Return the layout that a table has now."""
        roles = {content_hash(fold(column.name))[:16]: column.role for column in table.columns}
        return cls(roles, table.rows, table.headers)

    def with_role(self, place: int, role: str) -> "TableLayout":
        """Return a copy in which the column at index `place` has this role."""
        return replace(self, roles={**self.roles, list(self.roles)[place]: role})

    def apply(self, table: HeadedTable) -> None:
        """Give a table's columns these roles, and clear its doubts."""
        for column, key in zip(table.columns, TableLayout.of(table).roles, strict=True):
            column.role = self.roles[key]
        table.rows, table.headers = self.rows, self.headers
        table.doubts.clear()


def remembered(study: "Study") -> dict[str, TableLayout]:
    """Return the layouts that were accepted, by signature."""
    layouts = (TableLayout(**layout) for _, layout in _stored(study))
    return {layout.signature: layout for layout in layouts}


def remember(study: "Study", layouts: Sequence[TableLayout], import_: int | None) -> None:
    """Store layouts that the user chose, with the number of the import that chose them."""
    if layouts:
        study.set(_SETTING, json.dumps([*_stored(study), *((import_, asdict(x)) for x in layouts)]))


def forget(study: "Study", import_: int) -> None:
    """Forget what an import chose, so that a misread file is not misread again."""
    if kept := [one for one in _stored(study) if one[0] != import_]:
        study.set(_SETTING, json.dumps(kept))
    else:
        study.unset(_SETTING)


def _stored(study: "Study") -> list[Any]:
    return list(json.loads(study.setting(_SETTING) or "[]"))
