"""A table as columns that each have a role, and the user's hints on how to read it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import compress, islice, pairwise
from typing import Literal

from annotation.core.errors import InputError
from annotation.core.spelling import YES_NO, Key, fold, spelt

#: A column of a wide table: one rater's, one question's or one item's answers.
ANSWERS = "answers"
IGNORE = "ignore"
#: Together these say what a rating is of. Several columns may share one of these roles.
KEYS = ("item", "rater", "question")
#: What a user may say that a column is.
ROLES = (
    *KEYS, "value", ANSWERS, "text", "source", "draft", "comment", "time", "weight", "author",
    "length", IGNORE,
)  # fmt: skip
#: What the headers of answers may name, where each has two parts.
PAIRS = ("question,item", "item,question", "question,rater", "rater,question")
#: The column that is added to every table, and holds its file's name.
FILE = "(file)"

Rows = Literal["items", "raters"]

NESTED = re.compile(r"\s*(?:\{.*\}|\[.*\])\s*", re.DOTALL)
#: The numbers that rating scales are usually made of, and the usual codes for no answer.
USUAL = {n / 2 for n in range(-10, 21)}
CODES = re.compile(r"-(?:9+|[678]{2,})|9{2,}8?")
_SAMPLED = 200


@dataclass(eq=False)
class Column:
    """One column of an imported table, with its role, such as "item", "rater" or "answers"."""

    name: str
    cells: list[str]
    #: Empty until it is known.
    role: str = ""
    #: Its other name, in a program that gives it two.
    alias: str = ""
    #: The parts of its name, where the file gives them apart.
    parts: tuple[str, ...] = ()
    #: Its header is blank, so its name is made up.
    unheaded: bool = False
    #: An earlier column with the same header.
    twin: "Column | None" = None

    @cached_property
    def counts(self) -> Counter[Key]:
        """How often each answer is given."""
        counts = Counter[Key]()
        for cell, number in Counter(self.cells).items():
            if not (found := spelt(cell)).absent:
                counts[found.key] += number
        return counts

    @property
    def numbers(self) -> list[float]:
        return [key for key in self.counts if isinstance(key, float)]

    def share(self, keys: Iterable[Key]) -> float:
        """Return the fraction of the column's answers that are among `keys`."""
        return sum(self.counts[key] for key in keys) / max(1, self.counts.total())

    @property
    def sample(self) -> list[str]:
        """The first cells of the column that are not blank."""
        return list(islice(filter(str.strip, self.cells), _SAMPLED))

    @property
    def is_numeric(self) -> bool:
        return self.share(self.numbers) > 0.5

    @property
    def is_flag(self) -> bool:
        """Whether the column has no answers but yes, no, 0 and 1."""
        return self.counts.keys() <= {*YES_NO, 0.0, 1.0}

    @property
    def is_usual(self) -> bool:
        """Whether the column has yes and no, or mostly the numbers that scales are made of."""
        usual = (n for n in self.numbers if n in USUAL or CODES.fullmatch(f"{n:g}"))
        return self.is_flag or self.share(usual) >= 0.6

    @property
    def is_unique(self) -> bool:
        return len(self.counts) == self.counts.total()

    @property
    def counts_up(self) -> bool:
        """Whether the cells are consecutive numbers, like a row index."""
        steps = {after - before for before, after in pairwise(self.numbers)}
        return len(self.numbers) == len(self.cells) > 4 and steps == {1}

    @property
    def is_nested(self) -> bool:
        """Whether any sampled cell looks like a JSON object or list."""
        return any(map(NESTED.fullmatch, self.sample))

    @property
    def is_free_text(self) -> bool:
        """Whether the column has varied sentences, and not a few levels that recur."""
        long = [c for c in self.sample if (len(c) > 40 or c.count(" ") > 2) and not c[0].isdigit()]
        recurring = 6 if any(cell[-1] in ".?!" for cell in long) else 2
        varied = len(set(long)) > min(7, len(long) / recurring)
        return 2 * len(long) > len(self.sample) and varied and not self.is_nested

    def follows(self, key: Sequence["Column"]) -> bool:
        """Say whether the `key` columns, with several values repeated, determine this column."""
        rows = [row for row in zip(*(c.cells for c in (self, *key)), strict=True) if row[0].strip()]
        return bool(key) and len(set(rows)) == len({row[1:] for row in rows}) <= len(rows) - 3


