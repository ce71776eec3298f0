"""Align a judge with the ratings already held, and find the cheapest judge that will do."""

import json
from functools import partial
from typing import Any

import streamlit as st

from annotation.actions import tuning, tuning_outside
from annotation.actions.adopting import (
    adopt_imported,
    adopt_judge,
    adoption_plan,
    imported_scores,
    revert_judge,
)
from annotation.actions.batches import estimate_batch, moved_outcomes, start_batch
from annotation.actions.panel import list_materials
from annotation.actions.tuning_round import fresh_round_under_way, open_fresh_round
from annotation.analysis.scored import Rescored
from annotation.core.data import content_hash
from annotation.core.prose import count
from annotation.exchange.formats import as_csv
from annotation.llm.guidance import Advice, Guide, plain_words
from annotation.llm.names import guides_in, with_guide
from annotation.play.batch import aim_of
from annotation.play.protocol import in_force
from annotation.questions.wording import dollars, level_label
from annotation.rating.differences import Disagreement
from annotation.reports import agreement as sections
from annotation.reports import tuning as report
from annotation.reports.blocks import Detail
from annotation.reports.comparison.tables import changes_table
from annotation.reports.latest import cached_revision, latest_agreement
from annotation.web import batch, blocks, figures, frame, markup, run_account, typed

PAGE = 4
#: The outcomes that move are listed up to this many.
MOVED = 50
FILES = {report.SEALED: "sealed texts", report.OPEN: "open texts", report.EVERY: "outputs"}

desk = frame.desk()
#: The keys of the boxes of guidance that are on the page.
written: list[str] = []


def offer(
    label: str, kind: str, plan: dict[str, Any], *, primary: bool = False, adopts: bool = False
) -> bool:
    """Draw a batch's cost and a button that starts it. Return False if it has nothing to do."""
    left = desk.read(estimate_batch, kind, plan)
    # The top of the page may be out of sight, so what became of it is said beside its button.
    if latest and aim_of(kind, json.dumps(plan)) == aim_of(
        latest[0].stored.kind, latest[0].stored.plan
    ):
        progress = latest[0].progress
        if busy:
            markup.callout("Working. This page moves on by itself, and you may close it.", "")
        elif progress.halt or progress.failed:
            markup.problem(
                progress.halt.message if progress.halt else f"{next(iter(progress.failures))}."
            )
        elif plan.get("step") == "propose":
            markup.notes(progress.notices)
    if not left.runs:
        return False
    cost = "of unknown cost" if left.cost is None else f"for about {dollars(left.cost)}"
    markup.notes([*left.notices, f"This takes up to {count(left.calls, 'call')}, {cost}."])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = st.button(label, type="primary" if primary else "secondary", disabled=busy)
        with st.container(width=180):
            cap = batch.cap_input(f"cap-{label}") if left.cost is not None else None
        night = left.cost_overnight != left.cost_at_once and batch.overnight_input(f"night-{label}")
    if start:
        with st.spinner("Starting"):
            desk.do(start_batch, kind, plan | {"max_cost": cap, "overnight": night})
            if adopts:
                desk.do(adopt_judge, plan)
        st.rerun()
    return True


def step(name: str, *judges: str, **more: Any) -> dict[str, Any]:
    """Return the plan of one tuning step for the page's scenario."""
    return {"step": name, "judges": list(judges), "scenario": scenario, **more}


def card(one: Disagreement) -> None:
    """Show one answer on which the judge and the panel differ, and offer it as a precedent."""
    cost = f"It costs {count(one.outcomes, 'outcome')}." if one.outcomes else "It costs no outcome."
    markup.entry(one.label.question.label, cost)
    words, judged, panel = st.columns([3, 2, 2], gap="medium")
    tall = len(one.words) > 450
    words.container(height=200 if tall else "content", border=False).html(
        markup.marked(one.words, {})
    )
    with judged:
        markup.entry("The judge", report.judge_said(one))
    with panel:
        markup.entry("The panel", report.panel_said(one))
    run_account.show_source(one.label.item.source)
    if guidable:
        st.checkbox(
            "Use as a precedent",
            key=f"use-{one.label.key}",
            value=one.label.key in chosen,
            on_change=chosen.symmetric_difference_update,
            args=({one.label.key},),
        )


