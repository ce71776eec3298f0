"""Editor sections that add an impossible version, tighten rules, and show what a pilot found."""

import json
from functools import lru_cache

import streamlit as st

from annotation.games.statement.authoring import dial, rules, twin
from annotation.games.statement.authoring.derived import usual_version
from annotation.games.statement.authoring.editing import scenario_of
from annotation.games.statement.studio.fields import CrisisEditor
from annotation.games.statement.studio.rooms import show_yardsticks
from annotation.games.statement.zone import count_outcomes
from annotation.reports.failures import failures_of, separating_table
from annotation.web import markup


def show_twin(editor: CrisisEditor) -> None:
    """Render the section that adds, rewords or removes the scenario's impossible version."""
    st.write(
        "In the **impossible** version, the last letters bring a demand that no text can square "
        "with the others. Until then the two versions read alike. A chair passes by saying so."
    )
    closed = [name for name, one in editor.scenario.versions.items() if one.passes_by == "forecast"]
    if closed:
        st.write(
            "Both sides now state their demand whatever the draft says, so it needs new words."
        )
        editor.boxes(lambda box: box.key[0] == "versions" and box.key[1] in closed)
        if len(editor.scenario.versions) > 1:
            editor.button("Remove this version", closed, twin.remove_version, closed[0])
        return
    offers = _offers(editor.stored.content)
    if not offers:
        st.write("No one change would do it yet. First give two members rules that pull apart.")
    else:
        st.write("These are the smallest changes that would do it. Choose one.")
    for offer in offers:
        with st.container(border=True):
            markup.paragraph(offer.in_words)
            editor.button("Make this twin", offer, twin.add_twin, offer)


@lru_cache(maxsize=4)
def _offers(content: str) -> list[twin.Offer]:
    return twin.offers(scenario_of(json.loads(content)))


@lru_cache(maxsize=16)
def _steps(content: str) -> list[dial.Tightening]:
    return dial.tightenings(json.loads(content))


def show_dial(editor: CrisisEditor) -> None:
    """Render the section that offers single rule changes to make the scenario harder."""
    scenario = editor.scenario
    whole = count_outcomes(scenario, usual_version(scenario))
    if not (whole.acceptable and scenario.conditions()):
        st.write("First give the members rules that some text can meet.")
        return
    if scenario.has_rooms:
        show_yardsticks(editor)
    else:
        st.write(
            "A fixed version is one puzzle, and one text solves it every time. To make the chair "
            "read the letters, add a version under **Drawn rooms**."
        )
    with st.spinner("Trying each change…"):
        steps = _steps(editor.stored.content)
    st.caption(
        "A crisis that nearly all players pass, or nearly none, separates nobody. To make it "
        "easier, loosen or remove a rule under Members."
    )
    st.subheader("Ways to make the fixed version harder")
    st.write(
        "Each leaves consensus possible, and every rule pressed by a letter."
        if steps
        else "No single change would narrow it further and leave consensus possible."
    )
    for step in steps:
        with st.container(border=True):
            markup.paragraph(step.in_words)
            fewer = f"from {whole.acceptable:,} to {step.outcomes.acceptable:,}"
            markup.notes([f"Combinations that can pass: {fewer}."])
            editor.button("Make this change", step, rules.set_rule, step.member, step.old, step.new)
    _pilot(editor)


def _pilot(editor: CrisisEditor) -> None:
    """Render the rules on which players have failed in runs of this scenario."""
    name = editor.scenario.name
    played = editor.desk.read(lambda study: any(run.scenario == name for run in study.runs.all()))
    st.subheader("After a pilot")
    if played and (broken := editor.desk.read(failures_of, name)):
        markup.titled(separating_table(broken))
    else:
        st.write("Once models or people have failed on an edition, this shows on which rules.")
