import csv
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from engine.data.planning.folder import PlannerData
from engine.data.planning.seen import check_unseen, fingerprints
from engine.data.planning.step_table import AnnotatedVideo, Segment, read_step_table, write_step_table
from engine.errors import InputError

HEADER = "video,task,step,start,end,split\n"


@pytest.fixture
def read(tmp_path):
    def read_table(text, encoding="utf-8"):
        (tmp_path / "steps.csv").write_bytes(text.encode(encoding))
        return read_step_table(tmp_path / "steps.csv")

    return read_table


def without_rows(videos):
    return [replace(video, segments=tuple(replace(step, row=0) for step in video.segments)) for video in videos]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "a,Café,boil,1.5,90,train\na,Café,pour,90,3601,train\n", "utf-8-sig"),
        ("VIDEO;Task;Step;Start;End\r\na;Café;boil;1,5;90\r\na;Café;pour;90;3601\r\n", "cp1252"),
        ("end\tstart\tstep\ttask\tvideo\n1:30\t0:01.5\tboil\tCafé\ta\n1:00:01\t01:30\tpour\tCafé\ta\n", "utf-16"),
        ("sep=;\nvideo;task;step;start;end\na;Café;boil;1,5;90\na;Café;pour;90;3.601,0\n", "utf-8"),
        (f'Notes,,\n\n{HEADER} a , Café ,boil ,"1,5",90 s, Training\n,,,,,\na,CAFÉ,pour,90,3601,train\n', "utf-8"),
        (
            "Video ID,Task,Step ID,Step name,Start (s),End time\na,Café,1,boil,1.5,90\na,Café,2,pour,90,3601",
            "utf-8",
        ),
    ],
)
def test_reads_tables_as_spreadsheets_save_them(read, text, encoding):
    steps = (Segment("boil", 1.5, 90), Segment("pour", 90, 3601))
    assert without_rows(read(text, encoding)) == [AnnotatedVideo("a", "Café", "train", steps)]


def test_keeps_file_order_repeats_and_the_first_spelling(read):
    first, second = read(HEADER + "a,t,Stir,5,6,dev\nb,t,pour,0,1,test\n\na,t,stir,1,2,valid\n")
    assert first == AnnotatedVideo("a", "t", "val", (Segment("Stir", 5, 6, 2), Segment("Stir", 1, 2, 5)))
    assert second.split == "test"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,t,s,1,2,test", "two splits.*row 2"),
        ("a,u,s,1,2,train", "two tasks.*row 2"),
        ("b,t,s,3,2,train", "before the start"),
        ("b,t,,1,2,train", "step is blank"),
        ("b,t,s,1,2,", "split is blank"),
        ("b,t,s,1,2,holdout", "train, val or test"),
        ('b,t,s,1,"1,234",train', "ambiguous"),
        ("b,t,s,1,25:10:00,train", "ambiguous"),
        ("b,t,s,nan,2,train", "not a time"),
        ("b,t,s,-1,2,train", "not a time"),
        ("b,t,s,1,1:75,train", "not a time"),
        ("b,t,s,1,5,2,5,train", "more cells"),
        *((f"{name},t,s,1,2,train", "plain name") for name in ["../b", "/b", "x/../../b", "..\\b", "C:b"]),
    ],
)
def test_reports_a_fault_by_row(read, row, message):
    with pytest.raises(InputError, match=f"row 3: .*{message}"):
        read(f"{HEADER}a,t,s,0.5,1,train\n{row}\n")


def test_minutes_that_a_spreadsheet_took_for_hours_are_not_guessed(read):
    with pytest.raises(InputError, match=r"(?s)row 2.*ambiguous.*row 3.*ambiguous"):
        read(HEADER + "a,t,s,00:10:00,01:30:00,train\na,t,s,01:30:00,02:05:00,train\n")


def test_names_the_missing_column(read):
    with pytest.raises(InputError, match="Missing: task"):
        read("video;step;start;end\na;s;1;2\n")


