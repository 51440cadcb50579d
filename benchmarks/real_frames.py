"""The shipped planner against its plain encoder on real pictures, through the public API."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any, Literal

import numpy as np
import tyro
from torch import Tensor

from engine import Planner, checkpoint, read_frames
from engine.backbones.memory import RememberingEncoder
from engine.data.planning.dishes import shipped_facts
from engine.data.planning.pairs import LABELS, Frame, read_pair_frames
from engine.data.recipes.step_photos import shipped_captions
from engine.files import read_json, read_text, write_json

FRAME_PAIRS = [(0, 1), (1, 2), (0, 2)]
type Scores = Iterator[dict[str, Any]]
type Measure = Literal["dishes", "words", "own", "stills"]


@dataclass(frozen=True)
class Bench:
    planner: Planner
    videos: list[tuple[Frame, ...]]
    """The first, a middle and the last step of each."""

    def plain(self, paths: list[Path], texts: list[str]) -> Tensor:
        """[paths, texts]: the encoder's own cosines."""
        encoder = self.planner.encoder
        return encoder.encode_images([read_frames(path, [0])[0] for path in paths]) @ encoder.encode_texts(texts).T


def score(measure: str, ours: Any, data: str, plain: Any = None) -> dict[str, Any]:
    row = {"measure": measure, "value": round(100 * float(np.mean(ours)), 1), "unit": "%", "data": data}
    if plain is not None:
        row |= {"baseline": round(100 * float(np.mean(plain)), 1), "baseline_name": "SigLIP alone"}
    return row


def dishes(bench: Bench) -> Scores:
    labels, facts = read_json(LABELS)["library"], {fact.sentence: fact for fact in shipped_facts()}
    cookbook = bench.planner.model.cookbook
    assert cookbook is not None
    rows, true_facts = [], []
    for first, _, last in bench.videos:
        plan, right = bench.planner.plan(first.path, last.path), labels.get(first.dish, [])
        pictures = bench.planner.encoder.encode_images(plan.start.frames + plan.goal.frames)
        plain = cookbook.dishes.procedures[int((cookbook.dishes.titles @ pictures.mean(0)).argmax())]
        offered = any(task.name in right for task in (plan.task, *plan.other_tasks))
        rows.append((plan.task.name in right, plain.name in right, offered, plan.task.probability, plan.unfamiliar))
        for caption, states in zip(
            shipped_captions([first.path, last.path]), (plan.start_states, plan.goal_states), strict=True
        ):
            true_facts += [state.text in facts and facts[state.text].is_true_of(caption or "") for state in states]
    ours, plain_right, among_four, chance, flagged = np.array(rows, float).T
    error = np.abs(np.bincount(np.minimum(5 * chance, 4).astype(int), chance - ours)).sum() / len(rows)
    data = f"{len(rows)} YouCook2 videos, first and last step"
    yield score("Dish named", ours, data, plain_right)
    yield score("Dish among the four offered", among_four, data)
    yield score("Plans flagged", flagged, data)
    yield score("Dish named, where not flagged", ours[flagged == 0], data)
    yield score("Calibration error of the chance", error, data) | {"lower_is_better": True}
    yield score("Descriptions that the frame's caption confirms", true_facts, data)


def words(bench: Bench) -> Scores:
    """The start is a frame of some other dish."""
    goals = tomllib.loads(read_text(Path(__file__).with_name("goals_in_words.toml"))).items()
    right = [
        bench.planner.plan(video[0].path, goal_text=goal).task.name in names
        for video, (goal, names) in zip(bench.videos, goals, strict=False)
    ]
    yield score("Goal in words gives its dish", right, f"{len(right)} model-written phrases")


def own(bench: Bench) -> Scores:
    """For spans, the list is a video's steps between those of its two neighbours, and the length is not given."""
    nexts, spans, videos = [], [], bench.videos
    for number, video in enumerate(videos):
        steps = video[0].all_steps
        plain = bench.plain([frame.path for frame in video], steps).argmax(1).tolist()
        for frame, guess in zip(video, plain, strict=True):
            first = bench.planner.plan(frame.path, steps=steps).steps[0].id
            nexts.append([at - frame.place in (0, 1) for at in (first, guess)])
        before, after = videos[number - 1][0].all_steps, videos[(number + 1) % len(videos)][0].all_steps
        for start, goal in ((video[a], video[b]) for a, b in FRAME_PAIRS):
            listed, true = before + steps + after, (len(before) + start.place, len(before) + goal.place)
            plan = bench.planner.plan(start.path, goal.path, steps=listed)
            cosines = bench.plain([start.path, goal.path], listed)
            pair = divmod(int((cosines[0, :, None] + cosines[1] + 2).triu().argmax()), len(listed))
            spans.append([(plan.steps[0].id, plan.steps[-1].id) == true, pair == true])
    for measure, rows, unit in (
        ("What next starts at the pictured step or the next", nexts, "frames"),
        ("Span of own steps exactly right", spans, "pairs of frames"),
    ):
        ours, plain_right = np.array(rows).T
        yield score(measure, ours, f"{len(rows)} YouCook2 {unit}", plain_right)


def stills(bench: Bench, folder: Path) -> Scores:
    """Each is both start and goal. The baseline chooses among COIN's task names alone."""
    paths, tasks = sorted(folder.glob("*.jpg")), [t for t in bench.planner.model.vocabulary.tasks if "coin/" in t.id]
    guesses = bench.plain(paths, [task.name for task in tasks]).argmax(1)
    ours = [bench.planner.plan(path, path).task.id == f"coin/{path.stem}" for path in paths]
    plain = [tasks[guess].id == f"coin/{path.stem}" for path, guess in zip(paths, guesses, strict=True)]
    yield score("Task named", ours, f"{len(paths)} COIN stills", plain)


def main(
    data: Path,
    coin_stills: Path,
    part: Literal["held out", "fitting"] = "held out",
    only: tuple[Measure, ...] = ("dishes", "words", "own", "stills"),
    save: bool = False,
) -> None:
    """
    Args:
        data: The folder that `engine.prepare vocabulary` wrote.
        coin_stills: Pictures named <COIN task>.jpg.
        part: Which YouCook2 videos. Choose settings on the fitting part only.
        save: Put the scores in the shipped checkpoint's metrics.json.
    """
    planner, scores = Planner.load(), []
    planner.encoder = RememberingEncoder(planner.encoder)
    bench = Bench(planner, list(batched(read_pair_frames(data, part), 3, strict=True)))
    measures = {"dishes": dishes(bench), "words": words(bench), "own": own(bench), "stills": stills(bench, coin_stills)}
    for row in (row for name in only for row in measures[name]):
        print(f"{row['measure']}: {row['value']} (SigLIP alone: {row.get('baseline', '-')}), {row['data']}", flush=True)
        scores.append(row)
    if save:
        metrics = checkpoint.shipped("planner") / checkpoint.METRICS
        write_json(metrics, read_json(metrics) | {"scores": scores})


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
