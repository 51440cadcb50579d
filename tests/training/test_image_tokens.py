"""From recipes with planted photos, through prepare, train and evaluate, to pictures of the right colour."""

import json
import zlib

import numpy as np
import pytest
import torch
from PIL import Image, ImageColor
from torch.nn.functional import normalize

from engine import InputError, Recipe, evaluate, prepare, train
from engine.files import read_json
from engine.recipes.matching import PhotoPlacer
from engine.recipes.painters import Scene, load_painter
from engine.recipes.painters.unclip import UnclipDecoder
from engine.recipes.tokens.model import MAX_TOKENS, Shown, TokenModel, sample_top_p
from engine.recipes.tokens.prompts import VARIANTS
from engine.training.tokens.train import fit_quantiser
from tests.support.stand_ins import Writer
from tests.support.tiny_models import save_tiny_language_model, tiny_sd_turbo, tiny_unclip

FOODS = {"tomato": "red", "spinach": "green", "berries": "blue"}
WIDTH = 8


class ColourEncoder:
    """A picture is its colour. A text is noise, so only the tokens can tell what a step looks like."""

    name = "colours"

    def encode_images(self, images):
        colours = torch.tensor(np.array([np.asarray(image).mean((0, 1)) for image in images])).float()
        return normalize(torch.nn.functional.pad(colours + 1, (0, WIDTH - 3)), dim=1)

    def encode_texts(self, texts):
        seeds = [torch.Generator().manual_seed(zlib.crc32(text.encode())) for text in texts]
        return normalize(torch.stack([torch.randn(WIDTH, generator=seed) for seed in seeds]), dim=1)

    features = encode_images


class ColourDecoder:
    def __init__(self, *_):
        pass

    def decode(self, embedding, seed):
        return Image.new("RGB", (8, 8), tuple((255 * embedding[:3].clamp(0, 1)).int().tolist()))

    def paint(self, caption, previous, seed, scene=None):
        return Image.new("RGB", (8, 8), next((FOODS[food] for food in FOODS if food in caption), "white"))


