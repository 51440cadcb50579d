"""What stands behind the page: turns at the models, storage, and the operator's offer."""

import json
import os
import subprocess
import sys
import time
from threading import Thread

import pytest

from demo import models as model_loading
from demo.models import Models
from demo.offer import Offer
from demo.storage import SHEETS_PER_VISITOR, Storage
from demo.workbench import Action, Workbench
from engine import InputError, parse_recipe
from engine.checkpoint import shipped
from engine.cooking import COOKING_TASKS
from engine.recipes.sheet import Settings, Sheet
from tests.support.samples import ROOT
from tests.support.stand_ins import RECIPE, StandIns, drawn_sheet

TOKEN = "a" * 64


def empty_sheet(shelf):
    sheet = Sheet(shelf.new_folder(), parse_recipe(RECIPE), Settings("builtin", "builtin", 0, True))
    sheet.save()
    return sheet.folder.name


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


def test_an_edit_while_drawing_is_kept_and_the_drawing_carries_on(tmp_path):
    storage = Storage(tmp_path)
    bench, shelf = Workbench(Models(Offer.of(), StandIns()), storage), storage.shelf(TOKEN)
    name = empty_sheet(shelf)
    drawing = bench.run(shelf, Action("continue", name), None, "page")
    next(html for html in drawing if "Drawing step 6" in html)
    edit = Action("redraw", name, 5, "Charred onion.", interrupts=True)
    assert "Redraw onward" in list(bench.run(shelf, edit, None, "page"))[-1]
    assert list(drawing) == []
    assert (shelf.open(name).finished, shelf.open(name).steps[4].caption) == (True, "Charred onion.")


def test_a_visitor_cannot_name_anothers_sheet(tmp_path):
    storage = Storage(tmp_path)
    theirs, mine = drawn_sheet(storage.shelf("b" * 64).new_folder()).folder, storage.shelf(TOKEN)
    empty_sheet(mine)
    for name in (theirs.name, f"../{theirs.parent.name}/{theirs.name}", str(theirs)):
        mine.delete(name)
        with pytest.raises(InputError, match="deleted"):
            mine.open(name)
    assert Sheet.open(theirs).finished
    for token in (None, "", "guess"):
        with pytest.raises(InputError):
            storage.shelf(token)


def test_old_uploads_and_sheets_expire(tmp_path):
    storage = Storage(tmp_path)
    shelf = storage.shelf(TOKEN)
    uploads, sheets = [storage.hand_out("file", b"x").parent for _ in "ab"], [empty_sheet(shelf) for _ in "ab"]
    for folder, days in ((uploads[0], 1), (shelf.folder / sheets[0], 31), (shelf.folder / sheets[1], 29)):
        for path in (folder, *folder.iterdir()):
            os.utime(path, (time.time() - days * 86400,) * 2)
    storage.expire()
    assert (list(storage.uploads.iterdir()), shelf.names()) == (uploads[1:], sheets[1:])
    for _ in range(SHEETS_PER_VISITOR):
        shelf.bring_forward(empty_sheet(shelf))
    assert len(shelf.names()) == SHEETS_PER_VISITOR
    assert sheets[1] not in shelf.names()


def test_a_first_download_says_what_it_is_and_its_size(monkeypatch):
    monkeypatch.setattr(model_loading, "try_to_load_from_cache", lambda *_: None)
    stand_ins, shown = StandIns(), []
    models = Models(Offer.of(), stand_ins)
    stand_ins.planner = lambda _: shown.append(models.status) or stand_ins.the_planner
    models.tasks(None)
    assert (shown, models.status) == (["Downloading SigLIP, 0.8 GB. This happens once."], "")


def test_the_operators_planner_is_the_default_and_must_be_a_checkpoint(tmp_path):
    offer = Offer.of([shipped("planner")])
    assert (list(offer.planners), offer.planner(None)) == (["planner", "builtin"], "planner")
    app = ROOT / "app.py"
    refused = subprocess.run([sys.executable, app, "--planner", tmp_path], capture_output=True, text=True)
    assert (refused.returncode, "not a finished checkpoint" in refused.stderr) == (2, True)


def test_every_cooking_task_is_in_the_vocabulary():
    assert set(json.loads((shipped("planner") / "vocabulary.json").read_bytes())) >= COOKING_TASKS
