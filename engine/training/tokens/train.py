"""Train one language model to write a step's caption and then its picture, as image tokens."""

import hashlib
import math
import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor

from engine import checkpoint
from engine.backbones.encoder import load_encoder
from engine.data.embeddings import embed_photos
from engine.data.recipes.photos import PhotoSet
from engine.data.recipes.picture_labels import template_captions
from engine.data.recipes.step_photos import PhotographedRecipe, held_out_photos, read_captioned
from engine.errors import InputError
from engine.recipes.recipe import Recipe
from engine.recipes.tokens.model import FULL_MODEL, KIND, WEIGHTS, Shown, TokenModel
from engine.recipes.tokens.prompts import VARIANTS, Variant
from engine.recipes.tokens.quantiser import Quantiser
from engine.training.clusters import cluster, principal_projection
from engine.training.language import adapted_model, freeze_lower_layers, save_adapter
from engine.training.loop import Objective, fit
from engine.training.run import Run
from engine.training.scores import loss_score
from engine.training.tokens.card import tokens_card
from engine.training.tokens.matching import fit_photo_model
from engine.training.tokens.options import TokenOptions
from engine.training.tokens.tuning import PRESETS, TUNING

_ANY_STEP = Recipe(None, "", [], ["Prepare the food."])


@dataclass(frozen=True)
class Example:
    recipe: Recipe
    pictures: dict[int, Shown]
    variants: tuple[Variant, ...]
    """The variants that it can be trained as. Each epoch picks one, and the loss uses the first."""


class TokenObjective(Objective[Example]):
    def __init__(self, model: TokenModel, examples: list[Example], held_out: list[Example]) -> None:
        super().__init__()
        self.model, self.examples = model, examples
        self.held_out = [_as_variant(example, turn) for turn, example in enumerate(held_out)]

    def forward(self, batch: list[Example]) -> Tensor:
        return torch.cat([part for parts in self.losses(batch) for part in parts]).mean()

    def validate(self) -> float:
        return float(self.forward(self.held_out))

    def batches(self, size: int, shuffler: random.Random) -> list[list[Example]]:
        batches = super().batches(size, shuffler)
        return [
            [_as_variant(example, shuffler.randrange(math.lcm(1, 2, 3, 4))) for example in batch] for batch in batches
        ]

    def losses(self, batch: list[Example]) -> list[tuple[Tensor, Tensor]]:
        """Caption and image-token losses. A step-by-step variant has one sequence a recipe, the others one a step."""
        return [
            self.model.losses(self.model.sequence(example.recipe, index, example.variants[0], example.pictures))
            for example in batch
            for index in ([max(example.pictures)] if example.variants[0].step_by_step else example.pictures)
        ]


def _as_variant(example: Example, turn: int) -> Example:
    """The example with only one of its one to four variants, taken in turn."""
    return replace(example, variants=(example.variants[turn % len(example.variants)],))


def fit_quantiser(embeddings: Tensor, length: int, codes: int, seed: int) -> Quantiser:
    """Residual vector quantisation: each codebook is k-means on the error that the earlier ones leave."""
    mean = embeddings.mean(0)
    projection = principal_projection(embeddings - mean, TUNING.code_width)
    residual, codebooks = (embeddings - mean) @ projection, []
    for _ in range(length):
        codebooks.append(cluster(residual, codes, seed, rounds=TUNING.kmeans_iterations)[0])
        residual = residual - codebooks[-1][torch.cdist(residual, codebooks[-1]).argmin(1)]
    return Quantiser(mean, projection.half(), torch.stack(codebooks).half())


