"""A sheet as a reader sees it, in the page and in every export."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PIL import Image

from engine.media import read_frames
from engine.recipes.painters import PRESETS, SHIPPED, painter_source
from engine.recipes.sheet import Sheet, SheetStep, picture_name

type Origin = Literal["own", "rendered", "generated", "card"]


@dataclass(frozen=True)
class Panel:
    """One step. It has no file until it is drawn."""

    number: int
    text: str
    caption: str = ""
    file: Path | None = None
    origin: Origin | None = None
    credit: str = ""
    """Tells a reader where the picture came from."""

    @property
    def name(self) -> str:
        return picture_name(self.number - 1)

    @property
    def shows_food(self) -> bool:
        return self.origin not in (None, "card")

    def picture(self) -> Image.Image | None:
        return read_frames(self.file, [0])[0] if self.file else None


def panels(sheet: Sheet) -> list[Panel]:
    """One for every step of the recipe, however far the sheet has got."""
    found = [Panel(number, text) for number, text in enumerate(sheet.recipe.steps, 1)]
    for index, step in enumerate(step.pictured for step in sheet.steps):
        # Sheets of the first release hold a blank square for a step with no food, which is not worth showing.
        if (file := sheet.picture_file(index)) and (step.visible or step.own_photo or step.card):
            caption = step.caption if step.visible else step.text
            found[index] = Panel(index + 1, found[index].text, caption, file, *_origin_and_credit(step))
    return found


def draft_warning(sheet: Sheet) -> str:
    """Why the sheet is not ready to publish, or an empty string if it is."""
    faults = [(sheet.undrawn, "no picture yet for"), (sheet.marked, "the picture may be out of date for")]
    reasons = [f"{fault} {named_steps(numbers)}" for numbers, fault in faults if numbers]
    return f"Draft: {'; '.join(reasons)}." if reasons else ""


def named_steps(numbers: list[int]) -> str:
    """Such as "step 4" or "steps 2, 5". A run of three or more is given as a range."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"steps {listed}" if len(numbers) > 1 else f"step {listed}"


def _origin_and_credit(step: SheetStep) -> tuple[Origin, str]:
    if step.own_photo:
        return "own", "Author's photo"
    if step.card:
        return "card", ""
    # A sheet may come from anyone, so only a name of ours is looked up: any other could be a path.
    if step.painter in SHIPPED and painter_source(step.painter).kind == "scene":
        return "rendered", "Rendered illustration"
    # Any other painter's name may be a path on the author's machine.
    model = f" ({PRESETS[step.painter].hub_name.partition('/')[2]})" if step.painter in PRESETS else ""
    return "generated", f"AI-generated picture{model}"
