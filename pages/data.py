"""Bring files in, give a rater a workbook, and take everything out."""

from functools import partial

import streamlit as st

from annotation.actions.exchange import (
    list_holds,
    make_workbook,
    release_workbook,
)
from annotation.actions.researcher import export_study
from annotation.core.catalogue import languages
from annotation.core.errors import InputError
from annotation.core.files import zipped
from annotation.core.prose import count
from annotation.web import frame, importing, markup, typed

FORMATS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines"}

desk = frame.desk()


def archive(file_format: str) -> bytes:
    return zipped(desk.do(export_study, file_format))


st.title("Import and export")
st.header("Import")
st.write("You see how each file is read before anything is added. A second import adds nothing.")
with frame.plain_errors():
    importing.show_import(desk, of_outputs=frame.is_for_outputs())
with frame.plain_errors():
    importing.show_earlier(desk)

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
    anyway = not frame.is_for_outputs() and st.checkbox(
        "Even if they have yet to chair, which makes that run practice"
    )
    new = st.checkbox("This is somebody new, and no slip for another's name")
    if st.button("Make their workbook"):
        st.session_state.pop("made", None)
        try:
            st.session_state["made"] = desk.do(
                make_workbook, name, anyway, new=new, language=language
            )
            typed.reset_boxes("workbook/name")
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
