"""Serve the Statewise page and its HTTP endpoints on this machine."""

import os
from dataclasses import replace
from pathlib import Path

import tyro

from engine.command import run
from engine.files import cache_folder


def serve(
    port: int | None = None,
    planner: tuple[Path, ...] = (),
    writer: str | None = None,
    endpoint: str | None = None,
    painter: tuple[str, ...] = (),
    password: str | None = None,
    library: Path | None = None,
    vision_model: str | None = None,
    vision_endpoint: str | None = None,
) -> None:
    """Serve the Statewise page and its HTTP endpoints on 127.0.0.1.

    Args:
        port: Without it, the first free one from 7860.
        planner: Planner checkpoints to offer beside the shipped one. The first is the default.
        writer: language-model, a checkpoint, or a language model by hub name. Without it, the shipped tracker.
        endpoint: An OpenAI-compatible address that runs --writer. Its key goes in STATEWISE_API_KEY.
        painter: Painters to offer beside ours and the presets. The first is the default.
        password: Ask visitors for this, with any user name. Without it, STATEWISE_PASSWORD if that is set.
        library: A folder of your own recipes, or a Mealie, Tandoor or Paprika export. Every visitor can see them.
        vision_model: A model that is sent the pictures, and writes the steps, when a plan is doubtful.
        vision_endpoint: An OpenAI-compatible address that runs --vision-model.
    """
    from demo.offer import Offer

    offer = Offer.of(planner, writer, endpoint, painter)
    offer = replace(offer, library=library, vision_model=vision_model, vision_endpoint=vision_endpoint)
    from demo.models import Models
    from demo.server import launch
    from demo.storage import Storage

    page = launch(Models(offer), Storage(cache_folder()), port, password or os.environ.get("STATEWISE_PASSWORD"))
    print(f"Statewise is at {page.local_url}  (Ctrl-C stops it)", flush=True)
    page.block_thread()


def main() -> None:
    run(lambda: tyro.cli(serve, prog="python app.py"))


if __name__ == "__main__":
    main()
