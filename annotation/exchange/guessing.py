"""Guess the roles that a table's headers leave open, and note doubts for the user to settle."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import pandas as pd

from annotation.core.prose import listed
from annotation.core.spelling import Key, fold, spelt
from annotation.exchange import names
from annotation.exchange.columns import ANSWERS, IGNORE, KEYS, Column, HeadedTable


def fill_in(table: HeadedTable, closed: Collection[str], raters: Collection[str]) -> None:
    """Guess the columns' roles, other than `closed` ones. `raters` are names the user gave."""
    _find_keys(table, on_one_scale(table) or table.having(ANSWERS), closed)
    if ANSWERS not in closed:
        scale = set(on_one_scale(table))
        # Free text, and an index or notes under no header, are no reason to ask.
        idle = {c for c in table.having("") if c.is_free_text or (c.unheaded and c.is_unique)}
        free = [column for column in table.having("") if column in scale or column not in idle]
        by_question = table.has("value") or (table.has("item") and table.has("rater"))
        for column in (_questions if by_question else _peers)(table, free, scale):
            column.role = ANSWERS
        if strays := [f"'{column.name[:60]}'" for column in free if not column.role]:
            more = [f"{len(strays) - 8} more"] if strays[8:] else []
            table.doubts.append(f"No role is known for {listed([*strays[:8], *more])}.")
        twins = [c.twin for c in free if c.twin and c.alias == c.twin.alias]
        table.doubts += [f"The header '{twin.name}' is repeated." for twin in twins[:1]]
        _doubt_first_row(table)
        _doubt_raters(table, {*map(fold, raters)})
    _read_headers(table)


def on_one_scale(table: HeadedTable) -> list[Column]:
    """Return the likeliest group of columns with no role whose answers are of one kind."""
    counters = table.columns if len(table.numbers) > 7 else table.columns[:1]
    free = [c for c in table.having("") if not c.is_nested and not (c.counts_up and c in counters)]
    spread = Counter[Key](key for column in free for key in column.counts if isinstance(key, str))
    steps = [column for column in free if column.is_numeric and column.is_usual]
    numeric = [column for column in free if column.is_numeric]
    numeric = [column for column in numeric if max(column.numbers) <= 100] or numeric
    worded = [c for c in free if c.share(key for key in c.counts if spread[key] > 1) > 0.3]
    flags = [column for column in free if column.is_flag]

    def worth(group: Sequence[Column]) -> tuple[int, int]:
        named = sum(names.is_raters(c.name) or names.is_items(c.name) for c in group)
        return named if named > 1 else 0, sum(not names.is_metadata(c.name) for c in group)

    return max(steps if 2 * len(steps) >= len(numeric) else numeric, worded, flags, key=worth)


def _find_keys(table: HeadedTable, scale: Sequence[Column], closed: Collection[str]) -> None:
    """Pick the item, rater and question columns, until they tell nearly all rows apart."""
    wide = len(scale) > 1 and not table.has("value")
    free = [c for c in table.having("")[:100] if not c.is_nested and not (wide and c in scale)]
    hints = {column: names.role_suggested(column.name) for column in free}
    recurring = {c: hint for c, hint in hints.items() if hint == "rater" or table.repeats([c])}
    if wide and not table.having("item", "rater") and not table.program:
        label = next((c for c in (*free, *table.having("text")) if c not in recurring), None)
        if "rater" not in recurring.values() and (label or table.columns[0] in scale):
            _orient(table, label, scale)
            return
    while table.having("rater") or not table.program:
        keys = table.having(*KEYS) + ([] if table.has("item") else table.having("text"))
        lacking = [] if table.has("item") or table.has("text") else ["item"]
        lacking += [] if table.has("rater") else ["rater"]
        left, ranks = table.repeats(keys), {}
        needed = left > len(table.numbers) / 5 or (table.has("value") and lacking)
        items = table.having("item")
        for column, hint in ((c, h) for c, h in recurring.items() if needed or h == "part"):
            still = table.repeats([*keys, column])
            helps = needed and (hint in lacking or not keys or still < 0.7 * left)
            splits = hint == "part" and table.repeats([*items, column]) < table.repeats(items)
            if not column.role and hint != "value" and (helps or (items and splits)):
                ranks[column] = hint not in {*lacking, "part"}, column.is_numeric, still
        if not ranks:
            return
        column = min(ranks, key=ranks.__getitem__)
        fitting = {"part": "item", **{role: role for role in lacking or ["question"]}}
        if (role := fitting.get(recurring[column], [*lacking, "item"][0])) in closed:
            return
        column.role = role
        table.doubts.append(f"'{column.name}' seems to name the {role}.")


def _orient(table: HeadedTable, label: Column | None, scale: Sequence[Column]) -> None:
    """Decide if a matrix's rows are items or raters: by names or headers, or else by number."""
    sides = label.sample if label else [], [column.name for column in scale]
    down, across = (2 * sum(map(names.is_raters, side)) > len(side) for side in sides)
    if sides[0] == sides[1] and not table.rows:
        _refuse_counts(table, scale)
    elif not table.rows:
        table.rows = (
            "raters" if (down - across or len(scale) - len(table.numbers)) >= 0 else "items"
        )
        if down == across and not (label and label.role):
            table.doubts.append(f"No header says what the rows are. They seem to be {table.rows}.")
    if label and table.rows:
        label.role, table.rows = label.role or table.rows[:-1], None


