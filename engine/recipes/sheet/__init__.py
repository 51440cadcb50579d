"""A recipe's captions and pictures as a folder: ``sheet.json``, and a PNG for each step.

This module reads sheets. Every change is made through ``transaction``.
"""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from PIL import Image
from pydantic import TypeAdapter, ValidationError

from engine.errors import InputError
from engine.files import read_json
from engine.media import read_frames
from engine.recipes.recipe import Recipe
from engine.recipes.scene.look import Look
from engine.recipes.states.ledger import StepState, replay

FORMAT_VERSION = 1
INDEX = "sheet.json"
MAX_NOTE_CHARACTERS = 8000
SEEDS = 2**31

_validator: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class SheetStep(StepState):
    image: str | None = None
    """A path within the sheet's folder, once the step is drawn."""
    painter: str | None = None
    """What drew it. None for an own photo, and for the card of a step that shows no food."""
    seed: int | None = None
    stale: bool = False
    """It was drawn before a change to an earlier step, or to the sheet's style."""
    locked: bool = False
    edited: bool = False
    """The author corrected its caption or ledger, so no writer replaces them."""
    own_caption: bool = False
    """The author wrote its caption, which a painter then follows where it disagrees with the ledger."""
    own_photo: bool = False
    card: bool = False
    """Its picture is a card with a temperature or a time."""
    moment: int | None = None
    """Which of ``moments`` the author chose to picture, from 1. None is the end of the step."""

    @property
    def pictured(self) -> Self:
        """The step as its picture shows it."""
        if not self.moment or not 0 < self.moment <= len(self.moments):
            return self
        moment = self.moments[self.moment - 1]
        elsewhere = tuple(entity for entity in self.entities if entity.location != moment.vessel)
        return replace(
            self,
            caption=moment.caption,
            vessel=moment.vessel,
            entities=moment.entities + elsewhere,
            visible=True,
            own_caption=False,
        )


@dataclass(frozen=True)
class Settings:
    writer: str
    painter: str
    seed: int
    step_by_step: bool
    look: Look = field(default_factory=Look)


@dataclass
class Sheet:
    folder: Path
    recipe: Recipe
    settings: Settings
    steps: list[SheetStep] = field(default_factory=list)
    """The steps that have been captioned so far."""

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        folder = Path(folder)
        if not holds_sheet(folder):
            raise InputError(f"{folder} is not a sheet: it has no {INDEX}.")
        return cls.from_dict(folder, read_json(folder / INDEX))

    @classmethod
    def from_dict(cls, folder: Path, stored: Any) -> Self:
        """Sheets pass between people, so everything in ``stored`` is validated."""
        if not isinstance(stored, dict) or "format" not in stored:
            raise InputError(f"This {INDEX} is not a Statewise sheet.")
        if stored["format"] != FORMAT_VERSION:
            raise InputError(f"The sheet has format {stored['format']!r}. Upgrade Statewise to open it.")
        try:
            sheet = _validator(cls).validate_python(stored | {"folder": folder})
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

    @property
    def notes(self) -> list[str]:
        return [step.note for step in self.steps]

    @property
    def undrawn(self) -> list[int]:
        """The numbers, from 1, of the steps that have no picture yet."""
        drawn = {index for index in range(len(self.steps)) if self.picture_file(index)}
        return [index + 1 for index in range(len(self.recipe.steps)) if index not in drawn]

    @property
    def marked(self) -> list[int]:
        """The numbers, from 1, of the steps that may be out of date and are not locked."""
        return [number for number, step in enumerate(self.steps, 1) if step.stale and not step.locked]

    @property
    def finished(self) -> bool:
        return not self.undrawn

    def replay(self) -> None:
        """Recompute every step's state from the notes, in memory, so that a corrected note carries over."""
        _, states = replay(self.recipe, self.notes)
        self.steps = [replace(step, **vars(state)) for step, state in zip(self.steps, states, strict=True)]

    def picture_file(self, index: int) -> Path | None:
        image = self.steps[index].image
        return self.folder / image if image and os.path.isfile(self.folder / image) else None

    def picture(self, index: int) -> Image.Image | None:
        file = self.picture_file(index)
        return read_frames(file, [0])[0] if file else None


def holds_sheet(folder: Path) -> bool:
    return os.path.isfile(folder / INDEX)


def picture_name(index: int) -> str:
    return f"step-{index + 1:02}.png"


def _is_within(folder: Path, name: str) -> bool:
    return "\0" not in name and Path(os.path.realpath(folder / name)).is_relative_to(folder.resolve())
