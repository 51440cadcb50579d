import json
from collections import Counter

import pytest
from PIL import Image

from engine import InputError, prepare
from engine.data.recipes.people import read_training_labels
from engine.data.recipes.recipe_sets import gather_recipes
from engine.data.recipes.records import split_of
from engine.data.recipes.step_photos import read_captioned, read_photographed
from engine.files import read_json_lines


def photo(path, colour="red"):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (8, 8), colour).save(path, "PNG")


def spruce_eats(folder, count):
    records = {}
    for number in range(count):
        photo(folder / "images" / f"{number}.jpg", (number, 0, 0))
        steps = [{"text": "Fry.", "image_path": ["", "images/"][number % 2] + f"{number}.jpg"}]
        records[str(number)] = {"title": "Eggs", "description": "", "ingredients": "2 eggs\n1 onion", "steps": steps}
    (folder / "recipe_step_image_data.json").write_text(json.dumps(records))
    return folder


def splits(folder):
    return {record["id"]: record["split"] for record in read_json_lines(folder / "recipes.jsonl")}


def test_the_released_format_is_split_by_hash_and_later_recipes_move_none(tmp_path):
    gather_recipes([spruce_eats(tmp_path / "source", 20)], tmp_path / "out")
    first = splits(tmp_path / "out")
    assert first == {name: split_of(name, {}) for name in first}
    assert [example.recipe.ingredients for example in read_photographed(tmp_path / "out")] == [
        ["2 eggs", "1 onion"]
    ] * 20
    gather_recipes([spruce_eats(tmp_path / "source", 40)], tmp_path / "out")
    assert first.items() < splits(tmp_path / "out").items()


def test_three_recipes_fill_all_three_splits(tmp_path):
    gather_recipes([spruce_eats(tmp_path / "source", 3)], tmp_path / "out")
    assert Counter(splits(tmp_path / "out").values()) == {"train": 1, "val": 1, "test": 1}


def test_edits_to_the_gathered_recipes_are_replaced_only_on_request(tmp_path):
    source, file = spruce_eats(tmp_path / "source", 3), tmp_path / "out" / "recipes.jsonl"
    gather_recipes([source], file.parent)
    file.write_text(file.read_text().replace("Fry.", "Boil."))
    with pytest.raises(InputError, match="--overwrite"):
        gather_recipes([source], file.parent)
    assert "Boil." in file.read_text()
    gather_recipes([source], file.parent, overwrite=True)
    assert "Boil." not in file.read_text()


def test_a_missing_or_broken_photo_is_reported_and_not_fatal(tmp_path, capsys):
    source = spruce_eats(tmp_path / "source", 4)
    (source / "images" / "0.jpg").unlink()
    (source / "images" / "1.jpg").write_text("not a photo")
    prepare.main(f"recipes --source {source} --out {tmp_path}/out".split())
    assert "with 2 step photos" in capsys.readouterr().out
    problems = (tmp_path / "out" / "problems.txt").read_text().splitlines()
    assert [line.partition(":")[0] for line in problems] == ["thespruceeats/0, step 1", "thespruceeats/1, step 1"]


def test_own_folders_are_read_as_people_name_their_photos(tmp_path):
    names = ["1.JPG", "Step 2.png", "step_03 browned.jpeg", "soup-4.jpg", "IMG_2041.jpg", "cover.jpg", "01.png"]
    for name in names:
        photo(tmp_path / "mine" / "Soup" / name)
    (tmp_path / "mine" / "Soup" / "Soup.md").write_text("# Soup\n\n1. Chop.\n2. Fry.\n3. Boil.\n4. Serve.", "utf-16")
    photo(tmp_path / "mine" / "no text" / "1.jpg")
    gather_recipes([tmp_path / "mine"], tmp_path / "out")
    [soup] = read_photographed(tmp_path / "out")
    assert [each.path.name for each in soup.photos] == ["01.png", *names[1:4]]
    problems = (tmp_path / "out" / "problems.txt").read_text()
    assert all(name in problems for name in ("1.JPG", "IMG_2041.jpg", "cover.jpg", "no text"))


def test_someone_elses_recipes_are_not_overwritten(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "recipes.jsonl").write_text('{"steps": ["Fry."]}')
    with pytest.raises(InputError, match="did not write"):
        gather_recipes([spruce_eats(tmp_path / "source", 1)], tmp_path / "out")


def test_captioning_resumes_and_does_each_photo_once(tmp_path, monkeypatch):
    gather_recipes([spruce_eats(tmp_path / "source", 4)], tmp_path / "out")
    seen = []

    def caption(self, picture):
        seen.append(picture.getpixel((0, 0))[0])
        if len(seen) == 3:
            raise KeyboardInterrupt
        return f"Shade {seen[-1]}."

    monkeypatch.setattr("engine.backbones.captioner.Captioner.caption", caption)
    with pytest.raises(KeyboardInterrupt):
        read_captioned(tmp_path / "out")
    with (tmp_path / "out" / "captions.jsonl").open("a") as file:
        file.write('{"photo": "cut o')
    assert [each.photos[0].caption for each in read_captioned(tmp_path / "out")] == [f"Shade {n}." for n in range(4)]
    assert seen == [0, 1, 2, 2, 3]


def test_peoples_labels_become_notes_with_their_gaps_marked(tmp_path):
    rows = [("heat the oven", "NA", "NA"), ("mix", "(warm water; flour)", "dough"), ("knead", "dough", "kneaded dough")]
    table = [dict(zip(("instructions", "input", "output"), row, strict=True)) for row in rows]
    pizza = {"id": "a", "title": "a_pizza", "table": table, "ingredients": [{"text": "flour"}]}
    (tmp_path / "pizzacommonsense_train.jsonl").write_text(json.dumps(pizza))
    changes = [
        ("the onion", "location", "in the frying pan"),
        ("onion", "state", "fried"),
        ("spoon", "location", "pot"),
    ]
    step = {"text": "Fry.", "structured": [dict(zip(("entity", "attr", "after"), c, strict=True)) for c in changes]}
    (tmp_path / "openpi_food.jsonl").write_text(json.dumps({"id": "b", "title": "Onions", "steps": [step]}))
    assert [example.notes for example in read_training_labels(tmp_path)] == [
        ["> nothing to see", "?: water + flour = dough (?)", "?: dough (kneaded)"],
        ["skillet: onion (fried)"],
    ]
