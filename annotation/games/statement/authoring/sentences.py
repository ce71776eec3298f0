"""Rules as structured sentences for the editor, and the letter paragraphs that voice each."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from annotation.core.conditions import COMPARISONS, Condition
from annotation.core.rubric import Rubric
from annotation.games.statement.scenario import (
    Direction,
    Fragment,
    LetterLibrary,
    Member,
    Rule,
    StatementScenario,
)
from annotation.games.statement.zone import new_diagram

Way = Literal["least", "most"]
Strength = Literal["condition", "red_line", "wish"]
#: What a paragraph says of a rule: that the draft is short of it, lacks what would lift it, or is
#: beyond even that. A reminder and a stand are said whatever the draft has.
Piece = Literal["short", "lacking", "beyond", "reminder", "stand"]

CHAIR = "The chair"
WAYS: tuple[Way, Way] = ("least", "most")
STRENGTHS: dict[Strength, str] = {
    "condition": "a condition",
    "red_line": "a red line",
    "wish": "only a wish",
}


@dataclass(frozen=True)
class LevelBound:
    """A bound on one rubric question: at least, or at most, a level.

    A flag is at least 1 if it must be in the text, and at most 0 if it must not.
    """

    question: str
    way: Way
    level: int

    @property
    def direction(self) -> Direction:
        return "up" if self.way == "least" else "down"

    @property
    def opposite(self) -> "LevelBound":
        """The need that a text meets exactly when it misses this one."""
        if self.way == "least":
            return LevelBound(self.question, "most", self.level - 1)
        return LevelBound(self.question, "least", self.level + 1)

    def source(self, rubric: Rubric) -> str:
        """Write the need as a condition, such as "blame >= 2"."""
        if self.question in rubric.flag_ids:
            return self.question if self.way == "least" else f"not {self.question}"
        return f"{self.question} {'>=' if self.way == 'least' else '<='} {self.level}"

    def in_words(self, rubric: Rubric, verb: str = "is") -> str:
        question = rubric.questions[self.question]
        if question.kind == "flag":
            return (
                f"“{question.label}” {verb} {'in the text' if self.way == 'least' else 'left out'}"
            )
        return f"{question.label} {verb} at {self.way} “{question.levels[self.level].wording}”"


def needs_on(rubric: Rubric, question: str, way: Way) -> list[LevelBound]:
    """List a question's bounds in one direction that rule some text out, the mildest first."""
    top = len(rubric.questions[question].levels) - 1
    levels = range(1, top + 1) if way == "least" else reversed(range(top))
    return [LevelBound(question, way, level) for level in levels]


@dataclass(frozen=True)
class EditableRule:
    """A rule in editable form: a need, any exception that lifts it, and how firm it is."""

    need: LevelBound
    #: What lifts the need.
    unless: LevelBound | None = None
    #: The level that is needed even then, the same way.
    limit: int | None = None
    strength: Strength = "condition"

    @property
    def outer(self) -> LevelBound | None:
        """The milder need that still applies when the exception is met, if any."""
        return None if self.limit is None else replace(self.need, level=self.limit)

    @property
    def questions(self) -> set[str]:
        return {need.question for need in (self.need, self.unless) if need}

    @property
    def topic(self) -> tuple[str, Way, bool]:
        """The question, direction and whether it is a wish. A member has one rule on each."""
        return self.need.question, self.need.way, self.strength == "wish"

    def fits(self, rubric: Rubric) -> bool:
        """Say whether each need names a question of this rubric, and rules some text out."""
        return all(
            need.question in rubric.questions and need in needs_on(rubric, need.question, need.way)
            for need in filter(None, [self.need, self.unless])
        )

    def limits(self, rubric: Rubric) -> list[LevelBound]:
        """List the milder needs that may still apply under the exception, the mildest first."""
        every = needs_on(rubric, self.need.question, self.need.way)
        return every[: every.index(self.need)] if self.unless and self.need in every else []

    def holds(self, rubric: Rubric) -> str:
        """Write the condition under which a text meets this rule."""
        need = self.need.source(rubric)
        if self.unless and self.outer:
            return f"{need} or ({self.unless.source(rubric)} and {self.outer.source(rubric)})"
        return f"{need} or {self.unless.source(rubric)}" if self.unless else need

    def broken(self, rubric: Rubric) -> str:
        """Write the condition under which a text breaks this rule."""
        return f"not ({self.holds(rubric)})" if self.unless else self.need.opposite.source(rubric)

    def pieces(self, rubric: Rubric) -> dict[Piece, str]:
        """Map each letter paragraph that the rule needs to the condition for sending it.

        Between them they cover every draft that breaks the rule.
        """
        if any(flag.only_after and flag.id in self.questions for flag in rubric.flags):
            return {"reminder": "true"}
        if not self.unless:
            return {"short": self.broken(rubric)}
        within = [self.need.opposite, self.outer, self.unless.opposite]
        found: dict[Piece, str] = {"lacking": " and ".join(n.source(rubric) for n in within if n)}
        return found | ({"beyond": self.outer.opposite.source(rubric)} if self.outer else {})

    def stricter(self, rubric: Rubric) -> Iterator["EditableRule"]:
        """Yield ever stricter rules: narrow the exception first, and then the need itself."""
        every, limits = needs_on(rubric, self.need.question, self.need.way), self.limits(rubric)
        if self.unless:
            start = limits.index(self.outer) + 1 if self.outer else 0
            yield from (replace(self, limit=one.level) for one in limits[start:])
        start = every.index(self.need) + (not self.unless)
        yield from (EditableRule(need, strength=self.strength) for need in every[start:])

    def in_words(self, rubric: Rubric) -> str:
        """Word the rule as a phrase to follow a member's name, such as "needs X to be…"."""
        said = f"{'would like' if self.strength == 'wish' else 'needs'} "
        said += self.need.in_words(rubric, "to be")
        if self.unless:
            said += f", unless {self.unless.in_words(rubric)}"
        if self.outer:
            level = rubric.questions[self.need.question].levels[self.outer.level]
            said += f", and even then at {self.need.way} “{level.wording}”"
        return said + ("; this is a red line" if self.strength == "red_line" else "")


