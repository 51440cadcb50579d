"""Guess the condition of a photo from its caption and ledger. The decoder was trained on photos' embeddings only."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.recipes.painters.decoder import ConditionSpace
from engine.tensor_file import TensorFile

INVERSE_TEMPERATURE = 30
"""Of the softmax that picks the clusters of photos nearest to a caption."""
STEERING = 0.1
"""How far a condition moves towards a whole vessel and away from clutter."""
# Weights for four guesses: the caption's own condition, its nearest photos, its learned map, and the ledger's foods.
BY_WORDS = (0.4, 0.1, 0.3, 0.25)
BY_PHOTOS = (0.35, 0.35, 0.3, 0.15)


@dataclass(frozen=True)
class Prior(TensorFile):
    FILE = "prior.safetensors"

    memory: Tensor
    """Unit-length centres of clusters of photos' embeddings, less the mean photo."""
    framing: Tensor
    """The direction, among conditions, from a close-up to a whole bowl or pan."""
    mapping: Tensor
    """From a caption's embedding to its photo's condition, learned from pairs."""
    clutter: Tensor
    """The direction towards hands, people and text."""

    def condition(self, texts: Tensor, space: ConditionSpace, whole_vessel: bool, shares: tuple[float, ...]) -> Tensor:
        """``texts`` embeds the caption and then its foods, because a caption alone tends to lose one of them."""
        centred = texts - space.text_mean
        weights = (INVERSE_TEMPERATURE * self.memory @ normalize(centred[0], dim=0)).softmax(0)
        recalled = weights @ normalize(self.memory @ space.projection, dim=1)
        mapped = normalize(centred @ self.mapping, dim=1)
        guesses = torch.stack([space.of_captions(texts[0]), recalled, mapped[0], mapped[1:].sum(0)])
        mixed = normalize(torch.tensor(shares) @ normalize(guesses, dim=1), dim=0)
        return mixed + STEERING * (whole_vessel * self.framing - self.clutter)

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = cls.read(folder)
        nothing = 0 * stored["framing"]  # The last two are optional in the file.
        return cls(**{"mapping": nothing.expand(stored["memory"].shape[1], -1), "clutter": nothing} | stored)
