"""Train the built-in painter's decoder, and save it with its prior."""

from typing import Any

import torch

from engine.backbones.encoder import SIGLIP, load_encoder
from engine.checkpoint import opening, read_config, saving
from engine.data.recipes.photos import EMBEDDINGS, PhotoSet
from engine.data.recipes.step_photos import held_out_photos, read_captioned
from engine.errors import InputError
from engine.recipes.painters.decoder import KIND, PATCH, ConditionSpace, Decoder
from engine.training.decoder.card import decoder_card
from engine.training.decoder.loss import Denoising, PerceptualDistance
from engine.training.decoder.options import DecoderOptions
from engine.training.decoder.prior import fit_prior, fit_space
from engine.training.loop import Schedule, fit
from engine.training.run import Run
from engine.training.scores import denoising_score

DEFAULT_SIZE = 128


def train_decoder(options: DecoderOptions, run: Run) -> None:
    recipes = read_captioned(options.pairs) if options.pairs else []
    pairs = [photo for recipe in recipes if recipe.split == "train" for photo in recipe.photos]
    photos, encoder = PhotoSet(options.data, held_out_photos(recipes)), load_encoder(SIGLIP)
    if photos.embeddings.shape[1] != encoder.encode_texts([""]).shape[1]:
        raise InputError(f"{options.data / EMBEDDINGS} does not hold embeddings of {SIGLIP}: its width differs.")
    if options.start:
        with opening(options.start):
            history = read_config(options.start, KIND)["history"]
            decoder, space = Decoder.load(options.start), ConditionSpace.load(options.start)
    else:
        history, space = [], fit_space(photos.embeddings, encoder)
        torch.manual_seed(run.seed)
        decoder = _new_decoder(options.width, space.projection.shape[1])

    metrics: dict[str, Any] = {"photos": photos.counts()}
    if not options.prior_only:
        decoder.unet.register_to_config(sample_size=(options.size or decoder.size) // PATCH)
        perceptual = PerceptualDistance(options.perceptual_model) if options.perceptual_model else None
        objective = Denoising(decoder, photos, space.of_photos(photos.embeddings), perceptual)
        objective.settings = f"{options.start} {options.width} {decoder.size} {options.perceptual_model}"
        metrics["validation_loss_before"] = _validation_loss(objective)
        if not fit(objective, _schedule(options), run):
            return
        metrics["validation_loss"] = _validation_loss(objective)
        metrics["scores"] = [denoising_score(metrics, len(objective.validation))]
        history = [*history, f"Trained at {decoder.size} px on {len(photos)} photos, by `{run.command}`."]

    prior = fit_prior(photos.embeddings, pairs, space, encoder, run.seed)
    metrics |= {"prior_clusters": len(prior.memory), "prior_pairs": len(pairs)}
    config = {"encoder": SIGLIP, "size": decoder.size, "command": run.command, "history": history}
    with saving(run.folder, KIND, config, metrics, decoder_card(config, metrics)) as staging:
        decoder.save(staging)
        space.save(staging)
        prior.save(staging)
    run.finish()


def _schedule(options: DecoderOptions) -> Schedule:
    return Schedule(
        options.epochs,
        options.batch_size,
        options.learning_rate,
        betas=(0.9, 0.99),
        warmup_steps=options.warmup_steps,
        step_decay=(1, 1.0),  # A constant rate: averaging the weights takes the place of decay.
        max_gradient_norm=1,
        averaging=0.999,
    )


@torch.no_grad()
def _validation_loss(objective: Denoising) -> float:
    return objective.eval().validate()


def _new_decoder(width: int, condition_width: int) -> Decoder:
    from diffusers import UNet2DConditionModel

    unet = UNet2DConditionModel(
        sample_size=DEFAULT_SIZE // PATCH,
        in_channels=3 * PATCH**2,
        out_channels=3 * PATCH**2,
        block_out_channels=(width, width * 3 // 2, width * 2),
        down_block_types=("DownBlock2D", "AttnDownBlock2D", "AttnDownBlock2D"),
        mid_block_type="UNetMidBlock2D",
        up_block_types=("AttnUpBlock2D", "AttnUpBlock2D", "UpBlock2D"),
        attention_head_dim=width // 2,
        norm_num_groups=width // 4,
        time_embedding_dim=width * 3,
        resnet_time_scale_shift="scale_shift",
        class_embed_type="projection",
        projection_class_embeddings_input_dim=condition_width,
        dropout=0.1,
    )
    return Decoder(unet)
