"""The app with stand-in models, and a real Chromium to visit it."""

import os
import shutil
import socket
import time
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from playwright.sync_api import expect, sync_playwright

from demo.models import Models
from demo.offer import Offer
from demo.server import launch
from demo.storage import Storage
from tests.support.stand_ins import StandIns

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 600_000
"""Milliseconds: long enough for the first download of a real model."""
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class App:
    def __init__(self, folder, password=None):
        self.folder, self.password, self.port = folder, password, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        self.models, self.storage = StandIns(), Storage(self.folder)
        offer = Offer.of(painters=["builtin", "sd-turbo"])
        self.blocks = launch(Models(offer, self.models), self.storage, self.port, self.password)

    def stop(self):
        self.blocks.close(verbose=False)


@contextmanager
def serving(folder, password=None):
    with patch.dict(os.environ):
        app = App(folder, password)
        app.start()
        try:
            yield app
        finally:
            app.stop()


@contextmanager
def chromium():
    if CHROMIUM is None:
        pytest.skip("No Chromium on PATH.")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def visiting(browser, url, **options):
    """A new visitor. The visit fails if the page throws, or asks another host for anything."""
    with browser.new_context(
        **{"viewport": {"width": 1360, "height": 900}, "reduced_motion": "reduce"} | options
    ) as visitor:
        page, faults = visitor.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda request: request.url.startswith((url, "data:", "blob:")) or faults.append(request.url)
        )
        page.goto(url)
        yield page
        assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def illustrate(page, recipe):
    open_tab(page, "Illustrate")
    page.locator("#recipe textarea").fill(recipe)
    button(page, "Illustrate").click()


def expect_pictures(page, count):
    expect(page.locator(".sheet[aria-busy=false] .cards img")).to_have_count(count)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
