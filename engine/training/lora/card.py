"""The model card that is saved with a LoRA painter checkpoint."""

from typing import Any


def lora_card(config: dict[str, Any], metrics: dict[str, Any]) -> str:
    return f"""\
# Statewise painter

A LoRA adapter for the diffusion pipeline `{config["pipeline"]}`, trained on {metrics["training_photos"]} step
photos with their captions. It carries the terms of that pipeline and of the photos.

    {config["command"]}
"""
