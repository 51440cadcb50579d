"""The meshes of a vessel: its body in the sheet's colours, and fittings such as handles."""

from collections.abc import Callable

import numpy as np

from engine.recipes.scene import materials, table
from engine.recipes.scene.look import COOKWARE, Look
from engine.recipes.scene.render.mesh import Material, Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp, random_for
from engine.recipes.scene.solids import ball, lathe, outline, puck, resampled, rod, sheet, smoothed, tube
from engine.recipes.scene.vessels import Ware

SIDES = 144
CREAM, PORCELAIN, BLACK = "e2d9c6", "e6e4df", "222224"


def _finish(vessel: Ware, look: Look) -> tuple[Array, Array, Array, Material]:
    """The colours of the inside, the rim and the outside, and the material."""
    ware = COOKWARE[look.cookware]
    stoneware = materials.CERAMIC.speckled(rgb("8a7a66"), 0.08, 0.12)
    inside, rim, outside, material = {
        "iron": ("302f30", "3a393a", "2a2a2b", materials.IRON),
        "steel": ("c9cbcd", ware.metal, ware.metal, materials.STEEL),
        "tin": ("a4a3a0", "b4b3b0", "989794", materials.TIN),
        "enamel": (CREAM, ware.enamel, ware.enamel, materials.CERAMIC),
        "crock": ("2b2a2b", "2b2a2b", "2b2a2b", materials.CERAMIC),
        "glaze": (ware.lining, ware.glaze, ware.glaze, stoneware),
        "plate": (PORCELAIN, ware.glaze, ware.glaze, stoneware),
        "porcelain": (PORCELAIN, PORCELAIN, PORCELAIN, materials.CERAMIC),
        "stone": ("8d8b88", "7a7977", "686765", materials.STONE),
        "bamboo": ("d2ae74", "dcbb84", "cba468", materials.WOOD),
        "glass": ("dfe9ea", "dfe9ea", "dfe9ea", materials.GLASS),
        "none": (BLACK, BLACK, BLACK, materials.IRON),
    }[vessel.finish]
    return rgb(inside), rgb(rim), rgb(outside), material


def _swept(vessel: Ware, profile: Array, colour: Array) -> Mesh:
    return lathe(profile, colour, SIDES, vessel.squareness, vessel.longer)


def inner_surface(vessel: Ware) -> Mesh:
    """What food can rest on."""
    profile = [*resampled(vessel.profile, 60), (vessel.radius + vessel.wall + 0.3, vessel.rim)]
    return _swept(vessel, np.array(profile), np.ones(3))


def body(vessel: Ware, look: Look) -> list[Mesh]:
    if vessel.finish == "none":
        return []
    inside, rim, outside, material = _finish(vessel, look)
    inner, half = vessel.profile, vessel.wall / 2
    turn = np.linspace(np.pi, -0.5, 9)[1:]
    lip = inner[-1] + half * np.stack([1 + np.cos(turn), np.sin(turn)], -1)
    outer = np.add(inner, (vessel.wall, -min(vessel.wall, vessel.floor)))[-3:4:-1]
    if vessel.finish == "glass":  # One wall reads more clearly than two.
        shell = _swept(vessel, np.array([*lip, *outer, (outer[-1, 0], outer[-1, 1] - 0.01)]), rim).made_of(material)
        base = vessel.radius_at(vessel.floor + 0.7) + vessel.wall
        foot = puck(base, min(vessel.floor, 1.1), rim, squareness=vessel.squareness).made_of(material)
        return [shell, foot.moved(z=max(vessel.floor - 1.1, 0))]
    profile = np.array([*inner, *lip, *outer, (outer[-1, 0], 0)])
    colours = np.repeat([inside, rim, outside], [len(inner), len(lip), len(outer) + 1], axis=0)
    mesh = _swept(vessel, profile, colours).made_of(material)
    # Brushed metal and bamboo have their grain round the vessel.
    return [mesh.grained(12, 12, 0.6) if vessel.finish in ("steel", "bamboo") else mesh]


def fittings(vessel: Ware, look: Look) -> list[Mesh]:
    return [mesh for name in vessel.fittings for mesh in _FITTINGS[name](vessel, look)]


def _as_outside(mesh: Mesh, vessel: Ware, look: Look) -> list[Mesh]:
    _, _, outside, material = _finish(vessel, look)
    return [mesh.painted(outside).made_of(material)]


def _handle(vessel: Ware, look: Look) -> list[Mesh]:
    bar = rod(19, [2.3, 1.1, 1.15, 1.45, 1.6], flatness=0.36, detail=40, sides=20, blunt=30, squareness=2.8)
    return _as_outside(
        bar.moved(9.5).turned(pitch=-0.14).moved(vessel.radius, 0, vessel.rim - 0.9).turned(0.72), vessel, look
    )


