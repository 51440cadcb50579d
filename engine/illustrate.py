"""The ``python -m engine.illustrate`` command."""

import json as json_format
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import tyro

from engine.command import run
from engine.errors import InputError
from engine.files import read_text, replacing

if TYPE_CHECKING:
    from engine.recipes.sheet import Sheet
    from engine.recipes.sheet.drawing import Update
    from engine.recipes.writers import Writer


@dataclass(frozen=True)
class Options:
    """Caption and draw each step of a recipe, or correct and export a sheet. A stopped run resumes."""

    recipe: tyro.conf.Positional[Path | None] = None
    """A text, Markdown, JSON-LD or saved HTML file; or a saved sheet's zip, to open and finish."""
    out: Path | None = None
    """The folder for sheet.json and the pictures or, with --sheet, for the export."""
    painter: str | None = None
    """builtin, tokens, tokens:no-caption, sd-turbo, flux2-klein, a checkpoint, or any diffusers pipeline."""
    writer: str | None = None
    """An illustrator checkpoint, or a language model by hub name. Without it, the shipped one."""
    endpoint: str | None = None
    """An OpenAI-compatible address that runs --writer. Its key goes in STATEWISE_API_KEY."""
    seed: int = 0
    """Another seed gives other pictures."""
    single_step: bool = False
    """Draw each picture alone, and not from the earlier one of its vessel."""
    allow_download: bool = False
    """Agree to download a diffusers painter."""
    overwrite: bool = False
    """Replace the sheet, or the exported files, in --out."""
    json: bool = False
    """Print the sheet as JSON."""
    sheet: Path | None = None
    """The folder of a sheet to change or export."""
    redraw: int | None = None
    """The step to draw again, from 1."""
    caption: str | None = None
    """A new caption for that step. Its ledger follows."""
    changes: str | None = None
    """What that step changes, such as "pan: onion (browned)". Its caption follows."""
    onward: bool = False
    """Draw again the steps that are marked as depending on a changed one, unless they are locked."""
    photo: tuple[int, Path] | None = None
    """A step, and your own photo for it."""
    lock: tuple[int, ...] = ()
    """Steps to keep as they are."""
    unlock: tuple[int, ...] = ()
    """Steps that may change again."""
    undo: bool = False
    """Take back the latest change."""
    export: Literal["html", "png", "markdown", "jsonld", "zip"] | None = None
    """Write the sheet to --out as a printable page, a contact sheet, Markdown, JSON-LD, or a zip to open later."""


def illustrate(options: Options) -> None:
    edits = options.redraw is not None or any(
        (options.onward, options.photo, options.lock, options.unlock, options.undo)
    )
    if options.redraw is None and (options.caption is not None or options.changes is not None):
        raise InputError("--caption and --changes need --sheet DIR --redraw N.")
    if options.recipe and options.out and not (options.sheet or edits or options.export):
        sheet = _create(options, options.recipe, options.out)
    elif options.sheet and not options.recipe and (edits or options.export or options.json):
        if bool(options.export) != bool(options.out):
            raise InputError("With --sheet, --export FORMAT and --out DIR go together.")
        sheet = _edit(options, options.sheet)
        if options.export and options.out:
            _export(options, sheet, options.export, options.out)
    else:
        raise InputError("Give either RECIPE --out DIR, or --sheet DIR with a change such as --redraw N, or --export.")
    if options.json:
        print(json_format.dumps(sheet.to_dict(), indent=1))


def _create(options: Options, source: Path, out: Path) -> Sheet:
    from engine.recipes.illustrator import Illustrator
    from engine.recipes.parsing import parse_recipe
    from engine.recipes.sheet import Sheet
    from engine.recipes.sheet.archive import unpack

    def load() -> Illustrator:
        return Illustrator.load(
            options.writer, options.painter, endpoint=options.endpoint, allow_download=options.allow_download
        )

    if source.suffix.lower() == ".zip":
        sheet = unpack(source, out)
        _show(options, () if sheet.finished else load().finish(sheet))
        return sheet
    recipe, in_turn = parse_recipe(read_text(source)), not options.single_step
    _show(options, load().illustrate(recipe, out, seed=options.seed, step_by_step=in_turn, overwrite=options.overwrite))
    return Sheet.open(out)


def _edit(options: Options, folder: Path) -> Sheet:
    from engine.recipes import editing
    from engine.recipes.painters import load_painter
    from engine.recipes.sheet import Sheet

    sheet = Sheet.open(folder)
    if options.undo:
        editing.undo(sheet)
    for numbers, locked in ((options.unlock, False), (options.lock, True)):
        for number in numbers:
            editing.lock(sheet, number, locked)
    if options.photo:
        _show(options, [editing.use_photo(sheet, *options.photo)])
    if options.redraw is not None or options.onward:
        painter = load_painter(options.painter or sheet.settings.painter, allow_download=options.allow_download)
        rewrites = options.onward or options.caption is not None or options.changes is not None
        writer = _load_writer(options) if rewrites else None
        if options.redraw is not None:
            caption, changes = options.caption, options.changes
            _show(options, [editing.redraw(sheet, options.redraw, painter, writer, caption=caption, changes=changes)])
        if options.onward and writer:
            _show(options, editing.redraw_onward(sheet, painter, writer))
    if (marked := editing.marked(sheet)) and not options.json:
        print(f"Steps that depend on a changed one: {', '.join(map(str, marked))}. Redraw them with --onward.")
    return sheet


def _load_writer(options: Options) -> Writer:
    """Never the one that a sheet names: someone else's sheet must not start a download."""
    from engine.recipes.writers import load_writer

    return load_writer(options.writer, options.endpoint)


def _export(options: Options, sheet: Sheet, format: str, out: Path) -> None:
    from engine.recipes.export import export

    files = {out / name: content for name, content in export(sheet, format).items()}
    for file, content in files.items():
        if file.exists() and not options.overwrite and file.read_bytes() != content:
            raise InputError(f"{file} already exists. Choose another folder, or add --overwrite.")
    for file, content in files.items():
        with replacing(file) as scratch:
            scratch.write_bytes(content)
        if not options.json:
            print(file)


def _show(options: Options, updates: Iterable[Update]) -> None:
    for update in updates:
        if options.json:
            continue
        if update.kind == "caption":
            print(f"{update.number}. {update.step.text}\n   {update.caption}", flush=True)
        else:
            print(f"   {update.path} (painter: {update.step.painter or 'none'})", flush=True)


def main(arguments: list[str] | None = None) -> None:
    config = (tyro.conf.FlagCreatePairsOff,)
    illustrate(tyro.cli(Options, prog="python -m engine.illustrate", args=arguments, config=config))


if __name__ == "__main__":
    run(main)
