"""Place a user's own photos at a recipe's steps."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize

from engine import checkpoint
from engine.backbones.encoder import load_encoder
from engine.backbones.memory import RememberingEncoder
from engine.recipes.recipe import Recipe
from engine.recipes.tokens.model import KIND, TokenModel
from engine.tensor_file import TensorFile

SOURCES = ("text", "mapped_text", "tokens", "popularity")
NEIGHBOURS = 10


@dataclass(frozen=True)
class Matcher(TensorFile):
    """Each step's fit to each photo, as a weighted sum of ``SOURCES``."""

    FILE = "matching.safetensors"

    text_mean: Tensor
    mapping: Tensor
    """[D, W]: from a step's text to its photo, where the image tokens are."""
    usual_steps: Tensor
    """[K, D]. A photo that is close to many of these is close to any step, which says nothing."""
    weights: Tensor

    def sources(self, model: TokenModel, texts: Tensor, expected: Tensor, photos: Tensor) -> Tensor:
        """[steps, photos, SOURCES]."""
        points = normalize(model.quantiser.project(photos).cpu(), dim=-1)
        popularity = (photos @ self.usual_steps.T).topk(min(NEIGHBOURS, len(self.usual_steps))).values.mean(1)
        mapped = normalize((texts - self.text_mean) @ self.mapping, dim=-1)
        parts = (texts @ photos.T, mapped @ points.T, normalize(expected, dim=-1) @ points.T, -popularity)
        return torch.stack(torch.broadcast_tensors(*parts), dim=-1)


class PhotoPlacer:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        config = checkpoint.read_config(folder, KIND)
        with checkpoint.opening(folder):
            self.encoder, self._matcher = (
                RememberingEncoder(load_encoder(config["encoder"])),
                Matcher.load(Path(folder)),
            )
        self._model = TokenModel.load(folder)

    def embed(self, photos: Iterable[Image.Image]) -> Tensor:
        return torch.cat([self.encoder.encode_images([photo]) for photo in photos])

    def scores(self, steps: Sequence[tuple[Recipe, int]], photos: Tensor) -> Tensor:
        """[steps, photos], on the scale of a cosine."""
        texts = self.encoder.encode_texts([recipe.steps[index] for recipe, index in steps])
        expected = torch.stack([self._model.expected(*step) for step in steps])
        weights = self._matcher.weights
        return self._matcher.sources(self._model, texts, expected, photos) @ (weights / weights.sum())
