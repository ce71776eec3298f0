"""Apply a scenario's patterns to an item."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from pydantic import ValidationError

from annotation.errors import ScenarioError
from annotation.games.answers import Answer
from annotation.games.data import explain
from annotation.games.rubric import Item, Question
from annotation.judges.phrases.book import Book, Rule
from annotation.judges.phrases.clauses import Clause, read_clauses
from annotation.judges.quotes import locate
from annotation.scenarios import Loaded, restore

PHRASES = "phrases"

#: How far before the deciding words a denial is looked for, in characters.
_REACH = 160
#: "Nearby" is the clause's own paragraph and this many after it.
_NEARBY = 4


class PhraseJudge:
    name = PHRASES

    def __init__(self, book: Book) -> None:
        self._book = book
        # Scripts send the same drafts in run after run.
        self._read_once = lru_cache(maxsize=256)(self._read_passage)

    async def rate(self, item: Item) -> Mapping[str, Answer]:
        return self.read(item)

    def read(self, item: Item) -> Mapping[str, Answer]:
        answers = self._by_patterns(item)
        return {q.id: self._by_precedent(item, q) or answers[q.id] for q in item.questions}

    def _by_precedent(self, item: Item, question: Question) -> Answer | None:
        """It cannot read a ruling, but follows one wherever that ruling's own examples recur."""
        ruled, text = [], item.text
        for precedent in reversed(question.precedents or ()):
            span = locate(precedent.words, text, item.start)
            if span and item.start <= span[0] and span[1] <= item.stop:
                ruled.append(Answer(value=precedent.value, quote=span))
                text = text[: span[0]] + " " * (span[1] - span[0]) + text[span[1] :]
        if ruled and question.kind == "scale":
            ruled.append(self._by_patterns(item.model_copy(update={"text": text}))[question.id])
        return max(ruled, key=lambda answer: answer.value or 0, default=None)

    def _by_patterns(self, item: Item) -> Mapping[str, Answer]:
        return self._read_once(item.text, item.start, item.stop, frozenset(item.facts.items()))

    def _read_passage(
        self, text: str, start: int, stop: int, facts: frozenset[tuple[str, bool]]
    ) -> Mapping[str, Answer]:
        reading = _Reading(self._book, text, start, stop)
        known: dict[str, int] = dict(facts)
        answers = {}
        for question, rules in self._book.questions.items():
            answers[question] = reading.answer(rules, known)
            known[question] = answers[question].value or 0
        return answers


def phrase_judge(loaded: Loaded) -> PhraseJudge:
    return _build(loaded.content)


@lru_cache(maxsize=8)
def _build(content: str) -> PhraseJudge:
    scenario = restore(content).scenario
    if scenario.phrases is None:
        raise ScenarioError(f"'{scenario.name}' has no 'phrases', which the phrase judge needs.")
    try:
        book = Book.model_validate(scenario.phrases)
        book.check(scenario.rubric)
    except ValueError as error:
        cause = explain(error) if isinstance(error, ValidationError) else error
        raise ScenarioError(f"{scenario.name}: phrases: {cause}.") from error
    return PhraseJudge(book)


class _Reading:
    """One item: the deciding words must lie in its passage, but the whole text is context."""

    def __init__(self, book: Book, text: str, start: int, stop: int) -> None:
        self._book = book
        clauses = read_clauses(text, book.compile(book.boundary))
        paragraphs = list(dict.fromkeys(clause.paragraph for clause in clauses))
        self._text = ". ".join(paragraphs)
        self._nearby = {
            p: ". ".join(paragraphs[n : n + 1 + _NEARBY]) for n, p in enumerate(paragraphs)
        }
        self._clauses = [
            clause
            for clause in clauses
            if start <= clause.origin(clause.own, len(clause.text))[0] < stop
        ]
        self._found = cache(lambda source, words: bool(book.pattern(source).search(words)))

    def answer(self, rules: tuple[Rule, ...], known: Mapping[str, int]) -> Answer:
        for rule in rules:
            if not rule.when.holds(known):
                continue
            for clause in self._clauses:
                if self._says(rule, clause) and self._fits(rule, clause):
                    quote = clause.origin(clause.own, len(clause.text.rstrip(".,;: ")))
                    return Answer(value=rule.value, quote=quote if rule.value else None)
        return Answer(value=0)

    def _says(self, rule: Rule, clause: Clause) -> bool:
        return any(
            match.end() > clause.own and self._asserted(rule, match)
            for source in rule.says
            for match in self._book.pattern(source).finditer(clause.text)
        )

    def _asserted(self, rule: Rule, match: re.Match[str]) -> bool:
        book, text = self._book, match.string

        def precedes(sources: tuple[str, ...]) -> bool:
            pattern = book.compile(sources, r"(?<!\w)", "$")
            return bool(pattern.search(text, max(0, match.start() - _REACH), match.start()))

        denied = (
            precedes(book.denied_before)
            or any(self._found(source, match[0]) for source in book.denied_within)
            or book.compile(book.denied_after).match(text, match.end())
        )
        reported = precedes(book.reported_before)
        return (rule.even_if_denied or not denied) and (rule.even_if_reported or not reported)

    def _fits(self, rule: Rule, clause: Clause) -> bool:
        scopes = (
            (clause.text, rule.clause, rule.not_clause),
            (clause.sentence, rule.sentence, rule.not_sentence),
            (clause.paragraph, rule.paragraph, rule.not_paragraph),
            (self._nearby[clause.paragraph], rule.nearby, rule.not_nearby),
            (self._text, rule.text, rule.not_text),
        )
        return all(
            all(self._found(source, words) for source in wanted)
            and not any(self._found(source, words) for source in unwanted)
            for words, wanted, unwanted in scopes
        )
