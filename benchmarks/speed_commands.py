"""Time the commands, each in a new process."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import mean
from threading import Thread
from typing import Any

import psutil
from speed_inputs import ROOT, Inputs
from speed_timing import SAMPLE_SECONDS, Cost, cpu_seconds

COMPARED_SHEETS = 3
COMMANDS: dict[str, Callable[[Inputs], list[Any]]] = {
    "plan from photos": lambda x: ["plan", *x.photos()],
    "plan from a clip": lambda x: ["plan", x.folder / "clip.mp4"],
    "plan from own steps": lambda x: ["plan", *x.photos(), "--steps", x.recipe_file()],
    "sheet": lambda x: ["illustrate", x.recipe_file(), "--out", x.new()],
    "redraw": lambda x: ["illustrate", "--sheet", x.sheet.folder, "--redraw", x.step_to_redraw],
    "export": lambda x: ["illustrate", "--sheet", x.sheet.folder, "--export", "html", "--out", x.new()],
    "prepare": lambda x: ["prepare", "videos", "--videos", x.folder / "videos", "--table", x.table, "--out", x.new()],
    "train": lambda x: ["train", "planner", "--data", x.folder / "data", "--out", x.folder / "run", "--overwrite"],
    "evaluate": lambda x: ["evaluate", "planner", "--data", x.folder / "data", "--checkpoint", x.folder / "run"],
}


def run(module: str, *arguments: object, checkout: Path = ROOT) -> tuple[Cost, Cost]:
    """The command's cost until it prints its first line, and in all."""
    command = [sys.executable, "-m", f"engine.{module}", *map(str, arguments)]
    began, before = time.perf_counter(), os.times()
    with psutil.Popen(command, cwd=checkout, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        memory, first = [0.0], []

        def read() -> None:
            process.stdout.readline()
            with suppress(psutil.Error):
                first.append(Cost(time.perf_counter() - began, cpu_seconds(process), max(memory)))
            process.stdout.read()

        (reader := Thread(target=read)).start()
        while reader.is_alive():
            memory.append(process.memory_info().rss / 1e9)
            reader.join(SAMPLE_SECONDS)
        if process.wait():
            raise RuntimeError(f"{command} failed.")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    whole = Cost(time.perf_counter() - began, cpu, max(memory))
    return first[0] if first else whole, whole


def time_commands(sizes: list[Inputs]) -> None:
    for module in ("plan", "illustrate", "prepare", "train", "evaluate"):
        run(module, "--help")[1].show(f"command: {module} --help")
    for name, arguments in COMMANDS.items():
        for inputs in sizes:
            first_line, whole = run(*arguments(inputs))
            if name == "sheet":
                first_line.show(f"command: first caption, x{inputs.scale}")
            whole.show(f"command: {name}, x{inputs.scale}")


def compare_sheets(usual: Inputs, other: Path) -> None:
    """Draw the same recipes with this checkout and another, by turns."""
    runs: dict[Path, list[tuple[Cost, Cost]]] = {ROOT: [], other: []}
    for recipe in [usual.recipe_file() for _ in range(COMPARED_SHEETS)]:
        for checkout, costs in runs.items():
            costs.append(run("illustrate", recipe, "--out", usual.new(), checkout=checkout))
    for checkout, costs in runs.items():
        for name, each in zip(("first caption", "sheet"), zip(*costs, strict=True), strict=True):
            average = Cost(
                mean(c.seconds for c in each), mean(c.cpu_seconds for c in each), max(c.gigabytes for c in each)
            )
            average.show(f"{'this checkout' if checkout == ROOT else other.name}: {name}, mean of {len(each)}")
