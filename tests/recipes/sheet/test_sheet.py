"""Correcting, undoing, saving and opening sheets, from Python and from the command."""

import json
from types import SimpleNamespace
from zipfile import ZIP_BZIP2, ZipFile

import pytest
from PIL import Image

from engine import InputError
from engine import illustrate as command
from engine.recipes import editing
from engine.recipes.illustrator import Illustrator
from engine.recipes.sheet import Sheet, archive, history
from engine.recipes.sheet.starting import unpack
from tests.support.samples import FIXTURES
from tests.support.stand_ins import RECIPE, Painter, Writer, differing, drawn_sheet, pictures_in

pytestmark = pytest.mark.usefixtures("plain_cards")
CHARRED = "Charred onion in a skillet."


@pytest.fixture
def sheet(tmp_path):
    return drawn_sheet(tmp_path / "sheet")


def on_disk(sheet):
    return Sheet.open(sheet.folder).to_dict(), pictures_in(sheet.folder)


def state_of(name, step):
    return next(entity.state for entity in step.entities if entity.name == name)


def test_a_redraw_changes_one_file_and_marks_the_pictures_that_continue_it(sheet):
    before = pictures_in(sheet.folder)
    editing.redraw(sheet, 5, Painter())
    assert differing(before, pictures_in(sheet.folder)) == [5]
    assert editing.marked(Sheet.open(sheet.folder)) == [6, 8]


def test_redrawing_onward_carries_a_new_seed_through_the_vessel(sheet):
    first = sheet.steps[3].seed
    editing.redraw(sheet, 5, Painter())
    list(editing.redraw_onward(sheet, Painter(), Writer()))
    assert [step.seed - first for step in sheet.steps if step.vessel == "skillet"] == [0, 1, 1, 1]


def test_the_ledger_follows_a_caption_and_carries_over(sheet):
    editing.redraw(sheet, 5, Painter(), Writer(), caption=CHARRED)
    steps = Sheet.open(sheet.folder).steps
    assert steps[4].caption == CHARRED
    assert [state_of("onion", step) for step in steps[3:7]] == ["diced", "charred", "charred", "charred"]
    assert editing.marked(sheet) == [6, 8, 9]  # The plate shows the onion too; the cheese does not.


def test_the_caption_follows_a_placed_food(sheet):
    onion = next(entity for entity in sheet.steps[4].entities if entity.name == "onion")
    update = editing.redraw(sheet, 5, Painter(), foods=[editing.Placement("onion", "skillet", "golden", onion)])
    assert "golden diced onion" in update.caption.lower()
    assert (state_of("onion", update.step), sheet.marked) == ("golden", [6, 8, 9])


def test_a_long_step_can_picture_an_earlier_moment(sheet):
    before = pictures_in(sheet.folder)
    assert editing.show_moment(sheet, 8, Painter(), 1).caption == "Raw eggs over the spinach."
    assert differing(before, pictures_in(sheet.folder)) == [8]
    assert state_of("frittata", Sheet.open(sheet.folder).steps[7]) == "baked"
    editing.show_moment(sheet, 8, Painter(), 0)
    assert pictures_in(sheet.folder) == before
    with pytest.raises(InputError, match="no moment 2"):
        editing.show_moment(sheet, 8, Painter(), 2)


def test_a_new_caption_keeps_what_the_step_did_in_other_places(sheet):
    editing.redraw(sheet, 5, Painter(), changes="plate: bacon (crisp)\nskillet: onion (golden)")
    step = editing.redraw(sheet, 5, Painter(), Writer(), caption=CHARRED).step
    assert (state_of("bacon", step), state_of("onion", step)) == ("crisp", "charred")


def test_when_both_are_edited_both_are_kept(sheet):
    update = editing.redraw(sheet, 5, Painter(), Writer(), caption=CHARRED, changes="skillet: onion (black)")
    assert (update.caption, state_of("onion", update.step)) == (CHARRED, "black")


