"""Read a Word document as its reader sees it: numbered, without deleted or struck-out text.

The libraries that read Word either drop its numbers or put their own in their place, and a clause
that cites "paragraph 2 (a)" needs the real ones.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from annotation.core.errors import InputError
from annotation.exchange.sources import Source

_GONE = {"del", "moveFrom", "Fallback", "pPr", "rPr", "instrText"}
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        strict=True,
    )
)


def word_text(source: Source) -> str:
    """Return a Word file's text, with tracked changes accepted and paragraphs set apart."""
    try:
        with source.archive() as archive:
            body, styles, lists = (
                ElementTree.fromstring(archive.read(path) if path in source.entries else "<none/>")
                for path in (f"word/{part}.xml" for part in ("document", "styles", "numbering"))
            )
        if body.find("{*}body") is not None:
            return "\n\n".join(_Reader(styles, lists).paragraphs(body))
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise InputError(f"{source.name} cannot be read as a Word document.") from error
    raise InputError(f"{source.name} cannot be read as a Word document.")


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _attribute(element: Element | None, name: str = "val") -> str | None:
    found = () if element is None else element.attrib.items()
    return next((value for key, value in found if _name(key) == name), None)


def _find(element: Element | None, path: str) -> Element | None:
    return None if element is None else element.find("/".join(f"{{*}}{p}" for p in path.split("/")))


class _Reader:
    """A reader of a Word document's paragraphs, which keeps count of its numbered lists."""

    def __init__(self, styles: Element, lists: Element) -> None:
        self._styles = {_attribute(one, "styleId"): one for one in styles}
        self._kinds = {
            _attribute(one, "abstractNumId"): one for one in lists.findall("{*}abstractNum")
        }
        self._lists = {_attribute(one, "numId"): one for one in lists.findall("{*}num")}
        #: Lists of one kind count on from each other, unless one says that it starts again.
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def paragraphs(self, parent: Element) -> Iterator[str]:
        for child in (child for child in parent if _name(child.tag) not in _GONE):
            if _name(child.tag) != "p":
                yield from self.paragraphs(child)
                continue
            words = "".join(self._words(child)).strip()
            deleted = not words and _find(child, "pPr/rPr/del") is not None
            label = "" if deleted else self._label(child)
            if words:
                yield f"{label} {words}".lstrip()

    def _words(self, parent: Element) -> Iterator[str]:
        for child in parent:
            if (name := _name(child.tag)) == "t":
                yield child.text or ""
            elif name in _MARKS:
                yield _MARKS[name]
            elif name not in _GONE and not (name == "r" and self._is_struck(child)):
                yield from self._words(child)

    def _is_struck(self, run: Element) -> bool:
        found = (self._own(run, "rPr", "rStyle", mark) for mark in ("strike", "dstrike", "vanish"))
        return any(
            one is not None and _attribute(one) not in {"0", "false", "off"} for one in found
        )

    def _own(self, element: Element, kind: str, styled: str, path: str) -> Element | None:
        """Find an element's property, or else that of its style or of a style's base."""
        holder: Element | None = element
        style = _attribute(_find(element, f"{kind}/{styled}"))
        for _ in range(10):
            if (found := _find(holder, f"{kind}/{path}")) is not None or style is None:
                return found
            holder = self._styles.get(style)
            style = _attribute(_find(holder, "basedOn"))
        return None

    def _label(self, paragraph: Element) -> str:
        """Count a paragraph in its list, and return its number or bullet, if it has one."""
        list_id, depth = (
            _attribute(self._own(paragraph, "pPr", "pStyle", f"numPr/{part}"))
            for part in ("numId", "ilvl")
        )
        if (own := self._lists.get(list_id)) is None:
            return ""
        kind, at = _attribute(_find(own, "abstractNumId")), int(depth or 0)
        changes = {_attribute(one, "ilvl"): one for one in own.findall("{*}lvlOverride")}
        given = [*self._kinds.get(kind, ()), *(level for one in changes.values() for level in one)]
        levels = {_attribute(one, "ilvl"): one for one in given if _name(one.tag) == "lvl"}

        def start(level: int) -> int:
            again = _attribute(_find(changes.get(str(level)), "startOverride"))
            return int(again or _attribute(_find(levels.get(str(level)), "start")) or 1)

        counts = self._counts[kind]
        restarts = _find(changes.get(str(at)), "startOverride") is not None
        if restarts and (list_id, at) not in self._begun:
            counts.pop(at, None)
        self._begun.add((list_id, at))
        counts[at] = counts.get(at, start(at) - 1) + 1
        for deeper in [level for level in counts if level > at]:
            del counts[deeper]

        def form(level: int) -> str | None:
            return _attribute(_find(levels.get(str(level)), "numFmt"))

        def number(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            return _spelt(counts.get(level, start(level)), form(level) or "")

        pattern = _attribute(_find(levels.get(str(at)), "lvlText")) or ""
        return "•" if form(at) == "bullet" else re.sub(r"%(\d)", number, pattern[:40])


def _spelt(number: int, form: str) -> str:
    """Write a list's number in one of Word's formats: digits, letters or Roman numerals."""
    words = "" if form == "none" else str(number)
    if form.endswith("Letter") and 0 < number < 1000:
        words = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif form.endswith("Roman") and 0 < number < 4000:
        words = ""
        for value, letters in _ROMAN.items():
            times, number = divmod(number, value)
            words += letters * times
    return words.upper() if form.startswith("upper") else words
