"""Where the server's models come from. They are imported on first use, so the page does not wait for PyTorch."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from PIL import Image

from engine.checkpoint import CONFIG
from engine.files import read_json
from engine.recipes.painters import TOKENS, Painter, load_painter, painter_folder
lazy from engine.api import Planner
lazy from engine.recipes.matching import PhotoPlacer
lazy from engine.recipes.painters.pipeline import download
lazy from engine.recipes.writers import Writer, load_writer

WEIGHTS = "model.safetensors"
BASE_MODELS = {
    "google/siglip-base-patch16-224": "SigLIP, 0.8 GB",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "SmolLM2-135M, 0.3 GB",
    "HuggingFaceTB/SmolLM2-135M": "SmolLM2-135M, 0.3 GB",
}
"""The hub models that our checkpoints build on, and how the page describes each download."""


class Loaders:
    def planner(self, folder: Path, **options: Any) -> Planner:
        planner = Planner.load(folder, **options)
        planner.encoder.encode_images([Image.new("RGB", (32, 32))])  # The encoder loads on first use.
        return planner

    def writer(self, name: str, endpoint: str | None) -> Writer:
        return load_writer(name, endpoint)

    def painter(self, name: str) -> Painter:
        painter = load_painter(name)
        painter.load()
        return painter

    def photo_placer(self) -> PhotoPlacer:
        return PhotoPlacer(painter_folder(TOKENS))

    def missing_base_models(self, checkpoint: Path | None) -> list[str]:
        config = read_json(checkpoint / CONFIG) if checkpoint else {}
        used = [name for name in BASE_MODELS if name in config.values()]
        return [name for name in used if not isinstance(try_to_load_from_cache(name, WEIGHTS), str)]

    def download_base_model(self, name: str) -> None:
        with suppress(Exception):  # Loading tries again, and explains a failure.
            hf_hub_download(name, WEIGHTS)

    def download_painter(self, name: str) -> None:
        download(name)
