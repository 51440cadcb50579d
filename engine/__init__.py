"""Statewise: plan and illustrate procedures as a series of state changes."""

# Imported on first use, so that --help and parsing do not wait for PyTorch.
from engine.errors import InputError, ModelError
lazy from engine.api import Planner
lazy from engine.media import read_frames
lazy from engine.planning.options import PlanOptions
lazy from engine.recipes.illustrator import Illustrator
lazy from engine.recipes.parsing import parse_recipe
lazy from engine.recipes.recipe import Recipe

__all__ = ["Illustrator", "InputError", "ModelError", "PlanOptions", "Planner", "Recipe", "parse_recipe", "read_frames"]
