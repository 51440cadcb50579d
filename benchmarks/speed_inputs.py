"""Inputs for the speed benchmark, at the usual size and at ten times that. No model has seen them."""

import random
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import av
import numpy as np
from PIL import Image

from engine.data.planning.folder import TABLE, feature_file, write_features
from engine.data.planning.state_sentences import shipped_tasks
from engine.data.planning.step_table import AnnotatedVideo, Segment, write_step_table
from engine.recipes.export import export_as_one_file
from engine.recipes.illustrator import Illustrator
from engine.recipes.parsing import parse_recipe
from engine.recipes.sheet import Sheet

PHOTO = Path(__file__).parent.parent / "demo" / "examples" / "pizza-goal.jpg"
FOODS = ["leeks", "carrots", "turnips", "fennel", "parsnips", "celery", "peppers", "cabbage", "mushrooms", "courgettes"]
STEPS = [
    "Slice the {food} thinly.",
    "Melt some butter in a skillet over heat number {mark}.",
    "Add the {food} and cook for {mark} minutes, until soft.",
    "Whisk two eggs with a little cream in a bowl.",
    "Pour the eggs over the {food} and cook until set.",
    "Slide it onto a plate and scatter with chives.",
    "Cut it into {mark} wedges.",
    "Serve the wedges with a spoonful of yoghurt.",
]
_marks = count(2)


@dataclass(frozen=True)
class Inputs:
    folder: Path
    scale: int

    def recipe(self, steps: int) -> str:
        """Worded afresh each time, so that nothing is remembered from the last call."""
        mark = next(_marks)
        foods = [FOODS[(mark + batch) % len(FOODS)] for batch in range(self.scale)]
        lines = [step.format(food=food, mark=mark) for food in foods for step in STEPS[:steps]]
        listed = "\n".join([*foods, "butter", "eggs", "cream", "chives", "yoghurt"])
        return f"Omelettes\n\nIngredients\n{listed}\n\nSteps\n" + "\n".join(f"{n}. {s}" for n, s in enumerate(lines, 1))

    def recipe_file(self, steps: int) -> Path:
        (file := self.new()).write_text(self.recipe(steps))
        return file

    def own_steps(self) -> list[str]:
        return [f"{step} ({next(_marks)})" for step in parse_recipe(self.recipe(8)).steps]

    def new(self) -> Path:
        return self.folder / f"scratch-{next(_marks)}"

    def make(self) -> None:
        """Photos of 1.2 and 12 megapixels, clips of 5 seconds and 10 minutes, and 20 and 200 seconds to encode."""
        (self.folder / "videos").mkdir(parents=True)
        side = round(950 * self.scale**0.5)
        for name, turn in (("start", 0), ("goal", 180)):
            Image.open(PHOTO).rotate(turn).resize((side * 4 // 3, side)).save(self.folder / f"{name}.jpg", quality=92)
        _film(self.folder / "clip.mp4", 5 if self.scale == 1 else 600)
        _film(self.folder / "videos" / "take.mp4", 20 * self.scale)
        write_step_table(self.folder / TABLE, [AnnotatedVideo("take", "Cook", "train", (Segment("stir", 1, 9),))])
        self._make_features()
        self._make_sheet()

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

    def _make_sheet(self) -> None:
        for _ in Illustrator.load().illustrate(self.recipe(8), self.folder / "sheet"):
            pass
        sheet = Sheet.open(self.folder / "sheet")
        (self.folder / "sheet.zip").write_bytes(export_as_one_file(sheet, "zip")[1])


def _film(path: Path, seconds: int, rate: int = 10) -> None:
    frames = [av.VideoFrame.from_image(Image.open(PHOTO).resize((640, 360)).rotate(turn)) for turn in range(rate)]
    frames = [frame.reformat(format="yuv420p") for frame in frames]
    with av.open(path, "w") as container:
        stream = container.add_stream("h264", rate, {"preset": "ultrafast", "g": str(5 * rate)}, width=640, height=360)
        for number in range(seconds * rate):
            frame = frames[number % rate]
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
