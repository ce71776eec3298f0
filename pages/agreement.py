"""May this judge replace the panel, and if not, where does it fail?"""

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.errors import PenholderError
from annotation.judges import PRACTICE_NOTE, is_practice_grade
from annotation.reports.agreement import tables
from annotation.reports.agreement.charts import cost_chart
from annotation.reports.agreement.result import sentence
from annotation.ui import confusion, markup, signin

desk = signin.desk(ResearcherDesk)
st.title("Agreement")
counted = desk.revision()
with st.spinner("Working out the figures"):
    report = desk.agreement()
found = report.figures
rated = {name: question for name, question in found.questions.items() if question.items}


@st.fragment(run_every=3)
def keep_up() -> None:
    """While a study is small, the page follows the raters. Later it would never stand still."""
    try:
        stale = desk.revision() != counted
    except PenholderError:
        st.rerun()  # The whole page will say what is wrong.
    small = sum(question.items * question.raters for question in rated.values()) < 1_000
    if stale and (small or st.button("There are new ratings: update the figures")):
        st.rerun()


def choose_question(key: str) -> str:
    return st.selectbox(
        "Question", list(rated), format_func=lambda name: rated[name].asked.label, key=key
    )


def show_judge() -> None:
    judges = sorted(found.verdicts, key=is_practice_grade)
    judge = st.selectbox("Judge", judges) if len(judges) > 1 else judges[0]
    markup.heading(tables.verdicts_table(found, judge).title)
    markup.table(tables.verdicts_table(found, judge))
    markup.notes(
        [
            "Each figure is Krippendorff's alpha with its 95% interval: 1 is perfect agreement, "
            "0 chance. A judge may replace the panel on a question if it passes the alternative "
            "annotator test, the panel's own alpha is at least 0.667, and the difference is surely "
            "above −0.2. Items that shaped a ruling are left out.",
            *([PRACTICE_NOTE] if is_practice_grade(judge) else []),
        ]
    )
    with st.expander("Where it differs from the panel"):
        question = rated[choose_question("judge-question")]
        left, right = st.columns([2, 3], gap="large")
        with left:
            confusion.show(desk, question, judge)
        with right:
            markup.table(tables.judge_table(question, judge))
            markup.titled(tables.unreadable_table(judge, report.unreadable.get(judge, {})))
    if (among := tables.judge_pairs_table(found)).rows:
        with st.expander("The judges with each other"):
            markup.titled(among)


def show_outcomes() -> None:
    st.header("What it does to the result")
    if not report.outcomes.flips:
        st.write(
            "This needs a whole final text that the panel has rated on every deciding question."
        )
        return
    for judge, flips in report.outcomes.flips.items():
        markup.paragraph(tables.flips_in_words(judge, flips))
        with st.container(horizontal=True):
            for run in flips.false_successes[:12]:
                st.page_link("pages/runs.py", label=f"Read run {run} →", query_params={"run": run})
    with st.expander("Each player's pass rate, corrected by the panel"):
        markup.table(tables.corrected_table(report.outcomes))
        markup.notes(
            ["The correction's n is the number of that player's final texts that the panel rated."]
        )


def show_panel() -> None:
    st.header("Among the panel")
    markup.table(tables.panel_table(found))
    with st.expander("Every coefficient, each pair and each rater"):
        question = rated[choose_question("panel-question")]
        for table in (tables.coefficients_table, tables.pairs_table, tables.raters_table):
            markup.titled(table(question))


if found.raters:
    for name, verdict in found.verdicts.items():
        markup.verdict(sentence(name, verdict), verdict.answer)
keep_up()
if found.waiting_for:
    st.info(found.waiting_for)
if found.raters < 2:
    st.page_link("pages/people.py", label="Invite a rater on the People page →")
if found.weighting:
    markup.notes([found.weighting])
if found.raters and found.verdicts:
    show_judge()
    show_outcomes()
if found.raters > 1:
    show_panel()
markup.titled(report.checks.consistency_table())
if len(report.thrift.options) > 1:
    st.header("How cheap can a judge be?")
    markup.paragraph(report.thrift.in_words)
    if chart := cost_chart(report.thrift):
        st.altair_chart(chart)
    markup.table(tables.thrift_table(report.thrift))
if report.checks.blind_in_words:
    st.header("Did the blind hold?")
    markup.paragraph(report.checks.blind_in_words)
