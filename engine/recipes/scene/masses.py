"""Foods with no shape of their own: pools, mounds, layers, drizzles and dustings."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import OPAQUE, Blend
from engine.recipes.scene.pieces import copies
from engine.recipes.scene.render.mesh import Material, Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import ball, lathe, sheet, tube
from engine.recipes.scene.stage import Area, Batch, Stage
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.lexicon.vessels import MIXING_BOWLS

_MATERIALS = {
    "liquid": materials.LIQUID,
    "batter": materials.CREAM.but(gloss=0.86, bump=0.022),
    "sauce": materials.SAUCE,
    "soft": materials.CREAM.but(gloss=0.55, bump=0.13, scale=0.45, mottle=0.03),
    "whipped": materials.CREAM,
    "rough": materials.DOUGH.but(gloss=0.5, bump=0.2, scale=0.5, mottle=0.06),
    "dough": materials.DOUGH,
    "crumbs": materials.CRUMB_COATING.but(mottle=0.06),
    "powder": materials.POWDER,
}
RUNNY = ("liquid", "batter", "sauce")


def material_of(mass: Blend) -> Material:
    is_sugar = mass.consistency == "powder" and all(item.food and item.food.shape == "crystal" for item in mass.melted)
    return mass.seasoned(materials.CRYSTALS if is_sugar else _MATERIALS[mass.consistency])


def patch(area: Area, colour: Array, cell: float = 0.16) -> Mesh:
    """A flat, even mesh over an area, at z = 0."""

    def surface(u: Array, v: Array) -> tuple:
        norm = (np.abs(u) ** area.squareness + np.abs(v) ** area.squareness) ** (1 / area.squareness) + 1e-9
        share = np.maximum(np.abs(u), np.abs(v)) / norm
        return area.x + area.half_x * u * share, area.y + area.half_y * v * share, 0

    rows, columns = (2 * int(np.clip(half / cell, 14, 80)) for half in (area.half_x, area.half_y))
    return sheet(surface, colour, rows, columns)


def relief(mesh: Mesh, consistency: str, area: Area, seed: float) -> Array:
    """The marks that stirring leaves on a surface, as a height at each vertex."""
    at = (mesh.points - (area.x, area.y, 0)) * (1, 1, 0)
    out, turn = np.hypot(at[:, 0], at[:, 1]), np.arctan2(at[:, 1], at[:, 0])
    size, wander = min(1.0, 0.35 + area.radius / 11), noise(at, 6, seed)
    # Turning each point by its distance from the centre drags the noise into the curves that a spoon leaves.
    dragged = np.stack([0.9 * out / size, 1.1 * np.cos(turn + 0.3 * out), 1.1 * np.sin(turn + 0.3 * out)], -1)
    strokes = noise(dragged + 0.55 * wander[:, None], (2.6, 1.3, 1.3), seed + 1) * ramp(out, 0, 2)
    ridges = 1 - np.sqrt(strokes**2 + 0.02)
    match consistency:
        case "liquid":
            return 0.02 * wander + 0.012 * strokes + 0.022 * np.sin(2.6 * out + 1.1 * wander) * (1 + 0.5 * strokes)
        case "batter":
            return 0.15 * strokes + 0.2 * ridges + 0.05 * wander
        case "sauce":
            return 0.06 * strokes + 0.05 * noise(at, 1.5, seed, 3)
        case "whipped":
            return size * (0.72 * ridges + 0.25 * strokes + 0.12 * wander + 0.05 * noise(dragged, (0.45, 2, 2), seed))
        case "soft":
            return size * (
                0.55 * ridges
                + 0.2 * strokes
                + 0.15 * noise(at, 2.6, seed, 3)
                + 0.04 * noise(dragged, (0.45, 2, 2), seed)
            )
        case "powder":
            return size * (0.3 * noise(at, 5, seed, 3) + 0.22 * ridges + 0.14 * ramp(noise(at, 0.8, seed), 1, 2))
    return size * (0.55 * np.abs(noise(at, 3.6, seed)) + 0.24 * np.abs(noise(at, 1.4, seed + 1, 2)) - 0.55)


def surface(stage: Stage, mass: Blend, area: Area, consistency: str | None = None) -> Mesh:
    """The top of a mass about z = 0, with its colour, marks and bubbles. It looks stirred anew when it changes."""
    seed = stage.random(mass.name, [(item.name, item.entity.form) for item in mass.melted]).random() * 99
    mesh = patch(area, mass.colour).made_of(material_of(mass))
    mesh = mesh.moved(z=relief(mesh, consistency or mass.consistency, area, seed))
    if mass.consistency not in (
        "liquid",
        "sauce",
    ):  # Hollows are deeper in colour, which shows the relief of pale food.
        hollow = np.clip((mesh.z.mean() - mesh.z) / (mesh.z.std() + 0.03), -1.2, 2.5)
        mesh = replace(mesh, colour=mesh.colour ** (1 + hollow[:, None] * (0.03, 0.1, 0.11)))
    if mass.consistency in RUNNY:
        rim = (
            2.2 * bool(mass.doneness) * ramp(area.reach(mesh.x, mesh.y), 0.86, 1)
        )  # It reduces where it meets the pan.
        depth = 0.09 if mass.consistency == "sauce" or mass.pieces else 0.025
        mesh = replace(mesh, colour=mesh.colour ** (1 + depth * (noise(mesh.points, 2.2, seed, 3) + rim))[:, None])
    if (
        mass.toast
        and mass.consistency not in ("liquid", "powder")
        and mass.grams_of("flour", "egg", "cheese", "dairy", "vegetable")
    ):
        edge = ramp(area.reach(mesh.x, mesh.y), 0.7, 1)
        mesh = mesh.toasted(mass.toast * (0.25 + 0.7 * edge + 0.5 * ramp(mesh.z, 0, 0.4)))
    return mesh


def pool(top: Worktop, mass: Blend, level: float) -> Area:
    """Fill the vessel to a level. Returns the surface's area."""
    vessel, is_runny = top.vessel, mass.consistency in RUNNY
    area = vessel.area(level)
    if vessel.finish in ("iron", "crock") and 0.12 < mass.murk < 1.2:  # Over black, a clear stock or syrup looks grey.
        mass = replace(mass, colour=mass.colour ** (1, 1.25, 1.7) * (1, 0.92, 0.7), murk=1.2)
    spill = 0.1 if vessel.finish == "glass" else 0
    mesh = surface(
        top, mass, vessel.area(min(level + (0.25 if is_runny else 0.9) * (not spill), vessel.rim)).inset(-0.08)
    )
    reach = area.reach(mesh.x, mesh.y)
    dome = 0 if is_runny else min(0.2 * area.radius, 1.6) * (1 - np.minimum(reach, 1.1) ** 2)
    meniscus = 0.14 * is_runny * np.clip(1 - (1 - reach) * area.radius / 0.6, 0, 1.2) ** 2
    mesh = mesh.scaled(1, 1, 1 - 0.6 * ramp(reach, 0.85, 1)).moved(z=level + dome + meniscus)
    if not spill:
        mesh = mesh.moved(
            z=np.maximum(top.ground(mesh.x, mesh.y) - 0.12 - mesh.z, 0)
            * (reach < 0.99 + 0.3 * (vessel.radius_at(level + 1) > area.radius + 0.3))
        )
    else:
        heights = np.linspace(level, vessel.floor, 14)
        wall = [(vessel.radius_at(max(at, vessel.floor + 0.2)) + 0.08, at) for at in heights]
        side = lathe([*wall, (0, vessel.floor)], 1.15 * mass.colour**0.95, 72, vessel.squareness)
        mesh = join([mesh, side])
    is_opaque = not is_runny or (spill and mass.murk > 2)
    top.put(mesh if is_opaque else mesh.made_of(mesh.material.but(murk=max(mass.murk, 0.05) * (0.45 if spill else 1))))
    return area


