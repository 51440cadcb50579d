"""The decoder's objective: recover a photo from a noisy copy and its condition."""

import random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from engine.backbones.hub import load_pretrained
from engine.data.recipes.photos import PhotoSet
from engine.recipes.painters.decoder import Decoder, to_pixels
from engine.training.decoder.tuning import LOSS
from engine.training.loop import Objective

_VALIDATION_BATCH = 16


class PerceptualDistance(nn.Module):
    """A perceptual loss: the squared distance between a frozen ResNet's first four feature maps, normalised."""

    def __init__(self, name: str) -> None:
        from transformers import ResNetModel

        super().__init__()
        self.resnet: Any = load_pretrained(ResNetModel, name).requires_grad_(False)

    def forward(self, drawn: Tensor, real: Tensor) -> Tensor:
        self.resnet.eval()  # The training loop sets train mode, which would update its batch normalisation.
        distances = [
            (normalize(ours, dim=1) - normalize(theirs, dim=1)).square().sum(1).mean((1, 2))
            for ours, theirs in zip(self._maps(drawn), self._maps(real), strict=True)
        ]
        return torch.stack(distances).mean(0)  # [B]

    def _maps(self, pixels: Tensor) -> list[Tensor]:
        mean, deviation = pixels.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
        maps = [self.resnet.embedder.embedder(((pixels + 1) / 2 - mean) / deviation)]
        features = self.resnet.embedder.pooler(maps[0])
        for stage in self.resnet.encoder.stages[:3]:
            features = stage(features)
            maps.append(features)
        return maps


class Denoising(Objective[int]):
    """An example is a photo's index in the photo set."""

    def __init__(
        self, decoder: Decoder, photos: PhotoSet, conditions: Tensor, perceptual: PerceptualDistance | None
    ) -> None:
        super().__init__()
        self.decoder, self.perceptual = decoder, perceptual
        self._photos, self._conditions = photos, conditions
        order = random.Random(0).sample(range(len(photos)), len(photos))
        count = min(LOSS.validation_photos, max(1, len(photos) // 10))
        self.validation = order[:count]
        # Photos outside the largest source are sampled twice as often, so that it does not dominate.
        largest = next(iter(photos.counts()))
        self.examples = order[count:] + [index for index in order[count:] if photos.sources[index] != largest]

    def forward(self, batch: list[int]) -> Tensor:
        pictures = torch.stack([self._augmented(index) for index in batch])
        conditions = self._conditions[batch]
        # Noisy conditions prepare the network for captions, which only roughly match a photo.
        conditions = conditions + torch.rand(len(batch), 1) * torch.randn_like(conditions)
        conditions = conditions * (torch.rand(len(batch), 1) >= LOSS.condition_dropout)
        return self._losses(pictures, conditions, None).mean()

    def validate(self) -> float:
        same_noise = torch.Generator().manual_seed(0)
        losses = []
        for first in range(0, len(self.validation), _VALIDATION_BATCH):
            batch = self.validation[first : first + _VALIDATION_BATCH]
            pictures = torch.stack([to_pixels(self._photos.open(index), self.decoder.size) for index in batch])
            losses.append(self._losses(pictures, self._conditions[batch], same_noise))
        return float(torch.cat(losses).mean())

    def _losses(self, pictures: Tensor, conditions: Tensor, generator: torch.Generator | None) -> Tensor:
        device = self.decoder.unet.device
        levels = (1 + torch.randn(len(pictures), generator=generator)).sigmoid().to(device)  # [B]
        noise = torch.randn(pictures.shape, generator=generator).to(device)
        pictures = pictures.to(device)
        drawn = self.decoder(pictures.lerp(noise, levels[:, None, None, None]), levels, conditions.to(device)).float()
        losses = (drawn - pictures).square().mean((1, 2, 3)) / levels.clamp(min=LOSS.smallest_noise_level).square()
        if self.perceptual is not None:
            weights = LOSS.perceptual_weight * (levels < LOSS.perceptual_below_noise)
            losses = losses + weights * self.perceptual(drawn, pictures)
        return losses

    def _augmented(self, index: int) -> Tensor:
        photo = self._photos.open(index)
        scale, across, down, flip = torch.rand(4).tolist()
        side = round(min(photo.size) * (LOSS.smallest_crop + (1 - LOSS.smallest_crop) * scale))
        left, top = round((photo.width - side) * across), round((photo.height - side) * down)
        pixels = to_pixels(photo.crop((left, top, left + side, top + side)), self.decoder.size)
        return pixels.flip(-1) if flip < 0.5 else pixels
