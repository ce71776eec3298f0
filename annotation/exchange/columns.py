"""Find a table's header, and say what each column holds."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import islice, product
from statistics import fmean
from typing import Literal

from annotation.core.errors import InputError, Message, joined
from annotation.core.spelling import YES_NO, Key, fold, is_moment, spelt
from annotation.exchange import grids
from annotation.exchange.grids import HEADER_WITHIN, Grid
from annotation.llm.names import model_likeness

#: A column of a wide table: one rater's, one question's or one item's answers.
ANSWERS = "answers"
IGNORE = "ignore"
#: What a user may say that a column is.
ROLES = ("item", "rater", "question", "value", ANSWERS, "text", "draft", "comment", "time", IGNORE)
#: The columns by which our own tables are known.
EXPORTED = (
    "purpose", "showing", "state", "rater_kind", "question_hash", "shaped_ruling",
    "audit_only", "facts", "start", "stop",
)  # fmt: skip

# Each role's usual headers, the likeliest first. Each may also end in "id", "name" or "no".
_NAMES = {
    "item": "item unit subject passage stimulus example sample case document doc file task",
    "rater": "rater annotator coder observer worker reviewer evaluator assessor grader judge "
    "expert respondent participant ratedby scorer labeler labeller user",
    "value": "value score rating label answer code grade response annotation category level",
    "question": "question criterion criteria dimension scale variable aspect attribute",
    "text": "text body content drafttext itemtext passagetext",
    "comment": "comment comments note notes remark remarks reason rationale explanation",
    "time": "time ratedat timestamp date createdat datetime",
    **{name: name for name in ("draft", "weight", "author", "length")},
}
_ENDINGS = {"item": ("", "id", "name", "no", "number"), "rater": ("", "id", "name", "no", "email")}
#: These name the item or the rater only if nothing else does.
_LAST_RESORTS = {
    "item": ("id", "textid", "draftid", "statementid", "no", "number", "key", "title"),
    "rater": ("yourname", "whatisyourname", "fullname", "initials", "emailaddress", "email"),
}
_NO_ANSWERS = {
    "mean", "average", "avg", "median", "mode", "total", "totalscore", "sum", "sd", "stdev",
    "count", "agreement", "majority", "consensus", "annotationid", "updatedat", "leadtime",
    "round", "version", "seed", "turn", "year", "words",
    "id", "index", "row", "unnamed0", "email", "emailaddress", "starttime", "completiontime",
    *_NAMES["comment"].split(), *_NAMES["time"].split(),
}  # fmt: skip
_SUMMARIES = {"mean", "average", "median", "total", "totals", "sum", "count", "grandtotal"}
_TEXTS = {"passage", "statement", "sentence", "message", "paragraph", "excerpt"}
#: A matrix's first header, where that says nothing: it is blank, or made up by pandas or by us.
_CORNERS = {"", "unnamed0", grids.JSON_KEYS}
_WHO = {
    "name", "username", "pid", "prolificpid", "prolificid", "mturkid", "naam", "nom", "nombre",
    *_LAST_RESORTS["rater"],
    *(name + end for name in _NAMES["rater"].split() for end in ("", "id", "name", "no", "code")),
}  # fmt: skip
_ASKS_WHO = re.compile(
    r"\b(?:your (?:\w+ )?(?:name|initials|e-?mail|id|code)|(?:participant|prolific|worker|rater"
    r"|annotator|coder) (?:id|name|code)|ihr name|votre nom|(?:su|tu) nombre|(?:uw|je) naam)\b"
)
_RATER_LIKE = re.compile(
    rf"(?:{_NAMES['rater'].replace(' ', '|')}|human|ann|r)[\W_]*(?:\d+|[a-z])$"
)
_ITEM_LIKE = re.compile(
    rf"(?:{_NAMES['item'].replace(' ', '|')}|text|statement|draft|pair|[ipqstu])[\W_]*\d+$"
)
# A survey's grid: "How strong is it? [p01]" or "How strong is it? - p01".
# Looking for the last bracket first saves a search for it from every opening one.
_GRID_CELL = re.compile(r"(?=.*\]$)(.*\S) ?\[(.+)\]|(?!.*\n)(.*\S) [-–] (.+)")
_CORE = ("item", "rater", "value")
_SINGLE = {*_CORE, "text", "time"}
_LONG_TEXT = 40
#: The rows that say what a column holds.
_SAMPLED = 200


@dataclass(frozen=True)
class Hints:
    """What the user says of the files, where the reader cannot know."""

    #: A role for each of these headers. A star stands for any characters.
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None
    #: What the rows are, in a table that does not say.
    rows: Literal["items", "raters"] | None = None
    #: Codes that stand for no answer.
    missing: Sequence[str] = ()
    level: str | None = None
    levels: Sequence[str] | None = None
    #: Raters' kinds, where their names do not tell.
    judges: Sequence[str] = ()
    people: Sequence[str] = ()

    def __post_init__(self) -> None:
        for header, role in self.columns.items():
            if role not in ROLES:
                raise InputError(f"The column '{header}' must be one of: {', '.join(ROLES)}.")
        if both := set(map(fold, self.judges)) & set(map(fold, self.people)):
            raise InputError(f"'{min(both)}' cannot be both a judge and a person.")

    @staticmethod
    def means(said: str, header: str) -> bool:
        wanted = re.sub(r"[?[]", r"[\g<0>]", fold(said))
        return fnmatchcase(fold(header), wanted) if "*" in said else fold(said) == fold(header)

    def role_of(self, names: Sequence[str]) -> str:
        """An exact name comes before a pattern."""
        fitting = (said for said in self.columns if any(self.means(said, name) for name in names))
        best = min(
            fitting, key=lambda said: not any(fold(said) == fold(n) for n in names), default=None
        )
        return "" if best is None else self.columns[best]

    def of(self, table: "HeadedTable") -> dict[int, str]:
        places = range(len(table.header)) if self.columns else ()
        return {n: role for n in places if (role := self.role_of(table.names(n)))}


@dataclass
class HeadedTable:
    """A grid under its header, with each column's role. A column in doubt has none."""

    sheet: str
    header: list[str]
    roles: list[str]
    rows: list[list[str]]
    numbers: list[int]
    #: What the reader decided, for the user to check.
    notes: list[str] = field(default_factory=list)
    #: Each row is one response to a survey.
    survey: bool = False
    #: What the rows are, where no column names them.
    rows_are: Literal["item", "rater"] | None = None
    #: No header says that.
    bare: bool = False
    #: The columns' other names, and what else the user may give a role to.
    aliases: list[str] = field(default_factory=list)
    fields: Sequence[str] = ()
    #: The columns that are none of a survey's questions.
    aside: set[int] = field(default_factory=set)
    #: For a column whose header names both: its question, and its item.
    parts: dict[int, tuple[str, str]] = field(default_factory=dict)
    #: A column called "rating" or "label" is one question among others.
    values_are_questions: bool = False
    #: What the user must settle before the ratings can be read.
    doubts: list[str] = field(default_factory=list)

    def names(self, place: int) -> list[str]:
        return [self.header[place], *self.aliases[place : place + 1]]

    def place(self, role: str) -> int | None:
        return self.roles.index(role) if role in self.roles else None

    def column(self, place: int) -> list[str]:
        return [row[place] if place < len(row) else "" for row in self.rows]

    def filled(self, place: int) -> Iterator[str]:
        return (row[place] for row in self.rows if place < len(row) and row[place].strip())

    def of(self, role: str) -> list[str]:
        """All empty, if no column has the role."""
        place = self.place(role)
        return [""] * len(self.rows) if place is None else self.column(place)

    def keep(self, wanted: Callable[[list[str]], bool]) -> int:
        """Gives how many rows that leaves out."""
        kept, before = [n for n, row in enumerate(self.rows) if wanted(row)], len(self.rows)
        self.rows, self.numbers = [self.rows[n] for n in kept], [self.numbers[n] for n in kept]
        return before - len(kept)

    def require_room(self, more_columns: int, name: str) -> None:
        if (len(self.header) + more_columns) * len(self.rows) > grids.MAX_CELLS:
            raise InputError(f"{name} has more than {grids.MAX_CELLS:,} cells.")

    def doubt(self, place: int, why: str, otherwise: str = "") -> None:
        name = self.header[place]
        otherwise = otherwise or Message(
            "If it holds answers, give",
            command=f'--column "{name}={ANSWERS}".',
            page="it the role “Answers” below.",
        )
        self.roles[place] = ""
        doubt = Message(
            f"The column '{name}' {why}. To leave it out, give",
            command=f'--column "{name}={IGNORE}".',
            page="it the role “Leave it out” below.",
        )
        self.doubts.append(joined(doubt, otherwise))

    def prepare_answers(self, hints: Hints, name: str) -> None:
        """Take out the means and footnotes under the table, and the codes for no answer."""
        while self.rows:
            filled = [cell for cell in self.rows[-1] if cell.strip()] or ["total"]
            note = len(filled) == 1 and self.rows[-1][0].strip() and not self.rows_are
            note = note and not (self.survey and is_moment(filled[0]))
            if not (note and len(self.header) > 1) and simple(filled[0]) not in _SUMMARIES:
                break
            self.rows.pop()
            self.notes.append(f"Row {self.numbers.pop()} holds no rating, and is left out.")
        places = [self.roles.index("value")] if "value" in self.roles else self.answers
        if len(places) * len(self.rows) > grids.MAX_RATINGS:
            given = (1 for place in places for _ in self.filled(place))
            if next(islice(given, grids.MAX_RATINGS, None), None):
                raise InputError(f"{name} has more than {grids.MAX_RATINGS:,} ratings.")
        codes = {spelt(code).key for code in hints.missing}
        for row, place in product(self.rows if codes else (), places):
            if place < len(row) and spelt(row[place]).key in codes:
                row[place] = ""

    @property
    def answers(self) -> list[int]:
        return [place for place, role in enumerate(self.roles) if role == ANSWERS]

    @property
    def ignored(self) -> list[str]:
        """A note that names the columns that were not read, if there are any."""
        names = [
            h[:40] for h, role in zip(self.header, self.roles, strict=True) if h and role == IGNORE
        ]
        return [f"Columns left out: {', '.join(names)}."] if names else []

    @property
    def columns(self) -> dict[str, str]:
        """Each header with its role."""
        return {
            header: role for header, role in zip(self.header, self.roles, strict=True) if header
        }

    @property
    def holds_texts(self) -> bool:
        """Texts with facts about them, and not with ratings."""
        given = len(self.answers) + ("value" in self.roles)
        return "text" in self.roles and given < (1 if "rater" in self.roles or self.survey else 2)


