"""The models that the operator has offered. No request can load any other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from engine.backbones.endpoint import Endpoint
from engine.checkpoint import CONFIG, read_config, shipped
from engine.errors import InputError
from engine.recipes.painters import PRESETS, SCENE, SHIPPED, default_painter, painter_source
from engine.recipes.painters.presets import find_preset, is_downloaded, photo_painter, runs_here
from engine.recipes.sheet import Sheet
from engine.recipes.writers import BUILTIN as BUILTIN_WRITER
from engine.recipes.writers import writer_folder
lazy from engine.recipes.painters.endpoint import EndpointPainter

BUILTIN_PLANNER = "builtin"


@dataclass(frozen=True)
class Offer:
    """In each collection, the first is the default."""

    planners: dict[str, Path]
    writer: str
    endpoint: str | None
    painters: list[str]
    library: Path | None = None
    vision_model: str | None = None
    vision_endpoint: str | None = None

    def __post_init__(self) -> None:
        if self.library and not self.library.exists():
            raise InputError(f"There is no folder {self.library}.")
        if (self.vision_model is None) != (self.vision_endpoint is None):
            raise InputError("Give both --vision-model and --vision-endpoint, or neither.")

    @classmethod
    def of(
        cls,
        planners: Sequence[Path] = (),
        writer: str | None = None,
        endpoint: str | None = None,
        painters: Sequence[str] = (),
    ) -> Self:
        if endpoint and not writer:
            raise InputError("Name the model that the endpoint should run, with --writer.")
        named: dict[str, Path] = {}
        for number, folder in enumerate(planners, 1):
            read_config(folder, "planner")
            name = folder.resolve().name
            named[f"{name} ({number})" if name in (*named, BUILTIN_PLANNER) else name] = folder
        presets = [name for name in PRESETS if runs_here(name)]
        every_painter = list(dict.fromkeys([*painters, default_painter(), *SHIPPED, photo_painter(), *presets]))
        return cls(named | {BUILTIN_PLANNER: shipped("planner")}, writer or BUILTIN_WRITER, endpoint, every_painter)

    def planner(self, name: str | None) -> str:
        return _offered("planner", name, self.planners)

    def painter(self, name: str | None) -> str:
        return _offered("painter", name, self.painters)

    def painter_for(self, sheet: Sheet) -> str:
        """A sheet goes on with the painter that drew it, if that one is offered."""
        return self.painter(sheet.settings.painter if sheet.settings.painter in self.painters else None)

    @property
    def fallback_painter(self) -> str:
        """The painter that needs no download."""
        return SCENE

    @property
    def photo_painter(self) -> str:
        return next(name for name in self.painters if name in PRESETS)

    def main_painters(self) -> list[str]:
        """The few that the form shows. The rest are under its options."""
        return list(dict.fromkeys([self.painter(None), self.fallback_painter, self.photo_painter]))

    def painter_labels(self) -> dict[str, str]:
        return {name: self.painter_label(name) for name in [*self.main_painters(), *self.painters]}

    def painter_label(self, name: str) -> str:
        if name == self.fallback_painter:
            return "Rendered illustrations (no download)"
        if name != self.photo_painter:
            return name
        preset = PRESETS[name]
        return f"AI photographs ({'ready' if is_downloaded(preset.hub_name) else f'{preset.gigabytes:g} GB download'})"

    def download_terms(self, painter: str) -> str:
        if preset := find_preset(painter):
            cost = f"a download of {preset.gigabytes:g} GB (licence: {preset.licence})"
            return f"These pictures need {preset.hub_name}, {cost}."
        return f"These pictures need {painter}, a download of probably several GB. Hugging Face gives its licence."

    def what_is_sent(self) -> list[str]:
        """A sentence for each server that visitors' recipes go to."""
        sent = (
            [f"Your recipe's text is sent to {self.writer} at {Endpoint(self.endpoint).address}."]
            if self.endpoint
            else []
        )
        for painter in (EndpointPainter(name) for name in self.painters if painter_source(name).kind == "endpoint"):
            sent.append(
                f"With the painter {painter.name}, each step's caption and its rendered illustration are sent to "
                f"{painter.endpoint.address}. Your own photos are not sent."
            )
        return sent

    def what_planning_sends(self) -> list[str]:
        if not self.vision_endpoint:
            return []
        return [
            "When no known procedure fits, your pictures (made smaller, without their metadata) and your goal in words "
            f"are sent to {self.vision_model} at {Endpoint(self.vision_endpoint).address}."
        ]

    def planner_options(self, name: str) -> dict[str, Any]:
        """For ``Planner.load``. The operator's own recipes join the shipped planner's dishes."""
        library = self.library if name == BUILTIN_PLANNER else None
        return {"library": library, "vision_model": self.vision_model, "vision_endpoint": self.vision_endpoint}

    def checkpoints(self) -> dict[tuple[str, str], Path | None]:
        """Every model by its role and name, with its folder if it is a Statewise checkpoint."""
        writer = writer_folder(self.writer)
        return {
            **{("planner", name): folder for name, folder in self.planners.items()},
            ("writer", self.writer): writer if (writer / CONFIG).is_file() else None,
            **{("painter", name): painter_source(name).checkpoint for name in self.painters},
        }


def _offered(role: str, name: str | None, names: Collection[str]) -> str:
    if name and name not in names:
        raise InputError(f"The {role} {name!r} is not offered here. Choose from: {', '.join(names)}.")
    return name or next(iter(names))
