"""The painter that needs no GPU and no large download."""

from functools import cached_property
from pathlib import Path

import torch
from PIL import Image

from engine.backbones.encoder import load_encoder
from engine.checkpoint import opening, read_config
from engine.recipes.painters.decoder import ConditionSpace, Decoder, to_image, to_pixels
from engine.recipes.painters.sampling import Sampler


class BuiltinPainter:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._folder = folder
        self._encoder = load_encoder(read_config(folder, "decoder")["encoder"])

    @cached_property
    def _weights(self) -> tuple[Decoder, ConditionSpace]:
        with opening(self._folder):
            return Decoder.load(self._folder), ConditionSpace.load(self._folder)

    def load(self) -> None:
        _ = self._weights

    def paint(self, caption: str, previous: Image.Image | None, seed: int) -> Image.Image:
        decoder, space = self._weights
        condition = space.of_captions(self._encoder.encode_texts([caption]))[0]
        noisy = torch.randn(3, decoder.size, decoder.size, generator=torch.Generator().manual_seed(seed))
        level = 1.0 if previous is None else 0.93
        if previous is not None:
            noisy = to_pixels(previous, decoder.size).lerp(noisy, level)
        return to_image(Sampler().draw(decoder, condition, noisy, level))
