"""The diffusers models that we know how to drive, and what fetching each one costs."""

import shutil
from dataclasses import dataclass

from engine.errors import ModelError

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
    variant: str | None = None
    """Which of the repository's sets of weights to fetch."""


PRESETS = {
    "flux2-klein": Preset(
        "black-forest-labs/FLUX.2-klein-4B", 16, "Apache-2.0", steps=4, guidance=1.0, size=768, dtype="bfloat16"
    ),
    "sd-turbo": Preset(
        "stabilityai/sd-turbo",
        2.6,
        "Stability AI Community License, which limits commercial use",
        steps=4,
        guidance=0.0,
        size=512,
        dtype="float16",
        variant="fp16",
    ),
}


def find_preset(name: str) -> Preset | None:
    """By its short name, or by its hub name."""
    return next((preset for short, preset in PRESETS.items() if name in (short, preset.hub_name)), None)


def is_downloaded(hub_name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache(hub_name, INDEX), str)


def has_large_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # Asking PyTorch takes seconds.
        return False
    import torch

    return torch.cuda.is_available() and torch.cuda.get_device_properties(0).total_memory >= LARGE_GPU_BYTES


class DownloadNeeded(ModelError):
    """The model is not on this machine, and the user has not agreed to fetch it."""

    def __init__(self, name: str) -> None:
        preset = find_preset(name)
        if preset:
            cost = f"{preset.hub_name}, about {preset.gigabytes:g} GB (licence: {preset.licence})"
        else:
            cost = f"probably several GB (size and licence: https://huggingface.co/{name})"
        super().__init__(
            f"The painter {name} needs a download: {cost}. Allow the download, or use the builtin painter."
        )
