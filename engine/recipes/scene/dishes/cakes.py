"""Dishes that are set in a tin and then cut: cakes, cheesecakes, brownies, bars and frittatas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import Dish, is_bread
from engine.recipes.scene.dishes.finishes import (
    GLAZE,
    decorate,
    piped,
    spread_on,
    strew,
    studs,
    swooshes,
    use_of,
)
from engine.recipes.scene.dishes.shaping import (
    bench,
    floor_of,
    seed_of,
    slab,
    stand,
    swollen,
    tin_area,
    turned_on_lathe,
)
from engine.recipes.scene.dishes.slicing import (
    SMOOTH,
    SPONGE,
    Layer,
    Whole,
    leave_in_tin,
    outline_of,
    serve_round,
    serve_squares,
)
from engine.recipes.scene.render.mesh import Mesh, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.spoonfuls import crumbs
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

ROUND_TIN, SQUARE_TIN = Area(9.5, 9.5), Area(9.6, 9.6, 16)
BISCUIT, CRUST = rgb("c48f4c"), rgb("dcb888")
CAKE_CRUST = materials.CRUST.but(gloss=0.3, bump=0.1, scale=0.4, pores=0.06)


def is_in_tin(top: Worktop) -> bool:
    return not top.vessel.is_flat and top.setting.vessel != "serving bowl"


def crumb_of(dish: Dish, height: float) -> Layer:
    share = dish.body.solids / (dish.base.grams + 1)
    material = SPONGE.but(pores=0.25, gloss=0.45) if dish.kind in ("brownies", "frittata") else SPONGE
    return Layer(dish.colour, height, dish.body.seasoned(material), dish.mix_ins, float(np.clip(share, 0.12, 0.29)))


def _is_layer(item: Item, dish: Dish) -> bool:
    """As against a garnish."""
    is_bulky = item.grams > 0.16 * dish.base.grams and item.grams > 110
    return is_bulky and (use_of(item) in ("frosting", "glaze", "crumbs") or bool(item.mixture) or dish.kind == "bars")


def _strata(dish: Dish) -> tuple[list[tuple[Layer, Item | None]], list[Item]]:
    """Its layers, each with the item that it is and a height in proportion to its weight, and then its garnishes."""
    added = [*dish.layers, *dish.later]
    thick = [item for item in added if _is_layer(item, dish) and "soaked" not in item.entity.form]
    thick = [] if dish.kind == "frittata" else thick
    strata: list[tuple[Layer, Item | None]] = [(crumb_of(dish, dish.base.grams**0.8), None)]
    if dish.kind == "cheesecake":
        biscuit = Layer(_biscuit_colour(dish), 0.22 * max([dish.base.grams, *(i.grams for i in thick)]) ** 0.8)
        is_base_filling = dish.body.grams_of("cheese", "dairy") > 0.25 * dish.base.grams
        filling = [(replace(strata[0][0], material=SMOOTH, pieces=()), None)] * is_base_filling
        has_base = not is_base_filling or bool(dish.body.pieces)
        strata = [(replace(biscuit, material=materials.CRUMB_COATING), None)] * has_base + filling
    for item in thick:
        is_topping = item in dish.later or use_of(item) == "crumbs"
        is_batter = "batter" in item.name and dish.kind in ("cake", "brownies", "loaf")
        layer = Layer.of(
            item, item.grams**0.8 * (0.42 if is_topping and len(strata) > (dish.kind == "cheesecake") else 1)
        )
        strata.append((replace(layer, material=SPONGE), None) if is_batter else (layer, item))
    last = max((added.index(item) for item in thick if item in dish.layers), default=-1)
    garnishes = [item for item in added[last + 1 :] if item not in thick and item.entity.position != "inside"]
    soaks = [item for item in garnishes if item.entity.form == "soaked"]
    traces = [Item(item.entity, tuple(part.but(grams=1) for part in item.parts)) for item in soaks if not thick]
    return strata, [*dish.coats, *traces, *(item for item in garnishes if item not in soaks)]


def _biscuit_colour(dish: Dish) -> np.ndarray:
    is_dark = dish.has("oreo", "chocolate cookie", "chocolate wafer", "chocolate sandwich")
    return rgb("33221c") if is_dark else BISCUIT


def _tier(top: Worktop, dish: Dish, area: Area, layer: Layer, item: Item | None, is_top: bool) -> Mesh:
    seed, use = seed_of(top), use_of(item) if item else "baked"
    is_risen = use == "baked" and dish.kind == "cake" and is_top
    body = slab(area, layer.height + 0.1, layer.colour, 0.35 if is_top else 0.12, 0.7 * is_risen, 84 if is_top else 20)
    reach, up = area.reach(body.x, body.y), ramp(body.z, 0.5 * layer.height, layer.height)
    body = body.roughened(0.035 if use == "baked" else 0.01, 1.6, seed)
    if use == "baked" and layer.material is not SMOOTH:
        is_brownie = dish.kind == "brownies"
        lumps = noise(body.points, 2.4, seed, 3)
        rim = is_brownie * 0.3 * ramp(reach, 0.8, 0.95)
        body = body.moved(z=is_top * up * (rim + (0.03 + 0.04 * (dish.kind != "cake")) * lumps))
        body = body.painted(np.minimum(layer.colour, CRUST), 0.6 * (dish.kind != "frittata") * (layer.colour[0] > 0.6))
        browning = (0.1, 0.35, 0.16) if dish.kind == "frittata" else (0.3, 0.3, 0.05)
        body = body.toasted(dish.crust_toast * (browning[0] + browning[1] * ramp(reach, 0.6, 1) + browning[2] * lumps))
        if is_brownie:  # The sugar rises to a paler, papery skin.
            skin = body.painted(layer.colour**0.84, up * ramp(lumps, -1.5, 1))
            return skin.made_of(CAKE_CRUST.but(gloss=0.55, cracks=1, scale=0.6))
        if is_risen:  # The top bursts in a few short cracks as it domes.
            cracks = ramp(np.abs(noise(body.points, (11, 6, 9), seed, 3)), 0.16, 0.03) * ramp(
                reach + 0.15 * lumps, 0.7, 0.3
            )
            body = body.moved(z=-0.14 * cracks).toasted(-0.3 * dish.crust_toast * cracks)
        return body.made_of(layer.material if dish.kind == "cheesecake" else dish.body.seasoned(CAKE_CRUST))
    is_set = item is None or dish.kind == "cheesecake" or item.entity.doneness in ("baked", "golden")
    if use == "frosting" and not is_set:
        return spread_on(body, is_top * up * (0.2 + swooshes(body, seed)) * ramp(reach, 1.02, 0.9))
    if dish.is_cooked and (item is None or item.entity.doneness in ("baked", "golden", "browned")):
        scorched = 1.5 * up * (1 + 0.2 * noise(body.points, 4, seed, 3)) * dish.called("basque|burnt")
        body = body.toasted(0.06 + 0.3 * ramp(reach, 0.75, 1) * ramp(body.z, 0, layer.height) + scorched)
    body = body.moved(z=0.04 * is_top * up * noise(body.points, 5, seed))
    return layer.studded(body).made_of(GLAZE if use == "glaze" else layer.material)


def stacked(top: Worktop, dish: Dish, area: Area, height: float) -> Whole:
    """One layer on another, with bare sides."""
    place, (strata, garnishes) = bench(top), _strata(dish)
    total = sum(layer.height for layer, item in strata if item not in dish.later)
    strata = [
        (replace(layer, height=min(layer.height * height / total, height if item not in dish.later else 1.5)), item)
        for layer, item in strata
    ]
    level = 0.0
    for number, (layer, item) in enumerate(strata):
        body = _tier(place, dish, area, layer, item, number == len(strata) - 1).moved(z=level - 0.1)
        place.put(body)
        level += layer.height
    outline = outline_of(place.meshes)
    if item and use_of(item) == "crumbs":
        crumbs(place, Blend.of([item]), area.inset(0.2))
    elif item and layer.pieces:
        strew(place, Blend.of([item]), area.inset(0.3), 0.3)
    elif len(strata) == 1 or dish.kind != "cheesecake":
        place.put(
            *studs(
                place,
                body,
                dish.mix_ins if item is None else (),
                dish.base.grams * (0.5 if dish.kind == "frittata" else 2),
                1.25 if dish.kind == "frittata" else 1,
            )
        )
    _garnish(place, body, garnishes, area, item is None and dish.kind in ("cake", "brownies"))
    return Whole(
        place.meshes,
        area,
        [layer for layer, _ in strata],
        outline,
        toast=0.4 * dish.crust_toast * (dish.kind == "cake"),
    )


def _garnish(top: Worktop, body: Mesh, items: Sequence[Item], area: Area, is_bare: bool) -> None:
    """Cream that goes on a finished round cake is piped round its edge."""
    creams = [item for item in items if use_of(item) == "frosting"] if area.squareness < 3 and not is_bare else []
    if creams:
        rosettes(top, Blend.of(creams[:1]).colour, area.radius - 1.5)
    rest = [item for item in items if item not in creams]
    decorate(top, body, rest, area.scaled(0.68 if creams else 0.86), "spread" if is_bare else "dollop")


def rosettes(top: Worktop, colour: np.ndarray, radius: float) -> None:
    rosette, turns = piped(1.45, 1.6, colour, 1.6), np.arange(12) * np.pi / 6 + 0.06
    x, y = radius * np.cos(turns), radius * np.sin(turns)
    top.put(*(rosette.turned(turn).moved(*at) for turn, *at in zip(turns, x, y, top.height(x, y) - 0.1, strict=True)))


def _frosted(top: Worktop, dish: Dish) -> Whole:
    """Layers of cake with a filling between them. Its sides are frosted if the recipe has done so."""
    place, area, seed = bench(top), Area(8.8, 8.8), seed_of(top)
    added = [*dish.layers, *dish.coats, *dish.later]
    creams = [item for item in added if use_of(item) in ("frosting", "glaze")]
    outer = next((item for item in creams if item.entity.position == "coating"), None)
    if outer is None and top.setting.is_last and not dish.called("victoria|naked|shortcake|sandwich"):
        outer = next((item for item in reversed(creams) if item.grams > 250 and use_of(item) == "frosting"), None)
    fillings = [item for item in dish.layers if not is_bread(item) and item.grams > 60] or creams
    storeys = min(1 + sum(map(is_bread, dish.layers)), 3)
    storeys = max(storeys, 2) if outer or top.setting.is_last or not dish.layers else storeys
    sponge = crumb_of(dish, 6.6 / max(storeys, 2))
    layers = [sponge]
    for _ in range(storeys - 1):
        layers += [*(Layer.of(item, 1.1 / len(fillings[:2])) for item in fillings[:2]), sponge]
    icing = outer or next((item for item in reversed(creams) if item in dish.later or storeys == 1), None)
    if icing:  # A frosting that is used again is named again, without its ingredients.
        icing = max((item for item in creams if item.name == icing.name), key=lambda item: item.grams)
        layers.append(Layer(Blend.of([icing]).colour, 0.8, SMOOTH))
    level = 0.0
    for layer in [replace(layers[-1], height=sum(layer.height for layer in layers))] if outer else layers:
        body = slab(area, layer.height + 0.1, layer.colour, 0.45, 0, 72 if outer or layer is layers[-1] else 20)
        if layer is sponge:
            body = body.roughened(0.04, 1.5, level).toasted(0.4 * dish.crust_toast).made_of(CAKE_CRUST.but(pores=0.4))
        else:
            up = ramp(body.z, layer.height - 0.4, layer.height) * ramp(body.radius, 8.9, 8)
            body = swollen(body, (1 - up) * 0.075 * noise(body.points, (9, 9, 1.3), seed + level, 2))
            body = layer.studded(spread_on(body, 0.7 * up * swooshes(body, seed)))
        body = body.moved(z=level - 0.1)
        place.put(body)
        level += layer.height
    outline = outline_of(place.meshes)
    is_piped = bool(outer and top.setting.is_last)
    if is_piped:
        rosettes(place, layers[-1].colour, area.radius - 1.5)
    rest = [item for item in dish.later if not icing or item.name != icing.name]
    decorate(place, body, rest, area.scaled(0.66 if is_piped else 0.82), "dollop")
    return Whole(place.meshes, area, layers, outline, replace(layers[-1], height=0.5) if outer else None)


def _bundt(top: Worktop, dish: Dish, radius: float, height: float) -> Whole:
    place, area = bench(top), Area(radius, radius)
    corners = [(0.2, 0), (0.23, 0.6), (0.36, 1.04), (0.68, 1.04), (0.94, 0.55), (1, 0)]
    body = turned_on_lathe(np.array(corners) * (radius, height), dish.colour, 84, 288)
    flutes = np.abs(np.sin(7 * body.angle)) ** 0.7 - 1
    body = swollen(body, 0.6 * flutes * ramp(body.radius, 0.25 * radius, 0.6 * radius))
    body = body.toasted(dish.crust_toast * (0.7 + 0.3 * flutes)).made_of(CAKE_CRUST)
    place.put(body)
    outline = outline_of([body])
    decorate(place, body, [item for item in dish.toppings if "batter" not in item.name], area.scaled(0.72), "dip")
    return Whole(place.meshes, area, [crumb_of(dish, height)], outline, toast=0.6 * dish.crust_toast)


def _as_one_layer(dish: Dish) -> Dish:
    """Eggs that are poured over vegetables run between them."""
    poured = [item for item in dish.layers if use_of(item) != "cheese"]
    parts = (*dish.base.parts, *(item.but(position="mixed") for item in poured))
    return replace(
        dish, base=Item(dish.base.entity, parts), layers=tuple(item for item in dish.layers if item not in poured)
    )


def cake(top: Worktop, dish: Dish) -> None:
    """Any of the kinds that are baked in a round or a square tin."""
    if dish.kind == "frittata":
        dish = _as_one_layer(dish)
    if is_in_tin(top):
        top.elevation = min(top.elevation, 48)
        height = min((0.7 if dish.later else 0.85) * top.vessel.depth, 4.2) * (
            0.8 if dish.kind in ("brownies", "bars", "frittata") else 1
        )
        if dish.called("bundt") and top.vessel.squareness < 3 and len(top.vessel.cups) == 1:
            leave_in_tin(top, _bundt(top, dish, top.vessel.radius - 0.2, 5.6), False)
            return
        lift = max(0.85 * top.vessel.depth - 4.2, 0) * (len(top.vessel.cups) > 1 or top.vessel.radius < 7)
        leave_in_tin(top, stacked(top, dish, tin_area(top), height), dish.is_cut, lift)
    elif top.setting.vessel == "baking sheet" and dish.kind != "layer cake" and not dish.is_cut:
        whole = stacked(top, dish, top.area.inset(0.2), 2.2)
        stand(top, whole.meshes, 0, 0, top.vessel.floor)
    elif dish.kind in ("brownies", "bars") or dish.called("sheet|bars|squares|slice|tres leches|poke|tray"):
        whole = stacked(top, dish, SQUARE_TIN, 2.8 if dish.kind != "cake" else 3.4)
        if dish.is_cut or top.is_served:
            serve_squares(top, whole)
        else:
            area, level = floor_of(top)
            stand(top, whole.meshes, area.x, area.y, level, 0.88 * area.radius / SQUARE_TIN.radius)
    elif dish.called("bundt|angel food|chiffon") and dish.kind == "cake":
        serve_round(top, _bundt(top, dish, 9.8, 7.4), dish.is_cut)
    elif dish.kind == "layer cake" or (dish.kind == "cake" and any(map(_frosts_sides, dish.coats))):
        serve_round(top, _frosted(top, dish), dish.is_cut)
    else:
        serve_round(top, stacked(top, dish, ROUND_TIN, 2.8 if dish.kind == "frittata" else 4.8), dish.is_cut)


def _frosts_sides(item: Item) -> bool:
    return use_of(item) == "frosting"
