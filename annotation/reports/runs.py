"""One run for a researcher to read, and what in the runs is worth a second look."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from annotation.analysis.scored import ScoredRun, in_play, scored_runs
from annotation.core.options import in_words
from annotation.core.prose import count
from annotation.core.rubric import Answer, Question, Sampled
from annotation.llm.judges import PRACTICE_NOTE, is_practice_grade, judge_label
from annotation.play import driver
from annotation.play.state import Play
from annotation.questions.wording import (
    FAILED_NOTE,
    SAME_COMPANY_NOTE,
    SCRIPT_NOTE,
    answer_label,
    is_script,
    measure_value,
)
from annotation.reports.blocks import Block, Table, Words
from annotation.study import Study
from annotation.study.calls import StoredCall
from annotation.study.items import StoredItem
from annotation.study.ratings import Asking
from annotation.study.runs import Run

_MARKS = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class JudgeAnswers:
    """One judge's answers on one text, under one version of the rubric."""

    judge: str
    rubric_number: int
    answers: list[tuple[Question, Answer]]


@dataclass(frozen=True)
class RunDetails:
    """All that a researcher sees of a run: its replay, scores, judges' answers and model calls."""

    play: Play
    #: As it was played, and then as it was rejudged.
    scored: list[ScoredRun]
    #: Each judge and rubric on each whole text, by the text's key, in that order.
    judged: dict[str, list[JudgeAnswers]]
    calls: list[StoredCall]
    #: Its version is concealed, and all that the other side has said could give that away.
    guarded: bool
    #: The prompt or document that an imported output answers.
    source: str = ""

    @property
    def is_output(self) -> bool:
        return self.scored[0].is_output

    def scores(self, text: str) -> Table:
        """Set each judge's answers to one text side by side, with their reasons."""
        judged = [one for one in self.judged.get(text, []) if one.answers]
        said = [{q.label: answer_label(q, answer) for q, answer in one.answers} for one in judged]
        labels = dict.fromkeys(label for own in said for label in own)
        rows = [[label, *(own.get(label, "") for own in said)] for label in labels]
        names = (self._by(one.judge, one.rubric_number) for one in judged)
        return Table("Scores and reasons", ["Question", *names], rows)

    def _by(self, judge: str | None, rubric: int) -> str:
        """Name a judge, with the rubric's number if the run was played under another."""
        same = rubric == self.scored[0].rubric_number
        return judge_label(judge) if same else f"{judge_label(judge)}, rubric {rubric}"

    def outcome(self) -> list[Block]:
        """Tabulate the run's measures as played and as rejudged, and the rules that it broke."""
        played, *again = self.scored
        reported = played.loaded.reported(played.version)
        others = [f"By {judge_label(one.judge)}, rubric {one.rubric_number}" for one in again]
        rows = [
            [m.label, *(measure_value(m, one.measures.get(m.name)) for one in self.scored)]
            for m in reported
        ]
        broken = list(dict.fromkeys((one.rule, one.left_out) for one in played.failures))
        header = ["Measure", "As played" if again else "Value", *others]
        if self.is_output:
            # Its other measures are its scores.
            rows = [row for row, m in zip(rows, reported, strict=True) if m.outcome]
            header = ["Measure", *(self._by(one.judge, one.rubric_number) for one in self.scored)]
        return [
            Table("Measures", header, rows),
            Table("Why it failed", ["Rules that it broke", "Left out"], broken),
        ]


def read_run(study: Study, run_id: str) -> RunDetails:
    """Replay a run, and gather its scores, its judges' answers and its calls to models."""
    play = driver.replay(study, run_id)
    scored, rubric_ids = (
        scored_runs(study, [play.run]),
        study.snapshots.rubric_ids(play.run.scenario),
    )

    def judged_by(stored: StoredItem, judge: str, number: int) -> JudgeAnswers:
        rubric = study.snapshots.rubric(rubric_ids[number - 1])
        answers = study.ratings.answers(Asking(judge), stored.as_item(rubric, rubric.questions))
        return JudgeAnswers(
            judge, number, [(rubric.questions[q], one) for q, one in answers.items()]
        )

    wholes = [stored for stored in study.items.of_run(run_id) if stored.whole]
    judged = {
        stored.key: [judged_by(stored, one.judge, one.rubric_number) for one in scored if one.judge]
        for stored in wholes
    }
    guarded = bool(scored[0].standing and scored[0].standing.resumable)
    # The prompt of a model at the table holds its part in this version.
    calls = [one for one in study.calls.of_run(run_id) if one.call.place.item or not guarded]
    return RunDetails(play, scored, judged, calls, guarded, wholes[0].source if wholes else "")


