"""Time one epoch of the default planner, from loading to saving, on COIN's vocabulary with random features."""

import json
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import tyro

from engine.checkpoint import METRICS
from engine.data.planning.folder import TABLE, feature_file, write_features
from engine.data.planning.state_sentences import shipped_tasks
from engine.data.planning.step_table import AnnotatedVideo, Segment, write_step_table
from engine.training.planner.options import PlannerOptions
from engine.training.planner.train import train_planner
from engine.training.run import Run

STEPS_PER_VIDEO, SECONDS_PER_STEP, WIDTH = 5, 4, 512


def write_data(folder: Path, windows: int) -> None:
    """Enough training videos for so many windows of three steps, and one validation video a task."""
    tasks, random = [task for task in shipped_tasks() if task.id.startswith("coin/")], np.random.default_rng(0)
    videos = []
    for number in range(len(tasks) + windows // (STEPS_PER_VIDEO - 2)):
        task = tasks[number % len(tasks)]
        order = np.sort(random.integers(len(task.steps), size=STEPS_PER_VIDEO))
        segments = tuple(
            Segment(task.steps[step].label, at * SECONDS_PER_STEP, (at + 1) * SECONDS_PER_STEP)
            for at, step in enumerate(order)
        )
        videos.append(AnnotatedVideo(f"v{number}", task.id, "val" if number < len(tasks) else "train", segments))
        rows = random.standard_normal((STEPS_PER_VIDEO * SECONDS_PER_STEP, WIDTH), np.float32)
        write_features(feature_file(folder, videos[-1].id), rows, "random")
    write_step_table(folder / TABLE, videos)


def main(windows: tuple[int, ...] = (3625, 14500)) -> None:
    for size in windows:
        with tempfile.TemporaryDirectory() as scratch:
            data, out = Path(scratch, "data"), Path(scratch, "out")
            write_data(data, size)
            began = time.process_time()
            train_planner(PlannerOptions(data, epochs=1), Run(out))
            seconds, trained = time.process_time() - began, json.loads((out / METRICS).read_text())["training_windows"]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{size} windows at T=3, {trained} in all: {seconds:.0f} CPU seconds, peak {peak:.1f} GB")


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
