"""Show text as text. Streamlit's own elements read Markdown, so people's words go through here."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import pairwise

import streamlit as st

from annotation.reports.tables import Table


def tag(name: str, css: str, *inner: str) -> str:
    """An element around markup that is already safe."""
    return f'<{name} class="{css}" dir="auto">{"".join(inner)}</{name}>'


def text(words: str) -> str:
    # Streamlit dedents what it is given, which would change a draft's indentation.
    return escape(words).replace("\n", "&#10;")


def paragraph(words: str) -> None:
    st.html(tag("p", "ph-plain", text(words)))


def heading(words: str) -> None:
    st.html(tag("h2", "ph-heading", text(words)))


def problem(words: str) -> None:
    st.html(f'<p class="ph-problem" role="alert">{text(words)}</p>')


def verdict(words: str, answer: str) -> None:
    st.html(tag("p", f"ph-verdict {answer}", text(words)))


def titled(content: Table) -> None:
    """A table under its title, if it has any rows."""
    if content.rows:
        st.html(tag("strong", "", text(content.title)))
        table(content)


def notes(lines: Iterable[str]) -> None:
    st.html(tag("div", "", *(tag("p", "ph-note", text(line)) for line in lines)))


def entry(title: str, detail: str) -> None:
    st.html(tag("div", "", tag("strong", "", text(title)), tag("p", "ph-note", text(detail))))


def table(content: Table) -> None:
    """On a narrow screen each row becomes a card, which is what the cells' labels are for."""
    shown = [n for n in range(len(content.header)) if any(row[n] for row in content.rows)]
    head = "".join(f'<th scope="col">{text(content.header[n])}</th>' for n in shown)
    rows = (
        "".join(f'<td data-label="{text(content.header[n])}">{text(row[n])}</td>' for n in shown)
        for row in content.rows
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    css = "ph-table ph-cards" if len(shown) > 2 else "ph-table"
    st.html(
        f'<table class="{css}" aria-label="{text(content.title)}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def marked(words: str, spans: Mapping[str, tuple[int, int]]) -> str:
    """A text with each span highlighted and followed by its label. Spans may overlap."""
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
