"""A labelled recipe as tensors: every decision in it, made in the kitchen that the labels before it lead to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import pad

from engine.data.recipes.actions import Decision, LabelledActions, decisions
from engine.recipes.recipe import Recipe
from engine.recipes.states.lexicon import find_vessel
from engine.recipes.states.notation import DISCARDED
from engine.recipes.states.tracker.features import rows
from engine.recipes.states.tracker.network import DISCARD, NEW_PLACE, NO_MOVE, TARGETS, Decisions, TrackerConfig
from engine.recipes.states.tracker.reading import Reading
from engine.recipes.states.tracker.search import SHARE_WORDS
from engine.recipes.states.tracker.tensors import TokenisedText

IGNORED = -100
"""The label that PyTorch's cross entropy leaves out."""


@dataclass(frozen=True)
class Lesson:
    windows: list[Tensor]
    decisions: Decisions
    targets: Tensor  # [B]
    shares: Tensor  # [B, R]
    tags: Tensor  # [B, tags]


def lesson(example: LabelledActions, recipe: Recipe, tokenizer: Tokenizer, config: TrackerConfig) -> Lesson:
    """``recipe`` is the example's own, or that without its title or its ingredient list."""
    reading = Reading(recipe)
    text, made = TokenisedText(reading, tokenizer, config.positions), list(decisions(example, reading))
    inputs = text.decisions([rows(decision.kitchen, decision.action, decision.repeat) for decision in made])
    shares = torch.full(inputs.kinds.shape, IGNORED)
    for at, decision in enumerate(made):
        if move := decision.move:
            taken = {(source.name, source.place): source.share for source in move.sources}
            words = [taken.get((source.name, source.place)) for source in decision.kitchen.sources]
            words += [move.supplies.get(index) for index in range(len(reading.supplies))]
            shares[at, 1 : len(words) + 1] = torch.tensor([SHARE_WORDS.index(word) for word in words])
    targets = torch.tensor([_target(decision) for decision in made])
    return Lesson(text.windows, inputs, targets, shares, torch.tensor([_tags(decision, config) for decision in made]))


def _target(decision: Decision) -> int:
    move, places = decision.move, decision.kitchen.places
    if move is None or move.place == DISCARDED:
        return NO_MOVE if move is None else DISCARD
    return TARGETS + 1 + places.index(move.place) if move.place in places else NEW_PLACE


def _tags(decision: Decision, config: TrackerConfig) -> list[int]:
    if (move := decision.move) is None:
        return [IGNORED] * len(config.tags)
    vessel = find_vessel(move.place) if _target(decision) == NEW_PLACE else None
    said: dict[str, Any] = vars(move) | {
        "vessel": vessel.name if vessel else None,
        "again": "again" if decision.again else "",
    }
    return [IGNORED if said[name] is None else values.index(said[name]) for name, values in config.tags.items()]


def together(lessons: Sequence[Lesson], device: torch.device) -> Lesson:
    """Pad and stack the lessons into one batch. Their texts are joined, so each one's spans are shifted."""
    width = max(each.shares.shape[1] for each in lessons)

    def stacked(tensors: list[Tensor], padding: int) -> Tensor:
        padded = [pad(t, (0, 0) * (t.dim() - 2) + (0, width - t.shape[1]), value=padding) for t in tensors]
        return torch.cat(padded).to(device)

    spans, offset = [], 0
    for each in lessons:
        spans.append(each.decisions.spans + offset)
        offset += sum(map(len, each.windows))
    inputs = Decisions(
        stacked([each.decisions.kinds for each in lessons], -1),
        stacked([each.decisions.places for each in lessons], -1),
        stacked([each.decisions.features for each in lessons], 0),
        stacked(spans, 0),
    )
    return Lesson(
        [window for each in lessons for window in each.windows],
        inputs,
        torch.cat([each.targets for each in lessons]).to(device),
        stacked([each.shares for each in lessons], IGNORED),
        torch.cat([each.tags for each in lessons]).to(device),
    )
