"""Track and draw some of the shipped recipes, save a contact sheet of each, and time the pictures."""

import statistics
import time
import zlib
from pathlib import Path

import tyro
from PIL import Image

from engine.data.recipes.records import own_recipes
from engine.recipes.painters import SCENE, Scene, load_painter
from engine.recipes.writers import load_writer

TILE, COLUMNS = 384, 4


def save_sheet(pictures: list[Image.Image], path: Path) -> None:
    sheet = Image.new("RGB", (COLUMNS * TILE, -(-len(pictures) // COLUMNS) * TILE), "white")
    for index, picture in enumerate(pictures):
        sheet.paste(picture.resize((TILE, TILE)), (index % COLUMNS * TILE, index // COLUMNS * TILE))
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path)


def main(out: Path, recipes: int = 6, painters: tuple[str, ...] = (SCENE,)) -> None:
    """Print each painter's CPU seconds for a picture.

    Args:
        out: A folder for the contact sheets.
        recipes: How many to draw, evenly spaced through them all.
        painters: Add `builtin` to compare on the same steps.
    """
    examples, writer = own_recipes(), load_writer()
    chosen = examples[:: max(len(examples) // recipes, 1)][:recipes]
    for painter in map(load_painter, painters):
        painter.load()
        seconds = []
        for number, example in enumerate(chosen, 1):
            states, pictures, latest = list(writer.write(example.recipe)), [], dict[str | None, Image.Image]()
            for index, state in enumerate(states):
                if state.visible:
                    earlier, seed = tuple(states[:index]), zlib.crc32(str(state.vessel).encode())
                    scene = Scene(example.recipe, index, state.foods_in_view(), state=state, earlier_states=earlier)
                    started = time.process_time()
                    latest[state.vessel] = painter.paint(state.caption, latest.get(state.vessel), seed, scene)
                    seconds.append(time.process_time() - started)
                    pictures.append(latest[state.vessel])
            save_sheet(pictures, out / Path(painter.name).name / f"{number}.jpg")
        print(
            f"{painter.name}: {len(seconds)} pictures, mean {statistics.mean(seconds):.2f} s, most {max(seconds):.2f} s"
        )


if __name__ == "__main__":
    tyro.cli(main)
