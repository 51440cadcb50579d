"""Draw one step of a sheet, continuing the latest picture of its vessel."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PIL import Image

from engine.errors import InputError
from engine.recipes.painters import Painter, Scene, painter_source
from engine.recipes.scene.cards import draw_card
from engine.recipes.sheet import SEEDS, Sheet, SheetStep
from engine.recipes.sheet.transaction import Draft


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
        return self.step.pictured.caption


def own_painter(sheet: Sheet) -> str:
    """The painter that a sheet goes on with. A sheet may come from anyone, so it cannot choose to call a server."""
    name = sheet.settings.painter
    if painter_source(name).kind == "endpoint":
        raise InputError(f"This sheet was drawn by {name}, which sends each step to a server. Name a painter to go on.")
    return name


def caption_update(sheet: Sheet, index: int) -> Update:
    return Update("caption", index + 1, sheet.steps[index])


def picture_update(sheet: Sheet, index: int) -> Update:
    return Update("picture", index + 1, sheet.steps[index], sheet.picture_file(index), sheet.picture(index))


def earlier_in_vessel(sheet: Sheet, index: int) -> list[int]:
    """The indices of the steps whose pictures this one continues."""
    vessel = sheet.steps[index].pictured.vessel if sheet.settings.step_by_step else None
    return [earlier for earlier in range(index) if vessel and sheet.steps[earlier].pictured.vessel == vessel]


def draw(draft: Draft, index: int, painter: Painter, new_seed: bool = False) -> None:
    step = draft.update(index, painter=None, own_photo=False, card=not draft.steps[index].pictured.visible).pictured
    if step.card:
        draft.put_picture(index, draw_card(step.text, draft.settings.look))
        return
    earlier = earlier_in_vessel(draft, index)
    seed = (_seed(draft, index, earlier) + new_seed) % SEEDS
    picture = painter.paint(step.caption, draft.picture(earlier[-1]) if earlier else None, seed, _scene(draft, index))
    draft.update(index, painter=painter.name, seed=seed)
    draft.put_picture(index, picture)


def _seed(sheet: Sheet, index: int, earlier: list[int]) -> int:
    """The pictures of one vessel share a seed, so that what a step does not touch stays in place.

    A redraw raises a step's seed, and the vessel's later steps catch up with it when they are next drawn.
    """
    shared = zlib.crc32(f"{sheet.settings.seed} {[*earlier, index][0]}".encode())
    used = [seed for at in [*earlier[-1:], index] if (seed := sheet.steps[at].seed) is not None]
    return max(used, default=shared)


def _scene(sheet: Sheet, index: int) -> Scene:
    step, before = sheet.steps[index].pictured, sheet.steps[:index]
    files = {at: sheet.picture_file(at) for at, other in enumerate(before) if other.visible or other.own_photo}
    return Scene(
        sheet.recipe,
        index,
        step.foods_in_view(),
        sheet.settings.step_by_step,
        earlier={at: (before[at].pictured.caption, file) for at, file in files.items() if file},
        state=step,
        earlier_states=tuple(before),
        own_caption=step.own_caption,
        look=sheet.settings.look,
    )
