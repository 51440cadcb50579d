"""The recipe paper's painter: a language model writes image tokens, and a decoder draws what they stand for."""

from functools import cached_property
from pathlib import Path
from typing import Protocol

import torch
from PIL import Image
from torch import Tensor

from engine.backbones.encoder import load_encoder
from engine.backbones.memory import RememberingEncoder
from engine.checkpoint import opening, read_config
from engine.errors import ModelError
from engine.media import read_frames
from engine.recipes.painters import BUILTIN, Scene, painter_folder
from engine.recipes.painters.builtin import BuiltinPainter
from engine.recipes.recipe import Recipe
from engine.recipes.tokens.model import KIND, Shown, TokenModel
from engine.recipes.tokens.prompts import Variant

PICTURES_REMEMBERED = 6


class EmbeddingDecoder(Protocol):
    def load(self) -> None: ...

    def decode(self, embedding: Tensor, seed: int) -> Image.Image:
        """A picture that the encoder would give this unit-length embedding."""


class TokenPainter:
    def __init__(self, name: str, folder: Path, caption_first: bool = True, allow_download: bool = False) -> None:
        self.name, self._folder, self._caption_first = name, folder, caption_first
        config = read_config(folder, KIND)
        with opening(folder):
            self.variants, self.encoder, pipeline = (
                config["variants"],
                load_encoder(config["encoder"]),
                config["pipeline"],
            )
        self._remembering = RememberingEncoder(self.encoder)
        self.decoder: EmbeddingDecoder
        if pipeline:
            from engine.recipes.painters.unclip import UnclipDecoder

            self.decoder = UnclipDecoder(pipeline, allow_download)
        else:
            self.decoder = BuiltinPainter(BUILTIN, painter_folder(BUILTIN))

    @cached_property
    def model(self) -> TokenModel:
        return TokenModel.load(self._folder)

    def load(self) -> None:
        _ = self.model
        self.decoder.load()

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        """The model is given the step's caption in place of writing its own, so that corrections take effect."""
        scene = scene or Scene(Recipe(None, "", [], [caption or "Prepare the food."]), 0)
        variant = Variant(scene.step_by_step, self._caption_first)
        if variant.name not in self.variants:
            raise ModelError(f"{self.name} has not learned {variant.name}, only {' and '.join(self.variants)}.")
        latest = list(scene.earlier.items())[-PICTURES_REMEMBERED:] if variant.step_by_step else []
        earlier = {index: Shown(text, self.tokenise(read_frames(file, [0])[0])) for index, (text, file) in latest}
        # The pictures of one vessel share their noise, but must not all pick the same tokens.
        shown = self.model.write(scene.recipe, scene.index, variant, earlier, seed + scene.index, caption)
        return self.draw(shown.codes, seed)

    def tokenise(self, picture: Image.Image) -> tuple[int, ...]:
        return tuple(self.model.quantiser.encode(self._remembering.encode_images([picture]))[0].tolist())

    def draw(self, codes: tuple[int, ...], seed: int) -> Image.Image:
        return self.decoder.decode(self.model.quantiser.decode(torch.tensor(codes)), seed)
