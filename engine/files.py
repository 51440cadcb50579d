"""Read users' text files, and write files so that neither a crash nor a second process loses work."""

import errno
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy from filelock import FileLock, Timeout

from engine.errors import DiskFull, InputError

MAX_TEXT_BYTES = 200_000_000
LOCK = ".lock"
_NO_ROOM = (*map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "disk is full")


def cache_folder() -> Path:
    return Path(os.environ.get("STATEWISE_CACHE", Path.home() / ".cache" / "statewise"))


def kept_beside(folder: Path, name: str) -> Path:
    """Where to keep a file that is computed from a data folder: in it, or in the cache if it is read-only."""
    # The mode bits say what the owner meant, even to root, who may write anywhere.
    if os.access(folder, os.W_OK) and folder.stat().st_mode & 0o222:
        return folder / name
    key = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
    return cache_folder() / Path(name).stem / f"{key}{Path(name).suffix}"


def existing_file(path: str | os.PathLike[str]) -> Path:
    file = Path(path)
    if not os.path.isfile(file):
        raise InputError(f"{file} is a folder, not a file." if os.path.isdir(file) else f"There is no file {file}.")
    if file.stat().st_size == 0:
        raise InputError(f"{file.name} is empty (0 bytes).")
    return file


def read_text(path: str | os.PathLike[str]) -> str:
    from bs4 import UnicodeDammit

    file = existing_file(path)
    if file.stat().st_size > MAX_TEXT_BYTES:
        raise InputError(f"{file.name} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for a text file.")
    text = UnicodeDammit(file.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{file.name} is not a text file. Save or copy it as plain text.")
    return text


def read_json(path: str | os.PathLike[str]) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error


def read_json_lines(path: str | os.PathLike[str]) -> Iterator[Any]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                yield json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}, is not valid JSON: {error.msg}.") from error


@contextmanager
def reading_record(file: Path, number: int | str, expected: str) -> Iterator[None]:
    """Report a JSON record with missing or mistyped fields by its place in the file."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, InputError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(f"{file}, record {number}, is not {expected}: {cause}.") from error


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Report a full disk as DiskFull. PyTorch, safetensors and SQLite each have an error of their own for it."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) or not any(sign in f"{error} {error.__context__}" for sign in _NO_ROOM):
            raise
        raise DiskFull(
            f"There is no room left to write in {folder}. Free some, and go on: nothing saved is lost."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside ``path``, which takes its place once it is fully written."""
    scratch = path.with_name(f".partial-{os.getpid()}-{path.name}")
    with writing_to(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Keep every other process and thread out of ``folder``. Without ``wait``, a busy folder is refused.

    The system releases the lock if the process is killed. The empty lock file stays, because removing it would let
    two waiting processes each lock a file of their own.
    """
    lock = FileLock(folder / LOCK, blocking=wait)
    try:
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
    except Timeout as error:
        raise InputError(f"Another process is using {folder}. Wait for it to end, or choose another folder.") from error
    try:
        yield
    finally:
        lock.release()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")
