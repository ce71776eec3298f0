"""Give columns the roles that are known: by the user's word, by their program, or by header."""

from collections.abc import Collection

from annotation.core.spelling import is_date, is_moment
from annotation.exchange import guessing, names
from annotation.exchange.columns import ANSWERS, IGNORE, KEYS, Column, HeadedTable, Hints
from annotation.exchange.names import simple

#: The further columns by which our own tables are known.
EXPORTED = (
    "purpose", "showing", "state", "rater_kind", "question_hash", "shaped_ruling",
    "audit_only", "cluster", "facts", "start", "stop",
)  # fmt: skip
#: These name the item if nothing else does.
_IDS = {"id", "textid", "draftid", "statementid", "statement", "draft", "no", "key", "title"}
_TEXTS = {"draft", "passage", "statement", "sentence", "message", "paragraph", "excerpt"}


def assign_roles(table: HeadedTable, hints: Hints, *, settled: bool) -> None:
    """Set each column's role, guessing unless `settled`. No guess repeats a role the user named."""
    said = {column: role for column in table.columns if (role := hints.role_of(column))}
    closed = set(said.values()) - {IGNORE}
    if closed & {"value", ANSWERS}:
        closed |= {"value", ANSWERS}
        table.doubts.clear()
    for column in table.columns:
        column.role = said.get(column) or (IGNORE if column.role in closed else column.role)
    table.rows, table.headers = hints.rows or table.rows, hints.headers or table.headers
    _by_header(table, closed)
    if not settled and (ANSWERS in closed or not _take_as_texts(table)):
        guessing.fill_in(table, closed, (*hints.judges, *hints.people))
    for column in table.having(""):
        column.role = IGNORE
    if len(answers := table.having("value", ANSWERS)) > 1:
        for column in answers:
            column.role = ANSWERS


def _by_header(table: HeadedTable, closed: Collection[str]) -> None:
    """Give the documented headers their roles, and leave out what can hold no rating."""
    headers, free = {column.name for column in table.columns}, table.having("")
    ours = {"question_hash", "rater_kind"} <= headers or {"facts", "start", "stop"} <= headers
    ranks = {name: rank for own in names.NAMES.values() for rank, name in enumerate(own.split())}
    for column in sorted(free, key=lambda column: ranks.get(simple(column.name), 0)):
        role = column.name if ours and column.name in EXPORTED else names.role_named(column.name)
        role = "text" if simple(column.name) in _TEXTS and column.is_free_text else role
        if role and role not in closed and not table.having(role):
            column.role = role
    for column in table.having("", "draft"):
        if simple(column.name) in _IDS and not table.has("item") and not table.program:
            column.role = "item"
    for column in table.having(""):
        remark = names.role_suggested(column.name) == "comment" and not column.is_numeric
        dates = all(is_date(cell) or is_moment(cell) for cell in column.sample)
        if ours or not column.counts or remark or dates or simple(column.name) in names.SUMMARIES:
            column.role = IGNORE
    plain = not table.having("", "question") and table.has("value") and ANSWERS not in closed
    for column in free if not (ours or plain) else ():
        if column.role not in {"", IGNORE} and not _fits(table, column, closed):
            if column.role == "question" and column.is_free_text:
                table.doubts.append(f"'{column.name}' seems to be part of each item.")
            column.role = ""


def _fits(table: HeadedTable, column: Column, closed: Collection[str]) -> bool:
    """Say whether a column is what its header says. "Judge" may be one rater's answers."""
    role, keys = column.role, [key for key in table.having(*KEYS) if key is not column]
    long, needed = table.has("value") and table.has("rater"), table.repeats(keys) > 0
    rivals = [other for other in table.having("") if other.is_usual or not other.is_unique]
    if role in {"comment", "text", "time", "author", "length"}:
        return long or not (column.counts and column.is_usual)
    if "item" in closed and ANSWERS in closed:
        return role in KEYS and (needed or (role == "rater" and long))
    if role == "value" and rivals and (table.program or column.follows(table.having("item"))):
        return False
    if role == "value":
        return needed or len(rivals) < 2 or (long and table.has("item"))
    if role == "question":
        # With one to each item, it is what the item is about.
        varied = column.is_free_text or len(column.counts) == len(set(table.of("item")))
        one_each = varied and len(column.counts) > 2 and not needed
        return not one_each and (table.has("item") or table.has("text") or bool(table.rows))
    if role == "rater":
        rivalled = long and any(names.role_suggested(other.name) == role for other in rivals)
        # Beside columns of answers, with each item in one row, it names nobody who gave them.
        aside = column.is_numeric or (
            len(table.numbers) > 5 and min(len(rivals), len(column.counts)) > 1
        )
        return not rivalled and (long or needed or not keys or not aside)
    # An id of its own for each rating only counts the rows.
    counts_rows = simple(column.name) in _IDS and table.has("value") and column.is_unique
    of_items = sum(names.is_items(other.name) for other in rivals) > len(table.numbers)
    return not of_items and not (
        counts_rows and any(table.repeats([c]) for c in table.having("", "text"))
    )


def _take_as_texts(table: HeadedTable) -> bool:
    """Mark a table as texts to rate if it has no rater and at most one column like ratings."""
    if table.program or table.has("rater"):
        return False
    for last in table.columns[-2:-1] if len(table.columns) <= 3 and not table.has("text") else ():
        if last.role in {"", "item"} and (simple(last.name) in _TEXTS or last.is_free_text):
            last.role = "text"
    texts = table.having("text")
    recur = table.having("", "value") and table.repeats(texts) > len(table.numbers) / 3
    scale = guessing.on_one_scale(table) if texts else []
    if (
        not texts
        or recur
        or sum(not (names.is_metadata(c.name) or names.role_named(c.name)) for c in scale) > 1
    ):
        return False
    for column in table.columns:
        if column.role not in {"item", "text", "author", "source", *EXPORTED}:
            is_name = simple(column.name) == "name" and not column.role and not table.has("item")
            column.role = "item" if is_name else IGNORE
    table.doubts.clear()
    return True
