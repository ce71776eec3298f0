"""A document as files: a page of HTML, its supplement, and each table and chart by itself."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from textwrap import wrap
from typing import Any

import jinja2
from markupsafe import Markup

from annotation.core.prose import printable
from annotation.reports.blocks import SIMULATED_TITLE, AnswerBlock, Chart, Table
from annotation.reports.naming import renaming
from annotation.reports.printed import Document, Section, charts_in, tables_in
from annotation.reports.rendering import render
from annotation.study.file import SIMULATED_NOTE

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!@{}]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # A row that began with one of these would be read as part of the line break before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
    }
)
#: A longer table is set to break across pages.
_PAGE_ROWS = 24

REPORT, SUPPLEMENT, APPENDIX = "report.html", "report-supplement.html", "report-appendix.html"
UNDRAWN = (
    "The charts could not be drawn, so their figures are given as tables. The renderer stopped, as "
    "it does under a limit on address space (ulimit -v, or LimitAS in a service)."
)

#: A chart's width in pixels on paper or a desk, and on a phone.
_WIDE, _NARROW = 680, 340
_ALONE, _BESIDE = {"wide": _WIDE, "narrow": _NARROW}, {"beside": _NARROW}


def markdown(table: Table) -> str:
    def text(words: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", printable(words)).replace("\n", "; ")

    table = table.trimmed()
    lines = [map(text, table.header), ["---"] * len(table.header)]
    lines += [map(text, row) for row in table.rows]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n\n".join([f"**{text(table.title)}**", grid, *map(text, table.notes)]) + "\n"


def latex(table: Table) -> str:
    def text(words: str) -> str:
        return printable(words).strip().translate(_LATEX).replace("\n", r"\newline{}")

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(text, cells)) + r" \\"

    table = table.trimmed()
    columns = "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}"
        for share in _shares(table)
    )
    caption = (
        rf"\caption{{{text(' '.join([f'{table.title}.', *table.notes]).replace(chr(10), ' '))}}}"
    )
    head = [r"\toprule", line(table.header), r"\midrule"]
    body = [*map(line, table.rows), r"\bottomrule"]
    if len(table.rows) > _PAGE_ROWS:
        start = [r"{\footnotesize", rf"\begin{{longtable}}{{{columns}}}", rf"{caption} \\"]
        lines = [*start, *head, r"\endhead", *body, r"\end{longtable}}"]
    else:
        start = [r"\begin{table}", caption, r"\footnotesize", rf"\begin{{tabular}}{{{columns}}}"]
        lines = [*start, *head, *body, r"\end{tabular}", r"\end{table}"]
    return "\n".join([r"% Needs \usepackage{array,booktabs,longtable}", *lines, ""])


def _shares(table: Table) -> list[float]:
    """Return each column's share of the table's width, going by the column's longest line."""
    widths = [
        min(40, 3 + max(len(part) for part in [*title.split(), *"\n".join(cells).split("\n")]))
        for title, *cells in zip(table.header, *table.rows, strict=True)
    ]
    return [int(1000 * width / sum(widths)) / 1000 for width in widths]


def html(document: Document) -> bytes:
    """Render a document's main sections as one HTML page, with no script and no other file."""
    return _page(document, document.sections, (0, 0))


def supplement(document: Document) -> bytes:
    """Render a document's supplement as HTML, numbering tables and figures on from the report."""
    before = len(tables_in(document.sections)), len(charts_in(document.sections))
    return _page(replace(document, kind="Supplement"), document.supplement, before)


def appendix(document: Document) -> bytes:
    """Render a document's appendix as HTML, numbering tables and figures on from the supplement."""
    earlier = [*document.sections, *document.supplement]
    before = len(tables_in(earlier)), len(charts_in(earlier))
    return _page(replace(document, kind="Appendix"), document.appendix, before)