def simple(header: str) -> str:
    """Without case, spacing, marks, or a note in brackets: "Score (0-5)" is "score"."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\S) ?\([^()]*\)$", "", fold(header[:300])))


def merit(row: Sequence[str], hints: Hints) -> int:
    """How much a row looks like a header."""
    roles = set(_named(row, [hints.role_of([cell]) for cell in row])) - {""}
    score = sum(3 if role in {*_CORE, "text"} else 1 for role in roles)
    return score * 2 + bool(score and sum(map(bool, map(str.strip, row))) > 2)


def under(grid: Grid, at: int) -> HeadedTable:
    """The rows under this one, without rules and repeats of it."""
    top = grid.rows[at] if grid.rows else []
    header = [" ".join(cell.split()) for cell in top]
    table = HeadedTable(grid.sheet, header, [], grid.rows[at + 1 :], grid.numbers[at + 1 :])
    table.keep(lambda row: row != top and bool("".join(row).strip(" -:")))
    if at:
        table.notes.append(f"The header is in row {grid.numbers[at]}.")
    return table


def table_of(grid: Grid, hints: Hints, name: str) -> HeadedTable:
    """Under the row that looks most like a header, or else the first of full width."""
    top = grid.rows[: HEADER_WITHIN + 1] or [[]]
    widths = [sum(map(bool, map(str.strip, row))) for row in grid.rows[: 3 * HEADER_WITHIN]] or [0]
    several = sorted(width for width in widths if width > 1) or [1]
    full = max(min(2, max(widths)), several[len(several) // 2] - 1)
    # A line such as "Rater, Amber" above a wider table is no header.
    at = max(range(len(top)), key=lambda n: (widths[n] >= full, merit(top[n], hints), -n))
    first = next((n for n, width in enumerate(widths) if width > 1), at)
    if not merit(top[at], hints) and _is_bare(grid.rows[first:], name):
        rows = grid.rows[first:]
        header = [f"column {n + 1}" for n in range(max(map(len, rows)))]
        table = HeadedTable(grid.sheet, header, [], rows, grid.numbers[first:])
        table.notes.append("It has no header, so its columns are numbered.")
    else:
        table = under(grid, at)
    assign(table, hints, name)
    if not {*_CORE, "text"} & set(table.roles) and not table.survey and table.rows:
        _orient(table, hints)
    return table


def _is_bare(rows: Sequence[list[str]], name: str) -> bool:
    """Whether the first row is answers, as the others are."""
    if len(rows) < 2:
        return False
    # A header may have a blank corner. It names each column once, above a name for each row.
    names, labels = rows[0][1:], [row[0] for row in rows[1:]]
    if not rows[0][0].strip() and len({*names}) == len(names) and len({*labels}) == len(labels):
        return False
    first = [found for cell in rows[0][1:] if not (found := spelt(cell)).absent]
    below = {spelt(cell).key for row in rows[1:_SAMPLED] for cell in row[1:]}
    numbers = [one.number for one in first]
    if (
        len(numbers) > 1
        and numbers[0] in {0, 1, 2}
        and numbers == [(numbers[0] or 0) + n for n in range(len(rows[0]) - 1)]
    ):
        corner = spelt(rows[0][0]).number
        if corner == (numbers[0] or 0) - 1 and {*numbers} <= below:
            raise InputError(
                f"{name}: its first row may be a header, or answers. Give it a header that is not "
                "only numbers, such as r1, r2 and r3."
            )
        if corner is None or corner == (numbers[0] or 0) - 1:
            return False
    numeric = sum(isinstance(key, float) for key in below) > len(below) / 2
    alike = sum(one.key in below or (numeric and one.number is not None) for one in first)
    return bool(first) and alike > len(first) / 2


def _orient(table: HeadedTable, hints: Hints) -> None:
    """A matrix may have a row for each item, or for each rater. Its first column may name them."""
    labels = [fold(cell) for cell in table.column(0)]
    keys = {spelt(cell).key for row in table.rows[:_SAMPLED] for cell in row[1:]}
    named = len(set(labels)) == len(labels) and all(labels) and 0 not in hints.of(table)
    corner = simple(table.header[0]) in _CORNERS
    named = named and (corner or all(spelt(c).number is None and c not in keys for c in labels))
    role, table.bare = _rows_are(table, hints, labels if named else []), True
    if role and named:
        table.roles[0] = role
    elif role:
        table.rows_are = role
    if role and not hints.rows:
        other = "rater" if role == "item" else "item"
        table.notes.append(
            Message(
                f"Each row is taken for one {role}'s. If not,",
                command=f"give --rows {other}s.",
                page="say what each row is, under More choices.",
            )
        )


def _rows_are(table: HeadedTable, hints: Hints, rows: list[str]) -> Literal["item", "rater"] | None:
    first, corner = int(bool(rows)), simple(table.header[0]) in _CORNERS
    columns = table.header[first:]
    role: Literal["item", "rater"] | None = None
    if hints.rows:
        role = "item" if hints.rows == "items" else "rater"
    elif _are_raters(rows) != _are_raters(columns):
        role = "rater" if _are_raters(rows) else "item"
    elif _are_items(rows) != _are_items(columns):
        role = "item" if _are_items(rows) else "rater"
    elif table.header[0] == grids.JSON_KEYS and len(rows) <= len(columns):
        role = "rater"
    elif rows and corner and table.header[0] != grids.JSON_KEYS and len(rows) >= len(columns):
        role = "item"
    elif corner or table.header[0] == "column 1":
        role = _by_shape([row[first:] for row in table.rows], len(columns))
    return role


def _are_raters(names: Sequence[str]) -> bool:
    like = (_RATER_LIKE.match(fold(name)) or model_likeness(name) for name in names)
    return 2 * sum(map(bool, like)) > len(names)


def _are_items(names: Sequence[str]) -> bool:
    return 2 * sum(bool(_ITEM_LIKE.match(fold(name))) for name in names) > len(names)


def _by_shape(rows: Sequence[list[str]], width: int) -> Literal["item", "rater"] | None:
    """Raters are much the fewer, and answers differ more from item to item than among raters."""
    short, long = sorted((len(rows), width))
    if short > 10 or long < 2 * short:
        return None
    by_row = [
        [spelt(cell).key for cell in row if not spelt(cell).absent] for row in rows[:_SAMPLED]
    ]
    by_column = [
        [spelt(row[n]).key for row in rows[:_SAMPLED] if n < len(row) and not spelt(row[n]).absent]
        for n in range(min(width, _SAMPLED))
    ]
    in_rows, in_columns = map(_sameness, (by_row, by_column))
    if len(rows) > width:
        return "item" if in_rows > in_columns else None
    return "rater" if in_columns > in_rows else None


def _sameness(groups: Sequence[Sequence[Key]]) -> float:
    """The share of pairs within a group that are equal."""
    same = sum(n * (n - 1) for group in groups for n in Counter(group).values())
    return same / max(1, sum(len(group) * (len(group) - 1) for group in groups))


def names_the_rater(table: HeadedTable, place: int) -> bool:
    """Of a survey's question."""
    names = table.names(place)
    return any(simple(name) in _WHO for name in names) or any(
        _ASKS_WHO.search(fold(name)) for name in names if len(name) < 150
    )