def _loops(vessel: Ware, look: Look) -> list[Mesh]:
    path = smoothed([(-0.1, -3.8, 0), (2.6, -3.4, 0.3), (2.9, 0, 0.35), (2.6, 3.4, 0.3), (-0.1, 3.8, 0)], 3)
    loop = tube(path, 0.55, sides=12, flatness=0.75).moved(vessel.radius + vessel.longer + 0.2, 0, vessel.rim - 0.9)
    return _as_outside(join([loop, loop.turned(np.pi)]).turned(0 if vessel.longer else 0.55), vessel, look)


def _ear(vessel: Ware, look: Look) -> list[Mesh]:
    size = min(vessel.depth, 11) * 0.36
    path = smoothed([(0.1, 0, 1), (0.9, 0, 1.15), (1.15, 0, 0), (0.6, 0, -0.8), (0, 0, -0.95)], 3) * size
    ear = tube(path, 0.55, sides=14).moved(vessel.radius - 0.1, 0, vessel.rim - 1.45 * size).turned(0.15)
    return _as_outside(ear, vessel, look)


def _grip(vessel: Ware, look: Look) -> list[Mesh]:
    grip = ball((2, 5, 1.4), rgb(BLACK), squareness=5).moved(0, -vessel.radius - 5, vessel.rim - 2)
    return [grip.made_of(materials.PLASTIC)]


def _housing(vessel: Ware, look: Look) -> list[Mesh]:
    out, top = vessel.radius + vessel.wall + 0.5, vessel.rim - 0.7
    wall = np.array([(out - 1, top), (out - 0.1, top), (out, top - 0.2), (out, top - 0.5), (out, 0)])
    shell = _swept(vessel, wall, rgb(COOKWARE[look.cookware].metal)).made_of(materials.STEEL)
    return [shell, *(part.moved(0, -out, top / 2) for part in table.control_panel(min(8, 1.3 * top)))]


def _motor(vessel: Ware, look: Look) -> list[Mesh]:
    radius, height = vessel.radius_at(vessel.floor + 1) + 1.5, vessel.floor - 1.2
    base = puck(radius, height, rgb("d9d9d6"), 1.0, squareness=3).made_of(materials.CERAMIC)
    return [base, *(part.moved(0, -radius, height / 2) for part in table.control_panel(5))]


def _spindle(vessel: Ware, look: Look) -> list[Mesh]:
    return [puck(1.3, 0.85 * vessel.depth, rgb("d8d8d6"), 0.5).moved(z=vessel.floor).made_of(materials.PLASTIC)]


def _funnel(vessel: Ware, look: Look) -> list[Mesh]:
    top = vessel.rim + 0.8
    return _as_outside(lathe(smoothed([(1.3, 0.5), (1.3, top), (1.8, top), (2.6, 0.5)])), vessel, look)


def _pestle(vessel: Ware, look: Look) -> list[Mesh]:
    pestle = rod(14, [2, 1.6, 1.1, 1.2], detail=24, sides=20).moved(6).turned(0.6, -0.85).moved(1.8, 1.2, 3.2)
    return _as_outside(pestle, vessel, look)


def _threads(vessel: Ware, look: Look) -> list[Mesh]:
    turn = np.linspace(0, 4.4 * np.pi, 120)
    path = np.stack([np.cos(turn), np.sin(turn), 0 * turn], -1) * (vessel.radius + 0.3)
    return _as_outside(tube(path, 0.13).moved(z=np.repeat(vessel.rim - 0.4 - 0.08 * turn, 10)), vessel, look)


def _holes(vessel: Ware, look: Look) -> list[Mesh]:
    rings = resampled(vessel.profile, 16)[4:-2]
    hole = ball(0.2, rgb("3a3a3c"), 3)
    ring = join([hole.moved(radius, 0, height).turned(0.08 * at) for at, (radius, height) in enumerate(rings)])
    return [join([ring.turned(turn) for turn in np.arange(40) * np.pi / 20]).made_of(materials.PAPER)]


