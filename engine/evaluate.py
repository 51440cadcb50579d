"""Score checkpoints on held-out data."""

import json as json_format
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import tyro

from engine.command import run

Split = Literal["train", "val", "test"]


def planner(
    checkpoint: list[Path],
    data: Path,
    horizon: int | None = None,
    split: Split = "test",
    json: bool = False,
    predictions: Path | None = None,
    viterbi: bool = True,
    baseline: Literal["random", "retrieval", "blind"] | None = None,
    bitwise: bool = False,
) -> None:
    """Success rate, mean accuracy and set IoU, in percent, with 95% intervals over videos.

    Args:
        checkpoint: One checkpoint folder, or several seeds to average.
        data: A planner data folder.
        horizon: The plan length. Without it, each of 3 to 6 that the checkpoint and the data have.
        json: Print one JSON object for each horizon.
        predictions: Write every window's true and predicted steps to this JSON Lines file.
        viterbi: Without it, each position takes the step decoder's likeliest step.
        baseline: Score this in the checkpoint's place. blind sees no pixels.
        bitwise: Add the published code's "mIoU", as bitwise_iou.
    """
    from engine.data.folder import PlannerData
    from engine.evaluation.planner import evaluate_planners, usual_horizons, write_predictions

    folder, records = PlannerData.open(data), []
    for length in usual_horizons(checkpoint, folder, split) if horizon is None else [horizon]:
        result, windows = evaluate_planners(
            checkpoint, folder, length, split, viterbi=viterbi, bitwise=bitwise, baseline=baseline
        )
        records += windows
        _report(result, json)
    if predictions:
        write_predictions(predictions, records)


def illustrator(
    data: Path,
    checkpoint: str | None = None,
    split: Split = "test",
    json: bool = False,
    text_alone: bool = False,
    limit: int | None = None,
) -> None:
    """Entity precision, recall and F1 by location and by state, in percent.

    Args:
        data: A folder with one or more recipes.jsonl, labelled in place or by the shipped corpus.
        checkpoint: An illustrator checkpoint, or a language model to prompt. Without it, the shipped one.
        json: Print one JSON object.
        text_alone: Score the baseline that only looks for names in each step's text.
        limit: Score only the first so many recipes.
    """
    from engine.data.recipes import read_labelled
    from engine.evaluation import states
    from engine.recipes.illustrator import Illustrator

    recipes = [recipe for recipe in read_labelled(data) if recipe.split == split][:limit]
    describe = states.text_alone if text_alone else Illustrator.load(checkpoint).describe
    writer = "text alone" if text_alone else checkpoint or "builtin"
    _report(states.evaluate_writer(describe, recipes) | {"split": split, "writer": writer}, json)


def prompts(data: Path, sentences: tuple[Path, ...] = (), json: bool = False) -> None:
    """Zero-shot step classification of real frames, by kind of prompt (SCHEMA's Table 5), in percent.

    Args:
        data: The folder that `engine.prepare vocabulary` wrote.
        sentences: More files of state sentences to compare. Only steps that they all have are used.
        json: Print one JSON object.
    """
    from engine.data.folder import PlannerData
    from engine.evaluation.prompts import evaluate_prompts

    _report(evaluate_prompts(PlannerData.open(data), sentences), json)


def _report(result: dict[str, Any], json: bool) -> None:
    if json:
        print(json_format.dumps(result))
        return
    intervals = result.get("intervals", {})
    for name, value in result.items():
        if name != "intervals" and value is not None:
            print(
                f"{name:<24}{value}"
                + (f"  ({intervals[name][0]} to {intervals[name][1]})" if name in intervals else "")
            )
    print()


def main(arguments: list[str] | None = None) -> None:
    commands: dict[str, Callable[..., None]] = {"planner": planner, "illustrator": illustrator, "prompts": prompts}
    tyro.extras.subcommand_cli_from_dict(
        commands, prog="python -m engine.evaluate", description=__doc__, args=arguments
    )


if __name__ == "__main__":
    run(main)
