"""List, check and add scenarios. A browser may name only those shipped or in the study."""

import json
from collections.abc import Sequence
from functools import cache

from annotation.core.errors import InputError
from annotation.games.registry import GAMES
from annotation.play.outputs import use_rubric
from annotation.reports.scenario_check import CheckedScenario, check
from annotation.scenarios import (
    DEFAULT_SCENARIO,
    Loaded,
    find_document,
    is_shipped,
    load_scenario,
    read_document,
    shipped,
)
from annotation.scenarios.disguise import split_seed
from annotation.scenarios.document import Document, UnsoundError
from annotation.scenarios.files import read_uploads
from annotation.scenarios.outputs import NO_GAME
from annotation.study import Study
from annotation.study.snapshots import Edition, handle

MAX_EDITION = 60

_OTHER_GAMES = "other games"

#: Each file's name and content.
Uploads = Sequence[tuple[str, bytes]]


def scenario_labels(study: Study, playable: bool = False) -> dict[str, str]:
    """Return a label for each scenario on offer, by name.

    The default scenario's game comes first, then the study's own scenarios, then the rest.
    """
    ours = {name: one.scenario for name, one in _shipped().items()}
    kept, editions = study.snapshots.own(), study.snapshots.editions()
    own = {name: one.scenario for name, one in kept.items()}
    first, warm_ups = ours[DEFAULT_SCENARIO].game, {one.warm_up for one in ours.values()}
    labels, shown = {}, games_in(study)
    for name, one in sorted(
        (ours | own).items(), key=lambda p: p[1].game != first and p[0] in ours
    ):
        about = one.title if one.game in {first, NO_GAME} else f"the {one.game} game"
        if one.game in shown and (one.game != NO_GAME or not playable):
            known_as = editions[kept[name].hash] if name in kept else name
            labels[name] = f"{known_as}: {'the warm-up' if name in warm_ups else about}"
    return labels


def games_in(study: Study) -> set[str]:
    """Return the games to offer: the default's and those in the study, or all on request."""
    if study.setting(_OTHER_GAMES):
        return {*GAMES, NO_GAME}
    kept = (*study.snapshots.latest().values(), _shipped()[DEFAULT_SCENARIO])
    return {NO_GAME, *(one.scenario.game for one in kept)}


def show_other_games(study: Study, by: str) -> None:
    study.set(_OTHER_GAMES, "yes")


def offered_scenario(study: Study, name: str) -> Loaded:
    """Load a scenario that is shipped or in the study. Refuse any other name, such as a path."""
    if not is_shipped(name) and split_seed(name)[0] not in study.snapshots.own():
        raise InputError(f"There is no scenario '{name}' in this study.")
    return study.snapshots.find(name)


def check_offered(study: Study, name: str) -> CheckedScenario:
    """Check a shipped or stored scenario for mistakes."""
    loaded = offered_scenario(study, name)
    return check(find_document(name) if is_shipped(name) else Document(json.loads(loaded.content)))


def check_upload(uploads: Uploads) -> CheckedScenario:
    try:
        return check(read_document(read_uploads(uploads)))
    except UnsoundError as error:
        return CheckedScenario(error.findings)


def add_edition(study: Study, by: str, checked: CheckedScenario, edition: str = "") -> str:
    """Store a checked scenario as an edition, and return the name that selects it.

    With no name of its own, an edition goes by its number.
    """
    if not ((loaded := checked.loaded) and checked.usable):
        raise UnsoundError(checked.mistakes)
    if len(edition := " ".join(edition.split())) > MAX_EDITION:
        raise InputError(f"An edition's name may have at most {MAX_EDITION} characters.")
    with study.writing():
        before, name = study.rows_written, loaded.scenario.name
        if (same := editions_of(study, name).get(loaded.hash)) and edition not in {"", same.name}:
            raise InputError(f"Nothing has changed since “{same.name}”, which keeps its name.")
        study.snapshots.keep_scenario(loaded)
        if name in study.outputs.editions():
            use_rubric(study, loaded)
        if edition:
            study.snapshots.name_edition(loaded.hash, edition)
        own = [one.name.casefold() for one in editions_of(study, name).values()]
        if own.count(edition.casefold()) > 1:
            raise InputError(
                f"There is already an edition called “{edition}”. Choose another name."
            )
        if study.rows_written > before:
            study.actions.add(by, f"added scenario {handle(name, loaded.hash)}")
    return next(
        (key for key, one in study.snapshots.own().items() if one.hash == loaded.hash), name
    )


def editions_of(study: Study, name: str) -> dict[str, Edition]:
    """Return a scenario's editions by hash, the oldest first."""
    return {key: one for key, one in study.snapshots.editions().items() if one.scenario == name}


@cache
def _shipped() -> dict[str, Loaded]:
    return {name: load_scenario(name) for name in shipped()}
