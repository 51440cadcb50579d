import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image

from engine import InputError, Recipe, parse_recipe
from engine.recipes import editing
from engine.recipes.export import GENERATED, export, export_as_one_file
from tests.support.stand_ins import drawn_sheet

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
    assert [image["alt"] for image in page("img")] == [step.caption for step in sheet.steps[1:]]
    assert all(image["src"] in files or image["src"].startswith("data:image/") for image in page("img"))
    assert (page.text.count("Generated picture, painter: builtin"), page.text.count("Own photo")) == (7, 1)


def test_json_ld_reads_back_as_the_recipe(sheet):
    text = main_file(sheet, "jsonld").decode()
    assert parse_recipe(text) == sheet.recipe
    images = [step.get("image", {}) for step in json.loads(text)["recipeInstructions"]]
    assert [image.get("digitalSourceType") for image in images] == [None, *[GENERATED] * 7, None]
    assert images[4]["caption"] == sheet.steps[4].caption
    name, content = export_as_one_file(sheet, "jsonld")
    assert name == "spinach-frittata-jsonld.zip"
    assert ZipFile(BytesIO(content)).read(images[4]["contentUrl"]) == sheet.picture_file(4).read_bytes()


def test_the_contact_sheet_has_every_picture(sheet):
    image = Image.open(BytesIO(main_file(sheet, "png")))
    large_areas = {colour for count, colour in image.getcolors(10**6) if count > 50_000}
    assert {sheet.picture(index).getpixel((0, 0)) for index in range(9)} <= large_areas


def test_recipe_text_stays_text(tmp_path):
    sheet = drawn_sheet(tmp_path, Recipe(f"../{MARKUP}", MARKUP, [MARKUP], [MARKUP]))
    for format in ("html", "markdown"):
        page = as_page(sheet, format)
        assert not page.select("script, a, code, img[onerror], ul ol")
        assert len(page("img")) == 1
        assert page.text.count(MARKUP) >= 4
    assert b"<" not in main_file(sheet, "jsonld")
    assert json.loads(main_file(sheet, "jsonld"))["recipeIngredient"] == [MARKUP]
    assert not any("/" in name or name.startswith(".") for name in export(sheet, "markdown"))


@pytest.mark.parametrize("format", ["html", "markdown", "jsonld"])
def test_an_unfinished_sheet_exports_all_of_its_text(sheet, format):
    assert b"Serve on a plate." in main_file(replace(sheet, steps=sheet.steps[:3]), format)


def test_an_unknown_format_lists_the_known_ones(sheet):
    with pytest.raises(InputError, match="html, png, markdown, jsonld, zip"):
        export(sheet, "pdf")
