"""The model card that is saved with an image-token checkpoint."""

from typing import Any


def tokens_card(config: dict[str, Any], metrics: dict[str, Any]) -> str:
    return f"""\
# Statewise image tokens

{"A fine-tuned" if config["full"] else "A LoRA adapter for"} `{config["model"]}` that writes a step's caption and then \
{config["length"]} image tokens,
which stand for an embedding of `{config["encoder"]}`. {config["pipeline"] or "The built-in decoder"} draws from that.
It learned these variants: {", ".join(config["variants"])}.
`matching.safetensors` places photos at steps, with the tokens as one of its sources.

## Training

    {config["command"]}

It learned from {metrics["training_photos"]} step photos, and was picked by its loss on \
{metrics["validation_photos"]} others (`metrics.json`,
`curve.png`). It holds no pixels.

## Data and credit

The weights carry the terms of the language-model writer that they extend, and of the recipes and photos. Those of
the shipped checkpoint are YouCook2 (Zhou et al., 2018; research use), ronaldl29/public-domain-recipes,
Anduin2017/HowToCook, Grimgrains, GNOME Recipes, Helanxiaochu, The Bread Code and
Reeshoon/Cooking-State-Recognition, several with no licence stated, so it is for research and
demonstration. The photos' captions are model-labelled.
"""
