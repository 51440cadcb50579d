"""The offered models. Each is loaded once, and visitors take turns: one plan, caption or picture at a time."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

import numpy as np
from huggingface_hub import try_to_load_from_cache
from PIL import Image

from demo.offer import Offer
from engine.checkpoint import CONFIG
from engine.errors import InputError, ModelError
from engine.files import read_json
from engine.planning.result import Plan
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import TOKENS, DownloadNeeded, Painter, Scene, load_painter, painter_folder
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import StepState
lazy from engine.recipes.matching import PhotoPlacer

if TYPE_CHECKING:
    from engine.api import Planner
    from engine.recipes.writers import Writer

FIRST_DOWNLOADS = {
    "google/siglip-base-patch16-224": "SigLIP, 0.8 GB",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "SmolLM2-135M, 0.3 GB",
    "HuggingFaceTB/SmolLM2-135M": "SmolLM2-135M, 0.3 GB",
}


class Cancelled(Exception):
    """The visitor no longer wants this work. Raised inside a change to a sheet, it leaves the sheet as it was."""


class PainterFailed(ModelError):
    """A painter cannot be downloaded or loaded."""


class Loaders:
    """Where models come from. PyTorch is imported here, so the page does not wait for it."""

    def planner(self, folder: Path) -> Planner:
        from engine.api import Planner

        planner = Planner.load(folder)
        planner.encoder.encode_images([Image.new("RGB", (32, 32))])  # The encoder loads on first use.
        return planner

    def writer(self, name: str, endpoint: str | None) -> Writer:
        from engine.recipes.writers import load_writer

        return load_writer(name, endpoint)

    def painter(self, name: str, allow_download: bool) -> Painter:
        painter = load_painter(name, allow_download=allow_download)
        painter.load()
        return painter

    def photo_placer(self) -> PhotoPlacer:
        return PhotoPlacer(painter_folder(TOKENS))


class Models:
    def __init__(self, offer: Offer, loaders: Loaders | None = None) -> None:
        self.offer = offer
        self.status = ""
        """What is loading or downloading now, for the page to show."""
        self._loaders = loaders or Loaders()
        self._loaded: dict[tuple[str, str], Any] = {}
        self._lock, self._next_in_line = Lock(), Lock()

    @contextmanager
    def turn(self, is_cancelled: Callable[[], bool] = bool) -> Iterator[None]:
        """Exclusive use of the models, whose loading and tokenizers are not thread-safe.

        Raises Cancelled before the work, or after it, if ``is_cancelled()``.
        """
        with self._next_in_line:  # Without this, a long job could take the lock again before a waiting one wakes.
            self._lock.acquire()
        try:
            if is_cancelled():
                raise Cancelled
            yield
            if is_cancelled():
                raise Cancelled
        finally:
            self._lock.release()

    def warm(self) -> None:
        """Load the default models in the background."""
        Thread(target=self._warm, daemon=True).start()

    def plan(self, planner: str | None, *arguments: Any, **options: Any) -> Plan:
        with self.turn():
            return self._planner(planner).plan(*arguments, **options)

    def tasks(self, planner: str | None) -> dict[str, str]:
        """Names by id."""
        with self.turn():
            return self._planner(planner).tasks()

    def illustrator(
        self, painter: str | None = None, allow_download: bool = False, is_cancelled: Callable[[], bool] = bool
    ) -> Illustrator:
        """It loads nothing until it is used, and takes a turn for each caption and each picture."""
        name, turn = self.offer.painter(painter), partial(self.turn, is_cancelled)
        return Illustrator(
            _SharedWriter(self.offer.writer, turn, self._writer),
            _SharedPainter(name, turn, lambda: self._painter(name, allow_download)),
        )

    def match(self, recipe: Recipe, photos: Sequence[Image.Image]) -> np.ndarray:
        """[steps, photos]: how well each photo fits each step."""
        with self.turn():
            return self._once("photo matcher", TOKENS, self._loaders.photo_placer).match(recipe, photos)

    def _warm(self) -> None:
        for load in (lambda: self._planner(None), self._writer, lambda: self._painter(self.offer.painter(None), False)):
            try:
                with self.turn():
                    load()
            except DownloadNeeded:
                pass
            except InputError as error:  # Visitors are told too, when they ask for this model.
                print(error, file=sys.stderr)

    def _planner(self, name: str | None) -> Planner:
        name = self.offer.planner(name)
        return self._once("planner", name, lambda: self._loaders.planner(self.offer.planners[name]))

    def _writer(self) -> Writer:
        return self._once(
            "writer", self.offer.writer, lambda: self._loaders.writer(self.offer.writer, self.offer.endpoint)
        )

    def _painter(self, name: str, allow_download: bool) -> Painter:
        try:
            return self._once("painter", name, lambda: self._loaders.painter(name, allow_download))
        except DownloadNeeded:
            raise
        except InputError as error:
            raise PainterFailed(str(error)) from error

    def _once(self, role: str, name: str, load: Callable[[], Any]) -> Any:
        if (role, name) not in self._loaded:
            download = first_download(self.offer.checkpoints().get((role, name)))
            self.status = f"Downloading {download}. This happens once." if download else f"Loading the {role}…"
            try:
                self._loaded[role, name] = load()
            finally:
                self.status = ""
        return self._loaded[role, name]


def first_download(checkpoint: Path | None) -> str | None:
    """The name and size of the hub model that a checkpoint builds on, if it is not on this machine yet."""
    config = read_json(checkpoint / CONFIG) if checkpoint else {}
    for name, described in FIRST_DOWNLOADS.items():
        if name in config.values() and not isinstance(try_to_load_from_cache(name, "model.safetensors"), str):
            return described
    return None


@dataclass
class _SharedWriter:
    name: str
    turn: Callable[[], AbstractContextManager[None]]
    loaded: Callable[[], Writer]

    def write(self, recipe: Recipe, done: Sequence[str] = ()) -> Iterator[StepState]:
        with self.turn():
            states = self.loaded().write(recipe, done)
        for _ in recipe.steps[len(done) :]:
            with self.turn():
                state = next(states)
            yield state


@dataclass
class _SharedPainter:
    name: str
    turn: Callable[[], AbstractContextManager[None]]
    loaded: Callable[[], Painter]

    def load(self) -> None:
        with self.turn():
            self.loaded()

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        with self.turn():
            return self.loaded().paint(caption, previous, seed, scene)
