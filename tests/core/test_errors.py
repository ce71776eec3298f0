"""A terminal is told of flags and commands, and a page is not."""

import ast
import re
from pathlib import Path

import pytest

import annotation
from annotation.core.errors import InputError, Message, joined, on_page
from annotation.exchange.importing import Choices, RefusedError, import_files
from annotation.exchange.sources import Source
from annotation.play.playing import require_apart

PACKAGE = Path(annotation.__file__).parent
COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]|\bpenholder [a-z]")
#: What only a terminal shows, a bundle's README, and the page that says how to get a first link.
FOR_A_TERMINAL = (
    "cli/*.py",
    "games/*/commands.py",
    "actions/demo.py",
    "actions/doctor.py",
    "exchange/inspect_tasks.py",
    "exchange/bundle.py",
    "web/frame.py",
)


def texts_for_pages(path):
    """Give a module's strings, less its docstrings and whatever makes a command."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    apart = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        name = getattr(node, "arg", None) or getattr(node, "name", None) or ""
        if name.endswith("command"):
            apart |= set(map(id, ast.walk(node)))
    constants = (node for node in nodes if isinstance(node, ast.Constant) and id(node) not in apart)
    return [node.value for node in constants if isinstance(node.value, str)]


@pytest.mark.slow
def test_no_text_that_a_page_can_show_names_a_flag_or_a_command():
    paths = [*PACKAGE.rglob("*.py"), *(PACKAGE.parent / "pages").glob("*.py")]
    shown = [path for path in paths if not any(map(path.match, FOR_A_TERMINAL))]
    found = [(p.name, t) for p in shown for t in texts_for_pages(p) if COMMAND_LINE.search(t)]
    assert len(shown) > 200
    assert found == []


def test_an_error_gives_each_reader_their_own_next_step():
    with pytest.raises(InputError) as caught:
        require_apart("openai/gpt-6.1-sol", "openai/gpt-6.1-luna", allowed=False)
    assert "--allow-same-company" in str(caught.value)
    assert on_page(caught.value).endswith("own company's text. Choose another judge.")


def test_the_next_step_survives_joining_and_wrapping():
    inner = InputError(joined("No key.", Message("Then", command="add --key.", page="type one.")))
    outer = InputError(f"In a.csv: {str(inner).rstrip('.')}. Or stop.", command="See --help.")
    outer.__cause__ = inner
    assert str(outer) == "In a.csv: No key. Then add --key. Or stop. See --help."
    assert on_page(outer) == "In a.csv: No key. Then type one. Or stop."


def test_a_refused_import_points_to_the_pages_controls(study, tmp_path):
    (path := tmp_path / "a.csv").write_text("item,value\na,1\na,2\n")
    with pytest.raises(RefusedError) as caught:
        import_files(study, [Source(path, path.name)], Choices())
    assert "--column" in str(caught.value)
    for shown in (on_page(caught.value), on_page(caught.value.cause)):
        assert "say what that column holds below" in shown
        assert not COMMAND_LINE.search(shown)
