import errno
import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from engine.command import run
from engine.data.planning.annotations import read_captaincook4d, read_coin, read_crosstask
from engine.data.planning.benchmark_features import read_benchmark_features
from engine.data.planning.folder import PlannerData
from engine.data.planning.state_sentences import vocabulary_for
from engine.data.planning.step_table import Segment
from engine.errors import InputError
from engine.prepare import main

ROWS = np.arange(40, dtype=np.float32).reshape(10, 4)


def coin_entry(subset):
    steps = [{"label": "place the bed board", "segment": [1.9, 2.9]}]
    return {"class": "AssembleBed", "subset": subset, "annotation": steps}


def niv_entry(*ends):
    steps = [{"action": "fill water", "start": end - 0.1, "end": end} for end in ends]
    return {"task": "making coffee", "steps": steps}


@pytest.fixture
def downloads(tmp_path):
    release = "crosstask/crosstask_release"
    cooked = [(5, 6, "Peel -Peel 1 garlic clove"), (-1, -1, "Cut-Cut it"), (1.5, 2, "Peel-Peel 1 medium onion")]
    files = {
        f"{release}/tasks_primary.txt": "7\nGrill Steak\nhttp://example.com\n2\nseason steak,put steak on grill\n\n",
        **{f"{release}/annotations/7_{name}.csv": "2,2.5,3.5\n1,0.6,1.4\n" for name in "abc"},
        "crosstask/cross_task_data_False.json": [{"id": {"vid": "a", "task": "7"}, "more": 1}],
        "crosstask/cross_task_data_True.json": [{"id": {"vid": "b", "task": "7"}}],
        "crosstask/pdpp_train_list.json": [{"vid": "c", "task": "7"}],
        "crosstask/pdpp_test_list.json": [{"vid": "a", "task": "7"}],
        "coin/COIN.json": {"database": {"-x": coin_entry("training"), "y": coin_entry("testing")}},
        "coin/coin_taxonomy.json": {"0_AssembleBed": {}, "1_AssembleSofa": {"9": "install the sofa back"}},
        "niv/niv_train.json": {"whole": niv_entry(1, 2, 3, 4), "long": niv_entry(1, 2, 3, 10), "none": niv_entry()},
        "niv/niv_valid.json": {"tested": niv_entry(1, 2, 9.9), "lost": niv_entry(1, 2, 3)},
        "captaincook4d/complete_step_annotations.json": {
            "1_7": {
                "activity_name": "Ramen",
                "steps": [{"start_time": start, "end_time": end, "description": text} for start, end, text in cooked],
            }
        },
        "pairs/index.jsonl": {"video": "v", "frames": ["v/0.jpg"]},
        "pairs/v/0.jpg": "pixels",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    (tmp_path / "s3d").mkdir()
    for name in ("whole", "long", "tested"):
        (tmp_path / f"s3d/{name}.npy").write_bytes(pickle.dumps({"frames_features": ROWS}))
    return tmp_path


def prepare_niv(folder, *more):
    main(["niv", f"--annotations={folder}/niv", f"--out={folder}/out", *more])
    return PlannerData.open(folder / "out")


def test_crosstask_rounds_half_to_even_and_has_two_splits(downloads):
    found = read_crosstask(downloads / "crosstask")
    assert found.videos[0].segments == (Segment("put steak on grill", 2, 4), Segment("season steak", 1, 1))
    assert [(video.id, video.split) for video in found.videos] == [("7_a", "train"), ("7_b", "test")]
    assert list(found.dropped) == ["7_c"]
    main(["crosstask", f"--annotations={downloads}/crosstask", "--window=pdpp", f"--out={downloads}/out"])
    data = PlannerData.open(downloads / "out")
    assert [(video.id, video.split) for video in data.videos] == [("7_c", "train"), ("7_a", "test")]
    assert (data.window, data.has_features) == ("pdpp", False)


def test_coin_truncates_and_prefers_split_files(downloads):
    first, second = read_coin(downloads / "coin").videos
    assert (first.task, first.split, second.split) == ("coin/AssembleBed", "train", "test")
    assert first.segments == (Segment("place the bed board", 1, 2),)
    (downloads / "coin/coin_train_70.json").write_text(json.dumps([{"y": coin_entry("testing")}]))
    (downloads / "coin/coin_test_30.json").write_text(json.dumps([{"-x": coin_entry("training")}]))
    assert {video.id: video.split for video in read_coin(downloads / "coin").videos} == {"y": "train", "-x": "test"}


def test_captaincook4d_drops_skipped_steps_and_sorts(downloads):
    (video,) = read_captaincook4d(downloads / "captaincook4d").videos
    assert video.segments == (Segment("Peel 1 medium onion", 1.5, 2), Segment("Peel 1 garlic clove", 5, 6))


def test_a_file_of_another_shape_is_named(downloads):
    (downloads / "niv/niv_valid.json").write_text("[1]")
    with pytest.raises(InputError, match=r"niv_valid\.json is not in NIV's format"):
        prepare_niv(downloads)


def test_conversion_accounts_for_everything_dropped(downloads, capsys):
    data = prepare_niv(downloads, f"--features={downloads}/s3d")
    assert {video.id: len(video.segments) for video in data.videos} == {"whole": 4, "long": 3, "tested": 3}
    assert np.array_equal(data.features(data.videos[0]), ROWS)
    assert [line for line in (data.folder / "dropped.txt").read_text().splitlines() if "dropped" in line] == [
        "Video dropped, no annotated steps: none",
        "T=3 window dropped: long, steps 2 to 4",
        "T=4 window dropped: long, steps 1 to 4",
        "Step dropped, past the features: long, step 4, 10 s of 10 s",
        "Video dropped, no feature file: lost",
        "T=3 window dropped: lost, steps 1 to 3",
    ]
    assert "train+val 2 3 1 test 1 1 0" in " ".join(capsys.readouterr().out.split())


def test_conversion_resumes(downloads):
    features = prepare_niv(downloads, f"--features={downloads}/s3d").folder / "features"
    finished = (features / "whole.npz").stat().st_ino
    (features / "long.npz").write_bytes(b"PK")
    data = prepare_niv(downloads, f"--features={downloads}/s3d")
    assert (features / "whole.npz").stat().st_ino == finished
    assert np.array_equal(data.features(data.videos[1]), ROWS)


def test_descriptions_become_the_folders_sentences(downloads):
    sentences = {"Making Coffee": {"fill water": {"before": ["It is dry."], "after": ["It is wet."]}}}
    (downloads / "theirs.json").write_text(json.dumps(sentences))
    data = prepare_niv(downloads, f"--descriptions={downloads}/theirs.json")
    assert vocabulary_for(data).steps[0].after[0] == "It is wet."


def test_another_datasets_folder_is_not_overwritten(downloads):
    prepare_niv(downloads)
    with pytest.raises(InputError, match="another dataset"):
        main(["coin", f"--annotations={downloads}/coin", f"--out={downloads}/out"])


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
@pytest.mark.parametrize("rows", [ROWS, np.asfortranarray(ROWS), ROWS.astype(">f8"), ROWS.astype(np.float16)])
def test_pickled_features_of_any_layout(tmp_path, rows, protocol):
    record = {"count": np.int64(3), "steps": np.zeros(0), "frames_features": rows}
    (tmp_path / "a.npy").write_bytes(pickle.dumps(record, protocol))
    assert np.array_equal(read_benchmark_features(tmp_path / "a.npy"), ROWS)


@pytest.mark.parametrize(
    "save",
    [
        lambda file: np.savez_compressed(file, frames_features=ROWS, steps=np.array([{}])),
        lambda file: np.save(file, np.array([(row, 1) for row in ROWS], [("frames_features", "f4", 4), ("n", "i4")])),
        lambda file: np.save(file, np.array([(ROWS,)], [("frames_features", "f4", ROWS.shape)])),
        lambda file: np.save(file, np.array(("a", ROWS), [("name", "O"), ("frames_features", "O")])),
        lambda file: np.save(file, {"frames_features": ROWS}),
        lambda file: np.save(file, ROWS),
    ],
    ids=["npz", "records", "one record", "record of objects", "dictionary", "array"],
)
def test_other_containers_of_features(tmp_path, save):
    with (tmp_path / "a.npy").open("wb") as file:
        save(file)
    assert np.array_equal(read_benchmark_features(tmp_path / "a.npy"), ROWS)


def test_coin_as_it_downloads_with_schemas_split(tmp_path):
    def entry(*ids):
        steps = [{"id": str(id), "label": "aim at the pin", "segment": [1.0, 2.0]} for id in ids]
        return {"class": "ResizeWatchBand", "recipe_type": 148, "subset": "training", "annotation": steps}

    (tmp_path / "coin_train.json").write_text(json.dumps([{"a_1_b": entry(252, 250)}]))
    (tmp_path / "coin_valid.json").write_text(json.dumps([{"_c": entry(252)}]))
    for name in ("a_1_b", "_c"):
        (tmp_path / f"ResizeWatchBand_148_{name}.npy").write_bytes(pickle.dumps({"frames_features": ROWS}))
    main(["coin", f"--annotations={tmp_path}", f"--features={tmp_path}", f"--out={tmp_path}/out"])
    data = PlannerData.open(tmp_path / "out")
    assert [(video.id, video.split, [step.step for step in video.segments]) for video in data.videos] == [
        ("a_1_b", "train", ["aim at the pin (2)", "aim at the pin"]),
        ("_c", "test", ["aim at the pin (2)"]),
    ]
    assert np.array_equal(data.features(data.videos[1]), ROWS)
    second, first = vocabulary_for(data).steps
    assert second.before == first.before


@pytest.mark.parametrize("save", [np.save, lambda path, record: path.write_bytes(pickle.dumps(record))])
def test_a_feature_file_cannot_run_code(tmp_path, save):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    save(tmp_path / "a.npy", {"frames_features": ROWS, "extra": Payload()})
    with pytest.raises(InputError, match="mkdir"):
        read_benchmark_features(tmp_path / "a.npy")
    assert not (tmp_path / "ran").exists()


def test_vocabulary_has_every_video_and_the_unfilmed_tasks(downloads):
    main(["vocabulary", f"--annotations={downloads}", f"--pairs={downloads}/pairs", f"--out={downloads}/out"])
    data = PlannerData.open(downloads / "out")
    assert {"7_c", "-x", "lost", "1_7", "taxonomy_AssembleSofa"} <= {video.id for video in data.videos}
    assert (data.encoder, data.has_features) == ("google/siglip-base-patch16-224", False)
    assert len(vocabulary_for(data).tasks) == 5
    assert json.loads((data.folder / "pairs.jsonl").read_text())["frames"] == [str(downloads / "pairs/v/0.jpg")]


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (InputError("No such step."), 2, "No such step.\n"),
        (OSError(errno.ENOSPC, "No space left", "out"), 2, "No space left: out\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_how_a_command_ends(capsys, error, status, message):
    def fail():
        raise error

    with pytest.raises(SystemExit) as stop:
        run(fail)
    assert (stop.value.code, capsys.readouterr().err) == (status, message)


@pytest.mark.slow
def test_reading_data_does_not_import_torch():
    code = "import sys, engine.prepare, engine.data.planning.conversion; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
