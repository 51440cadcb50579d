"""The decoder's training data: an archive of photos, and their embeddings in the same order."""

import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from engine.data.recipes.records import CORPUS
from engine.errors import InputError
from engine.files import existing_file, read_json_lines

ARCHIVE = "photos.zip"
EMBEDDINGS = "siglip.npy"
HELD_OUT = CORPUS / "public-held-out.jsonl"


class PhotoSet:
    """Photos stay in the archive until they are asked for. Those of the held-out recipes are left out."""

    def __init__(self, folder: Path, left_out: Sequence[Path] = ()) -> None:
        """``left_out`` lists more photos to leave out. They are matched by file name and parent folder."""
        archive, table = existing_file(folder / ARCHIVE), existing_file(folder / EMBEDDINGS)
        try:
            self._archive = zipfile.ZipFile(archive)
            embeddings = np.load(table).astype(np.float32)
        except (zipfile.BadZipFile, ValueError) as error:
            raise InputError(f"{ARCHIVE} or {EMBEDDINGS} in {folder} is damaged: {error}") from error
        names = [entry.filename for entry in self._archive.infolist() if not entry.is_dir()]
        if embeddings.ndim != 2 or len(embeddings) != len(names) or not np.isfinite(embeddings).all():
            raise InputError(f"{table} must hold one row of finite numbers for each of the {len(names)} photos.")
        held_out, keys = _held_out_prefixes(), set(map(_key, left_out))
        kept = [
            index for index, name in enumerate(names) if not name.startswith(held_out) and _key(Path(name)) not in keys
        ]
        if len(kept) < 2:
            raise InputError(f"{archive} has too few photos to train on.")
        self.names = [names[index] for index in kept]
        self.embeddings = torch.nn.functional.normalize(torch.from_numpy(embeddings[kept]), dim=1)
        self.sources = [name.partition("/")[0] if "/" in name else "." for name in self.names]

    def __len__(self) -> int:
        return len(self.names)

    def counts(self) -> dict[str, int]:
        """How many photos each top folder of the archive has, the largest first."""
        return dict(Counter(self.sources).most_common())

    def open(self, index: int) -> Image.Image:
        try:
            with self._archive.open(self.names[index]) as file:
                return Image.open(file).convert("RGB")
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(f"{self.names[index]} in {ARCHIVE} is not a readable photo.") from error


def _key(photo: Path) -> tuple[str, str]:
    return photo.parent.name, photo.stem


def _held_out_prefixes() -> tuple[str, ...]:
    """A recipe's photos are named ``recipes/<source>/images/<id>-<step>``."""
    recipes = [record["labels_for"] for record in read_json_lines(HELD_OUT)]
    return tuple(f"recipes/{recipe.replace('/', '/images/')}{mark}" for recipe in recipes for mark in "-.")
