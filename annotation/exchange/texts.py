"""Texts that no run wrote, brought in to be rated."""

import json
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from annotation.core.errors import InputError
from annotation.exchange.columns import HeadedTable
from annotation.exchange.formats import unescape_cell
from annotation.exchange.sources import Source
from annotation.exchange.word import word_text
from annotation.play.outputs import require_author
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import StoredItem

MAX_TEXT = 20_000


@dataclass(frozen=True)
class ImportedText:
    """A text to rate that no run wrote. `name` is what a table of ratings may call it."""

    name: str
    body: str
    #: Only our own export says these.
    facts: Mapping[str, bool] | None = None
    span: tuple[int, int] | None = None
    author: str = ""
    #: The prompt or document that it answers.
    source: str = ""

    @property
    def tidied(self) -> str:
        """The body with Unicode and line ends normalised, or untouched if a span indexes it."""
        lines = unicodedata.normalize("NFC", self.body).splitlines()
        return self.body if self.span else "\n".join(map(str.rstrip, lines)).strip()

    def require_fit(self, where: str) -> "ImportedText":
        """Return this text, or refuse it if it is empty or too long."""
        if not self.body.strip():
            raise InputError(f"{where} is empty.")
        if len(self.body) > MAX_TEXT:
            raise InputError(f"{where} is longer than the limit of {MAX_TEXT:,} characters.")
        return self


def read_document(source: Source) -> ImportedText:
    """Read a plain text, Markdown or Word file as one text to rate."""
    body = source.text if not source.is_zip else word_text(source)
    return ImportedText(source.path.name, body).require_fit(source.name)


def texts_of(table: HeadedTable) -> list[ImportedText]:
    texts = []
    columns = map(table.of, ("item", "text", "author", "source", "facts", "start", "stop"))
    for number, name, body, author, source, facts, *span in zip(
        table.numbers, *columns, strict=True
    ):
        where = f"{table.file}, row {number}: the text"
        if not table.has("facts"):
            name = name.strip() or f"{PurePath(table.file).name}, row {number}"
            own = ImportedText(name, body, author=" ".join(author.split()), source=source.strip())
            texts.append(own.require_fit(where))
        elif body:
            texts.append(_exported(name, unescape_cell(body), facts, span, where))
    return texts


def _exported(name: str, body: str, facts: str, span: Sequence[str], where: str) -> ImportedText:
    """Read a row of Penholder's own export of items, with its facts and its passage's span."""
    try:
        start, stop = map(int, span)
        known = {str(fact): bool(holds) for fact, holds in json.loads(facts).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"{where} has no readable facts, start and stop.") from error
    if not 0 <= start < stop <= len(body) or body != body.strip():
        raise InputError(f"{where} no longer fits its start and stop.")
    return ImportedText(name, body, known, (start, stop)).require_fit(where)


def facts_for(loaded: Loaded, before: Collection[str]) -> dict[str, bool]:
    """Return which facts a text's author knew: all of the rubric's but those in `before`."""
    known = loaded.scenario.rubric.facts
    if unknown := set(before) - set(known):
        raise InputError(f"There is no fact '{min(unknown)}'. Choose from: {', '.join(known)}.")
    return {fact: fact not in before for fact in known}


def import_texts(
    study: Study, loaded: Loaded, texts: Sequence[ImportedText], before: Collection[str] = ()
) -> list[tuple[StoredItem, bool]]:
    """Store texts, and return each one's item and whether it is new.

    The same words are one text, whatever their name.
    """
    found, usual = [], facts_for(loaded, before)
    with study.writing():
        known = study.items.several(text.name for text in texts if text.span)
        if len(known) < len(texts):
            study.snapshots.keep_scenario(loaded)
        for text in texts:
            if text.name in known:
                found.append((known[text.name], False))
                continue
            body, facts = text.tidied, usual if text.facts is None else text.facts
            filled = study.items.fill_in(loaded.scenario.name, text.name, body, facts)
            item, new = study.items.keep_loose(
                loaded.hash, "import", text.name, body, facts, text.source, _author(study, text)
            )
            item = study.items.cut(item.text_id, *text.span) if text.span else item
            found.append((item, new or filled))
    for item, _ in found:
        study.imports.hold("filled", item.text_id)
        study.imports.hold("item", item.id)
    return found


def _author(study: Study, text: ImportedText) -> str | None:
    """Enrol a text's author. One who takes part in the study goes by their pseudonym."""
    if not text.author:
        return None
    require_author(text.author)
    if person := study.people.pseudonym_of(text.author):
        return person
    study.people.enrol(text.author)
    return text.author
