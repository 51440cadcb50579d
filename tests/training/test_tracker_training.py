"""From labelled actions, through train and evaluate, to a tracker that follows them."""

import json

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from engine import InputError, Recipe, evaluate, train
from engine.data.recipes.actions import labelled_states, read_labelled_actions
from engine.recipes.writers import load_writer
from engine.training.tracker.bert import untrained_tracker

FOODS = ["onion", "leek", "carrot", "celery", "potato", "beef"]
LABELS = "1 cutting-board: 1 diced\n2 wok: @cutting-board 2 golden\n"


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dice", "fry", "the", "it", "in", "butter", *FOODS]
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(words), initializer_range=0.3, **sizes)).save_pretrained(folder)
    BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(folder)
    return folder


def write_data(folder, labels=LABELS):
    splits = ["train"] * 4 + ["val", "test"]
    records = [
        {
            "id": food,
            "split": split,
            "ingredients": [food, "butter"],
            "steps": [{"text": f"Dice the {food}."}, {"text": "Fry it in butter."}],
        }
        for food, split in zip(FOODS, splits, strict=True)
    ]
    (folder / "mine.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "actions.txt").write_text("\n".join(f"# {food}\n{labels}" for food in FOODS))


def test_labels_lead_to_the_states_that_they_describe(tmp_path):
    write_data(tmp_path)
    cut, fried = labelled_states(read_labelled_actions([tmp_path])[0])
    assert cut.caption == "Diced onion on a cutting board."
    assert [(e.name, e.location, e.form) for e in fried.entities] == [("onion", "wok", "diced"), ("butter", "wok", "")]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [("1 spaceship: 1", "line 2"), ("1 wok: 1 zapped", "line 2"), ("9 wok: 1", "action 9"), ("1 wok: 7", "line 7")],
)
def test_a_bad_label_names_its_cause(tmp_path, labels, cause):
    write_data(tmp_path, labels)
    with pytest.raises(InputError, match=cause):
        labelled_states(read_labelled_actions([tmp_path])[0])


def test_our_encoder_computes_what_bert_does(encoder):
    tokens = torch.tensor([[2, 5, 7, 11, 3]])
    ours = untrained_tracker(str(encoder))[0].encoder.eval()(tokens, tokens < 0)
    assert torch.allclose(ours, BertModel.from_pretrained(encoder)(tokens).last_hidden_state, atol=1e-5)


@pytest.mark.slow
def test_training_teaches_a_tiny_model_the_labels(tmp_path, encoder, monkeypatch, capsys):
    write_data(tmp_path)
    monkeypatch.setattr("engine.training.tracker.train.own_labelled_actions", list)
    options = f"--encoder {encoder} --epochs 30 --batch-size 2 --learning-rate 0.002"
    train.main(f"tracker --data {tmp_path}/mine.jsonl --out {tmp_path}/out {options}".split())
    _, fried = load_writer(tmp_path / "out").write(
        Recipe(None, "", ["beef", "butter"], ["Dice the beef.", "Fry it in butter."])
    )
    assert [(e.name, e.location, e.doneness) for e in fried.entities] == [
        (n, "wok", "golden") for n in ("beef", "butter")
    ]
    capsys.readouterr()
    evaluate.main(f"tracker --checkpoint {tmp_path}/out --data {tmp_path}/mine.jsonl --json".split())
    assert json.loads(capsys.readouterr().out)["exact_foods"] == 100
