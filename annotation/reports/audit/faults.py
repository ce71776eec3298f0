"""Where a judge errs: the questions that it misread, and the wording."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from annotation.analysis.panel import Panel
from annotation.core.rubric import Question, Rubric
from annotation.rating.audit.settling import Case, to_blame
from annotation.rating.blinding import shown_of
from annotation.rating.passages import cut, topics_of, without_number
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.people import PERSON, kind_of

#: Of each fault.
_EXAMPLES = 3
_LONGEST = 300

Direction = Literal["high", "low"]


@dataclass(frozen=True)
class Slip:
    run: str
    judged: int
    #: The nearest level that the panel allows.
    panel: int
    #: As raters read it.
    wording: str


@dataclass(frozen=True)
class Fault:
    """The runs that a judge got wrong by scoring one question too high, or too low."""

    question: Question
    direction: Direction
    runs: int
    examples: Sequence[Slip]


def faults_of(
    study: Study, panel: Panel, judge: str, wrong: Mapping[str, Mapping[str, int]]
) -> list[Fault]:
    slips: dict[tuple[str, Direction], list[tuple[Case, int, int]]] = defaultdict(list)
    for run, values in wrong.items():
        case, reading = panel.read[run]
        for name, level in to_blame(case, reading, values):
            slips[name, "high" if values[name] > level else "low"].append(
                (case, values[name], level)
            )
    found = []
    right = (
        c.item for run, (c, r) in panel.read.items() if r.outcome is not None and run not in wrong
    )
    elsewhere = _passage_counts(study, right if slips else ())
    for (name, direction), own in sorted(slips.items(), key=lambda one: -len(one[1])):
        examples: dict[str, Slip] = {}
        here = _passage_counts(study, (case.item for case, _, _ in own))
        telling = Counter({words: n for words, n in here.items() if words not in elsewhere})
        for case, judged, level in own[: 4 * _EXAMPLES]:
            stored = study.items.get(case.item)
            rubric = study.snapshots.scenario(
                study.items.scenario_of(stored.text_id)
            ).scenario.rubric
            # A judge that scored too low may have quoted the wrong words altogether.
            words = _quoted(study, stored, name, judge if direction == "high" else None)
            words = words or likeliest(stored, rubric, name, telling)
            words = " ".join(words.split())
            words = words if len(words) <= _LONGEST else f"{words[:_LONGEST]}…"
            examples.setdefault(words, Slip(case.run, judged, level, words))
        slipped = list(examples.values())[:_EXAMPLES]
        found.append(Fault(rubric.questions[name], direction, len(own), slipped))
    return found


def _quoted(study: Study, stored: StoredItem, name: str, judge: str | None) -> str | None:
    """By this judge, or else by a rater."""
    wordings = {one.hash for one in study.snapshots.questions() if one.id == name}
    quotes = {
        one.asking.rater: one.answer.quote
        for one in study.ratings.of_items([stored.id])
        if one.question in wordings and one.answer.quote
    }
    marked = next((span for rater, span in quotes.items() if kind_of(rater) == PERSON), None)
    shown, span = shown_of(stored), quotes.get(judge or "") or marked
    return shown.text[slice(*shown.from_original(span))] if span else None


def likeliest(
    stored: StoredItem, rubric: Rubric, name: str, telling: Counter[str] | None = None
) -> str:
    """The passage that is most on the scale, or that only the misjudged texts share; else all."""
    merits = {
        words: (topics_of(words, rubric)[name], telling[words] if telling else 0)
        for words in _passages(stored)
    }
    best = [words for words, merit in merits.items() if merit == max(merits.values())]
    return best[0] if len(best) == 1 or merits[best[0]][0] else shown_of(stored).text


def _passage_counts(study: Study, items: Iterable[str]) -> Counter[str]:
    return Counter(words for one in study.items.several(items).values() for words in _passages(one))


def _passages(stored: StoredItem) -> list[str]:
    text = shown_of(stored).text
    return [without_number(text[slice(*span)]) for span in cut(text)] or [text]
