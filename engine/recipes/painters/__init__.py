"""Painters turn a step's caption into its picture."""

import os
from pathlib import Path
from typing import Protocol

from PIL import Image

from engine.checkpoint import CONFIG, shipped
from engine.recipes.painters.presets import PRESETS, DownloadNeeded, Preset

__all__ = ["BUILTIN", "PRESETS", "DownloadNeeded", "Painter", "Preset", "load_painter"]

BUILTIN = "builtin"


class Painter(Protocol):
    name: str
    """What ``load_painter`` takes to make this painter again."""

    def load(self) -> None:
        """Load the weights now, and not at the first picture."""

    def paint(self, caption: str, previous: Image.Image | None, seed: int) -> Image.Image:
        """The same arguments give the same picture.

        ``previous`` is the latest picture of the same vessel, of any size, or None to start afresh.
        """


def load_painter(name: str = BUILTIN, *, allow_download: bool = False) -> Painter:
    """``builtin``, a decoder checkpoint, a preset, or a diffusers pipeline by hub name or folder.

    No weights load yet. A model that is not on this machine raises DownloadNeeded, unless ``allow_download``.
    """
    if name == BUILTIN or (name not in PRESETS and os.path.isfile(Path(name) / CONFIG)):
        from engine.recipes.painters.builtin import BuiltinPainter

        return BuiltinPainter(name, shipped("decoder") if name == BUILTIN else Path(name))

    from engine.recipes.painters.pipeline import DiffusersPainter

    return DiffusersPainter(name, allow_download)
