"""Choose what is being made or done, from pictures or from a goal in words."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.planning import tuning
from engine.planning.catalogue import Catalogue
from engine.planning.procedure import Procedure
from engine.planning.ranking import Ranker
from engine.planning.words import action_stems, overlap

SIGNS = 5


@dataclass(frozen=True)
class Choice:
    """Entries of a catalogue, best first, with the chance that each is right."""

    entries: list[int]
    chances: list[float]
    food: float = 1.0
    """The probability that it is about food at all."""

    @classmethod
    def ranked(cls, entries: Tensor, chances: Tensor, food: float) -> Choice:
        order = chances.argsort(descending=True, stable=True)
        return cls(entries[order].tolist(), chances[order].tolist(), food)


def picture_logits(catalogue: Catalogue, ranker: Ranker, pictures: Tensor, entries: Tensor) -> Tensor:
    logits = ranker.logits(ranker.cosines(catalogue.library, pictures, entries), catalogue.is_food[entries])
    if twins := {at: catalogue.twins[entry] for at, entry in enumerate(entries.tolist()) if entry in catalogue.twins}:
        cosines = ranker.cosines(catalogue.tasks, pictures, torch.tensor(list(twins.values())))
        as_tasks = ranker.logits(cosines, catalogue.is_food[entries[list(twins)]])
        logits[list(twins)] = torch.logaddexp(logits[list(twins)], as_tasks)
    return logits + catalogue.bonus[entries]


def shortlist(catalogue: Catalogue, ranker: Ranker, pictures: Tensor, allowed: Tensor) -> Tensor:
    """The likeliest dishes and the likeliest other tasks among the ``allowed`` [P]."""
    scores = ranker.rough_logits(catalogue.library, pictures) + catalogue.bonus
    dishes, tasks = list(catalogue.twins), list(catalogue.twins.values())
    scores[dishes] = torch.maximum(scores[dishes], ranker.rough_logits(catalogue.tasks, pictures)[tasks])
    groups = ((allowed & catalogue.is_food, tuning.SHORTLIST), (allowed & ~catalogue.is_food, tuning.FINALISTS))
    return torch.cat(
        [scores.masked_fill(~of, -torch.inf).topk(min(most, int(of.sum()))).indices for of, most in groups]
    )


def finalists(catalogue: Catalogue, pictures: Tensor, entries: Tensor, logits: Tensor) -> tuple[Tensor, Tensor]:
    """The best few entries, and [K, SIGNS] signs that each is right.

    The signs are its log probability, how far the likely entries share its wording, how like its name the goal is,
    how alike the two pictures are (one view says less than two), and a constant.
    """
    best = logits.log_softmax(0).topk(min(tuning.FINALISTS, len(entries)))
    wordings = [frozenset().union(*catalogue.procedures[entry].step_stems) for entry in entries[best.indices]]
    agreement = torch.tensor([[overlap(one, other) for other in wordings] for one in wordings]) @ best.values.exp()
    named, ones = catalogue.library.prompts[entries[best.indices]] @ pictures[-1], torch.ones_like(agreement)
    signs = [best.values, agreement, named, ones * (pictures[0] @ pictures[-1]), ones]
    return entries[best.indices], torch.stack(signs, dim=1)


def choose_by_pictures(catalogue: Catalogue, ranker: Ranker, pictures: Tensor, allowed: Tensor) -> Choice:
    """It ranks food alone. The network tells other tasks apart better."""
    entries = shortlist(catalogue, ranker, pictures, allowed)
    logits, is_food = picture_logits(catalogue, ranker, pictures, entries), catalogue.is_food[entries]
    if not is_food.any():
        return Choice([], [], 0.0)
    food = float(logits.softmax(0)[is_food].sum())
    entries, signs = finalists(catalogue, pictures, entries[is_food], logits[is_food])
    return Choice.ranked(entries, food * (signs @ ranker.calibration).sigmoid(), food)


def word_scores(catalogue: Catalogue, text: str, embedding: Tensor) -> Tensor:
    """[P]: how well a goal in words names each entry or describes one of its states. An exact name scores 2."""
    library, wanted = catalogue.library, action_stems(text)
    named = torch.tensor([naming(entry, wanted) for entry in catalogue.procedures])
    described = torch.segment_reduce((library.states @ embedding.half()).float(), "max", lengths=library.lengths)
    return named + torch.maximum(library.titles @ embedding, described - tuning.STATE_NAME_HANDICAP)


def naming(procedure: Procedure, words: frozenset[str]) -> float:
    """How well the words name the procedure, from 0 to 1: their overlap times the share of the name that they have."""
    shares = [overlap(name, words) * len(name & words) / len(name) for name in procedure.name_stems if name & words]
    return max(shares, default=0.0)


def choose_by_words(catalogue: Catalogue, ranker: Ranker, pictures: Tensor, scores: Tensor, allowed: Tensor) -> Choice:
    """Choose by the goal in words. The start picture only breaks near ties."""
    scores = scores.masked_fill(~allowed, -torch.inf)
    best = scores.topk(min(tuning.SHORTLIST, int(allowed.sum())))
    entries = best.indices[best.values >= best.values[0] - tuning.WORDS_MARGIN]
    seen = picture_logits(catalogue, ranker, pictures, entries)
    logits = tuning.WORDS_INVERSE_TEMPERATURE * scores[entries] + tuning.PICTURE_WEIGHT_WITH_WORDS * seen
    chances = (logits + catalogue.bonus[entries]).softmax(0)
    fit = ((scores[entries] - tuning.UNRELATED_WORDS) / (tuning.NAMING_WORDS - tuning.UNRELATED_WORDS)).clamp(0.01, 1)
    return Choice.ranked(entries, chances * fit, float(chances[catalogue.is_food[entries]].sum()))