def assign(
    table: HeadedTable, hints: Hints, name: str, fixed: Mapping[int, str] | None = None
) -> HeadedTable:
    """Give each column its role: by the user's word, by its format's rules, or by its header.

    Any other that could hold answers is left as `ANSWERS`, for `choose_answers` to look at.
    """
    _tell_apart(table)
    said = hints.of(table)
    fixed = {
        n: IGNORE if r in _SINGLE and r in said.values() else r for n, r in (fixed or {}).items()
    }
    given = [said.get(n) or fixed.get(n, "") for n in range(len(table.header))]
    roles = table.roles = _named(table.header, given)
    free = [n for n, role in enumerate(given) if not role]
    cells = Counter(cell for row in table.rows[:_SAMPLED] for cell in row)
    wordy = {n for n in range(len(roles)) if _is_wordy(table, n, cells)}
    for place in free if "text" not in roles else ():
        alone = place == len(roles) - 1 <= 1 and "rater" not in roles and not table.survey
        is_named = roles[place] == "draft" or simple(table.header[place]) in _TEXTS
        if (is_named and place in wordy) or (alone and (is_named or place in wordy)):
            roles[place] = "text"
            break
    _find_keys(table, free)
    _free_answers(table, free)
    headers, known = set(table.header), set(roles)
    texts = "text" in known and "rater" not in known and not table.survey
    by_question = {"item", "rater"} <= known and "value" not in known
    for place, header in enumerate(table.header):
        if roles[place] in {*_CORE, "question"} and f"{header} (2)" in headers and not given[place]:
            raise InputError(f"{name} has two columns called '{header}'.")
        if not roles[place]:
            idle = place in wordy or not header or _is_bookkeeping(table, place, by_question)
            roles[place] = IGNORE if idle or (texts and not _is_scored(table, place)) else ANSWERS
    several = (table.values_are_questions and table.answers) or ANSWERS in given
    if several and "value" in roles and "value" not in given:
        roles[roles.index("value")] = ANSWERS
    if "item" not in roles and "question" not in roles and not table.parts:
        table.parts = _grid_cells(table)
    return table