@dataclass(frozen=True)
class ParsedDemand:
    """One demand of a member, with its indexes in the member's `rules` and `red_lines`.

    `sentence` is None if the condition is too intricate for a `EditableRule`.
    """

    sentence: EditableRule | None
    rule: int | None = None
    red_lines: tuple[int, ...] = ()
    #: The condition as it is written.
    source: str = ""

    def condition(self, rubric: Rubric) -> Condition:
        return Condition(self.sentence.holds(rubric) if self.sentence else self.source)


class RuleParser:
    """A parser of a scenario's rules into sentences, which compares conditions by meaning."""

    def __init__(self, scenario: StatementScenario) -> None:
        self.scenario, self.rubric = scenario, scenario.rubric
        self._diagram, self._sets = new_diagram(scenario, ()), dict[str, int | None]()

    def of(self, name: str) -> list[ParsedDemand]:
        """List the demands of a member or the chair outside any version, and then any wishes."""
        if name == CHAIR:
            return self.held(self.scenario.chair.rules)
        [member] = (one for one in self.scenario.members if one.name == name)
        last = self.scenario.rounds[-1].assembled.get(name) if self.scenario.rounds else None
        wishes = dict.fromkeys(map(self._wish, last.fragments if last else ()))
        return [*self.held(member.rules, member.red_lines), *(ParsedDemand(w) for w in wishes if w)]

    def every_sentence(self) -> Iterator[tuple[str, EditableRule]]:
        """Yield (holder's name, sentence) for the rules and wishes of every version."""
        scenario = self.scenario
        held = [(name, self.of(name)) for name in (CHAIR, *(m.name for m in scenario.members))]
        for version in scenario.versions.values():
            held += [(m.name, self.held(m.rules, m.red_lines)) for m in version.members]
        return ((name, one.sentence) for name, own in held for one in own if one.sentence)

    def held(
        self, rules: Sequence[Rule], red_lines: Sequence[Condition] = ()
    ) -> list[ParsedDemand]:
        """Parse rules and red lines into demands, merging a red line with a rule it repeats."""
        crossing = {n: self._set(f"not ({line})") for n, line in enumerate(red_lines)}
        found = []
        for n, rule in enumerate(rules):
            own = tuple(k for k, kept in crossing.items() if kept == self._set(str(rule.holds)))
            crossing = {k: kept for k, kept in crossing.items() if k not in own}
            sentence = self._sentence(rule.holds.tree, "red_line" if own else "condition")
            found.append(ParsedDemand(sentence, n, own, str(rule.holds)))
        for n in crossing:
            need = self._need(red_lines[n].tree)
            sentence = EditableRule(need.opposite, strength="red_line") if need else None
            found.append(ParsedDemand(sentence, None, (n,), f"not ({red_lines[n]})"))
        return found

    def claims(
        self, member: Member, library: LetterLibrary
    ) -> dict[int, tuple[ParsedDemand, Piece]]:
        """Map the index of each fragment of a letter to the demand that it voices."""
        held = self.held(member.rules, member.red_lines)
        found = (self._claim(held, fragment) for fragment in library.fragments)
        return {n: claim for n, claim in enumerate(found) if claim}

    def _claim(
        self, held: Sequence[ParsedDemand], fragment: Fragment
    ) -> tuple[ParsedDemand, Piece] | None:
        """Find the demand that a letter fragment voices, and which piece of it, if any."""
        if wish := self._wish(fragment):
            return ParsedDemand(wish), "short"
        if fragment.kind == "lobbying" or (fires := self._set(str(fragment.when))) is None:
            return None
        if not fragment.when.names:
            return _standing(held, fragment)
        fitting = []
        for one in held:
            pieces: dict[Piece, str] = (
                one.sentence.pieces(self.rubric)
                if one.sentence
                else {"short": f"not ({one.source})"}
            )
            for piece, when in pieces.items():
                whole = self._set(when) if piece != "reminder" else None
                if whole and self._diagram.all_of([whole, fires]) == fires:
                    size = self._diagram.size(whole, self.rubric.questions)
                    fitting.append(((when != str(fragment.when), size), (one, piece)))
        return min(fitting, key=lambda pair: pair[0])[1] if fitting else None

    def _set(self, source: str) -> int | None:
        """Return a condition's diagram node, or None if it rests on more than the scores."""
        if source not in self._sets:
            try:
                condition = Condition(source)
            except ValueError:  # Its negation is over the limit on length.
                return None
            known = set(condition.names) <= self.rubric.questions.keys()
            self._sets[source] = self._diagram.where(condition) if known else None
        return self._sets[source]

    def _wish(self, fragment: Fragment) -> EditableRule | None:
        """Return the wish that a lobbying fragment expresses, if it is a simple bound."""
        need = self._need(fragment.when.tree) if fragment.kind == "lobbying" else None
        return EditableRule(need.opposite, strength="wish") if need else None

    def _sentence(self, tree: ast.expr, strength: Strength) -> EditableRule | None:
        """Parse a condition into a `EditableRule`, or return None if it has no such form."""
        match tree:
            case ast.BoolOp(op=ast.Or(), values=[first, ast.BoolOp(op=ast.And(), values=[a, b])]):
                need, others = self._need(first), [self._need(a), self._need(b)]
                for unless, outer in (others, others[::-1]):
                    if need and unless and outer and unless.question != need.question:
                        found = EditableRule(need, unless, outer.level, strength)
                        return found if outer in found.limits(self.rubric) else None
            case ast.BoolOp(op=ast.Or(), values=[first, second]):
                need, unless = self._need(first), self._need(second)
                if need and unless and need.question != unless.question:
                    return EditableRule(need, unless, None, strength)
            case _ if need := self._need(tree):
                return EditableRule(need, strength=strength)
        return None

    def _need(self, tree: ast.expr) -> LevelBound | None:
        """Parse a condition into a bound on one question, or return None if it is not one."""
        questions = self.rubric.questions
        match tree:
            case ast.Name(id=name) if name in questions:
                return LevelBound(name, "least", 1)
            case ast.UnaryOp(operand=inner):
                need = self._need(inner)
                return need.opposite if need else None
            case ast.Compare(
                left=ast.Name(id=name), ops=[op], comparators=[ast.Constant(value=int() as number)]
            ) if name in questions:
                every = list(range(len(questions[name].levels)))
                met = [level for level in every if COMPARISONS[type(op)](level, number)]
                if 0 < len(met) < len(every) and met == every[: len(met)]:
                    return LevelBound(name, "most", met[-1])
                if 0 < len(met) < len(every) and met == every[-len(met) :]:
                    return LevelBound(name, "least", met[0])
        return None


def _standing(
    held: Sequence[ParsedDemand], fragment: Fragment
) -> tuple[ParsedDemand, Piece] | None:
    """Find the demand that an unconditional letter fragment voices, if any."""
    about = fragment.about or next(iter(fragment.presses), None)
    for one in held:
        need = one.sentence and one.sentence.need
        if not need or need.question != about:
            continue
        if fragment.presses.get(need.question, need.direction) == need.direction:
            return one, "reminder" if fragment.kind == "reminder" else "stand"
    return None
