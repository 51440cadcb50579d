"""The Illustrate tab in a real Chromium, with stand-in models."""

from dataclasses import replace

import pytest
from PIL import Image
from playwright.sync_api import expect

from engine import parse_recipe
from engine.recipes.sheet import Sheet
from tests.support.samples import FIXTURES
from tests.support.serving import PHONE, button, expect_pictures, illustrate, open_tab, serving, visiting
from tests.support.stand_ins import RECIPE, differing, pictures_in

pytestmark = [pytest.mark.browser, pytest.mark.slow]
BRING_BACK = "Bring back what I typed"


def latest_folder(app):
    return max(app.folder.glob("*/*/*/sheet.json"), key=lambda index: index.stat().st_mtime_ns).parent


def download(page, name, folder):
    with page.expect_download() as arrival:
        button(page, name).click()
    arrival.value.save_as(file := folder / arrival.value.suggested_filename)
    return file


def choose_files(page, name, files):
    with page.expect_file_chooser() as chooser:
        button(page, name).click()
    chooser.value.set_files(files)


def test_correcting_locking_and_undoing(app, page):
    open_tab(page, "Illustrate")
    page.locator("#recipe textarea").fill(RECIPE)
    button(page, "Check the steps").click()
    corrected = page.locator("#corrected textarea")
    expect(corrected).to_have_value(parse_recipe(RECIPE).to_text())
    corrected.fill(corrected.input_value().replace("Spinach Frittata", "<i>Green</i> ${1} Frittata") + "10. Eat.")
    button(page, "Check the steps").click()
    expect(page.locator("#remark")).to_contain_text("Steps: 10")
    button(page, "Illustrate").click()
    expect_pictures(page, 10)
    expect(page.locator(".sheet h2")).to_have_text("<i>Green</i> ${1} Frittata")
    expect(page.locator("#step-6 mark")).to_have_text("spinach: wilted")
    expect(page.locator("#step-8 .doubt")).to_contain_text("cheese was never added")
    first = pictures_in(folder := latest_folder(app))

    button(page, "Edit step 5").press("Enter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("Charred onion in a skillet.")
    button(page, "Save and redraw").press("Enter")
    expect(page.locator("#step-5 mark")).to_have_text("onion: charred")
    expect(button(page, "Edit step 5")).to_be_focused()
    assert differing(first, edited := pictures_in(folder)) == [5]

    button(page, "Lock step 8").click()
    expect(button(page, "Unlock step 8")).to_be_visible()
    button(page, "Redraw onward").click()
    expect(page.locator(".stale")).to_have_count(0)
    assert 6 in (redrawn := differing(edited, pictures_in(folder))) and 8 not in redrawn
    for _ in range(3):
        button(page, "Undo").click()
    expect(button(page, "Undo")).to_be_disabled()
    assert pictures_in(folder) == first

    button(page, "Edit step 5").click()
    expect(page.locator("[name=caption]")).to_have_value("Softened onion in a skillet.")
    onion = page.locator("#foods-here .food").last
    expect(onion.get_by_label("Food")).to_have_value("onion")
    onion.get_by_label("Where it is").select_option("plate")
    onion.get_by_label("State").select_option("golden")
    button(page, "Save and redraw").click()
    expect(page.locator("#step-5 .ledger > div", has_text="plate")).to_contain_text("onion: golden")

    button(page, "Raw eggs over the spinach.").click()
    expect(page.locator("#step-8 .caption")).to_have_text("Raw eggs over the spinach.")

    button(page, "Edit step 2").click()
    page.get_by_text("Write the changes as text").click()
    page.locator("[name=changes]").fill("onion, but smaller")
    button(page, "Save and redraw").click()
    expect(page.locator("#sheet .error")).to_contain_text("Cannot read")
    button(page, "Edit step 2").click()
    expect(page.locator("[name=changes]")).to_have_value("onion, but smaller")


def test_own_photos_a_style_and_exports(app, browser, page, tmp_path):
    illustrate(page, RECIPE)
    expect_pictures(page, 9)
    for name, red in (("late.png", 9), ("early.png", 2)):
        Image.new("RGB", (40, 30), (red, 0, 0)).save(tmp_path / name)
    choose_files(page, "Add my photos", [tmp_path / "late.png", tmp_path / "early.png"])
    expect(page.get_by_label("Step for late.png")).to_have_value("9")
    page.get_by_label("Step for early.png").select_option("3")
    expect(page.get_by_text("Author's photo")).to_have_count(0)
    button(page, "Use these photos").click()
    expect(page.locator("#step-3 figcaption, #step-9 figcaption")).to_have_text(["Author's photo"] * 2)

    button(page, "Edit step 2").click()
    choose_files(page, "Use my own photo", FIXTURES / "media" / "photo.heic")
    expect(page.locator("#step-2 figcaption")).to_have_text("Author's photo")
    button(page, "Edit step 2").click()
    page.locator("[name=caption]").fill("My diced onion.")
    button(page, "Save").click()
    expect(page.locator("#step-2 img")).to_have_attribute("alt", "My diced onion.")
    expect(page.locator("#step-2 figcaption")).to_have_text("Author's photo")
    expect(page.locator("#sheet .aside")).to_contain_text("Draft")

    button(page, "Style").click()
    page.locator("[name=table]").select_option("oak")
    button(page, "Apply and redraw").click()
    expect(page.locator(".sheet[aria-busy=false] .aside")).to_be_empty()
    assert Sheet.open(folder := latest_folder(app)).settings.look.table == "oak"

    exports = [download(page, name, tmp_path) for name in ("Printable page", "Contact sheet", "Markdown", "JSON-LD")]
    assert [file.name.partition("frittata")[2] for file in exports] == [".html", ".png", "-markdown.zip", "-jsonld.zip"]
    saved = download(page, "Save the sheet", tmp_path)
    with visiting(browser, app.url) as other:
        open_tab(other, "Illustrate")
        expect(other.locator("#sheet .welcome")).to_be_visible()
        choose_files(other, "Open a saved sheet", saved)
        expect_pictures(other, 9)
        expect(other.locator("#recipe textarea")).to_have_value(parse_recipe(RECIPE).to_text())
        expect(other.locator(".shelf button")).to_have_count(0)
    assert latest_folder(app).parent != folder.parent
    assert pictures_in(latest_folder(app)) == pictures_in(folder)


def test_typed_text_survives_and_the_shelf_keeps_earlier_sheets(page):
    box = page.locator("#recipe textarea")
    illustrate(page, "https://example.com/soup")
    expect(page.locator("#remark .error")).to_contain_text("link")
    box.fill(RECIPE)
    button(page, "Illustrate").dblclick()
    expect_pictures(page, 9)
    box.fill("Stir my secret sauce.")
    button(page, "Light or dark").click()
    page.reload()
    expect(box).to_have_value("Stir my secret sauce.")
    expect(box).to_be_visible()
    expect(page.locator("body.dark")).to_have_count(1)

    button(page, "Greek salad").click()
    expect(page.locator(".sheet[aria-busy=false] h2")).to_contain_text("Greek")
    button(page, BRING_BACK).click()
    expect(box).to_have_value("Stir my secret sauce.")
    expect(page.locator(".shelf button:has(img):has(time) b")).to_have_text(["Spinach Frittata"])
    page.locator(".shelf button").click()
    expect(box).to_have_value(parse_recipe(RECIPE).to_text())
    expect(button(page, BRING_BACK)).to_be_visible()


def test_a_cancel_and_a_restart_lose_no_finished_step(app, page):
    painter = app.models.the_painter
    painter.hold_at = "Melted"
    painter.may_paint.clear()
    illustrate(page, RECIPE)
    expect(page.locator("#step-4 .caption")).to_have_text("Melted butter in a skillet.")
    expect(page.locator(".activity")).to_contain_text("Drawing step 4 of 9")
    with page.expect_response("**/queue/join*"):
        page.locator("#sheet").get_by_role("button", name="Cancel").click()
    painter.seconds = 1  # So that the sheet cannot finish before the request leaves the queue.
    painter.may_paint.set()
    expect(button(page, "Continue")).to_be_visible()
    kept = pictures_in(latest_folder(app))
    assert 3 <= len(kept) < 9

    page.goto("about:blank")
    app.stop()
    app.start()
    page.goto(f"{app.url}#illustrate")
    button(page, "Continue").click()
    expect_pictures(page, 9)
    assert kept.items() <= pictures_in(latest_folder(app)).items()


def test_a_download_waits_for_a_yes_and_the_captions_do_not(app, page):
    open_tab(page, "Illustrate")
    page.locator("#style").get_by_text("2.6 GB download").click()
    illustrate(page, RECIPE)
    expect(page.locator("#sheet .warning")).to_contain_text("2.6 GB (licence: Stability AI")
    expect(page.locator("#step-9 .caption")).to_contain_text("frittata")
    button(page, "Use illustrations instead").click()
    expect_pictures(page, 9)
    page.reload()
    expect_pictures(page, 9)
    expect(page.get_by_role("radio", name="no download")).to_be_checked()
    assert "sd-turbo" not in app.models.painters_loaded

    page.locator("#style").get_by_text("2.6 GB download").click()
    button(page, "Greek salad").click()
    button(page, "Download it").click()
    expect_pictures(page, 4)
    expect(page.locator("#step-1 figcaption")).to_have_text("AI-generated picture (sd-turbo)")


def test_on_a_phone_results_and_errors_come_into_view(app, browser, monkeypatch):
    def guessing(text):
        return replace(parse_recipe(text), doubt="This is a guess.") if "Boil" in text[:4] else parse_recipe(text)

    monkeypatch.setattr("demo.recipe_form.parse_recipe", guessing)
    with visiting(browser, app.url, **PHONE) as page:
        illustrate(page, RECIPE)
        expect_pictures(page, 9)
        expect(page.locator("#step-1")).to_be_in_viewport()
        choose_files(page, "Open a saved sheet", FIXTURES / "media" / "alpha.png")
        expect(page.locator("#sheet .error")).to_be_in_viewport()
        assert page.evaluate("document.activeElement !== document.body")
        illustrate(page, "Boil the water.")
        expect(page.locator("#remark .warning")).to_be_in_viewport()
        expect(page.locator(".sheet h2")).to_have_text("Spinach Frittata")
        button(page, "Illustrate").click()
        expect(page.locator("#step-1 h3")).to_contain_text("Boil")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_people_who_share_a_browser_see_only_their_own_work(browser, tmp_path):
    def sign_in(name):
        expect(page.get_by_text("Statewise", exact=True)).to_be_visible()
        page.locator("input[type=text]").fill(name)
        page.locator("input[type=password]").fill("sesame")
        button(page, "Login").click()
        open_tab(page, "Illustrate")

    with serving(tmp_path, password="sesame") as app, visiting(browser, app.url) as page:
        sign_in("first")
        illustrate(page, RECIPE)
        expect_pictures(page, 9)
        page.get_by_role("link", name="Sign out").click()
        sign_in("second")
        expect(page.locator("#recipe textarea")).to_be_empty()
        button(page, "Greek salad").click()
        expect_pictures(page, 4)
        expect(page.locator(".shelf button")).to_have_count(0)
        page.context.clear_cookies()
        button(page, "Save the sheet").click()
        button(page, "Sign in again").click()
        sign_in("first")
        expect(page.locator(".sheet h2")).to_have_text("Spinach Frittata")


def test_the_plan_tabs_typed_steps_survive_a_reload_and_an_example(page):
    box, unfold = page.locator("#own-steps textarea"), page.get_by_role("button", name="Your own steps").first
    unfold.click()
    box.fill("Sand the board")
    page.reload()
    unfold.click()
    expect(box).to_have_value("Sand the board")
    button(page, "Pizza").click()
    expect(box).to_be_empty()
    button(page, BRING_BACK).click()
    expect(box).to_have_value("Sand the board")
