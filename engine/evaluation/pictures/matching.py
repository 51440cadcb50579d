"""How often a step's own photo is among the five that fit it best."""

from typing import Any

import numpy as np
import torch

from engine.backbones.encoder import load_encoder
from engine.data.embeddings import embed_photos, embed_texts
from engine.data.recipes.step_photos import PhotographedRecipe
from engine.errors import InputError
from engine.evaluation.pictures.metrics import ranks
from engine.evaluation.plans.metrics import interval
from engine.recipes.matching import PhotoPlacer

TOP = 5


def evaluate_matching(
    placer: PhotoPlacer, recipes: list[PhotographedRecipe], split: str, photos: int
) -> dict[str, Any]:
    """Each step ranks a gallery of ``photos`` photos: the split's own, then other held-out ones, then training ones."""
    asked = [(each, photo) for each in recipes if each.split == split for photo in each.photos][: max(photos, 0)]
    if not asked:
        raise InputError("The data has no step photos in that split.")
    others = sorted((each for each in recipes if each.split != split), key=lambda each: each.split == "train")
    paths = [*(photo.path for _, photo in asked), *(photo.path for each in others for photo in each.photos)][:photos]
    encoder = load_encoder(placer.encoder.name)
    gallery, steps = embed_photos(encoder, paths), [(each.recipe, photo.index) for each, photo in asked]
    texts = embed_texts(encoder, [recipe.steps[index] for recipe, index in steps])
    own = torch.arange(len(asked))
    ours, plain = (100.0 * (ranks(scores, own) <= TOP) for scores in (placer.scores(steps, gallery), texts @ gallery.T))
    measures, groups = (
        {"top_5": ours, "top_5_of_encoder": plain, "gain": ours - plain},
        np.array([each.id for each, _ in asked]),
    )
    return {
        **{name: round(float(values.mean()), 1) for name, values in measures.items()},
        "intervals": {name: [round(end, 1) for end in interval(values, groups)] for name, values in measures.items()},
        "steps": len(asked),
        "photos": len(paths),
        "split": split,
    }
