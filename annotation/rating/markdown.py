"""Read a text as Markdown, and give the edits that turn it into plain text.

The parser says what is markup, and this finds where that stands in the stored text. Whatever it
does not recognise stays as it was written, so no word can be lost on the way.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from annotation.core.prose import Span
from annotation.study.items import Redaction

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.parser_inline import RuleFuncInlineType
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

#: A "divider" is a rule or a fence. "syntax" has no words and divides nothing: a link's
#: definition, or the line under a heading or under a table's header.
Role = Literal["text", "heading", "item", "row", "divider", "syntax"]

#: The judge read struck words, and saw that they were struck. So does a rater.
STRUCK = ("[struck out: ", "]")
BETWEEN_CELLS = " – "

_NEWLINE = re.compile(r"\r\n?|\n")
_INLINE = re.compile(r"[*_`~\[<&\\]")
_BLOCK = re.compile(r"[|\r]|^[ \t]*(?:\d+[.)][ \t]+)?[-+#>=—─━═]|  $", re.MULTILINE)
_DIVIDER = re.compile(
    r"(?:[-*_=~+—─━═] ?){3,}|--|(?:`{3,}|~{3,}) ?(?:(?:plain)?(?:te?xt)?|markdown|md|html|yaml)"
    r"|</?(?:hr ?/?|statement|draft|text)>"
)
_OPEN_FENCE = re.compile(r"`{3,}(?=[^`]*$)")
_CONTAINER = re.compile(r"> ?|#{1,6}[ \t]*|[-*+](?=[ \t]|$)")
_MORE_THAN = re.compile(r"> ?\d[\d,]*(?:%| [a-z])")
_PIPE = re.compile(r"(?<!\\)\|")
# "[urges](a)" and "[Chair]: Agreed" are a drafter's brackets, though Markdown would make links.
_ADDRESS = re.compile(r"^(?:[#/]|\./|[a-z]+:\S)|\w\.[a-z]{2}|^$")
_SOURCE = re.compile(r"https?://|www\.")
_TAG = re.compile(r"<(/?)([a-zA-Z]\w*)(?:\s+[\w:-]+=(?:\"[^\"]*\"|'[^']*'|[^\s>]+))*\s*/?>")
_TAGS = {
    **dict.fromkeys(
        re.findall(
            r"\w+",
            "a b big body center cite code details em font html i ins mark ol pre small span"
            " strong sub summary sup table tbody thead u ul",
        ),
        ("", ""),
    ),
    **dict.fromkeys(["p", "div", "blockquote", *(f"h{n}" for n in range(1, 7))], ("", "\n\n")),
    **dict.fromkeys(["s", "del", "strike"], STRUCK),
    **dict.fromkeys(["td", "th"], ("", BETWEEN_CELLS)),
    **dict.fromkeys(["br", "hr"], ("\n", "\n")),
    "li": ("• ", "\n"),
    "tr": ("", "\n"),
}


@dataclass
class TextLayout:
    """A text's lines, what each is in Markdown, and edits that never reach past a line's end."""

    text: str
    lines: list[Span]
    roles: dict[int, Role] = field(default_factory=dict)
    edits: list[Redaction] = field(default_factory=list)

    def replace(self, start: int, stop: int, shown: str = "") -> None:
        """Record an edit that shows `shown` in place of a span of markup, unless it is empty."""
        if start < stop:
            self.edits.append(Redaction(start, stop, shown, "markup"))


def lines_of(text: str) -> list[Span]:
    """Return the character span of each line, without its line ending."""
    edges = [0, *(edge for found in _NEWLINE.finditer(text) for edge in found.span()), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def read(text: str) -> TextLayout:
    """Parse a text as Markdown into its lines, their roles, and edits that remove the markup."""
    layout = TextLayout(text, lines_of(text))
    if not (_INLINE.search(text) or _BLOCK.search(text)):
        return layout
    source = _NEWLINE.sub("\n", text).replace("\0", "\ufffd")
    env: dict[str, object] = {}
    tokens: list[Token] = []
    _parser().block.parse(source, _parser(), env, tokens)
    words: dict[int, Span] = {}
    for before, token in zip([None, *tokens], tokens, strict=False):
        first, last = token.map or (0, 0)
        if token.type == "inline":
            found = dict(_locate(layout, token.content, first))
            words |= found
            _inline(layout, list(found.values()), env)
            if before and before.type == "heading_open":
                _heading(layout, before, found)
        elif token.type == "list_item_open":
            layout.roles[first] = "item"
        elif token.type == "table":
            words |= _table(layout, token, env)
        elif token.type in {"divider", "definition"}:
            role: Role = "divider" if token.type == "divider" else "syntax"
            layout.roles |= dict.fromkeys(range(first, last), role)
    for number in range(len(layout.lines)):
        _margins(layout, number, words.get(number))
    layout.edits.sort()
    return layout


@cache
def _parser() -> "MarkdownIt":
    """Build a Markdown parser that records where in the source each piece of markup is."""
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:  # noqa: N802
            return bool(_ADDRESS.search(url))

        def normalizeLink(self, url: str) -> str:  # noqa: N802
            return url

    parser = Parser("commonmark", {"inline_definitions": True, "maxNesting": 12})
    # What is indented, fenced or inside HTML is a draft's words like any others.
    parser.enable("strikethrough").disable(
        ["code", "fence", "hr", "html_block", "image", "newline", "fragments_join"]
    )
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("blockquote", "divider", _divider, {"alt": interrupts})
    parser.block.ruler.before("reference", "rows", _rows, {"alt": interrupts[:2]})
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name != "text":
            ruler.at(name, _placing(name, rule))
    return parser


def _line(state: "StateBlock", number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _divider(state: "StateBlock", first: int, _: int, silent: bool) -> bool:
    """Parse a horizontal rule or a code fence as a divider. This is a markdown-it block rule."""
    found = bool(_DIVIDER.fullmatch(_line(state, first).rstrip()))
    if found and not silent:
        state.line = first + 1
        state.push("divider", "", 0).map = [first, state.line]
    return found


def _rows(state: "StateBlock", first: int, end: int, silent: bool) -> bool:
    """Parse a table as raw rows, since markdown-it's rule drops the cells that a header lacks."""
    from markdown_it.rules_block import table

    found = table(state, first, end, True)
    if found and not silent:
        state.line = first + 2
        while state.line < end and "|" in _line(state, state.line):
            state.line += 1
        token = state.push("table", "", 0)
        token.map = [first, state.line]
        token.content = "\n".join(_line(state, n) for n in range(first, state.line))
    return found


