"""The options of ``engine.train decoder``. They import no PyTorch, so that ``--help`` is quick."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError


@dataclass(frozen=True)
class DecoderOptions:
    data: Path
    """A folder with photos.zip, and siglip.npy with each photo's SigLIP embedding in the archive's order."""
    start: Path | None = None
    """A decoder checkpoint to continue training from. Without one, training starts from scratch."""
    prior_only: bool = False
    """Keep the network of --start as it is, and only fit the caption prior to the photos."""
    pairs: Path | None = None
    """Recipes with step photos, from which the prior learns. Their held-out photos are left out of everything."""
    size: int | None = None
    """The side of a picture, a multiple of 16. By default that of --start, or 128."""
    width: int = 128
    """The channels of a new network's first level, a multiple of 16."""
    epochs: int = 135
    """Passes over the photos."""
    batch_size: int = 256
    """Photos in a step."""
    learning_rate: float = 8e-4
    """Constant after the warm-up."""
    warmup_steps: int = 200
    """Steps over which the learning rate rises from zero."""
    perceptual_model: str | None = "microsoft/resnet-18"
    """A transformers ResNet for the perceptual loss, by hub name or folder. None leaves that loss out."""

    def __post_init__(self) -> None:
        if any(value < 16 or value % 16 for value in (self.size, self.width) if value is not None):
            raise InputError("The picture size and the width must be multiples of 16.")
        if self.prior_only and self.start is None:
            raise InputError("--prior-only needs a checkpoint to keep the network of: give --start.")
