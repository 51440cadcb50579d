"""Any diffusers text-to-image pipeline as a painter."""

import inspect
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from PIL import Image, ImageOps

from engine.backbones.hub import best_device
from engine.checkpoint import read_config
from engine.errors import ModelError
from engine.recipes.painters import Scene
from engine.recipes.painters.presets import INDEX, PRESETS, DownloadNeeded, Preset, find_preset, is_downloaded

# These follow the caption, so that they are what a short context (CLIP's is 77 tokens) cuts off.
STYLE = "Realistic cookbook photo, seen from above, on a wooden table, soft daylight."
SAME_SCENE = "Keep the vessel, viewpoint and light of the reference image, and change the food to match."
STRENGTH = 0.75
"""An image-to-image pipeline runs int(steps * strength) steps: 3 of SD-Turbo's 4."""
KIND, LORA = "painter", "lora.safetensors"
_ROOM_TO_WORK = 1.3


class HubPipeline:
    """A diffusers pipeline that loads on first use, is fetched only with consent, and explains its failures."""

    pipeline_class = "AutoPipelineForText2Image"

    def __init__(self, name: str, allow_download: bool, lora: Path | None = None, for_training: bool = False) -> None:
        """``lora`` is a painter checkpoint, which names the pipeline that it adapts."""
        self.name, self._base = name, str(read_config(lora, KIND).get("pipeline")) if lora else name
        self._preset = find_preset(self._base)
        self._source = self._preset.hub_name if self._preset else self._base
        self._allow_download, self._lora, self._for_training = allow_download, lora, for_training
        if not _is_at_hand(self._source) and not allow_download:
            raise DownloadNeeded(self._base)

    def load(self) -> None:
        _ = self.pipeline

    @cached_property
    def pipeline(self) -> Any:
        device = best_device()
        with self._explaining("could not be downloaded or loaded" if self._allow_download else "could not be loaded"):
            import diffusers

            try:
                pipeline = getattr(diffusers, self.pipeline_class).from_pretrained(
                    self._source,
                    dtype=choose_dtype(self._preset, device),
                    variant=self._preset.variant if self._preset else None,
                    use_safetensors=True,
                    trust_remote_code=False,
                    local_files_only=not self._allow_download,
                )
            except (OSError, ValueError) as error:
                files_missing = isinstance(error, OSError) or "no such modeling files" in str(error)
                if files_missing and not self._allow_download and not os.path.isdir(self._source):
                    raise DownloadNeeded(self._base) from error  # An earlier download stopped part of the way.
                raise
            if self._lora:
                pipeline.unet.load_lora_adapter(self._lora, prefix=None, weight_name=LORA, use_safetensors=True)
            if self._for_training:
                return pipeline  # The training loop places it.
            if device.type == "cuda" and _weight_bytes(pipeline) * _ROOM_TO_WORK > torch.cuda.mem_get_info()[0]:
                pipeline.enable_model_cpu_offload()
            else:
                pipeline.to(device)
        pipeline.set_progress_bar_config(disable=True)
        return pipeline

    def _checked(self, picture: Image.Image) -> Image.Image:
        if picture.getbbox() is None:
            raise self._error("drew a black picture: its safety checker refused, or its numbers overflowed.")
        return picture

    @contextmanager
    def _explaining(self, failure: str) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            if isinstance(error, MemoryError) or "out of memory" in cause or "allocate memory" in cause:
                raise self._error("ran out of memory.") from error
            raise self._error(f"{failure}: {cause.rstrip('.')}.") from error

    def _error(self, what: str) -> ModelError:
        return ModelError(f"The painter {self.name} {what} The builtin painter works on any machine.")


class DiffusersPainter(HubPipeline):
    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        pipeline = self.pipeline
        arguments: dict[str, Any] = {"prompt": styled(caption)}
        if self._preset:
            arguments |= {"num_inference_steps": self._preset.steps, "guidance_scale": self._preset.guidance}
            arguments |= {"height": self._preset.size, "width": self._preset.size}
        with self._explaining("could not draw"):
            if previous is not None and self._from_picture is not None:
                pipeline = self._from_picture
                arguments["image"] = ImageOps.fit(previous.convert("RGB"), (self.size, self.size))
                arguments["strength"] = STRENGTH
                if "strength" not in _parameters(pipeline):
                    arguments["prompt"] += f" {SAME_SCENE}"
                    # The noise that drew the reference would pull this picture back to the same food.
                    seed ^= zlib.crc32(caption.encode())
            accepted = {key: value for key, value in arguments.items() if key in _parameters(pipeline)}
            picture: Image.Image = pipeline(**accepted, generator=torch.Generator().manual_seed(seed)).images[0]
            self.pipeline.maybe_free_model_hooks()
        return self._checked(picture)

    @cached_property
    def _from_picture(self) -> Any:
        """The pipeline that takes a picture too, on the same weights. None if this model has none."""
        from diffusers import AutoPipelineForImage2Image

        if "image" in _parameters(self.pipeline):
            return self.pipeline
        try:
            pipeline = AutoPipelineForImage2Image.from_pipe(self.pipeline)
        except ValueError:
            return None
        pipeline.set_progress_bar_config(disable=True)
        return pipeline

    @property
    def size(self) -> int:
        """Image-to-image draws at the size of its input, so that must be the model's own."""
        if self._preset:
            return self._preset.size
        pipeline = self.pipeline
        latent = getattr(pipeline, "default_sample_size", None)
        if latent is None and hasattr(pipeline, "unet"):
            latent = pipeline.unet.config.sample_size
        return latent * getattr(pipeline, "vae_scale_factor", 8) if isinstance(latent, int) else 1024


def styled(caption: str) -> str:
    return f"{caption} {STYLE}"


def choose_dtype(preset: Preset | None, device: torch.device) -> torch.dtype:
    if preset is None:
        # Some models overflow in float16, and we cannot tell which.
        return torch.bfloat16 if device.type == "cuda" and torch.cuda.is_bf16_supported() else torch.float32
    published: torch.dtype = getattr(torch, preset.dtype)
    return torch.float32 if device.type == "cpu" and published == torch.float16 else published


def _is_at_hand(source: str) -> bool:
    if os.path.isfile(os.path.join(source, INDEX)):
        return True
    if os.path.isdir(source):
        raise ModelError(f"{source} is neither a decoder checkpoint nor a diffusers pipeline: it has no {INDEX}.")
    try:
        validate_repo_id(source)
        if "/" in source:
            return is_downloaded(source)
    except HFValidationError:
        pass
    raise ModelError(
        f"There is no painter {source}. Give builtin, tokens, {', '.join(PRESETS)}, a folder, or owner/model."
    )


def _parameters(pipeline: Any) -> list[str]:
    return list(inspect.signature(pipeline.__call__).parameters)


def _weight_bytes(pipeline: Any) -> int:
    networks = [part for part in pipeline.components.values() if isinstance(part, torch.nn.Module)]
    return sum(weight.nbytes for network in networks for weight in network.parameters())
