"""Hand files to the user: on disk, all or none, or as one archive."""

import io
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.errors import InputError

_SQLITE = b"SQLite format 3"


def save(contents: Mapping[Path, bytes]) -> None:
    """Earlier files are replaced only once all the new ones are written."""
    try:
        with ExitStack() as scratch:
            parts = {}
            for path, data in contents.items():
                _require_replaceable(path)
                path.parent.mkdir(parents=True, exist_ok=True)
                folder = scratch.enter_context(TemporaryDirectory(dir=path.parent, prefix="."))
                parts[path] = Path(folder, "part")
                parts[path].write_bytes(data)
            for path, part in parts.items():
                part.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}.") from error


def _require_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give a file's name.")
    with path.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            raise InputError(f"{path} is a study. Give another name.")


def zipped(contents: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, data in contents.items():
            opened.writestr(name, data)
    return archive.getvalue()
