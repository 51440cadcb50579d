"""What stands behind the page: turns at the models, storage, and the operator's offer."""

import hashlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event, Thread
from types import SimpleNamespace

import pytest

from demo.models import Models
from demo.offer import Offer
from demo.sheet_requests import SheetRequest
from demo.storage import Storage
from demo.workbench import Workbench
from engine import InputError, ModelError, parse_recipe
from engine.checkpoint import shipped
from engine.planning.food import _COOKING_TASKS
from engine.recipes.export import export_as_one_file
from engine.recipes.sheet import Settings, Sheet
from engine.recipes.sheet.starting import read_saved, same_contents, same_request
from engine.recipes.sheet.transaction import Draft
from tests.support.samples import ROOT
from tests.support.serving import wait_until
from tests.support.stand_ins import RECIPE, StandIns, Writer, drawn_sheet, pictures_in

pytestmark = pytest.mark.usefixtures("plain_cards")
TOKEN = "a" * 64


@pytest.fixture
def desk(tmp_path):
    """One visitor's shelf, with functions that make requests as the page does."""
    storage, stand_ins = Storage(tmp_path), StandIns()
    bench, shelf = Workbench(Models(Offer.of(painters=["builtin"]), stand_ins), storage), storage.shelf(TOKEN)

    def begin(recipe=RECIPE, painter="builtin"):
        draft = Draft(shelf.folder, parse_recipe(recipe), Settings("builtin", painter, 0, True))
        return bench.begin(shelf, shelf.place(draft, same_request), "page")

    def ask(action, *details):
        return bench.run(shelf, SheetRequest(action, shelf.names()[0], *details), "page")

    return SimpleNamespace(storage=storage, stand_ins=stand_ins, shelf=shelf, begin=begin, ask=ask)


def latest(desk):
    return next(desk.shelf.sheets())


def test_a_waiting_visitor_gets_the_next_turn():
    models, order = Models(Offer.of(), StandIns()), []

    def take_turn(name):
        with models.turn():
            order.append(name)

    with models.turn():
        (waiting := Thread(target=take_turn, args=["plan"])).start()
        time.sleep(0.3)
    take_turn("next picture")
    waiting.join()
    assert order == ["plan", "next picture"]


def test_edits_while_drawing_are_kept_and_the_drawing_carries_on(desk):
    drawing = desk.begin()
    next(html for html in drawing if "Drawing step 6" in html)
    next(desk.ask("redraw", 5, "Charred onion."))
    assert "Redraw onward" in list(desk.ask("lock", 2))[-1]
    assert list(drawing) == []
    sheet = latest(desk)
    assert (sheet.finished, sheet.steps[4].caption, sheet.steps[1].locked) == (True, "Charred onion.", True)


def test_a_lock_does_not_stop_redraw_onward(desk):
    for request in (desk.begin, lambda: desk.ask("redraw", 4)):
        list(request())
    desk.stand_ins.the_painter.painted.clear()
    onward = desk.ask("onward")
    next(html for html in onward if "Redrawing step 6" in html)
    list(desk.ask("lock", 6))
    assert desk.stand_ins.the_painter.painted == ["Softened onion in a skillet.", "A baked frittata."]


def test_a_cancel_during_a_redraw_keeps_the_picture(desk):
    list(desk.begin())
    painter, before = desk.stand_ins.the_painter, pictures_in(latest(desk).folder)
    painter.painted.clear()
    painter.may_paint.clear()
    with ThreadPoolExecutor() as pool:
        pool.submit(list, desk.ask("redraw", 5))
        wait_until(lambda: painter.painted)
        cancelling = pool.submit(list, desk.ask("cancel"))
        wait([cancelling], 0.3)  # It waits for the painter.
        painter.may_paint.set()
    assert "error" not in cancelling.result()[-1]
    assert (pictures_in(latest(desk).folder), latest(desk).marked) == (before, [])


def test_a_refused_recipe_a_double_click_and_a_reopened_zip_make_no_new_sheet(desk, tmp_path, monkeypatch):
    for request in [desk.begin(), desk.begin()]:
        list(request)
    (tmp_path / "saved.zip").write_bytes(export_as_one_file(latest(desk), "zip")[1])
    assert desk.shelf.place(read_saved(tmp_path / "saved.zip", tmp_path), same_contents).folder == latest(desk).folder

    def refuse(*_):
        raise InputError("Not English.")

    monkeypatch.setattr(Writer, "write", refuse)
    assert "Not English." in list(desk.begin("Dice the onion."))[-1]
    assert len(list(desk.shelf.folder.iterdir())) == 1


