"""What goes into and onto one baked thing: chips and fruit, frosting, glaze, sugar and sprinkles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.recipes.scene import masses, materials, toppings
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.coats import Coat
from engine.recipes.scene.dishes.dish import in_group, is_bread
from engine.recipes.scene.dishes.shaping import normals, seed_of, swollen
from engine.recipes.scene.pieces import batch, is_large, samples
from engine.recipes.scene.portion import TOAST, Portion
from engine.recipes.scene.render.mesh import Mesh, grid, join, rotation
from engine.recipes.scene.render.noise import Array, noise, ramp, random_for
from engine.recipes.scene.spoonfuls import crumbs, spoonful
from engine.recipes.scene.stage import Area
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item

FROSTING = materials.CREAM.but(gloss=0.55)
GLAZE = materials.CREAM.but(gloss=0.85, bump=0.02)


def use_of(item: Item) -> str:
    """How a topping lies: as a wash, powder, crumbs, pieces, cheese, frosting or glaze."""
    name = item.mixture.name if item.mixture else ""
    if (is_bread(item) or item.name.endswith("cookies")) and item.entity.form not in ("crumbled", "chopped", "ground"):
        return "wash"
    if name == "dough" or "crumb" in item.name or name == "crumbs":
        return "crumbs"
    if in_group(item, "cheese") and item.food and item.food.shape != "paste" and "cream" not in item.name:
        return "cheese"
    mass = Blend.of([item])
    if (
        mass.consistency == "powder"
        or name == "spice mix"
        or (in_group(item, "sugar", "flour") and "melt" not in item.entity.form)
        or (mass.specks and not mass.melted and not mass.pieces)
    ):
        return "powder"
    is_fat = mass.grams_of("fat", "oil", "egg") > 0.7 * item.grams and "nut" not in item.name and name != "frosting"
    if name != "meringue" and (is_fat or name == "egg mixture" or mass.murk < 0.15 or item.name.endswith("milk")):
        return "pieces" if mass.solids > 0.3 * item.grams else "wash"
    if mass.solids > 0.5 * mass.mass or (item.is_solid and item.mixture):
        return "pieces"
    is_icing = name == "frosting" and mass.grams_of("fat", "cheese") < 0.08 * mass.mass and "icing" in item.name
    is_runny = mass.consistency in masses.RUNNY and name not in ("frosting", "whipped cream")
    return "glaze" if is_runny or is_icing or name == "glaze" else "frosting"


def small_pieces(food: Portion) -> Portion:
    """Cut as it would be to go into a dough or a filling."""
    is_big = food.size > 3.5 and food.form in ("", "halved", "peeled", "flattened", "wedges")
    return food.cut("chopped") if is_big or is_large(food) else food


def studs(top: Worktop, body: Mesh, foods: Sequence[Portion], grams: float, scale: float = 1.0) -> list[Mesh]:
    """Pieces half sunk in a dough that weighs ``grams``, evenly spread over all that can be seen of it."""
    a, b, c = body.points[body.faces.T]
    facing, made = normals(body), []
    lowest = 0.65 if np.ptp(body.z) < 0.5 * np.ptp(body.y) else 0.2  # None on the thin edge of a flat thing.
    sizes = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2 * ramp(facing[body.faces[:, 0], 2], lowest, lowest + 0.3)
    for food in map(small_pieces, foods):
        random = top.random("studs", food.item.name)
        pieces = samples(replace(food, toast=0.3 * food.toast), None, 4)
        span = float(np.ptp(pieces[0].x))
        is_chunky = food.food.group in ("sweet", "nut", "fruit") and food.form != "grated" and span > 0.6
        width = scale * float(np.clip(span, 1.15, 1.4) if is_chunky else min(span, 0.9))
        cover = float(np.clip(0.8 * food.item.grams / grams, 0.14 if is_chunky else 0.01, 0.26))
        count = int(np.clip(cover * sizes.sum() / (0.6 * width**2), 2, 20_000 // len(pieces[0].points) + 2))
        spots = _spread_out(body.points, body.faces[random.choice(len(sizes), 3 * count, p=sizes / sizes.sum()), 0])
        placed = []
        for number, at in enumerate(spots[:count]):
            piece, (x, y, z) = pieces[number % 4], facing[at]
            piece = piece.moved(*-piece.points.mean(0)).scaled(width / span * random.uniform(0.75, 1.15))
            piece = piece.turned(random.uniform(0, 6), *random.normal(0, 0.3, 2)).scaled(1, 1, 0.55)
            upright = rotation(np.arctan2(y, x), np.arccos(np.clip(z, -1, 1)))
            if food.food.shape == "berry" and food.food.group == "fruit" and food.cooked:  # It has burst.
                piece = piece.roughened(0.07, 0.7, number).shaded(0.6).scaled(1.1, 1.1, 0.7)
            placed.append(piece.at(piece.points @ upright.T + body.points[at] - 0.02 * width * facing[at]))
        made.append(join(placed))
    return made


def _spread_out(points: Array, choices: np.ndarray) -> list[int]:
    """A third of the chosen points, each as far as can be from those before it."""
    taken, gaps = [0], np.full(len(choices), np.inf)
    for _ in range(len(choices) // 3 - 1):
        gaps = np.minimum(gaps, np.linalg.norm(points[choices] - points[choices[taken[-1]]], axis=1))
        taken.append(int(gaps.argmax()))
    return choices[taken].tolist()


def iced(body: Mesh, colour: Array, covered: Array, thickness: ArrayLike = 0.14) -> Mesh:
    """A skin over the part of a body where ``covered``, a distance in centimetres, is above 0."""
    skin = swollen(body, (np.asarray(thickness) + 0.06) * ramp(covered, -0.12, 0.25) - 0.06)
    return replace(skin, toast=0 * skin.toast).painted(colour).where(covered > -0.6).made_of(GLAZE)


def drips(body: Mesh, length: float, seed: float) -> Array:
    """How far a glaze has run down at each vertex, in rounded tongues."""
    around = np.stack([np.cos(body.angle), np.sin(body.angle), 0 * body.z], -1) * body.radius.max()
    return length * np.sqrt(np.maximum(noise(around, 1.5, seed), 0) + 0.02) * (0.8 + 0.25 * noise(around, 5, seed))


def piped(radius: float, height: float, colour: Array, turns: float = 2.7) -> Mesh:
    """A spiral from a star nozzle."""
    along = np.linspace(0, 1, int(30 + 26 * radius * turns / 2))[:, None]
    around = np.linspace(0, 2 * np.pi, 42 if radius > 2 else 28, endpoint=False)
    girth = 0.4 * radius * np.sqrt(ramp(along, -0.005, 0.05) * ramp(along, 1.002, 0.88)) * (1 - 0.2 * along)
    girth = girth * (1 + 0.14 * np.cos(7 * around + 9 * along))
    out = 0.64 * radius * (1 - along**1.5) + girth * np.cos(around)
    z = 0.15 * radius + (height - 0.3 * radius) * along**1.5 + girth * np.sin(around)
    turn = 2 * np.pi * turns * along + 1.5
    return grid(np.stack([out * np.cos(turn), out * np.sin(turn), z], -1), colour, closed=True).made_of(FROSTING)


def swooshes(mesh: Mesh, seed: float, size: float = 1.0) -> Array:
    """The marks of a spoon's back, as a height at each vertex: curved troughs, each with a lip, one over another."""
    x, y, random = mesh.x / size, mesh.y / size, random_for("swooshes", round(seed))
    centres = np.mgrid[x.min() : x.max() + 2 : 3.4, y.min() : y.max() + 2 : 3.4].reshape(2, -1).T
    height = np.zeros(len(x))
    for centre_x, centre_y in random.permutation(centres) + random.normal(0, 0.7, centres.shape):
        radius, heading = random.uniform(2.2, 3.4), random.uniform(-np.pi, np.pi)
        near = np.flatnonzero((np.abs(x - centre_x) < 6) & (np.abs(y - centre_y) < 6))
        offset = (x[near] - centre_x + 1j * (y[near] - centre_y)) * np.exp(1j * heading) + 0.6 * radius
        across, along = (np.abs(offset) - radius) / 1.25, np.angle(offset) / 1.5
        reach = np.hypot(across, along**2)
        trough = 0.5 * np.minimum(reach, 1) ** 2.5 - 0.25 + 0.015 * np.sin(9 * across)
        height[near] += (trough - height[near]) * ramp(reach, 1.35, 1.0)
    return size * height


