"""Read a table of outputs, or of their scores, by its documented headers."""

import re
from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from pathlib import PurePath

from annotation.core.errors import InputError
from annotation.core.rubric import Rubric
from annotation.core.spelling import fold
from annotation.exchange import names
from annotation.exchange.columns import ANSWERS, FILE, IGNORE, Column, HeadedTable, Hints
from annotation.exchange.formats import unescape_cell
from annotation.exchange.outputs import ImportedScore, OutputsFile, scale_of_most
from annotation.exchange.rating_tables import judges_among
from annotation.exchange.ratings import find_question

#: Each role's headers, the surest first.
_HEADERS = {
    "item": "id itemid item outputid sampleid name",
    "author": "author model modelname authorname system",
    "source": "source prompt input document",
    "text": "text output completion response answer content body",
    "rater": "judge rater scorer grader annotator",
}
_REASON = re.compile(r"(.*?)(?:reason|reasoning|rationale|explanation|comment)s?")
_USUAL_JUDGE = "my-judge"


@dataclass(frozen=True)
class KnownOutputs:
    """What the study and the files so far say of the outputs that a table may speak of."""

    rubrics: Sequence[Rubric]
    #: The names and the items' ids of the outputs.
    ids: AbstractSet[str]
    #: Texts with no author are no outputs here, but only texts to rate.
    needs_author: bool


def has_authors_and_sources(table: HeadedTable, hints: Hints) -> bool:
    return _roles(table, hints, settled=False).keys() >= {"author", "source", "text"}


def outputs_in(
    table: HeadedTable, hints: Hints, known: KnownOutputs, *, settled: bool
) -> OutputsFile | None:
    """Return a table's outputs and scores, or None if it is some other table.

    `settled` means that the user chose the roles which its columns have.
    """
    roles = _roles(table, hints, settled=settled)
    is_long = table.has("value") and table.has("question")
    if table.program or is_long or table.has("facts") or not roles.keys() & {"item", "text"}:
        return None
    ids = {unescape_cell(one.strip()) for one in roles["item"].cells} if "item" in roles else {""}
    # Texts that went out to be scored may come back beside their scores.
    are_back = "author" not in roles and ids <= known.ids
    has_texts, rubrics = "text" in roles and "rater" not in roles and not are_back, known.rubrics
    if not (known.ids or has_texts) or (known.needs_author and "author" not in roles):
        return None
    rest = [c for c in table.columns if c not in roles.values() and c.name != FILE]
    reasons = {c: found[1] for c in rest if (found := _REASON.fullmatch(names.simple(c.name)))}
    asked = [c for c in rest if any(find_question(rubric, c.name) for rubric in rubrics)]
    rest = [column for column in rest if column in asked or column not in reasons]
    # Beside texts that have a rubric, a column is no scores for being on a short scale.
    may_guess = not (has_texts and any(rubric.questions for rubric in rubrics))
    scored = _scored(rest, asked, hints, settled=settled, may_guess=may_guess)
    if are_back and "text" in roles and not scored:
        raise InputError(f"{table.file} has texts that the study has, and no column of scores.")
    if not (has_texts or (scored and "item" in roles)):
        return None
    for column in table.columns:
        column.role = ANSWERS if column in scored else IGNORE
    for column in (column for column in reasons if scored and column not in scored):
        column.role = "comment"
    for role, column in roles.items():
        column.role = role if has_texts or role not in {"text", "source"} else IGNORE
    table.doubts.clear()
    return _read(table, hints, scored, reasons)


def _said(columns: list[Column], hints: Hints, *, settled: bool) -> dict[Column, str]:
    """Return the role that the user chose for each column, now or earlier. Empty if none."""
    return {c: hints.role_of(c) or (c.role if settled else "") for c in columns}


def _roles(table: HeadedTable, hints: Hints, *, settled: bool) -> dict[str, Column]:
    """Return by role the columns of id, author, source, text and rater that a table has."""
    said = _said(table.columns, hints, settled=settled)
    found = {role: column for column, role in said.items() if role in _HEADERS}
    free = {names.simple(c.name): c for c, role in reversed(said.items()) if not role}
    for role, headers in _HEADERS.items():
        own = (free[header] for header in headers.split() if header in free)
        # A column called "answer" or "judge" may hold scores.
        fitting = (c for c in own if role not in {"text", "rater"} or not c.is_usual)
        if column := found.get(role) or next(fitting, None):
            found[role] = column
    return found


