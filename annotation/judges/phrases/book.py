"""The patterns under a scenario's `phrases` key. `docs/phrase-judge.md` describes the language."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field

from annotation.games.conditions import Condition
from annotation.games.data import Data, Id, require_known
from annotation.games.rubric import Rubric

MAX_PATTERN = 200_000
#: What " ... " stands for: up to this many words of the same sentence.
MAX_GAP = 14

_TERM = re.compile(r"<([a-z_]+)>")
# Authors write plain brackets, which need not capture.
_BRACKET = re.compile(r"(?<!\\)\((?!\?)")

#: One regular expression, or a list of which any may match.
Patterns = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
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
        require_known(self.questions, rubric.questions, "question")
        require_known(rubric.questions, self.questions, "list of phrases for")
        self._compile_all(self)
        earlier = [*rubric.facts]
        for question, rules in self.questions.items():
            for rule in rules:
                if rule.value >= len(rubric.questions[question].levels):
                    raise ValueError(f"'{question}' has no level {rule.value}")
                scales = [name for name in earlier if name in rubric.scale_ids]
                rule.when.check(scales, earlier)
                self._compile_all(rule)
            earlier.append(question)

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

    def _compile_all(self, holder: Data) -> None:
        for _, patterns in holder:
            for source in patterns if isinstance(patterns, tuple) else ():
                self.pattern(source)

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