def test_a_full_shelf_refuses_another_sheet_and_deletes_none(desk, monkeypatch):
    monkeypatch.setattr("demo.storage.SHEETS_PER_VISITOR", 2)
    for recipe in ("Dice the onion.", "Grate the cheese.", "Dice the onion."):
        list(desk.begin(recipe))
    with pytest.raises(InputError, match="limit"):
        desk.begin("Fry the onion.")
    assert len(desk.shelf.names()) == 2


def test_a_painter_that_fails_is_reported_in_the_pages_words(desk, capsys):
    def fail(*_):
        raise ModelError("There is no model_index.json.")

    desk.stand_ins.painter = fail
    html = list(desk.begin(painter="sd-turbo"))[-1]
    assert ("Use illustrations instead" in html, "model_index" in html) == (True, False)
    assert "model_index" in capsys.readouterr().err
    assert len(latest(desk).steps) == 9


def test_a_visitor_cannot_name_anothers_sheet(desk):
    theirs = drawn_sheet(desk.storage.shelf("b" * 64).folder / "theirs").folder
    list(desk.begin())
    for name in (theirs.name, f"../{theirs.parent.name}/{theirs.name}", str(theirs)):
        desk.shelf.delete(name)
        with pytest.raises(InputError, match="deleted"):
            desk.shelf.open(name)
    assert Sheet.open(theirs).finished
    for token in (None, "", "guess"):
        with pytest.raises(InputError):
            desk.storage.shelf(token)


def test_a_shelf_of_the_first_release_is_found_only_without_a_sign_in(desk, tmp_path):
    drawn_sheet(tmp_path / "visitor-sheets" / hashlib.sha256(TOKEN.encode()).hexdigest() / "old")
    assert [desk.storage.shelf(TOKEN, user).names() for user in ("first", "", None)] == [[], [], ["old"]]


def test_old_uploads_expire_and_old_sheets_do_not(desk):
    list(desk.begin("Dice the onion."))
    uploads = [desk.storage.hand_out("file", b"x").parent for _ in "ab"]
    for folder in (uploads[0], latest(desk).folder):
        for path in (folder, *folder.iterdir()):
            os.utime(path, (0, 0))
    desk.storage.expire()
    assert (list(desk.storage.uploads.iterdir()), len(desk.shelf.names())) == (uploads[1:], 1)


def test_the_page_names_each_endpoint_and_not_its_key(monkeypatch):
    monkeypatch.setenv("STATEWISE_IMAGE_ENDPOINT", "http://127.0.0.1:8001/v1")
    writer, painter = Offer.of(
        painters=["endpoint:large"], writer="large", endpoint="http://127.0.0.1:8000/v1?key=secret"
    ).what_is_sent()
    assert ("127.0.0.1:8000" in writer, "secret" in writer, "127.0.0.1:8001" in painter) == (True, False, True)


def test_a_download_says_what_it_is_and_keeps_no_other_visitor_waiting(monkeypatch):
    monkeypatch.setattr("demo.loaders.try_to_load_from_cache", lambda *_: None)
    stand_ins, may_finish = StandIns(), Event()
    models = Models(Offer.of(painters=["scene", "sd-turbo"]), stand_ins)
    stand_ins.download_painter = lambda _: may_finish.wait(60)
    stand_ins.download_base_model = lambda name: "siglip" in name and may_finish.wait(60)
    with ThreadPoolExecutor() as pool:
        downloads = [pool.submit(models.tasks, None), models.download("sd-turbo")]
        wait_until(lambda: models.status == "Downloading SigLIP, 0.8 GB. This happens once.")
        assert len(models.illustrator().describe(RECIPE)) == 9
        assert (models.download("sd-turbo"), wait(downloads, 0).done) == (downloads[1], set())
        may_finish.set()
    assert (downloads[1].result(30), models.status) == (None, "")


@pytest.mark.slow
def test_the_operators_planner_is_the_default_and_must_be_a_checkpoint(tmp_path):
    offer = Offer.of([shipped("planner")])
    assert (list(offer.planners), offer.planner(None)) == (["planner", "builtin"], "planner")
    app = ROOT / "app.py"
    refused = subprocess.run([sys.executable, app, "--planner", tmp_path], capture_output=True, text=True)
    assert (refused.returncode, "not a finished checkpoint" in refused.stderr) == (2, True)


def test_every_cooking_task_is_in_the_vocabulary():
    assert set(json.loads((shipped("planner") / "vocabulary.json").read_bytes())) >= _COOKING_TASKS
