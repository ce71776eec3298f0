"""Design a round, and read its texts as its raters will."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from annotation.actions.panel import RoundSources, override_line, round_defaults
from annotation.actions.researcher import Researcher
from annotation.core.errors import PenholderError, on_page
from annotation.rating.design import RoundPlan
from annotation.rating.review import FIXED, Blinded, ReviewLine, read
from annotation.reports import rounds as report
from annotation.study.items import Override
from annotation.web import frame, markup, typed
from annotation.web.scenario_form import choose_of

AIMS = ("Audit the outcomes", "Check the rubric on a sample")
METHODS = {
    "random": "At random",
    "stratified": "Evenly over players and levels",
    "decisive": "Decisive first",
}
SOURCES = {"all": "Runs and imported texts", "runs": "Runs", "imported": "Imported texts"}

TITLE = "rounds/title"

_LINES_A_PAGE = 50


def ask(materials: Mapping[str, RoundSources]) -> dict[str, Any]:
    """Draw the form that designs a round, and return the design."""
    usual = frame.desk().read(round_defaults)
    names = sorted(materials, key=lambda name: name != usual.get("scenario"))
    scenario = choose_of("Scenario", names)
    material = materials[scenario]
    auditing = material.auditable and st.radio("What for", AIMS, horizontal=True) == AIMS[0]
    first, second, third, fourth = st.columns(4)
    raters = first.number_input("Raters expected", 1, 500, usual.get("raters", 3))
    design: dict[str, Any] = {
        "scenario": scenario,
        "raters": raters,
        "per_item": second.number_input(
            "Raters for each item",
            1,
            raters,
            min(3, raters),
            help="An audit calls a second and a third only where they are needed.",
        ),
        "minutes": third.number_input(
            "Minutes for each rater", 1, 6000, round(usual.get("minutes", 60)), 5
        ),
    }
    if not auditing:
        questions = material.rubric.questions
        design["whole"] = fourth.number_input(
            "Whole texts",
            1,
            value=None,
            placeholder="To suit the time",
            help="Drawn at random, and rated on every deciding question.",
        )
        design["method"] = st.radio(
            "How passages are drawn",
            list(METHODS),
            format_func=METHODS.__getitem__,
            horizontal=True,
            help="Decisive passages are those on which judges differ, or where one level changes "
            "the outcome. Every item keeps its probability of selection.",
        )
        design["questions"] = st.multiselect(
            "Questions",
            list(questions),
            format_func=lambda name: questions[name].label,
            placeholder="The deciding ones",
        )
    with st.expander("More choices"):
        design |= _more(material, auditing=auditing)
    return design


def _more(material: RoundSources, *, auditing: bool) -> dict[str, Any]:
    # Kept for the visit, so that the round that opens is the one that was shown.
    st.session_state.setdefault("seed", secrets.randbelow(1_000_000))
    more: dict[str, Any] = {
        "title": typed.box("Title", TITLE, limit=120, note="Raters never see it.")
    }
    if material.runs and material.imported and not auditing:
        more["source"] = st.radio(
            "From", list(SOURCES), format_func=SOURCES.__getitem__, horizontal=True
        )
    if material.runs:
        more["players"] = st.multiselect(
            "Only these players' runs", material.players, placeholder="All"
        )
    first, second, third = st.columns(3)
    return more | {
        "repeats": first.number_input("Hidden repeats for each rater", 0, 20, 0 if auditing else 3),
        "guesses": second.number_input(
            "Closing guesses", 0, 20, 4, help="Did a person or a model write this text?"
        ),
        "seed": third.number_input("Seed of the draw", 0, key="seed"),
        "practice": st.checkbox("Start with the scenario's practice items", value=True),
    }


def show(desk: Researcher, blueprint: RoundPlan) -> None:
    """Draw an expander in which a planned round's texts can be read as raters will see them."""
    st.session_state.pop("blind-changed", None)
    with st.expander("Read the texts as raters will", key="blind-review"):
        _texts(desk, report.text_labels(blueprint), blueprint.drawn_texts)


@st.fragment
def _texts(desk: Researcher, labels: dict[str, str], drawn: Sequence[str]) -> None:
    """Show a chosen text line by line, beside what raters will read.

    It is a fragment, so that turning to another text does not plan the round again.
    """
    if st.session_state.get("blind-changed"):
        st.rerun()
    # The order changes with the plan, and the text in hand must not.
    if st.session_state.get("blind-text") not in labels:
        st.session_state["blind-text"] = next(iter(labels))
    text_id = st.selectbox(
        "Text",
        list(labels),
        format_func=labels.__getitem__,
        key="blind-text",
        help="The texts that this plan draws come first. Type to search.",
    )
    with frame.plain_errors():
        found = desk.read(read, text_id)
        place = "This plan draws it." if text_id in drawn else "This plan does not draw it."
        markup.notes([f"{place} {FIXED}" if found.fixed else place])
        lines, paper = st.columns([6, 5], gap="medium")
        with lines:
            _lines(desk, found)
        with paper, st.container(key="blind-paper"):
            st.html(markup.tag("strong", "", "What raters read"))
            st.html(markup.marked(found.shown.text, {}))


def _lines(desk: Researcher, found: Blinded) -> None:
    st.html(markup.tag("strong", "", "Line by line, with hidden words in red"))
    lines, text_id = found.lines(), found.stored.text_id
    pages = [lines[n : n + _LINES_A_PAGE] for n in range(0, len(lines), _LINES_A_PAGE)]
    if len(pages) > 1:
        names = [f"{page[0].number} to {page[-1].number}" for page in pages]
        lines = pages[names.index(st.selectbox("Lines", names, key=f"blind-page-{text_id}"))]
    with st.container(gap=None):
        for line in lines:
            with st.container(horizontal=True, key=f"blind-line-{line.number}"):
                st.html(_line(line, fixed=found.fixed), width="stretch")
                for label, choice in () if found.fixed else _choices(line):
                    st.button(
                        label,
                        key=f"blind-{text_id}-{line.number}-{label}-{choice}",
                        on_click=_override,
                        args=(desk, text_id, line.number, choice),
                    )
            refused = st.session_state.pop(f"blind-refused-{text_id}-{line.number}", None)
            if refused:
                markup.problem(refused)


def _override(desk: Researcher, text_id: str, number: int, choice: Override | None) -> None:
    """Save whether raters see a line. It is no toggle, so a second click changes nothing."""
    st.session_state["blind-changed"] = True
    try:
        desk.do(override_line, text_id, number, choice)
    except PenholderError as error:
        st.session_state[f"blind-refused-{text_id}-{number}"] = on_page(error)


def _choices(line: ReviewLine) -> list[tuple[str, Override | None]]:
    """Return the label and the override of each button that a line offers."""
    if line.override:
        return [("Undo", None)]
    if line.doubtful:
        return [("Show", "show"), ("Hide", "hide")]
    hide: list[tuple[str, Override | None]] = (
        [("Hide", "hide")] if line.shown and not line.held else []
    )
    return [*hide, ("Restore", "restore")] if line.hidden else hide


def _line(line: ReviewLine, *, fixed: bool) -> str:
    words = (
        f"<del>{markup.text(words)}</del>" if hidden else markup.text(words)
        for words, hidden in line.pieces
    )
    note = report.line_note(line, fixed=fixed)
    css = "ph-note ph-exposed" if line.exposed else "ph-note"
    return markup.tag(
        "div",
        "ph-line",
        markup.tag("span", "ph-line-number", str(line.number)),
        markup.tag("p", "ph-plain", *words),
        markup.tag("p", css, markup.text(note)) if note else "",
    )
