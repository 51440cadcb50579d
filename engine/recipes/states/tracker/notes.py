"""Gather the moves of a recipe's actions into one note for each step."""

import re
from collections.abc import Iterable, Iterator, Sequence

from engine.recipes.states.captions import captioned
from engine.recipes.states.ledger import Ledger, StepState
from engine.recipes.states.notation import Change, Source
from engine.recipes.states.tracker.reading import Reading

# A step that only says to wait or to eat changes nothing, but it is about the food in view.
_ABOUT_THE_FOOD = re.compile(
    r"\W*(?:then |now )?(?:serve|enjoy|let (?!the oven)|leave|allow|cool|rest|cover|set aside|taste)\b",
    re.I,
)


def step_states(
    reading: Reading,
    ledger: Ledger,
    moves: Iterable[tuple[int, Sequence[Change]]],
    doubts: Sequence[tuple[int, str]] = (),
    first: int = 0,
) -> Iterator[StepState]:
    """The states from step ``first`` on, which are recorded in ``ledger``. ``moves`` has each one's action."""
    changes: list[list[Change]] = [[] for _ in reading.recipe.steps]
    for action, made in moves:
        changes[reading.actions[action].step] += made
    waiting = {action.step for action in reading.actions if _ABOUT_THE_FOOD.match(action.text)}
    for index, step in enumerate(reading.recipe.steps[first:], first):
        if not changes[index] and index in waiting and ledger.vessel in ledger.places:
            changes[index] = [Change(ledger.vessel, (Source(place=ledger.vessel),))]
        note = captioned(ledger, changes[index], tuple(doubt for at, doubt in doubts if at == index))
        yield ledger.record(step, str(note))
