"""A full disk, a killed process, no network, and input past the limits."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from PIL import Image

from demo.rendering import EXAMPLES
from engine import Illustrator, Planner
from engine.errors import DiskFull
from engine.recipes.sheet import Sheet
from engine.training.loop import fit
from engine.training.run import Run
from tests.support.stand_ins import RECIPE, Painter, Writer, drawn_sheet, pictures_in
from tests.support.toy_training import SCHEDULE, Line

resource = pytest.importorskip("resource")
PHOTO = EXAMPLES / "fries-goal.jpg"
KILLED_AT_STEP_5 = """
import os, sys
from tests.support.stand_ins import *
for update in Illustrator(Writer(), Painter()).illustrate(RECIPE, sys.argv[1]):
    if update.number == 5:
        os.kill(os.getpid(), 9)
"""


@contextmanager
def room_for(size):
    """Past this size a write fails, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def python(*arguments, memory=None, timeout=180, **variables):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))

    command, environment = [sys.executable, *map(str, arguments)], os.environ | variables
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=timeout, preexec_fn=memory and cap
    )


@pytest.mark.slow
@pytest.mark.parametrize("trouble", ["full disk", "killed"])
def test_a_sheet_resumes_with_nothing_lost(tmp_path, trouble):
    whole, folder = drawn_sheet(tmp_path / "whole"), tmp_path / "broken"
    if trouble == "killed":
        assert python("-c", KILLED_AT_STEP_5, folder).returncode == -9
    else:
        updates = Illustrator(Writer(), Painter()).illustrate(RECIPE, folder)
        next(update for update in updates if update.number == 3)
        with pytest.raises(DiskFull, match="no room"), room_for((folder / "sheet.json").stat().st_size + 1000):
            list(updates)
    assert 2 < len(Sheet.open(folder).steps) < len(whole.steps)
    assert (drawn_sheet(folder).to_dict(), pictures_in(folder)) == (whole.to_dict(), pictures_in(whole.folder))


@pytest.mark.slow
def test_training_resumes_after_a_full_disk(tmp_path, capsys):
    """capsys keeps the progress bar off the disk."""
    assert python("-m", "tests.support.toy_training", tmp_path / "a", "0", "13").returncode == -9
    with pytest.raises(DiskFull), room_for(500):
        fit(Line(), SCHEDULE, Run(tmp_path / "a"))
    fit(resumed := Line(), SCHEDULE, Run(tmp_path / "a"))
    fit(unbroken := Line(), SCHEDULE, Run(tmp_path / "b"))
    assert (resumed.steps, resumed.slopes()) == (20 - 12, unbroken.slopes())


@pytest.mark.models
@pytest.mark.slow
def test_with_cached_models_nothing_asks_the_network(tmp_path):
    Planner.load().plan(PHOTO, PHOTO)
    Illustrator.load()
    both_jobs = f"""
from engine import Illustrator, Planner
Planner.load().plan({str(PHOTO)!r}, {str(PHOTO)!r})
list(Illustrator.load().illustrate("Dice an onion.", {str(tmp_path)!r}))
"""
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        done = python("-c", both_jobs, HF_ENDPOINT=f"http://127.0.0.1:{silent_hub.getsockname()[1]}")
        assert done.returncode == 0, done.stderr
        silent_hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent_hub.accept()


@pytest.mark.slow
def test_without_the_models_the_message_says_what_to_fetch(tmp_path):
    done = python("-m", "engine.plan", PHOTO, PHOTO, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert done.returncode == 2 and "hf download google/siglip-base-patch16-224" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("".join(f"{number}. Stir it.\n" for number in range(1, 300)), "limit is 200"),
        ("Stir the pot. " * 500_000, "limit"),
        ("<html>" + "<div>" * 2_000_000, "limit"),
    ],
    ids=["steps", "text", "page"],
)
def test_a_recipe_past_a_limit_is_refused_in_little_memory(tmp_path, text, cause):
    (tmp_path / "recipe.txt").write_text(text)
    done = python(
        "-m",
        "engine.illustrate",
        tmp_path / "recipe.txt",
        "--out",
        tmp_path / "out",
        memory=2**29,
        timeout=60,
        OPENBLAS_NUM_THREADS="1",
    )
    assert done.returncode == 2 and cause in done.stderr


@pytest.mark.slow
def test_a_picture_past_the_limit_is_refused_in_little_memory(tmp_path):
    Image.new("1", (13_000, 13_000)).save(tmp_path / "huge.png")
    script = f"from engine import read_frames; read_frames({str(tmp_path / 'huge.png')!r}, [0])"
    assert (
        "over the limit of 120 megapixels"
        in python("-c", script, memory=2**29, timeout=60, OPENBLAS_NUM_THREADS="1").stderr
    )
