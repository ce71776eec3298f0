"""The forms that start a scenario: from nothing, or from a paragraph that a model expands."""

import streamlit as st

from annotation.actions.drafts import ask_writer, begin_draft
from annotation.games.statement.authoring import drafting, story
from annotation.games.statement.studio.writer import choose_writer, say_cost
from annotation.web import frame, typed
from annotation.web.draft_editor import lines


def show_start() -> str | None:
    """Render the forms that start a draft scenario, and return its id once one is begun."""
    desk, begun = frame.desk(), None
    left, right = st.columns(2, gap="large")
    with left, frame.plain_errors():
        st.subheader("From nothing")
        example = "A statement on the ferry strike"
        title = typed.box("Title", "crisis/title", limit=200, placeholder=example)
        later = "You can change them later."
        members = typed.box("Members, one a line", "crisis/members", lines=8, note=later)
        if st.button("Begin", type="primary"):
            begun = desk.do(begin_draft, story.blank(title, lines(members)), new=True)
            typed.reset_boxes("crisis/title", "crisis/members")
    with right, frame.plain_errors():
        st.subheader("From a paragraph")
        st.write(
            "A model writes the story, the scales, the members and their rules, for you to edit."
        )
        if writer := choose_writer():
            paragraph = typed.box(
                "The crisis", "crisis/paragraph", lines=6, limit=drafting.MAX_PARAGRAPH
            )
            say_cost(writer, [drafting.outline_prompt(paragraph.strip() or "…")])
            if st.button("Draft it for me"):
                asks = [(drafting.outline_prompt(paragraph), drafting.read_outline)]
                with st.spinner("The model is writing. This can take a few minutes."):
                    [draft] = desk.do(ask_writer, writer, asks)
                    drafting.credit(draft, writer)
                    begun = desk.do(begin_draft, draft, new=True)
                typed.reset_boxes("crisis/paragraph")
    return begun
