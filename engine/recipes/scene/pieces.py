"""Many pieces of a food: how many, how they are coated, and where they fall."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.forms import LIMP, form_of, piece
from engine.recipes.scene.portion import TOAST, Portion
from engine.recipes.scene.render.mesh import Mesh, blend, rgb, rotation
from engine.recipes.scene.render.noise import Array, noise, ramp, random_for
from engine.recipes.scene.solids import ball, puck
from engine.recipes.scene.stage import Area, Batch, Stage

VARIANTS = 7
MOST_VERTICES = 110_000
"""For one food. This bounds the time that a picture takes."""
MOST_COUNTED = 12
TRIES = 3
_ALWAYS_PILED = ("strand", "ribbon", "sprig", "pod", "floret", "shred", "shrimp", "block", "stick", "chip", "ring")
_PILED_UNLESS_STUFFED = ("shell", "mushroom", "chilli", "tube", "pillow")


@dataclass(frozen=True)
class Coat:
    """A sauce, a rub or crumbs on the surface of a food."""

    colour: Array
    cover: float
    """From 0 for a mere shine to 1."""
    kind: str = "wet"
    """wet, powder or crumbs."""
    source: Blend | None = None

    @classmethod
    def of(cls, mass: Blend, grams: float) -> Self:
        """``mass`` spread over so many grams of food."""
        crumbs = [
            food
            for food in mass.pieces
            if food.food.group in ("bread", "grain", "nut", "cheese") and food.item.grams > 15
        ]
        if crumbs and mass.name != "salad":
            return cls(crumbs[0].flesh, 0.95, "crumbs", mass)
        flour = [item for item in mass.melted if item.food and item.food.group == "flour"]
        if flour and flour[0].entity.doneness in TOAST and mass.grams_of("flour") > max(60, 0.1 * grams):
            return cls(blend(rgb("e3b56a"), mass.colour, 0.2), 0.92, "crumbs", mass)  # A dredge fries to a crust.
        return cls.clinging(mass, grams)

    @classmethod
    def clinging(cls, mass: Blend, grams: float) -> Self:
        strength = sum(item.grams * item.food.tint for item in mass.melted if item.food) / (grams + mass.mass + 1)
        is_creamy = mass.murk > 6 and mass.colour[1] > 0.4 and mass.consistency != "powder"
        cover = min((0.95 if is_creamy else 0.6) * strength**0.55, 0.56 if mass.murk > 6 else 0.36)
        return cls(mass.colour, cover, "powder" if mass.consistency == "powder" else "wet", mass)

    def on(self, mesh: Mesh, is_cooked: bool = True, keeps_colour: bool = False) -> Mesh:
        cover = self.cover * (0.3 if keeps_colour else 1)
        uneven = noise(mesh.points, 1.3, float(mesh.x[0]), 2)
        share = np.clip(cover * (1 + (1 - cover) * 0.7 * uneven), 0, 1)
        material = mesh.material
        if self.kind == "crumbs":
            mesh = mesh.roughened(0.06, 0.55, octaves=1).grained()
            return replace(mesh, toast=0.6 * mesh.toast).painted(self.colour, share).made_of(materials.CRUMB_COATING)
        if self.kind == "powder" and not is_cooked:
            material = material.but(gloss=material.gloss * (1 - 0.8 * cover)).speckled(
                self.colour, 0.5 + 0.4 * cover, 0.16
            )
        elif self.kind == "wet":
            material = material.but(gloss=max(material.gloss, 0.8 if self.colour.min() < 0.4 else 0.62))
        elif self.colour.min() > 0.5:  # Flour and sugar vanish as they cook.
            share = 0 * share
        if self.source:
            material = self.source.seasoned(material)
        # A dark sauce stains, and a pale one covers.
        stained = (
            np.maximum(mesh.colour, 1e-3) ** (1 - share[:, None])
            * np.maximum(self.colour, (0.16, 0.035, 0.008)) ** share[:, None]
        )
        return replace(mesh, colour=blend(stained, self.colour, 0.2 * share**2), material=material)


def samples(food: Portion, coat: Coat | None = None, count: int = VARIANTS) -> list[Mesh]:
    """A few different pieces, with the food's own coating and then ``coat``."""
    meshes = [piece(food, random_for(food.item.name, at)) for at in range(count)]
    parts = [part for part in food.item.parts if part.entity.position == "coating"]
    for layer in (Coat.of(Blend.of(parts), food.item.grams) if parts else None, coat):
        if layer and food.food.name == "ice":
            meshes = [mesh.painted(layer.colour**0.55, 0.8) for mesh in meshes]
        elif layer:
            keeps_colour = (
                food.food.group in ("vegetable", "leafy", "herb", "fruit", "legume") and food.skin.min() < 0.12
            )
            if food.cooked and food.food.shape in ("bulb", "clove") and layer.kind == "wet":  # They turn translucent.
                layer = replace(layer, cover=min(1.7 * layer.cover, 0.8))
            meshes = [layer.on(mesh, bool(food.cooked), keeps_colour) for mesh in meshes]
    return meshes


