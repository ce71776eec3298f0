"""Show how uploaded files are read, import them, and take an import back."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from annotation.actions.exchange import (
    StoredImport,
    import_rubrics,
    import_uploads,
    list_imports,
    mark_rater,
    undo_import,
)
from annotation.actions.researcher import Researcher
from annotation.core.errors import joined
from annotation.core.prose import count
from annotation.core.rubric import Rubric
from annotation.core.spelling import comma_separated
from annotation.exchange.columns import FILE, ROLES, Hints
from annotation.exchange.counts import FileReport, undone_in_words
from annotation.exchange.importing import SUFFIXES, Choices, RefusedError
from annotation.exchange.layouts import TableLayout
from annotation.exchange.proposals import TableReading
from annotation.exchange.raters import imported_raters
from annotation.web import markup, typed

_ROLES = {
    "item": "The item",
    "rater": "The rater",
    "question": "The question",
    "value": "The answer",
    "answers": "Answers",
    "text": "The text",
    "source": "Its source",
    "draft": "Its whole text",
    "comment": "A comment",
    "time": "The time",
    "weight": "The weight",
    "author": "The author",
    "length": "The length",
    "ignore": "Leave it out",
}
_EACH_ROW = {None: "As its columns say", "items": "One item's", "raters": "One rater's"}
_EACH_HEADER = {
    None: "One rater, item or question",
    "question,item": "A question, then an item",
    "item,question": "An item, then a question",
    "question,rater": "A question, then a rater",
    "rater,question": "A rater, then a question",
}
_KINDS = {"person": "A person, on the panel", "judge": "A judge"}
_TYPED = {
    "missing": "Codes for no answer",
    "levels": "Levels of a rubric of your own, lowest first, with commas between",
    "sheet": "The sheet to read",
    "encoding": "The encoding, such as cp1250",
}
_SHOWN, _ROWS, _MOST_ROWS, _COLUMNS = 8, 10, 150, 18


def show_import(desk: Researcher, *, of_outputs: bool) -> None:
    """Draw the uploader, a preview of how the files are read, and the button that imports."""
    state = st.session_state
    if done := state.get("imported"):
        st.success(" ".join(done.summary(preview=False)))
        markup.titled(done.differences_table())
    what = "Outputs, scores, Inspect's logs" if of_outputs else "Runs, texts, ratings"
    uploads = st.file_uploader(
        f"{what}, raters' workbooks or a scenario. Put a folder in a zip file.",
        [suffix.lstrip(".") for suffix in SUFFIXES],
        accept_multiple_files=True,
        key=f"files-{state.get('imports', 0)}",
        on_change=state.update,
        args=({"imported": None, "layouts": {}, "kinds": {}},),
    )
    if not uploads:
        return
    files, choices = [(file.name, file.getvalue()) for file in uploads], _choices(desk, of_outputs)
    try:
        with st.spinner("Reading"):
            found = desk.do(import_uploads, files, choices, preview=True)
    except RefusedError as error:
        markup.problem(error.cause)
        _files([one for one in error.files if one.reading])
        return
    _files(found.files)
    markup.titled(found.differences_table())
    markup.callout(" ".join(found.summary(preview=True)), "")
    if st.button("Import", type="primary"):
        st.session_state["imported"] = desk.do(import_uploads, files, choices, preview=False)
        typed.reset_boxes(*(f"import/{name}" for name in (*_TYPED, "judge")))
        st.session_state["imports"] = st.session_state.get("imports", 0) + 1
        st.rerun()


def _choices(desk: Researcher, of_outputs: bool) -> Choices:
    """Draw the fields for an import's options, and return what they hold."""
    rubrics, state = desk.read(import_rubrics), st.session_state
    left, right = st.columns(2)
    scenario, question, judge = None, None, ""
    if rubrics:
        scenario = left.selectbox(
            "By the rubric of", list(rubrics), None, placeholder="Work it out"
        )
    asked = rubrics[scenario] if scenario else next(iter(rubrics.values()), Rubric())
    if of_outputs:
        with right if rubrics else left:
            label = "Your judge's name, if the files have its scores"
            judge = typed.box(label, "import/judge", placeholder="Work it out").strip()
    else:
        question = right.selectbox(
            "The question, if the table names none",
            list(asked.questions),
            None,
            lambda name: asked.questions[name].label,
            placeholder="Work it out",
        )
    with st.expander("More choices"):
        missing, levels, sheet, encoding = (
            typed.box(label, f"import/{name}").strip() for name, label in _TYPED.items()
        )
        label = "Facts that the texts' authors did not know yet"
        before = st.multiselect(label, list(asked.facts)) if asked.facts else []
    kinds = ({judge: "judge"} if judge else {}) | state.get("kinds", {})
    # The page shows every proposal, and its button accepts them.
    hints = Hints(
        sheet=sheet or None,
        encoding=encoding or None,
        missing=comma_separated(missing),
        levels=comma_separated(levels) or None,
        judges=[name for name in kinds if kinds[name] == "judge"],
        people=[name for name in kinds if kinds[name] == "person"],
        yes=True,
    )
    return Choices(hints, scenario, question, before, list(state.get("layouts", {}).values()))


