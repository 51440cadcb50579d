"""Choose steps from a list: a stretch of consecutive steps, or a chain of unordered skills.

``ends`` is [2, N]: the log score of each step as the first of the plan, and as the last.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.planning.decoding import IMPOSSIBLE, Ranked, ranked_paths
from engine.planning.procedure import Procedure
from engine.planning.query import Query
from engine.planning.restrictions import NothingLeft, Restrictions, nothing_fits
from engine.planning.result import ALTERNATIVES, Alternative, Description, NamedStep, NamedTask, Plan, PlannedStep
from engine.planning.tuning import NEXT_STEP_HANDICAP, SAME_STEP_COSINE, SAME_STEP_PENALTY


@dataclass(frozen=True)
class Ends:
    scores: Tensor  # [2, N]
    likeness: float = 1.0
    """The cosine between the two pictures. Unlike pictures seldom show one and the same step."""
    pictured: int | None = None
    """With no goal, the step that the start shows."""

    @property
    def same_step_penalty(self) -> float:
        return SAME_STEP_PENALTY * max(0.0, SAME_STEP_COSINE - self.likeness)


@dataclass(frozen=True)
class StepStates:
    """The sentences that hold before and after each step. There may be none."""

    before: list[list[str]]
    after: list[list[str]]

    @classmethod
    def of(cls, procedure: Procedure) -> StepStates:
        after = [[state] for state in procedure.states] or [[] for _ in procedure.steps]
        return cls([[], *after[:-1]], after)


def to_the_end(pictured: Tensor) -> Ends:
    """With no goal. The pictured step may be under way or finished, so its score also goes to the next step."""
    start = torch.cat([pictured[:1], torch.logaddexp(pictured[1:], pictured[:-1] - NEXT_STEP_HANDICAP)])
    goal = torch.full_like(start, IMPOSSIBLE / 10)
    goal[-1] = 0
    return Ends(torch.stack([start, goal]), pictured=int(pictured.argmax()))


def listed_plan(
    procedure: Procedure, states: StepStates, ends: Ends, ranked: Ranked, between: list[Description], query: Query
) -> Plan:
    """It has no descriptions of its start and goal yet."""
    names, ((path, probability), *others) = procedure.steps, ranked.paths
    return Plan(
        NamedTask(procedure.id, procedure.name, 1.0),
        [
            PlannedStep(at, names[at], chance, states.before[at], states.after[at])
            for at, chance in zip(path, ranked.step_probabilities, strict=True)
        ],
        probability,
        [],
        [],
        between,
        [Alternative([NamedStep(at, names[at]) for at in other], chance) for other, chance in others],
        query.start,
        query.goal,
        procedure.source,
        recipe=procedure,
        goal_text=query.goal_text,
        pictured_step=None if ends.pictured is None else NamedStep(ends.pictured, names[ends.pictured]),
    )


def best_stretches(ends: Ends, horizon: int | None, restrictions: Restrictions) -> Ranked:
    """The likeliest pairs of a first and a last step, with every allowed step between them."""
    behind = max(restrictions.done, default=-1) + 1
    kept = _allowed(range(behind, ends.scores.shape[1]), restrictions)
    # The score of a finished or forbidden step is added to that of the nearest step that is left.
    start = torch.stack([part.logsumexp(0) for part in ends.scores[0].tensor_split(kept + 1)[:-1]])
    goal = torch.stack([part.logsumexp(0) for part in ends.scores[1].tensor_split(kept)[1:]])
    places = torch.arange(len(kept))
    lengths = places - places[:, None] + 1  # [first, last]
    possible = lengths > 0 if horizon is None else lengths == horizon
    if not possible.any():
        raise nothing_fits()
    scores = start[:, None] + goal - (lengths == 1) * (0 if behind else ends.same_step_penalty)
    chances = scores.masked_fill(~possible, IMPOSSIBLE).flatten().softmax(0).view_as(lengths)
    order = chances.flatten().argsort(descending=True, stable=True)[: 1 + ALTERNATIVES].tolist()
    best = [pair for at in order if chances[pair := divmod(at, len(kept))] > 0]
    first, last = best[0]
    inside = [min(1.0, float(chances[: place + 1, place:].sum())) for place in range(first, last + 1)]
    return Ranked([(kept[first : last + 1].tolist(), float(chances[first, last])) for first, last in best], inside)


def best_chains(ends: Ends, horizon: int | None, restrictions: Restrictions) -> Ranked:
    """Each skill is used once. Its score moves from the start's to the goal's along the chain."""
    kept = _allowed([at for at in range(ends.scores.shape[1]) if at not in restrictions.done], restrictions)
    start, goal = ends.scores[:, kept]
    horizon = horizon or _chain_length(start, goal, ends.same_step_penalty)
    if horizon > len(kept):
        raise nothing_fits()
    emissions = start.lerp(goal, torch.linspace(0, 1, horizon)[:, None]) if horizon > 1 else (start + goal)[None]
    once = torch.ones(len(kept), dtype=torch.long)
    return ranked_paths(emissions, IMPOSSIBLE * torch.eye(len(kept)), 1 + ALTERNATIVES, once).renumbered(kept.tolist())


def _chain_length(start: Tensor, goal: Tensor, same_step_penalty: float) -> int:
    """Count the skills that resemble either picture.

    The threshold is halfway between a poor score (the lower quartile) and the best score of the weaker picture.
    """
    pairs = start[:, None] + goal - torch.eye(len(start)) * same_step_penalty
    first, last = divmod(int(pairs.argmax()), len(start))
    support = torch.maximum(start, goal)
    threshold = (support.quantile(0.25) + torch.minimum(start.max(), goal.max())) / 2
    return 1 if first == last else max(2, int((support >= threshold).sum()))


def _allowed(left: range | list[int], restrictions: Restrictions) -> Tensor:
    if not left:
        raise NothingLeft()
    if not (kept := [step for step in left if step not in restrictions.forbidden]):
        raise nothing_fits()
    return torch.tensor(kept)
