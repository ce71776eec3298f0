"""The editor's section on a member: its rules, each a sentence of drop-downs, and its prose."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeVar

import streamlit as st

from annotation.core.rubric import Rubric
from annotation.core.rubric_editing import Draft
from annotation.core.wordings import Edit
from annotation.games.statement.authoring import rules
from annotation.games.statement.authoring.sentences import (
    CHAIR,
    STRENGTHS,
    WAYS,
    EditableRule,
    LevelBound,
    ParsedDemand,
    RuleParser,
    Way,
    needs_on,
)
from annotation.games.statement.studio.fields import CrisisEditor
from annotation.games.statement.studio.writer import offer_prose
from annotation.web import markup, typed
from annotation.web.draft_editor import REFUSED, select_box, set_selection

T = TypeVar("T")


def show_members(editor: CrisisEditor) -> None:
    key = editor.key("member")
    members = {one.name: one for one in editor.scenario.members}

    def add() -> None:
        if name := " ".join(typed.edit_of(editor.key("new-member")).text.split()):
            editor.change(rules.add_member, name)
            set_selection(key, name)
            editor.take("new-member")

    left, right = st.columns([3, 2], vertical_alignment="bottom")
    with left:
        name = select_box("Member", [*members, CHAIR], key)
    with right.popover("Add a member"):
        typed.box("The new member's name", editor.key("new-member"))
        st.button("Add", on_click=add)
    if name == CHAIR:
        st.write("The chair's own rules bind the final text too, and its mandate must say so.")
    else:
        _particulars(editor, name, key, follows=members[name].follows)
    _rules(editor, name)
    if name != CHAIR:
        st.subheader("Its words")
        st.write(
            "Letters are put together from these. Write as its diplomat would: say what is wanted, "
            "but give no number of a level. Empty a box to have the plain wording back."
        )
        with st.container():
            offer_prose(editor, name)
    editor.boxes(lambda box: box.member == name and box.key[0] != "versions")
    if name != CHAIR:
        editor.button("Remove this member", name, rules.remove_member, name)


def _particulars(editor: CrisisEditor, name: str, key: str, *, follows: bool) -> None:
    """Render the fields for a member's name and whether it follows the others."""

    def rename(draft: Draft, edit: Edit) -> None:
        rules.rename_member(draft, name, edit.text)
        set_selection(key, " ".join(edit.text.split()))

    def follow(_: bool, now: bool) -> None:
        editor.change(rules.set_follows, name, now)

    editor.words("Name", editor.key(name, "name"), name, rename, saves="leaving")
    st.checkbox(
        "It follows the others: it accepts only if they all do",
        **editor.field(editor.key(name, "follows"), follows, follow),
    )


def _rules(editor: CrisisEditor, name: str) -> None:
    """Render the editable rules of a member or the chair, and the form for a new one."""
    st.subheader("Its rules")
    if not (ruled := _ruled(editor)):
        st.write("A rule is about a scale or a flag. First add one, under Scales.")
        return
    st.caption(
        "A member withholds its consent if a condition or a red line is broken. A red line is "
        "only said more firmly. A wish is pressed in its letters, but decides nothing."
    )
    for n, held in enumerate(RuleParser(editor.scenario).of(name), 1):
        with st.container(border=True, key=f"rule-{n}"):
            _held(editor, name, held, n)
    pending = editor.key(name, "new rule")

    def keep(sentence: EditableRule) -> None:
        st.session_state[pending] = sentence

    def add() -> None:
        if sentence := st.session_state.get(pending):
            editor.change(rules.set_rule, name, None, sentence)
            if REFUSED not in st.session_state:
                del st.session_state[pending]

    new = st.session_state.get(pending)
    # The scales may have changed under a rule that is not added yet.
    if not (new and new.fits(editor.rubric)):
        first = EditableRule(needs_on(editor.rubric, ruled[0], "least")[0])
        st.button("Write a new rule", on_click=keep, args=(first,))
        return
    with st.container(border=True, key="new-rule"):
        _sentence(editor, name, new, "New rule", keep)
        with st.container(horizontal=True):
            st.button("Add this rule", type="primary", on_click=add)
            st.button("Cancel", on_click=st.session_state.pop, args=(pending, None))


