"""Draw a setting: fill its vessel, lay the table, frame it and render it."""

import numpy as np
from PIL import Image

from engine.recipes.scene import cookware, table
from engine.recipes.scene.labels import time_in, with_tag
from engine.recipes.scene.layout import arrange
from engine.recipes.scene.look import Look
from engine.recipes.scene.render.camera import Camera
from engine.recipes.scene.render.mesh import Mesh
from engine.recipes.scene.render.picture import render
from engine.recipes.scene.setting import SIZE, Setting
from engine.recipes.scene.solids import outline
from engine.recipes.scene.vessels import VESSELS
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import walk


def draw(setting: Setting, look: Look, seed: int, size: int = SIZE) -> Image.Image:
    vessel = VESSELS[setting.vessel]
    food: list[Mesh] = []
    for number, (x, y) in enumerate(vessel.cups):
        top = Worktop(setting, vessel, look, seed + number)
        arrange(top)
        food += [mesh.moved(x, y) for mesh in top.meshes]
    bodies = [mesh.moved(x, y) for x, y in vessel.cups for mesh in cookware.body(vessel, look)]
    framed = [mesh.points[::5] for mesh in (*(bodies or [cookware.inner_surface(vessel)]), *food)]
    fill = vessel.fill
    if area := top.close_up:
        ring = np.column_stack(
            [outline(24, area.squareness) * (area.half_x, area.half_y) + (area.x, area.y), np.full(24, vessel.floor)]
        )
        framed, fill = [ring, *(mesh.points[::5] for mesh in food)], 0.9
    if "motor" in vessel.fittings:
        framed.append(np.array([(0, -vessel.radius, 0)]))
    points = np.concatenate(framed)
    turn = np.array(
        [[np.cos(vessel.yaw), np.sin(vessel.yaw), 0], [-np.sin(vessel.yaw), np.cos(vessel.yaw), 0], [0, 0, 1]]
    )
    camera = Camera.framing(points @ turn, top.elevation, fill)
    meshes = [mesh.turned(vessel.yaw) for mesh in (*bodies, *cookware.fittings(vessel, look), *food, *_utensil(top))]
    if setting.vessel not in ("counter", "bag", "rack"):
        reach = np.abs(vessel.cups).max(0) + vessel.area(vessel.rim if vessel.is_flat else vessel.floor + 1).radius
        meshes.append(
            table.linen(look, camera.width / 2, np.add(reach, (vessel.longer + 1, 1 + vessel.longer * vessel.yaw)))
        )
    picture = render(meshes, table.table(look, camera), camera, size)
    # Resting or chilling changes nothing that can be drawn, so the time says what the step did.
    label = time_in(setting.text) if setting.is_repeat and not setting.is_last else None
    return with_tag(picture, label, look) if label else picture


def draw_table(look: Look, size: int = SIZE) -> Image.Image:
    """With nothing on it but the linen and a spoon."""
    camera = Camera(np.zeros(3), 30, 70)
    spoon = [part.turned(-1.72).moved(12.6, 8, 0.6) for part in table.wooden_spoon()]
    return render([table.linen(look, 15, np.ones(2)), *spoon], table.table(look, camera), camera, size)


def _utensil(top: Worktop) -> list[Mesh]:
    """The tool that the step uses, resting in the food."""
    setting, vessel = top.setting, top.vessel
    if setting.vessel == "cutting board" and any(item.entity.form for item in setting.items):
        return [part.turned(-0.06).moved(-6, -8.8, vessel.floor) for part in table.knife()]
    if setting.is_last or setting.vessel not in ("bowl", "small bowl", "skillet", "saucepan", "pot", "wok"):
        return []
    if any(item.is_solid and item.mixture for item in setting.items):
        return []
    is_smooth = sum(item.grams for item in walk(setting.items) if item.is_solid) < 0.25 * sum(
        item.grams for item in setting.items
    )
    is_whisked = is_smooth and any(word in setting.text for word in ("whisk", "whip", "beat"))
    if not is_whisked and not any(
        word in setting.text for word in ("stir", "mix", "fold", "toss", "saut", "combine", "cream ")
    ):
        return []
    yaw = -0.55 if "handle" in vessel.fittings else 0.75 if vessel.finish == "glaze" else 2.3
    scale = min(1.15, vessel.radius / 10)
    out = 0.5 * vessel.radius
    rest = float(top.height(out * np.cos(yaw), out * np.sin(yaw), 2)) - (0.1 if is_whisked else 0.9)
    rest = max(rest, float(top.ground(out, 0)) + 1.0)
    pitch = -max(np.arctan2(vessel.rim + 0.8 - rest, vessel.radius - out), 0.5)
    parts = table.whisk(top.look) if is_whisked else table.wooden_spoon()
    return [part.scaled(scale).turned(0.0, pitch).moved(out, 0, rest).turned(yaw) for part in parts]