@dataclass(frozen=True)
class Hints:
    """The user's options for reading tables: columns' roles, sheet, scale and raters' kinds."""

    #: A role for each of these headers. A star stands for any characters.
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None
    #: What the rows are, in a table that does not say.
    rows: Rows | None = None
    #: One of `PAIRS`, or "whole".
    headers: str | None = None
    #: Codes that stand for no answer.
    missing: Sequence[str] = ()
    level: str | None = None
    levels: Sequence[str] | None = None
    #: Raters' kinds, where their names do not tell.
    judges: Sequence[str] = ()
    people: Sequence[str] = ()
    #: A proposal is accepted.
    yes: bool = False

    def __post_init__(self) -> None:
        for header, role in self.columns.items():
            if role not in ROLES:
                raise InputError(f"The column '{header}' must be one of: {', '.join(ROLES)}.")
        if self.headers not in {None, "whole", *PAIRS}:
            raise InputError(f"The headers must be one of: {'; '.join(PAIRS)}; whole.")
        if self.rows not in {None, "items", "raters"}:
            raise InputError("The rows must be items or raters.")
        if both := set(map(fold, self.judges)) & set(map(fold, self.people)):
            raise InputError(f"'{min(both)}' cannot be both a judge and a person.")

    @staticmethod
    def means(said: str, column: Column) -> bool:
        """Say whether a header or pattern that the user gave matches a column."""
        names = {fold(column.name), fold(column.alias or column.name)}
        if "*" not in said or column.name == FILE:
            return fold(said) in names
        return any(fnmatchcase(name, re.sub(r"[?[]", r"[\g<0>]", fold(said))) for name in names)

    def role_of(self, column: Column) -> str:
        """Return the role that the user names for a column. An exact name beats a pattern."""
        fitting = [said for said in self.columns if self.means(said, column)]
        fitting.sort(key=lambda said: said != column.name and "*" in said)
        return self.columns[fitting[0]] if fitting else ""


@dataclass
class HeadedTable:
    """An imported table as named columns, with notes and doubts on how it was read."""

    file: str
    columns: list[Column]
    #: Each row's number in the file.
    numbers: list[int]
    #: What the reader did, for the user to check.
    notes: list[str] = field(default_factory=list)
    #: Why it is not read until the user agrees.
    doubts: list[str] = field(default_factory=list)
    #: The program that wrote it, if its signature is known.
    program: str = ""
    #: Its columns have no headers of their own.
    bare: bool = False
    #: As in `Hints`.
    rows: Rows | None = None
    headers: str | None = None

    def having(self, *roles: str) -> list[Column]:
        """Return the columns with any of these roles. The role "" is one not yet known."""
        return [column for column in self.columns if column.role in roles]

    def has(self, role: str) -> bool:
        """Say whether a column has this role, or the rows themselves stand for it."""
        return self.rows == f"{role}s" or any(column.role == role for column in self.columns)

    def of(self, role: str) -> list[str]:
        """Return each row's cell for a role, joined if it has several columns and empty if none."""
        columns = [column.cells for column in self.having(role)] or [[""] * len(self.numbers)]
        if len(columns) == 1:
            return columns[0]
        return [" | ".join(row) if any(row) else "" for row in zip(*columns, strict=True)]

    def repeats(self, key: Sequence[Column]) -> int:
        """Count the rows that these columns do not tell from an earlier one."""
        distinct = set(zip(*(column.cells for column in key), strict=True))
        return len(self.numbers) - max(1, len(distinct))

    def keep(self, wanted: Iterable[bool]) -> int:
        """Keep the rows that `wanted` marks true, and return how many are dropped."""
        wanted = list(wanted)
        self.numbers = list(compress(self.numbers, wanted))
        for column in self.columns:
            column.cells = list(compress(column.cells, wanted))
            vars(column).pop("counts", None)
        return len(wanted) - len(self.numbers)

    def join(self, choices: Mapping[str, Sequence[Column]]) -> None:
        """Make one column of each question's columns of choices, unless a row fills two."""
        for question, (first, *others) in choices.items():
            rows = list(zip(first.cells, *(column.cells for column in others), strict=True))
            if all(sum(map(bool, row)) < 2 for row in rows):
                self.columns[self.columns.index(first)] = Column(question, list(map("".join, rows)))
                self.columns = [column for column in self.columns if column not in others]

    @property
    def remarks(self) -> list[str]:
        """The notes on how the table was read, with its program and the columns left out."""
        left_out = [c.name[:40] for c in self.having(IGNORE) if c.name != FILE and any(c.cells)]
        program = [f"It is an export from {self.program}."] if self.program else []
        rest = [f"Columns left out: {', '.join(left_out)}."] if left_out else []
        return [*program, *self.notes, *rest]

    @property
    def holds_texts(self) -> bool:
        """Say whether it has texts with facts about them, and no ratings."""
        return self.has("text") and not self.having("value", ANSWERS)
