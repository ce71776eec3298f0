"""The text box that researchers type in, whose browser side is `static/typed.js`.

What is typed stays in the browser until the study takes it. A change replaces only what its author
had seen, and words that are refused stay in their box until they are discarded.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import streamlit as st

from annotation.core.data import content_hash
from annotation.core.errors import PenholderError, on_page
from annotation.core.wordings import Edit
from annotation.web import front, markup

#: In a page's state: whose words they are, and by key the latest that the browser has sent.
_SCOPE, _HEARD = "typed-scope", "typed-heard"


@dataclass(frozen=True)
class _Heard:
    """The latest edit that a text box sent, and whether the study took it."""

    id: str
    edit: Edit
    #: Empty once the study has taken it. None while it waits for a button.
    refused: str | None = None


def box(
    label: str,
    key: str,
    stored: str = "",
    *,
    save: Callable[[Edit], object] | None = None,
    saves: Literal["typing", "leaving"] = "typing",
    on_change: Callable[[], object] | None = None,
    lines: int = 0,
    limit: int | None = None,
    placeholder: str = "",
    note: str = "",
    help: str = "",  # noqa: A002
) -> str:
    """Draw a text box that begins with what is `stored`, and return the words that it holds.

    With `save`, the words go to the study during `typing`, or else on `leaving` the box. Without
    it they wait for a button, whose action calls `reset_boxes`. With no `lines`, the box has one.
    """

    def hear() -> None:
        if not (heard := _sent(key)):  # Its words were discarded, or another tab has saved them.
            _heard().pop(key, None)
            return
        if save:
            try:
                save(heard.edit)
                _heard()[key] = replace(heard, refused="")
            except PenholderError as error:
                _heard()[key] = replace(heard, refused=markup.with_real_names(on_page(error)))
        if on_change:
            on_change()

    field = {"key": key, "label": label, "stored": stored, "saves": saves if save else "never"}
    look = {"lines": lines, "limit": limit, "placeholder": placeholder, "note": note, "help": help}
    _mount(_widget(key), {"field": field | look, "receipts": _receipts(key)}, on_edit_change=hear)
    return stored if save else edit_of(key, stored).text


def edit_of(key: str, stored: str = "") -> Edit:
    """Return a text box's unsaved edit: its words, and what their author had seen."""
    heard = _sent(key) or _heard().get(key)
    return heard.edit if heard and heard.refused != "" else Edit(stored, (stored,))


def reset_boxes(*keys: str) -> None:
    """Reset these text boxes to what is stored, since their words have been used."""
    for key in _heard().keys() & set(keys):
        _heard()[key] = replace(_heard()[key], refused="")


def watch(scope: str) -> None:
    """Keep this page's unsaved typing under `scope`, and list any whose box is out of view."""
    st.session_state[_SCOPE] = scope
    _mount("typed-strays", {"receipts": _receipts(*_heard())})


def _widget(key: str) -> str:
    return f"typed-{content_hash(key)[:12]}"


def _sent(key: str) -> _Heard | None:
    """Record and return a box's latest edit. A button's callback may run before the box's."""
    sent = (st.session_state.get(_widget(key)) or {}).get("edit") or {}
    if "id" not in sent:
        return None
    if key not in _heard() or _heard()[key].id != sent["id"]:
        _heard()[key] = _Heard(sent["id"], Edit(sent["text"], tuple(sent["seen"])))
    return _heard()[key]


def _heard() -> dict[str, _Heard]:
    found: dict[str, _Heard] = st.session_state.setdefault(_HEARD, {})
    return found


def _receipts(*keys: str) -> dict[str, dict[str, str]]:
    """Return by key what to tell the browser of each edit that was taken or refused."""
    return {
        key: {"id": one.id, "text": one.edit.text, "refused": one.refused}
        for key in keys
        if (one := _heard().get(key)) and one.refused is not None
    }


def _mount(widget: str, data: Mapping[str, Any], **callbacks: Any) -> None:
    draw = st.components.v2.component("typed", js=front.files()["typed.js"], isolate_styles=False)
    draw(key=widget, data={"scope": st.session_state[_SCOPE], **data}, **callbacks)
