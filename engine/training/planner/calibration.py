"""Weigh a planner's sources of evidence by maximum likelihood on held-out cases, through the decoder."""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor

from engine.planning.decoding import log_total
from engine.planning.familiarity import Familiarity
from engine.planning.model import PlanningModel, StepWeights, TaskWeights
from engine.training.planner.objective import Cases
from engine.training.weighing import fit_weights

FAMILIAR_FLAGGED = 0.07


def fit_familiarity(
    centre: Tensor,
    known: Tensor,
    strangers: Tensor,
    familiar: Tensor,
    most: float = 1.0,
    flagged: float = FAMILIAR_FLAGGED,
) -> Familiarity:
    """Set the threshold so that it flags this share of the ``familiar`` [W, 2, D] pairs. ``most`` caps it."""
    unfitted = Familiarity(centre, known, strangers, torch.zeros(()))
    return replace(unfitted, threshold=unfitted.scores(familiar).quantile(flagged).clamp_max(most))


def fit_step_weights(model: PlanningModel, loss: Callable[[], Tensor], **start: float) -> None:
    """Fit the named weights, which must be neighbours in ``StepWeights``, from these starting values."""
    first = StepWeights._fields.index(next(iter(start)))
    fit_weights(model.step_weights, list(start.values()), loss, slice(first, first + len(start)))


def fit_task_weights(model: PlanningModel, loss: Callable[[], Tensor], **start: float) -> None:
    fit_weights(model.task_weights, [start[name] for name in TaskWeights._fields], loss)


def plan_loss(model: PlanningModel, held_out: list[Cases]) -> Callable[[], Tensor]:
    """Minus the log probability of the true plans, given their tasks: a linear-chain CRF."""
    prepared = []
    for cases in held_out:
        task = torch.tensor(model.vocabulary.task_of)[cases.steps[:, 0]]
        evidence = model.read(cases.features)
        decoded = model.network.decode(evidence.encoded, task, cases.steps.shape[1])
        prepared.append((evidence, decoded, task, cases.steps - model.network.slots.steps[task, :1]))

    def loss() -> Tensor:
        total = torch.zeros(())
        for evidence, decoded, task, path in prepared:
            emissions = model.emissions(model.end_scores(evidence), decoded, task)
            # The true path's transitions do not depend on the weights.
            true = emissions.gather(-1, path[..., None]).sum()
            total = total + log_total(emissions, model.prior.transitions[task]).sum() - true
        return total

    return loss


def task_sources(model: PlanningModel, features: Tensor, horizons: list[int]) -> Tensor:
    evidence = model.read(features)
    return model.task_sources(evidence, model.horizon_scores(model.end_scores(evidence), horizons))


def task_loss(model: PlanningModel, sources: Tensor, accepted: Tensor) -> Callable[[], Tensor]:
    """Minus the log probability of naming one of each case's ``accepted`` [W, tasks] tasks."""
    return lambda: -model.task_logits(sources).log_softmax(-1).masked_fill(~accepted, -torch.inf).logsumexp(-1).sum()
