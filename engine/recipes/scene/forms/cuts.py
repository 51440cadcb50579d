"""One piece of a food that has been cut up. Each lies about the origin, as it would fall."""

import numpy as np

from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import Random, noise, ramp
from engine.recipes.scene.solids import box, hewn, rod, sheet, tube

# Half the side of a piece. They are a little over life size, so that they read at the size of a web page.
_HALF_SIDES = {"minced": 0.19, "diced": 0.52, "chopped": 0.58, "chunks": 1.25}
_KEEPS_ITS_SKIN = ("pepper", "chilli", "stalk", "pod", "spear", "berry", "mushroom", "nut")
_SKIN_ON = (
    "tomato",
    "zucchini",
    "cucumber",
    "eggplant",
    "radish",
    "olive",
    "red onion",
    "pickle",
    "baby potato",
    "red potato",
)


def has_skin(food: Portion) -> bool:
    return (
        food.food.shape in _KEEPS_ITS_SKIN or food.named(*_SKIN_ON) or (food.food.name == "apple" and not food.cooked)
    )


def lump(food: Portion, random: Random) -> Mesh:
    half = (
        0.62
        if food.is_meat or food.food.group == "egg"
        else 0.24
        if food.food.group in ("nut", "bread", "sweet", "spice")
        else 0.4
    )
    radii = half * random.uniform(0.55, 1.3) * np.array([1.2, 1, 0.8])
    return hewn(radii, random, food.flesh, 6, 6).roughened(0.1 * half, 0.8 * half, random.random() * 99)


def _meat_chunk(food: Portion, random: Random) -> Mesh:
    half = {"minced": 0.33, "chunks": 1.15}.get(food.form, 0.8)
    radii = half * random.uniform(0.88, 1.12, 3) * (1.25, 1, 0.8)
    piece = hewn(radii, random, food.flesh, 13 if half > 0.5 else 5, 9).roughened(
        0.05 * half, 0.9 * half, random.random() * 99
    )
    seams = ramp(np.abs(noise(piece.points, 2.5, random.random() * 99)), 0.2, 0)
    return piece.painted(rgb("ecd2c4"), (1 - food.cooked) * 0.5 * seams).grained(1.6)


def _length(food: Portion, random: Random) -> Mesh:
    """A short length of a bean, a spear or a stalk."""
    radius = 0.8 if food.food.grams > 40 else 0.42
    return rod(3.8 if food.form == "chunks" else 2.2, [radius], food.skin, random.normal(0, 0.1), 9, 10, 0.85, 30)


def dice(food: Portion, random: Random) -> Mesh:
    shape, half = food.food.shape, _HALF_SIDES.get(food.form, 0.55)
    if food.is_meat and shape not in ("rasher", "slice", "sausage") and not food.named("pancetta"):
        return _meat_chunk(food, random)
    if shape in ("pod", "spear") or (shape == "stalk" and food.form == "chunks"):
        return _length(food, random)
    half = max(half, 0.85) if food.food.group == "bread" else half
    if food.food.group in ("nut", "sweet", "herb") or food.size < 4 or shape == "rasher":
        half = min(half, 0.36 if food.food.group == "nut" or shape == "clove" else 0.52)
    is_thin = shape in ("bulb", "pepper", "chilli", "stalk", "rasher", "slice", "head") or food.named("dried")
    half *= 1 - 0.18 * food.cooked * (shape == "bulb")
    sides = half * random.uniform(0.78, 1.15, 3) * ((1.15, 0.95, 0.38) if is_thin else (1, 1, 0.88))
    if (
        food.food.group == "nut"
        or (food.named("tomato") and not is_thin)
        or (food.form == "chunks" and not is_thin and shape != "block" and food.food.group != "bread")
    ):
        piece = hewn(0.95 * sides, random, food.flesh, 14 if half > 0.8 else 6, 26 - 12 * food.cooked)
    else:
        piece = box(sides, food.flesh, half * (0.13 + 0.22 * food.cooked), cuts=3 if half > 0.8 else 2 * (half > 0.3))
        uneven = 0.05 if food.form == "diced" or shape == "block" else 0.16
        taper = 1 + random.normal(0, uneven, 2) * piece.points[:, 1::-1] / half
        piece = piece.scaled(taper[:, 0], taper[:, 1], 1 + random.normal(0, uneven) * piece.x / half)
    if has_skin(food) or shape == "rasher":
        piece = piece.turned(roll=0 if is_thin else 1.57 * (random.random() < 0.5))
        side = piece.z / sides[2] if is_thin else piece.y / sides[1]
        piece = piece.painted(food.skin, ramp(side, 0.55, 0.9) * (random.random() < 0.75))
    if shape == "bulb":  # A piece of one curved layer, with its fibres along it.
        piece = (
            piece.scaled(random.uniform(0.75, 1.25), 1, 0.75)
            .moved(z=random.choice([-0.45, 0.45]) * piece.y**2 / half)
            .grained(5, 0.6)
        )
        piece = piece.painted(
            food.flesh**1.7, food.cooked * random.uniform(0, 0.8) * ramp(piece.radius, 0.2 * half, 1.1 * half)
        )
    if food.food.group == "bread":
        piece = piece.painted(food.skin, ramp(piece.y / sides[1], 0.6, 0.95) * (random.random() < 0.6))
    if shape == "rasher":
        piece = piece.painted(
            rgb("e0a868") if food.cooked else rgb("f2dfd0"),
            0.7 * ramp(np.sin(7 * piece.y + 9 * random.random()), 0.2, 0.9),
        )
    return piece.roughened((0.035 + 0.03 * food.cooked) * half, 1.6 * half, random.random() * 99, 1)