def _questions(table: HeadedTable, free: list[Column], scale: set[Column]) -> list[Column]:
    """Choose the columns that are questions, each with a few levels of its own."""
    flat = not table.program and any(not column.parts for column in scale)

    def is_question(column: Column) -> bool:
        few = not column.is_numeric and len(column.counts) <= min(12, column.counts.total() / 2)
        fixed = (column.follows(table.having(role)) for role in ("item", "rater"))
        idle = any(fixed) and not (column.is_flag or names.is_quality(column.name))
        odd = names.is_metadata(column.name) or column.unheaded or column.is_nested
        return (column.is_usual or few) and not (idle or odd or (column.parts and flat))

    if table.has("value"):
        return []
    likeliest = [c for c in free if c in scale or (len(free) == 1 and not c.is_nested)]
    found = [column for column in free if is_question(column)]
    if worded := [column for column in found if not column.is_usual and len(found) > 1]:
        table.doubts.append(f"'{worded[0].name}' may be no question, but is read as one.")
    return found or likeliest[-1:]


def _peers(table: HeadedTable, free: list[Column], scale: set[Column]) -> list[Column]:
    """Choose the columns that are raters or items: on one scale, and headed alike."""
    grid = names.split_headers(free) or names.split_headers(
        [column for column in free if column in scale]
    )
    stems = {column: frozenset(names.words(re.sub(r"\d+", " ", column.name))) for column in free}
    usual = Counter(stems[c] for c in free if c in scale and (table.program or not c.twin))
    [(stem, alike)] = usual.most_common(1) or [(frozenset(), 0)]
    family = bool(stem) and 2 * alike > max(2, len(scale))

    def belongs(column: Column) -> bool:
        if names.is_raters(column.name) or (alike > 1 and stems[column] == stem):
            return True
        unlike = family and 2 * len(stems[column] & stem) < len(stems[column] | stem)
        named = names.is_metadata(column.name) or names.role_named(column.name)
        return column in grid if grid else not (unlike or named or column.unheaded or column.parts)

    for column in free if table.program else ():
        if names.is_metadata(column.name) and column not in (grid or scale):
            column.role = IGNORE  # A survey asks about its respondents too.
    several = len({first for first, _ in grid.values()}) > 1
    # In a grid, or among its like, an item may have a word that no other item has.
    worded = not any(column.is_numeric for column in scale)
    rare = [c for c in free if worded and len(c.counts) == 1 and (c in grid or stems[c] == stem)]
    found = [c for c in free if (c in scale and belongs(c)) or (c in grid and several) or c in rare]
    for column in (column for column in rare if column not in scale and column not in grid):
        table.doubts.append(f"'{column.name}' shares no answer with the others, but is read.")
    if len(found) < 2 <= len(scale):
        table.doubts.append("Its headers do not look like those of raters or items.")
    return found if len(found) > 1 else [c for c in free if c in scale or len(free) == 1]


def _doubt_first_row(table: HeadedTable) -> None:
    """Add a doubt if the first row is unlike all the others, and so may be a second header."""
    read = [c for c in table.having("rater", "value", ANSWERS) if len(c.cells) > len(c.counts) + 1]
    lone = {key for c in read if c.counts[key := spelt(c.cells[0]).words] == 1}
    if len(lone) == len(read) > 1:
        table.doubts.append(
            f"Row {table.numbers[0]} is like no other. If it is a header, delete it."
        )


def _doubt_raters(table: HeadedTable, known: Collection[str]) -> None:
    """Add a doubt for each column that is on the raters' scale, and yet may be no rater's."""
    answers = table.having(ANSWERS)
    unsure = [c for c in answers if not names.is_raters(c.name) and fold(c.name) not in known]
    if (
        table.has("rater")
        or not unsure
        or not 1 < len(answers) <= 100
        or names.split_headers(answers)
    ):
        return
    cells = {c.name: [spelt(cell).number for cell in c.cells[:2000]] for c in answers}
    numbers = pd.DataFrame(cells, dtype=float)
    totals, alike = numbers.sum(axis=1).round(6), numbers.corr(min_periods=8)
    if len(totals) > 3 and totals.nunique() == 1 < len(numbers.drop_duplicates()):
        _refuse_counts(table, answers)
        return
    best = {name: alike[name].drop(name).fillna(0).max() for name in cells}
    for column in unsure:
        lone = best[column.name] < 0.5 and max(best.values()) > 0.7 and column.counts.total() >= 8
        highest = fold(column.name) == "max" and numbers[column.name].equals(numbers.max(axis=1))
        if lone or highest or names.is_items(column.name) or names.is_quality(column.name):
            table.doubts.append(f"'{column.name}' may be no rater, but is read as one.")


def _refuse_counts(table: HeadedTable, columns: Sequence[Column]) -> None:
    """Ignore columns that seem to hold counts of answers, and add a doubt that says so."""
    table.doubts.append("Its cells seem to count answers, and each rater's own are needed.")
    for column in columns:
        column.role = IGNORE


def _read_headers(table: HeadedTable) -> None:
    """Decide what two-part headers of answers name, or propose the file's name as the rater."""
    answers, other = table.having(ANSWERS), "item" if table.has("rater") else "rater"
    raters = bool(answers) and all(names.is_raters(column.name) for column in answers)
    if table.headers or table.has(other) or raters:
        return
    one_each = len(table.having("value", ANSWERS)) == 1 and not table.repeats(
        table.having(*KEYS, "text")
    )
    if pairs := names.split_headers(answers).values():
        first, second = ({pair[n] for pair in pairs} for n in (0, 1))
        # Questions are fewer than items, and no more than raters.
        leads = len(first) > 1 and (len(first) > len(second) or any(map(names.is_raters, first)))
        parts = [other, "question"] if leads else ["question", other]
        table.headers = ",".join(parts)
        if len(first) > 1:
            table.doubts.append(f"Each header seems to name the {parts[0]}, then the {parts[1]}.")
    elif other == "rater" and one_each:
        table.columns[-1].role = "rater"
        table.doubts.append("No column names the rater, so the file's name may be theirs.")
