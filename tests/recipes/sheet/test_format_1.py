"""A sheet folder that the first release wrote, with one corrected step and its undo record."""

import json
import shutil

import pytest

from engine.recipes import editing
from engine.recipes.sheet import Sheet
from engine.recipes.sheet.panels import panels
from tests.support.samples import FIXTURES
from tests.support.stand_ins import Painter, Writer, differing, pictures_in


@pytest.fixture
def sheet(tmp_path):
    shutil.unpack_archive(FIXTURES / "sheets" / "format-1.zip", tmp_path)
    return Sheet.open(tmp_path)


def holds(new, old):
    """Whether ``new`` has everything in ``old``. It may have more fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return all(holds(*pair) for pair in zip(new, old, strict=True)) if isinstance(old, list) else new == old


def test_it_opens_whole_and_stays_whole_when_saved_again(sheet):
    stored = json.loads((sheet.folder / "sheet.json").read_bytes())
    for locked in (True, False):
        editing.lock(sheet, 2, locked)
    assert holds(Sheet.open(sheet.folder).to_dict(), stored)
    assert [panel.number for panel in panels(sheet) if panel.file] == list(range(2, 10))


def test_its_marks_and_its_history_still_work(sheet):
    before = pictures_in(sheet.folder)
    assert [update.number for update in editing.redraw_onward(sheet, Painter(), Writer())][::2] == [6, 8, 9]
    for _ in range(2):
        editing.undo(sheet)
    assert differing(before, pictures_in(sheet.folder)) == [5]
    assert sheet.steps[4].caption == "Softened onion in a skillet."
