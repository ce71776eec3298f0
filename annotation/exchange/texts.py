"""Texts that no run wrote, brought in to be rated."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from annotation.errors import InputError
from annotation.exchange.counts import Imported
from annotation.scenarios import Loaded
from annotation.study import Study

SUFFIXES = (".txt", ".md")
MAX_TEXT = 20_000


@dataclass(frozen=True)
class Loose:
    name: str
    body: str

    def __post_init__(self) -> None:
        if not self.body.strip():
            raise InputError(f"{self.name} is empty.")
        if len(self.body) > MAX_TEXT:
            raise InputError(f"{self.name} is longer than the limit of {MAX_TEXT:,} characters.")


def facts_for(loaded: Loaded, before: Collection[str]) -> dict[str, bool]:
    """A text counts as written last of all, unless it is said to come `before` some facts."""
    known = loaded.scenario.rubric.facts
    if unknown := set(before) - set(known):
        raise InputError(f"There is no fact '{min(unknown)}'. Choose from: {', '.join(known)}.")
    return {fact: fact not in before for fact in known}


def import_texts(
    study: Study, loaded: Loaded, texts: Sequence[Loose], before: Collection[str] = ()
) -> Imported:
    """A text that the study has already is skipped, whatever its file is called."""
    result, facts = Imported(), facts_for(loaded, before)
    with study.writing():
        for text in texts:
            study.snapshots.keep_scenario(loaded)
            _, new = study.items.keep_loose(
                loaded.hash, "import", text.name, text.body.strip(), facts
            )
            (result.added if new else result.skipped)["items"] += 1
    return result
