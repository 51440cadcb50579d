"""Closed-form fits to many embeddings: principal components, k-means and ridge regression."""

import warnings

import torch
from scipy.cluster.vq import kmeans2
from torch import Tensor


def principal_projection(centred: Tensor, width: int) -> Tensor:
    """[D, at most ``width``]: projects onto the top principal components, giving a mean square of 1.

    Each component is divided by the square root of its deviation, which is halfway to whitening it.
    """
    _, singular, directions = torch.linalg.svd(centred, full_matrices=False)
    count = min(width, int((singular > 1e-4 * singular[0]).sum()))
    projection = directions[:count].T / singular[:count].sqrt()
    return projection / (centred @ projection).square().mean().sqrt()


def cluster(points: Tensor, count: int, seed: int, rounds: int = 4) -> tuple[Tensor, Tensor]:
    """Up to ``count`` k-means centres, and each point's cluster."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")  # Duplicate photos leave some empty.
        centres, members = kmeans2(points.numpy(), min(count, len(points)), iter=rounds, minit="points", rng=seed)
    return torch.from_numpy(centres), torch.from_numpy(members).long()


def ridge(inputs: Tensor, targets: Tensor, strength: float) -> Tensor:
    return torch.linalg.solve(inputs.T @ inputs + strength * torch.eye(inputs.shape[1]), inputs.T @ targets)
