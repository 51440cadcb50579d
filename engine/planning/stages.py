"""Tell the stages of one procedure apart. The encoder alone mostly sees which dish it is."""

from dataclasses import dataclass

from torch import Tensor
from torch.nn.functional import normalize

from engine.tensor_file import TensorFile


@dataclass(frozen=True)
class StageMap(TensorFile):
    """A linear map from how the picture changes within one video to how its caption changes."""

    FILE = "stages.safetensors"

    picture_mean: Tensor
    text_mean: Tensor
    mapping: Tensor

    def scores(self, pictures: Tensor, texts: Tensor) -> Tensor:
        return normalize((pictures - self.picture_mean) @ self.mapping, dim=-1) @ (texts - self.text_mean).T
