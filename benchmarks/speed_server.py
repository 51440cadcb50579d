"""Time a running ``app.py`` through HTTP and through the page, and watch its memory."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import psutil
from gradio_client import Client, handle_file
from playwright.sync_api import expect, sync_playwright
from speed_inputs import ROOT, Inputs
from speed_timing import Cost, cpu_seconds

PATIENCE_MILLISECONDS = 600_000
# Mostly quick requests, so that 500 take minutes and not hours.
MIXED_REQUESTS = ["plan from photos", "parse", "captions", "export"] * 6 + ["plan from own steps", "redraw"]
MEMORY_READINGS = 5


class Server:
    def __init__(self, process: psutil.Process, address: str, scratch: Path) -> None:
        self.process, self._address = process, address
        self._client = Client(address, verbose=False, analytics_enabled=False, download_files=scratch)

    def cases(self) -> dict[str, Callable[[Inputs], object]]:
        call = self._call
        return {
            "plan from photos": lambda x: call("/plan", *x.photos()),
            "redraw": lambda x: call("/redraw", x.folder / "sheet.zip", x.step_to_redraw),
            "plan from a clip": lambda x: call("/plan", x.folder / "clip.mp4"),
            "plan from own steps": lambda x: call("/plan", *x.photos(), steps=x.own_steps()),
            "parse": lambda x: call("/parse", x.recipe()),
            "captions": lambda x: call("/describe", x.recipe()),
            "sheet": lambda x: call("/illustrate", x.recipe()),
            "export": lambda x: call("/export", x.folder / "sheet.zip", "html"),
        }

    def time_plans_beside_a_sheet(self, inputs: Inputs) -> None:
        drawing, waits = self._client.submit(inputs.recipe(), api_name="/illustrate"), []
        while not drawing.done():
            began = time.perf_counter()
            self._call("/plan", *inputs.photos())
            waits.append(time.perf_counter() - began)
        print(f"{'http: the slowest plan while a sheet is drawn':<58}{max(waits):8.2f} s")

    def watch_memory(self, inputs: Inputs, requests: int) -> None:
        cases = self.cases()
        for name in ("plan from photos", "sheet"):
            cases[name](inputs)
        self._show_memory("with both jobs loaded")
        for number, name in zip(range(1, requests + 1), cycle(MIXED_REQUESTS)):
            cases[name](inputs)
            if number % max(1, requests // MEMORY_READINGS) == 0:
                self._show_memory(f"after {number} mixed requests")

    def time_page(self, inputs: Inputs) -> None:
        """From a visitor's action until the result is on the screen."""
        expect.set_options(timeout=PATIENCE_MILLISECONDS)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            lap = self._stopwatch()
            page.goto(self._address)
            expect(page.get_by_role("button", name="Plan the steps")).to_be_visible()
            lap("page: the first screen")
            lap = self._stopwatch()
            page.locator(".examples button").first.click()
            expect(page.locator("#plan .plan")).to_be_visible()
            lap("page: an example's plan")
            page.get_by_role("tab", name="Illustrate").click()
            page.locator("#recipe textarea").fill(inputs.recipe())
            lap = self._stopwatch()
            page.locator("#illustrate").click()
            for label, shown in (("first caption", "#step-1 .tools"), ("sheet", ".sheet[aria-busy=false]")):
                expect(page.locator(shown)).to_be_visible()
                lap(f"page: {label}")

    def _stopwatch(self) -> Callable[[str], None]:
        began, cpu = time.perf_counter(), cpu_seconds(self.process)
        return lambda label: Cost(
            time.perf_counter() - began, cpu_seconds(self.process) - cpu, self.process.memory_info().rss / 1e9
        ).show(label)

    def _show_memory(self, when: str) -> None:
        print(f"{f'memory: {when}':<58}{self.process.memory_info().rss / 1e9:8.2f} GB", flush=True)

    def _call(self, name: str, *arguments: object, **options: object) -> object:
        given = (handle_file(each) if isinstance(each, Path) else each for each in arguments)
        return self._client.predict(*given, api_name=name, **options)


@contextmanager
def serving(scratch: Path) -> Iterator[Server]:
    began, environment = time.perf_counter(), os.environ | {"STATEWISE_CACHE": str(scratch), "STATEWISE_PASSWORD": ""}
    with psutil.Popen([sys.executable, ROOT / "app.py"], env=environment, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = next(word for line in app.stdout for word in line.split() if word.startswith("http"))
            Cost(time.perf_counter() - began, cpu_seconds(app), app.memory_info().rss / 1e9).show(
                "http: the page is up"
            )
            yield Server(app, address, scratch)
        finally:
            app.kill()
