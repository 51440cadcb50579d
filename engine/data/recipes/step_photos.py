"""Recipes whose steps have photos, with what each photo shows."""

import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from engine.backbones.captioner import DEFAULT_CAPTIONER, Captioner
from engine.data import ASSETS
from engine.data.recipes.records import read_records, recipe_of, split_of
from engine.errors import InputError
from engine.files import kept_beside, read_json, reading_record, write_text
from engine.media import read_frames
from engine.recipes.recipe import Recipe, one_line

CAPTIONS = "captions.jsonl"
MODEL_LABELLED = ASSETS / "photo_captions.json"


@dataclass(frozen=True)
class StepPhoto:
    index: int
    path: Path
    caption: str | None


@dataclass(frozen=True)
class PhotographedRecipe:
    id: str
    split: str
    recipe: Recipe
    photos: list[StepPhoto]


def read_photographed(folder: Path) -> list[PhotographedRecipe]:
    """A photo's caption comes from its step, else from the folder's captions, else from the shipped ones."""
    captions, found, missing = read_json(MODEL_LABELLED) | dict(_written(folder)), [], 0
    for record in read_records(folder):
        with reading_record(record.file, record.number, "a recipe"):
            photos = []
            for index, step in enumerate(record.fields["steps"]):
                if step.get("image") and (path := record.file.parent / step["image"]).is_file():
                    photos.append(StepPhoto(index, path, step.get("caption") or captions.get(_digest(path))))
                else:
                    missing += bool(step.get("image"))
            if photos:
                split = split_of(record.id, record.fields)
                found.append(PhotographedRecipe(record.id, split, recipe_of(record.fields), photos))
    if missing:
        print(f"{missing} step photos of {folder} are missing, and are left out.", file=sys.stderr)
    if not found:
        raise InputError(f'No step in {folder} has an "image". Make the data with `python -m engine.prepare recipes`.')
    return found


def read_captioned(folder: Path, captioner: str = DEFAULT_CAPTIONER) -> list[PhotographedRecipe]:
    """``read_photographed``, after a vision-language model has captioned and saved any photos that lack a caption."""
    recipes = read_photographed(folder)
    wanted = [photo.path for recipe in recipes for photo in recipe.photos if not photo.caption]
    if not wanted:
        return recipes
    model, store = Captioner(captioner), kept_beside(folder, CAPTIONS)
    write_text(store, "".join(map(_line, _written(folder))))  # A killed run may have left half a line.
    for path in tqdm(wanted, desc=f"Captioning with {captioner}", unit="photo"):
        caption = one_line(model.caption(read_frames(path, [0])[0])) or "Food."
        with store.open("a", encoding="utf-8") as file:
            file.write(_line((_digest(path), caption)))
    return read_photographed(folder)


def held_out_photos(recipes: list[PhotographedRecipe]) -> list[Path]:
    return [photo.path for recipe in recipes if recipe.split != "train" for photo in recipe.photos]


def _written(folder: Path) -> Iterator[tuple[str, str]]:
    store = kept_beside(folder, CAPTIONS)
    for line in store.read_bytes().splitlines() if store.is_file() else ():
        with suppress(ValueError, KeyError, TypeError):
            record = json.loads(line)
            yield record["photo"], record["caption"]


def _line(entry: tuple[str, str]) -> str:
    return json.dumps({"photo": entry[0], "caption": entry[1]}) + "\n"


def shipped_captions(paths: list[Path]) -> list[str | None]:
    captions = read_json(MODEL_LABELLED)
    return [captions.get(_digest(path)) for path in paths]


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
