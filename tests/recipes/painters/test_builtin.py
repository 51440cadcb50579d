import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from PIL import Image

from engine.checkpoint import shipped
from engine.errors import ModelError
from engine.recipes.painters import Scene, default_painter, load_painter
from engine.recipes.painters.decoder import ConditionSpace
from engine.recipes.painters.prior import BY_PHOTOS, Prior
from engine.recipes.painters.sketches import find_sketch
from engine.recipes.recipe import Recipe

EGGS = "Fluffy yellow scrambled eggs in a pan."


@pytest.fixture(scope="module")
def painter():
    return load_painter("builtin")


@pytest.fixture(scope="module")
def eggs(painter):
    return painter.paint(EGGS, None, 0)


def middle_colour(picture):
    return np.asarray(picture)[40:88, 40:88].mean((0, 1))


@pytest.mark.models
def test_it_draws_the_food_inside_its_vessel(eggs):
    red, green, blue = middle_colour(eggs)
    assert eggs.size == (128, 128)
    assert min(red, green) > blue + 60
    assert np.asarray(eggs)[8:12, 56:72].mean() < 100  # The dark wall of the pan.


@pytest.mark.models
def test_the_next_step_changes_the_food_and_keeps_the_vessel(painter, eggs):
    sauce = painter.paint("Thick red tomato sauce in a pan.", eggs, 0)
    red, green, _ = middle_colour(sauce)
    assert red > 1.5 * green
    assert np.array_equal(np.asarray(sauce)[:10], np.asarray(eggs)[:10])


@pytest.mark.models
def test_a_photo_of_any_size_and_mode_can_come_before(painter):
    picture = painter.paint("Orange juice in a glass.", Image.new("RGBA", (301, 90), "blue"), 1)
    red, _, blue = np.asarray(picture)[:8].mean((0, 1))
    assert picture.size == (128, 128)
    assert blue > red


@pytest.mark.models
def test_earlier_calls_leave_no_trace(painter, eggs):
    assert painter.paint(EGGS, None, 0).tobytes() == eggs.tobytes()


@pytest.mark.parametrize(
    ("caption", "same_as"),
    [
        ("Pan-fried fish on a plate.", "platter"),
        ("Batter in a lined loaf pan.", "tray"),
        ("Batter in a round cake tin.", "skillet"),
        ("Chicken pot pie in a baking dish.", "dish"),
        ("Soup in two bowls.", "bowl"),
        ("A pot of lentil soup", "saucepan"),
    ],
)
def test_the_caption_names_the_vessel(caption, same_as):
    assert find_sketch(caption) is find_sketch(same_as) is not None


@pytest.mark.parametrize("caption", ["Potatoes and pancetta.", "Pot roast on a wire rack.", ""])
def test_food_is_not_taken_for_a_vessel(caption):
    assert find_sketch(caption) is None


def test_the_prior_follows_each_of_its_sources():
    axes = torch.eye(5)
    space = ConditionSpace(torch.zeros(5), torch.zeros(5), axes)
    prior = Prior(memory=axes[:2], framing=axes[2], mapping=axes, clutter=axes[3])
    caption = torch.tensor([[0.8, 0.6, 0, 0, 0]])
    near, far, framing, clutter, food = prior.condition(caption, space, False, BY_PHOTOS)
    assert near > 0.9 and 0 < far < 0.5 and framing == food == 0 > clutter
    _, _, framing, _, food = prior.condition(torch.cat([caption, axes[4:]]), space, True, BY_PHOTOS)
    assert framing > 0 and food > 0


@pytest.mark.models
def test_the_ledger_changes_the_picture(painter, eggs):
    scene = Scene(Recipe(None, "", [], ["Scramble."]), 0, foods=("chopped green chives",))
    assert painter.paint(EGGS, None, 0, scene).tobytes() != eggs.tobytes()


@pytest.mark.parametrize(("downloaded", "gpu", "name"), [(1, 1, "flux2-klein"), (0, 1, "scene"), (1, 0, "scene")])
def test_the_large_painter_is_the_default_only_where_it_can_run_at_once(monkeypatch, downloaded, gpu, name):
    monkeypatch.setattr("engine.recipes.painters.is_downloaded", lambda _: downloaded)
    monkeypatch.setattr("engine.recipes.painters.has_large_gpu", lambda: gpu)
    assert default_painter() == name


def test_a_checkpoint_without_weights_fails_on_loading_and_no_sooner(tmp_path):
    shutil.copy(shipped("decoder") / "config.json", tmp_path)
    painter = load_painter(str(tmp_path))
    assert painter.name == str(tmp_path)
    with pytest.raises(ModelError, match="damaged or incomplete"):
        painter.load()


def test_importing_the_painters_does_not_import_torch():
    script = "import sys, engine.recipes.painters, engine.training.decoder.options; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
