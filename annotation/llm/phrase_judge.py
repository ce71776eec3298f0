"""The phrase judge: offline, free and practice-grade. Its patterns are in the scenario.

`docs/scenario-reference.md` describes their language."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationError

from annotation.core.catalogue import ENGLISH, primary
from annotation.core.conditions import Condition
from annotation.core.data import Data, Id, Key, Language, Mistake, explain, failing, unknown
from annotation.core.errors import InputError, ScenarioError
from annotation.core.patterns import Bounded, TooSlowError
from annotation.core.rubric import Answer, Item, Question, Rubric
from annotation.llm.clauses import Clause, read_clauses
from annotation.llm.detection import name_of, other_language
from annotation.llm.examples import Examples
from annotation.llm.gateway import NoAnswerError
from annotation.llm.quotes import locate
from annotation.scenarios import Loaded, restore

MAX_PATTERN = 200_000
#: What " ... " stands for: up to this many words of the same sentence.
MAX_GAP = 14

_TERM = re.compile(r"<([a-z_]+)>")
# Authors write plain brackets, which need not capture.
_BRACKET = re.compile(r"(?<!\\)\((?!\?)")

#: One regular expression, or a list of which any may match.
Patterns = Annotated[
    tuple[str, ...],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value,
        json_schema_input_type=str | list[str],
    ),
]

PHRASES = "phrases"

#: How far before the deciding words a denial is looked for, in characters.
_REACH = 160
#: "Nearby" is the clause's own paragraph and this many after it.
_NEARBY = 4
#: So many of a pattern's first words go into the texts that it is tried on.
_TRIED_WORDS = 8


class Rule(Data):
    """Gives its value if some clause says one of `says`, and the other tests pass."""

    value: int = Field(ge=0)
    says: Patterns = Field(min_length=1)
    when: Condition = Condition("true")
    #: Each of these must be found there too.
    clause: Patterns = ()
    sentence: Patterns = ()
    paragraph: Patterns = ()
    nearby: Patterns = ()
    text: Patterns = ()
    #: None of these may be.
    not_clause: Patterns = ()
    not_sentence: Patterns = ()
    not_paragraph: Patterns = ()
    not_nearby: Patterns = ()
    not_text: Patterns = ()
    #: Whether the words count even when they are denied, or are someone else's.
    even_if_denied: bool = False
    even_if_reported: bool = False


class Book(Data):
    language: Language = ENGLISH
    terms: dict[Id, Patterns] = Field(default_factory=dict)
    #: Where a sentence divides into clauses.
    boundary: Patterns = (";",)
    #: Found just before the deciding words, among them, or just after, these deny them.
    denied_before: Patterns = ()
    denied_within: Patterns = ()
    denied_after: Patterns = ()
    #: Found just before the deciding words, these make them someone else's.
    reported_before: Patterns = ()
    #: For each question, rules in order: the first that fires decides, and none gives 0.
    questions: dict[Id, tuple[Rule, ...]]

    def check(self, rubric: Rubric) -> None:
        """Raise ValueError unless every pattern compiles and every question is covered."""
        for mistake in self.mistakes(rubric):
            raise ValueError(mistake.message)

    def mistakes(self, rubric: Rubric) -> Iterator[Mistake]:
        """Yield the mistakes in the rules: unknown names, bad levels and broken patterns."""
        yield from unknown(("questions",), self.questions, rubric.questions, "question")
        yield from unknown(("questions",), rubric.questions, self.questions, "list of phrases for")
        earlier = [*rubric.facts]
        for name, rules in self.questions.items():
            scales = [known for known in earlier if known in rubric.scale_ids]
            for n, rule in enumerate(rules):
                key = ("questions", name, n)
                if question := rubric.questions.get(name):
                    yield from failing((*key, "value"), question.require_level, rule.value)
                yield from failing((*key, "when"), rule.when.check, scales, earlier)
            earlier.append(name)
        found = [m for key, source in self._sources() for m in failing(key, self.pattern, source)]
        # A broken term breaks every pattern that uses it, so it is named in their place.
        yield from (found and list(self._broken_terms())) or found

    def pattern(self, source: str) -> Bounded:
        """Compile one pattern so that it matches whole words only."""
        return self.compile((source,), r"(?<!\w)", r"(?!\w)")

    def compile(
        self, sources: tuple[str, ...], before: str = "", after: str = "", *, anchored: bool = False
    ) -> Bounded:
        """Compile patterns as alternatives between `before` and `after`, with terms expanded."""
        key = (sources, before, after, anchored)
        if key not in self._compiled:
            body = "|".join(_expand(source, self.terms, ()) for source in sources) or "(?!)"
            whole, name = f"{before}(?:{body}){after}", " | ".join(sources)
            self._compiled[key] = Bounded(whole, name, anchored=anchored)
        return self._compiled[key]

    def slow_patterns(self) -> Iterator[Mistake]:
        """Yield a mistake for each pattern that runs out of steps on a trial text."""
        for key, source in self._sources():
            try:
                for text in _trials(source, self.terms):
                    self.pattern(source).find(text)
            except TooSlowError as error:
                yield Mistake(key, str(error).replace("The", "the", 1).rstrip("."))
            except ValueError:
                continue

    def _sources(self) -> Iterator[tuple[Key, str]]:
        """Yield every pattern outside `terms`, with its path of keys."""
        holders: dict[Key, Data] = {(): self}
        for question, rules in self.questions.items():
            holders |= {("questions", question, n): rule for n, rule in enumerate(rules)}
        for key, holder in holders.items():
            for name, patterns in holder:
                for n, source in enumerate(patterns if isinstance(patterns, tuple) else ()):
                    yield (*key, name, n), source

    def _broken_terms(self) -> Iterator[Mistake]:
        """Yield the mistakes of the terms that do not compile, keeping to the root causes."""
        broken = {
            name: mistakes
            for name, sources in self.terms.items()
            if (mistakes := list(failing(("terms", name), self.compile, sources)))
        }
        uses = {name: set(_TERM.findall("".join(self.terms[name]))) - {name} for name in broken}
        for name in [name for name in broken if not uses[name] & broken.keys()] or broken:
            yield from broken[name]

    @cached_property
    def _compiled(self) -> dict[object, Bounded]:
        """The cache of compiled patterns."""
        return {}


def _expand(source: str, terms: Mapping[str, tuple[str, ...]], within: tuple[str, ...]) -> str:
    """Expand a pattern's `<term>` references and " ... " gaps into a regular expression."""

    def term(match: re.Match[str]) -> str:
        """Expand one `<term>` into its alternatives, and refuse an unknown or circular one."""
        name = match[1]
        if name not in terms:
            raise ValueError(f"there is no term <{name}>")
        if name in within:
            raise ValueError(f"the term <{name}> contains itself")
        return f"(?:{'|'.join(_expand(part, terms, (*within, name)) for part in terms[name])})"

    gap = rf"\b[^\w .]*(?: [^ ]+(?<!\.)){{0,{MAX_GAP}}}? [^\w ]*"
    expanded = _TERM.sub(term, _BRACKET.sub("(?:", source).replace(" ... ", gap))
    if len(expanded) > MAX_PATTERN:
        raise ValueError(f"'{source}' grows past {MAX_PATTERN:,} characters")
    return expanded


