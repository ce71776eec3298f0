"""Bring a study up to a target number of runs, doing only what is missing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

from annotation import driver
from annotation.judges import Judge
from annotation.players import Player
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.runs import Run, Seated, Terms


@dataclass(frozen=True)
class Batch:
    """One player in every seat, `runs` times for each version. Seeds count up from `seed`."""

    loaded: Loaded
    player: Player
    judge: Judge
    versions: Sequence[str]
    runs: int
    seed: int = 0


def fill(study: Study, batch: Batch) -> Iterator[Run]:
    """Give each run of the batch as it ends, whether it was played now or before."""
    for version in batch.versions:
        batch.loaded.scenario.require_version(version)
    seats = batch.loaded.game.seats(batch.loaded.scenario)
    for version in batch.versions:
        for run in _open_missing(study, batch, version):
            if run.finished_at is None:
                players = dict.fromkeys(seats, batch.player)
                run = driver.advance(study, run.id, players, batch.judge).run
            yield run


def _open_missing(study: Study, batch: Batch, version: str) -> list[Run]:
    seated = Seated(batch.player.name, batch.player.privileged)
    seats = dict.fromkeys(batch.loaded.game.seats(batch.loaded.scenario), seated)

    def terms(seed: int) -> Terms:
        return Terms(version, seed, seats, batch.judge.name, {})

    # One transaction, so that two commands at once cannot both open the missing runs.
    with study.writing():
        runs = [
            run
            for run in study.runs.played_by(seated.player)
            if run.scenario_hash == batch.loaded.hash and run.terms == terms(run.terms.seed)
        ][: batch.runs]
        used = {run.terms.seed for run in runs}
        free = (seed for seed in count(batch.seed) if seed not in used)
        missing = islice(free, batch.runs - len(runs))
        return runs + [driver.open_run(study, batch.loaded, terms(seed)).run for seed in missing]
