"""The model card that is saved with a writer checkpoint."""

from typing import Any

_PEOPLE = """
{count} of the training recipes have people's labels, from PizzaCommonsense (Diallo et al., 2024; no
licence stated) and OpenPI (Tandon et al., 2020; MIT).
"""


def writer_card(config: dict[str, Any], metrics: dict[str, Any]) -> str:
    commands = "\n    ".join([*config["earlier_commands"], config["command"]])
    people = metrics["recipes_labelled_by_people"]
    return f"""\
# Statewise language-model writer

A LoRA adapter for `{config["model"]}`. For each recipe step it writes what changes, and a caption
of what a photo would show. It reads English only, and is no guide to food safety.

## Training

    {commands}

It learned from {metrics["training_steps"]} steps of {metrics["training_recipes"]} recipes, and was picked by its \
loss on {metrics["validation_recipes"]} others
(`metrics.json`, `curve.png`).

## Data and credit

The corpus in `engine/data/assets/corpus/` is model-labelled. Some of its recipes were written for this
project by a language model. The rest are labels keyed to public recipes, used where the data folder
has them: ronaldl29/public-domain-recipes and Anduin2017/HowToCook (both Unlicense), Grimgrains
(CC BY-NC-SA 4.0), GNOME Recipes (GPL-3.0) and Helanxiaochu (no licence stated). Given those terms,
weights trained on them are for research and demonstration.
{_PEOPLE.format(count=people) if people else ""}"""
