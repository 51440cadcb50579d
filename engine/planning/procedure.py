"""A procedure: a named list of steps, and the states that they leave behind."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

from engine.errors import InputError
from engine.planning.food import USERS_DISH
from engine.planning.words import action_stems

OWN_STEPS = "own/steps"
_MAKING = action_stems("make cook use")


@dataclass(frozen=True)
class Procedure:
    id: str
    name: str
    steps: tuple[str, ...]
    states: tuple[str, ...] = ()
    """What can be seen after each step, if that is known."""
    ingredients: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    source: str = ""
    """Where it came from, as a sentence for the user."""

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        lists: dict[str, Any] = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
        return cls(**fields | lists)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def name_stems(self) -> list[frozenset[str]]:
        return [action_stems(name) - _MAKING for name in (self.name, *self.other_names)]

    @cached_property
    def step_stems(self) -> list[frozenset[str]]:
        return [action_stems(step) for step in self.steps]


def find_procedure(procedures: Sequence[Procedure], wanted: str) -> int:
    """By id or, failing that, by name or other name, in any letter case. The user's own recipes come first."""
    key, numbered = str(wanted).strip().casefold(), list(enumerate(procedures))
    named = [at for at, each in numbered if each.name.casefold() == key]
    found = (
        [at for at, each in numbered if each.id.casefold() == key]
        or [at for at in named if procedures[at].id.startswith(USERS_DISH)]
        or named
        or [at for at, each in numbered if key in map(str.casefold, each.other_names)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{wanted!r} names several tasks. Use {' or '.join(procedures[at].id for at in found)}.")
    ids = {spelling.casefold(): each.id for each in procedures for spelling in (each.id, each.name)}
    similar = dict.fromkeys(ids[match] for match in get_close_matches(key[:100], ids))
    raise InputError(f"There is no task {wanted!r}." + (f" Did you mean {' or '.join(similar)}?" if similar else ""))
