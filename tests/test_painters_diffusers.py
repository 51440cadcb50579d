"""Each preset runs through its real pipeline class, with tiny random weights."""

import os
import shutil
import string
from dataclasses import replace

import diffusers
import pytest
import torch
import transformers
from huggingface_hub import constants
from PIL import Image
from tokenizers.pre_tokenizers import ByteLevel

from engine.backbones.encoder import load_encoder
from engine.errors import ModelError
from engine.recipes.painters import PRESETS, DownloadNeeded, load_painter
from engine.recipes.painters.pipeline import choose_dtype

EGGS, SOUP = "eggs in a pan.", "soup in a pot."
RED, BLUE = Image.new("RGB", (50, 30), "red"), Image.new("RGBA", (9, 200), "blue")
TINY_VAE = {
    "block_out_channels": (8,) * 4,
    "down_block_types": ("DownEncoderBlock2D",) * 4,
    "up_block_types": ("UpDecoderBlock2D",) * 4,
    "layers_per_block": 1,
    "norm_num_groups": 2,
    "latent_channels": 4,
}
TINY_TEXT = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}


def numbered(tokens):
    return {token: number for number, token in enumerate(tokens)}


def tiny_sd_turbo():
    letters = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase + ".,")]
    vocabulary = numbered(["<|startoftext|>", "<|endoftext|>", *letters])
    text = transformers.CLIPTextConfig(
        vocab_size=len(vocabulary), num_hidden_layers=1, bos_token_id=0, eos_token_id=1, **TINY_TEXT
    )
    return diffusers.StableDiffusionPipeline(
        vae=diffusers.AutoencoderKL(**TINY_VAE),
        text_encoder=transformers.CLIPTextModel(text),
        tokenizer=transformers.CLIPTokenizer(vocab=vocabulary, merges=[], model_max_length=77),
        unet=diffusers.UNet2DConditionModel(
            sample_size=8,
            block_out_channels=(8,),
            down_block_types=("CrossAttnDownBlock2D",),
            up_block_types=("CrossAttnUpBlock2D",),
            layers_per_block=1,
            norm_num_groups=2,
            attention_head_dim=2,
            cross_attention_dim=8,
        ),
        scheduler=diffusers.EulerDiscreteScheduler(timestep_spacing="trailing", steps_offset=1),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    )


def tiny_flux2_klein():
    vocabulary = numbered(["<|endoftext|>", *sorted(ByteLevel.alphabet())])
    tokenizer = transformers.Qwen2Tokenizer(vocab=vocabulary, merges=[])
    tokenizer.chat_template = "{{ messages[0].content }}"
    # The pipeline reads layers 9, 18 and 27.
    text = transformers.Qwen3Config(
        vocab_size=len(vocabulary), num_hidden_layers=28, num_key_value_heads=2, head_dim=4, **TINY_TEXT
    )
    text.initializer_range = 0.5
    return diffusers.Flux2KleinPipeline(
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(use_dynamic_shifting=True),
        vae=diffusers.AutoencoderKLFlux2(**TINY_VAE),
        text_encoder=transformers.Qwen3ForCausalLM(text),
        tokenizer=tokenizer,
        transformer=diffusers.Flux2Transformer2DModel(
            in_channels=16,
            num_layers=1,
            num_single_layers=1,
            attention_head_dim=8,
            num_attention_heads=2,
            joint_attention_dim=24,
            axes_dims_rope=(2, 2, 2, 2),
            guidance_embeds=False,
        ),
        is_distilled=True,
    )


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
    painter._from_text.unet.register_forward_pre_hook(lambda _, inputs: batches.append(len(inputs[0])))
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
    with pytest.raises(ModelError, match="builtin, flux2-klein, sd-turbo"):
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
