"""The meshes of a picture so far, with a map of their heights so that the next thing can land on top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from engine.recipes.scene.render.mesh import Indices, Mesh
from engine.recipes.scene.render.noise import Array, Random, compiled, random_for
from engine.recipes.scene.render.raster import NO_IDS, NO_LIMIT, rasterise
from engine.recipes.scene.solids import ROUND

CELLS, CELL = 384, 0.14
"""The height map covers 54 cm."""


@dataclass(frozen=True)
class Area:
    """A patch, seen from above: an ellipse, or with more ``squareness`` a rectangle."""

    half_x: float
    half_y: float
    squareness: float = ROUND
    x: float = 0.0
    y: float = 0.0

    @property
    def size(self) -> float:
        return self.half_x * self.half_y * (4 - (4 - np.pi) * (ROUND / self.squareness) ** 1.6)

    @property
    def radius(self) -> float:
        return min(self.half_x, self.half_y)

    def scaled(self, factor: float) -> Self:
        return replace(self, half_x=self.half_x * factor, half_y=self.half_y * factor)

    def inset(self, margin: float) -> Self:
        return replace(self, half_x=max(self.half_x - margin, 0.05), half_y=max(self.half_y - margin, 0.05))

    def reach(self, x: ArrayLike, y: ArrayLike) -> Array:
        """0 at the centre and 1 on the edge."""
        across, along = np.abs(np.subtract(x, self.x)) / self.half_x, np.abs(np.subtract(y, self.y)) / self.half_y
        return (across**self.squareness + along**self.squareness) ** (1 / self.squareness)

    def spots(self, shape: tuple[int, ...], random: Random, crowding: float = 0.5) -> Array:
        """Random places [*shape, 2]: even at ``crowding`` 0.5, and nearer the centre above that."""
        turn, out = np.moveaxis(random.random((*shape, 2)), -1, 0)
        x, y = np.cos(2 * np.pi * turn) * self.half_x, np.sin(2 * np.pi * turn) * self.half_y
        factor = out**crowding / self.reach(x + self.x, y + self.y)
        return np.stack([self.x + x * factor, self.y + y * factor], -1)

    def places(self, count: int) -> tuple[Array, float]:
        """Centres [count, 2] for round things, in rings or rows from the back, and the radius each may have."""
        if self.squareness <= 3 and self.half_x < 1.25 * self.half_y:
            inner = 0 if count < 6 else 1 if count < 10 else 3
            rings = [(count - inner, 1.0), (inner, 0.0 if inner == 1 else 0.36)]
            half_gap = np.sin(np.pi / max(count - inner, 2))
            room = self.radius * (
                1 if count == 1 else min(half_gap / (1 + half_gap), 1 if not inner else 0.34 if inner == 1 else 0.23)
            )
            turns = [(1.9 + 2 * np.pi * at / members, share) for members, share in rings for at in range(members)]
            centres = np.array([(np.cos(turn) * share, np.sin(turn) * share) for turn, share in turns])
            centres *= (self.half_x - room, self.half_y - room) if count > 1 else 0
        else:
            box = self.scaled(1 if self.squareness > 3 else 0.86)
            rows = max(range(1, count + 1), key=lambda rows: min(box.half_y / rows, box.half_x / -(-count // rows)))
            columns = -(-count // rows)
            room = min(box.half_y / rows, box.half_x / columns)
            across = [len(row) for row in np.array_split(range(count), rows)]
            cells = [
                ((2 * at + 1 - n) / columns, (2 * row + 1) / rows - 1)
                for row, n in enumerate(across)
                for at in range(n)
            ]
            centres = np.array(cells) * (box.half_x, box.half_y)
        return centres[np.argsort(-centres[:, 1], kind="stable")] + (self.x, self.y), float(room)


@dataclass(frozen=True)
class Batch:
    """Many pieces of one food, each about the origin, which are yet to land."""

    mesh: Mesh
    """Every piece has the same number of vertices and faces, one piece after another."""
    spots: Array  # [pieces, tries, 2]
    """Where each piece may land. It takes the lowest place."""
    turns: Array  # [pieces]
    """Pieces land in this order, across all the batches that fall together."""
    sink: float = 0.35
    """The share of its height by which a piece presses into what is under it."""
    limp: float = 0.0
    """From 0 for a rigid piece to 1 for one that drapes."""


class Stage:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.meshes: list[Mesh] = []
        self.heights = np.zeros((CELLS, CELLS), np.float32)
        self._ground = self.heights.copy()
        self.tops: list[Area] = []
        """Where a topping goes: the surface of a soup, say, or each of the muffins."""

    def random(self, *key: object) -> Random:
        """Each food has its own numbers, so that its pieces stay put while others come and go."""
        return random_for(self.seed, *key)

    def put(self, *meshes: Mesh) -> None:
        """Add meshes where they are. Later things land on them."""
        self.meshes += meshes
        for mesh in meshes:
            self.support(mesh)

    def support(self, mesh: Mesh) -> None:
        """Let things land on a mesh without adding it."""
        rasterise(_on_map(mesh.points), mesh.faces, self.heights, NO_IDS, NO_LIMIT)

    def line_with(self, mesh: Mesh) -> None:
        """Make a mesh the ground, which no piece may poke through."""
        self.support(mesh)
        self._ground = self.heights.copy()

    def height(self, x: ArrayLike, y: ArrayLike, blur: float = 0.0) -> Array:
        """Of the highest surface so far. With ``blur``, of a cloth laid over it that bridges gaps of that width."""
        heights = self.heights
        if blur:
            cells = 1 + 2 * round(blur / CELL / 2)
            heights = ndimage.uniform_filter(ndimage.maximum_filter(heights, cells // 2 + 1), cells)
        return _read(heights, x, y)

    def ground(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The height of the empty vessel."""
        return _read(self._ground, x, y)

    def level(self, area: Area) -> float:
        """The height at which a flat thing that covers ``area`` would rest."""
        x, y = area.spots((80,), random_for("level")).T
        return float(np.quantile(self.height(x, y), 0.6))

    def place(self, meshes: Sequence[Mesh], x: float = 0.0, y: float = 0.0, yaw: float = 0.0) -> float:
        """Stand a rigid thing, built on z = 0, on whatever is at (x, y). Returns the height of its base."""
        reach = 0.55 * min(np.ptp(np.concatenate([mesh.points[:, :2] for mesh in meshes]), axis=0)) / 2
        base = self.level(Area(reach, reach, x=x, y=y))
        self.put(*(mesh.turned(yaw).moved(x, y, base) for mesh in meshes))
        return base

    def drape(self, mesh: Mesh, blur: float = 0.8) -> None:
        """Lay a soft thing, built on z = 0, over whatever is under it."""
        self.put(mesh.moved(z=self.height(mesh.x, mesh.y, blur)))

    def pile(self, *batches: Batch) -> None:
        """Let pieces fall one by one, each onto what is already there."""
        landed = [np.array(batch.mesh.points, np.float32).reshape(len(batch.spots), -1, 3) for batch in batches]
        shapes = [batch.mesh.faces[: len(batch.mesh.faces) // len(batch.spots)] for batch in batches]
        order = sorted(
            (turn, number, at) for number, batch in enumerate(batches) for at, turn in enumerate(batch.turns.tolist())
        )
        before = self.heights.copy()
        for _, number, at in order:
            batch = batches[number]
            spots, maps = batch.spots[at], (self.heights, before, self._ground)
            _land(landed[number][at], shapes[number], spots, batch.sink, batch.limp, *maps)
        self.meshes += [batch.mesh.at(points.reshape(-1, 3)) for batch, points in zip(batches, landed, strict=True)]


def _read(heights: Array, x: ArrayLike, y: ArrayLike) -> Array:
    at = np.array(np.broadcast_arrays(y, x)) / CELL + (CELLS - 1) / 2
    return ndimage.map_coordinates(heights, at.reshape(2, -1), order=1, mode="nearest").reshape(at.shape[1:])


def _on_map(points: Array) -> Array:
    return (points / (CELL, CELL, 1) + (CELLS / 2, CELLS / 2, 0)).astype(np.float32)


@compiled
def _height_at(heights: Array, x: float, y: float) -> float:
    return heights[min(max(int(y / CELL + CELLS / 2), 0), CELLS - 1), min(max(int(x / CELL + CELLS / 2), 0), CELLS - 1)]


@compiled
def _around(heights: Array, x: float, y: float, reach: float) -> tuple[float, float, float]:
    """The mean height within ``reach`` of a place, and its slope along x and y."""
    mean, along_x, along_y = _height_at(heights, x, y), 0.0, 0.0
    for a, b in ((1.0, 0.0), (0.7, 0.7), (0.0, 1.0), (-0.7, 0.7), (-1.0, 0.0), (-0.7, -0.7), (0.0, -1.0), (0.7, -0.7)):
        height = _height_at(heights, x + a * reach, y + b * reach)
        mean, along_x, along_y = mean + height, along_x + a * height, along_y + b * height
    return mean / 9, along_x / (4 * reach), along_y / (4 * reach)


@compiled
def _land(
    points: Array, faces: Indices, spots: Array, sink: float, limp: float, heights: Array, before: Array, ground: Array
) -> None:
    """Move one piece, in place, to its emptiest spot, tilt it to the slope there, and raise the map."""
    reach = np.sqrt((points[:, 0] ** 2 + points[:, 1] ** 2).mean()) + 0.05
    lowest, x, y = 1e9, 0.0, 0.0
    for at in range(len(spots)):
        depth = _around(heights, spots[at, 0], spots[at, 1], reach)[0]
        depth = min(depth - 0.97 * _around(before, spots[at, 0], spots[at, 1], reach)[0], 4 * reach)
        if depth < lowest - 0.05:
            lowest, x, y = depth, spots[at, 0], spots[at, 1]
    x, y = _clear_of_walls(points, x, y, heights, ground)
    mean, slope_x, slope_y = _around(heights, x, y, reach)
    bottom, thickness = points[:, 2].min(), points[:, 2].max() - points[:, 2].min()
    _tilt(points, 0, min(max(slope_x, -0.55), 0.55))
    _tilt(points, 1, min(max(slope_y, -0.55), 0.55))
    touching = -1e9
    for at in range(len(points)):
        px, py = points[at, 0] + x, points[at, 1] + y
        if limp > 0:
            lie = _around(heights, px, py, min(0.45 * reach, 0.8))[0] - mean
            points[at, 2] += limp * min(lie - slope_x * points[at, 0] - slope_y * points[at, 1], 0.9)
        points[at, 0], points[at, 1] = px, py
        touching = max(touching, _height_at(heights, px, py) - points[at, 2])
    # Resting on the one highest point would build loose towers, and resting at the mean would merge the pieces.
    on_ground = mean - _around(ground, x, y, reach)[0] < 0.03
    rest = mean - bottom + min(0.6 * (touching - mean + bottom), 0.35 * reach, 0.55)
    rest += 0.04 - (0.08 if on_ground else sink) * min(thickness, 2.5 * (1.1 - limp))
    seen = np.empty_like(points)
    for at in range(len(points)):
        px, py = points[at, 0], points[at, 1]
        points[at, 2] = max(points[at, 2] + rest, min(_height_at(ground, px, py), mean + 0.5) + 0.02)
        seen[at, 0], seen[at, 1], seen[at, 2] = px / CELL + CELLS / 2, py / CELL + CELLS / 2, points[at, 2]
    rasterise(seen, faces, heights, np.empty((0, 0), np.int32), np.empty((0, 0), np.float32))


@compiled
def _tilt(points: Array, axis: int, slope: float) -> None:
    cosine = 1 / np.sqrt(1 + slope * slope)
    for at in range(len(points)):
        along, up = points[at, axis], points[at, 2]
        points[at, axis], points[at, 2] = cosine * (along - slope * up), cosine * (up + slope * along)


@compiled
def _clear_of_walls(points: Array, x: float, y: float, heights: Array, ground: Array) -> tuple[float, float]:
    """The nearest place towards the middle where a piece is neither in a steep wall nor over the edge."""
    for _ in range(14):
        limit, is_clear = _height_at(heights, x, y) + 0.9, True
        for at in range(0, len(points), 3):
            is_clear &= 0 < _height_at(ground, points[at, 0] + x, points[at, 1] + y) < limit
        if is_clear or ground[CELLS // 2, CELLS // 2] == 0:
            break
        x, y = 0.96 * x, 0.96 * y
    return x, y
