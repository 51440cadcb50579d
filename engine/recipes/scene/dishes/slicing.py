"""Cut a whole dish, with all that is on it, and show its layers on each cut face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.blends import Blend
from engine.recipes.scene.dishes.dish import is_bread, made_of
from engine.recipes.scene.dishes.finishes import small_pieces
from engine.recipes.scene.dishes.shaping import Thing, fit_in, floor_of, frame, mottled, stand
from engine.recipes.scene.pieces import samples
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Material, Mesh, blend, grid, join
from engine.recipes.scene.render.noise import Array, noise, ramp, random_for
from engine.recipes.scene.stage import Area, Stage
from engine.recipes.scene.worktop import Worktop
from engine.recipes.states.items import Item
from engine.recipes.states.lexicon.vessels import FLAT_PLATES, PLATES

CELL = 0.1
"""Of the mesh of a cut face."""
FAR = 40.0
FRESH_CUT = np.array([0.74, 0.85, 0.85])
"""Exponents that lighten and warm a cut face, which stands in shade where real crumb would glow."""
SPONGE = materials.CRUMB.but(scale=0.26, pores=0.5)
SMOOTH = materials.CREAM.but(bump=0.07, scale=0.45)


@dataclass(frozen=True)
class Layer:
    colour: Array
    height: float
    material: Material = SPONGE
    pieces: Sequence[Portion] = ()
    cover: float = 0.12
    """The share of a cut face that the pieces take."""
    rough: float = 0.03

    @classmethod
    def of(cls, item: Item, height: float) -> Self:
        mass = made_of(item) if item.is_solid and item.mixture else Blend.of([item])
        share = mass.solids / (mass.mass + mass.solids + 1e-6)
        is_batter = bool(item.mixture and item.mixture.name == "batter" and mass.grams_of("flour") > 0.12 * mass.mass)
        if is_bread(item) or is_batter or mass.consistency == "crumbs":
            return cls(mass.colour, height, SPONGE, mass.pieces if item.mixture else (), min(0.6 * share, 0.25))
        if share < 0.2:
            return cls(mass.colour, height, SMOOTH, mass.pieces, share, 0.02)
        return cls(filling_colour(mass), height, materials.SAUCE.but(gloss=0.75), mass.pieces, 0.7 * share, 0.1)

    @property
    def is_chunky(self) -> bool:
        return self.cover > 0.3 and self.height > 0.9

    def chunks(self, spots: Array, outwards: Array) -> list[Mesh]:
        """Pieces that stand a little out of a cut face. ``spots`` are vertices of the face."""
        total, made = sum(food.item.grams for food in self.pieces), []
        for food in self.pieces[:5] if len(spots) else ():
            random, pieces = random_for(food.item.name, len(spots)), samples(small_pieces(food), None, 3)
            span = np.ptp(pieces[0].x)
            width = min(span, 0.75 * self.height, 1.7)
            count = min(1 + int(4 * len(spots) * CELL**2 * (food.item.grams / total) / width**2), 60)
            placed = [
                pieces[at % 3]
                .moved(*-pieces[at % 3].points.mean(0))
                .scaled(width / span)
                .turned(*random.uniform(0, 6, 3))
                .scaled(0.4, 1, 1)
                .turned(np.arctan2(outwards[1], outwards[0]))
                .moved(*spot)
                .painted(self.colour, 0.3)
                for at, spot in enumerate(random.choice(spots, count))
            ]
            made.append(join(placed))
        return made

    def studded(self, mesh: Mesh) -> Mesh:
        total = sum(food.item.grams for food in self.pieces)
        for number, food in enumerate(sorted(self.pieces, key=lambda food: -food.item.grams)[:4]):
            is_fine = food.form in ("grated", "shredded", "minced", "ground") or food.size < 0.6
            colour = food.skin if food.food.shape == "berry" or food.is_leafy else food.flesh
            mesh = mottled(
                mesh,
                colour,
                min(self.cover * food.item.grams / total, 0.2 + 0.3 * self.is_chunky),
                0.4 if is_fine else 0.95,
                7 + number,
            )
        return mesh


def filling_colour(mass: Blend) -> Array:
    """Of the juices between the pieces."""
    if not mass.pieces:
        return mass.colour
    own = np.average([food.flesh for food in mass.pieces], 0, [food.item.grams for food in mass.pieces])
    share = ramp(mass.solids / (mass.mass + mass.solids), 0.4, 0.9)
    return blend(mass.colour, 0.8 * own**1.25, share)


@dataclass(frozen=True)
class Whole:
    meshes: Thing
    area: Area
    layers: Sequence[Layer]
    outline: Stage
    """Has the heights of the dish without its garnishes."""
    rind: Layer | None = None
    """The frosting or crust round its side. Its height is its thickness."""
    toast: float = 0.0
    """Of the edges of a cut face."""

    def piece(self, corners: Array) -> list[Mesh]:
        """What lies within a convex polygon, whose corners run anticlockwise."""
        return self._cut(corners, 1)

    def without(self, corners: Array) -> list[Mesh]:
        return self._cut(corners, -1)

    def fanned(self, pulls: Sequence[float]) -> list[Mesh]:
        """Cut into equal wedges, each pulled so far from the middle. The first is at the front."""
        width, thing = 2 * np.pi / len(pulls), []
        for number, pull in enumerate(pulls):
            turn = number * width - 1.2
            thing += [mesh.moved(pull * np.cos(turn), pull * np.sin(turn)) for mesh in self.piece(wedge(turn, width))]
        return thing

    def _cut(self, corners: Array, side: int) -> list[Mesh]:
        ends = np.roll(corners, -1, 0)
        outwards = (ends - corners)[:, ::-1] * (1, -1) / np.linalg.norm(ends - corners, axis=1, keepdims=True)
        kept = [_clipped(mesh, corners, outwards, side) for mesh in self.meshes]
        faces = [face for edge in zip(corners, ends, side * outwards, strict=True) for face in self._face(*edge)]
        return [mesh for mesh in (*kept, *faces) if len(mesh.faces)]

    def _face(self, start: Array, end: Array, outwards: Array) -> list[Mesh]:
        line = np.linspace(start, end, 4000)
        line = line[self.area.reach(*line.T) <= 1.002]
        if len(line) < 2:
            return []
        length = np.linalg.norm(line[-1] - line[0])
        overlap = 0.02 * (line[-1] - line[0]) / length  # It closes the seams at the corners.
        path = np.linspace(line[0] - overlap, line[-1] + overlap, 2 + int(length / CELL))
        tops = self.outline.height(*(path * 0.985).T)
        shares = np.cumsum([0, *(layer.height for layer in self.layers)])
        height, flat = shares[-1], np.column_stack([path, 0 * tops])
        waves = [
            (0 < at < len(self.layers)) * noise(flat, 2.5, at, 2) * (0.04 + self.layers[at - 1].rough)
            for at in range(len(shares))
        ]
        bounds = [(share + wave) * tops / height for share, wave in zip(shares, waves, strict=True)]
        bands = []
        for layer, low, high in zip(self.layers, bounds, bounds[1:], strict=False):
            z = np.linspace(low, high, 3 + int(layer.height / CELL))
            band = grid(
                np.concatenate([np.broadcast_to(path, (*z.shape, 2)), z[..., None]], -1), layer.colour**FRESH_CUT
            )
            band = layer.studded(band).made_of(layer.material)
            under_top = (tops - z).ravel()
            from_side = (1 - self.area.reach(band.x, band.y)) * self.area.radius
            if self.rind:
                band = band.painted(self.rind.colour, ramp(from_side, self.rind.height + 0.06, self.rind.height - 0.06))
            band = band.toasted(self.toast * ramp(np.minimum(np.minimum(from_side, band.z), under_top), 0.45, 0.0))
            bulge = np.sin(np.linspace(0, np.pi, len(z))).repeat(len(path)) ** 2
            push = layer.rough * np.minimum(4 * bulge, 1) * (0.6 + noise(band.points, 0.9, 3, 2))
            bands.append(band.moved(outwards[0] * push, outwards[1] * push))
            if layer.is_chunky:
                inside = from_side > 0.6 + (self.rind.height if self.rind else 0)
                bands += layer.chunks(band.points[inside & (bulge > 0.5)], outwards)
        return bands


def _clipped(mesh: Mesh, corners: Array, outwards: Array, side: int) -> Mesh:
    """The triangles on one side of a polygon's edges. Those that cross an edge are pressed back to it."""
    offsets = (corners * outwards).sum(1)
    beyond = mesh.points[:, :2] @ outwards.T - offsets
    faces = mesh.faces[(side * beyond.max(1) < 0)[mesh.faces].any(1)]
    used, faces = np.unique(faces, return_inverse=True)
    points, beyond = mesh.points[used], beyond[used]
    if side > 0:
        points[:, :2] -= np.maximum(beyond, 0) @ outwards
    else:
        points[:, :2] -= np.minimum(beyond.max(1), 0)[:, None] * outwards[beyond.argmax(1)]
    faces = faces.reshape(-1, 3).astype(np.int32)
    return replace(
        mesh, points=points, faces=faces, colour=mesh.colour[used], toast=mesh.toast[used], grain=mesh.grain[used]
    )


