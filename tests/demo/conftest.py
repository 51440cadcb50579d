"""The app with stand-in models, and a visitor with a real Chromium."""

import pytest

from tests.support.serving import chromium, serving, visiting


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
