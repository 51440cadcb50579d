"""Long pasta. Dropped like other pieces it would kink, so it is laid in smooth, overlapping swirls."""

import numpy as np

from engine.recipes.scene import materials
from engine.recipes.scene.portion import Portion
from engine.recipes.scene.render.mesh import Mesh, join
from engine.recipes.scene.solids import tube
from engine.recipes.scene.stage import Area, Stage

POINTS = 30
MOST_BUNDLES = 90


def is_long_pasta(food: Portion) -> bool:
    return food.food.shape in ("strand", "ribbon")


def swirls(stage: Stage, food: Portion, area: Area, cover: float, sink: float = 0.0) -> Mesh:
    """Bundles of strands on what is there. Each rises over the earlier ones, and its ends dive under them."""
    is_flat = food.food.shape == "ribbon"
    half = (
        0.4
        if is_flat
        else 0.21
        if food.named("udon", "bucatini")
        else 0.1
        if food.named("rice", "glass", "angel")
        else 0.14
    )
    width = 2 if is_flat else 4
    count = int(np.clip(cover * area.size / (20 * half * width), 2, MOST_BUNDLES))
    random, along = stage.random(food.item.name), np.linspace(-1, 1, POINTS)
    paths = []
    for number, centre in enumerate(area.scaled(0.85).spots((count,), stage.random(food.item.name, "centres"))):
        start, radius, wave = random.uniform((0, 1.6, 0), (7, 4.8, 7))
        radius *= min(1, area.radius / 7)
        for strand in range(width):
            turn = start + (along + random.normal(0, 0.1)) * min(7 / radius, 2.9)
            out = radius + 2.1 * half * strand + 0.45 * along + 0.3 * np.sin(2.5 * along + wave)
            out += random.normal(0, 0.3) * along**2
            rise = (0.25 + 0.4 * min(cover, 2.5) * number / count) * (1 - 1.35 * along**4) + 0.07 * np.sin(
                5 * along + strand
            )
            paths.append(np.column_stack([centre[0] + out * np.cos(turn), centre[1] + out * np.sin(turn), rise - sink]))
    points = np.array(paths)
    reach = area.reach(points[..., 0], points[..., 1])[..., None]
    points[..., :2] = (area.x, area.y) + (points[..., :2] - (area.x, area.y)) / (1 + reach**10) ** 0.1
    points[..., 2] += stage.height(points[..., 0], points[..., 1], 2.2)
    tones = random.uniform(0.9, 1.12, len(points))
    strands = [
        tube(path, half, food.flesh**tone, 6, 0.22 if is_flat else 1) for path, tone in zip(points, tones, strict=True)
    ]
    return join(strands).made_of(materials.PASTA)
