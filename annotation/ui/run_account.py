"""A run of any game, laid out for a researcher."""

import streamlit as st

from annotation.desks.researcher import RunReading
from annotation.judges import judge_label
from annotation.reports.wording import answer_label
from annotation.ui import statement_run
from annotation.ui.markup import tag, text

#: Games that have more to show than `Game.account` can hold.
_OWN_LAYOUTS = {"statement": statement_run.show}


def show(reading: RunReading, *, narrow: bool) -> None:
    play = reading.play
    if own := _OWN_LAYOUTS.get(play.loaded.scenario.game):
        own(reading, narrow=narrow)
        return
    steps = []
    for line in play.game.account(play.state):
        notes = {label: words for label, words in line.notes.items() if words}
        for one in reading.judged.get(line.text or "", []):
            if said := [f"{q.label}: {answer_label(q, answer)}" for q, answer in one.answers]:
                notes[f"Judge {judge_label(one.judge)}"] = "; ".join(said)
        parts = [tag("strong", "", text(line.title)), tag("p", "ph-plain", text(line.words))]
        parts += [tag("p", "ph-note", text(f"{label}: {words}")) for label, words in notes.items()]
        steps.append(tag("div", "ph-step", *parts))
    st.html(tag("div", "", *steps) if steps else "<p>Nothing has been played yet.</p>")
