"""A mixture put down in one place, and the lumpy mixtures: crumbs, scrambled eggs and minced meat."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.coats import Coat
from engine.recipes.scene.pieces import batch, copies, coverage, is_large, samples, scatter
from engine.recipes.scene.render.mesh import Mesh, blend
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import ball
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop

COOKED_EGG = (0.92, 0.68, 0.17)
POOLS = 0.2
"""The share of a mixture's weight that must be liquid for it to show between the pieces."""


def spoonful(top: Worktop, mass: Blend, area: Area, height: float) -> None:
    """A heap of any mixture, on whatever is there."""
    if mass.consistency == "crumbs":
        crumbs(top, mass, area)
        return
    wet = mass.free_liquid
    foods = [food.cut("sliced") if is_large(food) else food for food in mass.pieces]
    if not foods:
        masses.mound(top, mass, area, min(height, 0.4) if mass.consistency in masses.RUNNY else height)
        return
    if wet > POOLS:
        masses.mound(top, mass, area, height)
    elif height > 0.8:
        masses.mound(top, filler(mass), area.scaled(0.75), 0.6 * height)
    coat = Coat.clinging(mass, mass.solids) if mass.melted else None
    cover = min(2.6 * (1 - wet) ** 1.3, 2.5 * sum(coverage(food, area) for food in foods))
    scatter(top, foods, area, cover, coat, 0.45, min(1, 0.55 + area.radius / 12), least=cover)


def filler(mass: Blend) -> Blend:
    """A plain mass in the colour of the main pieces. It stands in for those at the bottom of a heap."""
    main = max(mass.pieces, key=lambda food: coverage(food, Area(5, 5)))
    colour = samples(main, count=1)[0].colour.mean(0)
    return replace(mass, colour=0.9 * colour**1.35, consistency="crumbs", doneness="", specks=())


def lumps(top: Worktop, mass: Blend, size: float) -> list[Mesh]:
    """Mostly small, with a few large ones."""
    made = []
    for at, jitter in enumerate(top.random("lumps").random(7)):
        radius = size * (0.35 + 0.022 * at**2 + 0.2 * jitter)
        lump = ball(radius * np.array([1.25, 1, 0.8]), mass.colour, 8 if size > 0.4 else 4)
        lump = lump.roughened(0.15 * size, 1.1 * size, at)
        made.append(lump.toasted(mass.toast * (0.25 + 0.7 * ramp(lump.z, -0.3 * size, size))))
    return made


def crumbs(top: Worktop, mass: Blend, area: Area | None = None) -> None:
    """Crumble, granola or scrambled eggs. Without an ``area``, they fill the vessel."""
    grams = mass.mass + mass.solids
    if mass.name == "scrambled eggs":
        _curds(top, mass, area or (top.heap_area(grams) if top.vessel.is_flat else top.area.scaled(0.92)))
        return
    size = 0.45 if mass.grams_of("fat", "oil", "syrup") > 0.2 * mass.mass else 0.3
    material = materials.CRUMB_COATING.but(mottle=0.06, glow=0.75, bump=0.4)
    if mass.mass < mass.solids and mass.pieces:
        tones = np.average([food.flesh for food in mass.pieces], 0, [food.item.grams for food in mass.pieces])
        mass = replace(mass, colour=blend(tones, mass.colour, 0.2), doneness="")  # Their own colours have browned.
        size = 0.3
    mass = replace(mass, colour=mass.colour ** (1, 1.18, 1.1))  # The shade between crumbs would turn yellow to khaki.
    if area is None:
        area = masses.spread(top, replace(mass, colour=mass.colour**1.1, consistency="crumbs"), grams)[0]
    meshes = [lump.made_of(mass.seasoned(material)) for lump in lumps(top, mass, size)]
    count = int((0.62 if size > 0.4 else 0.3) * area.size / size**2)
    foods = [food for food in mass.pieces if food.food.group != "bread" and not is_large(food)]
    share = min(1.2, 1.5 * mass.solids / grams) / max(len(foods), 1)
    pieces = (batch(top, food, area, min(share, coverage(food, area))) for food in foods)
    top.pile(copies(top, f"crumbs {area.x}", meshes, count, area, 1.2), *pieces)
    top.tops = [area.scaled(0.9)]


def _curds(top: Worktop, mass: Blend, area: Area) -> None:
    material = mass.seasoned(materials.CREAM.but(gloss=0.66, bump=0.17, scale=0.4, mottle=0.04))
    meshes = []
    for at, size in enumerate((0.6, 0.8, 1.0, 1.1, 1.3, 1.5)):
        curd = ball(size * np.array([1.5, 0.85, 0.5]), blend(mass.colour, COOKED_EGG, 0.75), 14)
        curd = curd.moved(y=0.22 * curd.x**2 / size).roughened(0.13 * size, 0.95 * size, at, 3)
        meshes.append(
            curd.painted((0.93, 0.86, 0.62), 0.5 * ramp(noise(curd.points, 1.2, at), 0.4, 1.8)).made_of(material)
        )
    top.pile(replace(copies(top, f"curds {area.x}", meshes, int(0.62 * area.size), area, 0.7, 0.56), sink=0.5))
    scatter(top, [food for food in mass.pieces if not is_large(food)], area.scaled(0.9), 0.4, sink=0.5)
    top.tops = [area.scaled(0.85)]


def meat_colour(mass: Blend) -> Array:
    """Of minced meat, or whatever else there is most of, lightened by what binds it."""
    main = max(mass.pieces, key=lambda food: (food.is_meat, food.item.grams), default=None)
    return mass.colour if main is None else blend(main.flesh, mass.colour, min(0.5 * mass.mass / main.item.grams, 0.3))


def meat_mixture(top: Worktop, mass: Blend) -> None:
    bound = replace(mass, colour=meat_colour(mass), consistency="rough")
    area, _ = masses.spread(top, bound, mass.mass + mass.solids)
    material = masses.material_of(bound).but(mottle=0.14)
    meshes = [lump.shaded(1 + 0.12 * noise(lump.points, 0.6)).made_of(material) for lump in lumps(top, bound, 0.6)]
    top.pile(replace(copies(top, "mince", meshes, int(1.2 * area.size), area, 1), sink=0.55))
    flecks = [food for food in mass.pieces if food.food.shape != "mince" and not is_large(food)]
    scatter(top, flecks, area, 0.16, sink=0.5, scale=0.7)
    top.tops = [area.scaled(0.9)]
