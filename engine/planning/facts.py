"""Describe a kitchen picture by single visible facts. Each has its own classifier, which ignores the task."""

from collections import Counter
from dataclasses import dataclass

import torch
from torch import Tensor

from engine.planning.result import DESCRIPTIONS, Description
from engine.planning.tuning import FACTS_PER_FACET
from engine.tensor_file import TensorFile


@dataclass(frozen=True)
class FactClassifiers(TensorFile):
    FILE = "facts.safetensors"
    STORED_AS = torch.float32

    weights: Tensor  # [facts, D]
    biases: Tensor  # [facts]

    def logits(self, pictures: Tensor) -> Tensor:
        return pictures @ self.weights.T + self.biases


@dataclass(frozen=True)
class Facts:
    facets: dict[str, str]
    """Each sentence's facet: vessel, food, state, doneness or colour."""
    classifiers: FactClassifiers

    def describe(self, picture: Tensor) -> list[Description]:
        """The likeliest facts, with a limit on each facet so that they do not all say one thing."""
        chances = self.classifiers.logits(picture).sigmoid().tolist()
        used, found = Counter[str](), []
        for chance, (sentence, facet) in sorted(zip(chances, self.facets.items(), strict=True), reverse=True):
            used[facet] += 1
            if used[facet] <= FACTS_PER_FACET[facet]:
                found.append(Description(sentence, round(chance, 4)))
        return found[:DESCRIPTIONS]