def _tell_apart(table: HeadedTable) -> None:
    """Two of a survey's questions may be worded alike, and are still two."""
    total, seen = Counter(table.header), Counter[str]()
    for place, header in enumerate(table.header):
        seen[header] += 1
        if header and total[header] > 1 and table.aliases and table.aliases[place] != header:
            table.header[place] = f"{header} ({table.aliases[place]})"
        elif header and seen[header] > 1:
            table.header[place] = f"{header} ({seen[header]})"


def _grid_cells(table: HeadedTable) -> dict[int, tuple[str, str]]:
    """If headers name both question and item, and some question is asked of several items."""
    parts = {}
    for place in table.answers:
        tag = "".join(table.aliases[place : place + 1])
        if looped := re.fullmatch(r"(\d+)_(.+)", tag):
            parts[place] = looped[2], looped[1]
        elif found := _GRID_CELL.fullmatch(table.header[place]):
            parts[place] = found[1] or found[3], found[2] or found[4]
    return parts if len({question for question, _ in parts.values()}) < len(parts) else {}


def _find_keys(table: HeadedTable, free: Sequence[int]) -> None:
    roles, simples = table.roles, [simple(header) for header in table.header]
    named = next((n for n in free if simples[n] in {"name", "username"} and not roles[n]), None)
    if table.header and "time" in roles[:1] and not {"item", "value"} & set(roles):
        table.survey = True
    if (item := table.place("item")) in free and simples[item or 0] in _LAST_RESORTS["item"]:
        # Beside texts that recur, a number of its own in each row counts the rows.
        repeats = "text" in roles and len(set(table.of("text"))) < len(table.rows)
        counts = repeats and "rater" in roles and len(set(table.of("item"))) == len(table.rows)
        same = simples[item or 0] == "title" and len(set(table.of("item"))) == 1 < len(table.rows)
        if table.survey or counts or same:
            roles[item or 0] = IGNORE
    if named is not None and "text" in roles and "value" not in roles and "item" not in roles:
        roles[named] = "item"
    elif named is not None and "rater" not in roles and (table.survey or "value" in roles):
        roles[named] = "rater"
    if "item" not in roles and "draft" in roles and roles.index("draft") in free:
        roles[roles.index("draft")] = "item"


