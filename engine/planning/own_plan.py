"""A plan over the user's own steps, with its evidence."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.encoder import Encoder
from engine.planning.observation import Observation
from engine.planning.own_steps import FAMILIAR_ABOVE, StageMap, best_chains, best_stretches, end_scores
from engine.planning.result import ALTERNATIVES, OWN_TASK, Alternative, Description, NamedStep, Plan, PlannedStep
from engine.planning.retrieval import top_distinct
from engine.planning.search import Constraints
from engine.planning.vocabulary import Step


@dataclass(frozen=True)
class OwnSteps:
    names: list[str]
    ordered: bool
    described: list[Step] | None
    """The same steps with state sentences, if those were asked for."""


def plan_own(
    own: OwnSteps,
    features: Tensor,
    constraints: Constraints,
    seen: list[Observation],
    encoder: Encoder,
    stages: StageMap | None,
) -> Plan:
    names, texts, features = own.names, encoder.encode_texts(own.names), normalize(features, dim=-1)
    before = [list(step.before) for step in own.described] if own.described else [[] for _ in names]
    after = [list(step.after) for step in own.described] if own.described else [[] for _ in names]
    states = None
    if own.described:
        states = torch.stack(
            [normalize(torch.stack([encoder.encode_texts(each).mean(0) for each in side])) for side in (before, after)]
        )
    decode = best_stretches if own.ordered else best_chains
    ends, likeness = end_scores(features, texts, stages, states), float(features[0] @ features[1])
    if int(ends[0].argmax()) in constraints.barred:
        likeness = 1.0  # The start shows a step that is behind us, so one step may be all that is left.
    found = decode(ends, likeness, constraints.horizon, constraints.barred, 1 + ALTERNATIVES)
    (path, probability), *others = found.paths

    def nearest(candidates: list[str], state: Tensor) -> list[Description]:
        return top_distinct(candidates, encoder.encode_texts(candidates) @ state)

    def between(done: int, coming: int) -> Description:
        if own.described:
            return nearest(after[done] + before[coming], features.mean(0))[0]
        return Description(f"Done: {names[done]}", round(float(texts[done] @ features.mean(0)), 4))

    pictured = features[[bool(observation.frames) for observation in seen]]
    return Plan(
        OWN_TASK,
        [
            PlannedStep(at, names[at], chance, before[at], after[at])
            for at, chance in zip(path, found.step_probabilities, strict=True)
        ],
        probability,
        nearest([text for each in before for text in each] or names, features[0]),
        nearest([text for each in after for text in each] or names, features[1]),
        [between(*pair) for pair in pairwise(path)],
        [Alternative([NamedStep(at, names[at]) for at in other], chance) for other, chance in others],
        [],
        bool(((pictured @ texts.T).amax(1) < FAMILIAR_ABOVE).any()),
        *seen,
    )
