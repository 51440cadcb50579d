"""The model card that is saved with a tracker checkpoint."""

from typing import Any

_PUBLIC = """
The other labels are keyed to public recipes, and were used where `--data` had them: the test pages of
hhursev/recipe-scrapers (the sites' own text), ronaldl29/public-domain-recipes (Unlicense), Grimgrains
(CC BY-NC-SA 4.0), GNOME Recipes (GPL-3.0) and The Bread Code. Given those terms, weights trained on them are for
research and demonstration.
"""


def tracker_card(config: dict[str, Any], metrics: dict[str, Any], has_data: bool) -> str:
    scores = metrics["validation"]
    return f"""\
# Statewise tracker

`{config["encoder"]}` with a pointer network. For each action of a recipe it picks the place, the foods that go
there, and their new state. It reads English only, and is no guide to food safety.

## Training

    {config["command"]}

It learned from {metrics["training_recipes"]} recipes, and was picked on {scores["recipes"]} others.
On those, the pictured vessel holds exactly the labelled foods after {scores["exact_foods"]}% of the steps.
`metrics.json` and `curve.png` have the rest.

## Data and credit

The labels in `engine/data/assets/actions/` are model-labelled, to the guide in `docs/labelling.md`. Some are for
recipes that a language model wrote for this project.
{_PUBLIC if has_data else ""}"""
