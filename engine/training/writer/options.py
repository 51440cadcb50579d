"""The options of ``engine.train illustrator``. They import no PyTorch, so that ``--help`` is quick."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class WriterOptions:
    data: Path
    """A folder with one or more recipes.jsonl. The recipes of the shipped corpus are added."""
    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    """Any causal language model, by hub name or folder."""
    rank: int = 32
    """The rank of the LoRA adapter."""
    start: Path | None = None
    """An illustrator checkpoint to go on from. Its model and rank are kept."""
    top_layers: int | None = None
    """Train only the last so many layers, which is quicker."""
    people: Path | None = None
    """A folder with pizzacommonsense_train.jsonl or openpi_food.jsonl, to learn from people's labels too."""
    people_recipes: int = 100
    """How many of those recipes to use. They give no captions, and few places."""
    epochs: int = 2
    batch_size: int = 2
    """Whole recipes."""
    learning_rate: float = 1e-3
