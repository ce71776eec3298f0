"""Where a judge differs from the panel, and what other guidance makes of the same items."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.core.rubric import Answer, Rubric, Sampled
from annotation.llm.guidance import Guide, phrases_of, plain_words, stands_in
from annotation.rating.audit.settling import to_blame
from annotation.rating.blinding import shown_of
from annotation.rating.halves import Answers, Label, PanelLabels, values_of, wording
from annotation.rating.passages import cut, topics_of, without_number
from annotation.rating.stakes import stakes_of
from annotation.stats.paired import Gain, allowance, gain


@dataclass(frozen=True)
class Disagreement:
    """A judge's answer to one question on one item, set against the panel's label."""

    label: Label
    judged: Answer
    #: The runs that the judge got wrong by this.
    outcomes: int
    rubric: Rubric

    @property
    def level(self) -> int:
        """The level that the panel allows which is nearest to the judge's answer."""
        return min(max(self.judged.value or 0, self.label.span[0]), self.label.span[1])

    @property
    def samples(self) -> list[int | None]:
        return (
            [one.value for one in self.judged.samples] if isinstance(self.judged, Sampled) else []
        )

    @property
    def wavers(self) -> bool:
        """Whether any of the judge's own samples agreed with the panel."""
        return any(map(self.label.allows, self.samples))

    @property
    def reasons(self) -> list[str]:
        """The comments of the raters whose answers match the panel's label."""
        agreeing = (one for one in self.label.answers if self.label.allows(one.value))
        return list(dict.fromkeys(one.comment for one in agreeing if one.comment))

    @cached_property
    def text(self) -> str:
        """The item's text as raters read it."""
        item = self.label.item
        shown = shown_of(item)
        return shown.text[slice(*shown.from_original((item.start, item.stop)))].strip()

    @cached_property
    def marked(self) -> str | None:
        """The passage that a rater marked, or that misled the judge, if that is known."""
        item = self.label.item
        if not item.whole:
            return without_number(self.text)
        quotes = [one.quote for one in self.label.answers if self.label.allows(one.value)]
        # A judge that scored too low may have quoted the wrong words altogether.
        quotes += [self.judged.quote] if (self.judged.value or 0) > self.level else []
        quote = next(filter(None, quotes), None)
        return (
            passage_at(shown_of(item).text, shown_of(item).from_original(quote)) if quote else None
        )

    @cached_property
    def words(self) -> str:
        """The words at issue: the marked passage, else those on the topic, else the whole text."""
        passages = (self.text[slice(*span)] for span in cut(self.text))
        touching = (one for one in passages if topics_of(one, self.rubric)[self.label.question.id])
        too_low = (self.judged.value or 0) < self.level
        return self.marked or (None if too_low else "\n\n".join(touching)) or self.text


def passage_at(text: str, span: tuple[int, int]) -> str:
    """Return the whole passages that a span touches, without a leading paragraph number."""
    touched = [one for one in cut(text) if one[0] < span[1] and span[0] < one[1]] or [span]
    return without_number(text[touched[0][0] : touched[-1][1]].strip())


def differences(ratings: PanelLabels, given: Answers) -> list[Disagreement]:
    """List a judge's disagreements with the panel, by outcomes spoilt and then by distance."""
    judged, costs = ratings.outcomes(given), Counter[tuple[str, str]]()
    for case, reading in ratings.settled:
        if judged.get(case.run, reading.outcome) != reading.outcome:
            costs.update((case.item, q) for q, _ in to_blame(case, reading, values_of(case, given)))
    found = [
        Disagreement(label, given[label.key], costs[label.key], ratings.rubric)
        for label in ratings.labels
        if label.key in given and not label.allows(given[label.key].value)
    ]
    return sorted(
        found, key=lambda d: (-d.outcomes, -abs((d.judged.value or 0) - d.level), d.label.key)
    )


