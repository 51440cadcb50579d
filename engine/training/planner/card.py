"""The model card that is saved with a planner checkpoint."""

from engine.planning.model import PlanningModel

_ON_FEATURES = """\
It was trained on the features of {videos} videos, and picked on the validation videos. The step names
and their order come from that data, whose terms apply to this checkpoint."""

_ON_SENTENCES = """\
The network has seen no video of its tasks. It learned the step orders of {videos} annotated videos, with the
embeddings of state sentences in place of frames. Each step counts once a video, so that plans do not loop."""

_FROM_SHIPPED = """\
The network was trained anew on {videos} step orders drawn from the shipped checkpoint's transition counts, with the
embeddings of state sentences in place of frames. The library, and all that is fitted on real frames, are copied from
the shipped checkpoint."""

_COOKBOOK = """

## The library

`library.json` has {dishes} dishes. **Their recipes were written by a language model, and have not been cooked.** Check
heat, times and allergens yourself.

| File | Fitted on real cooking frames |
|---|---|
| `ranker.safetensors` | How to rank dishes, and the chance that one is right. |
| `facts.safetensors` | A classifier for each fact that describes a picture. |
| `stages.safetensors` | How a picture changes from step to step. |
| `gap.safetensors` | How a picture's embedding differs from its caption's. |
| `familiarity.safetensors` | The threshold below which a picture shows no known food or task. |

Chances are least sure outside the kitchen.

## Data and credit

- Step names and orders: CrossTask (Zhukov et al., 2019), COIN (Tang et al., 2019; CC BY-NC 4.0),
  NIV (Alayrac et al., 2016) and CaptainCook4D (Peddi et al., 2024), annotated by those datasets' makers.
- Frames and step captions: YouCook2 (Zhou et al., 2018; research use). 137 of the videos are held out of all fitting.
- The recipes, the state sentences, the display names and the names of unfamiliar things are model-written. What those
  frames show, and which dishes and steps they match, are model-labelled.

Given those terms, these weights are for research and demonstration."""


def planner_card(model: PlanningModel, videos: int, from_shipped: bool) -> str:
    config, vocabulary = model.config, model.vocabulary
    training = _FROM_SHIPPED if from_shipped else _ON_FEATURES if config.trained_on == "features" else _ON_SENTENCES
    cookbook = _COOKBOOK.format(dishes=len(model.cookbook.dishes.procedures)) if model.cookbook else ""
    lengths = " to ".join(map(str, dict.fromkeys([config.horizons[0], config.horizons[-1]])))
    return f"""\
# Statewise planner

A SCHEMA model (Niu et al., 2024) that plans {lengths} steps between a start and a goal. It knows
{len(vocabulary.tasks)} tasks with {len(vocabulary.steps)} steps (`vocabulary.json`), and reads features of
{config.encoder or "an unnamed encoder"}. Its plans are not safety, medical or repair guidance.

## Training

    {config.command}

Its scores are in `metrics.json`, and its learning curve is `curve.png`.

{training.format(videos=videos)}{cookbook}
"""
