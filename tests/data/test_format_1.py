"""The fixture is what `prepare videos` and `train planner` wrote in version 0.1, from five tiny videos."""

import json
import shutil
from pathlib import Path

import pytest

from engine import InputError, Planner, evaluate
from engine.data.planning.folder import PlannerData, check_table, current_splits
from engine.data.planning.step_table import read_step_table

STEPS = ["season steak", "put steak on grill", "flip steak"]


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format1", tmp_path / "old")


def test_prepared_data_opens_whole_and_unchanged(old):
    before = {file: file.read_bytes() for file in old.rglob("*") if file.is_file()}
    data = PlannerData.open(old / "data")
    assert (data.encoder, data.window, data.precision) == ("colour", "conventional", None)
    assert [[segment.step for segment in video.segments] for video in data.videos] == [STEPS] * 5
    assert data.features(data.videos[0]).argmax(1).tolist() == [0] * 4 + [1] * 4 + [2] * 4
    assert {file: file.read_bytes() for file in old.rglob("*") if file.is_file()} == before


def test_a_table_with_no_split_column_is_split_as_it_was(old):
    assert {video.id: video.split for video in read_step_table(old / "table.csv")} == current_splits(old / "data")


def test_its_table_can_grow_but_an_edit_to_it_is_not_replaced(old):
    with (old / "table.csv").open("a") as table:
        table.write("v5,Grill Steak,flip steak,0,1\n")
    grown = read_step_table(old / "table.csv", current_splits(old / "data"))
    check_table(old / "data", grown, overwrite=False)
    (old / "data/steps.csv").write_text((old / "data/steps.csv").read_text().replace("flip", "turn"))
    with pytest.raises(InputError, match="has changes"):
        check_table(old / "data", grown, overwrite=False)


def test_a_trained_planner_plans_and_scores_as_it_did(old, capsys):
    plan = Planner.load(old / "planner").plan_features([1, 0, 0], [0, 0, 1], 3)
    assert [step.name for step in plan.steps] == STEPS
    evaluate.main(["planner", f"--checkpoint={old}/planner", f"--data={old}/data", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["sr"], result["windows"]) == (100, 1)
