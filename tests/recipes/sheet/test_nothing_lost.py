"""Work on a sheet survives a second process, a failure, a refusal and a reused folder."""

import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from threading import Event
from types import SimpleNamespace

import pytest
from PIL import Image

from engine import InputError, parse_recipe
from engine.recipes import editing
from engine.recipes.export import export_as_one_file
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import Look
from engine.recipes.sheet import Sheet, history
from engine.recipes.sheet.starting import unpack
from tests.support.stand_ins import RECIPE, Painter, Writer, differing, drawn_sheet, pictures_in

pytestmark = pytest.mark.usefixtures("plain_cards")
CHARRED = "Charred onion in a skillet."
PHOTO = Image.new("RGB", (60, 40), "teal")
BROKEN = SimpleNamespace(name="builtin", paint=lambda *_: 1 / 0)


@pytest.fixture
def sheet(tmp_path):
    return drawn_sheet(tmp_path / "sheet")


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def zip_of(sheet, file):
    file.write_bytes(export_as_one_file(sheet, "zip")[1])
    return file


def test_a_photo_that_arrives_during_a_redraw_waits_and_is_kept(sheet):
    painting, may_finish = Event(), Event()
    slow = SimpleNamespace(name="builtin", paint=lambda *_: (painting.set(), may_finish.wait(30), PHOTO.rotate(9))[2])
    with ThreadPoolExecutor() as pool:
        redrawing = pool.submit(editing.redraw, Sheet.open(sheet.folder), 5, slow)
        painting.wait(30)
        placing = pool.submit(editing.use_photo, Sheet.open(sheet.folder), 2, PHOTO)
        assert not wait([placing], 0.2).done
        may_finish.set()
    stored = Sheet.open(sheet.folder)
    assert (stored.steps[1], stored.steps[4]) == (placing.result().step, redrawing.result().step)
    assert stored.steps[1].own_photo and stored.marked == [6, 8]


def test_a_change_starts_from_what_another_process_saved(sheet):
    editing.use_photo(Sheet.open(sheet.folder), 5, PHOTO)
    with pytest.raises(InputError, match="locked"):
        editing.redraw(sheet, 5, Painter())
    editing.redraw(sheet, 2, Painter())
    assert sheet.steps[4].own_photo


def test_a_run_stops_if_another_replaces_its_sheet(tmp_path):
    first = Illustrator(Writer(), Painter()).illustrate(RECIPE, tmp_path)
    next(first)
    list(Illustrator(Writer(), Painter()).illustrate("Dice the onion.", tmp_path, overwrite=True))
    with pytest.raises(InputError, match="replaced"):
        list(first)
    assert Sheet.open(tmp_path).recipe.steps == ["Dice the onion."]


def test_a_correction_during_drawing_reaches_the_later_captions(tmp_path):
    updates = Illustrator(Writer(), Painter()).illustrate(RECIPE, tmp_path)
    next(update for update in updates if (update.kind, update.number) == ("picture", 5))
    editing.redraw(Sheet.open(tmp_path), 5, Painter(), Writer(), caption=CHARRED)
    list(updates)
    assert [step.caption for step in Sheet.open(tmp_path).steps[4:6]] == [
        CHARRED,
        "Wilted spinach and charred onion in a skillet.",
    ]


def test_a_failed_step_of_redraw_onward_is_drawn_by_the_retry(sheet):
    editing.redraw(sheet, 5, Painter())
    with pytest.raises(ZeroDivisionError):
        list(editing.redraw_onward(sheet, BROKEN, Writer()))
    retried = editing.redraw_onward(Sheet.open(sheet.folder), Painter(), Writer())
    assert [update.number for update in retried if update.kind == "picture"] == [6, 8]


def test_a_step_that_is_locked_during_redraw_onward_is_skipped(sheet):
    editing.redraw(sheet, 4, Painter())
    updates = editing.redraw_onward(sheet, Painter(), Writer())
    assert next(updates).number == 5
    editing.lock(Sheet.open(sheet.folder), 6)
    assert [update.number for update in updates] == [5, 8, 8]


def test_an_own_photo_takes_a_caption_and_stays(sheet):
    editing.use_photo(sheet, 5, PHOTO)
    before = pictures_in(sheet.folder)
    step = editing.redraw(sheet, 5, BROKEN, Writer(), caption=CHARRED).step
    assert (step.caption, step.own_photo, step.locked, pictures_in(sheet.folder)) == (CHARRED, True, True, before)


def test_several_photos_are_one_change(sheet):
    before = pictures_in(sheet.folder)
    editing.use_photos(sheet, {2: PHOTO, 9: PHOTO})
    assert differing(before, pictures_in(sheet.folder)) == [2, 9]
    editing.undo(sheet)
    assert pictures_in(sheet.folder) == before


