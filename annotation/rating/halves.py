"""The panel's ratings in two halves: one to learn a judge's guidance from, and one to test it on.

A run gets its half when a round that could draw it opens, and shares it with its near-duplicates.
An output that has a source shares its half with the other outputs of that source instead.
Nobody's answers have a say in which, or the sealed half would be no fair sample.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median_high, median_low

from scipy.cluster.hierarchy import DisjointSet

from annotation.core.base import Settles
from annotation.core.data import content_hash
from annotation.core.rubric import Answer, Item, Question, Rubric
from annotation.llm.guidance import plain_words
from annotation.play import driver
from annotation.play.scoring import as_played
from annotation.rating.audit.settling import Case, Reading
from annotation.rating.audit.stored import readings, samples
from annotation.rating.deciding import rules
from annotation.rating.duplicates import duplicates
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.people import PERSON, kind_of

#: A judge's, by item and question id.
Answers = Mapping[tuple[str, str], Answer]


@dataclass(frozen=True)
class Label:
    """The panel's answers to one question on one item, as ground truth for a judge."""

    item: StoredItem
    question: Question
    #: Each has a value.
    answers: Sequence[Answer]

    @property
    def key(self) -> tuple[str, str]:
        return self.item.id, self.question.id

    @cached_property
    def span(self) -> tuple[int, int]:
        """The low and the high median of the panel's answers, which differ only in a tie."""
        values = [answer.value or 0 for answer in self.answers]
        return median_low(values), median_high(values)

    def allows(self, value: int | None) -> bool:
        """Say whether a value agrees with the panel, by lying within its medians."""
        return value is not None and self.span[0] <= value <= self.span[1]


@dataclass(frozen=True)
class PanelLabels:
    """The panel's labels and settled runs for one scenario: all of them, or one half."""

    rubric: Rubric
    labels: Sequence[Label]
    #: The runs whose outcome it has settled, in the order drawn.
    settled: Sequence[tuple[Case, Reading]]
    #: By id, those of the labels and the settled runs' final texts.
    items: Mapping[str, StoredItem]
    #: By run or item: a name that it shares with all that form one cluster with it in a test.
    groups: Mapping[str, str]
    #: By text: a name that it shares with its near-duplicates.
    alike: Mapping[str, str]
    #: How each version of the scenario gets from scores to a vote.
    rules: Sequence[Settles]

    def where(self, keeps: Callable[[StoredItem], bool]) -> "PanelLabels":
        """Return the ratings of only the items that pass a test."""
        items = {key: item for key, item in self.items.items() if keeps(item)}
        labels = [one for one in self.labels if one.item.id in items]
        settled = [pair for pair in self.settled if pair[0].item in items]
        return replace(self, labels=labels, settled=settled, items=items)

    def only(self, items: Collection[str]) -> "PanelLabels":
        return self.where(lambda item: item.id in items)

    @cached_property
    def needed(self) -> dict[str, list[str]]:
        """By item, the questions on which a judge can be compared with the panel."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for case, _ in self.settled:
            found[case.item] |= dict.fromkeys(case.questions)
        for label in self.labels:
            found[label.item.id][label.question.id] = None
        return {item: list(questions) for item, questions in found.items()}

    @property
    def runs_read(self) -> set[str]:
        """The runs that the panel has settled or, with no outcome to settle, has rated."""
        if self.rules:
            return {case.run for case, _ in self.settled}
        return {item.run for item in self.items.values() if item.run}

    def needs(self, key: tuple[str, str]) -> bool:
        """Say whether a judge's answer to this (item, question) can be checked by the panel's."""
        return key[1] in self.needed.get(key[0], ())

    def unanswered(self, before: Answers, after: Answers) -> set[tuple[str, str]]:
        """Return the checkable (item, question) keys that `before` answers and `after` does not."""
        return set(filter(self.needs, before.keys() - after.keys()))

    def to_read(self, given: Answers) -> list[Item]:
        """List the items that a judge has yet to answer. A whole text is asked all, as in play."""
        found = []
        for key, needed in self.needed.items():
            if any((key, question) not in given for question in needed):
                item = self.items[key]
                asked = {*needed, *(self.rubric.askable(item.facts) if item.whole else ())}
                found.append(
                    item.as_item(self.rubric, (q for q in self.rubric.questions if q in asked))
                )
        return found

    def outcomes(self, given: Answers) -> dict[str, bool]:
        """Return whether a judge's answers pass each settled run that they cover in full."""
        return {
            case.run: case.outcome(values_of(case, given))
            for case, _ in self.settled
            if all((case.item, question) in given for question in case.questions)
        }

    @cached_property
    def digest(self) -> str:
        """A hash of the panel's labels and outcomes, which changes whenever they do."""
        labels = sorted([*one.key, one.question.hash, *one.span] for one in self.labels)
        return content_hash([labels, sorted((c.run, r.outcome) for c, r in self.settled)])


