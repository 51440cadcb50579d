"""Whether a start and a goal look like anything that the planner knows."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.tensor_file import TensorFile

STRANGER_SHARE = 0.7
# Two pictures say more than one, but one blank frame is enough to spoil a plan.
WORSE_END_SHARE = 0.75


@dataclass(frozen=True)
class Familiarity(TensorFile):
    FILE = "familiarity.safetensors"
    STORED_AS = torch.float32

    centre: Tensor
    known: Tensor
    """[K, D]: the tasks' names or, given real features, the steps' mean features less ``centre``."""
    strangers: Tensor
    """[M, D]: the names of other tasks and things. There may be none."""
    threshold: Tensor

    def scores(self, features: Tensor) -> Tensor:
        """[..., ends, D] to [...]. Higher is more familiar."""
        points = normalize(features - self.centre, dim=-1)
        each = _nearest(points, self.known) - STRANGER_SHARE * _nearest(points, self.strangers)
        return each.amax(-1).lerp(each.amin(-1), WORSE_END_SHARE)

    def is_unfamiliar(self, features: Tensor) -> bool:
        return bool(self.scores(features) < self.threshold)


def _nearest(points: Tensor, rows: Tensor) -> Tensor:
    return (points @ rows.T).amax(-1) if len(rows) else points.new_zeros(points.shape[:-1])
