"""Does this judge differ from the raters more than they do from each other, and where?"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation.actions.researcher import Researcher
from annotation.actions.sightings import quotable_items
from annotation.analysis.agreement import QuestionFigures
from annotation.analysis.in_force import judges_in_force
from annotation.analysis.reasons import Reasons
from annotation.core.prose import count
from annotation.llm.judges import is_practice_grade
from annotation.reports import agreement as sections
from annotation.reports.latest import cached_revision, latest_agreement
from annotation.reports.rounds import origin_of
from annotation.reports.tuning import held_back
from annotation.web import blocks, figures, frame, markup, run_account

_CELL = 42
_SHOWN = 20


@st.fragment
def show_confusion(researcher: Researcher, question: QuestionFigures, judge: str) -> None:
    """Draw the judge's confusion matrix against the panel, and the items of a chosen cell."""
    cells, labels = question.judges[judge].cells, question.asked.scale.labels
    levels, key = range(len(labels)), f"cell {judge} {question.asked.name}"
    numbers = [int(value) for value in question.asked.scale.values]
    markup.notes(
        [
            "Rows are the panel's answer, and columns the judge's.",
            "Choose a cell to read its items. One on which the panel is tied is in none.",
        ]
    )
    with st.container(key="confusion", gap=None):
        with _row():
            for name in ("", *numbers):
                st.html(markup.tag("div", "ph-axis", str(name)), width=_CELL)
        for panel in levels:
            with _row():
                st.html(markup.tag("div", "ph-axis", str(numbers[panel])), width=_CELL)
                for given in levels:
                    items = cells.get((panel, given), [])
                    st.button(
                        str(len(items)) if items else "·",
                        key=f"cell-{'same' if panel == given else 'other'}-{panel}-{given}",
                        disabled=not items,
                        width=_CELL,
                        on_click=st.session_state.update,
                        args=({key: (panel, given)},),
                    )
    markup.notes(f"{value}: {label}" for value, label in zip(numbers, labels, strict=True))
    if (chosen := st.session_state.get(key)) not in cells:
        return
    items = cells[chosen]
    shown, held = researcher.read(quotable_items, items)
    markup.entry(
        f"{count(len(items), 'item')}: the panel says “{labels[chosen[0]]}”, "
        f"the judge “{labels[chosen[1]]}”",
        f"The first {_SHOWN} are shown." if len(shown) > _SHOWN else "",
    )
    if held:
        markup.notes([held_back(held, "item")])
    reasons = researcher.read(Reasons, [item.id for item in shown[:_SHOWN]])
    asked = question.asked.name.rpartition("/")[2].partition("@")[0]
    with st.container(height=420 if len(shown) > 2 else "content", border=False):
        for item in shown[:_SHOWN]:
            st.html(markup.marked(item.body[item.start : item.stop], {}))
            said = [origin_of(item)]
            if reason := reasons.of_judge(item.id, asked, judge, numbers[chosen[1]]):
                said.append(f"The judge: {reason}")
            notes = reasons.of_raters(item.id, asked, numbers)
            markup.notes([*said, *(f"A rater: {note}" for note in notes)])
            run_account.show_source(item.source)


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, wrap=False, gap="xxsmall", vertical_alignment="center")


researcher = frame.desk()
st.title("Check the judge")
with st.spinner("Working out the figures"):
    # Only a first visit waits for them. From then on they are brought up to date behind the page.
    drawn = researcher.read(cached_revision, wait="agreement seen" not in st.session_state)
st.session_state["agreement seen"] = True
report, _ = researcher.read(latest_agreement, wait=False)
figures.keep_up(researcher, drawn)
figures.name_the_judge(researcher)
found = report.figures
rated = {name: question for name, question in found.questions.items() if question.items}


def choose_question(key: str) -> str:
    return st.selectbox(
        "Question", list(rated), format_func=lambda name: rated[name].asked.label, key=key
    )


def choose_judge() -> str:
    """Offer the judges, with the one in force first."""
    audited = [one.judge for one in report.outcomes.judges]
    judges = list(dict.fromkeys([*audited, *sorted(found.verdicts, key=is_practice_grade)]))
    in_force = {one.judge for one in researcher.read(judges_in_force).values()}
    judges.sort(key=lambda judge: judge not in in_force)
    return st.selectbox("Judge", judges) if len(judges) > 1 else judges[0]


def show_differences(judge: str) -> None:
    question = rated[choose_question("judge-question")]
    left, right = st.columns([2, 3], gap="large")
    with left:
        show_confusion(researcher, question, judge)
    with right:
        unreadable = sections.unreadable_table(judge, report.unreadable.get(judge, {}))
        blocks.show([sections.judge_table(question, judge), unreadable])


judge = choose_judge() if found.raters and found.verdicts else None
audits = [one for one in report.outcomes.judges if one.judge == judge]
for audit in audits:
    blocks.show(sections.judge_outcome_blocks(report, audit), audit.verdict.scenarios[0])
blocks.show(sections.verdicts_by_questions(report))
if found.raters < 2:
    st.page_link("pages/raters.py", label="Invite raters →")
blocks.show(sections.cost_and_blinding_blocks(report))
if found.raters and rated:
    st.header("The questions one by one")
    if audits:
        st.write("Your report needs only the answer above. The rest is for a statistician.")
# With a key, an expander stays open when newer figures move it.
if judge and rated:
    with st.expander("The judge against the panel, question by question", key="by-question"):
        blocks.show([*sections.on_coefficients(report), *sections.judge_blocks(found, judge)])
    with st.expander("Where it differs from the panel", key="differences"):
        show_differences(judge)
    blocks.show(sections.among_judges(found))
if found.raters > 1 and rated:
    with st.expander("How far the raters agree with each other", key="among-raters"):
        blocks.show([sections.panel_table(found), sections.consistency_table(report.checks)])
    with st.expander("Every coefficient, each pair and each rater", key="coefficients"):
        blocks.show(sections.question_blocks(rated[choose_question("panel-question")]))
