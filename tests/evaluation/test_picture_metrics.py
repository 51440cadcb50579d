import numpy as np
import pytest
import torch
from scipy.linalg import sqrtm

from engine.data.recipes.people import PizzaRecipe
from engine.data.recipes.picture_labels import PictureLabel
from engine.evaluation.pictures.metrics import entity_scores, frechet_distance, ranks
from engine.evaluation.states.products import evaluate_products
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger


def test_the_frechet_distance_is_the_textbook_one():
    generator = torch.Generator().manual_seed(0)
    a, b = (
        torch.randn(50, 4, generator=generator),
        1 + torch.randn(40, 4, generator=generator) @ torch.ones(4, 4).triu(),
    )
    first, second = np.cov(a.T), np.cov(b.T)
    expected = float((a.mean(0) - b.mean(0)).square().sum()) + np.trace(first + second - 2 * sqrtm(first @ second).real)
    assert frechet_distance(a, b) == pytest.approx(expected, rel=1e-4)
    assert frechet_distance(a[:3], a[:3]) == pytest.approx(0, abs=1e-5)


def test_a_constant_score_ranks_in_the_middle():
    assert ranks(torch.tensor([[1.0, 1, 1], [3, 2, 1]]), torch.tensor([0, 2])).tolist() == [2, 3]


def test_a_food_counts_only_in_the_right_place():
    drawn = [PictureLabel(["egg", "ham"], "pan"), PictureLabel(["rice"], "pot")]
    real = [PictureLabel(["egg"], "pan"), PictureLabel(["rice"], "bowl")]
    assert entity_scores(drawn, real) == {"entity_precision": 33.3, "entity_recall": 50, "entity_f1": 40}


def test_a_steps_product_is_scored_by_its_words():
    notes = ["bowl: flour + water = dough (mixed)\n> Dough.", "bowl: dough (kneaded)\n> Dough."]
    recipe = Recipe(None, "", [], ["Mix.", "Knead."])
    pizza = PizzaRecipe("a", recipe, [[], []], [["dough"], ["kneaded dough"]])
    scores = evaluate_products(lambda _: list(map(Ledger().record, recipe.steps, notes, strict=False)), [pizza])
    assert (scores["product_precision"], scores["product_recall"]) == (75, 100)
