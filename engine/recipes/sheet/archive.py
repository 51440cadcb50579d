"""A sheet as one zip file, to save, send and open again."""

import json
import zlib
from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from PIL import Image

from engine.errors import InputError
from engine.recipes.sheet import INDEX, Sheet

MAX_INDEX_BYTES = 50_000_000
MAX_PICTURES_BYTES = 250_000_000
MAX_PICTURE_SIDE = 4096


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def sheet_files(sheet: Sheet, pictures: Iterable[int] | None = None) -> dict[str, bytes]:
    """The index, and the pictures of the steps with these indices (by default, of every step)."""
    files = {INDEX: json.dumps(sheet.to_dict(), indent=1).encode()}
    for index in range(len(sheet.steps)) if pictures is None else pictures:
        if file := sheet.picture_file(index):
            files[str(sheet.steps[index].image)] = file.read_bytes()
    return files


def read_archive(file: Path, folder: Path) -> tuple[Sheet, dict[int, bytes]]:
    """The sheet as it would be in ``folder``, and its pictures by step. Nothing is written."""
    try:
        with ZipFile(file) as archive:
            names = set(archive.namelist())
            root = _root(names, file.name)
            sheet = Sheet.from_dict(folder, json.loads(_read(archive, root + INDEX, MAX_INDEX_BYTES)))
            pictures, room = {}, MAX_PICTURES_BYTES
            for index, step in enumerate(sheet.steps):
                if step.image and root + step.image in names:
                    pictures[index] = _read(archive, root + step.image, room)
                    room -= len(pictures[index])
                    _check_picture(pictures[index], step.image)
            return sheet, pictures
    except InputError:
        raise
    except (BadZipFile, OSError, EOFError, ValueError, RuntimeError, zlib.error) as error:
        raise InputError(f"{file.name} is not a saved sheet, or is damaged: {error}.") from error


def _root(names: set[str], archive: str) -> str:
    """The folder within the zip that holds the sheet: a file manager zips a folder with its name."""
    roots = [name.removesuffix(INDEX) for name in names if name == INDEX or name.endswith(f"/{INDEX}")]
    if not roots:
        raise InputError(f"{archive} is not a saved sheet: it has no {INDEX}.")
    if "" not in roots and len(roots) > 1:
        raise InputError(f"{archive} holds {len(roots)} sheets. Zip one at a time.")
    return min(roots, key=len)


def _read(archive: ZipFile, name: str, limit: int) -> bytes:
    # Other compression methods expand a whole block in memory, however little of it is read.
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
