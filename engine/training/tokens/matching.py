"""Fit the scorer that matches photos to steps: its linear map on training data, and its weights on validation data."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from engine.backbones.encoder import Encoder
from engine.data.embeddings import embed_photos, embed_texts
from engine.data.recipes.step_photos import PhotographedRecipe
from engine.recipes.matching import SOURCES, PhotoFit
from engine.recipes.tokens.model import TokenModel
from engine.training.clusters import cluster, ridge
from engine.training.tokens.tuning import TUNING
from engine.training.weighing import fit_weights


def fit_photo_model(
    model: TokenModel,
    encoder: Encoder,
    training: Sequence[PhotographedRecipe],
    validation: Sequence[PhotographedRecipe],
    seed: int,
) -> tuple[PhotoFit, dict[str, float]]:
    texts, photos = _pairs(encoder, training)
    mapping = ridge(texts - texts.mean(0), model.quantiser.project(photos).cpu(), TUNING.ridge_penalty)
    usual = normalize(cluster(texts, TUNING.typical_steps, seed)[0], dim=1)
    photo_model = PhotoFit(texts.mean(0), mapping, usual, torch.zeros(len(SOURCES)))

    validation = validation[: TUNING.max_validation_recipes]
    texts, photos = _pairs(encoder, validation)
    expected = torch.stack([model.expected(each.recipe, photo.index) for each in validation for photo in each.photos])
    with torch.no_grad():
        sources, own = photo_model.sources(model, texts, expected.clone(), photos), torch.arange(len(photos))
    fit_weights(
        photo_model.weights,
        TUNING.starting_match_weights,
        lambda: cross_entropy(sources @ photo_model.weights, own, reduction="sum"),
    )
    return photo_model, {
        name: round(weight, 2) for name, weight in zip(SOURCES, photo_model.weights.tolist(), strict=True)
    }


def _pairs(encoder: Encoder, recipes: Sequence[PhotographedRecipe]) -> tuple[Tensor, Tensor]:
    texts = [each.recipe.steps[photo.index] for each in recipes for photo in each.photos]
    return embed_texts(encoder, texts), embed_photos(encoder, [p.path for each in recipes for p in each.photos])
