"""Viterbi and forward-backward over a chain of steps, in log space.

A path scores the sum of its ``emissions`` [T, N] and of its ``transitions`` [N, N].
"""

import math

import numpy as np
import torch
from torch import Tensor

from engine.errors import InputError

# Finite, so that sums and gradients stay numbers.
IMPOSSIBLE = -1e4
BEAM = 256


def advance(scores: Tensor, moves: Tensor) -> Tensor:
    """One step on: log(exp(scores) @ moves), for [..., N] and [..., N, N]. ``moves`` is exp(transitions) in doubles."""
    peak = scores.detach().amax(-1, keepdim=True)
    summed = torch.einsum("...i,...ij->...j", (scores - peak).double().exp(), moves)
    return summed.clamp_min(1e-300).log().to(scores.dtype) + peak


def forward_scores(emissions: Tensor, transitions: Tensor) -> Tensor:
    """[..., T, N]: the log total of all beginnings that end in each step."""
    scores, moves = [emissions[..., 0, :]], transitions.double().exp()
    for emission in emissions.unbind(-2)[1:]:
        scores.append(advance(scores[-1], moves) + emission)
    return torch.stack(scores, dim=-2)


def log_total(emissions: Tensor, transitions: Tensor) -> Tensor:
    return forward_scores(emissions, transitions)[..., -1, :].logsumexp(-1)


def marginals(emissions: Tensor, transitions: Tensor) -> Tensor:
    """[T, N]: the probability of each step at each position."""
    backward = forward_scores(emissions.flip(0), transitions.T).flip(0)
    return (forward_scores(emissions, transitions) + backward - emissions).softmax(-1)


def best_paths(
    emissions: Tensor, transitions: Tensor, count: int = 1, most_uses: Tensor | None = None, overuse: float = 0.0
) -> list[tuple[list[int], float]]:
    """The best paths and their scores, best first, leaving out impossible ones.

    Viterbi's backward pass gives each beginning its best ending, so keeping ``count`` beginnings is exact.
    A step used more than ``most_uses`` times adds ``overuse`` each time. No chain can express that,
    so the search then keeps a wide beam.
    """
    emit, move = emissions.double().numpy(), transitions.double().numpy()
    horizon, size = emit.shape
    ending = np.zeros_like(emit)
    for position in reversed(range(horizon - 1)):
        ending[position] = (move + emit[position + 1] + ending[position + 1]).max(1)

    paths, scores, uses = np.zeros((1, 0), int), np.zeros(1), np.zeros((1, size), int)
    for position in range(horizon):
        extended = scores[:, None] + emit[position] + (move[paths[:, -1]] if position else 0)
        if most_uses is not None:
            extended = extended + overuse * (uses >= most_uses.numpy())
        order = np.argsort(-(extended + ending[position]), axis=None, kind="stable")
        kept, steps = np.divmod(order[: count if most_uses is None else max(count, BEAM)], size)
        paths, scores, uses = np.column_stack([paths[kept], steps]), extended[kept, steps], uses[kept]
        uses[np.arange(len(steps)), steps] += 1
    best = zip(paths[:count].tolist(), scores.tolist(), strict=False)
    return [(path, score) for path, score in best if score > IMPOSSIBLE / 2]


def nothing_fits() -> InputError:
    return InputError("No plan fits: too few steps are left. Ask for fewer steps, or lift a restriction.")


def ranked_paths(
    emissions: Tensor, transitions: Tensor, count: int, most_uses: Tensor | None = None, overuse: float = 0.0
) -> tuple[list[tuple[list[int], float]], list[float]]:
    """The best paths with their probabilities, and the probability of each step of the best one."""
    paths = best_paths(emissions, transitions, count, most_uses, overuse)
    if not paths:
        raise nothing_fits()
    total, chances = float(log_total(emissions, transitions)), marginals(emissions, transitions)
    ranked = [(path, min(1.0, math.exp(score - total))) for path, score in paths]
    return ranked, [float(chances[position, step]) for position, step in enumerate(paths[0][0])]
