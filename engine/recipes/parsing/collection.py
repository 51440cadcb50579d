"""Read every recipe in a file: one recipe, a JSON list, or an export from Mealie, Tandoor or Paprika."""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from engine.errors import InputError
from engine.files import MAX_TEXT_BYTES, existing_file, read_text
from engine.recipes.parsing import parse_recipe, recipe_from
from engine.recipes.parsing.structured import Record, load_json, recipe_records, record_fields
from engine.recipes.recipe import Recipe, one_line

_JSON, _ZIP, _GZIP = (".json", ".jsonld"), (".zip", ".paprikarecipes"), ".paprikarecipe"
SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", *_JSON, *_ZIP, _GZIP)
MAX_DEPTH = 3  # Tandoor's export is a zip of zips, and a user may zip that again.
MAX_EXPANSION = 100  # Text unpacks to about 5 times its size, and a zip bomb to 1,000 times or more.
_FILE_COST = 1000  # Bytes counted for each unpacked file, so that a million empty ones are refused too.
_FAULTS = (InputError, OSError, EOFError, BadZipFile, zlib.error, RuntimeError, UnicodeError)


def read_recipes(file: Path) -> list[Recipe]:
    """A recipe that cannot be read is named on stderr and skipped. A file with none raises ``InputError``."""
    reader = _Reader(allowance=MAX_EXPANSION * existing_file(file).stat().st_size + 10**6)
    with reader.skipping(file.name):
        reader.read(file, file.name, 0)
    if reader.allowance < 0:
        raise InputError(f"{file.name} unpacks to over {MAX_EXPANSION} times its size, as no real export does.")
    if not reader.recipes:
        raise InputError(reader.problems[0] if reader.problems else f"{file.name} holds no recipe.")
    for problem in reader.problems:
        print(f"Skipped {problem}", file=sys.stderr)
    return reader.recipes


class _Reader:
    def __init__(self, allowance: int) -> None:
        self.allowance = allowance  # How many more bytes may be unpacked.
        self.recipes: list[Recipe] = []
        self.problems: list[str] = []

    @contextmanager
    def skipping(self, name: str) -> Iterator[None]:
        try:
            yield
        except _FAULTS as error:
            self.problems.append(one_line(str(error) if str(error).startswith(name) else f"{name}: {error}"))

    def read(self, file: Path, name: str, depth: int) -> None:
        suffix = file.suffix.lower()
        if suffix == _GZIP:
            with gzip.open(file) as packed:
                self._unpack(packed, ".json", name, depth)
        elif suffix in _ZIP:
            self._read_zip(file, name, depth)
        elif (text := read_text(file).strip()).startswith(("{", "[")) and suffix in _JSON:
            data = load_json(text)
            is_backup = isinstance(data, dict) and "recipes_ingredients" in data
            for number, record in enumerate(_mealie_backup(data) if is_backup else recipe_records(data), 1):
                with self.skipping(f"{name}, recipe {number}"):
                    self.recipes.append(recipe_from(record_fields(record)))
        else:
            self.recipes.append(parse_recipe(text))

    def _read_zip(self, file: Path, name: str, depth: int) -> None:
        if depth >= MAX_DEPTH:
            raise InputError("It is inside too many other archives. Unzip it first.")
        with ZipFile(file) as archive:
            for member in archive.infolist():
                path, inner = Path(member.filename), f"{name}/{member.filename}"
                if path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and self.allowance >= 0:
                    with self.skipping(inner), archive.open(member) as packed:
                        if member.compress_type > ZIP_DEFLATED:  # Other methods unpack with no bound on memory.
                            raise InputError("It is compressed in an unusual way. Unzip it first.")
                        self._unpack(packed, path.suffix, inner, depth + 1)

    def _unpack(self, packed: IO[bytes] | gzip.GzipFile, suffix: str, name: str, depth: int) -> None:
        content = packed.read(max(0, min(self.allowance, MAX_TEXT_BYTES)) + 1)
        self.allowance -= len(content) + _FILE_COST
        if self.allowance < 0 or len(content) > MAX_TEXT_BYTES:
            raise InputError(f"It unpacks to over {MAX_TEXT_BYTES // 10**6} MB. Unzip it first.")
        with TemporaryDirectory() as folder:
            copy = Path(folder, f"recipe{suffix}")  # Never the archive's own name, which could point anywhere.
            copy.write_bytes(content)
            self.read(copy, name, depth)


def _mealie_backup(tables: dict[str, Any]) -> list[Record]:
    """A whole backup holds Mealie's database tables. Join them into the records that its recipe export gives."""
    parts = {"recipe_instructions": "steps", "recipes_ingredients": "ingredients", "notes": "notes"}
    try:
        by_id = {row["id"]: row for table in ("ingredient_foods", "ingredient_units") for row in tables[table]}
        recipes = {row["id"]: row for row in tables["recipes"]}
        for table, key in parts.items():
            for row in sorted(tables[table], key=lambda row: row.get("position") or 0):
                named = {"food": by_id.get(row.get("food_id")), "unit": by_id.get(row.get("unit_id"))}
                recipes.get(row["recipe_id"], {}).setdefault(key, []).append(row | named)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"This Mealie backup lacks a part that it needs ({error}). Export the recipes.") from error
    return list(recipes.values())
