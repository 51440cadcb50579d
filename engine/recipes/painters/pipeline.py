"""Any diffusers text-to-image pipeline as a painter."""

import inspect
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from PIL import Image, ImageOps

from engine.backbones.hub import best_device
from engine.errors import ModelError
from engine.recipes.painters.presets import PRESETS, DownloadNeeded, Preset, find_preset

# These follow the caption, so that they are what a short context (CLIP's is 77 tokens) cuts off.
STYLE = "Realistic cookbook photo, seen from above, on a wooden table, soft daylight."
SAME_SCENE = "Keep the vessel, viewpoint and light of the reference image, and change the food to match."
STRENGTH = 0.75
"""An image-to-image pipeline runs int(steps * strength) steps: 3 of SD-Turbo's 4."""
_INDEX = "model_index.json"
_ROOM_TO_WORK = 1.3


class DiffusersPainter:
    def __init__(self, name: str, allow_download: bool) -> None:
        self.name = name
        self._preset = find_preset(name)
        self._source = self._preset.hub_name if self._preset else name
        self._allow_download = allow_download
        if not _is_at_hand(self._source) and not allow_download:
            raise DownloadNeeded(name)

    def load(self) -> None:
        _ = self._from_text

    def paint(self, caption: str, previous: Image.Image | None, seed: int) -> Image.Image:
        pipeline = self._from_text
        arguments: dict[str, Any] = {"prompt": f"{caption} {STYLE}"}
        if self._preset:
            arguments |= {"num_inference_steps": self._preset.steps, "guidance_scale": self._preset.guidance}
            arguments |= {"height": self._preset.size, "width": self._preset.size}
        with self._explaining("could not draw"):
            if previous is not None and self._from_picture is not None:
                pipeline = self._from_picture
                arguments["image"] = ImageOps.fit(previous.convert("RGB"), (self._size, self._size))
                arguments["strength"] = STRENGTH
                if "strength" not in _parameters(pipeline):
                    arguments["prompt"] += f" {SAME_SCENE}"
                    # The noise that drew the reference would pull this picture back to the same food.
                    seed ^= zlib.crc32(caption.encode())
            accepted = {key: value for key, value in arguments.items() if key in _parameters(pipeline)}
            picture: Image.Image = pipeline(**accepted, generator=torch.Generator().manual_seed(seed)).images[0]
            self._from_text.maybe_free_model_hooks()
        if picture.getbbox() is None:
            raise self._error("drew a black picture: its safety checker refused, or its numbers overflowed.")
        return picture

    @cached_property
    def _from_text(self) -> Any:
        device = best_device()
        with self._explaining("could not be downloaded or loaded" if self._allow_download else "could not be loaded"):
            from diffusers import AutoPipelineForText2Image

            try:
                pipeline = AutoPipelineForText2Image.from_pretrained(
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
                    raise DownloadNeeded(self.name) from error  # An earlier download stopped part of the way.
                raise
            if device.type == "cuda" and _weight_bytes(pipeline) * _ROOM_TO_WORK > torch.cuda.mem_get_info()[0]:
                pipeline.enable_model_cpu_offload()
            else:
                pipeline.to(device)
        pipeline.set_progress_bar_config(disable=True)
        return pipeline

    @cached_property
    def _from_picture(self) -> Any:
        """The pipeline that takes a picture too, on the same weights. None if this model has none."""
        from diffusers import AutoPipelineForImage2Image

        if "image" in _parameters(self._from_text):
            return self._from_text
        try:
            pipeline = AutoPipelineForImage2Image.from_pipe(self._from_text)
        except ValueError:
            return None
        pipeline.set_progress_bar_config(disable=True)
        return pipeline

    @property
    def _size(self) -> int:
        """Image-to-image draws at the size of its input, so that must be the model's own."""
        if self._preset:
            return self._preset.size
        pipeline = self._from_text
        latent = getattr(pipeline, "default_sample_size", None)
        if latent is None and hasattr(pipeline, "unet"):
            latent = pipeline.unet.config.sample_size
        return latent * getattr(pipeline, "vae_scale_factor", 8) if isinstance(latent, int) else 1024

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


def choose_dtype(preset: Preset | None, device: torch.device) -> torch.dtype:
    if preset is None:
        # Some models overflow in float16, and we cannot tell which.
        return torch.bfloat16 if device.type == "cuda" and torch.cuda.is_bf16_supported() else torch.float32
    published: torch.dtype = getattr(torch, preset.dtype)
    return torch.float32 if device.type == "cpu" and published == torch.float16 else published


def _is_at_hand(source: str) -> bool:
    if os.path.isfile(os.path.join(source, _INDEX)):
        return True
    if os.path.isdir(source):
        raise ModelError(f"{source} is neither a decoder checkpoint nor a diffusers pipeline: it has no {_INDEX}.")
    try:
        validate_repo_id(source)
        if "/" in source:
            return isinstance(try_to_load_from_cache(source, _INDEX), str)
    except HFValidationError:
        pass
    raise ModelError(
        f"There is no painter {source}. Give builtin, {', '.join(PRESETS)}, a folder, or a hub name as owner/model."
    )


def _parameters(pipeline: Any) -> list[str]:
    return list(inspect.signature(pipeline.__call__).parameters)


def _weight_bytes(pipeline: Any) -> int:
    networks = [part for part in pipeline.components.values() if isinstance(part, torch.nn.Module)]
    return sum(weight.nbytes for network in networks for weight in network.parameters())
