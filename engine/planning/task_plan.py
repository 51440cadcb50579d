"""A plan over the tasks that a model was trained on."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.planning import retrieval
from engine.planning.model import PlanningModel
from engine.planning.options import PlanOptions
from engine.planning.query import Query
from engine.planning.restrictions import NothingLeft, Restrictions
from engine.planning.result import ALTERNATIVES, Alternative, NamedStep, NamedTask, Plan, PlannedStep
from engine.planning.search import Constraints, search


def plan_task(model: PlanningModel, query: Query, options: PlanOptions, allowed: Mapping[int, Restrictions]) -> Plan:
    """``allowed`` has the tasks to choose from, by number."""
    vocabulary, features = model.vocabulary, _features(model, query)
    evidence = model.read(features[None], model.projected_sentences)
    found = search(model, evidence, _constraints(model, query, options, allowed), 1 + ALTERNATIVES)
    (path, probability), *others = found.ranked.paths
    start_states, goal_states = retrieval.end_states(model, features, evidence, found.task_probabilities)

    def named_task(index: int) -> NamedTask:
        return NamedTask(vocabulary.tasks[index].id, vocabulary.tasks[index].name, float(chances[index]))

    steps, chances = vocabulary.steps, found.task_probabilities
    rivals = [task for task in chances.argsort(descending=True).tolist() if task != found.task and chances[task] > 0]
    return Plan(
        named_task(found.task),
        [
            PlannedStep(at, steps[at].name, chance, list(steps[at].before), list(steps[at].after))
            for at, chance in zip(path, found.ranked.step_probabilities, strict=True)
        ],
        probability,
        start_states,
        goal_states if query.has_goal_picture else [],
        retrieval.mid_states(model, evidence, path, found.mid_states),
        [Alternative([NamedStep(at, steps[at].name) for at in other], chance) for other, chance in others],
        query.start,
        query.goal,
        vocabulary.procedures[found.task].source,
        [named_task(task) for task in rivals[:ALTERNATIVES]],
        goal_text=query.goal_text,
    )


def _features(model: PlanningModel, query: Query) -> Tensor:
    """[2, D]. With no goal, the start stands for both ends."""
    goal = query.pictures[-1]
    if query.goal_words is not None:
        goal = model.probe.text_offset + model.probe.text_scale * query.goal_words
    features = torch.stack([query.pictures[0], goal])
    return normalize(features, dim=-1) if model.config.trained_on == "sentences" else features


def _constraints(
    model: PlanningModel, query: Query, options: PlanOptions, allowed: Mapping[int, Restrictions]
) -> Constraints:
    barred: set[int] = set()
    unfinished = set()
    for task, restrictions in allowed.items():
        span, behind = model.vocabulary.spans[task], model.prior.behind(task, restrictions.done)
        barred |= {span.start + step for step in behind | restrictions.forbidden}
        if len(behind) < span.stop - span.start:
            unfinished.add(task)
    if not unfinished:
        raise NothingLeft()
    to_the_end = not query.has_goal_picture
    return Constraints(options.horizon, frozenset(unfinished), frozenset(barred), options.repeats, to_the_end)
