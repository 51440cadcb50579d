"""Scan conversion: which triangle is nearest at each pixel. A larger third coordinate is nearer."""

import numpy as np

from engine.recipes.scene.render.mesh import Indices
from engine.recipes.scene.render.noise import Array, compiled

NOTHING = -1


@compiled
def rasterise(seen: Array, faces: Indices, nearness: Array, ids: Indices, limit: Array) -> None:
    """Update ``nearness`` and ``ids`` in place, leaving out what is nearer than ``limit``. Those two may be empty."""
    rows, columns = nearness.shape
    for face in range(len(faces)):
        a, b, c = np.uint32(faces[face, 0]), np.uint32(faces[face, 1]), np.uint32(faces[face, 2])
        ax, bx, cx = seen[a, 0], seen[b, 0], seen[c, 0]
        left, right = max(int(min(ax, bx, cx) + 0.5), 0), min(int(max(ax, bx, cx) + 0.5), columns)
        if left >= right:
            continue
        ay, by, cy = seen[a, 1], seen[b, 1], seen[c, 1]
        top, bottom = max(int(min(ay, by, cy) + 0.5), 0), min(int(max(ay, by, cy) + 0.5), rows)
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if top >= bottom or abs(area) < 1e-9:
            continue
        inverse = 1.0 / area
        for row in range(top, bottom):
            y = row + 0.5 - ay
            for column in range(left, right):
                x = column + 0.5 - ax
                u, v = (x * (cy - ay) - y * (cx - ax)) * inverse, (y * (bx - ax) - x * (by - ay)) * inverse
                if u < -1e-5 or v < -1e-5 or u + v > 1 + 1e-5:
                    continue
                near = seen[a, 2] + u * (seen[b, 2] - seen[a, 2]) + v * (seen[c, 2] - seen[a, 2])
                if near > nearness[row, column] and (limit.size == 0 or near < limit[row, column]):
                    nearness[row, column] = near
                    if ids.size:
                        ids[row, column] = face


NO_IDS, NO_LIMIT = np.empty((0, 0), np.int32), np.empty((0, 0), np.float32)


@compiled
def vertex_normals(points: Array, faces: Indices) -> Array:
    """Of unit length: the area-weighted mean of the faces around each vertex."""
    normals = np.zeros_like(points)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            cross = (points[b, i] - points[a, i]) * (points[c, j] - points[a, j])
            cross -= (points[b, j] - points[a, j]) * (points[c, i] - points[a, i])
            normals[a, axis] += cross
            normals[b, axis] += cross
            normals[c, axis] += cross
    for at in range(len(normals)):
        length = np.sqrt(normals[at, 0] ** 2 + normals[at, 1] ** 2 + normals[at, 2] ** 2) + 1e-20
        for axis in range(3):
            normals[at, axis] /= length
    return normals
