"""The CLIP models of open_clip, named ``open_clip:ARCHITECTURE/PRETRAINED``."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.hub import best_device, loading
from engine.errors import ModelError

OPEN_CLIP = "open_clip:"


class OpenClipEncoder:
    """It loads on first use."""

    def __init__(self, name: str, batch: int) -> None:
        self.name = name
        self._batch = batch
        self._architecture, _, self._pretrained = name.removeprefix(OPEN_CLIP).partition("/")
        # Without a tag, open_clip gives random weights and only logs a warning.
        if not (self._architecture and self._pretrained.strip()):
            raise ModelError(f"{name} needs a pretrained tag, as in {OPEN_CLIP}ViT-L-14-336-quickgelu/openai.")

    @cached_property
    def _library(self) -> Any:
        try:
            import open_clip
        except (ImportError, RuntimeError) as error:  # A torchvision built for another torch raises the latter.
            raise ModelError(f"{self.name} needs `pip install 'statewise[open-clip]'` ({error}).") from error
        return open_clip

    @cached_property
    def _model_and_transform(self) -> tuple[Any, Any]:
        with loading(self.name):
            model, transform = self._library.create_model_from_pretrained(
                self._architecture, pretrained=self._pretrained, device=best_device()
            )
        return model.eval(), transform

    @cached_property
    def _tokenizer(self) -> Any:
        with loading(self.name):
            return self._library.get_tokenizer(self._architecture)

    def encode_images(self, images: Sequence[Image.Image]) -> Tensor:
        model, transform = self._model_and_transform
        return self._encode(model.encode_image, lambda batch: torch.stack([transform(item) for item in batch]), images)

    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        return self._encode(self._model_and_transform[0].encode_text, self._tokenizer, texts)

    @torch.no_grad()
    def _encode(
        self, tower: Callable[[Tensor], Tensor], as_tensor: Callable[[list[Any]], Tensor], items: Sequence[Any]
    ) -> Tensor:
        batches = (list(items[first : first + self._batch]) for first in range(0, len(items), self._batch))
        return normalize(torch.cat([tower(as_tensor(batch).to(best_device())) for batch in batches]), dim=-1).cpu()
