"""Pasta and bread, as they are bought."""

import numpy as np

from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join
from engine.recipes.scene.render.noise import Array, Random, noise, ramp
from engine.recipes.scene.solids import ball, lathe, puck, rod, sheet, tube


def strands(food: Portion, random: Random) -> Mesh:
    """A few noodles that curl side by side."""
    is_flat = food.food.shape == "ribbon"
    half = 0.46 if is_flat else 0.2 if food.named("udon") else 0.135
    along = np.linspace(-1, 1, 30)
    curl, wave, phase = random.uniform(1.0, 2.6), random.uniform(0.2, 0.9), random.random() * 6
    noodles = []
    for at in range(2 if is_flat else 4):
        heading = curl * along + wave * np.sin(3 * along + phase) + random.normal(0, 0.09) * along**3
        path = np.stack([np.cos(heading), np.sin(heading), 0 * along], -1).cumsum(0) * 0.45
        path += (2.15 * half * at) * np.stack([-np.sin(heading), np.cos(heading), 0 * along], -1)
        path[:, 2] = 0.13 * np.sin(4 * along + phase + at) - 0.75 * along**6
        noodles.append(tube(path, half, food.flesh * random.uniform(0.93, 1.05), 6, 0.2 if is_flat else 1))
    bundle = join(noodles)
    return bundle.moved(-bundle.x.mean(), -bundle.y.mean())


def short_tube(food: Portion, random: Random) -> Mesh:
    """Penne, or when short, macaroni."""
    is_elbow = food.size < 2.8
    half, radius = (1.25, 0.38) if is_elbow else (min(food.size, 5) / 2, 0.68 if food.named("rigatoni") else 0.54)
    wall = [
        (0.62 * radius, 0.5 * half),
        (0.68 * radius, half),
        *((radius, half * z) for z in (1, 0.9, 0.5, 0, -0.5, -0.9, -1)),
    ]
    piece = lathe([*wall, (0.68 * radius, -half), (0.62 * radius, -0.5 * half)], food.flesh, 8 if is_elbow else 20)
    if is_elbow:
        piece = piece.turned(pitch=np.pi / 2)
        turn = piece.x / half * 1.15
        return piece.at(np.stack([(1 + piece.y) * np.sin(turn), (1 + piece.y) * np.cos(turn) - 0.7, piece.z], -1))
    ridges = np.cos(10 * piece.angle)
    piece = piece.scaled(1 + 0.05 * ridges, 1 + 0.05 * ridges, 1).shaded(1 + 0.07 * ridges).turned(pitch=np.pi / 2)
    return piece.moved(x=0.8 * piece.y * (not food.named("rigatoni"))).turned(roll=random.normal(0, 0.6))


def spiral(food: Portion, random: Random) -> Mesh:
    core = rod(4.6, [0.78], food.flesh, detail=30, sides=10, flatness=0.26, blunt=14)
    turn = 2.3 * core.x
    return core.at(
        np.stack(
            [core.x, core.y * np.cos(turn) - core.z * np.sin(turn), core.y * np.sin(turn) + core.z * np.cos(turn)], -1
        )
    )


def bowtie(food: Portion, random: Random) -> Mesh:
    def surface(u: Array, v: Array) -> tuple:
        return (
            1.9 * u + 0.08 * np.cos(19 * v) * u**3,
            v * (0.35 + 1.05 * np.abs(u) ** 0.8),
            0.26 * np.cos(7 * v) * (1 - 0.8 * np.abs(u)),
        )

    return sheet(surface, food.flesh, 9, 13)


def conch(food: Portion, random: Random) -> Mesh:
    def surface(u: Array, v: Array) -> tuple:
        girth = 0.3 * food.size * (1.001 - u**2) ** 0.6
        return food.size / 2 * u, girth * np.sin(2.4 * v), -girth * np.cos(2.4 * v)

    return sheet(surface, food.flesh, 11, 11).turned(roll=random.normal(0, 1))


def pillow(food: Portion, random: Random) -> Mesh:
    if food.named("tortell"):
        turn = np.linspace(-3.2, 3.2, 18)
        ring = tube(
            np.stack([0.85 * np.cos(turn), 0.85 * np.sin(turn), 0 * turn], -1),
            0.42 + 0.24 * np.cos(turn),
            food.flesh,
            12,
        )
        return ring.moved(z=0.5 * ramp(ring.radius, 1.1, 1.5) * (ring.z > 0)).roughened(0.05, 1.2, random.random() * 99)
    if food.size < 3.5:
        piece = ball((1.3, 0.9, 0.75), food.flesh, 12, 2.8)
        return piece.moved(z=0.05 * np.cos(11 * piece.x)).roughened(0.05, 1.2, random.random() * 99)
    piece = sheet(lambda u, v: (2.4 * u, 2.4 * v, 1.05 * ramp(np.hypot(u, v), 0.78, 0.15)), food.flesh, 25, 25)
    return piece.moved(z=0.06 * np.cos(22 * piece.angle) * (piece.radius > 1.9)).roughened(0.1, 2, random.random() * 99)


def hoop(food: Portion, random: Random) -> Mesh:
    turn = np.linspace(0, 2.1 * np.pi, 20)
    path = 0.4 * food.size * np.stack([np.cos(turn), np.sin(turn), 0 * turn], -1)
    return tube(path, 0.1 * food.size, food.flesh, 8).roughened(0.03 * food.size, food.size, random.random() * 99)


def flat_sheet(food: Portion, random: Random) -> Mesh:
    """A tortilla, a sheet of pastry or pasta, or a slice of ham or cheese."""
    is_round = food.food.shape == "flatbread" or food.is_meat
    half = min(food.size, 19) / 2
    piece = puck(
        half * (1 if is_round else 0.7),
        0.25,
        food.flesh,
        0.1,
        0,
        36,
        110,
        2 if is_round else 14,
        0.3 * half * (not is_round),
    )
    seed = random.random() * 99
    spots = ramp(noise(piece.points, 1.1, seed, 2), 0.8, 2) * (food.food.shape == "flatbread")
    return piece.toasted(spots * (0.5 + 0.6 * food.cooked)).roughened(0.07, 3.5, seed)


def bread_slice(food: Portion, random: Random) -> Mesh:
    piece = puck(4.8, 1.3, food.flesh, 0.2, 0, 24, 96, 4.5)
    crust = ramp((np.abs(piece.x) ** 4.5 + np.abs(piece.y) ** 4.5) ** (1 / 4.5), 4.4, 4.7)
    shoulders = 1 + 0.09 * ramp(piece.y, 1, 2.8) - 0.04 * ramp(np.abs(piece.y - 1), 1, 0)
    piece = piece.painted(food.skin, crust).scaled(shoulders, 1 + 0.1 * (piece.y > 0) * (1 - (piece.x / 4.8) ** 2), 1)
    return piece.roughened(0.06, 2, random.random() * 99)


def bun(food: Portion, random: Random) -> Mesh:
    """Or a loaf, or a biscuit."""
    radius, height, longer = {"bun": (4.6, 3.0, 0), "loaf": (4, 3.6, 6), "biscuit": (min(food.size, 6) / 2, 0.6, 0)}[
        food.food.shape
    ]
    piece = puck(radius, height, food.skin, height / 2, 0.45 * height, longer=longer)
    return piece.painted(blend(food.flesh, food.skin, 0.3), ramp(piece.z, 0.6 * height, 0.2 * height)).roughened(
        0.05, 3, random.random() * 99
    )
