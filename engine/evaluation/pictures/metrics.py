"""Compare drawn pictures with real step photos, from their embeddings."""

import numpy as np
import torch
from torch import Tensor

from engine.data.recipes.picture_labels import PictureLabel
from engine.evaluation.states.ledgers import precision_recall_f1

# With fewer pictures, FID's upward bias is larger than most differences between methods.
MIN_PICTURES_FOR_FID = 2000


def frechet_distance(drawn: Tensor, real: Tensor) -> float:
    """The distance between Gaussians fitted to two sets of features. Using singular values is stable with few rows."""
    a, b = ((rows - rows.mean(0)).double() / max(len(rows) - 1, 1) ** 0.5 for rows in (drawn, real))
    a, b = (torch.linalg.qr(rows, mode="r").R for rows in (a, b))
    spread = a.square().sum() + b.square().sum() - 2 * torch.linalg.svdvals(a @ b.T).sum()
    return float((drawn.mean(0) - real.mean(0)).square().sum() + spread)


def ranks(scores: Tensor, true: Tensor) -> np.ndarray:
    """The rank of each row's ``true`` column, from 1. Ties get their mean rank."""
    own = scores.gather(1, true[:, None])
    return ((scores > own).sum(1) + ((scores == own).sum(1) + 1) / 2).numpy()


def entity_scores(drawn: list[PictureLabel], real: list[PictureLabel]) -> dict[str, float]:
    """Micro-averaged, in percent. A food is right if the real photo has it, in the same kind of place."""
    right = sum(len(set(a.foods) & set(b.foods)) for a, b in zip(drawn, real, strict=True) if a.place == b.place)
    in_drawn, in_real = (sum(len(label.foods) for label in labels) for labels in (drawn, real))
    return precision_recall_f1(right, in_drawn, in_real, "entity_")
