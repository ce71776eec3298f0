"""Where the shipped files are, and how files and zips are read and handed over."""

import io
import os
import secrets
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from annotation.core.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]

#: The folder with app.py, pages/ and scenarios/: inside a wheel, beside the package in a clone.
HOME = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent

STUDY_VARIABLE = "PENHOLDER_STUDY"
DEFAULT_STUDY = "study.db"

MAX_FILE_BYTES = 1_000_000

# Each one more costs some short Western files, and those of Central Europe cost the most.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030",
)  # fmt: skip

_SQLITE = b"SQLite format 3"
_SCRATCH = ".penholder-scratch-"

MAX_UNPACKED = 1_000_000_000
MAX_ENTRIES = 50_000
#: Real workbooks unpack to some twenty times their size.
MAX_RATIO = 200

_SMALL = 10_000_000
#: The compression methods allowed. Others cannot be unpacked a little at a time.
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Read a text file, detecting its encoding."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return decode_text(data, path, limit)


def decode_text(
    data: bytes, path: object, limit: int = MAX_FILE_BYTES, encoding: str | None = None
) -> str:
    """Decode a file's bytes, and refuse binary or oversized data. `path` is for messages."""
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
    try:
        text = data.decode(encoding or encoding_of(data))
    except UnicodeError:
        text = "\0"
    except LookupError as error:
        raise InputError(f"There is no encoding '{encoding}'.") from error
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise InputError(f"{path} is not plain text. Save it as a UTF-8 text file.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    """Guess which of the supported text encodings some bytes are in."""
    import chardet

    # With a line's end added, a last accented letter is not taken for UTF-8 that was cut short.
    found = chardet.detect(data + b"\n\n", max_bytes=len(data) + 2, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"


def save(
    contents: Mapping[Path, bytes], study: Path | None = None, mode: int | None = None
) -> None:
    """Write several files, replacing earlier ones only once all the new ones are written."""
    try:
        with ExitStack() as scratch:
            parts, folders = {}, {}
            for path, data in contents.items():
                _require_replaceable(path)
                if path.parent not in folders:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    folders[path.parent] = scratch.enter_context(
                        scratch_in(path.parent, study or path, private=mode is not None)
                    )
                parts[path] = folders[path.parent] / path.name
                parts[path].touch(0o666 if mode is None else mode)
                parts[path].write_bytes(data)
            for path, part in parts.items():
                part.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}.") from error


@contextmanager
def scratch_in(folder: Path, study: Path, *, private: bool = False) -> Iterator[Path]:
    """Make a temporary folder to build files in, which `clear_scratch` finds after a kill.

    A note beside the study says where it is. The system unlocks that however its holder dies.
    On Windows a file keeps the permissions of the folder that it was made in, so there only a
    `private` folder is closed to others.
    """
    with ExitStack() as stack:
        try:
            name = stack.enter_context(_noted(folder, study))
        except OSError:  # The study's disk is read-only or full.
            name = stack.enter_context(_noted(folder, folder / study.name))
        (folder / name).mkdir(mode=0o700 if private or sys.platform != "win32" else 0o777)
        yield folder / name


def clear_scratch(study: Path) -> None:
    """Remove what killed processes were building from any study in this one's folder."""
    for note in study.resolve().parent.glob(f"{_SCRATCH}*.note"):
        with suppress(OSError), _locked(note, timeout=0):
            _remove(note, Path(os.fsdecode(note.read_bytes())))


@contextmanager
def _noted(folder: Path, beside: Path) -> Iterator[str]:
    """Yield a name for a scratch folder, recorded in a locked note. Both are removed on exit."""
    clear_scratch(beside)
    while True:
        note = beside.resolve().with_name(f"{_SCRATCH}{secrets.token_hex(8)}.note")
        note.touch(exist_ok=False)
        with _locked(note):
            try:
                if note.exists():  # Or else it was cleared before it was locked.
                    note.write_bytes(os.fsencode(folder.resolve()))
                    yield note.stem
                    return
            finally:
                _remove(note, folder)


@contextmanager
def _locked(note: Path, timeout: float = -1) -> Iterator[None]:
    """Hold a note's lock, and delete the lock's file afterwards. A timeout is an `OSError`."""
    from filelock import FileLock

    lock = FileLock(note.with_suffix(".lock"), timeout=timeout)
    lock.acquire()
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def _remove(note: Path, folder: Path) -> None:
    """Delete a note's scratch folder, and then the note if the folder is really gone."""
    shutil.rmtree(folder / note.stem, ignore_errors=True)
    if not (folder / note.stem).exists():
        note.unlink(missing_ok=True)


def _require_replaceable(path: Path) -> None:
    """Refuse to overwrite a SQLite database, or anything that is not a regular file."""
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


@contextmanager
def opened_zip(file: BinaryIO, name: str) -> Iterator[zipfile.ZipFile]:
    """Open an untrusted zip, and refuse one that is damaged or would unpack too large.

    Python stops an entry at its declared size, so the declared sizes can be trusted.
    """
    limit = min(MAX_UNPACKED, max(_SMALL, MAX_RATIO * file.seek(0, 2)))
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_ENTRIES:
                raise InputError(f"{name} holds more than {MAX_ENTRIES:,} files.")
            if sum(entry.file_size for entry in entries) > limit:
                raise InputError(
                    f"{name} unpacks to more than the limit of {MAX_UNPACKED:,} bytes, or of "
                    f"{MAX_RATIO} times its size."
                )
            if any(entry.compress_type not in _METHODS for entry in entries):
                raise InputError(f"{name} is packed by an unusual method. Make it an ordinary zip.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{name} is damaged, cut short or has a password.") from error
