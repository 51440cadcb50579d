"""Find a model on disk, or fetch it from the Hugging Face hub, and choose where it runs."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants, snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError

from engine.errors import InputError, ModelError

# Python files are never fetched: opening a model must not run its code.
_SETTINGS_FILES = ["*.json", "*.model", "*.txt", "*.jinja"]
# In order of preference. transformers reads the second with PyTorch's weights-only loader, which runs no code.
_WEIGHT_FILES = ("model*.safetensors", "pytorch_model*.bin")
_OTHER_RUNTIMES = ["onnx/*", "runs/*"]
_LOADING = threading.Lock()

# People set this to a huge number to mean "never time out", and that overflows the socket's timer.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 3600)


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16_gpu() -> bool:
    """Older GPUs, such as the T4 and V100, only emulate bfloat16, which is slower than float32."""
    return best_device().type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def native_dtype() -> torch.dtype:
    """The type to load a model in. Never float16, in which some models overflow."""
    return torch.bfloat16 if has_bfloat16_gpu() else torch.float32


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Report whatever the hub libraries raise for a missing or broken model as a ModelError."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"The model {name} could not be loaded: {cause} "
            f"Check the name and the network, or fetch it with `hf download {name}`."
        ) from error


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """``loader.from_pretrained``, with a progress bar for a download and for nothing else."""
    from transformers.utils import logging

    folder = model_folder(name)
    # transformers changes global state while it loads, so two threads must not load at once.
    with _LOADING, loading(name):
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            return loader.from_pretrained(folder, **options)
        finally:
            logging.set_verbosity(verbosity)
            logging.enable_progress_bar()


def model_folder(name: str) -> Path:
    """The folder of a transformers model. A cached model opens without the network."""
    if Path(name).is_dir():
        return Path(name)
    with loading(name):
        if folder := _snapshot(name, offline=True):
            return folder
        print(f"Downloading {name}, once.", file=sys.stderr)
        if folder := _snapshot(name, offline=False):
            return folder
        raise FileNotFoundError("it has no weights that transformers reads.")


def _snapshot(name: str, offline: bool) -> Path | None:
    """The folder with the best kind of weights that the repository has. A half-downloaded one does not count."""
    for weights in _WEIGHT_FILES:
        patterns = [*_SETTINGS_FILES, weights]
        try:
            found = snapshot_download(
                name, allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES, local_files_only=offline
            )
        except LocalEntryNotFoundError:
            if offline:
                continue
            raise
        if any(Path(found).glob(weights)):
            return Path(found)
    return None
