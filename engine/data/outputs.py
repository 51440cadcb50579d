"""Guard what a command writes: its folder against a second process, and its files against replacing someone's edits."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import InputError
from engine.files import LOCK, locked, write_text


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Refuse ``folder`` if another process is writing it. A command that fails before it writes leaves no folder."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a folder.")
    is_new = not folder.exists()
    with locked(folder, wait=False):
        try:
            yield
        except InputError:
            if is_new and [path.name for path in folder.iterdir()] == [LOCK]:
                shutil.rmtree(folder, ignore_errors=True)
            raise


def record_checksum(file: Path) -> None:
    """Call after writing ``file``, so that ``is_edited`` can tell later."""
    write_text(_checksum_file(file), _checksum(file))


def is_edited(file: Path) -> bool | None:
    """Whether ``file`` has changed since ``record_checksum``, or None if no checksum was recorded."""
    recorded = _checksum_file(file)
    return recorded.read_text(encoding="utf-8") != _checksum(file) if recorded.is_file() else None


def _checksum_file(file: Path) -> Path:
    return file.with_name(f".{file.name}.sha256")


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
