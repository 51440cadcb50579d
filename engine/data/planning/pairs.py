"""Real frames with captions, which tie a planner that is trained on sentences to pixels."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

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
"""Names of things and activities that are neither food nor in the shipped vocabulary."""

type Part = Literal["fitting", "held out", "all"]


@dataclass(frozen=True)
class Frame:
    path: Path
    video: int
    dish: str
    """YouCook2's number for it."""
    caption: str
    all_steps: list[str]
    place: int
    """Of its step, in ``all_steps``."""


@dataclass(frozen=True)
class Pairs:
    """P frames. ``tasks`` and ``steps`` mark what each shows, where its dish is in the vocabulary."""

    encoder: Encoder
    shown: list[Frame]
    frames: Tensor  # [P, D]
    captions: Tensor  # [P, D]
    tasks: Tensor  # [P, tasks]
    steps: Tensor  # [P, C]
    dishes: list[list[str]]
    """For each frame, the names of the library's dishes that would be right."""

    @property
    def videos(self) -> Tensor:
        return torch.tensor([frame.video for frame in self.shown])

    def ends(self) -> Tensor:
        """[W, 2]: each frame with itself, and with every later frame of its video."""
        ends = torch.combinations(torch.arange(len(self.shown)), with_replacement=True)
        return ends[self.videos[ends[:, 0]] == self.videos[ends[:, 1]]]


def read_pairs(data: PlannerData, vocabulary: Vocabulary, encoder: Encoder, part: Part) -> Pairs:
    labels, shown = read_json(LABELS), read_pair_frames(data.folder, part)
    tasks = torch.tensor([[task.id in labels["dishes"].get(f.dish, []) for task in vocabulary.tasks] for f in shown])
    steps = torch.zeros(len(shown), len(vocabulary.steps), dtype=torch.bool)
    for row, frame in zip(steps, shown, strict=True):
        for task, names in labels["frames"].get(f"{frame.path.parent.name}/{frame.path.name}", {}).items():
            row[[vocabulary.step_ids[task, name] for name in names if (task, name) in vocabulary.step_ids]] = True
    if not steps.any() or tasks.any(1).all():
        raise InputError(f"{data.folder / PAIRS} needs YouCook2's frames, with dishes in and out of the vocabulary.")
    frames = embed_photos(encoder, [frame.path for frame in shown])
    captions = embed_texts(encoder, [frame.caption for frame in shown])
    return Pairs(encoder, shown, frames, captions, tasks, steps, [labels["library"].get(f.dish, []) for f in shown])


def read_pair_frames(folder: Path, part: Part) -> list[Frame]:
    if not (folder / PAIRS).exists():
        raise InputError(f"{folder} has no {FEATURES} folder. Make one with `python -m engine.prepare`.")
    try:
        frames = [
            _frame(existing_file(path), caption, number, video)
            for number, video in enumerate(read_json_lines(folder / PAIRS))
            for path, caption in zip(video["frames"], video["steps"], strict=True)
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f'Each record of {folder / PAIRS} needs "frames" and their captions as "steps".') from error
    held_out = set(read_json(LABELS)["held_out"])
    return [frame for frame in frames if part == "all" or (frame.path.parent.name in held_out) == (part == "held out")]


def _frame(path: Path, caption: str, number: int, video: dict[str, list[str]]) -> Frame:
    steps = video["all_steps"] if caption in (video.get("all_steps") or []) else video["steps"]
    # A video may have one caption twice. YouCook2's files are named for their step's place.
    places = [at for at, step in enumerate(steps) if step == caption]
    place = next((at for at in places if path.stem.endswith(f"_{at:05}")), places[0])
    return Frame(path, number, str(video.get("dish_id")), caption, steps, place)
