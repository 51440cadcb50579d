"""The diffusers models that we know how to drive, and what fetching each one costs."""

from dataclasses import dataclass

from engine.errors import ModelError


@dataclass(frozen=True)
class Preset:
    hub_name: str
    gigabytes: float
    """The size of the download."""
    licence: str
    steps: int
    guidance: float
    size: int = 512
    variant: str | None = None
    """Which of the repository's sets of weights to fetch."""


PRESETS = {
    "flux2-klein": Preset("black-forest-labs/FLUX.2-klein-4B", 16, "Apache-2.0", steps=4, guidance=1.0, size=768),
    "sd-turbo": Preset(
        "stabilityai/sd-turbo",
        2.6,
        "Stability AI's licence; for commercial use see https://stability.ai/license",
        steps=4,
        guidance=0.0,
        variant="fp16",
    ),
}


class DownloadNeeded(ModelError):
    """The model is not on this machine, and the user has not agreed to fetch it."""

    def __init__(self, name: str) -> None:
        preset = PRESETS.get(name)
        if preset:
            cost = f"{preset.hub_name}, about {preset.gigabytes:g} GB (licence: {preset.licence})"
        else:
            cost = f"probably several GB (size and licence: https://huggingface.co/{name})"
        super().__init__(
            f"The painter {name} needs a download: {cost}. Allow the download, or use the builtin painter."
        )