def _files(files: list[FileReport]) -> None:
    def order(one: FileReport) -> tuple[bool, bool]:
        return not (one.reading and one.reading.doubts), not one.reading

    for number, one in enumerate(sorted(files, key=order)[:_SHOWN], 1):
        reading = one.reading
        with st.container(border=True):
            state = "Please check" if reading and reading.doubts else ""
            markup.entry(f"{one.file}: {one.kind}", joined(*one.notes), state)
            if reading and reading.doubts and not reading.problem:
                markup.paragraph(reading.why)
            if reading and reading.ratings:
                markup.paragraph(reading.sentence)
            if reading and set(reading.columns.values()) <= set(ROLES):
                _columns(reading, number)
            _raters(one.raters, number)
            if not (reading and reading.of_outputs):
                markup.titled(one.sample_table())
    if len(files) > _SHOWN:
        markup.notes([f"And {count(len(files) - _SHOWN, 'more file')}."])


def _columns(reading: TableReading, file: int) -> None:
    """Show the first rows, with a role above each column. A change holds for files headed alike."""
    layout, columns, start = reading.layout, list(enumerate(reading.columns.items())), 0

    def correct(change: Callable[[Any], TableLayout], value: Any) -> None:
        layouts = st.session_state.get("layouts", {}) | {layout.signature: change(value)}
        st.session_state.update(layouts=layouts, kinds={})

    if len(columns) > _COLUMNS:
        start = st.selectbox(
            "Show the columns",
            range(0, len(columns), _COLUMNS),
            format_func=lambda n: f"{n + 1} to {min(n + _COLUMNS, len(columns))} of {len(columns)}",
            key=f"columns-{file}-{layout.signature}",
        )
    with st.container(horizontal=True, gap="xsmall"):
        for place, (header, role) in columns[start : start + _COLUMNS]:
            with st.container(width=150, gap="xxsmall"):
                change = partial(correct, partial(layout.with_role, place))
                _choose(f"Column {place + 1} of file {file}", role, _ROLES, change)
                cells = [row[place] for row in reading.first_rows]
                title = "The file's name" if header == FILE else header
                markup.column(title, cells, faint=role == "ignore")
    if "answers" in reading.columns.values() and not reading.of_outputs:
        left, right = st.columns(2)
        with left:
            change = partial(correct, lambda rows: replace(layout, rows=rows))
            _choose(f"Each row of file {file} is", layout.rows, _EACH_ROW, change, labelled=True)
        with right:
            change = partial(correct, lambda parts: replace(layout, headers=parts))
            label = f"Each header of answers in file {file} names"
            headers = layout.headers if layout.headers in _EACH_HEADER else None
            _choose(label, headers, _EACH_HEADER, change, labelled=True)


def _raters(kinds: Mapping[str, str], file: int) -> None:
    """Draw each rater with a choice of person or judge. In a long list, judges come first."""

    def correct(name: str, kind: str) -> None:
        st.session_state["kinds"] = st.session_state.get("kinds", {}) | {name: kind}

    rows = list(enumerate(kinds.items(), 1))
    if len(rows) > _ROWS:
        rows.sort(key=lambda row: row[1][1] == "person")
    if rows:
        st.html(markup.tag("strong", "", "Raters"))
    for start, stop in ((0, _ROWS), (_ROWS, _MOST_ROWS)):
        more = f"{len(rows[start:stop]):,} more"
        with st.expander(more) if start and rows[start:] else st.container(gap="xsmall"):
            for place, (name, kind) in rows[start:stop]:
                left, right = st.columns(2, vertical_alignment="center")
                with left:
                    markup.paragraph(name)
                with right:
                    _choose(f"Rater {place} of file {file}", kind, _KINDS, partial(correct, name))


def _choose(
    label: str,
    value: str | None,
    words: Mapping[Any, str],
    change: Callable[[Any], None],
    *,
    labelled: bool = False,
) -> None:
    """Offer a choice that always shows `value`, and reports any other to `change`."""
    key, options = f"import/{label}", {word: option for option, word in words.items()}
    st.session_state[key] = words.get(value)
    st.selectbox(
        label,
        list(options),
        key=key,
        on_change=lambda: change(options[st.session_state[key]]),
        placeholder="Please choose",
        label_visibility="visible" if labelled else "collapsed",
    )


def _offer_undo(desk: Researcher, one: StoredImport) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        when = f"{one.at[:10]} {one.at[11:16]} UTC"
        markup.entry(", ".join(one.files[:5]), f"{when}: added {one.summary}")
        with st.popover(f"Undo import {one.id}"):
            st.write("This removes what only that import brought. Your files are not touched.")
            if st.button("Remove it", key=f"undo-{one.id}"):
                gone = desk.do(undo_import, one.id)
                st.session_state.update(undone=undone_in_words(gone), imported=None)
                st.rerun()


def show_earlier(desk: Researcher) -> None:
    """List earlier imports to undo, and offer to mark imported raters as people or judges."""
    done = [one for one in reversed(desk.read(list_imports)) if not one.undone_at]
    if said := st.session_state.pop("undone", None):
        st.success(said)
    for one in done[:_ROWS]:
        _offer_undo(desk, one)
    if earlier := done[_ROWS:]:
        with st.expander(count(len(earlier), "earlier import")):
            for one in earlier:
                _offer_undo(desk, one)
    if kinds := desk.read(imported_raters):
        with st.expander("Say whether an imported rater is a person or a judge"):
            name = st.selectbox("Imported rater", sorted(kinds), key="imported rater")
            st.write(f"The study takes them for a {kinds[name]}.")
            with st.container(horizontal=True):
                for kind in _KINDS:
                    st.button(f"Mark as a {kind}", on_click=desk.do, args=(mark_rater, name, kind))
