"""An in-memory cache of the most recently used embeddings, so that an album or a list of steps is encoded once."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import torch
from PIL import Image
from torch import Tensor

from engine.backbones.encoder import Encoder

CAPACITY = 4096


class RememberingEncoder:
    def __init__(self, encoder: Encoder) -> None:
        self.name, self._encoder = encoder.name, encoder
        self._rows: OrderedDict[Hashable, Tensor] = OrderedDict()

    def encode_images(self, images: Sequence[Image.Image]) -> Tensor:
        keys = [(image.size, hashlib.sha256(image.tobytes()).digest()) for image in images]
        return self._recall(keys, images, self._encoder.encode_images)

    def encode_texts(self, texts: Sequence[str]) -> Tensor:
        return self._recall(texts, texts, self._encoder.encode_texts)

    def _recall(self, keys: Sequence[Hashable], items: Sequence[Any], encode: Callable[[list[Any]], Tensor]) -> Tensor:
        if new := {key: item for key, item in zip(keys, items, strict=True) if key not in self._rows}:
            self._rows.update(zip(new, encode(list(new.values())), strict=True))
        for key in keys:
            self._rows.move_to_end(key)
        rows = torch.stack([self._rows[key] for key in keys])
        while len(self._rows) > CAPACITY:
            self._rows.popitem(last=False)
        return rows
