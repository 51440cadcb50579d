"""One vessel being filled."""

import numpy as np

from engine.recipes.scene.cookware import inner_surface
from engine.recipes.scene.look import Look
from engine.recipes.scene.setting import Setting
from engine.recipes.scene.stage import Area, Stage
from engine.recipes.scene.vessels import Ware
from engine.recipes.states.lexicon.vessels import ONE_LAYER_VESSELS, SERVING_VESSELS

_KNIFE_WORK = ("halved", "wedges", "sliced", "diced", "chopped", "minced", "chunks", "strips", "shredded", "peeled")


class Worktop(Stage):
    def __init__(self, setting: Setting, vessel: Ware, look: Look, seed: int) -> None:
        super().__init__(seed)
        self.setting, self.vessel, self.look = setting, vessel, look
        self.line_with(inner_surface(vessel))
        self.area: Area = vessel.area().inset(1.2 if vessel.depth < 1 else 0.2)
        """Where the main food goes. A side dish takes some of it away."""
        self.has_knife = setting.vessel == "cutting board" and any(i.entity.form in _KNIFE_WORK for i in setting.items)
        if self.has_knife:  # It lies along the front.
            self.area = Area(13.2, 8.6, 3.5, y=1.6)
        elif setting.vessel == "cutting board":
            self.area = Area(13.2, 10.4, 3.5)
        self.tops = [self.area]
        self.elevation = vessel.elevation
        """Of the camera. A tall dish lowers it."""
        self.has_whole_things = False
        """Such as fillets, which nobody stirs."""
        self.close_up: Area | None = None
        """What the camera frames, for a small dish on a large vessel."""

    @property
    def is_served(self) -> bool:
        return self.setting.is_last or self.setting.vessel in SERVING_VESSELS

    def mentions(self, *words: str) -> bool:
        """Whether the title, or the name of a mixture here, has one of these words."""
        names = " ".join([self.setting.title, *(item.name for item in self.setting.items if item.mixture)])
        return any(word in names for word in words)

    def fill_level(self, grams: float) -> float:
        """The height that so much food reaches. Small amounts are exaggerated, so that they can be seen."""
        vessel = self.vessel
        capacity = vessel.area(vessel.floor + 0.6 * vessel.depth).size * vessel.depth
        if len(vessel.cups) > 1 or self.setting.vessel in SERVING_VESSELS:
            return vessel.floor + vessel.depth * (0.3 if grams < 60 else 0.87 if vessel.depth > 7 else 0.78)
        return vessel.floor + vessel.depth * float(np.clip(1.12 * (grams / capacity) ** 0.45, 0.06, 0.8))

    def heap_area(self, grams: float) -> Area:
        """The part of a flat vessel that so much food covers."""
        if self.setting.vessel in ONE_LAYER_VESSELS:
            return self.area
        if self.setting.vessel in SERVING_VESSELS:
            grams = max(grams, sum(item.grams for item in self.setting.items))  # It may be the bed for the rest.
            return self.area.scaled(float(np.clip(np.sqrt(grams / self.area.size), 0.7, 1)))
        radius = float(np.clip(1.2 * grams ** (1 / 3) + 2, 3, self.area.radius))
        return Area(min(1.25 * radius, self.area.half_x), radius, x=self.area.x, y=self.area.y)
