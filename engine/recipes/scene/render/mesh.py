"""Triangle meshes with a colour at each vertex, and the materials that give them fine texture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.recipes.scene.render.noise import Array, noise

type Indices = NDArray[np.int32]

GAMMA = 2.2


class Material(NamedTuple):
    gloss: float = 0.3
    """From 0 for chalk to 1 for a wet surface."""
    bump: float = 0.15
    """The typical slope of the fine relief."""
    scale: float = 0.5
    """The width of that relief's largest features."""
    mottle: float = 0.06
    """How much the colour varies with the relief."""
    glow: float = 0.4
    """How much light scatters under the surface."""
    metal: float = 0.0
    pores: float = 0.0
    """From 0 to 1: small holes, as in bread."""
    cracks: float = 0.0
    specks: float = 0.0
    """From 0 to 1: flecks of the speck colour, such as pepper or herbs."""
    speck_size: float = 0.2
    speck_red: float = 0.0
    speck_green: float = 0.0
    speck_blue: float = 0.0
    murk: float = 0.0
    """Above 0, a liquid: what lies under it fades out at this rate per centimetre."""
    glass: float = 0.0

    def but(self, **changes: float) -> Self:
        return self._replace(**changes)

    def speckled(self, colour: Array, share: float, size: float = 0.2) -> Self:
        red, green, blue = colour
        return self._replace(specks=share, speck_size=size, speck_red=red, speck_green=green, speck_blue=blue)


PLAIN = Material()


def rgb(code: str) -> Array:
    """Linear RGB from a hexadecimal sRGB code."""
    return (np.array(list(bytes.fromhex(code.removeprefix("#")))) / 255) ** GAMMA


def blend(first: ArrayLike, second: ArrayLike, share: ArrayLike) -> Array:
    """Mix two colours, or arrays of colours [..., 3], by a share or an array of shares [...]."""
    weight = np.clip(share, 0, 1)[..., None]
    return np.asarray(first) * (1 - weight) + np.asarray(second) * weight


def rotation(yaw: ArrayLike, pitch: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> Array:
    """Matrices [..., 3, 3] that turn about x by ``roll``, then y by ``pitch``, then z by ``yaw``, in radians."""
    angles = np.broadcast_arrays(yaw, pitch, roll)
    (a, b, c), (d, e, f) = np.cos(angles), np.sin(angles)
    rows = [
        [a * b, a * e * f - d * c, a * e * c + d * f],
        [d * b, d * e * f + a * c, d * e * c - a * f],
        [-e, b * f, b * c],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


@dataclass(frozen=True)
class Mesh:
    """Every method returns a new mesh."""

    points: Array  # [N, 3]
    faces: Indices  # [M, 3]
    colour: Array  # [N, 3], linear RGB
    toast: Array  # [N]
    """Browning: 0.5 is golden, 1 is deep brown and 2 is burnt."""
    grain: Array  # [N, 3]
    """Where each vertex reads its texture, so that the texture moves with the mesh."""
    material: Material = PLAIN

    @property
    def x(self) -> Array:
        return self.points[:, 0]

    @property
    def y(self) -> Array:
        return self.points[:, 1]

    @property
    def z(self) -> Array:
        return self.points[:, 2]

    @property
    def radius(self) -> Array:
        return np.hypot(self.x, self.y)

    @property
    def angle(self) -> Array:
        return np.arctan2(self.y, self.x)

    def at(self, points: Array) -> Self:
        return replace(self, points=points)

    def moved(self, x: ArrayLike = 0.0, y: ArrayLike = 0.0, z: ArrayLike = 0.0) -> Self:
        """By one offset, or by an offset for each vertex."""
        return self.at(self.points + np.stack(np.broadcast_arrays(x, y, z), -1))

    def scaled(self, x: ArrayLike, y: ArrayLike | None = None, z: ArrayLike | None = None) -> Self:
        factors = np.broadcast_arrays(x, x if y is None else y, x if z is None else z)
        return self.at(self.points * np.stack(factors, -1))

    def turned(self, yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Self:
        return self.at(self.points @ rotation(yaw, pitch, roll).T)

    def roughened(self, amount: ArrayLike, size: float, seed: float = 0, octaves: int = 2) -> Self:
        """Push each vertex a random way, by about ``amount``, in lumps of width ``size``."""
        push = np.stack([noise(self.points, size, seed + axis, octaves) for axis in range(3)], -1)
        return self.at(self.points + push * np.asarray(amount)[..., None])

    def painted(self, colour: ArrayLike, share: ArrayLike = 1.0) -> Self:
        return replace(self, colour=blend(self.colour, colour, share))

    def shaded(self, factor: ArrayLike) -> Self:
        return replace(self, colour=self.colour * np.asarray(factor)[..., None])

    def toasted(self, amount: ArrayLike) -> Self:
        return replace(self, toast=np.add(self.toast, amount))

    def made_of(self, material: Material) -> Self:
        return replace(self, material=material)

    def grained(self, x: float = 1.0, y: float = 1.0, z: float = 1.0) -> Self:
        """Lay the texture afresh, stretched along each axis, as for wood or muscle."""
        return replace(self, grain=self.points / (x, y, z))

    def where(self, keep: NDArray[np.bool_]) -> Self:
        """Without the triangles that touch a vertex which is not kept."""
        return replace(self, faces=self.faces[keep[self.faces].all(1)])


@cache
def _grid_faces(rows: int, columns: int, closed: bool) -> Indices:
    row, column = np.mgrid[: rows - 1, : columns - (not closed)]
    here, right = row * columns + column, row * columns + (column + 1) % columns
    corners = [here, right, right + columns, here, right + columns, here + columns]
    return np.stack(corners, -1).reshape(-1, 3).astype(np.int32)


def grid(points: Array, colour: ArrayLike = (1.0, 1.0, 1.0), closed: bool = False) -> Mesh:
    """A surface through ``points`` [rows, columns, 3]. ``closed`` joins the last column to the first."""
    flat = points.reshape(-1, 3)
    colours = np.broadcast_to(colour, points.shape).reshape(-1, 3)
    return Mesh(flat, _grid_faces(points.shape[0], points.shape[1], closed), colours, np.zeros(len(flat)), flat)


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh, of the first one's material."""
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)], dtype=np.int32)
    return Mesh(
        np.concatenate([mesh.points for mesh in meshes]),
        np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]),
        np.concatenate([mesh.colour for mesh in meshes]),
        np.concatenate([mesh.toast for mesh in meshes]),
        np.concatenate([mesh.grain for mesh in meshes]),
        meshes[0].material,
    )
