"""A recipe's captions and pictures as a folder: ``sheet.json``, and a PNG for each step."""

import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from PIL import Image
from PIL.PngImagePlugin import PngInfo
from pydantic import TypeAdapter, ValidationError

from engine.errors import InputError
from engine.files import read_json, replacing, write_json
from engine.media import read_frames
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger, StepState

FORMAT_VERSION = 1
INDEX = "sheet.json"
MAX_NOTE_CHARACTERS = 8000
SEEDS = 2**31


@dataclass(frozen=True)
class SheetStep(StepState):
    image: str | None = None
    """A path within the sheet's folder, once the step is drawn."""
    painter: str | None = None
    """What drew it. None for an own photo, and for the blank card of a step with nothing to see."""
    seed: int | None = None
    stale: bool = False
    """It depends on an earlier step that has since been changed."""
    locked: bool = False
    edited: bool = False
    """The user wrote its caption or changes, so no writer replaces them."""
    own_photo: bool = False


@dataclass(frozen=True)
class Panel:
    """A step as a reader sees it. It has no file until it is drawn, or if there is nothing to see."""

    number: int
    text: str
    caption: str = ""
    file: Path | None = None
    generated: bool = False
    credit: str = ""

    @property
    def name(self) -> str:
        return picture_name(self.number - 1)

    def picture(self) -> Image.Image | None:
        return read_frames(self.file, [0])[0] if self.file else None


@dataclass(frozen=True)
class Settings:
    writer: str
    painter: str
    seed: int
    step_by_step: bool


@dataclass
class Sheet:
    folder: Path
    recipe: Recipe
    settings: Settings
    steps: list[SheetStep] = field(default_factory=list)

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        folder = Path(folder)
        if not (folder / INDEX).is_file():
            raise InputError(f"{folder} is not a sheet: it has no {INDEX}.")
        return cls.from_dict(folder, read_json(folder / INDEX))

    @classmethod
    def from_dict(cls, folder: Path, stored: Any) -> Self:
        """Sheets pass between people, so nothing in ``stored`` is taken on trust."""
        if not isinstance(stored, dict) or "format" not in stored:
            raise InputError(f"This {INDEX} is not a Statewise sheet.")
        if stored["format"] != FORMAT_VERSION:
            raise InputError(f"The sheet has format {stored['format']!r}. Upgrade Statewise to open it.")
        try:
            sheet = TypeAdapter(cls).validate_python(stored | {"folder": folder})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"The sheet is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
        if len(sheet.steps) > len(sheet.recipe.steps):
            raise InputError("The sheet is damaged: it has more steps than its recipe.")
        for number, step in enumerate(sheet.steps, 1):
            if max(len(step.note), len(step.caption)) > MAX_NOTE_CHARACTERS or not 0 <= (step.seed or 0) < SEEDS:
                raise InputError(f"The sheet is damaged: the note, caption or seed of step {number} is out of range.")
            if step.image and not _is_within(folder, step.image):
                raise InputError(f"The sheet cannot be opened: the picture {step.image!r} is outside its folder.")
        return sheet

    @classmethod
    def begin(cls, folder: Path, recipe: Recipe, settings: Settings, overwrite: bool) -> Self:
        """A new sheet or, if the folder has one of this recipe with these settings, that one to carry on."""
        if folder.is_file():
            raise InputError(f"{folder} is a file. Give a folder for the sheet.")
        if not overwrite and (folder / INDEX).exists():
            sheet = cls.open(folder)
            if (sheet.recipe, sheet.settings) == (recipe, settings):
                return sheet
            raise InputError(
                f"{folder} holds a sheet of another recipe, or with other settings. "
                "Choose another folder, or overwrite it."
            )
        if not overwrite and any(folder.glob("step-*.png")):
            raise InputError(f"{folder} already holds step pictures. Choose another folder, or overwrite them.")
        return cls(folder, recipe, settings)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT_VERSION,
            "recipe": self.recipe.to_dict(),
            "settings": asdict(self.settings),
            "steps": [step.to_dict() for step in self.steps],
        }

    @property
    def title(self) -> str:
        return self.recipe.title or "Untitled recipe"

    def panels(self) -> list[Panel]:
        """One for every step of the recipe, however far the sheet has got."""
        panels = [Panel(number, text) for number, text in enumerate(self.recipe.steps, 1)]
        for index, step in enumerate(self.steps):
            panels[index] = replace(
                panels[index],
                caption=step.text if step.own_photo and not step.visible else step.caption,
                file=self.picture_file(index) if step.visible or step.own_photo else None,
                generated=not step.own_photo,
                credit="Own photo" if step.own_photo else f"Generated picture, painter: {step.painter}",
            )
        return panels

    @property
    def finished(self) -> bool:
        return sum(self.picture_file(index) is not None for index in range(len(self.steps))) == len(self.recipe.steps)

    def replay(self) -> None:
        """Work out every step's entities again from the notes, so that a corrected note carries over."""
        ledger = Ledger(self.recipe)
        self.steps = [replace(step, **vars(ledger.record(step.text, step.note))) for step in self.steps]

    def save(self) -> None:
        write_json(self.folder / INDEX, self.to_dict())

    def picture_file(self, index: int) -> Path | None:
        image = self.steps[index].image
        return self.folder / image if image and os.path.isfile(self.folder / image) else None

    def picture(self, index: int) -> Image.Image | None:
        file = self.picture_file(index)
        return read_frames(file, [0])[0] if file else None

    def put(self, index: int, step: SheetStep, picture: Image.Image) -> None:
        """Save ``step`` with a new picture, whose file says what drew it."""
        notes = PngInfo()
        notes.add_text("Software", f"Statewise, painter: {step.painter or 'none'}")
        with replacing(self.folder / picture_name(index)) as scratch:
            picture.save(scratch, pnginfo=notes)
        self.steps[index] = replace(step, image=picture_name(index))
        self.save()


def picture_name(index: int) -> str:
    return f"step-{index + 1:02}.png"


def _is_within(folder: Path, name: str) -> bool:
    return "\0" not in name and Path(os.path.realpath(folder / name)).is_relative_to(folder.resolve())
