"""Check a scenario, see its zone of agreement, try any scores on it, and add it to the study."""

import streamlit as st

from annotation.desks.designer import DesignerDesk
from annotation.games.rubric import Question, Rubric
from annotation.games.statement.scenario import StatementScenario
from annotation.reports.scenario_check import Checked, outcomes_table
from annotation.reports.tables import Table
from annotation.reports.wording import count
from annotation.reports.zone import trial, zone_of
from annotation.scenarios.writing import starter
from annotation.ui import frame, markup, scenario_choice, signin, statement_run

desk = signin.desk(DesignerDesk)


def from_upload() -> Checked | None:
    files = st.file_uploader(
        "The scenario's YAML files, or a zip of its folder",
        ["yaml", "yml", "zip"],
        accept_multiple_files=True,
        max_upload_size=20,
    )
    if not files:
        st.write("Nothing to upload yet? Start from one of these, in any text editor.")
        with st.container(horizontal=True):
            for label, game in (("A small game", True), ("A rubric with no game", False)):
                text = starter("mine", game=game)
                st.download_button(label, text, "scenario.yaml", icon=":material/download:")
        return None
    uploads = [(file.name, file.getvalue()) for file in files]
    show_findings(checked := desk.check_upload(uploads))
    if checked.loaded and checked.usable and st.button("Add to the study", type="primary"):
        pages = "People and Batches pages" if checked.loaded.scenario.versions else "Rounds page"
        markup.verdict(f"Added. Choose {desk.add(uploads)} on the {pages}.", "may_replace")
    return checked


def show_findings(checked: Checked) -> None:
    if checked.loaded:
        markup.heading(checked.loaded.scenario.title)
    if mistakes := checked.mistakes:
        use = "It can be used as it is" if checked.usable else "It cannot be used yet"
        markup.verdict(f"{count(len(mistakes), 'mistake')} found. {use}.", "may_not")
        rows = [
            [one.place or one.key, one.sentence[0].upper() + one.sentence[1:]] for one in mistakes
        ]
        markup.table(Table("Mistakes", ["Where", "What"], rows))
    else:
        markup.verdict("No mistakes found.", "may_replace")
    if notes := [str(one) for one in checked.findings if one.level == "note"]:
        with st.expander("How the files were read", expanded=True):
            markup.notes(notes)


def show_rubric(rubric: Rubric) -> None:
    rows = [
        [q.label, q.ask, "\n".join(worded(q, n) for n in range(len(q.levels)))]
        for q in rubric.questions.values()
    ]
    markup.titled(Table("Questions", ["Question", "Asks", "Answers"], rows))


def worded(question: Question, level: int) -> str:
    wording = question.levels[level].wording
    mark = str(level) if question.kind == "scale" else ("No", "Yes")[level]
    return wording if wording.replace(",", " ").split()[0] == mark else f"{mark}: {wording}"


def show_game(scenario: StatementScenario, key: str) -> None:
    st.header("The zone of agreement")
    version = st.selectbox("Version", list(scenario.versions), width=320)
    zone = zone_of(scenario, version)
    markup.paragraph(zone.summary)
    left, right = st.columns(2, gap="large")
    with left:
        markup.titled(zone.scales)
    with right:
        markup.titled(zone.members)
    st.header("Try any scores")
    try_scores(
        scenario, version, {s: min(found, default=0) for s, found in zone.levels.items()}, key
    )


def choose_level(question: Question, first: int, key: str) -> int:
    with st.container(gap=None):
        st.html(markup.tag("div", "ph-plain", markup.text(question.label)))
        return st.selectbox(
            question.id,
            range(len(question.levels)),
            first,
            lambda level: worded(question, level),
            key=f"{key}-{question.id}",
            label_visibility="collapsed",
        )


@st.fragment
@frame.plain_errors()
def try_scores(scenario: StatementScenario, version: str, first: dict[str, int], key: str) -> None:
    desk.holder()
    left, right = st.columns([2, 3], gap="large")
    with left:
        questions = scenario.rubric.questions.values()
        values = {q.id: choose_level(q, first.get(q.id, 0), key) for q in questions}
    found = trial(scenario, version, values)
    with right:
        outcome = "Consensus" if found.vote.consensus else "No consensus"
        markup.verdict(
            f"{outcome}: {found.vote.accepted} of {len(found.vote.members)} members accept.",
            "may_replace" if found.vote.consensus else "may_not",
        )
        markup.table(statement_run.vote_table(found.vote))
        for title, letters in found.post.items():
            with st.expander(title):
                statement_run.show_letters(letters)


st.title("Scenarios")
way = st.radio(
    "Source", ["Choose one", "Upload one"], horizontal=True, label_visibility="collapsed"
)
if way == "Upload one":
    shown = from_upload()
else:
    shown = desk.check(scenario_choice.choose("Scenario", playable=False))
    show_findings(shown)
if shown and shown.loaded:
    if isinstance(shown.loaded.scenario, StatementScenario):
        show_game(shown.loaded.scenario, shown.loaded.hash)
    else:
        markup.titled(outcomes_table(shown.versions or {}))
        if not shown.versions:
            st.write("This is a rubric with no game: texts can be rated by it, not played.")
        show_rubric(shown.loaded.scenario.rubric)
