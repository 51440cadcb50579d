"""Track and draw some of the library's dishes, save them as a gallery, and time the pictures."""

import statistics
import time
import zlib
from pathlib import Path

import tyro
from PIL import Image, ImageDraw, ImageFont

from engine.data.planning.dishes import shipped_dishes
from engine.recipes.painters import SCENE, Look, Painter, Scene, load_painter
from engine.recipes.recipe import Recipe
from engine.recipes.scene.cards import draw_card
from engine.recipes.states.ledger import StepState
from engine.recipes.writers import load_writer

TILE, GAP, HEADING = 256, 4, 44


def draw_steps(painter: Painter, recipe: Recipe, states: list[StepState], seconds: list[float]) -> list[Image.Image]:
    """A picture for every step. The painter's CPU time for each is added to ``seconds``."""
    pictures, latest = [], dict[str | None, Image.Image]()
    for index, state in enumerate(states):
        if not state.visible:
            pictures.append(draw_card(state.text, Look()))
            continue
        scene = Scene(recipe, index, state.foods_in_view(), state=state, earlier_states=tuple(states[:index]))
        seed, started = zlib.crc32(str(state.vessel).encode()), time.process_time()
        latest[state.vessel] = painter.paint(state.caption, latest.get(state.vessel), seed, scene)
        seconds.append(time.process_time() - started)
        pictures.append(latest[state.vessel])
    return pictures


def gallery(rows: list[tuple[str, list[Image.Image]]]) -> Image.Image:
    """Each recipe's title, over its steps in one row."""
    width = max(len(pictures) for _, pictures in rows) * (TILE + GAP) - GAP
    sheet = Image.new("RGB", (width, len(rows) * (TILE + HEADING)), "white")
    for row, (title, pictures) in enumerate(rows):
        top = row * (TILE + HEADING) + HEADING
        ImageDraw.Draw(sheet).text((2, top - 8), title, "#3a3531", ImageFont.load_default(22), "ls")
        for column, picture in enumerate(pictures):
            sheet.paste(picture.resize((TILE, TILE), Image.Resampling.LANCZOS), (column * (TILE + GAP), top))
    return sheet


def main(out: Path, recipes: int = 6, painters: tuple[str, ...] = (SCENE,)) -> None:
    """Print each painter's CPU seconds for a picture.

    Args:
        out: A folder for the galleries, one for each painter.
        recipes: How many to draw, evenly spaced through the library.
        painters: Add `builtin` to compare on the same steps.
    """
    shipped = [Recipe(dish.name, "", list(dish.ingredients), list(dish.steps)) for dish in shipped_dishes()]
    writer = load_writer()
    tracked = [(recipe, list(writer.write(recipe))) for recipe in shipped[:: max(len(shipped) // recipes, 1)][:recipes]]
    out.mkdir(parents=True, exist_ok=True)
    for painter in map(load_painter, painters):
        painter.load()
        seconds: list[float] = []
        rows = [(recipe.title or "", draw_steps(painter, recipe, states, seconds)) for recipe, states in tracked]
        gallery(rows).save(out / f"{Path(painter.name).name}.jpg", quality=88)
        print(
            painter.name, f"{len(seconds)} pictures, mean {statistics.mean(seconds):.2f} s, most {max(seconds):.2f} s"
        )


if __name__ == "__main__":
    tyro.cli(main)
