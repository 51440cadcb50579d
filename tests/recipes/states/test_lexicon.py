import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.recipes.states.lexicon import (
    DONENESS,
    FORMS,
    MIXTURES,
    POSITIONS,
    VESSELS,
    Facets,
    all_foods,
    find_food,
    find_foods,
    find_mixture,
    find_mixtures,
    find_vessel,
    find_vessels,
    read_ingredient,
    read_state,
)
from engine.recipes.states.lexicon.phrases import phrase_key

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "docs" / "labelling.md").read_text(encoding="utf-8")


def guide_row(title):
    row = re.search(rf"^\| {title} \|(.*)", GUIDE, re.MULTILINE)[1]
    return [name.replace("-", " ") for name in " ".join(re.findall("`(.*?)`", row)).split()]


def test_the_tables_hold_exactly_the_names_of_the_labelling_guide():
    places = re.search(r"^    skillet .*?\n\n", GUIDE, re.MULTILINE | re.DOTALL)[0].split()
    assert {vessel.name for vessel in VESSELS} == {place.replace("-", " ") for place in places}
    assert [list(row) for row in (FORMS, DONENESS, POSITIONS)] == [
        guide_row(r) for r in ("Form", "Doneness", "Position")
    ]
    kinds = {"Smooth": "smooth", "With pieces": "pieces", "Shaped": "shaped", "Assembled": "assembled"}
    expected = {name: kind for title, kind in kinds.items() for name in guide_row(title)} | {"mixture": "pieces"}
    assert {mixture.name: mixture.kind for mixture in MIXTURES} == expected


@pytest.mark.parametrize(
    ("table", "find"), [(all_foods(), find_food), (VESSELS, find_vessel), (MIXTURES, find_mixture)]
)
def test_every_name_belongs_to_one_entry_and_finds_it(table, find):
    names = [(name, entry) for entry in table for name in (entry.name, *entry.aliases)]
    assert [key for key, uses in Counter(phrase_key(name) for name, _ in names).items() if uses > 1] == []
    assert [name for name, entry in names if find(name) != entry] == []


def test_every_food_can_be_drawn():
    for food in all_foods():
        assert re.fullmatch("(#[0-9a-f]{6}){3}", food.skin + food.flesh + food.cooked), food
        assert food.form in (*FORMS, ""), food
        assert food.grams > 0 and food.tint >= 0 and 0 <= food.gloss <= 1, food
        assert food.size > 0 or food.shape in ("liquid", "paste", "powder", "crystal"), food


def test_mentions_ignore_case_accents_hyphens_and_plurals():
    text = "Toast the JALAPEÑOS, bay leaves and sun-dried tomatoes with garlic, salt and dark chocolate chips."
    assert [(text[m.start : m.end], m.food.name) for m in find_foods(text)] == [
        ("JALAPEÑOS", "jalapeno"), ("bay leaves", "bay leaf"), ("sun-dried tomatoes", "sun dried tomato"),
        ("garlic", "garlic"), ("salt", "salt"), ("chocolate chips", "chocolate chip"),
    ]  # fmt: skip


def test_verbs_and_adjectives_are_not_foods_or_mixtures():
    text = "Grease a tin, roll out the dough, cover with plastic wrap and cook until brown, smooth and creamy."
    assert [mention.food.name for mention in find_foods(text)] == ["pizza dough"]
    assert [mixture.name for mixture in find_mixtures(text)] == ["dough"]


@pytest.mark.parametrize(("find", "name", "expected"), [
    (find_food, "smoked garlic butter", "butter"),
    (find_food, "garlic cloves", "garlic"),
    (find_food, "chicken stock", "stock"),
    (find_food, "tuna in olive oil", "tuna"),
    (find_food, "pepper", "black pepper"),
    (find_food, "peppers", "bell pepper"),
    (find_food, "gravel", None),
    (find_vessel, "second bowl", "bowl"),
    (find_vessel, "large frying pan", "skillet"),
    (find_vessel, "pan", "skillet"),
    (find_vessel, "9x13 dish", "baking dish"),
    (find_vessel, "9 x 13-inch pan", "baking dish"),
    (find_vessel, "oven", None),
    (find_mixture, "cookie dough", "dough"),
    (find_mixture, "vanilla buttercream", "frosting"),
    (find_mixture, "burrito", "wraps"),
    (find_mixture, "onion mixture", "mixture"),
])  # fmt: skip
def test_a_name_is_about_its_head_noun(find, name, expected):
    assert getattr(find(name), "name", None) == expected


def test_a_measure_is_not_a_vessel():
    vessels = find_vessels("Pour a cup of milk from the jug into a Dutch oven.")
    assert [vessel.name for vessel in vessels] == ["jug", "pot"]