def values_of(case: Case, given: Answers) -> dict[str, int]:
    """Return a judge's value for each of a run's deciding questions."""
    return {question: given[case.item, question].value or 0 for question in case.questions}


def answers_by(
    study: Study, ratings: PanelLabels, *, independent: bool = False
) -> Mapping[str, Answers]:
    """Return each judge's answers on these items, under the rubric's present wording.

    Answers that a judge gave while being tuned only fill gaps, and `independent` leaves them out.
    """
    names = {question.hash: name for name, question in ratings.rubric.questions.items()}
    found: dict[str, dict[tuple[str, str], Answer]] = defaultdict(dict)
    for one in study.ratings.of_items(ratings.items):
        rater, purpose = one.asking.rater, one.asking.purpose
        if one.question in names and one.answer.value is not None and kind_of(rater) != PERSON:
            key = one.item, names[one.question]
            if purpose == "independent" or not (independent or key in found[rater]):
                found[rater][key] = one.answer
    return dict(found)


def panel_ratings(study: Study, loaded: Loaded) -> PanelLabels:
    """Load the panel's labels and settled runs for a scenario, without raters who are set aside."""
    name = loaded.scenario.name
    rubric = study.proposals.in_force(name, loaded.scenario.rubric)
    drawn = samples(study)
    aside = {rater for one in drawn for rater in one.audit.set_aside}
    given = [one for one in study.ratings.by_panel() if one.asking.rater not in aside]
    given = [one for one in given if one.answer.value is not None]
    rated = {one.item for one in given}
    read = readings(drawn)
    order = dict.fromkeys(case.run for one in drawn for case in one.audit.cases)
    cases = [(c, r) for c, r in map(read.__getitem__, order) if {*c.items, r.source} & rated]
    items = study.items.several([*rated, *(case.item for case, _ in cases)], name)
    items = {key: items[key] for key in sorted(items) if items[key].origin in {"run", "import"}}
    questions = {question.hash: question for question in rubric.questions.values()}
    answers = defaultdict(list)
    for one in given:
        if one.item in items and one.question in questions:
            answers[one.item, one.question].append(one.answer)
    labels = [Label(items[item], questions[q], own) for (item, q), own in answers.items()]
    cases = [one for one in cases if one[0].item in items]
    return ratings_of(rules(study, loaded), rubric, items, labels, cases)


def ratings_of(
    settles: Sequence[Settles],
    rubric: Rubric,
    items: Mapping[str, StoredItem],
    labels: Sequence[Label],
    read: Sequence[tuple[Case, Reading]],
) -> PanelLabels:
    """Group the panel's labels and the runs that it has read into clusters.

    Items and runs are one cluster if they share a run, a source, nearly all of a text, or the
    passage that they rest on. A run that was read whole rests on no passage.
    """
    bodies = {item.text_id: item.body for item in items.values()}
    alike, rated = joined(bodies, duplicates(bodies)), {one.item.id for one in labels}
    rests_on = {c.run: {c.item} if c.item in rated else {c.item, r.source} for c, r in read}
    idle = {item for case, _ in read for item in case.items}.difference(*rests_on.values())
    links = [(run, item) for run, own in rests_on.items() for item in own if item in items]
    for key, item in items.items():
        links += [(key, item.run or item.text_id), (key, f" text {alike[item.text_id]}")]
        if item.source:
            links.append((key, f" source {source_of(item)}"))
        if key not in idle:
            links.append((key, f" words {wording(item)}"))
    groups = joined((name for link in links for name in link), links)
    settled = [
        (case, reading)
        for case, reading in read
        if reading.outcome is not None and set(case.questions) <= rubric.questions.keys()
    ]
    return PanelLabels(rubric, labels, settled, items, groups, alike, settles)


