"""Penholder: people and models take the same seat in a negotiation, and people check the judges.

The names in `__all__` are the public interface; `docs/statistics.md` shows their use. Everything
else in this package may change between releases.
"""

from typing import TYPE_CHECKING, Any

from annotation.errors import PenholderError

if TYPE_CHECKING:
    from annotation.reports.agreement.frames import agreement
    from annotation.reports.agreement.result import Agreement

__all__ = ["Agreement", "PenholderError", "agreement"]


def __getattr__(name: str) -> Any:
    """Load pandas and SciPy only for those who ask, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from annotation.reports.agreement import frames

    return getattr(frames, name)
