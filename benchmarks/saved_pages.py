"""Score the parser on saved pages: ``python -m benchmarks.saved_pages FOLDER``.

The folder holds the pages and an ``expected.json`` that maps each file's name to its ``steps``. Alternate pages, in
the order of their names, make the development and the test half.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from engine.errors import InputError
from engine.files import read_json, read_text
from engine.recipes.parsing import parse_recipe

MIN_SHARED_WORDS = 0.9
_ADDRESS = "canonical|og:url"
# What to hide from the parser, to imitate a site that it knows less about.
HIDDEN = {"as saved": None, "site unknown": _ADDRESS, "text only": rf"{_ADDRESS}|ld\+json|itemtype|itemprop"}


def outcome(page: str, expected_steps: list[str]) -> str:
    try:
        recipe = parse_recipe(page)
    except InputError:
        return "refused"
    read, expected = (Counter(re.findall(r"\w+", " ".join(steps).lower())) for steps in (recipe.steps, expected_steps))
    if (read & expected).total() >= MIN_SHARED_WORDS * max(read.total(), expected.total()):
        return "right"
    return "wrong, flagged" if recipe.doubt else "wrong, not flagged"


def main(folder: Path) -> None:
    cases = sorted(read_json(folder / "expected.json").items())
    for condition, hidden in HIDDEN.items():
        for half, chosen in (("development", cases[::2]), ("test", cases[1::2])):
            pages = ((read_text(folder / name), case["steps"]) for name, case in chosen)
            counts = Counter(outcome(re.sub(hidden, "x", page) if hidden else page, steps) for page, steps in pages)
            print(f"{condition}, {half} half of {len(chosen)}: {dict(sorted(counts.items()))}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
