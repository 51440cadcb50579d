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
from engine.backbones.precision import is_rough_by_default, narrow

SIGLIP = "google/siglip-base-patch16-224"
BATCH = 16


class Encoder(Protocol):
    """Puts pictures and sentences in one space, as unit-length float32 rows on the CPU."""

    name: str

    def encode_images(self, images: Sequence[Image.Image]) -> Tensor: ...

    def encode_texts(self, texts: Sequence[str]) -> Tensor: ...


class TransformersEncoder:
    """A SigLIP or CLIP model, by hub name or folder. Its weights are mapped, so a tower is read only when used."""

    def __init__(self, name: str, narrowed: bool = True) -> None:
        self.name, self._narrowed = name, narrowed

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModel

        return load_pretrained(AutoModel, self.name, dtype=torch.float32).to(best_device())

    @cached_property
    def _image_tower(self) -> Any:
        # Other families have not been checked in narrow numbers.
        if self._narrowed and self._model.config.model_type == "siglip":
            narrow(self._model.vision_model.encoder)
        return self._model.get_image_features

    @cached_property
    def _processor(self) -> Any:
        from transformers import AutoProcessor

        return load_pretrained(AutoProcessor, self.name)

    @torch.no_grad()
    def encode_images(self, images: Sequence[Image.Image]) -> Tensor:
        rows = []
        for first in range(0, len(images), BATCH):
            pixels = self._processor(images=list(images[first : first + BATCH]), return_tensors="pt")
            rows.append(self._image_tower(**pixels.to(self._model.device)).pooler_output)
        return normalize(torch.cat(rows), dim=-1).cpu()

    @torch.no_grad()
    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        rows = []
        for first in range(0, len(texts), BATCH):
            # SigLIP pools the last position, so it is only right at the length that it was trained on.
            tokens = self._processor.tokenizer(
                list(texts[first : first + BATCH]),
                padding="max_length",
                max_length=self._model.config.text_config.max_position_embeddings,
                truncation=True,
                return_tensors="pt",
            )
            rows.append(self._model.get_text_features(**tokens.to(self._model.device)).pooler_output)
        return normalize(torch.cat(rows), dim=-1).cpu()


@cache
def load_encoder(name: str = SIGLIP) -> Encoder:
    """One shared encoder per name, so that planning and painting do not each hold a copy."""
    return OpenClipEncoder(name, BATCH) if name.startswith(OPEN_CLIP) else TransformersEncoder(name)


def for_close_calls(encoder: Encoder) -> Encoder:
    """The same model without int8, which is as often right, but tips one plan in twelve to another task."""
    rough = isinstance(encoder, TransformersEncoder) and is_rough_by_default()
    return TransformersEncoder(encoder.name, narrowed=False) if rough else encoder
