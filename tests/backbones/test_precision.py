from copy import deepcopy

import pytest
import torch
from torch import nn

from demo.rendering import EXAMPLES
from engine import InputError, read_frames
from engine.backbones import precision
from engine.backbones.encoder import SIGLIP, TransformersEncoder, for_close_calls


@pytest.fixture
def choose(monkeypatch):
    def choose(name):
        monkeypatch.setenv(precision.VARIABLE, name)
        precision.best_precision.cache_clear()
        if name == "int8" and not precision._has_x86_kernels():
            pytest.skip("No int8 kernels here.")

    yield choose
    precision.best_precision.cache_clear()


@pytest.mark.parametrize("name", ["int8", "bfloat16"])
@pytest.mark.parametrize("change", [precision.lower_precision, precision.halve_weights])
@torch.no_grad()
def test_narrow_layers_stay_close(choose, name, change):
    choose(name)
    torch.manual_seed(0)
    exact = nn.Sequential(nn.Conv2d(64, 64, 3, 2, 1), nn.Flatten(2), nn.Linear(64, 80), nn.Linear(80, 64, bias=False))
    change(narrow := deepcopy(exact))
    for inputs in (torch.randn(2, 64, 16, 16), 100 + torch.rand(1, 64, 16, 16), torch.zeros(1, 64, 16, 16)):
        assert (narrow(inputs) - exact(inputs)).norm() < 0.04 * exact(inputs).norm()


def test_the_encoder_agrees_with_float32_whatever_else_is_in_the_batch(choose):
    photos = [read_frames(EXAMPLES / name, [0])[0] for name in ("fries-goal.jpg", "pizza-start.jpg")]
    choose("float32")
    exact = TransformersEncoder(SIGLIP).encode_images(photos)
    words = TransformersEncoder(SIGLIP).encode_texts(["Fries on a plate."])
    choose("")
    encoder = TransformersEncoder(SIGLIP)
    assert (encoder.encode_images(photos) * exact).sum(1).min() > 0.985
    assert encoder.encode_images(photos[:1])[0] @ encoder.encode_images(photos)[0] > 0.998
    assert (encoder.encode_texts(["Fries on a plate."]) * words).sum() > 0.999


def test_plans_use_int8_only_on_request(choose, monkeypatch):
    choose("int8")
    encoder = TransformersEncoder(SIGLIP)
    assert for_close_calls(encoder) is encoder
    monkeypatch.delenv(precision.VARIABLE)
    assert for_close_calls(encoder) is not encoder


def test_an_unknown_precision_is_refused(choose):
    choose("fp4")
    with pytest.raises(InputError, match="float32, bfloat16, int8"):
        precision.best_precision()
