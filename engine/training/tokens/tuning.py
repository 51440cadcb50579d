"""The image-token model's sizes and schedules. The paper's come from its Table 3, and ours were set by hand."""

from dataclasses import dataclass, replace

from engine.training.loop import Schedule


@dataclass(frozen=True)
class TokenPreset:
    tokens_per_picture: int
    schedule: Schedule


_PAPER = Schedule(epochs=20, batch_size=128, learning_rate=1e-4, weight_decay=0.05, patience=1, micro_batch_size=4)
PRESETS = {
    "default": TokenPreset(
        8, Schedule(epochs=4, batch_size=3, learning_rate=1e-3, warmup_steps=10, max_gradient_norm=1, patience=2)
    ),
    "paper": TokenPreset(32, _PAPER),
    "paper-lavit": TokenPreset(96, replace(_PAPER, batch_size=512, learning_rate=1e-5, weight_decay=0.1)),
}


@dataclass(frozen=True)
class TokenTuning:
    lora_rank: int = 32
    """That of the shipped language-model writer."""
    code_width: int = 128
    """How many principal components of an embedding are quantised: as many as the decoder reads."""
    kmeans_iterations: int = 10
    """For each codebook."""
    ridge_penalty: float = 1.0
    """For the map from a step's text to its photo: the usual default."""
    typical_steps: int = 512
    """Clusters of training steps. A photo that fits all of them well is marked down as a hub."""
    starting_match_weights: tuple[float, ...] = (60, 3, 1, 30)
    """One for each of ``matching.SOURCES``. Only a starting point: they are then fitted on validation photos."""
    max_validation_recipes: int = 200
    """Bounds the time of that fit."""


TUNING = TokenTuning()
