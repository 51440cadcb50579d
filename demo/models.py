"""The offered models. Each is loaded once, and visitors take turns: one plan, caption or picture at a time.

Downloads happen outside the turns, so nobody waits for a model that they are not using.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from typing import Any

import numpy as np
from PIL import Image

from demo.loaders import BASE_MODELS, Loaders
from demo.memory import release_freed_memory
from demo.offer import Offer
from engine.errors import InputError, ModelError
from engine.planning.result import Plan
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import TOKENS, DownloadNeeded, Painter, Scene, painter_folder
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import StepState
lazy from engine.api import Planner
lazy from engine.recipes.writers import Writer

type Turn = Callable[[], AbstractContextManager[None]]


class Cancelled(Exception):
    """The visitor no longer wants this work. Raised inside a change to a sheet, it leaves the sheet as it was."""


class PainterFailed(ModelError):
    """A painter cannot be downloaded or loaded."""


class Models:
    def __init__(self, offer: Offer, loaders: Loaders | None = None) -> None:
        self.offer = offer
        self._loaders = loaders or Loaders()
        self._loaded: dict[tuple[str, str], Any] = {}
        self._downloads: dict[str, Future[None]] = {}
        self._activities: list[str] = []
        self._lock, self._next_in_line = Lock(), Lock()

    @property
    def status(self) -> str:
        """What is loading or downloading now, for the page to show."""
        return " ".join(dict.fromkeys(list(self._activities)))

    @contextmanager
    def turn(self, is_cancelled: Callable[[], bool] = lambda: False) -> Iterator[None]:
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
        for load in (partial(self._planner, None), self._writer, partial(self._painter, self.offer.painter(None))):
            Thread(target=_load_quietly, args=[load], daemon=True).start()

    def plan(self, planner: str | None, *arguments: Any, **options: Any) -> Plan:
        loaded = self._planner(planner)
        with self.turn():
            return loaded.plan(*arguments, **options)

    def tasks(self, planner: str | None) -> dict[str, str]:
        """Names by id."""
        return self._planner(planner).tasks()

    def illustrator(self, painter: str | None = None, is_cancelled: Callable[[], bool] = lambda: False) -> Illustrator:
        """It loads nothing until it is used, and takes a turn for each caption and each picture."""
        name, turn = self.offer.painter(painter), partial(self.turn, is_cancelled)
        return Illustrator(
            _SharedWriter(self.offer.writer, turn, self._writer),
            _SharedPainter(name, turn, partial(self._painter, name)),
        )

    def match(self, recipe: Recipe, photos: Sequence[Image.Image]) -> np.ndarray:
        """[steps, photos]: how well each photo fits each step."""
        placer = self._once("photo placer", TOKENS, self._loaders.photo_placer, painter_folder(TOKENS))
        with self.turn():
            return placer.match(recipe, photos)

    def download(self, painter: str) -> Future[None]:
        """Fetch what a painter lacks, in the background. Visitors who ask for the same one share its download."""
        name, started = self.offer.painter(painter), Future[None]()

        def fetch() -> None:
            try:
                try:
                    self._painter(name)
                except DownloadNeeded as missing:
                    self._loaders.download_painter(missing.name)
                started.set_result(None)
            except Exception as error:
                started.set_exception(PainterFailed(str(error)))
            del self._downloads[name]

        running = self._downloads.setdefault(name, started)
        if running is started:
            Thread(target=fetch, daemon=True).start()
        return running

    def _planner(self, name: str | None) -> Planner:
        name = self.offer.planner(name)
        folder, options = self.offer.planners[name], self.offer.planner_options(name)
        return self._once("planner", name, partial(self._loaders.planner, folder, **options))

    def _writer(self) -> Writer:
        offer = self.offer
        return self._once("writer", offer.writer, partial(self._loaders.writer, offer.writer, offer.endpoint))

    def _painter(self, name: str) -> Painter:
        try:
            return self._once("painter", name, partial(self._loaders.painter, name))
        except DownloadNeeded:
            raise
        except InputError as error:
            raise PainterFailed(str(error)) from error

    def _once[Model](self, role: str, name: str, load: Callable[[], Model], checkpoint: Path | None = None) -> Model:
        if (role, name) not in self._loaded:
            for base in self._loaders.missing_base_models(checkpoint or self.offer.checkpoints()[role, name]):
                with self._showing(f"Downloading {BASE_MODELS[base]}. This happens once."):
                    self._loaders.download_base_model(base)
            with self.turn(), self._showing(f"Loading the {role}…"):
                if (role, name) not in self._loaded:
                    self._loaded[role, name] = load()
                    release_freed_memory()
        return self._loaded[role, name]

    @contextmanager
    def _showing(self, activity: str) -> Iterator[None]:
        self._activities.append(activity)
        try:
            yield
        finally:
            self._activities.remove(activity)


def _load_quietly(load: Callable[[], object]) -> None:
    try:
        load()
    except DownloadNeeded:
        pass
    except InputError as error:  # Visitors are told too, when they ask for this model.
        print(error, file=sys.stderr)


@dataclass
class _SharedWriter:
    name: str
    turn: Turn
    loaded: Callable[[], Writer]

    def write(self, recipe: Recipe, done: Sequence[str] = ()) -> Iterator[StepState]:
        writer = self.loaded()
        with self.turn():
            states = writer.write(recipe, done)
        for _ in recipe.steps[len(done) :]:
            with self.turn():
                state = next(states)
            yield state


@dataclass
class _SharedPainter:
    name: str
    turn: Turn
    loaded: Callable[[], Painter]

    def load(self) -> None:
        self.loaded()

    def paint(self, caption: str, previous: Image.Image | None, seed: int, scene: Scene | None = None) -> Image.Image:
        painter = self.loaded()
        with self.turn():
            return painter.paint(caption, previous, seed, scene)
