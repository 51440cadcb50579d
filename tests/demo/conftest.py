"""The app with stand-in models or with the shipped ones, and a visitor with a real Chromium."""

import os
import subprocess
import sys

import pytest

from tests.support.samples import ROOT
from tests.support.serving import chromium, free_port, serving, visiting


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("app")) as app:
        yield app


@pytest.fixture
def page(app, browser):
    with visiting(browser, app.url) as page:
        yield page
    app.models.the_painter.may_paint.set()
    app.models.the_planner.may_plan.set()


@pytest.fixture(scope="module")
def shipped_url(tmp_path_factory):
    """``python app.py``, as a newcomer runs it."""
    port = free_port()
    command = [sys.executable, ROOT / "app.py", "--port", str(port)]
    environment = os.environ | {"STATEWISE_CACHE": str(tmp_path_factory.mktemp("shipped")), "STATEWISE_PASSWORD": ""}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as app:
        try:
            assert f"127.0.0.1:{port}" in app.stdout.readline()
            yield f"http://127.0.0.1:{port}"
        finally:
            app.kill()


@pytest.fixture
def shipped_page(shipped_url, browser):
    with visiting(browser, shipped_url) as page:
        yield page
