"""Time each feature through Python, the commands, HTTP and the page, at the usual size and at ten times that.

Each line gives wall-clock seconds, then the processor seconds and peak memory of the process that does the work.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import psutil
import tyro
from PIL import Image
from speed_commands import COMMANDS, compare_sheets, time_commands
from speed_inputs import Inputs
from speed_server import serving
from speed_timing import Cost, report
lazy import decord
lazy import torch
lazy from transformers import AutoModel, AutoProcessor

from engine import parse_recipe
from engine.recipes import editing
from engine.recipes.export import export
lazy from engine import Illustrator, Planner
lazy from engine.backbones.encoder import SIGLIP
lazy from engine.backbones.hub import load_pretrained

type Case = Callable[[Inputs], object]
Part = Literal["commands", "http", "page", "memory", "python"]


def python_cases() -> dict[str, Case]:
    planner, illustrator = cache(Planner.load), cache(Illustrator.load)

    def in_process(name: str, inputs: Inputs) -> None:
        module, *arguments = map(str, COMMANDS[name](inputs))
        import_module(f"engine.{module}").main(arguments)

    return {
        "plan from photos": lambda x: planner().plan(*x.photos()),
        "plan from a clip": lambda x: planner().plan(x.folder / "clip.mp4"),
        "plan from own steps": lambda x: planner().plan(*x.photos(), steps=x.own_steps()),
        "parse": lambda x: parse_recipe(x.recipe()),
        "first caption": lambda x: next(illustrator().writer.write(parse_recipe(x.recipe()))),
        "captions": lambda x: illustrator().describe(x.recipe()),
        "redraw": lambda x: editing.redraw(x.sheet, x.step_to_redraw, illustrator().painter),
        "sheet": lambda x: list(illustrator().illustrate(x.recipe(), x.new())),
        "export": lambda x: export(x.sheet, "html"),
        **{name: partial(in_process, name) for name in ("prepare", "train", "evaluate")},
    }


def time_cases(
    part: str, cases: dict[str, Case], sizes: list[Inputs], process: psutil.Process
) -> dict[str, list[Cost]]:
    """The first call of a kind of work is cold: it loads what that work needs."""
    costs = {}
    for name in filter(cases.__contains__, ("plan from photos", "first caption", "redraw")):
        report(f"{part}: {name}, cold", partial(cases[name], sizes[0]), process, once=True)
    for name, case in cases.items():
        costs[name] = [report(f"{part}: {name}, x{inputs.scale}", partial(case, inputs), process) for inputs in sizes]
    return costs


def time_baselines(usual: Inputs, ours: dict[str, list[Cost]]) -> None:
    """Plain float32 transformers: on the two photos of a plan, and in a loop over decord's frames."""
    model, processor = load_pretrained(AutoModel, SIGLIP, dtype=torch.float32), load_pretrained(AutoProcessor, SIGLIP)

    @torch.no_grad()
    def encode(images: list[Any]) -> object:
        return model.get_image_features(**processor(images=images, return_tensors="pt"))

    def photos() -> object:
        return encode([Image.open(photo) for photo in usual.photos()])

    def frames() -> object:
        video = decord.VideoReader(str(usual.folder / "videos" / "take.mp4"))
        return [encode([video[at].asnumpy()]) for at in range(0, len(video), round(video.get_avg_fps()))]

    photos()
    for name, baseline in (("plan from photos", photos), ("prepare", frames)):
        plain, cost = report(f"baseline: {name}", baseline, psutil.Process()), ours[name][0]
        shares = cost.seconds / plain.seconds, cost.cpu_seconds / plain.cpu_seconds
        print("  Statewise takes {:.2f} of that time, and {:.2f} of that processor time.".format(*shares))


def main(
    parts: tuple[Part, ...] = ("commands", "http", "page", "memory", "python"),
    quick: bool = False,
    recipes: Path | None = None,
    frames: Path | None = None,
    against: Path | None = None,
    requests: int = 500,
) -> None:
    """
    Args:
        parts: What to time. With python, the baselines run too.
        quick: Leave out the large sizes and the mixed requests.
        recipes: JSON lines with a title, ingredients and steps. Those of eight steps are used. By default, an example.
        frames: A folder of photos to plan between. By default, the page's examples.
        against: Another checkout of Statewise, whose command draws the same recipes for comparison.
        requests: How many mixed requests the server's memory is watched over.
    """
    with TemporaryDirectory() as scratch:
        scales = (1, 10) if not quick and {"commands", "http", "python"} & set(parts) else (1,)
        sizes = [Inputs(Path(scratch) / str(scale), scale, recipes, frames) for scale in scales]
        if against:
            compare_sheets(sizes[0], against.resolve())
        if "commands" in parts:
            time_commands(sizes)
        if "memory" in parts:
            with serving(Path(scratch)) as server:
                server.watch_memory(sizes[0], 0 if quick else requests)
        if {"http", "page"} & set(parts):
            with serving(Path(scratch)) as server:
                if "http" in parts:
                    time_cases("http", server.cases(), sizes, server.process)
                    server.time_plans_beside_a_sheet(sizes[0])
                if "page" in parts:
                    server.time_page(sizes[0])
        if "python" in parts:
            time_baselines(sizes[0], time_cases("python", python_cases(), sizes, psutil.Process()))


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
