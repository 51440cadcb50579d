"""Checkpoints of format 1 that lack its optional parts still open, and do what they did."""

import shutil

import pytest
import torch
from PIL import Image
from safetensors.torch import load_file, save_file

from demo.rendering import EXAMPLES
from engine import Planner, Recipe
from engine.checkpoint import shipped
from engine.files import read_json, write_json
from engine.recipes.painters import load_painter
from engine.recipes.writers import load_writer

pytestmark = [pytest.mark.models, pytest.mark.slow]


@pytest.fixture
def copy_of(tmp_path):
    return lambda kind: shutil.copytree(shipped(kind), tmp_path / kind)


def test_a_planner_with_only_a_threshold_for_familiarity(copy_of):
    folder, goal = copy_of("planner"), EXAMPLES / "fries-goal.jpg"
    for name in ("familiarity", "stages"):
        (folder / f"{name}.safetensors").unlink()
    (folder / "library.json").unlink()
    stored = load_file(folder / "model.safetensors")
    tensors = {name.replace("probe.", "matcher."): tensor for name, tensor in stored.items()} | {
        "matcher.familiar_above": torch.tensor(0.078)
    }
    save_file({name: tensor.clone() for name, tensor in tensors.items()}, folder / "model.safetensors")
    planner = Planner.load(folder)
    assert [planner.plan(start, goal).unfamiliar for start in (goal, Image.new("RGB", (64, 64)))] == [False, True]
    assert planner.plan(goal, goal, steps=["Wash the car", "Serve the fries"]).steps[0].id == 1


def test_a_prior_with_no_learned_map(copy_of):
    file = copy_of("decoder") / "prior.safetensors"
    save_file({name: load_file(file)[name].clone() for name in ("memory", "framing")}, file)
    red, green, _ = (
        load_painter(str(file.parent)).paint("Red tomato sauce in a pan.", None, 0).resize((3, 3)).getpixel((1, 1))
    )
    assert red > 1.5 * green


def test_a_writer_that_was_trained_without_mentions_is_shown_none(copy_of, monkeypatch):
    file = copy_of("illustrator") / "config.json"
    write_json(file, {key: read_json(file)[key] for key in ("format", "kind", "model", "command")})
    monkeypatch.setattr("engine.recipes.writers.language.find_mentions", None)
    [state] = load_writer(file.parent).write(Recipe(None, "", ["1 onion"], ["Dice the onion."]))
    assert [entity.name for entity in state.entities] == ["onion"]
