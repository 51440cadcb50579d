"""Checkpoint folders: safetensors, JSON and a model card, so that opening one runs no code."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from engine.errors import InputError, ModelError
from engine.files import read_json, write_json, write_text, writing_to

FORMAT_VERSION = 1
CONFIG = "config.json"
METRICS = "metrics.json"
MODEL_CARD = "README.md"
PARTS = "parts.json"
"""Lists a checkpoint's files, so that replacing it removes those and leaves the user's own."""
# What a checkpoint that has no such list can hold.
_UNLISTED_PARTS = (
    *(f"{name}.safetensors" for name in ("model", "familiarity", "stages", "tokens", "matching", "condition", "prior")),
    *("lora.safetensors", "vocabulary.json", "adapter/*", "unet/*", "model/*"),
)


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
    """Yield a staging folder for the weights, then put the new checkpoint in place of any old one.

    The config moves last, so a folder that has one is complete.
    """
    staging = folder / ".saving"
    shutil.rmtree(staging, ignore_errors=True)
    with writing_to(folder):
        staging.mkdir(parents=True)
        yield staging
    write_json(staging / METRICS, metrics)
    write_text(staging / MODEL_CARD, card)
    write_json(staging / CONFIG, {"format": FORMAT_VERSION, "kind": kind, **config})
    names = sorted(_files_in(staging), key=lambda name: (name == CONFIG, name))
    _remove_checkpoint(folder)
    write_json(folder / PARTS, names)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copymode(folder / PARTS, staging / name)  # safetensors writes files that only their owner can read.
        (staging / name).replace(folder / name)
    shutil.rmtree(staging)


def _remove_checkpoint(folder: Path) -> None:
    """A part left behind would be loaded with the new checkpoint, as if it belonged to it."""
    try:
        listed = {str(name) for name in read_json(folder / PARTS)}
    except InputError, TypeError:
        patterns = _UNLISTED_PARTS if (folder / CONFIG).exists() else ()
        listed = {name for name in _files_in(folder) if any(map(Path(name).full_match, patterns))}
    (folder / CONFIG).unlink(missing_ok=True)
    for name in listed.intersection(_files_in(folder)):
        (folder / name).unlink()
        if "/" in name:
            with suppress(OSError):  # It still has files.
                (folder / name).parent.rmdir()


def _files_in(folder: Path) -> list[str]:
    return [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
