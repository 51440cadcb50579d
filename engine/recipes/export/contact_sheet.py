"""Every step of a sheet on one image."""

import textwrap
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from engine.recipes.sheet import Panel, Sheet

SIDE, GAP, LINE, HEADER = 320, 32, 22, 96
PAPER, BLANK, INK, MUTED = "#fffdf9", "#ece7df", "#292524", "#6b645c"
MAX_LINES = 8


def contact_sheet(sheet: Sheet) -> Image.Image:
    panels = sheet.panels()
    columns = min(len(panels), 3 if len(panels) <= 9 else 5)
    body, small, heading = _font(15), _font(12), _font(30)
    texts = [_wrapped(f"{panel.number}. {panel.text}", body, SIDE, MAX_LINES) for panel in panels]
    tops = [HEADER]
    for first, end in pairwise(range(0, len(panels) + columns, columns)):
        tops.append(tops[-1] + SIDE + LINE * (1 + max(map(len, texts[first:end]))) + GAP)
    image = Image.new("RGB", (GAP + columns * (SIDE + GAP), tops[-1]), PAPER)
    pen = ImageDraw.Draw(image)
    pen.text((GAP, GAP), _wrapped(sheet.title, heading, image.width - 2 * GAP, 1)[0], INK, heading)
    for index, (panel, lines) in enumerate(zip(panels, texts, strict=True)):
        left, top = GAP + index % columns * (SIDE + GAP), tops[index // columns]
        image.paste(_square(panel), (left, top))
        if panel.file:
            pen.text((left, top + SIDE + 5), _wrapped(panel.credit, small, SIDE, 1)[0], MUTED, small)
        for row, line in enumerate(lines, 1):
            pen.text((left, top + SIDE + 4 + row * LINE), line, INK, body)
    return image


def _square(panel: Panel) -> Image.Image:
    picture = panel.picture()
    return ImageOps.fit(picture, (SIDE, SIDE)) if picture else Image.new("RGB", (SIDE, SIDE), BLANK)


def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu: Pillow's own font lacks fractions and most accents."""
    package = Path(str(getattr(find_spec("matplotlib"), "origin", ""))).parent
    return ImageFont.truetype(package / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf", size)


def _wrapped(text: str, font: ImageFont.FreeTypeFont, pixels: int, max_lines: int) -> list[str]:
    characters = int(pixels / font.getlength("n") * 1.3)
    while True:
        lines = textwrap.wrap(text, characters, max_lines=max_lines, placeholder="…")
        if characters <= 4 or all(font.getlength(line) <= pixels for line in lines):
            return lines
        characters -= 1