def joined(names: Iterable[str], links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map each name to a representative of its connected component, given these links."""
    sets = DisjointSet(names)
    for link in links:
        sets.merge(*link)
    return {name: sets[name] for name in sets}


def wording(item: StoredItem) -> str:
    """Return an item's words in normalised form, for matching identical items."""
    return plain_words(item.body[item.start : item.stop])


def source_of(item: StoredItem) -> str:
    """Give a name that an item shares with those of its source, however that is spaced."""
    return content_hash(item.source.split()) if item.source else ""


def prepare_halves(
    study: Study, scenario: str, runs: Collection[str], drawn: Collection[str] = ()
) -> Callable[[], int]:
    """Prepare to split these runs' texts into open and sealed halves, outside the write lock.

    Call what this returns in a transaction. It gives a half to each text that has none, and says
    how many did. No text ever moves: a new one follows its run and its near-duplicates,
    or its source. Like answers to different sources join nothing, or one stock refusal would tie
    every source to every other.

    `drawn` names any other texts that are put to the panel, such as imported ones and early drafts.
    An early draft that nobody rates has no say in the grouping, since many runs begin alike.
    """
    runs, drawn, known = set(runs), set(drawn), study.halves.sealed()
    texts = {item.text_id: item for item in study.items.of_scenario(scenario)}
    runs |= {run for text in drawn & texts.keys() if (run := texts[text].run)}
    wanted = {text for text, item in texts.items() if item.run in runs or text in drawn}
    if wanted <= known.keys():
        return lambda: 0
    texts = {text: item for text, item in texts.items() if text in wanted or text in known}
    asked = drawn | study.halves.put_to_panel() | _finals(study, texts.values())
    bodies = {text: item.body for text, item in texts.items() if text in asked and not item.source}
    links = list(duplicates(bodies, apart=known))
    firsts: dict[str, str] = {}
    for text, item in texts.items():
        links.append((firsts.setdefault(source_of(item) or item.run or text, text), text))
    group_of, groups = joined(texts, links), defaultdict[str, set[str]](set)
    # In the order of their words, so that the study's id alone decides the draw.
    for text in sorted(
        texts, key=lambda text: (text not in asked, texts[text].body, texts[text].source)
    ):
        groups[group_of[text]].add(text)
    rated = study.halves.rated()

    def store() -> int:
        sealed = study.halves.sealed()
        luck = random.Random(f"{study.id} {len(sealed)}")  # noqa: S311
        fresh = assign(list(groups.values()), sealed, luck)
        study.halves.add(fresh)
        # What the panel rated before it had a half could be read with its answers.
        study.halves.note_seen(text for text in rated if fresh.get(text))
        return len(fresh)

    return store


def _finals(study: Study, texts: Collection[StoredItem]) -> set[str]:
    """Give the ids of those texts that stand by themselves, or are a run's last draft."""
    runs = {item.run for item in texts}
    played = [as_played(run) for run in study.runs.all() if run.id in runs and run.finished_at]
    finals = {
        (scoring.run, key)
        for scoring, score in driver.scores_of(study, played).items()
        for key, text in score["texts"].items()
        if text["final"]
    }
    return {item.text_id for item in texts if not item.run or (item.run, item.key) in finals}


def assign_missing_halves(study: Study, loaded: Loaded) -> int:
    """Assign a half to each rated or audited text that has none, and return how many got one.

    Those are texts whose ratings were imported, and the rounds of an earlier release.
    """
    runs = {run for one in study.rounds.all() if one.staffing.audit for run in one.staffing.frame}
    store = prepare_halves(study, loaded.scenario.name, runs, study.halves.put_to_panel())
    with study.writing():
        return store()


def assign(
    groups: Sequence[set[str]], sealed: Mapping[str, bool], luck: random.Random
) -> dict[str, bool]:
    """Return whether each new text is sealed, adding groups to the smaller half, largest first.

    A text that is like one in each half is sealed, so that nothing quotes it. A lone group is open,
    since there is nothing to learn guidance from otherwise.
    """
    sizes = Counter(sealed[text] for group in groups for text in group if text in sealed)
    fresh: dict[str, bool] = {}
    shuffled = luck.sample(groups, len(groups))
    for group in sorted(shuffled, key=len, reverse=True):
        had = {sealed[text] for text in group if text in sealed}
        smaller = luck.random() < 0.5 if sizes[True] == sizes[False] else sizes[True] < sizes[False]
        half = any(had) if had else smaller and len(groups) > 1
        fresh |= dict.fromkeys(new := group - sealed.keys(), half)
        sizes[half] += len(new)
    return fresh


def halves_of(
    everything: PanelLabels, sealed: Mapping[str, bool]
) -> tuple[PanelLabels, PanelLabels]:
    """Split ratings into the open half, and what of the sealed half the open one does not leak.

    It leaks a wording that was rated in both, a near-duplicate of one of its texts, another output
    of one of its sources, and a run that was settled by one of its passages alone.
    """
    open_ = everything.where(lambda item: sealed.get(item.text_id) is False)
    wordings = {wording(item) for item in open_.items.values()}
    texts = {everything.alike[item.text_id] for item in open_.items.values()}
    sources = {source_of(item) for item in open_.items.values() if item.source}
    borrowed = {case.item for case, read in everything.settled if read.source in open_.items}
    borrowed -= {label.item.id for label in everything.labels}
    return open_, everything.where(
        lambda item: (
            sealed.get(item.text_id) is True
            and wording(item) not in wordings
            and everything.alike[item.text_id] not in texts
            and source_of(item) not in sources
            and item.id not in borrowed
        )
    )


def halves(study: Study, loaded: Loaded) -> tuple[PanelLabels, PanelLabels]:
    """Load a scenario's panel ratings as the open (development) and sealed (held-out) halves."""
    return halves_of(panel_ratings(study, loaded), study.halves.sealed())
