import io
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn.functional import normalize
from transformers import ResNetConfig, ResNetModel

from engine.data.recipes.photos import HELD_OUT, PhotoSet
from engine.errors import InputError
from engine.files import read_json, read_json_lines
from engine.recipes.painters import load_painter
from engine.training.decoder.loss import PerceptualDistance
from engine.training.decoder.options import DecoderOptions
from engine.training.decoder.train import train_decoder
from engine.training.run import Run

COLOURS = ["red", "blue"]
WEIGHTS = "unet/diffusion_pytorch_model.safetensors"


def embedding(text, noise_key):
    """The first two numbers say red and blue, and the rest are faint noise."""
    vector = 0.02 * torch.randn(6, generator=torch.Generator().manual_seed(zlib.crc32(noise_key.encode())))
    if text in COLOURS:
        vector[COLOURS.index(text)] = 1
        return normalize(vector, dim=0)
    return vector


class ColourEncoder:
    name = "colours"

    def encode_texts(self, texts):
        return torch.stack([embedding(text, text) for text in texts])

    def encode_images(self, images):
        reds = [np.asarray(image).mean((0, 1)) @ [1, 0, -1] > 0 for image in images]
        return self.encode_texts(["red" if red else "blue" for red in reds])


def write_photos(folder, colours):
    with zipfile.ZipFile(folder / "photos.zip", "w") as archive:
        for name, colour in colours.items():
            file = io.BytesIO()
            Image.new("RGB", (24, 18), colour).save(file, "PNG")
            archive.writestr(name, file.getvalue())
    np.save(folder / "siglip.npy", torch.stack([embedding(colour, name) for name, colour in colours.items()]))


@pytest.fixture(scope="module", autouse=True)
def colour_encoder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STATEWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
        for module in ("engine.training.decoder.train", "engine.recipes.painters.builtin"):
            patch.setattr(f"{module}.load_encoder", lambda _: ColourEncoder())
        yield


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    data = tmp_path_factory.mktemp("photos")
    write_photos(data, {f"swatches/{number}.png": COLOURS[number % 2] for number in range(71)})
    return DecoderOptions(
        data, size=16, width=16, epochs=6, batch_size=8, learning_rate=5e-3, warmup_steps=4, perceptual_model=None
    )


@pytest.fixture(scope="module")
def trained(options, tmp_path_factory):
    folder = tmp_path_factory.mktemp("decoder")
    train_decoder(options, Run(folder))
    return folder


@pytest.fixture(scope="module")
def resnet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resnet")
    config = ResNetConfig(embedding_size=4, hidden_sizes=[4] * 4, depths=[1] * 4, layer_type="basic")
    torch.manual_seed(0)
    ResNetModel(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.slow
def test_a_tiny_decoder_learns_to_follow_its_condition(trained):
    painter = load_painter(str(trained))
    for seed in range(2):
        red, blue = (np.asarray(painter.paint(colour, None, seed)).mean((0, 1)) for colour in COLOURS)
        assert red[0] > red[2] + 40 and blue[2] > blue[0] + 40
    metrics = read_json(trained / "metrics.json")
    assert metrics["validation_loss"] < metrics["validation_loss_before"]


@pytest.mark.slow
def test_it_goes_on_from_a_checkpoint_at_another_size(options, trained, resnet, tmp_path):
    larger = replace(options, start=trained, size=32, epochs=1, batch_size=64, perceptual_model=resnet)
    train_decoder(larger, Run(tmp_path))
    assert load_painter(str(tmp_path)).paint("red", None, 0).size == (32, 32)
    card = (tmp_path / "README.md").read_text()
    assert "Trained at 16 px" in card and "Trained at 32 px" in card


@pytest.mark.slow
def test_refitting_the_prior_leaves_the_network_as_it_is(options, trained, tmp_path):
    train_decoder(replace(options, start=trained, prior_only=True), Run(tmp_path))
    assert (tmp_path / WEIGHTS).read_bytes() == (trained / WEIGHTS).read_bytes()
    assert read_json(tmp_path / "metrics.json")["prior_clusters"] == 53  # Less the cluttered quarter.


def test_the_perceptual_distance_does_not_depend_on_the_rest_of_the_batch(resnet):
    distance = PerceptualDistance(resnet).train()
    real = torch.rand(2, 3, 32, 32)
    drawn = torch.stack([real[0], -real[1]])
    same, different = distance(drawn, real)
    assert same == 0 < different
    assert float(distance(drawn[1:], real[1:])) == pytest.approx(float(different), rel=1e-4)


def test_photos_of_held_out_recipes_are_left_out(tmp_path):
    source, recipe = next(read_json_lines(HELD_OUT))["labels_for"].split("/")
    write_photos(tmp_path, {f"recipes/{source}/images/{recipe}-01.png": "red", "a.png": "blue", "b.png": "blue"})
    photos = PhotoSet(tmp_path)
    assert photos.names == ["a.png", "b.png"]
    assert photos.embeddings.argmax(1).tolist() == [1, 1]


def test_faulty_data_is_named(options, tmp_path):
    with pytest.raises(InputError, match=r"no file .*photos\.zip"):
        PhotoSet(tmp_path)
    write_photos(tmp_path, {"a.png": "red", "b.png": "blue"})
    np.save(tmp_path / "siglip.npy", np.ones((3, 6)))
    with pytest.raises(InputError, match="each of the 2 photos"):
        PhotoSet(tmp_path)
    np.save(tmp_path / "siglip.npy", np.ones((2, 5)))
    with pytest.raises(InputError, match="width differs"):
        train_decoder(replace(options, data=tmp_path), Run(tmp_path / "out"))


@pytest.mark.parametrize("change", [{"size": 100}, {"width": 0}, {"prior_only": True}])
def test_impossible_options_are_refused(options, change):
    with pytest.raises(InputError):
        replace(options, **change)
