"""Read YAML as plain data, within limits."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from typing import Any

import yaml

from annotation.core.errors import InputError

MAX_NODES = 100_000
MAX_DEPTH = 30


class YamlError(InputError):
    def __init__(self, origin: object, problem: str, line: int | None = None) -> None:
        super().__init__(f"{origin}{f', line {line}' if line else ''}: {problem}.")
        self.problem, self.line = problem, line


def read_yaml(text: str, origin: object) -> dict[str, Any]:
    """Parse a YAML mapping as plain data, or raise YamlError. `origin` is for messages."""
    try:
        data = deepcopy(_parse(text)[0])
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise YamlError(origin, _explained(error), line) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise YamlError(origin, str(error).splitlines()[0], line) from error
    except RecursionError as error:
        raise YamlError(origin, f"nested deeper than {MAX_DEPTH} levels") from error
    if not isinstance(data, dict):
        raise YamlError(origin, "expected lines of the form 'key: value'")
    return data


def lines_of(text: str) -> Mapping[tuple[str, ...], int]:
    """Return the line number of each value in valid YAML, by its path of keys."""
    return _parse(text)[1]


def _explained(error: yaml.MarkedYAMLError) -> str:
    """Reword a YAML parser's error for an author, with a hint where the slip is common."""
    problem = str(error.problem)
    if "'\\t'" in problem:
        return "there is a tab here. Indent with spaces"
    if problem.startswith("mapping values are not allowed"):
        return (
            "this ': ' is out of place. Check the indentation, or put the text in quotation marks"
        )
    if problem.startswith("expected ','") and problem.endswith("'?'"):
        return "inside { } or [ ], text with a '?' needs quotation marks"
    if error.context and error.context_mark:
        return f"{problem}, {error.context} that begins on line {error.context_mark.line + 1}"
    return problem


@lru_cache(maxsize=128)
def _parse(text: str) -> tuple[Any, Mapping[tuple[str, ...], int]]:
    """Parse YAML into its data and the line number of each value."""
    root, builder = yaml.compose(text, yaml.SafeLoader), _Builder()
    return builder.build(root, ()) if root else {}, builder.lines


class _Builder:
    """A converter of YAML nodes to JSON data, with limits that aliases cannot get around.

    Only `true`, `false`, null and plain whole numbers are converted, so that a level worded "No"
    or a date stays the text that its author wrote.
    """

    def __init__(self) -> None:
        self._nodes = 0
        self.lines: dict[tuple[str, ...], int] = {}

    def build(self, node: yaml.Node, path: tuple[str, ...]) -> Any:
        """Convert a node and all below it, noting the line of each value."""
        if path:
            self.lines.setdefault(path, node.start_mark.line + 1)
        self._nodes += 1 + (len(node.value) // 50 if isinstance(node, yaml.ScalarNode) else 0)
        if self._nodes > MAX_NODES:
            raise _problem(node, f"more than {MAX_NODES:,} values once aliases are expanded")
        if len(path) > MAX_DEPTH:
            raise _problem(node, f"nested deeper than {MAX_DEPTH} levels")
        if isinstance(node, yaml.SequenceNode):
            return [self.build(child, (*path, str(n))) for n, child in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        kind = node.tag.rpartition(":")[2]
        if kind == "int" and re.fullmatch(r"-?(0|[1-9]\d{0,17})", node.value):
            return int(node.value)
        if kind == "bool" and node.value.lower() in {"true", "false"}:
            return node.value.lower() == "true"
        return None if kind == "null" else node.value

    def _mapping(self, node: yaml.MappingNode, path: tuple[str, ...]) -> dict[str, Any]:
        """Convert a mapping node, and refuse a key that is repeated or is not plain text."""
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _problem(key, "a key must be plain text")
            if key.value in mapping:
                raise _problem(key, f"'{key.value}' is given twice")
            self.lines[*path, key.value] = key.start_mark.line + 1
            mapping[key.value] = self.build(value, (*path, key.value))
        return mapping


def _problem(node: yaml.Node, message: str) -> yaml.MarkedYAMLError:
    """Build a YAML error that points at a node."""
    return yaml.MarkedYAMLError(problem=message, problem_mark=node.start_mark)
