"""The forms for a draft's scales and flags, whether or not it has a game."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from annotation.core.data import Key
from annotation.core.rubric import Question
from annotation.core.rubric_editing import Draft, key_of, rubric_of
from annotation.core.wordings import Edit
from annotation.web import typed
from annotation.web.bench import Bench, choose, chosen, lines


@dataclass(frozen=True)
class Hints:
    """What the forms say, and the examples in their empty boxes."""

    scale: str
    order: str
    levels: str
    flag: str
    sentence: str
    on_examples: str


def show_questions(bench: Bench, hints: Hints, more: Callable[[Question, Key], None]) -> None:
    """Draw the forms to add a question and to edit one. `more` draws its further fields."""
    questions, key = bench.rubric.questions, bench.key("question")
    with st.expander("Add a scale or a flag", expanded=not questions):
        _add(bench, key, hints)
    if questions:
        name = chosen("Scale or flag", list(questions), key, lambda one: questions[one].label)
        _question(bench, questions[name], hints, more)


def _add(bench: Bench, key: str, hints: Hints) -> None:
    def add(keys: tuple[str, str], make: Callable[[Draft, str, str], str]) -> None:
        name, more = (typed.edit_of(bench.key(one)).text for one in keys)
        if name or more:  # Not the second click of two.
            choose(key, bench.change(make, name, more))
            bench.take(*keys)

    def scale(draft: Draft, name: str, levels: str) -> str:
        return bench.editor.add_scale(draft, name, [(wording, "") for wording in lines(levels)])

    left, right = st.columns(2)
    with left:
        typed.box("Name of the scale", bench.key("new-scale"), placeholder=hints.scale)
        label = f"Its levels, one a line, {hints.order}"
        typed.box(label, bench.key("new-levels"), lines=4, placeholder=hints.levels)
        st.button("Add the scale", on_click=add, args=(("new-scale", "new-levels"), scale))
    with right:
        typed.box("Name of the flag", bench.key("new-flag"), placeholder=hints.flag)
        label = "A sentence that has it"
        typed.box(label, bench.key("new-example"), lines=4, placeholder=hints.sentence)
        flag = ("new-flag", "new-example"), bench.editor.add_flag
        st.button("Add the flag", on_click=add, args=flag)


def _question(
    bench: Bench, question: Question, hints: Hints, more: Callable[[Question, Key], None]
) -> None:
    key, editor = key_of(bench.rubric, question.id), bench.editor

    def rename(draft: Draft, edit: Edit) -> None:
        rubric = rubric_of(draft)
        key_of(rubric, question.id)
        editor.rename_question(draft, question.id, edit.onto(rubric.questions[question.id].label))

    bench.words("Name", bench.key(question.id), question.label, rename, saves="leaving")
    bench.words_at("The question that judges and raters are asked", (*key, "ask"), required=True)
    st.caption(hints.on_examples)
    if question.kind == "scale":
        _levels(bench, question, key)
    else:
        with st.container(border=True):
            _level(bench, (*key, "if_yes"), "The answer yes", example=True)
            _level(bench, (*key, "if_no"), "The answer no", example=False)
    more(question, key)
    bench.button(f"Remove this {question.kind}", question.id, editor.remove_question, question.id)


def _level(bench: Bench, key: Key, title: str, *, example: bool) -> None:
    bench.words_at(title, (*key, "wording"), required=True)
    if example:
        bench.words_at(f"An example of {title[0].lower()}{title[1:]}", (*key, "example"), lines=2)


def _levels(bench: Bench, question: Question, key: Key) -> None:
    editor, scale = bench.editor, question.id
    for n, (number, level) in enumerate(question.numbered.items()):
        with st.container(border=True):
            example = bool(number or level.example)
            _level(bench, (*key, "levels", n), f"Level {number}", example=example)
            with st.container(horizontal=True):
                place = scale, n, len(question.levels)
                add = editor.insert_level, scale, n + 1, "A new level"
                bench.button("Add a level after this", place, *add)
                if n:
                    bench.button("Remove this level", place, editor.remove_level, scale, n)
