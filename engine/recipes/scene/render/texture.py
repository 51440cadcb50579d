"""What the surface is like at each pixel: its place, direction, colour and fine relief."""

import numpy as np

from engine.recipes.scene.render.mesh import Indices, Material
from engine.recipes.scene.render.noise import Array, compiled, inlined, sample

# The channels of a vertex. A pixel has the same ones, with its relief and material in place of the last four.
PLACE, NORMAL, COLOUR, TOAST, GRAIN = 0, 3, 6, 9, 10
RELIEF, MATERIAL, PIXEL_CHANNELS = 9, 10, 11
GLOSS, BUMP, SCALE, MOTTLE, GLOW, METAL, PORES, CRACKS, SPECKS, SPECK_SIZE, SPECK_COLOUR, _, _, MURK, GLASS = range(
    len(Material._fields)
)
BROWNING = (0.5, 1.35, 2.9)
"""How fast browning absorbs red, green and blue. Chosen by eye, so that pale dough turns golden and then chestnut."""


@inlined
def step(value: float, start: float, end: float) -> float:
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@inlined
def decay(amount: float) -> float:
    """Close to exp(-amount), and several times quicker."""
    return 1 / (1 + amount * (1 + amount * (0.48 + 0.235 * amount)))


@compiled
def surfaces(
    ids: Indices, seen: Array, faces: Indices, vertices: Array, kinds: Indices, materials: Array, table: Array
) -> Array:
    """[rows, columns, PIXEL_CHANNELS], unset where there is no triangle. ``kinds`` has each vertex's material."""
    pixels = np.empty((*ids.shape, PIXEL_CHANNELS), np.float32)
    here = np.empty(vertices.shape[1], np.float32)
    for row in range(ids.shape[0]):
        for column in range(ids.shape[1]):
            face = ids[row, column]
            if face < 0:
                continue
            a, b, c = np.uint32(faces[face, 0]), np.uint32(faces[face, 1]), np.uint32(faces[face, 2])
            x, y = column + 0.5 - seen[a, 0], row + 0.5 - seen[a, 1]
            bx, by = seen[b, 0] - seen[a, 0], seen[b, 1] - seen[a, 1]
            cx, cy = seen[c, 0] - seen[a, 0], seen[c, 1] - seen[a, 1]
            area = bx * cy - cx * by
            u, v = (x * cy - y * cx) / area, (y * bx - x * by) / area
            u, v, w = u * seen[b, 2], v * seen[c, 2], (1 - u - v) * seen[a, 2]
            total = 1 / (u + v + w)
            of_a, of_b, of_c = np.float32(w * total), np.float32(u * total), np.float32(v * total)
            for channel in range(len(here)):
                here[channel] = vertices[a, channel] * of_a + vertices[b, channel] * of_b + vertices[c, channel] * of_c
            kind = kinds[a]
            relief, shade, toast, speck = _texture(here, materials, kind, table)
            facing = 1.0 if area < 0 else -1.0  # Both sides of a triangle are lit.
            # Whites are held back, which leaves room above them for shading and highlights.
            dimmed = 1 / (1 + 0.16 * min(max(here[COLOUR], here[COLOUR + 1], here[COLOUR + 2]), 1.0) ** 2)
            for axis in range(3):
                pixels[row, column, PLACE + axis] = here[PLACE + axis]
                pixels[row, column, NORMAL + axis] = here[NORMAL + axis] * facing
                colour = max(here[COLOUR + axis], 0.0) * dimmed
                colour *= decay(toast * (BROWNING[axis] + 0.42 * toast))
                # Dark patches are more saturated, as they are in real food.
                colour *= max(1 + shade * (1.35 - 0.8 * colour), 0.1)
                pixels[row, column, COLOUR + axis] = colour + speck * (materials[kind, SPECK_COLOUR + axis] - colour)
            pixels[row, column, RELIEF] = relief
            pixels[row, column, MATERIAL] = kind
    return pixels


@inlined
def _texture(here: Array, materials: Array, kind: int, table: Array) -> tuple[float, float, float, float]:
    """The height of the relief, the change in brightness, the browning, and how much a speck covers."""
    scale = materials[kind, SCALE]
    x, y, z = here[GRAIN] / scale, here[GRAIN + 1] / scale, here[GRAIN + 2] / scale
    coarse, fine = sample(table, x, y, z), sample(table, 2.9 * y + 5, 2.9 * z, 2.9 * x)
    relief = 0.4 * materials[kind, BUMP] * scale * (coarse + 0.3 * fine)
    shade = materials[kind, MOTTLE] * (0.75 * coarse + 0.6 * fine)
    toast, speck = max(here[TOAST], 0.0), 0.0
    if toast > 0:
        toast *= max(1 + min(materials[kind, BUMP], 0.3) * (1.2 * coarse + 0.9 * fine), 0.0)
    if materials[kind, PORES] > 0:
        hole = step(sample(table, 1.6 * z + 9, 1.6 * x, 1.6 * y) + 0.3 * fine, 2 - 1.7 * materials[kind, PORES], 2.6)
        relief -= 0.35 * scale * hole
        shade -= 0.55 * hole
    if materials[kind, CRACKS] > 0:
        line = abs(sample(table, 0.24 * x + 3, 0.24 * y, 0.24 * z) + 0.13 * coarse)
        crack = materials[kind, CRACKS] * step(line, 0.2, 0.0) * step(sample(table, 0.2 * y, 0.2 * x, 7.0), -0.9, 0.5)
        relief -= 0.16 * scale * crack
        shade -= 0.2 * crack
        toast *= 1 - 0.6 * crack
    if materials[kind, SPECKS] > 0:
        zoom, edge = scale / materials[kind, SPECK_SIZE], 2.7 - 1.9 * materials[kind, SPECKS]
        speck = 0.92 * step(sample(table, zoom * x + 11, zoom * y, zoom * z) + 0.25 * fine, edge, edge + 0.35)
    return relief, shade, toast, speck


@inlined
def bumped_normal(pixels: Array, ids: Indices, row: int, column: int, reach: float) -> tuple[float, float, float]:
    """The normal, tilted by the slope of the relief towards neighbours that are within ``reach``."""
    nx, ny, nz = pixels[row, column, NORMAL], pixels[row, column, NORMAL + 1], pixels[row, column, NORMAL + 2]
    for down in range(2):
        r, c = min(row + down, ids.shape[0] - 1), min(column + 1 - down, ids.shape[1] - 1)
        if ids[r, c] < 0 or pixels[r, c, MATERIAL] != pixels[row, column, MATERIAL]:
            continue
        x = pixels[r, c, PLACE] - pixels[row, column, PLACE]
        y = pixels[r, c, PLACE + 1] - pixels[row, column, PLACE + 1]
        z = pixels[r, c, PLACE + 2] - pixels[row, column, PLACE + 2]
        square = x * x + y * y + z * z
        if 1e-12 < square < reach * reach:
            slope = (pixels[r, c, RELIEF] - pixels[row, column, RELIEF]) / square
            nx, ny, nz = nx - slope * x, ny - slope * y, nz - slope * z
    inverse = 1 / np.sqrt(nx * nx + ny * ny + nz * nz + 1e-12)
    return nx * inverse, ny * inverse, nz * inverse
