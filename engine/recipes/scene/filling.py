"""Fill a vessel with foods that are stirred or cooked together, from a dry salad to a thin soup."""

from dataclasses import replace

import numpy as np

from engine.recipes.scene import masses, materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.pieces import Coat, batch, copies, count_of, coverage, is_large, lay_out, samples, scatter
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, blend, join, rgb
from engine.recipes.scene.render.noise import noise, ramp
from engine.recipes.scene.solids import ball, lathe
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import SERVING_VESSELS, Worktop

OPEN_VESSELS = ("rack", "grill", "colander", "air fryer", "steamer", "cutting board")
"""They hold no liquid."""
_SOUPS = ("soup", "broth", "drink", "smoothie")
# The share of the weight that is liquid, above which it pools, and above which the pieces float.
POOLS, FLOATS = 0.2, 0.62


def wetness(top: Worktop, mass: Blend) -> float:
    """The share of the weight that is free liquid. Rice and pasta drink theirs as they cook."""
    thirsty = sum(food.item.grams * food.cooked for food in mass.pieces if food.food.group in ("grain", "pasta"))
    is_boiling = (
        top.setting.vessel in ("pot", "saucepan")
        and mass.murk < 0.3
        and not any(food.named("rice", "quinoa", "couscous") for food in mass.pieces)
    )
    if (
        mass.name in _SOUPS
        or (top.mentions("soup", "chowder", "ramen", "pho") and mass.mass > 300)
        or (is_boiling and mass.mass > 100)
    ):
        return max(0.7, mass.mass / (mass.mass + mass.solids + 1))
    free = max(mass.mass - 2.6 * thirsty, 0.1 * mass.mass)
    least = 0.5 if mass.name in ("stew", "curry") or (mass.name == "sauce" and mass.mass > 250 and not thirsty) else 0
    return max(free / (mass.mass + mass.solids + 1e-6), least)


def fill(top: Worktop, mass: Blend) -> None:
    if mass.name in ("curry", "stew", "soup"):  # However the recipe leaves them, these have bite-sized pieces.
        cut = [
            food.cut("chunks") if is_large(food) and (count_of(food) > 6 or not food.is_meat) else food
            for food in mass.pieces
        ]
        mass = replace(mass, pieces=tuple(cut))
    if top.vessel.is_flat and not top.vessel.heated:
        mass = replace(mass, pieces=tuple(as_carved(food) for food in mass.pieces))
    wet = wetness(top, mass)
    if top.setting.vessel in OPEN_VESSELS and mass.solids and mass.consistency in masses.RUNNY:
        wet = 0
    if mass.consistency == "crumbs":
        crumbs(top, mass)
    elif mass.name == "meat mixture":
        _meat_mixture(top, mass)
    elif wet > FLOATS or (mass.consistency not in masses.RUNNY and wet > 0.42) or not mass.solids:
        _mass_with_pieces(top, mass, wet)
    else:
        _pieces_in_sauce(top, mass, wet)


def as_carved(food: Portion) -> Portion:
    """A cut that was sliced after it was cooked keeps its shape, unless it has been stirred into something."""
    is_cut = food.is_meat and food.food.shape in ("breast", "thigh", "steak", "chop", "roast", "long")
    is_carved = is_cut and food.form == "sliced" and food.cooked and food.item.entity.position != "mixed"
    return food.cut("carved") if is_carved else food


def heap_area(top: Worktop, grams: float) -> Area:
    """The part of a flat vessel that a heap covers."""
    if top.setting.vessel in ("baking sheet", "grill", "griddle", "rack"):
        return top.area
    if top.setting.vessel in SERVING_VESSELS:
        return top.area.scaled(float(np.clip(np.sqrt(grams / top.area.size), 0.55, 1)))
    radius = float(np.clip(1.15 * grams ** (1 / 3) + 2, 3, top.area.radius))
    return Area(min(1.2 * radius, top.area.half_x), radius, x=top.area.x, y=top.area.y)


