"""Keep the sealed half from a researcher, and record it when they choose to look."""

from collections.abc import Collection, Sequence

from annotation.study import Study
from annotation.study.items import StoredItem


def withheld_texts(study: Study) -> set[str]:
    """Return the ids of the sealed texts that a researcher is not to be shown."""
    return study.halves.withheld()


def withheld_runs(study: Study) -> set[str]:
    """Return the runs that hold a sealed text on which the panel has answered."""
    return study.halves.withheld_runs()


def quotable_items(study: Study, item_ids: Sequence[str]) -> tuple[list[StoredItem], int]:
    """Return the items whose texts are not withheld as sealed, and how many others are."""
    items, withheld = study.items.several(item_ids).values(), study.halves.withheld()
    shown = [item for item in items if item.text_id not in withheld]
    return shown, len(items) - len(shown)


def note_seen(study: Study, by: str, text_ids: Collection[str]) -> None:
    """Record that these texts were shown with the panel's answers. A sealed test reports it."""
    study.halves.note_seen(text_ids)


def note_run_seen(study: Study, by: str, run_id: str) -> None:
    study.halves.note_run_seen(run_id)