def _smear(top: Worktop, mass: Blend, level: float) -> None:
    """What stirring leaves on the wall, above the mass."""
    vessel = top.vessel
    heights = np.linspace(level - 0.4, min(level + 2.6, vessel.rim - 0.3), 26)
    wall = [(vessel.radius_at(at), at) for at in heights]
    film = lathe(wall, mass.colour, 220, vessel.squareness, vessel.longer)
    strokes = noise(film.points, (7, 7, 0.7), top.random("smear", len(mass.melted)).random() * 99, 3)
    thick = ramp(level + 0.35 + 0.55 * strokes + 0.45 * noise(film.points, 9, 3) - film.z, 0, 0.7)
    inwards = 1 - (0.14 * thick - 0.03) / film.radius
    material = material_of(mass)
    top.meshes.append(film.scaled(inwards, inwards, 1).where(thick > 0).made_of(material.but(murk=8, bump=0.06)))


def spread(top: Worktop, mass: Blend, grams: float) -> tuple[Area, float]:
    """Put so much of a mass in the vessel, as a pool, a puddle or a mound. Returns its area and its level."""
    vessel, is_runny = top.vessel, mass.consistency in RUNNY
    is_little = (
        grams < (260 if mass.grams_of("oil") > 0.9 * grams else 70)
        and vessel.area().size > 200
        and len(vessel.cups) == 1
        and vessel.finish != "glass"
    )
    if not (vessel.is_flat or is_little):
        level = top.fill_level(grams * (1.6 if mass.consistency in ("whipped", "powder") else 1))
        is_stirred = top.setting.vessel in (*MIXING_BOWLS, "saucepan") and not top.is_served
        if is_stirred and mass.consistency in ("batter", "soft", "whipped", "sauce") and len(mass.melted) > 1:
            _smear(top, mass, level)
        return pool(top, mass, level), level
    area = top.area.scaled(0.86 if is_runny or vessel.is_flat else 0.55) if is_little else top.heap_area(grams)
    if is_runny:
        height = 0.14 if mass.consistency == "liquid" else 0.5
    elif area.squareness > 3 and not is_little:
        height = 1.2
    else:
        area = area.scaled(0.85)
        height = (0.25 if mass.consistency == "powder" else 0.42) * area.radius
    mound(top, mass, area, height, 0.06 if area.squareness < 3 else 0.025)
    return area.scaled(0.92), top.level(area)


