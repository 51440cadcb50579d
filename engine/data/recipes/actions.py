"""Recipes whose actions are labelled as docs/labelling.md describes, and the moves that the labels stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from engine.data import ASSETS
from engine.data.recipes.records import own_recipes, recipe_of, split_of
from engine.errors import InputError
from engine.files import read_json_lines, read_text, reading_record
from engine.recipes.recipe import Recipe
from engine.recipes.states.ledger import Ledger, StepState
from engine.recipes.states.lexicon import DONENESS, FORMS, POSITIONS, find_food, find_mixture, find_vessel
from engine.recipes.states.notation import DISCARDED, FRESH, PARTLY, Change, Source
from engine.recipes.states.tracker.kitchen import Kitchen, Move
from engine.recipes.states.tracker.notes import step_states
from engine.recipes.states.tracker.reading import Reading
from engine.recipes.states.words import stems

SHIPPED_LABELS = ASSETS / "actions"
SECOND_OPINION = SHIPPED_LABELS / "second-opinion.txt"
OWN_LABELS = "actions.txt"

_LINE = re.compile(r"(\d+) +([a-z-]+?)(\d?) *:(.*)")
_WORD = re.compile(r'([+~]?)("[^"]+"|\S+)')
_SHARES = {"": "", "+": FRESH, "~": PARTLY}


@dataclass(frozen=True)
class Label:
    """One line of labels. ``inputs`` pairs each input's share with its text."""

    action: int
    vessel: str
    place: str
    inputs: tuple[tuple[str, str], ...]
    tags: tuple[str, str, str]
    mixture: str


@dataclass(frozen=True)
class LabelledActions:
    id: str
    split: str
    recipe: Recipe
    labels: tuple[Label, ...]


@dataclass(frozen=True)
class Decision:
    """What the labels say that the tracker should do in ``kitchen``. No move means that the action changes nothing."""

    kitchen: Kitchen
    action: int
    repeat: int
    move: Move | None
    again: bool
    changes: tuple[Change, ...] = ()


def read_labels(file: Path) -> dict[str, tuple[Label, ...]]:
    found: dict[str, list[Label]] = {}
    labels = None
    for number, line in enumerate(map(str.strip, read_text(file).splitlines()), 1):
        if line.startswith("#"):
            labels = found.setdefault(line.removeprefix("#").strip(), [])
        elif line and (labels is None or not (label := _label(line.lower()))):
            raise InputError(f'{file}, line {number}: "{line}" is not a label of a recipe. See docs/labelling.md.')
        elif line and labels is not None and label:
            labels.append(label)
    return {key: tuple(sorted(labels, key=lambda label: label.action)) for key, labels in found.items()}


def _label(line: str) -> Label | None:
    if not (match := _LINE.fullmatch(line)) or not (match[2] == DISCARDED or find_vessel(match[2])):
        return None
    inputs, tags, mixture = [], ["", "", ""], ""
    for share, word in _WORD.findall(match[4]):
        rows = [at for at, row in enumerate((FORMS, DONENESS, POSITIONS)) if word in row]
        if rows:
            tags[rows[0]] = word
        elif word[0] == "=" and (known := find_mixture(word[1:])):
            mixture = known.name
        elif word.isdecimal() or word[0] in '"@' or find_mixture(word):
            inputs.append((_SHARES[share], word))
        else:
            return None
    vessel = found.name if (found := find_vessel(match[2])) else DISCARDED
    return Label(int(match[1]) - 1, vessel, match[2] + match[3], tuple(inputs), (tags[0], tags[1], tags[2]), mixture)


@cache
def _shipped_labels() -> dict[str, tuple[Label, ...]]:
    files = (file for file in sorted(SHIPPED_LABELS.glob("*.txt")) if file != SECOND_OPINION)
    return {key: labels for file in files for key, labels in read_labels(file).items()}


def own_labelled_actions() -> list[LabelledActions]:
    """The recipes of our own writing that have labels, which need no download."""
    labels = _shipped_labels()
    own = (example for example in own_recipes() if example.id in labels)
    return [LabelledActions(each.id, split_of(each.id, {}), each.recipe, labels[each.id]) for each in own]


