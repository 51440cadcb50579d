"""Step sequences as numbers, the observations at their boundaries, and the windows that plans are cut from."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
import torch
from torch import Tensor

from engine.data.planning.folder import PlannerData
from engine.data.planning.step_table import AnnotatedVideo
from engine.planning.vocabulary import Vocabulary

UNKNOWN_STEP = -1
# Seconds into a step from its boundary. The first is the true window; the others only add training examples.
JITTER = (0, -3, 3, 6)


@dataclass(frozen=True)
class Segments:
    """The S annotated steps of some videos, end to end."""

    videos: list[AnnotatedVideo]
    steps: Tensor  # [S]
    spans: list[range]

    @classmethod
    def of(cls, videos: list[AnnotatedVideo], vocabulary: Vocabulary) -> Self:
        steps = [vocabulary.step_ids.get((v.task, s.step), UNKNOWN_STEP) for v in videos for s in v.segments]
        bounds = accumulate((len(video.segments) for video in videos), initial=0)
        return cls(videos, torch.tensor(steps, dtype=torch.long), [range(*pair) for pair in pairwise(bounds)])

    def sequences(self) -> list[list[int]]:
        return [self.steps[span.start : span.stop].tolist() for span in self.spans]

    def video_of(self) -> Tensor:
        """[S]."""
        return torch.repeat_interleave(torch.tensor([len(span) for span in self.spans], dtype=torch.long))

    def windows(self, horizon: int) -> Tensor:
        """[W, T]: any T consecutive segments of a video, repeats kept."""
        firsts = [first for span in self.spans for first in range(span.start, span.stop - horizon + 1)]
        return torch.tensor(firsts, dtype=torch.long)[:, None] + torch.arange(horizon)


def boundary_features(data: PlannerData, videos: list[AnnotatedVideo], offsets: tuple[int, ...] = (0,)) -> Tensor:
    """[S, 2, offsets, D]: the mean of three seconds around each segment's start and end."""
    inward = np.array(offsets) + (data.window == "pdpp")
    rows = []
    for video in videos:
        features = data.features(video)
        bounds = np.array([(segment.start, segment.end) for segment in video.segments]).astype(int)
        centres = np.clip(bounds[..., None] + np.stack([inward, -inward]), 0, len(features) - 1)
        seconds = centres[..., None] + np.arange(-1, 2)
        inside = (seconds >= 0) & (seconds < len(features))
        total = (features[np.clip(seconds, 0, len(features) - 1)] * inside[..., None]).sum(-2)
        rows.append(torch.from_numpy(total / inside.sum(-1, keepdims=True)).float())
    return torch.cat(rows)


def window_features(boundaries: Tensor, windows: Tensor) -> Tensor:
    """[W, 2, D]: each window's true start and goal."""
    return torch.stack([boundaries[windows[:, 0], 0, 0], boundaries[windows[:, -1], 1, 0]], dim=1)
