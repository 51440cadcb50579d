"""Slices, wedges and halves: the cuts that show what a food is like inside."""

import numpy as np

from engine.recipes.scene.forms import greens
from engine.recipes.scene.forms.cuts import arc, has_skin, strip
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, rgb
from engine.recipes.scene.render.noise import Random, noise, ramp
from engine.recipes.scene.solids import ball, box, lathe, puck, sheet


def _ring(food: Portion, random: Random, radius: float) -> Mesh:
    tone = blend(food.skin, food.flesh, random.random() ** 2 * (food.food.shape == "stalk"))
    tall = min(0.9 * radius, 0.42)
    profile = [(0.55, 0), (0.55, 0.9), (0.65, 1), (0.9, 1), (1, 0.9), (1, 0)]
    colours = np.array([food.flesh, food.flesh, blend(tone, food.flesh, 0.6), tone, tone, tone])
    return lathe(np.array(profile) * (radius, tall), colours, 14).scaled(random.uniform(1, 1.3), 1, 1)


def cut_face(piece: Mesh, food: Portion, radius: float, rim: float = 0.93) -> Mesh:
    """Paint the cross-section of a round food, which is at the top of ``piece``."""
    out, turn = piece.radius / radius, piece.angle
    piece = piece.painted(food.flesh)
    if food.food.shape == "citrus":
        pith = np.maximum(ramp(np.abs(np.sin(4.5 * turn)) * out, 0.1, 0.02), ramp(out, 0.76, 0.84))
        piece = piece.painted(food.skin, 0.35).painted(rgb("fbf5dc"), 0.9 * pith)
    elif food.named("tomato"):
        cells = ramp(np.cos(5 * turn), -0.75, -0.3) * ramp(np.abs(out - 0.52), 0.26, 0.17)
        piece = piece.painted(food.skin * (0.7, 0.9, 0.5), cells).painted(
            rgb("e9b448"), cells * ramp(noise(piece.points, 0.12 * radius), 0.6, 1.1)
        )
    elif food.food.group == "egg":
        piece = piece.painted(rgb("f8f5ec")).painted(rgb("f5b82e"), ramp(out, 0.62, 0.56))
    elif food.is_meat:
        piece = piece.painted(rgb("efcdb4"), 0.6 * ramp(noise(piece.points, 0.3), 0.7, 1.3))
    else:
        core = ramp(np.abs(out - 0.38 - 0.05 * np.cos(3 * turn)), 0.14, 0.03)
        piece = piece.painted(food.flesh**1.6, 0.6 * core)
    shows_skin = has_skin(food) or food.food.shape in ("citrus", "sausage") or food.form == "halved"
    return piece.painted(food.skin, (shows_skin and food.food.group != "egg") * ramp(out, rim - 0.04, rim + 0.03))


def round_slice(food: Portion, random: Random) -> Mesh:
    is_long = food.food.shape in ("long", "tapered", "curved", "sausage", "pear", "cob")
    radius = np.sqrt(food.food.grams / (2.3 * food.size)) if is_long else 0.42 * food.size
    radius = float(np.clip(radius, 0.6, 3.3))
    is_patterned = food.food.shape == "citrus" or food.named("tomato")
    disc = puck(
        radius, min(0.5, 0.3 * radius), bevel=0.08, rings=16 if is_patterned else 7, sides=72 if is_patterned else 22
    )
    return cut_face(disc, food, radius).roughened(0.025 * radius, 1.4 * radius, random.random() * 99, 1)


def wedge(food: Portion, random: Random, span: float = 0.8) -> Mesh:
    """A sector of a round or oval food, lying on one of its cut faces."""
    half = min(food.size, 9) * 0.46
    depth = half * (0.62 if food.food.shape in ("oval", "pear", "tapered") else 0.8)
    along = -np.cos(np.linspace(0, np.pi, 33))
    girth = depth * np.sqrt(1.0001 - along**2)
    out = np.r_[np.linspace(0, 0.94, 12), 1, 1, 1, 1, 0.94, 0]
    turn = span * np.r_[np.ones(12), 0.93, 0.66, 0.33, 0.05, 0, 0]

    def surface(*_: object) -> tuple:
        return along[:, None] * half, girth[:, None] * out * np.cos(turn), girth[:, None] * out * np.sin(turn)

    piece = sheet(surface, food.flesh, len(along), len(out))
    reach = np.tile(out, len(along))
    if food.food.shape == "citrus":
        pith = np.maximum(ramp(reach, 0.74, 0.86), 0.6 * ramp(reach, 0.1, 0))
        piece = piece.painted(food.skin, 0.4).painted(rgb("fbf5dc"), pith).grained(0.5, 3, 3)
    elif food.food.group == "egg":
        piece = piece.painted(rgb("f8f5ec")).painted(rgb("f5b82e"), ramp(np.hypot(piece.x / half, reach), 0.62, 0.52))
    elif food.named("avocado"):
        return (
            piece.painted(rgb("e3dd84"), ramp(reach, 0.8, 0.2))
            .painted(rgb("6f9a34"), ramp(reach, 0.7, 1))
            .moved(y=-depth / 2)
        )
    is_peeled = food.food.group == "egg" or food.named("pineapple", "mango") or food.food.name == "onion"
    piece = piece.painted(food.skin, ramp(reach, 0.94, 1) * (not is_peeled))
    return piece.moved(y=-depth / 2).roughened(0.03, 2, random.random() * 99, 1)


