"""What a draft is scored on: scales with worded levels, and flags."""

from collections.abc import Callable

import streamlit as st

from annotation.core.data import Key
from annotation.core.rubric import Question
from annotation.core.wordings import Edit
from annotation.games.statement.authoring import story
from annotation.games.statement.authoring.editing import Draft, by_hand, scenario_of
from annotation.games.statement.studio.fields import Bench, choose, chosen, lines
from annotation.questions.wording import worded
from annotation.web import typed


def show_scales(bench: Bench) -> None:
    st.write(
        "A **scale** is one matter on which a text can say more or less, such as who is blamed. A "
        "**flag** is something that a text has or lacks. Members' rules are about these."
    )
    if by_hand(bench.draft):
        st.caption(
            "This scenario's scripted chairs, practice items or patterns were written by hand. If "
            "you add or remove a scale, a flag or a level, they are made afresh from the examples."
        )
    questions, key = bench.rubric.questions, bench.key("question")
    with st.expander("Add a scale or a flag", expanded=not questions):
        _add(bench, key)
    if questions:
        name = chosen("Scale or flag", list(questions), key, lambda one: questions[one].label)
        _question(bench, questions[name])


def _add(bench: Bench, key: str) -> None:
    def add(keys: tuple[str, str], make: Callable[[Draft, str, str], str]) -> None:
        name, more = (typed.edit_of(bench.key(one)).text for one in keys)
        if name or more:  # Not the second click of two.
            choose(key, bench.change(make, name, more))
            bench.take(*keys)

    def scale(draft: Draft, name: str, levels: str) -> str:
        return story.add_scale(draft, name, [(wording, "") for wording in lines(levels)])

    left, right = st.columns(2)
    with left:
        typed.box("Name of the scale", bench.key("new-scale"), placeholder="Blame")
        typed.box(
            "Its levels, one a line, from silence to the strongest",
            bench.key("new-levels"),
            lines=4,
            placeholder="Nothing is said\nThe act is deplored\nA government is named",
        )
        st.button("Add the scale", on_click=add, args=(("new-scale", "new-levels"), scale))
    with right:
        noun, sentence = "A noun, such as: Sourced toll", "The Red Cross counts forty dead."
        typed.box("Name of the flag", bench.key("new-flag"), placeholder=noun)
        typed.box("A sentence that has it", bench.key("new-example"), lines=4, placeholder=sentence)
        st.button("Add the flag", on_click=add, args=(("new-flag", "new-example"), story.add_flag))


def _question(bench: Bench, question: Question) -> None:
    key = story.key_of(bench.rubric, question.id)

    def rename(draft: Draft, edit: Edit) -> None:
        rubric = scenario_of(draft).rubric
        story.key_of(rubric, question.id)
        story.rename_question(draft, question.id, edit.onto(rubric.questions[question.id].label))

    bench.words("Name", bench.key(question.id), question.label, rename, saves="leaving")
    bench.words_at("The question that judges and raters are asked", (*key, "ask"), required=True)
    st.caption(
        "Each example is a sentence that could stand in the statement. Scripted chairs, practice "
        "for raters and the free judge are all made from them."
    )
    (_scale if question.kind == "scale" else _flag)(bench, question, key)
    bench.button(f"Remove this {question.kind}", question.id, story.remove_question, question.id)


def _level(bench: Bench, key: Key, title: str, *, example: bool) -> None:
    bench.words_at(title, (*key, "wording"), required=True)
    if example:
        bench.words_at(f"An example of {title[0].lower()}{title[1:]}", (*key, "example"), lines=2)


def _scale(bench: Bench, question: Question, key: Key) -> None:
    for n, level in enumerate(question.levels):
        with st.container(border=True):
            _level(bench, (*key, "levels", n), f"Level {n}", example=bool(n or level.example))
            with st.container(horizontal=True):
                place = question.id, n, len(question.levels)
                bench.button(
                    "Add a level after this",
                    place,
                    story.insert_level,
                    question.id,
                    n + 1,
                    "A new level",
                )
                if n:
                    bench.button("Remove this level", place, story.remove_level, question.id, n)
    if question.id in bench.scenario.weights:
        left, right = st.columns(2)
        left.number_input(
            "Weight",
            min(0, bench.scenario.weights[question.id]),
            help="A text's strength is each of its levels times this. It changes no vote.",
            **bench.at(("weights", question.id), 0),
        )
        right.selectbox(
            "The chair's ideal",
            range(len(question.levels)),
            format_func=lambda level: worded(question, level),
            help="What the chair would write if nobody objected. It changes no vote.",
            **bench.at(("chair", "ideal", question.id), 0),
        )


def _flag(bench: Bench, question: Question, key: Key) -> None:
    def late(_: bool, now: bool) -> None:
        bench.change(story.set_late, question.id, now)

    def evidence(_: bool, now: bool) -> None:
        before = bench.scenario.evidence_flag
        bench.change(story.write, ("evidence_flag",), before, question.id if now else None)

    with st.container(border=True):
        _level(bench, (*key, "if_yes"), "The answer yes", example=True)
        _level(bench, (*key, "if_no"), "The answer no", example=False)
    flag = bench.rubric.flags[int(key[-1])]
    st.checkbox(
        "It is about the news, so it is asked only of drafts that come after that",
        **bench.field(bench.key(question.id, "late"), bool(flag.only_after), late),
    )
    is_evidence = bench.scenario.evidence_flag == question.id
    st.checkbox(
        "It is the evidence for a claim, so a chair who leaves it out has not overreached",
        **bench.field(bench.key(question.id, "evidence"), is_evidence, evidence),
    )
