import json

import pytest

from engine import InputError
from engine.evaluation.states.captions import count_verdicts, write_for_judging
from engine.evaluation.states.foods import evaluate_foods, read_flow_recipes
from engine.recipes.states.ledger import replay

SENTENCES = {"Fry the onion.": ["onion"], "Boil the rice with salt.": ["rice"], "Mix them.": ["onion", "rice"]}


def describer(*notes):
    return lambda recipe: replay(recipe, [f"{note}\n> Food." for note in notes])[1]


@pytest.fixture
def data(tmp_path):
    steps = [{"text": text, "together": foods} for text, foods in SENTENCES.items()]
    (tmp_path / "flow.jsonl").write_text(
        json.dumps({"id": "a", "ingredients": ["onion", "rice", "salt"], "steps": steps})
    )
    return tmp_path / "flow.jsonl"


def test_foods_are_scored_beside_putting_everything_in_one_pot(data):
    recipes, names = read_flow_recipes(data, sentences=1), ("exact", "exact_when_apart", "one_pot_baseline")
    right = evaluate_foods(describer("pan: onions", "pot: rice, salt", "pot: [pan]"), recipes)
    one_pot = evaluate_foods(describer("pan: onion", "pan: rice", "pan: [pan]"), recipes)
    assert [right[name] for name in names] == [100, 100, 66.7]
    assert [one_pot[name] for name in names] == [66.7, 0, 66.7]


def test_verdicts_are_counted_only_when_every_caption_has_one(data, tmp_path):
    file = tmp_path / "captions.json"
    write_for_judging(describer("pan: onion", "pot: rice", "pot: [pan]"), data, file)
    with pytest.raises(InputError, match="3 captions"):
        count_verdicts(file)
    file.write_text(
        file.read_text().replace('"verdict": ""', '"verdict": "Right"', 2).replace('t": ""', 't": "vessel"')
    )
    assert count_verdicts(file) == {"right": 66.7, "captions": 3, "errors": {"vessel": 1}}
