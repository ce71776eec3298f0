"""How a game reads a scenario in a published study's own files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotation.games.registry import Part
from annotation.scenarios.document import Document


@dataclass(frozen=True)
class ForeignFormat(Part):
    """A game's hooks for recognising and converting a published study's scenario files."""

    module = "formats"

    #: A top-level YAML key that only a scenario of this game has.
    telltale: str
    #: For a format in YAML: translate its documents, or give None if they are another format's.
    from_documents: Callable[[Sequence[Document]], Document | None] = lambda _: None
    #: For a format in other files: recognise its folder, and translate that.
    is_folder: Callable[[Path], bool] = lambda _: False
    from_folder: Callable[[Path], Document | None] = lambda _: None
