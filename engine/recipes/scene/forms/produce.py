"""Whole fruit and vegetables, and small things such as beans, nuts and grains."""

import numpy as np

from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import Random, noise, ramp, random_for
from engine.recipes.scene.solids import ball, box, lathe, puck, rod, smoothed

STEM = rgb("5d7a34")
# The radii along a food that lies on its side, as shares of its length, and how far it bends.
_GIRTHS = {
    "long": ([0.1, 0.11, 0.1], 0.1),
    "tapered": ([0.1, 0.085, 0.055, 0.015], 0.04),
    "curved": ([0.03, 0.1, 0.1, 0.095, 0.03], 0.42),
    "pear": ([0.3, 0.34, 0.2, 0.13], 0.03),
    "chilli": ([0.1, 0.11, 0.08, 0.01], 0.3),
    "clove": ([0.2, 0.28, 0.2, 0.03], 0.35),
    "stalk": ([0.045, 0.035, 0.03], 0.05),
    "spear": ([0.034, 0.03, 0.022, 0.036, 0.012], 0.05),
    "pod": ([0.02, 0.05, 0.05, 0.05, 0.015], 0.15),
    "stick": ([0.06], 0.0),
    "bean": ([0.3, 0.27, 0.3], 0.3),
    "nut": ([0.28, 0.31, 0.14], 0.0),
}
_SPRINKLES = ("ec6a9c", "f6d24a", "58b7e0", "7cc860", "f58a3c", "faf6ee")


def elongated(food: Portion, random: Random) -> Mesh:
    shares, bend = _GIRTHS[food.food.shape]
    length, is_small = min(food.size, 16), food.size < 4
    radii = np.array(shares) * length * (2.2 if food.named("sweet potato") else 1)
    colour = food.flesh if food.food.shape == "clove" else food.skin
    bend = 0.8 if food.named("cashew") else bend * random.uniform(0.5, 1.3)
    whole = rod(
        length,
        list(radii),
        colour,
        bend,
        9 if is_small else 26,
        8 if is_small else 14,
        0.85,
        2.4 if radii.max() > 0.2 * length else 8,
    )
    if food.food.shape in ("stalk", "spear"):
        whole = whole.painted(food.flesh, ramp(whole.x, 0, -length / 2)).shaded(
            1 - 0.4 * ramp(whole.x, 0.3 * length, 0.42 * length)
        )
    if food.food.shape == "chilli":
        whole = join(
            [whole, rod(2.2, [0.12, 0.16, 0.5], STEM, 0.3, 7, 6).moved(-length / 2 - 0.7, 0.3 * bend * length)]
        )
    return whole.roughened(
        (0.045 if food.named("walnut", "pecan") else 0.008) * length, 0.25 * length, random.random() * 99
    )


def rounded(food: Portion, random: Random) -> Mesh:
    radius, shape = min(food.size, 13) / 2, food.food.shape
    detail = 4 if radius < 0.4 else 6 if radius < 0.8 else 10 if radius < 2 else 22
    radii = {"oval": (1, 0.72, 0.66), "citrus": (1, 0.82, 0.82), "egg": (1, 0.76, 0.76), "pepper": (0.85, 0.85, 0.95)}
    whole = ball(radius * np.array(radii.get(shape, (1, 1, 0.9))), food.skin, detail)
    if food.named("strawberr"):
        whole = whole.scaled(1.1, 0.85 - 0.16 * whole.x, 0.9 - 0.16 * whole.x)
        return whole.painted(STEM, whole.x < -0.98 * radius)
    if food.named("raspberr", "blackberr"):
        turn, up = 2.4 * np.arange(34), np.linspace(0.95, -0.6, 34)
        centres = (
            0.75
            * radius
            * np.stack([np.cos(turn) * np.sqrt(1 - up**2), np.sin(turn) * np.sqrt(1 - up**2), 1.15 * up], -1)
        )
        return join([ball(0.29 * radius, food.skin, 3).moved(*centre) for centre in centres]).turned(
            pitch=random.random()
        )
    if food.named("raisin", "dried", "date", "prune", "sultana"):
        return whole.scaled(1.2, 0.85, 0.6).roughened(0.13 * radius, 0.6 * radius, random.random() * 99)
    if shape in ("round", "berry", "pepper", "bulb") and radius > 0.6 and food.food.group in ("fruit", "vegetable"):
        dimple = ramp(whole.radius, 0.45 * radius, 0) * (whole.z > 0)
        whole = whole.moved(z=(0.25 if shape == "bulb" else -0.22) * radius * dimple).shaded(1 - 0.5 * dimple**2)
        if radius > 2:
            lobes = 1 + (0.08 if shape == "pepper" else 0.015) * np.cos(4 * whole.angle)
            stem = rod(0.5 * radius, [0.08 * radius], STEM, 0.2, 6, 6).turned(pitch=1.4).moved(z=0.8 * radius)
            whole = join([whole.scaled(lobes, lobes, 1), stem])
    return whole.roughened((0.004 if shape == "egg" else 0.025) * radius, 1.2 * radius, random.random() * 99, 1)


