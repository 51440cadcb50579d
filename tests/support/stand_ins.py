"""Instant models with known answers, for testing everything around the real ones."""

import time
import zlib
from threading import Event
from types import SimpleNamespace

import numpy as np
from PIL import Image

from demo.loaders import Loaders
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import PRESETS, DownloadNeeded
from engine.recipes.sheet import Sheet
from engine.recipes.states.ledger import Ledger
from tests.support.planner_stand_in import Planner

NOTES = {
    "Heat the oven to 200 C.": "> nothing to see",
    "Dice the onion.": "cutting board: onion (diced)\n> Diced onion on a cutting board.",
    "Whisk the eggs and milk.": "bowl: eggs + milk = custard (whisked)\n> Whisked eggs in a bowl.",
    "Melt the butter in a skillet.": "skillet: butter (melted)\n> Melted butter in a skillet.",
    "Fry the onion.": "skillet: onion (softened)\n> Softened onion in a skillet.",
    "Add the spinach.": "skillet: spinach (wilted)\n> Wilted spinach and onion in a skillet.",
    "Grate the cheese.": "cutting board: cheese (grated)\n> Grated cheese on a cutting board.",
    "Pour in the eggs and bake.": (
        "skillet: custard (raw)\n~ Raw eggs over the spinach.\n"
        "skillet: [skillet] + cheese = frittata (baked)\n? The cheese was never added.\n> A baked frittata."
    ),
    "Serve on a plate.": "plate: frittata (sliced)\n> A slice of frittata on a plate.",
}
RECIPE = "Spinach Frittata\n\nIngredients\n1 onion\n6 eggs\n100 g spinach\n\nSteps\n" + "\n".join(
    f"{number}. {step}" for number, step in enumerate(NOTES, 1)
)


class Writer:
    """Replays NOTES, and follows any mention of charring."""

    name = "builtin"

    def write(self, recipe, done=()):
        ledger = Ledger(recipe)
        for index, text in enumerate(recipe.steps):
            note = NOTES.get(text, f"skillet: onion ({'charred' if 'charred' in text.lower() else 'fried'})\n> {text}")
            if any("charred" in earlier for earlier in done):
                note = note.replace("and onion", "and charred onion")
            state = ledger.record(text, done[index] if index < len(done) else note)
            if index >= len(done):
                yield state


class Painter:
    """A colour that depends on every argument. Clear ``may_paint`` to hold it at captions that have ``hold_at``."""

    def __init__(self, name="builtin"):
        self.name, self.hold_at, self.may_paint, self.seconds = name, "", Event(), 0
        self.may_paint.set()
        self.painted = []

    def paint(self, caption, previous, seed, scene=None):
        self.painted.append(caption)
        if self.hold_at in caption:
            assert self.may_paint.wait(60)
        time.sleep(self.seconds)
        colour = zlib.crc32(f"{caption} {seed}".encode() + (previous.tobytes() if previous else b""))
        return Image.new("RGB", (128, 128), f"#{colour % 2**24:06x}")


def drawn_sheet(folder, recipe=RECIPE):
    list(Illustrator(Writer(), Painter()).illustrate(recipe, folder))
    return Sheet.open(folder)


def pictures_in(folder):
    return {int(file.stem.removeprefix("step-")): file.read_bytes() for file in folder.glob("step-*.png")}


def differing(before, after):
    return sorted(number for number in after if before.get(number) != after[number])


class StandIns(Loaders):
    def __init__(self):
        self.the_planner, self.the_painter, self.painters_loaded = Planner(), Painter(), []
        self.downloaded = set()

    def planner(self, folder, **options):
        return self.the_planner

    def writer(self, name, endpoint):
        return Writer()

    def painter(self, name):
        if name in PRESETS and name not in self.downloaded:
            raise DownloadNeeded(name)
        self.painters_loaded.append(name)
        return self.the_painter if name == "builtin" else Painter(name)

    def download_base_model(self, name):
        pass

    def download_painter(self, name):
        self.downloaded.add(name)

    def photo_placer(self):
        """A photo fits the step whose number is its amount of red."""

        def match(recipe, photos):
            numbers = range(1, len(recipe.steps) + 1)
            return np.array([[-abs(photo.getpixel((0, 0))[0] - number) for photo in photos] for number in numbers])

        return SimpleNamespace(match=match)
