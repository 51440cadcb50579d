"""Embed the library of dishes, and fit on real frames how to rank them and how to describe a picture."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from engine.data.embeddings import embed_texts
from engine.data.planning.dishes import shipped_dishes, shipped_facts
from engine.data.planning.pairs import STRANGERS, Pairs
from engine.data.recipes.step_photos import shipped_captions
from engine.files import read_text
from engine.planning.catalogue import Catalogue
from engine.planning.choosing import SIGNS, finalists, picture_logits, shortlist
from engine.planning.cookbook import Cookbook
from engine.planning.facts import FactClassifiers, Facts
from engine.planning.library import Library
from engine.planning.model import PlanningModel
from engine.planning.ranking import Ranker
from engine.training.planner.calibration import fit_familiarity
from engine.training.weighing import fit_weights

STARTING_WEIGHT = 20.0
# Chosen by four-fold cross-validation over videos.
FACT_RIDGE, FACT_INVERSE_TEMPERATURE, RARE_FACT_LOGIT = 0.1, 95.0, -3.0
# Most doubt comes from the calibrated chance, so this only has to catch pictures of something else.
KITCHEN_FRAMES_FLAGGED = 0.02


def add_cookbook(model: PlanningModel, pairs: Pairs) -> None:
    encode = partial(embed_texts, pairs.encoder)
    task_names = {task.id: (task.name,) for task in model.vocabulary.tasks}
    dishes = Library.embed(
        [replace(dish, other_names=dish.other_names + task_names.get(dish.id, ())) for dish in shipped_dishes()], encode
    )
    phrases = encode([fact.phrase for fact in shipped_facts()])
    prompts = encode([f"How to {task.name}" for task in model.vocabulary.tasks])
    model.cookbook = Cookbook(
        dishes, prompts, fit_ranker(Catalogue(model, dishes, prompts), pairs), fit_facts(phrases, pairs)
    )
    known, strangers = torch.cat([model.probe.titles, dishes.titles]), encode(read_text(STRANGERS).splitlines())
    centre, familiar = torch.zeros(known.shape[1]), pairs.frames[pairs.ends()]
    model.familiarity = fit_familiarity(centre, known, strangers, familiar, flagged=KITCHEN_FRAMES_FLAGGED)


def fit_ranker(catalogue: Catalogue, pairs: Pairs) -> Ranker:
    """Maximum likelihood of the right dishes within each shortlist, then a logistic regression for the chances."""
    ends, library, food = pairs.ends(), catalogue.library, catalogue.is_food
    cases = [(pairs.frames[pair], set(pairs.dishes[pair[0]])) for pair in ends]
    weights = torch.full((9,), STARTING_WEIGHT)
    ranker = Ranker(pairs.frames.mean(0), weights.view(3, 3).clone(), torch.zeros(3), torch.zeros(SIGNS))
    hubness = ranker.cosines(library, pairs.frames[:1], food.nonzero()[:, 0])[..., -1].mean(0)

    def are_right(entries: Tensor, names: set[str]) -> Tensor:
        return torch.tensor([catalogue.procedures[entry].name in names for entry in entries.tolist()])

    listed = [shortlist(catalogue, ranker, pictures, food) for pictures, _ in cases]
    cosines = torch.stack([ranker.cosines(library, p, entries) for (p, _), entries in zip(cases, listed, strict=True)])
    right = torch.stack([are_right(entries, names) for (_, names), entries in zip(cases, listed, strict=True)])
    useful = right.any(1) & (ends[:, 0] != ends[:, 1])
    reachable, wrong = cosines[useful].flatten(2), ~right[useful]
    fit_weights(
        weights,
        weights.tolist(),
        lambda: -(reachable @ weights).log_softmax(-1).masked_fill(wrong, -torch.inf).logsumexp(-1).sum(),
    )
    ranker = replace(ranker, weights=weights.view(3, 3), usual_hubness=hubness)

    signs, outcomes = [], []
    for pictures, names in cases:
        entries = shortlist(catalogue, ranker, pictures, food)
        entries, rows = finalists(catalogue, pictures, entries, picture_logits(catalogue, ranker, pictures, entries))
        signs.append(rows)
        outcomes.append(are_right(entries, names))
    inputs, targets, calibration = torch.cat(signs), torch.cat(outcomes).float(), torch.zeros(SIGNS)
    _minimise([calibration], lambda: _log_loss(inputs @ calibration, targets) + 1e-4 * calibration.square().sum())
    return replace(ranker, calibration=calibration)


def fit_facts(phrases: Tensor, pairs: Pairs) -> Facts:
    """A logistic regression for each fact, shrunk towards the encoder's own embedding of it."""
    facts, written = shipped_facts(), shipped_captions([frame.path for frame in pairs.shown])
    captions = [caption or frame.caption for caption, frame in zip(written, pairs.shown, strict=True)]
    true = torch.tensor([[fact.is_true_of(caption) for fact in facts] for caption in captions]).float()
    mean, zero_shot = pairs.frames.mean(0), FACT_INVERSE_TEMPERATURE * (phrases - phrases.mean(0))
    change, biases = torch.zeros_like(phrases), torch.full((len(facts),), RARE_FACT_LOGIT)

    def loss() -> Tensor:
        penalty = change.square().sum() / 2 + (biases - RARE_FACT_LOGIT).square().sum()
        return _log_loss((pairs.frames - mean) @ (zero_shot + change).T + biases, true) + FACT_RIDGE * penalty

    _minimise([change, biases], loss)
    classifiers = FactClassifiers(zero_shot + change, biases - (zero_shot + change) @ mean)
    return Facts({fact.sentence: fact.facet for fact in facts}, classifiers)


def _log_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, targets, reduction="sum")


def _minimise(parameters: list[Tensor], loss: Callable[[], Tensor]) -> None:
    optimizer = torch.optim.LBFGS([p.requires_grad_() for p in parameters], max_iter=100, line_search_fn="strong_wolfe")

    def evaluate() -> Tensor:
        optimizer.zero_grad()
        (total := loss()).backward()
        return total.detach()

    optimizer.step(evaluate)
    for parameter in parameters:
        parameter.requires_grad_(False)
