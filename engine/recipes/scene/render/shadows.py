"""How much of the window and of the room each pixel can see, from a shadow map for each direction."""

from typing import NamedTuple

import numpy as np

from engine.recipes.scene.render.camera import Camera, axes_towards, direction
from engine.recipes.scene.render.mesh import Indices
from engine.recipes.scene.render.noise import Array, compiled, inlined
from engine.recipes.scene.render.raster import NO_IDS, NO_LIMIT, rasterise
from engine.recipes.scene.render.texture import NORMAL, PLACE, step

WINDOW = direction(166, 42)
"""Behind and to the left, where food photographers put it."""
WINDOW_SPREAD = 0.3
"""The tangent of half the angle that it spans."""
ROOM = np.array([direction(20 + 137.5 * at, np.degrees(np.arcsin(0.3 + 0.68 * at / 8))) for at in range(9)])
WINDOW_PIXELS, ROOM_PIXELS = 896, 288
SPAN_IN_WIDTHS = 1.9
CREVICE_RADIUS, CREVICE_DARKNESS = 0.018, 2.1
"""The radius is a share of the picture's width."""
STRIDE = 2
"""Shadows are soft, so they are found at every second pixel."""
_TURNS = np.arange(108) * 2.39996
_DISC = np.stack([np.cos(_TURNS), np.sin(_TURNS)], -1) * np.sqrt((np.arange(108) + 0.5) / 108)[:, None]


class ShadowMaps(NamedTuple):
    heights: Array  # [lights, pixels, pixels]
    """How far towards the light the nearest surface is, in map pixels."""
    transforms: Array  # [lights, 3, 4]
    pixel: float
    """The width of a map pixel."""


def shadow_maps(points: Array, faces: Indices, camera: Camera, lights: Array, pixels: int) -> ShadowMaps:
    pixel = SPAN_IN_WIDTHS * camera.width / pixels
    heights = np.full((len(lights), pixels, pixels), -1e6, np.float32)
    transforms = np.empty((len(lights), 3, 4), np.float32)
    for light, height, transform in zip(lights, heights, transforms, strict=True):
        transform[:, :3] = axes_towards(light) / pixel
        transform[:, 3] = pixels / 2 - transform[:, :3] @ camera.target
        rasterise(_transformed(points, transform), faces, height, NO_IDS, NO_LIMIT)
    return ShadowMaps(heights, transforms, pixel)


@compiled
def _transformed(points: Array, transform: Array) -> Array:
    seen = np.empty_like(points)
    for at in range(len(points)):
        seen[at, 0], seen[at, 1], seen[at, 2] = _apply(transform, points[at, 0], points[at, 1], points[at, 2], 1.0)
    return seen


@inlined
def _apply(m: Array, x: float, y: float, z: float, w: float) -> tuple[float, float, float]:
    return (
        m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3] * w,
        m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3] * w,
        m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3] * w,
    )


@inlined
def _gap(heights: Array, light: int, place: tuple, slope: tuple, tap: int, radius: float) -> float:
    """How far above the surface's own plane the map is, at one tap of a disc around ``place``."""
    x, y, last = _DISC[tap, 0] * radius, _DISC[tap, 1] * radius, heights.shape[1] - 1
    row, column = np.uint32(min(max(int(place[1] + y), 0), last)), np.uint32(min(max(int(place[0] + x), 0), last))
    return heights[light, row, column] - place[2] - max(slope[0] * x + slope[1] * y, 0.0)


@inlined
def _seen_from(maps: ShadowMaps, light: int, pixels: Array, row: int, column: int) -> tuple:
    """A pixel's place on a map, lifted off its surface, with the surface's slope there and its cosine to the light."""
    m = maps.transforms[light]
    x, y, z = _apply(m, pixels[row, column, PLACE], pixels[row, column, PLACE + 1], pixels[row, column, PLACE + 2], 1.0)
    a, b, c = _apply(
        m, pixels[row, column, NORMAL], pixels[row, column, NORMAL + 1], pixels[row, column, NORMAL + 2], 0.0
    )
    a, b, c = a * maps.pixel, b * maps.pixel, c * maps.pixel
    return (x + 0.9 * a, y + 0.9 * b, z + 0.9 * c), (-a / max(c, 0.3), -b / max(c, 0.3)), c


@compiled
def visibility(pixels: Array, ids: Indices, pixel_width: float, window: ShadowMaps, room: ShadowMaps) -> Array:
    """[rows / STRIDE, columns / STRIDE, 2]. Each pixel of a 3 by 3 block takes other taps, so average over blocks."""
    seen = np.ones((ids.shape[0] // STRIDE, ids.shape[1] // STRIDE, 2), np.float32)
    for r in range(seen.shape[0]):
        for c in range(seen.shape[1]):
            row, column, phase = r * STRIDE, c * STRIDE, r % 3 * 3 + c % 3
            if ids[row, column] < 0:
                continue
            # Percentage-closer soft shadows: the farther the blocker, the wider the penumbra.
            place, slope, _ = _seen_from(window, 0, pixels, row, column)
            distance, blockers = 0.0, 0.0
            for tap in range(8):
                radius = 40.0 if tap > 2 else 2.0 + 6 * tap
                gap = _gap(window.heights, 0, place, slope, phase + 14 * tap, radius)
                if gap > 0.6 + 0.02 * tap * radius / WINDOW_SPREAD:
                    distance, blockers = distance + gap, blockers + 1
            if blockers:
                radius, dark = min(1.2 + WINDOW_SPREAD * distance / blockers, 48.0), 0.0
                for tap in range(12):
                    dark += step(_gap(window.heights, 0, place, slope, phase + 9 * tap, radius), 0.3, 2.5)
                seen[r, c, 0] = 1 - dark / 12
            lit, total = 0.03, 0.03
            for light in range(len(room.heights)):
                place, slope, cosine = _seen_from(room, light, pixels, row, column)
                if cosine > 0:
                    tap = (phase * 12 + light * 5) % 108
                    near = _gap(room.heights, light, place, slope, tap, 1.5)
                    far = _gap(room.heights, light, place, slope, 107 - tap, min(2.5 + 0.4 * abs(near), 12.0))
                    lit += cosine * (1 - 0.3 * step(near, 0.2, 1.6) - 0.7 * step(far, 0.2, 2.0))
                    total += cosine
            crevice = _crevice(pixels, ids, row, column, phase, pixel_width)
            seen[r, c, 0] *= 1 - 0.55 * crevice
            seen[r, c, 1] = lit / total * (1 - crevice)
    return seen


@inlined
def _crevice(pixels: Array, ids: Indices, row: int, column: int, phase: int, pixel_width: float) -> float:
    """Screen-space ambient occlusion, from 0 to 1, for gaps that are too narrow for the maps."""
    hidden, radius = 0.0, CREVICE_RADIUS * len(ids)
    for tap in range(12):
        reach = radius * (0.3 + 0.06 * tap)
        r = min(max(row + int(_DISC[phase + 9 * tap, 1] * reach), 0), len(ids) - 1)
        c = min(max(column + int(_DISC[phase + 9 * tap, 0] * reach), 0), len(ids) - 1)
        if ids[r, c] >= 0:
            above, square = 0.0, 1e-6
            for axis in range(3):
                offset = pixels[r, c, PLACE + axis] - pixels[row, column, PLACE + axis]
                above, square = above + offset * pixels[row, column, NORMAL + axis], square + offset * offset
            hidden += max(above / np.sqrt(square) - 0.12, 0.0) / (1 + square / (2.2 * radius * pixel_width) ** 2)
    return min(hidden * CREVICE_DARKNESS / 12, 0.85)
