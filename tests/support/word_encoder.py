"""An instant encoder whose pictures are sentences in disguise, so that a test can plant what a picture shows."""

import zlib

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import normalize

from engine.planning.words import stems

WIDTH = 256


def picture_of(text):
    pixels = np.random.default_rng(0).integers(256, size=32 * 32 * 3, dtype=np.uint8)
    pixels[:300] = list(text.encode().ljust(300))
    return Image.fromarray(pixels.reshape(32, 32, 3))


class WordEncoder:
    """Embeds a bag of words."""

    name = "words"

    def __init__(self):
        self.encoded = []

    def encode_images(self, images):
        return self.encode_texts([image.tobytes()[:300].decode(errors="ignore").strip() for image in images])

    def encode_texts(self, texts):
        self.encoded += texts
        return normalize(torch.stack([sum(map(_vector, stems(text)), 0.1 * _vector("")) for text in texts]))


def _vector(word):
    return torch.randn(WIDTH, generator=torch.Generator().manual_seed(zlib.crc32(word.encode())))
