"""Read survey programs' exports, in which a row is one rater's response."""

import re
from collections import defaultdict
from collections.abc import Sequence

from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.core.spelling import fold, is_moment, spelt
from annotation.exchange.columns import IGNORE, Column, HeadedTable
from annotation.exchange.grids import HEADER_WITHIN, Grid
from annotation.exchange.headers import row_with, table_below
from annotation.exchange.names import role_named, simple

# Qualtrics's own columns. Whatever the language, their export names or import ids are these.
_QUALTRICS = {
    "startdate", "enddate", "status", "ipaddress", "progress", "duration", "finished",
    "recordeddate", "responseid", "recordid", "responseset", "recipientlastname",
    "recipientfirstname", "recipientemail", "externalreference", "externaldatareference",
    "locationlatitude", "locationlongitude", "locationaccuracy", "distributionchannel",
    "userlanguage",
}  # fmt: skip
#: What V1 to V10 are, in its oldest exports.
_LEGACY = (
    "responseid", "responseset", "recipientlastname", "externalreference", "recipientemail",
    "ipaddress", "status", "startdate", "enddate", "finished",
)  # fmt: skip
_RECIPIENT = (
    "recipientemail", "externalreference", "externaldatareference", "responseid", "recordid",
)  # fmt: skip
_IMPORT_ID = re.compile(r"""\s*\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_NO_QUESTION = re.compile(
    r"(?i)(?:first.?click|last.?click|page.?submit|click.?count|_browser|_version|_os"
    r"|_operating.system|_resolution|_useragent|_DO(?:_\w+)?)$|^(?:DO-|Q_[a-z]|SC\d)"
)
#: The bits of a status for a preview, a test and spam; and their words.
_TRIAL_BITS = 0b1011
_TRIAL = re.compile(
    r"preview|test|spam|vorschau|aperçu|previa|prueba|anteprima|prova|voorbeeld|visualiza|förhand"
    r"|forhånd|esikats|podgląd|просмотр|тест|预览|测试|プレビュー|テスト|미리"
)
_REAL = re.compile(r"\bip|ip\b|import|offline|normal|^\d*$")
_SURVEYMONKEY = re.compile(
    r"collectorid|(start|end)date|ipaddress|(first|last)name|custom(data)?\d*"
)
_TIMESTAMP = {
    "timestamp", "zeitstempel", "horodateur", "marcatemporal", "carimbodedatahora", "tijdstempel",
    "informazionicronologiche", "sygnaturaczasowa", "отметкавремени", "タイムスタンプ", "时间戳记",
}  # fmt: skip
#: A quiz's marks and remarks, in Google's and Microsoft's forms.
_OF_QUIZ = re.compile(
    r"(?i).*\[(?:score|feedback)\]$|(?:points|feedback) - |total (?:points|score)$|quiz feed"
)
_ASKS_WHO = re.compile(
    r"\b(?:your (?:\w+ )?(?:name|initials|e-?mail|id|code)|(?:participant|prolific|worker|rater"
    r"|annotator|coder|mturk).?(?:p?id|name|code)|ihr name|votre nom|(?:su|tu) nombre"
    r"|(?:uw|je) naam)\b|^(?:(?:user|full )?name|initials|pid|naam|nom|nombre)\W*$"
)


def survey_in(grid: Grid, file: str) -> HeadedTable | None:
    """Read a grid as a Qualtrics, SurveyMonkey, Microsoft or Google form export, or return None."""
    readers = (_qualtrics, _surveymonkey, _microsoft_forms, _google_forms)
    return next(filter(None, (read(grid, file) for read in readers)), None)


def _survey(table: HeadedTable, program: str, own: Sequence[Column]) -> HeadedTable:
    """Mark a survey's rater column: a question that asks who they are, or else one of `own`."""
    table.program, table.rows = program, "raters"
    asked = [
        column
        for column in table.columns
        for name in (column.name, column.alias)
        if not column.role and (role_named(name) == "rater" or _ASKS_WHO.search(fold(name[:150])))
    ]
    for column in (*asked, *own, *(c for c in table.columns if _OF_QUIZ.match(c.name))):
        column.role = IGNORE
    for column in (*asked, *own):
        names = {name for name in map(fold, column.sample) if "anonym" not in name}
        if len(names) > 1 or (names and (column in asked or len(table.numbers) == 1)):
            column.role = "rater"
            break
    return table


def _qualtrics(grid: Grid, file: str) -> HeadedTable | None:
    """Read a Qualtrics export: names, usually the questions' wording, and since 2016 ids."""
    legacy = [f"v{n}" for n in range(1, len(_LEGACY) + 1)]

    def is_header(keys: list[str]) -> bool:
        sure = {"responseid", "recordeddate", "distributionchannel"}.intersection(keys)
        return keys[:10] == legacy or (bool(sure) and len(_QUALTRICS.intersection(keys)) > 2)

    tops = enumerate(grid.rows[: HEADER_WITHIN + 3])
    marked = next((n for n, row in tops if any(map(_IMPORT_ID.match, row[:3]))), 0)
    at = row_with(grid, is_header)
    if (at := marked - 2 if at is None else at) < 0:
        return None
    table = table_below(grid, at, file)
    is_old = [simple(column.name) for column in table.columns[:10]] == legacy
    if is_old and not any(cell.startswith("R_") for cell in table.columns[0].cells[:3]):
        return None  # R calls any unnamed columns so.
    own = _own_columns(table, _LEGACY if is_old else ())
    table.keep(number != grid.numbers[marked] for number in table.numbers)
    # In any language, the wording has no digit where a response has dates and numbers.
    counted = [own[k] for k in ("startdate", "enddate", "progress", "responseid") if k in own]
    worded = not any(re.search(r"\d|R_", "".join(column.cells[:1])) for column in counted)
    if table.numbers and (worded or marked == at + 2):
        for column in table.columns:
            column.name = " ".join(column.cells[0].split()) or column.alias
        table.keep(n > 0 for n in range(len(table.numbers)))
    _drop_trials(table, own)
    return _survey(table, "Qualtrics", [own[key] for key in _RECIPIENT if key in own])


def _own_columns(table: HeadedTable, legacy: Sequence[str]) -> dict[str, Column]:
    """Leave out Qualtrics's own columns, and give them by their English names."""
    own: dict[str, Column] = {}
    for place, column in enumerate(table.columns):
        ids = "".join(found[1] for cell in column.cells[:2] if (found := _IMPORT_ID.match(cell)))
        keys = [*legacy[place : place + 1], simple(column.name), simple(ids)]
        if key := next((key for key in keys if key in _QUALTRICS), None):
            own.setdefault(key, column)
        if key or _NO_QUESTION.search(column.name) or _NO_QUESTION.search(ids):
            column.role = IGNORE
        if looped := re.fullmatch(r"(\d+)_(.+)", column.name):
            column.parts = looped[2], looped[1]
        column.alias = column.name
        column.cells = ["" if cell.strip() == "-99" else cell for cell in column.cells]
    return own


def _drop_trials(table: HeadedTable, own: dict[str, Column]) -> None:
    """Drop the Qualtrics responses that are previews, tests or spam."""

    def cells(key: str) -> list[str]:
        return list(map(fold, own[key].cells)) if key in own else [""] * len(table.numbers)

    def is_trial(status: str, channel: str) -> bool:
        code = int(status) if re.fullmatch(r"[0-9]{1,3}", status) else 0
        return bool(code & _TRIAL_BITS or _TRIAL.search(status) or channel in {"preview", "test"})

    trials = table.keep(not t for t in map(is_trial, cells("status"), cells("distributionchannel")))
    if trials and not table.numbers:
        raise InputError(
            f"{table.file} has no real response: all {count(trials, 'response')} are previews, "
            "tests or spam. To use them, delete the columns Status and DistributionChannel."
        )
    unknown = [status for status in cells("status") if not _REAL.search(status)]
    if unknown and len(set(cells("status"))) > 1 and "distributionchannel" not in own:
        raise InputError(
            f"{table.file}: is a response of the type '{unknown[0][:40]}' a real one? Delete any "
            "previews and tests, and then the column Status."
        )
    unfinished = sum(spelt(cell).key in {0, "false"} for cell in cells("finished"))
    table.notes.append(
        f"Previews, tests and spam left out: {trials}. "
        f"Unfinished responses, whose answers are kept: {unfinished}."
    )


def _surveymonkey(grid: Grid, file: str) -> HeadedTable | None:
    """Read a SurveyMonkey export: a question above its columns, and a row that names each."""
    if (at := row_with(grid, lambda keys: keys[:2] == ["respondentid", "collectorid"])) is None:
        return None
    table, question = table_below(grid, at, file), ""
    second = bool(table.numbers) and not table.columns[0].cells[0].strip()
    parts = [" ".join(column.cells[0].split()) if second else "" for column in table.columns]
    table.keep(n > 0 or not second for n in range(len(table.numbers)))
    choices = defaultdict(list)
    for column, part in zip(table.columns, parts, strict=True):
        question = column.name or question
        whole = part in {"", "Response", "Open-Ended Response"}
        column.name = question if whole else f"{question} - {part}"
        column.alias = part
        if _SURVEYMONKEY.fullmatch(simple(column.name)) or part.startswith("Other (please"):
            column.role = IGNORE
        elif len(own := set(column.sample)) == 1 and column.name.endswith(f" - {min(own)}"):
            choices[column.name.removesuffix(f" - {min(own)}")].append(column)
    table.join(choices)
    table.columns[0].role = IGNORE
    addresses = [column for column in table.columns if simple(column.name) == "emailaddress"]
    return _survey(table, "SurveyMonkey", [*addresses, table.columns[0]])


def _microsoft_forms(grid: Grid, file: str) -> HeadedTable | None:
    """Read a Microsoft Forms export, in any language: an id, two times, an address, a name."""
    if (at := row_with(grid, lambda keys: keys[0] == "id" and len(keys) > 5)) is None:
        return None
    first = (grid.rows[at + 1 : at + 2] or [[]])[0]
    if len(first) < 5 or not all(map(is_moment, first[1:3])):
        return None
    table = table_below(grid, at, file)
    if not all("@" in cell or fold(cell).startswith("an") for cell in table.columns[3].sample):
        return None
    for place, column in enumerate(table.columns[:5]):
        column.role = "time" if place == 2 else IGNORE
    return _survey(table, "Microsoft Forms", [table.columns[4], table.columns[3]])


def _google_forms(grid: Grid, file: str) -> HeadedTable | None:
    """Read a Google Forms export: a time, and then the answers."""
    if (at := row_with(grid, lambda keys: keys[0] in _TIMESTAMP and len(keys) > 1)) is None:
        return None
    table = table_below(grid, at, file)
    if not any(map(is_moment, table.columns[0].sample)) or grid.rows[at][0].islower():
        return None
    table.columns[0].role = "time"
    addresses = [c for c in table.columns if c.sample and all("@" in one for one in c.sample)]
    for column in table.columns:
        if column.sample and all(re.fullmatch(r"[\d.,]+ / \d+", one) for one in column.sample):
            column.role = IGNORE
    return _survey(table, "Google Forms", addresses)