def _trials(source: str, terms: Mapping[str, tuple[str, ...]]) -> Iterator[str]:
    """Yield texts that would make a badly written pattern backtrack, to test its speed."""
    words = re.findall(r"(?<!\\)[a-z]+", _expand(source, terms, ()))[:_TRIED_WORDS]
    for count in range(len(words) + 1):
        for filler in ("the ministers have met today ", "1", *words[count : count + 1]):
            yield " ".join([*words[:count], (filler * 60)[:60] + "~"])


class OtherLanguageError(InputError, NoAnswerError):
    """A text is in a language that the phrase judge does not read, so it has no score."""


class PhraseJudge:
    """An offline judge that rates by a scenario's patterns, or by its levels' examples."""

    name = PHRASES

    def __init__(self, book: Book | Examples, language: str = ENGLISH) -> None:
        self._book, self._language = book, language
        # Scripts send the same drafts in run after run.
        self._read_once = lru_cache(maxsize=256)(self._read_passage)

    async def rate(self, item: Item) -> Mapping[str, Answer]:
        """Answer an item's questions, or raise if its text is in another language."""
        self.require_readable(item.text)
        return self.read(item)

    def require_readable(self, text: str) -> None:
        """Raise OtherLanguageError if a text is plainly not in the judge's language."""
        if found := other_language(text, self._language):
            raise OtherLanguageError(
                f"The phrase judge reads only {name_of(self._language)}, and this text seems to "
                f"be in {name_of(found)}"
            )

    def read(self, item: Item) -> Mapping[str, Answer]:
        """Answer an item's questions, or none of them if its text is in another language."""
        if other_language(item.text, self._language):
            return {}
        answers = self._by_patterns(item)
        return {q.id: self._by_precedent(item, q) or answers[q.id] for q in item.questions}

    def _by_precedent(self, item: Item, question: Question) -> Answer | None:
        """Answer a question from the rulings' precedents that the passage repeats, if any."""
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
        """Answer every question from the patterns or examples alone, ignoring rulings."""
        return self._read_once(item.text, item.start, item.stop, frozenset(item.facts.items()))

    def _read_passage(
        self, text: str, start: int, stop: int, facts: frozenset[tuple[str, bool]]
    ) -> Mapping[str, Answer]:
        """Answer every question about a passage. A rule may depend on earlier answers."""
        if isinstance(self._book, Examples):
            return self._book.read(text, start, stop)
        reading = _Passage(self._book, text, start, stop)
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
    """Build the phrase judge for a scenario's stored JSON, or raise ScenarioError."""
    scenario = restore(content).scenario
    if scenario.phrases is None:
        if not scenario.rubric.questions or scenario.rubric.unexampled():
            raise ScenarioError(
                f"'{scenario.name}' has no 'phrases'. Without them, the phrase judge needs an "
                "example of its own for every level above the first."
            )
        return PhraseJudge(Examples(scenario.rubric), scenario.language)
    try:
        book = Book.model_validate(scenario.phrases)
        book.check(scenario.rubric)
    except ValueError as error:
        cause = explain(error) if isinstance(error, ValidationError) else error
        raise ScenarioError(f"{scenario.name}: phrases: {cause}.") from error
    if primary(book.language) != primary(scenario.language):
        raise ScenarioError(
            f"'{scenario.name}' is in {name_of(scenario.language)}, and the phrase judge's "
            f"patterns for it read only {name_of(book.language)}. Choose a model as the judge."
        )
    return PhraseJudge(book, book.language)


