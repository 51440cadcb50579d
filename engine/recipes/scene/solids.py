"""The few solids that every vessel and food is made from."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.recipes.scene.render.mesh import Mesh, grid
from engine.recipes.scene.render.noise import Array, Random

type Profile = Sequence[Sequence[float]] | Array

WHITE = (1.0, 1.0, 1.0)
ROUND, OBLONG = 2.0, 9.0
"""Superellipse exponents: a circle, and a rectangle with rounded corners."""


def smoothed(path: Profile, passes: int = 2) -> Array:
    """Round a polyline's corners by Chaikin's rule. Its ends stay, and each pass doubles its points."""
    points = np.asarray(path, float)
    for _ in range(passes):
        cut = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1)
        points = np.concatenate([points[:1], cut.reshape(-1, points.shape[1]), points[-1:]])
    return points


def resampled(path: Profile, count: int) -> Array:
    """``count`` points, evenly spaced along a polyline."""
    points = np.asarray(path, float)
    along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    return np.stack([np.interp(np.linspace(0, along[-1], count), along, axis) for axis in points.T], -1)


def outline(sides: int, squareness: float = ROUND) -> Array:
    """[sides, 2]: a superellipse that touches the unit square."""
    angle = np.arange(sides) * 2 * np.pi / sides
    circle = np.stack([np.cos(angle), np.sin(angle)], -1)
    return circle / (np.abs(circle) ** squareness).sum(1, keepdims=True) ** (1 / squareness)


def lathe(
    profile: Profile, colour: ArrayLike = WHITE, sides: int = 64, squareness: float = ROUND, longer: float = 0.0
) -> Mesh:
    """Sweep (radius, height) pairs round the z axis. ``colour`` may give one for each pair.

    ``longer`` adds to the radius along x, so that an oblong dish has a rim of even width.
    """
    radius, height = np.asarray(profile, float).T
    extra = longer * np.minimum(radius / (0.6 * radius.max()), 1)
    flat = np.stack([radius + extra, radius], -1)[:, None] * outline(sides, squareness)
    points = np.concatenate([flat, np.broadcast_to(height[:, None, None], (*flat.shape[:2], 1))], -1)
    return grid(points, np.asarray(colour)[..., None, :], closed=True)


def puck(
    radius: float,
    height: float,
    colour: ArrayLike = WHITE,
    bevel: float = 0.3,
    dome: float = 0.0,
    rings: int = 24,
    sides: int = 64,
    squareness: float = ROUND,
    longer: float = 0.0,
) -> Mesh:
    """A thick disc or slab on z = 0, with rounded edges, a top raised by ``dome``, and no underside."""
    bevel = min(bevel, height / 2, radius / 2)
    turn = np.linspace(0, np.pi / 2, 3 + rings // 8)
    inner = radius - bevel
    across = np.linspace(0, inner, rings, endpoint=False)
    wall = np.linspace(height - bevel, bevel, 2 + int(rings * (height - 2 * bevel) / radius))[1:-1]
    profile = np.concatenate(
        [
            np.stack([across, np.full(rings, height)], -1),
            np.stack([inner + bevel * np.sin(turn), height - bevel + bevel * np.cos(turn)], -1),
            np.stack([np.full(len(wall), radius), wall], -1),
            np.stack([inner + bevel * np.cos(turn), bevel - bevel * np.sin(turn)], -1),
        ]
    )
    profile[:, 1] += dome * (1 - (profile[:, 0] / radius) ** 2) * profile[:, 1] / height
    return lathe(profile, colour, sides, squareness, longer)


def ball(radii: ArrayLike, colour: ArrayLike = WHITE, detail: int = 12, squareness: float = ROUND) -> Mesh:
    """An ellipsoid about the origin, with one radius or three. A higher ``squareness`` makes it a rounded box."""
    turn = np.linspace(0, np.pi, detail + 1)
    points = lathe(np.stack([np.sin(turn), np.cos(turn)], -1), sides=2 * detail).points
    points = points / (np.abs(points) ** squareness).sum(1, keepdims=True) ** (1 / squareness)
    return grid(np.multiply(points, radii).reshape(detail + 1, -1, 3), colour, closed=True)


def hewn(half: ArrayLike, random: Random, colour: ArrayLike = WHITE, detail: int = 12, sharpness: float = 14) -> Mesh:
    """A chunk with a knife's flat faces at odd angles: a skewed box with some corners cut off."""
    normals = np.concatenate([np.eye(3), -np.eye(3), random.normal(0, 1, (4, 3))]) + random.normal(0, 0.2, (10, 3))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) * np.r_[np.ones(6), np.full(4, 1.08)][:, None]
    sphere = ball(1.0, colour, detail)
    reach = (np.maximum(sphere.points @ normals.T, 0) ** sharpness).sum(1) ** (-1 / sharpness)
    return sphere.at(sphere.points * reach[:, None] * np.asarray(half)).grained()


