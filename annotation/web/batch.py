"""Show the latest batch, kept up to date, on any page that can start one."""

from collections.abc import Callable

import streamlit as st

from annotation.actions.batches import stop_batch
from annotation.actions.researcher import Researcher
from annotation.play.watching import Watched, watch
from annotation.reports.batches import aim_in_words, failures_table, progress_in_words
from annotation.web import frame, markup

_STATES = {
    "running": "Running. You may close this page.",
    "stopping": "Stopping once the calls in flight are stored.",
    "interrupted": "Interrupted. Every reply that had arrived is stored.",
    "ended": "Ended.",
}


def latest(*subjects: str, unfinished: Callable[[Watched], None] | None = None) -> list[Watched]:
    """Show the latest batch, and return all the batches.

    With `subjects`, it is shown only if it is of one of those and is running or unfinished. The
    whole page is drawn again when a batch starts or ends.
    """
    desk = frame.desk()
    batches = desk.read(watch)

    @st.fragment(run_every=1 if batches and batches[0].live else 5)
    def keep_up() -> None:
        with frame.plain_errors():
            found = desk.read(watch)
            if [(b.stored.id, b.live) for b in found] != [(b.stored.id, b.live) for b in batches]:
                st.rerun()
            for batch in found[:1]:
                if not subjects or (batch.subject in subjects and (batch.live or batch.unfinished)):
                    with st.container(border=True):
                        _show(desk, batch)
                        if unfinished and batch.unfinished and not batch.live:
                            unfinished(batch)

    keep_up()
    return batches


def entry(batch: Watched) -> None:
    """Show what a batch is for, and how far it got."""
    started = batch.stored.started_at[:16].replace("T", " at ")
    state = (
        "Stopped." if batch.state == "ended" and batch.progress.remaining else _STATES[batch.state]
    )
    markup.entry(aim_in_words(batch), f"Batch {batch.stored.id}, started {started} UTC. {state}")
    markup.paragraph(f"{progress_in_words(batch.progress, batch.spent)}.")


def _show(desk: Researcher, batch: Watched) -> None:
    progress = batch.progress
    entry(batch)
    st.progress(1 - progress.remaining / max(1, progress.total))
    if progress.halt and progress.halt.kind != "asked":
        markup.problem(progress.halt.message)
    if progress.waiting:
        markup.paragraph(
            "Those may take up to a day. The providers go on with them even if this batch is "
            "stopped, and going on with it collects them at no further cost."
        )
    markup.notes(progress.notices)
    if progress.failed:
        markup.table(failures_table(progress))
    if batch.state == "running":
        st.button("Stop", on_click=desk.do, args=(stop_batch, batch.stored.id))


def cap_input(key: str) -> float | None:
    st.session_state.setdefault(key, 10.0)  # A default given to the widget could not be cleared.
    return st.number_input("Cap in dollars", 0.0, value=None, placeholder="No cap", key=key)


def overnight_input(key: str) -> bool:
    return st.checkbox(
        "Overnight, at about half the price",
        key=key,
        help="For Anthropic, Google and OpenAI. Judging takes up to a day, or two the first time, "
        "when a few requests go ahead. Runs advance one step at a time, and each may take a day.",
    )
