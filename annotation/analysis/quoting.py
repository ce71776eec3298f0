"""Find the sentence that decided a text's level on a question, and what raters made of it.

A text takes the level of its strongest wording. So an answer on an item caps every sentence in the
item's span, but is the level of a sentence only if something points to that one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, get_args

from annotation.analysis.panel import Panel
from annotation.core.prose import Span, sentences_by_line
from annotation.core.rubric import Answer, Rubric
from annotation.rating.blinding import shown_of
from annotation.rating.passages import key_of, topics_of, without_number
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.people import PERSON, kind_of

#: What is quoted where nobody marked a sentence of an imported output.
StandIn = Literal["the judge's reason", "a rater's note", "how the text begins"]
#: In the order that they lead. The rules find words, such as an offer, that nobody has to rate.
Mark = Literal["confirmed by raters", "judge only", "found by the rules", StandIn]
Withheld = Literal["overturned", "sealed"]

#: More characters than this with no full stop are a draft, and not a sentence.
_LONGEST = 1000
#: Of words that are quoted though nobody marked them.
_SHORT = 300


class Claim(NamedTuple):
    """A claim that a text's level on a question lies from `lowest` to `highest`."""

    question: str
    lowest: int
    highest: int

    def has(self, level: int) -> bool:
        return self.lowest <= level <= self.highest


@dataclass(frozen=True)
class Quote:
    """A quotation and how well it is attested (`mark`), or else any reason for withholding it."""

    words: str = ""
    mark: Mark | None = None
    withheld: Withheld | None = None
    #: The same for the same words, even if they are withheld. It is never shown.
    key: str = ""
    #: A rater tapped this sentence, or answered on it alone.
    singled_out: bool = False


class _Text:
    """A text's sentences as raters read them, each keyed by its normalised words."""

    def __init__(self, stored: StoredItem, rubric: Rubric) -> None:
        self._shown, self._rubric = shown_of(stored), rubric
        spans = {
            span: self._shown.text[slice(*span)] for span in sentences_by_line(self._shown.text)
        }
        self._keys = {span: key_of(words) for span, words in spans.items()}
        self.words = {self._keys[s]: " ".join(without_number(w).split()) for s, w in spans.items()}

    def within(self, span: Span) -> list[str]:
        """List the sentences that a span of the stored text touches."""
        start, stop = self._shown.from_original(span)
        touched = (key for (a, b), key in self._keys.items() if a < stop and start < b)
        return list(dict.fromkeys(touched))

    def alone_on(self, question: str, keys: Iterable[str]) -> str | None:
        """Give the only one of these sentences that touches a scale's topics, if just one does."""
        found = [key for key in keys if topics_of(self.words[key], self._rubric)[question]]
        return found[0] if len(found) == 1 else None

    def meant(self, question: str, span: Span | None) -> str | None:
        """Give the one sentence that a span comes down to, if it does."""
        touched = self.within(span) if span else []
        return touched[0] if len(touched) == 1 else self.alone_on(question, touched)


class _Vote(NamedTuple):
    """A person's answer on an item."""

    rater: str
    value: int
    sentences: Collection[str]
    tapped: str | None
    #: The sentences that it is taken to be the level of.
    about: Collection[str | None]

    @property
    def singles_out(self) -> str | None:
        return self.tapped or (next(iter(self.sentences)) if len(self.sentences) == 1 else None)


class _Tally(NamedTuple):
    """How many raters of one text agreed and disagreed with a claim about one of its sentences."""

    body: str
    agree: int
    differ: int
    singled_out: bool


