"""Many pieces of a food: how many, how they are coated, and where they fall."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.recipes.scene.blends import Blend
from engine.recipes.scene.coats import Coat
from engine.recipes.scene.forms import LIMP, form_of, piece
from engine.recipes.scene.noodles import is_long_pasta, swirls
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, rotation
from engine.recipes.scene.render.noise import Array, random_for
from engine.recipes.scene.stage import Area, Batch, Stage

VARIANTS = 7
MOST_VERTICES = 110_000
"""For one food. This bounds the time that a picture takes."""
MOST_COUNTED = 12
TRIES = 3
"""How many places a piece may choose from. More spread the pieces more evenly."""
_BULK = {
    "leafy": 7,
    "pasta": 2,
    "grain": 2,
    "bread": 2,
    "meat": 0.8,
    "poultry": 0.8,
    "herb": 0.5,
    "spice": 0.5,
    "seed": 0.2,
}
"""How much a gram of each group shows, against a gram of vegetables. Set by eye."""
_PIECES_OF_A_WHOLE = {"": 1, "peeled": 1, "halved": 2, "wedges": 6}
_ONE_UNLESS_COUNTED = ("bird", "roast", "ribs", "sheet", "loaf", "head")
_ALWAYS_PILED = ("strand", "ribbon", "sprig", "pod", "floret", "shred", "shrimp", "block", "stick", "chip", "ring")
_PILED_UNLESS_STUFFED = ("shell", "mushroom", "chilli", "tube", "pillow")


def samples(food: Portion, coat: Coat | None = None, count: int = VARIANTS) -> list[Mesh]:
    """A few different pieces, with the food's own coating and then ``coat``."""
    meshes = [piece(food, random_for(food.item.name, at)) for at in range(count)]
    parts = [part for part in food.item.parts if part.entity.position == "coating"]
    for layer in (Coat.of(Blend.of(parts), food.item.grams) if parts else None, coat):
        meshes = [layer.on_food(mesh, food) for mesh in meshes] if layer else meshes
    return meshes


def footprint(mesh: Mesh) -> float:
    """The area that a piece hides, seen from above."""
    a, b, c = mesh.points[mesh.faces.T, :2]
    doubled = (b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]
    return float(max(doubled.clip(0).sum(), -doubled.clip(None, 0).sum()) / 2) + 1e-3


def coverage(food: Portion, area: Area) -> float:
    """How many times over a food covers an area. It grows more slowly than the weight, so that a little still shows."""
    bulk = _BULK.get(food.food.group, 1.0)
    if food.food.group == "leafy" and food.cooked:
        bulk = 1.3
    if (
        food.form == "minced"
        or food.food.name == "spring onion"
        or (food.cooked and food.food.shape in ("clove", "bulb"))
    ):
        bulk *= 0.5
    if food.food.shape == "mince":
        bulk *= 2.5
    if food.named("zest") or (food.form == "grated" and food.food.grams < 60):
        bulk *= 0.25
    return 1.3 * (bulk * food.item.grams / area.size) ** 0.68


def is_large(food: Portion) -> bool:
    """Whether its pieces are laid out one by one, and counted."""
    shape = food.food.shape
    if food.is_leafy or shape in _ALWAYS_PILED or food.form not in ("", "halved", "flattened", "peeled", "carved"):
        return False
    is_stuffed = any(part.entity.position == "inside" for part in food.item.parts)
    if shape in ("scallop", "meatball"):
        return True
    return (is_stuffed and food.size > 2.5) or (food.size >= 5.5 and shape not in _PILED_UNLESS_STUFFED)


def count_of(food: Portion) -> int:
    """How many to draw of a large food: the recipe's count, or else what its weight comes to."""
    entity, shape = food.item.entity, food.food.shape
    by_weight = 1 if shape in _ONE_UNLESS_COUNTED else (entity.grams or 0) / food.food.grams
    wholes = entity.count or by_weight or (3 if food.size < 18 else 1)
    if food.form == "halved" and "halves" not in entity.name and not food.is_meat:
        wholes *= 2
    if food.form == "carved":
        wholes = min(wholes, 1 if shape in ("roast", "long") else 2)
    return int(np.clip(round(wholes), 1, MOST_COUNTED * (2 if shape in ("spear", "wing") else 1)))


def stated_pieces(food: Portion) -> int | None:
    """How many pieces the recipe's count comes to, for a small food that is whole or nearly so."""
    per_whole, count = _PIECES_OF_A_WHOLE.get(food.form), food.item.entity.count
    return max(round(per_whole * count), 1) if per_whole and count and food.size > 2 else None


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
        (count, TRIES * (1 + (count < 60)) if crowding <= 0.5 else 2), stage.random(key, "spots"), crowding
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
    count = min(count + 1, limit) if (limit := stated_pieces(food)) else count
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
        covers[~is_starch] *= min(
            1, (0.45 if any(map(is_long_pasta, foods)) else 0.75) / (covers[~is_starch].sum() + 1e-9)
        )
        covers[is_starch] *= (total - covers[~is_starch].sum()) / covers[is_starch].sum()
    batches = []
    for food, cover in zip(foods, covers, strict=True):
        if is_long_pasta(food):
            pasta = swirls(stage, food, area, cover, max(sink - 0.35, 0))
            stage.put(coat.on_food(pasta, food) if coat else pasta)
            continue
        made = batch(stage, food, area.scaled(0.88 if food.form == "minced" else 1), cover, coat, scale)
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
        rest = base - min((0.18 + sink) * np.ptp(placed.z), 1.8) + 0.05
        stage.put(
            placed.moved(
                z=np.maximum(rest, np.minimum(stage.ground(placed.x, placed.y) - 0.2 * np.ptp(placed.z), rest + 1))
            )
        )
        tops.append(Area(0.38 * np.ptp(placed.x), 0.38 * np.ptp(placed.y), x=x, y=y))
    return tops
