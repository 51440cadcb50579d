"""Weigh a planner's sources of evidence by maximum likelihood on held-out cases, through the decoder."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from engine.planning.decoding import log_total
from engine.planning.model import PlanningModel
from engine.training.planner.objective import Cases

# A pull towards the starting weights, worth a few cases, for validation sets that are tiny or perfectly separable.
PULL = 1.0


def fit_weights(weights: Tensor, start: Sequence[float], loss: Callable[[], Tensor], only: slice = slice(None)) -> None:
    """Set ``weights[only]`` to the positive values with the least total ``loss``, which reads ``weights``."""
    origin = torch.tensor(start).log()
    logs = origin.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([logs], max_iter=25, line_search_fn="strong_wolfe", tolerance_change=1e-3)

    def objective() -> Tensor:
        optimizer.zero_grad()
        weights.detach_()[only] = logs.exp()
        total = loss() + PULL * (logs - origin).square().sum()
        total.backward()
        return total.detach()

    optimizer.step(objective)
    weights.detach_()[only] = logs.detach().exp()


def plan_loss(model: PlanningModel, held_out: list[Cases]) -> Callable[[], Tensor]:
    """Minus the log probability of the true plans, given their tasks: a linear-chain CRF."""
    prepared = []
    for cases in held_out:
        task = torch.tensor(model.vocabulary.task_of)[cases.steps[:, 0]]
        reading = model.read(cases.features)
        decoded = model.network.decode(reading.encoded, task, cases.steps.shape[1])
        prepared.append((reading, decoded, task, cases.steps - model.network.slots.steps[task, :1]))

    def loss() -> Tensor:
        total = torch.zeros(())
        for reading, decoded, task, path in prepared:
            emissions = model.emissions(model.end_scores(reading), decoded, task)
            # The true path's transitions do not depend on the weights.
            true = emissions.gather(-1, path[..., None]).sum()
            total = total + log_total(emissions, model.prior.transitions[task]).sum() - true
        return total

    return loss


def task_sources(model: PlanningModel, features: Tensor, horizons: list[int]) -> Tensor:
    reading = model.read(features)
    return model.task_sources(reading, model.horizon_scores(model.end_scores(reading), horizons))


def task_loss(model: PlanningModel, sources: Tensor, accepted: Tensor) -> Callable[[], Tensor]:
    """Minus the log probability of naming one of each case's ``accepted`` [W, tasks] tasks."""
    return lambda: -model.task_logits(sources).log_softmax(-1).masked_fill(~accepted, -torch.inf).logsumexp(-1).sum()
