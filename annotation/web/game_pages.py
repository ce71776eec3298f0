"""How a game adds to the researcher's pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from annotation.games.registry import Part
from annotation.reports.runs import RunDetails


class RunView(Protocol):
    def __call__(self, reading: RunDetails, *, narrow: bool) -> None: ...


@dataclass(frozen=True)
class GamePages(Part):
    """A game's own views, in place of the plain ones."""

    module = "pages"

    show_run: RunView
    #: It takes the game's scenario, and a key for its widgets.
    show_scenario: Callable[[Any, str], None]


@dataclass(frozen=True)
class Studio(Part):
    """The forms in which a researcher writes a scenario of a game."""

    module = "studio"

    #: Offers the ways to begin a draft, and gives its id once one is begun.
    show_start: Callable[[], str | None]
    show_draft: Callable[[str], None]
