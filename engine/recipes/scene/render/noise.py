"""Smooth random numbers over space, for irregular shapes and natural textures."""

import zlib
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy import fft

type Array = NDArray[Any]
type Random = np.random.Generator

SIDE = 128
CELLS_PER_FEATURE = 5.0

compiled = njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
inlined = njit(cache=True, fastmath=True, error_model="numpy", inline="always")


def random_for(*key: object) -> Random:
    """The same key gives the same numbers in every process."""
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


@cache
def noise_table() -> Array:
    """A tiling cube of blurred white noise with unit variance."""
    spectrum = fft.rfftn(np.random.default_rng(0).standard_normal((SIDE,) * 3, np.float32))
    blur = np.exp(-2 * (np.pi * 1.7 * fft.fftfreq(SIDE)) ** 2).astype(np.float32)
    table = fft.irfftn(spectrum * blur[:, None, None] * blur[:, None] * blur[: SIDE // 2 + 1])
    return table / table.std()


@inlined
def sample(table: Array, x: float, y: float, z: float) -> float:
    """Trilinear lookup. Features are about one unit wide."""
    x, y, z = x * CELLS_PER_FEATURE + 65536, y * CELLS_PER_FEATURE + 65536, z * CELLS_PER_FEATURE + 65536
    i, j, k = int(x), int(y), int(z)
    u, v, w = x - i, y - j, z - k
    last = SIDE - 1
    i0, j0, k0 = np.uint32(i & last), np.uint32(j & last), np.uint32(k & last)
    i1, j1, k1 = np.uint32((i + 1) & last), np.uint32((j + 1) & last), np.uint32((k + 1) & last)
    a = table[k0, j0, i0] * (1 - u) + table[k0, j0, i1] * u
    b = table[k0, j1, i0] * (1 - u) + table[k0, j1, i1] * u
    c = table[k1, j0, i0] * (1 - u) + table[k1, j0, i1] * u
    d = table[k1, j1, i0] * (1 - u) + table[k1, j1, i1] * u
    return (a * (1 - v) + b * v) * (1 - w) + (c * (1 - v) + d * v) * w


@compiled
def _octaves(table: Array, points: Array, octaves: int) -> Array:
    total = np.zeros(len(points))
    for octave in range(octaves):
        scale, shift = 2.1**octave, 3.7 * octave
        for at in range(len(points)):
            x, y, z = points[at, 0] * scale, points[at, 1] * scale, points[at, 2] * scale
            total[at] += sample(table, x + shift, y - shift, z + shift) / scale
    return total


def noise(points: Array, size: ArrayLike, seed: float = 0, octaves: int = 1) -> Array:
    """About -2 to 2 at each of ``points`` [..., 3]. ``size`` is the width of a feature, or three widths."""
    scaled = np.ascontiguousarray(points / np.asarray(size) + seed * np.array([7.31, 3.17, 5.93]) % 999, np.float64)
    return _octaves(noise_table(), scaled.reshape(-1, 3), octaves).reshape(points.shape[:-1])


def ramp(value: ArrayLike, start: ArrayLike, end: ArrayLike) -> Array:
    """Smoothstep: 0 at ``start`` and 1 at ``end``, which may be the smaller."""
    share = np.clip((np.asarray(value) - start) / (np.asarray(end) - start), 0, 1)
    return share * share * (3 - 2 * share)
