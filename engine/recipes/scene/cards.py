"""The picture for a step that shows no food: a card with its oven temperature or its time."""

import re

from PIL import Image, ImageDraw, ImageFont

from engine.recipes.scene.look import COOKWARE, Look

_TEMPERATURE = re.compile(
    r"\b(\d{2,3})\s*(?:[°º˚]|degrees?|deg\b\.?)?\s*(?:([CF])(?:elsius|ahrenheit)?\b|(?<=[°º˚s]))", re.I
)
_TIME = re.compile(r"\b(\d+(?:\s*(?:-|–|to)\s*\d+)?)\s*(min|hour|hr|sec|day)|\bovernight\b", re.I)
_UNITS = {"min": "min", "hour": "h", "hr": "h", "sec": "s", "day": "days"}


def card_lines(text: str) -> list[str]:
    """The temperatures that a step gives, or else its time. Two at most."""
    scales = {(scale or "").upper(): degrees for degrees, scale in reversed(_TEMPERATURE.findall(text))}
    if scales:
        return [f"{degrees}°{scale}" for scale, degrees in reversed(scales.items()) if scale or len(scales) == 1][:2]
    if time := _TIME.search(text):
        return [re.sub(r"\s*(-|–|to)\s*", "-", time[1]) + " " + _UNITS[time[2].lower()] if time[1] else "Overnight"]
    return []


def draw_card(text: str, look: Look, size: int = 768) -> Image.Image:
    card = Image.new("RGB", (size, size), "#f3efe8")
    words = "\n".join(card_lines(text))
    font = ImageFont.load_default(size // 6)
    ImageDraw.Draw(card).text((size / 2, size / 2), words, "#" + COOKWARE[look.cookware].enamel, font, "mm")
    return card