@dataclass(frozen=True)
class PairedErrors:
    """Whether a judge was wrong before a revision and after, on each answer or outcome."""

    #: Each one's group, and whether each judge was wrong.
    rows: Sequence[tuple[str, bool, bool]]

    def count(self, before: bool, after: bool) -> int:
        """Count the rows on which the judge was wrong (True) or right, `before` and `after`."""
        return sum(row[1:] == (before, after) for row in self.rows)

    @property
    def mended(self) -> int:
        return self.count(before=True, after=False)

    @property
    def broken(self) -> int:
        return self.count(before=False, after=True)

    @property
    def still_wrong(self) -> int:
        return self.count(before=True, after=True)

    @property
    def net(self) -> int:
        return self.mended - self.broken

    def gain(self, test: int) -> Gain:
        """Test the net improvement by cluster, at the alpha for sealed test number `test`."""
        nets, sizes = Counter[str](), Counter[str]()
        for group, before, after in self.rows:
            nets[group] += before - after
            sizes[group] += 1
        return gain([(nets[group], n) for group, n in sizes.items()], allowance(test))


@dataclass(frozen=True)
class JudgeComparison:
    """A judge's errors before and after a revision: on answers, outcomes and decisive answers."""

    answers: PairedErrors
    outcomes: PairedErrors
    #: The answers that can change a vote. One is wrong only at a level that does.
    decisive: PairedErrors

    @property
    def is_better(self) -> bool:
        """Whether to keep the revision. Harmless answers only break a tie in decisive ones."""
        votes = self.decisive.net + self.outcomes.net
        return (votes or self.answers.net) > 0

    def is_gain(self, test: int) -> bool:
        """Say whether the answers that can change a vote show a gain, with outcomes no worse."""
        p = self.decisive.gain(test).p
        return p is not None and p <= allowance(test) and self.outcomes.net >= 0

    def is_worse(self, test: int) -> bool:
        """Say whether the answers that can change a vote show a loss, with outcomes no better."""
        p = self.decisive.gain(test).p_worse
        return p is not None and p <= allowance(test) and self.outcomes.net <= 0


def change(
    ratings: PanelLabels, before: Answers, after: Answers, apart: Collection[tuple[str, str]] = ()
) -> JudgeComparison:
    """Compare a judge's errors before and after a revision, on whatever it answered both times.

    Answers that are set `apart` are not compared, and stay as before in working out outcomes.
    """
    after = {**after, **{key: before[key] for key in apart if key in before}}
    answers = [
        (
            ratings.groups[one.item.id],
            not one.allows(before[one.key].value),
            not one.allows(after[one.key].value),
        )
        for one in ratings.labels
        if one.key in before and one.key in after and one.key not in apart
    ]
    first, second = ratings.outcomes(before), ratings.outcomes(after)
    outcomes = [
        (
            ratings.groups[case.run],
            first[case.run] != reading.outcome,
            second[case.run] != reading.outcome,
        )
        for case, reading in ratings.settled
        if case.run in first and case.run in second
    ]
    decisive = [
        (ratings.groups[key[0]], before[key].value in wrong, after[key].value in wrong)
        for key, wrong in stakes_of(ratings).items()
        if key in before and key in after and key not in apart
    ]
    return JudgeComparison(PairedErrors(answers), PairedErrors(outcomes), PairedErrors(decisive))


def by_rote(
    guides: Sequence[Guide], ratings: PanelLabels, before: Answers, after: Answers
) -> set[tuple[str, str]]:
    """Give the answers that a test leaves out, since guidance quotes their text.

    A question's stay in if guidance breaks more of them than it mends. A wrong precedent does its
    harm on the very texts that it quotes.
    """
    quoted, nets = quoted_by(guides, ratings), Counter[str]()
    for key, wrong in stakes_of(ratings).items():
        if key in quoted and key in before and key in after:
            nets[key[1]] += (before[key].value in wrong) - (after[key].value in wrong)
    return {key for key in quoted if nets[key[1]] >= 0}


def quoted_by(guides: Sequence[Guide], ratings: PanelLabels) -> set[tuple[str, str]]:
    """Return each item and question whose text guidance quotes at length, and so may give away."""
    texts = {key: plain_words(item.body) for key, item in ratings.items.items()}
    found = set()
    for question, one in (pair for guide in guides for pair in guide.questions.items()):
        precedents = {plain_words(precedent.words) for precedent in one.precedents}
        sentences = [words for words in precedents if phrases_of([words])]
        advised = phrases_of([one.advice])
        found |= {
            (key, question)
            for key, text in texts.items()
            if wording(ratings.items[key]) in precedents
            or any(stands_in(words, text) for words in sentences)
            or (advised and not advised.isdisjoint(phrases_of([text])))
        }
    return found
