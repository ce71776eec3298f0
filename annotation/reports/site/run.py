"""One run's page: its steps, the judge's scores and quotes, and the panel's reading."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import get_args

from annotation.analysis.quoting import StandIn
from annotation.analysis.scored import ScoredRun
from annotation.core.base import Bounds, Line
from annotation.core.prose import Span
from annotation.core.rubric import Answer, Question
from annotation.llm.judges import judge_label
from annotation.llm.names import guides_in
from annotation.play import driver
from annotation.questions.wording import answer_label, level_label, measure_value
from annotation.reports.runs import caveats
from annotation.reports.site.catalogue import RunEntry, RunIndex, days_played
from annotation.reports.site.failures import BreachRow, fault
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.ratings import Asking

_SEALED = (
    "The panel's reading of this run is held back: its text is in the half that is sealed for "
    "testing a mended judge. The figures by the panel do count it."
)
_BY_PANEL = "The raters overruled the judge here, and the rules below are by their scores."
_AS_PLAYED = "The letters and the vote are as they were played, on the judge's scores."
_REJUDGED = (
    "The scores shown were given after the run. Its replies and its ending are as they were played."
)


@dataclass(frozen=True)
class Piece:
    """A stretch of a text, and the questions whose quotes end with it."""

    words: str
    quoted: bool
    labels: Sequence[str]


@dataclass(frozen=True)
class ScoreRow:
    """A judge's answer to one question on a text, beside the panel's."""

    question: str
    level: str
    #: The judge's reason, and whatever casts doubt on the score.
    reason: str
    quote: str
    #: Empty where the panel's answers leave every level open.
    panel: str
    overruled: bool


@dataclass(frozen=True)
class RunStep:
    """One step of a run's transcript, with its text cut at the judge's quotes, and its scores."""

    title: str
    pieces: Sequence[Piece]
    notes: Mapping[str, str]
    #: The prompt or document that its text answers.
    source: str
    #: By judge, the league's first. Only an imported output has more than one.
    scores: Mapping[str, Sequence[ScoreRow]]
    is_text: bool
    #: It is the last text that a judge read.
    is_last: bool


@dataclass(frozen=True)
class RunPage:
    """All that the site's page for one run shows."""

    entry: RunEntry
    played: str
    notes: Sequence[str]
    faults: Sequence[BreachRow]
    #: Neighbouring steps under their heading, which may be empty.
    parts: Sequence[tuple[str, Sequence[RunStep]]]
    measures: Mapping[str, str]
    is_output: bool


