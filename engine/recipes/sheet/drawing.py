"""Draw one step of a sheet, continuing the latest picture of its vessel."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from PIL import Image

from engine.recipes.painters import Painter, Scene
from engine.recipes.sheet import SEEDS, Sheet, SheetStep

BLANK_CARD = ("RGB", (128, 128), "#ece7df")


@dataclass(frozen=True)
class Update:
    """A step's caption has been written or its picture drawn. The sheet on disk already has it."""

    kind: Literal["caption", "picture"]
    number: int
    """From 1."""
    step: SheetStep
    path: Path | None = None
    image: Image.Image | None = None

    @property
    def caption(self) -> str:
        return self.step.caption


def picture_update(sheet: Sheet, index: int) -> Update:
    return Update("picture", index + 1, sheet.steps[index], sheet.picture_file(index), sheet.picture(index))


def earlier_in_vessel(sheet: Sheet, index: int) -> list[int]:
    vessel = sheet.steps[index].vessel if sheet.settings.step_by_step else None
    return [earlier for earlier in range(index) if vessel and sheet.steps[earlier].vessel == vessel]


def _scene(sheet: Sheet, index: int) -> Scene:
    files = {at: sheet.picture_file(at) for at in range(index) if sheet.steps[at].visible or sheet.steps[at].own_photo}
    earlier = {at: (sheet.steps[at].caption, file) for at, file in files.items() if file}
    return Scene(sheet.recipe, index, sheet.steps[index].foods_in_view(), sheet.settings.step_by_step, earlier)


def draw(sheet: Sheet, index: int, painter: Painter, new_seed: bool = False) -> None:
    step = replace(sheet.steps[index], painter=None, own_photo=False)
    if not step.visible:
        sheet.put(index, step, Image.new(*BLANK_CARD))
        return
    earlier = earlier_in_vessel(sheet, index)
    # The pictures of one vessel share their noise.
    shared = zlib.crc32(f"{sheet.settings.seed} {[*earlier, index][0]}".encode())
    seed = ((shared if step.seed is None else step.seed) + new_seed) % SEEDS
    picture = painter.paint(step.caption, sheet.picture(earlier[-1]) if earlier else None, seed, _scene(sheet, index))
    sheet.put(index, replace(step, painter=painter.name, seed=seed), picture)