def _placing(name: str, rule: "RuleFuncInlineType") -> "RuleFuncInlineType":
    """Wrap an inline rule to record what it matched and where, which the parser's tokens do not."""

    def placed(state: "StateInline", silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if not silent:
            state.env["placed"].append((name, start, state.pos, state.tokens[known:]))
            if name == "link":
                state.tokens[-1].meta["at"] = state.md.helpers.parseLinkLabel(state, start)
            elif name == "emphasis":
                _as_drafters_mean(state, start)
            elif name == "strikethrough" and state.pos - start != 2:
                del state.delimiters[-((state.pos - start) // 2) :]
        return True

    return placed


def _as_drafters_mean(state: "StateInline", start: int) -> None:
    """Adjust emphasis marks: 2*3*4 and a blank to fill are none, and bold needs no space by it."""
    size = state.pos - start
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    for mark in state.delimiters[-size:]:
        if state.src[start : state.pos] == "**":
            mark.open, mark.close = not after.isspace(), not before.isspace()
        elif (size > 3 and state.src[start] == "_") or (size == 1 and (before + after).isalnum()):
            mark.open = mark.close = False


def _locate(layout: TextLayout, content: str, first: int) -> Iterator[tuple[int, Span]]:
    """Yield the number and span of each line of a block's content, past its container's marks."""
    for number, line in enumerate(content.split("\n"), first):
        start, stop = layout.lines[number]
        at = layout.text[start:stop].replace("\0", "\ufffd").rfind(words := line.strip(" \t"))
        if words and at >= 0:
            yield number, (start + at, start + at + len(words))


def _heading(layout: TextLayout, opening: "Token", words: dict[int, Span]) -> None:
    """Record the roles of a heading's lines, unless it is only a paragraph above a rule."""
    first, last = opening.map or (0, 0)
    is_title = len(words) == 1
    if not opening.markup.startswith("#"):
        # A rule straight under a paragraph underlines it, to Markdown.
        is_title = is_title and layout.text[max(words.values())[1] - 1] not in ".:!?"
        layout.roles[last - 1] = "syntax" if is_title else "divider"
    if is_title:
        layout.roles[first] = "heading"


def _table(layout: TextLayout, token: "Token", env: dict[str, object]) -> dict[int, Span]:
    """Add the edits that turn a table's rows into plain lines, and return each row's span."""
    first = (token.map or [0])[0]
    rows = dict(_locate(layout, token.content, first))
    layout.roles |= dict.fromkeys(rows, "row")
    layout.roles[first + 1] = "syntax"
    rows.pop(first + 1, None)
    for start, stop in rows.values():
        pipes = [found.start() for found in _PIPE.finditer(layout.text, start, stop)]
        at = start
        for left, right in zip([start - 1, *pipes], [*pipes, stop], strict=True):
            cell = layout.text[left + 1 : right]
            if cell.strip():
                begins = right - len(cell.lstrip())
                # An empty cell keeps its place, or the next would seem to be in its column.
                gaps = layout.text.count("|", at + (at == start), begins)
                layout.replace(
                    at, begins, (BETWEEN_CELLS.strip().join(" " * (gaps + 1)) if gaps > 0 else "")
                )
                at = begins + len(cell.strip())
                _inline(layout, [(begins, at)], env)
        layout.replace(at, stop)
    return rows


def _margins(layout: TextLayout, number: int, words: Span | None) -> None:
    """Add the edits for the markup before and after a line's words, such as bullets and "#"."""
    text, (start, stop) = layout.text, layout.lines[number]
    if text[stop : stop + 1] == "\r":
        layout.replace(stop, stop + 1, "" if text[stop : stop + 2] == "\r\n" else "\n")
    if layout.roles.get(number) in {"divider", "syntax"}:
        layout.replace(start, stop)
        return
    if words is None:
        if not text[start:stop].strip("> \t"):
            layout.replace(start, stop)
        return
    for mark in _CONTAINER.finditer(text, start, words[0]):
        if not _MORE_THAN.match(text, mark.start()):
            layout.replace(*mark.span(), "•" if mark[0] in "-*+" else "")
    layout.replace(words[1], stop)


def _inline(layout: TextLayout, lines: Sequence[Span], env: dict[str, object]) -> None:
    """Add the edits that remove inline markup, such as emphasis and links, from these lines."""
    source = "\n".join(layout.text[start:stop] for start, stop in lines)
    if not _INLINE.search(source):
        return
    placed: list[tuple[str, int, int, list[Token]]] = []
    _parser().inline.parse(source, _parser(), {**env, "placed": placed}, [])
    marks = [mark for one in placed for mark in _marks(source, *one)]
    if fence := _OPEN_FENCE.match(source):
        marks.append((*fence.span(), ""))
    starts = [0, *accumulate(stop - start + 1 for start, stop in lines)]
    taken = 0
    for start, stop, shown in sorted(marks):
        if start < taken:
            continue
        taken = stop
        for n in range(bisect_right(starts, start) - 1, bisect_right(starts, stop - 1)):
            shift = lines[n][0] - starts[n]
            first = max(start + shift, lines[n][0])
            layout.replace(
                first, min(stop + shift, lines[n][1]), (shown if starts[n] <= start else "")
            )


def _marks(
    source: str, rule: str, start: int, stop: int, tokens: Sequence["Token"]
) -> Iterator[tuple[int, int, str]]:
    """Yield the start, stop and replacement of each piece of markup that an inline rule matched."""
    if rule in {"emphasis", "strikethrough"}:
        yield from _paired(source, start, stop, tokens)
    elif rule == "link":
        closes = tokens[-1].meta["at"]
        # A footnote's number would run into the word before it.
        kept = source[start + 1 : closes].lstrip("^").isdigit()
        yield start - (source[start - 1 : start] == "!"), start + (not kept), ""
        # A rater may have to check a source, so its address stays.
        address = str(next(t for t in tokens if t.type == "link_open").attrs["href"])
        is_source = _SOURCE.match(address) and address != source[start + 1 : closes]
        yield closes, stop, ("]" if kept else "") + (f" ({address})" if is_source else "")
    elif rule == "autolink":
        yield from ((start, start + 1, ""), (stop - 1, stop, ""))
    elif rule == "backticks" and tokens:
        size = len(tokens[-1].markup)
        yield from ((start, start + size, ""), (stop - size, stop, ""))
    elif rule == "html_inline":
        yield from _tag(source, start, stop)
    elif rule == "entity":
        yield start, stop, tokens[-1].content
    elif rule == "escape" and (source[stop - 1] == "\n" or tokens[-1].content != tokens[-1].markup):
        yield start, start + 1, ""


def _paired(
    source: str, start: int, stop: int, tokens: Sequence["Token"]
) -> Iterator[tuple[int, int, str]]:
    """Yield edits for the emphasis and strikethrough marks that the parser paired and emptied."""
    size = 2 if source[start] == "~" else 1
    for at, token in zip(range(stop - size, start - 1, -size), reversed(tokens), strict=False):
        if not token.content:
            yield at, at + size, STRUCK[token.nesting < 0] if size == 2 else ""


def _tag(source: str, start: int, stop: int) -> Iterator[tuple[int, int, str]]:
    """Yield the edit that removes a known HTML tag. A <placeholder> is no such tag, and stays."""
    tag = _TAG.fullmatch(source, start, stop)
    if tag and (name := tag[2].lower()) in _TAGS:
        shown = _TAGS[name][bool(tag[1])]
        is_last = source[stop : stop + 1] in {"", "\n"} or source.startswith("</tr", stop)
        yield start, stop, "" if is_last and shown != STRUCK[1] else shown
