"""Fields that show a stored draft, and save each change as it is made."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import streamlit as st

from annotation.actions.drafts import change_draft, scenario_draft, step_draft
from annotation.core.data import Key, content_hash
from annotation.core.errors import InputError, PenholderError, on_page
from annotation.core.rubric_editing import Draft, rubric_of
from annotation.core.wordings import Edit
from annotation.scenarios.document import value_at
from annotation.web import frame, markup, typed

P = ParamSpec("P")
T = TypeVar("T")

#: In a page's state: why the last choice was refused.
REFUSED = "studio-refused"
#: Also there: the box that was typed in last, and the revision that its typing made.
_TYPING = "studio-typing"


class DraftChanges(Protocol):
    """The changes that the forms can make to a draft. `core.rubric_editing` is one."""

    def write(self, draft: Draft, key: Key, before: Any, value: Any) -> None: ...

    def add_scale(self, draft: Draft, label: str, levels: Sequence[tuple[str, str]]) -> str: ...

    def add_flag(self, draft: Draft, label: str, example: str) -> str: ...

    def rename_question(self, draft: Draft, question: str, label: str) -> None: ...

    def remove_question(self, draft: Draft, question: str) -> None: ...

    def insert_level(self, draft: Draft, scale: str, place: int, wording: str) -> None: ...

    def remove_level(self, draft: Draft, scale: str, place: int) -> None: ...


class DraftEditor:
    """Widgets that edit one scenario draft, as it stood when the page was drawn."""

    def __init__(self, draft: str, changes: DraftChanges) -> None:
        self.desk, self.changes = frame.desk(), changes
        self.stored = self.desk.read(scenario_draft, draft)
        self.draft: Draft = json.loads(self.stored.content)
        self.rubric = rubric_of(self.draft)

    def key(self, *parts: object) -> str:
        """Return a widget's key that is unique to this draft and these parts."""
        return content_hash([self.stored.id, *map(str, parts)])[:12]

    def change(
        self, make: Callable[Concatenate[Draft, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        """Apply `make` to the draft and return its result. If refused, note why and return None."""
        st.session_state.pop(REFUSED, None)
        try:
            return self.desk.do(change_draft, self.stored.id, lambda d: make(d, *args, **kwargs))
        except PenholderError as error:
            st.session_state[REFUSED] = on_page(error)
            return None

    def button(self, label: str, about: object, make: Callable[..., object], *args: object) -> None:
        """Draw a button that changes the draft. Once `about` changes, a second click is void."""
        st.button(label, self.key(label, about), on_click=self.change, args=(make, *args))

    def field(self, key: str, stored: object, save: Callable[[Any, Any], object]) -> dict[str, Any]:
        """Return a widget's `key` and `on_change`, which calls `save` with old and new values.

        Each stored value has a widget of its own, so a browser's stale one is never taken for an
        edit. So has each refusal, which puts the stored value back.
        """
        state = st.session_state
        own = self.key(key, stored, state.get(f"{key}-refusals"))
        state.setdefault(own, stored)

        def changed() -> None:
            save(stored, state[own])
            state[f"{key}-refusals"] = state.get(f"{key}-refusals", 0) + int(REFUSED in state)

        return {"key": own, "on_change": changed}

    def at(self, key: Key, absent: object) -> dict[str, Any]:
        """Return the arguments of a widget that shows and saves one key of the draft."""
        stored = value_at(self.draft, key)

        def save(before: object, value: object) -> None:
            self.change(self.changes.write, key, before, value)

        return self.field(self.key(*key), absent if stored is None else stored, save)

    def words(
        self, label: str, key: str, stored: str, write: Callable[[Draft, Edit], object], **look: Any
    ) -> None:
        """Draw a text box that `write` saves to the draft. One bout of typing is one undo step."""

        def save(edit: Edit) -> None:
            box, revision = st.session_state.get(_TYPING, (None, None))
            since = revision if box == key else None
            self.desk.do(change_draft, self.stored.id, lambda d: write(d, edit), continues=since)
            revision = self.desk.read(scenario_draft, self.stored.id).revision
            # Typing that changed nothing has made no step to go on with.
            is_own = revision == since or revision > self.stored.revision
            st.session_state[_TYPING] = (key, revision) if is_own else (None, None)

        typed.box(label, key, stored.strip(), save=save, **look)

    def words_at(self, label: str, key: Key, *, required: bool = False, **look: Any) -> None:
        """Draw a text box that shows and saves one key of the draft."""

        def write(draft: Draft, edit: Edit) -> None:
            if required and not edit.text.strip():
                raise InputError("This cannot be empty.")
            stands = value_at(draft, key) or ""
            self.changes.write(draft, key, stands, edit.onto(stands))

        self.words(label, self.key(*key), value_at(self.draft, key) or "", write, **look)

    def take(self, *keys: str) -> None:
        """Empty a form's boxes, unless what they held was refused."""
        if REFUSED not in st.session_state:
            typed.reset_boxes(*map(self.key, keys))

    def undo_and_redo(self) -> None:
        stored = self.stored

        def step(*, back: bool) -> None:
            st.session_state.pop(REFUSED, None)
            self.desk.do(step_draft, stored.id, stored.revision, back=back)

        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Undo", on_click=step, kwargs={"back": True}, disabled=not stored.can_undo)
            st.button("Redo", on_click=step, kwargs={"back": False}, disabled=not stored.can_redo)
            st.caption(f"Saved at {stored.saved_at[11:19]} UTC", width="content")

    def show_refusal(self) -> bool:
        """Show why the last change was refused, if it was, and return whether it was."""
        if why := st.session_state.get(REFUSED):
            markup.problem(f"Your last change was not saved. {why}")
        return bool(why)

    @st.fragment(run_every=3)
    def follow(self) -> None:
        """Draw the page anew once a model, another tab or a colleague has changed the draft."""
        with suppress(PenholderError):
            if self.desk.read(scenario_draft, self.stored.id) != self.stored:
                st.rerun()


def select_box(
    label: str, options: Sequence[str], key: str, named: Callable[[str], str] = str
) -> str:
    """Draw a select box whose options may change, and return the choice."""
    state = st.session_state
    wanted = state.pop(f"{key}-next", state.get(f"{key}-last", st.query_params.get("at")))
    index = options.index(wanted) if wanted in options else 0
    # A new widget for each new list, since a browser holds its choice by the words.
    own = content_hash([key, [named(one) for one in options], state.get(f"{key}-turn")])[:12]
    found: str = st.selectbox(label, options, index, named, own)
    state[f"{key}-last"] = found
    if st.query_params.get("at") != found:  # So that a reload comes back to it.
        st.query_params["at"] = found
    return found


def set_selection(key: str, option: str | None) -> None:
    """Make the select box that `select_box` draws under `key` show `option` on the next run."""
    if option:
        st.session_state[f"{key}-next"] = option
        st.session_state[f"{key}-turn"] = st.session_state.get(f"{key}-turn", 0) + 1


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
