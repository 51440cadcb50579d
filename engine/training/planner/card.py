"""The model card that is saved with a planner checkpoint."""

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
