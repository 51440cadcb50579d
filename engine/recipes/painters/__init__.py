"""Painters turn a step's caption, and what else is known of the step, into its picture."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from PIL import Image

from engine.checkpoint import CONFIG, kind_of, shipped
from engine.recipes.painters.presets import PRESETS, DownloadNeeded, Preset, has_large_gpu, is_downloaded
from engine.recipes.recipe import Recipe
from engine.recipes.scene.look import Look
from engine.recipes.states.ledger import StepState

__all__ = [
    "BUILTIN",
    "PRESETS",
    "SCENE",
    "DownloadNeeded",
    "Look",
    "Painter",
    "Preset",
    "Scene",
    "default_painter",
    "load_painter",
    "painter_source",
]

SCENE, BUILTIN, TOKENS, LARGE = "scene", "builtin", "tokens", "flux2-klein"
WITHOUT_CAPTION = ":no-caption"
"""After the name of a tokens painter: the picture comes straight from the step's text."""
ENDPOINT_PREFIX = "endpoint:"
SHIPPED = (SCENE, BUILTIN, TOKENS, TOKENS + WITHOUT_CAPTION)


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
    state: StepState | None = None
    """How things stand at the end of this step."""
    earlier_states: tuple[StepState, ...] = ()
    """The same for every step before it, in order."""
    own_caption: bool = False
    """The author has rewritten the caption, so it wins where it disagrees with ``state``."""
    look: Look = field(default_factory=Look)


class Painter(Protocol):
    name: str
    """What ``load_painter`` takes to make this painter again."""

    def load(self) -> None:
        """Get ready now, so that the first picture is not slow."""

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        """The same arguments give the same picture.

        ``previous`` is the latest picture of the same vessel, of any size, or None to start afresh.
        """


def default_painter() -> str:
    """The large model where a GPU can hold it and it has been downloaded. No default starts a download."""
    return LARGE if is_downloaded(PRESETS[LARGE].hub_name) and has_large_gpu() else SCENE


@dataclass(frozen=True)
class PainterSource:
    kind: Literal["scene", "decoder", "tokens", "diffusers", "endpoint"]
    checkpoint: Path | None = None
    """The Statewise checkpoint that it loads, if any. For a diffusers painter, that is a LoRA adapter."""


def painter_folder(name: str) -> Path:
    """Where its checkpoint would be, if it has one."""
    name = name.removesuffix(WITHOUT_CAPTION)
    return {BUILTIN: shipped("decoder"), TOKENS: shipped(TOKENS)}.get(name, Path(name))


def painter_source(name: str) -> PainterSource:
    """What a painter's name stands for. Our own names win over folders of the same name."""
    if name == SCENE:
        return PainterSource("scene")
    if name.startswith(ENDPOINT_PREFIX):
        return PainterSource("endpoint")
    folder = painter_folder(name)
    if name in PRESETS or not os.path.isfile(folder / CONFIG):
        return PainterSource("diffusers")
    match kind_of(folder):
        case None:
            return PainterSource("diffusers")
        case "painter":
            return PainterSource("diffusers", folder)
        case "tokens":
            return PainterSource("tokens", folder)
    return PainterSource("decoder", folder)


def load_painter(name: str | None = None, *, allow_download: bool = False) -> Painter:
    """``scene``, ``builtin``, ``tokens``, a checkpoint, a preset, a diffusers pipeline, or ``endpoint:MODEL``.

    No weights load yet. A model that is not on this machine raises DownloadNeeded, unless ``allow_download``.
    """
    name = default_painter() if name is None else name
    match painter_source(name):
        case PainterSource("scene"):
            from engine.recipes.painters.scene import ScenePainter

            return ScenePainter()
        case PainterSource("endpoint"):
            from engine.recipes.painters.endpoint import EndpointPainter

            return EndpointPainter(name)
        case PainterSource("tokens", Path() as folder):
            from engine.recipes.painters.tokens import TokenPainter

            return TokenPainter(name, folder, not name.endswith(WITHOUT_CAPTION), allow_download)
        case PainterSource("decoder", Path() as folder):
            from engine.recipes.painters.builtin import BuiltinPainter

            return BuiltinPainter(name, folder)
        case source:
            from engine.recipes.painters.pipeline import DiffusersPainter

            return DiffusersPainter(name, allow_download, lora=source.checkpoint)
