"""The researcher's files: uploads, exports and raters' workbooks."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from annotation.desks.access import Desk, Role
from annotation.errors import InputError
from annotation.exchange.counts import Imported
from annotation.exchange.export import export
from annotation.exchange.importing import Choices, import_files
from annotation.exchange.offline import workbook_for
from annotation.exchange.sources import Source
from annotation.games.rubric import Rubric
from annotation.saving import zipped
from annotation.scenarios import load_scenario, shipped
from annotation.study import Study


class ExchangeDesk(Desk):
    role = Role.RESEARCHER

    def rubrics(self) -> dict[str, Rubric]:
        """By scenario: the study's own, and then the other shipped ones."""
        with self._open() as (study, _):
            own = study.snapshots.latest()
            return {n: (own.get(n) or load_scenario(n)).scenario.rubric for n in _scenarios(study)}

    def bring(
        self, files: Sequence[tuple[str, bytes]], choices: Choices, preview: bool
    ) -> Imported:
        opening = self._open() if preview else self._acting("imported files")
        with opening as (study, _), TemporaryDirectory() as scratch:
            if choices.scenario not in {None, *_scenarios(study)}:
                raise InputError(f"There is no scenario '{choices.scenario}'.")
            sources = []
            for number, (name, data) in enumerate(files):
                # A scenario's files belong together. Any others may share a name.
                plain = PurePosixPath(name.replace("\0", "")).name.lstrip(".")[-60:] or "upload"
                folder = "scenario" if plain.lower().endswith((".yaml", ".yml")) else str(number)
                (path := Path(scratch, folder, plain)).parent.mkdir(exist_ok=True)
                path.write_bytes(data)
                sources.append(Source(path, name, choices.hints.encoding))
            return import_files(study, sources, choices, preview=preview)

    def export(self, file_format: str) -> bytes:
        """One archive of all that `penholder export` writes."""
        with self._acting(f"exported the study as {file_format}") as (study, _):
            return zipped(export(study, file_format))

    def workbook(self, name: str, anyway: bool) -> tuple[str, bytes]:
        with self._acting("made a rater's workbook") as (study, _):
            return workbook_for(study, name, anyway=anyway)


def _scenarios(study: Study) -> list[str]:
    return list(dict.fromkeys([*study.snapshots.latest(), *shipped()]))
