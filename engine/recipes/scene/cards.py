"""The picture for a step that shows no food: the vessel that it gets ready, or a card with its temperature or time."""

import re
from functools import lru_cache

from PIL import Image

from engine.recipes.scene.labels import Notice, temperature_in, time_in, with_card, with_tag
from engine.recipes.scene.look import Look
from engine.recipes.scene.setting import SIZE, Setting
from engine.recipes.states.lexicon import find_vessels
lazy from engine.recipes.scene.drawing import draw, draw_table

_PREPARING = re.compile(
    r"\b(line|lined|grease|greased|butter|spray|coat|oil|prepare|heat|preheat|set|place)\b", re.IGNORECASE
)


def draw_card(text: str, look: Look, size: int = SIZE) -> Image.Image:
    temperature, vessels = temperature_in(text), find_vessels(text)
    # An oven has a rack too.
    vessel = next((each.name for each in vessels if each.name not in ("rack", "counter")), None)
    if vessel and _PREPARING.search(text):
        picture = _empty(vessel, look, size).copy()
        return with_tag(picture, temperature, look) if temperature else picture
    plain = Notice("oven" if re.search(r"\b(oven|broiler)\b", text, re.IGNORECASE) else "note", ())
    return with_card(_empty(None, look, size), temperature or time_in(text) or plain, look)


@lru_cache(maxsize=8)
def _empty(vessel: str | None, look: Look, size: int) -> Image.Image:
    return draw(Setting(vessel, ()), look, 0, size) if vessel else draw_table(look, size)
