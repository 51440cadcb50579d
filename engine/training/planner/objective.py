"""SCHEMA's losses (section 3.4) over the windows of the training videos."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from engine.data.planning.windows import Segments
from engine.evaluation.plans.metrics import window_scores
from engine.evaluation.plans.windows import decoder_scores
from engine.planning.decoding import best_paths
from engine.planning.model import PlanningModel
from engine.planning.network import AFTER, BEFORE
from engine.planning.search import paper_transitions
from engine.training.loop import Objective, in_batches

MID_STATE_WEIGHT = 0.1
MAX_VALIDATION_WINDOWS = 2000

Window = tuple[int, int]
"""Its first segment and its horizon."""
Observe = Callable[[Tensor], Tensor]
"""From windows of segments [B, T] to their start and goal features [B, 2, D]."""


@dataclass(frozen=True)
class Cases:
    features: Tensor  # [W, 2, D]
    steps: Tensor  # [W, T]


def validation_cases(segments: Segments, observe: Observe, horizons: list[int]) -> list[Cases]:
    cases = []
    for windows in map(segments.windows, horizons):
        windows = windows[:: 1 + len(windows) * len(horizons) // MAX_VALIDATION_WINDOWS]
        if len(windows):
            cases.append(Cases(observe(windows), segments.steps[windows]))
    return cases


class PlanObjective(Objective[Window]):
    def __init__(
        self, model: PlanningModel, segments: Segments, observe: Observe, held_out: list[Cases], alignment: bool
    ) -> None:
        super().__init__()
        self.model, self.segments, self.observe, self.held_out = model, segments, observe, held_out
        self.alignment = alignment
        self.task_of = torch.tensor(model.vocabulary.task_of)
        self.examples = [
            (first, horizon) for horizon in model.config.horizons for first in segments.windows(horizon)[:, 0].tolist()
        ]

    def balance(self, most: int) -> None:
        """Keep at most so many windows of each task and horizon."""
        tasks, groups = self.task_of[self.segments.steps].tolist(), defaultdict(list)
        for first, horizon in self.examples:
            groups[tasks[first], horizon].append((first, horizon))
        chooser = random.Random(0)
        self.examples = [window for group in groups.values() for window in chooser.sample(group, min(most, len(group)))]

    def batches(self, size: int, shuffler: random.Random) -> list[list[Window]]:
        """A batch has one horizon."""
        by_horizon = (
            [window for window in self.examples if window[1] == horizon] for horizon in self.model.config.horizons
        )
        batches = [batch for windows in by_horizon for batch in in_batches(windows, size, shuffler)]
        return shuffler.sample(batches, len(batches))

    def forward(self, batch: list[Window]) -> Tensor:
        windows = torch.tensor([first for first, _ in batch])[:, None] + torch.arange(batch[0][1])
        return self._loss(Cases(self.observe(windows), self.segments.steps[windows]))

    def validate(self) -> float:
        """The loss or, for the paper's model, minus the success rate, with accuracy to break ties."""
        if self.model.config.decoding != "paper":
            return float(torch.stack([self._loss(cases) for cases in self.held_out]).mean())
        [cases], transitions = self.held_out, paper_transitions(self.model)
        emissions = decoder_scores(self.model, cases.features, cases.steps.shape[1])
        predicted = np.array([best_paths(window, transitions)[0][0] for window in emissions])
        scores = window_scores(predicted, cases.steps.numpy())
        return -float(scores["sr"].mean() + scores["macc"].mean() / 1000)

    def _loss(self, cases: Cases) -> Tensor:
        network, device = self.model.network, self.model.step_weights.device
        steps, task = cases.steps.to(device), self.task_of[cases.steps[:, 0]].to(device)
        encoded = network.encode(cases.features.to(device))
        decoded = network.decode(encoded, task, steps.shape[1])
        loss = cross_entropy(decoded.step_logits.flatten(0, 1), steps.flatten()) + cross_entropy(
            encoded.task_logits, task
        )
        if self.alignment:  # Equation 4
            loss = loss + 2 * cross_entropy(encoded.alignment.flatten(0, 1), steps[:, [0, -1]].flatten())
        if network.design.mid_states and steps.shape[1] > 1:  # Equation 5
            sentences = encoded.sentences.detach()
            target = (sentences[:, AFTER].mean(1)[steps[:, :-1]] + sentences[:, BEFORE].mean(1)[steps[:, 1:]]) / 2
            loss = loss + MID_STATE_WEIGHT * mse_loss(decoded.mid_states, target)
        return loss