def _scored(
    columns: list[Column], asked: list[Column], hints: Hints, *, settled: bool, may_guess: bool
) -> list[Column]:
    """Choose the columns of scores: those named, or the rubric's, or else any on a short scale."""
    said = _said(columns, hints, settled=settled)
    if named := [column for column, role in said.items() if role in {ANSWERS, "value"}]:
        return named
    free = [column for column, role in said.items() if not role and column.counts]
    if known := [column for column in free if column in asked]:
        return known
    if not may_guess:
        return [column for column in free if names.simple(column.name) == "score"]
    raters = {*map(fold, (*hints.judges, *hints.people))}
    if any(fold(c.name) in raters or names.is_raters(c.name) for c in free):
        return []  # It has a column for each rater, and is read as any table of ratings is.
    # A column called "difficulty" describes the output, and "invented_source" scores it.
    plain = (
        c for c in free if not names.is_metadata(names.simple(c.name)) and fold(c.name) != "epoch"
    )
    return [c for c in plain if scale_of_most(c.cells) != range(0) and not c.counts_up]


def _read(
    table: HeadedTable, hints: Hints, scored: list[Column], reasons: dict[Column, str]
) -> OutputsFile:
    """Read the rows of a table whose roles are set, as outputs and scores."""
    brought, file = OutputsFile(), PurePath(table.file)
    if not table.numbers:
        raise InputError(f"{table.file} has no rows under its header.")
    ids, authors = (list(map(str.strip, table.of(role))) for role in ("item", "author"))
    if table.has("text"):
        if not table.has("author"):
            authors = [file.stem] * len(ids)
            brought.notes.append(f"No column names the author, so that is '{file.stem}'.")
        rows = zip(table.numbers, ids, authors, table.of("text"), table.of("source"), strict=True)
        added = (
            brought.add(f"{file}, row {n}", name or f"{file.name}, row {n}", *rest)
            for n, name, *rest in rows
        )
        ids, authors = map(list, zip(*((one.name, one.author) for one in added), strict=True))
    elif table.has("author") and not table.has("rater"):
        ids = list(map(brought.numbered, ids, authors))
    if not scored:
        return brought
    raters = table.of("rater") if table.has("rater") else [_rater(table, hints)] * len(ids)
    for column in scored:
        why = _reasons(column, reasons, len(ids))
        cells = zip(table.numbers, ids, authors, raters, column.cells, why, strict=True)
        brought.scores += [
            ImportedScore(
                n, " ".join(name.split()), author, rater.strip(), column.name, value, reason
            )
            for n, name, author, rater, value, reason in cells
            if value.strip()
        ]
    everyone, people = list(dict.fromkeys(map(str.strip, raters))), set(map(fold, hints.people))
    if any(names.simple(one.name) in {"rater", "annotator"} for one in table.having("rater")):
        brought.judges = judges_among(everyone, hints, table.file)
    else:
        brought.judges = [one for one in everyone if fold(one) not in people]
    return brought


def _rater(table: HeadedTable, hints: Hints) -> str:
    """Return whose scores a table holds when no column says, or ask the user to name them."""
    named = [*hints.judges, *hints.people]
    if len(named) == 1 or (hints.yes and not named):
        return named[0] if named else _USUAL_JUDGE
    columns = ", ".join(column.name for column in table.having(ANSWERS))
    raise InputError(
        f"{table.file} has scores ({columns}), and no column says whose they are.",
        command="Name one judge, with --judges NAME, or one person, with --people NAME. To leave a "
        "column out, give --column HEADER=ignore.",
        page="Give one name for their judge.",
    )


def _reasons(scored: Column, reasons: dict[Column, str], rows: int) -> list[str]:
    """Return the reasons for one question: those of its own column, or else of a general one."""
    stems = {stem: column for column, stem in reasons.items() if column.role == "comment"}
    column = stems.get(names.simple(scored.name)) or stems.get("") or stems.get("judge")
    return column.cells if column else [""] * rows
