"""Embeddings of training data, kept on disk so that a stopped or repeated run does not redo them.

They are keyed by the content, the encoder and its precision.
"""

import hashlib
import sqlite3
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from engine.backbones import precision
from engine.backbones.encoder import BATCH, Encoder
from engine.files import cache_folder, writing_to


def embed_texts(encoder: Encoder, texts: Sequence[str]) -> Tensor:
    model = encoder.name if precision.text_precision() == "float32" else f"{encoder.name} {precision.text_precision()}"
    keys = [_key(model, text.encode()) for text in texts]
    return _cached(dict(zip(keys, texts, strict=True)), keys, encoder.encode_texts, "Encoding sentences")


def embed_photos(encoder: Encoder, paths: Sequence[Path]) -> Tensor:
    from engine.media import read_frames

    def encode(batch: Sequence[Path]) -> Tensor:
        return encoder.encode_images([read_frames(path, [0])[0] for path in batch])

    keys = [_key(f"{encoder.name} {precision.best_precision()}", path.read_bytes()) for path in paths]
    return _cached(dict(zip(keys, paths, strict=True)), keys, encode, "Encoding photos")


def _key(model: str, content: bytes) -> str:
    return hashlib.sha256(model.encode() + b"\0" + content).hexdigest()


def _cached[Item](
    items: dict[str, Item], keys: list[str], encode: Callable[[Sequence[Item]], Tensor], label: str
) -> Tensor:
    cache_folder().mkdir(parents=True, exist_ok=True)
    file = cache_folder() / "embeddings.sqlite"
    try:
        vectors = _fetch_or_encode(file, items, encode, label)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        print(f"{file} is damaged, so its embeddings are being computed again.", file=sys.stderr)
        file.unlink(missing_ok=True)
        vectors = _fetch_or_encode(file, items, encode, label)
    return torch.from_numpy(np.stack([np.frombuffer(vectors[key], np.float32) for key in keys]))


def _fetch_or_encode[Item](
    file: Path, items: dict[str, Item], encode: Callable[[Sequence[Item]], Tensor], label: str
) -> dict[str, bytes]:
    with writing_to(file.parent), closing(sqlite3.connect(file, timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS embeddings (key TEXT PRIMARY KEY, vector BLOB)")

        def stored(key: str) -> tuple[bytes] | None:
            return store.execute("SELECT vector FROM embeddings WHERE key = ?", (key,)).fetchone()

        vectors = {key: row[0] for key in items if (row := stored(key))}
        missing = [key for key in items if key not in vectors]
        for first in tqdm(range(0, len(missing), BATCH), desc=label, disable=len(missing) <= BATCH):
            batch = missing[first : first + BATCH]
            rows = encode([items[key] for key in batch]).numpy()
            fresh = {key: row.tobytes() for key, row in zip(batch, rows, strict=True)}
            with store:
                store.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", fresh.items())
            vectors |= fresh
    return vectors
