"""Write a site into a folder, replacing an earlier site and never anyone else's files."""

import json
from collections.abc import Mapping
from pathlib import Path

from annotation.core.errors import InputError
from annotation.core.files import scratch_in

#: It lists a site's files, so that the next writing knows them from anyone else's.
MANIFEST = "penholder-site.json"


def with_manifest(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {**files, MANIFEST: json.dumps({"files": sorted(files)}, indent=0).encode()}


def write_site(files: Mapping[str, bytes], folder: Path, study: Path) -> None:
    """Write a site's files beside `folder`, and then swap them in for any earlier site there.

    Raises `InputError` if the folder holds anything else.
    """
    try:
        place = folder.resolve()
        if Path.cwd().is_relative_to(place):
            raise InputError(f"{folder} holds the working folder. Name one for the site alone.")
        place.parent.mkdir(parents=True, exist_ok=True)
        with scratch_in(place.parent, study) as scratch:
            new, old = scratch / "new", scratch / "old"
            for name, data in files.items():
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(data)
            if place.exists():
                _require_only_a_site(folder)
                new.chmod(place.stat().st_mode)
                place.rename(old)
            try:
                new.rename(place)
            except OSError:
                if old.exists():
                    old.rename(place)
                raise
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


def _require_only_a_site(folder: Path) -> None:
    """Raise `InputError` unless all that the folder holds is listed in its site manifest."""
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the site.")
    own = _listed_in(folder / MANIFEST)
    folders = {parent for path in own for parent in path.parents}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_symlink() or name not in (folders if path.is_dir() else own):
            raise InputError(
                f"{folder} holds {name}, which is no part of a Penholder site, so nothing was "
                "written. Name a new or empty folder, or move that out of it."
            )


def _listed_in(manifest: Path) -> set[Path]:
    """Return the paths that a manifest lists, with its own, or none if it cannot be read."""
    try:
        return {Path(MANIFEST), *map(Path, json.loads(manifest.read_bytes())["files"])}
    except (OSError, ValueError, LookupError, TypeError):
        return set()
