"""List the texts and passages that a rating round could ask about, and sample from them."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal

from annotation.core.data import content_hash
from annotation.core.prose import Span
from annotation.core.rubric import Rubric, Sampled
from annotation.play import driver
from annotation.play.scoring import as_played
from annotation.rating.passages import cut, is_heading, topics_of, without_number
from annotation.rating.review import Blinded, blinded
from annotation.rating.timing import BLOCK, expected_seconds, to_read
from annotation.scenarios import Loaded
from annotation.stats.sampling import draw, probabilities
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.runs import Run

Method = Literal["audit", "random", "stratified", "decisive"]

#: How much likelier a decisive passage is to be drawn than another.
_DECISIVE_WEIGHT = 8.0


@dataclass(frozen=True)
class JudgedText:
    """A whole text, with what the judges made of it."""

    blinded: Blinded
    final: bool
    #: The first judge's value for each question.
    levels: Mapping[str, int]
    quotes: Mapping[str, Sequence[Span]]
    #: The questions on which judges or their samples differ, and those where one level more or
    #: less would change how the run ends.
    disputed: Collection[str]
    pivotal: Collection[str]
    #: The questions that its game does not ask of this text.
    barred: Collection[str] = ()
    #: The values that its run was played under, and all that any judge or sample gave.
    played: Mapping[str, int] = field(default_factory=dict)
    values: Mapping[str, Collection[int]] = field(default_factory=dict)
    #: Its run fails whatever the text scores.
    moot: bool = False
    #: No passage is cut from it.
    only_whole: bool = False
    #: Its share of the time that it takes to read what it answers.
    source_seconds: float = 0.0

    def seconds(self, questions: int) -> float:
        """Say how long the whole text should take, with so many questions."""
        return expected_seconds(self.stored.body, questions) + self.source_seconds

    @property
    def stored(self) -> StoredItem:
        return self.blinded.stored


@dataclass(frozen=True)
class Candidate:
    """A whole text or a passage that a round could draw, with the questions to ask of it."""

    source: JudgedText
    span: Span
    questions: tuple[str, ...]
    seconds: float
    #: Where it is known: a hash of all that could bear on the answers.
    key: str = ""

    @property
    def decisive(self) -> bool:
        """Whether judges differ on any of its questions, or one could change the run's outcome."""
        return any(q in self.source.disputed or q in self.source.pivotal for q in self.questions)


def sources(
    study: Study, loaded: Loaded, runs: Sequence[Run], imported: Sequence[StoredItem]
) -> list[JudgedText]:
    """Gather the blinded texts of these runs and imports, each with its judges' answers."""
    texts: list[tuple[StoredItem, bool, Collection[str]]] = [(item, True, ()) for item in imported]
    barred: dict[str, set[str]] = {}
    played: dict[str, Mapping[str, int]] = {}
    scores = driver.scores_of(study, [as_played(run) for run in runs])
    kept = {(i.run, i.key): i for i in study.items.of_scenario(loaded.scenario.name) if i.whole}
    for run in runs:
        written = scores[as_played(run)]["texts"]
        if any((run.id, key) not in kept for key in written):
            play = driver.replay(study, run.id)
            for text in play.game.texts(play.state):
                kept[run.id, text.key] = driver.keep_item(study, play, text)
        for key, one in written.items():
            texts.append((stored := kept[run.id, key], one["final"], one["pivotal"]))
            played[stored.id] = scores[as_played(run)]["ratings"].get(key, {})
            barred[stored.id] = set(loaded.scenario.rubric.askable(stored.facts, drawn=True)) - {
                *one["questions"]
            }
    ids = {question.hash: question.id for question in study.snapshots.questions()}
    blind = blinded(study, loaded, [stored for stored, _, _ in texts])
    found = (
        _source(text, final, pivotal, ids)
        for text, (_, final, pivotal) in zip(blind, texts, strict=True)
    )
    moot = {run.id for run in runs if scores[as_played(run)]["fails_regardless"]}
    answering = Counter(stored.source for stored, _, _ in texts)
    return [
        replace(
            one,
            only_whole=loaded.game.rates_wholes and bool(one.stored.run or one.stored.source),
            source_seconds=to_read(one.stored.source) / min(BLOCK, answering[one.stored.source]),
            barred=barred.get(one.stored.id, ()),
            played=played.get(one.stored.id, {}),
            moot=one.stored.run in moot,
        )
        for one in found
    ]


def wholes(
    found: Sequence[JudgedText], rubric: Rubric, questions: Collection[str]
) -> list[Candidate]:
    """Make a candidate item of each final text that can be asked any of these questions."""
    candidates = []
    for source in (source for source in found if source.final):
        askable = rubric.askable(source.stored.facts, optional=True, drawn=True)
        asked = tuple(q for q in askable if q in questions and q not in source.barred)
        seconds = source.seconds(len(asked))
        if asked:
            candidates.append(Candidate(source, (0, len(source.stored.body)), asked, seconds))
    return candidates


