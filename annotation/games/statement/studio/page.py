"""The page that edits a draft scenario: its sections, and beside them its current status."""

import json
from collections.abc import Callable
from functools import lru_cache, partial

import streamlit as st

from annotation.actions.drafts import draft_before, loaded_from
from annotation.core.prose import count
from annotation.games.statement.authoring import story
from annotation.games.statement.authoring.editing import boxes_of
from annotation.games.statement.authoring.effects import effects
from annotation.games.statement.authoring.outlook import Outlook, VersionOutlook, outlook
from annotation.games.statement.authoring.prose import distinct
from annotation.games.statement.pages import show_scenario
from annotation.games.statement.studio import difficulty, members, rooms, scales, using
from annotation.games.statement.studio.fields import CrisisEditor
from annotation.web import frame, markup

_SECTIONS = (
    *("Story", "Scales", "Members", "Impossible twin"),
    *("Fairness", "Difficulty", "Drawn rooms", "Try it", "Use it"),
)
#: More faults than these are folded away.
_OPEN = 4


def show_draft(draft: str) -> None:
    editor = CrisisEditor(draft)
    found = _outlook(editor.stored.content)
    markup.heading(editor.scenario.title)
    section = st.segmented_control(
        "Section",
        _SECTIONS,
        default=_SECTIONS[0],
        required=True,
        key="section",
        bind="query-params",
        label_visibility="collapsed",
    )
    editor.follow()
    if section == "Try it":
        using.show_chair(editor, found)
        return
    forms, side = st.columns([2, 1], gap="large")
    with side, st.container(key="outlook"):
        _beside(editor, found)
    sections: dict[str, Callable[[CrisisEditor], None]] = {
        "Story": _story,
        "Scales": scales.show_scales,
        "Members": members.show_members,
        "Impossible twin": difficulty.show_twin,
        "Fairness": _fairness,
        "Difficulty": difficulty.show_dial,
        "Drawn rooms": rooms.show_rooms,
        "Use it": partial(using.show_use, found=found),
    }
    with forms, st.container(key=f"section-{_SECTIONS.index(section)}"), frame.plain_errors():
        sections[section](editor)


@lru_cache(maxsize=8)
def _effects(before: str, after: str) -> list[str]:
    return effects(json.loads(before), json.loads(after), (_outlook(before), _outlook(after)))


@lru_cache(maxsize=8)
def _outlook(content: str) -> Outlook:
    return outlook(json.loads(content))


def _story(editor: CrisisEditor) -> None:
    """Render the Story section: title, background, news, mandate, epilogues and short name."""
    editor.words_at("Title", ("title",), required=True)
    readers = "The chair, the judge and the raters read this."
    editor.words_at("What has happened", ("rubric", "background"), lines=3, note=readers)
    if editor.scenario.rounds:
        editor.words(
            "The news",
            editor.key("news"),
            story.news_of(editor.draft),
            lambda draft, edit: story.set_news(draft, edit.onto(story.news_of(draft))),
            lines=2,
            note="It reaches the chair with the last letters. Leave it empty if there is none.",
        )
    editor.boxes(
        lambda box: (
            not box.member
            and not (
                box.key[0] == "versions"
                and editor.scenario.versions[str(box.key[1])].passes_by == "forecast"
            )
        )
    )
    about = "What tables call it, in small letters, digits and hyphens. Editions share it."
    editor.words_at("Short name", ("name",), required=True, help=about)


def _fairness(editor: CrisisEditor) -> None:
    if editor.scenario.weights and editor.scenario.conditions():
        show_scenario(editor.scenario, loaded_from(editor.stored.content).hash)
    else:
        st.write("First give a member a rule, under Members.")


def _beside(editor: CrisisEditor, found: Outlook) -> None:
    """Render the side panel: undo, the last edit's effects, faults and each version's status."""
    editor.undo_and_redo()
    with st.container():
        before = not editor.show_refusal() and editor.desk.read(draft_before, editor.stored)
        if before and (said := _effects(before, editor.stored.content)):
            markup.entry("What the last change did", "\n".join(said))
    if found.faults:
        markup.callout(f"{count(len(found.faults), 'thing')} to mend.", "may_not")
        markup.notes(found.faults[:_OPEN])
        if found.faults[_OPEN:]:
            with st.expander("The rest"):
                markup.notes(found.faults[_OPEN:])
    else:
        markup.callout("It passes every check.", "may_replace")
    groups = distinct(boxes_of(editor.draft))
    if plain := sum(box.text == box.plain for box, *_ in groups):
        markup.notes([f"{plain:,} of {len(groups):,} boxes still have their plain wording."])
    for prospect in found.prospects if editor.scenario.weights else ():
        _prospect(prospect)


def _prospect(one: VersionOutlook) -> None:
    """Render whether a version can pass, with its strongest text or colliding demands."""
    markup.entry(f"The {one.version} version", one.in_words)
    if one.collision:
        markup.entry("These demands collide", "\n\n".join(f"{each}." for each in one.collision))
    if one.strongest:
        markup.entry("The strongest acceptable text", " ".join(one.strongest))
