"""A recipe's captions and pictures as a folder: ``sheet.json``, and a PNG for each step."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from engine.errors import InputError
from engine.files import read_json, replacing, write_json
from engine.media import read_frames
from engine.recipes.ledger import Entity, StepState
from engine.recipes.recipe import Recipe

FORMAT_VERSION = 1
INDEX = "sheet.json"


@dataclass(frozen=True)
class SheetStep(StepState):
    image: str | None = None
    """A path within the sheet's folder, once the step is drawn."""
    painter: str | None = None
    """What drew it. None for the blank card of a step with nothing to see."""
    seed: int | None = None
    stale: bool = False
    """It continues an earlier picture that has since been redrawn."""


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
        stored = read_json(folder / INDEX)
        try:
            if stored["format"] != FORMAT_VERSION:
                raise InputError(f"it has format {stored['format']!r}. Upgrade Statewise")
            steps = [
                SheetStep(**step | {"entities": tuple(Entity(**entity) for entity in step["entities"])})
                for step in stored["steps"]
            ]
            for step in steps:
                if step.image and not (folder / step.image).resolve().is_relative_to(folder.resolve()):
                    raise InputError(f"the picture {step.image} is outside its folder")
            return cls(folder, Recipe(**stored["recipe"]), Settings(**stored["settings"]), steps)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise InputError(f"{folder / INDEX} cannot be opened: {error}.") from error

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
                f"{folder} holds a sheet of another recipe, or with other settings. Choose another folder, or overwrite it."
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

    def save(self) -> None:
        write_json(self.folder / INDEX, self.to_dict())

    def picture(self, index: int) -> Image.Image | None:
        image = self.steps[index].image
        return read_frames(self.folder / image, [0])[0] if image and (self.folder / image).exists() else None

    def save_picture(self, index: int, picture: Image.Image, painter: str | None) -> str:
        """Write the file, which says what drew it, and return its path within the folder."""
        name, notes = f"step-{index + 1:02}.png", PngInfo()
        notes.add_text("Software", f"Statewise, painter: {painter or 'none'}")
        with replacing(self.folder / name) as scratch:
            picture.save(scratch, pnginfo=notes)
        return name
