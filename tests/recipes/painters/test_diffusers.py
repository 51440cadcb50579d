"""Each preset runs through its real pipeline class, with tiny random weights."""

import os
import shutil
from dataclasses import replace

import diffusers
import pytest
import torch
from huggingface_hub import constants
from PIL import Image

from engine.backbones.encoder import load_encoder
from engine.errors import ModelError
from engine.recipes.painters import PRESETS, DownloadNeeded, load_painter
from engine.recipes.painters.pipeline import choose_dtype
from tests.support.tiny_models import tiny_flux2_klein, tiny_sd_turbo

EGGS, SOUP = "eggs in a pan.", "soup in a pot."
RED, BLUE = Image.new("RGB", (50, 30), "red"), Image.new("RGBA", (9, 200), "blue")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipelines")
    torch.manual_seed(0)
    tiny_flux2_klein().save_pretrained(folder / "flux2-klein")
    turbo = tiny_sd_turbo()
    turbo.save_pretrained(folder / "other")
    turbo.save_pretrained(folder / "sd-turbo")
    for weights in list((folder / "sd-turbo").rglob("*.safetensors")):
        weights.rename(weights.with_suffix(".fp16.safetensors"))
    return folder


@pytest.fixture(autouse=True)
def empty_cache(request, monkeypatch, tmp_path):
    if "real_weights" not in request.node.name:
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.fixture
def tiny(models, monkeypatch):
    for name, preset in PRESETS.items():
        monkeypatch.setitem(PRESETS, name, replace(preset, hub_name=str(models / name), size=64))
    return load_painter


@pytest.mark.parametrize("name", PRESETS)
def test_caption_seed_and_previous_picture_each_change_the_picture(tiny, name):
    painter = tiny(name)
    calls = [(EGGS, None, 0), (SOUP, None, 0), (EGGS, None, 1), (EGGS, RED, 0), (EGGS, BLUE, 0), (SOUP, RED, 0)]
    pictures = [painter.paint(*call) for call in calls]
    assert {picture.size for picture in pictures} == {(64, 64)}
    assert len({picture.tobytes() for picture in pictures}) == len(calls)
    assert painter.paint(*calls[0]).tobytes() == pictures[0].tobytes()


def test_sd_turbo_takes_four_unguided_steps_or_three_from_a_picture(tiny):
    painter, batches = tiny("sd-turbo"), []
    painter.pipeline.unet.register_forward_pre_hook(lambda _, inputs: batches.append(len(inputs[0])))
    painter.paint(EGGS, None, 0)
    assert batches == [1] * 4
    painter.paint(EGGS, RED, 0)
    assert batches == [1] * 7


def test_any_other_pipeline_keeps_its_own_size_from_step_to_step(models):
    painter = load_painter(str(models / "other"))
    first, second = painter.paint(EGGS, None, 0), painter.paint(EGGS, RED, 0)
    assert first.size == second.size == (64, 64)
    assert first.tobytes() != second.tobytes()


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError("CUDA out of memory."), MemoryError(), RuntimeError("can't allocate memory")]
)
def test_running_out_of_memory_offers_the_builtin_painter(tiny, monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(diffusers.UNet2DConditionModel, "forward", fail)
    with pytest.raises(ModelError, match=r"ran out of memory.*builtin"):
        tiny("sd-turbo").paint(EGGS, None, 0)


def test_a_picture_blacked_out_by_a_safety_checker_is_an_error(tiny, monkeypatch):
    def refuse(_, image, *__):
        return torch.zeros_like(image), [True]

    monkeypatch.setattr(diffusers.StableDiffusionPipeline, "run_safety_checker", refuse)
    with pytest.raises(ModelError, match="black picture"):
        tiny("sd-turbo").paint(EGGS, None, 0)


def test_pickled_weights_are_not_opened(tmp_path):
    tiny_sd_turbo().save_pretrained(tmp_path, safe_serialization=False)
    with pytest.raises(ModelError, match="safetensors"):
        load_painter(str(tmp_path)).load()


@pytest.mark.parametrize(
    ("name", "cost"),
    [
        ("flux2-klein", r"16 GB.*Apache-2.0"),
        ("stabilityai/sd-turbo", r"2.6 GB.*Community License"),
        ("someone/painter", "huggingface.co/someone/painter"),
    ],
)
def test_a_download_waits_for_consent(name, cost):
    with pytest.raises(DownloadNeeded, match=cost):
        load_painter(name)


def test_the_rest_of_a_stopped_download_waits_for_consent(models, tmp_path):
    repository, commit = tmp_path / "hub" / "models--stabilityai--sd-turbo", "0" * 40
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "main").write_text(commit)
    shutil.copytree(
        models / "sd-turbo", repository / "snapshots" / commit, ignore=shutil.ignore_patterns("*.safetensors")
    )
    painter = load_painter("sd-turbo")
    with pytest.raises(DownloadNeeded):
        painter.load()

    shutil.copytree(models / "sd-turbo", repository / "snapshots" / commit, dirs_exist_ok=True)
    painter.load()


def test_a_failed_download_offers_the_builtin_painter():
    with pytest.raises(ModelError, match=r"sd-turbo could not be downloaded or loaded: .+builtin"):
        load_painter("sd-turbo", allow_download=True).load()


@pytest.mark.parametrize("name", ["sd-trubo", "", "/no/such/folder"])
def test_an_unknown_name_lists_the_choices(name):
    with pytest.raises(ModelError, match="builtin, tokens, flux2-klein, sd-turbo"):
        load_painter(name)


def test_half_precision_is_for_accelerators():
    assert choose_dtype(PRESETS["sd-turbo"], torch.device("cpu")) == torch.float32
    assert choose_dtype(PRESETS["sd-turbo"], torch.device("cuda")) == torch.float16
    assert choose_dtype(PRESETS["flux2-klein"], torch.device("cuda")) == torch.bfloat16


@pytest.mark.skipif(not os.environ.get("STATEWISE_REAL_PAINTER"), reason="set STATEWISE_REAL_PAINTER to a preset")
def test_real_weights_follow_the_caption():
    painter = load_painter(os.environ["STATEWISE_REAL_PAINTER"], allow_download=True)
    captions = ["Sliced red tomatoes in a pan.", "Bright green spinach leaves in a pan."]
    first = painter.paint(captions[0], None, 0)
    encoder = load_encoder()
    scores = encoder.encode_images([first, painter.paint(captions[1], first, 0)]) @ encoder.encode_texts(captions).T
    assert scores.argmax(1).tolist() == [0, 1]
