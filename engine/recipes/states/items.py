"""Entities, and the tree that they form in a vessel: mixtures hold their parts, and a food holds its coating."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from engine.recipes.states.lexicon import Food, Mixture, find_food, find_foods, find_mixture
from engine.recipes.states.words import stems

JUST_ADDED = "added"
ATTACHED = ("coating", "inside")
"""The positions of parts that a single food can have."""

_FORMLESS_SHAPES = {"powder", "crystal", "liquid", "paste", "flake"}
_FORMLESS_GROUPS = {"spice", "fat", "oil", "leavening", "sugar", "flour", "egg", "dairy", "syrup"}
_food_called = lru_cache(maxsize=4096)(find_food)
_mixture_called = lru_cache(maxsize=1024)(find_mixture)


@lru_cache(maxsize=4096)
def _shortened(name: str) -> str:
    food = _food_called(name)
    if food and food.group in ("flour", "fat", "sugar", "spice") and food.name in name:
        return food.name
    found = find_foods(name)
    # Words before the food that name another food matter, as in "lemon curd" or "beef stock".
    return name[found[0].start :] if found and found[-1].food is food else name


@dataclass(frozen=True)
class Entity:
    name: str
    state: str
    """The words that it was last described with. The fields below keep what earlier steps said too."""
    location: str
    part_of: str | None = None
    """The mixture that it has gone into, or the food that it coats or fills: an entity at the same location."""
    form: str = ""
    """Such as "diced" or "whipped"; empty for a food as it was bought."""
    doneness: str = ""
    """Such as "softened" or "golden"; empty for raw."""
    position: str = ""
    """ "mixed", "top", "coating", "inside" or "beside"; empty for what has only been put in."""
    count: float | None = None
    grams: float | None = None


@dataclass(frozen=True)
class Item:
    """An entity with its parts. ``flattened`` sets each entity's ``location`` and ``part_of`` from the tree."""

    entity: Entity
    parts: tuple[Item, ...] = ()

    @property
    def name(self) -> str:
        return self.entity.name

    @cached_property
    def key(self) -> tuple[str, ...]:
        """The same for two spellings of one name."""
        return stems(self.name)

    @property
    def food(self) -> Food | None:
        return _food_called(self.name)

    @property
    def group(self) -> str:
        """The lexicon's group of a single food, such as "vegetable". Empty for a mixture or an unknown food."""
        return self.food.group if self.food and not self.mixture else ""

    @property
    def short_name(self) -> str:
        """As a cook would say it: "cheddar" for "extra sharp cheddar"."""
        return self.name if self.mixture else _shortened(self.name)

    @cached_property
    def mixture(self) -> Mixture | None:
        """What it was made into. None for a single food, even one with a coating or a filling."""
        if all(part.entity.position in ATTACHED for part in self.parts):
            return None
        return _mixture_called(self.name) or _mixture_called("mixture")

    @cached_property
    def is_solid(self) -> bool:
        """Whether it keeps a shape of its own, so that it can be coated, or lifted out of a pan."""
        if self.mixture:
            return self.mixture.kind in ("shaped", "assembled")
        if self.entity.form in ("melted", "pureed", "juiced"):
            return False
        return not self.food or not (self.food.shape in _FORMLESS_SHAPES or self.food.group in _FORMLESS_GROUPS)

    @cached_property
    def grams(self) -> float:
        """A rough weight, with its parts. Without an amount, a solid counts as a handful and the rest as a spoonful."""
        seasoning = self.food is not None and self.food.group in ("herb", "spice", "leavening", "seed")
        guess = 3 if seasoning else 100 if self.is_solid else 20
        own = 0 if self.mixture else self.entity.grams or guess
        return own + sum(part.grams for part in self.parts)

    def but(self, **changes: object) -> Item:
        return Item(replace(self.entity, **changes), self.parts)  # type: ignore[arg-type]

    def walk(self) -> Iterator[Item]:
        """Itself, then everything within it."""
        yield self
        for part in self.parts:
            yield from part.walk()


def walk(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield from item.walk()


def flattened(items: Iterable[Item], location: str, part_of: str | None = None) -> Iterator[Entity]:
    for item in items:
        yield replace(item.entity, location=location, part_of=part_of)
        yield from flattened(item.parts, location, item.name)


def items_in(entities: Sequence[Entity], location: str | None) -> tuple[Item, ...]:
    """What is in one place, from the bottom up."""
    left = [entity for entity in entities if entity.location == location]

    def parts_of(name: str | None) -> tuple[Item, ...]:
        # Each entity is placed once, so a damaged sheet whose parts hold each other cannot loop.
        found = [entity for entity in left if entity.part_of == name]
        left[:] = [entity for entity in left if entity.part_of != name]
        return tuple(Item(entity, parts_of(entity.name)) for entity in found)

    return parts_of(None)
