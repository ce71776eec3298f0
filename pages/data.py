"""Bring files in, give a rater a workbook, and take everything out."""

from collections import Counter
from functools import partial

import streamlit as st

from annotation.actions.exchange import (
    StoredImport,
    import_rubrics,
    import_uploads,
    list_holds,
    list_imports,
    make_workbook,
    mark_rater,
    release_workbook,
    undo_import,
)
from annotation.actions.researcher import Researcher, export_study
from annotation.core.catalogue import languages
from annotation.core.errors import InputError, joined
from annotation.core.files import zipped
from annotation.core.prose import count
from annotation.core.spelling import comma_separated
from annotation.exchange.columns import ROLES, Hints
from annotation.exchange.counts import Understood, undone_in_words
from annotation.exchange.importing import SUFFIXES, Choices, RefusedError
from annotation.exchange.raters import imported_raters
from annotation.web import frame, markup, typed

_ROLES = {
    "item": "The item",
    "rater": "The rater",
    "question": "The question",
    "value": "The one answer",
    "answers": "Answers",
    "text": "The text",
    "draft": "The text that it is from",
    "comment": "A comment",
    "time": "The time",
    "ignore": "Leave it out",
}
_KINDS = {"person": "A person, on the panel", "judge": "A judge"}
_TYPED = {
    "missing": "Codes for no answer",
    "levels": "Levels of a rubric of your own, lowest first, with commas between",
    "sheet": "The sheet to read",
    "encoding": "The encoding, such as cp1250",
}
_SHOWN, _ROWS, _MOST_ROWS = 8, 10, 150
FORMATS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}

desk = frame.desk(Researcher)


def show_import() -> None:
    state = st.session_state
    if done := state.get("imported"):
        st.success(" ".join(done.summary(preview=False)))
        markup.titled(done.differences_table())
    uploads = st.file_uploader(
        "Runs, texts, ratings, raters' workbooks or a scenario. Put a folder in a zip file.",
        [suffix.lstrip(".") for suffix in SUFFIXES],
        accept_multiple_files=True,
        key=f"files-{state.get('imports', 0)}",
        on_change=state.update,
        args=({"imported": None, "columns": {}, "kinds": {}},),
    )
    if not uploads:
        return
    files, choices = [(file.name, file.getvalue()) for file in uploads], _choices()
    try:
        with st.spinner("Reading"):
            found = desk.do(import_uploads, files, choices, preview=True)
    except RefusedError as error:
        markup.problem(error.cause)
        _files([one for one in error.files if one.columns])
        return
    _files(found.files)
    markup.titled(found.differences_table())
    markup.verdict(" ".join(found.summary(preview=True)), "")
    if st.button("Import", type="primary"):
        st.session_state["imported"] = desk.do(import_uploads, files, choices, preview=False)
        typed.taken(*(f"import/{name}" for name in _TYPED))
        st.session_state["imports"] = st.session_state.get("imports", 0) + 1
        st.rerun()


def _choices() -> Choices:
    rubrics, state = desk.read(import_rubrics), st.session_state
    left, right = st.columns(2)
    scenario = left.selectbox("By the rubric of", list(rubrics), None, placeholder="Work it out")
    asked = rubrics[scenario] if scenario else next(iter(rubrics.values()))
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
        rows = st.selectbox(
            "Each row is one of the", ("items", "raters"), None, placeholder="Work it out"
        )
        before = st.multiselect("Facts that the texts' authors did not know yet", list(asked.facts))
    kinds = state.get("kinds", {})
    hints = Hints(
        state.get("columns", {}),
        sheet or None,
        encoding or None,
        rows="items" if rows == "items" else "raters" if rows else None,
        missing=comma_separated(missing),
        levels=comma_separated(levels) or None,
        judges=[name for name in kinds if kinds[name] == "judge"],
        people=[name for name in kinds if kinds[name] == "person"],
    )
    return Choices(hints, scenario, question, before)


def _files(files: list[Understood]) -> None:
    for number, one in enumerate(sorted(files, key=lambda one: not one.columns)[:_SHOWN]):
        with st.container(border=True):
            markup.entry(f"{one.file}: {one.kind}", joined(*one.notes))
            roles = {header: role for header, role in one.columns.items() if role in {"", *ROLES}}
            cells = {header: " · ".join(one.cells.get(header, ())) for header in roles}
            _choose("columns", f"Column {{}} of file {number + 1}", roles, _ROLES, cells)
            _choose("kinds", f"Rater {{}} of file {number + 1}", one.raters, _KINDS, {})
            markup.titled(one.sample_table())
    if len(files) > _SHOWN:
        markup.notes([f"And {count(len(files) - _SHOWN, 'more file')}."])


