"""Shapes that many dishes share, and the ways to set several of them out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.recipes.scene import materials
from engine.recipes.scene.render.mesh import Mesh, blend, join
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import ROUND, Profile, ball, lathe, puck, resampled, smoothed
from engine.recipes.scene.stage import Area
from engine.recipes.scene.vessels import WARES
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.lexicon.vessels import MIXING_BOWLS, PLATES

type Thing = Sequence[Mesh]
"""Built about the origin, standing on z = 0."""

VARIANTS = 3
"""How many different cookies, say, are built. The rest are turned copies."""


def bench(top: Worktop, number: int = 0) -> Worktop:
    """An empty flat place on which to build one thing."""
    return Worktop(top.setting, WARES["counter"], top.look, top.seed + 101 * number)


def seed_of(top: Worktop) -> float:
    return top.random("dish").random() * 99


def turned_on_lathe(profile: Profile, colour: ArrayLike, rows: int = 44, sides: int = 96) -> Mesh:
    """A smooth round solid, with even rows, from a few (radius, height) corners that start at the top."""
    return lathe(resampled(smoothed(profile, 3), rows), colour, sides)


def slab(area: Area, height: float, colour: ArrayLike, bevel: float = 0.4, dome: float = 0.0, rings: int = 56) -> Mesh:
    """A puck over an area. A small one gets fewer vertices, as several are often drawn."""
    rings = min(rings, round(11 * area.half_y))
    sides = 4 * max(rings, 50 if area.half_x > 5 else 30)
    return puck(area.half_y, height, colour, bevel, dome, rings, sides, area.squareness, area.half_x - area.half_y)


def uneven(mesh: Mesh, amount: float, size: float, seed: float) -> Mesh:
    """With an outline that wanders by about the share ``amount``."""
    wobble = 1 + amount * noise(mesh.points * (1, 1, 0), size, seed, 2)
    return mesh.scaled(wobble, wobble, 1)


def normals(mesh: Mesh) -> Array:
    """[N, 3], pointing out of a solid or up from a sheet."""
    a, b, c = mesh.points[mesh.faces.T]
    across = np.repeat(np.cross(b - a, c - a), 3, 0)
    summed = np.stack([np.bincount(mesh.faces.ravel(), axis, len(mesh.points)) for axis in across.T], -1)
    outwards = np.sign((summed * (mesh.points - mesh.points.mean(0) + (0, 0, 1))).sum())
    return outwards * summed / (np.linalg.norm(summed, axis=1, keepdims=True) + 1e-12)


def swollen(mesh: Mesh, amount: ArrayLike) -> Mesh:
    return mesh.at(mesh.points + normals(mesh) * np.asarray(amount)[..., None])


def mottled(mesh: Mesh, colour: ArrayLike, share: float, size: float, seed: float) -> Mesh:
    """With blots of a colour over about ``share`` of it."""
    edge = 2.1 - 3.6 * share**0.75
    return replace(mesh, colour=blend(mesh.colour, colour, ramp(noise(mesh.points, size, seed), edge, edge + 0.3)))


def stand(top: Worktop, thing: Thing, x: float, y: float, z: float, scale: float = 1.0, yaw: float = 0.0) -> None:
    top.put(*(mesh.scaled(scale).turned(yaw).moved(x, y, z) for mesh in thing))


def frame(top: Worktop, elevation: float, share: float = 0.8) -> None:
    """Lower the camera, and come close enough that ``share`` of the food's place is sure to be seen."""
    width = max((float(np.abs(mesh.x).max()) for mesh in top.meshes), default=0)
    fills_tray = top.vessel.squareness > 3 and width > 0.88 * top.area.half_x
    if len(top.vessel.cups) == 1 and top.vessel.is_flat and not fills_tray:
        radius = share * top.area.radius
        top.elevation, top.close_up = elevation, Area(radius, radius, x=top.area.x, y=top.area.y)


