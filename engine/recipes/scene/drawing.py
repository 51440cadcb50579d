"""Draw a setting: fill its vessel, lay the table, frame it and render it."""

import numpy as np
from PIL import Image

from engine.recipes.scene import cookware, props, table
from engine.recipes.scene.labels import time_in, with_tag
from engine.recipes.scene.layout import arrange
from engine.recipes.scene.look import Look
from engine.recipes.scene.render.camera import Camera
from engine.recipes.scene.render.mesh import Mesh, rotation
from engine.recipes.scene.render.picture import render
from engine.recipes.scene.setting import SIZE, Setting
from engine.recipes.scene.solids import outline
from engine.recipes.scene.stage import Stage
from engine.recipes.scene.vessels import vessel_of
from engine.recipes.scene.worktop import Worktop

CLOSE_UP_FILL = 0.9
REPEAT_ZOOM = 0.12
"""A step that changes nothing visible is seen from this much closer, so that its picture is not a copy."""
_ON_THE_BARE_TABLE = ("counter", "bag")


def draw(setting: Setting, look: Look, seed: int, size: int = SIZE) -> Image.Image:
    vessel = vessel_of(setting)
    food: list[Mesh] = []
    for number, (x, y) in enumerate(vessel.cups):
        top = Worktop(setting, vessel, look, seed + number)
        arrange(top)
        food += [mesh.moved(x, y) for mesh in top.meshes]
    bodies = [mesh.moved(x, y) for x, y in vessel.cups for mesh in cookware.body(vessel, look)]
    camera = _camera(top, bodies, food)
    meshes = [
        mesh.turned(vessel.yaw) for mesh in (*bodies, *cookware.fittings(vessel, look), *food, *props.utensil(top))
    ]
    around = Stage(seed)
    if setting.vessel in _ON_THE_BARE_TABLE:
        around.put(
            table.linen(look, 0.5 * camera.width, np.full(2, 16.0)).moved(-0.3 * camera.width, -0.2 * camera.width)
        )
    else:
        reach = np.abs(vessel.cups).max(0) + vessel.area(vessel.rim if vessel.is_flat else vessel.floor + 1).radius
        around.put(
            table.linen(look, camera.width / 2, np.add(reach, (vessel.longer + 1, 1 + vessel.longer * vessel.yaw)))
        )
    props.add_ingredients(around, top, camera)
    picture = render([*meshes, *around.meshes], table.table(look, camera), camera, size)
    # Resting or chilling changes nothing that can be drawn, so the time says what the step did.
    label = time_in(setting.text) if setting.repeats and not setting.is_last else None
    return with_tag(picture, label, look) if label else picture


def draw_table(look: Look, size: int = SIZE) -> Image.Image:
    """With nothing on it but the linen and a spoon."""
    camera = Camera(np.zeros(3), 30, 70)
    spoon = [part.turned(-1.72).moved(12.6, 8, 0.6) for part in table.wooden_spoon()]
    return render([table.linen(look, 15, np.ones(2)), *spoon], table.table(look, camera), camera, size)


def _camera(top: Worktop, bodies: list[Mesh], food: list[Mesh]) -> Camera:
    vessel, area = top.vessel, top.close_up
    framed = [mesh.points[::5] for mesh in food]
    if area:
        ring = outline(24, area.squareness) * (area.half_x, area.half_y) + (area.x, area.y)
        framed.append(np.column_stack([ring, np.full(24, vessel.floor)]))
    else:
        framed += [mesh.points[::5] for mesh in bodies or [cookware.inner_surface(vessel)]]
    if "motor" in vessel.fittings:
        framed.append(np.array([(0, -vessel.radius, 0)]))
    fill = (CLOSE_UP_FILL if area else vessel.fill) * (1 + REPEAT_ZOOM * (top.setting.repeats % 3))
    return Camera.framing(np.concatenate(framed) @ rotation(vessel.yaw).T, top.elevation, fill)
