from copy import deepcopy

import pytest
import torch
from torch import nn
from torch.nn.functional import cosine_similarity
from transformers import SiglipVisionConfig, SiglipVisionModel

from demo.rendering import EXAMPLES
from engine import InputError, read_frames
from engine.backbones import precision
from engine.backbones.encoder import SIGLIP, TransformersEncoder, load_encoder
from engine.backbones.token_merging import MergingImageTower


@pytest.fixture
def choose(monkeypatch):
    def choose(name):
        monkeypatch.setenv(precision.VARIABLE, name)
        precision.best_precision.cache_clear()
        if name == "int8" and not precision.has_x86_kernels():
            pytest.skip("No int8 kernels here.")

    yield choose
    precision.best_precision.cache_clear()


@pytest.mark.parametrize(
    ("name", "change", "tolerance"),
    [
        ("int8", precision.lower_precision, 0.04),
        ("bfloat16", precision.lower_precision, 0.01),
        ("int8", precision.halve_weights, 0.001),
    ],
)
@torch.no_grad()
def test_layers_are_converted_and_stay_close(choose, name, change, tolerance):
    choose(name)
    torch.manual_seed(0)
    exact = nn.Sequential(nn.Conv2d(64, 64, 3, 2, 1), nn.Flatten(2), nn.Linear(64, 80), nn.Linear(80, 64, bias=False))
    change(lowered := deepcopy(exact))
    assert [type(layer) is nn.Linear for layer in lowered[2:]] == [False, False]
    assert (type(lowered[0]) is nn.Conv2d) == (change is precision.halve_weights)
    for inputs in (torch.randn(2, 64, 16, 16), 100 + torch.rand(1, 64, 16, 16), torch.zeros(1, 64, 16, 16)):
        assert tolerance / 100 < (lowered(inputs) - exact(inputs)).norm() / exact(inputs).norm() < tolerance


def test_a_network_that_is_already_in_bfloat16_still_runs(choose):
    """As the captioner is on a GPU."""
    choose("bfloat16")
    precision.lower_precision(network := nn.Sequential(nn.Linear(64, 64), nn.Linear(64, 2)).bfloat16())
    assert network(torch.ones(64, dtype=torch.bfloat16)).dtype == torch.bfloat16


@torch.no_grad()
def test_merging_identical_tokens_changes_nothing(choose):
    choose("int8")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 2}
    tower = SiglipVisionModel(SiglipVisionConfig(image_size=16, patch_size=4, **sizes)).eval()
    tower.embeddings.position_embedding.weight.zero_()
    pictures = torch.randn(2, 3, 16, 16)
    pictures[:, :, :12] = 1  # Three of the four rows of patches are alike.
    merging, lengths = MergingImageTower(tower, (6, 2)), []
    merging.norm.register_forward_pre_hook(lambda _, inputs: lengths.append(inputs[0].shape[1]))
    merged, whole = merging(pictures), MergingImageTower(tower, (0, 0))(pictures)
    assert lengths == [8, 16]
    assert torch.allclose(merged, whole, atol=0.02)
    assert cosine_similarity(whole, tower(pictures).pooler_output).min() > 0.999


@pytest.mark.models
@pytest.mark.slow
def test_the_encoder_agrees_with_float32_whatever_else_is_in_the_batch(choose):
    photos = [read_frames(file, [0])[0] for file in sorted(EXAMPLES.glob("*.jpg"))[:2]]
    choose("float32")
    exact = TransformersEncoder(SIGLIP).encode_images(photos)
    words = TransformersEncoder(SIGLIP).encode_texts(["Fries on a plate."])
    choose("int8")
    encoder = TransformersEncoder(SIGLIP)
    quick = encoder.encode_images(photos)
    assert 0.97 < (quick * exact).sum(1).min() < 0.9999
    assert encoder.encode_images(photos[:1])[0] @ quick[0] > 0.995
    assert encoder.encode_texts(["Fries on a plate."]).equal(words)


def test_planning_and_painting_share_one_encoder():
    assert load_encoder() is load_encoder(SIGLIP) is load_encoder(name=SIGLIP)


def test_features_of_another_precision_are_pointed_out(choose, capsys):
    choose("float32")
    for trained_in in (None, "float32", "int8"):
        precision.warn_of_other_precision(trained_in)
    assert capsys.readouterr().err.count("set STATEWISE_PRECISION=") == 1


def test_an_unknown_precision_is_refused(choose):
    choose("fp4")
    with pytest.raises(InputError, match="float32, bfloat16, int8"):
        precision.best_precision()