def train_tokens(options: TokenOptions, run: Run) -> None:
    schedule = PRESETS[options.preset].schedule.with_overrides(
        epochs=options.epochs,
        batch_size=options.batch_size,
        learning_rate=options.learning_rate,
        patience=options.patience,
    )
    recipes, encoder = read_captioned(options.data), load_encoder(options.encoder)
    training, validation = ([recipe for recipe in recipes if recipe.split == split] for split in ("train", "val"))
    if not (training and validation):
        raise InputError(f"{options.data} needs training and validation recipes with step photos.")
    seen = embed_photos(encoder, [photo.path for recipe in training for photo in recipe.photos])
    photos = PhotoSet(options.photos, held_out_photos(recipes)) if options.photos else None
    length = options.length or PRESETS[options.preset].tokens_per_picture
    quantiser = fit_quantiser(torch.cat([seen, photos.embeddings]) if photos else seen, length, options.codes, run.seed)
    variants = tuple(VARIANTS[name] for name in options.variants or VARIANTS)

    def examples_of(recipes: list[PhotographedRecipe]) -> list[Example]:
        embeddings = embed_photos(encoder, [photo.path for recipe in recipes for photo in recipe.photos])
        codes = map(tuple, quantiser.encode(embeddings).tolist())
        return [
            Example(each.recipe, {p.index: Shown(p.caption or "", next(codes)) for p in each.photos}, variants)
            for each in recipes
        ]

    examples = examples_of(training)
    if photos and options.photo_examples:
        examples += _photo_examples(photos, quantiser, options, run.seed)
    torch.manual_seed(run.seed)
    model, config = _new_model(options, quantiser)
    counts = [torch.bincount(place, minlength=model.vocabulary.bias.shape[1]) for place in quantiser.encode(seen).T]
    model.vocabulary.bias.data = (torch.stack(counts) + 1.0).log()
    objective = TokenObjective(model, examples, examples_of(validation))
    objective.settings = f"{options} {hashlib.sha256(repr([each.recipe for each in examples]).encode()).hexdigest()}"
    if not fit(objective, schedule, run):
        return

    with torch.no_grad():
        words, codes = (torch.cat(parts) for parts in zip(*objective.losses(objective.held_out), strict=True))
    held_out = torch.tensor([shown.codes for each in objective.held_out for shown in each.pictures.values()])
    by_frequency = (torch.stack(counts) + 1.0).log().log_softmax(1)[torch.arange(length), held_out]
    photo_model, matching = fit_photo_model(model, encoder, training, validation, run.seed)
    token_loss, frequency_loss = float(codes.mean()), -float(by_frequency.mean())
    metrics = {
        "scores": [loss_score("Image-token loss", token_loss, "Token frequencies", frequency_loss, len(held_out))],
        "training_photos": len(seen),
        "validation_photos": len(held_out),
        "validation_caption_loss": round(float(words.sum() / max(len(words), 1)), 3),
        "validation_token_loss": round(token_loss, 3),
        "validation_token_loss_by_frequency_alone": round(frequency_loss, 3),
        "matching": matching,
    }
    config |= {"variants": [variant.name for variant in variants], "length": length, "command": run.command}
    with checkpoint.saving(run.folder, KIND, config, metrics, tokens_card(config, metrics)) as staging:
        photo_model.save(staging)
        _save(model, config, staging)
    run.finish()


def _new_model(options: TokenOptions, quantiser: Quantiser) -> tuple[TokenModel, dict[str, Any]]:
    start = None if options.model else options.start or checkpoint.shipped("illustrator")
    language, tokenizer, name = adapted_model(options.model or "", TUNING.lora_rank, start, options.top_layers)
    if full := options.full or options.preset != "default":
        language = language.float().merge_and_unload().requires_grad_()
        freeze_lower_layers(language, options.top_layers)
    model = TokenModel(language, tokenizer, quantiser, "short" if options.preset == "default" else "paper")
    if options.top_layers:
        # Training an input embedding would need a backward pass through all the frozen layers.
        for weight in (model.vocabulary.read, model.vocabulary.places, language.get_input_embeddings().weight):
            weight.requires_grad_(False)
    config = {"model": name, "full": full, "style": model.style}
    return model, config | {"encoder": options.encoder, "pipeline": options.pipeline}


def _photo_examples(photos: PhotoSet, quantiser: Quantiser, options: TokenOptions, seed: int) -> list[Example]:
    chosen = random.Random(seed).sample(range(len(photos)), min(max(options.photo_examples, 1), len(photos)))
    embeddings = photos.embeddings[chosen]
    captions = template_captions([photos.names[at] for at in chosen], embeddings, load_encoder(options.encoder))
    return [
        Example(_ANY_STEP, {0: Shown(caption, tuple(codes))}, (VARIANTS["single-step+caption"],))
        for caption, codes in zip(captions, quantiser.encode(embeddings).tolist(), strict=True)
    ]


def _save(model: TokenModel, config: dict[str, Any], folder: Path) -> None:
    save_file(
        {name: value.cpu().contiguous() for name, value in model.vocabulary.state_dict().items()}, folder / WEIGHTS
    )
    if config["full"]:
        for part in (model.language, model.tokenizer):
            part.save_pretrained(folder / FULL_MODEL)
    else:
        save_adapter(model.language, config["model"], folder)
