"""People and models side by side, and the report to publish."""

import streamlit as st

from annotation.actions.researcher import take_report
from annotation.analysis.findings import Comparison, findings
from annotation.core.files import zipped
from annotation.play.protocol import in_force
from annotation.questions.caveats import (
    absences,
    apart_note,
    caveats,
    grave_caveats,
    lacking_note,
)
from annotation.reports import report_files, results
from annotation.reports.answers import answers_for_study, model_names
from annotation.reports.blocks import Detail, Words
from annotation.reports.comparison.exhibits import analysis_chart
from annotation.reports.document import document
from annotation.reports.glossary import Glossary
from annotation.reports.latest import cached_revision
from annotation.reports.methods import UNCORRECTED, interval_scope
from annotation.reports.naming import renaming
from annotation.reports.printed import Document
from annotation.reports.protocol.departures import departures
from annotation.web import blocks, figures, frame, markup
from annotation.web.site import offer_site

researcher = frame.desk()
st.title("Results")
with st.spinner("Working out the figures"):
    drawn = researcher.read(cached_revision)
    found = researcher.read(findings)
figures.keep_up(researcher, drawn)


def taken() -> Document:
    """Log that the report was taken, and return its document."""
    researcher.do(take_report)
    return researcher.read(document)


def offer_report() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the report",
            lambda: report_files.html(taken()),
            report_files.REPORT,
            "text/html",
            on_click="ignore",
            type="primary",
            help="One short file that opens offline: the answers, quotations, methods and limits.",
        )
        st.download_button(
            "Download its supplement",
            lambda: report_files.supplement(taken()),
            report_files.SUPPLEMENT,
            "text/html",
            on_click="ignore",
        )
        st.download_button(
            "Download tables and charts",
            lambda: zipped(report_files.bundle(taken())),
            "report.zip",
            "application/zip",
            help="An appendix with all that the supplement leaves out, every table as Markdown "
            "and LaTeX, and every chart as SVG and PNG.",
            on_click="ignore",
        )
        offer_site(researcher)


def choose_comparison() -> Comparison:
    named = {one.key: one for one in found.choices}
    if len(named) == 1:
        markup.notes([f"Compared on {found.choices[0].title}."])
        return found.choices[0]
    key = st.selectbox(
        "Compared on",
        list(named),
        format_func=lambda key: named[key].title,
        help=(
            "Players are compared only on one scenario and its options. The first choices have "
            "every player, and the rest what one judge read."
        ),
    )
    return named[key]


def show_absences(one: Comparison) -> None:
    """Note which players or runs a comparison leaves out, and how to bring them in."""
    if not one.of_kind("model"):
        markup.notes(absences(one))
        return
    played = {(e.run.terms.judge, e.run.rubric_number) for e in one.runs if not e.run.by_person}
    if lacking_note(one) and (one.judge, one.rubric_number) in played:
        markup.problem(f"{lacking_note(one)} Rejudge them under Whose runs count.")
    elif lacking_note(one):
        markup.problem(f"{lacking_note(one)} Have this judge rejudge them, under Run the models.")
    if apart := apart_note(one):
        markup.notes([apart])


@st.fragment
def show_players(one: Comparison) -> None:
    with st.container(horizontal=True):
        names = {measure.name: measure.label for measure in one.measures}
        measure = one.measure(
            st.selectbox("Measure", names, format_func=names.__getitem__, width=340)
        )
        cuts = {one.cut_label(cut).capitalize(): cut for cut in one.cuts}
        first = one.cuts.index(one.first_cut)
        version = cuts[st.selectbox("Version", cuts, first, width=340)]
    if version:
        markup.notes(
            ["This is one version. An answer at the top may be over all of them, and says so."]
        )
    blocks.show(results.league(one, measure, version))
    markup.notes(caveats(one))


@st.fragment
def show_analyses(one: Comparison) -> None:
    if analyses := {each.title: each for each in found.analyses[one.loaded.hash]}:
        st.header("A closer look")
        blocks.show([analysis_chart(analyses[st.selectbox("At", analyses, width=520)])], one.key)


offer_report()
figures.name_the_judge(researcher)
frozen = researcher.read(in_force)
rename = renaming(model_names(found, *(one.judge for one in found.verdicts)))
for answer in researcher.read(answers_for_study, found, frozen, wait=False):
    blocks.show([answer.renamed(rename)])
if doubts := found.leagues and grave_caveats(found.leagues[0]):
    markup.notes([f"Read these with care. {' '.join(doubts)}"])
if found.leagues:
    blocks.show(
        [Detail("How far these answers reach", [Words(interval_scope(found)), Words(UNCORRECTED)])]
    )
if frozen and (departed := researcher.read(departures, found)):
    blocks.show([Detail("Departures from the protocol, so far", list(map(Words, departed)))])
if found.comparisons:
    with st.container(horizontal=True):
        st.page_link("pages/failures.py", label="The words that failed →")
        st.page_link("pages/compare.py", label="Compare two conditions →")
    st.header("Every player")
chosen = choose_comparison() if found.comparisons else None
if chosen:
    markup.notes([Glossary([chosen]).explain(chosen.title)])
    show_absences(chosen)
    blocks.show(results.mixed_judges_caution(found, chosen))
    show_players(chosen)
    blocks.show(results.deadlocks(chosen))
    blocks.show(results.how_they_played(chosen), chosen.key)
    show_analyses(chosen)
elif frame.is_for_outputs():
    st.page_link("pages/outputs.py", label="Bring the outputs, with a judge's scores →")
else:
    st.write("There are no results yet. Run the models, or invite a chair.")
blocks.show(results.behind_the_figures(found))
if found.standings:
    st.header("Whose runs count")
    blocks.show(results.whose_runs_count(found.standings))
for name, published in found.published.items():
    if chosen is None or name == chosen.loaded.scenario.name:
        st.header("Published figures, for reference")
        blocks.show(results.for_reference(published))
