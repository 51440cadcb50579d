"""Compare drawn pictures with real step photos, from their embeddings."""

import numpy as np
import torch
from torch import Tensor

from engine.data.recipes.picture_labels import PictureLabel
from engine.evaluation.states.ledgers import precision_recall_f1

# The usual estimate is biased upwards, by more than most differences, below about this many pictures.
FID_NEEDS = 2000


def frechet_distance(drawn: Tensor, real: Tensor) -> float:
    """Between Gaussians fitted to two sets of features. Singular values keep it exact with few rows."""
    a, b = ((rows - rows.mean(0)).double() / max(len(rows) - 1, 1) ** 0.5 for rows in (drawn, real))
    a, b = (torch.linalg.qr(rows, mode="r").R for rows in (a, b))
    spread = a.square().sum() + b.square().sum() - 2 * torch.linalg.svdvals(a @ b.T).sum()
    return float((drawn.mean(0) - real.mean(0)).square().sum() + spread)


def ranks(scores: Tensor, true: Tensor) -> np.ndarray:
    """Of each row's ``true`` column, from 1. Ties share their places, so a constant score ranks in the middle."""
    own = scores.gather(1, true[:, None])
    return ((scores > own).sum(1) + ((scores == own).sum(1) + 1) / 2).numpy()


def entity_scores(drawn: list[PictureLabel], real: list[PictureLabel]) -> dict[str, float]:
    """Micro-averaged, in percent. A food is right if the real photo has it, in the same kind of place."""
    right = sum(len(set(a.foods) & set(b.foods)) for a, b in zip(drawn, real, strict=True) if a.place == b.place)
    in_drawn, in_real = (sum(len(label.foods) for label in labels) for labels in (drawn, real))
    return precision_recall_f1(right, in_drawn, in_real, "entity_")
