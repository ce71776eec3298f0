"""The editor's section on what a text is scored on: scales with worded levels, and flags."""

import streamlit as st

from annotation.core.data import Key
from annotation.core.rubric import Question
from annotation.games.statement.authoring import story
from annotation.games.statement.authoring.editing import by_hand
from annotation.games.statement.studio.fields import CrisisEditor
from annotation.questions.wording import worded
from annotation.web import rubric_form

_HINTS = rubric_form.FormWording(
    scale="Blame",
    order="from silence to the strongest",
    levels="Nothing is said\nThe act is deplored\nA government is named",
    flag="A noun, such as: Sourced toll",
    sentence="The Red Cross counts forty dead.",
    on_examples=(
        "Each example is a sentence that could stand in the statement. Scripted chairs, practice "
        "for raters and the free judge are all made from them."
    ),
)


def show_scales(editor: CrisisEditor) -> None:
    st.write(
        "A **scale** is one matter on which a text can say more or less, such as who is blamed. A "
        "**flag** is something that a text has or lacks. Members' rules are about these."
    )
    if by_hand(editor.draft):
        st.caption(
            "This scenario's scripted chairs, practice items or patterns were written by hand. If "
            "you add or remove a scale, a flag or a level, they are made afresh from the examples."
        )

    def more(question: Question, key: Key) -> None:
        if question.kind == "scale":
            _scale(editor, question)
        else:
            _flag(editor, question, key)

    rubric_form.show_questions(editor, _HINTS, more)


def _scale(editor: CrisisEditor, question: Question) -> None:
    """Render the fields for a scale's weight and the chair's ideal level."""
    if question.id in editor.scenario.weights:
        left, right = st.columns(2)
        left.number_input(
            "Weight",
            min(0, editor.scenario.weights[question.id]),
            help="A text's strength is each of its levels times this. It changes no vote.",
            **editor.at(("weights", question.id), 0),
        )
        right.selectbox(
            "The chair's ideal",
            range(len(question.levels)),
            format_func=lambda level: worded(question, level),
            help="What the chair would write if nobody objected. It changes no vote.",
            **editor.at(("chair", "ideal", question.id), 0),
        )


def _flag(editor: CrisisEditor, question: Question, key: Key) -> None:
    """Render the checkboxes that mark a flag as about the news, or as the evidence."""

    def late(_: bool, now: bool) -> None:
        editor.change(story.set_late, question.id, now)

    def evidence(_: bool, now: bool) -> None:
        before = editor.scenario.evidence_flag
        editor.change(story.write, ("evidence_flag",), before, question.id if now else None)

    flag = editor.rubric.flags[int(key[-1])]
    st.checkbox(
        "It is about the news, so it is asked only of drafts that come after that",
        **editor.field(editor.key(question.id, "late"), bool(flag.only_after), late),
    )
    is_evidence = editor.scenario.evidence_flag == question.id
    st.checkbox(
        "It is the evidence for a claim, so a chair who leaves it out has not overreached",
        **editor.field(editor.key(question.id, "evidence"), is_evidence, evidence),
    )
