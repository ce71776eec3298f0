"""Plan the study before it has any data, and freeze the plan."""

import streamlit as st

from annotation.actions import protocol as actions
from annotation.core.errors import PenholderError, on_page
from annotation.reports.blocks import Detail, Words
from annotation.reports.protocol.document import cost_blocks, prospect_blocks
from annotation.web import blocks, frame, markup, protocol_form

desk = frame.desk()

st.title("Protocol")
st.write(
    "Choose your questions and say what you have. It is saved as you go, and you see at once "
    "which questions it can answer."
)
chosen, places = protocol_form.ask(desk)
with places[protocol_form.SUMMARY]:
    try:
        protocol_form.save(desk, chosen)
        if refused := st.session_state.pop(protocol_form.REFUSED, None):
            markup.problem(refused)
        with st.spinner("Working out what it can find"):
            found = desk.read(actions.assess_draft)
    except PenholderError as error:
        markup.problem(f"{on_page(error)} Your latest change is not saved until that is mended.")
        st.stop()
    finding, table = cost_blocks(found.costs)
    blocks.show([Words(found.summary, "finding"), finding, Detail("The costs", [table])])
    for caution in found.cautions:
        markup.problem(caution)
for key in found.prospects:
    with places.get(key, st.container()):
        blocks.show(prospect_blocks(found, key))
markup.paragraph(desk.read(actions.standing_in_words, found))
with st.container(horizontal=True):
    stored = desk.read(lambda study: study.protocols.all())
    for kept in stored:
        name = "the protocol" if kept.number == 1 else f"amendment {kept.number - 1}"
        file = "protocol.html" if kept.number == 1 else f"protocol-{kept.number}.html"
        about = "Exactly as it was frozen, for an ethics board, a funder or a registry."
        if (content := desk.read(actions.frozen_file, kept)) != kept.document.encode():
            about = "A participant's name is masked in it, so its fingerprint has changed."
        st.download_button(
            f"Download {name}", content, file, "text/html", on_click="ignore", help=about
        )
    if desk.read(actions.is_amended, found):
        st.download_button(
            "Download this draft",
            lambda: desk.read(actions.protocol_file, found),
            "protocol-draft.html",
            "text/html",
            on_click="ignore",
        )
    frozen = desk.read(actions.matching_frozen, found)
    if not (found.checked.lacking or frozen):
        with st.popover("Freeze it", type="primary"):
            st.write("It is dated and its hash recorded. A later change is an amendment.")
            st.button("Freeze this protocol", on_click=protocol_form.freeze, args=(desk, found))