def floor_of(top: Worktop) -> tuple[Area, float]:
    """Where things can stand in this vessel, and at what height."""
    level = top.level(top.area.scaled(0.7))
    if top.vessel.is_flat or top.area.x:
        return top.area, level
    if top.vessel.area().radius < 0.8 * top.vessel.radius:  # A bowl is narrow at the bottom.
        level = max(level, top.vessel.floor + 0.3 * top.vessel.depth)
    return top.vessel.area(max(level, top.vessel.floor + 0.8)).inset(0.3), level


def set_out(
    top: Worktop, make: Callable[[Worktop], Thing], count: int, radius: float, spin: float = np.pi, snug: float = 0.94
) -> None:
    """Things side by side, each scaled so that ``radius`` takes the share ``snug`` of the room that there is for it."""
    area, level = floor_of(top)
    if len(top.vessel.cups) > 1:
        count, level = 1, max(level, top.vessel.floor + 0.4 * top.vessel.depth)
        area = top.vessel.area(level + 1)
    elif (
        (top.setting.is_last or (top.setting.vessel == "rack" and count < 8))
        and top.vessel.is_flat
        and top.vessel.longer
        and count > 2
    ):
        # A round cluster fills a square picture better than rows do.
        area, count = replace(area, half_x=1.08 * area.radius, squareness=ROUND), 7 if count > 4 else count
        frame(top, 48)
    things = [make(bench(top, number)) for number in range(min(count, VARIANTS))]
    centres, room = area.places(count)
    is_bedded, random = bool(top.meshes), top.random("set out")
    scale = min(snug * room / radius, 1.1 if is_bedded and count > 1 else 1.5)
    centres += random.normal(0, 0.04 * room, centres.shape) * (count > 1)
    levels = [top.level(Area(1, 1, x=x, y=y)) - 0.5 if is_bedded else level for x, y in centres]
    for number, ((x, y), z) in enumerate(zip(centres, levels, strict=True)):
        thing, yaw = things[number % len(things)], random.uniform(-spin, spin)
        stand(top, thing, x, y, max(z, top.vessel.floor), scale * random.uniform(0.96, 1.03), yaw)
    top.tops = [area.scaled(0.8)]


def pile_up(top: Worktop, make: Callable[[Worktop], Thing], radius: float, count: int = 6, lean: float = 0.15) -> None:
    """A ring of things that lean on each other, with more on top."""
    area, level = floor_of(top)
    area = replace(area, half_x=min(area.half_x, 1.15 * area.half_y))
    things = [make(bench(top, number)) for number in range(VARIANTS)]
    random, half_gap = top.random("pile up"), np.sin(np.pi / count) * (1 + lean)
    room = (1.04 if lean else 1.0) * np.sqrt(area.half_x * area.half_y) * half_gap / (1 + half_gap)
    scale = room / radius
    height = scale * float(np.quantile(things[0][0].z, 0.9))
    for number in range(count):
        turn = 2 * np.pi * number / count + 0.3
        thing = [mesh.turned(random.uniform(0, 6)).turned(roll=lean) for mesh in things[number % VARIANTS]]
        x, y = np.cos(turn) * (1.04 * area.half_x - room), np.sin(turn) * (1.04 * area.half_y - room)
        stand(top, thing, area.x + x, area.y + y, level + 0.8 * lean * room, scale, turn)
    upper = [(0.0, 0.0)] if count < 7 else [(0.0, 1.1), (-1.0, -0.55), (1.0, -0.55)]
    if count >= 7:
        stand(top, things[0], area.x, area.y, level, scale)
    for number, (x, y) in enumerate(upper):
        thing = [mesh.turned(number + 1.0).turned(roll=0.5 * lean) for mesh in things[number]]
        rest = level + (0.85 * height + 1.3 * lean * room if lean else 0.62 * height)
        stand(top, thing, area.x + x * room, area.y + y * room, rest, scale)
    top.tops = [area.scaled(0.72)]
    frame(top, 54 if lean else 46, 0.7)


