"""A writer turns each step of a recipe into a note: what it changes in the ledger, and its caption."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from engine import checkpoint
from engine.errors import InputError
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import StepState
from engine.recipes.states.tracker import KIND as TRACKER_KIND

ADAPTER_KIND = "illustrator"
"""What a language-model writer's checkpoint, and the commands that train and score one, are called."""
BUILTIN, LANGUAGE_MODEL = "builtin", "language-model"
_SHIPPED = {BUILTIN: TRACKER_KIND, LANGUAGE_MODEL: ADAPTER_KIND}


class Writer(Protocol):
    name: str

    def write(self, recipe: Recipe, done: Sequence[str] = ()) -> Iterator[StepState]:
        """The state after each step, from the first that has no note in ``done``."""


def writer_folder(name: str) -> Path:
    """Where its checkpoint would be, if it has one."""
    return checkpoint.shipped(_SHIPPED[name]) if name in _SHIPPED else Path(name)


def load_writer(name: str | os.PathLike[str] | None = None, endpoint: str | None = None) -> Writer:
    """A shipped writer, a checkpoint of either kind, a causal model by hub name, or a model at an endpoint."""
    if endpoint and name is None:
        raise InputError("Name the model that the endpoint should run, with --writer.")
    name = str(name or BUILTIN)
    folder = writer_folder(name)
    kind = checkpoint.kind_of(folder) if os.path.isfile(folder / checkpoint.CONFIG) else None
    if kind == TRACKER_KIND and not endpoint:
        from engine.recipes.states.tracker.writer import Tracker

        return Tracker.load(folder, name)

    from engine.backbones.chat import load_chat
    from engine.backbones.language import ADAPTER, LanguageModel
    from engine.recipes.writers import language, prompt

    if endpoint:
        return language.ChatWriter(load_chat(name, endpoint))
    if name in _SHIPPED or (folder / ADAPTER).is_dir():
        return language.load_adapter(folder, name)
    return language.LocalWriter(name, LanguageModel(name), prompt.INSTRUCTIONS)