def box(half: ArrayLike, colour: ArrayLike = WHITE, bevel: float = 0.1, cuts: int = 0) -> Mesh:
    """A box about the origin with flat faces and bevelled edges. ``cuts`` adds vertices along each face."""
    x, y, z = np.broadcast_to(half, 3)
    bevel = min(bevel, 0.45 * min(x, y, z))
    side = np.linspace(-1, 1, 2 + cuts)
    one = np.ones_like(side)
    out = np.concatenate(
        [np.stack(pair, -1) for pair in ((one, 0 * one), (0 * one, one), (-one, 0 * one), (0 * one, -one))]
    )
    ring = np.concatenate([np.stack(pair, -1) for pair in ((one, side), (-side, one), (-one, -side), (side, -one))])
    ring = ring * (x - bevel, y - bevel)
    top = [(ring * share, z) for share in np.linspace(0, 1, 2 + cuts // 2)]
    wall = [(ring + bevel * out, height) for height in side[::-1] * (z - bevel)]
    rows = [*top, *wall, (ring, -z), (0 * ring, -z)]
    return grid(np.stack([np.column_stack([flat, np.full(len(flat), at)]) for flat, at in rows]), colour, closed=True)


def tube(
    path: Profile,
    radius: ArrayLike,
    colour: ArrayLike = WHITE,
    sides: int = 10,
    flatness: float = 1.0,
    squareness: float = ROUND,
) -> Mesh:
    """Sweep a circle along a path. ``radius`` and ``colour`` may vary along it, and ``flatness`` scales its height."""
    points = np.asarray(path, float)
    along = np.gradient(points, axis=0)
    along /= np.linalg.norm(along, axis=1, keepdims=True) + 1e-12
    # A path that climbs steeply needs another direction to measure "sideways" from.
    up = (0.0, 0.0, 1.0) if np.abs(along[:, 2]).max() < 0.97 else np.eye(3)[np.abs(along).max(0).argmin()]
    sideways = np.cross(up, along)
    sideways /= np.linalg.norm(sideways, axis=1, keepdims=True) + 1e-12
    circle = outline(sides, squareness)[None, :, :, None]
    ring = circle[:, :, 0] * sideways[:, None] + flatness * circle[:, :, 1] * np.cross(along, sideways)[:, None]
    return grid(points[:, None] + ring * np.reshape(radius, (-1, 1, 1)), np.asarray(colour)[..., None, :], closed=True)


def rod(
    length: float,
    radii: Sequence[float],
    colour: ArrayLike = WHITE,
    bend: float = 0.0,
    detail: int = 16,
    sides: int = 12,
    flatness: float = 1.0,
    blunt: float = 6.0,
    squareness: float = ROUND,
) -> Mesh:
    """A closed tube along x. ``radii`` are spread along it, and a higher ``blunt`` squares off its ends."""
    along = -np.cos(np.linspace(0, np.pi, detail))
    girth = smoothed(np.stack([np.linspace(-1, 1, max(len(radii), 2)), np.resize(radii, max(len(radii), 2))], -1))
    radius = np.interp(along, *girth.T) * np.sqrt(1 - np.abs(along) ** blunt)
    path = np.stack([along * length / 2, bend * length * (along**2 - 0.4) / 2, 0 * along], -1)
    return tube(path, radius, colour, sides, flatness, squareness)


def sheet(
    surface: Callable[[Array, Array], tuple], colour: ArrayLike = WHITE, rows: int = 16, columns: int = 8
) -> Mesh:
    """The surface (x, y, z) of two parameters that each run from -1 to 1."""
    u, v = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    return grid(np.stack(np.broadcast_arrays(*surface(u, v)), -1), colour)
