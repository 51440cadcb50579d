"""Fit the bonus of each kind of cue by maximum likelihood, on recipes that the network has not learned from."""

from collections import defaultdict
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine.data.recipes.actions import LabelledActions, decisions
from engine.recipes.states.tracker.cues import cues
from engine.recipes.states.tracker.network import TrackerNetwork
from engine.recipes.states.tracker.reading import Reading
from engine.training.tracker.lessons import lesson

PRIOR_DEVIATION = 3.0
"""Of a Gaussian prior on each bonus, in nats, which keeps a cue that is seldom seen from growing without bound."""


def fit_cues(network: TrackerNetwork, tokenizer: Tokenizer, recipes: Sequence[LabelledActions]) -> dict[str, float]:
    values, logits, labels = network.config.tags, defaultdict(list), []
    suggested: dict[tuple[str, str], list[list[bool]]] = defaultdict(list)
    for example in recipes:
        taught = lesson(example, example.recipe, tokenizer, network.config)
        with torch.no_grad():
            rows, _ = network(network.read(taught.windows), taught.decisions)
            for tag, scores in network.given(rows, taught.decisions, taught.targets)[1].items():
                logits[tag].append(scores)
        labels.append(taught.tags)
        for decision in decisions(example, Reading(example.recipe)):
            for name, tag, named in cues(decision.kitchen, decision.action):
                suggested[name, tag].append([value in named for value in values[tag]])
    marks = {cue: torch.tensor(found).float() for cue, found in suggested.items()}
    bonuses = torch.zeros(len(marks), requires_grad=True)
    optimizer = torch.optim.LBFGS([bonuses], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = (bonuses / PRIOR_DEVIATION).square().sum() / 2
        for tag, true in zip(values, torch.cat(labels).unbind(1), strict=True):
            added = sum(bonus * marks[cue] for bonus, cue in zip(bonuses, marks, strict=True) if cue[1] == tag)
            total = total + cross_entropy(torch.cat(logits[tag]) + added, true, reduction="sum")
        total.backward()
        return total

    optimizer.step(loss)
    return {name: round(bonus, 2) for (name, _), bonus in zip(marks, bonuses.tolist(), strict=True)}
