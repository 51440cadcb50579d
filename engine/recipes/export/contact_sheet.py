"""Every step of a sheet on one image."""

from functools import cache
from importlib.util import find_spec
from itertools import batched
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from engine.recipes.recipe import Recipe
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.panels import Panel, draft_warning, panels

SIDE, GAP, PARAGRAPH_GAP = 384, 32, 8
PAPER, BLANK, INK, MUTED, ALERT = "#fffdf9", "#ece7df", "#292524", "#6b645c", "#b4430f"
TITLE_SIZE, BODY_SIZE, CREDIT_SIZE = 32, 16, 12
LINE_SPACING = 1.4


class _Layout:
    """Text and pictures at their places. The image is made last, when its height is known, so nothing is cut off."""

    def __init__(self) -> None:
        self._lines: list[tuple[tuple[int, int], str, str, ImageFont.FreeTypeFont]] = []
        self._panels: list[tuple[tuple[int, int], Panel]] = []

    def text(self, text: str, left: int, top: int, width: int, size: int, colour: str = INK) -> int:
        """Returns where the text ends."""
        font = _font(size)
        for line in _wrapped(text, font, width):
            self._lines.append(((left, top), line, colour, font))
            top += round(size * LINE_SPACING)
        return top

    def panel(self, panel: Panel, left: int, top: int) -> int:
        """Returns where the panel ends."""
        self._panels.append(((left, top), panel))
        below = self.text(panel.credit, left, top + SIDE + 5, SIDE, CREDIT_SIZE, MUTED)
        return self.text(f"{panel.number}. {panel.text}", left, max(below, top + SIDE + 22) + 4, SIDE, BODY_SIZE)

    def image(self, width: int, height: int) -> Image.Image:
        image = Image.new("RGB", (width, height), PAPER)
        pen = ImageDraw.Draw(image)
        for corner, panel in self._panels:
            image.paste(_square(panel), corner)
        for line in self._lines:
            pen.text(*line)
        return image


def contact_sheet(sheet: Sheet) -> Image.Image:
    steps, layout = panels(sheet), _Layout()
    columns = min(len(steps), 3 if len(steps) <= 9 else 5)
    width = columns * (SIDE + GAP) - GAP
    top = layout.text(sheet.title, GAP, GAP, width, TITLE_SIZE)
    top = layout.text(draft_warning(sheet), GAP, top, width, BODY_SIZE, ALERT)
    for paragraph in _card(sheet.recipe):
        top = layout.text(paragraph, GAP, top + PARAGRAPH_GAP, width, BODY_SIZE, MUTED)
    for row in batched(steps, columns, strict=False):
        top = max([layout.panel(panel, GAP + at * (SIDE + GAP), top + GAP) for at, panel in enumerate(row)])
    for number, note in enumerate(sheet.recipe.notes):
        top = layout.text(f"Note: {note}", GAP, top + (PARAGRAPH_GAP if number else GAP), width, BODY_SIZE, MUTED)
    return layout.image(width + 2 * GAP, top + GAP)


def _card(recipe: Recipe) -> list[str]:
    """What comes before the steps, as paragraphs."""
    facts = " · ".join(f"{name}: {value}" for name, value in recipe.facts().items())
    groups = [f"{group or 'Ingredients'}: {'; '.join(items)}" for group, items in recipe.grouped_ingredients()]
    return [paragraph for paragraph in (recipe.description, facts, *groups) if paragraph]


def _square(panel: Panel) -> Image.Image:
    picture = panel.picture()
    return ImageOps.fit(picture, (SIDE, SIDE)) if picture else Image.new("RGB", (SIDE, SIDE), BLANK)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu: Pillow's own font lacks fractions and most accents."""
    package = Path(str(getattr(find_spec("matplotlib"), "origin", ""))).parent
    return ImageFont.truetype(package / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf", size)


def _wrapped(text: str, font: ImageFont.FreeTypeFont, width: int) -> list[str]:
    """Lines of up to ``width`` pixels. A word that is wider than that is broken."""
    lines: list[str] = []
    for word in text.split():
        if lines and font.getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        elif font.getlength(word) <= width:
            lines.append(word)
        else:
            lines.append("")
            for letter in word:
                if font.getlength(lines[-1] + letter) > width:
                    lines.append("")
                lines[-1] += letter
    return lines
