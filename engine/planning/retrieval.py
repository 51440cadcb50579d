"""The state descriptions nearest to an observation or to a predicted state: a plan's evidence."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.planning.model import PlanningModel, Reading
from engine.planning.network import AFTER, BEFORE
from engine.planning.result import Description

TOP = 5


def top_distinct(texts: Sequence[str], scores: Tensor, count: int = TOP) -> list[Description]:
    found: dict[str, Description] = {}
    for index in scores.argsort(descending=True, stable=True).tolist():
        found.setdefault(
            texts[index].casefold().rstrip(" ."), Description(texts[index], round(float(scores[index]), 4))
        )
        if len(found) == count:
            break
    return list(found.values())


def end_states(model: PlanningModel, features: Tensor, reading: Reading, within: slice) -> list[list[Description]]:
    """The start's best before-sentences and the goal's best after-sentences, among the steps ``within``."""
    if model.config.trained_on == "sentences":
        observed, sentences = features, model.network.embeddings
    else:
        observed, sentences = normalize(reading.encoded.states[0], dim=-1), normalize(reading.encoded.sentences, dim=-1)
    steps = model.vocabulary.steps[within]
    return [
        top_distinct(
            [text for step in steps for text in step.before], (sentences[within, BEFORE] @ observed[0]).flatten()
        ),
        top_distinct(
            [text for step in steps for text in step.after], (sentences[within, AFTER] @ observed[1]).flatten()
        ),
    ]


def mid_states(model: PlanningModel, reading: Reading, path: list[int], predicted: Tensor) -> list[Description]:
    """Between two steps: of the sentences that the first leaves and the second needs, the nearest to the prediction."""
    steps, sentences, found = model.vocabulary.steps, reading.encoded.sentences, []
    for (done, coming), state in zip(pairwise(path), predicted, strict=True):
        candidates = torch.cat([sentences[done, AFTER], sentences[coming, BEFORE]])
        scores = torch.cosine_similarity(candidates, state[None])
        found += top_distinct(steps[done].after + steps[coming].before, scores, 1)
    return found
