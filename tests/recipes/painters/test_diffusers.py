"""Each preset runs through its real pipeline class, with tiny random weights."""

import os
import shutil
from dataclasses import replace
from types import SimpleNamespace

import diffusers
import pytest
import torch
from huggingface_hub import constants
from PIL import Image

from engine.backbones.encoder import load_encoder
from engine.errors import ModelError
from engine.recipes.painters import PRESETS, DownloadNeeded, load_painter, presets
from engine.recipes.painters.pipeline import choose_dtype
from tests.support.scenes import scene_of
from tests.support.tiny_models import tiny_flux2_klein, tiny_sd_turbo

pytestmark = pytest.mark.slow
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
    tiny_vae = diffusers.AutoencoderTiny(encoder_block_out_channels=(8,) * 4, decoder_block_out_channels=(8,) * 4)
    for weight in tiny_vae.encoder.parameters():
        weight.data *= 2  # At its starting scale, so deep a network forgets its input.
    turbo.register_modules(
        vae=tiny_vae, scheduler=diffusers.DEISMultistepScheduler(timestep_spacing="trailing", steps_offset=1)
    )
    turbo.save_pretrained(folder / "sdxs")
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


@pytest.fixture
def plain_scenes(monkeypatch):
    """Each food's scene is one colour, which spares the renderer's time."""
    monkeypatch.setattr(
        "engine.recipes.painters.scene.ScenePainter.paint",
        lambda *call: Image.new("RGB", (8, 8), "yellow" if "egg" in call[-1].state.caption else "tomato"),
    )


@pytest.mark.parametrize("name", PRESETS)
def test_caption_seed_and_previous_picture_each_change_the_picture(tiny, name):
    painter = tiny(name)
    calls = [(EGGS, None, 0), (SOUP, None, 0), (EGGS, None, 1), (EGGS, RED, 0), (EGGS, BLUE, 0), (SOUP, RED, 0)]
    pictures = [painter.paint(*call) for call in calls]
    assert {picture.size for picture in pictures} == {(64, 64)}
    assert len({picture.tobytes() for picture in pictures}) == len(calls)
    assert painter.paint(*calls[0]).tobytes() == pictures[0].tobytes()


@pytest.mark.parametrize(("name", "steps"), [("sd-turbo", [4, 3, 2]), ("sdxs", [1, 1, 1])])
def test_unguided_steps_from_noise_from_the_previous_picture_and_from_the_scene(tiny, plain_scenes, name, steps):
    painter, batches = tiny(name), []
    painter.pipeline.unet.register_forward_pre_hook(lambda _, inputs: batches.append(len(inputs[0])))
    for (previous, scene), count in zip([(None, None), (RED, None), (RED, scene_of("egg"))], steps, strict=True):
        batches.clear()
        painter.paint(EGGS, previous, 0, scene)
        assert batches == [1] * count


@pytest.mark.parametrize("name", PRESETS)
def test_a_step_with_a_known_state_starts_from_the_scene_and_not_from_the_previous_picture(tiny, plain_scenes, name):
    painter, calls = tiny(name), [(None, "egg"), (RED, "egg"), (None, "tomato")]
    eggs, after_red, tomato = (painter.paint(EGGS, previous, 0, scene_of(food)).tobytes() for previous, food in calls)
    assert eggs == after_red != tomato


def test_a_pipeline_that_autopipeline_does_not_know_loads_by_its_own_class(tmp_path):
    turbo = tiny_sd_turbo()
    parts = {name: getattr(turbo, name) for name in ("vae", "text_encoder", "tokenizer", "unet", "scheduler")}
    unmapped = diffusers.StableDiffusionSAGPipeline(
        **parts, safety_checker=None, feature_extractor=None, requires_safety_checker=False
    )
    unmapped.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="AutoPipeline can't find"):
        diffusers.AutoPipelineForText2Image.from_pretrained(tmp_path)
    assert type(load_painter(str(tmp_path)).pipeline) is type(unmapped)


def test_any_other_pipeline_keeps_its_own_size_from_step_to_step(models):
    painter = load_painter(str(models / "other"))
    first, second = painter.paint(EGGS, None, 0), painter.paint(EGGS, RED, 0)
    assert first.size == second.size == (64, 64)
    assert first.tobytes() != second.tobytes()


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError("CUDA out of memory."), MemoryError(), RuntimeError("can't allocate memory")]
)
def test_running_out_of_memory_offers_the_scene_painter(tiny, monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(diffusers.UNet2DConditionModel, "forward", fail)
    with pytest.raises(ModelError, match=r"ran out of memory.*scene"):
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
    with pytest.raises(DownloadNeeded) as needed:
        load_painter("sd-turbo")
    assert needed.value.name == "sd-turbo"

    shutil.copytree(models / "sd-turbo", repository / "snapshots" / commit, dirs_exist_ok=True)
    load_painter("sd-turbo").load()

    unet = diffusers.UNet2DConditionModel.from_pretrained(models / "other" / "unet")
    shutil.rmtree(shards := repository / "snapshots" / commit / "unet")
    unet.save_pretrained(shards, max_shard_size="20KB", variant="fp16")
    assert presets.is_downloaded("stabilityai/sd-turbo")
    next(shards.glob("*.safetensors")).unlink()
    assert not presets.is_downloaded("stabilityai/sd-turbo")


@pytest.mark.parametrize(
    ("gigabytes", "gpu", "best"), [(8, False, "sdxs"), (64, False, "sd-turbo"), (16, True, "flux2-klein")]
)
def test_the_photo_painter_is_one_that_the_machine_can_run(monkeypatch, gigabytes, gpu, best):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
    monkeypatch.setattr(presets, "has_large_gpu", lambda: gpu)
    assert presets.photo_painter() == best
    assert ("too small" in str(DownloadNeeded("flux2-klein"))) != gpu


def test_a_failed_download_offers_the_scene_painter():
    with pytest.raises(ModelError, match=r"sd-turbo could not be downloaded: .+scene"):
        load_painter("sd-turbo", allow_download=True).load()


@pytest.mark.parametrize("name", ["sd-trubo", "", "/no/such/folder"])
def test_an_unknown_name_lists_the_choices(name):
    with pytest.raises(ModelError, match="scene, builtin, tokens, flux2-klein, sd-turbo, sdxs"):
        load_painter(name)


def test_half_precision_is_for_accelerators():
    assert choose_dtype(PRESETS["sd-turbo"], torch.device("cpu")) == torch.float32
    assert choose_dtype(PRESETS["sd-turbo"], torch.device("cuda")) == torch.float16
    assert choose_dtype(PRESETS["flux2-klein"], torch.device("cuda")) == torch.bfloat16


@pytest.mark.models
@pytest.mark.skipif(not os.environ.get("STATEWISE_REAL_PAINTER"), reason="set STATEWISE_REAL_PAINTER to a preset")
def test_real_weights_follow_the_caption():
    painter = load_painter(os.environ["STATEWISE_REAL_PAINTER"], allow_download=True)
    captions = ["Sliced red tomatoes in a pan.", "Bright green spinach leaves in a pan."]
    first = painter.paint(captions[0], None, 0)
    encoder = load_encoder()
    scores = encoder.encode_images([first, painter.paint(captions[1], first, 0)]) @ encoder.encode_texts(captions).T
    assert scores.argmax(1).tolist() == [0, 1]
