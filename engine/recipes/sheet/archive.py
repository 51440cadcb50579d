"""A sheet as one zip file, to save, send and open again."""

import json
import os
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from PIL import Image

from engine.errors import InputError
from engine.files import existing_file, replacing
from engine.recipes.sheet import INDEX, Sheet, picture_name

MAX_INDEX_BYTES = 10_000_000
MAX_PICTURES_BYTES = 250_000_000
MAX_PICTURE_SIDE = 4096


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def sheet_files(sheet: Sheet, pictures: Iterable[int] | None = None) -> dict[str, bytes]:
    """The index, and the pictures of these steps or of all."""
    files = {INDEX: json.dumps(sheet.to_dict(), indent=1).encode()}
    for index in range(len(sheet.steps)) if pictures is None else pictures:
        if file := sheet.picture_file(index):
            files[str(sheet.steps[index].image)] = file.read_bytes()
    return files


def unpack(file: str | os.PathLike[str], folder: str | os.PathLike[str]) -> Sheet:
    """Open a saved sheet into ``folder``. A step whose picture is missing is left to be drawn."""
    if (Path(folder) / INDEX).exists():
        raise InputError(f"{folder} already holds a sheet. Choose another folder.")
    sheet, pictures = read_archive(existing_file(file), Path(folder))
    sheet.steps = [replace(step, image=None) for step in sheet.steps]
    restore(sheet, pictures)
    return sheet


def restore(sheet: Sheet, pictures: Mapping[int, bytes]) -> None:
    """Save the sheet with these pictures, byte for byte. No name from an archive becomes a path."""
    for index, content in pictures.items():
        with replacing(sheet.folder / picture_name(index)) as scratch:
            scratch.write_bytes(content)
        sheet.steps[index] = replace(sheet.steps[index], image=picture_name(index))
    sheet.save()


def read_archive(file: Path, folder: Path) -> tuple[Sheet, dict[int, bytes]]:
    """The sheet as it would be in ``folder``, and its pictures by step. Nothing is written."""
    try:
        with ZipFile(file) as archive:
            names = set(archive.namelist())
            if INDEX not in names:
                raise InputError(f"{file.name} is not a saved sheet: it has no {INDEX}.")
            sheet = Sheet.from_dict(folder, json.loads(_read(archive, INDEX, MAX_INDEX_BYTES)))
            pictures, room = {}, MAX_PICTURES_BYTES
            for index, step in enumerate(sheet.steps):
                if step.image and step.image in names:
                    pictures[index] = _read(archive, step.image, room)
                    room -= len(pictures[index])
                    _check_picture(pictures[index], step.image)
            return sheet, pictures
    except InputError:
        raise
    except (BadZipFile, OSError, EOFError, ValueError, RuntimeError, zlib.error) as error:
        raise InputError(f"{file.name} is not a saved sheet, or is damaged: {error}.") from error


def _read(archive: ZipFile, name: str, limit: int) -> bytes:
    # Other methods inflate a whole block in memory, whatever the limit.
    if archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(f"{name} is compressed in an unusual way. Zip the sheet again with the default method.")
    with archive.open(name) as member:
        content = member.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"The sheet is too large to open: {name} takes it over the limit.")
    return content


def _check_picture(content: bytes, name: str) -> None:
    try:
        with Image.open(BytesIO(content), formats=["PNG"]) as picture:
            if max(picture.size) > MAX_PICTURE_SIDE:
                raise ValueError("too large")
            picture.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{name} is not a whole PNG picture of up to {MAX_PICTURE_SIDE} pixels a side.") from error
