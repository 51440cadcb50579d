"""Score checkpoints on held-out data."""

import json as json_format
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

import tyro

from engine.command import run
from engine.errors import InputError
lazy from engine.recipes.recipe import Recipe
lazy from engine.recipes.states.ledger import StepState
lazy from engine.recipes.writers import load_writer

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
    from engine.data.planning.folder import PlannerData
    from engine.evaluation.plans.windows import evaluate_planners, usual_horizons, write_predictions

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
            With pizzacommonsense_val.jsonl in it, what each step produces is scored against that.
        checkpoint: Any writer, such as `language-model` or a checkpoint. Without it, the shipped tracker.
        json: Print one JSON object.
        text_alone: Score the baseline that only looks for names in each step's text.
        limit: Score only the first so many recipes.
    """
    from engine.data.recipes.people import PIZZA_VALIDATION, read_pizza
    from engine.data.recipes.records import read_labelled
    from engine.evaluation.states import ledgers, products

    pizzas = read_pizza(data / PIZZA_VALIDATION)[:limit] if (data / PIZZA_VALIDATION).is_file() else None
    recipes = [] if pizzas else [recipe for recipe in read_labelled(data) if recipe.split == split][:limit]
    describe = ledgers.text_alone if text_alone else _describer(checkpoint)
    result = products.evaluate_products(describe, pizzas) if pizzas else ledgers.evaluate_writer(describe, recipes)
    writer = "text alone" if text_alone else checkpoint or "builtin"
    _report(result | {"split": "val" if pizzas else split, "writer": writer}, json)


def tracker(
    data: tuple[Path, ...] = (), checkpoint: str | None = None, split: Split = "test", json: bool = False
) -> None:
    """How often a writer's foods, vessel, mixture, form and doneness are those of the labelled actions, in percent.

    Args:
        data: JSON Lines files of recipes, or folders of them, with labelled actions. Without it, our own recipes.
        checkpoint: Any writer. Without it, the shipped tracker.
        json: Print one JSON object.
    """
    from engine.data.recipes.actions import own_labelled_actions, read_labelled_actions
    from engine.evaluation.states.actions import evaluate_actions

    labelled = read_labelled_actions(data) if data else own_labelled_actions()
    recipes = [each for each in labelled if each.split == split]
    _report(evaluate_actions(_describer(checkpoint), recipes) | {"split": split}, json)


def foods(data: Path, checkpoint: str | None = None, limit: int | None = None, json: bool = False) -> None:
    """How often the pictured vessel holds exactly the foods that people's flow graphs put together, and how quickly.

    Args:
        data: A JSON Lines file of recipes whose sentences each have `text` and `together`.
        checkpoint: Any writer. Without it, the shipped tracker.
        limit: Score only the first so many recipes.
        json: Print one JSON object.
    """
    from engine.evaluation.states.foods import evaluate_foods, read_flow_recipes

    _report(evaluate_foods(_describer(checkpoint), read_flow_recipes(data)[:limit]), json)


def captions(data: Path, out: Path, checkpoint: str | None = None, json: bool = False) -> None:
    """Write recipes' captions to a file for a judge to mark. Run it again on the marked file to count the verdicts.

    Args:
        data: A JSON Lines file of recipes.
        out: The JSON file. The judge sets each step's `verdict` to "right", or to the kind of error.
        checkpoint: Any writer. Without it, the shipped tracker.
        json: Print one JSON object.
    """
    from engine.evaluation.states.captions import count_verdicts, write_for_judging

    if out.exists():
        _report(count_verdicts(out), json)
    else:
        write_for_judging(_describer(checkpoint), data, out)
        print(f"Have a judge fill in each verdict in {out}, and then repeat this command.")


def _describer(writer: str | None) -> Callable[[Recipe], list[StepState]]:
    loaded = load_writer(writer)
    return lambda recipe: list(loaded.write(recipe))


def pictures(
    data: Path,
    checkpoint: str = "tokens",
    painter: str = "builtin",
    methods: tuple[str, ...] = (),
    split: Split = "test",
    limit: int | None = None,
    judge: str = "google/siglip2-base-patch16-224",
    features: str = "facebook/dinov2-small",
    seed: int = 0,
    out: Path | None = None,
    json: bool = False,
) -> None:
    """Score each way of drawing a step against its real photo (the recipe paper's Tables 2 and 4).

    Args:
        data: Recipes with step photos.
        checkpoint: A tokens checkpoint. Without it, the shipped one.
        painter: The second stage of the two-stage baseline.
        methods: Some of the rows, such as two-stage or step-by-step+caption. Without it, all.
        limit: Draw only so many recipes, taken at random.
        judge: The image-text encoder for similarity, rank and entities. The paper's is a CLIP.
        features: The vision network for FID and consistency.
        out: Keep the pictures in this folder.
        json: Print one JSON object for each method.
    """
    from engine.data.recipes.step_photos import read_photographed
    from engine.evaluation.pictures.step_photos import Judge, Methods
    from engine.recipes.painters import load_painter, painter_folder
    from engine.recipes.painters.tokens import TokenPainter

    recipes = read_photographed(data)
    training = [photo.path for recipe in recipes if recipe.split == "train" for photo in recipe.photos]
    ways = Methods(TokenPainter(checkpoint, painter_folder(checkpoint)), load_painter(painter), training, seed)
    if unknown := set(methods) - set(ways.available()):
        raise InputError(f"There is no method {min(unknown)!r}. Choose from: {', '.join(ways.available())}.")
    asked = [recipe for recipe in recipes if recipe.split == split]
    scorer = Judge(random.Random(seed).sample(asked, len(asked)), limit, judge, features)
    for method in methods or ways.available():
        _report(scorer.score(partial(ways.draw, method), method, out), json)


def matching(
    data: Path, checkpoint: str = "tokens", split: Split = "test", photos: int = 450, json: bool = False
) -> None:
    """How often a step's own photo is in its top five, beside the plain encoder on the step's text, in percent.

    Args:
        data: Recipes with step photos.
        checkpoint: A tokens checkpoint. Without it, the shipped one.
        photos: How many photos each step chooses among.
        json: Print one JSON object.
    """
    from engine.data.recipes.step_photos import read_photographed
    from engine.evaluation.pictures.matching import evaluate_matching
    from engine.recipes.matching import PhotoPlacer
    from engine.recipes.painters import painter_folder

    recipes = read_photographed(data)
    _report(evaluate_matching(PhotoPlacer(painter_folder(checkpoint)), recipes, split, photos), json)


def prompts(data: Path, sentences: tuple[Path, ...] = (), json: bool = False) -> None:
    """Zero-shot step classification of real frames, by kind of prompt (SCHEMA's Table 5), in percent.

    Args:
        data: The folder that `engine.prepare vocabulary` wrote.
        sentences: More files of state sentences to compare. Only steps that they all have are used.
        json: Print one JSON object.
    """
    from engine.data.planning.folder import PlannerData
    from engine.evaluation.plans.prompts import evaluate_prompts

    _report(evaluate_prompts(PlannerData.open(data), sentences), json)


def _report(result: dict[str, Any], json: bool) -> None:
    if json:
        print(json_format.dumps(result), flush=True)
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
    commands |= {"pictures": pictures, "matching": matching, "tracker": tracker, "foods": foods, "captions": captions}
    tyro.extras.subcommand_cli_from_dict(
        commands, prog="python -m engine.evaluate", description=__doc__, args=arguments
    )


if __name__ == "__main__":
    run(main)
