"""Lay out a rater's workbook: instructions, the items with drop-downs, and the rubric."""

import io
import math
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from annotation.core.catalogue import Catalogue, translatable
from annotation.core.rubric import Item, Question
from annotation.exchange.formats import text_cell
from annotation.people.background import Asked

#: Columns from 0: the hidden reference, the words, the rater's answer, and their note.
_REFERENCE, _WORDS, ANSWER, NOTE = range(4)
AGREE = translatable("I agree")
#: Before a field of `Background`, the reference of a question about the rater.
ABOUT = "penholder:about:"

_WIDTHS = (4, 84, 46, 30)
#: A row can be only so high, so a longer paragraph takes several.
_PIECE = 1_400
_LINE = 17
_EDGE = Side("thin", color="8B93A0")
_STYLES = {
    "title": (Font("Calibri", size=16, bold=True, color="1F4E79"), None),
    "heading": (Font("Calibri", size=12, bold=True, color="FFFFFF"), "1F4E79"),
    "plain": (Font("Calibri", size=12), None),
    "strong": (Font("Calibri", size=12, bold=True), None),
    "context": (Font("Calibri", size=12, color="555E6B"), None),
    "aside": (Font("Calibri", size=11, italic=True, color="555E6B"), None),
    "passage": (Font("Calibri", size=12), "FFE9A3"),
}
_STEPS = (
    translatable("1. Read the text below, and choose “I agree” in the blue box beside it."),
    translatable(
        "2. On the sheet “Items”, read each highlighted passage. The rest of the text is "
        "there for context. You are not told who wrote it."
    ),
    translatable(
        "3. In the blue box beside each question, choose the answer that fits the text, "
        "whatever your own views on its subject. The sheet “Rubric” explains every answer. Some "
        "items are alike: please answer each afresh."
    ),
    translatable("4. Save the workbook and send it back. You may leave any question blank."),
)


@dataclass(frozen=True)
class Page:
    """One item as a workbook shows it, with the hidden references of its questions."""

    item: Item
    #: One for each question, by which its answer is known again.
    references: Sequence[str]


@dataclass(frozen=True)
class WorkedExample:
    """A worked example in a workbook: a practice item with its answer and explanation."""

    item: Item
    answer: int
    explanation: str


@dataclass(frozen=True)
class Packet:
    """All that a workbook holds. It has no place for an author or for anyone's scores."""

    consent: str
    consent_reference: str
    #: The questions about the rater, if they have yet to be asked.
    background: Asked | None
    examples: Sequence[WorkedExample]
    pages: Sequence[Page]
    words: Catalogue
    #: Whether a model translated any of its questions.
    by_model: bool


class _Sheet:
    """A protected worksheet that is written a row at a time."""

    def __init__(self, book: Workbook, title: str) -> None:
        self.sheet: Worksheet = book.create_sheet(title)
        self.row = 0
        for column, width in enumerate(_WIDTHS, 1):
            self.sheet.column_dimensions[get_column_letter(column)].width = width
        self.sheet.column_dimensions["A"].hidden = True
        self.sheet.sheet_view.showGridLines = False
        self.sheet.page_setup.orientation, self.sheet.page_setup.fitToHeight = "landscape", 0
        self.sheet.sheet_properties.pageSetUpPr.fitToPage = True
        # Without a password: it only keeps a slip of the hand from moving an answer.
        self.sheet.protection.sheet = True
        self.sheet.protection.formatRows = self.sheet.protection.formatColumns = False

    def write(self, text: str, style: str = "plain", beside: Sequence[str] = ()) -> None:
        paragraphs = [line for line in text.split("\n") if line.strip()] or [""]
        for piece in (p for line in paragraphs for p in textwrap.wrap(line, _PIECE) or [""]):
            self.row += 1
            font, colour = _STYLES[style]
            cells = [piece, *beside]
            for column, words in enumerate(cells, _WORDS):
                cell = text_cell(self.sheet.cell(self.row, column + 1), words)
                cell.font, cell.alignment = font, _aligned(words)
                cell.fill = PatternFill("solid", fgColor=colour) if colour else PatternFill()
            lines = (
                math.ceil(len(w) / (0.92 * n)) for w, n in zip(cells, _WIDTHS[1:], strict=False)
            )
            self.sheet.row_dimensions[self.row].height = _LINE * max(1, *lines) + 6

    def ask(
        self, words: str, reference: str, choices: DataValidation | None, *, note: bool
    ) -> None:
        """Write a question with an unlocked answer cell, and one for a note if `note`."""
        self.write(" ".join(words.split()), "strong")
        self.sheet.cell(self.row, _REFERENCE + 1, reference)
        height = self.sheet.row_dimensions[self.row]
        height.height = max(height.height or 0, 2 * _LINE + 6)
        for column in (ANSWER, NOTE) if note else (ANSWER,):
            cell = self.sheet.cell(self.row, column + 1)
            cell.font, cell.number_format = _STYLES["plain"][0], "@"
            cell.alignment = Alignment(wrap_text=True, vertical="center")
            cell.fill = PatternFill("solid", fgColor="DCE9F7" if column == ANSWER else "FFFFFF")
            cell.border = Border(_EDGE, _EDGE, _EDGE, _EDGE)
            cell.protection = Protection(locked=False)
        if choices is not None:
            if not choices.sqref:
                self.sheet.add_data_validation(choices)
            choices.add(self.sheet.cell(self.row, ANSWER + 1))

    def show(self, item: Item) -> None:
        """Write an item's text, with the passage to rate highlighted."""
        if item.known:
            self.write(" ".join(item.known), "aside")
        before, after = item.text[: item.start], item.text[item.stop :]
        passage = item.text[item.start : item.stop]
        for words, style in ((before, "context"), (passage, "passage"), (after, "context")):
            if words.strip():
                self.write(words, style)


