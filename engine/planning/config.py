"""A planner's architecture and settings, as its checkpoint stores them."""

from dataclasses import dataclass, field
from typing import Literal

from engine.errors import InputError

MemoryKind = Literal["states", "descriptions", "random"]


@dataclass(frozen=True)
class Architecture:
    """The defaults are the published SCHEMA model."""

    width: int = 128
    heads: int = 32
    layers: int = 2
    projection_width: int = 1024
    dropout: float = 0.2
    feature_dropout: float = 0.4
    sentence_dropout: float = 0.4
    memory: MemoryKind = "states"
    task_memory: bool = False
    """Attend to the task's own sentences, and not to every task's."""
    standardise: bool = False
    """Centre and scale the features and the sentence embeddings."""
    mid_states: bool = True
    decoders: Literal[1, 2] = 2
    task_in_states: bool = True
    probabilistic: bool = False

    def __post_init__(self) -> None:
        if self.width % self.heads or self.width % 2:
            raise InputError(f"A width of {self.width} cannot be shared among {self.heads} heads.")


@dataclass(frozen=True)
class PlannerConfig:
    architecture: Architecture
    feature_width: int
    text_width: int
    encoder: str | None
    """What made the features, if the data folder says."""
    text_encoder: str
    window: str
    horizons: list[int]
    decoding: Literal["structured", "paper"]
    """The calibrated mix of the linear probe, network and prior; or Viterbi over the network's probabilities alone."""
    trained_on: Literal["features", "sentences"]
    seed: int
    command: str
    precision: str | None = None
    """What the encoder ran in when it made the features, if that is known."""
    seen_videos: list[str] = field(default_factory=list)
    """Fingerprints of the training and validation videos, which must not be tested on."""