def where_it_differs(differences: list[Disagreement]) -> None:
    steady = [one for one in differences if not one.wavers]
    shown = st.session_state.get("differences", PAGE)
    for one in steady[:shown]:
        with st.container(border=True):
            card(one)
    if len(steady) > shown:
        more = {"differences": shown + PAGE}
        st.button(
            f"Show more of the {len(steady):,}", on_click=st.session_state.update, args=(more,)
        )
    if wavering := [one for one in differences if one.wavers]:
        with st.expander(f"Its own samples wavered on {count(len(wavering), 'other answer')}"):
            markup.notes(
                ["One of its samples agreed with the panel, so chance had a part in these."]
            )
            markup.table(report.differences_table("Wavering", wavering))


def edit(question: str, old: Advice, picked: list[Disagreement], key: str) -> dict[str, Any]:
    """Draw the boxes for one question's advice and precedents, and return what they hold."""
    asked = found.ratings.rubric.questions[question]
    hint = "A few sentences that say how the panel reads this question."
    written.append(own := f"guidance/{scenario}/{key}")
    advice = typed.box(f"Advice on {asked.label}", own, old.advice, lines=3, placeholder=hint)
    known = {plain_words(one.words) for one in old.precedents}
    offered = [(one.words, one.level, one.reason) for one in old.precedents]
    offered += [
        (d.words, d.level, next(iter(d.reasons), ""))
        for d in picked
        if plain_words(d.words) not in known
    ]
    precedents = []
    for words, level, reason in dict.fromkeys(offered):
        label = f"A precedent for {level_label(asked, level)}"
        hint = "Keep only the words that decide it. Empty the box to drop it."
        written.append(box := f"{own}/{level}/{content_hash(words)[:12]}")
        if kept := typed.box(label, box, words, lines=2, note=hint).strip():
            precedents.append({"words": kept, "level": level, "reason": reason})
            if reason:
                markup.notes([f"A rater’s reason: {reason}"])
    return {"advice": advice, "precedents": precedents}


def editor(number: int | None, guide: Guide, differences: list[Disagreement]) -> None:
    """Draw the form that edits guidance, and saves it under a new number."""
    picked = [one for one in differences if one.label.key in chosen]
    questions = found.ratings.rubric.questions
    suggested = [] if guide.questions else differences[:1]
    first = [one.label.question.id for one in picked or suggested]
    usual = [q for q in questions if q in {*guide.questions, *first}]
    names = st.multiselect(
        "Questions",
        list(questions),
        usual,
        lambda q: questions[q].label,
        key=f"questions-{number}-{usual}",
        persist_state="session",
    )
    advice = {
        q: edit(
            q,
            guide.questions.get(q, Advice()),
            [d for d in picked if d.label.question.id == q],
            f"{number}-{q}",
        )
        for q in names
    }
    if st.button("Save as new guidance" if number else "Save this guidance"):
        st.session_state["saved"] = desk.do(tuning.write_guide, scenario, advice)
        typed.reset_boxes(*written)
        chosen.clear()
        st.rerun()


def state_power(tested: str) -> bool:
    """Show the next sealed test's power, and offer more ratings. Return whether any are needed."""
    power = desk.read(tuning.sealed_power, scenario, tested)
    blocks.show(report.power_blocks(power))
    if number := desk.read(fresh_round_under_way, scenario):
        markup.paragraph(f"Round {number} is collecting fresh ratings, on sealed runs alone.")
        st.page_link("pages/raters.py", label="Invite and remind your raters →")
    elif power.minutes_on_offer:
        label = f"Ask the panel for {power.minutes_on_offer:,} more minutes"
        about = "It opens a round of sealed runs alone. Raters are paid for it at their own rate."
        if st.button(label, type="primary", help=about):
            with st.spinner("Opening the round"):
                desk.do(open_fresh_round, scenario, tested)
            st.rerun()
    return bool(power.minutes_on_offer)


def hand_over(guided: str) -> None:
    """Offer what an outside judge needs: the words for its prompt, and the texts to score."""
    made = desk.read(tuning_outside.handover, scenario, guided)
    st.header("Take it to your judge")
    markup.paragraph(
        f"Penholder cannot call {judge}, so you run it. {report.how_to_score(made.questions)} "
        f"Then import the file under the judge's name {guided}."
    )
    with st.container(horizontal=True):
        label = f"Download {report.FRAGMENT}"
        st.download_button(label, made.fragment, report.FRAGMENT, on_click="ignore")
        for name, table in made.tables.items():
            label = f"{name}: {len(table.rows):,} {FILES[name]}"
            st.download_button(label, partial(as_csv, table), name, "text/csv", on_click="ignore")
    with st.expander("Read the words for its prompt"):
        st.code(made.fragment, language=None, wrap_lines=True)
    st.page_link("pages/outputs.py", label="Import its scores →")


