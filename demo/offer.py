"""The models that the operator has offered. No request can load any other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from engine.checkpoint import CONFIG, read_config, shipped
from engine.errors import InputError
from engine.recipes.painters import BUILTIN, LARGE, PRESETS, SHIPPED, painter_folder
from engine.recipes.painters.presets import has_large_gpu


@dataclass(frozen=True)
class Offer:
    """In each collection, the first is the default."""

    planners: dict[str, Path]
    writer: str
    endpoint: str | None
    painters: list[str]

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
            named[f"{name} ({number})" if name in (*named, BUILTIN) else name] = folder
        every_painter = list(dict.fromkeys([*painters, *([LARGE] if has_large_gpu() else []), *SHIPPED, *PRESETS]))
        return cls(named | {BUILTIN: shipped("planner")}, writer or BUILTIN, endpoint, every_painter)

    def planner(self, name: str | None) -> str:
        return _offered("planner", name, self.planners)

    def painter(self, name: str | None) -> str:
        return _offered("painter", name, self.painters)

    def checkpoints(self) -> dict[tuple[str, str], Path | None]:
        """Every model by its role and name, with its folder if it is a Statewise checkpoint."""
        folders: dict[tuple[str, str], Path] = {("planner", name): folder for name, folder in self.planners.items()}
        folders["writer", self.writer] = shipped("illustrator") if self.writer == BUILTIN else Path(self.writer)
        for name in self.painters:
            folders["painter", name] = painter_folder(name)
        return {
            (role, name): folder if name not in PRESETS and (folder / CONFIG).is_file() else None
            for (role, name), folder in folders.items()
        }


def _offered(role: str, name: str | None, names: Collection[str]) -> str:
    if name and name not in names:
        raise InputError(f"The {role} {name!r} is not offered here. Choose from: {', '.join(names)}.")
    return name or next(iter(names))
