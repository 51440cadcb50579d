"""A plan over the user's own steps. It needs no training."""

from dataclasses import replace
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
from engine.planning.result import Description, Plan
from engine.planning.retrieval import top_distinct
from engine.planning.stages import StageMap
from engine.planning.stretches import Ends, StepStates, best_chains, best_stretches, listed_plan, to_the_end


def own_ends(query: Query, texts: Tensor, states: Tensor | None, stages: StageMap | None, ordered: bool) -> Ends:
    """``texts`` [N, D] embeds the steps, and ``states`` [N, D] what is seen around each."""
    pictures, seen = query.pictures, texts if states is None else texts.lerp(states, tuning.STATE_SHARE)
    scores = pictures @ seen.T
    if stages is not None:
        scores = scores + tuning.STAGE_MAP_WEIGHT * stages.scores(pictures, texts)
    scores = tuning.INVERSE_TEMPERATURE * scores
    if stages is not None and ordered:
        scores = scores + tuning.PROGRESS_WEIGHT * stages.position_scores(pictures, len(texts))
    if query.has_goal_picture:
        return Ends(scores, float(pictures[0] @ pictures[1]))
    if query.goal_words is not None:
        return Ends(torch.stack([scores[0], tuning.INVERSE_TEMPERATURE * seen @ query.goal_words]))
    return to_the_end(scores[0])


def plan_own(
    own: Procedure,
    states: StepStates,
    query: Query,
    options: PlanOptions,
    restrictions: Restrictions,
    encoder: Encoder,
    stages: StageMap | None,
) -> Plan:
    query, texts = replace(query, pictures=normalize(query.pictures, dim=-1)), encoder.encode_texts(own.steps)
    ends = own_ends(query, texts, _embed(states.after, encoder), stages, options.ordered)
    ranked = (best_stretches if options.ordered else best_chains)(ends, options.horizon, restrictions)

    def nearest(sentences: list[list[str]], state: Tensor) -> list[Description]:
        candidates = [text for each in sentences for text in each] or list(own.steps)
        return top_distinct(candidates, encoder.encode_texts(candidates) @ state)

    def between(done: int, coming: int) -> Description:
        middle = query.pictures.mean(0)
        if states.after[done]:
            return nearest([states.after[done], states.before[coming] if coming == done + 1 else []], middle)[0]
        return Description(f"Done: {own.steps[done]}", round(float(texts[done] @ middle), 4))

    likeness = (query.pictures @ texts.T).amax(1)
    unlike = [
        side
        for (side, seen, _), best in zip(query.sides(), likeness, strict=True)
        if best < tuning.OWN_STEP_COSINE or seen.is_blank
    ]
    return replace(
        listed_plan(own, states, ends, ranked, [between(*pair) for pair in pairwise(ranked.best)], query),
        start_states=nearest(states.before, query.pictures[0]),
        goal_states=nearest(states.after, query.pictures[1]) if query.has_goal_picture else [],
        doubt=unlike[0] if unlike else None,
    )


def _embed(sentences: list[list[str]], encoder: Encoder) -> Tensor | None:
    """[N, D]: the mean of each step's sentences."""
    if not all(sentences):
        return None
    rows = encoder.encode_texts([text for each in sentences for text in each])
    return normalize(torch.stack([part.mean(0) for part in rows.split(list(map(len, sentences)))]))