def read_labelled_actions(data: Sequence[Path]) -> list[LabelledActions]:
    """The recipes that have labels: the shipped ones, or those of an actions.txt beside their file."""
    labels = _shipped_labels()
    found: list[LabelledActions] = []
    for path in data:
        count = len(found)
        for file in sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]:
            beside = read_labels(file.with_name(OWN_LABELS)) if file.with_name(OWN_LABELS).is_file() else {}
            for number, fields in enumerate(read_json_lines(file), 1):
                with reading_record(file, number, "a recipe"):
                    name = str(fields.get("id", number))
                    key = f"{file.resolve().parent.name}/{name}"
                    if given := beside.get(name) or labels.get(key) or labels.get(name):
                        found.append(LabelledActions(name, split_of(name, fields), recipe_of(fields), given))
        if len(found) == count:
            raise InputError(f"No recipe in {path} has labels. Put an {OWN_LABELS} beside it: see docs/labelling.md.")
    return found


def decisions(example: LabelledActions, reading: Reading) -> Iterator[Decision]:
    """Follow the labels through ``reading``, which may be of the recipe without its title or its ingredient list."""
    listed = reading if reading.recipe.ingredients else Reading(example.recipe)
    kitchen, names = Kitchen.before(reading), {DISCARDED: DISCARDED}
    by_action = {action: list(labels) for action, labels in groupby(example.labels, lambda label: label.action)}
    if max(by_action, default=0) >= len(reading.actions):
        raise InputError(f"The labels of {example.id} name action {max(by_action) + 1} of {len(reading.actions)}.")
    lines = [int(word) for label in example.labels for _, word in label.inputs if word.isdecimal()]
    if max(lines, default=0) > len(example.recipe.ingredients):
        raise InputError(f"The labels of {example.id} name ingredient line {max(lines)}, which it does not have.")
    for action in range(len(reading.actions)):
        made: list[tuple[Kitchen, Move, Kitchen]] = []
        for label in by_action.get(action, []):
            place = names.get(label.place) or kitchen.ledger.new_place(label.vessel)
            move = _move(label, place, names, kitchen, listed)
            if following := kitchen.after(move, action):
                made.append((kitchen, move, following))
                kitchen, names[label.place] = following, place
        for repeat, (before, move, after) in enumerate(made):
            yield Decision(before, action, repeat, move, repeat + 1 < len(made), after.changes)
        if not made:
            yield Decision(kitchen, action, 0, None, False)


def labelled_states(example: LabelledActions) -> list[StepState]:
    reading = Reading(example.recipe)
    moves = [(decision.action, decision.changes) for decision in decisions(example, reading)]
    return list(step_states(reading, Ledger(example.recipe), moves))


def _move(label: Label, place: str, names: dict[str, str], kitchen: Kitchen, listed: Reading) -> Move:
    supplies, sources = {}, []
    for share, word in label.inputs:
        if word[0] == "@":
            if (origin := names.get(word[1:])) in kitchen.ledger.places and origin != place:
                sources.append(Source(place=origin, share=share and PARTLY))
        elif word[0] == '"' or word.isdecimal():
            for index in _supplies(word, label.action, kitchen, listed):
                supplies[index] = share if index in kitchen.used else ""
        else:
            held = ((at, item) for at, item in kitchen.mixtures if item.mixture == find_mixture(word))
            for at, item in list(held)[:1]:
                alone = len(kitchen.ledger.places[at]) == 1 and at != place
                sources.append(Source("" if alone else item.name, at, share and PARTLY))
    return Move(place, supplies, tuple(sources), *label.tags, label.mixture)


def _supplies(word: str, action: int, kitchen: Kitchen, listed: Reading) -> list[int]:
    """The supplies that an ingredient line's number, or a quoted name, stands for."""
    if word[0] == '"':
        return _called(word.strip('"'), kitchen)
    line = [index for index, supply in enumerate(listed.supplies) if supply.line == int(word)]
    line = [index for index in line if index in listed.actions[action].mentions] or line
    return (
        line
        if listed is kitchen.reading
        else [at for index in line for at in _called(listed.supplies[index].name, kitchen)]
    )


def _called(name: str, kitchen: Kitchen) -> list[int]:
    food, key = find_food(name), stems(name)
    fits = (
        ((stems(supply.name) == key, supply.food is food, not supply.line), index)
        for index, supply in enumerate(kitchen.reading.supplies)
        if (food and supply.food is food) or stems(supply.name)[-1:] == key[-1:]
    )
    return [index for _, index in sorted(fits)[-1:]]
