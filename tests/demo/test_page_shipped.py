"""The page as a newcomer meets it: ``python app.py``, the shipped checkpoints, and the examples."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from demo.plan_tab import PLAN_EXAMPLES
from tests.support.samples import ROOT
from tests.support.serving import button, chromium, free_port, open_tab, visiting

# Long enough for the first download of the encoder and the language model.
PATIENCE = 600_000
PLANS = {
    "Pizza": ("coin/MakePizza", "Bake the pizza"),
    "Fries": ("coin/MakeFrenchFries", "Fry"),
    "Omelet video": ("coin/CookOmelet", "Fry the eggs"),
}


@pytest.fixture
def page(tmp_path):
    port = free_port()
    command = [sys.executable, ROOT / "app.py", "--port", str(port)]
    environment = os.environ | {"STATEWISE_CACHE": str(tmp_path), "STATEWISE_PASSWORD": ""}
    with chromium() as browser, subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as app:
        try:
            assert f"127.0.0.1:{port}" in app.stdout.readline()
            with visiting(browser, f"http://127.0.0.1:{port}") as page:
                yield page
        finally:
            app.kill()


def test_the_examples_of_both_tabs_give_sensible_results(page):
    for example in PLAN_EXAMPLES:
        task, step = PLANS[example]
        button(page, example).click()
        expect(page.locator("#plan .working")).to_be_visible()
        expect(page.locator("#plan .working")).to_have_count(0, timeout=PATIENCE)
        expect(page.locator("#plan")).to_contain_text(task)
        expect(page.locator(".timeline .step")).to_contain_text([step])
        expect(page.locator("#plan .notice")).to_have_count(0)

    open_tab(page, "Illustrate")
    button(page, "Greek salad").click()
    expect(page.locator(".sheet[aria-busy=false]")).to_be_visible(timeout=PATIENCE)
    expect(page.locator(".cards figcaption")).to_have_text(["Generated picture, painter: builtin"] * 4)
    expect(page.locator("#step-1 .caption")).to_contain_text("cucumber")
    expect(page.locator("#step-1")).not_to_contain_text("feta")
    expect(page.locator("#step-3 .ledger")).to_contain_text("feta")

    button(page, "Edit step 1").click()
    page.locator("[name=changes]").fill("plate: cucumber (sliced)")
    button(page, "Save and redraw").click()
    expect(page.locator("#step-1 .caption")).to_contain_text("plate", timeout=60_000)
