"""A scenario's files: read from a folder or an upload, and written out for an author to edit."""

import io
import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

import yaml

from annotation.core.errors import InputError, ScenarioError
from annotation.core.files import MAX_FILE_BYTES, opened_zip
from annotation.core.yaml_text import read_yaml
from annotation.games.registry import game_files
from annotation.scenarios.loaded import Loaded

MAX_FILES = 100
MAX_BYTES = 5_000_000
MAX_ZIP_BYTES = 20_000_000

SCHEMA_FILE = "scenario.schema.json"

_STARTER, _DESCRIPTIONS = "starter.yaml", "descriptions.yaml"
_HEADER = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"
_OWN_FILE = (
    "rubric",
    "members",
    "rounds",
    "answers",
    "rooms",
    "versions",
    "scripts",
    "wording",
    "phrases",
    "parties",
    "products",
    "voice",
    "published",
)


def yaml_paths(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if _is_yaml(path.name) and path.is_file())
    except (OSError, ValueError):
        return []


def read_folder(folder: Path) -> dict[str, bytes]:
    """Read a folder's YAML files, by path."""
    return _read(yaml_paths(folder))


def read_file(path: Path) -> dict[str, bytes]:
    """Read a scenario that is one file, as a download is. Anything else gives nothing."""
    return _read([path] if _is_yaml(path.name) and os.path.isfile(path) else [])  # noqa: PTH113


def _read(paths: Iterable[Path]) -> dict[str, bytes]:
    """Read files by path, within the limits on a scenario's size."""
    files: dict[str, bytes] = {}
    for path in paths:
        try:
            with path.open("rb") as file:
                _add(files, str(path), file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise ScenarioError(f"Cannot read {path}: {error.strerror}.") from error
    return files


def read_uploads(uploads: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """Collect the YAML files of an upload, loose or zipped, without touching the disk."""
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
    """Write files into a new or empty folder: all of them, or on an error none."""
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
    """Add a file to `files`, and refuse a repeated name or a scenario that is too large."""
    if name in files:
        raise ScenarioError(f"There are two files called {name}.")
    files[name] = content
    if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_BYTES:
        raise ScenarioError(
            f"A scenario may have at most {MAX_FILES} files, of {MAX_BYTES:,} bytes in all."
        )


def _unzip(files: dict[str, bytes], name: str, content: bytes) -> None:
    """Add a zip's YAML files to `files`. They must all be in one folder."""
    if len(content) > MAX_ZIP_BYTES:
        raise ScenarioError(f"{name} is larger than the limit of {MAX_ZIP_BYTES:,} bytes.")
    with opened_zip(io.BytesIO(content), name) as archive:
        paths = {entry: entry.filename.replace("\\", "/") for entry in archive.infolist()}
        wanted = {entry: PurePosixPath(path) for entry, path in paths.items() if _is_yaml(path)}
        if len({path.parent for path in wanted.values()}) > 1:
            raise ScenarioError(f"{name} has YAML files in several folders. Zip just one.")
        for entry, path in wanted.items():
            with archive.open(entry) as file:
                _add(files, path.name, file.read(MAX_FILE_BYTES + 1))


def descriptions() -> dict[str, dict[str, str]]:
    """Load the help that an editor shows for each key, by the class that has the key."""
    paths = [Path(__file__).with_name(_DESCRIPTIONS), *game_files(_DESCRIPTIONS).values()]
    return read_yaml("".join(path.read_text("utf-8") for path in paths), _DESCRIPTIONS)


def starter(title: str, *, game: bool) -> str:
    """Return the YAML template for a new scenario or a bare rubric, named after `title`."""
    name = re.sub(r"[^a-z0-9_]+", "-", title.lower()).strip("-_") or "mine"
    path = next(iter(game_files(_STARTER).values())) if game else Path(__file__).with_name(_STARTER)
    text = path.read_text("utf-8")
    return text.replace("name: NAME\n", yaml.safe_dump({"name": name}))


def written_out(loaded: Loaded) -> dict[str, str]:
    """Write a scenario as YAML texts by file name, which load as the very same scenario."""
    data = json.loads(loaded.content)
    parts = {key: {key: data.pop(key)} for key in _OWN_FILE if key in data} | {"scenario": data}
    return {f"{name}.yaml": _as_yaml(f"{name}.yaml", part) for name, part in parts.items()}


def in_one_file(loaded: Loaded) -> str:
    """Write a scenario as one YAML text, with its keys in reading order."""
    data = json.loads(loaded.content)
    first = {key: data.pop(key) for key in ("format", "name", "title", "game") if key in data}
    last = {key: data.pop(key) for key in _OWN_FILE if key in data}
    return _as_yaml("The file", first | data | last)


def _as_yaml(name: str, data: object) -> str:
    """Dump data as YAML, and refuse a result that would be too large to read back."""
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    if len(text.encode()) > MAX_FILE_BYTES - len(_HEADER):
        raise InputError(f"{name} would be over the limit of {MAX_FILE_BYTES:,} bytes.")
    return text


def with_schema(texts: dict[str, str], schema: object) -> dict[str, str]:
    """Add a JSON Schema file to some YAML files, and a header that points editors to it."""
    headed = {name: _HEADER + text for name, text in texts.items()}
    return headed | {SCHEMA_FILE: json.dumps(schema, indent=2) + "\n"}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Represent a string in the YAML style that keeps its line breaks."""
        # YAML reads the other breaks as a newline, unless they are escaped.
        style = '"' if re.search("[\x85\u2028\u2029]", text) else ">" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)
