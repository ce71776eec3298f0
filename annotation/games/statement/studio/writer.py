"""Controls that have a model write the passages that the author has left at their defaults."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from annotation.actions.drafts import ask_writer, change_draft, cost_of_asking, writers
from annotation.core.prompt import Prompt
from annotation.core.prose import count
from annotation.games.statement.authoring import drafting
from annotation.games.statement.studio.fields import CrisisEditor
from annotation.llm.offered import with_price
from annotation.questions.wording import dollars
from annotation.web import frame, markup


def choose_writer() -> str | None:
    """Render a picker for the model that writes, and return the choice, if any."""
    known = frame.desk().read(writers)
    if not known:
        st.caption("This needs a key, which you can enter under Settings.")
    found: str | None = st.selectbox(
        "The model that writes",
        known,
        None,
        with_price,
        key="writer",
        placeholder="Choose one, or type provider/model",
        accept_new_options=True,
        persist_state="session",
    )
    return found


def say_cost(writer: str, prompts: Sequence[Prompt]) -> None:
    cost = cost_of_asking(writer, prompts)
    price = "Its price is not known." if cost is None else f"It should cost about {dollars(cost)}."
    markup.notes([f"{price} The scenario will be marked as written with this model."])


def offer_prose(editor: CrisisEditor, member: str) -> None:
    """Render the form that has a model rewrite members' default passages."""
    unwritten = {
        m.name: len(drafting.unwritten(editor.draft, m.name)) for m in editor.scenario.members
    }
    if not any(unwritten.values()):
        return
    with st.expander("Let a model write the prose"), frame.plain_errors():
        st.write(
            "It rewrites only the boxes that have their plain wording, and never your own words."
        )
        everyone = st.checkbox("For every member, not only this one")
        names = [
            name for name, boxes in unwritten.items() if boxes and (everyone or name == member)
        ]
        if (writer := choose_writer()) and names:
            asks = [
                (
                    drafting.prose_prompt(editor.draft, name),
                    partial(drafting.read_prose, editor.draft, name),
                )
                for name in names
            ]
            say_cost(writer, [prompt for prompt, _ in asks])
            if st.button(f"Write {count(sum(unwritten[name] for name in names), 'passage')}"):
                with st.spinner("The model is writing. This can take a few minutes."):
                    replies = editor.desk.do(ask_writer, writer, asks)
                    texts = {box: text for reply in replies for box, text in reply.items()}
                    # Typing ends this run at its next use of Streamlit, so none may come first.
                    enter = partial(drafting.enter_prose, texts=texts, writer=writer)
                    editor.desk.do(change_draft, editor.stored.id, enter)
                st.rerun()
