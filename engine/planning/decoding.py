"""Viterbi and forward-backward over a chain of steps, in log space.

A path scores the sum of its ``emissions`` [T, N] and of its ``transitions`` [N, N].
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engine.planning.restrictions import nothing_fits

# Finite, so that sums and gradients stay numbers.
IMPOSSIBLE = -1e4
BEAM = 256


@dataclass(frozen=True)
class Ranked:
    paths: list[tuple[list[int], float]]
    """Each with its probability, best first."""
    step_probabilities: list[float]
    """Of each step of the best path."""

    @property
    def best(self) -> list[int]:
        return self.paths[0][0]

    def renumbered(self, numbers: Sequence[int]) -> Ranked:
        paths = [([numbers[step] for step in path], chance) for path, chance in self.paths]
        return Ranked(paths, self.step_probabilities)


def advance(scores: Tensor, moves: Tensor) -> Tensor:
    """One step on: log(exp(scores) @ moves), for [..., N] and [..., N, N]. ``moves`` is exp(transitions) in doubles."""
    peak = scores.detach().amax(-1, keepdim=True)
    summed = torch.einsum("...i,...ij->...j", (scores - peak).double().exp(), moves)
    return summed.clamp_min(1e-300).log().to(scores.dtype) + peak


def forward_scores(emissions: Tensor, transitions: Tensor) -> Tensor:
    """[..., T, N]: the log total of all prefixes that end in each step."""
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
    emissions: Tensor, transitions: Tensor, count: int = 1, most_uses: Tensor | None = None
) -> list[tuple[list[int], float]]:
    """The best paths and their scores, best first, leaving out impossible ones.

    Viterbi's backward pass gives each prefix its best ending, so keeping ``count`` prefixes is exact.
    No step is used more than ``most_uses`` times. A Markov chain cannot express that, so it takes a wide beam.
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
            extended = extended + IMPOSSIBLE * (uses >= most_uses.numpy())
        order = np.argsort(-(extended + ending[position]), axis=None, kind="stable")
        kept, steps = np.divmod(order[: count if most_uses is None else max(count, BEAM)], size)
        paths, scores, uses = np.column_stack([paths[kept], steps]), extended[kept, steps], uses[kept]
        uses[np.arange(len(steps)), steps] += 1
    best = zip(paths[:count].tolist(), scores.tolist(), strict=False)
    return [(path, score) for path, score in best if score > IMPOSSIBLE / 2]


def ranked_paths(
    emissions: Tensor, transitions: Tensor, count: int, most_uses: Tensor | None = None, steering: Tensor | float = 0.0
) -> Ranked:
    """``steering`` adds to the emissions in choosing the paths, and not in their probabilities."""
    paths = [path for path, _ in best_paths(emissions + steering, transitions, count, most_uses)]
    if not paths:
        raise nothing_fits()
    total, chances = log_total(emissions, transitions), marginals(emissions, transitions)

    def probability(path: list[int]) -> float:
        score = emissions[range(len(path)), path].sum() + transitions[path[:-1], path[1:]].sum()
        return min(1.0, math.exp(score - total))

    return Ranked([(path, probability(path)) for path in paths], chances[range(len(emissions)), paths[0]].tolist())
