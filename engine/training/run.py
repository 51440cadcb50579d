"""A training run's folder: its lock, the progress that a stopped run resumes from, and its learning curve."""

import os
import pickle
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

lazy import torch

from engine.checkpoint import CONFIG
from engine.data.outputs import claimed
from engine.errors import InputError
from engine.files import replacing


@dataclass(frozen=True)
class Run:
    folder: Path
    seed: int = 0
    overwrite: bool = False

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError("The seed must be zero or more.")
        if self.overwrite:
            return
        if (self.folder / CONFIG).exists():
            raise InputError(f"{self.folder} holds a finished run. Choose another folder, or pass --overwrite.")
        if not self._progress.exists() and any(self.folder.glob("[!.]*")):
            raise InputError(f"{self.folder} holds other files. Choose an empty folder, or pass --overwrite.")

    @classmethod
    @contextmanager
    def exclusive(cls, folder: Path, seed: int = 0, overwrite: bool = False) -> Iterator[Self]:
        """A run that locks its folder. Under ``accelerate launch``, the first process holds the lock for all."""
        with claimed(folder) if os.environ.get("RANK", "0") == "0" else nullcontext():
            yield cls(folder, seed, overwrite)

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
        """What a stopped run with the same ``settings`` saved, or None to start from the beginning."""
        if not self._progress.exists():
            return None
        try:
            progress: dict[str, Any] = torch.load(self._progress, map_location="cpu", weights_only=True)
            if progress["settings"] == settings:
                return progress
            problem = "holds an unfinished run with other settings or data. Repeat its command to resume it, or pass"
        except RuntimeError, EOFError, OSError, LookupError, TypeError, ValueError, pickle.UnpicklingError:
            problem = f"holds a damaged {self._progress.name}, so its run cannot be resumed. Pass"
        if self.overwrite:
            return None
        raise InputError(f"{self.folder} {problem} --overwrite to start again.")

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
