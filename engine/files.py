"""Read users' text files, and write files so that a crash leaves the old one whole."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import InputError

MAX_TEXT_BYTES = 200_000_000


def cache_folder() -> Path:
    return Path(os.environ.get("STATEWISE_CACHE", Path.home() / ".cache" / "statewise"))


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
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside ``path``, which takes its place once it is fully written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")
