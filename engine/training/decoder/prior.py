"""Fit the decoder's condition space, and the prior that turns a caption's embedding into a condition."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.encoder import Encoder
from engine.data.embeddings import embed_photos, embed_texts
from engine.data.recipes.records import own_recipes
from engine.data.recipes.step_photos import StepPhoto
from engine.recipes.painters.decoder import ConditionSpace
from engine.recipes.painters.prior import Prior
from engine.recipes.states.notation import read_note
from engine.training.clusters import cluster, principal_projection, ridge
from engine.training.decoder.tuning import PRIOR

_FOOD = [
    "a close-up photo of food",
    "food in a bowl",
    "food cooking in a pan",
    "food on a plate",
    "food on a cutting board",
    "food in a pot",
]
_CLUTTER = [
    "a person talking in a kitchen",
    "a woman cooking",
    "a man cooking",
    "a close-up of hands",
    "a title card with text",
    "a logo with writing and subtitles",
    "a product package with a label",
    "a drawing or cartoon",
    "a collage of several photos",
    "a stock photo with a watermark",
]
_WHOLE = ["a whole bowl of food on a table, seen from above", "a whole pan of food on a stove, seen from above"]
_CLOSE = ["an extreme close-up of food texture filling the frame"]


def fit_space(embeddings: Tensor, encoder: Encoder) -> ConditionSpace:
    """A projection onto the photos' principal components, with the mean photo and caption embeddings."""
    projection = principal_projection(embeddings - embeddings.mean(0), PRIOR.condition_width)
    captions = [caption for recipe in own_recipes() for note in recipe.notes if (caption := read_note(note).caption)]
    text_mean = embed_texts(encoder, random.Random(0).sample(captions, PRIOR.captions_for_mean)).mean(0)
    return ConditionSpace(embeddings.mean(0), text_mean, projection)


def fit_prior(
    embeddings: Tensor, pairs: Sequence[StepPhoto], space: ConditionSpace, encoder: Encoder, seed: int
) -> Prior:
    """``embeddings`` are the photo set's. Without captioned ``pairs``, the prior has no learned map."""

    def similarity(photos: Tensor, texts: list[str]) -> Tensor:
        return photos @ embed_texts(encoder, texts).T

    def clutter(photos: Tensor) -> Tensor:
        return similarity(photos, _CLUTTER).amax(1) - similarity(photos, _FOOD).amax(1)

    def is_clean(photos: Tensor) -> Tensor:
        return clutter(photos) <= clutter(photos).quantile(1 - PRIOR.cluttered_share)

    def direction_of(scores: Tensor, photos: Tensor) -> Tensor:
        """The direction in condition space along which ``scores`` rises."""
        return normalize((scores - scores.mean()) @ space.of_photos(photos), dim=0)

    clean = embeddings[is_clean(embeddings)]
    framing = direction_of(similarity(clean, _WHOLE).mean(1) - similarity(clean, _CLOSE).mean(1), clean)
    # Clusters make the memory smaller, and keep a food with many photos from outvoting one with few.
    centres, members = cluster(normalize(clean - space.image_mean, dim=1), PRIOR.clusters, seed)
    mapping = torch.zeros_like(space.projection)
    if pairs:
        photos = embed_photos(encoder, [pair.path for pair in pairs])
        captions, kept = embed_texts(encoder, [pair.caption or "" for pair in pairs]), is_clean(photos)
        # Centring leaves out what all the pairs share, such as the look of a video frame.
        inputs, targets = (rows[kept] - rows[kept].mean(0) for rows in (captions, space.of_photos(photos)))
        mapping = ridge(inputs, targets, PRIOR.ridge_penalty)
    return Prior(
        normalize(centres[members.unique()], dim=1), framing, mapping, direction_of(clutter(embeddings), embeddings)
    )
