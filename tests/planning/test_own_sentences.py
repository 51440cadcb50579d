import os

import pytest

from engine.files import cache_folder
from engine.planning.own_sentences import OwnSentences
from engine.planning.vocabulary import Step


@pytest.fixture
def asked(monkeypatch):
    requests = []

    def write_steps(chat, missing):
        requests.extend(step for _, step in missing)
        yield [Step(step, step, step, ("before",) * 3, ("after",) * 3) for _, step in missing]

    monkeypatch.setattr("engine.planning.own_sentences.write_steps", write_steps)
    monkeypatch.setattr("engine.planning.own_sentences.load_chat", lambda *_: None)
    return requests


def test_by_default_they_are_written_once_and_never_reach_the_disk(asked, tmp_path, monkeypatch):
    monkeypatch.setenv("STATEWISE_CACHE", str(tmp_path))
    sentences = OwnSentences()
    assert sentences.of(("Knit", "Purl"))[1] == sentences.of(("Purl",))[0]
    assert (asked, list(cache_folder().iterdir())) == (["Knit", "Purl"], [])


def test_a_file_of_them_is_reused_and_private(asked, tmp_path):
    file = tmp_path / "own.json"
    assert OwnSentences(file).of(("Knit",)) == OwnSentences(file).of(("Knit",))
    assert asked == ["Knit"]
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions.")
def test_a_file_that_an_earlier_server_left_becomes_private(tmp_path, monkeypatch):
    monkeypatch.setenv("STATEWISE_CACHE", str(tmp_path))
    (file := tmp_path / "own-steps.json").touch()
    file.chmod(0o644)
    OwnSentences()
    assert file.stat().st_mode & 0o077 == 0
