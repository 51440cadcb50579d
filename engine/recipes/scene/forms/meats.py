"""Whole cuts of meat and fish. Each lies along x."""

import numpy as np

from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import Random, noise, ramp
from engine.recipes.scene.solids import ball, puck, rod, sheet, tube

BONE, FAT, CRISP_FAT = rgb("ead9bd"), rgb("f2dfd0"), rgb("d9a55c")


def _marbled(cut: Mesh, food: Portion, seed: float, strength: float) -> Mesh:
    seams = ramp(np.abs(noise(cut.turned(0.6).points, (7, 2.4, 4), seed, 3)), 0.16, 0)
    return cut.painted(FAT, strength * seams * (1 - food.cooked)).toasted(0.25 * food.toast * seams)


def breast(food: Portion, random: Random) -> Mesh:
    length, seed = min(food.size, 15), random.random() * 99
    is_thigh = food.food.shape == "thigh"
    shares = [0.3, 0.35, 0.27, 0.17] if is_thigh else [0.27, 0.31, 0.22, 0.08]
    flatness = 0.24 if food.form == "flattened" else 0.45
    cut = rod(
        length, [share * length for share in shares], food.flesh, 0.16, 64, 56, flatness, 4 if is_thigh else 2.8, 2.3
    )
    cut = cut.roughened((0.022 if is_thigh else 0.014) * length, 0.36 * length, seed)
    crease = ramp(np.abs(cut.y - 0.12 * cut.x - 0.9 + 0.35 * noise(cut.points, 5, seed)), 0.45, 0)
    fat = ramp(noise(cut.points, 3.5, seed + 1, 2) + 3 * np.abs(cut.y) / length, 1.6, 2.3) * (1 - food.cooked)
    cut = cut.painted(FAT, 0.75 * fat).shaded(1 - 0.15 * crease)
    return _marbled(cut.moved(z=-0.3 * crease), food, seed, 0.4).turned(0.7).grained(2.2).turned(-0.7)


def steak(food: Portion, random: Random) -> Mesh:
    half, seed = min(food.size, 16) * 0.31, random.random() * 99
    cut = puck(half, 2.2, food.flesh, 0.7, 0.15, 36, 110, 2.4, 0.55 * half)
    rind = ramp(cut.y + 0.22 * noise(cut.points, 2, seed) + 0.035 * cut.x**2, 0.74 * half, 0.84 * half)
    cut = _marbled(cut, food, seed, 0.6).painted(blend(FAT, CRISP_FAT, food.cooked), rind * (1 - 0.4 * food.cooked))
    cut = cut.scaled(1, 1 - 0.2 * cut.x / half / 1.5, 1).moved(y=0.025 * cut.x**2)
    if food.food.shape == "chop":
        cut = join([cut, rod(1.9 * half, [0.75, 0.5, 0.55], BONE, 0.2, 20).moved(0.85 * half, -0.62 * half, 1.5)])
    return cut.roughened(0.1, 2.6, seed).grained(1, 2.5)


def fillet(food: Portion, random: Random) -> Mesh:
    half, seed = min(food.size, 14) / 2, random.random() * 99
    cut = puck(0.42 * half, 0.3 * half, food.flesh, 0.08 * half, 0.05 * half, 44, 190, 5, 0.58 * half)
    flakes = ramp(
        np.cos((cut.x + 0.75 * np.abs(cut.y - 0.3) + 0.5 * cut.z + 0.12 * noise(cut.points, 2, seed)) * 6), 0.55, 1
    )
    cut = cut.painted(rgb("fae3d2"), flakes * (0.6 - 0.3 * food.cooked)).moved(z=-0.08 * flakes * food.cooked)
    cut = cut.toasted(-0.3 * food.toast * flakes).painted(rgb("77716c"), ramp(cut.z, 0.3, 0.1))
    return cut.scaled(1, 1 - 0.12 * cut.x / half, 1 - 0.22 * cut.x / half).roughened(0.08, 3, seed)


def drumstick(food: Portion, random: Random) -> Mesh:
    length = min(food.size, 12)
    leg = rod(length, [share * length for share in (0.2, 0.25, 0.17, 0.07, 0.06)], food.skin, 0.06, 36, 26, 0.85, 3)
    knuckles = [ball(0.06 * length, blend(BONE, food.skin, 0.5), 6).moved(0.47 * length, y) for y in (-0.3, 0.55)]
    return join([leg.roughened(0.1, 1.8, random.random() * 99), *knuckles])


