"""Measure a piece of work: its wall-clock time, and the processor time and peak memory of the process that does it."""

import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from statistics import median

import psutil

BRIEF_SECONDS, REPEATS = 8.0, 3
SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    """Steadier than the clock on a shared machine."""
    gigabytes: float

    def show(self, label: str) -> None:
        print(f"{label:<58}{self.seconds:8.2f} s{self.cpu_seconds:8.2f} CPU s{self.gigabytes:6.2f} GB", flush=True)


def cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def measure(work: Callable[[], object], process: psutil.Process) -> Cost:
    with ThreadPoolExecutor(1) as pool, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        began, cpu_before, peak = time.perf_counter(), cpu_seconds(process), process.memory_info().rss
        job = pool.submit(work)
        while not wait([job], SAMPLE_SECONDS).done:
            peak = max(peak, process.memory_info().rss)
        job.result()
        return Cost(time.perf_counter() - began, cpu_seconds(process) - cpu_before, peak / 1e9)


def report(label: str, work: Callable[[], object], process: psutil.Process, once: bool = False) -> Cost:
    """Brief work is repeated, and its median given."""
    runs = [measure(work, process)]
    while not once and runs[0].seconds < BRIEF_SECONDS and len(runs) < REPEATS:
        runs.append(measure(work, process))
    cost = Cost(
        median(run.seconds for run in runs), median(run.cpu_seconds for run in runs), max(run.gigabytes for run in runs)
    )
    cost.show(label)
    return cost