def test_redrawing_onward_keeps_locked_steps_and_the_users_words(sheet):
    editing.redraw(sheet, 9, Painter(), caption="A wedge on a blue plate.")
    editing.redraw(sheet, 5, Painter(), Writer(), caption=CHARRED)
    editing.lock(sheet, 8)
    before = pictures_in(sheet.folder)
    assert [update.number for update in editing.redraw_onward(sheet, Painter(), Writer())] == [6, 6, 9, 9]
    assert differing(before, pictures_in(sheet.folder)) == [6]
    assert "charred onion" in sheet.steps[5].caption
    assert sheet.steps[8].caption == "A wedge on a blue plate."
    assert editing.marked(sheet) == []


def test_every_change_undoes_byte_for_byte_even_after_reopening(sheet):
    changes = [
        lambda: editing.redraw(sheet, 5, Painter(), Writer(), caption=CHARRED),
        lambda: editing.lock(sheet, 8),
        lambda: list(editing.redraw_onward(sheet, Painter(), Writer())),
        lambda: editing.use_photo(sheet, 1, FIXTURES / "media" / "photo.heic"),
    ]
    states = []
    for change in changes:
        states.append(on_disk(sheet))
        change()
        assert on_disk(sheet) != states[-1]
    for state in reversed(states):
        editing.undo(Sheet.open(sheet.folder))
        assert on_disk(sheet) == state
    with pytest.raises(InputError, match="nothing to undo"):
        editing.undo(sheet)


def test_undo_keeps_steps_that_were_drawn_after_the_change(tmp_path):
    illustrator = Illustrator(Writer(), Painter())
    next(update for update in illustrator.illustrate(RECIPE, tmp_path) if update.number == 6)
    sheet = Sheet.open(tmp_path)
    editing.redraw(sheet, 5, Painter(), Writer(), caption=CHARRED)
    list(illustrator.finish(sheet))
    editing.undo(sheet)
    assert sheet.finished
    assert state_of("onion", sheet.steps[6]) == "softened"


def test_a_failed_redraw_leaves_nothing_behind(sheet):
    before = on_disk(sheet)
    with pytest.raises(ZeroDivisionError):
        editing.redraw(sheet, 5, SimpleNamespace(paint=lambda *_: 1 / 0), Writer(), caption=CHARRED)
    assert on_disk(sheet) == before
    assert sheet.to_dict() == before[0]
    assert not history.can_undo(sheet)


def test_an_own_photo_is_upright_locked_and_without_metadata(sheet):
    photo = FIXTURES / "media" / "exif_rot6.jpg"
    update = editing.use_photo(sheet, 5, photo)
    with Image.open(photo) as given, Image.open(update.path) as kept:
        assert kept.size == given.size[::-1]
        assert not kept.getexif()
    with pytest.raises(InputError, match="locked"):
        editing.redraw(sheet, 5, Painter())


@pytest.mark.parametrize(
    ("number", "edit", "cause"),
    [
        (0, {}, "no step 0"),
        (10, {}, "steps 1 to 9"),
        (1, {}, "nothing to see"),
        (5, {"caption": " "}, "from 1 to 500"),
        (5, {"changes": "onion is brown"}, "Cannot read"),
        (5, {"changes": "pan: oil, onion (brown"}, "Cannot read"),
    ],
)
def test_a_bad_edit_names_its_cause(sheet, number, edit, cause):
    with pytest.raises(InputError, match=cause):
        editing.redraw(sheet, number, Painter(), Writer(), **edit)


def saved(sheet, file, change=lambda stored, files: None):
    files, stored = archive.sheet_files(sheet), sheet.to_dict()
    change(stored, files)
    file.write_bytes(archive.zipped(files | {"sheet.json": json.dumps(stored).encode()}))
    return file


