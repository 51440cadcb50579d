"""The model cards that are saved with checkpoints."""

from typing import Any

from engine.planning.config import PlannerConfig
from engine.planning.vocabulary import Vocabulary

_ON_FEATURES = """\
It was trained on the features of {videos} videos, and picked on the validation videos. The step names
and their order come from that data, whose terms apply to this checkpoint."""

_ON_SENTENCES = """\
It has seen no video of these tasks. It learned the step orders of {videos} annotated videos (each step
counted once a video, so that plans do not loop), with the embeddings of state sentences in place of frames.
Real frames with captions gave the offset, the scale
and the noise that make a sentence's embedding resemble a picture's. The frozen encoder's own
similarity to the sentences and the task names stays in every score, as a residual. The weight of each
source was fitted on real cooking frames, so probabilities are least sure outside the kitchen.
`stages.safetensors`, for users' own steps, and the threshold in `familiarity.safetensors` come from those frames too.

## Data and credit

- Step names and orders: CrossTask (Zhukov et al., 2019), COIN (Tang et al., 2019; CC BY-NC 4.0),
  NIV (Alayrac et al., 2016) and CaptainCook4D (Peddi et al., 2024), annotated by those datasets' makers.
- Frames and captions: YouCook2 (Zhou et al., 2018; research use).
- The state sentences, the display names, the names of unfamiliar things, and which steps those frames
  show are model-labelled.

Given those terms, these weights are for research and demonstration."""


def planner_card(config: PlannerConfig, vocabulary: Vocabulary, metrics: dict[str, Any]) -> str:
    training = _ON_FEATURES if config.trained_on == "features" else _ON_SENTENCES
    lengths = " to ".join(map(str, dict.fromkeys([config.horizons[0], config.horizons[-1]])))
    return f"""\
# Statewise planner

A SCHEMA model (Niu et al., 2024) that plans {lengths} steps between a start and a goal. It knows
{len(vocabulary.tasks)} tasks with {len(vocabulary.steps)} steps (`vocabulary.json`), and reads features of
{config.encoder or "an unnamed encoder"}. Its plans are not safety, medical or repair guidance.

## Training

    {config.command}

Validation figures are in `metrics.json` and `curve.png`.

{training.format(videos=metrics["training_videos"])}
"""


_PEOPLE = """
{count} of the training recipes have people's labels, from PizzaCommonsense (Diallo et al., 2024; no
licence stated) and OpenPI (Tandon et al., 2020; MIT).
"""


def illustrator_card(config: dict[str, Any], metrics: dict[str, Any]) -> str:
    commands = "\n    ".join([*config["earlier_commands"], config["command"]])
    people = metrics["recipes_labelled_by_people"]
    return f"""\
# Statewise state writer

A LoRA adapter for `{config["model"]}`. For each recipe step it writes what changes, and a caption
of what a photo would show. It reads English only, and is no guide to food safety.

## Training

    {commands}

It learned from {metrics["training_steps"]} steps of {metrics["training_recipes"]} recipes, and was picked by its \
loss on {metrics["validation_recipes"]} others
(`metrics.json`, `curve.png`).

## Data and credit

The corpus in `engine/data/corpus/` is model-labelled. Some of its recipes were written for this
project by a language model. The rest are labels keyed to public recipes, used where the data folder
has them: ronaldl29/public-domain-recipes and Anduin2017/HowToCook (both Unlicense), Grimgrains
(CC BY-NC-SA 4.0), GNOME Recipes (GPL-3.0) and Helanxiaochu (no licence stated). Given those terms,
weights trained on them are for research and demonstration.
{_PEOPLE.format(count=people) if people else ""}"""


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

The weights carry the terms of the state writer that they extend, and of the recipes and photos. Those of
the shipped checkpoint are YouCook2 (Zhou et al., 2018; research use), ronaldl29/public-domain-recipes,
Anduin2017/HowToCook, Grimgrains, GNOME Recipes, Helanxiaochu, The Bread Code and
Reeshoon/Cooking-State-Recognition, several with no licence stated, so it is for research and
demonstration. The photos' captions are model-labelled.
"""


def painter_card(config: dict[str, Any], metrics: dict[str, Any]) -> str:
    return f"""\
# Statewise painter

A LoRA adapter for the diffusion pipeline `{config["pipeline"]}`, trained on {metrics["training_photos"]} step
photos with their captions. It carries the terms of that pipeline and of the photos.

    {config["command"]}
"""