def test_default_split_is_per_task_and_ignores_row_order(read):
    rows = [f"{task}{number},{task},s,0,1\n" for task in "tu" for number in range(10)]
    videos = read("video,task,step,start,end\n" + "".join(rows))
    for task in "tu":
        assert Counter(video.split for video in videos if video.task == task) == {"train": 7, "val": 1, "test": 2}
    assert without_rows(read("video,task,step,start,end\n" + "".join(rows[::-1]))) == without_rows(videos)[::-1]


@pytest.mark.parametrize(("training", "held_out"), [(1, 0), (2, 1), (20, 3)])
def test_validation_videos_come_from_training(read, training, held_out):
    videos = read(HEADER + "x,t,s,0,1,test\n" + "".join(f"v{number},t,s,0,1,train\n" for number in range(training)))
    assert Counter(video.split for video in videos) == Counter(train=training - held_out, val=held_out, test=1)


@pytest.mark.parametrize("split", ["", "train"])
def test_adding_videos_to_a_folders_table_moves_none_of_the_others(tmp_path, split):
    splits = {}
    for count in range(2, 41):
        (tmp_path / "steps.csv").write_text(HEADER + "".join(f"v{n},t,s,0,1,{split}\n" for n in reversed(range(count))))
        now = {video.id: video.split for video in PlannerData.open(tmp_path).videos}
        assert splits.items() < now.items()
        splits = now
    assert Counter(splits.values()) == ({"train": 34, "val": 6} if split else {"train": 28, "val": 4, "test": 8})


def test_a_checkpoint_is_not_tested_on_videos_that_it_learned_from(tmp_path, read):
    seen = fingerprints(read(HEADER + "a,t,s,0,1,train\nb,t,s,0,1,val\n"))
    moved = PlannerData(tmp_path, read(HEADER + "a,t,s,0,1,test\nb,t,s,0,1,val\nc,t,s,0,1,test\n"))
    check_unseen(seen, moved, "val", "run")
    with pytest.raises(InputError, match=r"run learned from these test videos.*:\n  a$"):
        check_unseen(seen, moved, "test", "run")


def test_written_text_stays_text_and_round_trips(tmp_path):
    labels = ["=1+1", "+a", "-b", "@c", "'=d", "007", "1/2", 'say "é"; then, go', "'tis"]
    videos = [AnnotatedVideo("-Kx", "=t", "test", tuple(Segment(label, 1.234, 1234.5) for label in labels))]
    write_step_table(tmp_path / "steps.csv", videos)
    rows = list(csv.reader((tmp_path / "steps.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert all(cell.startswith("'") for row in rows[1:8] for cell in row[:3])
    assert without_rows(read_step_table(tmp_path / "steps.csv")) == videos


@pytest.fixture
def data(tmp_path):
    (tmp_path / "steps.csv").write_text(HEADER + "a,t,s,0,6.5,train\nb,t,s,4,5,test\n")
    (tmp_path / "features").mkdir()
    np.savez(tmp_path / "features/a.npz", features=np.ones((5, 3), np.float16))
    return PlannerData.open(tmp_path)


def test_a_folder_needs_no_settings_and_a_step_may_overhang(data):
    rows = data.features(data.videos[0])
    assert (data.encoder, data.window, data.has_features) == (None, "conventional", True)
    assert (rows.shape, rows.dtype) == ((5, 3), np.float32)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (None, "row 3.*missing"),
        ({"other": np.ones((5, 3))}, "no array named"),
        ({"features": np.array([{}])}, "cannot be read"),
        ({"features": np.ones(5)}, "seconds, width"),
        ({"features": np.full((5, 3), np.nan)}, "NaN"),
        ({"features": np.ones((5, 4))}, "4 wide"),
        ({"features": np.ones((3, 3))}, "row 3.*past the end"),
    ],
)
def test_unusable_features_are_named(data, arrays, message):
    if arrays:
        np.savez(data.folder / "features/b.npz", **arrays)
    with pytest.raises(InputError, match=message):
        data.features(data.videos[1])


def test_a_newer_format_is_refused(data):
    (data.folder / "data.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="format 2"):
        PlannerData.open(data.folder)
