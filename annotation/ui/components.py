"""The chair's editor and the rater's desk: plain JavaScript from `static/`, with no build step."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from annotation.desks.access import Desk
from annotation.games.answers import MAX_COMMENT
from annotation.games.data import MAX_PART

_STATIC = Path(__file__).parent / "static"


def static(*names: str) -> str:
    return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)


def mount(name: str, desk: Desk, game: str | None = None) -> None:
    """The component is told only whose it is. It fetches the rest from `routes`."""
    holder = desk.holder()
    limits = {"part": MAX_PART, "comment": MAX_COMMENT}
    data = {"who": holder.pseudonym, "name": holder.name, "limits": limits}
    _component(name, game)(key=name, data=data)


@cache
def _component(name: str, game: str | None) -> Any:
    # A component is one module, so its files are joined and share a scope.
    folders = [name, f"games/{game}"] if game else [name]
    js, css = (
        [f"{one}/{path.name}" for one in folders for path in sorted((_STATIC / one).glob(kind))]
        for kind in ("*.js", "*.css")
    )
    return st.components.v2.component(
        f"penholder_{game or name}",
        js=static("common.js", *js),
        css=static("shared.css", "controls.css", *css),
    )
