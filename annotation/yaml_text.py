"""Read YAML as plain data, within limits."""

import re
from copy import deepcopy
from functools import lru_cache
from typing import Any

import yaml

from annotation.errors import InputError

MAX_NODES = 100_000
MAX_DEPTH = 30


def read_yaml(text: str, origin: object) -> dict[str, Any]:
    """`origin` names the text in a message."""
    try:
        data = deepcopy(_parse(text))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{origin}{line}: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{origin}: {str(error).splitlines()[0]}.") from error
    except RecursionError as error:
        raise InputError(f"{origin}: nested deeper than {MAX_DEPTH} levels.") from error
    if not isinstance(data, dict):
        raise InputError(f"{origin}: expected lines of the form 'key: value'.")
    return data


@lru_cache(maxsize=128)
def _parse(text: str) -> Any:
    root = yaml.compose(text, yaml.SafeLoader)
    return _Builder().build(root, 0) if root else {}


class _Builder:
    """YAML nodes as JSON data, within limits that hold however aliases multiply them.

    Only `true`, `false`, null and plain whole numbers are converted, so that a level worded "No"
    or a date stays the text that its author wrote.
    """

    def __init__(self) -> None:
        self._nodes = 0

    def build(self, node: yaml.Node, depth: int) -> Any:
        self._nodes += 1 + (len(node.value) // 50 if isinstance(node, yaml.ScalarNode) else 0)
        if self._nodes > MAX_NODES:
            raise _problem(node, f"more than {MAX_NODES:,} values once aliases are expanded")
        if depth > MAX_DEPTH:
            raise _problem(node, f"nested deeper than {MAX_DEPTH} levels")
        if isinstance(node, yaml.SequenceNode):
            return [self.build(child, depth + 1) for child in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth)
        kind = node.tag.rpartition(":")[2]
        if kind == "int" and re.fullmatch(r"-?(0|[1-9]\d{0,17})", node.value):
            return int(node.value)
        if kind == "bool" and node.value.lower() in {"true", "false"}:
            return node.value.lower() == "true"
        return None if kind == "null" else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _problem(key, "a key must be plain text")
            if key.value in mapping:
                raise _problem(key, f"'{key.value}' is given twice")
            mapping[key.value] = self.build(value, depth + 1)
        return mapping


def _problem(node: yaml.Node, message: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=message, problem_mark=node.start_mark)