@pytest.mark.parametrize(("line", "name", "food", "count", "grams", "form"), [
    ("2 large yellow onions, finely chopped", "yellow onions", "onion", 2, 300, "chopped"),
    ("1 (14 oz) can crushed tomatoes", "crushed tomatoes", "canned tomato", None, 400, ""),
    ("2 x 400g tins chickpeas, drained", "chickpeas", "chickpea", None, 800, "drained"),
    ("chicken breast fillets", "chicken breast fillets", "chicken breast", None, None, ""),
    ("1½ cups milk", "milk", "milk", None, 360, ""),
    ("1 1/2 lb beef, cut into 1-inch cubes", "beef", "beef", None, 680, "chunks"),
    ("100g/3½oz butter or margarine", "butter", "butter", None, 100, ""),
    ("0,5 l chicken or vegetable stock", "chicken stock", "stock", None, 500, ""),
    ("3-4 cloves garlic, crushed", "garlic", "garlic", 3, 12, "minced"),
    ("4 cloves", "cloves", "clove", 4, 0.4, ""),
    ("Flour: 200 g", "flour", "flour", None, 200, ""),
    ("carrots - 2, peeled and sliced", "carrots", "carrot", 2, 140, "sliced"),
    ("4 boneless, skinless chicken thighs (150 g each)", "chicken thighs", "chicken thigh", 4, 600, ""),
    ("juice of 1 lemon", "lemon juice", "lemon juice", None, 44, ""),
    ("1 cup half and half", "half and half", "cream", None, 240, ""),
    ("21/2 lb bone-in, smoked ham", "smoked ham", "ham", None, 1134, ""),
    ("1 kg lau (bottle gourd)", "lau", "bottle gourd", None, 1000, ""),
    ("1 stick butter", "butter", "butter", 1, 113, ""),
    ("1 pepper, diced", "pepper", "bell pepper", 1, 150, "diced"),
    ("50 g salsify, grated", "salsify", None, None, 50, "grated"),
])  # fmt: skip
def test_an_ingredient_line_is_read(line, name, food, count, grams, form):
    (item,) = read_ingredient(line)
    assert (item.name, item.food and item.food.name, item.count, item.form) == (name, food, count, form)
    assert item.grams == (grams and pytest.approx(grams, rel=0.05))


@pytest.mark.parametrize(("line", "names"), [
    ("Salt and pepper, to taste", ["salt", "pepper"]),
    ("to serve: rice, lime and coriander", ["rice", "lime", "coriander"]),
    ("zest and juice of 2 limes", ["lime zest", "lime juice"]),
    ("8 oz garlic and herb goat cheese", ["garlic and herb goat cheese"]),
    ("lime wedges, green onions", ["lime wedges", "green onions"]),
    ("For the sauce:", []),
    ("FOR THE PASTRY", []),
    ("8 wooden skewers", []),
    ("", []),
])  # fmt: skip
def test_a_line_may_give_several_foods_or_none(line, names):
    assert [item.name for item in read_ingredient(line)] == names


PIECES = "1|0|/|½|²|٣|.|,|(|)|:|-|'|&| | or | and | of |x|g|cup|can|juice|lemon|half|egg|é|\u0301|İ|<b>|_|\n"


@settings(deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES.split("|"))).map("".join))
def test_any_line_gives_plain_names(line):
    for item in read_ingredient(line):
        assert item.name and all(char.isalpha() or char in " -'" for char in item.name)


def test_every_tag_reads_as_itself():
    for row, tags in {"form": FORMS, "doneness": DONENESS, "position": POSITIONS}.items():
        assert [read_state(tag) for tag in tags] == [Facets(**{row: tag}) for tag in tags]


@pytest.mark.parametrize(("text", "facets"), [
    ("finely chopped, golden brown, on top", Facets("chopped", "golden", "top")),
    ("seared", Facets(doneness="browned")),
    ("cubed and drained", Facets("chunks")),
    ("stirred in", Facets(position="mixed")),
    ("4, cracked", Facets("cracked", count=4)),
    ("soft peaks", Facets("whipped")),
    ("a little soft but not browned", Facets(doneness="softened")),
    ("2 cm cubes", Facets("chunks")),
])  # fmt: skip
def test_free_words_are_read_as_tags(text, facets):
    assert read_state(text) == facets


def test_the_lexicon_does_not_import_pytorch():
    code = "import sys, engine.recipes.states.lexicon; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"


@pytest.mark.parametrize(
    ("name", "food"), [("swordfish steaks", "swordfish"), ("sirloin steak", "steak"), ("bucatini pasta", "spaghetti")]
)
def test_a_general_noun_yields_to_the_food_before_it(name, food):
    assert find_food(name).name == food
