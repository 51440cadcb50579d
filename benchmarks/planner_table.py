"""Train whatever is missing under RUNS, then print the planning tables of docs/results.md."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tyro

from engine.checkpoint import CONFIG
from engine.command import run
from engine.data.planning.folder import PlannerData
from engine.evaluation.plans.windows import evaluate_planners
from engine.training.planner.options import PlannerOptions
from engine.training.planner.train import train_planner
from engine.training.run import Run

SHORT = {"preset": "paper", "horizon": 3, "epochs": 100}


@dataclass(frozen=True)
class Row:
    title: str
    run: str
    horizons: tuple[int, ...]
    seeds: int = 1
    training: dict[str, Any] = field(default_factory=dict)
    scoring: dict[str, Any] = field(default_factory=dict)


ROWS = [
    Row("Random", "default", (3, 4), scoring={"baseline": "random"}),
    Row("No pixels", "default", (3, 4), scoring={"baseline": "blind"}),
    Row("Retrieval", "default", (3, 4), scoring={"baseline": "retrieval"}),
    Row("Paper preset", "paper-3", (3,), 3, {"preset": "paper", "horizon": 3}),
    Row("Paper preset", "paper-4", (4,), 3, {"preset": "paper", "horizon": 4}),
    Row("Default", "default", (3, 4, 5, 6), 5),
    Row("Default, `--no-jitter`", "no-jitter", (3, 4), 5, {"jitter": False}),
    Row("Paper preset, 100 epochs", "short", (3,), 1, SHORT),
    Row("`--no-alignment`", "no-alignment", (3,), 1, SHORT | {"alignment": False}),
    Row("`--no-mid-states`", "no-mid-states", (3,), 1, SHORT | {"mid_states": False}),
    Row("Both of those", "neither", (3,), 1, SHORT | {"alignment": False, "mid_states": False}),
    Row("`--decoders 1`", "one-decoder", (3,), 1, SHORT | {"decoders": 1}),
    Row("`--memory descriptions`", "description-memory", (3,), 1, SHORT | {"memory": "descriptions"}),
    Row("`--memory random`", "random-memory", (3,), 1, SHORT | {"memory": "random"}),
    Row("`--no-viterbi`", "short", (3,), 1, SHORT, {"viterbi": False}),
    Row("`--probabilistic`", "probabilistic", (3,), 1, SHORT | {"probabilistic": True}),
]
SPREAD = ("kl", "nll", "mode_precision", "mode_recall")


def main(data: Path, runs: Path, only: tuple[str, ...] = ()) -> None:
    """
    Args:
        data: A planner data folder.
        runs: Where the checkpoints are kept.
        only: The runs to include, such as default or paper-3. Without it, all of them.
    """
    folder = PlannerData.open(data)
    print("| Model | T | Seeds | SR (95% interval) | mAcc | mIoU |\n|---|---|---|---|---|---|")
    for row in (row for row in ROWS if row.run in only or not only):
        checkpoints = [runs / f"{row.run}-{seed}" for seed in range(row.seeds)]
        for seed, checkpoint in enumerate(checkpoints):
            if not (checkpoint / CONFIG).exists():
                train_planner(PlannerOptions(data, **row.training), Run(checkpoint, seed))
        for horizon in row.horizons:
            result, _ = evaluate_planners(checkpoints, folder, horizon, **row.scoring)
            low, high = result["intervals"]["sr"]
            cells = f"{result['sr']:.1f} ({low:.1f} to {high:.1f}) | {result['macc']:.1f} | {result['miou']:.1f}"
            print(f"| {row.title} | {horizon} | {row.seeds} | {cells} |", flush=True)
            if "kl" in result:
                print(", ".join(f"{name} {result[name]}" for name in SPREAD))


if __name__ == "__main__":
    run(lambda: tyro.cli(main, description=__doc__))