def passages(
    found: Sequence[JudgedText], rubric: Rubric, questions: Collection[str]
) -> list[Candidate]:
    """List the distinct passages that can be asked any of these questions, as candidate items.

    A paragraph that a run kept from draft to draft is here once, in its last draft. So are the same
    words in several texts, if all else that bears on their questions is the same.
    """
    latest = {
        (source.stored.run or source.stored.id, words): candidate
        for source in found
        for words, candidate in _passages(source, rubric, questions)
    }
    return list({one.key: one for one in latest.values() if one}.values())


def passage_on(source: JudgedText, rubric: Rubric, scale: str) -> Candidate | None:
    """Return the passage that a judge quoted for a scale, or else the one most about it, if any."""
    pieces = _cut_up(source, rubric)
    best = max(pieces, key=lambda one: (scale in one.quoted, one.topics[scale]), default=None)
    if best and len(pieces) > 1 and scale in rubric.scale_ids and scale in best.bearing:
        return _candidate(source, pieces, best, (scale,))
    return None


def pivots(found: Sequence[JudgedText]) -> Counter[str]:
    """Count, by question, the texts on which one level more or less would change the outcome."""
    return Counter(question for source in found for question in source.pivotal)


@dataclass(frozen=True)
class _Piece:
    """One passage of a text, with the scales whose topics it touches."""

    span: Span
    words: str
    topics: Counter[str]
    #: The questions that a judge quoted it for.
    quoted: set[str]

    @property
    def bearing(self) -> set[str]:
        """The questions whose topics the passage touches, or that a judge quoted it for."""
        return self.quoted.union(self.topics)

    @property
    def subject(self) -> str | None:
        """The scale whose topics the passage touches more than any other's, if there is one."""
        (first, most), (_, runner_up) = [*self.topics.most_common(2), (None, 0), (None, 0)][:2]
        return first if most > runner_up else None


def _cut_up(source: JudgedText, rubric: Rubric) -> list[_Piece]:
    """Split a blinded text into passages, leaving out the headings that no judge quoted."""
    if source.only_whole:
        return []
    shown, pieces = source.blinded.shown, []
    for span in cut(shown.text):
        words, (start, stop) = shown.text[slice(*span)], shown.to_original(span)
        quoted = {
            question
            for question, quotes in source.quotes.items()
            if any(first < stop and start < last for first, last in quotes)
        }
        pieces.append(_Piece((start, stop), words, topics_of(words, rubric), quoted))
    # A heading is asked nothing, unless a judge's score rests on it.
    return [one for one in pieces if one.quoted or not is_heading(one.words)] or pieces


def _candidate(
    source: JudgedText, pieces: Sequence[_Piece], piece: _Piece, asked: tuple[str, ...]
) -> Candidate:
    context = [without_number(one.words) for one in pieces if one.bearing.intersection(asked)]
    key = content_hash([without_number(piece.words), asked, source.stored.facts, context])
    return Candidate(source, piece.span, asked, expected_seconds(piece.words, len(asked)), key)


def _passages(
    source: JudgedText, rubric: Rubric, questions: Collection[str]
) -> Iterator[tuple[str, Candidate | None]]:
    """Yield each passage's words with its candidate item, or with None if it is asked nothing.

    A scale is asked of a passage that is mainly about it, says most on it, or was quoted for it. A
    flag is about the whole draft, so no passage is asked one.
    """
    pieces = _cut_up(source, rubric)
    scales = [q for q in rubric.scale_ids if q in questions and q not in source.barred]
    leading = {q: max(pieces, key=lambda one: one.topics[q], default=None) for q in scales}
    for one in pieces:
        asked = tuple(
            q
            for q in scales
            if q in one.quoted or q == one.subject or (one is leading[q] and one.topics[q])
        )
        # A final draft of one passage is the same item as that draft whole.
        wanted = asked and not (source.final and one.words == source.blinded.shown.text.strip())
        yield without_number(one.words), _candidate(source, pieces, one, asked) if wanted else None


def _source(
    text: Blinded, final: bool, pivotal: Collection[str], ids: Mapping[str, str]
) -> JudgedText:
    """Summarise the judges' levels, quotes and disagreements on one whole text."""
    levels: dict[str, int] = {}
    quotes: dict[str, list[Span]] = defaultdict(list)
    values: dict[str, set[int]] = defaultdict(set)
    for rating in (rating for rating in text.ratings if rating.item == text.stored.id):
        question, answer = ids[rating.question], rating.answer
        if answer.value is not None:
            levels.setdefault(question, answer.value)
        if answer.quote:
            quotes[question].append(answer.quote)
        given = [s.value for s in answer.samples] if isinstance(answer, Sampled) else [answer.value]
        values[rating.question].update(value for value in given if value is not None)
    disputed = {ids[wording] for wording, given in values.items() if len(given) > 1}
    by_id: dict[str, set[int]] = defaultdict(set)
    for wording, given_to in values.items():
        by_id[ids[wording]] |= given_to
    return JudgedText(text, final, levels, quotes, disputed, pivotal, values=by_id)


