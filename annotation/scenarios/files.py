"""A scenario's files: from a folder, from an upload, and to a new folder."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from annotation.errors import InputError, ScenarioError
from annotation.files import MAX_FILE_BYTES

MAX_FILES = 100
MAX_BYTES = 5_000_000
MAX_ZIP_BYTES = 20_000_000


def yaml_paths(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if _is_yaml(path.name) and path.is_file())
    except (OSError, ValueError):
        return []


def read_folder(folder: Path) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for path in yaml_paths(folder):
        try:
            with path.open("rb") as file:
                _add(files, str(path), file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise ScenarioError(f"Cannot read {path}: {error.strerror}.") from error
    return files


def read_uploads(uploads: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """YAML files, loose or zipped. Names only label them: nothing is read from or put on disk."""
    files: dict[str, bytes] = {}
    for name, content in uploads:
        if name.lower().endswith(".zip"):
            _unzip(files, name, content)
        elif _is_yaml(name):
            _add(files, name, content)
    if not files:
        raise ScenarioError("There is no YAML file in what was uploaded.")
    return dict(sorted(files.items()))


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """All or nothing, and only where there is nothing yet."""
    try:
        existed = folder.exists()
        if existed and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} exists already. Name a new folder, or an empty one.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for name, text in files.items():
                (folder / name).write_text(text, encoding="utf-8")
        except OSError:
            shutil.rmtree(folder)
            if existed:
                folder.mkdir()
            raise
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from error


def _is_yaml(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix.lower() in {".yaml", ".yml"} and not path.name.startswith(".")


def _add(files: dict[str, bytes], name: str, content: bytes) -> None:
    if name in files:
        raise ScenarioError(f"There are two files called {name}.")
    files[name] = content
    if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_BYTES:
        raise ScenarioError(
            f"A scenario may have at most {MAX_FILES} files, of {MAX_BYTES:,} bytes in all."
        )


def _unzip(files: dict[str, bytes], name: str, content: bytes) -> None:
    if len(content) > MAX_ZIP_BYTES:
        raise ScenarioError(f"{name} is larger than the limit of {MAX_ZIP_BYTES:,} bytes.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            paths = {entry: entry.filename.replace("\\", "/") for entry in archive.infolist()}
            wanted = {entry: PurePosixPath(path) for entry, path in paths.items() if _is_yaml(path)}
            if len({path.parent for path in wanted.values()}) > 1:
                raise ScenarioError(f"{name} has YAML files in several folders. Zip just one.")
            for entry, path in wanted.items():
                # Other methods cannot be unpacked a little at a time.
                if entry.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                    raise NotImplementedError
                with archive.open(entry) as file:
                    _add(files, path.name, file.read(MAX_FILE_BYTES + 1))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise ScenarioError(f"{name} is not an ordinary zip without a password.") from error
