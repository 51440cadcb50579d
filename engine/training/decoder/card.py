"""The decoder's model card. Its history goes with the weights from each checkpoint to the next."""

from typing import Any


def decoder_card(config: dict[str, Any], metrics: dict[str, Any]) -> str:
    history = "\n\n".join(config["history"])
    sources = ", ".join(f"{count} in `{source}`" for source, count in metrics["photos"].items())
    return f"""\
# Statewise picture decoder

A small diffusion model that draws a {config["size"]} px food picture from an embedding of
`{config["encoder"]}`. Its pictures are impressions, and no guide to whether food is done.
It is weak on scenes with several foods, and on what its photos lack.

| File | Holds |
|---|---|
| `unet/` | A diffusers `UNet2DConditionModel` in float16, which predicts the clean picture |
| `condition.safetensors` | The means and the projection that turn an embedding into a condition |
| `prior.safetensors` | {metrics["prior_clusters"]} clusters of embeddings, a map from captions, and two directions |

## The network

{history}

## The prior

    {config["command"]}

It was fitted to the embeddings of these photos: {sources}.
Its map learned from {metrics["prior_pairs"]} step photos and their model-labelled captions.
The photos of held-out recipes, and the quarter that looked most like people, hands
or text, were left out. A cluster may be a single photo's embedding. It holds no pixels.

## Terms

The weights carry the terms of the photos that they were trained on. Where those state no licence,
use the weights for research and demonstration only.
"""
