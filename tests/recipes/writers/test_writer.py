"""Language-model writers: the shipped adapter, the endpoint writer, and training one."""

import json
from types import SimpleNamespace

import pytest

from engine import Illustrator, InputError, Recipe, evaluate, train
from engine.recipes.writers import load_writer
from engine.recipes.writers.language import ChatWriter, LocalWriter
from tests.support.tiny_models import save_tiny_language_model

SHAKSHUKA = Recipe(
    "Shakshuka",
    "",
    ["2 tbsp olive oil", "1 onion", "3 cloves garlic", "1 can tomatoes", "4 eggs"],
    [
        "Preheat the oven to 190 C.",
        "Dice the onion.",
        "Heat the oil in a skillet and fry the onion until soft.",
        "Add the garlic.",
        "Pour in the tomatoes and simmer until thick.",
        "Crack in the eggs and bake until set.",
    ],
)


@pytest.fixture(scope="module")
def illustrator():
    return Illustrator.load("language-model")


@pytest.fixture(scope="module")
def states(illustrator):
    return illustrator.describe(SHAKSHUKA)


def place(state, name):
    return next((entity.location for entity in state.entities if name in entity.name), None)


@pytest.mark.models
def test_things_move_and_carry_over(states):
    assert [place(state, "onion") for state in states] == [None, "cutting board", *["skillet"] * 4]


@pytest.mark.models
def test_nothing_appears_before_its_step(states):
    for name, first in (("garlic", 3), ("tomato", 4), ("egg", 5)):
        assert [place(state, name) is not None for state in states] == [at >= first for at in range(6)]
        assert not any(name in state.caption.lower() for state in states[:first])


@pytest.mark.models
def test_captions_show_the_food_and_the_oven_is_nothing_to_see(states):
    assert [state.visible for state in states] == [False, *[True] * 5]
    assert "onion" in states[1].caption.lower()
    assert "egg" in states[5].caption.lower()


@pytest.mark.models
def test_a_restarted_transcript_keeps_what_came_before(illustrator, states, monkeypatch):
    monkeypatch.setattr("engine.recipes.writers.language.STEPS_REMEMBERED", 1)
    [last] = illustrator.writer.write(SHAKSHUKA, [state.note for state in states[:-1]])
    assert (place(last, "onion"), place(last, "egg")) == ("skillet", "skillet")


def test_a_model_that_cannot_finish_its_note_gets_a_caption_from_the_ledger(monkeypatch):
    lines = iter(["skillet: onion (fried)\n"])
    transcript = SimpleNamespace(length=0, append=lambda _: None, write_line=lambda *_: next(lines, None))
    monkeypatch.setattr("engine.recipes.writers.language.Transcript", lambda _: transcript)
    first, second = LocalWriter("stuck", None).write(Recipe(None, "", [], ["Fry the onion.", "Wait for it."]))
    assert (first.caption, second.visible) == ("Golden onion in a skillet.", False)


class ScriptedChat:
    name = "scripted"

    def __init__(self, answer):
        self.answer = answer

    def reply(self, conversations, max_tokens):
        return [self.answer]


def test_an_endpoint_writer_keeps_only_what_the_recipe_has():
    chat = ScriptedChat("Sure!\nboard: onion (diced)\npan: bacon (fried)\n> Diced onion on a board.\nEnjoy!")
    [state] = ChatWriter(chat).write(Recipe(None, "", [], ["Dice the onion."]))
    assert ([entity.name for entity in state.entities], state.caption) == (["onion"], "Diced onion on a board.")
    with pytest.raises(InputError, match="no caption"):
        list(ChatWriter(ScriptedChat("I cannot help.")).write(SHAKSHUKA))


@pytest.mark.slow
def test_training_teaches_a_tiny_model_the_labels(tmp_path, monkeypatch, capsys):
    save_tiny_language_model(tmp_path / "base")
    step = {"text": "Fry the onion.", "label": "pan: onion (fried)\n> Fried onion in a pan."}
    records = [{"id": n, "steps": [step], "split": split} for n, split in enumerate(["train"] * 40 + ["val", "test"])]
    (tmp_path / "recipes.jsonl").write_text("\n".join(map(json.dumps, records)))
    monkeypatch.setattr("engine.training.writer.train.own_recipes", list)

    options = f"--model {tmp_path}/base --epochs 3 --batch-size 1 --learning-rate 0.01"
    train.main(f"illustrator --data {tmp_path} --out {tmp_path}/out {options}".split())
    [state] = load_writer(tmp_path / "out").write(Recipe(None, "", [], [step["text"]]))
    assert state.note == step["label"]
    capsys.readouterr()
    evaluate.main(f"illustrator --checkpoint {tmp_path}/out --data {tmp_path} --json".split())
    assert json.loads(capsys.readouterr().out)["f1"] == 100