def strip(food: Portion, random: Random) -> Mesh:
    if food.food.shape == "bulb":
        return arc(food, random, 2.6, 0.19)
    length = min(food.size, 6.5) * random.uniform(0.8, 1.1)
    if food.is_meat and food.item.grams > 1.3 * (food.item.entity.grams or food.item.grams):  # Breaded, as tenders.
        return rod(8.5, [1.1, 1.4, 0.9], food.flesh, random.normal(0, 0.15), 30, 20, 0.6, 4).roughened(
            0.1, 1.5, random.random() * 99
        )
    if food.is_meat:
        piece = box((0.42 * length, 0.85, 0.3), food.flesh, 0.16, 7)
        piece = piece.painted(food.flesh**0.72, food.cooked * ramp(np.abs(piece.y), 0.85, 0.3) * 0.8)
        piece = piece.scaled(1, 1 + random.normal(0, 0.05) * piece.x - 0.04 * piece.x**2, 1).moved(
            x=random.normal(0, 0.4) * piece.y
        )
        return (
            piece.moved(z=random.normal(0, 0.06) * piece.x**2)
            .roughened(0.07, 1.4, random.random() * 99)
            .grained(0.8, 2)
        )
    is_pepper, is_chip = (
        food.food.shape == "pepper",
        food.named("potato", "fries") or food.food.shape == "block" or food.food.group == "bread",
    )
    half = 0.55 if is_chip else 0.42 if is_pepper else 0.14 if food.food.grams < 25 else 0.25
    length *= 0.6 if half < 0.2 else 1
    bend = random.normal(0.3 * is_pepper, 0.06 + 0.1 * food.cooked * (not is_chip))
    piece = rod(length, [half], food.flesh, bend, 12, 8, 0.65 if is_pepper else 0.9, 24, 5)
    return piece.painted(food.skin, has_skin(food) * ramp(piece.z, -0.1, 0.15))


def shred(food: Portion, random: Random) -> Mesh:
    if food.is_meat or food.food.group == "tofu" or food.named("jackfruit", "mushroom"):
        fibres = [
            rod(
                random.uniform(2.2, 4.2),
                [0.22, 0.42, 0.3, 0.16],
                food.flesh**0.8 * random.uniform(0.8, 1.15),
                random.normal(0, 0.22),
                10,
                7,
                0.7,
            )
            .turned(random.normal(0, 0.14))
            .moved(random.normal(0, 0.4), 0.36 * at, random.normal(0, 0.08))
            for at in (-1, 0, 1)
        ]
        return join(fibres).grained(5, 0.6, 0.6).roughened(0.09, 0.9, random.random() * 99)
    if food.food.group == "sweet":  # Chocolate comes off a grater in thin flakes.
        size = random.uniform(0.12, 0.42)
        flake = sheet(lambda u, v: (1.2 * u, 0.7 * v, 0.5 * v * v), food.flesh**0.88, 4, 4)
        return flake.roughened(0.2, 1.2, random.random() * 99, 1).scaled(size)
    is_fine = food.size < 4.5 or food.named("parmesan", "pecorino", "ginger")
    length, half = (0.9, 0.1) if is_fine else (4.6, 0.2) if food.is_leafy else (2.6, 0.2)
    colour = blend(food.flesh, food.skin, random.random() * (food.is_leafy or food.food.shape == "citrus"))
    piece = rod(
        length * random.uniform(0.7, 1.3), [0.85 * half, half, 0.8 * half], colour, random.normal(0, 0.35), 7, 5, 0.5
    )
    return piece.moved(z=random.normal(0, 0.35) * piece.x**2 / length)


def arc(food: Portion, random: Random, radius: float, half: float, span: float = 1.15) -> Mesh:
    radius *= random.uniform(0.6, 1.15)
    turn = span * np.r_[-1, np.linspace(-0.99, 0.99, 12), 1] * random.uniform(0.85, 1.2)
    path = np.stack([radius * (np.cos(turn) - 0.7), radius * np.sin(turn), 0 * turn], -1)
    piece = tube(path, half * np.r_[0, np.ones(12), 0], food.flesh, 16 if half > 0.25 else 8, 1.3, 9)
    outer = ramp(np.hypot(piece.x + 0.7 * radius, piece.y) - radius, -0.3 * half, 0.7 * half)
    return piece.painted(food.skin, has_skin(food) * outer).roughened(
        0.2 * half + 0.12 * food.cooked, 2.5, random.random() * 99, 1
    )
