"""The shipped planner against its plain encoder on real pictures: naming tasks, noticing strangers, and own steps."""

from pathlib import Path

import numpy as np
import torch
import tyro
from scipy.stats import mannwhitneyu

from engine import Planner
from engine.data.embeddings import embed_photos, embed_texts
from engine.files import read_json_lines
from engine.planning.own_steps import best_stretches
from engine.planning.search import Constraints, search


def stills(planner: Planner, folder: Path) -> None:
    """Each picture is named for its COIN task, and is both the start and the goal."""
    model, paths = planner.model, sorted(folder.glob("*.jpg"))
    frames = embed_photos(planner.encoder, paths)
    true = [model.vocabulary.find_task(f"coin/{path.stem}") for path in paths]
    found = [search(model, model.read(frame.expand(1, 2, -1)), Constraints()) for frame in frames]
    plain = (frames @ model.matcher.titles.T).argmax(1).tolist()
    for name, guesses in (("Planner", [each.task for each in found]), ("Encoder against task names", plain)):
        wrong = [
            f"{path.stem} as {model.vocabulary.tasks[a].id}"
            for path, a, b in zip(paths, guesses, true, strict=True)
            if a != b
        ]
        print(f"{name}: {len(paths) - len(wrong)} of {len(paths)}. Wrong: {', '.join(wrong)}")
    print(
        f"Mean probability of the named task: {np.mean([float(each.task_probabilities.max()) for each in found]):.2f}"
    )

    familiar, threshold = model.familiarity(frames), model.matcher.familiar_above
    similarity = (frames @ model.network.embeddings.mT).amax(-1).T  # [pictures, C]
    own = torch.tensor(model.vocabulary.task_of) == torch.tensor(true)[:, None]
    strange = similarity.masked_fill(own, -1).amax(1)
    area = mannwhitneyu(familiar, strange).statistic / len(paths) ** 2
    print(
        f"With its task's sentences held out: AUROC {area:.2f}, {int((strange < threshold).sum())} flagged. "
        f"With them: {int((familiar < threshold).sum())} flagged."
    )


def spans(planner: Planner, folder: Path, count: int) -> None:
    """Two frames of a video, and its steps between those of its two neighbours. The length is not given."""
    videos, right = list(read_json_lines(folder / "index.jsonl"))[:count], 0
    for number, video in enumerate(videos):
        before, after = videos[number - 1], videos[(number + 1) % len(videos)]
        paths = [folder / video["frames"][at] for at in [(0, 1), (1, 2), (0, 2)][number % 3]]
        start, goal = (len(before["all_steps"]) + int(path.stem.rpartition("_")[2]) for path in paths)
        texts = embed_texts(planner.encoder, before["all_steps"] + video["all_steps"] + after["all_steps"])
        [(path, _)] = best_stretches(embed_photos(planner.encoder, paths), texts, None, frozenset(), 1).paths
        right += path == list(range(start, goal + 1))
    print(f"Own steps: {right} of {len(videos)} spans exactly right")


def main(coin_stills: Path, youcook2: Path, videos: int = 180) -> None:
    """
    Args:
        coin_stills: Pictures named <COIN task>.jpg.
        youcook2: Holds index.jsonl and its frames.
        videos: How many of its videos the span test uses.
    """
    planner = Planner.load()
    stills(planner, coin_stills)
    spans(planner, youcook2, videos)


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
