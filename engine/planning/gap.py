"""Make picture embeddings from sentence embeddings, so that a planner can train with no videos."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.tensor_file import TensorFile


@dataclass(frozen=True)
class ModalityGap(TensorFile):
    """A picture's embedding is about ``offset + scale * its caption's``, plus Gaussian noise."""

    FILE = "gap.safetensors"

    offset: Tensor
    scale: Tensor
    noise: Tensor
    """[D, D]: a square root of the noise's covariance."""

    @classmethod
    def fit(cls, frames: Tensor, captions: Tensor) -> Self:
        pictures, texts = frames - frames.mean(0), captions - captions.mean(0)
        scale = (pictures * texts).sum() / texts.square().sum()
        variances, directions = torch.linalg.eigh(torch.cov((pictures - scale * texts).T))
        return cls(frames.mean(0) - scale * captions.mean(0), scale, (directions * variances.clamp_min(0).sqrt()).T)

    def imagine(self, texts: Tensor) -> Tensor:
        return normalize(self.offset + self.scale * texts + torch.randn_like(texts) @ self.noise, dim=-1)