@pytest.fixture(scope="module", autouse=True)
def colour_models():
    with pytest.MonkeyPatch.context() as patch:
        users = ("training.tokens.train", "recipes.painters.tokens", "recipes.matching")
        for module in (*users, "evaluation.pictures.step_photos", "evaluation.pictures.matching"):
            patch.setattr(f"engine.{module}.load_encoder", lambda _: ColourEncoder())
        patch.setattr("engine.evaluation.pictures.step_photos.FeatureNetwork", lambda _: ColourEncoder())
        patch.setattr("engine.recipes.painters.tokens.BuiltinPainter", ColourDecoder)
        patch.setattr("engine.recipes.painters.builtin.BuiltinPainter", ColourDecoder)
        patch.setattr("engine.evaluation.pictures.step_photos.load_writer", lambda name: Writer())
        yield


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Each recipe fries a food and then stirs, so the second photo follows only from what came before."""
    root = tmp_path_factory.mktemp("tokens")
    save_tiny_language_model(root / "base")
    records = []
    for number in range(30):
        food = list(FOODS)[number % 3]
        steps = [{"text": text, "caption": f"Hot {food}."} for text in (f"Fry the {food}.", "Stir.")]
        for index, step in enumerate(steps):
            step["image"] = f"{number}-{index}.png"
            colour = tuple(min(255, part + 30 * index) for part in ImageColor.getrgb(FOODS[food]))
            (root / "source").mkdir(exist_ok=True)
            Image.new("RGB", (16, 16), colour).save(root / "source" / step["image"])
        records.append(
            {"id": number, "steps": steps, "split": "train" if number < 24 else ["val", "test"][number // 27]}
        )
    (root / "source" / "recipes.jsonl").write_text("\n".join(map(json.dumps, records)))
    prepare.main(f"recipes --source {root}/source --out {root}/data".split())
    return root


def trained(root, name, options):
    train.main(
        f"tokens --data {root}/data --out {root}/{name} --model {root}/base --codes 3 --length 2 {options}".split()
    )
    return root / name


@pytest.fixture(scope="module")
def checkpoint(root):
    return trained(root, "adapter", "--epochs 80 --batch-size 4 --learning-rate 0.002 --patience 80")


def colour_of(picture):
    return ["red", "green", "blue"][np.asarray(picture).mean((0, 1)).argmax()]


def test_longer_sequences_of_codes_lose_less():
    embeddings = normalize(torch.randn(400, 16, generator=torch.Generator().manual_seed(0)) + 1, dim=1)
    kept = []
    for length in (1, 4, 16):
        quantiser = fit_quantiser(embeddings, length, 16, seed=0)
        assert quantiser.encode(embeddings).shape == (400, length)
        kept.append(float((quantiser.decode(quantiser.encode(embeddings)) * embeddings).sum(1).mean()))
    assert kept == sorted(kept) and kept[0] < 0.9 < 0.98 < kept[-1]


def test_top_p_draws_only_from_the_likeliest_half():
    logits, generator = torch.tensor([0.1, 0.35, 0.25, 0.3]).log(), torch.Generator().manual_seed(0)
    assert {sample_top_p(logits, generator) for _ in range(100)} == {1, 3}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
@pytest.mark.models
@pytest.mark.slow
def test_each_variant_writes_the_planted_picture(checkpoint, variant):
    painter = load_painter(str(checkpoint))
    for food, colour in FOODS.items():
        shown = painter.model.write(Recipe(None, "", [], [f"Fry the {food}.", "Stir."]), 0, variant, {}, seed=0)
        assert shown.caption == (f"Hot {food}." if variant.caption else "")
        assert colour_of(painter.draw(shown.codes, 0)) == colour


@pytest.mark.models
@pytest.mark.slow
def test_earlier_pictures_are_read_only_step_by_step(checkpoint):
    model, recipe = TokenModel.load(checkpoint), Recipe(None, "", [], ["Fry it.", "Stir."])
    for variant in VARIANTS.values():
        one, other = (model.sequence(recipe, 1, variant, {0: Shown("Hot.", (code, 0))}) for code in (0, 1))
        assert (one != other) == variant.step_by_step
    long = Recipe("Stew", "", [], ["Stir it well. " * 20] * 200)
    sequence = [token for token, _ in model.sequence(long, 199, VARIANTS["step-by-step"], {})]
    text = model.tokenizer.decode(sequence)
    assert len(sequence) == MAX_TOKENS and text.startswith("Recipe: Stew") and text.endswith("Picture:")


@pytest.mark.models
@pytest.mark.slow
def test_the_painter_follows_a_corrected_caption(checkpoint):
    scene = Scene(Recipe(None, "", [], ["Stir."]), 0)
    drawn = [colour_of(load_painter(str(checkpoint)).paint(f"Hot {food}.", None, 0, scene)) for food in FOODS]
    assert drawn == list(FOODS.values())
    blind = load_painter(f"{checkpoint}:no-caption")
    assert len({blind.paint(f"Hot {food}.", None, 0, scene).tobytes() for food in FOODS}) == 1


@pytest.mark.models
@pytest.mark.slow
def test_photos_are_placed_at_their_steps(checkpoint, root, capsys):
    placer, recipe = PhotoPlacer(checkpoint), Recipe(None, "", [], [f"Fry the {food}." for food in FOODS])
    photos = placer.embed(Image.new("RGB", (8, 8), colour) for colour in FOODS.values())
    alone = [(Recipe(None, "", [], [step]), 0) for step in recipe.steps]
    assert placer.scores(alone, photos).argmax(1).tolist() == [0, 1, 2]
    evaluate.main(f"matching --data {root}/data --checkpoint {checkpoint} --photos 6 --json".split())
    assert json.loads(capsys.readouterr().out)["top_5"] == 100


@pytest.mark.models
@pytest.mark.slow
def test_the_table_puts_golden_tokens_above_the_average_picture(checkpoint, root, capsys):
    evaluate.main(f"pictures --data {root}/data --checkpoint {checkpoint} --out {root}/drawn --json".split())
    printed = capsys.readouterr()
    rows = {row["method"]: row for row in map(json.loads, printed.out.splitlines())}
    assert list(rows) == [
        "two-stage",
        "two-stage from the token model's caption",
        *VARIANTS,
        "golden tokens",
        "average picture",
    ]
    golden, average = rows["golden tokens"], rows["average picture"]
    assert golden["similarity"] > 98 > average["similarity"]
    assert golden["mean_rank"] < 2 < average["mean_rank"] == 3.5
    assert all(1 <= row["step_rank"] <= 6 for row in rows.values()) and average["step_rank"] == 3.5
    assert (average["consistency"], golden["pictures"]) == (100, 6)
    assert "biased" in printed.err and len(list((root / "drawn" / "two-stage").iterdir())) == 6


@pytest.mark.models
@pytest.mark.slow
def test_the_paper_preset_tunes_every_weight_with_its_own_prompts(root):
    folder = trained(root, "paper", "--preset paper --epochs 1 --variants single-step+caption")
    model, recipe = TokenModel.load(folder), Recipe("Eggs", "Quick.", ["2 eggs"], ["Beat.", "Fry."])
    text = model.tokenizer.decode(
        [token for token, _ in model.sequence(recipe, 0, VARIANTS["single-step+caption"], {})]
    )
    assert all(part in text for part in ("Quick.", "2 eggs", "Fry.", "For the step <Beat.> generate an image caption"))
    assert (folder / "model" / "model.safetensors").read_bytes() != (root / "base" / "model.safetensors").read_bytes()
    with pytest.raises(InputError, match="has not learned step-by-step"):
        load_painter(str(folder)).paint("Eggs.", None, 0, Scene(recipe, 0))


@pytest.mark.slow
def test_an_unclip_pipeline_draws_from_the_embedding(tmp_path):
    torch.manual_seed(0)
    tiny_unclip(WIDTH).save_pretrained(tmp_path)
    decoder, axes = UnclipDecoder(str(tmp_path), allow_download=False), torch.eye(WIDTH)
    first, again, other = (decoder.decode(axes[at], 0).tobytes() for at in (0, 0, 1))
    assert first == again != other
    with pytest.raises(InputError, match="own encoder"):
        decoder.decode(torch.ones(3), 0)


@pytest.mark.models
@pytest.mark.slow
def test_a_diffusion_pipeline_is_fine_tuned_and_paints_with_its_adapter(root):
    torch.manual_seed(0)
    tiny_sd_turbo().save_pretrained(root / "sd")
    options = f"--pipeline {root}/sd --epochs 2 --learning-rate 0.02 --rank 4"
    train.main(f"painter --data {root}/data --out {root}/lora {options}".split())
    metrics = read_json(root / "lora" / "metrics.json")
    assert metrics["validation_loss"] < metrics["validation_loss_before"]
    base, tuned = (load_painter(str(root / name)).paint("hot tomato.", None, 0) for name in ("sd", "lora"))
    assert base.size == tuned.size and base.tobytes() != tuned.tobytes()
