import pytest
import torch
from PIL import Image

from engine.data.embeddings import embed_photos, embed_texts


class CountingEncoder:
    name, encoded = "counting", 0

    def encode_texts(self, items):
        self.encoded += len(items)
        return torch.tensor([[float(len(item))] * 768 for item in items])

    def encode_images(self, images):
        return self.encode_texts([image.size for image in images])


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("STATEWISE_CACHE", str(tmp_path))
    return CountingEncoder()


@pytest.mark.parametrize("kept_bytes", [50, 5000, 20_000])
def test_a_damaged_cache_is_rebuilt(encoder, tmp_path, kept_bytes):
    texts, file = ["a" * length for length in range(12)], tmp_path / "embeddings.sqlite"
    first = embed_texts(encoder, texts)
    file.write_bytes(file.read_bytes()[:kept_bytes])
    assert embed_texts(encoder, texts).equal(first) and embed_texts(encoder, texts).equal(first)
    assert encoder.encoded == 2 * len(texts)


def test_each_precision_has_its_own_embeddings(encoder, tmp_path, monkeypatch):
    Image.new("RGB", (8, 8)).save(photo := tmp_path / "a.png")
    counts = []
    for precision in ("float32", "int8", "bfloat16", "int8"):
        monkeypatch.setattr("engine.backbones.precision.best_precision", lambda chosen=precision: chosen)
        encoder.encoded = 0
        embed_photos(encoder, [photo])
        embed_texts(encoder, ["a", "b"])
        counts.append(encoder.encoded)
    assert counts == [1 + 2, 1, 1 + 2, 0]  # Texts are never encoded in int8.
