"""A Qualtrics export: two or three rows of header, its own columns, and previews among the rest."""

from annotation.exchange.columns import IGNORE, Hints, Table, assign, simple
from annotation.exchange.grids import HEADER_WITHIN, Grid
from annotation.spelling import fold

_OWN = {
    "startdate", "enddate", "status", "ipaddress", "progress", "duration", "finished",
    "recordeddate", "responseid", "recipientlastname", "recipientfirstname", "recipientemail",
    "externalreference", "locationlatitude", "locationlongitude", "distributionchannel",
    "userlanguage",
}  # fmt: skip
_NOT_REAL = {"1", "2", "8", "9", "12", "17", "preview", "test"}
_UNANSWERED = "-99"


def qualtrics_table(grid: Grid, hints: Hints, name: str) -> Table | None:
    """None if the grid is of another kind."""
    tops = [[simple(cell) for cell in row] for row in grid.rows[:HEADER_WITHIN]]
    at = next(
        (n for n, ids in enumerate(tops) if "responseid" in ids and len(_OWN & {*ids}) > 2), None
    )
    if at is None:
        return None
    ids, worded = tops[at], len(tops) > at + 1 and bool(_OWN & {*tops[at + 1]})
    header = [" ".join(cell.split()) for cell in grid.rows[at + worded]]
    table = Table(grid.sheet, header, [], [], [], survey=True)
    trials = unfinished = 0
    for number, row in list(zip(grid.numbers, grid.rows, strict=True))[at + 1 + worded :]:
        own = {key: fold(cell) for key, cell in zip(ids, row, strict=False) if key in _OWN}
        status = {*own.get("status", "").split(), own.get("distributionchannel", "")}
        if status & {*_NOT_REAL, "spam"}:
            trials += 1
        elif not any('"ImportId"' in cell for cell in row):
            unfinished += own.get("finished") in {"0", "false"}
            table.rows.append(["" if cell.strip() == _UNANSWERED else cell for cell in row])
            table.numbers.append(number)
    bookkeeping = {
        cell: IGNORE
        for cell, key in zip(header, ids, strict=False)
        if key in _OWN or key.endswith(("firstclick", "lastclick", "pagesubmit", "clickcount"))
    }
    assign(table, Hints({**bookkeeping, **hints.columns}), name)
    for key in ("recipientemail", "externalreference", "responseid"):
        if (
            "rater" not in table.roles
            and key in ids[: len(header)]
            and all(table.column(ids.index(key)))
        ):
            table.roles[ids.index(key)] = "rater"
    table.notes.append(
        f"A Qualtrics export. Previews, tests and spam left out: {trials}. "
        f"Unfinished responses, whose answers are kept: {unfinished}."
    )
    return table