def _free_answers(table: HeadedTable, free: Sequence[int]) -> None:
    """A rater may be called "Judge", and a question "Length" or "Explanation"."""
    roles, items = table.roles, table.of("item")
    once = "item" in roles and len(set(items)) == len(items) > 1
    scored = [] if "value" in roles else [n for n in free if _is_scored(table, n)]
    others = any(not roles[n] for n in scored)
    for place in (n for n in scored if roles[n]):
        varies = len(set(zip(items, table.column(place), strict=True))) > len(set(items))
        asked = roles[place] in {"comment", "text", "time", "weight", "length", "author"}
        if (roles[place] == "rater" and once and others) or (asked and varies and "rater" in roles):
            roles[place] = ANSWERS


def _is_bookkeeping(table: HeadedTable, place: int, by_question: bool) -> bool:
    key = simple(table.header[place])
    if key in {"max", "min"}:
        # Or else it is somebody's name.
        rows = ([spelt(cell).number for cell in row] for row in table.rows[:_SAMPLED])
        others = [n for n, r in enumerate(table.roles) if r in {"", ANSWERS} and n != place]
        pick = max if key == "max" else min
        return all(
            row[place]
            == pick((row[n] for n in others if n < len(row) and row[n] is not None), default=None)  # type: ignore[type-var]
            for row in rows
            if place < len(row)
        )
    return key in _NO_ANSWERS and not (by_question and key in {"agreement", "consensus"})


