"""The diffusers models that we know how to drive: their settings, and what fetching and running each one takes."""

import shutil
from dataclasses import dataclass
from pathlib import Path

lazy import psutil
lazy import torch
lazy from huggingface_hub import try_to_load_from_cache

from engine.errors import InputError, ModelError
from engine.files import read_json
lazy from engine.backbones.hub import has_bfloat16_gpu

INDEX = "model_index.json"
LARGE_GPU_BYTES = 15e9


@dataclass(frozen=True)
class Preset:
    hub_name: str
    gigabytes: float
    """The size of the download."""
    licence: str
    steps: int
    guidance: float
    size: int
    dtype: str
    """What the weights were published in."""
    memory_gigabytes: float | None
    """What it needs on a CPU: its float32 weights and room to work. None if it needs a large GPU."""
    variant: str | None = None
    """Which of the repository's sets of weights to fetch."""
    strength: float | None = None
    """The only image-to-image strength that it works at, if there is just one."""


# From the best pictures to the smallest needs. Steps and guidance are each model's published settings.
PRESETS = {
    "flux2-klein": Preset(
        "black-forest-labs/FLUX.2-klein-4B",
        16,
        "Apache-2.0",
        steps=4,
        guidance=1.0,
        size=768,
        dtype="bfloat16",
        memory_gigabytes=None,
    ),
    "sd-turbo": Preset(
        "stabilityai/sd-turbo",
        2.6,
        "Stability AI Community License, which limits commercial use",
        steps=4,
        guidance=0.0,
        size=512,
        dtype="float16",
        memory_gigabytes=10,
        variant="fp16",
    ),
    "sdxs": Preset(
        "IDKiro/sdxs-512-dreamshaper",
        1.8,
        "OpenRAIL++",
        steps=1,
        guidance=0.0,
        size=512,
        dtype="float32",
        memory_gigabytes=4,
        strength=1.0,  # It was distilled for one step from full noise, and garbles any other noise level.
    ),
}


def find_preset(name: str) -> Preset | None:
    """By its short name, or by its hub name."""
    return next((preset for short, preset in PRESETS.items() if name in (short, preset.hub_name)), None)


def runs_here(name: str) -> bool:
    """Whether this machine has the memory or the GPU for a preset. Of any other painter, we assume so."""
    if not (preset := find_preset(name)):
        return True
    needed = preset.memory_gigabytes
    return (needed is not None and psutil.virtual_memory().total >= needed * 1e9) or has_large_gpu()


def photo_painter() -> str:
    """The best preset that this machine can run, or else the smallest."""
    return next(filter(runs_here, PRESETS), list(PRESETS)[-1])


def has_large_gpu() -> bool:
    """One with the memory for the largest preset, and with bfloat16 in hardware."""
    if not shutil.which("nvidia-smi"):  # Asking PyTorch takes seconds.
        return False
    return has_bfloat16_gpu() and torch.cuda.get_device_properties(0).total_memory >= LARGE_GPU_BYTES


def is_downloaded(hub_name: str) -> bool:
    """Whether every component of the pipeline is in the cache. The index alone arrives first, and proves nothing."""
    index = try_to_load_from_cache(hub_name, INDEX)
    if not isinstance(index, str):
        return False
    try:
        components = [name for name, entry in read_json(index).items() if isinstance(entry, list) and any(entry)]
        return all(_is_complete(Path(index).parent / name) for name in components if not name.startswith("_"))
    except InputError, AttributeError, KeyError:
        return False


def _is_complete(component: Path) -> bool:
    files = {file.name for file in component.glob("*")}
    weights = {name for name in files if name.endswith(".safetensors")}
    if not weights and "config.json" not in files:  # A tokenizer or a scheduler.
        return any(name.endswith("_config.json") for name in files)
    shards = [set(read_json(index)["weight_map"].values()) for index in component.glob("*.index*.json")]
    has_all_weights = any("-of-" not in name for name in weights) or any(listed <= weights for listed in shards)
    return has_all_weights and "config.json" in files


class DownloadNeeded(ModelError):
    """The model ``name`` is not on this machine, and the user has not agreed to fetch it."""

    def __init__(self, name: str) -> None:
        self.name = name
        if preset := find_preset(name):
            cost = f"{preset.hub_name}, about {preset.gigabytes:g} GB (licence: {preset.licence})"
        else:
            cost = f"probably several GB (size and licence: https://huggingface.co/{name})"
        warning = "" if runs_here(name) else f" This machine is too small for it: try {photo_painter()}."
        super().__init__(
            f"The painter {name} needs a download: {cost}.{warning} Allow the download, or use the scene painter."
        )
