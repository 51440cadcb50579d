import json
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from engine import train
from engine.checkpoint import shipped
from engine.errors import InputError
from engine.training.loop import fit
from engine.training.run import Run
from tests.support.toy_training import SCHEDULE, Line


def trained(folder, schedule=SCHEDULE, seed=0, dropout=0.0):
    line = Line(dropout)
    fit(line, schedule, Run(folder, seed))
    return line


def test_it_learns_and_plots(tmp_path):
    assert trained(tmp_path, replace(SCHEDULE, epochs=60)).slopes() == pytest.approx([1, -2, 3], abs=0.05)
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_seed_reproduces(tmp_path):
    first, again, other = (trained(tmp_path / str(at), seed=seed, dropout=0.3) for at, seed in enumerate([1, 1, 2]))
    assert first.slopes() == again.slopes() != other.slopes()


@pytest.mark.slow
def test_a_killed_run_ends_as_an_unbroken_one(tmp_path):
    killed = subprocess.run([sys.executable, "-m", "tests.support.toy_training", tmp_path / "a", "0.3", "13"])
    assert killed.returncode == -9
    resumed = trained(tmp_path / "a", dropout=0.3)
    assert resumed.steps == 20 - 12
    assert resumed.slopes() == trained(tmp_path / "b", dropout=0.3).slopes()


@pytest.mark.slow
def test_two_processes_match_one(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # --multi_gpu is accelerate's name for several processes on one machine. With no GPU, they share the CPU.
    launch = ["accelerate.commands.launch", "--multi_gpu", "--num_processes=2", f"--main_process_port={port}"]
    program = ["-m", "tests.support.toy_training", tmp_path / "two", "0", "-1"]
    subprocess.run([sys.executable, "-m", *launch, *program], check=True, timeout=240)
    processes, slopes = json.loads((tmp_path / "two" / "slopes.json").read_text())
    assert processes == 2
    assert slopes == pytest.approx(trained(tmp_path / "one").slopes(), abs=1e-5)


def test_it_stops_early_and_keeps_the_best_weights(tmp_path):
    class Overfitting(Line):
        def validate(self):
            self.seen[self.steps] = self.slopes()
            return float(abs(self.steps - 10))

    line = Overfitting()
    line.seen = {}
    fit(line, replace(SCHEDULE, epochs=50, patience=2), Run(tmp_path))
    assert line.steps == 20
    assert line.slopes() == line.seen[10]


def test_an_unfinished_run_is_not_continued_with_other_settings(tmp_path):
    trained(tmp_path)
    with pytest.raises(InputError, match="other settings"):
        trained(tmp_path, seed=1)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="other files"):
        Run(tmp_path)


@pytest.mark.parametrize("kept_bytes", [0, 10, 1500, -10])
def test_damaged_progress_is_reported_and_overwrite_starts_again(tmp_path, kept_bytes):
    whole, progress = trained(tmp_path), tmp_path / "progress.pt"
    progress.write_bytes(progress.read_bytes()[:kept_bytes])
    with pytest.raises(InputError, match=r"damaged progress\.pt.*--overwrite"):
        trained(tmp_path)
    fit(again := Line(), SCHEDULE, Run(tmp_path, overwrite=True))
    assert (again.steps, again.slopes()) == (20, whole.slopes())


def test_a_second_run_cannot_use_the_same_folder(tmp_path):
    with Run.exclusive(tmp_path), pytest.raises(InputError, match="Another process is using"):
        train.main(["decoder", f"--data={tmp_path}", f"--out={tmp_path}", "--overwrite"])
    with Run.exclusive(tmp_path) as run:
        assert run.folder == tmp_path


def test_a_refused_run_leaves_no_folder(tmp_path):
    with pytest.raises(InputError, match="seed"):
        train.main(["decoder", f"--data={tmp_path}", f"--out={tmp_path}/run", "--seed=-1"])
    assert not (tmp_path / "run").exists()


def test_the_bare_command_lists_each_checkpoint_with_the_command_that_made_it(capsys):
    train.main([])
    listing = capsys.readouterr().out
    assert "python -m engine.train planner --out runs/planner" in listing
    for config in shipped("planner").parent.glob("*/config.json"):
        assert json.loads(config.read_text())["command"] in listing
