"""The page as a newcomer meets it: ``python app.py``, the shipped checkpoints, and the examples."""

import pytest
from playwright.sync_api import expect

from demo.plan_tab import PLAN_EXAMPLES
from demo.sheet_view import SHOWCASE
from tests.support.serving import PATIENCE, button, expect_pictures, illustrate, open_tab

pytestmark = [pytest.mark.browser, pytest.mark.models, pytest.mark.slow]
PLANS = {
    "Pizza": ("dish/pepperoni-pizza", "Bake at"),
    "Fries": ("coin/MakeFrenchFries", "Fry"),
    "Omelet video": ("coin/CookOmelet", "Cook the eggs"),
}


def test_the_plan_examples_give_sensible_results(shipped_page):
    page = shipped_page
    for example in PLAN_EXAMPLES:
        task, step = PLANS[example]
        button(page, example).click()
        expect(page.locator("#plan .working")).to_be_visible()
        expect(page.locator("#plan .working")).to_have_count(0, timeout=PATIENCE)
        expect(page.locator("#plan")).to_contain_text(task)
        expect(page.locator(".timeline .step")).to_contain_text([step])
        expect(page.locator(".timeline .state img").first).to_be_visible(timeout=PATIENCE)
        expect(page.locator("#plan .notice")).to_have_count(0)


def test_an_example_is_illustrated_corrected_and_given_photos(shipped_page):
    page = shipped_page
    open_tab(page, "Illustrate")
    expect(page.locator("#sheet .showcase img")).to_have_count(4)
    button(page, "Greek salad").click()
    expect(page.locator(".sheet[aria-busy=false]")).to_be_visible(timeout=PATIENCE)
    expect(page.locator(".cards figcaption")).to_have_text(["Rendered illustration"] * 4)
    expect(page.locator("#step-1 .caption")).to_contain_text("cucumber")
    expect(page.locator("#step-1")).not_to_contain_text("feta")
    expect(page.locator("#step-3 .ledger")).to_contain_text("feta")

    before = page.locator("#step-1 img").get_attribute("src")
    button(page, "Edit step 1").click()
    page.locator("#foods-here .food").first.get_by_label("State").select_option("grated")
    button(page, "Save and redraw").click()
    expect(page.locator("#step-1 .caption")).to_contain_text("grated", ignore_case=True)
    expect(page.locator("#step-1 img")).not_to_have_attribute("src", before)

    illustrate(page, "1. Dice the onion and the red pepper on a board.\n2. Simmer tomato sauce in a skillet.")
    expect_pictures(page, 2)
    with page.expect_file_chooser() as chooser:
        button(page, "Add my photos").click()
    chooser.value.set_files([SHOWCASE.with_name(name) for name in ("3.jpg", "1.jpg")])
    expect(page.get_by_label("Step for 1.jpg")).to_have_value("1", timeout=PATIENCE)
    expect(page.get_by_label("Step for 3.jpg")).to_have_value("2")
