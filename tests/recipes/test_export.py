import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image, ImageDraw

from engine import InputError, Recipe, parse_recipe
from engine.recipes import editing
from engine.recipes.export import DIGITAL_SOURCES, export, export_as_one_file
from tests.support.stand_ins import Painter, drawn_sheet

pytestmark = pytest.mark.usefixtures("plain_cards")
MARKUP = '1. </script><img src=x onerror="go()"> [a](b) ![c](d) *e* `f` &amp; {{ 1 }} \\'


@pytest.fixture
def sheet(tmp_path):
    sheet = drawn_sheet(tmp_path)
    editing.use_photo(sheet, 9, Image.new("RGB", (60, 40), "teal"))
    return sheet


def main_file(sheet, format):
    return next(iter(export(sheet, format).values()))


def as_page(sheet, format):
    text = main_file(sheet, format).decode()
    return BeautifulSoup(MarkdownIt().render(text) if format == "markdown" else text, "html.parser")


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_captions_are_alt_text_and_generated_pictures_say_so(sheet, format):
    page, files = as_page(sheet, format), export(sheet, format)
    assert [image["alt"] for image in page("img")] == [sheet.steps[0].text, *(step.caption for step in sheet.steps[1:])]
    assert all(image["src"] in files or image["src"].startswith("data:image/") for image in page("img"))
    assert (page.text.count("AI-generated picture"), page.text.count("Author's photo")) == (7, 1)
    assert "Draft" not in page.text


def test_json_ld_reads_back_as_the_recipe(sheet):
    text = main_file(sheet, "jsonld").decode()
    assert parse_recipe(text) == sheet.recipe
    images = [step.get("image", {}) for step in json.loads(text)["recipeInstructions"]]
    assert [image.get("digitalSourceType") for image in images] == [
        DIGITAL_SOURCES["card"],
        *[DIGITAL_SOURCES["generated"]] * 7,
        None,
    ]
    assert images[4]["caption"] == sheet.steps[4].caption
    name, content = export_as_one_file(sheet, "jsonld")
    assert name == "spinach-frittata-jsonld.zip"
    assert ZipFile(BytesIO(content)).read(images[4]["contentUrl"]) == sheet.picture_file(4).read_bytes()


def test_the_contact_sheet_has_every_picture(sheet):
    image = Image.open(BytesIO(main_file(sheet, "png")))
    large_areas = {colour for count, colour in image.getcolors(10**6) if count > 50_000}
    assert {sheet.picture(index).getpixel((0, 0)) for index in range(1, 9)} <= large_areas


def test_recipe_text_stays_text(tmp_path):
    sheet = drawn_sheet(tmp_path, Recipe(f"../{MARKUP}", MARKUP, [MARKUP], [MARKUP], author=MARKUP, notes=[MARKUP]))
    for format in ("html", "markdown"):
        page = as_page(sheet, format)
        assert not page.select("script, a, code, img[onerror], ul ol")
        assert len(page("img")) == 1
        assert page.text.count(MARKUP) >= 6
    assert b"<" not in main_file(sheet, "jsonld")
    assert json.loads(main_file(sheet, "jsonld"))["recipeIngredient"] == [MARKUP]
    assert not any("/" in name or name.startswith(".") for name in export(sheet, "markdown"))


@pytest.mark.parametrize("format", ["html", "markdown", "jsonld"])
def test_an_unfinished_sheet_exports_all_of_its_text(sheet, format):
    assert b"Serve on a plate." in main_file(replace(sheet, steps=sheet.steps[:3]), format)


def all_text(sheet, format, monkeypatch):
    """For the contact sheet, the lines that are drawn inside the image."""
    if format != "png":
        return main_file(sheet, format).decode() if format == "jsonld" else as_page(sheet, format).text
    lines = []

    def record(pen, corner, line, colour, font):
        if corner[0] + font.getlength(line) <= pen.im.size[0] and corner[1] + font.size <= pen.im.size[1]:
            lines.append(line)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", record)
    main_file(sheet, format)
    return " ".join(lines)


CARD = Recipe(
    "A very long title for what is only a plain tray of onions, " * 3,
    "Sweet and soft.",
    ["2 onions", "1 tbsp honey"],
    ["Stir the onions very gently. " * 40 + "Bake for 25 minutes."],
    ingredient_groups=["For the tray", "For the glaze"],
    notes=["They keep for a week."],
    author="The test kitchen",
    servings="4 people",
    cook_time="25 minutes",
)


@pytest.mark.parametrize("format", ["html", "markdown", "png"])
def test_the_whole_recipe_card_is_exported_and_nothing_is_cut_off(tmp_path, monkeypatch, format):
    text = all_text(drawn_sheet(tmp_path, CARD), format, monkeypatch)
    parts = [CARD.title, CARD.description, *CARD.ingredients, *CARD.steps, *CARD.ingredient_groups, *CARD.notes]
    assert [part for part in (*parts, *CARD.facts().values()) if part not in text] == []


def test_json_ld_keeps_the_whole_recipe_card(tmp_path):
    card = replace(CARD, title="Honey Onions", steps=["Bake the onions for 25 minutes."])
    assert parse_recipe(main_file(drawn_sheet(tmp_path, card), "jsonld").decode()) == card


@pytest.mark.parametrize("format", ["html", "markdown", "png", "jsonld"])
def test_an_unfinished_or_out_of_date_sheet_is_labelled_as_a_draft(sheet, monkeypatch, format):
    assert "Draft" not in all_text(sheet, format, monkeypatch)
    unfinished = all_text(replace(sheet, steps=sheet.steps[:3]), format, monkeypatch)
    editing.redraw(sheet, 5, Painter())
    out_of_date = all_text(sheet, format, monkeypatch)
    for text, reason in ((unfinished, "no picture yet for steps 4–9"), (out_of_date, "out of date for steps 6, 8")):
        assert ('"creativeWorkStatus": "Draft"' if format == "jsonld" else reason) in text


def test_an_unknown_format_lists_the_known_ones(sheet):
    with pytest.raises(InputError, match="html, png, markdown, jsonld, zip"):
        export(sheet, "pdf")