def offer_test(guided: str, label: str, *, primary: bool) -> None:
    if not outside:
        offer(label, "tune", step("test", guided), primary=primary)
    elif lacking := desk.read(tuning_outside.lacking_scores, scenario, guided, sealed=True):
        markup.paragraph(lacking)
    elif not desk.read(tuning_outside.is_tested, scenario, guided) and st.button(
        label, type="primary" if primary else "secondary"
    ):
        desk.do(tuning_outside.run_imported_test, scenario, guided)
        st.rerun()


def show_moved(runs: list[Rescored]) -> None:
    if runs:
        markup.paragraph(report.moved_in_words(runs))
        changed = [one for one in runs if one.changes]
        blocks.show([changes_table(changed[:MOVED])])
        if len(changed) > MOVED:
            markup.notes([f"The first {MOVED} are shown."])


def offer_adoption(guided: str, *, gained: bool) -> None:
    st.header("Adopt it")
    adopted = bool(found.in_force and found.in_force.judge == guided)
    if imported := desk.read(imported_scores, guided, scenario):
        if imported.to_import:
            markup.paragraph(imported.to_import)
        if adopted:
            markup.paragraph(f"{guided} is the judge in force.")
        elif st.button("Adopt it", type="primary" if gained else "secondary"):
            desk.do(adopt_imported, imported)
            st.rerun()
        show_moved(imported.rescored)
        return
    plan = desk.read(adoption_plan, guided, scenario)
    show_moved(desk.read(moved_outcomes, plan))
    label = "Go on rejudging" if adopted else "Adopt it and rejudge"
    if not (offer(label, "rejudge", plan, primary=gained, adopts=True) or adopted):
        st.button("Adopt it", type="primary", on_click=desk.do, args=(adopt_judge, plan))


def trial(guided: str) -> None:
    """Show how guidance did on the open half, then offer its sealed test and its adoption."""
    if outside:
        hand_over(guided)
    st.header("Before and after")
    if tried := found.change(guided):
        said = report.before_and_after(*tried)
        blocks.show([*said[:3], Detail("What was mended", said[3:])])
    elif outside:
        st.write("You may skip this step. It shows what the guidance mends in the open half.")
        markup.notes(
            [desk.read(tuning_outside.lacking_scores, scenario, guided, sealed=False) or ""]
        )
    else:
        offer("Try it on the open half", "tune", step("try", guided), primary=True)
        st.header("The sealed test")
        state_power(guided)
        return
    st.header("The sealed test")
    own = [
        (one, result)
        for one in found.tests
        if one.judge == guided and (result := report.result_of(one))
    ]
    if own:
        blocks.show(report.sealed_test(*own[-1]))
    else:
        st.write(
            "The judge's scores of the other half are compared, with this guidance and without. "
            "Every test is counted, and makes the next one harder to pass. "
            f"Tests so far: {len(found.tests)}."
        )
        if found.seen:
            markup.notes([report.seen_note(found.seen)])
    gained = bool(own) and own[-1][1].is_gain
    lacking = not gained and state_power(guided)
    label = "Test it again, with the newer ratings" if own else "Run the sealed test"
    offer_test(guided, label, primary=not (own or lacking))
    if own:
        offer_adoption(guided, gained=gained)