class _Passage:
    """A passage cut into clauses for matching, with its whole text as context."""

    def __init__(self, book: Book, text: str, start: int, stop: int) -> None:
        self._book = book
        clauses = read_clauses(text, book.compile(book.boundary))
        paragraphs = list(dict.fromkeys(clause.paragraph for clause in clauses))
        self._text = ". ".join(paragraphs)
        self._nearby = {
            p: ". ".join(paragraphs[n : n + 1 + _NEARBY]) for n, p in enumerate(paragraphs)
        }
        own = (c for c in clauses if start <= c.origin(c.own, len(c.text))[0] < stop)
        # Of clauses that read alike in a like place, only the first can decide.
        firsts: dict[object, Clause] = {}
        for clause in own:
            firsts.setdefault((clause.text, clause.own, clause.sentence, clause.paragraph), clause)
        # A heading, such as "Research.", decides only if no sentence does.
        self._clauses = sorted(firsts.values(), key=lambda one: len(one.sentence.split()) <= 2)
        self._found = cache(lambda source, words: bool(book.pattern(source).find(words)))

    def answer(self, rules: tuple[Rule, ...], known: Mapping[str, int]) -> Answer:
        """Answer with the value of the first rule that some clause meets, or else with 0."""
        for rule in rules:
            if not rule.when.holds(known):
                continue
            for clause in self._clauses:
                if self._says(rule, clause) and self._fits(rule, clause):
                    quote = clause.origin(clause.own, len(clause.text.rstrip(".,;: ")))
                    return Answer(value=rule.value, quote=quote if rule.value else None)
        return Answer(value=0)

    def _says(self, rule: Rule, clause: Clause) -> bool:
        """Say whether a clause's own words assert one of a rule's `says` patterns."""
        return any(
            match.end() > clause.own and self._asserted(rule, match)
            for source in rule.says
            for match in self._book.pattern(source).finditer(clause.text)
        )

    def _asserted(self, rule: Rule, match: re.Match[str]) -> bool:
        """Say whether a match counts: it is not denied or reported, or the rule allows that."""
        book, text = self._book, match.string

        def precedes(sources: tuple[str, ...]) -> bool:
            """Say whether one of these patterns ends just before the match."""
            pattern = book.compile(sources, r"(?<!\w)", "$")
            return bool(pattern.find(text, max(0, match.start() - _REACH), match.start()))

        denied = (
            precedes(book.denied_before)
            or any(self._found(source, match[0]) for source in book.denied_within)
            or book.compile(book.denied_after, anchored=True).find(text, match.end())
        )
        reported = precedes(book.reported_before)
        return (rule.even_if_denied or not denied) and (rule.even_if_reported or not reported)

    def _fits(self, rule: Rule, clause: Clause) -> bool:
        """Say whether a clause's context has what a rule requires, and nothing it forbids."""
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
