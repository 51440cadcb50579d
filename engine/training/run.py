"""A training run's folder: what a killed run resumes from, and its learning curve."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from engine.checkpoint import CONFIG
from engine.errors import InputError
from engine.files import replacing


@dataclass(frozen=True)
class Run:
    folder: Path
    seed: int = 0
    overwrite: bool = False

    def __post_init__(self) -> None:
        if self.folder.is_file():
            raise InputError(f"{self.folder} is a file. Give a folder for the checkpoint.")
        if self.seed < 0:
            raise InputError("The seed must be zero or more.")
        if self.overwrite:
            return
        if (self.folder / CONFIG).exists():
            raise InputError(f"{self.folder} holds a finished run. Choose another folder, or pass --overwrite.")
        if not self._progress.exists() and any(self.folder.glob("[!.]*")):
            raise InputError(f"{self.folder} holds other files. Choose an empty folder, or pass --overwrite.")

    @property
    def command(self) -> str:
        return shlex.join(["python", "-m", "engine.train", *sys.argv[1:]])

    @property
    def _progress(self) -> Path:
        return self.folder / "progress.pt"

    def save_progress(self, settings: str, progress: dict[str, Any]) -> None:
        with replacing(self._progress) as scratch, scratch.open("wb") as file:
            torch.save({"settings": settings, **progress}, file)

    def load_progress(self, settings: str) -> dict[str, Any] | None:
        if not self._progress.exists():
            return None
        progress: dict[str, Any] = torch.load(self._progress, map_location="cpu", weights_only=True)
        if progress["settings"] == settings:
            return progress
        if self.overwrite:
            return None
        raise InputError(
            f"{self.folder} holds an unfinished run with other settings or data. "
            "Repeat its command to resume it, or pass --overwrite."
        )

    def finish(self) -> None:
        """Call once the checkpoint is saved."""
        self._progress.unlink(missing_ok=True)

    def plot(self, history: list[dict[str, float]]) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(8, 3), layout="constrained")
        titles = {"loss": "Training loss", "validation": "Validation (lower is better)"}
        for axes, (key, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
            axes.plot([point["step"] for point in history], [point[key] for point in history], marker=".")
            axes.set(title=title, xlabel="Step")
        with replacing(self.folder / "curve.png") as scratch:
            figure.savefig(scratch)
