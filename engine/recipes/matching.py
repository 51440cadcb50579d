"""Place a user's own photos at a recipe's steps."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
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
"""How many typical steps a photo's popularity is averaged over: the usual value for hubness correction (CSLS)."""


@dataclass(frozen=True)
class PhotoFit(TensorFile):
    """Each step's fit to each photo, as a weighted sum of ``SOURCES``."""

    FILE = "matching.safetensors"

    text_mean: Tensor
    mapping: Tensor
    """[D, W]: a linear map from a step's text embedding to its photo's, in the space of the image tokens."""
    usual_steps: Tensor
    """[K, D]: embeddings of typical steps. A photo that is close to many of them fits any step, so it is discounted."""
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
            self.encoder = RememberingEncoder(load_encoder(config["encoder"]))
            self._fit = PhotoFit.load(Path(folder))
        self._model = TokenModel.load(folder)

    def match(self, recipe: Recipe, photos: Iterable[Image.Image]) -> np.ndarray:
        """[steps, photos]: how well each photo fits each step of the recipe."""
        return self.scores([(recipe, index) for index in range(len(recipe.steps))], self.embed(photos)).numpy()

    def embed(self, photos: Iterable[Image.Image]) -> Tensor:
        return torch.cat([self.encoder.encode_images([photo]) for photo in photos])

    def scores(self, steps: Sequence[tuple[Recipe, int]], photos: Tensor) -> Tensor:
        """[steps, photos], on the scale of a cosine."""
        texts = self.encoder.encode_texts([recipe.steps[index] for recipe, index in steps])
        expected = torch.stack([self._model.expected(*step) for step in steps])
        weights = self._fit.weights
        return self._fit.sources(self._model, texts, expected, photos) @ (weights / weights.sum())