def spread_on(mesh: Mesh, marks: Array) -> Mesh:
    """Frosting with marks. Soft light hardly shades a white surface, so the hollows are also painted deeper."""
    raised = mesh.moved(z=marks)
    lit = (normals(raised) - normals(mesh)) @ (-0.6, 0.5, 0)
    colour = mesh.colour ** (1 + 0.35 * np.clip(-lit, -0.3, 1))[:, None] * (0.93 + 0.16 * lit)[:, None]
    return replace(raised, colour=colour).made_of(FROSTING)


def dust(top: Worktop, item: Item) -> None:
    """Powder settles on all that faces up."""
    mass = Blend.of([item.but(doneness="")])
    colour = mass.colour if mass.melted or not mass.specks else mass.specks[0].skin
    is_fine = any(word in item.name for word in ("powder", "icing", "confection", "cocoa", "flour"))
    dusted = []
    for mesh in top.meshes:
        upness = normals(mesh)[:, 2] + 0.1 * noise(mesh.points, 0.8) + (item.entity.position == "coating")
        settled = ramp(upness, 0.4, 0.95) * ramp(noise(mesh.points, 3.5, 1, 3), -3.5, 2.5) * (mesh.material.gloss < 0.7)
        settled *= (0.55 + 0.4 * mesh.colour[:, 0]) if is_fine else 0.02
        if is_fine and colour.max() < 0.3:  # A thin veil of cocoa would look grey, so it is sifted on thickly.
            settled = 0.96 * ramp(settled, 0, 0.35)
        mesh = replace(mesh, toast=mesh.toast * (1 - settled)).painted(colour, settled)
        is_up = (upness > 0.6)[mesh.faces].all(1)
        grains = mesh.material.speckled(colour, 0.8 if is_fine else 0.5, 0.09)
        dusted += [replace(mesh, faces=mesh.faces[~is_up]), replace(mesh, faces=mesh.faces[is_up], material=grains)]
    top.meshes[:] = [mesh for mesh in dusted if len(mesh.faces)]


