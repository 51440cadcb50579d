from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import InputError
from engine.files import locked, read_text, write_text


def test_a_busy_folder_is_refused_until_it_is_released(tmp_path):
    with locked(tmp_path / "run"), pytest.raises(InputError, match="Another process is using"):
        locked(tmp_path / "run", wait=False).__enter__()
    with locked(tmp_path / "run", wait=False):
        assert (tmp_path / "run").is_dir()


def test_waiting_writers_lose_no_update(tmp_path):
    def add_one(_):
        with locked(tmp_path):
            write_text(tmp_path / "count", str(int(read_text(tmp_path / "count")) + 1))

    write_text(tmp_path / "count", "0")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(40)))
    assert read_text(tmp_path / "count") == "40"
