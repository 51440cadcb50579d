"""Frozen image-text encoders."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, Protocol

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.hub import best_device, load_pretrained
from engine.backbones.open_clip import OPEN_CLIP, OpenClipEncoder
from engine.backbones.precision import Precision, best_precision, lower_precision, text_precision
from engine.backbones.token_merging import MergingImageTower

SIGLIP = "google/siglip-base-patch16-224"
BATCH = 16


class Encoder(Protocol):
    """Embeds pictures and sentences in one space, as unit-length float32 rows on the CPU."""

    name: str

    def encode_images(self, images: Sequence[Image.Image]) -> Tensor: ...

    def encode_texts(self, texts: Sequence[str]) -> Tensor: ...


class TransformersEncoder:
    """A SigLIP or CLIP model, by hub name or folder. Each tower loads on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    @torch.no_grad()
    def _embed_pixels(self) -> Callable[..., Tensor]:
        model = self._load_without("text_model")
        # Token merging has been measured on this model only.
        if self.name == SIGLIP and best_precision() == "int8":
            return _unmapped(MergingImageTower(model.vision_model))
        _lower_if_siglip(model, model.vision_model, best_precision())
        model.to(best_device())
        return lambda **pixels: model.get_image_features(**pixels).pooler_output

    @cached_property
    def _texts(self) -> Any:
        model = self._load_without("vision_model")
        _lower_if_siglip(model, model.text_model, text_precision())
        return model.to(best_device())

    def _load_without(self, tower: str) -> Any:
        from transformers import AutoModel

        model = load_pretrained(AutoModel, self.name, dtype=torch.float32)
        setattr(model, tower, None)
        return model

    @cached_property
    def _processor(self) -> Any:
        from transformers import AutoProcessor

        return load_pretrained(AutoProcessor, self.name)

    @torch.no_grad()
    def encode_images(self, images: Sequence[Image.Image]) -> Tensor:
        rows = []
        for first in range(0, len(images), BATCH):
            pixels = self._processor(images=list(images[first : first + BATCH]), return_tensors="pt")
            rows.append(self._embed_pixels(**pixels.to(best_device())))
        return normalize(torch.cat(rows), dim=-1).cpu()

    @torch.no_grad()
    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        rows = []
        for first in range(0, len(texts), BATCH):
            # SigLIP pools the last position, so a text must be padded to the length used in its training.
            tokens = self._processor.tokenizer(
                list(texts[first : first + BATCH]),
                padding="max_length",
                max_length=self._texts.config.text_config.max_position_embeddings,
                truncation=True,
                return_tensors="pt",
            )
            rows.append(self._texts.get_text_features(**tokens.to(best_device())).pooler_output)
        return normalize(torch.cat(rows), dim=-1).cpu()


def _lower_if_siglip(model: Any, tower: Any, precision: Precision) -> None:
    """Other families have not been measured in lower precision."""
    if precision != "float32" and model.config.model_type == "siglip":
        lower_precision(tower.encoder)
        _unmapped(model)


def _unmapped(network: torch.nn.Module) -> torch.nn.Module:
    """Copy the remaining float32 weights out of the memory-mapped file, so that its pages can be released."""
    for weight in network.parameters():
        if weight.dtype == torch.float32:
            weight.data = weight.data.clone()
    return network


def load_encoder(name: str = SIGLIP) -> Encoder:
    """One shared encoder per name, so that planning and painting do not each hold a copy."""
    return _shared_encoder(name)  # ``cache`` would tell a default argument from the same one given.


@cache
def _shared_encoder(name: str) -> Encoder:
    return OpenClipEncoder(name, BATCH) if name.startswith(OPEN_CLIP) else TransformersEncoder(name)
