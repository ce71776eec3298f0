"""Read or check any scenario, write a new one, and add it to the study."""

import json
from functools import partial

import streamlit as st

from annotation.actions.drafts import begin_draft, drafts_of, scenario_draft
from annotation.actions.scenarios import add_edition, check_offered, check_upload
from annotation.core.prose import count, listed
from annotation.games.registry import part_of, parts
from annotation.reports.blocks import Table
from annotation.reports.rounds import rubric_table
from annotation.reports.scenario_check import CheckedScenario, outcomes_table, survey_rooms
from annotation.scenarios import Loaded, restore
from annotation.scenarios.files import in_one_file, starter
from annotation.web import frame, markup, scenario_form
from annotation.web.game_pages import GamePages, Studio

desk = frame.desk()


def open_draft(draft: str) -> None:
    st.query_params["draft"] = draft


def close_draft() -> None:
    for name in ("draft", "at"):
        st.query_params.pop(name, None)


def show_drafts() -> None:
    # The draft of a rubric with no game has a page of its own.
    for one in (one for one in desk.read(drafts_of) if "versions" in json.loads(one.content)):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            content, saved = json.loads(one.content), one.saved_at[:16].replace("T", " at ")
            markup.entry(content["title"], f"Last changed {saved} UTC", "Draft")
            st.button("Go on writing", one.id, on_click=open_draft, args=(one.id,))


def from_upload() -> CheckedScenario | None:
    label = "The scenario's YAML files, all at once, or a zip of its folder"
    if uploads := scenario_form.choose_files(label, "upload"):
        st.session_state["uploaded"] = uploads
    if not (uploads := st.session_state.get("uploaded", [])):
        st.write("For rating alone, with no game, start from this in any text editor.")
        text = starter("mine", game=False)
        st.download_button(
            "A rubric with no game", text, "scenario.yaml", icon=":material/download:"
        )
        return None
    markup.notes([f"Read from {listed(name for name, _ in uploads)}."])
    show_findings(checked := check_upload(uploads))
    if checked.usable:
        scenario_form.offer_edition("edition", lambda name: desk.do(add_edition, checked, name))
    return checked


def show_findings(checked: CheckedScenario) -> None:
    if checked.loaded:
        markup.heading(checked.loaded.scenario.title)
    if mistakes := checked.mistakes:
        use = "It can be used as it is" if checked.usable else "It cannot be used yet"
        markup.callout(f"{count(len(mistakes), 'mistake')} found. {use}.", "may_not")
        rows = [
            [one.place or one.key, one.sentence[0].upper() + one.sentence[1:]] for one in mistakes
        ]
        markup.table(Table("Mistakes", ["Where", "What"], rows))
    else:
        markup.callout("No mistakes found.", "may_replace")
    if notes := [str(one) for one in checked.findings if one.level == "note"]:
        with st.expander("How the files were read", expanded=True):
            markup.notes(notes)


def show_scenario(loaded: Loaded, checked: CheckedScenario) -> None:
    scenario = loaded.scenario
    with st.container(horizontal=True):
        if part_of(scenario.game, Studio) and st.button("Edit a copy"):
            open_draft(desk.do(begin_draft, json.loads(loaded.content)))
            st.rerun()
        scenario_form.offer_download(scenario.name, partial(in_one_file, loaded))
    if scenario.written_by:
        markup.notes([f"Model-written, in whole or in part, by {scenario.written_by}."])
    if scenario.has_rooms and checked.usable:
        markup.notes([f"It has a drawn version too. {_rooms(loaded.content)}"])
    if own := part_of(scenario.game, GamePages):
        own.show_scenario(scenario, loaded.hash)
    else:
        markup.titled(outcomes_table(checked.versions or {}))
        if not checked.versions:
            st.write("This is a rubric with no game: texts can be rated by it, not played.")
        markup.titled(rubric_table(scenario.rubric))


@st.cache_data(show_spinner="Drawing rooms…")
def _rooms(content: str) -> str:
    return survey_rooms(restore(content)).in_words


def show_all() -> None:
    show_drafts()
    ways = ["Choose one", "Write a new one", "Upload one"]
    way, shown = st.radio("Source", ways, horizontal=True, label_visibility="collapsed"), None
    if way == "Upload one":
        shown = from_upload()
    elif way == "Choose one":
        shown = desk.read(check_offered, scenario_form.choose_scenario("Scenario", playable=False))
        show_findings(shown)
    else:
        for begun in filter(None, (studio.show_start() for studio in parts(Studio))):
            open_draft(begun)
            st.rerun()
    if shown and shown.loaded:
        show_scenario(shown.loaded, shown)


with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Scenarios")
    if draft := st.query_params.get("draft"):
        st.button("All scenarios", on_click=close_draft)
if draft:
    game = json.loads(desk.read(scenario_draft, draft).content)["game"]
    if studio := part_of(game, Studio):
        studio.show_draft(draft)
else:
    show_all()
