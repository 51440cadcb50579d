"""Foods that are counted and placed one by one, such as fillets, stuffed peppers and cracked eggs."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.coats import Coat
from engine.recipes.scene.pieces import batch, copies, count_of, coverage, is_large, lay_out, samples
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball, puck
from engine.recipes.scene.spoonfuls import spoonful
from engine.recipes.scene.stage import Area, Stage
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

JUICES = rgb("a8622e")
_CARVED_SHAPES = ("breast", "thigh", "steak", "chop", "roast", "long")


def is_cracked_egg(item: Item) -> bool:
    return bool(
        item.food
        and item.food.group == "egg"
        and not item.mixture
        and (item.entity.form or item.food.form or "cracked") == "cracked"
        and item.food.name != "quail egg"
    )


def as_carved(food: Portion) -> Portion:
    """A cut that was sliced after it was cooked keeps its shape, unless it has been stirred into something."""
    is_sliced_cut = food.is_meat and food.food.shape in _CARVED_SHAPES and food.form == "sliced"
    return food.cut("carved") if is_sliced_cut and food.cooked and food.item.entity.position != "mixed" else food


def put_wholes(top: Worktop, mass: Blend, area: Area, coat: Coat | None, sink: float) -> None:
    """The large foods of a blend. The meat, or else the heaviest, takes the middle."""
    large = sorted(filter(is_large, mass.pieces), key=lambda food: (food.is_meat, food.item.grams))
    if not large:
        return
    *others, main = large
    top.has_whole_things = True
    if others and others[-1].item.grams > 150 and (top.vessel.is_flat or top.vessel.longer):
        second = others.pop()
        side = replace(area, half_x=0.42 * area.half_x, half_y=0.9 * area.half_y, x=area.x + 0.56 * area.half_x)
        area = replace(area, half_x=0.6 * area.half_x, x=area.x - 0.38 * area.half_x)
        lay_out(top, samples(second, coat, count_of(second)), side)
    top.pile(*(batch(top, food, area, min(coverage(food, area), 0.4), coat, 0.8) for food in others))
    count = _shown(top, main, mass)
    is_plateful = count > 6 and main.is_meat and top.is_served and top.vessel.depth < 6 and not top.vessel.on_heat
    if is_plateful or (count > 2 and top.setting.vessel in ("bowl", "colander")):
        _heap_up(top, main, count, coat)
        return
    if (
        main.is_meat
        and main.toast
        and not sink
        and top.setting.vessel in ("baking sheet", "baking dish", "skillet", "platter")
    ):
        juices = replace(mass, colour=JUICES, consistency="liquid", murk=2.2, specks=(), doneness="")
        masses.mound(top, juices, area.scaled(0.78), 0.08, 0.08)
    top.tops = lay_out(top, samples(main, coat, count), area, sink, 1.25 if main.size > 6 else 1.8, top.vessel.on_heat)
    stuffing = [part for part in main.item.parts if part.entity.position == "inside"]
    if stuffing and not main.is_meat:
        for each in top.tops:
            spoonful(top, Blend.of(stuffing), each.scaled(0.95), 0.35 * each.radius)


def _shown(top: Worktop, food: Portion, mass: Blend) -> int:
    """A pan takes one tortilla at a time, and a plate holds only a serving or two of meat."""
    count = count_of(food)
    if food.food.shape == "flatbread":
        return min(count, 1 if top.vessel.on_heat else 3)
    if (
        top.setting.vessel in ("plate", "serving bowl")
        and top.setting.is_last
        and food.is_meat
        and food.food.grams > 120
    ):
        return min(count, 2 if top.area.x or mass.solids > 1.5 * food.item.grams else 4)
    return count


def _heap_up(top: Worktop, food: Portion, count: int, coat: Coat | None) -> None:
    vessel = top.vessel
    area = top.area if vessel.is_flat else vessel.area(vessel.floor + 0.6 * vessel.depth)
    things = samples(food, coat, min(count, 6))
    things = [thing.scaled(min(1.15, 10.5 / np.ptp(things[0].x))) for thing in things]
    heaped = copies(top, food.item.name, things, count, area, 0.2)
    top.pile(replace(heaped, spots=area.inset(3.6).spots((len(heaped.spots), 24), top.random("heap")), sink=0.3))
    top.tops = [area.scaled(0.75)]


def eggs(stage: Stage, food: Portion, area: Area, count: int) -> None:
    """Cracked open. A raw white is nearly clear, and a cooked one is white."""
    centres, room = area.places(count)
    is_set, radius = food.cooked > 0.5 or food.named("fried"), min(room * 1.08, 5.2)
    material = materials.CREAM.but(gloss=0.75, bump=0.07) if is_set else materials.LIQUID.but(murk=0.45)
    bases = [stage.level(Area(2, 2, x=x, y=y)) for x, y in centres]
    for at, ((x, y), base) in enumerate(zip(centres, bases, strict=True)):
        if not food.named("yolk"):
            white = puck(radius, 0.3, rgb("f9f6ee" if is_set else "f3e3ac"), 0.15, 0.4, 28).made_of(material)
            white = white.toasted(ramp(white.radius, 0.85 * radius, radius) * (0.25 + food.toast) * is_set)
            wobble = 1 + 0.07 * noise(white.points * (1, 1, 0), 4.5, at + stage.seed % 97, 2)
            white = white.scaled(wobble, wobble, 1).moved(x, y)
            stage.put(white.moved(z=np.maximum(base, stage.height(white.x, white.y, 1.2))))
        if not food.named("white"):
            size = min(1.85, 0.55 * radius)
            yolk = ball((size, size, 0.6 * size), rgb("f9b020" if is_set else "f6a010"), 16)
            stage.put(yolk.moved(x + 0.2, y, float(stage.height(x, y)) - 0.1).made_of(materials.LIQUID.but(bump=0)))