class RunPages:
    """Builds the content of the site's page for each run."""

    def __init__(self, study: Study, catalogue: RunIndex) -> None:
        self._study, self._catalogue = study, catalogue
        self._mask: Callable[[str], str] = study.masking.typed()
        self._judges = defaultdict[str, list[ScoredRun]](list)
        for one in catalogue.found.scored:
            if one.is_output:
                self._judges[one.run.id].append(one)

    def page(self, one: ScoredRun) -> RunPage:
        study, catalogue, run = self._study, self._catalogue, one.run
        play = driver.replay(study, run.id)
        items = {item.key: item for item in study.items.of_run(run.id) if item.whole}
        lines = play.game.account(play.state)
        last = next((line.text for line in reversed(lines) if line.text in items), None)
        notes = caveats(run)
        if one.is_rejudged and one.score and not one.is_output:
            notes.append(_REJUDGED)
        if run.id in catalogue.sealed:
            notes.append(_SEALED)
        failures = catalogue.failures(one)
        if any(each.by_panel for each in failures):
            notes.append(_BY_PANEL if one.is_output else f"{_BY_PANEL} {_AS_PLAYED}")
        faults = [fault(each) for each in failures]
        if run.id in catalogue.sealed:
            faults = [BreachRow(each.rule, each.left_out, "", "") for each in failures]
        fatal = [each.words for each in faults if each.words and each.mark not in get_args(StandIn)]
        steps = (
            (line.part, self._step(one, line, items.get(line.text or ""), fatal, line.text == last))
            for line in lines
        )
        values = ((m, one.measures.get(m.name)) for m in play.game.reported)
        return RunPage(
            entry=catalogue.entry(one),
            played=days_played([one])[0],
            notes=notes,
            faults=list(dict.fromkeys(faults)),
            parts=[(part, [s for _, s in own]) for part, own in groupby(steps, lambda p: p[0])],
            measures={m.label: measure_value(m, value) for m, value in values if value is not None},
            is_output=one.is_output,
        )

    def _step(
        self,
        one: ScoredRun,
        line: Line,
        item: StoredItem | None,
        fatal: Sequence[str],
        is_last: bool,
    ) -> RunStep:
        """Build one step of a transcript. `fatal` has the words to highlight as breaking a rule."""
        judge, answers = self._answers(one, item) if item else ("", [])
        # A mask keeps each character's place, so the judge's quotes still fit.
        words, body = self._mask(line.words), self._mask(item.body) if item else ""
        bounds: Bounds = {}
        if is_last and one.run.id not in self._catalogue.sealed:
            bounds = self._catalogue.found.panel.reading(one.run.id).bounds
        quotes = [(q.label, a.quote) for q, a in answers if a.quote and words == body]
        places = ((words.find(each), each) for each in fatal if is_last and each in words)
        quotes += [("Broke a rule", (at, at + len(each))) for at, each in places]
        readings = {judge: answers}
        for other in self._judges.get(one.run.id, []):
            if item and other.judge != judge:
                readings.update([self._answers(other, item)])
        return RunStep(
            title="The output" if one.is_output else self._mask(line.title),
            pieces=list(_pieces(words, quotes)),
            notes={label: self._mask(note) for label, note in line.notes.items() if note},
            source=self._mask(item.source) if item else "",
            scores={
                self._catalogue.rename(judge_label(name)): [
                    self._score(name, q, answer, body, bounds.get(q.id)) for q, answer in own
                ]
                for name, own in readings.items()
                if own
            },
            is_text=item is not None,
            is_last=is_last,
        )

    def _answers(
        self, one: ScoredRun, item: StoredItem
    ) -> tuple[str, list[tuple[Question, Answer]]]:
        """Give the answers of the league's judge, or where it has none, of the judge in play."""
        snapshots, run = self._study.snapshots, one.run
        rubric_ids = snapshots.rubric_ids(run.scenario)
        for judge, number in ((one.judge, one.rubric_number), (run.terms.judge, run.rubric_number)):
            rubric = snapshots.rubric(rubric_ids[number - 1])
            asked = item.as_item(rubric, rubric.questions)
            if judge and (answers := self._study.ratings.answers(Asking(judge), asked)):
                return judge, [(rubric.questions[q], answer) for q, answer in answers.items()]
        return "", []

    def _score(
        self, judge: str, question: Question, answer: Answer, body: str, bounds: Span | None
    ) -> ScoreRow:
        """Build a row for a judge's answer. `bounds` are the levels that the panel leaves open."""
        level, _, reason = answer_label(question, answer).partition("\n")
        # Guidance may hold examples from anyone's draft, and the judge may repeat them.
        if guides_in(judge) and self._catalogue.discretion.private.are_in(reason):
            reason = ""
        low, high = bounds or (0, question.top)
        low = max(low, question.numbers[0])
        panel = level_label(question, low) if low == high else f"From {low} to {high}"
        return ScoreRow(
            question=question.label,
            level=level,
            reason=self._mask(reason),
            quote=body[slice(*answer.quote)] if answer.quote else "",
            panel=panel if high - low < len(question.levels) - 1 else "",
            overruled=answer.value is not None and not low <= answer.value <= high,
        )


def _pieces(words: str, quotes: Sequence[tuple[str, Span]]) -> Iterator[Piece]:
    """Cut a text wherever a quote starts or ends. Quotes may overlap."""
    edges = sorted({0, len(words), *(edge for _, span in quotes for edge in span)})
    for start, stop in pairwise(edges):
        inside = any(first <= start and stop <= last for _, (first, last) in quotes)
        yield Piece(words[start:stop], inside, [name for name, span in quotes if span[1] == stop])
