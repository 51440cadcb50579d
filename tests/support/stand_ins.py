"""Instant models with known answers, for testing everything around the real ones."""

import time
import zlib
from threading import Event
from types import SimpleNamespace

from PIL import Image

from demo.models import Loaders
from engine.planning.observation import observe
from engine.planning.result import Alternative, Description, NamedStep, NamedTask, Plan, PlannedStep
from engine.recipes.illustrator import Illustrator
from engine.recipes.painters import DownloadNeeded
from engine.recipes.sheet import Sheet
from engine.recipes.states.ledger import Ledger

NOTES = {
    "Heat the oven to 200 C.": "> nothing to see",
    "Dice the onion.": "cutting board: onion (diced)\n> Diced onion on a cutting board.",
    "Whisk the eggs and milk.": "bowl: eggs + milk = custard (whisked)\n> Whisked eggs in a bowl.",
    "Melt the butter in a skillet.": "skillet: butter (melted)\n> Melted butter in a skillet.",
    "Fry the onion.": "skillet: onion (softened)\n> Softened onion in a skillet.",
    "Add the spinach.": "skillet: spinach (wilted)\n> Wilted spinach and onion in a skillet.",
    "Grate the cheese.": "cutting board: cheese (grated)\n> Grated cheese on a cutting board.",
    "Pour in the eggs and bake.": "skillet: [skillet] + custard + cheese = frittata (baked)\n> A baked frittata.",
    "Serve on a plate.": "plate: frittata (sliced)\n> A slice of frittata on a plate.",
}
RECIPE = "Spinach Frittata\n\nIngredients\n1 onion\n6 eggs\n100 g spinach\n\nSteps\n" + "\n".join(
    f"{number}. {step}" for number, step in enumerate(NOTES, 1)
)
TASKS = {"coin/MakePizza": "Make pizza", "coin/PerformCPR": "Perform CPR"}


class Writer:
    """Replays NOTES, and follows any mention of charring."""

    name = "builtin"

    def write(self, recipe, done=()):
        ledger = Ledger()
        for index, text in enumerate(recipe.steps):
            note = NOTES.get(text, f"skillet: onion ({'charred' if 'charred' in text.lower() else 'fried'})\n> {text}")
            if any("charred" in earlier for earlier in done):
                note = note.replace("and onion", "and charred onion")
            state = ledger.record(text, done[index] if index < len(done) else note)
            if index >= len(done):
                yield state

    def caption(self, recipe, done, changes):
        return f"A picture of {changes.partition(': ')[2]}."


class Painter:
    """A colour that depends on every argument. Clear ``may_paint`` to hold it at captions that have ``hold_at``."""

    def __init__(self, name="builtin"):
        self.name, self.hold_at, self.may_paint, self.seconds = name, "", Event(), 0
        self.may_paint.set()

    def paint(self, caption, previous, seed, scene=None):
        if self.hold_at in caption:
            assert self.may_paint.wait(60)
        time.sleep(self.seconds)
        colour = zlib.crc32(f"{caption} {seed}".encode() + (previous.tobytes() if previous else b""))
        return Image.new("RGB", (128, 128), f"#{colour % 2**24:06x}")


class Planner:
    """Reads the real frames. A black start is unfamiliar."""

    model = SimpleNamespace(vocabulary=SimpleNamespace(tasks=[NamedTask(*task, 0) for task in TASKS.items()]))

    def __init__(self):
        self.may_plan = Event()
        self.may_plan.set()

    def plan(self, start, goal=None, horizon=None, task=None, steps=None, *, start_time=None, goal_time=None, **_):
        assert self.may_plan.wait(60)
        seen = observe(start, "start", start_time), observe(goal or start, "goal", goal_time)
        task = task or "coin/MakePizza"
        names = steps.splitlines() if steps else ["Roll out the dough", "Spread the sauce", "Bake the pizza"][:horizon]
        states = [Description(f"Dough on a board, description {rank}.", 0.15 - rank / 50) for rank in range(5)]
        return Plan(
            NamedTask("own/steps", "Your own steps", 1.0) if steps else NamedTask(task, TASKS[task], 0.8),
            [PlannedStep(at, name, 0.7, [], []) for at, name in enumerate(names)],
            0.4,
            states,
            states,
            [Description(f"The state after: {name}.", 0.1) for name in names[:-1]],
            [Alternative([NamedStep(0, names[0]), NamedStep(9, "Add the cheese")], 0.2)],
            [NamedTask(other, name, 0.1) for other, name in TASKS.items() if other != task],
            not steps and seen[0].frames[0].getbbox() is None,
            *seen,
        )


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

    def planner(self, folder):
        return self.the_planner

    def writer(self, name, endpoint):
        return Writer()

    def painter(self, name, allow_download):
        if name != "builtin" and not allow_download:
            raise DownloadNeeded(name)
        self.painters_loaded.append(name)
        return self.the_painter if name == "builtin" else Painter(name)
