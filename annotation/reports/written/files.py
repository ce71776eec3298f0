"""A document as files: one page of HTML, and each table and chart by itself."""

import io
import re
import zipfile
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap
from typing import Any

import jinja2
import vl_convert
from markupsafe import Markup

from annotation.errors import InputError
from annotation.reports.wording import printable
from annotation.reports.written import formats
from annotation.reports.written.document import Charted, Document

REPORT = "report.html"

#: A chart's width in pixels on paper or a desk, and on a phone.
_WIDE, _NARROW = 680, 340


def html(document: Document) -> bytes:
    """It has no script and refers to no other file."""
    return _template().render(document=document, drawings=_drawings).encode()


def bundle(document: Document) -> dict[str, bytes]:
    """By file name. Tables and figures have the numbers that the report gives them."""
    found = {REPORT: html(document)}
    for number, one in enumerate(document.tables(), 1):
        name = _name("table", number, one.table.title)
        found[f"{name}.md"] = formats.markdown(one.table, one.notes).encode()
        found[f"{name}.tex"] = formats.latex(one.table, one.notes).encode()
    for number, charted in enumerate(document.charts(), 1):
        name, svg = _name("figure", number, charted.title), _svg(_titled(charted), _WIDE)
        found[f"{name}.svg"] = svg.encode()
        found[f"{name}.png"] = vl_convert.svg_to_png(svg, scale=2.5)
    return found


def save(contents: Mapping[Path, bytes]) -> None:
    """Each file is replaced whole or not at all."""
    for path, data in contents.items():
        try:
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is not a file. Give the report a name such as {REPORT}.")
            if path.is_file() and _starts_with(path, b"SQLite format 3"):
                raise InputError(f"{path} is a study. Give the report another name.")
            path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
                (part := Path(scratch, "part")).write_bytes(data)
                part.replace(path)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _starts_with(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(mark)) == mark


def zipped(contents: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, data in contents.items():
            opened.writestr(name, data)
    return archive.getvalue()


def _titled(charted: Charted) -> dict[str, Any]:
    """A chart that travels alone says what it shows, and on what terms."""
    title = {
        "text": printable(charted.title),
        "subtitle": wrap(printable(charted.caption), 110),
        "anchor": "start",
        "offset": 12,
        "limit": _WIDE - 30,
    }
    return {**charted.chart.to_dict(validate=False), "title": title}


def _drawings(charted: Charted) -> dict[str, Markup]:
    spec = charted.chart.to_dict(validate=False)
    # Vega writes every label as escaped text.
    return {"wide": Markup(_svg(spec, _WIDE)), "narrow": Markup(_svg(spec, _NARROW))}  # noqa: S704


def _svg(spec: Mapping[str, Any], width: int) -> str:
    return vl_convert.vegalite_to_svg(
        {**spec, "width": width, "background": "#ffffff"}, allowed_base_urls=[]
    )


def _name(kind: str, number: int, title: str) -> str:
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
