"""Plan over the user's own list of steps, with no training: the stretch between two pictures, or a chain of skills."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.errors import InputError
from engine.planning.decoding import IMPOSSIBLE, nothing_fits, ranked_paths
from engine.tensor_file import TensorFile

MAX_OWN_STEPS = 200
# About what makes SigLIP's similarities into honest probabilities among one task's steps.
SHARPNESS = 50.0
# Pictures less alike than this are ever less likely to show one and the same step.
SAME_STEP_ABOVE, SAME_STEP_COST = 0.9, 20.0
# On YouCook2, one frame in a hundred is less like all of its video's steps than this.
FAMILIAR_ABOVE = 0.03
STAGE_SHARE = 0.12


@dataclass(frozen=True)
class Stretches:
    paths: list[tuple[list[int], float]]
    step_probabilities: list[float]


@dataclass(frozen=True)
class StageMap(TensorFile):
    """How the text of a step changes as the picture does, within one video. The encoder alone mostly sees the dish."""

    FILE = "stages.safetensors"

    picture_mean: Tensor
    text_mean: Tensor
    mapping: Tensor

    def scores(self, features: Tensor, texts: Tensor) -> Tensor:
        return normalize((features - self.picture_mean) @ self.mapping, dim=-1) @ (texts - self.text_mean).T


def clean_steps(steps: object) -> list[str]:
    if not isinstance(steps, Sequence) or not all(isinstance(step, str) for step in steps):
        raise InputError("Give your own steps as a list of strings, a recipe, or its text.")
    cleaned = [step.strip() for step in steps if step.strip()]
    if not 1 <= len(cleaned) <= MAX_OWN_STEPS:
        raise InputError(f"Give from 1 to {MAX_OWN_STEPS} steps of your own, not {len(cleaned)}.")
    return cleaned


def end_scores(features: Tensor, steps: Tensor, stages: StageMap | None, states: Tensor | None = None) -> Tensor:
    """[2, N], from ``features`` [2, D], ``steps`` [N, D] and, if there are sentences, ``states`` [2, N, D]."""
    scores = features @ steps.T
    if states is not None:
        scores = scores.lerp(torch.einsum("sd,snd->sn", features, states), 0.5)
    return SHARPNESS * (scores if stages is None else scores + STAGE_SHARE * stages.scores(features, steps))


def best_stretches(ends: Tensor, likeness: float, horizon: int | None, barred: frozenset[int], count: int) -> Stretches:
    """An ordered pair of first and last step. ``likeness`` is the cosine between the two pictures."""
    kept = _open_steps(ends, barred)
    (start, goal), places = ends[:, kept], torch.arange(len(kept))
    lengths = places - places[:, None] + 1
    allowed = lengths > 0 if horizon is None else lengths == horizon
    if not allowed.any():
        raise nothing_fits()
    scores = start[:, None] + goal - (lengths == 1) * _same_step_cost(likeness)
    chances = scores.masked_fill(~allowed, IMPOSSIBLE).flatten().softmax(0)
    best = [
        (*divmod(int(at), len(kept)), float(chances[at])) for at in chances.topk(min(count, int(allowed.sum()))).indices
    ]
    chances, (first, last, _) = chances.view_as(lengths), best[0]
    inside = [min(1.0, float(chances[: place + 1, place:].sum())) for place in range(first, last + 1)]
    return Stretches([(kept[first : last + 1].tolist(), chance) for first, last, chance in best], inside)


def best_chains(ends: Tensor, likeness: float, horizon: int | None, barred: frozenset[int], count: int) -> Stretches:
    """Unordered skills, each used once. Along the chain, the start's evidence gives way to the goal's."""
    kept = _open_steps(ends, barred)
    start, goal = ends[:, kept]
    horizon = horizon or _chain_length(start, goal, likeness)
    if horizon > len(kept):
        raise nothing_fits()
    emissions = start.lerp(goal, torch.linspace(0, 1, horizon)[:, None]) if horizon > 1 else (start + goal)[None]
    once = torch.ones(len(kept), dtype=torch.long)
    paths, chances = ranked_paths(emissions, IMPOSSIBLE * torch.eye(len(kept)), count, once, IMPOSSIBLE)
    return Stretches([(kept[path].tolist(), chance) for path, chance in paths], chances)


def _chain_length(start: Tensor, goal: Tensor, likeness: float) -> int:
    """As many skills as either picture supports at least halfway from a poor one to the worse of the two ends."""
    pairs = start[:, None] + goal - torch.eye(len(start)) * _same_step_cost(likeness)
    first, last = divmod(int(pairs.argmax()), len(start))
    support = torch.maximum(start, goal)
    enough = (support.quantile(0.25) + torch.minimum(start.max(), goal.max())) / 2
    return 1 if first == last else max(2, int((support >= enough).sum()))


def _same_step_cost(likeness: float) -> float:
    return SAME_STEP_COST * max(0.0, SAME_STEP_ABOVE - likeness)


def _open_steps(ends: Tensor, barred: frozenset[int]) -> Tensor:
    if len(barred) >= ends.shape[1]:
        raise nothing_fits()
    return torch.tensor([step for step in range(ends.shape[1]) if step not in barred])
