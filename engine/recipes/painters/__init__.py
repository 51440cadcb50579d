"""Painters turn a step's caption into its picture."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from PIL import Image

from engine.checkpoint import CONFIG, kind_of, shipped
from engine.recipes.painters.presets import PRESETS, DownloadNeeded, Preset, has_large_gpu, is_downloaded
from engine.recipes.recipe import Recipe

__all__ = ["BUILTIN", "PRESETS", "DownloadNeeded", "Painter", "Preset", "Scene", "default_painter", "load_painter"]

BUILTIN, TOKENS, LARGE = "builtin", "tokens", "flux2-klein"
NO_CAPTION = ":no-caption"
"""After the name of a tokens painter: the picture comes straight from the step's text."""
SHIPPED = (BUILTIN, TOKENS, TOKENS + NO_CAPTION)


@dataclass(frozen=True)
class Scene:
    """What is known of a step beyond its caption. A painter takes what it can use."""

    recipe: Recipe
    index: int
    foods: tuple[str, ...] = ()
    """What the ledger has in the pictured vessel, such as "softened onion"."""
    step_by_step: bool = True
    earlier: Mapping[int, tuple[str, Path]] = field(default_factory=dict)
    """The caption and the picture of each earlier step that has one."""


class Painter(Protocol):
    name: str
    """What ``load_painter`` takes to make this painter again."""

    def load(self) -> None:
        """Load the weights now, and not at the first picture."""

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        """The same arguments give the same picture.

        ``previous`` is the latest picture of the same vessel, of any size, or None to start afresh.
        """


def default_painter() -> str:
    """The large model where a GPU can hold it and it has been downloaded. No default starts a download."""
    return LARGE if is_downloaded(PRESETS[LARGE].hub_name) and has_large_gpu() else BUILTIN


def painter_folder(name: str) -> Path:
    """Where its checkpoint would be, if it is one of ours."""
    return shipped("decoder" if name == BUILTIN else TOKENS) if name in SHIPPED else Path(name.removesuffix(NO_CAPTION))


def load_painter(name: str | None = None, *, allow_download: bool = False) -> Painter:
    """``builtin``, ``tokens``, a checkpoint, a preset, or a diffusers pipeline by hub name or folder.

    No weights load yet. A model that is not on this machine raises DownloadNeeded, unless ``allow_download``.
    """
    name = default_painter() if name is None else name
    folder = painter_folder(name)
    kind = kind_of(folder) if name not in PRESETS and os.path.isfile(folder / CONFIG) else None
    if kind == TOKENS:
        from engine.recipes.painters.tokens import TokenPainter

        return TokenPainter(name, folder, not name.endswith(NO_CAPTION), allow_download)
    if kind not in (None, "painter"):
        from engine.recipes.painters.builtin import BuiltinPainter

        return BuiltinPainter(name, folder)

    from engine.recipes.painters.pipeline import DiffusersPainter

    return DiffusersPainter(name, allow_download, lora=folder if kind else None)
