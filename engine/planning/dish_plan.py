"""A plan through one recipe of a library: every step from the start's state to the goal's."""

import re
from dataclasses import replace

import torch
from torch import Tensor

from engine.errors import InputError
from engine.planning import tuning
from engine.planning.choosing import naming
from engine.planning.library import Library
from engine.planning.query import Query
from engine.planning.restrictions import Restrictions
from engine.planning.result import Description, Plan
from engine.planning.stages import StageMap
from engine.planning.stretches import Ends, StepStates, best_stretches, listed_plan, to_the_end
from engine.planning.words import action_stems

_COOKING = re.compile(
    r"\b(bake|blanch|boil|braise|broil|brown|cook|fry|grill|heat|microwave|poach|roast|saut[eé]|sear|simmer|smoke|"
    r"steam|stew|toast)\b|\bon (low|medium|high)\b",
    re.I,
)


def plan_dish(
    library: Library, number: int, query: Query, horizon: int | None, restrictions: Restrictions, stages: StageMap
) -> Plan:
    dish, states = library.procedures[number], library.states_of(number)
    ends = _ends(library, number, query, stages)
    if restrictions.forbidden:
        for step in best_stretches(ends, None, replace(restrictions, forbidden=frozenset())).best:
            if step in restrictions.forbidden and _COOKING.search(dish.steps[step]):
                raise InputError(f"No plan fits: {dish.name} is not cooked without the step {dish.steps[step]!r}.")
    ranked = best_stretches(ends, horizon, restrictions)
    likeness = (states @ query.pictures.mean(0)).tolist()
    between = [Description(dish.states[step], round(likeness[step], 4)) for step in ranked.best[:-1]]
    return listed_plan(dish, StepStates.of(dish), ends, ranked, between, query)


def _ends(library: Library, number: int, query: Query, stages: StageMap) -> Ends:
    """People mostly ask from the beginning to the finished dish, and a needless step harms less than a missing one."""
    states = library.states_of(number)
    scores = tuning.DISH_INVERSE_TEMPERATURE * (
        query.pictures @ states.T + tuning.STAGE_MAP_WEIGHT * stages.scores(query.pictures, states)
    ) + tuning.PROGRESS_WEIGHT * stages.position_scores(query.pictures, len(states))
    if not (query.has_goal_picture or query.goal_text):
        return to_the_end(scores[0])
    lateness = torch.linspace(0, 1, len(states))
    start = scores[0] - tuning.EARLY_START_BIAS * lateness
    if query.goal_text:
        return Ends(torch.stack([start, _goal_in_words(library, number, query)]))
    goal = scores[1] + tuning.LATE_GOAL_BIAS * lateness
    return Ends(torch.stack([start, goal]), float(query.pictures[0] @ query.pictures[1]))


def _goal_in_words(library: Library, number: int, query: Query) -> Tensor:
    """Words that name the dish mean its last step."""
    assert query.goal_text and query.goal_words is not None
    scores = library.states_of(number) @ query.goal_words
    named = naming(library.procedures[number], action_stems(query.goal_text))
    scores[-1] = torch.maximum(scores[-1], library.titles[number] @ query.goal_words) + named
    return tuning.INVERSE_TEMPERATURE * scores
