"""The ``python -m engine.illustrate`` command."""

import json as json_format
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import tyro

from engine.command import run
from engine.errors import InputError
from engine.files import read_text, replacing
from engine.recipes.scene.look import COOKWARE, TABLES, Look
lazy from engine.recipes import editing
lazy from engine.recipes.export import export
lazy from engine.recipes.illustrator import Illustrator
lazy from engine.recipes.painters import Painter, load_painter
lazy from engine.recipes.parsing import parse_recipe
lazy from engine.recipes.sheet import Sheet, holds_sheet
lazy from engine.recipes.sheet.drawing import Update, own_painter
lazy from engine.recipes.sheet.panels import draft_warning
lazy from engine.recipes.sheet.starting import unpack
lazy from engine.recipes.writers import Writer, load_writer


@dataclass(frozen=True)
class Options:
    """Caption and draw each step of a recipe, or correct and export a sheet. A stopped run resumes."""

    recipe: tyro.conf.Positional[Path | None] = None
    """A text, Markdown, JSON-LD or saved HTML file; or a saved sheet's zip, to open and finish."""
    out: Path | None = None
    """The folder for sheet.json and the pictures or, with --sheet, for the export."""
    painter: str | None = None
    """scene, builtin, tokens, a preset, a checkpoint, or any diffusers pipeline. A stored sheet keeps its own."""
    writer: str | None = None
    """language-model, a checkpoint, or a language model by hub name. Without it, the shipped tracker."""
    endpoint: str | None = None
    """An OpenAI-compatible address that runs --writer. Its key goes in STATEWISE_API_KEY."""
    seed: int = 0
    """Another seed gives other pictures."""
    table: Annotated[str | None, tyro.conf.arg(metavar="|".join(TABLES))] = None
    """The table in the pictures. With --sheet, the pictures are marked to be drawn again."""
    cookware: Annotated[str | None, tyro.conf.arg(metavar="|".join(COOKWARE))] = None
    """The colour of the pots, bowls and plates."""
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
    """A new caption for that step. Its ledger follows. A step with your own photo keeps it."""
    changes: str | None = None
    """What that step changes, such as "pan: onion (browned)". Its caption follows."""
    moment: int | None = None
    """Picture this earlier moment of that step, from 1, in place of its end, which is 0."""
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
    if options.redraw is None and (options.caption, options.changes, options.moment) != (None, None, None):
        raise InputError("--caption, --changes and --moment need --sheet DIR --redraw N.")
    if options.recipe and options.out and not (options.sheet or edits or options.export):
        sheet = _create(options, options.recipe, options.out)
    elif (
        options.sheet
        and not options.recipe
        and (edits or options.table or options.cookware or options.export or options.json)
    ):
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
    def load(stored: Sheet | None) -> Illustrator:
        painter = options.painter or (own_painter(stored) if stored else None)
        return Illustrator.load(
            options.writer, painter, endpoint=options.endpoint, allow_download=options.allow_download
        )

    if source.suffix.lower() == ".zip":
        sheet = unpack(source, out, overwrite=options.overwrite)
        _show(options, () if sheet.finished else load(sheet).finish(sheet))
        return sheet
    recipe = parse_recipe(read_text(source))
    if recipe.doubt:
        print(f"{recipe.doubt} Check the steps against your recipe.", file=sys.stderr)
    stored = Sheet.open(out) if holds_sheet(out) and not options.overwrite else None
    look = _look(options, stored.settings.look if stored else Look())
    updates = load(stored).illustrate(
        recipe, out, seed=options.seed, step_by_step=not options.single_step, look=look, overwrite=options.overwrite
    )
    _show(options, updates)
    return Sheet.open(out)


def _look(options: Options, look: Look) -> Look:
    return replace(look, table=options.table or look.table, cookware=options.cookware or look.cookware)


def _edit(options: Options, folder: Path) -> Sheet:
    sheet = Sheet.open(folder)
    if options.undo:
        editing.undo(sheet)
    if options.table or options.cookware:
        editing.restyle(sheet, look=_look(options, sheet.settings.look))
    for numbers, locked in ((options.unlock, False), (options.lock, True)):
        for number in numbers:
            editing.lock(sheet, number, locked)
    if options.photo:
        _show(options, [editing.use_photo(sheet, *options.photo)])
    if options.redraw is not None or options.onward:
        painter = load_painter(options.painter or own_painter(sheet), allow_download=options.allow_download)
        if options.redraw is not None:
            _redraw(options, sheet, options.redraw, painter)
        if options.onward and sheet.marked:
            _show(options, editing.redraw_onward(sheet, painter, _load_writer(options)))
    if (marked := editing.marked(sheet)) and not options.json:
        print(f"Steps that may be out of date: {', '.join(map(str, marked))}. Redraw them with --onward.")
    return sheet


def _redraw(options: Options, sheet: Sheet, number: int, painter: Painter) -> None:
    if options.moment is None or (options.caption, options.changes) != (None, None):
        _show(options, [editing.redraw(sheet, number, painter, caption=options.caption, changes=options.changes)])
    if options.moment is not None:
        _show(options, [editing.show_moment(sheet, number, painter, options.moment)])


def _load_writer(options: Options) -> Writer:
    """The writer comes from the options and never from the sheet: someone else's sheet must not start a download."""
    return load_writer(options.writer, options.endpoint)


def _export(options: Options, sheet: Sheet, format: str, out: Path) -> None:
    files = {out / name: content for name, content in export(sheet, format).items()}
    for file, content in files.items():
        if file.exists() and not options.overwrite and file.read_bytes() != content:
            raise InputError(f"{file} already exists. Choose another folder, or add --overwrite.")
    for file, content in files.items():
        with replacing(file) as scratch:
            scratch.write_bytes(content)
        if not options.json:
            print(file)
    if format != "zip" and (warning := draft_warning(sheet)):
        print(f"The export is labelled as unfinished. {warning}", file=sys.stderr)


def _show(options: Options, updates: Iterable[Update]) -> None:
    for update in updates:
        if options.json:
            continue
        if update.kind == "caption":
            moments = [f"Moment {number}: {each.caption}" for number, each in enumerate(update.step.moments, 1)]
            doubts = [f"Check: {doubt}" for doubt in update.step.doubts]
            print(f"{update.number}. {update.step.text}", update.caption, *moments, *doubts, sep="\n   ", flush=True)
        else:
            print(f"   {update.path} (painter: {update.step.painter or 'none'})", flush=True)


def main(arguments: list[str] | None = None) -> None:
    config = (tyro.conf.FlagCreatePairsOff,)
    illustrate(tyro.cli(Options, prog="python -m engine.illustrate", args=arguments, config=config))


if __name__ == "__main__":
    run(main)