def sprinkle(top: Worktop, item: Item, area: Area, most: float = 0.3) -> None:
    mass = Blend.of([item])
    for food in mass.pieces:
        if food.food.group == "sweet" and food.size > 5 and food.form in ("", "sliced"):
            food = food.cut("chopped")
        food = food.cut("sliced") if is_large(food) else food
        is_garnish = food.food.group in ("herb", "seed", "spice") or food.size < 0.6 or food.form == "grated"
        is_fruit = food.food.group == "fruit" and food.form != "grated"
        cover = (
            0.04
            if "zest" in item.name
            else 0.1
            if is_garnish
            else 1.5 * most
            if is_fruit
            else most
            if item.grams > 110
            else min(most, 0.25)
        )
        if area.radius < 3 and food.size > 1.5 and food.form in ("", "halved"):
            piece = samples(food, None, 1)[0]  # There is room for just one.
            piece = piece.moved(z=-0.8 * piece.z.min()).scaled(min(1, 2.7 / np.ptp(piece.x)))
            top.put(piece.moved(area.x, area.y, top.level(area.scaled(0.4)) - 0.2))
            continue
        scale = min(1.0, 0.55 + area.radius / 9)
        top.pile(replace(batch(top, food, area, cover / len(mass.pieces), None, scale), sink=0.25))


def shower(top: Worktop, mass: Blend, area: Area, cover: float, scale: float, sink: float = 0.35) -> None:
    """Let the pieces of a filling fall in its sauce, each in its share, to cover an area so many times over."""
    foods = [_bite_sized(food) for food in mass.pieces]
    total, coat = sum(food.item.grams for food in foods), coat_of(mass)
    batches = [batch(top, food, area, cover * food.item.grams / total, coat, scale) for food in foods]
    top.pile(*(replace(each, sink=sink) for each in batches))


def _bite_sized(food: Portion) -> Portion:
    if is_bread(food.item) or (food.is_meat and is_large(food)):
        return food.cut("chunks")
    return food.cut("sliced") if is_large(food) and food.food.group == "fruit" else small_pieces(food)


def strew(top: Worktop, mass: Blend, area: Area, least_cover: float = 0.0) -> None:
    """The pieces of a filling, half sunk in it."""
    share = mass.solids / (mass.mass + mass.solids + 1e-6)
    cover = min(2.4 * share**1.3 + least_cover * (share > 0.1), 1.9)
    shower(top, mass, area, cover, min(1.0, 0.5 + area.radius / 14), 0.6)


def coat_of(mass: Blend) -> Coat | None:
    return Coat.clinging(mass, mass.solids) if mass.melted else None


