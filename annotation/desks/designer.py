"""The researcher as a scenario's designer. A browser names only what is shipped or in the study."""

import json
from collections.abc import Sequence

from annotation.desks.access import Desk, Role
from annotation.errors import InputError
from annotation.reports.scenario_check import Checked, check
from annotation.scenarios import Loaded, find_document, is_shipped, read_document, shipped
from annotation.scenarios.disguise import split_seed
from annotation.scenarios.document import Document, UnsoundError
from annotation.scenarios.files import read_uploads
from annotation.study import Study

#: Each file's name and content.
Uploads = Sequence[tuple[str, bytes]]


class DesignerDesk(Desk):
    role = Role.RESEARCHER

    def choices(self, playable: bool = False) -> list[str]:
        """The shipped scenarios, then the study's others."""
        with self._open() as (study, _):
            own = study.snapshots.own().items()
            return [*shipped(), *(n for n, one in own if one.scenario.versions or not playable)]

    def find(self, name: str) -> Loaded:
        with self._open() as (study, _):
            return _find(study, name)

    def check(self, name: str) -> Checked:
        with self._open() as (study, _):
            loaded = _find(study, name)
        return check(
            find_document(name) if is_shipped(name) else Document(json.loads(loaded.content))
        )

    def check_upload(self, uploads: Uploads) -> Checked:
        self.holder()
        try:
            return check(read_document(read_uploads(uploads)))
        except UnsoundError as error:
            return Checked(error.findings)

    def add(self, uploads: Uploads) -> str:
        """The name to choose it by."""
        checked = self.check_upload(uploads)
        if not (checked.loaded and checked.usable):
            raise UnsoundError(checked.mistakes)
        with self._acting("added a scenario") as (study, _), study.writing():
            study.snapshots.keep_scenario(checked.loaded)
            names = (
                n for n, one in study.snapshots.own().items() if one.hash == checked.loaded.hash
            )
            return next(names, checked.loaded.scenario.name)


def _find(study: Study, name: str) -> Loaded:
    if not is_shipped(name) and split_seed(name)[0] not in study.snapshots.own():
        raise InputError(f"There is no scenario '{name}' in this study.")
    return study.snapshots.find(name)