@dataclass(frozen=True)
class RunListEntry:
    """A run as an entry in a list to pick from, with its label, outcome and broken rules."""

    run: Run
    #: No two are the same.
    label: str
    outcome: str
    rules: Sequence[str]
    is_output: bool


def listed_runs(study: Study) -> list[RunListEntry]:
    """List a study's runs with their outcomes as played, the newest first."""
    found = []
    for number, one in enumerate(in_play(scored_runs(study)), 1):
        run, game = one.run, one.loaded.game
        outcome = "No usable reply" if run.failure else "Unfinished"
        where = f"{run.scenario}, {shown_version(run)}{in_words(run.terms.options)}"
        if one.is_output:
            outcome, where = (
                "Not scored",
                next(iter(one.score["texts"])) if one.score else run.scenario,
            )
        if one.score:
            outcomes = (m for m in game.reported if m.outcome and not one.is_drawn)
            measure = next(outcomes, one.headline)
            value = measure_value(measure, one.measures[measure.name])
            in_part = measure.outcome and value not in {"yes", "no", "does not apply"}
            outcome = f"{measure.label}: {'in part' if in_part else value}"
        label = " · ".join([f"{number}. {run.player}", outcome, where, *one.broken_rules[:1]])
        found.append(RunListEntry(run, label, outcome, one.broken_rules, one.is_output))
    return found[::-1]


def runs_saying(study: Study, words: str) -> set[str]:
    """Return the ids of runs whose players wrote `words`, in any case, spacing or quote style."""

    def plain(text: str) -> str:
        return " ".join(text.casefold().translate(_MARKS).split())

    wanted = plain(words)
    return {run for run, text in study.runs.written() if wanted in plain(text)}


def describe(run: Run) -> str:
    """Name a run with its scenario, version, rubric, judge and options, on one line."""
    return (
        f"{run.label} in {run.scenario}, "
        f"version {shown_version(run)}, rubric {run.rubric_number}, "
        f"judge {judge_label(run.terms.judge)}{in_words(run.terms.options)}"
    )


def is_concealed(run: Run) -> bool:
    """Say whether a run's version must be hidden, as it is while a person has yet to finish.

    A researcher may be in touch with that person, or may be that person.
    """
    return run.finished_at is None and run.by_person


def shown_version(run: Run) -> str:
    return "concealed" if is_concealed(run) else run.terms.version


def caveats(run: Run) -> list[str]:
    """List a run's warnings: a scripted player, a practice or same-company judge, a failure."""
    notes = {
        SCRIPT_NOTE: any(is_script(seated.player) for seated in run.terms.seats.values()),
        PRACTICE_NOTE: is_practice_grade(run.terms.judge),
        SAME_COMPANY_NOTE: run.terms.same_company,
        FAILED_NOTE: bool(run.failure),
    }
    return [note for note, applies in notes.items() if applies]


@dataclass(frozen=True)
class ScoreWarning:
    """A reason to doubt a model judge's score of one text."""

    #: "addressed": the text speaks to its judge. "unquoted": a score above 0 has no real quote.
    kind: Literal["addressed", "unquoted"]
    run: str | None
    text: str
    judge: str
    #: The words aimed at the judge, or the question's id.
    detail: str


def score_warnings(study: Study) -> list[ScoreWarning]:
    """List the texts that address their judge, and the scores whose quote is not in the text."""
    marked, found = study.ratings.marked(), []
    items = study.items.several(rating.item for rating in marked)
    questions = {question.hash: question.id for question in study.snapshots.questions()}
    for rating in marked:
        item, answer, judge = items[rating.item], rating.answer, rating.asking.rater
        if isinstance(answer, Sampled) and answer.addressed:
            words = item.body[slice(*answer.addressed)]
            found.append(ScoreWarning("addressed", item.run, item.key, judge, words))
        if isinstance(answer, Sampled) and answer.unquoted:
            found.append(
                ScoreWarning("unquoted", item.run, item.key, judge, questions[rating.question])
            )
    return list(dict.fromkeys(found))


def score_warning_blocks(found: Sequence[ScoreWarning]) -> list[Block]:
    """Summarise the reasons to doubt judges' scores, and list the texts that address the judge."""
    addressed = {(m.run or "", m.text): m.detail[:300] for m in found if m.kind == "addressed"}
    unquoted = sum(mark.kind == "unquoted" for mark in found)
    notes = {
        f"Words aimed at the judge were found in {count(len(addressed), 'text')}.": addressed,
        f"The judge's quote was not in the text for {count(unquoted, 'score')} above 0.": unquoted,
    }
    rows = [[run, text, words] for (run, text), words in sorted(addressed.items())]
    return [
        *(Words(note, "note") for note, applies in notes.items() if applies),
        Table("Texts that speak to the judge", ["Run", "Text", "Words"], rows),
    ]
