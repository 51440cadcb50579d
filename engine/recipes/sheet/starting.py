"""Put a new sheet, or a saved one, in a folder, without destroying what the folder holds."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.files import existing_file, locked
from engine.recipes.recipe import MAX_STEPS
from engine.recipes.sheet import INDEX, Sheet, history, picture_name
from engine.recipes.sheet.archive import read_archive
from engine.recipes.sheet.transaction import Draft, commit

_PICTURE_NAMES = {picture_name(index) for index in range(MAX_STEPS)}

type SameSheet = Callable[[Sheet, Draft], bool]


def same_request(stored: Sheet, new: Sheet) -> bool:
    """Whether ``stored`` is a sheet of this recipe with these settings, however it has been corrected since."""
    return (stored.recipe, stored.settings) == (new.recipe, new.settings)


def same_contents(stored: Sheet, saved: Draft) -> bool:
    """Whether ``stored`` has all that a saved sheet has. It may have been drawn further."""
    if not same_request(stored, saved) or stored.notes[: len(saved.steps)] != saved.notes:
        return False
    files = {index: stored.picture_file(index) for index in saved.pictures}
    return all(file and file.read_bytes() == saved.pictures[index] for index, file in files.items())


def resumable(draft: Draft, same: SameSheet = same_request) -> Sheet | None:
    """The sheet in the draft's folder if it is the ``same`` one, or None if the folder is free. Otherwise an error."""
    folder = draft.folder
    if (folder / INDEX).exists():
        if same(stored := Sheet.open(folder), draft):
            return stored
        raise InputError(
            f"{folder} holds a sheet of another recipe, or with other settings or corrections. "
            "Choose another folder, or overwrite it."
        )
    # A run that was killed before it wrote the index may have left some of these very pictures.
    ours = {picture_name(index): content for index, content in draft.pictures.items()}
    if any(file.name not in ours or file.read_bytes() != ours[file.name] for file in folder.glob("step-*.png")):
        raise InputError(f"{folder} already holds step pictures. Choose another folder, or overwrite them.")
    return None


def start(draft: Draft, overwrite: bool = False, same: SameSheet = same_request) -> Sheet:
    """Save the draft as its folder's sheet. If the folder has the ``same`` sheet already, return that to carry on."""
    check_folder(draft.folder)
    if not overwrite:
        resumable(draft, same)  # Refuse before leaving a lock file in someone else's folder.
    with locked(draft.folder):
        if not overwrite and (stored := resumable(draft, same)):
            return stored
        draft.obsolete = history.records(draft.folder)
        if (draft.folder / INDEX).exists():  # The index may be damaged, so the old pictures are found by their names.
            new = {step.image for step in draft.steps}
            draft.obsolete += [file for name in _PICTURE_NAMES - new if (file := draft.folder / name).is_file()]
        commit(draft)
    return Sheet(draft.folder, draft.recipe, draft.settings, draft.steps)


def check_folder(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a folder for the sheet.")


def read_saved(file: str | os.PathLike[str], folder: Path) -> Draft:
    """A saved sheet as it would be in ``folder``. A step whose picture is missing is left to be drawn."""
    sheet, pictures = read_archive(existing_file(file), folder)
    draft = Draft(folder, sheet.recipe, sheet.settings, [replace(step, image=None) for step in sheet.steps])
    for index, content in pictures.items():
        draft.put_file(index, content)
    return draft


def unpack(file: str | os.PathLike[str], folder: str | os.PathLike[str], *, overwrite: bool = False) -> Sheet:
    """Open a saved sheet into ``folder``, or return the copy that an earlier run left there."""
    return start(read_saved(file, Path(folder)), overwrite, same_contents)
