"""The shipped planner against its plain encoder on real pictures: naming tasks, noticing strangers, and own steps."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import tyro
from scipy.stats import mannwhitneyu
from torch import Tensor

from engine import Planner, read_frames
from engine.data.embeddings import embed_texts
from engine.data.planning.folder import PlannerData
from engine.data.planning.pairs import Pairs, read_pairs
from engine.data.planning.shipped_data import PAIRS
from engine.files import read_json_lines
from engine.planning.own_plan import step_scores
from engine.planning.restrictions import UNRESTRICTED
from engine.planning.search import Constraints, search
from engine.planning.stretches import Ends, best_chains, best_stretches
from engine.training.planner.sentences import fit_stages

FRAME_PAIRS = [(0, 1), (1, 2), (0, 2)]
CHOSEN_ON, FOLDS = 180, 5


def encoded(planner: Planner, paths: list[Path]) -> Tensor:
    """Afresh, so that the figures are those of this machine's precision."""
    return planner.encoder.encode_images([read_frames(path, [0])[0] for path in paths])[:, None].expand(-1, 2, -1)


def name_tasks(planner: Planner, label: str, ends: Tensor, true: Tensor) -> None:
    """``true`` is [pairs, tasks]."""
    model = planner.model
    found = [search(model, model.read(pair[None]), Constraints()) for pair in ends]
    right = np.array([bool(tasks[each.task]) for tasks, each in zip(true, found, strict=True)])
    plain = true.gather(1, (ends.mean(1) @ model.probe.titles.T).argmax(1, keepdim=True))
    sure = np.array([float(each.task_probabilities[each.task]) for each in found])
    bins = np.minimum((5 * sure).astype(int), 4)
    error = np.abs(np.bincount(bins, sure - right)).sum() / len(sure)
    print(f"{label}: {right.sum()} of {len(ends)}, and the encoder {int(plain.sum())}.", end=" ")
    print(f"Mean probability {sure.mean():.2f}, calibration error {error:.2f}.")


def notice_strangers(planner: Planner, label: str, ends: Tensor, true: Tensor, others: dict[str, Tensor]) -> None:
    judge = planner.model.familiarity
    assert judge is not None
    familiar = judge.scores(ends)
    held_out = [replace(judge, known=judge.known[~tasks]).scores(pair) for pair, tasks in zip(ends, true, strict=True)]
    print(f"{label}: {(familiar < judge.threshold).float().mean():.0%} flagged.")
    for name, scores in {
        "own task held out": torch.stack(held_out),
        **{k: judge.scores(v) for k, v in others.items()},
    }.items():
        area = mannwhitneyu(familiar, scores).statistic / len(familiar) / len(scores)
        flagged = (scores < judge.threshold).float().mean()
        print(f"  Against {len(scores)} with {name}: AUROC {area:.2f}, {flagged:.0%} flagged")


def spans(planner: Planner, data: Path, pairs: Pairs) -> None:
    """Two frames of a video, and its steps between those of its two neighbours. The length is not given.

    The stage map is fitted again without each fifth of the videos, so none is scored by a map that saw it.
    """
    videos, results = list(read_json_lines(data / PAIRS)), []
    embed_texts(planner.encoder, [step for video in videos for step in video["all_steps"]])
    folds = pairs.videos * FOLDS // len(videos)
    maps = [
        fit_stages(*(part[folds != fold] for part in (pairs.frames, pairs.captions, pairs.videos)))
        for fold in range(FOLDS)
    ]
    for number, video in enumerate(videos):
        before, after = videos[number - 1], videos[(number + 1) % len(videos)]
        texts = embed_texts(planner.encoder, before["all_steps"] + video["all_steps"] + after["all_steps"])
        places = [len(before["all_steps"]) + int(Path(frame).stem.rpartition("_")[2]) for frame in video["frames"]]
        for turn, (start, goal) in enumerate(FRAME_PAIRS):
            frames, true = pairs.frames[pairs.videos == number][[start, goal]], range(places[start], places[goal] + 1)
            ends, likeness = (
                step_scores(frames, texts, maps[number * FOLDS // len(videos)]),
                float(frames[0] @ frames[1]),
            )
            ours, plain, skills = (
                decode(Ends(*scores), None, UNRESTRICTED).best
                for decode, scores in (
                    (best_stretches, (ends, likeness)),
                    (best_stretches, (step_scores(frames, texts, None), 1.0)),
                    (best_chains, (ends, likeness)),
                )
            )
            overlap = len({*skills} & {*true}) / len({*skills} | {*true})
            results.append((number, turn == number % 3, ours == [*true], plain == [*true], overlap))
    table = np.array(results, float)
    for name, rows in (
        ("by turns", table[:, 1] == 1),
        (f"past the first {CHOSEN_ON} videos", table[:, 0] >= CHOSEN_ON),
    ):
        ours_right, plain_right, iou = 100 * table[rows, 2:].mean(0)
        print(
            f"Own steps, {rows.sum()} spans {name}: {ours_right:.1f}, plain {plain_right:.1f}; unordered IoU {iou:.1f}"
        )


def main(coin_stills: Path, data: Path, unrelated: Path) -> None:
    """
    Args:
        coin_stills: Pictures named <COIN task>.jpg.
        data: The folder that `engine.prepare vocabulary` wrote.
        unrelated: Pictures of no procedure at all.
    """
    planner, paths = Planner.load(), sorted(coin_stills.glob("*.jpg"))
    tasks = planner.model.vocabulary.tasks
    stills, strangers = encoded(planner, paths), {"no procedure": encoded(planner, sorted(unrelated.iterdir()))}
    shown = torch.tensor([[task.id == f"coin/{path.stem}" for task in tasks] for path in paths])
    name_tasks(planner, "Stills", stills, shown)
    notice_strangers(planner, "Stills", stills, shown, strangers)

    pairs = read_pairs(PlannerData.open(data), planner.model.vocabulary, planner.encoder)
    rows = torch.arange(len(pairs.frames)).view(-1, 3)[:, FRAME_PAIRS].flatten(0, 1)
    ends, dishes = pairs.frames[rows], pairs.tasks[rows[:, 0]]
    known = dishes.any(1)
    name_tasks(planner, "YouCook2", ends[known], dishes[known])
    notice_strangers(planner, "YouCook2", ends[known], dishes[known], strangers | {"another dish": ends[~known]})
    spans(planner, data, pairs)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