def outline_of(meshes: Thing) -> Stage:
    stage = Stage(0)
    for mesh in meshes:
        stage.support(mesh)
    return stage


def wedge(middle: float, width: float) -> Array:
    """The corners of a slice, from the angles of its middle and between its sides."""
    turns = middle + np.array([-width, width]) / 2
    return np.vstack([(0, 0), FAR * np.column_stack([np.cos(turns), np.sin(turns)])])


def rectangle(left: float, front: float, right: float, back: float) -> Array:
    return np.array([(left, front), (right, front), (right, back), (left, back)], float)


def centred(thing: Thing) -> list[Mesh]:
    points = np.concatenate([mesh.points for mesh in thing])
    x, y, _ = (points.min(0) + points.max(0)) / 2
    return [mesh.moved(-x, -y) for mesh in thing]


def serve_round(top: Worktop, whole: Whole, is_cut: bool, is_empty: bool = False) -> None:
    """Whole, or with a slice taken out, or on a plate as one slice."""
    area, level = floor_of(top)
    radius, height = whole.area.radius, sum(layer.height for layer in whole.layers)
    if is_cut and not is_empty and top.setting.vessel in ("plate", "serving bowl"):
        piece = centred(whole.piece(wedge(0.0, 0.85)))
        stand(top, piece, area.x, area.y, level, min(1.42 * area.radius / radius, 9.5 / height), 0.3)
        top.tops = [area.scaled(0.55)]
        frame(top, 36, 0.95)
        return
    scale = min((0.97 if top.setting.vessel in FLAT_PLATES else 0.9) * area.radius / radius, 1.15)
    is_started = (is_cut or top.setting.is_last) and not is_empty
    stand(top, whole.without(wedge(-1.4, 1.2)) if is_started else whole.meshes, area.x, area.y, level, scale)
    top.tops = [Area(0.8 * scale * radius, 0.8 * scale * radius, x=area.x, y=area.y)]
    frame(top, 30 if height > 6.5 else 38, 0.95)


