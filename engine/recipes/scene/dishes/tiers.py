"""Slabs of one layer on another, with bare sides: plain cakes, cheesecakes, brownies, bars and frittatas."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish
from engine.recipes.scene.dishes.finishes import (
    GLAZE,
    garnish,
    spread_on,
    strew,
    studs,
    swooshes,
    use_of,
)
from engine.recipes.scene.dishes.shaping import (
    bench,
    seed_of,
    slab,
)
from engine.recipes.scene.dishes.slicing import (
    SMOOTH,
    SPONGE,
    Layer,
    Whole,
    outline_of,
)
from engine.recipes.scene.portion import TOAST
from engine.recipes.scene.render.mesh import Mesh, rgb
from engine.recipes.scene.render.noise import Array, noise, ramp
from engine.recipes.scene.spoonfuls import crumbs
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

CAKE_CRUST = materials.CRUST.but(gloss=0.3, bump=0.1, scale=0.4, pores=0.06)
_CRUST_COLOUR = rgb("dcb888")
_THICKEST_TOPPING = 1.5
_HEIGHT_BY_WEIGHT = 0.8
"""The power of its weight to which a layer's height is in proportion. Below 1, so that thin layers still show."""


class Tier(NamedTuple):
    layer: Layer
    item: Item | None = None
    """None for the dish's own batter."""


def crumb_of(dish: Dish, height: float) -> Layer:
    share = dish.body.solids / (dish.base.grams + 1)
    material = SPONGE.but(pores=0.25, gloss=0.45) if dish.kind in ("brownies", "frittata") else SPONGE
    return Layer(
        dish.colour, height, dish.body.seasoned(material), dish.mix_ins, float(np.clip(0.7 * share, 0.1, 0.22))
    )


def _is_layer(item: Item, dish: Dish) -> bool:
    """As against a garnish, or a syrup that soaks in."""
    if dish.kind == "frittata" or item.entity.form == "soaked" or item.grams < max(0.16 * dish.base.grams, 110):
        return False
    return use_of(item) in ("frosting", "glaze", "crumbs") or bool(item.mixture) or dish.kind == "bars"


def _lowest_tiers(dish: Dish, added: Sequence[Item]) -> list[Tier]:
    crumb = crumb_of(dish, dish.base.grams**_HEIGHT_BY_WEIGHT)
    if dish.kind != "cheesecake":
        return [Tier(crumb)]
    heaviest = max(item.grams for item in (dish.base, *added))
    biscuit = Tier(Layer(dish.biscuit_colour, 0.22 * heaviest**_HEIGHT_BY_WEIGHT, materials.CRUMB_COATING))
    if dish.body.grams_of("cheese", "dairy") < 0.25 * dish.base.grams:
        return [biscuit]
    filling = Tier(replace(crumb, material=SMOOTH, pieces=()))
    return [biscuit, filling] if dish.body.pieces else [filling]


def _tiers(dish: Dish, height: float) -> list[Tier]:
    """From the bottom up. Those that were there when it was baked come to ``height``."""
    added = [item for item in (*dish.layers, *dish.later) if _is_layer(item, dish)]
    tiers = _lowest_tiers(dish, added)
    for item in added:
        is_first_filling = dish.kind == "cheesecake" and len(tiers) == 1
        is_topping = (item in dish.later or use_of(item) == "crumbs") and not is_first_filling
        layer = Layer.of(item, item.grams**_HEIGHT_BY_WEIGHT * (0.42 if is_topping else 1))
        is_more_batter = "batter" in item.name and dish.kind in ("cake", "brownies")
        tiers.append(Tier(replace(layer, material=SPONGE)) if is_more_batter else Tier(layer, item))
    scale = height / (sum(layer.height for layer, item in tiers if item not in dish.later) + 1e-6)
    limits = [_THICKEST_TOPPING if item in dish.later else height for _, item in tiers]
    return [
        Tier(replace(layer, height=min(layer.height * scale, limit)), item)
        for (layer, item), limit in zip(tiers, limits, strict=True)
    ]


def _garnishes(dish: Dish) -> list[Item]:
    """What lies on the top layer."""
    buried = max((at for at, item in enumerate(dish.layers) if _is_layer(item, dish)), default=-1)
    items = [item for item in (*dish.layers[buried + 1 :], *dish.later) if not _is_layer(item, dish)]
    is_bare = not any(_is_layer(item, dish) for item in dish.later)
    shown = []
    for item in items:
        if item.entity.form == "soaked" and is_bare:  # Only a trace stays on top.
            shown.append(Item(item.entity, tuple(part.but(grams=1) for part in item.parts)))
        elif item.entity.form != "soaked" and item.entity.position != "inside":
            shown.append(item)
    return [*dish.coats, *shown]


