"""The table, the linen on it, and the utensils."""

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.look import COOKWARE, Look
from engine.recipes.scene.render.camera import Camera
from engine.recipes.scene.render.mesh import Material, Mesh, blend, grid, join, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.solids import ball, box, resampled, rod, sheet, smoothed, tube

BEECH = ("c08e58", "e0b985")
_WOODS = {"oak": ("a8886a", "c8ad8c"), "walnut": ("54392a", "80593d")}
_PLANK_WIDTH = 15.0


def wooden(mesh: Mesh, tones: tuple[str, str] = BEECH) -> Mesh:
    """With the grain along x."""
    figure = np.sin(5 * noise(mesh.points, (70, 7, 7), 2) + 1.5 * mesh.y) * 0.45 + noise(mesh.points, (50, 3, 3), 1)
    return (
        mesh.painted(blend(rgb(tones[0]), rgb(tones[1]), ramp(figure, -2.6, 2.2))).grained(22).made_of(materials.WOOD)
    )


def table(look: Look, camera: Camera) -> Mesh:
    """Only as much as the camera sees, with its vertices evenly spread over the picture."""
    top = grid(camera.on_table(*np.meshgrid(np.linspace(-0.02, 1.02, 170), np.linspace(-0.02, 1.02, 260))))
    if look.table in _WOODS:
        plank, within = np.divmod(top.y + 4, _PLANK_WIDTH)
        boards = wooden(top.moved(x=91 * plank, z=13 * plank), _WOODS[look.table]).at(top.points)
        return boards.shaded(1 + 0.05 * np.sin(2.3 * plank) - 0.5 * ramp(np.abs(within - 0.3), 0.25, 0))
    cloud = noise(top.points, 16, 1, 4)
    if look.table == "slate":
        slate = Material(gloss=0.2, bump=0.05, scale=0.9, mottle=0.06, glow=0)
        return top.painted(blend(rgb("3c3f43"), rgb("5a5e63"), ramp(cloud, -2.5, 2.5))).made_of(slate)
    seam = np.abs(noise(top.turned(0.7).points, (34, 15, 15), 4, 5) - 0.3)
    vein = (0.5 * ramp(seam, 0.07, 0) + 0.3 * ramp(seam, 0.45, 0)) * ramp(noise(top.points, 22, 6), -1.6, 1.0)
    stone = top.painted(blend(rgb("c9c9c8"), rgb("dcdcdc"), ramp(cloud, -2.4, 1.2))).painted(rgb("8b8c90"), 0.8 * vein)
    return stone.made_of(Material(gloss=0.3, bump=0, scale=0.7, mottle=0.01, glow=0.1))


def linen(look: Look, reach: float, clear_of: Array) -> Mesh:
    """A rumpled cloth that runs under the vessel's left side. It lies flat within ``clear_of``, the half-widths."""
    half = max(reach, 9.0)
    cloth = sheet(lambda u, v: (2.8 * half * u, 0.62 * half * v, 0), rgb(COOKWARE[look.cookware].linen), 130, 110)
    edge = 0.62 * half - np.abs(cloth.y)
    stripes = ramp(np.abs(np.abs(edge - 2.3) - 0.45), 0.24, 0.12)
    cloth = cloth.painted(rgb("f2efe8"), 0.85 * stripes).shaded(1 - 0.12 * ramp(np.abs(edge - 0.6), 0.15, 0))
    cloth = cloth.shaded(1 + 0.035 * noise(cloth.points, (9, 0.2, 1), 3)).grained(2.5)
    folds = ramp(np.sin(1.25 * cloth.y + 0.16 * cloth.x + 1.5 * noise(cloth.points, (24, 9, 1), 5)), -0.7, 1.1)
    folds = folds * (0.8 + 0.3 * noise(cloth.points, 11, 9)) + 0.1 + 0.05 * noise(cloth.points, (5, 2, 1), 2)
    cloth = (
        cloth.moved(y=0.8 * noise(cloth.points, (18, 9, 1), 7) + 0.004 * cloth.x**2 - 0.6 * folds)
        .turned(-0.95)
        .moved(-0.72 * half, -0.42 * half)
    )
    free = ramp(np.linalg.norm(cloth.points[:, :2] / clear_of, 3, axis=1), 1.0, 1.25)
    return cloth.moved(z=0.1 + 1.05 * np.maximum(folds, 0) * free).made_of(materials.CLOTH)


