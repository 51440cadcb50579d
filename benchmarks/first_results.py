"""Wall-clock seconds to a plan, a caption and a picture: from a new process, and once the models are loaded."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine import Illustrator, Planner

EXAMPLES = Path(__file__).parent.parent / "demo" / "examples"
PHOTOS = [str(EXAMPLES / "pizza-start.jpg"), str(EXAMPLES / "pizza-goal.jpg")]
RECIPE = EXAMPLES / "shakshuka.txt"


def first_line_with(wanted: str, *arguments: str) -> float:
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", *arguments], stdout=subprocess.PIPE, text=True) as command:
        next(line for line in command.stdout or () if wanted in line)
        seconds = time.perf_counter() - began
        command.kill()
    return seconds


def main(scratch: Path) -> None:
    print(f"Plan command: {first_line_with('1.', 'engine.plan', *PHOTOS):.1f}")
    to_picture = first_line_with(".png", "engine.illustrate", str(RECIPE), "--out", str(scratch / "command"))
    print(f"Illustrate command, first picture: {to_picture:.1f}")

    planner, illustrator = Planner.load(), Illustrator.load()
    planner.plan(PHOTOS[0], PHOTOS[1])
    illustrator.painter.load()
    for name, (start, goal) in {"photos": PHOTOS, "clips": [str(EXAMPLES / "omelet.mp4")] * 2}.items():
        began = time.perf_counter()
        planner.plan(start, goal)
        print(f"Warm plan from two {name}: {time.perf_counter() - began:.1f}")
    began = time.perf_counter()
    times = [time.perf_counter() - began for _ in illustrator.illustrate(RECIPE.read_text(), scratch / "warm")]
    print(f"Warm: first caption {times[0]:.1f}, first picture {times[1]:.1f}, {len(times) // 2} steps {times[-1]:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
