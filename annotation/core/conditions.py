"""Conditions such as `tone <= 2 or (sourced and tone <= 4)`.

The text is parsed by `ast` and rebuilt from a whitelist: names, whole numbers, `true`, `false`,
comparisons, `and`, `or`, `not` and brackets. Nothing is ever executed.
"""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

MAX_LENGTH = 500

Values = Mapping[str, int]
_Test = Callable[[Values], int]

CONSTANTS = {"true": 1, "false": 0}
COMPARISONS: dict[type[ast.cmpop], Callable[[int, int], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Condition:
    """A parsed condition. Raises ValueError for anything outside the whitelist."""

    def __init__(self, source: str) -> None:
        self.source = " ".join(source.split())
        self.names: list[str] = []
        self._yes_or_no: set[str] = set()
        if len(self.source) > MAX_LENGTH:
            raise ValueError(f"a condition may have at most {MAX_LENGTH} characters")
        # Python's parser would drop a comment or read a string; neither belongs in a condition.
        if stray := next((mark for mark in self.source if mark in "#'\"\\"), None):
            raise ValueError(f"'{stray}' is not allowed in the condition '{self}'")
        # Python's parser would take "1or", and print a warning of its own.
        if joined := re.search(r"\b\d[\d_]*\.?[^\W\d_]\w*", self.source):
            raise ValueError(f"'{joined[0]}' is no number or name in the condition '{self}'")
        try:
            self.tree = ast.parse(self.source, mode="eval").body
        except (SyntaxError, ValueError, MemoryError) as error:
            hint = ". To compare, write ==" if re.search(r"(?<![<>=!])=(?!=)", self.source) else ""
            raise ValueError(f"cannot read the condition '{self}'{hint}") from error
        self._test = self._truth(self.tree)

    def holds(self, values: Values) -> bool:
        return bool(self._test(values))

    def within(self, bounds: Mapping[str, tuple[int, int]]) -> bool | None:
        """Say whether it holds given each name's lowest and highest value. None if unsure."""
        return _within(self.tree, {**{k: (v, v) for k, v in CONSTANTS.items()}, **bounds})

    def check(self, numbers: Collection[str], flags: Collection[str]) -> None:
        """Raise ValueError unless every name is known and every number is compared."""
        for name in self.names:
            if name not in numbers and name not in flags:
                raise ValueError(f"the condition '{self}' uses the unknown name '{name}'")
            if name in numbers and name in self._yes_or_no:
                raise ValueError(f"the condition '{self}' must compare '{name}' with a number")

    def __str__(self) -> str:
        return self.source

    def _truth(self, node: ast.expr) -> _Test:
        """Compile a true-or-false expression into a function of the names' values."""
        match node:
            case ast.BoolOp(op=op, values=operands):
                parts = [self._truth(operand) for operand in operands]
                combine = all if isinstance(op, ast.And) else any
                return lambda values: combine(part(values) for part in parts)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self._truth(operand)
                return lambda values: not inner(values)
            case ast.Compare(ops=ops) if all(type(op) in COMPARISONS for op in ops):
                terms = [self._term(term) for term in (node.left, *node.comparators)]
                links = list(
                    zip((COMPARISONS[type(op)] for op in ops), pairwise(terms), strict=True)
                )
                return lambda values: all(test(a(values), b(values)) for test, (a, b) in links)
            case ast.Name(id=name):
                self._yes_or_no.add(name)
                return self._term(node)
        raise self._refusal(node)

    def _term(self, node: ast.expr) -> _Test:
        """Compile a number, a constant or a name into a function of the names' values."""
        match node:
            case ast.Constant(value=int() as number):
                return lambda _: number
            case ast.Name(id=name) if name in CONSTANTS:
                return lambda _: CONSTANTS[name]
            case ast.Name(id=name):
                if name not in self.names:
                    self.names.append(name)
                return operator.itemgetter(name)
        raise self._refusal(node)

    def _refusal(self, node: ast.expr) -> ValueError:
        """Build the error for an expression that is outside the whitelist."""
        return ValueError(
            f"'{ast.get_source_segment(self.source, node)}' is not allowed in the condition "
            f"'{self}': use names, whole numbers, comparisons, and, or, not and brackets"
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: object, handler: object) -> dict[str, Any]:
        return {"type": ["string", "boolean"], "maxLength": MAX_LENGTH}

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        def read(value: object) -> "Condition":
            """Parse a condition from a YAML value."""
            # YAML turns a bare `true` or `false` into a boolean.
            return cls(str(value).lower() if isinstance(value, bool) else str(value))

        return core_schema.no_info_plain_validator_function(
            read, serialization=core_schema.to_string_ser_schema(when_used="always")
        )


def _within(node: ast.expr, bounds: Mapping[str, tuple[int, int]]) -> bool | None:
    """Evaluate a checked condition in three-valued logic, where None is "either"."""
    match node:
        case ast.BoolOp(op=op, values=operands):
            return _joined([_within(one, bounds) for one in operands], isinstance(op, ast.Or))
        case ast.UnaryOp(operand=operand):
            inner = _within(operand, bounds)
            return None if inner is None else not inner
        case ast.Compare(left=left, ops=ops, comparators=rest):
            links = zip(ops, pairwise(_levels(one, bounds) for one in (left, *rest)), strict=True)
            each = [{COMPARISONS[type(op)](x, y) for x in a for y in b} for op, (a, b) in links]
            return _joined([one.pop() if len(one) == 1 else None for one in each], False)
    truths = set(map(bool, _levels(node, bounds)))
    return truths.pop() if len(truths) == 1 else None


def _levels(term: ast.expr, bounds: Mapping[str, tuple[int, int]]) -> range:
    """Return the range of values that a name or a number can take within the bounds."""
    if isinstance(term, ast.Name):
        return range(bounds[term.id][0], bounds[term.id][1] + 1)
    number = ast.literal_eval(term)
    return range(number, number + 1)


def _joined(parts: list[bool | None], decisive: bool) -> bool | None:
    """Join three-valued truths by "or" if `decisive` is True, and otherwise by "and"."""
    if decisive in parts:
        return decisive
    return None if None in parts else not decisive
