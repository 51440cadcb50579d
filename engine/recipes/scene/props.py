"""What stands round the vessel: the step's utensil, and a little of what the step added, as in a cook's own photos."""

import numpy as np

from engine.recipes.scene import cookware, table
from engine.recipes.scene.layout import arrange
from engine.recipes.scene.pieces import copies, samples
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.camera import Camera
from engine.recipes.scene.render.mesh import Mesh, rotation
from engine.recipes.scene.setting import Setting
from engine.recipes.scene.stage import Area, Stage
from engine.recipes.scene.vessels import PINCH_BOWL
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Entity, Item, walk
from engine.recipes.states.lexicon import Food, find_food
from engine.recipes.states.lexicon.vessels import MIXING_BOWLS, PANS, POTS

PROP_RADIUS = 2.7
_STIRRED_IN = (*MIXING_BOWLS, *PANS, *POTS)
_WHISKING, _STIRRING = ("whisk", "whip", "beat"), ("stir", "mix", "fold", "toss", "saut", "combine", "cream ")
# How many are shown, of the foods that are shown whole.
_SHOWN_WHOLE = {"egg": 2, "citrus": 1, "clove": 4, "chilli": 2, "sprig": 2, "leaf": 4, "mushroom": 2, "berry": 7}
_IN_A_PINCH_BOWL = ("spice", "nut", "seed", "sweet", "sugar", "syrup", "sauce", "oil", "cheese", "dairy", "liquid")
_NOT_WORTH_SHOWING = ("water", "cooking spray", "ice", "stock", "stock cube", "extract")
_CORNERS = ((0.11, 0.12), (0.9, 0.92), (0.89, 0.11))
"""As shares of the picture's width and height."""


def utensil(top: Worktop) -> list[Mesh]:
    """The tool that the step uses, resting in the food."""
    setting, vessel = top.setting, top.vessel
    if top.has_knife:
        return [part.turned(-0.06).moved(-6, -8.8, vessel.floor) for part in table.knife()]
    if setting.vessel == "glass" and any(
        item.mixture and item.mixture.name in ("drink", "smoothie") for item in setting.items
    ):
        straw = table.straw(top.look, vessel.depth + 3)[0].turned(0.5, -1.33)
        return [straw.moved(x, y, vessel.floor) for x, y in vessel.cups]
    if (
        setting.is_last
        or setting.vessel not in _STIRRED_IN
        or any(item.is_solid and item.mixture for item in setting.items)
    ):
        return []
    if not any(word in setting.text for word in (*_WHISKING, *_STIRRING)) or top.has_whole_things:
        return []
    is_smooth = sum(item.grams for item in walk(setting.items) if item.is_solid) < 0.25 * sum(
        item.grams for item in setting.items
    )
    is_whisked = is_smooth and any(word in setting.text for word in _WHISKING)
    yaw = -0.55 if "handle" in vessel.fittings else 2.3 if "loops" in vessel.fittings else 0.75
    out = 0.5 * vessel.radius
    rest = float(top.height(out * np.cos(yaw), out * np.sin(yaw), 2)) - (0.1 if is_whisked else 0.9)
    rest = max(rest, float(top.ground(out, 0)) + 1.0)
    pitch = -max(np.arctan2(vessel.rim + 0.8 - rest, vessel.radius - out), 0.5)
    parts = table.whisk(top.look) if is_whisked else table.wooden_spoon()
    return [
        part.scaled(min(1.15, vessel.radius / 10)).turned(0.0, pitch).moved(out, 0, rest).turned(yaw) for part in parts
    ]


def add_ingredients(stage: Stage, top: Worktop, camera: Camera) -> None:
    """Up to two, in the corners. ``stage`` has the linen, for them to lie on."""
    setting, vessel = top.setting, top.vessel
    if len(vessel.cups) > 1 or vessel.finish == "none" or top.close_up or setting.vessel == "baking sheet":
        return
    total = sum(item.grams for item in setting.items)
    main = [item.name for item in walk(setting.items) if item.grams > 0.6 * total and not item.is_solid]
    foods = {food.name: food for name in setting.added if name not in main and (food := _as_prop(name))}
    is_savoury = not any(food.group in ("sugar", "sweet") for food in foods.values())
    chosen = sorted(
        foods.values(),
        key=lambda food: (food.shape not in _SHOWN_WHOLE, not is_savoury and food.group == "spice", -food.tint),
    )
    corners = _CORNERS[:1] + (_CORNERS[2:] if {"fork", "spoon"} & set(vessel.fittings) else _CORNERS[1:2])
    if vessel.longer > 3:  # An oblong dish leaves room only above and below.
        corners = ((0.2, 0.1), (0.8, 0.93))
    for food, corner in zip(chosen, corners, strict=False):
        x, y = _clear_of_vessel(top, camera.on_table(*corner)[:2])
        if food.shape in _SHOWN_WHOLE and food.size > 1.2:
            whole = Portion.of(Item(Entity(food.name, "", "", form="halved" if food.shape == "citrus" else "whole")))
            count = 3 if food.size > 3 and food.shape == "berry" else _SHOWN_WHOLE[food.shape]
            if food.shape == "egg":
                for at, egg in enumerate(samples(whole, count=count)):
                    stage.place(
                        [egg.scaled(0.82).moved(z=1.75)], x + np.sign(x) * 3.4 * at, y - np.sign(y) * 2.8 * at, at + 0.5
                    )
            else:
                scale = 0.75 if food.shape == "citrus" else 1
                stage.pile(
                    copies(
                        stage,
                        food.name,
                        [mesh.scaled(scale) for mesh in samples(whole)],
                        count,
                        Area(3.4, 3.4, x=x, y=y),
                    )
                )
        else:
            item = Item(Entity(food.name, "", "", position="mixed", grams=80))
            pinch = Worktop(Setting("serving bowl", (item,)), PINCH_BOWL, top.look, top.seed)
            arrange(pinch)
            stage.place([*cookware.body(PINCH_BOWL, top.look), *pinch.meshes], x, y)


def _as_prop(name: str) -> Food | None:
    """Juice and zest are shown as their fruit."""
    food = find_food(name)
    if food and food.name.endswith((" juice", " zest")):
        food = find_food(food.name.rpartition(" ")[0])
    if food and food.group == "egg":
        return find_food("egg")
    if not food or food.name in _NOT_WORTH_SHOWING or (food.shape == "block" and food.dissolves):
        return None
    is_whole = food.shape in _SHOWN_WHOLE and 1.2 < food.size < 12 and food.group != "leafy"
    return (
        food
        if is_whole or (food.group in _IN_A_PINCH_BOWL and food.shape not in ("stick", "round", "slice", "bun"))
        else None
    )


def _clear_of_vessel(top: Worktop, place: np.ndarray) -> tuple[float, float]:
    vessel = top.vessel
    around = vessel.area(min(vessel.floor + 3, vessel.rim)).inset(
        -PROP_RADIUS - vessel.wall - 1.5 * ("motor" in vessel.fittings)
    )
    x, y = place * max(1, 1 / float(around.reach(*(place @ rotation(vessel.yaw)[:2, :2]))))
    return x, y