def _spread(top: Worktop, mass: Blend, grams: float) -> tuple[Area, float]:
    """Put the mass in the vessel. Returns its area and its level."""
    is_runny = mass.consistency in masses.RUNNY
    is_puddle = grams < 70 and top.vessel.area().size > 200 and len(top.vessel.cups) == 1
    if top.vessel.is_flat or is_puddle or top.area.x:
        area = heap_area(top, grams)
        if is_puddle:
            area = top.area.scaled(0.78 if is_runny else 0.45)
        elif not is_runny and top.setting.vessel != "baking sheet":
            area = area.scaled(0.8)
        height = (
            0.14
            if mass.consistency == "liquid"
            else 0.5
            if is_runny
            else 1.2
            if area.squareness > 3
            else 0.42 * area.radius
        )
        masses.mound(top, mass, area, height, 0.06 if area.squareness < 3 else 0.015)
        return area.scaled(0.92), top.level(area)
    level = top.fill_level(grams * (1.6 if mass.consistency in ("whipped", "powder") else 1))
    return masses.pool(top, mass, level), level


def _mass_with_pieces(top: Worktop, mass: Blend, wet: float) -> None:
    grams = mass.mass + mass.solids
    small = [food for food in mass.pieces if not is_large(food)]
    coat = Coat.clinging(mass, mass.solids)
    if top.vessel.finish == "glass":
        seen = [food for food in small if food.food.name != "ice" or mass.murk < 2]
        _against_glass(top, seen, top.fill_level(grams), min(3.5 * (1 - wet), 1.4), coat)
    elif mass.consistency == "liquid" and mass.murk < 3 and small and not top.vessel.is_flat:
        depth = max(top.fill_level(grams) - 1.7, top.vessel.floor)
        top.support(masses.patch(top.vessel.area(depth), mass.colour, 1).moved(z=depth))
        scatter(top, small, top.vessel.area(depth + 0.6).inset(0.3), 1.5, coat, least=1.2 * (mass.solids > 200))
    area, level = _spread(top, mass, grams)
    if mass.consistency in masses.RUNNY:
        _show_heat(top, mass, area, level)
    coat = replace(coat, cover=coat.cover * (0.75 if mass.consistency in masses.RUNNY else 0.3))
    if small:
        shown = float(np.clip(2.3 * (1 - wet), 0.08, 0.9)) * (0.45 if mass.murk < 0.3 else 1)
        fresh = [food for food in small if food.item.name in top.setting.fresh]
        shown *= 0.55 if mass.name in ("batter", "dip", "frosting", "ice cream") or mass.consistency == "rough" else 1
        scatter(top, small, area.inset(0.3), shown, coat, sink=0.55 if mass.consistency == "liquid" else 0.62)
        if fresh and len(fresh) < len(small):
            scatter(top, fresh, replace(area.scaled(0.6), x=area.x + 0.3), 0.5, replace(coat, cover=0.4 * coat.cover))
    top.tops = [area.inset(0.4)]
    _large(top, mass, area, coat, sink=0.35)


