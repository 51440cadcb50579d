"""Plan over the user's own list of steps, with no training: the stretch between two pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from engine.errors import InputError
from engine.planning.decoding import IMPOSSIBLE
from engine.planning.search import nothing_fits

MAX_OWN_STEPS = 200
# About what makes SigLIP's similarities into honest probabilities among one task's steps.
SHARPNESS = 50.0


@dataclass(frozen=True)
class Stretches:
    paths: list[tuple[list[int], float]]
    step_probabilities: list[float]


def clean_steps(steps: object) -> list[str]:
    if not isinstance(steps, Sequence) or not all(isinstance(step, str) for step in steps):
        raise InputError("Give your own steps as a list of strings, a recipe, or its text.")
    cleaned = [step.strip() for step in steps if step.strip()]
    if not 1 <= len(cleaned) <= MAX_OWN_STEPS:
        raise InputError(f"Give from 1 to {MAX_OWN_STEPS} steps of your own, not {len(cleaned)}.")
    return cleaned


def best_stretches(
    features: Tensor, steps: Tensor, horizon: int | None, barred: frozenset[int], count: int
) -> Stretches:
    """``features`` [2, D] against ``steps`` [N, D], as an ordered pair of first and last step."""
    kept = torch.tensor([step for step in range(len(steps)) if step not in barred], dtype=torch.long)
    start, goal = SHARPNESS * features @ steps[kept].T
    places = torch.arange(len(kept))
    lengths = places - places[:, None] + 1
    allowed = lengths > 0 if horizon is None else lengths == horizon
    if not allowed.any():
        raise nothing_fits()
    chances = (start[:, None] + goal).masked_fill(~allowed, IMPOSSIBLE).flatten().softmax(0)
    best = [
        (*divmod(int(at), len(kept)), float(chances[at])) for at in chances.topk(min(count, int(allowed.sum()))).indices
    ]
    chances, (first, last, _) = chances.view_as(lengths), best[0]
    inside = [min(1.0, float(chances[: place + 1, place:].sum())) for place in range(first, last + 1)]
    return Stretches([(kept[first : last + 1].tolist(), chance) for first, last, chance in best], inside)
