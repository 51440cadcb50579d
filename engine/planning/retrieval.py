"""The state descriptions nearest to an observation or to a predicted state: a plan's evidence."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.planning.model import Evidence, PlanningModel
from engine.planning.network import AFTER, BEFORE
from engine.planning.result import DESCRIPTIONS, Description


def top_distinct(
    texts: Sequence[str], scores: Tensor, count: int = DESCRIPTIONS, chosen_by: Tensor | None = None
) -> list[Description]:
    found: dict[str, Description] = {}
    for index in (scores if chosen_by is None else chosen_by).argsort(descending=True, stable=True).tolist():
        text = texts[index]
        found.setdefault(text.casefold().rstrip(" ."), Description(text, round(float(scores[index]), 4)))
        if len(found) == count:
            break
    return sorted(found.values(), key=lambda description: -description.score)


def end_states(
    model: PlanningModel, features: Tensor, evidence: Evidence, task_probabilities: Tensor
) -> list[list[Description]]:
    """The start's likeliest before-sentences and the goal's likeliest after-sentences, given the likely tasks."""
    if model.config.trained_on == "sentences":
        observed, sentences, inverse_temperature = features, model.network.embeddings, model.weights.probe
    else:
        observed, sentences = (
            normalize(evidence.encoded.states[0], dim=-1),
            normalize(evidence.encoded.sentences, dim=-1),
        )
        inverse_temperature = model.network.log_scale.exp()
    lean = task_probabilities.clamp_min(1e-12).log()[model.vocabulary.task_of, None] / inverse_temperature
    steps, found = model.vocabulary.steps, []
    before, after = [text for step in steps for text in step.before], [text for step in steps for text in step.after]
    for texts, side, state in ((before, BEFORE, observed[0]), (after, AFTER, observed[1])):
        scores = sentences[:, side] @ state
        found.append(top_distinct(texts, scores.flatten(), chosen_by=(scores + lean).flatten()))
    return found


def mid_states(model: PlanningModel, evidence: Evidence, path: list[int], predicted: Tensor) -> list[Description]:
    """For each two steps in a row: the first's after-sentence or the second's before-sentence that fits best."""
    steps, sentences, found = model.vocabulary.steps, evidence.encoded.sentences, []
    for (done, coming), state in zip(pairwise(path), predicted, strict=True):
        candidates = torch.cat([sentences[done, AFTER], sentences[coming, BEFORE]])
        scores = torch.cosine_similarity(candidates, state[None])
        found += top_distinct(steps[done].after + steps[coming].before, scores, 1)
    return found
