"""Rough sketches of vessels from above. Left alone, the decoder fills the frame with the food's texture."""

import re
from dataclasses import dataclass

import torch
from torch import Tensor

Colour = tuple[int, int, int]

_TABLE: Colour = (176, 136, 96)
_ROUND, _OBLONG = 2, 7
_BLEND = 0.1


@dataclass(frozen=True)
class Vessel:
    """Distances run from 0 in the middle of the picture to 1 at its sides."""

    words: str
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

    def sketch(self, size: int) -> Tensor:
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


_VESSELS = [
    Vessel("pan|skillet|wok|kadai|griddle|cake (?:pan|tin)", _ROUND, 0.72, (48, 46, 46), (105, 105, 108)),
    Vessel("pot|saucepan|stockpot|cooker|colander|sieve|strainer", _ROUND, 0.7, (140, 142, 145), (215, 216, 220)),
    Vessel("casserole|dutch oven", _ROUND, 0.7, (226, 216, 196), (150, 45, 35)),
    Vessel("bowl|ramekin|mortar|processor|mixer|pie dish", _ROUND, 0.66, (214, 222, 230), (246, 247, 249)),
    Vessel("plate|platter", _ROUND, 0.64, (240, 240, 238), (250, 250, 250)),
    Vessel("dish|container", _OBLONG, 0.74, (228, 226, 220), (248, 248, 246)),
    Vessel("tray|sheet|tin|(?:sheet|baking|roasting|loaf) pan", _OBLONG, 0.74, (92, 92, 94), (150, 150, 152)),
    Vessel("board|plank|counter", _OBLONG, 0.68, (222, 184, 134), (222, 184, 134)),
]
BORDER = Vessel("", _OBLONG, 0.7, _TABLE, _TABLE)
"""For a vessel of unknown shape."""


def find_vessel(caption: str) -> Vessel | None:
    """The last one that the caption puts something in or on. Of "pan" and "loaf pan", the longer name wins."""
    place = re.search(r"\b(?:in|on|into|onto|over|inside)\b.*", caption.lower())
    found = [
        (match.end(), len(match[0]), index)
        for index, vessel in enumerate(_VESSELS)
        for match in re.finditer(rf"\b(?:{vessel.words})(?:e?s)?\b", place[0] if place else caption.lower())
    ]
    return _VESSELS[max(found)[2]] if found else None


def _grid(size: int) -> tuple[Tensor, ...]:
    side = torch.linspace(-1, 1, size)
    return torch.meshgrid(side, side, indexing="ij")
