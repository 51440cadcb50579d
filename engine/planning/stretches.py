"""Choose steps from a list: a stretch of consecutive steps, or a chain of unordered skills.

``ends`` is [2, N]: the log score of each step as the first of the plan, and as the last.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.planning.decoding import IMPOSSIBLE, Ranked, ranked_paths
from engine.planning.restrictions import Restrictions, nothing_fits, nothing_left
from engine.planning.result import ALTERNATIVES
from engine.planning.tuning import SAME_STEP_COSINE, SAME_STEP_PENALTY


@dataclass(frozen=True)
class Ends:
    scores: Tensor  # [2, N]
    likeness: float = 1.0
    """The cosine between the two pictures. Unlike pictures seldom show one and the same step."""

    @property
    def same_step_penalty(self) -> float:
        return SAME_STEP_PENALTY * max(0.0, SAME_STEP_COSINE - self.likeness)


def to_the_end(start: Tensor) -> Ends:
    """With no goal, the last step is the list's last."""
    return Ends(torch.stack([start, 0.1 * IMPOSSIBLE * torch.arange(len(start)).flip(0).clamp_max(1)]))


def best_stretches(ends: Ends, horizon: int | None, restrictions: Restrictions) -> Ranked:
    """The likeliest pairs of a first and a last step, with every allowed step between them."""
    behind = max(restrictions.done, default=-1) + 1
    kept = _allowed(range(behind, ends.scores.shape[1]), restrictions)
    (start, goal), places = ends.scores[:, kept], torch.arange(len(kept))
    if behind:  # A picture of a finished step speaks for the first step that is left.
        start[0] = ends.scores[0, : int(kept[0]) + 1].logsumexp(0)
    lengths = places - places[:, None] + 1  # [first, last]
    possible = lengths > 0 if horizon is None else lengths == horizon
    if not possible.any():
        raise nothing_fits()
    scores = start[:, None] + goal - (lengths == 1) * (0 if behind else ends.same_step_penalty)
    chances = scores.masked_fill(~possible, IMPOSSIBLE).flatten().softmax(0).view_as(lengths)
    order = chances.flatten().argsort(descending=True, stable=True)[: 1 + ALTERNATIVES].tolist()
    best = [pair for at in order if chances[pair := divmod(at, len(kept))] > 0]
    first, last = best[0]
    inside = [min(1.0, float(chances[: place + 1, place:].sum())) for place in range(first, last + 1)]
    return Ranked([(kept[first : last + 1].tolist(), float(chances[first, last])) for first, last in best], inside)


def best_chains(ends: Ends, horizon: int | None, restrictions: Restrictions) -> Ranked:
    """Each skill is used once. Its score moves from the start's to the goal's along the chain."""
    kept = _allowed([at for at in range(ends.scores.shape[1]) if at not in restrictions.done], restrictions)
    start, goal = ends.scores[:, kept]
    horizon = horizon or _chain_length(start, goal, ends.same_step_penalty)
    if horizon > len(kept):
        raise nothing_fits()
    emissions = start.lerp(goal, torch.linspace(0, 1, horizon)[:, None]) if horizon > 1 else (start + goal)[None]
    once = torch.ones(len(kept), dtype=torch.long)
    return ranked_paths(emissions, IMPOSSIBLE * torch.eye(len(kept)), 1 + ALTERNATIVES, once).renumbered(kept.tolist())


def _chain_length(start: Tensor, goal: Tensor, same_step_penalty: float) -> int:
    """Count the skills that resemble either picture.

    The threshold is halfway between a poor score (the lower quartile) and the best score of the weaker picture.
    """
    pairs = start[:, None] + goal - torch.eye(len(start)) * same_step_penalty
    first, last = divmod(int(pairs.argmax()), len(start))
    support = torch.maximum(start, goal)
    threshold = (support.quantile(0.25) + torch.minimum(start.max(), goal.max())) / 2
    return 1 if first == last else max(2, int((support >= threshold).sum()))


def _allowed(left: range | list[int], restrictions: Restrictions) -> Tensor:
    if not left:
        raise nothing_left()
    if not (kept := [step for step in left if step not in restrictions.forbidden]):
        raise nothing_fits()
    return torch.tensor(kept)
