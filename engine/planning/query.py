"""What a plan is asked to join: a start and a goal, as frames or words and as embeddings."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from engine.backbones.encoder import Encoder
from engine.planning.observation import Observation, Side


@dataclass(frozen=True)
class Query:
    pictures: Tensor
    """[1 or 2, D]: the start's embedding, and the goal's if it is a picture."""
    start: Observation = field(default_factory=Observation)
    goal: Observation = field(default_factory=Observation)
    goal_text: str | None = None
    goal_words: Tensor | None = None
    """[D]: the embedding of ``goal_text``. With neither this nor a picture, the plan runs to the end."""

    @property
    def has_goal_picture(self) -> bool:
        return len(self.pictures) == 2

    def sides(self) -> list[tuple[Side, Observation, Tensor]]:
        names: tuple[Side, Side] = ("start", "goal")
        return list(zip(names, (self.start, self.goal), self.pictures, strict=False))


def embed_ends(encoder: Encoder, start: Observation, goal: Observation) -> Tensor:
    """The mean embedding of each observation that has frames."""
    rows = encoder.encode_images([*start.frames, *goal.frames])
    return torch.stack([part.mean(0) for part in rows.split([len(start.frames), len(goal.frames)]) if len(part)])
