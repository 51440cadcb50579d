"""Lettering on a picture: a step's temperature or time, with an icon."""

import re
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from engine.recipes.scene.look import COOKWARE, Look

PAPER, INK, EMBER = "#faf7f0", "#3a3531", "#e8893a"
_OVERSAMPLING = 2
_TEMPERATURE = re.compile(
    r"\b(\d{2,3}) ?(?:(?:[°º˚]|degrees?\b|deg\b\.?) ?(?:([CF])(?:elsius|ahrenheit)?\b)?|([CF])\b)", re.IGNORECASE
)
_TIME = re.compile(
    r"(?<![\d/.])(\d{1,3}(?:\.5)?(?: ?(?:-|–|to) ?\d{1,3})?) ?(min|hour|hr|sec|day)(?:ute|ond)?s?\b|\bovernight\b",
    re.IGNORECASE,
)
_UNITS = {"min": "min", "hour": "h", "hr": "h", "sec": "s", "day": "d"}
_LEVEL = re.compile(r"\b(medium[- ]high|medium[- ]low|medium|high|low) heat", re.IGNORECASE)


@dataclass(frozen=True)
class Notice:
    icon: str
    """oven, clock or note."""
    lines: tuple[str, ...]


def temperature_in(text: str) -> Notice | None:
    """The first temperature on each scale."""
    scales: dict[str, str] = {}
    for degrees, after_sign, alone in _TEMPERATURE.findall(text):
        scales.setdefault((after_sign or alone).upper(), degrees)
    lines = tuple(f"{degrees}°{scale}" for scale, degrees in scales.items() if scale or len(scales) == 1)
    if not lines and (level := _LEVEL.search(text)):
        lines = (level[1].capitalize(), "heat")
    return Notice("oven", lines) if lines else None


def time_in(text: str) -> Notice | None:
    if not (time := _TIME.search(text)):
        return None
    return Notice(
        "clock", (f"{re.sub(' ?(-|–|to) ?', '-', time[1])} {_UNITS[time[2].lower()]}" if time[1] else "Overnight",)
    )


def with_card(picture: Image.Image, label: Notice, look: Look) -> Image.Image:
    """A large card in the middle."""
    unit = picture.width * _OVERSAMPLING / 100
    card = Image.new("RGBA", (round(62 * unit), round(68 * unit)))
    pen, accent = ImageDraw.Draw(card), _accent(look)
    pen.rounded_rectangle((0, 0, card.width - 1, card.height - 1), 2.5 * unit, PAPER)
    pen.rounded_rectangle(
        (2.5 * unit, 2.5 * unit, 59.5 * unit, 65.5 * unit), 1.2 * unit, outline=accent, width=round(0.25 * unit)
    )
    _icon(pen, label.icon, 31 * unit, (34, 25, 22)[len(label.lines)] * unit, 13 * unit, accent)
    for line, size, down in zip(label.lines, (12.5, 6.5), (51 - 3 * len(label.lines[1:]), 58), strict=False):
        font = ImageFont.load_default(min(size, 92 / len(line)) * unit)
        pen.text((31 * unit, down * unit), line, INK, font, "mm")
    return _laid_on(picture, card, 0.5, 0.49)


def with_tag(picture: Image.Image, label: Notice, look: Look) -> Image.Image:
    """A small tag in the top left corner."""
    unit = picture.width * _OVERSAMPLING / 100
    font, words = (
        ImageFont.load_default(4.6 * unit),
        " / ".join(label.lines) if "°" in label.lines[0] else " ".join(label.lines),
    )
    tag = Image.new("RGBA", (round(font.getlength(words) + 14 * unit), round(9.5 * unit)))
    pen = ImageDraw.Draw(tag)
    pen.rounded_rectangle((0, 0, tag.width - 1, tag.height - 1), 2.2 * unit, PAPER)
    _icon(pen, label.icon, 5.3 * unit, 4.75 * unit, 2.7 * unit, _accent(look))
    pen.text((10.3 * unit, 4.75 * unit), words, INK, font, "lm")
    return _laid_on(picture, tag, 0.035 + tag.width / unit / 200, 0.08)


def _accent(look: Look) -> str:
    return "#8a7f70" if look.cookware == "white" else "#" + COOKWARE[look.cookware].enamel


def _icon(pen: ImageDraw.ImageDraw, icon: str, x: float, y: float, half: float, colour: str) -> None:
    width = max(round(0.075 * half), 4)

    def at(*shares: float) -> list[float]:
        return [(x, y)[number % 2] + share * half for number, share in enumerate(shares)]

    if icon == "oven":
        pen.rounded_rectangle(at(-1, -1, 1, 1), 0.14 * half, outline=colour, width=width)
        pen.line(at(-1, -0.48, 1, -0.48), colour, width)
        for across in (-0.6, -0.2, 0.2, 0.6):
            pen.circle(at(across, -0.71), 0.09 * half, colour)
        pen.line(at(-0.6, -0.24, 0.6, -0.24), colour, width)
        pen.rounded_rectangle(at(-0.72, -0.04, 0.72, 0.74), 0.1 * half, EMBER, colour, width)
        pen.line(at(-0.5, 0.44, 0.5, 0.44), PAPER, max(width // 2, 1))
    elif icon == "clock":
        pen.pieslice(at(-0.72, -0.72, 0.72, 0.72), -90, 30, EMBER)
        pen.circle((x, y), half, outline=colour, width=width)
        pen.line(at(0, -0.72, 0, 0, 0.48, 0.28), colour, width, "curve")
    else:
        for down in (-0.65, 0, 0.65):
            pen.line(at(-1, down, -0.82, down + 0.17, -0.5, down - 0.2), EMBER, width, "curve")
            pen.line(at(-0.2, down, 1, down), colour, width)


def _laid_on(picture: Image.Image, paper: Image.Image, x: float, y: float) -> Image.Image:
    """Centre ``paper``, with its shadow, at shares of the picture's width and height."""
    paper, side = paper.reduce(_OVERSAMPLING), picture.width
    left, top = round(x * side - paper.width / 2), round(y * side - paper.height / 2)
    shadow = Image.new("L", picture.size)
    shadow.paste(90, (left + side // 128, top + side // 128), paper)
    laid = picture.copy()
    laid.paste("#2a221c", mask=shadow.filter(ImageFilter.GaussianBlur(side / 110)))
    laid.paste(paper, (left, top), paper)
    return laid
