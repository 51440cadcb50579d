"""The options of ``engine.train tracker``. They import no PyTorch, so that ``--help`` is quick."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TrackerOptions:
    data: tuple[Path, ...] = ()
    """JSON Lines files of recipes, or folders of them, with labelled actions. Our own recipes are always used."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A BERT model to start from, by hub name or folder."""
    epochs: int = 8
    batch_size: int = 4
    """Whole recipes."""
    learning_rate: float = 4e-4