def serve_squares(top: Worktop, whole: Whole) -> None:
    """A few in a stack on a plate, and otherwise all of them, pulled apart."""
    area, level = floor_of(top)
    random, half = top.random("squares"), whole.area.radius / 3
    height = float(whole.outline.height(0, 0))
    cells = [(2 * half * x, 2 * half * y) for y in (1, 0, -1) for x in (-1, 0, 1)]

    def square(x: float, y: float) -> list[Mesh]:
        corners = rectangle(x - half, y - half, x + half, y + half)
        return [mesh.moved(-x, -y) for mesh in whole.piece(corners)]

    if top.setting.vessel in PLATES:
        scale = 0.33 * area.radius / half
        places = [(-0.4, 0.42, 0, 0.3), (0.47, 0.25, 0, -0.35), (-0.1, -0.45, 0, 0.55), (0.0, 0.12, 1, 0.95)]
        for number, (x, y, storey, yaw) in enumerate(places[: 4 if height < 4.2 else 3]):
            thing = square(half * (number % 2 - 0.5), half * (number // 2 - 0.5))
            spread = 1.12 * area.radius
            stand(top, thing, area.x + x * spread, area.y + y * spread, level + storey * height * scale, scale, yaw)
        frame(top, 33, 0.9)
        return
    scale = 0.8 * area.radius / whole.area.radius
    for x, y in cells:
        spread = 1.3 * scale
        stand(top, square(x, y), area.x + 1.06 * x * spread, area.y + y * spread, level, scale, random.normal(0, 0.07))
    frame(top, 42, 0.7)


def leave_in_tin(top: Worktop, whole: Whole, is_cut: bool, lift: float = 0.0) -> None:
    """As it came from the oven, or once it is served with a portion gone."""
    area = whole.area
    if len(top.vessel.cups) > 1 or area.radius < 7 or not (is_cut or top.setting.is_last):
        fit_in(top, whole.meshes, lift)
    elif area.squareness <= 3:
        fit_in(top, whole.without(wedge(-1.35, 1.05)), lift)
    elif not is_cut:
        fit_in(top, whole.without(rectangle(0.25 * area.half_x, -FAR, FAR, -0.05 * area.half_y)), lift)
    else:
        xs, ys = np.linspace(-area.half_x, area.half_x, 5), np.linspace(-area.half_y, area.half_y, 4)
        cells = [(column, row) for column in range(4) for row in range(3) if (column, row) not in ((3, 0), (2, 0))]
        for column, row in cells:
            corners = rectangle(xs[column] + 0.16, ys[row] + 0.16, xs[column + 1] - 0.16, ys[row + 1] - 0.16)
            fit_in(top, whole.piece(corners), lift)
        # One of the missing squares lies on the others.
        taken = centred(whole.piece(rectangle(xs[1], ys[1], xs[2], ys[2])))
        stand(top, taken, -0.1 * area.half_x, 0.3 * area.half_y, top.level(area.scaled(0.3)), yaw=0.6)
    top.tops = [area.scaled(0.8)]