def test_a_saved_sheet_opens_the_same_and_only_its_own_files_are_written(sheet, tmp_path):
    file = saved(sheet, tmp_path / "s.zip", lambda _, files: files.update({"../outside.txt": b"x", "extra": b"x"}))
    opened = unpack(file, tmp_path / "opened")
    assert on_disk(opened) == on_disk(sheet)
    assert {file.name for file in opened.folder.iterdir()} == {"sheet.json", ".lock", *(s.image for s in sheet.steps)}
    assert not (tmp_path / "outside.txt").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stored, _: stored["steps"][1].update(image="../outside.png"), "outside its folder"),
        (lambda stored, _: stored["steps"][1].update(caption=["a"]), "steps.1.caption"),
        (lambda stored, _: stored["steps"][1].update(seed=-1), "out of range"),
        (lambda stored, _: stored["recipe"].update(steps=["One."]), "more steps"),
        (lambda stored, _: stored["recipe"].update(steps=[]), "no steps"),
        (lambda stored, _: stored.update(format=2), "Upgrade"),
        (lambda _, files: files.update({"step-02.png": b"<svg/>"}), "not a whole PNG"),
        (lambda _, files: files.update({"step-02.png": bytes(200_000)}), "too large"),
    ],
)
def test_a_bad_archive_is_refused_before_anything_is_written(sheet, tmp_path, monkeypatch, change, cause):
    monkeypatch.setattr(archive, "MAX_PICTURES_BYTES", 100_000)
    with pytest.raises(InputError, match=cause):
        unpack(saved(sheet, tmp_path / "s.zip", change), tmp_path / "opened")
    assert not (tmp_path / "opened").exists()


def test_other_files_are_not_taken_for_sheets(tmp_path):
    with ZipFile(tmp_path / "odd.zip", "w", ZIP_BZIP2) as odd:
        odd.writestr("sheet.json", "{}")
    with pytest.raises(InputError, match="unusual way"):
        unpack(tmp_path / "odd.zip", tmp_path / "opened")
    with pytest.raises(InputError, match="not a saved sheet"):
        unpack(FIXTURES / "media" / "alpha.png", tmp_path / "opened")


def test_a_link_out_of_the_folder_is_refused(sheet, tmp_path):
    (sheet.folder / "step-02.png").rename(tmp_path / "outside.png")
    (sheet.folder / "step-02.png").symlink_to(tmp_path / "outside.png")
    with pytest.raises(InputError, match="outside its folder"):
        Sheet.open(sheet.folder)


def test_the_command_edits_exports_and_opens(sheet, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "load_painter", lambda *_, **__: Painter())
    monkeypatch.setattr(command, "_load_writer", lambda _: Writer())

    def run(*arguments):
        before = pictures_in(sheet.folder)
        command.main(["--sheet", str(sheet.folder), *map(str, arguments)])
        return differing(before, pictures_in(sheet.folder))

    assert run("--redraw", 5, "--caption", CHARRED) == [5]
    assert "out of date: 6, 8, 9" in capsys.readouterr().out
    assert run("--lock", 8, "--onward") == [6]
    assert run("--undo") == [6]
    assert run("--photo", 2, FIXTURES / "media" / "alpha.png", "--export", "zip", "--out", tmp_path) == [2]
    capsys.readouterr()
    command.main([str(tmp_path / "spinach-frittata.sheet.zip"), "--out", str(tmp_path / "again"), "--json"])
    assert json.loads(capsys.readouterr().out) == Sheet.open(sheet.folder).to_dict()
    with pytest.raises(InputError, match="need --sheet DIR --redraw"):
        run("--caption", CHARRED)


def test_a_sheet_cannot_choose_to_be_sent_to_a_server(sheet):
    editing.restyle(sheet, painter="endpoint:large")
    with pytest.raises(InputError, match="Name a painter"):
        command.main(["--sheet", str(sheet.folder), "--redraw", "2"])
