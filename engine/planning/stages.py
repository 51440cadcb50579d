"""Tell the stages of one procedure apart. The encoder alone mostly sees which dish it is."""

from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.tensor_file import TensorFile


@dataclass(frozen=True)
class StageMap(TensorFile):
    """A linear map from how the picture changes within one video to how its caption changes."""

    FILE = "stages.safetensors"

    picture_mean: Tensor
    text_mean: Tensor
    mapping: Tensor
    progress: Tensor = field(default_factory=lambda: torch.zeros(()))
    """[D]: the direction from a video's early frames to its late ones."""

    def scores(self, pictures: Tensor, texts: Tensor) -> Tensor:
        return normalize((pictures - self.picture_mean) @ self.mapping, dim=-1) @ (texts - self.text_mean).T

    def position_scores(self, pictures: Tensor, steps: int) -> Tensor:
        """[pictures, steps]: positive where a picture that looks early meets an early step, or late meets late."""
        return ((pictures - self.picture_mean) * self.progress).sum(-1, keepdim=True) * torch.linspace(-0.5, 0.5, steps)