def wooden_spoon() -> list[Mesh]:
    """Each utensil lies along x, with its working end at the origin."""
    handle = rod(24, [0.5, 0.5, 0.62, 0.75], flatness=0.7, blunt=30).moved(14, 0, 0.25)
    head = ball((3.3, 2.3, 0.45), detail=16)
    return [wooden(join([head.moved(z=0.09 * head.y**2 + 0.04 * head.x**2 - 0.2), handle]))]


def whisk(look: Look) -> list[Mesh]:
    loop = smoothed([(12, 0.3), (7, 1.3), (1.5, 3.3), (-1.8, 1.6), (-1.8, -1.6), (1.5, -3.3), (7, -1.3), (12, -0.3)], 3)
    wire = tube(np.column_stack([loop, np.zeros(len(loop))]), 0.075, rgb(COOKWARE[look.cookware].metal), 6)
    wires = join([wire.turned(roll=turn) for turn in np.linspace(0, np.pi, 5, endpoint=False)])
    return [wires.made_of(materials.STEEL), wooden(rod(12, [0.65, 0.8, 0.95], blunt=20).moved(17.5))]


def knife() -> list[Mesh]:
    blade = sheet(
        lambda u, v: (7.5 * (u + 1), 0.9 + (v - 1) * 1.7 * np.sqrt(1.0001 - ((1 - u) / 2) ** 2.2), 0.3 + 0.1 * v),
        rows=24,
    )
    handle = rod(10.5, [0.8, 0.75, 0.95, 0.85], rgb("2e241e"), flatness=0.65, blunt=24, squareness=3).moved(
        20, 0.1, 0.55
    )
    rivets = [ball((0.22, 0.22, 0.06), detail=4).moved(x, 0.1, 1.1) for x in (17, 20, 23)]
    return [join([blade, *rivets]).painted(rgb("d0d3d6")).made_of(materials.STEEL), handle.made_of(materials.PLASTIC)]


def fork(look: Look) -> list[Mesh]:
    path = resampled(smoothed([(4.5, 0, 0.3), (7, 0, 0.6), (9.5, 0, 1.0), (19, 0, 0.3)]), 30)
    width = np.interp(path[:, 0], [4.5, 6, 7.5, 10, 17.5, 18.7, 19], [1.15, 1.1, 0.36, 0.34, 0.8, 0.6, 0.05])
    tines = [
        rod(5.4, [0.08, 0.17, 0.2], flatness=0.6).turned(pitch=0.08).moved(2.4, y, 0.45)
        for y in (-0.95, -0.32, 0.32, 0.95)
    ]
    return [_cutlery([tube(path, width, flatness=0.22), *tines], look)]


def spoon(look: Look) -> list[Mesh]:
    head = ball((2.9, 1.95, 0.1), detail=14)
    handle = rod(14, [0.3, 0.3, 0.55, 0.8], flatness=0.3, blunt=14).moved(9.3, 0, 0.85)
    return [_cutlery([head.moved(z=0.25 + 0.16 * head.y**2 + 0.07 * head.x**2), handle], look)]


def rolling_pin() -> list[Mesh]:
    grips = [rod(9, [0.9, 1.2, 0.9]).moved(x) for x in (-15, 15)]
    return [wooden(join([rod(23, [2.4], blunt=60, detail=40, sides=28), *grips]).moved(z=2.4))]


def straw(look: Look, length: float) -> list[Mesh]:
    along = np.linspace(0, length, 90)
    paper = tube(np.stack([along, 0 * along, 0 * along], -1), 0.33, rgb("f6f3ec"), 14)
    bands = ramp(np.sin(3.2 * paper.x + np.arctan2(paper.z, paper.y)), -0.2, 0.2)
    return [paper.painted(rgb(COOKWARE[look.cookware].enamel), bands).made_of(materials.PAPER)]


def control_panel(width: float) -> list[Mesh]:
    """It faces the camera, from the origin."""
    dial = ball((0.2 * width, 0.7, 0.2 * width), rgb("d5d7d9"), squareness=2.6).moved(y=-0.3).made_of(materials.STEEL)
    return [box((width / 2, 0.5, 0.3 * width), rgb("1d1e20"), 0.3).made_of(materials.PLASTIC), dial]


def _cutlery(parts: list[Mesh], look: Look) -> Mesh:
    return join(parts).painted(rgb(COOKWARE[look.cookware].metal)).made_of(materials.STEEL)
