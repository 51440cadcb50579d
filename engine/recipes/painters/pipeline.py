"""Any diffusers text-to-image pipeline as a painter."""

import inspect
import os
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from PIL import Image, ImageOps
lazy import diffusers

from engine.backbones.hub import best_device, native_dtype
from engine.checkpoint import read_config
from engine.errors import ModelError
from engine.recipes.painters import BUILTIN, SCENE, TOKENS, Scene
from engine.recipes.painters.photographs import starting_picture, styled
from engine.recipes.painters.presets import INDEX, PRESETS, DownloadNeeded, Preset, find_preset, is_downloaded

KIND, LORA = "painter", "lora.safetensors"
_MEMORY_PER_WEIGHT_BYTE = 1.3  # A rough allowance for activations.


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
        if self._allow_download and not _is_at_hand(self._source):
            download(self._base)
        device = best_device()
        with self._explaining("could not be loaded"):
            try:
                pipeline = self._read(choose_dtype(self._preset, device))
            except (OSError, ValueError) as error:
                files_missing = isinstance(error, OSError) or "no such modeling files" in str(error)
                if not files_missing or os.path.isdir(self._source):
                    raise
                # A download stopped before some small file that ``is_downloaded`` cannot know of.
                if not self._allow_download:
                    raise DownloadNeeded(self._base) from error
                download(self._base)
                pipeline = self._read(choose_dtype(self._preset, device))
            if self._lora:
                pipeline.unet.load_lora_adapter(self._lora, prefix=None, weight_name=LORA, use_safetensors=True)
            if self._for_training:
                return pipeline  # The training loop places it.
            needed = _weight_bytes(pipeline) * _MEMORY_PER_WEIGHT_BYTE
            if device.type == "cuda" and needed > torch.cuda.mem_get_info()[0]:
                pipeline.enable_model_cpu_offload()
            else:
                pipeline.to(device)
        pipeline.set_progress_bar_config(disable=True)
        return pipeline

    def _read(self, dtype: torch.dtype) -> Any:
        options = _file_options(self._preset) | {"dtype": dtype, "local_files_only": True}
        try:
            return getattr(diffusers, self.pipeline_class).from_pretrained(self._source, **options)
        except ValueError as error:
            if "AutoPipeline can't find" not in str(error):
                raise
        # AutoPipeline knows only some families. This loads whichever class the repository names.
        return diffusers.DiffusionPipeline.from_pretrained(self._source, **options)

    def _checked(self, picture: Image.Image) -> Image.Image:
        if picture.getbbox() is None:
            raise self._error("drew a black picture: its safety checker refused, or its numbers overflowed.")
        return picture

    def _explaining(self, failure: str) -> AbstractContextManager[None]:
        return _explaining(self.name, failure)

    def _error(self, what: str) -> ModelError:
        return _error(self.name, what)


class DiffusersPainter(HubPipeline):
    """Starts from the scene painter's picture, if the model can take a picture, and so keeps its layout and vessel."""

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        pipeline = self.pipeline
        if "prompt" not in _parameters(pipeline):
            raise self._error(f"is a {type(pipeline).__name__}, which does not draw from text.")
        start, wording = starting_picture(caption, previous, seed, scene)
        arguments: dict[str, Any] = {"prompt": styled(caption, wording)}
        if self._preset:
            arguments |= {"num_inference_steps": self._preset.steps, "guidance_scale": self._preset.guidance}
            arguments |= {"height": self._preset.size, "width": self._preset.size}
        with self._explaining("could not draw"):
            if start is not None and self._from_picture is not None:
                pipeline = self._from_picture
                arguments["image"] = ImageOps.fit(start.convert("RGB"), (self.size, self.size))
                arguments["strength"] = (self._preset and self._preset.strength) or wording.strength
                if "strength" not in _parameters(pipeline):
                    arguments["prompt"] += f" {wording.instruction}"
                    # The noise that drew the previous picture would pull this one back to the same food.
                    seed ^= zlib.crc32(caption.encode())
            accepted = {key: value for key, value in arguments.items() if key in _parameters(pipeline)}
            picture: Image.Image = pipeline(**accepted, generator=torch.Generator().manual_seed(seed)).images[0]
            self.pipeline.maybe_free_model_hooks()
        return self._checked(picture)

    @cached_property
    def _from_picture(self) -> Any:
        """The pipeline that takes a picture too, on the same weights. None if this model has none."""
        if "image" in _parameters(self.pipeline):
            return self.pipeline
        try:
            pipeline = diffusers.AutoPipelineForImage2Image.from_pipe(self.pipeline)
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


def download(name: str) -> None:
    """Fetch the files of a preset or a hub pipeline, and load nothing. A stopped download carries on where it was."""
    preset = find_preset(name)
    with _explaining(name, "could not be downloaded"):
        try:
            diffusers.DiffusionPipeline.download(preset.hub_name if preset else name, **_file_options(preset))
        except OSError as error:
            # diffusers wraps the network's own error in advice for programmers.
            raise error.__cause__ or error from None


def _file_options(preset: Preset | None) -> dict[str, Any]:
    return {"variant": preset.variant if preset else None, "use_safetensors": True, "trust_remote_code": False}


def choose_dtype(preset: Preset | None, device: torch.device) -> torch.dtype:
    published: torch.dtype = getattr(torch, preset.dtype) if preset else native_dtype()
    return torch.float32 if device.type == "cpu" and published == torch.float16 else published


@contextmanager
def _explaining(name: str, failure: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        if isinstance(error, MemoryError) or "out of memory" in cause or "allocate memory" in cause:
            raise _error(name, "ran out of memory.") from error
        raise _error(name, f"{failure}: {cause.rstrip('.')}.") from error


def _error(name: str, what: str) -> ModelError:
    return ModelError(f"The painter {name} {what} The scene painter works on any machine.")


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
    choices = ", ".join([SCENE, BUILTIN, TOKENS, *PRESETS])
    raise ModelError(f"There is no painter {source}. Give {choices}, a folder, owner/model, or endpoint:MODEL.")


def _parameters(pipeline: Any) -> list[str]:
    return list(inspect.signature(pipeline.__call__).parameters)


def _weight_bytes(pipeline: Any) -> int:
    networks = [part for part in pipeline.components.values() if isinstance(part, torch.nn.Module)]
    return sum(weight.nbytes for network in networks for weight in network.parameters())
