"""The page in a real Chromium, with stand-in models."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.samples import FIXTURES, write_video
from tests.support.serving import button, expect_pictures, open_tab, visiting

pytestmark = [pytest.mark.browser, pytest.mark.slow]
MEDIA = FIXTURES / "media"


def upload(page, side, file):
    page.locator(f"#{side}-file input[type=file]").set_input_files(file)


def test_the_video_path(page, tmp_path):
    write_video(tmp_path / "clip.mp4", [Image.new("RGB", (64, 48), (25 * second + 20, 90, 40)) for second in range(9)])
    upload(page, "start", tmp_path / "clip.mp4")
    expect(page.locator("#goal-frames figcaption")).to_have_text(["6.5 s", "7.5 s", "8.5 s"])
    page.get_by_role("slider", name="Start time").press("ArrowRight")
    expect(page.locator("#start-frames figcaption")).to_have_text(["0.6 s", "1.6 s", "2.6 s"])
    page.get_by_role("spinbutton", name="Goal time").fill("5")
    expect(page.locator("#goal-frames figcaption")).to_have_text(["4.0 s", "5.0 s", "6.0 s"])
    button(page, "Plan the steps").click()

    expect(page.locator(".timeline figcaption")).to_have_text(["0.6 s", "1.6 s", "2.6 s", "4.0 s", "5.0 s", "6.0 s"])
    expect(page.locator(".timeline > li")).to_have_class(["end", "step", "state", "step", "state", "step", "end"])
    expect(page.locator(".bars li")).to_have_count(10)
    expect(page.get_by_text("not safety guidance")).to_have_count(0)
    page.get_by_text("Alternative plans").click()
    expect(page.get_by_text("Add the cheese")).to_be_visible()

    open_tab(page, "Illustrate")
    page.locator("#recipe textarea").fill("My secret sauce.")
    open_tab(page, "Plan")
    button(page, "Illustrate this plan").click()
    expect_pictures(page, 3)
    button(page, "Bring back what I typed").click()
    expect(page.locator("#recipe textarea")).to_have_value("My secret sauce.")
    expect(page.locator("#step-3 h3")).to_contain_text("Bake the pizza.")
    open_tab(page, "Plan")
    page.get_by_role("button", name="Perform CPR").click()
    expect(page.locator("#plan").get_by_text("not safety guidance")).to_be_visible()
    expect(button(page, "Illustrate this plan")).to_have_count(0)


def test_ticks_and_a_fixed_task_show_and_end_with_their_pictures(page):
    button(page, "Pizza").click()
    expect(page.locator(".timeline .state img")).to_have_count(2)
    expect(page.locator("#plan .heading")).to_contain_text("80% likely")
    button(page, "Done: Roll out the dough").click()
    expect(page.locator(".ticked")).to_contain_text("Done Roll out the dough")
    button(page, "Leave out: Spread the sauce").click()
    expect(page.locator(".timeline .step b")).to_have_text(["Bake the pizza"])
    expect(page.locator("#plan .heading")).to_contain_text("Fixed by you")
    expect(page.locator("#plan .heading")).not_to_contain_text("%")

    page.locator("#goal-file").get_by_role("button", name="Clear").click()
    expect(page.locator("#plan")).to_contain_text("The pictures have changed")
    upload(page, "goal", MEDIA / "photo.heic")
    expect(page.locator("#goal-frames img")).to_have_count(1)
    button(page, "Plan the steps").click()
    expect(page.locator("#plan .heading")).to_contain_text("80% likely")
    expect(page.locator(".timeline .step")).to_have_count(3)


def test_a_rival_task_shows_as_fixed_and_gives_way_to_own_steps(page):
    button(page, "Pizza").click()
    expect(page.locator(".timeline .state img")).to_have_count(2)
    page.get_by_role("button", name="Perform CPR").click()
    expect(page.locator("#plan .heading")).to_contain_text("Fixed by you")
    expect(button(page, "Cancel")).to_be_disabled()
    page.get_by_role("button", name="Your own steps or recipe").click()
    page.wait_for_timeout(1000)  # Text that is typed in the instant that the box opens can be reset.
    page.locator("#own-steps textarea").fill("Sand the board\nOil the board")
    expect(page.locator("#own-steps textarea")).to_have_value("Sand the board\nOil the board")
    button(page, "Plan the steps").click()
    expect(page.locator(".timeline .step b")).to_have_text(["Sand the board", "Oil the board"])


def test_a_time_past_the_end_becomes_the_end(page):
    upload(page, "start", MEDIA / "baseline_h264.mp4")
    page.get_by_role("spinbutton", name="Goal time").fill("600")
    expect(page.locator("#goal-frames figcaption")).to_have_text(["3.0 s", "4.0 s"])
    expect(page.locator(".toast-body")).to_have_count(0)


def test_bad_and_unfamiliar_pictures_and_cancelling_a_plan(app, page, tmp_path):
    upload(page, "start", MEDIA / "audio_only.mp4")
    expect(page.locator("#start-frames .error")).to_contain_text("audio_only.mp4")
    page.locator("#start-file").get_by_role("button", name="Clear").click()
    Image.new("RGB", (64, 64)).save(tmp_path / "black.png")
    upload(page, "start", tmp_path / "black.png")
    upload(page, "goal", MEDIA / "photo.heic")
    expect(page.locator("#start-frames img, #goal-frames img")).to_have_count(2)

    app.models.the_planner.may_plan.clear()
    button(page, "Plan the steps").click()
    button(page, "Cancel").click()
    expect(page.locator("#plan")).to_have_text("Cancelled.")
    app.models.the_planner.may_plan.set()

    button(page, "Plan the steps").click()
    expect(page.locator(".plan > :first-child")).to_contain_text("shows no food or task")
    button(page, "Give your own steps").click()
    expect(page.locator("#own-steps textarea")).to_be_focused()
    page.keyboard.insert_text("Sand the board\nOil the board")
    button(page, "Plan the steps").click()
    expect(page.locator(".timeline .step b")).to_have_text(["Sand the board", "Oil the board"])


def test_every_tab_fits_a_dark_phone_and_a_checkpoint_shows_its_card(app, browser):
    with visiting(browser, app.url, viewport={"width": 360, "height": 740}, color_scheme="dark") as page:
        for tab, choose, result in (
            ("Plan", button(page, "Pizza"), ".timeline"),
            ("Illustrate", button(page, "Shakshuka"), ".sheet .grid"),
            ("Models", page.get_by_label("Painter: builtin"), "#model .score:has-text('real photo')"),
        ):
            open_tab(page, tab)
            choose.click()
            expect(page.locator(result)).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator("#model h1")).to_have_css("color", "rgb(245, 245, 244)")
