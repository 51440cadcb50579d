"""The image tokenizer: an encoder's embedding of a photo as a few discrete codes, coarse to fine, and back."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize


class Quantiser(nn.Module):
    """Residual quantisation: each code corrects what the codes before it left over."""

    mean: Tensor  # [D]
    projection: Tensor  # [D, W], with orthogonal columns
    codebooks: Tensor  # [length, codes, W]

    def __init__(self, mean: Tensor, projection: Tensor, codebooks: Tensor) -> None:
        super().__init__()
        for name, value in (("mean", mean), ("projection", projection), ("codebooks", codebooks)):
            self.register_buffer(name, value.float())

    @property
    def length(self) -> int:
        return len(self.codebooks)

    def project(self, embeddings: Tensor) -> Tensor:
        return (embeddings.to(self.mean) - self.mean) @ self.projection

    def encode(self, embeddings: Tensor) -> Tensor:
        """[B, D] to [B, length]."""
        left, codes = self.project(embeddings), []
        for codebook in self.codebooks:
            codes.append(torch.cdist(left, codebook).argmin(1))
            left = left - codebook[codes[-1]]
        return torch.stack(codes, dim=1)

    def decode(self, codes: Tensor) -> Tensor:
        """[..., length] to unit-length embeddings."""
        points = self.codebooks[torch.arange(self.length), codes].sum(-2)
        deviation = (points / self.projection.square().sum(0)) @ self.projection.T
        # Codes lose some of the embedding. Stretching what is left keeps the result from fading to the mean photo.
        spread = (1 - self.mean.square().sum()).clamp_min(0).sqrt()
        return normalize(self.mean + spread * normalize(deviation, dim=-1), dim=-1).cpu()
