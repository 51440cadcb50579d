"""Frozen image-text encoders."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, Protocol

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.hub import best_device, load_pretrained
from engine.backbones.open_clip import OPEN_CLIP, OpenClipEncoder
from engine.backbones.precision import best_precision, is_rough_by_default, lower_precision

SIGLIP = "google/siglip-base-patch16-224"
BATCH = 16


class Encoder(Protocol):
    """Puts pictures and sentences in one space, as unit-length float32 rows on the CPU."""

    name: str

    def encode_images(self, images: Sequence[Image.Image]) -> Tensor: ...

    def encode_texts(self, texts: Sequence[str]) -> Tensor: ...


class TransformersEncoder:
    """A SigLIP or CLIP model, by hub name or folder. Each tower is read only when used."""

    def __init__(self, name: str, narrowed: bool = True) -> None:
        self.name, self._narrowed = name, narrowed

    @cached_property
    def _images(self) -> Any:
        return self._load("vision_model", "text_model", self._narrowed)

    @cached_property
    def _texts(self) -> Any:
        return self._load("text_model", "vision_model", self._narrowed and best_precision() == "bfloat16")

    def _load(self, tower: str, other: str, narrowed: bool) -> Any:
        from transformers import AutoModel

        model = load_pretrained(AutoModel, self.name, dtype=torch.float32)
        setattr(model, other, None)
        # Other families have not been checked in narrow numbers.
        if narrowed and model.config.model_type == "siglip":
            lower_precision(getattr(model, tower).encoder)
            for weight in model.parameters():
                if weight.dtype == torch.float32:
                    weight.data = weight.data.clone()  # The last of these lets go of the mapped file.
        return model.to(best_device())

    @cached_property
    def _processor(self) -> Any:
        from transformers import AutoProcessor

        return load_pretrained(AutoProcessor, self.name)

    @torch.no_grad()
    def encode_images(self, images: Sequence[Image.Image]) -> Tensor:
        rows = []
        for first in range(0, len(images), BATCH):
            pixels = self._processor(images=list(images[first : first + BATCH]), return_tensors="pt")
            rows.append(self._images.get_image_features(**pixels.to(best_device())).pooler_output)
        return normalize(torch.cat(rows), dim=-1).cpu()

    @torch.no_grad()
    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        rows = []
        for first in range(0, len(texts), BATCH):
            # SigLIP pools the last position, so it is only right at the length that it was trained on.
            tokens = self._processor.tokenizer(
                list(texts[first : first + BATCH]),
                padding="max_length",
                max_length=self._texts.config.text_config.max_position_embeddings,
                truncation=True,
                return_tensors="pt",
            )
            rows.append(self._texts.get_text_features(**tokens.to(best_device())).pooler_output)
        return normalize(torch.cat(rows), dim=-1).cpu()


@cache
def load_encoder(name: str = SIGLIP) -> Encoder:
    """One shared encoder per name, so that planning and painting do not each hold a copy."""
    return OpenClipEncoder(name, BATCH) if name.startswith(OPEN_CLIP) else TransformersEncoder(name)


def for_close_calls(encoder: Encoder) -> Encoder:
    """The same model without int8, which is as often right, but tips one plan in twelve to another task."""
    rough = isinstance(encoder, TransformersEncoder) and is_rough_by_default()
    return TransformersEncoder(encoder.name, narrowed=False) if rough else encoder
