import pytest

from engine.checkpoint import PARTS, read_config, saving
from engine.files import write_json, write_text


def save(folder, version, *parts, fail=False):
    with saving(folder, "planner", {"version": version}, {}, "card") as staging:
        for part in parts:
            write_text(staging / part, version)
        if fail:
            raise KeyboardInterrupt


def weights_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*.safetensors")}


@pytest.mark.parametrize("lists_its_parts", [True, False])
def test_overwriting_removes_the_old_parts_and_keeps_the_users_files(tmp_path, lists_its_parts):
    save(tmp_path, "old", "model.safetensors", "stages.safetensors", "adapter/adapter_model.safetensors")
    if not lists_its_parts:
        (tmp_path / PARTS).unlink()
    write_text(tmp_path / "backup.safetensors", "mine")
    save(tmp_path, "new", "model.safetensors")
    assert weights_in(tmp_path) == {"model.safetensors": "new", "backup.safetensors": "mine"}
    assert not (tmp_path / "adapter").exists()
    assert read_config(tmp_path, "planner")["version"] == "new"


def test_a_save_that_is_stopped_leaves_the_old_checkpoint(tmp_path):
    save(tmp_path, "old", "model.safetensors")
    with pytest.raises(KeyboardInterrupt):
        save(tmp_path, "new", "model.safetensors", fail=True)
    assert (read_config(tmp_path, "planner")["version"], (tmp_path / "model.safetensors").read_text()) == ("old", "old")


def test_a_list_of_parts_cannot_name_a_file_outside_the_folder(tmp_path):
    save(tmp_path / "run", "old")
    write_text(tmp_path / "notes.txt", "mine")
    write_json(tmp_path / "run" / PARTS, ["../notes.txt"])
    save(tmp_path / "run", "new")
    assert (tmp_path / "notes.txt").exists()
