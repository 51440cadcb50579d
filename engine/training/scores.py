"""Entries for the "scores" list of a checkpoint's metrics.json, which the app's Models tab shows."""

from typing import Any


def loss_score(measure: str, value: float, baseline_name: str, baseline: float, photos: int) -> dict[str, Any]:
    return {
        "measure": measure,
        "value": round(value, 3),
        "baseline": round(baseline, 3),
        "baseline_name": baseline_name,
        "data": f"{photos} validation photos",
        "lower_is_better": True,
    }


def denoising_score(metrics: dict[str, Any], photos: int) -> dict[str, Any]:
    after, before = metrics["validation_loss"], metrics["validation_loss_before"]
    return loss_score("Denoising loss", after, "Before this training", before, photos)
