"""The page in a real Chromium, with stand-in models."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from engine import parse_recipe
from tests.support.samples import FIXTURES, write_video
from tests.support.serving import button, chromium, open_tab, serving, visiting
from tests.support.stand_ins import RECIPE, differing, pictures_in

MEDIA = FIXTURES / "media"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def app(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("app")) as app:
        yield app


@pytest.fixture
def page(app, browser):
    with visiting(browser, app.url) as page:
        yield page
    app.models.the_painter.may_paint.set()
    app.models.the_planner.may_plan.set()


def illustrate(page, recipe):
    open_tab(page, "Illustrate")
    page.locator("#recipe textarea").fill(recipe)
    button(page, "Illustrate").click()


def expect_pictures(page, count):
    expect(page.locator(".sheet[aria-busy=false] .cards img")).to_have_count(count)


def latest_folder(app):
    return max(app.folder.glob("*/*/*/sheet.json"), key=lambda index: index.stat().st_mtime_ns).parent


def download(page, name, folder):
    with page.expect_download() as arrival:
        button(page, name).click()
    arrival.value.save_as(file := folder / arrival.value.suggested_filename)
    return file


def upload(page, side, file):
    page.locator(f"#{side}-file input[type=file]").set_input_files(file)


def test_the_authors_path(app, browser, page, tmp_path):
    open_tab(page, "Illustrate")
    page.locator("#recipe textarea").fill(RECIPE)
    button(page, "Check the steps").click()
    corrected = page.locator("#corrected textarea")
    corrected.fill(corrected.input_value().replace("Spinach Frittata", "<i>Green</i> ${1} Frittata"))
    button(page, "Illustrate").click()
    expect_pictures(page, 8)
    expect(page.locator(".sheet h2")).to_have_text("<i>Green</i> ${1} Frittata")
    expect(page.locator("#step-6 mark")).to_have_text("spinach: wilted")
    expect(page.locator(".grid tr", has_text="onion").locator("mark")).to_have_text(
        ["diced", "softened", "in frittata"]
    )
    folder = latest_folder(app)
    first = pictures_in(folder)

    button(page, "Edit step 5").press("Enter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("Charred onion in a skillet.")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sheet[aria-busy=false] .stale")).to_have_count(3)
    expect(page.locator("#step-5 mark")).to_have_text("onion: charred")
    expect(button(page, "Edit step 5")).to_be_focused()
    assert differing(first, edited := pictures_in(folder)) == [5]

    button(page, "Lock step 8").click()
    expect(button(page, "Unlock step 8")).to_be_visible()
    button(page, "Redraw onward").click()
    expect(page.locator(".stale")).to_have_count(0)
    expect(page.locator("#step-6 .caption")).to_contain_text("charred onion")
    assert differing(edited, pictures_in(folder)) == [6]
    button(page, "Undo").click()
    expect(page.locator(".stale")).to_have_count(2)
    assert pictures_in(folder) == edited

    button(page, "Edit step 2").click()
    page.locator("[name=changes]").fill("onion, but smaller")
    button(page, "Save and redraw").click()
    expect(page.locator("#sheet .error")).to_contain_text("Cannot read")
    button(page, "Edit step 2").click()
    expect(page.locator("[name=changes]")).to_have_value("onion, but smaller")
    with page.expect_file_chooser() as chooser:
        button(page, "Use my own photo").click()
    chooser.value.set_files(MEDIA / "photo.heic")
    expect(page.locator("#step-2 figcaption")).to_have_text("Own photo")

    exports = [download(page, name, tmp_path) for name in ("Printable page", "Contact sheet", "Markdown", "JSON-LD")]
    assert [file.name.partition("frittata")[2] for file in exports] == [".html", ".png", "-markdown.zip", "-jsonld.zip"]
    saved = download(page, "Save the sheet", tmp_path)
    with visiting(browser, app.url) as other:
        open_tab(other, "Illustrate")
        expect(other.locator("#sheet .welcome")).to_be_visible()
        with other.expect_file_chooser() as chooser:
            button(other, "Open a saved sheet").click()
        chooser.value.set_files(saved)
        expect_pictures(other, 8)
        expect(button(other, "Unlock step 8")).to_be_visible()
        expect(other.get_by_text("Your earlier sheets")).to_have_count(0)
    assert latest_folder(app).parent != folder.parent
    assert pictures_in(latest_folder(app)) == pictures_in(folder)


def test_a_cancel_and_a_restart_lose_no_finished_step(app, page):
    painter = app.models.the_painter
    painter.hold_at = "Melted"
    painter.may_paint.clear()
    illustrate(page, RECIPE)
    expect(page.locator("#step-4 .caption")).to_have_text("Melted butter in a skillet.")
    expect(page.locator(".activity")).to_contain_text("Drawing step 4 of 9")
    expect(page.locator("#step-4 img")).to_have_count(0)
    with page.expect_response("**/queue/join*"):
        page.locator("#sheet").get_by_role("button", name="Cancel").click()
    painter.seconds = 1  # So that the sheet cannot finish before the request leaves the queue.
    painter.may_paint.set()
    expect(button(page, "Continue")).to_be_visible()
    kept = pictures_in(latest_folder(app))
    assert 4 <= len(kept) < 9

    page.reload()
    open_tab(page, "Illustrate")
    expect(button(page, "Continue")).to_be_visible()
    page.goto("about:blank")
    app.stop()
    app.start()
    page.goto(app.url)
    open_tab(page, "Illustrate")
    button(page, "Continue").click()
    expect_pictures(page, 8)
    assert kept.items() <= pictures_in(latest_folder(app)).items()


def test_errors_keep_the_text_and_a_download_waits_for_a_yes(app, page):
    open_tab(page, "Illustrate")
    page.locator("#recipe textarea").fill(RECIPE)
    button(page, "Check the steps").click()
    expect(page.locator("#corrected")).to_be_visible()
    page.locator("#recipe textarea").fill("https://example.com/soup")
    expect(page.locator("#corrected")).to_be_hidden()
    button(page, "Illustrate").click()
    expect(page.locator("#remark .error")).to_contain_text("link")
    expect(page.locator("#recipe textarea")).to_have_value("https://example.com/soup")
    page.locator("#recipe textarea").fill(RECIPE)
    button(page, "Check the steps").click()
    expect(page.locator("#corrected textarea")).to_have_value(parse_recipe(RECIPE).to_text())

    page.get_by_role("button", name="More options").click()
    page.get_by_role("combobox", name="Painter").click()
    page.get_by_role("option", name="sd-turbo").click()
    button(page, "Greek salad").click()
    expect(page.locator("#sheet .warning")).to_contain_text("2.6 GB (licence: Stability AI")
    assert "sd-turbo" not in app.models.painters_loaded
    button(page, "Download it").click()
    expect_pictures(page, 4)
    expect(page.locator("#step-1 figcaption")).to_contain_text("sd-turbo")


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

    button(page, "Illustrate this plan").click()
    expect_pictures(page, 3)
    expect(page.locator("#step-3 h3")).to_contain_text("Bake the pizza.")
    open_tab(page, "Plan")
    button(page, "Illustrate this plan").click()
    expect(button(page, "Make pizza")).to_be_visible()  # The first one, now an earlier sheet.
    open_tab(page, "Plan")
    page.get_by_role("button", name="Perform CPR").click()
    expect(page.locator("#plan").get_by_text("not safety guidance")).to_be_visible()
    expect(button(page, "Illustrate this plan")).to_have_count(0)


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
    expect(page.locator(".plan > :first-child")).to_contain_text("unfamiliar")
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
            ("Models", page.get_by_label("Painter: builtin"), "#model tr:has-text('prior clusters')"),
        ):
            open_tab(page, tab)
            choose.click()
            expect(page.locator(result)).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator("#model h1")).to_have_css("color", "rgb(245, 245, 244)")
