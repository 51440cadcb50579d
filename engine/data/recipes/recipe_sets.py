"""Gather recipes with step photos, in the forms that users have, into one ``recipes.jsonl`` split 8:1:1."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from engine.data.outputs import is_edited, record_checksum
from engine.data.recipes.records import RECIPES, read_records, recipe_of, split_of
from engine.errors import InputError
from engine.files import read_json, read_json_lines, read_text, reading_record, write_text
from engine.media import read_frames
from engine.recipes.parsing import parse_recipe

SPRUCE_EATS, YOUCOOK2, PROBLEMS = "recipe_step_image_data.json", "index.jsonl", "problems.txt"
_RECIPE_SUFFIXES = {".txt", ".md", ".html", ".htm", ".json"}
_PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".gif"}
_STEP_NUMBER = re.compile(r"(?:.*step)?[ _-]*(\d{1,3})(?:[ _.-]\D*)?|.*\D[ _-](\d{1,3})", re.IGNORECASE)

Fields = dict[str, Any]


def gather_recipes(sources: Sequence[Path], out: Path, overwrite: bool = False) -> str:
    """Photos stay where they are. A recipe that ``out`` already has keeps its split."""
    if any(out.resolve().is_relative_to(source.resolve()) for source in sources):
        raise InputError(f"{out} is inside a source folder. Choose another.")
    earlier = list(read_json_lines(out / RECIPES)) if (out / RECIPES).is_file() else []
    if not all(isinstance(fields, dict) and fields.get("gathered") for fields in earlier):
        raise InputError(f"{out} holds a {RECIPES} that this command did not write. Choose another folder.")
    if earlier and is_edited(out / RECIPES) and not overwrite:
        raise InputError(f"{out / RECIPES} has changes that this command would replace. Pass --overwrite to lose them.")
    kept: dict[str, Fields] = {}
    problems: list[str] = []
    for source in sources:
        for fields in tqdm(_read(source, problems), desc=f"Checking {source.name}", unit="recipe", disable=None):
            if fields["id"] in kept:
                problems.append(f"{fields['id']}: a second recipe with this id is left out.")
            elif _check(fields, problems):
                kept[fields["id"]] = fields | {"gathered": True}
    if not kept:
        raise InputError(" ".join([f"No recipe could be read from {', '.join(map(str, sources))}.", *problems[:3]]))
    _assign_splits(list(kept.values()), {fields["id"]: fields["split"] for fields in earlier})
    write_text(out / PROBLEMS, "".join(f"{problem}\n" for problem in problems))
    write_text(out / RECIPES, "".join(json.dumps(fields) + "\n" for fields in kept.values()))
    record_checksum(out / RECIPES)
    splits = Counter(fields["split"] for fields in kept.values())
    photos = sum("image" in step for fields in kept.values() for step in fields["steps"])
    counts = (
        f"{splits['train']} train, {splits['val']} val and {splits['test']} test recipes, with {photos} step photos"
    )
    report = [f"{len(problems)} problems are listed in {out / PROBLEMS}:", *problems[:5]] if problems else []
    return "\n".join([f"Wrote {out}: {counts}.", *report])


def _read(source: Path, problems: list[str]) -> Iterator[Fields]:
    """Records whose steps have a ``text``, and may have the path of an ``image``."""
    if source.is_file() and source.name in (SPRUCE_EATS, YOUCOOK2, RECIPES):
        source = source.parent
    if not source.is_dir():
        raise InputError(f"There is no folder {source}.")
    if (source / SPRUCE_EATS).is_file():
        return _read_spruce_eats(source)
    if (source / YOUCOOK2).is_file():
        return _read_youcook2(source)
    return _read_lines(source) if any(source.rglob(RECIPES)) else _read_own(source, problems)


def _read_spruce_eats(folder: Path) -> Iterator[Fields]:
    records = read_json(folder / SPRUCE_EATS)
    if not isinstance(records, dict):
        raise InputError(f"{folder / SPRUCE_EATS} should map each recipe's id to the recipe.")
    for key, record in records.items():
        with reading_record(folder / SPRUCE_EATS, key, "a theSpruceEats recipe"):
            steps = [
                {"text": step["text"], "image": _in_images(folder, step.get("image_path"))} for step in record["steps"]
            ]
        yield record | {"id": f"thespruceeats/{key}", "steps": steps}


def _in_images(folder: Path, name: str | None) -> Path | None:
    """The path may be written from the folder, or from its ``images``."""
    if not name:
        return None
    places = [folder / "images" / name, folder / name, folder / "images" / Path(name).name]
    return next(filter(Path.is_file, places), places[0])


def _read_youcook2(folder: Path) -> Iterator[Fields]:
    for number, record in enumerate(read_json_lines(folder / YOUCOOK2), 1):
        with reading_record(folder / YOUCOOK2, number, "a YouCook2 video"):
            frames = {_frame_index(frame): folder / frame for frame in record["frames"]}
            steps = [{"text": text, "image": frames.get(index)} for index, text in enumerate(record["all_steps"])]
            fields = {"id": f"youcook2/{record['video']}", "steps": steps}
        yield fields


def _frame_index(name: str) -> int | None:
    digits = Path(name).stem.rpartition("_")[2]
    return int(digits) if digits.isdecimal() else None


def _read_lines(folder: Path) -> Iterator[Fields]:
    for record in read_records(folder):
        with reading_record(record.file, record.number, "a recipe"):
            steps = [
                step | {"image": step.get("image") and record.file.parent / step["image"]}
                for step in record.fields["steps"]
            ]
        yield record.fields | {"id": record.id, "steps": steps}


def _read_own(source: Path, problems: list[str]) -> Iterator[Fields]:
    """A folder for each recipe: its text in one file, and photos named for their step, from 1."""
    folders = defaultdict(list)
    for file in sorted(source.rglob("[!.]*")):
        if file.is_file() and "__MACOSX" not in file.parts:
            folders[file.parent].append(file)
    for folder, files in folders.items():
        texts = [file for file in files if file.suffix.lower() in _RECIPE_SUFFIXES]
        texts = [file for file in texts if file.stem.lower() == "recipe"] or texts
        name = (source.resolve().name / folder.relative_to(source)).as_posix()
        try:
            if len(texts) != 1:
                raise InputError(f"it has {len(texts)} text files, and a recipe's folder needs one.")
            fields = parse_recipe(read_text(texts[0])).to_dict()
        except InputError as error:
            problems.append(f"{name}: {error}")
            continue
        steps = [{"text": text} for text in fields["steps"]]
        for photo in (file for file in files if file.suffix.lower() in _PHOTO_SUFFIXES):
            number = _step_number(photo)
            if not number or number > len(steps) or "image" in steps[number - 1]:
                problems.append(f"{name}: {photo.name} is left out. Name one photo for each step, 1 to {len(steps)}.")
            else:
                steps[number - 1]["image"] = photo
        yield fields | {"id": name, "steps": steps}


def _step_number(photo: Path) -> int | None:
    match = _STEP_NUMBER.fullmatch(photo.stem)
    return int(match[1] or match[2]) if match else None


def _check(fields: Fields, problems: list[str]) -> bool:
    """Drop the steps with no text and the photos that do not open. False if the recipe itself is unusable."""
    fields["steps"] = [step for step in fields["steps"] if str(step.get("text") or "").strip()]
    try:
        recipe_of(fields)
        split_of(fields["id"], fields)
    except (InputError, TypeError) as error:
        problems.append(f"{fields['id']} is left out: {error}")
        return False
    for number, step in enumerate(fields["steps"], 1):
        if photo := step.pop("image", None):
            try:
                read_frames(photo, [0])
                step["image"] = str(photo.resolve())
            except InputError as error:
                problems.append(f"{fields['id']}, step {number}: {error}")
    return True


def _assign_splits(recipes: list[Fields], earlier: dict[str, str]) -> None:
    """By ``split_of``. In a small set, that can leave a split with no photos, so a new recipe then moves there."""
    free = [fields for fields in recipes if not fields.get("split") and fields["id"] not in earlier]
    for fields in recipes:
        fields["split"] = split_of(fields["id"], {"split": fields.get("split") or earlier.get(fields["id"])})
    for split in ("train", "val", "test"):
        counts = Counter(fields["split"] for fields in recipes if _has_photos(fields))
        movable = [fields for fields in free if _has_photos(fields) and counts[fields["split"]] > 1]
        if movable and not counts[split]:
            movable[0]["split"] = split


def _has_photos(fields: Fields) -> bool:
    return any("image" in step for step in fields["steps"])
