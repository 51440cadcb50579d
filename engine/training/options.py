"""What the training commands can be told. Light to import, so that ``--help`` is quick."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.errors import InputError
from engine.planning.config import MemoryKind

MAX_HORIZON = 32


@dataclass(frozen=True)
class PlannerOptions:
    data: Path
    """A planner data folder."""
    preset: Literal["default", "paper"] = "default"
    """paper is the published model and schedule."""
    horizon: int | None = None
    """The longest plan (8). With the paper preset, the only length (3)."""
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    text_encoder: str | None = None
    """What encodes the state sentences (SigLIP). The paper used openai/clip-vit-large-patch14-336."""
    alignment: bool = True
    """Align observations with state sentences."""
    mid_states: bool = True
    """Predict the states between steps."""
    decoders: Literal[1, 2] = 2
    memory: MemoryKind = "states"
    """What the decoders attend to."""
    task_in_states: bool = True
    """Give the state decoder the task head's output. The paper leaves it out on NIV."""
    probabilistic: bool = False
    """The paper's variant that samples plans."""
    jitter: bool = True
    """Also train on moments a few seconds from each boundary. The paper preset never does."""
    smoothing: bool | None = None
    """Smooth the step transitions. On by default, and off with the paper preset."""

    def __post_init__(self) -> None:
        if self.horizon is not None and not 1 <= self.horizon <= MAX_HORIZON:
            raise InputError(f"The horizon must be from 1 to {MAX_HORIZON}.")
        if self.probabilistic and self.preset != "paper":
            raise InputError("--probabilistic is a variant of --preset paper. The default gives probabilities itself.")


@dataclass(frozen=True)
class IllustratorOptions:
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
