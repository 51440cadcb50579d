"""The shipped library of dishes, and the facts that describe kitchen pictures.

A dish is a block of lines: ``# Name | other name``, its ingredients, then ``Instruction > what is seen`` for each step.
"""

import re
import tomllib
from dataclasses import dataclass

from engine.data import ASSETS
from engine.files import read_text
from engine.planning.food import SHIPPED_DISH
from engine.planning.procedure import Procedure
from engine.planning.words import slug

FOLDER = ASSETS / "library"
SOURCE = "From Statewise's library. This recipe was written by a language model, and has not been cooked."


@dataclass(frozen=True)
class Fact:
    facet: str
    sentence: str
    pattern: str

    @property
    def phrase(self) -> str:
        """What the encoder is given. It tells nouns apart better without a shared opening."""
        return re.sub(r"^There (is|are) ", "", self.sentence).rstrip(".").lower()

    def is_true_of(self, caption: str) -> bool:
        return bool(re.search(rf"\b(?:{self.pattern})", caption, re.I))


def shipped_dishes() -> list[Procedure]:
    task_ids, dishes = tomllib.loads(read_text(FOLDER / "same_as_tasks.toml")), []
    for file in sorted(FOLDER.glob("*.txt")):
        for block in re.split(r"\n\s*\n", read_text(file).strip()):
            heading, ingredients, *lines = block.splitlines()
            name, *other_names = map(str.strip, heading.removeprefix("#").split("|"))
            steps, states = zip(*(line.split(" > ") for line in lines), strict=True)
            identifier = task_ids.get(name, SHIPPED_DISH + slug(name))
            listed = tuple(map(str.strip, ingredients.split(";")))
            dishes.append(Procedure(identifier, name, steps, states, listed, tuple(other_names), SOURCE))
    return dishes


def shipped_facts() -> list[Fact]:
    facets = tomllib.loads(read_text(ASSETS / "facts.toml"))
    return [Fact(facet, *fact) for facet, facts in facets.items() for fact in facts.items()]
