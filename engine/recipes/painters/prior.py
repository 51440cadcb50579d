"""Guess the condition of a photo from its caption. The decoder was trained on photos' embeddings only."""

from dataclasses import dataclass
from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize

from engine.recipes.painters.decoder import ConditionSpace

SHARPNESS = 30
MEMORY_SHARE = 0.45
FRAMING_SHARE = 0.2
_FILE = "prior.safetensors"


@dataclass(frozen=True)
class Prior:
    memory: Tensor
    """Unit-length centres of clusters of photos' embeddings, less the mean photo."""
    framing: Tensor
    """The direction, among conditions, from a close-up to a whole bowl or pan."""

    def condition(self, embedding: Tensor, space: ConditionSpace, whole_vessel: bool) -> Tensor:
        """The memory knows how cooked food looks, and the caption's own condition keeps what no photo has."""
        weights = (SHARPNESS * self.memory @ normalize(embedding - space.text_mean, dim=0)).softmax(0)
        recalled = normalize(weights @ normalize(self.memory @ space.projection, dim=1), dim=0)
        mixed = normalize(space.of_captions(embedding), dim=0).lerp(recalled, MEMORY_SHARE)
        return normalize(mixed, dim=0) + whole_vessel * FRAMING_SHARE * self.framing

    def save(self, folder: Path) -> None:
        save_file({name: value.half() for name, value in vars(self).items()}, folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> "Prior":
        return cls(**{name: value.float() for name, value in load_file(folder / _FILE).items()})
