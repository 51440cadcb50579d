"""Time each feature through Python, the commands and HTTP, at the usual size and at ten times that.

Each line gives wall-clock seconds, and the peak memory of the process that does the work.
"""

import io
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, Literal

import psutil
import tyro
from PIL import Image
from speed_inputs import Inputs

from engine import parse_recipe

Case = Callable[[Inputs], object]
BRIEF_SECONDS, REPEATS = 8.0, 3


def measure(work: Callable[[], object], pid: Callable[[], int | None] = os.getpid) -> tuple[float, float]:
    """Seconds and gigabytes."""
    with ThreadPoolExecutor(1) as pool, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        began, peak = time.perf_counter(), 0
        job = pool.submit(lambda: (work(), time.perf_counter())[1])
        while True:
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(pid()).memory_info().rss if pid() else 0)
            if wait([job], 0.1).done:
                return job.result() - began, peak / 1e9


def report(
    label: str, work: Callable[[], object], pid: Callable[[], int | None] = os.getpid, once: bool = False
) -> float:
    """Brief work is repeated, and its median given."""
    runs = [measure(work, pid)]
    while not once and runs[0][0] < BRIEF_SECONDS and len(runs) < REPEATS:
        runs.append(measure(work, pid))
    seconds = median(run[0] for run in runs)
    print(f"{label:<58}{seconds:8.2f} s{max(run[1] for run in runs):6.1f} GB", flush=True)
    return seconds


COMMANDS: dict[str, Callable[[Inputs], list[Any]]] = {
    "plan from photos": lambda x: ["plan", x.folder / "start.jpg", x.folder / "goal.jpg"],
    "plan from a clip": lambda x: ["plan", x.folder / "clip.mp4"],
    "plan from own steps": lambda x: [*COMMANDS["plan from photos"](x), "--steps", x.recipe_file(8)],
    "sheet": lambda x: ["illustrate", x.recipe_file(8), "--out", x.new()],
    "redraw": lambda x: ["illustrate", "--sheet", x.folder / "sheet", "--redraw", 3],
    "export": lambda x: ["illustrate", "--sheet", x.folder / "sheet", "--export", "html", "--out", x.new()],
    "prepare": lambda x: [
        "prepare",
        "videos",
        "--videos",
        x.folder / "videos",
        "--table",
        x.folder / "steps.csv",
        "--out",
        x.new(),
    ],
    "train": lambda x: ["train", "planner", "--data", x.folder / "data", "--out", x.folder / "run", "--overwrite"],
    "evaluate": lambda x: ["evaluate", "planner", "--data", x.folder / "data", "--checkpoint", x.folder / "run"],
}


def python_cases() -> dict[str, Case]:
    from engine import Illustrator, Planner
    from engine.recipes import editing
    from engine.recipes.export import export
    from engine.recipes.sheet import Sheet

    planner, illustrator = cache(Planner.load), cache(Illustrator.load)

    def in_process(name: str, inputs: Inputs) -> None:
        module, *arguments = map(str, COMMANDS[name](inputs))
        import_module(f"engine.{module}").main(arguments)

    return {
        "plan from photos": lambda x: planner().plan(x.folder / "start.jpg", x.folder / "goal.jpg"),
        "plan from a clip": lambda x: planner().plan(x.folder / "clip.mp4"),
        "plan from own steps": lambda x: planner().plan(
            x.folder / "start.jpg", x.folder / "goal.jpg", steps=x.own_steps()
        ),
        "parse": lambda x: parse_recipe(x.recipe(8)),
        "first caption": lambda x: next(illustrator().writer.write(parse_recipe(x.recipe(6)))),
        "captions": lambda x: illustrator().describe(x.recipe(6)),
        "redraw": lambda x: editing.redraw(Sheet.open(x.folder / "sheet"), 3, illustrator().painter),
        "sheet": lambda x: list(illustrator().illustrate(x.recipe(8), x.new())),
        "export": lambda x: export(Sheet.open(x.folder / "sheet"), "html"),
        **{name: partial(in_process, name) for name in ("prepare", "train", "evaluate")},
    }


