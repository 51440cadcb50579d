"""Find the best plans for a start and a goal: first the task, then the length, then the steps."""

import math
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from engine.errors import InputError
from engine.planning.decoding import IMPOSSIBLE, nothing_fits, ranked_paths
from engine.planning.model import PlanningModel, Reading

# What it costs to use a step more often than any training video did.
OVERUSE = -4.0
SAMPLES = 1500


@dataclass(frozen=True)
class Constraints:
    horizon: int | None = None
    tasks: frozenset[int] | None = None
    barred: frozenset[int] = frozenset()
    repeats: bool = True


@dataclass(frozen=True)
class Found:
    """Probabilities of paths and steps are given the task and the length."""

    task_probabilities: Tensor  # [tasks]
    task: int
    paths: list[tuple[list[int], float]]
    step_probabilities: list[float]
    mid_states: Tensor  # [T - 1, D]


@torch.no_grad()
def search(model: PlanningModel, reading: Reading, constraints: Constraints, count: int = 1) -> Found:
    """``reading`` is of one start and goal."""
    horizons = allowed_horizons(model, constraints.horizon)
    barred = torch.zeros(len(model.vocabulary.steps))
    barred[list(constraints.barred)] = IMPOSSIBLE
    fits = _feasible(model, horizons, barred, constraints)  # [tasks, horizons]
    if model.config.decoding == "paper":
        return _paper_search(model, reading, horizons[0], barred, fits[:, 0], constraints, count)

    ends = model.end_scores(reading)
    lengths = model.horizon_scores(ends, horizons, barred).masked_fill(~fits, IMPOSSIBLE)
    logits = model.task_logits(model.task_sources(reading, lengths))[0].masked_fill(~fits.any(1), -math.inf)
    task_probabilities = logits.softmax(-1)

    def within(task: Tensor) -> Found:
        horizon = horizons[int(lengths[0, task].argmax())]
        decoded = model.network.decode(reading.encoded, task[None], horizon)
        span = model.vocabulary.spans[task]
        own = slice(span.stop - span.start)
        emissions = model.emissions(ends, decoded, task[None])[0, :, own] + barred[span]
        most_uses = model.prior.most_uses[task, own]
        limit = (most_uses, OVERUSE) if constraints.repeats else (torch.ones_like(most_uses), IMPOSSIBLE)
        paths, chances = ranked_paths(emissions, model.prior.transitions[task, own, own], count, *limit)
        paths = [([span.start + step for step in path], chance) for path, chance in paths]
        return Found(task_probabilities, int(task), paths, chances, decoded.mid_states[0])

    def whole_plan(found: Found) -> float:
        return float(task_probabilities[found.task]) * found.paths[0][1]

    # The likeliest whole plan may be in a less likely task. Comparing plans across tasks favours those with few
    # steps, so it is left to plans of one length from real features. Otherwise the likeliest task wins.
    across_tasks = model.config.trained_on == "features" and len(horizons) == 1
    first, *rivals = logits.argsort(descending=True)[: None if across_tasks else 1]
    best = within(first)
    for task in rivals:
        if task_probabilities[task] <= whole_plan(best):
            break
        best = max(best, within(task), key=whole_plan)
    return best


def sample_plans(model: PlanningModel, reading: Reading, task: Tensor, horizon: int) -> Tensor:
    """[SAMPLES, T]: the probabilistic variant's likeliest step at each position, for each draw of its noise."""
    encoded = reading.encoded
    repeated = replace(
        encoded, states=encoded.states.expand(SAMPLES, -1, -1), task_logits=encoded.task_logits.expand(SAMPLES, -1)
    )
    with torch.random.fork_rng([]):
        torch.manual_seed(model.config.seed)
        return model.network.decode(repeated, task.expand(SAMPLES), horizon).step_logits.argmax(-1)


def paper_transitions(model: PlanningModel) -> Tensor:
    """[C, C]. No transition leads from one task to another."""
    transitions = torch.full((len(model.vocabulary.steps),) * 2, IMPOSSIBLE)
    for task, span in enumerate(model.vocabulary.spans):
        size = span.stop - span.start
        transitions[span, span] = model.prior.transitions[task, :size, :size]
    return transitions


def _paper_search(
    model: PlanningModel,
    reading: Reading,
    horizon: int,
    barred: Tensor,
    fits: Tensor,
    constraints: Constraints,
    count: int,
) -> Found:
    """Section 3.4: Viterbi over the step decoder's probabilities, given the task head's task."""
    logits = reading.encoded.task_logits[0].masked_fill(~fits, -math.inf)
    decoded = model.network.decode(reading.encoded, logits.argmax()[None], horizon)
    emissions = decoded.step_logits[0].log_softmax(-1)
    if model.config.architecture.probabilistic:
        samples = sample_plans(model, reading, logits.argmax(), horizon)
        emissions = torch.nn.functional.one_hot(samples, len(barred)).float().mean(0).clamp_min(1e-9).log()
    emissions = emissions + barred + IMPOSSIBLE * ~fits[model.vocabulary.task_of]
    once = None if constraints.repeats else torch.ones(len(barred), dtype=torch.long)
    paths, chances = ranked_paths(emissions, paper_transitions(model), count, once, IMPOSSIBLE)
    return Found(logits.softmax(-1), model.vocabulary.task_of[paths[0][0][0]], paths, chances, decoded.mid_states[0])


def allowed_horizons(model: PlanningModel, horizon: int | None) -> list[int]:
    trained = model.config.horizons
    if horizon is None:
        return trained
    if horizon not in trained:
        served = f"{trained[0]} to {trained[-1]}" if len(trained) > 1 else f"exactly {trained[0]}"
        raise InputError(f"This checkpoint plans {served} steps, not {horizon}.")
    return [horizon]


def _feasible(model: PlanningModel, horizons: list[int], barred: Tensor, constraints: Constraints) -> Tensor:
    open_steps = (model.network.slots(barred) == 0).sum(1, keepdim=True)
    fits = open_steps >= (torch.ones(len(horizons)) if constraints.repeats else torch.tensor(horizons))
    if constraints.tasks is not None:
        fits &= torch.tensor([[task in constraints.tasks] for task in range(len(fits))])
    if not fits.any():
        raise nothing_fits()
    return fits
