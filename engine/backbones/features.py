"""An image-only feature extractor, for comparing pictures with each other."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from PIL import Image
from torch import Tensor

from engine.backbones.hub import best_device, load_pretrained

DINOV2 = "facebook/dinov2-small"


class FeatureNetwork:
    """A transformers vision model with a pooled output, by hub name or folder. It loads on first use."""

    def __init__(self, name: str = DINOV2) -> None:
        self.name = name

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoImageProcessor, AutoModel

        model = load_pretrained(AutoModel, self.name, dtype=torch.float32).to(best_device())
        return model, load_pretrained(AutoImageProcessor, self.name)

    @torch.no_grad()
    def features(self, images: Sequence[Image.Image]) -> Tensor:
        model, processor = self._loaded
        return (
            model(**processor(images=list(images), return_tensors="pt").to(model.device)).pooler_output.flatten(1).cpu()
        )