def footprint(mesh: Mesh) -> float:
    """The area that a piece hides, seen from above."""
    a, b, c = mesh.points[mesh.faces.T, :2]
    doubled = (b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]
    return float(max(doubled.clip(0).sum(), -doubled.clip(None, 0).sum()) / 2) + 1e-3


def coverage(food: Portion, area: Area) -> float:
    """How many times over a food covers an area. It grows more slowly than the weight, so that a little still shows."""
    grams = food.item.grams * (7 if food.food.group == "leafy" and not food.cooked else 0.7 if food.is_meat else 1)
    if (food.cooked and food.food.shape in ("clove", "bulb")) or food.form == "minced":
        grams *= 0.5
    if food.form == "grated" and food.food.grams < 60:
        grams *= 0.3
    if food.food.group == "seed" or food.named("zest"):
        grams *= 0.2
    grams *= 2 if food.food.group in ("pasta", "grain") else 0.5 if food.food.group in ("herb", "spice") else 1
    return 1.3 * (grams / area.size) ** 0.68


def is_large(food: Portion) -> bool:
    """Whether its pieces are laid out one by one, and counted."""
    shape = food.food.shape
    if food.is_leafy or shape in _ALWAYS_PILED or food.form not in ("", "halved", "flattened", "peeled", "carved"):
        return False
    is_stuffed = any(part.entity.position == "inside" for part in food.item.parts)
    return (is_stuffed and food.size > 2.5) or (food.size >= 5.5 and shape not in _PILED_UNLESS_STUFFED)


def count_of(food: Portion) -> int:
    whole = food.item.entity.count or (food.item.entity.grams or 0) / food.food.grams or (3 if food.size < 18 else 1)
    if food.form == "carved":
        return min(max(round(whole), 1), 1 if food.food.shape in ("roast", "long") else 2)
    if food.food.shape in ("bird", "roast", "ribs", "sheet", "loaf", "head") and not food.item.entity.count:
        whole = 1
    return int(
        np.clip(
            round(whole * (2 if food.form == "halved" and "halves" not in food.item.name and not food.is_meat else 1)),
            1,
            MOST_COUNTED * (2 if food.food.shape == "spear" else 1),
        )
    )