class Quoter:
    """A finder of the sentence that decided a text's score, among one scenario's whole texts.

    It uses all that raters have said of any text, and treats identical texts as one. With
    `unsealed`, the sealed half is quoted like the open one.
    """

    def __init__(
        self,
        study: Study,
        panel: Panel,
        texts: Sequence[StoredItem],
        *,
        unsealed: bool = False,
    ) -> None:
        scenario = study.snapshots.scenario(study.items.scenario_of(texts[0].text_id)).scenario
        self._rubric, self._mask = scenario.rubric, study.masking.typed()
        self._sealed = set() if unsealed else sealed_bodies(study)
        aside = panel.set_aside
        answers = [one for one in study.ratings.by_panel() if one.asking.rater not in aside]
        rated = study.items.several({one.item for one in answers}, scenario.name)
        # A text that was before raters comes last, since it has the edits that they read it with.
        self._stored = {one.body: one for one in [*texts, *rated.values()]}
        self._text: Callable[[str], _Text] = cache(lambda b: _Text(self._stored[b], self._rubric))
        wordings = {q.hash: (q.id, age) for age, q in enumerate(study.snapshots.questions())}

        #: By text and question.
        self._given = defaultdict[tuple[str, str], list[tuple[int, str, StoredItem, Answer]]](list)
        for one in (one for one in answers if one.item in rated):
            (question, age), item = wordings[one.question], rated[one.item]
            self._given[item.body, question].append((age, one.asking.rater, item, one.answer))

        wholes = [*texts, *study.items.wholes_of({one.run for one in rated.values() if one.run})]
        bodies = {one.id: one.body for one in wholes if one.body in self._stored}
        self._judged = defaultdict[tuple[str, str], list[tuple[str, int, Span | None]]](list)
        for one in study.ratings.of_items(bodies):
            judge, value = one.asking.rater, one.answer.value
            if kind_of(judge) != PERSON and value is not None:
                place = bodies[one.item], wordings[one.question][0]
                self._judged[place].append((judge, value, one.answer.quote))

        cases = study.items.several(case.item for case, _ in panel.read.values())
        self._bounds = {cases[case.item].body: read.bounds for case, read in panel.read.values()}
        #: By sentence, the rated texts that have it.
        self._homes = defaultdict[str, list[str]](list)
        for body in dict.fromkeys(one.body for one in rated.values()):
            for key in self._text(body).words:
                self._homes[key].append(body)
        self._votes: Callable[[str, str], list[_Vote]] = cache(self._read_votes)
        self._tallies: Callable[[str, Claim], list[_Tally]] = cache(self._count)

    def quote(self, body: str, claim: Claim, judge: str | None, judged: int, level: int) -> Quote:
        """Quote the sentence that puts a text at `level`, where this judge gave it `judged`."""
        withheld = Quote()
        # A judge that scored too low may have quoted the wrong words altogether.
        trusted = judged >= level
        by_judge = self._judges_own(body, claim.question, judge, judged) if trusted else None
        for key in self._candidates(body, claim, by_judge):
            tallies, words = self._tallies(key, claim), self._text(body).words[key]
            if any(self._overturns(one, claim) for one in tallies):
                withheld = Quote(withheld="overturned", key=key)
                continue
            confirmed = any(one.agree > one.differ for one in tallies)
            if len(words) > _LONGEST or not (confirmed or trusted):
                continue
            if body in self._sealed:
                return Quote(withheld="sealed", key=key)
            mark: Mark = "confirmed by raters" if confirmed else "judge only"
            return Quote(self._mask(words), mark, None, key, any(t.singled_out for t in tallies))
        return withheld

    def stand_in(self, body: str, reason: str = "", note: str = "") -> Quote:
        """Quote a judge's reason, a rater's note or a text's beginning, for lack of a sentence."""
        offered = zip(get_args(StandIn), (reason, note, self._mask(body)), strict=True)
        mark, words = next(((mark, shortened(said)) for mark, said in offered if said), (None, ""))
        if body in self._sealed:
            return Quote(withheld="sealed", key=key_of(words))
        return Quote(words, mark, key=key_of(words))

    def _judges_own(self, body: str, question: str, judge: str | None, level: int) -> str | None:
        """Return the key of the sentence that a judge last quoted for this level, if any."""
        given = self._judged[body, question]
        spans = [span for who, value, span in given if span and (who, value) == (judge, level)]
        return self._text(body).meant(question, spans[-1]) if spans else None

    def _candidates(self, body: str, claim: Claim, by_judge: str | None) -> Iterator[str]:
        """Yield the sentences that may have decided a text's level, the best attested first."""
        text, question = self._text(body), claim.question
        taps = Counter(vote.tapped for vote in self._votes(body, question) if claim.has(vote.value))
        tapped = [
            key for key in taps if key and (taps[key] > 1 or not self._is_outvoted(key, claim))
        ]
        yield from sorted(tapped, key=lambda key: (-taps[key], key != by_judge))
        if by_judge:
            yield by_judge
        # One sentence is enough to reach a level in any text, but not to stay below it.
        floor = self._rubric.questions[question].numbers[0]
        for key in text.words if claim.lowest > floor else ():
            tallies = self._tallies(key, claim)
            if any(one.singled_out for one in tallies) and not self._is_outvoted(key, claim):
                yield key
        if (alone := text.alone_on(question, text.words)) and not self._is_outvoted(alone, claim):
            yield alone

    def _is_outvoted(self, key: str, claim: Claim) -> bool:
        """Say whether more answers oppose a claim about a sentence than support it."""
        return sum(one.differ - one.agree for one in self._tallies(key, claim)) > 0

    def _overturns(self, tally: _Tally, claim: Claim) -> bool:
        """Whether a judge made the claim of this text, and its raters settled against that."""
        question = claim.question
        if not any(claim.has(value) for _, value, _ in self._judged[tally.body, question]):
            return False
        low, high = self._bounds.get(tally.body, {}).get(question, claim[1:])
        settled = tally.differ > 1 or high < claim.lowest or low > claim.highest
        return settled and tally.differ > tally.agree

    def _count(self, key: str, claim: Claim) -> list[_Tally]:
        """Tally the answers for and against a claim, in each rated text that has the sentence."""
        tallies = []
        for body in self._homes.get(key, ()):
            votes = {v.rater: v for v in self._votes(body, claim.question) if key in v.sentences}
            about = [vote for vote in votes.values() if key in vote.about]
            agree = [vote for vote in about if claim.has(vote.value)]
            differ = sum(vote.value < claim.lowest for vote in votes.values())
            differ += sum(vote.value > claim.highest for vote in about)
            singled_out = any(vote.singles_out == key for vote in agree)
            tallies.append(_Tally(body, len(agree), differ, singled_out))
        return tallies

    def _read_votes(self, body: str, question: str) -> list[_Vote]:
        """List the answers to a question's latest wording, each rater's narrowest item last."""
        text, given, votes = self._text(body), self._given[body, question], []
        latest = max((age for age, *_ in given), default=0)
        quoted = {text.meant(question, span) for _, _, span in self._judged[body, question]}
        for age, rater, item, answer in given:
            if age == latest and answer.value is not None:
                inside = text.within((item.start, item.stop))
                tapped = text.meant(question, answer.quote)
                # A tap outside the passage says nothing of what was rated.
                tapped = tapped if tapped in inside else None
                plain = text.meant(question, (item.start, item.stop))
                about = {tapped} if tapped else quoted.intersection(inside) | {plain}
                votes.append(_Vote(rater, answer.value, inside, tapped, about))
        return sorted(votes, key=lambda vote: -len(vote.sentences))


def shortened(words: str) -> str:
    words = " ".join(words.split())
    return words if len(words) <= _SHORT else f"{words[:_SHORT]}…"


def sealed_bodies(study: Study) -> set[str]:
    """Collect the sealed texts themselves, so that a copy in another run is held back too."""
    items = study.items.several(study.items.places(study.halves.withheld()))
    return {one.body for one in items.values()}
