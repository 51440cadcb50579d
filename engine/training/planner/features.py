"""Training on real features: jittered observations, and a linear discriminant as the probe."""

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from engine.data.planning.folder import PlannerData
from engine.data.planning.windows import JITTER, Segments, boundary_features, window_features
from engine.planning.model import PlanningModel
from engine.training.planner.calibration import (
    fit_familiarity,
    fit_step_weights,
    fit_task_weights,
    plan_loss,
    task_loss,
    task_sources,
)
from engine.training.planner.objective import Cases

# Chosen by cross-validation over CaptainCook4D's training and validation videos.
SHRINKAGE = 3.0
VIDEO_NUISANCE = 5.0
NEIGHBOUR_SHARE = 0.2
TASK_MEAN_EXAMPLES = 2.0
# Where validation videos are near copies of training ones, a new take must still count as familiar.
ALWAYS_FAMILIAR = 0.5


class FeatureSource:
    def __init__(
        self, data: PlannerData, embeddings: Tensor, training: Segments, validation: Segments, jitter: bool
    ) -> None:
        self.embeddings, self.training, self.validation = embeddings, training, validation
        self.examples = boundary_features(data, training.videos, JITTER if jitter else JITTER[:1])  # [S, 2, J, D]
        self._validation_features = boundary_features(data, validation.videos)

    def orders(self) -> list[list[int]]:
        return self.training.sequences()

    def observe(self, windows: Tensor) -> Tensor:
        offsets = torch.randint(self.examples.shape[2], (len(windows), 2))
        return self.examples[windows[:, [0, -1]], torch.arange(2), offsets]

    def observe_validation(self, windows: Tensor) -> Tensor:
        return window_features(self._validation_features, windows)

    def fit_probe(self, model: PlanningModel) -> None:
        steps, task_of = self.training.steps, torch.tensor(model.vocabulary.task_of)
        video, tasks = self.training.video_of(), len(model.vocabulary.tasks)
        centre = self.examples.mean((0, 1, 2))
        states = self.examples.mean(2) - centre  # [S, 2, D]
        task_means = _means(states.mean(1), task_of[steps], tasks)[task_of, None]
        means = _means(states, steps, len(task_of), task_means, TASK_MEAN_EXAMPLES)  # [C, 2, D]

        # What a whole video shares, such as its kitchen and its light, says little about the step.
        nuisance = _means((states - means[steps]).mean(1), video, len(self.training.videos))
        expected = centre + means[steps] + nuisance[video, None]
        residuals = (
            (self.examples[:, side, j] - expected[:, side]) for side in (0, 1) for j in range(self.examples.shape[2])
        )
        within = torch.stack([rows.T @ rows for rows in residuals]).mean(0) / len(steps)
        spread = SHRINKAGE * within.diag().mean() + 1e-4 * states.var()
        covariance = within + VIDEO_NUISANCE * nuisance.T @ nuisance / len(nuisance) + spread * torch.eye(len(centre))

        # A step starts much as the one before it ended.
        earlier, later = steps[self.training.windows(2)].T
        before = _means(means[earlier, 1], later, len(task_of), means[:, 0], 1e-6)
        after = _means(means[later, 0], earlier, len(task_of), means[:, 1], 1e-6)
        prototypes = means.transpose(0, 1).lerp(torch.stack([before, after]), NEIGHBOUR_SHARE)

        model.probe.steps = torch.linalg.solve(covariance, prototypes.flatten(0, 1).T).T.reshape(prototypes.shape)
        model.probe.step_bias = -(model.probe.steps * (prototypes / 2 + centre)).sum(-1)
        model.probe.task_bias = (task_of[steps].bincount(minlength=tasks) + 0.5).log()
        known = normalize(means.flatten(0, 1), dim=1)
        model.familiarity = fit_familiarity(
            centre, known, known[:0], self._validation_features[:, :, 0], ALWAYS_FAMILIAR
        )

    def calibrate(self, model: PlanningModel, held_out: list[Cases]) -> dict[str, float]:
        fit_step_weights(
            model, plan_loss(model, held_out), probe=0.3, alignment=0.1, decoder_ends=0.1, decoder_middle=0.1
        )
        sources = torch.cat([task_sources(model, cases.features, [cases.steps.shape[1]]) for cases in held_out])
        task = torch.tensor(model.vocabulary.task_of)[torch.cat([cases.steps[:, 0] for cases in held_out])]
        accepted = one_hot(task, len(model.vocabulary.tasks)).bool()
        fit_task_weights(model, task_loss(model, sources, accepted), steps=1.0, title=1.0, task_head=0.1)
        return {"validation_task_accuracy": 100 * float((model.task_logits(sources).argmax(-1) == task).float().mean())}


def _means(rows: Tensor, group: Tensor, groups: int, fallback: Tensor | float = 0.0, examples: float = 1e-6) -> Tensor:
    """The mean row of each group, shrunk towards ``fallback``, which counts as this many ``examples``."""
    sums = rows.new_zeros(groups, *rows.shape[1:]).index_add_(0, group, rows)
    counts = group.bincount(minlength=groups).reshape(-1, *[1] * (rows.ndim - 1))
    return (sums + examples * fallback) / (counts + examples)