def decorate(top: Worktop, body: Mesh, items: Sequence[Item], area: Area, frosting: str = "spread") -> None:
    """Put toppings on a body that stands alone on a bench.

    ``frosting`` says how a cream goes on: spread, piped, dollop, dip, or baste, which covers the top however little
    there is.
    """
    seed, seen = seed_of(top), set()
    for item in items:
        use, mass = use_of(item), Blend.of([item])
        if item.name in seen or use == "wash":
            continue
        seen.add(item.name)
        if use == "powder":
            dust(top, item)
        elif item.entity.position == "coating" and use in ("pieces", "crumbs") and mass.pieces:
            top.put(*studs(top, body, mass.pieces, 1, 0.6))
        elif use == "crumbs":
            crumbs(top, replace(mass, consistency="crumbs"), area)
        elif use == "cheese":
            toppings.put_on(top, [item.but(grams=min(item.grams, 0.25 * area.size))], [area])
        elif use == "pieces" and mass.mass > 0.2 * mass.solids:
            spoonful(top, mass, area.scaled(0.85), 0.6)
        elif use == "pieces":
            sprinkle(top, item, area, 0.5 if item.grams > 140 else 0.3)
        elif use == "frosting" and frosting == "piped":
            top.put(piped(1.2 * area.radius, 1.15 * area.radius, mass.colour).moved(z=top.level(area) - 0.1))
            area, frosting = area.scaled(0.62), "dollop"
        elif use == "frosting" and frosting == "dollop":
            radius = min(0.7 * area.radius, 2.8)
            swirl = piped(radius, radius, mass.colour, 1.9)
            top.put(swirl.moved(area.x, area.y, top.level(area.scaled(0.3))))
        elif (
            use == "glaze"
            and frosting != "baste"
            and (frosting == "dollop" or item.grams < 110)
            and item.entity.position != "coating"
        ):
            masses.drizzle(top, mass, area.scaled(1.1), 0.1 + 0.012 * area.radius)
        else:
            top.put(_covering(body, mass.colour, item, use, frosting in ("dip", "baste"), seed))
            sprinkle(top, item, area)
            frosting = "dollop"


def _covering(body: Mesh, colour: Array, item: Item, use: str, is_dipped: bool, seed: float) -> Mesh:
    height = float(body.z.max())
    if use == "glaze" and height < 0.5 * body.radius.max() < 2.5:  # A glaze stays on top of a cookie.
        edge = 0.8 * body.radius.max() + 0.15 * noise(body.points, 2, seed)
        return iced(body, colour, np.minimum(edge - body.radius, body.z - 0.6), 0.2)
    if use == "glaze" or is_dipped:
        shoulder = float(np.quantile(body.z[normals(body)[:, 2] > 0.55], 0.04))
        return iced(body, colour, body.z - shoulder + drips(body, 0.26 * height, seed))
    size = min(1.0, 0.25 + float(body.radius.max()) / 9)
    covered = 2.2 * (normals(body)[:, 2] - 0.62 + 0.06 * noise(body.points, 2, seed))
    covered = np.minimum(covered, body.z - 0.4 * height)
    marks = swooshes(body, seed, size)
    layer = spread_on(iced(body, colour, covered, 0.12), ramp(covered, 0, 0.7) * (0.65 * size + marks))
    return layer.toasted(TOAST.get(item.entity.doneness, 0) * ramp(marks, 0, 0.3))


def garnish(top: Worktop, body: Mesh, items: Sequence[Item], area: Area, is_bare: bool) -> None:
    """Cream that goes on a finished round cake or pie is piped round its edge."""
    creams = (
        [item for item in items if use_of(item) == "frosting"]
        if area.squareness < 3 and area.radius > 6 and not is_bare
        else []
    )
    if creams:
        rosettes(top, Blend.of(creams[:1]).colour, area.radius - 1.5)
    rest = [item for item in items if item not in creams]
    decorate(top, body, rest, area.scaled(0.68 if creams else 0.86), "spread" if is_bare else "dollop")


def rosettes(top: Worktop, colour: Array, radius: float) -> None:
    rosette, turns = piped(1.45, 1.6, colour, 1.6), np.arange(12) * np.pi / 6 + 0.06
    x, y = radius * np.cos(turns), radius * np.sin(turns)
    top.put(*(rosette.turned(turn).moved(*at) for turn, *at in zip(turns, x, y, top.height(x, y) - 0.1, strict=True)))
