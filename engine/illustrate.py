"""The ``python -m engine.illustrate`` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import tyro

from engine.command import run
from engine.errors import InputError
from engine.files import read_text

if TYPE_CHECKING:
    from engine.recipes.illustrator import Update


def illustrate(
    recipe: Path | None = None,
    /,
    out: Path | None = None,
    painter: str | None = None,
    writer: str | None = None,
    endpoint: str | None = None,
    seed: int = 0,
    single_step: bool = False,
    allow_download: bool = False,
    overwrite: bool = False,
    sheet: Path | None = None,
    redraw: int | None = None,
    caption: str | None = None,
) -> None:
    """Caption and draw each step of a recipe, or redraw one step of a sheet. A stopped run resumes.

    Args:
        recipe: A text, Markdown, JSON-LD or saved HTML file.
        out: The folder for sheet.json and the pictures.
        painter: builtin, sd-turbo, flux2-klein, or a diffusers pipeline by hub name or folder.
        writer: An illustrator checkpoint, or a language model by hub name. Without it, the shipped one.
        endpoint: An OpenAI-compatible address that runs --writer. Its key goes in STATEWISE_API_KEY.
        seed: Another seed gives other pictures.
        single_step: Draw each picture alone, and not from the earlier one of its vessel.
        allow_download: Agree to download a diffusers painter.
        overwrite: Replace the sheet in --out.
        sheet: The folder of a sheet to change.
        redraw: The step to draw again, from 1.
        caption: A new caption for that step.
    """
    if recipe and out and sheet is None and redraw is None and caption is None:
        from engine.recipes.parsing import parse_recipe

        parsed = parse_recipe(read_text(recipe))
        from engine.recipes.illustrator import Illustrator

        illustrator = Illustrator.load(writer, painter or "builtin", endpoint=endpoint, allow_download=allow_download)
        for update in illustrator.illustrate(parsed, out, seed=seed, step_by_step=not single_step, overwrite=overwrite):
            _show(update)
    elif sheet and redraw is not None and not (recipe or out):
        from engine.recipes import illustrator as drawing
        from engine.recipes.painters import load_painter
        from engine.recipes.sheet import Sheet

        opened = Sheet.open(sheet)
        chosen = load_painter(painter or opened.settings.painter, allow_download=allow_download)
        _show(drawing.redraw(opened, redraw, chosen, caption))
    else:
        raise InputError("Give either RECIPE --out DIR, or --sheet DIR --redraw N [--caption TEXT].")


def _show(update: "Update") -> None:
    if update.kind == "caption":
        print(f"{update.number}. {update.step.text}\n   {update.caption}", flush=True)
    else:
        print(f"   {update.path} (painter: {update.step.painter or 'none'})", flush=True)


def main(arguments: list[str] | None = None) -> None:
    tyro.cli(illustrate, prog="python -m engine.illustrate", args=arguments)


if __name__ == "__main__":
    run(main)