def copies(
    stage: Stage, key: str, meshes: Sequence[Mesh], count: int, area: Area, tumble: float = 0.3, crowding: float = 0.5
) -> Batch:
    """``count`` pieces, each one of ``meshes`` at a random angle, size and shade. More pieces leave the first alone."""
    count = max(1, min(count, MOST_VERTICES // len(meshes[0].points)))
    yaw, pitch, roll, size, shade, turn, shift = stage.random(key).random((count, 7)).T
    which = np.arange(count) % len(meshes)

    def each(field: str) -> Array:
        return np.stack([getattr(mesh, field) for mesh in meshes])[which]

    length, width = np.ptp(meshes[0].x), np.ptp(meshes[0].y)
    turns = rotation(
        2 * np.pi * yaw,
        tumble * (2 * pitch - 1) * min(1, width / length, 2.5 / length),
        tumble * (2 * roll - 1) * min(1, 2.5 / width),
    )
    points = each("points") @ turns.transpose(0, 2, 1) * (0.86 + 0.28 * size)[:, None, None]
    faces = meshes[0].faces + (np.arange(count, dtype=np.int32) * len(meshes[0].points))[:, None, None]
    mesh = Mesh(
        points.reshape(-1, 3),
        faces.reshape(-1, 3),
        (each("colour") ** (0.9 + 0.24 * shade)[:, None, None]).reshape(-1, 3),
        (each("toast") * (0.6 + 0.8 * shade)[:, None]).reshape(-1),
        (each("grain") + 40 * shift[:, None, None]).reshape(-1, 3),
        meshes[0].material,
    )
    spots = area.inset(0.3 * max(length, width)).spots(
        (count, TRIES if crowding <= 0.5 else 2), stage.random(key, "spots"), crowding
    )
    return Batch(mesh, spots, turn)


def batch(
    stage: Stage,
    food: Portion,
    area: Area,
    cover: float,
    coat: Coat | None = None,
    scale: float = 1.0,
    crowding: float = 0.5,
) -> Batch:
    """Enough pieces to cover ``area`` so many times over, but no more than the recipe has of a food that it counts."""
    meshes = samples(food, coat)
    span = np.ptp(meshes[0].x)
    scale = min(scale * (0.86 if 2 < span < 8 else 1), 1.5 * area.radius / span)
    meshes = [mesh.scaled(scale) for mesh in meshes]
    count = round(cover * area.size / footprint(meshes[0]))
    per_whole = {"": 1, "peeled": 1, "halved": 2, "wedges": 6}.get(food.form)
    if per_whole and food.item.entity.count and food.size > 2:
        count = min(count + 1, round(per_whole * food.item.entity.count))
    made = copies(stage, f"{food.item.name} {area.x:.1f} {area.y:.1f}", meshes, count, area, 0.45, crowding)
    return replace(
        made, limp=LIMP.get(form_of(food), 0.3 if food.is_leafy or food.form in ("shredded", "grated") else 0.0)
    )


def scatter(
    stage: Stage,
    foods: Sequence[Portion],
    area: Area,
    most: float = 3.0,
    coat: Coat | None = None,
    sink: float = 0.35,
    scale: float = 1.0,
    least: float = 0.0,
) -> None:
    """Let foods fall together over an area, in proportion, covering it from ``least`` to ``most`` times over."""
    covers = np.array([coverage(food, area) for food in foods])
    covers *= np.clip(covers.sum(), least, most) / (covers.sum() + 1e-9)
    is_starch = np.array([food.food.group in ("grain", "pasta") and food.item.grams > 90 for food in foods], bool)
    if is_starch.any() and covers.sum() > 1.5:  # Rice or pasta is what the dish is, so the rest must not hide it.
        total = covers.sum()
        covers[~is_starch] *= min(1, 0.75 / (covers[~is_starch].sum() + 1e-9))
        covers[is_starch] *= (total - covers[~is_starch].sum()) / covers[is_starch].sum()
    batches = []
    for food, cover in zip(foods, covers, strict=True):
        made = batch(stage, food, area, cover, coat, scale)
        # A food that there is little of falls late, so that it is not buried.
        is_backdrop = food.food.group in ("grain", "pasta", "leafy") and cover > 0.35 * covers.sum()
        window = 1.0 if food.form == "minced" else min(0.3 + cover / covers.sum(), 1)
        batches.append(replace(made, sink=sink, turns=0.93 * made.turns if is_backdrop else 1 - window * made.turns))
    stage.pile(*batches)


def _in_rows(count: int, length: float, width: float, area: Area, upright: bool, rows: int) -> tuple[float, Array]:
    """The scale at which things fit in rows, and their (x, y, yaw). The middle rows of a round area hold more."""
    across, along = (width, length) if upright else (length, width)
    members = np.roll([len(row) for row in np.array_split(range(count), rows)], (rows - count % rows) // 2)
    cells = np.array(
        [
            ((at - (n - 1) / 2) * across, ((rows - 1) / 2 - row) * along)
            for row, n in enumerate(members)
            for at in range(n)
        ]
    )
    cells -= 0.6 * cells.mean(0)
    rim = np.array([(np.cos(turn) * across, np.sin(turn) * along) for turn in np.arange(12) * np.pi / 6]) / 2
    edges = (cells[:, None] + rim).reshape(-1, 2)
    scale = 1 / area.reach(area.x + edges[:, 0], area.y + edges[:, 1]).max()
    return float(scale), np.column_stack([cells, np.full(count, upright * np.pi / 2)])


def _in_a_ring(count: int, length: float, width: float, area: Area) -> tuple[float, Array]:
    turns = 1.2 + 2 * np.pi * np.arange(count) / count
    out = 0.44 * width / np.tan(np.pi / count) + 0.22 * length
    return area.radius / (out + length / 2), np.column_stack(
        [out * np.cos(turns), out * np.sin(turns), turns + np.pi - 0.25]
    )


def lay_out(
    stage: Stage, things: Sequence[Mesh], area: Area, sink: float = 0.0, largest: float = 1.25, ring: bool = False
) -> list[Area]:
    """Place large things side by side, at the size at which they all fit. Returns the top of each."""
    count, random = len(things), stage.random("lay out", len(things))
    length, width = np.ptp(things[0].x), np.ptp(things[0].y)
    ways = [
        _in_rows(count, length, width, area, upright, rows)
        for upright in (count > 1, count == 1)
        for rows in range(1, count + 1)
    ]
    if ring and 5 <= count <= 8 and area.half_x < 1.2 * area.half_y and length < 2.6 * width:
        ways.insert(0, _in_a_ring(count, length, width, area))
    fit, places = max(ways, key=lambda way: min(way[0], largest))
    scale = min(fit * (0.88 if count == 1 else 1), largest)
    places[:, :2] *= min(fit, 1.18 * scale)
    slant = 0.2 if count == 1 else -0.1 if area.squareness > 3 or area.half_x > 1.2 * area.half_y else -0.35
    places = np.column_stack([places[:, :2] @ rotation(slant)[:2, :2].T + (area.x, area.y), places[:, 2] + slant])
    bases = [stage.level(Area(0.3 * width, 0.3 * width, x=x, y=y)) for x, y, _ in places]
    tops = []
    for thing, (x, y, yaw), base in zip(things, places, bases, strict=True):
        middle = (thing.points.min(0) + thing.points.max(0)) / 2
        placed = thing.moved(-middle[0], -middle[1], -thing.z.min()).scaled(scale)
        placed = placed.turned(yaw + random.normal(0, 0.14 * width / length)).moved(x, y)
        rest = base - min((0.1 + sink) * np.ptp(placed.z), 1.6) + 0.05
        stage.put(
            placed.moved(
                z=np.maximum(rest, np.minimum(stage.ground(placed.x, placed.y) - 0.1 * np.ptp(placed.z), rest + 1))
            )
        )
        tops.append(Area(0.38 * np.ptp(placed.x), 0.38 * np.ptp(placed.y), x=x, y=y))
    return tops


def eggs(stage: Stage, food: Portion, area: Area, count: int) -> None:
    """Cracked open. A raw white is nearly clear, and a cooked one is white."""
    centres, room = area.places(count)
    is_set, has_white, has_yolk = food.cooked > 0.5, not food.named("yolk"), not food.named("white")
    radius = min(room * 1.08, 5.2)
    bases = [stage.level(Area(2, 2, x=x, y=y)) for x, y in centres]
    for at, ((x, y), base) in enumerate(zip(centres, bases, strict=True)):
        if has_white:
            white = puck(radius, 0.3, rgb("f9f6ee" if is_set else "f3e3ac"), 0.15, 0.4, 28)
            white = white.toasted(ramp(white.radius, 0.85 * radius, radius) * (0.25 + food.toast) * is_set).moved(x, y)
            wobble = 1 + 0.085 * noise(white.points * (1, 1, 0), 3.5, at + stage.seed % 97, 2)
            white = white.moved(-x, -y).scaled(wobble, wobble, 1).moved(x, y)
            material = materials.CREAM.but(gloss=0.75, bump=0.07) if is_set else materials.LIQUID.but(murk=0.45)
            stage.meshes.append(white.moved(z=np.maximum(base, stage.height(white.x, white.y, 1.2))).made_of(material))
            stage.support(stage.meshes[-1])
        if has_yolk:
            size = min(1.85, 0.55 * radius)
            yolk = ball((size, size, 0.6 * size), rgb("f9b020" if is_set else "f6a010"), 16)
            stage.put(yolk.moved(x + 0.2, y, float(stage.height(x, y)) - 0.1).made_of(materials.LIQUID.but(bump=0)))
