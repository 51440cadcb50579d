"""Find a model on disk, or fetch it from the Hugging Face hub, and choose where it runs."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError

from engine.errors import InputError, ModelError

# Pickled weights and Python files are left behind: opening a model must not run its code.
_MODEL_FILES = ["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "runs/*"]
_LOADING = threading.Lock()


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def native_dtype() -> torch.dtype | str:
    """For ``from_pretrained``. Most CPUs emulate half precision, several times slower than float32."""
    return "auto" if best_device().type == "cuda" else torch.float32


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
        try:
            folder = _snapshot(name, offline=True)
            if any(folder.glob("*.safetensors")):
                return folder
        except LocalEntryNotFoundError:
            pass
        print(f"Downloading {name}, once.", file=sys.stderr)
        return _snapshot(name, offline=False)


def _snapshot(name: str, offline: bool) -> Path:
    return Path(
        snapshot_download(name, allow_patterns=_MODEL_FILES, ignore_patterns=_OTHER_RUNTIMES, local_files_only=offline)
    )