def _show_heat(top: Worktop, mass: Blend, area: Area, level: float) -> None:
    if mass.grams_of("oil", "fat") > 0.8 * mass.mass and mass.doneness and top.vessel.heated:
        masses.bubbles(top, mass, area, level, 600 if mass.solids else 160, 0.24)
    elif mass.doneness in ("simmering", "cooked", "thickened", "hot", "melted") and top.vessel.heated:
        count, size = (140, 0.46) if mass.doneness == "simmering" or mass.murk < 0.3 else (50, 0.3)
        masses.bubbles(top, mass, area, level, count // (1 + top.setting.is_last), size)
    if mass.name in ("soup", "broth", "stew", "curry") and mass.grams_of("oil", "fat") and mass.colour[2] < 0.3:
        masses.oil_drops(top, mass, area)
    elif mass.form == "beaten" or mass.name in ("egg mixture", "smoothie"):
        masses.bubbles(top, mass, area, level, 420, 0.17)


def _pieces_in_sauce(top: Worktop, mass: Blend, wet: float) -> None:
    small = [food for food in mass.pieces if not is_large(food)]
    grams = sum(
        food.item.grams
        * (3 if food.is_leafy and not food.cooked else 2 if food.food.group in ("pasta", "grain") else 1)
        for food in small
    )
    has_large = len(small) < len(mass.pieces) or bool(mass.dishes)
    coat = Coat.clinging(mass, mass.solids) if mass.melted or mass.specks else None
    is_pool = wet > POOLS and mass.consistency != "powder" and mass.name != "salad" and mass.mass > 60
    vessel = top.vessel
    if vessel.is_flat or top.area.x:
        area, level = top.area if has_large else heap_area(top, grams), vessel.floor
    else:
        level = (
            max(top.fill_level(grams + mass.mass * is_pool) - 1.4, vessel.floor)
            if grams + mass.mass * is_pool > (330 if vessel.heated and not is_pool else 120)
            else vessel.floor
        )
        area = vessel.area(level + 0.9).inset(0.25)
    if is_pool:
        sauce = mass if mass.consistency in masses.RUNNY else replace(mass, consistency="sauce", murk=9)
        if vessel.is_flat or top.area.x:
            masses.mound(
                top,
                sauce,
                area.scaled(0.96),
                0.35 + 2.4 * max(wet - 0.25, 0) * (not has_large),
                0.05 if area.squareness < 3 else 0.015,
            )
        else:
            _show_heat(top, sauce, masses.pool(top, sauce, level + 0.8), level + 0.8)
    elif vessel.heated and mass.grams_of("oil", "fat") and top.setting.vessel not in (*OPEN_VESSELS, "baking sheet"):
        oil = replace(mass, colour=blend(rgb("d9a83c"), mass.colour, 0.4), consistency="liquid", murk=0.5)
        masses.mound(top, oil, top.area.scaled(0.85), 0.1)
    if small and vessel.finish == "glass":
        _against_glass(top, small, level + 0.8, 2.2, coat)
    if small:
        is_heaped = level > vessel.floor or grams > 0.75 * area.size
        is_heaped = is_heaped and not has_large and top.setting.vessel not in ("baking sheet", "grill")
        if is_heaped and not is_pool:
            dome = min(0.3 * area.radius, 3) if top.is_served or not vessel.heated else 0.5
            _bed(top, small, area.inset(1.7 if vessel.is_flat else 0.5), level, dome, coat=coat)
        elif not is_pool and level > vessel.floor:
            _bed(top, small, area.inset(0.5), level, 0, coat=coat)
            is_heaped = True
        if is_pool:
            scatter(top, small, area, 2.9 - 3.4 * wet, coat, 0.3 + 0.45 * wet)
        else:
            scatter(
                top,
                small,
                area,
                3.2 if is_heaped else 1.3,
                coat,
                0.3,
                least=2.6 if is_heaped else 0.75 * (grams > 50 and not has_large),
            )
    top.tops = [area.scaled(0.9)]
    _large(top, mass, area, coat, sink=0.15 * bool(is_pool or small))


def _bed(
    top: Worktop,
    foods: list[Portion],
    area: Area,
    level: float,
    dome: float,
    coat: Coat | None = None,
) -> None:
    """A plain mound in the colour of the foods. It stands in for the pieces at the bottom of a heap."""
    colour = max(foods, key=lambda food: coverage(food, area)).flesh
    bed = masses.patch(area, colour**1.4 * 0.92, 0.3).made_of(materials.FLESH)
    bed = bed.moved(z=level + dome * (1 - area.reach(bed.x, bed.y) ** 2))
    if top.vessel.finish == "glass":
        core = [(top.vessel.radius_at(at + 0.2) - 0.9, at) for at in np.linspace(level, top.vessel.floor, 6)]
        bed = join([bed, lathe(core, bed.colour[0], squareness=top.vessel.squareness)])
    top.put(coat.on(bed) if coat else bed)


def _against_glass(top: Worktop, foods: list[Portion], level: float, cover: float, coat: Coat | None) -> None:
    """The pieces that show through the side of a jar or a jug."""
    vessel = top.vessel
    height = max(level - vessel.floor, 1)
    wall = Area(np.pi * vessel.radius, height / 2 + 0.3, 20)  # Unrolled.
    shares = np.array([coverage(food, wall) for food in foods])
    for food, share in zip(foods, shares / (shares.sum() or 1), strict=True):
        made = batch(top, food, wall, cover * share, coat, 0.9)
        spots = np.repeat(made.spots[:, 0], len(made.mesh.points) // len(made.spots), 0)
        turn = (spots[:, 0] + made.mesh.x) / vessel.radius
        up = np.maximum(vessel.floor + height / 2 + spots[:, 1] + made.mesh.y, vessel.floor + 0.05)
        inside = np.interp(up, vessel.profile[:, 1], vessel.profile[:, 0]).clip(vessel.area().radius)
        out = inside + np.minimum(made.mesh.z - 0.12 - 0.1 * np.sin(9 * spots[:, 0]), 0.16)
        out /= Area(1, 1, vessel.squareness).reach(np.cos(turn), np.sin(turn))
        top.meshes.append(made.mesh.at(np.stack([out * np.cos(turn), out * np.sin(turn), up], -1)))


def _large(top: Worktop, mass: Blend, area: Area, coat: Coat | None, sink: float) -> None:
    large = sorted((food for food in mass.pieces if is_large(food)), key=lambda food: (food.is_meat, food.item.grams))
    if not large:
        return
    *others, main = large
    top.has_whole_things = True
    if others and top.vessel.is_flat and others[-1].item.grams > 150:
        side = replace(area, half_x=0.42 * area.half_x, half_y=0.9 * area.half_y, x=area.x + 0.56 * area.half_x)
        area = replace(area, half_x=0.6 * area.half_x, x=area.x - 0.38 * area.half_x)
        lay_out(top, samples(others[-1], coat, count_of(others.pop())), side)
    if others:
        top.pile(*(batch(top, food, area, min(coverage(food, area), 0.5), coat, 0.8) for food in others))
    count = min(count_of(main), 1 if top.vessel.heated else 3) if main.food.shape == "flatbread" else count_of(main)
    if (count > 2 and top.setting.vessel in ("bowl", "colander")) or (
        count > 6 and main.is_meat and top.is_served and top.vessel.is_flat
    ):
        inside = top.area if top.vessel.is_flat else top.vessel.area(top.vessel.floor + 0.6 * top.vessel.depth)
        things = samples(main, coat, min(count, 6))
        things = [thing.scaled(min(1.15, 10.5 / np.ptp(things[0].x))) for thing in things]
        heaped = copies(top, main.item.name, things, count, inside, 0.2)
        top.pile(replace(heaped, spots=inside.inset(3.6).spots((count, 24), top.random("heap")), sink=0.3))
        top.tops = [inside.scaled(0.75)]
        return
    if (
        top.setting.vessel in ("plate", "serving bowl")
        and top.setting.is_last
        and main.food.grams > 120
        and main.is_meat
    ):
        count = min(count, 2 if top.area.x or mass.solids > 1.5 * main.item.grams else 4)  # One serving, or two.
    top.tops = lay_out(top, samples(main, coat, count), area, sink, 1.25 if main.size > 6 else 1.8, top.vessel.heated)
    stuffing = [part for part in main.item.parts if part.entity.position == "inside"]
    if stuffing and not main.is_meat:
        for each in top.tops:
            spoonful(top, Blend.of(stuffing), each.scaled(0.95), 0.35 * each.radius)


def spoonful(top: Worktop, mass: Blend, area: Area, height: float) -> None:
    """A heap of any mixture, on whatever is there."""
    if mass.consistency == "crumbs":
        crumbs(top, mass, area)
        return
    wet = mass.mass / (mass.mass + mass.solids + 1e-6)
    foods = [food.cut("sliced") if is_large(food) else food for food in mass.pieces]
    coat, scale = Coat.clinging(mass, mass.solids) if mass.melted else None, min(1, 0.55 + area.radius / 12)
    if wet > POOLS or not foods:
        masses.mound(top, mass, area, height if foods or mass.consistency not in masses.RUNNY else min(height, 0.4))
    elif height > 0.8:
        colour = np.average([food.flesh for food in foods], 0, [food.item.grams for food in foods])
        masses.mound(
            top,
            replace(mass, colour=0.7 * colour**1.25, consistency="rough", doneness=""),
            area.scaled(0.75),
            0.6 * height,
        )
    if foods:
        covers = np.array([coverage(food, area) for food in foods])
        covers *= min(2.6 * (1 - wet) ** 1.3, 4 * covers.sum()) / covers.sum()
        top.pile(
            *(
                replace(batch(top, food, area, cover, coat, scale), sink=0.45)
                for food, cover in zip(foods, covers, strict=True)
            )
        )


def lumps(top: Worktop, mass: Blend, size: float) -> list[Mesh]:
    random = top.random("lumps")
    made = []
    for at in range(7):
        lump = ball(
            size * (0.35 + 0.022 * at**2 + 0.2 * random.random()) * np.array([1.25, 1, 0.8]),
            mass.colour,
            8 if size > 0.4 else 4,
        ).roughened(0.15 * size, 1.1 * size, at)
        made.append(lump.toasted(mass.toast * (0.25 + 0.7 * ramp(lump.z, -0.3 * size, size))))
    return made


def crumbs(top: Worktop, mass: Blend, area: Area | None = None) -> None:
    """Crumble, granola or scrambled eggs. Without an ``area``, they fill the vessel."""
    is_egg, grams = mass.name == "scrambled eggs", mass.mass + mass.solids
    if mass.pieces and mass.mass < mass.solids and not is_egg:
        tones = np.average([food.flesh for food in mass.pieces], 0, [food.item.grams for food in mass.pieces])
        mass = replace(mass, colour=blend(tones, mass.colour, 0.3))
    base = replace(mass, colour=mass.colour**1.1, consistency="rough" if is_egg else "crumbs")
    if area is None:
        area = _spread(top, base, grams)[0]
    material = mass.seasoned(
        materials.CREAM.but(gloss=0.6, bump=0.16, scale=0.4) if is_egg else materials.CRUMB_COATING.but(mottle=0.07)
    )
    size = 1.05 if is_egg else 0.45 if mass.grams_of("fat", "oil", "syrup") > 0.2 * mass.mass else 0.3
    meshes = [lump.made_of(material) for lump in lumps(top, replace(mass, doneness="") if is_egg else mass, size)]
    fallen = [
        copies(top, f"crumbs {area.x}", meshes, int((0.62 if size > 0.4 else 0.3) * area.size / size**2), area, 1.2)
    ]
    share = min(1.2, 1.5 * mass.solids / grams) / max(len(mass.pieces), 1)
    foods = [food for food in mass.pieces if food.food.group != "bread" and not is_large(food)]
    top.pile(*fallen, *(batch(top, food, area, min(share, coverage(food, area))) for food in foods))
    top.tops = [area.scaled(0.9)]


def meat_colour(mass: Blend) -> np.ndarray:
    """Of minced meat, or whatever else there is most of, lightened by what binds it."""
    main = max(mass.pieces, key=lambda food: (food.is_meat, food.item.grams), default=None)
    return mass.colour if main is None else blend(main.flesh, mass.colour, min(0.5 * mass.mass / main.item.grams, 0.3))


def _meat_mixture(top: Worktop, mass: Blend) -> None:
    bound = replace(mass, colour=meat_colour(mass), consistency="rough")
    area, _ = _spread(top, bound, mass.mass + mass.solids)
    meshes = [
        replace(lump, colour=lump.colour * (1 + 0.12 * noise(lump.points, 0.6))[:, None]).made_of(
            masses.material_of(bound)
        )
        for lump in lumps(top, bound, 0.5)
    ]
    top.pile(replace(copies(top, "mince", meshes, int(1.4 * area.size), area, 1), sink=0.55))
    scatter(
        top,
        [food for food in mass.pieces if food.food.shape != "mince" and not is_large(food)],
        area,
        0.16,
        sink=0.5,
        scale=0.7,
    )
    top.tops = [area.scaled(0.9)]