def bubbles(top: Worktop, mass: Blend, area: Area, count: int, size: float) -> None:
    random = top.random("bubbles", mass.doneness, len(mass.melted))
    clusters = area.inset(0.5).spots((max(count // 6, 1),), random, 0.25 if size > 0.2 else 0.06)
    spots = clusters[random.integers(len(clusters), size=count)] + random.normal(0, 2.2 * size, (count, 2))
    spots = spots[area.inset(size).reach(*spots.T) < 1]
    dome = ball((1, 1, 0.7), mass.colour**0.85, 6)
    radii = size * (0.3 + random.random(len(spots)) ** 3)
    heights = top.height(*spots.T)
    if len(spots):
        foam = join(
            [dome.scaled(radius).moved(x, y, z) for (x, y), z, radius in zip(spots, heights, radii, strict=True)]
        )
        material = materials.GLASS if mass.murk < 0.6 else materials.LIQUID.but(bump=0, murk=mass.murk)
        top.meshes.append(foam.made_of(material))


def oil_drops(stage: Stage, mass: Blend, area: Area) -> None:
    drop = ball((1, 1, 0.12), blend(mass.colour, rgb("e8941c"), 0.55) * (1, 1, 0.4), 5).made_of(
        materials.LIQUID.but(bump=0)
    )
    drops = copies(
        stage,
        "oil",
        [drop.scaled(size) for size in (0.08, 0.1, 0.12, 0.16, 0.22, 0.36)],
        int(0.5 * area.size),
        area,
        0,
        0.35,
    )
    _set_down(stage, drops, 0.0)


def _set_down(stage: Stage, tiny: Batch, lift: float) -> None:
    """Much quicker than a pile, for things that are too small to rest on each other."""
    x, y = np.repeat(tiny.spots[:, 0], len(tiny.mesh.points) // len(tiny.spots), 0).T
    stage.meshes.append(tiny.mesh.moved(x, y, stage.height(x, y) + lift))


def ragged(mesh: Mesh, area: Area, amount: float, seed: float) -> Mesh:
    """Give a patch an uneven outline."""
    wobble = 1 + amount * noise(mesh.points * (1, 1, 0), 1.1 * area.radius, seed, 2)
    return mesh.moved(-area.x, -area.y).scaled(wobble, wobble, 1).moved(area.x, area.y)


def mound(stage: Stage, mass: Blend, area: Area, height: float, uneven: float = 0.06) -> None:
    """A heap, a dollop or a puddle, on whatever is there. A low one over a wide area is a layer."""
    mesh = surface(stage, mass, area)
    reach = np.minimum(area.reach(mesh.x, mesh.y), 1)
    if mass.consistency in ("powder", "crumbs"):
        shape = ramp(reach, 1.05, -0.25) * 1.15
    else:
        shape = np.sqrt(1 - reach ** max(2.2, 0.9 * area.radius / height))
    mesh = mesh.scaled(1, 1, np.minimum(2.5 * shape, 1) * min(1.35, 1.1 * height)).moved(z=height * shape)
    mesh = ragged(mesh, area, uneven, stage.random(mass.name, area.x).random() * 99)
    under = stage.height(mesh.x, mesh.y, 1.4) * ramp(reach, 1, 0.85) + stage.height(mesh.x, mesh.y, 0.4) * ramp(
        reach, 0.85, 1
    )
    mesh = mesh.moved(z=under - 0.03)
    stage.put(
        mesh.made_of(mesh.material.but(murk=1.5 * mass.murk))
        if mass.consistency == "liquid" and mass.murk < OPAQUE / 2
        else mesh
    )
    if mass.consistency == "powder":
        dusting(stage, mass.colour, area.scaled(1.22), 0.05, crowding=0.35)


def dusting(stage: Stage, colour: Array, area: Area, cover: float, crowding: float = 0.6) -> None:
    """Fine grains, which hide about the share ``cover`` of an area."""
    speck = ball(0.065, colour, 2).made_of(materials.POWDER)
    grains = copies(stage, f"dust {colour} {area}", [speck], int(cover * area.size / 0.011), area, 0, crowding)
    _set_down(stage, grains, 0.03)


def drizzle(stage: Stage, mass: Blend, area: Area, width: float = 0.2, swirl: bool = False) -> None:
    """A zigzag line, or on a soup a swirl."""
    random = stage.random("drizzle", mass.name, area.x, area.y)
    along = np.linspace(-0.92, 0.92, 360)
    sweeps = np.clip(area.radius * 0.6, 2.6, 4.2)
    across = np.sin(np.pi * sweeps * along + random.random() * 6) * np.sqrt(1 - along**2)
    yaw = random.uniform(0.3, 0.9)
    x, y = along * np.cos(yaw) - across * np.sin(yaw), along * np.sin(yaw) + across * np.cos(yaw)
    if swirl:
        x, y = (0.42 + 0.32 * along) * np.stack([np.cos(8 * along + yaw), np.sin(8 * along + yaw)])
    path = np.stack([area.x + area.half_x * x, area.y + area.half_y * y, 0 * x], -1)
    path[:, :2] += 0.04 * area.radius * np.stack([noise(path, 4, yaw), noise(path, 4, 2)], -1)
    path[:, 2] = stage.height(path[:, 0], path[:, 1], 0.5) + 0.05
    radius = width * np.maximum(1 + 0.42 * noise(path, 2.5, 3), 0.25) * ramp(np.abs(along), 0.92, 0.88)
    line = tube(path, radius, mass.colour, 8, 0.25 if swirl else 0.6).made_of(
        materials.LIQUID.but(murk=0 if mass.murk > 3 else 2 + 2 * mass.murk)
    )
    stage.put(line)


def melted_cheese(stage: Stage, colour: Array, area: Area, toast: float, cover: float = 1.0) -> None:
    """Below full ``cover``, it lies in pools and lets the sauce show."""
    seed = stage.random("cheese", area.x, area.y).random() * 99
    mesh = patch(area, colour, 0.13)
    edge = ramp(area.reach(mesh.x, mesh.y), 0.8, 1.02)
    thick = ramp(noise(mesh.points, 2.4, seed, 3) + 3.2 * cover - 1.5 - 4.3 * edge, -0.6, 0.9)
    blisters = ramp(noise(mesh.points, 0.95, seed + 1, 2) + 0.55 * noise(mesh.points, 4, seed), 0.1, 2.6)
    under = stage.height(mesh.x, mesh.y, 0.6) * thick + (stage.height(mesh.x, mesh.y) - 0.15) * (1 - thick)
    mesh = mesh.moved(z=under + thick * (0.13 + 0.12 * blisters))
    mesh = mesh.painted(colour ** (1, 1.45, 2.6), 0.75 * ramp(noise(mesh.points, 1.7, seed + 2, 2), -0.6, 1.8))
    mesh = mesh.toasted(toast * (0.06 + 1.6 * blisters + 0.5 * (1 - thick)))
    stage.put(mesh.where(thick > 0.01).made_of(materials.CREAM.but(gloss=0.78, bump=0.12, scale=0.4, mottle=0.04)))
