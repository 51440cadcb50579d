"""Euler sampling with classifier-free guidance."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor

from engine.recipes.painters.decoder import Decoder


@dataclass(frozen=True)
class Surround:
    """What the picture should have around its food."""

    pixels: Tensor
    mask: Tensor
    """1 where ``pixels`` count, and 0 where the decoder is free."""
    until: float
    """The noise level at which the decoder takes over, to add detail and join the two parts."""


@dataclass(frozen=True)
class Sampler:
    steps: int = 6
    guidance: float = 4.5
    guided_levels: tuple[float, float] = (0.6, 0.98)
    """Guidance doubles the cost of a step, so it is kept for the noise levels that settle what is drawn."""

    @torch.no_grad()
    def draw(self, decoder: Decoder, condition: Tensor, seed: int, surround: Surround | None = None) -> Tensor:
        noisy = torch.randn(3, decoder.size, decoder.size, generator=torch.Generator().manual_seed(seed))
        noisy = noisy.to(decoder.unet.device)
        evenly = torch.linspace(1, 0, self.steps + 1)
        for level, next_level in pairwise((3 * evenly / (1 + 2 * evenly)).tolist()):
            clean = self._predict(decoder, condition.to(noisy), noisy, level).clamp(-1, 1)
            if surround and level > surround.until:
                clean = clean.lerp(surround.pixels.to(noisy), surround.mask.to(noisy))
            noisy = clean + (noisy - clean) * next_level / level
        return noisy

    def _predict(self, decoder: Decoder, condition: Tensor, noisy: Tensor, level: float) -> Tensor:
        guided = self.guided_levels[0] < level < self.guided_levels[1]
        conditions = torch.stack([condition, torch.zeros_like(condition)] if guided else [condition])
        count = len(conditions)
        clean = decoder(noisy.expand(count, -1, -1, -1), noisy.new_full([count], level), conditions)
        return clean[1].lerp(clean[0], self.guidance) if guided else clean[0]
