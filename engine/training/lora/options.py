"""The options of ``engine.train painter``. They import no PyTorch, so that ``--help`` is quick."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class LoraOptions:
    data: Path
    """Recipes with step photos, as `engine.prepare recipes` writes them."""
    pipeline: str = "sd-turbo"
    """A Stable Diffusion 1 or 2 pipeline: a preset, a hub name or a folder."""
    allow_download: bool = False
    """Agree to download it."""
    rank: int = 16
    """The rank of the LoRA adapter."""
    epochs: int = 10
    batch_size: int = 8
    learning_rate: float = 1e-4
