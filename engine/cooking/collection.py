"""Index a folder of the user's own recipes. Only new and changed ones are read and embedded."""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from tqdm import tqdm

from engine.backbones.encoder import Encoder
from engine.backbones.precision import text_precision
from engine.errors import InputError
from engine.files import cache_folder, read_json, replacing, write_json, writing_to
from engine.planning.food import USERS_DISH
from engine.planning.library import Library
from engine.planning.procedure import Procedure
from engine.planning.words import slug
from engine.recipes.parsing.collection import SUFFIXES, read_recipes
from engine.recipes.recipe import Recipe

# Raise it when the parser or the tracker changes enough that collections should be indexed again.
INDEX_VERSION = 1

type Describe = Callable[[Procedure], tuple[str, ...]]


def index_collection(folder: Path, encoder: Encoder, describe: Describe) -> Library:
    """``folder`` may also be one file, such as an export. ``describe`` gives the state after each step."""
    index, files = _Index(encoder, describe), _files_in(folder)
    found = [
        (file, recipe)
        for file in tqdm(files, desc="Reading recipes", unit="file", delay=1)
        for recipe in index.recipes_in(file)
    ]
    if not found:
        raise InputError(f"There is no recipe in {folder} that Statewise can read.")
    used, parts = Counter[str](), []
    for file, recipe in tqdm(found, desc="Indexing recipes", unit="recipe", delay=1):
        part = index.embedded(replace(recipe, name=recipe.name or file.stem))
        [dish] = part.procedures
        used[name := slug(dish.name)] += 1
        identifier = USERS_DISH + name + (f"~{used[name]}" if used[name] > 1 else "")
        dish = replace(dish, id=identifier, source=f"From your own collection: {file.name}.")
        parts.append(replace(part, procedures=[dish]))
    return Library.joined(parts)


def _files_in(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    listed = (file for file in folder.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    return sorted(file for file in listed if not any(part.startswith(".") for part in file.relative_to(folder).parts))


class _Index:
    """A private cache, named by content. An entry that is missing or damaged is made again."""

    def __init__(self, encoder: Encoder, describe: Describe) -> None:
        self._encoder, self._describe = encoder, describe
        self._folder = cache_folder() / f"collections-{INDEX_VERSION}"
        with writing_to(self._folder):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)

    def recipes_in(self, file: Path) -> list[Procedure]:
        try:
            with file.open("rb") as content:
                entry = self._folder / f"{hashlib.file_digest(content, 'sha256').hexdigest()}.json"
            with suppress(InputError, TypeError, AttributeError):
                return [Procedure.from_dict(fields) for fields in read_json(entry)]
            read = read_recipes(file)
        except (InputError, OSError) as error:
            tqdm.write(f"Skipping {file.name}: {error}", sys.stderr)
            return []
        for recipe in read:
            if recipe.doubt:
                tqdm.write(f"Check {file.name}: {recipe.doubt}", sys.stderr)
        recipes = list(map(_as_procedure, read))
        write_json(entry, [recipe.to_dict() for recipe in recipes])
        return recipes

    def embedded(self, recipe: Procedure) -> Library:
        key = hashlib.sha256(json.dumps([self._encoder.name, text_precision(), recipe.to_dict()]).encode()).hexdigest()
        entry = self._folder / f"{key}.safetensors"
        with suppress(OSError, SafetensorError), safe_open(entry, "pt") as stored:
            described = replace(recipe, states=tuple(json.loads(stored.metadata()["states"])))
            return Library.from_tensors([described], stored.get_tensor)
        part = Library.embed(
            [replace(recipe, states=self._describe(recipe) or recipe.steps)], self._encoder.encode_texts
        )
        with replacing(entry) as scratch:
            states = json.dumps(part.procedures[0].states)
            save_file(part.tensors(), scratch, {"states": states})
        return part


def _as_procedure(recipe: Recipe) -> Procedure:
    return Procedure("", recipe.title or "", tuple(recipe.steps), ingredients=tuple(recipe.ingredients))
