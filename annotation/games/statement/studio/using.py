"""Try a draft in the chair, add it to the study, or take it away as a file."""

from functools import partial

import streamlit as st

from annotation.actions import drafts
from annotation.actions.desk import Role
from annotation.actions.preview import preview_draft
from annotation.actions.scenarios import editions_of
from annotation.games.statement.authoring import story
from annotation.games.statement.authoring.editing import by_hand
from annotation.games.statement.authoring.outlook import Outlook
from annotation.games.statement.studio.fields import CrisisEditor
from annotation.llm.phrase_judge import phrase_judge
from annotation.questions.wording import answer_label
from annotation.reports.blocks import Table
from annotation.scenarios import Loaded
from annotation.scenarios.files import in_one_file
from annotation.web import frame, markup, participants, scenario_form, typed


def show_chair(editor: CrisisEditor, found: Outlook) -> None:
    """Render a preview in which the author plays the draft scenario, with nothing stored."""
    scenario, loaded = editor.scenario, drafts.loaded_from(editor.stored.content)
    if not found.usable or (not scenario.phrases and scenario.rubric.unexampled()):
        st.write("It cannot be played until these are mended.")
        markup.notes(found.faults)
        return
    st.write(
        "This is the real seat, but nothing is kept and no model is called. Your drafts are read "
        "by a simple program, the free judge, which is far weaker than the model in a real study."
        + (
            " It knows only your examples, so keep close to their words."
            if not scenario.phrases
            else ""
        )
    )
    with st.expander("See how the free judge reads any words"):
        if words := typed.box("Some words", editor.key("some words"), lines=3, limit=5_000).strip():
            _reading(loaded, words)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        version = st.selectbox("Version", list(scenario.versions), width=260)
        ask = bool(scenario.answers) and st.checkbox("The chair may question one member")
    options = {"ask": True} if ask else {}
    start = partial(editor.desk.read, preview_draft, loaded, version, options)
    participants.show_preview(Role.CHAIR, (loaded.hash, version, options), start)


def _reading(loaded: Loaded, words: str) -> None:
    """Render the levels that the phrase judge gives to some words."""
    rubric = loaded.scenario.rubric
    facts = dict.fromkeys(rubric.facts, True)
    phrase_judge(loaded).require_readable(words)
    found = phrase_judge(loaded).read(rubric.item("", words, facts, rubric.askable(facts)))
    asked = (rubric.questions[name] for name in found)
    rows = [[one.label, answer_label(one, found[one.id])] for one in asked]
    markup.table(Table("How it is read", ["Question", "Answer"], rows))


def show_use(editor: CrisisEditor, found: Outlook) -> None:
    """Render the section that adds the draft to the study, downloads it or discards it."""
    loaded = drafts.loaded_from(editor.stored.content)
    st.subheader("Add it to the study")
    st.write(
        "Chairs and models play an **edition**: a copy of the draft as it is now, which never "
        "changes. You can go on editing, and add another. Each edition is reported apart."
    )
    scenario_form.offer_edition(
        editor.key("edition"),
        lambda name: editor.desk.do(drafts.use_draft, editor.stored.id, name),
        disabled=not found.usable,
    )
    if not found.usable:
        st.caption("It cannot be added until the faults beside this are mended.")
    editions = editor.desk.read(editions_of, editor.scenario.name)
    markup.notes(
        f"{one}{': the same as this draft' if key == loaded.hash else ''}"
        for key, one in editions.items()
    )
    if by_hand(editor.draft):
        st.write(
            "Its scripted chairs, practice items or patterns were written by hand, and do not "
            "follow your changes."
        )
        editor.button("Make them afresh from the examples", "", story.derive_afresh)
    _files(editor, partial(in_one_file, loaded))
    with st.popover("Discard this draft"):
        st.write("Its editions stay in the study. The draft itself cannot be brought back.")
        if st.button("Discard it for good"):
            editor.desk.do(drafts.discard_draft, editor.stored.id)
            st.query_params.pop("draft")
            st.rerun()


def _files(editor: CrisisEditor, text: partial[str]) -> None:
    """Render the controls that download the draft, or replace it with an uploaded file."""
    st.subheader("As a file")
    st.write("Download it to keep, to share or to edit in a text editor, and bring it back here.")
    scenario_form.offer_download(editor.scenario.name, text)
    key = editor.key("upload")
    if uploads := scenario_form.choose_files("A file to take this draft's place", key):
        with frame.plain_errors():
            editor.desk.do(drafts.replace_from_upload, editor.stored.id, uploads)
            if editor.desk.read(drafts.scenario_draft, editor.stored.id) != editor.stored:
                st.rerun()
            st.write("That is the same as this draft.")
