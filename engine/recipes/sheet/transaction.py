"""The one way to change a sheet: lock its folder, change a draft in memory, then save all of the change or none."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from engine.errors import InputError
from engine.files import locked, replacing, write_json
from engine.recipes.recipe import Recipe
from engine.recipes.sheet import INDEX, Settings, Sheet, SheetStep, history, holds_sheet, picture_name


@dataclass
class Draft(Sheet):
    """A sheet with changes that are not on disk yet."""

    pictures: dict[int, bytes] = field(default_factory=dict)
    """New PNG files, by the index of their step."""
    obsolete: list[Path] = field(default_factory=list)
    """Files to delete once the change is saved."""

    def update(self, index: int, **fields: object) -> SheetStep:
        self.steps[index] = replace(self.steps[index], **fields)  # type: ignore[arg-type]
        return self.steps[index]

    def put_file(self, index: int, content: bytes) -> None:
        """The file is always given our own name, so no name from an archive becomes a path."""
        self.pictures[index] = content
        self.update(index, image=picture_name(index))

    def put_picture(self, index: int, picture: Image.Image) -> None:
        """The PNG's metadata names the step's painter."""
        metadata, content = PngInfo(), BytesIO()
        metadata.add_text("Software", f"Statewise, painter: {self.steps[index].painter or 'none'}")
        picture.save(content, "PNG", pnginfo=metadata, compress_level=3)  # Nearly as small as the default, and quicker.
        self.put_file(index, content.getvalue())


@contextmanager
def changing(sheet: Sheet, *, undoable: bool = True, group: str | None = None) -> Iterator[Draft]:
    """Yield a draft of the sheet as it is on disk now. If the block succeeds, save it and bring ``sheet`` up to date.

    Another process waits for the block to end. Consecutive changes with the same ``group`` are undone together.
    """
    if not holds_sheet(sheet.folder):  # Locking would make the folder again.
        raise InputError("The sheet has been deleted.")
    with locked(sheet.folder):
        before = Sheet.open(sheet.folder)
        if before.recipe != sheet.recipe:
            raise InputError(f"Another process has replaced the sheet in {sheet.folder}.")
        draft = Draft(before.folder, before.recipe, before.settings, list(before.steps))
        yield draft
        if draft.pictures or draft.obsolete or _contents(draft) != _contents(before):
            with history.recording(before, draft.pictures, group) if undoable else ExitStack():
                commit(draft, before)
    sheet.recipe, sheet.settings, sheet.steps = _contents(draft)


def commit(draft: Draft, before: Sheet | None = None) -> None:
    """Write the draft in place of ``before``. The caller holds the folder's lock.

    Nothing is renamed into place until every file is written in full, so a full disk changes nothing.
    """
    with ExitStack() as staged:  # It renames in reverse order, so the index comes last.
        write_json(staged.enter_context(replacing(draft.folder / INDEX)), draft.to_dict())
        for index, content in draft.pictures.items():
            staged.enter_context(replacing(draft.folder / picture_name(index))).write_bytes(content)
    kept = {step.image for step in draft.steps}
    dropped = {picture_name(index) for index, step in enumerate(before.steps if before else ()) if step.image} - kept
    for file in (*draft.obsolete, *(draft.folder / name for name in dropped)):
        file.unlink(missing_ok=True)


def _contents(sheet: Sheet) -> tuple[Recipe, Settings, list[SheetStep]]:
    return sheet.recipe, sheet.settings, sheet.steps