def _ruled(editor: CrisisEditor) -> list[str]:
    """List the questions that a rule may name: the weighted scales, and the flags."""
    return [
        *(s for s in editor.rubric.scale_ids if s in editor.scenario.weights),
        *editor.rubric.flag_ids,
    ]


def _held(editor: CrisisEditor, name: str, held: ParsedDemand, number: int) -> None:
    """Render one existing rule, as drop-downs if it is simple enough, with a remove button."""

    def save(new: EditableRule) -> None:
        editor.change(rules.set_rule, name, held, new)

    if held.sentence:
        _sentence(editor, name, held.sentence, f"Rule {number}", save)
    else:
        markup.entry(
            f"{name} needs {held.source}",
            "This is more than a sentence can say. To change it, download the file.",
        )
    editor.button("Remove this rule", (name, held), rules.set_rule, name, held, None)


def _sentence(
    editor: CrisisEditor,
    name: str,
    now: EditableRule,
    title: str,
    save: Callable[[EditableRule], None],
) -> None:
    """Render a rule as a sentence of drop-downs, calling `save` with each change."""
    rubric, need = editor.rubric, now.need
    question = rubric.questions[need.question]

    def words(text: str) -> None:
        st.html(markup.tag("p", "ph-plain", markup.text(text)), width="content")

    def drop(
        what: str,
        value: T,
        options: Sequence[T],
        named: Callable[[T], str],
        made: Callable[[T], EditableRule],
        width: int | Literal["stretch"] = "stretch",
    ) -> None:
        """Render one drop-down. `named` labels an option, and `made` builds its new rule."""
        labels: dict[str, Any] = {named(one): one for one in [*options, value]}
        key = editor.key(name, title, what, now, *labels)
        fields = editor.field(
            key, named(value), lambda _, new: save(_mended(rubric, made(labels[new])))
        )
        st.selectbox(
            f"{title}, {what}", labels, label_visibility="collapsed", width=width, **fields
        )

    def mildest(about: str, way: Way) -> EditableRule:
        return replace(now, need=needs_on(rubric, about, way)[0])

    def level(value: int) -> str:
        return f"“{question.levels[value].wording}” ({value})"

    def row() -> Any:
        return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")

    with row():
        words(f"{name} {'would like' if now.strength == 'wish' else 'needs'}")
        drop(
            "about",
            need.question,
            _ruled(editor),
            lambda one: rubric.questions[one].label,
            lambda one: mildest(one, need.way),
            220,
        )
        words("to be")
        ways = ("at least", "at most") if question.kind == "scale" else ("in the text", "left out")
        drop(
            "way",
            need.way,
            WAYS,
            lambda way: ways[WAYS.index(way)],
            lambda way: mildest(need.question, way),
            130,
        )
    if question.kind == "scale":
        with row():
            levels = sorted(one.level for one in needs_on(rubric, need.question, need.way))
            drop(
                "level",
                need.level,
                levels,
                level,
                lambda n: replace(now, need=replace(need, level=n)),
            )
    if now.strength != "wish":
        others = [one for one in reversed(_ruled(editor)) if one != need.question]
        lifts: list[LevelBound | None] = [None]
        lifts += [n for one in others for way in WAYS for n in needs_on(rubric, one, way)]
        with row():
            words("unless")
            drop(
                "unless",
                now.unless,
                lifts,
                lambda n: f"{n.in_words(rubric)}" if n else "(no exception)",
                lambda n: replace(now, unless=n),
            )
    if limits := [one.level for one in now.limits(rubric)]:
        with row():
            words("and even then")
            every: list[int | None] = [None, *limits]
            drop(
                "limit",
                now.limit,
                every,
                lambda n: "(no limit)" if n is None else f"at {need.way} {level(n)}",
                lambda n: replace(now, limit=n),
            )
    if name != CHAIR:
        with row():
            words("This is")
            drop(
                "strength",
                now.strength,
                list(STRENGTHS),
                STRENGTHS.__getitem__,
                lambda one: replace(now, strength=one),
                160,
            )


def _mended(rubric: Rubric, sentence: EditableRule) -> EditableRule:
    """Drop a rule's exception or limit if a change to another part has left it meaningless."""
    unless = sentence.unless
    if sentence.strength == "wish" or (unless and unless.question == sentence.need.question):
        sentence = replace(sentence, unless=None)
    return sentence if sentence.outer in sentence.limits(rubric) else replace(sentence, limit=None)
