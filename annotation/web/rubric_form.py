"""The forms for a draft's scales and flags, whether or not it has a game."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from annotation.core.data import Key
from annotation.core.rubric import Question
from annotation.core.rubric_editing import Draft, key_of, rubric_of
from annotation.core.wordings import Edit
from annotation.web import typed
from annotation.web.draft_editor import DraftEditor, lines, select_box, set_selection


@dataclass(frozen=True)
class FormWording:
    """What the forms say, and the examples in their empty boxes."""

    scale: str
    order: str
    levels: str
    flag: str
    sentence: str
    on_examples: str


def show_questions(
    editor: DraftEditor, hints: FormWording, more: Callable[[Question, Key], None]
) -> None:
    """Draw the forms to add a question and to edit one. `more` draws its further fields."""
    questions, key = editor.rubric.questions, editor.key("question")
    with st.expander("Add a scale or a flag", expanded=not questions):
        _add(editor, key, hints)
    if questions:
        name = select_box("Scale or flag", list(questions), key, lambda one: questions[one].label)
        _question(editor, questions[name], hints, more)


def _add(editor: DraftEditor, key: str, hints: FormWording) -> None:
    def add(keys: tuple[str, str], make: Callable[[Draft, str, str], str]) -> None:
        name, more = (typed.edit_of(editor.key(one)).text for one in keys)
        if name or more:  # Not the second click of two.
            set_selection(key, editor.change(make, name, more))
            editor.take(*keys)

    def scale(draft: Draft, name: str, levels: str) -> str:
        return editor.changes.add_scale(draft, name, [(wording, "") for wording in lines(levels)])

    left, right = st.columns(2)
    with left:
        typed.box("Name of the scale", editor.key("new-scale"), placeholder=hints.scale)
        label = f"Its levels, one a line, {hints.order}"
        typed.box(label, editor.key("new-levels"), lines=4, placeholder=hints.levels)
        st.button("Add the scale", on_click=add, args=(("new-scale", "new-levels"), scale))
    with right:
        typed.box("Name of the flag", editor.key("new-flag"), placeholder=hints.flag)
        label = "A sentence that has it"
        typed.box(label, editor.key("new-example"), lines=4, placeholder=hints.sentence)
        flag = ("new-flag", "new-example"), editor.changes.add_flag
        st.button("Add the flag", on_click=add, args=flag)


def _question(
    editor: DraftEditor,
    question: Question,
    hints: FormWording,
    more: Callable[[Question, Key], None],
) -> None:
    key, changes = key_of(editor.rubric, question.id), editor.changes

    def rename(draft: Draft, edit: Edit) -> None:
        rubric = rubric_of(draft)
        key_of(rubric, question.id)
        changes.rename_question(draft, question.id, edit.onto(rubric.questions[question.id].label))

    editor.words("Name", editor.key(question.id), question.label, rename, saves="leaving")
    editor.words_at("The question that judges and raters are asked", (*key, "ask"), required=True)
    st.caption(hints.on_examples)
    if question.kind == "scale":
        _levels(editor, question, key)
    else:
        with st.container(border=True):
            _level(editor, (*key, "if_yes"), "The answer yes", example=True)
            _level(editor, (*key, "if_no"), "The answer no", example=False)
    more(question, key)
    editor.button(f"Remove this {question.kind}", question.id, changes.remove_question, question.id)


def _level(editor: DraftEditor, key: Key, title: str, *, example: bool) -> None:
    editor.words_at(title, (*key, "wording"), required=True)
    if example:
        editor.words_at(f"An example of {title[0].lower()}{title[1:]}", (*key, "example"), lines=2)


def _levels(editor: DraftEditor, question: Question, key: Key) -> None:
    changes, scale = editor.changes, question.id
    for n, (number, level) in enumerate(question.numbered.items()):
        with st.container(border=True):
            example = bool(number or level.example)
            _level(editor, (*key, "levels", n), f"Level {number}", example=example)
            with st.container(horizontal=True):
                place = scale, n, len(question.levels)
                add = changes.insert_level, scale, n + 1, "A new level"
                editor.button("Add a level after this", place, *add)
                if n:
                    editor.button("Remove this level", place, changes.remove_level, scale, n)