def wing(food: Portion, random: Random) -> Mesh:
    if random.random() < 0.5:
        return _joint(food, random, [1.6, 1.9, 1.0, 0.6, 0.8], 0.85)
    return _joint(food, random, [1.1, 1.9, 1.8, 1.0], 0.55)


def _joint(food: Portion, random: Random, radii: list[float], flatness: float) -> Mesh:
    return rod(7.5, radii, food.skin, 0.15, 24, 18, flatness, 3.5).roughened(0.12, 1.5, random.random() * 99)


def bird(food: Portion, random: Random) -> Mesh:
    trunk = ball((9, 6.4, 5.2), food.skin, 44, 2.2)
    trunk = trunk.scaled(1, 1 - 0.017 * trunk.x, 1 - 0.015 * trunk.x).moved(
        z=-0.4 * ramp(np.abs(trunk.y), 1.3, 0) * (trunk.z > 0)
    )
    leg = drumstick(food, random).turned(-0.5, -0.3).moved(6.2, 4.2, 1.6)
    thigh = ball((4.2, 2.3, 3), food.skin, 16).turned(0.1, -0.4).moved(1.6, 5.7, -0.8)
    tip = rod(7, [1.5, 1.7, 0.7], food.skin, -0.5, 18, 14, blunt=3).turned(0.2, -0.3).moved(-4.8, 6.4, -0.6)
    side = join([leg, thigh, tip])
    return join([trunk, side, side.scaled(1, -1, 1)]).roughened(0.09, 2.4, random.random() * 99)


def ribs(food: Portion, random: Random) -> Mesh:
    rack = puck(5, 2.2, food.flesh, 0.9, 0.8, 36, 180, 5, 6)
    rack = rack.moved(z=0.13 * rack.z * np.cos(2.6 * rack.x))
    bones = [rod(11.6, [0.42], BONE, detail=8).turned(np.pi / 2).moved(at * 2.42, 0, 0.9) for at in range(-4, 5)]
    return join([_marbled(rack, food, 1, 0.5), *bones]).roughened(0.1, 2, random.random() * 99)


def roast(food: Portion, random: Random) -> Mesh:
    is_slim, seed = food.named("tenderloin", "fillet"), random.random() * 99
    joint = rod(
        17,
        [2.8, 3.1, 2.2] if is_slim else [4.8, 5.6, 4.6],
        food.flesh,
        0.05,
        80,
        72,
        0.45 if food.named("brisket", "flank", "chuck") else 0.66,
        5,
        2.7,
    )
    tied = 1 - 0.03 * ramp(np.cos(1.9 * joint.x), 0.75, 1)
    return _marbled(joint.scaled(1, tied, tied), food, seed, 0.6).roughened(0.2, 3.2, seed).grained(3)


def rasher(food: Portion, random: Random) -> Mesh:
    phase = random.random() * 9
    strip = sheet(lambda u, v: (7 * u, 1.45 * v, 0.3), food.skin, 50, 14)
    streaks = ramp(np.sin(3.6 * strip.y + 0.8 * noise(strip.points, (6, 2, 2), phase) + phase), 0, 0.7)
    strip = strip.painted(blend(FAT, CRISP_FAT, food.cooked), 0.85 * streaks)
    return strip.moved(
        y=0.14 * np.sin(1.3 * strip.x + phase), z=(0.06 + 0.2 * food.cooked) * np.sin(2.1 * strip.x + strip.y + phase)
    )


def sausage(food: Portion, random: Random) -> Mesh:
    return rod(min(food.size, 13), [1.4], food.skin, random.uniform(0.08, 0.25), 40, 20, blunt=9)


def meatball(food: Portion, random: Random) -> Mesh:
    return ball(min(food.size, 4.4) / 2, food.flesh, 16).roughened(0.085, 0.9, random.random() * 99)


def mince(food: Portion, random: Random) -> Mesh:
    if not food.cooked:
        strands = [
            rod(random.uniform(1.6, 2.6), [0.25], food.flesh, 0.3, 9, 6).moved(y=0.36 * at) for at in range(-2, 3)
        ]
        clump = join(strands).roughened(0.1, 0.6, random.random() * 99, 1)
        return clump.painted(FAT, 0.55 * ramp(noise(clump.points, 0.45, random.random() * 99), 0.2, 1.5))
    nuggets = [
        ball(random.uniform(0.24, 0.44), food.flesh**0.88 * random.uniform(0.8, 1.3), 4).moved(
            *random.normal(0, 0.21, 3)
        )
        for _ in range(4)
    ]
    return join(nuggets).roughened(0.085, 0.45, random.random() * 99, 1).scaled(random.uniform(0.7, 1.35))


