"""The recipe paper's two-stage baseline: fine-tune a Stable Diffusion pipeline on captions and step photos."""

import hashlib
from typing import Any

import torch
from peft import LoraConfig
from torch import Tensor
from torch.nn.functional import mse_loss

from engine import checkpoint
from engine.data.recipes.step_photos import StepPhoto, read_captioned
from engine.errors import InputError
from engine.media import read_frames
from engine.recipes.painters.decoder import to_pixels
from engine.recipes.painters.photographs import styled
from engine.recipes.painters.pipeline import KIND, LORA, DiffusersPainter
from engine.training.loop import Objective, Schedule, fit
from engine.training.lora.card import lora_card
from engine.training.lora.options import LoraOptions
from engine.training.run import Run
from engine.training.scores import denoising_score

CAPTION_DROPOUT = 0.1  # The usual value for classifier-free guidance.
VALIDATION_PHOTOS = 64


class LatentDenoising(Objective[StepPhoto]):
    """Stable Diffusion's own loss, with a LoRA adapter on the U-Net's attention as the only trained weights."""

    def __init__(
        self, pipeline: Any, size: int, rank: int, examples: list[StepPhoto], held_out: list[StepPhoto]
    ) -> None:
        from diffusers import DDPMScheduler

        super().__init__()
        self._pipeline, self._size, self.examples, self._held_out = pipeline, size, examples, held_out
        self._noise = DDPMScheduler.from_config(pipeline.scheduler.config)
        self.unet, self.vae, self.text_encoder = (
            part.float().requires_grad_(False) for part in (pipeline.unet, pipeline.vae, pipeline.text_encoder)
        )
        self.unet.add_adapter(LoraConfig(r=rank, lora_alpha=rank, target_modules=["to_q", "to_k", "to_v", "to_out.0"]))

    def forward(self, batch: list[StepPhoto]) -> Tensor:
        captioned = (torch.rand(len(batch)) >= CAPTION_DROPOUT).tolist()
        return self._loss(batch, captioned, None)

    def validate(self) -> float:
        same_noise = torch.Generator().manual_seed(0)
        return float(torch.stack([self._loss([photo], [True], same_noise) for photo in self._held_out]).mean())

    def _loss(self, batch: list[StepPhoto], captioned: list[bool], generator: torch.Generator | None) -> Tensor:
        device = self.unet.device
        prompts = [styled(photo.caption or "") if kept else "" for photo, kept in zip(batch, captioned, strict=True)]
        pixels = torch.stack([to_pixels(read_frames(photo.path, [0])[0], self._size) for photo in batch])
        with torch.no_grad():
            latents = self.vae.encode(pixels.to(device)).latent_dist.mode() * self.vae.config.scaling_factor
            text, _ = self._pipeline.encode_prompt(prompts, device, 1, False)
        noise = torch.randn(latents.shape, generator=generator).to(latents)
        times = torch.randint(self._noise.config.num_train_timesteps, [len(batch)], generator=generator).to(device)
        targets = {"epsilon": noise, "sample": latents, "v_prediction": self._noise.get_velocity(latents, noise, times)}
        predicted = self.unet(self._noise.add_noise(latents, noise, times), times, text).sample
        return mse_loss(predicted.float(), targets[self._noise.config.prediction_type].float())


def train_lora(options: LoraOptions, run: Run) -> None:
    schedule = Schedule(
        options.epochs, options.batch_size, options.learning_rate, max_gradient_norm=1, patience=2, micro_batch_size=4
    )
    painter = DiffusersPainter(options.pipeline, options.allow_download, for_training=True)
    recipes = read_captioned(options.data)
    training, validation = (
        [photo for recipe in recipes if recipe.split == split for photo in recipe.photos] for split in ("train", "val")
    )
    if not (training and validation and options.rank > 0):
        raise InputError(f"{options.data} needs training and validation photos, and the rank must be 1 or more.")
    if type(painter.pipeline).__name__ != "StableDiffusionPipeline":
        raise InputError(
            f"Only Stable Diffusion 1 and 2 pipelines can be fine-tuned here, and {options.pipeline} is not one."
        )
    torch.manual_seed(run.seed)
    objective = LatentDenoising(painter.pipeline, painter.size, options.rank, training, validation[:VALIDATION_PHOTOS])
    objective.settings = f"{options.pipeline} {options.rank} {hashlib.sha256(repr(training).encode()).hexdigest()}"
    with torch.no_grad():
        before = objective.eval().validate()
    if not fit(objective, schedule, run):
        return
    with torch.no_grad():
        metrics: dict[str, Any] = {
            "training_photos": len(training),
            "validation_loss_before": before,
            "validation_loss": objective.validate(),
        }
    metrics["scores"] = [denoising_score(metrics, min(len(validation), VALIDATION_PHOTOS))]
    config = {"pipeline": options.pipeline, "command": run.command}
    with checkpoint.saving(run.folder, KIND, config, metrics, lora_card(config, metrics)) as staging:
        objective.unet.save_lora_adapter(staging, weight_name=LORA)
    run.finish()
