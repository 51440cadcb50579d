"""Three ways to search a trained model for the best plans between a start and a goal."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from engine.errors import InputError
from engine.planning.decoding import IMPOSSIBLE, Ranked, ranked_paths
from engine.planning.model import Evidence, PlanningModel
from engine.planning.restrictions import nothing_fits
from engine.planning.tuning import ENDING_WEIGHT

SAMPLES = 1500
# Outweighs any evidence, and is far from IMPOSSIBLE.
_REQUIRED = 100.0


@dataclass(frozen=True)
class Constraints:
    horizon: int | None = None
    tasks: frozenset[int] | None = None
    barred: frozenset[int] = frozenset()
    repeats: bool = True
    to_the_end: bool = False
    """Favour the steps that end their task."""


@dataclass(frozen=True)
class Found:
    task_probabilities: Tensor  # [tasks]
    task: int
    ranked: Ranked
    mid_states: Tensor  # [T - 1, D]


@torch.no_grad()
def search(model: PlanningModel, evidence: Evidence, constraints: Constraints, count: int = 1) -> Found:
    """``evidence`` is of one start and goal. Up to ``count`` plans are ranked."""
    return _search_for(model, constraints)(model, evidence, constraints, count)


def _search_for(model: PlanningModel, constraints: Constraints) -> Callable[..., Found]:
    if model.config.decoding == "paper":
        return search_as_published
    # Comparing whole plans favours tasks with few steps. That is fair only at one length, with real features.
    if model.config.trained_on == "features" and len(allowed_horizons(model, constraints.horizon)) == 1:
        return search_across_tasks
    return search_likeliest_task


def search_likeliest_task(model: PlanningModel, evidence: Evidence, constraints: Constraints, count: int) -> Found:
    """Choose the task, then the length, then the steps."""
    tasks = _TaskSearch(model, evidence, constraints, count)
    return tasks.within(int(tasks.probabilities.argmax()))


def search_across_tasks(model: PlanningModel, evidence: Evidence, constraints: Constraints, count: int) -> Found:
    """Maximise the probability of the task times that of its plan, which may choose a less likely task."""
    tasks = _TaskSearch(model, evidence, constraints, count)

    def joint(found: Found) -> float:
        return float(tasks.probabilities[found.task]) * found.ranked.paths[0][1]

    first, *rivals = tasks.probabilities.argsort(descending=True).tolist()
    best = tasks.within(first)
    for task in rivals:
        if tasks.probabilities[task] <= joint(best):
            break
        best = max(best, tasks.within(task), key=joint)
    return best


def search_as_published(model: PlanningModel, evidence: Evidence, constraints: Constraints, count: int) -> Found:
    """SCHEMA's section 3.4: Viterbi over the step decoder's probabilities, given the task head's task."""
    [horizon], barred = allowed_horizons(model, constraints.horizon), _barred(model, constraints)
    # The paper allows any repeat. Under restrictions, that could fill a whole plan with the one step that is left.
    most_uses, is_limited = _most_uses(model, constraints), bool(constraints.barred) or not constraints.repeats
    fits = _feasible(model, [horizon], barred, constraints, most_uses if is_limited else horizon)[:, 0]
    logits = evidence.encoded.task_logits[0].masked_fill(~fits, -math.inf)
    decoded = model.network.decode(evidence.encoded, logits.argmax()[None], horizon)
    emissions = decoded.step_logits[0].log_softmax(-1)
    if model.config.architecture.probabilistic:
        samples = sample_plans(model, evidence, logits.argmax(), horizon)
        emissions = torch.nn.functional.one_hot(samples, len(barred)).float().mean(0).clamp_min(1e-9).log()
    emissions = emissions + barred + IMPOSSIBLE * ~fits[model.vocabulary.task_of]
    limit = most_uses[model.network.slots.filled] if is_limited else None
    ranked = ranked_paths(emissions, paper_transitions(model), count, limit)
    return Found(logits.softmax(-1), model.vocabulary.task_of[ranked.best[0]], ranked, decoded.mid_states[0])