def mend() -> None:
    """Show where the chosen judge differs from the panel, and the forms for its guidance."""
    differences = found.differences(judge)
    markup.callout(report.disagreement_summary(judge, differences, found.compared(judge)), "")
    markup.notes(
        [f"The panel’s other {count(found.sealed, 'answer')} are sealed, and never shown here."]
    )
    if guidable and not outside and not found.compared(judge):
        offer("Have it read the open half", "tune", step("try", judge), primary=True)
        return
    where_it_differs(differences)
    if not guidable:
        st.write("Only a model that Penholder can call takes guidance. Name one above.")
        return
    st.header("Guidance")
    st.write(
        "Only the judge is given this. The raters’ wording is untouched, so their ratings stand."
    )
    guides = {one.number: one for one in reversed(found.guides)}
    options = [*guides, None]
    adopted = guides_in(found.in_force.judge) if found.in_force else ()
    saved = st.session_state.get("saved", next(iter(adopted), None))
    if st.session_state.setdefault("known", list(guides)) != list(guides):
        st.session_state.update(known=list(guides), saved=(saved := options[0]))
    number = (
        st.selectbox(
            "Which guidance",
            options,
            options.index(saved) if saved in guides else 0,
            lambda n: (
                "New guidance"
                if n is None
                else f"Guidance {n}, {guides[n].origin} {guides[n].made_at[:10]}"
            ),
        )
        if guides
        else None
    )
    guided = with_guide(judge, number)
    write, ask = st.tabs(["Write or edit it", "Ask for a proposal"])
    with write, frame.plain_errors():
        editor(number, guides[number].guide if number else Guide(scenario=scenario), differences)
    with ask, frame.plain_errors():
        tries = "Only you can have your judge try it." if outside else "It tries up to three."
        st.write(f"A model picks precedents and writes the rule behind them. {tries}")
        usual = "provider/model" if outside else "The judge itself"
        writer = typed.box("The model that writes", "guidance/writer", placeholder=usual).strip()
        if writer or not outside:
            offer("Ask for a proposal", "tune", step("propose", guided, writer=writer or None))
    with frame.plain_errors():
        if number:
            trial(guided)
        else:
            if outside and found.ratings.rubric.rulings:
                hand_over(judge)
            st.header("The sealed test")
            state_power(judge)


def cheapest() -> None:
    """Compare candidate judges on the panel's ratings, to find the cheapest that will do."""
    figures.keep_up(desk, desk.read(cached_revision, wait=True))
    costs = desk.read(latest_agreement, wait=False)[0].costs
    if costs.options:
        blocks.show(sections.cheapest(costs))
    st.write("Candidates read only what the panel rated, and hopeless ones are dropped early.")
    example = "provider/small+samples=1\nprovider/small+guide=1\nprovider/small>provider/large"
    hint = "One a line. In CHEAP>STRONG, the strong one reads only what is doubtful or close."
    planned = "\n".join(frozen.candidates) if (frozen := desk.read(in_force)) else ""
    names = typed.box(
        "Candidates", "candidates", planned, lines=3, placeholder=example, help=hint
    ).splitlines()
    if (names := [name.strip() for name in names if name.strip()]) and not offer(
        "Compare them", "tune", step("compare", *names), primary=True
    ):
        markup.notes(["These have all been compared."])


st.title("Mend the judge")
scenarios = list(desk.read(list_materials))
scenario = st.selectbox("Scenario", scenarios) if len(scenarios) > 1 else next(iter(scenarios), "")
if scenario:
    desk.do(tuning.split_ratings, scenario)
    found = desk.read(tuning.overview, scenario)
if not scenario or not (found.ratings.labels or found.sealed):
    st.write("Once the panel has rated some texts, this page mends a judge on those ratings.")
    st.stop()

figures.name_the_judge(desk)
if found.in_force and found.in_force.adopted_at:
    st.button(
        "Undo the adoption",
        on_click=desk.do,
        args=(revert_judge, scenario),
        help="Results go back to the protocol's judge, or the runs' first. No score is lost.",
    )
latest = batch.latest("tuning", "rejudging")
busy = bool(latest) and latest[0].live
if latest and latest[0].subject == "tuning" and not latest[0].unfinished:
    markup.notes(latest[0].progress.notices)
chosen: set[tuple[str, str]] = st.session_state.setdefault("precedents", set())
left, right = st.columns(2, vertical_alignment="bottom")
mending = (
    left.radio(
        "To do",
        ["Mend a judge", "Find the cheapest"],
        horizontal=True,
        label_visibility="collapsed",
    )
    == "Mend a judge"
)
with frame.plain_errors():
    if mending:
        named = right.selectbox(
            "Judge", found.judges, accept_new_options=True, placeholder="provider/model"
        )
        judge = desk.read(tuning.chosen_judge, found, named)
        guidable, outside = found.can_be_guided(judge), found.is_outside(judge)
        mend()
    else:
        cheapest()
