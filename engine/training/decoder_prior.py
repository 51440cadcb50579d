"""Fit what stands between a caption and the decoder: the condition space and the prior."""

import random
import warnings

import torch
from scipy.cluster.vq import kmeans2
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.encoder import Encoder
from engine.data.embeddings import embed_texts
from engine.data.recipes import own_recipes
from engine.recipes.notation import read_note
from engine.recipes.painters.decoder import ConditionSpace
from engine.recipes.painters.prior import Prior

CONDITION_WIDTH = 128
CLUSTERS = 4000
CLUTTERED_SHARE = 0.25
_CAPTIONS_FOR_MEAN = 256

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
    """The photos' principal directions, half whitened, and scaled to coordinates of unit mean square."""
    centred = embeddings - embeddings.mean(0)
    _, singular, directions = torch.linalg.svd(centred, full_matrices=False)
    count = min(CONDITION_WIDTH, int((singular > 1e-4 * singular[0]).sum()))
    projection = directions[:count].T / singular[:count].sqrt()
    projection /= (centred @ projection).square().mean().sqrt()
    captions = [caption for recipe in own_recipes() for note in recipe.notes if (caption := read_note(note).caption)]
    text_mean = embed_texts(encoder, random.Random(0).sample(captions, _CAPTIONS_FOR_MEAN)).mean(0)
    return ConditionSpace(embeddings.mean(0), text_mean, projection)


def fit_prior(embeddings: Tensor, space: ConditionSpace, encoder: Encoder, seed: int) -> Prior:
    def likeness(photos: Tensor, texts: list[str]) -> Tensor:
        return photos @ embed_texts(encoder, texts).T

    clutter = likeness(embeddings, _CLUTTER).amax(1) - likeness(embeddings, _FOOD).amax(1)
    clean = embeddings[clutter <= clutter.quantile(1 - CLUTTERED_SHARE)]
    distance = likeness(clean, _WHOLE).mean(1) - likeness(clean, _CLOSE).mean(1)
    framing = normalize((distance - distance.mean()) @ space.of_photos(clean), dim=0)
    return Prior(_cluster_centres(normalize(clean - space.image_mean, dim=1), seed), framing)


def _cluster_centres(points: Tensor, seed: int) -> Tensor:
    """Clusters make the memory smaller, and keep a food with many photos from outvoting one with few."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")  # Duplicate photos leave some empty.
        centres, members = kmeans2(points.numpy(), min(CLUSTERS, len(points)), iter=4, minit="points", rng=seed)
    return normalize(torch.from_numpy(centres[sorted(set(members))]), dim=1)
