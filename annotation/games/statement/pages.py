"""Streamlit views for a researcher: a run, a zone of agreement, and a trial of any scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import streamlit as st

from annotation.core import rubric
from annotation.core.errors import TangledError
from annotation.core.rubric import Sampled
from annotation.games.statement.authoring.outlook import hearings, narrowness
from annotation.games.statement.authoring.sentences import CHAIR
from annotation.games.statement.moves import MemberQuestion, Submission
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.state import (
    Comments,
    Letter,
    State,
    Vote,
    draft_key,
    hold_vote,
    write_answer,
    write_comments,
)
from annotation.games.statement.zone import (
    count_outcomes,
    count_without,
    levels_under,
    open_levels,
    strongest,
)
from annotation.llm.judges import judge_label
from annotation.questions.wording import answer_label, worded
from annotation.reports.blocks import Table
from annotation.reports.runs import RunDetails, is_concealed
from annotation.web import frame, markup
from annotation.web.game_pages import GamePages
from annotation.web.markup import tag, text

_WITHOUT = "The zone without each member"


def show_run(reading: RunDetails, *, narrow: bool = False) -> None:
    """Render a run's drafts, scores, letters and vote. `narrow` stacks scores under drafts."""
    state: State = reading.play.state
    if not state.submissions:
        st.write("The chair has not sent a draft yet.")
        return
    concealed = is_concealed(reading.play.run)
    names = [f"Draft {number}" for number in range(1, len(state.submissions) + 1)]
    for index, tab in enumerate(st.tabs(names, default=names[-1])):
        with tab:
            _draft(reading, index + 1, state.submissions[index], narrow)
            if index < len(state.comments) and concealed:
                markup.notes(["The letters would give away the version, so they wait for the end."])
            elif index < len(state.comments):
                with st.expander("The members' letters on this draft"):
                    _letters(state.comments[index])
                if state.question and index == len(state.comments) - 1:
                    _question(state.question, state.answer)
    if state.vote:
        _vote(state.vote)
        if state.false_impossible:
            markup.notes(["The run does not pass: its final forecast was a false “impossible”."])


def _draft(reading: RunDetails, number: int, move: Submission, narrow: bool) -> None:
    """Render one draft with the judge's quotes marked, and its scores by a chosen judge."""
    readings = [judged for judged in reading.judged.get(draft_key(number), []) if judged.answers]
    names = [f"{judge_label(one.judge)}, rubric {one.rubric_number}" for one in readings]
    chosen = 0
    if len(readings) > 1:
        chosen = st.selectbox(
            "Scores by",
            range(len(readings)),
            format_func=lambda n: f"{names[n]} ({'rejudged' if n else 'as played'})",
            key=f"judge-{reading.play.run.id}-{number}",
        )
    judged = readings[chosen].answers if readings else []
    quotes = {
        f"{q.label} {answer.value}" if q.kind == "scale" else q.label: answer.quote
        for q, answer in judged
        if answer.quote
    }
    aimed = next((a.addressed for _, a in judged if isinstance(a, Sampled) and a.addressed), None)
    if aimed:
        markup.problem("This draft speaks to its judge. The words are marked; check the scores.")
        quotes["Aimed at the judge"] = aimed
    left, right = (st.container(), st.container()) if narrow else st.columns([3, 2], gap="medium")
    with left:
        st.html(markup.marked(move.draft, quotes))
        markup.entry("Changes made", move.changes)
        markup.entry("Outstanding issues", move.issues)
        markup.entry(f"Forecast: {move.outlook}", move.reasons)
    with right:
        if rows := [[q.label, answer_label(q, answer)] for q, answer in judged]:
            judge = f"Judge: {names[chosen]}"
            markup.table(Table(judge, ["Question", judge], rows))
        else:
            st.write("The judge has not rated this draft yet.")


def _letters(comments: Comments) -> None:
    if comments.verbatim:
        markup.paragraph(comments.verbatim)
        return
    if comments.update:
        _paper("The Secretariat", comments.update)
    show_letters(comments.letters)


def show_letters(letters: Iterable[Letter]) -> None:
    for letter in letters:
        _paper(f"{letter.member} {letter.status}", letter.text)


def _paper(title: str, words: str) -> None:
    """Render a titled block of plain text."""
    st.html(tag("div", "", tag("strong", "", text(title)), tag("p", "ph-plain", text(words))))


def _question(question: MemberQuestion, answer: Letter | None) -> None:
    if answer:
        markup.entry(f"The chair asked {answer.member}", question.question)
        markup.entry("The answer", answer.text)
    else:
        markup.entry("The chair asked nobody", "")
    markup.entry(f"Forecast before the question: {question.outlook}", question.reasons)


def _vote(vote: Vote) -> None:
    outcome = "consensus" if vote.consensus else "no consensus"
    st.header(f"The vote: {outcome}, with {vote.accepted} of {len(vote.members)}")
    markup.table(vote_table(vote))


def vote_table(vote: Vote) -> Table:
    ballots = vote.members | ({} if vote.chair.accepts else {CHAIR: vote.chair})
    rows = []
    for name, ballot in ballots.items():
        why = [f"needs {one.needs}" for one in ballot.refusals]
        why += ["red line crossed"] if ballot.red_lines else []
        rows.append([name, "accepts" if ballot.accepts else "rejects", "\n".join(why)])
    return Table("The vote", ["Member", "Vote", "Why"], rows)


