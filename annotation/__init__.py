"""Penholder: people and models take the same seat in a negotiation, and people check the judges.

The names in `__all__` are the public interface, and `docs/json.md` shows their use. Everything
else in this package may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from annotation.core.errors import PenholderError

if TYPE_CHECKING:
    from annotation.actions.api import import_outputs, read_ratings, report, tables
    from annotation.questions.agreement.frames import agreement
    from annotation.questions.agreement.result import Agreement

__all__ = [
    "Agreement",
    "PenholderError",
    "agreement",
    "import_outputs",
    "read_ratings",
    "report",
    "tables",
]

_HOMES = {
    "Agreement": "questions.agreement.result",
    "agreement": "questions.agreement.frames",
    "import_outputs": "actions.api",
    "read_ratings": "actions.api",
    "report": "actions.api",
    "tables": "actions.api",
}


def __getattr__(name: str) -> Any:
    """Load pandas and SciPy only for those who ask, so that the command line starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
