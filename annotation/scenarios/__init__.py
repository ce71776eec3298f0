"""Find a scenario by name or folder, read its YAML files as one document, and check its form."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from annotation.core.errors import InputError, ScenarioError
from annotation.core.files import HOME, read_text
from annotation.games.registry import parts
from annotation.scenarios.disguise import disguise, split_seed
from annotation.scenarios.document import Document, merged, read_documents
from annotation.scenarios.files import read_file, read_folder, yaml_paths
from annotation.scenarios.foreign import ForeignFormat
from annotation.scenarios.loaded import FORMAT, Loaded, from_data, load_document, restore

__all__ = [
    "DEFAULT_SCENARIO",
    "FORMAT",
    "Loaded",
    "find_document",
    "from_data",
    "is_foreign_folder",
    "is_scenario_folder",
    "is_shipped",
    "load_scenario",
    "read_document",
    "restore",
    "shipped",
]

DEFAULT_SCENARIO = "sastos"


def shipped() -> list[str]:
    """List the names of the scenarios that come with Penholder, the default first."""
    names = (folder.name for folder in (HOME / "scenarios").iterdir() if yaml_paths(folder))
    return sorted(names, key=lambda name: (name != DEFAULT_SCENARIO, name))


def is_shipped(name: str) -> bool:
    """Say whether a name is that of a shipped scenario, or of a disguise of one."""
    return split_seed(name)[0] in shipped()


def is_scenario_folder(path: Path) -> bool:
    """Say whether a folder seems to hold a scenario, in our format or a published study's."""
    keys = "|".join(["rubric", *(one.telltale for one in parts(ForeignFormat))])
    for file in yaml_paths(path):
        try:
            if re.search(rf"^[\"']?({keys})[\"']? *:", read_text(file), re.MULTILINE):
                return True
        except InputError:
            continue
    return is_foreign_folder(path)


def is_foreign_folder(path: Path) -> bool:
    """Say whether a folder holds a published study's scenario in files that are not YAML."""
    return any(one.is_folder(path) for one in parts(ForeignFormat))


def load_scenario(name_or_folder: str | Path) -> Loaded:
    """Load a shipped scenario by name, or any other by path. A suffix like `~7` disguises it."""
    if isinstance(name_or_folder, str) and name_or_folder in shipped():
        return _load_shipped(name_or_folder)
    return load_document(find_document(name_or_folder))


@cache
def _load_shipped(name: str) -> Loaded:
    return load_document(find_document(name))


def find_document(name_or_folder: str | Path) -> Document:
    """Read a scenario's unvalidated document, given its name, folder, file or disguise."""
    known = name_or_folder in shipped()
    if files := read_folder(HOME / "scenarios" / name_or_folder if known else Path(name_or_folder)):
        return read_document(files)
    if files := read_file(Path(name_or_folder)):
        return read_document(files)
    translations = (one.from_folder(Path(name_or_folder)) for one in parts(ForeignFormat))
    if document := next(filter(None, translations), None):
        return document
    original, seed = split_seed(str(name_or_folder))
    if seed is not None:
        return Document(json.loads(disguise(load_scenario(original), seed).content))
    raise ScenarioError(
        f"'{name_or_folder}' is neither a YAML file, a folder of them, nor a shipped scenario "
        f"({', '.join(shipped())})."
    )


def read_document(files: Mapping[str, bytes]) -> Document:
    """Parse a scenario's files, given by name, into one document, converting a foreign format."""
    documents = read_documents(files)
    translations = (one.from_documents(documents) for one in parts(ForeignFormat))
    return next(filter(None, translations), None) or merged(documents)
