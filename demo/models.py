"""The offered models: loaded once, and used by one visitor at a time for one unit of work."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

from huggingface_hub import try_to_load_from_cache
from PIL import Image

from demo.offer import Offer
from engine.checkpoint import CONFIG
from engine.errors import InputError
from engine.files import read_json
from engine.planning.result import Plan
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import DownloadNeeded, Painter, Scene, load_painter
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import StepState

if TYPE_CHECKING:
    from engine.api import Planner
    from engine.recipes.writers import Writer

FIRST_DOWNLOADS = {
    "google/siglip-base-patch16-224": "SigLIP, 0.8 GB",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "SmolLM2-135M, 0.3 GB",
    "HuggingFaceTB/SmolLM2-135M": "SmolLM2-135M, 0.3 GB",
}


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


class Models:
    def __init__(self, offer: Offer, loaders: Loaders | None = None) -> None:
        self.offer = offer
        self.status = ""
        """What is loading or downloading now, for the page to show."""
        self._loaders = loaders or Loaders()
        self._loaded: dict[tuple[str, str], Any] = {}
        self._lock, self._next_in_line = Lock(), Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Loading and tokenizers are not thread-safe. The second lock stops a long job from jumping the queue."""
        with self._next_in_line:
            self._lock.acquire()
        try:
            yield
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

    def illustrator(self, painter: str | None = None, allow_download: bool = False) -> Illustrator:
        """It loads nothing until it is used, and takes a turn for each caption and each picture."""
        name = self.offer.painter(painter)
        return Illustrator(
            _SharedWriter(self.offer.writer, self, self._writer),
            _SharedPainter(name, self, lambda: self._painter(name, allow_download)),
        )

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
        return self._once("painter", name, lambda: self._loaders.painter(name, allow_download))

    def _once(self, role: str, name: str, load: Callable[[], Any]) -> Any:
        if (role, name) not in self._loaded:
            download = first_download(self.offer.checkpoints()[role, name])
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
    models: Models
    loaded: Callable[[], Writer]

    def write(self, recipe: Recipe, done: Sequence[str] = ()) -> Iterator[StepState]:
        with self.models.turn():
            states = self.loaded().write(recipe, done)
        for _ in recipe.steps[len(done) :]:
            with self.models.turn():
                state = next(states)
            yield state

    def caption(self, recipe: Recipe, done: Sequence[str], changes: str) -> str:
        with self.models.turn():
            return self.loaded().caption(recipe, done, changes)


@dataclass
class _SharedPainter:
    name: str
    models: Models
    loaded: Callable[[], Painter]

    def load(self) -> None:
        with self.models.turn():
            self.loaded()

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        with self.models.turn():
            return self.loaded().paint(caption, previous, seed, scene)
