"""Leaves, sprigs and florets."""

import numpy as np

from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join
from engine.recipes.scene.render.noise import Array, Random, noise, ramp
from engine.recipes.scene.solids import ball, rod, sheet, tube


def blade(length: float, width: float, colour: Array, random: Random, lobes: float = 0.0, rows: int = 15) -> Mesh:
    """A leaf along x, folded at its midrib."""
    fold, arch = random.uniform(-0.35, 0.5), random.uniform(0.05, 0.3)

    def surface(u: Array, v: Array) -> tuple:
        girth = (1.0001 - u**2) ** 0.7 * (1 - 0.25 * u) * (1 - lobes * np.abs(np.sin(5 * u + 0.4)))
        y = v * girth * width / 2
        return u * length / 2, y, fold * np.abs(y) - 0.5 * y**2 / width - arch * u**2 * length / 2

    leaf = sheet(surface, colour, rows, 9 if rows > 9 else 3)
    if rows > 9:
        ribs = ramp(np.cos((leaf.x - 1.1 * np.abs(leaf.y)) * 26 / length), 0.5, 1)
        leaf = leaf.painted(colour**0.62, 0.6 * (np.abs(leaf.y) < 1e-6) + 0.12 * ribs).moved(z=-0.014 * length * ribs)
    return leaf.roughened(0.022 * length, 0.4 * length, random.random() * 99, 1)


def leaf(food: Portion, random: Random) -> Mesh:
    length = min(food.size, 5.8) * (1 - 0.3 * food.cooked)
    is_narrow = food.named("arugula", "bay", "sage", "curry lea")
    colour = blend(food.skin, food.flesh, 0.3 + 0.7 * food.cooked) * random.uniform(0.85, 1.25)
    whole = blade(length, length * (0.4 if is_narrow else 0.64), colour, random, 0.55 * food.named("arugula"), 21)
    return whole.roughened(0.2 * food.cooked * (not food.named("bay")), 1.1, random.random() * 99)


def scrap(food: Portion, random: Random) -> Mesh:
    """A torn or chopped piece of leaf."""
    is_herb = food.food.group == "herb" or food.food.shape == "flake"
    half = 0.17 if food.food.shape == "flake" else 0.26 if food.form == "minced" else 0.36 if is_herb else 1.65
    half *= 1 - 0.25 * food.cooked
    cells, seed = 3 if half < 0.5 else 15, random.random() * 99
    piece = sheet(
        lambda u, v: (1.25 * u * np.sqrt(1 - v * v / 3), 0.85 * v * np.sqrt(1 - u * u / 3), 0), food.skin, cells, cells
    )
    piece = piece.painted(food.flesh, max(food.cooked, random.random() ** 2) + 0.25 * noise(piece.points, 2, seed))
    if half > 0.5:
        piece = piece.painted(food.flesh**0.7, 0.7 * ramp(np.abs(piece.y - 0.2), 0.2, 0)).shaded(
            1 + 0.16 * np.cos(9 * (piece.x - np.abs(piece.y - 0.2)))
        )
        piece = piece.moved(z=0.15 * np.sin(7 * piece.x + seed) * piece.y**2 + random.normal(0, 0.3) * piece.y**2)
    return piece.roughened(0.14 if half > 0.5 else 0.25, 1.1, seed).scaled(half)


def sprig(food: Portion, random: Random) -> Mesh:
    length = min(food.size, 9)
    has_needles, is_tiny = (
        food.named("rosemary", "dill", "tarragon", "fennel"),
        food.named("thyme", "oregano", "marjoram"),
    )
    count, size, width = (30, 1.9, 0.3) if has_needles else (26, 0.8, 0.42) if is_tiny else (7, 2.3, 1.9)
    parts = [rod(length, [0.09, 0.05], food.skin * (1.3, 1, 0.8), detail=8, sides=5)]
    for at in range(count):
        one = blade(
            size, width, food.skin * random.uniform(0.8, 1.4), random, 0.4 * (count < 9), 11 if count < 9 else 5
        )
        turn = (-1) ** at * random.uniform(0.4, 1.0)
        along = (at / count - 0.4) * length * (0.9 if count > 9 else 0.6) + (count < 9) * 0.2 * length
        parts.append(one.moved(size / 2).turned(turn, -random.uniform(0, 0.5)).moved(along, 0, 0.1))
    whole = join(parts)
    return whole.moved(y=random.normal(0, 0.03) * whole.x**2)


def floret(food: Portion, random: Random) -> Mesh:
    stalk = blend(food.flesh, food.flesh**0.55, 0.6 * food.cooked)
    parts = [tube([(0, 0, -2.3), (0, 0, -2.3), (0.05, 0, -1.2), (0, 0, -0.2)], [0, 0.42, 0.45, 1.1], stalk, 8)]
    for at in range(9):
        out = 0.42 * np.sqrt(at)
        bud = ball(random.uniform(0.62, 0.85), food.skin * random.uniform(0.85, 1.2), 6)
        bud = bud.painted(stalk, 0.7 * ramp(bud.z, -0.1, -0.7))
        parts.append(bud.moved(out * np.cos(2.4 * at), out * np.sin(2.4 * at), 0.6 - 0.45 * out**2))
    return join(parts).roughened(0.05, 0.4, random.random() * 99, 1).turned(pitch=random.uniform(0.5, 1.5))
