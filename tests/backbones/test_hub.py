import os
import pickle
import shutil
from fnmatch import fnmatch

import pytest
import torch
import transformers
from huggingface_hub.errors import LocalEntryNotFoundError

from engine.backbones import hub
from engine.errors import ModelError
from tests.support.tiny_models import TINY_TEXT


@pytest.fixture
def model():
    return transformers.CLIPTextModel(transformers.CLIPTextConfig(num_hidden_layers=1, **TINY_TEXT))


@pytest.fixture
def repository(tmp_path, monkeypatch, model):
    """A folder that stands for a hub repository. What is fetched from it goes to ``cache``, beside it."""
    remote, cache = tmp_path / "remote", tmp_path / "cache"

    def snapshot_download(name, allow_patterns, ignore_patterns, local_files_only):
        if local_files_only and not cache.exists():
            raise LocalEntryNotFoundError(name)
        cache.mkdir(exist_ok=True)
        for file in () if local_files_only else remote.iterdir():
            if any(fnmatch(file.name, pattern) for pattern in allow_patterns):
                shutil.copy(file, cache)
        return cache

    monkeypatch.setattr(hub, "snapshot_download", snapshot_download)
    model.save_pretrained(remote)
    torch.save(model.state_dict(), remote / "pytorch_model.bin")
    (remote / "modeling.py").write_text("raise SystemExit")
    return remote


def test_safetensors_are_preferred_and_no_code_is_fetched(repository):
    assert sorted(os.listdir(hub.model_folder("some/clip"))) == ["config.json", "model.safetensors"]


def test_a_repository_with_only_bin_weights_loads_and_is_fetched_once(repository, model):
    (repository / "model.safetensors").rename(repository / "open_clip_model.safetensors")
    loaded = hub.load_pretrained(transformers.CLIPTextModel, "some/clip")
    assert all(map(torch.equal, loaded.parameters(), model.parameters(), strict=True))
    shutil.rmtree(repository)
    assert sorted(os.listdir(hub.model_folder("some/clip"))) == ["config.json", "pytorch_model.bin"]


def test_bin_weights_cannot_run_code(repository):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(repository / "ran"),)

    (repository / "model.safetensors").unlink()
    (repository / "pytorch_model.bin").write_bytes(pickle.dumps(Payload(), protocol=2))
    with pytest.raises(ModelError, match="could not be loaded"):
        hub.load_pretrained(transformers.CLIPTextModel, "some/clip")
    assert not (repository / "ran").exists()
