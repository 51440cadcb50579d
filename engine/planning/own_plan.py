"""A plan over the user's own steps. It needs no training."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.backbones.encoder import Encoder
from engine.planning import tuning
from engine.planning.options import PlanOptions
from engine.planning.procedure import Procedure
from engine.planning.query import Query
from engine.planning.restrictions import Restrictions
from engine.planning.result import Alternative, Description, NamedStep, NamedTask, Plan, PlannedStep
from engine.planning.retrieval import top_distinct
from engine.planning.stages import StageMap
from engine.planning.stretches import Ends, best_chains, best_stretches, to_the_end


@dataclass(frozen=True)
class StepStates:
    """The sentences that hold before and after each step."""

    before: list[list[str]]
    after: list[list[str]]

    def embed(self, encoder: Encoder) -> Tensor:
        """[2, N, D]."""
        sides = (self.before, self.after)
        encoder.encode_texts([text for side in sides for texts in side for text in texts])  # One batch, remembered.
        return torch.stack([normalize(torch.stack([encoder.encode_texts(t).mean(0) for t in side])) for side in sides])


def step_scores(pictures: Tensor, texts: Tensor, stages: StageMap | None, states: Tensor | None = None) -> Tensor:
    """[pictures, N], from the steps' ``texts`` [N, D] and their ``states`` [2, N, D] before and after."""
    scores = pictures @ texts.T
    if states is not None:
        scores = scores.lerp(torch.einsum("sd,snd->sn", pictures, states[: len(pictures)]), tuning.STATE_SHARE)
    if stages is not None:
        scores = scores + tuning.STAGE_MAP_WEIGHT * stages.scores(pictures, texts)
    return tuning.INVERSE_TEMPERATURE * scores


def plan_own(
    own: Procedure,
    states: StepStates | None,
    query: Query,
    options: PlanOptions,
    restrictions: Restrictions,
    encoder: Encoder,
    stages: StageMap | None,
) -> Plan:
    names, texts, pictures = own.steps, encoder.encode_texts(own.steps), normalize(query.pictures, dim=-1)
    scores = step_scores(pictures, texts, stages, states.embed(encoder) if states else None)
    if query.has_goal_picture:
        ends = Ends(scores, float(pictures[0] @ pictures[1]))
    elif query.goal_words is not None:
        ends = Ends(torch.stack([scores[0], tuning.INVERSE_TEMPERATURE * texts @ query.goal_words]))
    else:
        ends = to_the_end(scores[0])
    ranked = (best_stretches if options.ordered else best_chains)(ends, options.horizon, restrictions)
    (path, probability), *others = ranked.paths
    unknown: list[list[str]] = [[] for _ in names]
    before, after = (states.before, states.after) if states else (unknown, unknown)

    def nearest(sentences: list[list[str]], state: Tensor) -> list[Description]:
        candidates = [text for each in sentences for text in each] or list(names)
        return top_distinct(candidates, encoder.encode_texts(candidates) @ state)

    def between(done: int, coming: int) -> Description:
        if states:
            return nearest([after[done], before[coming]], pictures.mean(0))[0]
        return Description(f"Done: {names[done]}", round(float(texts[done] @ pictures.mean(0)), 4))

    goal = pictures[1] if query.has_goal_picture else query.goal_words
    likeness = (pictures @ texts.T).amax(1)
    unlike = [side for (side, _, _), best in zip(query.sides(), likeness, strict=True) if best < tuning.OWN_STEP_COSINE]
    return Plan(
        NamedTask(own.id, own.name, 1.0),
        [
            PlannedStep(at, names[at], chance, before[at], after[at])
            for at, chance in zip(path, ranked.step_probabilities, strict=True)
        ],
        probability,
        nearest(before, pictures[0]),
        [] if goal is None else nearest(after, goal),
        [between(*pair) for pair in pairwise(path)],
        [Alternative([NamedStep(at, names[at]) for at in other], chance) for other, chance in others],
        query.start,
        query.goal,
        own.source,
        doubt=unlike[0] if unlike else None,
        recipe=own,
    )