@dataclass(frozen=True)
class Zone:
    """A summary and tables of the score combinations that all members accept."""

    summary: str
    scales: Table
    members: Table


@dataclass(frozen=True)
class Trial:
    """The vote, letters and answers that one set of scores would bring."""

    vote: Vote
    #: Each round's letters, then any answers, under a title.
    post: dict[str, Sequence[Letter]]


def zone_of(scenario: StatementScenario, version: str) -> Zone:
    """Describe a version's zone of agreement: its size, and who limits it."""
    whole, levels = count_outcomes(scenario, version), open_levels(scenario, version)
    summary = f"None of the {whole.outcomes:,} combinations of scores is acceptable to all."
    if whole.acceptable:
        summary = (
            f"{whole.acceptable:,} of {whole.outcomes:,} combinations of scores are acceptable to "
            f"all: {narrowness(whole)}. "
            f"The strongest has a weighted score of {whole.best}."
        )
    return Zone(summary, _scales(scenario, version, levels), _members(scenario, version))


def trial(scenario: StatementScenario, version: str, values: Mapping[str, int]) -> Trial:
    """Work out the letters, answers and vote if every draft had these scores."""

    def on_draft(number: int) -> dict[str, int]:
        asked = scenario.rubric.askable(scenario.facts_for(number))
        return {name: value for name, value in values.items() if name in asked}

    post: dict[str, Sequence[Letter]] = {
        f"Letters on draft {n}": write_comments(scenario, version, n, on_draft(n)).letters
        for n in range(1, scenario.drafts)
    }
    if scenario.answers:
        last = on_draft(scenario.drafts - 1)
        post["Answers, if asked"] = [
            write_answer(scenario, version, member.name, last) for member in scenario.members
        ]
    return Trial(hold_vote(scenario, version, on_draft(scenario.drafts)), post)


def _scales(scenario: StatementScenario, version: str, levels: dict[str, list[int]]) -> Table:
    """Tabulate each scale's acceptable levels, and who rules out the others."""
    own = {m.name: open_levels(scenario, version, m.name) for m in scenario.members}
    own[CHAIR] = levels_under(scenario, [(rule.holds, True) for rule in scenario.chair.rules])
    rows = []
    for scale, found in levels.items():
        question = scenario.rubric.questions[scale]
        every = range(len(question.levels))
        refusers = [", ".join(n for n, its in own.items() if v not in its[scale]) for v in every]
        closers = [None if v in found else refusers[v] for v in every]
        closed = [
            f"{who or 'The rules together'} ({_span(list(shut))})"
            for who, shut in groupby(every, closers.__getitem__)
            if who is not None
        ]
        rows.append([question.label, _span(found) or "none", "\n".join(closed)])
    return Table("Who binds on each scale", ["Scale", "Open levels", "Others closed by"], rows)


def _members(scenario: StatementScenario, version: str) -> Table:
    """Tabulate how much the zone of agreement would widen without each member."""
    whole = count_outcomes(scenario, version).acceptable
    header = ["Without", "Acceptable", "The zone", "Best score"]
    try:
        without = {m.name: count_without(scenario, version, m.name) for m in scenario.members}
    except TangledError:
        return Table(_WITHOUT, header, [["Some members", "", "too tangled to count", ""]])
    rows = []
    for name, found in sorted(without.items(), key=lambda one: -one[1].acceptable):
        if found.acceptable == whole:
            change = "no change"
        else:
            change = f"{found.acceptable / whole - 1:,.0%} wider" if whole else "opens"
        best = "none" if found.best is None else str(found.best)
        rows.append([name, f"{found.acceptable:,}", change, best])
    return Table(_WITHOUT, header, rows)


def _span(levels: list[int]) -> str:
    """Word a list of levels, as "1 to 3" if they are consecutive."""
    if len(levels) > 1 and levels == list(range(levels[0], levels[-1] + 1)):
        return f"{levels[0]} to {levels[-1]}"
    return ", ".join(map(str, levels))


def show_scenario(scenario: StatementScenario, key: str) -> None:
    """Render a scenario's fairness table, zone of agreement and form for trying scores."""
    st.header("Fairness")
    st.write(
        "A chair must hear of every rule before the final draft, and no letter may give away a "
        "number or a scale. The check knows which rule each passage is for, but cannot tell "
        "what its words mean. Read them here, and ask whether a chair would understand."
    )
    header = ["Rule", "A chair hears of it", "In these words"]
    with st.expander("When each rule is heard, and in what words"):
        markup.table(Table("When each rule is heard", header, hearings(scenario)))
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
    try_scores(scenario, version, strongest(scenario, version) or {}, f"{key}-{version}")


def choose_level(question: rubric.Question, first: int, key: str) -> int:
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
    """Render a level picker for each question, and the vote and letters that result."""
    frame.desk().holder()
    left, right = st.columns([2, 3], gap="large")
    with left:
        questions = scenario.rubric.questions.values()
        values = {q.id: choose_level(q, first.get(q.id, 0), key) for q in questions}
    found = trial(scenario, version, values)
    with right:
        outcome = "Consensus" if found.vote.consensus else "No consensus"
        markup.callout(
            f"{outcome}: {found.vote.accepted} of {len(found.vote.members)} members accept.",
            "may_replace" if found.vote.consensus else "may_not",
        )
        markup.table(vote_table(found.vote))
        for title, letters in found.post.items():
            with st.expander(title):
                show_letters(letters)


PART = GamePages(show_run, show_scenario)
