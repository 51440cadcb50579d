"""Light each pixel: a large window, the room around it, light that bounces off nearby food, and reflections."""

import numpy as np

from engine.recipes.scene.render.camera import direction
from engine.recipes.scene.render.mesh import Indices
from engine.recipes.scene.render.noise import Array, compiled, inlined
from engine.recipes.scene.render.shadows import STRIDE, WINDOW
from engine.recipes.scene.render.texture import (
    COLOUR,
    GLASS,
    GLOSS,
    GLOW,
    MATERIAL,
    METAL,
    MURK,
    NORMAL,
    PLACE,
    bumped_normal,
    decay,
    step,
)

# Chosen by eye on contact sheets, so that a white plate is just short of clipping.
WINDOW_LIGHT = (1.2, 1.13, 1.04)
ROOM_LIGHT = (0.53, 0.51, 0.495)
BOUNCE = 0.34
WARMTH = (1.08, 0.98, 0.84)
"""The tint of light that has bounced. Grey shadows make pale food look cold."""
WINDOW_GLARE = 17.0
SKYLIGHT, SKYLIGHT_GLARE = direction(116, 42), 7.5
"""Just beside what a level surface mirrors, so that every ripple of a sauce catches it."""
FILL = direction(-70, 30)
"""A white card beside the camera."""


@inlined
def _towards(light: Array, x: float, y: float, z: float) -> float:
    return light[0] * x + light[1] * y + light[2] * z


@inlined
def _smoothed(seen: Array, ids: Indices, nearness: Array, row: int, column: int, tolerance: float) -> tuple:
    """The visibility of the window and the room, averaged over the neighbours at about the same depth."""
    window, room, total = 0.7e-4, 0.7e-4, 1e-4
    top, left = row // STRIDE, column // STRIDE
    for r in range(max(top - 1, 0), min(top + 2, seen.shape[0])):
        for c in range(max(left - 1, 0), min(left + 2, seen.shape[1])):
            if ids[r * STRIDE, c * STRIDE] >= 0:
                apart = (nearness[r * STRIDE, c * STRIDE] - nearness[row, column]) / tolerance
                weight = 1 / (1 + (apart * apart) ** 2)
                window, room, total = window + weight * seen[r, c, 0], room + weight * seen[r, c, 1], total + weight
    return window / total, room / total


@inlined
def _reflected(x: float, y: float, z: float, gloss: float, window: float, room: float) -> float:
    """The brightness that a mirror would show in this direction, blurred for a duller surface."""
    blur = 0.012 + 0.05 * (1 - gloss) + 0.75 * (1 - gloss) ** 2
    glare = step(_towards(WINDOW, x, y, z), 0.95 - blur, 0.965 + 0.5 * blur) ** 2 * WINDOW_GLARE / (1 + 14 * blur)
    card = step(_towards(FILL, x, y, z), 0.88 - blur, 0.92 + blur) * 1.3 * gloss
    sheen = (
        step(_towards(SKYLIGHT, x, y, z), 0.955 - 1.3 * blur, 0.985 + 0.3 * blur) ** 2
        * SKYLIGHT_GLARE
        / (1 + 16 * blur)
    )
    return glare * window + sheen * room * room + (card + 0.1 + 0.3 * step(z, -0.1, 0.7)) * room


@compiled
def light(
    picture: Array,
    pixels: Array,
    ids: Indices,
    nearness: Array,
    behind: Array,
    seen: Array,
    nearby: Array,
    materials: Array,
    eye: Array,
    pixel_width: float,
) -> None:
    """Light one layer into ``picture``, over what is ``behind`` it. ``nearby`` is the blurred colour of the scene."""
    for row in range(ids.shape[0]):
        for column in range(ids.shape[1]):
            if ids[row, column] < 0:
                continue
            kind, near = int(pixels[row, column, MATERIAL]), nearness[row, column]
            gloss, glow, metal = materials[kind, GLOSS], materials[kind, GLOW], materials[kind, METAL]
            window, room = _smoothed(seen, ids, nearness, row, column, 7 * pixel_width * near * near)
            nx, ny, nz = bumped_normal(pixels, ids, row, column, 5 * pixel_width)
            vx = (eye[0] - pixels[row, column, PLACE]) * near
            vy = (eye[1] - pixels[row, column, PLACE + 1]) * near
            vz = (eye[2] - pixels[row, column, PLACE + 2]) * near
            facing = min(max(nx * vx + ny * vy + nz * vz, 0.02), 1.0)
            rx, ry, rz = 2 * facing * nx - vx, 2 * facing * ny - vy, 2 * facing * nz - vz
            mirror = _reflected(rx, ry, rz, gloss, window, room)
            shine = mirror * (0.045 + 0.3 * gloss * (1 - facing) ** 4) * min(0.15 + 1.3 * gloss, 1.0)

            # Brushed metal draws the room out into upright bands.
            band = 0.5 + 0.5 * np.sin(6.5 * nx + 2 * ny + 1) if metal > 0 else 0.0
            streaks = 0.4 * min(mirror, 2.4) + (0.24 + 0.75 * band**3 * (1 - nz * nz)) * (0.4 + 0.6 * room)

            cosine = _towards(WINDOW, nx, ny, nz)
            direct = max(cosine + 0.1, 0.0) / 1.1 * window
            # Under the surface, light ignores the fine relief and wraps round into the shade.
            plain = _towards(
                WINDOW, pixels[row, column, NORMAL], pixels[row, column, NORMAL + 1], pixels[row, column, NORMAL + 2]
            )
            scattered = max(0.3 + 0.58 * plain, 0.08) * (0.78 * window + 0.22 * room)
            ambient = 0.66 + 0.04 * nz + 0.62 * max(_towards(FILL, nx, ny, nz), 0.0)
            red, green, blue = (
                pixels[row, column, COLOUR],
                pixels[row, column, COLOUR + 1],
                pixels[row, column, COLOUR + 2],
            )
            brightest = max(red, green, blue) + 1e-4
            thickness = min(1 / behind[row, column] - 1 / near, 12.0)
            for axis in range(3):
                colour, under = pixels[row, column, COLOUR + axis], picture[row, column, axis]
                hue = colour / brightest
                around = nearby[row // STRIDE, column // STRIDE, axis]
                lit = WINDOW_LIGHT[axis] * (direct + glow * (0.25 + 0.65 * hue) * (scattered - direct))
                lit += ROOM_LIGHT[axis] * ambient * room * (0.72 + 0.28 * room)
                lit += (
                    BOUNCE
                    * (1 - 0.6 * room - 0.4 * window)
                    * (0.5 + 0.5 * room)
                    * (around + 2.2 * glow * colour**2)
                    * WARMTH[axis]
                )
                value = colour * (lit + metal * (0.3 * lit + streaks * (0.75 + 0.5 * around) - lit))
                if materials[kind, GLASS] > 0:
                    cover = 0.07 + 0.85 * (1 - facing) ** 2
                    value = under + cover * (0.24 * colour + 0.3 * mirror - under) + 0.8 * shine
                    value += 0.3 * step(abs(nx + 0.62), 0.09, 0.03) * (1 - nz * nz)  # The window, drawn out upright.
                elif materials[kind, MURK] > 0:
                    clear = decay(thickness * materials[kind, MURK])
                    depth = min(0.15 + 1.4 * thickness, 1.5)
                    value += clear * (under * decay((1 / np.sqrt(hue + 0.01) - 0.99) * depth) - value)
                picture[row, column, axis] = value + shine * (1 - metal)