def _page(document: Document, sections: Sequence[Section], before: tuple[int, int]) -> bytes:
    """Render sections as an HTML page. `before` counts the tables and figures of earlier files."""
    small = [b.chart for one in sections for b in one.blocks if isinstance(b, AnswerBlock)]
    wanted = [
        (chart, css, width)
        for chart in charts_in(sections)
        for css, width in (_BESIDE if any(chart is one for one in small) else _ALONE).items()
    ]
    specs = {id(chart): _spec(chart, document) for chart in charts_in(sections)}
    drawn = render([(_sized(specs[id(chart)], width), False) for chart, _, width in wanted])
    drawings: dict[int, dict[str, Markup]] = defaultdict(dict)
    for (chart, css, _), one in zip(wanted, drawn or (), strict=False):
        # Vega writes every label as escaped text.
        drawings[id(chart)][css] = Markup(one.svg)  # noqa: S704
    return (
        _template()
        .render(
            document=document,
            sections=sections,
            before=before,
            drawings=lambda chart: drawings[id(chart)],
            simulated=(SIMULATED_NOTE if document.simulated else ""),
            undrawn=(UNDRAWN if drawn is None else ""),
        )
        .encode()
    )


def bundle(document: Document) -> dict[str, bytes]:
    """Return a document's files by name: its HTML pages, and each table and chart by itself.

    Tables are Markdown and LaTeX, and charts SVG and PNG, numbered as in the report.
    """
    found = {REPORT: html(document), SUPPLEMENT: supplement(document)}
    if document.appendix:
        found[APPENDIX] = appendix(document)
    for number, one in enumerate(document.tables(), 1):
        name = _name("table", number, one.title)
        one = replace(one, notes=[*one.notes, *([SIMULATED_NOTE] if document.simulated else [])])
        found[f"{name}.md"] = markdown(one).encode()
        found[f"{name}.tex"] = latex(one).encode()
    charts = document.charts()
    drawn = render([(_sized(_titled(one, document), _WIDE), True) for one in charts])
    for number, (charted, figure) in enumerate(zip(charts, drawn or (), strict=False), 1):
        name = _name("figure", number, charted.table.title)
        found |= {f"{name}.svg": figure.svg.encode(), f"{name}.png": figure.png}
    return found | ({"figures-missing.txt": f"{UNDRAWN}\n".encode()} if drawn is None else {})


def _titled(charted: Chart, document: Document) -> dict[str, Any]:
    """Return a chart's Vega-Lite specification with its title and caption, to be used alone."""
    title = {
        "text": ("Simulated: " if document.simulated else "") + printable(charted.table.title),
        "subtitle": wrap(printable(charted.caption), 110),
        "anchor": "start",
        "offset": 12,
        "limit": _WIDE - 30,
    }
    return {**_spec(charted, document), "title": title}


def _spec(charted: Chart, document: Document) -> dict[str, Any]:
    """Return a chart's Vega-Lite specification, with models under their readable names.

    A model's identifier has nothing that JSON escapes, so it is renamed in the whole text.
    """
    spec = charted.draw().to_dict(validate=False) if charted.draw else {}
    renamed: dict[str, Any] = json.loads(renaming(document.names)(json.dumps(spec)))
    return renamed | ({"title": SIMULATED_TITLE} if document.simulated else {})


def _sized(spec: Mapping[str, Any], width: int) -> dict[str, Any]:
    return {**spec, "width": width, "background": "#ffffff"}


def _name(kind: str, number: int, title: str) -> str:
    """Return the stem of a table's or figure's file name, such as "table-03-every-player"."""
    words = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:60].rstrip("-")
    return f"{kind}-{number:02}-{words}"


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    # A figure is not broken across lines.
    environment.tests["figure"] = re.compile(r"[-+−$]?\d[^\n]{0,30}(\n[^\n]{0,30})?").fullmatch
    return environment.from_string((files(__package__) / "report.html").read_text("utf-8"))
