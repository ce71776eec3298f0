"""Show text as text. Streamlit's own elements read Markdown, so people's words go through here."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from itertools import pairwise

import streamlit as st

from annotation.core.errors import on_page
from annotation.reports.blocks import Table

#: In a page's state: what `with_real_names` goes by, and whether this is a rehearsal.
NAMES, SIMULATED = "familiar-names", "is-simulated"

_CODES = re.compile(r"\bperson/[\w-]+|\b(?:run )?[0-9a-f]{16}\b|(?<![\w~-])[\w~-]+@[0-9a-f]{8}\b")


def tag(name: str, css: str, *inner: str) -> str:
    """Return an HTML element around `inner`, which must be escaped already."""
    return f'<{name} class="{css}" dir="auto">{"".join(inner)}</{name}>'


def with_real_names(words: str) -> str:
    """Replace pseudonyms with real names, run ids with numbers, and editions' hashes with names."""
    names: Mapping[str, str] = st.session_state.get(NAMES, {})
    return _CODES.sub(lambda found: names.get(found[0].removeprefix("run "), found[0]), words)


def text(words: str) -> str:
    """Return words as escaped HTML, in their wording for a page and with familiar names."""
    # Streamlit dedents what it is given, which would change a draft's indentation.
    return escape(with_real_names(on_page(words))).replace("\n", "&#10;")


def paragraph(words: str) -> None:
    st.html(tag("p", "ph-plain", text(words)))


def heading(words: str) -> None:
    st.html(tag("h2", "ph-heading", text(words)))


def subheading(words: str) -> None:
    st.html(tag("h3", "ph-subheading", text(words)))


def problem(said: str | Exception) -> None:
    st.html(f'<p class="ph-problem" role="alert">{text(on_page(said))}</p>')


def callout(words: str, answer: str) -> None:
    """Show words as a highlighted finding. `answer` is the CSS class that colours it."""
    st.html(tag("p", f"ph-verdict {answer}", text(words)))


def titled(content: Table, bold: str | None = None) -> None:
    """Show a table under its title, if it has any rows."""
    if content.rows:
        st.html(tag("strong", "", text(content.title)))
        table(content, bold)


def notes(lines: Iterable[str]) -> None:
    st.html(tag("div", "", *(tag("p", "ph-note", text(line)) for line in lines)))


def entry(title: str, detail: str, state: str = "") -> None:
    """Show a bold title over a line of detail, with any `state` as a badge."""
    badge = tag("span", f"ph-state {state.lower().replace(' ', '-')}", text(state)) if state else ""
    st.html(
        tag("div", "", tag("strong", "", text(title)), badge, tag("p", "ph-note", text(detail)))
    )


def table(content: Table, bold: str | None = None) -> None:
    """Show a table. On a narrow screen its rows become cards, unless it is wide and scrolls.

    `bold` is the first cell of a row that should stand out.
    """
    content = content.trimmed()
    if content.wide:
        region = f'role="region" tabindex="0" aria-label="{text(content.title)}"'
        st.html(f'<div class="ph-wide" {region}>{_table(content, "ph-table", bold)}</div>')
    else:
        st.html(
            _table(content, "ph-table" + (" ph-cards" if len(content.header) > 2 else ""), bold)
        )
    if content.notes:
        notes(content.notes)


def _table(content: Table, css: str, bold: str | None = None) -> str:
    labels = [text(title) for title in content.header]
    head = "".join(f'<th scope="col">{label}</th>' for label in labels)
    body = ""
    for row in content.rows:
        cells = (f'<td data-label="{labels[n]}">{text(cell)}</td>' for n, cell in enumerate(row))
        body += ('<tr class="ph-bold">' if row[0] == bold else "<tr>") + "".join(cells) + "</tr>"
    return (
        f'<table class="{css}" aria-label="{text(content.title)}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def column(header: str, cells: Iterable[str], *, faint: bool) -> None:
    """Show the top of one column of a file, a line to a cell."""
    lines = (
        f'<div title="{text(cell)}" dir="auto">{text(cell)}</div>' for cell in (header, *cells)
    )
    st.html(tag("div", "ph-column ph-faint" if faint else "ph-column", *lines))


def marked(words: str, spans: Mapping[str, tuple[int, int]]) -> str:
    """Return a text as HTML, with each span highlighted and labelled. Spans may overlap."""
    edges = sorted({0, len(words), *(edge for span in spans.values() for edge in span)})
    pieces = []
    for start, stop in pairwise(edges):
        piece = text(words[start:stop])
        inside = any(first <= start and stop <= last for first, last in spans.values())
        pieces.append(f"<mark>{piece}</mark>" if inside else piece)
        pieces += [
            tag("span", "ph-tag", text(name)) for name, span in spans.items() if span[1] == stop
        ]
    return tag("div", "ph-paper", *pieces)