@contextmanager
def http_cases(scratch: Path) -> Iterator[tuple[dict[str, Case], int]]:
    from gradio_client import Client, handle_file

    began, environment = time.perf_counter(), os.environ | {"STATEWISE_CACHE": str(scratch), "STATEWISE_PASSWORD": ""}
    command = [sys.executable, str(Path(__file__).parent.parent / "app.py")]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = next(word for line in app.stdout or () for word in line.split() if word.startswith("http"))
            print(f"{'http: the page is up':<58}{time.perf_counter() - began:8.2f} s")
            client = Client(address, verbose=False, analytics_enabled=False, download_files=scratch)

            def call(name: str, *arguments: object, **options: object) -> object:
                return client.predict(
                    *(handle_file(a) if isinstance(a, Path) else a for a in arguments), api_name=name, **options
                )

            def plan_meanwhile(inputs: Inputs) -> None:
                drawing = client.submit(inputs.recipe(3), api_name="/illustrate")
                waits = []
                while not drawing.done():
                    waits.append(measure(partial(cases["plan from photos"], inputs))[0])
                print(f"{'http: the slowest plan while a sheet is drawn':<58}{max(waits):8.2f} s", file=sys.__stdout__)

            cases: dict[str, Case] = {
                "plan from photos": lambda x: call("/plan", x.folder / "start.jpg", x.folder / "goal.jpg"),
                "redraw": lambda x: call("/redraw", x.folder / "sheet.zip", 3),
                "plan from a clip": lambda x: call("/plan", x.folder / "clip.mp4"),
                "plan from own steps": lambda x: call(
                    "/plan", x.folder / "start.jpg", x.folder / "goal.jpg", steps=x.own_steps()
                ),
                "parse": lambda x: call("/parse", x.recipe(8)),
                "captions": lambda x: call("/describe", x.recipe(6)),
                "sheet": lambda x: call("/illustrate", x.recipe(8)),
                "export": lambda x: call("/export", x.folder / "sheet.zip", "html"),
                "plans beside a sheet": plan_meanwhile,
            }
            yield cases, app.pid
        finally:
            app.kill()


def time_cases(
    part: str, cases: dict[str, Case], sizes: list[Inputs], slow: set[str], pid: Callable[[], int]
) -> dict[str, list[float]]:
    """The first call of a kind of work is cold: it loads what that work needs."""
    times = {}
    for name in filter(cases.__contains__, ("plan from photos", "first caption", "redraw")):
        report(f"{part}: {name}, cold", partial(cases[name], sizes[0]), pid, once=True)
    for name, case in cases.items():
        chosen = sizes[:1] if name in slow else sizes
        times[name] = [report(f"{part}: {name}, x{inputs.scale}", partial(case, inputs), pid) for inputs in chosen]
    return times


def time_commands(sizes: list[Inputs], slow: set[str]) -> None:
    running: list[subprocess.Popen[bytes]] = []

    def run(module: str, *arguments: object) -> None:
        command = [sys.executable, "-m", f"engine.{module}", *map(str, arguments)]
        running[:] = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)]
        if running[0].wait():
            raise RuntimeError(f"{command} failed.")

    def pid() -> int | None:
        return running[0].pid if running else None

    for module in ("plan", "illustrate", "prepare", "train", "evaluate"):
        report(f"command: {module} --help", partial(run, module, "--help"), pid)
    for name, arguments in COMMANDS.items():
        for inputs in sizes[:1] if name in slow else sizes:
            report(f"command: {name}, x{inputs.scale}", partial(run, *arguments(inputs)), pid, once=True)


def time_baselines(usual: Inputs, ours: dict[str, list[float]]) -> None:
    """Plain float32 transformers: on the two photos of a plan, and in a loop over decord's frames."""
    import decord
    import torch
    from transformers import AutoModel, AutoProcessor

    from engine.backbones.encoder import SIGLIP
    from engine.backbones.hub import load_pretrained

    model, processor = load_pretrained(AutoModel, SIGLIP, dtype=torch.float32), load_pretrained(AutoProcessor, SIGLIP)

    @torch.no_grad()
    def encode(images: list[Any]) -> object:
        return model.get_image_features(**processor(images=images, return_tensors="pt"))

    def photos() -> object:
        return encode([Image.open(usual.folder / f"{name}.jpg") for name in ("start", "goal")])

    def frames() -> object:
        video = decord.VideoReader(str(usual.folder / "videos" / "take.mp4"))
        return [encode([video[at].asnumpy()]) for at in range(0, len(video), round(video.get_avg_fps()))]

    photos()
    for name, baseline in (("plan from photos", photos), ("prepare", frames)):
        seconds = report(f"baseline: {name}", baseline)
        print(f"  Statewise takes {ours[name][0] / seconds:.2f} of that time.")


def main(
    parts: tuple[Literal["commands", "http", "python"], ...] = ("commands", "http", "python"), quick: bool = False
) -> None:
    """
    Args:
        parts: Which interfaces to time. With python, the baselines run too.
        quick: Leave out the large sheet, and time other slow large jobs through Python alone.
    """
    slow = {"sheet"} if quick else set()
    elsewhere = slow | {"plans beside a sheet"} | ({"captions", "prepare", "train", "evaluate"} if quick else set())
    with TemporaryDirectory() as folder:
        sizes = [Inputs(Path(folder) / str(scale), scale) for scale in (1, 10)]
        for inputs in sizes:
            inputs.make()
        if "commands" in parts:
            time_commands(sizes, elsewhere)
        if "http" in parts:
            with http_cases(Path(folder)) as (cases, pid):
                time_cases("http", cases, sizes, elsewhere, lambda: pid)
        if "python" in parts:
            time_baselines(sizes[0], time_cases("python", python_cases(), sizes, slow, os.getpid))


if __name__ == "__main__":
    tyro.cli(main, description=__doc__)