def _named(header: Sequence[str], given: Sequence[str]) -> list[str]:
    roles, simples = list(given), [simple(cell) for cell in header]

    def claim(role: str, names: Sequence[str]) -> None:
        for name in names if role not in roles else ():
            if name in simples and not roles[place := simples.index(name)]:
                roles[place] = role
                return

    for role, names in _NAMES.items():
        endings = _ENDINGS.get(role, ("", "id") if role in {"question", "draft"} else ("",))
        claim(role, [name + ending for name in names.split() for ending in endings])
    for role, others in _LAST_RESORTS.items():
        claim(role, others)
    if {"questionhash", "raterkind"} <= {*simples} or {"facts", "start", "stop"} <= {*simples}:
        for role in EXPORTED:
            claim(role, [simple(role)])
    return roles


def _sample(table: HeadedTable, place: int) -> list[str]:
    cells = (row[place] for row in table.rows[:_SAMPLED] if place < len(row))
    return [cell for cell in cells if not spelt(cell).absent]


def _is_wordy(table: HeadedTable, place: int, everywhere: Counter[str]) -> bool:
    """Sentences, each unlike the others. Worded answers are long too, but they recur."""
    cells = _sample(table, place)
    if not cells or any(spelt(cell).number is not None for cell in cells):
        return False
    here = Counter(cells)
    unlike = len(here) > len(cells) / 2 and all(everywhere[c] == n for c, n in here.items())
    return unlike and fmean(map(len, cells)) > _LONG_TEXT


def _is_scored(table: HeadedTable, place: int) -> bool:
    found = [spelt(cell) for cell in _sample(table, place)]
    return (
        bool(found) and sum(s.key in YES_NO or s.key in range(11) for s in found) > len(found) / 2
    )
