"""Rough sketches of vessels from above. Left alone, the decoder fills the frame with the food's texture."""

import re
from dataclasses import dataclass

import torch
from torch import Tensor

from engine.recipes.states.lexicon import find_vessels

Colour = tuple[int, int, int]

_TABLE: Colour = (176, 136, 96)
_ROUND, _OBLONG = 2, 7
_BLEND = 0.1


@dataclass(frozen=True)
class Sketch:
    """Distances run from 0 in the middle of the picture to 1 at its sides."""

    squareness: int
    opening: float
    """How far out the food may reach."""
    wall: Colour
    rim: Colour

    @property
    def is_round(self) -> bool:
        return self.squareness == _ROUND

    def mask(self, size: int) -> Tensor:
        """0 where the food goes, and 1 outside."""
        return ((self._distances(size) - self.opening) / _BLEND).clamp(0, 1)

    def pixels(self, size: int) -> Tensor:
        distances = self._distances(size)
        wall, rim, table = (torch.tensor(colour)[:, None, None] / 255 for colour in (self.wall, self.rim, _TABLE))
        # Light from the top left: the inner wall is in shade on that side, and the shadow falls on the other.
        down, across = _grid(size)
        slope = (down + across) / 2
        shadow = ((1.15 - distances) / 0.2).clamp(0, 1) * (0.3 + 0.35 * slope)
        inside = torch.where(distances < 0.91, wall * (0.92 + 0.16 * slope), rim)
        return (torch.where(distances < 0.96, inside, table * (1 - shadow)) * 2 - 1).clamp(-1, 1)

    def _distances(self, size: int) -> Tensor:
        down, across = _grid(size)
        return (down.abs() ** self.squareness + across.abs() ** self.squareness) ** (1 / self.squareness)


_SKETCHES = {
    "skillet|wok|griddle|cake pan": Sketch(_ROUND, 0.72, (48, 46, 46), (105, 105, 108)),
    "pot|saucepan|slow cooker|pressure cooker|colander": Sketch(_ROUND, 0.7, (140, 142, 145), (215, 216, 220)),
    "bowl|small bowl|serving bowl|ramekins|mortar|food processor|pie dish": Sketch(
        _ROUND, 0.66, (214, 222, 230), (246, 247, 249)
    ),
    "plate|platter": Sketch(_ROUND, 0.64, (240, 240, 238), (250, 250, 250)),
    "baking dish": Sketch(_OBLONG, 0.74, (228, 226, 220), (248, 248, 246)),
    "baking sheet|loaf pan|muffin tin": Sketch(_OBLONG, 0.74, (92, 92, 94), (150, 150, 152)),
    "cutting board|counter": Sketch(_OBLONG, 0.68, (222, 184, 134), (222, 184, 134)),
}
_BY_NAME = {name: sketch for names, sketch in _SKETCHES.items() for name in names.split("|")}
BORDER = Sketch(_OBLONG, 0.7, _TABLE, _TABLE)
"""For a vessel of unknown shape."""


def find_sketch(caption: str) -> Sketch | None:
    """Of the last vessel that the caption puts something in or on."""
    place = re.search(r"\b(?:in|on|into|onto|over|inside)\b.*", caption, re.IGNORECASE)
    vessels = find_vessels(place[0] if place else caption)
    return _BY_NAME.get(vessels[-1].name) if vessels else None


def _grid(size: int) -> tuple[Tensor, ...]:
    side = torch.linspace(-1, 1, size)
    return torch.meshgrid(side, side, indexing="ij")
