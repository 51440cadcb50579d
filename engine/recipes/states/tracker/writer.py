"""The tracker as a writer: it turns the best moves of a recipe into each step's note."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from engine import checkpoint
from engine.recipes.recipe import Recipe
from engine.recipes.states.actions import check_english
from engine.recipes.states.ledger import Ledger, StepState
from engine.recipes.states.tracker import KIND, conservation
from engine.recipes.states.tracker.network import TrackerConfig, TrackerNetwork
from engine.recipes.states.tracker.notes import step_states
from engine.recipes.states.tracker.reading import Reading
from engine.recipes.states.tracker.search import Search, SearchConfig
from engine.recipes.states.tracker.tensors import TokenisedText

TOKENIZER = "tokenizer.json"


class Tracker:
    def __init__(self, name: str, network: TrackerNetwork, tokenizer: Tokenizer, search: SearchConfig) -> None:
        self.name = name
        self._network, self._tokenizer, self._search = network, tokenizer, search

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        config = checkpoint.read_config(folder, KIND)
        with checkpoint.opening(folder):
            with torch.device("meta"):
                network = TrackerNetwork(TrackerConfig(**config["network"]))
            weights = {key: value for file in folder.glob("*.safetensors") for key, value in load_file(file).items()}
            network.load_state_dict({key: value.float() for key, value in weights.items()}, assign=True)
            tokenizer = Tokenizer.from_buffer((folder / TOKENIZER).read_bytes())
            return cls(name, network.eval(), tokenizer, SearchConfig(**config["search"]))

    def write(self, recipe: Recipe, done: Sequence[str] = ()) -> Iterator[StepState]:
        if len(done) >= len(recipe.steps):
            return
        check_english(recipe.steps)
        ledger, written = Ledger(recipe), []
        for step, note in zip(recipe.steps, done, strict=False):
            ledger.record(step, note)
            written.append(ledger.copy())
        reading = Reading(recipe)
        with torch.inference_mode():
            text = TokenisedText(reading, self._tokenizer, self._network.config.positions)
            path = Search(self._network, self._search, reading, text).best(written)
        yield from step_states(reading, ledger, path.moves(), list(conservation.doubts(path.kitchen)), len(done))
