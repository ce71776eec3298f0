"""The patterns under a scenario's `phrases` key. `docs/phrase-judge.md` describes the language."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field

from annotation.games.conditions import Condition
from annotation.games.data import Data, Id
from annotation.games.mistakes import Key, Mistake, failing, unknown
from annotation.games.rubric import Rubric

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
        yield from unknown(("questions",), self.questions, rubric.questions, "question")
        yield from unknown(("questions",), rubric.questions, self.questions, "list of phrases for")
        found = list(self._uncompiled((), self))
        earlier = [*rubric.facts]
        for name, rules in self.questions.items():
            scales = [known for known in earlier if known in rubric.scale_ids]
            for n, rule in enumerate(rules):
                key = ("questions", name, n)
                if question := rubric.questions.get(name):
                    yield from failing((*key, "value"), question.require_level, rule.value)
                yield from failing((*key, "when"), rule.when.check, scales, earlier)
                found += self._uncompiled(key, rule)
            earlier.append(name)
        # A broken term breaks every pattern that uses it, so it is named in their place.
        yield from (found and list(self._broken_terms())) or found

    def pattern(self, source: str) -> re.Pattern[str]:
        """One pattern, matching whole words only."""
        return self.compile((source,), r"(?<!\w)", r"(?!\w)")

    def compile(
        self, sources: tuple[str, ...], before: str = "", after: str = ""
    ) -> re.Pattern[str]:
        key = (sources, before, after)
        if key not in self._compiled:
            body = "|".join(_expand(source, self.terms, ()) for source in sources) or "(?!)"
            try:
                self._compiled[key] = re.compile(f"{before}(?:{body}){after}")
            except re.error as error:
                raise ValueError(f"'{' | '.join(sources)}' is no pattern: {error.msg}") from error
        return self._compiled[key]

    def _uncompiled(self, key: Key, holder: Data) -> Iterator[Mistake]:
        for name, patterns in holder:
            for n, source in enumerate(patterns if isinstance(patterns, tuple) else ()):
                yield from failing((*key, name, n), self.pattern, source)

    def _broken_terms(self) -> Iterator[Mistake]:
        broken = {
            name: mistakes
            for name, sources in self.terms.items()
            if (mistakes := list(failing(("terms", name), self.compile, sources)))
        }
        uses = {name: set(_TERM.findall("".join(self.terms[name]))) - {name} for name in broken}
        for name in [name for name in broken if not uses[name] & broken.keys()] or broken:
            yield from broken[name]

    @cached_property
    def _compiled(self) -> dict[object, re.Pattern[str]]:
        return {}


def _expand(source: str, terms: Mapping[str, tuple[str, ...]], within: tuple[str, ...]) -> str:
    def term(match: re.Match[str]) -> str:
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
