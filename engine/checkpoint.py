"""Checkpoint folders: safetensors, JSON and a model card, so that opening one runs no code."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import ModelError
from engine.files import read_json, write_json, write_text, writing_to

FORMAT_VERSION = 1
CONFIG = "config.json"
METRICS = "metrics.json"
MODEL_CARD = "README.md"


def shipped(kind: str) -> Path:
    """The checkpoint that comes with Statewise: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).parent
    return (package if (package / "checkpoints").is_dir() else package.parent) / "checkpoints" / kind


def kind_of(folder: Path) -> str:
    config = read_json(folder / CONFIG)
    return str(config.get("kind")) if isinstance(config, dict) else ""


def read_config(folder: str | os.PathLike[str], kind: str) -> dict[str, Any]:
    path = Path(folder) / CONFIG
    if not path.is_file():
        raise ModelError(f"{folder} is not a finished checkpoint: it has no {CONFIG}.")
    config = read_json(path)
    if not isinstance(config, dict) or config.get("kind") != kind:
        raise ModelError(f"{folder} is not a Statewise {kind} checkpoint.")
    if config.get("format") != FORMAT_VERSION:
        raise ModelError(f"{folder} has checkpoint format {config.get('format')}. Upgrade Statewise to open it.")
    return config


@contextmanager
def opening(folder: str | os.PathLike[str]) -> Iterator[None]:
    """Report missing, cut-off or mismatched files as a damaged checkpoint."""
    from safetensors import SafetensorError

    try:
        yield
    except ModelError:
        raise
    except (OSError, KeyError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"The checkpoint in {folder} is damaged or incomplete: {error}") from error


@contextmanager
def saving(folder: Path, kind: str, config: dict[str, Any], metrics: dict[str, Any], card: str) -> Iterator[Path]:
    """Yield a folder for the weights, then move it all into place.

    The config moves last, so a folder that has one is whole.
    """
    staging = folder / ".saving"
    shutil.rmtree(staging, ignore_errors=True)
    with writing_to(folder):
        staging.mkdir(parents=True)
        yield staging
    write_json(staging / METRICS, metrics)
    write_text(staging / MODEL_CARD, card)
    write_json(staging / CONFIG, {"format": FORMAT_VERSION, "kind": kind, **config})
    (folder / CONFIG).unlink(missing_ok=True)
    files = [file for file in staging.rglob("*") if file.is_file()]
    for file in sorted(files, key=lambda file: file == staging / CONFIG):
        target = folder / file.relative_to(staging)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copymode(staging / CONFIG, file)  # safetensors writes files that only their owner can read.
        file.replace(target)
    shutil.rmtree(staging)