def grain(food: Portion, random: Random) -> Mesh:
    half = max(food.size, 0.3) / 2 * (1.15 + 0.25 * food.cooked * (food.food.group == "grain"))
    colour = food.flesh if food.cooked else food.skin
    if food.named("sprinkles"):
        return rod(0.6, [0.1], rgb(_SPRINKLES[random.integers(len(_SPRINKLES))]), detail=4, sides=5)
    if food.food.shape == "flake":
        return ball((half, 0.7 * half, 0.16 * half), colour, 3).roughened(0.1 * half, half, random.random() * 99, 1)
    if food.food.shape == "grain" and food.size > 0.45:
        return rod(1.8 * half, [0.34 * half], colour, detail=5, sides=5, blunt=3)
    return ball((half, 0.82 * half, 0.55 * half), colour, 3 if half < 0.3 else 5, 3 if food.named("corn") else 2)


def chip(food: Portion, random: Random) -> Mesh:
    if food.size > 2.5:  # A crisp or a corn chip, and not a chocolate one.
        piece = puck(2.8, 0.14, food.skin, rings=5, sides=24)
        corner = 0.62 / np.cos(piece.angle % (2 * np.pi / 3) - np.pi / 3) ** 0.85
        return piece.scaled(corner, corner, 1).roughened(0.2, 3, random.random() * 99, 1)
    drop = smoothed([(0, 0.8), (0.12, 0.62), (0.5, 0.25), (0.62, 0), (0, 0)], 1)
    return lathe(drop * (1.1, 1 - 0.35 * food.cooked), food.skin, 9).turned(pitch=random.normal(0, 0.4))


def mushroom(food: Portion, random: Random) -> Mesh:
    profile = smoothed([(0, 0.5), (0.35, 0.5), (0.55, 0.15), (0.45, 0), (0.17, 0.05), (0.18, -0.35), (0, -0.35)])
    whole = lathe(profile * food.size * 0.9, blend(food.skin, food.flesh, food.cooked), 18)
    return whole.painted(food.flesh, whole.z < 0.1).turned(pitch=random.uniform(0, 1.6))


def cob(food: Portion, random: Random) -> Mesh:
    whole = rod(15, [2.1, 2.3, 2.1, 1.6], food.flesh if food.cooked else food.skin, detail=130, sides=64, blunt=14)
    kernels = (np.abs(np.sin(5.2 * whole.x)) * np.abs(np.sin(8 * np.arctan2(whole.z, whole.y)))) ** 0.4
    return whole.scaled(1, 0.9 + 0.1 * kernels, 0.9 + 0.1 * kernels).shaded(0.72 + 0.3 * kernels)


def block(food: Portion, random: Random) -> Mesh:
    """Butter and the like come as a few pats, and ice or marshmallows as cubes."""
    half = np.array([1.7, 1.4, 0.75]) if food.size > 5 else np.full(3, 0.42 * food.size)
    return box(half, food.skin, 0.16 + 0.3 * food.cooked * food.food.dissolves, 3).roughened(
        0.04, 2, random.random() * 99
    )


def star(food: Portion, random: Random) -> Mesh:
    arm = rod(food.size / 2, [0.15, 0.35, 0.05], food.skin, detail=6, sides=6).moved(food.size / 4)
    return join([arm.turned(at * np.pi / 4) for at in range(8)])


def head(food: Portion, random: Random) -> Mesh:
    whole = ball((6, 6, 5), food.skin, 28)
    veins = ramp(np.abs(noise(whole.points, 4, random_for("veins").random())), 0.3, 0)
    return whole.painted(food.flesh, veins).roughened(0.2, 2, random.random() * 99)


def scoop(food: Portion, random: Random) -> Mesh:
    whole = ball(3.0, food.flesh, 26)
    frill = ramp(np.abs(whole.z + 1.3), 0.9, 0.2)
    return whole.scaled(1 + 0.2 * frill, 1 + 0.2 * frill, 0.9).roughened(0.05 + 0.16 * frill, 0.9, random.random() * 99)