def half(food: Portion, random: Random) -> Mesh:
    """With its cut face up."""
    if food.named("strawberr"):
        return sliced(food, random).scaled(1, 1, 2)
    is_long = food.food.shape in ("long", "tapered", "curved")
    radius = min(food.size, 14) * (0.15 if is_long else 0.36 if food.food.shape in ("oval", "pear", "egg") else 0.47)
    turn = np.linspace(0.1, np.pi / 2, 7)
    rings, sides = (14, 48) if radius > 1.8 else (8, 30)
    profile = [*((out, 0) for out in np.linspace(0, 0.97, rings)), *np.stack([np.cos(turn), -0.85 * np.sin(turn)], -1)]
    piece = cut_face(lathe(np.array(profile) * radius, sides=sides), food, radius, 0.96)
    piece = piece.painted(rgb("f8f5ec") if food.food.group == "egg" else food.skin, piece.z < -0.01)
    if food.food.shape == "head":
        layers = (piece.z > -0.01) * (0.5 + 0.16 * np.cos(12 * np.hypot(piece.x - 0.4 * radius, piece.y) / radius))
        piece = piece.painted(rgb("dfdc8e"), layers)
    if food.size < 5 and random.random() < 0.45 and not food.item.parts and food.food.group != "egg":
        piece = piece.turned(roll=np.pi)
    return piece.scaled(min(food.size, 14) / 2 / radius, 1, 1).roughened(
        0.02 * radius, radius * 1.5, random.random() * 99, 1
    )


def _mushroom_slice(food: Portion, random: Random) -> Mesh:
    piece = puck(1.0, 0.24, food.flesh, 0.06, rings=7, sides=44)
    turn = np.abs(piece.angle)
    reach = np.interp(turn, [0, 1.2, 1.75, 2.1, 2.35, 2.7, 2.85, np.pi], [0.8, 0.95, 1, 0.85, 0.42, 0.75, 0.95, 0.92])
    piece = piece.painted(0.6 * food.skin, ramp(piece.radius, 0.8, 1) * (turn < 2.1))
    piece = piece.painted(rgb("5a4030"), 0.85 * ramp(np.abs(turn - 2.2), 0.35, 0.1) * ramp(piece.radius, 0.35, 0.7))
    return piece.scaled(reach, reach, 1).scaled(random.uniform(1.6, 2.0))


def _slab(food: Portion, random: Random) -> Mesh:
    if not food.is_meat:
        return box((2.3, 1.7, 0.22), food.flesh, 0.08, 3).roughened(0.05, 3, random.random() * 99)
    piece = puck(1.35, 0.6, food.flesh, 0.16, rings=8, sides=36, squareness=2.8, longer=1.7)
    middle = rgb("b96a5c") if food.flesh[0] < 0.25 else blend(food.flesh, rgb("f1e2cb"), 0.75)
    inside = ramp((np.abs(piece.x / 3.05) ** 2.8 + np.abs(piece.y / 1.35) ** 2.8) ** (1 / 2.8), 0.95, 0.6)
    piece = piece.painted(middle, inside * food.cooked).toasted(food.toast * (0.3 - 1.1 * inside))
    return piece.roughened(0.12, 1.8, random.random() * 99).grained(1, 1.8).scaled(0.85)


def sliced(food: Portion, random: Random) -> Mesh:
    match food.food.shape:
        case "bulb":
            return arc(food, random, min(0.36 * food.size, 2.7), 0.19)
        case "stalk" if food.named("celery", "rhubarb", "fennel"):
            return arc(food, random, 1.15, 0.3, 1.1).scaled(1, 1, 0.7)
        case "stalk":
            return _ring(food, random, 1.2 if food.food.grams > 100 else 0.42)
        case "chilli":
            return _ring(food, random, 0.75)
        case "oval" if food.size < 3:
            return _ring(food, random, 0.75)
        case "pepper" | "pod" | "spear":
            return strip(food, random)
        case "mushroom":
            return _mushroom_slice(food, random)
        case "floret":
            return greens.floret(food, random)
        case "nut" | "clove":
            return ball((0.85, 0.5, 0.07), food.flesh, 6)
        case "berry" if food.size > 2.5:
            piece = puck(1.4, 0.4, food.skin, 0.12, rings=8, sides=24)
            piece = piece.painted(food.flesh, ramp(piece.radius, 1.3, 0.9)).painted(
                rgb("f8d8cc"), ramp(piece.radius, 0.8, 0.1)
            )
            return piece.scaled(1.25, 1 - 0.22 * piece.x, 1)
        case "oval" if food.named("pineapple"):
            ring = lathe([(1.1, 0), (1.1, 0.7), (1.3, 0.8), (3.6, 0.8), (3.8, 0.7), (3.8, 0)], food.flesh, 64)
            return ring.shaded(1 + 0.1 * np.cos(16 * ring.angle)).roughened(0.05, 2, random.random() * 99)
        case "long" if food.is_meat:
            return _slab(food, random)
        case "round" | "pear" | "oval" if food.food.group == "fruit" and not food.named("kiwi", "fig"):
            return wedge(food, random, 0.36)
        case "round" | "pear" | "oval" | "long" | "tapered" | "curved" | "sausage" | "citrus" | "egg" | "berry" | "cob":
            return round_slice(food, random)
    return _slab(food, random)
