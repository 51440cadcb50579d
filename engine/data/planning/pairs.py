"""Real frames with captions, which tie a planner that is trained on sentences to pixels."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.backbones.encoder import Encoder
from engine.data import ASSETS
from engine.data.embeddings import embed_photos, embed_texts
from engine.data.planning.folder import FEATURES, PlannerData
from engine.data.planning.shipped_data import PAIRS
from engine.errors import InputError
from engine.files import existing_file, read_json, read_json_lines
from engine.planning.vocabulary import Vocabulary

LABELS = ASSETS / "pair_labels.json"
STRANGERS = ASSETS / "strangers.txt"
"""Names of things and tasks outside the shipped vocabulary."""


@dataclass(frozen=True)
class Pairs:
    """P frames. ``tasks`` and ``steps`` mark what each shows, where its dish is in the vocabulary."""

    encoder: Encoder
    frames: Tensor  # [P, D]
    captions: Tensor  # [P, D]
    videos: Tensor  # [P]
    tasks: Tensor  # [P, tasks]
    steps: Tensor  # [P, C]


def read_pairs(data: PlannerData, vocabulary: Vocabulary, encoder: Encoder) -> Pairs:
    if not (data.folder / PAIRS).exists():
        raise InputError(f"{data.folder} has no {FEATURES} folder. Make one with `python -m engine.prepare`.")
    try:
        shown = [
            (number, str(record.get("dish_id")), existing_file(frame), caption)
            for number, record in enumerate(read_json_lines(data.folder / PAIRS))
            for frame, caption in zip(record["frames"], record["steps"], strict=True)
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f'Each record of {data.folder / PAIRS} needs "frames" and their captions as "steps".'
        ) from error
    labels = read_json(LABELS)
    tasks = torch.tensor(
        [[task.id in labels["dishes"].get(dish, []) for task in vocabulary.tasks] for _, dish, _, _ in shown]
    )
    steps = torch.zeros(len(shown), len(vocabulary.steps), dtype=torch.bool)
    for row, (_, _, frame, _) in enumerate(shown):
        for task, names in labels["frames"].get(f"{frame.parent.name}/{frame.name}", {}).items():
            steps[row, [vocabulary.step_ids[task, name] for name in names if (task, name) in vocabulary.step_ids]] = (
                True
            )
    if not steps.any() or tasks.any(1).all():
        raise InputError(f"{data.folder / PAIRS} needs YouCook2's frames, with dishes in and out of the vocabulary.")
    videos, _, frames, captions = zip(*shown, strict=True)
    return Pairs(
        encoder, embed_photos(encoder, frames), embed_texts(encoder, captions), torch.tensor(videos), tasks, steps
    )
