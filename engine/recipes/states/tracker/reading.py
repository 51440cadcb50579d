"""A recipe's text as the tracker reads it: its actions, its foods, and where each food is mentioned."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.recipes.recipe import Recipe
from engine.recipes.states.actions import split_actions
from engine.recipes.states.lexicon import Food, find_food, find_foods, find_mixtures, find_vessels, read_ingredient
from engine.recipes.states.words import stems, stems_with_spans

MAX_UNLISTED_FOODS = 60
# Words of an ingredient's name that a step may use without meaning that ingredient.
_PLAIN = set(stems("of and or the a in with for to fresh large small medium whole ground dried dry hot cold warm"))

type Span = tuple[int, int]
"""Characters of ``Reading.text``."""
NO_SPAN: Span = (0, 0)


@dataclass(frozen=True)
class Supply:
    """A food that the cook has at hand."""

    name: str
    food: Food | None
    line: int | None
    """Its ingredient line, from 1. None for a food that only the steps name."""
    span: Span


@dataclass(frozen=True)
class SupplyMention:
    """An action's words for a supply."""

    span: Span
    words: int
    has_noun: bool
    same_food: bool
    """The lexicon takes the action's words and the supply's name for one food."""
    best: bool
    """No other supply fits those words better."""


@dataclass(frozen=True)
class Action:
    step: int
    text: str
    span: Span
    mentions: dict[int, SupplyMention]
    """By the supply's index."""
    vessels: frozenset[str]
    mixtures: frozenset[str]
    words: dict[str, Span]
    """Where each stem last stands."""


class Reading:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.text = ""
        self.title = self._add(recipe.title or "", " : ")
        self.title_mixtures = frozenset(mixture.name for mixture in find_mixtures(recipe.title or ""))
        self.supplies = [Supply(name, food, line, self._add(name, ", ")) for name, food, line in _supplies(recipe)]
        self.actions: list[Action] = []
        for index, step in enumerate(recipe.steps):
            self._add("|", " ")
            self.actions += [self._action(index, text) for text in split_actions(step)]
        self.named_in: list[list[int]] = [[] for _ in self.supplies]
        """For each supply, the actions that name it."""
        for index, action in enumerate(self.actions):
            for supply, mention in action.mentions.items():
                if mention.best:
                    self.named_in[supply].append(index)

    def _add(self, piece: str, separator: str) -> Span:
        start = len(self.text)
        self.text += piece + separator
        return start, start + len(piece)

    def _action(self, step: int, text: str) -> Action:
        span = self._add(text, " ")
        said = [(stem, (span[0] + first, span[0] + last)) for stem, (first, last) in stems_with_spans(text)]
        foods = [(found.food, (span[0] + found.start, span[0] + found.end)) for found in find_foods(text)]
        vessels = frozenset(vessel.name for vessel in find_vessels(text))
        mixtures = frozenset(mixture.name for mixture in find_mixtures(text))
        return Action(step, text, span, _mentions(self.supplies, said, foods), vessels, mixtures, dict(said))


def _supplies(recipe: Recipe) -> list[tuple[str, Food | None, int | None]]:
    """The listed ingredients, then the foods that only the steps name, and water."""
    supplies: list[tuple[str, Food | None, int | None]] = [
        (ingredient.name, ingredient.food, number)
        for number, line in enumerate(recipe.ingredients, 1)
        for ingredient in read_ingredient(line)
    ]
    foods, names = {food for _, food, _ in supplies}, [stems(name) for name, _, _ in supplies]
    limit = len(supplies) + MAX_UNLISTED_FOODS
    for text in (*recipe.steps, "water"):
        for found in find_foods(text):
            name = re.sub(r"[^\w' -]|\d", "", text[found.start : found.end].lower())
            said = stems(name)
            # "The minced beef" is the listed beef, though the lexicon knows them as two foods.
            is_listed = found.food in foods or any(set(said) <= set(n) or (n and said[-len(n) :] == n) for n in names)
            if not is_listed and len(supplies) < limit:
                supplies.append((name, find_food(name), None))
                foods.add(found.food)
    return supplies


def _mentions(
    supplies: list[Supply], said: list[tuple[str, Span]], foods: list[tuple[Food, Span]]
) -> dict[int, SupplyMention]:
    fits = [(index, *fit) for index, supply in enumerate(supplies) for fit in _fits(supply, said, foods)]

    def strength(fit: tuple[int, Span, int, bool, bool]) -> tuple[int, bool, bool]:
        return fit[2], fit[4], fit[3]

    mentions: dict[int, SupplyMention] = {}
    for fit in sorted(fits, key=strength):
        index, (first, last), *_ = fit
        rivals = (other for other in fits if other[0] != index and other[1][0] < last and first < other[1][1])
        mention = SupplyMention(*fit[1:], best=all(strength(other) <= strength(fit) for other in rivals))
        if mention.best or index not in mentions or not mentions[index].best:
            mentions[index] = mention
    return mentions


def _fits(
    supply: Supply, said: list[tuple[str, Span]], foods: list[tuple[Food, Span]]
) -> Iterator[tuple[Span, int, bool, bool]]:
    """Each run of words from the supply's name, and each other name for its food."""
    name = stems(supply.name)
    same = [span for food, span in foods if food is supply.food]
    for first, last in same:
        yield (first, last), sum(first <= span[0] < last for _, span in said), True, True
    run: list[tuple[str, Span]] = []
    for word in (*said, ("", NO_SPAN)):
        if word[0] in name and word[0] not in _PLAIN:
            run.append(word)
        elif run:
            span = (run[0][1][0], run[-1][1][1])
            yield span, len(run), any(stem == name[-1] for stem, _ in run), any(s[1] == span[1] for s in same)
            run = []
