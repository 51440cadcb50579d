"""Save and load a dataclass of tensors as one safetensors file of a checkpoint."""

from pathlib import Path
from typing import ClassVar, Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor


class TensorFile:
    """The base of a dataclass whose fields are all tensors."""

    FILE: ClassVar[str]
    STORED_AS: ClassVar[torch.dtype] = torch.float16

    def save(self, folder: Path) -> None:
        tensors = {name: value.to(self.STORED_AS).contiguous().clone() for name, value in vars(self).items()}
        save_file(tensors, folder / self.FILE)

    @classmethod
    def read(cls, folder: Path) -> dict[str, Tensor]:
        return {name: value.float() for name, value in load_file(folder / cls.FILE).items()}

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**cls.read(folder))
