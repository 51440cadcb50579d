"""Statewise: plan and illustrate procedures as a series of state changes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.errors import InputError, ModelError

if TYPE_CHECKING:
    from engine.api import Planner
    from engine.media import read_frames
    from engine.recipes.illustrator import Illustrator
    from engine.recipes.parsing import parse_recipe
    from engine.recipes.recipe import Recipe

__all__ = ["Illustrator", "InputError", "ModelError", "Planner", "Recipe", "parse_recipe", "read_frames"]

# Imported on first use, so that --help and parsing do not wait for PyTorch.
_MODULES = {
    "Illustrator": "engine.recipes.illustrator",
    "Planner": "engine.api",
    "Recipe": "engine.recipes.recipe",
    "parse_recipe": "engine.recipes.parsing",
    "read_frames": "engine.media",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
