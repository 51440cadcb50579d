"""The shape and finish of every vessel, and how the camera frames it. Sizes are those of common cookware."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.recipes.scene.render.noise import Array
from engine.recipes.scene.setting import Setting
from engine.recipes.scene.solids import OBLONG, ROUND, Profile, resampled, smoothed
from engine.recipes.scene.stage import Area
from engine.recipes.states.lexicon.vessels import ON_HEAT


@dataclass(frozen=True)
class Ware:
    inside: Profile
    """(radius, height) pairs from the middle of the floor to the rim."""
    finish: str
    fittings: tuple[str, ...] = ()
    wall: float = 0.45
    longer: float = 0.0
    squareness: float = ROUND
    elevation: float = 58
    """Of the camera, in degrees."""
    fill: float = 0.94
    """The share of the picture that it spans. Above 1, its corners are cropped."""
    yaw: float = 0.0
    cups: tuple[tuple[float, float], ...] = ((0.0, 0.0),)
    """Where it stands, or each of them for a set."""
    on_heat: bool = False
    """It has its own heat under it. What goes in the oven does not."""

    @cached_property
    def profile(self) -> Array:
        return smoothed(self.inside, 3)

    @property
    def floor(self) -> float:
        return float(self.inside[0][1])

    @property
    def rim(self) -> float:
        return float(self.inside[-1][1])

    @property
    def depth(self) -> float:
        return self.rim - self.floor

    @property
    def radius(self) -> float:
        return float(self.inside[-1][0])

    @property
    def is_flat(self) -> bool:
        """Food stands on it, and does not fill it."""
        return self.depth < 2.2

    @property
    def is_tall(self) -> bool:
        """Its food is seen from the side."""
        return self.depth > 1.5 * self.radius

    def radius_at(self, height: float) -> float:
        if height >= self.rim:
            return self.radius
        dense = resampled(self.profile, 80)
        return float(np.interp(height, dense[:, 1] + 1e-6 * np.arange(80), dense[:, 0]))

    def area(self, height: float | None = None) -> Area:
        """The inside at a height, or else the part of the floor where food can lie."""
        radius = self.radius_at(self.floor + min(0.8, 0.5 * self.depth + 0.01) if height is None else height)
        return Area(radius + self.longer, radius, self.squareness)


def _straight(radius: float, depth: float, flare: float = 0.3, floor: float = 0.6) -> Profile:
    base = radius - flare
    corners = [(0, 0), (base - 1.6, 0), (base - 0.8, 0), (base, 0), (base + 0.1 * flare, 0.9), (radius, depth)]
    return [(out, floor + up) for out, up in corners]


def _bowl(radius: float, depth: float) -> Profile:
    return [(radius * out, 0.7 + depth * up) for out, up in ((0, 0), (0.45, 0), (0.8, 0.22), (0.96, 0.66), (1, 1))]


def _flat(radius: float, height: float, lip: float = 0.0) -> Profile:
    return [(0, height), (radius - 3, height), (radius - 1, height), (radius - 0.5, height), (radius, height + lip)]


_PLATE = [(0, 0.6), (7, 0.6), (9.6, 0.6), (10.8, 0.9), (11.8, 1.6), (12.5, 1.9)]
_POT = Ware(_straight(11.6, 9, 0.7), "enamel", ("loops",), 0.6, elevation=60, fill=0.93)
_TIN = Ware(_straight(11.2, 4.6, 0.3, 0.35), "tin", wall=0.3, elevation=50)
_GLASS = Ware(_straight(3.9, 11, 0.6, 1.1), "glass", wall=0.2, elevation=24, fill=0.72)
_TRAY = Ware(_flat(13, 0.4, 1.4), "tin", ("parchment",), 0.4, 4.2, 14, 60, 1.16, 0.13)

PINCH_BOWL = Ware(_bowl(2.7, 2.25), "porcelain", wall=0.22)
_WARES = {
    "skillet": Ware([(0, 0.6), (7, 0.6), (10.2, 0.6), (11.6, 1.2), (12.8, 4.6)], "iron", ("handle",)),
    "saucepan": Ware(_straight(9.3, 7.4), "steel", ("handle",), 0.3, fill=0.9),
    "pot": _POT,
    "wok": Ware([(0, 0.6), (6, 0.6), (11, 2.4), (14.2, 7)], "iron", ("handle",), 0.3, fill=0.97),
    "slow cooker": replace(_POT, finish="crock", fittings=("housing", "loops"), longer=2.6, wall=1.0, fill=0.97),
    "pressure cooker": replace(_POT, finish="steel", fittings=("housing",), wall=0.5),
    "griddle": Ware(_flat(12.5, 0.8, 1.0), "iron", ("loops",), 0.5, 2.5, 6, fill=1.04, yaw=0.13),
    "grill": Ware(_flat(14, 4.2), "none", ("grate",), fill=0.98, yaw=0.4),
    "waffle iron": Ware(_flat(10, 3.2, 0.9), "iron", ("housing", "studs"), 1.0, fill=0.86),
    "air fryer": Ware(_straight(10.8, 6), "iron", ("slots", "grip"), 0.9, 0, 4.5, 60, yaw=0.2),
    "steamer": Ware(_straight(11.4, 4.4, 0, 2), "bamboo", ("slots",), 0.9),
    "bowl": Ware(_bowl(11.6, 8.4), "glaze", fill=0.92),
    "small bowl": Ware(_bowl(7.2, 5), "glaze", wall=0.35, fill=0.8),
    "serving bowl": Ware(_bowl(10.4, 5.4), "glaze", ("spoon",), elevation=54, fill=0.96),
    "colander": Ware(_bowl(11.4, 7.8), "steel", ("loops", "holes"), 0.25, fill=0.88),
    "blender": Ware(_straight(6.6, 15, 1.8, 6.5), "glass", ("motor", "ear"), 0.3, 0, 2.6, 33, 0.92),
    "food processor": Ware(_straight(9, 9, 0.2, 5), "glass", ("motor", "ear", "spindle"), 0.3, elevation=52, fill=0.9),
    "mortar": Ware(_bowl(6.6, 5.4), "stone", ("pestle",), 1.4, fill=0.78),
    "cutting board": Ware(_flat(12, 1.7), "none", ("board",), 0, 4.2, 12, 58, 1.2, 0.13),
    "counter": Ware(_flat(13, 0.05), "none", (), 0, 1, elevation=52, fill=1.0),
    "rack": Ware(_flat(12.5, 1.5), "none", ("wires",), 0, 3.5, 14, 48, 1.1, 0.13),
    "bag": Ware(_flat(10, 0.2), "none", ("bag",), 0, 2.5, 6, 58, 0.92, 0.2),
    "jar": Ware(_straight(4.6, 9.4, 0, 0.6), "glass", ("threads",), 0.25, elevation=34, fill=0.76),
    "jug": Ware(_straight(6, 10.5, 0.9, 0.6), "glass", ("ear",), 0.25, elevation=38, fill=0.78),
    "shaker": Ware(_straight(4.5, 12.5, 1.1), "steel", wall=0.2, elevation=46, fill=0.76),
    "baking sheet": _TRAY,
    "baking dish": Ware(_straight(10.6, 4.8, 0.7), "enamel", ("loops",), 0.7, 4.2, 7, 54, 1.03, 0.16),
    "cake pan": _TIN,
    "loaf pan": replace(_TIN, inside=_straight(5.9, 6.4, 0.8), longer=5.8, squareness=OBLONG, yaw=0.5, fill=0.96),
    "muffin tin": replace(
        _TIN,
        inside=_straight(3.5, 3, 0.9, 0.35),
        fittings=("tray",),
        cups=tuple((x, y) for y in (4.4, -4.4) for x in (-8.8, 0.0, 8.8)),
        yaw=0.35,
        fill=1.04,
    ),
    "pie dish": Ware(_straight(11.8, 3.5, 2.2), "enamel", wall=0.9, elevation=52),
    "ramekins": Ware(_straight(4.3, 4.2), "porcelain", cups=((-4.6, 5.2), (5.6, 3.4), (-1.2, -5)), elevation=46),
    "plate": Ware(_PLATE, "plate", ("fork",), 0.35, elevation=52, fill=1.02),
    "platter": Ware(_PLATE, "plate", (), 0.35, 3.8, 2.3, 50, 1.06, 0.3),
    "glass": replace(_GLASS, cups=((5.6, 9.0), (-2.2, 0.0)), fill=0.84),
    "mug": Ware(_straight(4.4, 7.6, 0.5), "glaze", ("ear",), 0.4, elevation=46, fill=0.76),
}
WARES = {name: replace(ware, on_heat=name in ON_HEAT) for name, ware in _WARES.items()}


def vessel_of(setting: Setting) -> Ware:
    vessel = WARES[setting.vessel]
    if setting.vessel == "cake pan" and "bundt" in f"{setting.title} {setting.text}":
        return replace(vessel, fittings=("funnel",))
    if setting.is_second and setting.vessel in ("bowl", "saucepan", "pot"):  # So that the two can be told apart.
        return replace(vessel, finish="enamel" if vessel.finish == "steel" else "steel")
    return vessel
