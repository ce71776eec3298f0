"""A run of any game, laid out for a researcher, with its calls to models."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from annotation.core.prose import count
from annotation.games.registry import part_of
from annotation.llm.judges import judge_label
from annotation.questions.wording import answer_label, dollars
from annotation.reports.runs import RunDetails
from annotation.study.calls import StoredCall
from annotation.study.people import PERSON, kind_of
from annotation.web import markup
from annotation.web.game_pages import GamePages
from annotation.web.markup import tag, text

#: A source of more characters than this scrolls.
_LONG = 1_200


def show(reading: RunDetails, *, narrow: bool) -> None:
    """Show a run in its game's own view, or else as a plain transcript with judges' answers."""
    play = reading.play
    if own := part_of(play.loaded.scenario.game, GamePages):
        own.show_run(reading, narrow=narrow)
        return
    if reading.is_output:
        _show_output(reading)
        return
    steps, lines = [], play.game.account(play.state)
    if reading.guarded and len(play.loaded.scenario.peoples_versions) > 1:
        markup.notes(["The others' words would give away the version, so they wait for the end."])
        seats = [s for s, one in play.run.terms.seats.items() if kind_of(one.player) == PERSON]
        keys = {one.key for one in play.game.texts(play.state) if one.seat in seats}
        lines = [line for line in lines if line.text in keys]
    for line in lines:
        notes = {label: words for label, words in line.notes.items() if words}
        for one in reading.judged.get(line.text or "", []):
            if said := [f"{q.label}: {answer_label(q, answer)}" for q, answer in one.answers]:
                notes[f"Judge {judge_label(one.judge)}"] = "; ".join(said)
        parts = [tag("strong", "", text(line.title)), tag("p", "ph-plain", text(line.words))]
        parts += [tag("p", "ph-note", text(f"{label}: {words}")) for label, words in notes.items()]
        steps.append(tag("div", "ph-step", *parts))
    st.html(tag("div", "", *steps) if steps else "<p>There is nothing to show yet.</p>")


def _show_output(reading: RunDetails) -> None:
    for one in reading.play.game.texts(reading.play.state):
        show_source(reading.source, expanded=True)
        markup.entry("The output", one.key)
        st.html(markup.marked(one.body, {}))
        markup.titled(reading.scores(one.key))


def show_source(source: str, *, expanded: bool = False) -> None:
    """Show in an expander the prompt or document that a text answers, if it has one."""
    if source:
        height: int | Literal["content"] = 300 if len(source) > _LONG else "content"
        box = st.expander("The source", expanded=expanded).container(height=height, border=False)
        box.html(markup.marked(source, {}))


def show_calls(calls: Sequence[StoredCall]) -> None:
    with st.expander(f"{count(len(calls), 'call')} to models, with prompts and replies"):
        number = st.selectbox("Call", range(len(calls)), format_func=lambda n: _label(n, calls[n]))
        stored = calls[number]
        markup.notes(_facts(stored))
        reply, prompt = stored.reply, stored.call.prompt
        parts = {
            "Reply": reply and reply.text,
            "Thinking": reply and reply.thinking,
            "Prompt": prompt.user,
            "Standing instructions": prompt.system,
        }
        shown = {name: text for name, text in parts.items() if text}
        for tab, words in zip(st.tabs(list(shown)), shown.values(), strict=True):
            tab.html(markup.marked(words, {}))


def _label(number: int, stored: StoredCall) -> str:
    place = stored.call.place
    role = f"judge, sample {place.step}" if place.item else "player"
    outcome = "unusable" if stored.unusable else stored.ending or "no reply yet"
    return f"{number + 1}. {stored.call.model} ({role}): {outcome.replace('_', ' ')}"


def _facts(stored: StoredCall) -> list[str]:
    facts = [f"Sent to {stored.server} at {stored.sent_at}. Cost: {dollars(stored.cost)}."]
    if reply := stored.reply:
        host = f" at {reply.host}" if reply.host else ""
        facts.append(f"Answered by {reply.answered_by or 'a model that gave no id'}{host}.")
        if reply.usage:
            facts.append(f"Tokens: {reply.usage.input:,} in, {reply.usage.output:,} out.")
    if problem := stored.unusable or (not reply and stored.detail):
        facts.append(f"Not used: {problem}.")
    return facts
