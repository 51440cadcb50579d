"""A perspective camera with a long lens, which looks along +y and down."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.recipes.scene.render.noise import Array

DISTANCE_IN_WIDTHS = 2.6


def axes_towards(direction: Array) -> Array:
    """The rows are right, up, and ``direction``, which points back at the viewer."""
    right = np.cross((0, 0, 1), direction)
    right = right / np.linalg.norm(right)
    return np.stack([right, np.cross(direction, right), direction])


def direction(azimuth: float, elevation: float) -> Array:
    """A unit vector, from degrees. Azimuth 0 is to the right, and 90 is away from the camera."""
    around, up = np.radians([azimuth, elevation])
    return np.array([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)])


@dataclass(frozen=True)
class Camera:
    target: Array
    width: float
    """Of the square view, at the target."""
    elevation: float
    """In degrees above the table."""

    @classmethod
    def framing(cls, points: Array, elevation: float, fill: float) -> Self:
        """Centred on ``points``, whose longer extent takes the share ``fill`` of the picture."""
        camera = cls((points.min(0) + points.max(0)) / 2, float(np.ptp(points, axis=0).max()), elevation)
        for _ in range(3):
            seen = camera.project(points, 1)[:, :2]
            across, down = ((seen.min(0) + seen.max(0)) / 2 - 0.5) * camera.width
            target = camera.target + across * camera.axes[0] - down * camera.axes[1]
            camera = cls(target, float(camera.width * np.ptp(seen, axis=0).max() / fill), elevation)
        return camera

    @property
    def axes(self) -> Array:
        return axes_towards(direction(-90, self.elevation))

    @property
    def distance(self) -> float:
        return DISTANCE_IN_WIDTHS * self.width

    @property
    def eye(self) -> Array:
        return self.target + self.distance * self.axes[2]

    def on_table(self, across: ArrayLike, down: ArrayLike) -> Array:
        """The points [..., 3] at z = 0 that are seen at these shares of the picture's width and height."""
        rays = (
            np.stack(np.broadcast_arrays(np.subtract(across, 0.5), np.subtract(0.5, down), -DISTANCE_IN_WIDTHS), -1)
            @ self.axes
        )
        return self.eye - rays * (self.eye[2] / rays[..., 2:])

    def project(self, points: Array, size: int) -> Array:
        """Each point's column, row and inverse depth, all of which vary linearly across a triangle's image."""
        seen = (points - self.eye.astype(np.float32)) @ self.axes.T.astype(np.float32)
        nearness = 1 / np.maximum(-seen[:, 2], 0.05 * self.distance)
        zoom = nearness * (DISTANCE_IN_WIDTHS * size)
        return np.stack([size / 2 + seen[:, 0] * zoom, size / 2 - seen[:, 1] * zoom, nearness], -1).astype(np.float32)
