"""From meshes and a camera to a finished picture."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from engine.recipes.scene.render import shadows
from engine.recipes.scene.render.camera import Camera
from engine.recipes.scene.render.lighting import light
from engine.recipes.scene.render.mesh import GAMMA, Mesh
from engine.recipes.scene.render.noise import Array, compiled, noise_table, ramp
from engine.recipes.scene.render.raster import NO_LIMIT, NOTHING, rasterise, vertex_normals
from engine.recipes.scene.render.texture import COLOUR, GLASS, GRAIN, MURK, NORMAL, TOAST, surfaces

SUPERSAMPLING = 1.5
_LEVELS = 4096


def render(meshes: Sequence[Mesh], backdrop: Mesh, camera: Camera, size: int) -> Image.Image:
    """The ``backdrop`` must fill the view. It casts no shadows."""
    side = 2 * round(size * SUPERSAMPLING / 2)
    vertices, faces, kinds, materials = _gathered([*meshes, backdrop])
    points = np.ascontiguousarray(vertices[:, :3])
    vertices[:, NORMAL:COLOUR] = vertex_normals(points, faces)
    is_liquid, is_glass = ((materials[:, field] > 0)[kinds[faces[:, 0]]] for field in (MURK, GLASS))
    solid = faces[~is_liquid & ~is_glass]
    casting = solid[: -len(backdrop.faces)]
    window = shadows.shadow_maps(points, casting, camera, shadows.WINDOW[None], shadows.WINDOW_PIXELS)
    room = shadows.shadow_maps(points, casting, camera, shadows.ROOM, shadows.ROOM_PIXELS)
    seen = camera.project(points, side)
    picture = np.zeros((side, side, 3), np.float32)
    nearby = np.zeros((side // shadows.STRIDE, side // shadows.STRIDE, 3), np.float32)

    def visible(layer: Array, behind: Array, limit: Array = NO_LIMIT) -> tuple[Array, Array]:
        nearness, ids = behind.copy(), np.full((side, side), NOTHING, np.int32)
        rasterise(seen, layer, nearness, ids, limit)
        return nearness, ids

    def draw(layer: Array, behind: Array, limit: Array = NO_LIMIT) -> Array:
        if not len(layer):
            return behind
        nearness, ids = visible(layer, behind, limit)
        pixels = surfaces(ids, seen, layer, vertices, kinds, materials, noise_table())
        every = np.s_[:: shadows.STRIDE, :: shadows.STRIDE]
        np.copyto(nearby, pixels[every][..., COLOUR:TOAST], where=ids[every][..., None] >= 0)
        blurred = ndimage.uniform_filter(nearby, (side // 70, side // 70, 0))
        lit = shadows.visibility(pixels, ids, camera.width / side, window, room)
        light(picture, pixels, ids, nearness, behind, lit, blurred, materials, camera.eye, camera.width / side)
        return nearness

    nearness = draw(faces[is_liquid], draw(solid, np.full((side, side), 1e-6, np.float32)))
    if len(glass := faces[is_glass]):
        far_wall = draw(glass, nearness, visible(glass, nearness)[0] * np.float32(0.9995))
        draw(glass, far_wall)
    image = Image.fromarray(_developed(picture, _tone_curve())).resize((size, size), Image.Resampling.LANCZOS)
    image = image.filter(ImageFilter.UnsharpMask(1.0, 35, 0))
    return _focused(image, nearness, camera)


def _gathered(meshes: Sequence[Mesh]) -> tuple[Array, Array, Array, Array]:
    """The vertices' channels, the faces, each vertex's material number, and the materials."""
    counts = [len(mesh.points) for mesh in meshes]
    starts = np.cumsum([0, *counts], dtype=np.int32)
    vertices = np.empty((starts[-1], GRAIN + 3), np.float32)
    for mesh, start in zip(meshes, starts, strict=False):
        own = vertices[start : start + len(mesh.points)]
        own[:, :NORMAL], own[:, COLOUR:TOAST] = mesh.points, mesh.colour
        own[:, TOAST], own[:, GRAIN:] = mesh.toast, mesh.grain
    faces = np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)])
    kinds = np.repeat(np.arange(len(meshes), dtype=np.int32), counts)
    return vertices, faces, kinds, np.array([mesh.material for mesh in meshes], np.float32)


def _tone_curve() -> Array:
    """Linear light to sRGB bytes, with a little more contrast."""
    shown = np.linspace(0, 1, _LEVELS) ** (1 / GAMMA)
    return np.round(255 * (0.82 * shown + 0.18 * ramp(shown, 0, 1))).astype(np.uint8)


@compiled
def _developed(picture: Array, curve: Array) -> Array:
    """The light falls off gently away from the window."""
    side = len(picture)
    shown = np.empty(picture.shape, np.uint8)
    for row in range(side):
        for column in range(side):
            exposure = 1.06 - 0.2 * ((row / side - 0.4) ** 2 + (column / side - 0.35) ** 2)
            brightest = exposure * max(picture[row, column, 0], picture[row, column, 1], picture[row, column, 2])
            # The three channels share one shoulder. Apart, red would saturate first and turn cream greenish.
            exposure /= np.sqrt(np.sqrt(1 + brightest**4))
            for axis in range(3):
                level = int(picture[row, column, axis] * exposure * _LEVELS)
                shown[row, column, axis] = curve[min(max(level, 0), _LEVELS - 1)]
    return shown


def _focused(image: Image.Image, nearness: Array, camera: Camera) -> Image.Image:
    """Blur what is well behind the subject, as a lens would."""
    behind = (1 / nearness[::6, ::6] - camera.distance) / camera.width
    mask = Image.fromarray((255 * ramp(behind, 0.14, 0.6)).astype(np.uint8)).resize(
        image.size, Image.Resampling.BILINEAR
    )
    return Image.composite(image.filter(ImageFilter.GaussianBlur(image.width / 330)), image, mask)