def _aligned(words: str) -> Alignment:
    """Lay words out in the direction of their first letter."""
    kinds = (unicodedata.bidirectional(letter) for letter in words)
    if next((kind for kind in kinds if kind in {"L", "R", "AL"}), "L") == "L":
        return Alignment(wrap_text=True, vertical="center")
    return Alignment(wrap_text=True, vertical="center", horizontal="right", readingOrder=2)


def write_workbook(packet: Packet) -> bytes:
    book, words = Workbook(), packet.words
    lists = book.worksheets[0]
    lists.title, lists.sheet_state, book.properties.creator = "Lists", "hidden", "Penholder"
    names = words.gettext("Start here"), words.gettext("Items"), words.gettext("Rubric")
    start, items, rubric = (_Sheet(book, name) for name in names)
    questions = {q.hash: q for page in packet.pages for q in page.item.questions}
    choices = {
        wording: _drop_down(lists, column, [*_labels(question), words.gettext("Can't tell")], words)
        for column, (wording, question) in enumerate(questions.items(), 1)
    }
    often = list(packet.background.answers.values()) if packet.background else [""]
    lists_of = (
        _drop_down(lists, len(choices) + n, one, words)
        for n, one in enumerate([[words.gettext(AGREE)], often], 1)
    )
    _instruct(start, packet, *lists_of)
    for number, page in enumerate(packet.pages, 1):
        source = page.item.source
        is_same = number > 1 and source == packet.pages[number - 2].item.source
        if source and not is_same:
            items.write(words.gettext("The source"), "heading")
            items.write(source, "context")
        heading = words.gettext("Item {number} of {total}", number=number, total=len(packet.pages))
        items.write(
            heading, "heading", [words.gettext("Your answer"), words.gettext("Note, if you wish")]
        )
        if source and is_same:
            items.write(words.gettext("The source, as before"), "aside")
        items.show(page.item)
        for question, reference in zip(page.item.questions, page.references, strict=True):
            items.ask(_asking(question, words), reference, choices[question.hash], note=True)
        items.write("")
    for question in questions.values():
        _explain(rubric, question, words)
    book.move_sheet(lists, len(book.worksheets) - 1)
    book.active, lists.sheet_view.tabSelected = 0, False
    book.save(file := io.BytesIO())
    return file.getvalue()


def _instruct(
    sheet: _Sheet, packet: Packet, agreeing: DataValidation, often: DataValidation
) -> None:
    """Write the first sheet: instructions, consent, background questions and worked examples."""
    words = packet.words
    sheet.write(words.gettext("Rating texts"), "title")
    if words.credit:
        sheet.write(words.credit, "aside")
    if packet.by_model:
        sheet.write(words.gettext("The questions were translated by a computer model."), "aside")
    backgrounds = dict.fromkeys(page.item.background for page in packet.pages)
    sheet.write("\n".join([*backgrounds, *map(words.gettext, _STEPS)]))
    sheet.write("")
    sheet.write(words.gettext("Before you begin"), "heading", [""])
    sheet.write(packet.consent)
    sheet.ask(
        words.gettext("Do you agree to take part?"), packet.consent_reference, agreeing, note=False
    )
    if asked := packet.background:
        sheet.write("")
        sheet.write(
            words.gettext("Three questions about you, which you may leave blank"), "heading", [""]
        )
        for (field, wording), choices in (
            (asked.years, None),
            (asked.often, often),
            (asked.language, None),
        ):
            sheet.ask(wording, ABOUT + field, choices, note=False)
    for number, example in enumerate(packet.examples, 1):
        [question] = example.item.questions
        sheet.write("")
        sheet.write(words.gettext("Worked example {number}", number=number), "heading", [""])
        sheet.show(example.item)
        sheet.write(question.ask, "strong", [_labels(question)[example.answer]])
        sheet.write(example.explanation)


def _asking(question: Question, words: Catalogue) -> str:
    return words.gettext("{label}: {words}", label=question.label, words=question.ask)


def _explain(sheet: _Sheet, question: Question, words: Catalogue) -> None:
    """Write a question's levels, guide, rulings and precedents on the rubric's sheet."""
    sheet.write(_asking(question, words), "heading", [words.gettext("For example")])
    for label, level in zip(_labels(question), question.levels, strict=True):
        sheet.write(label, "plain", [level.example or ""])
    settled = [
        f"“{p.words}”: {_labels(question)[p.value - question.numbers[0]]}"
        for p in question.precedents or ()
    ]
    sheet.write("\n".join([question.guide, *question.rulings, *settled]), "context")
    sheet.write("")


def _labels(question: Question) -> list[str]:
    wordings = [" ".join(level.wording.split()) for level in question.levels]
    bare = question.kind == "flag" or all(wording[0].isdigit() for wording in wordings)
    numbered = zip(question.numbers, wordings, strict=True)
    return wordings if bare else [f"{n} - {wording}" for n, wording in numbered]


def _drop_down(
    lists: Worksheet, column: int, labels: Sequence[str], words: Catalogue
) -> DataValidation:
    """Write choices into a column of the hidden sheet, and return a drop-down of them."""
    for row, label in enumerate(labels, 1):
        text_cell(lists.cell(row, column), label)
    letter = get_column_letter(column)
    return DataValidation(
        type="list",
        formula1=f"Lists!${letter}$1:${letter}${len(labels)}",
        allow_blank=True,
        showErrorMessage=True,
        errorTitle=words.gettext("Please use the list"),
        error=words.gettext("Choose one of the answers from the arrow beside this box."),
    )
