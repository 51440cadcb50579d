"""Our small diffusion decoder: it draws a picture from an embedding."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import normalize, pixel_shuffle, pixel_unshuffle

from engine.tensor_file import TensorFile

KIND = "decoder"
PATCH = 4
_NETWORK = "unet"


@dataclass(frozen=True)
class ConditionSpace(TensorFile):
    """Projects embeddings of photos and of captions onto the principal directions that condition the network."""

    FILE = "condition.safetensors"
    STORED_AS = torch.float32

    image_mean: Tensor
    text_mean: Tensor
    projection: Tensor

    def of_photos(self, embeddings: Tensor) -> Tensor:
        return (embeddings - self.image_mean) @ self.projection

    def of_captions(self, embeddings: Tensor) -> Tensor:
        return (embeddings - self.text_mean) @ self.projection


class Decoder(nn.Module):
    """Predicts the clean picture from ``(1 - level) * picture + level * noise``."""

    def __init__(self, unet: Any) -> None:
        super().__init__()
        self.unet = unet

    @property
    def size(self) -> int:
        return int(self.unet.config.sample_size) * PATCH

    def forward(self, noisy: Tensor, level: Tensor, condition: Tensor) -> Tensor:
        """Only the direction of a condition counts, and zeros mean none."""
        labels = normalize(condition, dim=-1) * condition.shape[-1] ** 0.5  # [B, D]
        patches = self.unet(pixel_unshuffle(noisy, PATCH), 1000 * level, None, class_labels=labels).sample
        return pixel_shuffle(patches, PATCH)  # [B, 3, size, size]

    def save(self, folder: Path) -> None:
        self.unet.half().save_pretrained(folder / _NETWORK)
        self.unet.float()

    @classmethod
    def load(cls, folder: Path) -> Decoder:
        from diffusers import UNet2DConditionModel

        unet = UNet2DConditionModel.from_config(UNet2DConditionModel.load_config(folder / _NETWORK))
        unet.load_state_dict(load_file(folder / _NETWORK / "diffusion_pytorch_model.safetensors"))
        return cls(unet).eval()


def to_pixels(image: Image.Image, size: int) -> Tensor:
    """The middle square, as [3, size, size] in [-1, 1]."""
    square = ImageOps.fit(image.convert("RGB"), (size, size), Image.Resampling.LANCZOS)
    return torch.from_numpy(np.array(square)).permute(2, 0, 1) / 127.5 - 1


def to_image(pixels: Tensor) -> Image.Image:
    return Image.fromarray(((pixels + 1) * 127.5).round().clamp(0, 255).byte().permute(1, 2, 0).cpu().numpy())
