"""Providers' keys in a file beside the study, which only its owner can read.

A process works on one study, and says which at its start. Nothing here ever gives a key to a page.
"""

import json
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from annotation.core.errors import ModelError
from annotation.core.files import save

_in_use: list[Path] = []


def file_of(study: Path) -> Path:
    """Return the path of the file that holds a study's API keys."""
    study = study.resolve()
    return study.with_name(f"{study.name}.keys")


def use_those_of(study: Path) -> None:
    """Make this process read its API keys from this study's key file."""
    _in_use[:] = [file_of(study)]


def kept() -> dict[str, str]:
    """Return the API keys in the current study's key file, by provider."""
    return _in(_in_use[0]) if _in_use else {}


def keep(study: Path, provider: str, key: str | None) -> bool:
    """Store a provider's API key, or with None remove it. Return whether anything changed."""
    path = file_of(study)
    with FileLock(path.with_name(f".{path.name}.lock")):
        before = _in(path)
        after = {name: own for name, own in (before | {provider: key}).items() if own}
        if after != before:
            save({path: json.dumps(after).encode()}, study, mode=0o600)
    return after != before


def _in(path: Path) -> dict[str, str]:
    """Return the keys in a key file by provider, or none if there is no such file."""
    try:
        found = path.stat()
        return _read(path, found.st_ino, found.st_mtime_ns)
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, AttributeError) as error:
        raise ModelError(f"{path} cannot be read. Delete it, and enter the keys again.") from error


@lru_cache(maxsize=2)
def _read(path: Path, *_changed: int) -> dict[str, str]:
    """Parse a key file. `_changed` only makes the cache miss once the file has changed."""
    return {name: str(key) for name, key in json.loads(path.read_bytes()).items()}
