"""Sort the files that are to be imported by kind, and add them all or none."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotation.errors import InputError
from annotation.exchange.counts import Imported
from annotation.exchange.inspect_logs import Log, import_logs, read_log
from annotation.exchange.texts import SUFFIXES, Loose, import_texts
from annotation.files import read_text
from annotation.scenarios import Loaded
from annotation.study import Study

_LOGS = (".eval", ".json")
_KINDS = "an Inspect log (.eval, .json) or a text to rate (.txt, .md)"
# Beside the logs of an eval set.
_INDEXES = {"logs.json", "eval-set.json", "listing.json"}


@dataclass(frozen=True)
class Incoming:
    logs: list[Log]
    texts: list[Loose]

    def add_to(self, study: Study, loaded: Loaded, before: Collection[str]) -> Imported:
        """`loaded` is the scenario by whose rubric the texts will be rated."""
        with study.writing():
            return import_logs(study, self.logs) + import_texts(study, loaded, self.texts, before)


def read_paths(paths: Sequence[Path]) -> Incoming:
    """Each file, and those in each folder."""
    files = [file for path in paths for file in _files(path)]
    return Incoming(
        [read_log(file) for file in files if file.suffix.lower() in _LOGS],
        [Loose(f.name, read_text(f)) for f in files if f.suffix.lower() in SUFFIXES],
    )


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    found = [path]
    if path.is_dir():
        found = [file for file in sorted(path.rglob("[!.]*")) if file.name not in _INDEXES]
    known = [file for file in found if file.suffix.lower() in (*_LOGS, *SUFFIXES)]
    if not known:
        raise InputError(
            f"{path} {'holds nothing that is' if path.is_dir() else 'is not'} {_KINDS}."
        )
    yield from known