@dataclass(frozen=True)
class SampledItem:
    """A drawn item, with its inclusion probability, stratum and sampling weight."""

    candidate: Candidate
    #: None in an audit, where it depends on how far the panel gets.
    probability: float | None
    stratum: str
    #: The probability that a draw at random would have given it, over the one that it had.
    weight: float = 1.0


def draw_evenly(
    candidates: Sequence[Candidate], size: int, luck: random.Random
) -> list[SampledItem]:
    """Draw with equal probabilities: whole sources if they have any, or else across players."""
    chances = probabilities([1.0] * len(candidates), size)
    if any(one.source.stored.source for one in candidates):
        groups = defaultdict(list)
        for one in luck.sample(candidates, len(candidates)):
            groups[one.source.stored.source or one.source.stored.id].append(one)
        ring = [one for own in luck.sample(list(groups.values()), len(groups)) for one in own]
        start = luck.randrange(len(ring))
        return [SampledItem(one, chances[0], "") for one in (ring + ring)[start : start + size]]
    players = [candidate.source.stored.author or "" for candidate in candidates]
    return [SampledItem(candidates[n], chances[n], "") for n in draw(chances, players, luck)]


def draw_passages(
    candidates: Sequence[Candidate],
    method: Method,
    seconds: float,
    wanted: Mapping[str, float],
    most: int,
    luck: random.Random,
) -> list[SampledItem]:
    """Sample passages to fill `seconds` of rating, by the given method.

    `wanted` is how many more items each question needs for a verdict, the weightiest first. Each
    passage belongs to the group of its rarest question. Sizes are settled before anything is drawn,
    so the probabilities are exact.
    """
    frequency = Counter(question for candidate in candidates for question in candidate.questions)
    groups: dict[str, list[Candidate]] = {question: [] for question in wanted}
    for candidate in candidates:
        groups[min(candidate.questions, key=frequency.__getitem__)].append(candidate)
    groups = {question: group for question, group in groups.items() if group}
    drawn = []
    for question, size in _Allotment(groups, wanted, seconds, most).sizes().items():
        group = groups[question]
        strata = [_stratum(candidate, question, method) for candidate in group]
        counts = Counter(strata)
        if method == "stratified":
            weights = [1 / counts[stratum] for stratum in strata]
        else:
            weights = [
                _DECISIVE_WEIGHT if method == "decisive" and c.decisive else 1.0 for c in group
            ]
        chances = probabilities(weights, size)
        drawn += [
            SampledItem(group[n], chances[n], strata[n], round(size / len(group) / chances[n], 12))
            for n in draw(chances, strata, luck)
        ]
    return drawn


def _stratum(candidate: Candidate, question: str, method: Method) -> str:
    source = candidate.source
    if method == "stratified":
        level = source.levels.get(question, "unjudged")
        return f"{question}; {source.stored.author or 'imported'}; {level}"
    return f"{question}; decisive" if method == "decisive" and candidate.decisive else question


class _Allotment:
    """The division of a round's time and items among the questions' groups of passages."""

    def __init__(
        self,
        groups: Mapping[str, Sequence[Candidate]],
        wanted: Mapping[str, float],
        seconds: float,
        most: int,
    ) -> None:
        self._groups, self._short = groups, dict(wanted)
        self._seconds, self._most = seconds, most
        self._sizes = dict.fromkeys(groups, 0)
        self._cost = {name: fmean(c.seconds for c in group) for name, group in groups.items()}
        self._covers = {
            name: Counter(q for c in group for q in c.questions) for name, group in groups.items()
        }

    def sizes(self) -> dict[str, int]:
        if not any(self._fits(name, 1) for name in self._groups):
            return {}
        # One from each, or some passages could never be drawn and no weight would make up for them.
        for name in self._groups:
            self._add(name, 1)
        # Then whole verdicts, one question at a time: two thirds of one is worth little.
        for name in self._groups:
            if (more := math.ceil(self._short[name])) > 0 and self._fits(name, more):
                self._add(name, more)
        while room := [name for name in self._groups if self._fits(name, 1)]:
            self._add(max(room, key=self._short.__getitem__), 1)
        return self._sizes

    def _fits(self, name: str, more: int) -> bool:
        return (
            self._sizes[name] + more <= len(self._groups[name])
            and more * self._cost[name] <= self._seconds
            and sum(self._sizes.values()) + more <= self._most
        )

    def _add(self, name: str, more: int) -> None:
        self._sizes[name] += more
        self._seconds -= more * self._cost[name]
        for question, count in self._covers[name].items():
            self._short[question] -= more * count / len(self._groups[name])
