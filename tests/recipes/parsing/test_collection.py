"""The exports here are laid out as Mealie's and Tandoor's exporters write them, and as Paprika's are imported."""

import gzip
import io
import json
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from engine.errors import InputError
from engine.recipes.parsing.collection import read_recipes
from engine.recipes.recipe import Recipe

STEPS = ["Boil the rice.", "Stir in 0.5 tbsp butter, soft."]
RICE = Recipe(
    "Rice",
    "",
    ["200 g rice", "0.5 tbsp butter, soft"],
    STEPS,
    ingredient_groups=["", "To finish"],
    servings="2 bowls",
    prep_time="5 minutes",
    cook_time="20 minutes",
    source="https://example.com/rice",
)
GRAMS, SPOON, GRAIN, BUTTER = ({"id": name, "name": name} for name in ("g", "tbsp", "rice", "butter"))
MEALIE_CARD = {
    "id": "1",
    "name": "Rice",
    "description": "",
    "recipe_servings": 2.0,
    "recipe_yield_quantity": 0.0,
    "recipe_yield": "bowls",
    "prep_time": "5 minutes",
    "cook_time": None,
    "perform_time": "PT20M",
    "org_url": "https://example.com/rice",
}
MEALIE = MEALIE_CARD | {
    "recipe_ingredient": [
        {"quantity": 1.0, "unit": None, "food": None, "note": "200 g rice", "display": "200 g rice", "title": None},
        {"quantity": 0.5, "unit": SPOON, "food": BUTTER, "note": "soft", "display": "", "title": "To finish"},
        {"quantity": 0.0, "unit": None, "food": None, "note": "", "display": "", "title": None},
    ],
    "recipe_instructions": [{"id": "a", "title": "", "text": step, "ingredient_references": []} for step in STEPS],
    "notes": [],
    "comments": [{"text": "Lovely."}],
}
MEALIE_BACKUP = {
    "recipes": [MEALIE_CARD],
    "ingredient_foods": [GRAIN, BUTTER],
    "ingredient_units": [GRAMS, SPOON],
    "recipes_ingredients": [
        {"recipe_id": "1", "position": 1, "quantity": 0.5, "unit_id": "tbsp", "food_id": "butter", "note": "soft"}
        | {"title": "To finish"},
        {"recipe_id": "1", "position": 0, "quantity": 1.0, "unit_id": None, "food_id": None, "note": "200 g rice"},
    ],
    "recipe_instructions": [{"recipe_id": "1", "position": at, "text": STEPS[at]} for at in (1, 0)],
    "notes": [],
}
TANDOOR = {
    "name": "Rice",
    "description": None,
    "keywords": [],
    "steps": [
        {"name": "", "instruction": STEPS[0], "ingredients": [{"food": GRAIN, "unit": GRAMS, "amount": 200.0}]},
        {
            "name": "",
            "instruction": "Stir in {{ ingredients[1] }}.",
            "ingredients": [
                {"food": None, "unit": None, "amount": 0.0, "note": "To finish", "is_header": True},
                {"food": BUTTER, "unit": SPOON, "amount": 0.5, "note": "soft", "is_header": False, "no_amount": False},
            ],
        },
        {"name": "", "instruction": "", "ingredients": [], "time": 0, "order": 2},
    ],
    "working_time": 5,
    "waiting_time": 20,
    "nutrition": None,
    "servings": 2,
    "servings_text": "bowls",
    "source_url": "https://example.com/rice",
}
PAPRIKA = {
    "name": "Rice",
    "ingredients": "200 g rice\n\n**To finish**\n0.5 tbsp butter, soft",
    "directions": "\n\n".join(STEPS),
    "notes": "",
    "servings": "2 bowls",
    "prep_time": "5 minutes",
    "cook_time": "20 minutes",
    "source": "example.com",
    "source_url": "https://example.com/rice",
    "categories": [],
    "photo_data": "AAAA",
}


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes | str) else json.dumps(content))
    return buffer.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    return read_recipes(tmp_path / name)


EXPORTS = {
    "mealie.zip": zipped({"recipes/rice/rice.json": MEALIE, "recipes/rice/images/original.webp": b"\0"}),
    "mealie-backup.zip": zipped({"database.json": MEALIE_BACKUP, "data/.secret": "x"}),
    "tandoor.zip": zipped({"1.zip": zipped({"recipe.json": TANDOOR, "image.png": b"\0"})}),
    "all.paprikarecipes": zipped({"Rice.paprikarecipe": gzip.compress(json.dumps(PAPRIKA).encode())}),
    "Rice.paprikarecipe": gzip.compress(json.dumps(PAPRIKA).encode()),
    "RICE.TXT": RICE.to_text().encode("utf-16"),
    "fenced.json": f"```json\n{json.dumps(TANDOOR | {'total_time': float('nan')})}\n```".encode(),
    "from-a-mac.zip": zipped({"../rice.md": RICE.to_text(), "__MACOSX/._rice.md": b"\0"}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_recipe(name, tmp_path, capsys):
    assert read(tmp_path, name, EXPORTS[name]) == [RICE]
    assert capsys.readouterr().err == ""


def test_bad_recipes_are_named_and_skipped(tmp_path, capsys):
    files = {
        "list.json": [MEALIE, MEALIE | {"recipe_instructions": ["Stir."] * 201}, TANDOOR],
        "cut.json": '{"name": "Ri',
        "cut.paprikarecipe": EXPORTS["Rice.paprikarecipe"][:40],
        "cut.zip": EXPORTS["mealie.zip"][:40],
        "odd.zip": zipped({"rice.json": MEALIE}, ZIP_BZIP2),
        "list.txt": "milk\neggs",
    }
    assert read(tmp_path, "a.zip", zipped(files)) == [RICE, RICE]
    skipped = [line.split(":")[0].removeprefix("Skipped a.zip/") for line in capsys.readouterr().err.splitlines()]
    assert skipped == [
        "list.json, recipe 2",
        "cut.json",
        "cut.paprikarecipe",
        "cut.zip",
        "odd.zip/rice.json",
        "list.txt",
    ]


REFUSED = {
    "photos.zip": (zipped({"a.jpg": b"\0"}), "holds no recipe"),
    "text.zip": (b"Boil the rice.", "not a zip"),
    "list.txt": (b"milk\neggs", "list.txt: The recipe has no steps"),
    "bomb.zip": (zipped({"rice.json": MEALIE, "a.txt": bytes(5_000_000)}), "times its size"),
    "bomb.paprikarecipe": (gzip.compress(bytes(5_000_000)), "times its size"),
    "nested-bomb.zip": (zipped({"a.zip": zipped({"a.txt": bytes(5_000_000)})}), "times its size"),
    "deep.zip": (zipped({"a.zip": zipped({"b.zip": EXPORTS["tandoor.zip"]})}), "too many other archives"),
    "backup.json": (b'{"recipes_ingredients": 1}', "Mealie backup lacks"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_with_no_recipe_is_refused_with_its_cause(name, tmp_path):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)
