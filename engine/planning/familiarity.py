"""Whether a start and a goal look like anything that the planner knows."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.planning.observation import Side
from engine.planning.query import Query
from engine.planning.tuning import COPY_COSINE, STRANGER_WEIGHT, WORSE_END_SHARE
from engine.tensor_file import TensorFile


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
        each = _nearest(points, self.known) - STRANGER_WEIGHT * _nearest(points, self.strangers)
        return each.amax(-1).lerp(each.amin(-1), WORSE_END_SHARE)


def unknown_side(familiarity: Familiarity | None, query: Query) -> Side | None:
    """The worse picture, if one is blank or if together they are unlike all that the planner knows."""
    scores = familiarity.scores(query.pictures[:, None]) if familiarity else torch.zeros(len(query.pictures))
    for (side, seen, _), score in zip(query.sides(), scores, strict=True):
        if seen.is_blank and score < COPY_COSINE:
            return side
    if familiarity and familiarity.scores(query.pictures) < familiarity.threshold:
        return query.sides()[int(scores.argmin())][0]
    return None


def _nearest(points: Tensor, rows: Tensor) -> Tensor:
    return (points @ rows.T).amax(-1) if len(rows) else points.new_zeros(points.shape[:-1])
