"""The options of ``engine.train planner``. They import no PyTorch, so that ``--help`` is quick."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.errors import InputError
from engine.planning.config import MemoryKind

MAX_HORIZON = 32


@dataclass(frozen=True)
class PlannerOptions:
    data: Path | None = None
    """A planner data folder. Without it, the shipped sentences and step orders."""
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
        if self.data is None and (self.preset == "paper" or self.text_encoder):
            raise InputError("--preset paper and --text-encoder need --data.")
        if self.probabilistic and self.preset != "paper":
            raise InputError("--probabilistic is a variant of --preset paper. The default gives probabilities itself.")
