"""Word the questions that imported outputs are scored on, and say when an output passes."""

import streamlit as st

from annotation.actions import outputs
from annotation.actions.drafts import loaded_from
from annotation.core import rubric_editing
from annotation.core.data import Key
from annotation.core.prose import count, listed
from annotation.core.rubric import Question
from annotation.reports.rounds import rubric_table
from annotation.scenarios import Loaded
from annotation.scenarios.files import in_one_file
from annotation.web import frame, markup, rubric_form, scenario_form
from annotation.web.draft_editor import DraftEditor

_HINTS = rubric_form.FormWording(
    scale="Accuracy",
    order="from the lowest to the highest",
    levels="Mostly wrong\nSome errors\nNo errors",
    flag="A noun, such as: Invented source",
    sentence="It cites a report that the source never mentions.",
    on_examples="Raters read the wording of each level, and its example if it has one.",
)

desk = frame.desk()


def show_rule(editor: DraftEditor) -> None:
    """Draw the box for the rule by which an output passes."""
    names = [
        f"{one.id} ({one.numbers[0]} to {one.top})" if one.kind == "scale" else one.id
        for one in editor.rubric.questions.values()
    ]
    if not names:
        return
    st.subheader("When does an output pass?")
    st.write(
        "With a pass rule, the raters audit the judge's passes and failures, and each author's "
        "rate is corrected. With none, the authors are ranked by their mean on the first question."
    )
    parts = (
        f"{one.id} >= {max(one.top - 1, one.numbers[1])}"
        if one.kind == "scale"
        else f"not {one.id}"
        for one in list(editor.rubric.questions.values())[:2]
    )
    editor.words_at(
        "The pass rule",
        ("rubric", "passes"),
        saves="leaving",
        placeholder=f"Such as: {' and '.join(parts)}",
    )
    markup.notes([f"Write it with >=, <=, ==, and, or, not, and these names: {', '.join(names)}."])


def show_start(editor: DraftEditor, question: Question, key: Key) -> None:
    """Ask whether a scale's levels are numbered from 0 or from 1."""
    if question.kind == "scale":
        st.radio(
            "Its first level is numbered", (0, 1), horizontal=True, **editor.at((*key, "from"), 0)
        )


def show_standing(editor: DraftEditor, name: str, in_use: Loaded) -> None:
    """Show whether a rubric's draft is sound and in use, and offer to use or download it."""
    draft = loaded_from(editor.stored.content)
    editor.undo_and_redo()
    editor.show_refusal()
    faults = [f"{one.message.capitalize()}." for one in draft.game.unfit(draft.scenario)]
    if faults:
        markup.callout(
            "Add a scale or a flag." if not editor.rubric.questions else faults[0], "may_not"
        )
    elif found := desk.read(outputs.would_pass, name, draft):
        scored = count(found.scored, "output")
        markup.paragraph(
            f"By this rule and the scores of {found.judge}, {found.passed:,} of {scored} pass."
        )
    if bare := [one.label for one in editor.rubric.questions.values() if one.ask == one.label]:
        markup.notes([f"Raters would be given only a name for {listed(bare)}. Word the question."])
    if draft.hash != in_use.hash:
        markup.notes(["Your changes are saved as a draft, and are not in use yet."])
        if st.button("Use this rubric", type="primary", disabled=bool(faults)):
            with frame.plain_errors():
                desk.do(outputs.use_rubric_draft, name)
                st.rerun()
    elif not faults:
        markup.callout("This rubric is in use.", "may_replace")
        st.page_link("pages/rounds.py", label="Have the raters score →")
    file = in_one_file(draft)
    st.download_button("Download it as a file", file, f"{name}.yaml", icon=":material/download:")


def edit(name: str, in_use: Loaded) -> None:
    editor = DraftEditor(desk.do(outputs.rubric_draft, name), rubric_editing)
    editor.follow()
    forms, side = st.columns([2, 1], gap="large")
    with side, st.container(key="outlook"):
        show_standing(editor, name, in_use)
    with forms:
        with st.container():
            show_rule(editor)
        st.subheader("The questions")
        rubric_form.show_questions(editor, _HINTS, lambda *own: show_start(editor, *own))
        st.subheader("About the outputs")
        editor.words_at("Title", ("title",), required=True, note="It heads the report.")
        about = "What the outputs were written for. Raters read this, and so does a model judge."
        editor.words_at("Background", ("rubric", "background"), lines=3, note=about)


st.title("Write the rubric")
if known := desk.read(outputs.rubrics_of_outputs):
    name = scenario_form.choose_of("Outputs", sorted(known))
    if desk.read(outputs.is_rubric_frozen, name):
        rubric = known[name].scenario.rubric
        rule = f"An output passes if {rubric.passes}. " if rubric.passes else ""
        markup.paragraph(f"{rule}Raters have been given this rubric, so it stays as it is.")
        markup.table(rubric_table(rubric))
        st.page_link("pages/rulings.py", label="Settle a doubtful wording with a ruling →")
    else:
        edit(name, known[name])
else:
    st.write("The study has no outputs yet. Any scores that come with them give the questions.")
    st.page_link("pages/outputs.py", label="Bring the outputs →")
