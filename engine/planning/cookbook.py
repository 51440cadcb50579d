"""What a checkpoint knows about cooking: its dishes, how to rank them, and the facts that describe pictures."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from safetensors.torch import load_file, save_file
from torch import Tensor

from engine.files import read_json, write_json
from engine.planning.facts import FactClassifiers, Facts
from engine.planning.library import Library
from engine.planning.procedure import Procedure
from engine.planning.ranking import Ranker

TEXTS, EMBEDDINGS = "library.json", "library.safetensors"


@dataclass(frozen=True)
class Cookbook:
    dishes: Library
    task_prompts: Tensor
    """[tasks, D]: the trained tasks' names as "How to …", so that they compete with dishes on equal terms."""
    ranker: Ranker
    facts: Facts

    def save(self, folder: Path) -> None:
        dishes = [dish.to_dict() for dish in self.dishes.procedures]
        write_json(folder / TEXTS, {"dishes": dishes, "facts": self.facts.facets})
        save_file(self.dishes.tensors() | {"task_prompts": self.task_prompts.half()}, folder / EMBEDDINGS)
        self.ranker.save(folder)
        self.facts.classifiers.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        texts: dict[str, Any] = read_json(folder / TEXTS)
        tensors = load_file(folder / EMBEDDINGS)
        dishes = Library.from_tensors(list(map(Procedure.from_dict, texts["dishes"])), tensors.__getitem__)
        facts = Facts(texts["facts"], FactClassifiers.load(folder))
        return cls(dishes, tensors["task_prompts"].float(), Ranker.load(folder), facts)
