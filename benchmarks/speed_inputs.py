"""Inputs for the speed benchmark, at the usual size and at ten times that."""

import random
import subprocess
import sys
from itertools import count, cycle
from pathlib import Path

import av
import numpy as np
from PIL import Image

from engine.data.planning.folder import TABLE, feature_file, write_features
from engine.data.planning.state_sentences import shipped_tasks
from engine.data.planning.step_table import AnnotatedVideo, Segment, write_step_table
from engine.errors import InputError
from engine.files import read_json_lines, read_text
from engine.recipes.export import export_as_one_file
from engine.recipes.parsing import parse_recipe
from engine.recipes.recipe import MAX_INGREDIENTS, Recipe
from engine.recipes.sheet import Sheet

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "demo" / "examples"
STEPS, PHOTOS = 8, 24
_marks = count(2)


class Inputs:
    """Successive calls get different recipes and photos, so that no model can answer from what it remembers."""

    def __init__(self, folder: Path, scale: int, recipes: Path | None, frames: Path | None) -> None:
        """Photos of 1.2 or 12 megapixels, a clip of 5 seconds or 10 minutes, and 20 or 200 seconds to encode."""
        self.folder, self.scale, self.table = folder, scale, folder / TABLE
        self._recipes = cycle(_recipes_in(recipes))
        sources = sorted((frames or EXAMPLES).glob("*.jpg"))
        (folder / "videos").mkdir(parents=True)
        side = round(950 * scale**0.5)
        for number, source in zip(range(PHOTOS), cycle(sources)):
            photo = Image.open(source).convert("RGB").rotate(number / 10).resize((side * 4 // 3, side))
            photo.save(folder / f"photo-{number}.jpg", quality=92)
        self._photos = cycle(sorted(folder.glob("photo-*.jpg")))
        _film(folder / "clip.mp4", sources[0], 5 if scale == 1 else 600)
        _film(folder / "videos" / "take.mp4", sources[0], 20 * scale)
        write_step_table(self.table, [AnnotatedVideo("take", "Cook", "train", (Segment("stir", 1, 9),))])
        self._make_features()
        self.sheet = self._make_sheet()
        self.step_to_redraw = max(number for number, step in enumerate(self.sheet.steps[:STEPS], 1) if step.visible)

    def photos(self) -> tuple[Path, Path]:
        return next(self._photos), next(self._photos)

    def recipe(self) -> str:
        """Eight steps. The large size is ten such recipes, one after another."""
        joined = [next(self._recipes) for _ in range(self.scale)]
        ingredients = [line for recipe in joined for line in recipe.ingredients][:MAX_INGREDIENTS]
        return Recipe(joined[0].title, "", ingredients, [step for each in joined for step in each.steps]).to_text()

    def recipe_file(self) -> Path:
        (file := self.new()).write_text(self.recipe(), encoding="utf-8")
        return file

    def own_steps(self) -> list[str]:
        return [f"{step} ({next(_marks)})" for step in parse_recipe(self.recipe()).steps]

    def new(self) -> Path:
        return self.folder / f"scratch-{next(_marks)}"

    def _make_features(self) -> None:
        task, chance, videos = (
            next(each for each in shipped_tasks() if each.id == "coin/MakePizza"),
            random.Random(0),
            [],
        )
        for number in range(10 * self.scale):
            steps = [
                Segment(step.label, 10.0 * at, 10.0 * at + 8) for at, step in enumerate(chance.sample(task.steps, 4))
            ]
            videos.append(
                AnnotatedVideo(f"v{number}", task.id, {0: "val", 1: "test"}.get(number % 10, "train"), tuple(steps))
            )
            rows = np.random.default_rng(number).normal(size=(40, 768)).astype(np.float32)
            write_features(feature_file(self.folder / "data", f"v{number}"), rows, "")
        write_step_table(self.folder / "data" / TABLE, videos)

    def _make_sheet(self) -> Sheet:
        """Another process draws it, so that this one has loaded no model when its cold times are taken."""
        command = [
            sys.executable,
            "-m",
            "engine.illustrate",
            str(self.recipe_file()),
            "--out",
            str(self.folder / "sheet"),
        ]
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
        sheet = Sheet.open(self.folder / "sheet")
        (self.folder / "sheet.zip").write_bytes(export_as_one_file(sheet, "zip")[1])
        return sheet


def _recipes_in(file: Path | None) -> list[Recipe]:
    if file is None:
        return [parse_recipe(read_text(EXAMPLES / "shakshuka.txt"))]
    records = [record for record in read_json_lines(file) if len(record["steps"]) == STEPS]
    if not records:
        raise InputError(f"{file} has no recipe of {STEPS} steps.")
    return [Recipe(record["title"], "", record["ingredients"], record["steps"]) for record in records]


def _film(path: Path, photo: Path, seconds: int, rate: int = 10) -> None:
    frames = [av.VideoFrame.from_image(Image.open(photo).resize((640, 360)).rotate(turn)) for turn in range(rate)]
    frames = [frame.reformat(format="yuv420p") for frame in frames]
    with av.open(path, "w") as container:
        stream = container.add_stream("h264", rate, {"preset": "ultrafast", "g": str(5 * rate)}, width=640, height=360)
        for number in range(seconds * rate):
            frame = frames[number % rate]
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