def _bars(vessel: Ware, gap: float, radius: float, height: float, across: bool = False, flatness: float = 1) -> Mesh:
    area = vessel.area(vessel.rim)
    length, width = (area.half_y, area.half_x) if across else (area.half_x, area.half_y)
    offsets = np.arange(-(width // gap), width // gap + 1) * gap
    halves = length * np.maximum(1 - np.abs(offsets / width) ** area.squareness, 1e-4) ** (1 / area.squareness)
    bars = [
        tube([(-half, y, height), (half, y, height)], radius, flatness=flatness)
        for y, half in zip(offsets, halves, strict=True)
    ]
    return join(bars).turned(across * np.pi / 2)


def _hoop(vessel: Ware, radius: float, height: float) -> Mesh:
    ring = outline(SIDES, vessel.squareness) * (vessel.radius + vessel.longer, vessel.radius)
    return tube(np.column_stack([[*ring, *ring[:2]], np.full(SIDES + 2, height)]), radius)


def _slots(vessel: Ware, look: Look) -> list[Mesh]:
    return [
        _bars(vessel, 1.9, 0.2, vessel.floor, flatness=0.1).scaled(0.9, 0.9, 1).painted(0.25 * _finish(vessel, look)[0])
    ]


def _studs(vessel: Ware, look: Look) -> list[Mesh]:
    stud = ball((0.6, 0.6, 0.55), detail=6, squareness=5)
    cells = [(x, y) for x in np.arange(-8.1, 9, 1.8) for y in np.arange(-8.1, 9, 1.8) if np.hypot(x, y) < 8.9]
    return _as_outside(join([stud.moved(x, y, vessel.floor) for x, y in cells]), vessel, look)


def _wires(vessel: Ware, look: Look) -> list[Mesh]:
    top = vessel.floor
    wires = [
        _bars(vessel, 1.35, 0.075, top - 0.08),
        _bars(vessel, 1.35, 0.075, top - 0.2, True),
        _hoop(vessel, 0.2, top - 0.15),
    ]
    return [join(wires).painted(rgb("3b3b3e")).made_of(materials.PLASTIC)]


def _grate(vessel: Ware, look: Look) -> list[Mesh]:
    out, top, random = vessel.radius + 0.3, vessel.floor, random_for("coals")
    kettle = lathe(
        [(0, 0.2), (out - 2, 0.2), (out, 2), (out, top + 0.5), (out + 0.6, top + 0.6), (out + 0.6, 0)],
        rgb(BLACK),
        SIDES,
    )
    spots = vessel.area().inset(2.5).spots((70,), random)
    coals = join([ball((1.7, 1.4, 0.9), detail=6, squareness=3).turned(x * y).moved(x, y, 1) for x, y in spots])
    coals = coals.painted(blend(rgb("38363a"), (3.2, 0.5, 0.04), ramp(noise(coals.points, 2.5) - coals.z, -0.9, 0.6)))
    bars = join([_bars(vessel, 1.7, 0.3, top - 0.3), _hoop(vessel, 0.3, top - 0.3)]).painted(rgb("454547"))
    return [kettle.made_of(materials.CERAMIC), coals.made_of(materials.STONE), bars.made_of(materials.IRON)]


def _board(vessel: Ware, look: Look) -> list[Mesh]:
    return [
        table.wooden(
            puck(vessel.radius, vessel.floor, bevel=0.35, rings=56, sides=280, squareness=12, longer=vessel.longer)
        )
    ]


def _parchment(vessel: Ware, look: Look) -> list[Mesh]:
    area = vessel.area().inset(0.75)
    paper = sheet(lambda u, v: (area.half_x * u, area.half_y * v, vessel.floor + 0.03), rgb("dfd0b4"), 90, 70)
    creases = np.abs(noise(paper.points, 9, 3, 2))
    return [paper.moved(z=0.045 * creases).turned(0.012).made_of(materials.PAPER)]


def _tray(vessel: Ware, look: Look) -> list[Mesh]:
    half_x, half_y = np.max(vessel.cups, 0) + vessel.radius + 1.5
    top = sheet(lambda u, v: (half_x * u, half_y * v, vessel.rim), rows=190, columns=130)
    solid = np.min([np.hypot(top.x - x, top.y - y) for x, y in vessel.cups], 0) > vessel.radius + 0.03
    ring = outline(SIDES, 40) * (half_x + 0.1, half_y + 0.1)
    edge = tube(np.column_stack([[*ring, *ring[:2]], np.full(SIDES + 2, vessel.rim)]), 0.33)
    return _as_outside(join([top.where(solid), edge]), vessel, look)


def _bag(vessel: Ware, look: Look) -> list[Mesh]:
    half_x, half_y = vessel.radius + vessel.longer + 1.5, vessel.radius + 1.5
    film = sheet(
        lambda u, v: (half_x * u, half_y * v, 0.3 + 5.5 * ((1 - u**4) * (1 - v**4)) ** 0.8), rgb("e6eef0"), 70, 70
    )
    film = film.moved(z=0.2 * np.abs(noise(film.points, (7, 3, 5), 1, 2))).made_of(materials.GLASS)
    seal = [tube([(x, -half_y, 0.4), (x, half_y, 0.4)], 0.17, rgb("3f76b8")) for x in (half_x, half_x + 0.6)]
    return [film, join(seal).made_of(materials.PLASTIC)]


def _beside(utensil: Callable[[Look], list[Mesh]]) -> Callable[[Ware, Look], list[Mesh]]:
    return lambda vessel, look: [
        part.turned(-1.95).moved(vessel.radius + 3.4, -0.12 * vessel.radius, 0.05) for part in utensil(look)
    ]


_FITTINGS: dict[str, Callable[[Ware, Look], list[Mesh]]] = {
    "handle": _handle,
    "loops": _loops,
    "ear": _ear,
    "grip": _grip,
    "housing": _housing,
    "motor": _motor,
    "spindle": _spindle,
    "funnel": _funnel,
    "pestle": _pestle,
    "threads": _threads,
    "holes": _holes,
    "slots": _slots,
    "studs": _studs,
    "wires": _wires,
    "grate": _grate,
    "board": _board,
    "parchment": _parchment,
    "tray": _tray,
    "bag": _bag,
    "fork": _beside(table.fork),
    "spoon": _beside(table.spoon),
}