class _TaskSearch:
    """Every task's probability, and the best plans within any one of them."""

    def __init__(self, model: PlanningModel, evidence: Evidence, constraints: Constraints, count: int) -> None:
        self._model, self._evidence, self._count, self._given_length = model, evidence, count, constraints.horizon
        self._horizons, self._barred = allowed_horizons(model, constraints.horizon), _barred(model, constraints)
        self._most_uses = _most_uses(model, constraints)
        self._ends = model.end_scores(evidence)
        if constraints.to_the_end:
            self._ends[:, 1] += ENDING_WEIGHT * model.prior.endings()[model.network.slots.filled].log()
        fits = _feasible(model, self._horizons, self._barred, constraints, self._most_uses)
        self._lengths = model.horizon_scores(self._ends, self._horizons, self._barred).masked_fill(~fits, IMPOSSIBLE)
        logits = model.task_logits(model.task_sources(evidence, self._lengths))[0]
        self.probabilities = logits.masked_fill(~fits.any(1), -math.inf).softmax(-1)

    def within(self, task: int) -> Found:
        found = self._decode(task, self._horizons[int(self._lengths[0, task].argmax())])
        if self._given_length:
            return found
        first = self._model.vocabulary.spans[task].start
        path = [step - first for step in found.ranked.best]
        skipped = [s for s in self._model.prior.skipped(task, path) if not self._barred[first + s]]
        horizon = min(len(path) + len(skipped), self._horizons[-1])
        return self._decode(task, horizon, [path[0], *skipped, path[-1]]) if horizon > len(path) else found

    def _decode(self, task: int, horizon: int, required: list[int] | None = None) -> Found:
        """``required`` is the first step, steps that must come somewhere, and the last step."""
        model, span, chosen = self._model, self._model.vocabulary.spans[task], torch.tensor([task])
        decoded, own = model.network.decode(self._evidence.encoded, chosen, horizon), slice(span.stop - span.start)
        emissions = model.emissions(self._ends, decoded, chosen)[0, :, own] + self._barred[span]
        transitions, most_uses = model.prior.transitions[task, own, own], self._most_uses[task, own].clone()
        steering = torch.zeros_like(emissions)
        if required:
            steering[1:-1, required[1:-1]], most_uses[required[1:-1]] = _REQUIRED, 1
            steering[0, required[0]] = steering[-1, required[-1]] = _REQUIRED
        ranked = ranked_paths(emissions, transitions, self._count, most_uses, steering)
        return Found(self.probabilities, task, ranked.renumbered(range(span.start, span.stop)), decoded.mid_states[0])


def sample_plans(model: PlanningModel, evidence: Evidence, task: Tensor, horizon: int) -> Tensor:
    """[SAMPLES, T]: the probabilistic variant's likeliest step at each position, for each draw of its noise."""
    encoded = evidence.encoded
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


def allowed_horizons(model: PlanningModel, horizon: int | None) -> list[int]:
    trained = model.config.horizons
    if horizon is None:
        return trained
    if horizon not in trained:
        served = f"{trained[0]} to {trained[-1]}" if len(trained) > 1 else f"exactly {trained[0]}"
        raise InputError(f"This checkpoint plans {served} steps, not {horizon}.")
    return [horizon]


def _most_uses(model: PlanningModel, constraints: Constraints) -> Tensor:
    return model.prior.most_uses if constraints.repeats else torch.ones_like(model.prior.most_uses)


def _barred(model: PlanningModel, constraints: Constraints) -> Tensor:
    """[C]: IMPOSSIBLE for a barred step, and otherwise 0."""
    barred = torch.zeros(len(model.vocabulary.steps))
    barred[list(constraints.barred)] = IMPOSSIBLE
    return barred


def _feasible(
    model: PlanningModel, horizons: list[int], barred: Tensor, constraints: Constraints, most_uses: Tensor | int
) -> Tensor:
    """[tasks, horizons]: whether the task has enough open steps for the length."""
    fits = ((model.network.slots(barred) == 0) * most_uses).sum(1, keepdim=True) >= torch.tensor(horizons)
    if constraints.tasks is not None:
        fits &= torch.tensor([[task in constraints.tasks] for task in range(len(fits))])
    if not fits.any():
        raise nothing_fits()
    return fits