def _baked(body: Mesh, dish: Dish, layer: Layer, reach: Array, up: Array, seed: float) -> Mesh:
    """With the crust of its kind. ``reach`` is 1 at its edge, and ``up`` is 1 on a top that can be seen."""
    lumps, edge = noise(body.points, 2.4, seed, 3), ramp(reach, 0.6, 1)
    body = body.moved(z=up * lumps * (0.03 if dish.kind == "cake" else 0.07))
    if dish.kind == "frittata":
        return body.toasted(dish.toast * (0.1 + 0.35 * edge + 0.16 * lumps)).made_of(dish.body.seasoned(CAKE_CRUST))
    body = body.painted(np.minimum(layer.colour, _CRUST_COLOUR), 0.6 * (layer.colour[0] > 0.6))
    body = body.toasted(dish.crust_toast * (0.3 + 0.3 * edge + 0.05 * lumps))
    if dish.kind == "brownies":  # They sink in the middle, under a paler, papery skin.
        body = body.moved(z=0.3 * up * ramp(reach, 0.8, 0.95)).painted(layer.colour**0.84, up * ramp(lumps, -1.5, 1))
        return body.made_of(CAKE_CRUST.but(gloss=0.55, cracks=1, scale=0.6))
    if dish.kind == "cake":  # The top bursts in a few short cracks as it domes.
        lines = ramp(np.abs(noise(body.points, (11, 6, 9), seed, 3)), 0.16, 0.03)
        cracks = up * lines * ramp(reach + 0.15 * lumps, 0.7, 0.3)
        body = body.moved(z=-0.14 * cracks).toasted(-0.3 * dish.crust_toast * cracks)
    return body.made_of(layer.material if dish.kind == "cheesecake" else dish.body.seasoned(CAKE_CRUST))


def _mesh_of(tier: Tier, dish: Dish, area: Area, is_top: bool, seed: float) -> Mesh:
    layer, item = tier
    dome = 0.7 * (item is None and dish.kind == "cake" and is_top)
    body = slab(area, layer.height + 0.1, layer.colour, 0.35 if is_top else 0.12, dome, 84 if is_top else 20)
    reach, up = area.reach(body.x, body.y), ramp(body.z, 0.5 * layer.height, layer.height) * is_top
    if item is None and layer.material is not SMOOTH:
        return _baked(body.roughened(0.035, 1.6, seed), dish, layer, reach, up, seed)
    use, is_baked = use_of(item) if item else "", item.entity.doneness in TOAST if item else dish.is_cooked
    if use == "frosting" and not is_baked and dish.kind != "cheesecake":
        return spread_on(body, up * (0.2 + swooshes(body, seed)) * ramp(reach, 1.02, 0.9))
    if is_baked:
        scorched = 1.5 * up * (1 + 0.2 * noise(body.points, 4, seed, 3)) * dish.called("basque|burnt")
        body = body.toasted(0.06 + 0.3 * ramp(reach, 0.75, 1) * ramp(body.z, 0, layer.height) + scorched)
    body = body.moved(z=0.04 * up * noise(body.points, 5, seed))
    return layer.studded(body).made_of(GLAZE if use == "glaze" else layer.material)


def stacked(top: Worktop, dish: Dish, area: Area, height: float) -> Whole:
    place, tiers, level = bench(top), _tiers(dish, height), -0.1
    for number, tier in enumerate(tiers):
        place.put(_mesh_of(tier, dish, area, number == len(tiers) - 1, seed_of(place)).moved(z=level))
        level += tier.layer.height
    body, outline, (layer, item) = place.meshes[-1], outline_of(place.meshes), tiers[-1]
    if item and use_of(item) == "crumbs":
        crumbs(place, Blend.of([item]), area.inset(0.2))
    elif item:
        strew(place, Blend.of([item]), area.inset(0.3), 0.3)
    elif dish.kind == "frittata":
        place.put(*studs(place, body, layer.pieces, 0.5 * dish.base.grams, 1.25))
    else:  # Most pieces sink as a batter bakes.
        place.put(*studs(place, body, layer.pieces, 2 * dish.base.grams))
    garnish(place, body, _garnishes(dish), area, item is None and dish.kind in ("cake", "brownies", "bars"))
    toast = 0.4 * dish.crust_toast * (dish.kind == "cake")
    return Whole(place.meshes, area, [tier.layer for tier in tiers], outline, toast=toast)