def _stack_in_jar(top: Worktop, thing: Thing, radius: float) -> None:
    scale, random = 0.85 * top.area.radius / radius, top.random("jar")
    for z in np.arange(top.vessel.floor, top.vessel.rim - 1.5, 1.05 * scale * float(thing[0].z.max())):
        x, y = random.normal(0, 0.2, 2)
        stand(top, thing, x, y, z, scale, random.uniform(0, 6))


def leave_crumbs(top: Worktop, colour: Array) -> None:
    """A few lie about anything baked that has been served."""
    if top.vessel.is_flat and top.setting.vessel != "rack" and top.setting.is_last:
        crumb, random = ball(1.0, colour, 4).made_of(materials.CRUMB), top.random("crumbs")
        clusters = (top.close_up or top.area).scaled(0.9).spots((9,), random, 0.1)
        spots = clusters.repeat(6, 0) + random.normal(0, 0.8, (54, 2))
        sizes = 0.06 + 0.17 * random.random(54) ** 3
        crumbs = [
            crumb.roughened(0.3, 1, x).scaled(size).moved(x, y, top.ground(x, y) + 0.6 * size)
            for (x, y), size in zip(spots, sizes, strict=True)
        ]
        top.meshes.append(join(crumbs))


def serve(top: Worktop, make: Callable[[Worktop], Thing], count: int, radius: float, lean: float = 0.15) -> None:
    """In a pile on a plate, and otherwise side by side."""
    if top.vessel.is_tall:
        _stack_in_jar(top, make(bench(top)), radius)
    elif top.meshes:  # In a sauce, or on a bed of other food.
        set_out(top, make, count if top.vessel.on_heat else min(count, 7), radius, snug=0.9)
    elif top.setting.vessel in (*PLATES, *MIXING_BOWLS) and count > 4:
        pile_up(top, make, radius, 6 if lean else 7, lean)
    else:
        set_out(top, make, count, radius)


def in_row(top: Worktop, things: Sequence[Thing], yaw: float, gap: float = 1.0, largest: float = 1.3) -> None:
    """Things that are long in x, side by side. The row is turned by ``yaw`` and scaled to fit."""
    area, level = floor_of(top)
    length, width = np.ptp(things[0][0].x), np.ptp(things[0][0].y) * gap
    corners = np.array([(length / 2, width * len(things) / 2), (length / 2, -width * len(things) / 2)])
    x, y = (corners @ [[np.cos(yaw), np.sin(yaw)], [-np.sin(yaw), np.cos(yaw)]]).T
    scale = min((1.2 if top.vessel.is_flat else 1.08) / area.reach(x + area.x, y + area.y).max(), largest)
    scale = min(scale, 1.0 / area.reach(x + area.x, y + area.y).max() * 1.06) if area.squareness > 3 else scale
    for number, thing in enumerate(things):
        along = (number - (len(things) - 1) / 2) * width * scale
        stand(top, thing, area.x - along * np.sin(yaw), area.y + along * np.cos(yaw), level, scale, yaw)
    top.tops = [area.scaled(0.72)]


def is_in_tin(top: Worktop) -> bool:
    return not top.vessel.is_flat and top.setting.vessel != "serving bowl"


def tin_area(top: Worktop) -> Area:
    """The inside of the vessel at its rim. Build in this area, then call ``fit_in``."""
    return top.vessel.area(top.vessel.rim).inset(0.08)


def fit_in(top: Worktop, thing: Thing, lift: float = 0.0) -> None:
    """Put a straight-sided thing in the vessel, narrowed where the vessel narrows."""
    vessel = top.vessel
    heights = np.linspace(vessel.floor + 0.3, vessel.rim, 10)
    radii = [vessel.radius_at(height) for height in heights]
    for mesh in thing:
        raised = mesh.moved(z=vessel.floor + lift)
        radius = np.interp(raised.z, heights, radii)
        top.put(raised.scaled((radius + vessel.longer) / (vessel.radius + vessel.longer), radius / vessel.radius, 1))
