"""Euler sampling with classifier-free guidance."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor

from engine.recipes.painters.decoder import Decoder


@dataclass(frozen=True)
class Sampler:
    steps: int = 8
    guidance: float = 3.0
    guided_levels: tuple[float, float] = (0.3, 0.98)
    """Guidance doubles the cost of a step, and only helps between these noise levels."""

    @torch.no_grad()
    def draw(self, decoder: Decoder, condition: Tensor, noisy: Tensor, level: float = 1.0) -> Tensor:
        """Clean the picture ``noisy``, whose noise level is ``level``."""
        evenly = torch.linspace(level / (3 - 2 * level), 0, self.steps + 1)
        levels = (3 * evenly / (1 + 2 * evenly)).tolist()
        for now, then in pairwise(levels):
            clean = self._predict(decoder, condition, noisy, now).clamp(-1, 1)
            noisy = clean + (noisy - clean) * then / now
        return noisy

    def _predict(self, decoder: Decoder, condition: Tensor, noisy: Tensor, level: float) -> Tensor:
        guided = self.guided_levels[0] < level < self.guided_levels[1]
        conditions = torch.stack([condition, torch.zeros_like(condition)] if guided else [condition])
        count = len(conditions)
        clean = decoder(noisy.expand(count, -1, -1, -1), noisy.new_full([count], level), conditions)
        return clean[1].lerp(clean[0], self.guidance) if guided else clean[0]