def test_only_the_latest_changes_are_kept_for_undo(sheet, monkeypatch):
    monkeypatch.setattr(history, "DEPTH", 2)
    editing.redraw(sheet, 4, Painter())
    list(editing.redraw_onward(sheet, Painter(), Writer()))
    editing.lock(sheet, 2)
    assert [len(change) for change in history.changes(sheet.folder)] == [3, 1]


@pytest.mark.parametrize("damaged", [False, True])
def test_overwriting_waits_for_the_writer_and_then_leaves_nothing_old(sheet, damaged):
    def refuse(*_):
        raise InputError("Not English.")

    editing.lock(sheet, 2)
    if damaged:
        (sheet.folder / "sheet.json").write_text("{")
    (sheet.folder / "notes.txt").write_text("Mine.")
    before = files_in(sheet.folder)
    refusing = Illustrator(SimpleNamespace(name="builtin", write=refuse), Painter())
    for folder in (sheet.folder, sheet.folder / "new"):
        with pytest.raises(InputError, match="Not English"):
            list(refusing.illustrate("Eier kochen.", folder, overwrite=True))
    assert files_in(sheet.folder) == before
    list(Illustrator(Writer(), Painter()).illustrate("Dice the onion.", sheet.folder, overwrite=True))
    assert set(files_in(sheet.folder)) == {".lock", "notes.txt", "sheet.json", "step-01.png"}


def test_opening_a_zip_spares_the_users_own_pictures(sheet, tmp_path):
    (mine := tmp_path / "mine").mkdir()
    PHOTO.save(mine / "step-01.png")
    before, file = files_in(mine), zip_of(sheet, tmp_path / "s.zip")
    with pytest.raises(InputError, match="already holds step pictures"):
        unpack(file, mine)
    assert files_in(mine) == before
    assert unpack(file, mine, overwrite=True).finished


def test_opening_a_zip_again_resumes_but_never_passes_off_a_corrected_sheet(sheet, tmp_path):
    file, out = zip_of(replace(sheet, steps=sheet.steps[:3]), tmp_path / "s.zip"), tmp_path / "out"
    (unpack(file, out).folder / "sheet.json").unlink()  # As if it was killed before the index was written.
    illustrator = Illustrator(Writer(), Painter())
    next(update for update in illustrator.finish(unpack(file, out)) if update.number == 6)
    resumed = unpack(file, out)
    assert len(resumed.steps) == 6
    editing.redraw(resumed, 2, Painter())
    with pytest.raises(InputError, match="other settings or corrections"):
        unpack(file, out)


def test_a_zip_with_its_folder_inside_opens(sheet, tmp_path):
    file = shutil.make_archive(tmp_path / "zipped", "zip", tmp_path, "sheet")
    assert pictures_in(unpack(file, tmp_path / "out").folder) == pictures_in(sheet.folder)


def test_a_stored_sheet_goes_on_with_its_painter_its_look_and_a_fuller_card(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.recipes.illustrator.load_painter", lambda name, **_: Painter(name or "default"))
    monkeypatch.setattr("engine.recipes.illustrator.load_writer", lambda *_: Writer())
    next(Illustrator.load(painter="tokens").illustrate(RECIPE, tmp_path, look=Look("oak")))
    with pytest.raises(InputError, match="other settings"):
        Illustrator.load(painter="builtin").illustrate(RECIPE, tmp_path)
    list(Illustrator.load().illustrate(replace(parse_recipe(RECIPE), servings="4"), tmp_path))
    sheet = Sheet.open(tmp_path)
    assert {step.painter for step in sheet.steps[1:]} == {"tokens"}
    assert (sheet.settings.look.table, sheet.recipe.servings) == ("oak", "4")


def test_a_new_look_reaches_the_painter_and_spares_own_photos(sheet):
    scenes = []
    painter = SimpleNamespace(name="builtin", paint=lambda *given: scenes.append(given[-1]) or PHOTO)
    editing.redraw(sheet, 9, Painter(), caption="A wedge on a blue plate.")
    editing.use_photo(sheet, 2, PHOTO)
    editing.restyle(sheet, look=Look("slate", "red"))
    assert sheet.marked == [1, *range(3, 10)]
    list(editing.redraw_onward(sheet, painter, Writer()))
    assert {scene.look for scene in scenes} == {Look("slate", "red")}
    assert [scene.own_caption for scene in scenes[-2:]] == [False, True]
    assert [state.text for state in (*scenes[-1].earlier_states, scenes[-1].state)] == sheet.recipe.steps
    for _ in range(2):
        editing.undo(sheet)
    assert (sheet.settings.look, sheet.marked) == (Look(), [])