def fish(food: Portion, random: Random) -> Mesh:
    whole = rod(21, [1.2, 3.4, 3.6, 2.2, 0.7, 0.9, 2.9], food.skin, 0.04, 70, 30, 0.42, 14)
    whole = whole.shaded(
        1 - 0.55 * ramp(whole.y, -0.5, 2.5) - 0.4 * ramp(np.abs(whole.x + 5.5 + 0.15 * whole.y**2), 0.3, 0)
    )
    eye = ball((0.36, 0.36, 0.2), rgb("1c1a18"), 5).moved(-8.3, 0.6, 0.95)
    return join([whole.scaled(1, 1, 1 - 0.8 * ramp(whole.x, 7, 10)), eye])


def shrimp(food: Portion, random: Random) -> Mesh:
    along = np.linspace(0, 1, 44)
    turn = along * (3.3 + 0.8 * food.cooked + random.normal(0, 0.2))
    path = (1.85 - 0.35 * along[:, None]) * np.stack([np.cos(turn), np.sin(turn), 0 * turn], -1)
    joints = ramp(np.cos(along * 40), 0.3, 1)
    radii = np.interp(along, [0, 0.03, 0.18, 0.55, 0.9, 1], [0, 0.8, 1.05, 0.8, 0.34, 0.2]) * (1 - 0.08 * joints)
    shell = food.flesh ** (1.2, 1.35, 1.6)
    curl = tube(path, radii, shell, 14, 0.72)
    back = ramp(curl.radius, 1.2, 2.6) * 0.85 + 0.55 * np.repeat(joints, 14)
    curl = curl.painted(rgb("fae9da"), 0.9 * (1 - np.minimum(back, 1))).painted(
        shell**1.3, np.repeat(ramp(along, 0.8, 0.92), 14)
    )
    fin = ball((0.85, 0.33, 0.09), shell**1.5, 5).moved(0.7)
    tail = [fin.turned(turn[-1] + np.pi / 2 + spread).moved(*path[-1]) for spread in (-0.4, 0.3)]
    return join([curl, *tail])


def shell(food: Portion, random: Random) -> Mesh:
    half = min(food.size, 7) / 2
    cup = lambda: ball((half, 0.58 * half, 0.12), food.skin, 10)  # noqa: E731
    lower = cup().moved(z=0.16 * cup().x ** 2 / half + 0.5 * cup().y ** 2 / half)
    flesh = ball((0.55 * half, 0.3 * half, 0.4), food.flesh, 7).roughened(0.06, 0.6, random.random() * 99).moved(z=0.4)
    return join([lower, flesh, lower.moved(y=0.5 * half).turned(roll=0.9).moved(y=0.5 * half)])


def scallop(food: Portion, random: Random) -> Mesh:
    return puck(2.1, 1.9, food.flesh, 0.5, 0.1, 10, 30).roughened(0.07, 1.3, random.random() * 99).grained(1, 1, 4)


def carved(food: Portion, random: Random) -> Mesh:
    """A cooked cut, in slices that lean on each other."""
    is_joint, is_red = food.food.shape in ("roast", "long") and not food.named("brisket"), food.flesh[0] < 0.25
    width, height = (3.6, 3.0) if is_joint else (4.0, 1.7)
    inside = rgb("c2645a") if is_red else blend(food.flesh, rgb("f3e6d2"), 0.85)
    slices = []
    for at, along in enumerate(np.linspace(-1, 1, 8)):
        one = puck(height, 1.15, food.flesh, 0.22, rings=12, sides=56, squareness=2.7, longer=width - height)
        depth = ramp(
            (np.abs(one.x / width) ** 2.7 + np.abs(one.y / height) ** 2.7) ** (1 / 2.7), 0.97, 0.55 if is_red else 0.8
        )
        one = one.painted(inside, depth).toasted((0.25 + 0.8 * food.toast) * (0.4 if is_red else 1) * (1 - 3 * depth))
        one = one.scaled(1 - 0.28 * along**2, 1 - 0.15 * along**2, 1).roughened(0.08, 1.8, at + random.random())
        slices.append(
            one.turned(np.pi / 2).turned(0.08 * along, -0.75).moved(6.6 * along, 0.7 * along**2, 0.6 * height)
        )
    return join(slices).grained(1, 1.6)
