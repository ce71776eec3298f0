"""Which questions and rules decide the runs that a study has of a scenario."""

from annotation.core.base import Settles
from annotation.core.scenario import DRAWN, TYPICAL_ROOMS
from annotation.scenarios import Loaded
from annotation.study import Study


def _versions(study: Study, loaded: Loaded) -> list[str]:
    """List the versions that the study's runs have, or the fixed ones if none is drawn."""
    scenario = loaded.scenario
    runs = study.runs.all() if scenario.has_rooms else ()
    played = {run.terms.version for run in runs if run.scenario == scenario.name}
    if DRAWN not in played:
        return list(scenario.versions)
    return [version for version in scenario.all_versions if version in played]


def deciding(study: Study, loaded: Loaded) -> list[str]:
    """List the rubric questions whose answers can change whether a scenario's runs pass."""
    found = loaded.deciding(_versions(study, loaded))
    return sorted(found, key=list(loaded.scenario.rubric.questions).index)


def rules(study: Study, loaded: Loaded) -> list[Settles]:
    """List the pass rules (functions of a text's scores) of the versions that the study plays."""
    found = (
        loaded.settles(version, seed)
        for version in _versions(study, loaded)
        for seed in range(TYPICAL_ROOMS if loaded.scenario.is_drawn(version) else 1)
    )
    return list(filter(None, found))