def _choose(
    what: str, label: str, chosen: dict[str, str], words: dict[str, str], cells: dict[str, str]
) -> None:
    """A small table, with a choice in each row. Of a long one, the unusual rows come first."""

    def correct(name: str, key: str) -> None:
        st.session_state[what] = st.session_state.get(what, {}) | {name: st.session_state[key]}
        if what == "columns":
            st.session_state["kinds"] = {}

    rows = list(enumerate(chosen.items(), 1))
    if len(rows) > _ROWS:
        usual = Counter(chosen.values())
        rows.sort(key=lambda row: (bool(row[1][1]), usual[row[1][1]] > 3))
    if rows:
        st.html(markup.tag("strong", "", "Columns" if what == "columns" else "Raters"))
    for start, stop in ((0, _ROWS), (_ROWS, _MOST_ROWS)):
        more = f"{len(rows[start:stop]):,} more"
        with st.expander(more) if start and rows[start:] else st.container(gap="xsmall"):
            for place, (name, value) in rows[start:stop]:
                first, second, third = st.columns([3, 3, 3], vertical_alignment="center")
                with first:
                    markup.paragraph(name)
                with second:
                    markup.notes([cells.get(name, "")])
                key = f"{label.format(place)} {name} {value}"
                third.selectbox(
                    label.format(place),
                    list(words),
                    list(words).index(value) if value else None,
                    words.__getitem__,
                    key,
                    on_change=correct,
                    args=(name, key),
                    placeholder="Please choose",
                    label_visibility="collapsed",
                )


def _offer_undo(one: StoredImport) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        when = f"{one.at[:10]} {one.at[11:16]} UTC"
        markup.entry(", ".join(one.files[:5]), f"{when}: added {one.summary}")
        with st.popover(f"Undo import {one.id}"):
            st.write("This removes what only that import brought. Your files are not touched.")
            if st.button("Remove it", key=f"undo-{one.id}"):
                gone = desk.do(undo_import, one.id)
                st.session_state.update(undone=undone_in_words(gone), imported=None)
                st.rerun()


def show_earlier() -> None:
    done = [one for one in reversed(desk.read(list_imports)) if not one.undone_at]
    if said := st.session_state.pop("undone", None):
        st.success(said)
    for one in done[:_ROWS]:
        _offer_undo(one)
    if earlier := done[_ROWS:]:
        with st.expander(count(len(earlier), "earlier import")):
            for one in earlier:
                _offer_undo(one)
    if kinds := desk.read(imported_raters):
        with st.expander("Say whether an imported rater is a person or a judge"):
            name = st.selectbox("Imported rater", sorted(kinds), key="imported rater")
            st.write(f"The study takes them for a {kinds[name]}.")
            with st.container(horizontal=True):
                for kind in _KINDS:
                    st.button(f"Mark as a {kind}", on_click=desk.do, args=(mark_rater, name, kind))


def archive(file_format: str) -> bytes:
    return zipped(desk.do(export_study, file_format))


st.title("Import and export")
st.header("Import")
st.write("You see what was understood before anything is added. A second import adds nothing.")
with frame.plain_errors():
    show_import()
with frame.plain_errors():
    show_earlier()

st.header("Offline rating")
st.write(
    "For a rater who cannot open this site: their share of the open rounds as a blinded workbook. "
    "It is held for them for 30 days. When it comes back, import it above."
)
with frame.plain_errors():
    name = typed.box("The rater's name", "workbook/name")
    language = st.radio(
        "Its language", languages(), format_func=languages().__getitem__, horizontal=True
    )
    anyway = st.checkbox("Even if they have yet to chair, which makes that run practice")
    new = st.checkbox("This is somebody new, and no slip for another's name")
    if st.button("Make their workbook"):
        st.session_state.pop("made", None)
        try:
            st.session_state["made"] = desk.do(
                make_workbook, name, anyway, new=new, language=language
            )
            typed.taken("workbook/name")
            st.rerun()
        except InputError as error:
            markup.problem(error)
if "made" in st.session_state:
    file_name, data = st.session_state["made"]
    st.download_button("Download the workbook", data, file_name, on_click="ignore", type="primary")
for place, (holder, (items, until)) in enumerate(desk.read(list_holds).items()):
    with st.container(horizontal=True, vertical_alignment="center"):
        markup.entry(holder, f"Their workbook holds {count(items, 'item')} until {until}.")
        st.button(
            "Release",
            key=f"release-{place}-{holder}",
            on_click=desk.do,
            args=(release_workbook, holder),
        )

st.header("Export")
st.write(
    "Tidy tables with a codebook, and a replication bundle that gives the same report in an empty "
    "study. People appear under pseudonyms."
)
with st.container(horizontal=True):
    for file_format, label in FORMATS.items():
        st.download_button(
            f"Download as {label}",
            partial(archive, file_format),
            f"study-{file_format}.zip",
            "application/zip",
            on_click="ignore",
        )
