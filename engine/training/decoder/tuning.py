"""The decoder's tuned numbers. The shipped checkpoint was trained with these; other values were not measured."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LossTuning:
    condition_dropout: float = 0.1
    """The share of examples trained without their condition: the usual value for classifier-free guidance."""
    smallest_crop: float = 8 / 9
    """Of a photo's short side: 128 px of a 144 px photo, so that no crop is enlarged."""
    smallest_noise_level: float = 0.1
    """The squared error is divided by the squared noise level. This floor caps that weight at 100."""
    perceptual_weight: float = 0.15
    """A hand-set value, as is the next."""
    perceptual_below_noise: float = 0.85
    """Above this noise level a prediction is too blurred to compare by its features."""
    validation_photos: int = 128
    """Few, so that validating stays quick."""


@dataclass(frozen=True)
class PriorTuning:
    condition_width: int = 128
    """How many principal components of an embedding make a condition. Set by hand."""
    clusters: int = 4000
    """About one for every two of the shipped checkpoint's uncluttered photos."""
    cluttered_share: float = 0.25
    """The share of photos dropped for looking most like people, hands or text. Set by hand."""
    ridge_penalty: float = 1.0
    """For the map from captions to conditions: the usual default."""
    captions_for_mean: int = 256
    """A sample, so that the mean caption embedding is quick to compute."""


LOSS, PRIOR = LossTuning(), PriorTuning()
