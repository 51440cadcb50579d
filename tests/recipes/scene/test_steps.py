"""From the ledger's notes to meshes and pictures."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
from scipy import ndimage

from engine.recipes.painters import Look, Scene, load_painter
from engine.recipes.recipe import Recipe
from engine.recipes.scene.drawing import draw
from engine.recipes.scene.forms import piece
from engine.recipes.scene.layout import arrange
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.noise import random_for
from engine.recipes.scene.setting import Setting, setting_of
from engine.recipes.scene.vessels import WARES
from engine.recipes.scene.wording import setting_from_words
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states import lexicon
from engine.recipes.states.items import Entity, Item, walk
from engine.recipes.states.ledger import replay

pytestmark = pytest.mark.slow  # The first run on a machine compiles the renderer.

RECIPE = Recipe(
    "Eggs in tomato sauce",
    "",
    ["1 onion", "1 red pepper", "400 g tomato sauce", "4 eggs", "parsley"],
    [
        "Fry the onion.",
        "Add the pepper.",
        "Stir in the sauce.",
        "Simmer 10 minutes.",
        "Add the eggs.",
        "Cook.",
        "Serve.",
    ],
)
NOTES = [
    "skillet: onion (diced, softened)",
    "skillet: red pepper (diced)",
    "skillet: [skillet] + tomato sauce = sauce (simmering)",
    "skillet: sauce (simmering)",
    "skillet: eggs (cracked)",
    "skillet: eggs (cooked)",
    "skillet: parsley (chopped, on top)",
]
STATES = replay(RECIPE, [f"{note}\n> A pan." for note in NOTES])[1]


def step(index):
    return setting_of(STATES[index], STATES[:index], RECIPE.title, index == len(STATES) - 1)


def food(name, **facets):
    return Item(Entity(name, "", "", **facets))


def arranged(setting, seed=0):
    top = Worktop(setting, WARES[setting.vessel], Look(), seed)
    arrange(top)
    return top


def pixels(setting, seed=0, look=None, size=96):
    return np.asarray(draw(setting, look or Look(), seed, size)).astype(int)


def middle(picture):
    side = len(picture)
    return picture[2 * side // 5 : 3 * side // 5, 2 * side // 5 : 3 * side // 5].mean((0, 1))


@pytest.mark.parametrize("count", [1, 3, 4, 6])
def test_the_picture_has_as_many_yolks_as_the_recipe_has_eggs(count):
    red, green, blue = pixels(Setting("skillet", (food("eggs", count=count, doneness="cooked"),)), size=160).T
    yolks = ndimage.binary_opening((red > 170) & (green > 100) & (blue < 80), iterations=2)
    assert ndimage.label(yolks)[1] == count


@pytest.mark.parametrize("count", [1, 2, 5])
def test_fillets_are_counted(count):
    assert len(arranged(Setting("baking sheet", (food("salmon fillets", count=count),))).meshes) == count


def test_untouched_food_stays_put_until_the_seed_changes():
    def onion(index, seed):
        return arranged(step(index), seed).meshes[0].points

    assert np.array_equal(onion(0, seed=1), onion(1, seed=1))
    assert not np.allclose(onion(0, seed=1), onion(0, seed=2), atol=1)


def test_what_was_just_added_lies_on_top():
    (red, green, _), (before_red, before_green, _) = middle(pixels(step(1))), middle(pixels(step(0)))
    assert red / green > 1.5 * before_red / before_green


def test_no_two_steps_look_the_same_even_when_the_ledger_does():
    assert step(3).repeats == 1
    for first, second in itertools.combinations([pixels(step(index)) for index in range(len(STATES))], 2):
        assert (np.abs(first - second).max(-1) > 25).mean() > 0.01


def test_food_darkens_as_it_cooks():
    onions = (food("onion", form="diced", doneness=doneness, grams=500) for doneness in ("", "softened", "browned"))
    raw, softened, browned = (middle(pixels(Setting("skillet", (onion,))))[2] for onion in onions)
    assert raw > softened + 10 > browned + 30


def test_the_look_changes_the_table_and_the_pot_but_not_the_food():
    soup = Setting("pot", (food("tomato sauce", grams=2000),))
    usual, other = pixels(soup), pixels(soup, look=Look("slate", "red"))
    assert usual[2, 48].mean() > other[2, 48].mean() + 80
    assert usual[86, 48, 2] > usual[86, 48, 0] and other[86, 48, 2] < other[86, 48, 0]
    assert np.abs(middle(usual) - middle(other)).max() < 6


def test_every_vessel_of_the_lexicon_has_its_own_picture():
    assert set(WARES) == {vessel.name for vessel in lexicon.VESSELS}
    items = (food("carrot", grams=200, position="mixed"), food("stock", grams=500, position="mixed"))
    assert len({pixels(Setting(name, items), size=32).tobytes() for name in WARES}) == len(WARES)


def test_every_shape_can_take_every_form():
    examples = {(each.shape, each.group): each.name for each in lexicon.all_foods()}
    for name, form in itertools.product([*examples.values(), "unheard-of root"], ["", *lexicon.FORMS[:12]]):
        portion = Portion.of(food(name, form=form, doneness="charred" if len(form) % 2 else ""))
        first, second = (piece(portion, random_for(seed)) for seed in range(2))
        assert np.array_equal(first.faces, second.faces), (name, form)
        assert np.isfinite(first.points).all() and 0.1 < np.ptp(first.points, axis=0).max() < 32, (name, form)


@pytest.mark.parametrize("mixture", [each.name for each in lexicon.MIXTURES if each.kind in ("smooth", "pieces")])
def test_every_soft_mixture_fills_a_bowl(mixture):
    top = arranged(setting_from_words(f"{mixture} in a bowl"))
    assert top.setting.items[0].mixture.name == mixture
    assert top.heights.sum() > Worktop(top.setting, top.vessel, Look(), 0).heights.sum() + 200


@pytest.mark.parametrize("position", ["", *lexicon.POSITIONS])
def test_a_food_shows_in_every_position(position):
    rice = food("rice", grams=300, doneness="cooked")
    top = arranged(Setting("plate", (rice, food("peas", grams=80, position=position))))
    assert any(np.median(mesh.colour[:, 1] / mesh.colour[:, 0]) > 1.3 for mesh in top.meshes)


def test_a_caption_alone_gives_the_vessel_the_foods_and_their_states():
    setting = setting_from_words("Browned diced carrots and sliced leeks in a wok, topped with parsley.")
    found = [(item.food.name, item.entity.form, item.entity.doneness, item.entity.position) for item in setting.items]
    assert setting.vessel == "wok"
    assert found == [
        ("carrot", "diced", "browned", "mixed"),
        ("leek", "sliced", "browned", "mixed"),
        ("parsley", "", "", "top"),
    ]


def test_a_rewritten_caption_keeps_the_ledger_where_it_is_silent():
    setting = setting_from_words("Sauce with olives.", step(2))
    assert setting.vessel == "skillet"
    assert {"onion", "olives"} <= {item.name for item in walk(setting.items)}


def test_the_painter_follows_the_ledger_unless_the_author_rewrote_the_caption():
    def painted(own_caption):
        scene = Scene(RECIPE, 2, state=STATES[2], earlier_states=tuple(STATES[:2]), own_caption=own_caption)
        return load_painter("scene").paint("Peas in a skillet.", None, 0, scene)

    tracked, rewritten = painted(False), painted(True)
    assert tracked.size == (768, 768) and tracked.tobytes() == painted(False).tobytes()
    assert middle(np.asarray(tracked)).argmax() == 0 and middle(np.asarray(rewritten)).argmax() == 1


def test_the_painter_draws_any_words_without_pytorch():
    script = (
        "import sys; from engine.recipes.painters import load_painter;"
        "[load_painter('scene').paint(words, None, 0) for words in ('', 'egg, ' * 5000)];"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("vessel", ["platter", "bowl", "skillet"])
def test_an_absurd_amount_is_drawn_as_a_full_vessel(vessel):
    items = (food("salmon", grams=1e7, doneness="baked"), food("rice", grams=1e7), food("eggs", count=9999))
    meshes = arranged(Setting(vessel, items, is_last=True)).meshes
    assert 0 < sum(len(mesh.points) for mesh in meshes) < 800_000


def test_what_was_cooked_together_is_served_together():
    recipe = Recipe(
        "Stir-fry", "", ["300 g rice", "300 g pork mince", "150 g peas", "basil"], ["Boil.", "Fry.", "Serve."]
    )
    notes = ["pot: rice (cooked)", "wok: pork mince (browned), peas (cooked)"]
    notes.append("plate: [pot]\nplate: [wok] (on top)\nplate: basil (on top)")
    states = replay(recipe, [f"{note}\n> Food." for note in notes])[1]
    rice, stir_fry, basil = setting_of(states[2], states[:2], "", True).items
    assert (rice.name, basil.name) == ("rice", "basil")
    assert [part.name for part in stir_fry.parts] == ["pork mince", "peas"] and stir_fry.entity.position == "top"
