"""Where visitors' sheets and uploads are kept. Uploads expire; a sheet stays until its owner deletes it."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from threading import Thread

from engine.errors import InputError
from engine.files import locked
from engine.recipes.sheet import INDEX, Sheet, holds_sheet
from engine.recipes.sheet.starting import SameSheet
from engine.recipes.sheet.transaction import Draft

UPLOAD_HOURS = 6
SHEETS_PER_VISITOR = 100
SWEEP_SECONDS = 600


@dataclass(frozen=True)
class Shelf:
    """One visitor's sheets."""

    folder: Path

    def names(self) -> list[str]:
        """The latest used first."""
        indexes = sorted(self.folder.glob(f"*/{INDEX}"), key=os.path.getmtime, reverse=True)
        return [index.parent.name for index in indexes]

    def sheets(self) -> Iterator[Sheet]:
        for name in self.names():
            with suppress(InputError):  # One damaged sheet must not hide the others.
                yield Sheet.open(self.folder / name)

    def open(self, name: str) -> Sheet:
        if name not in self.names():
            raise InputError("That sheet has been deleted.")
        return Sheet.open(self.folder / name)

    def place(self, draft: Draft, same: SameSheet) -> Draft:
        """The draft, given the folder of the ``same`` sheet if the shelf has it, or else a free folder.

        A free folder is named after the draft, so that the two requests of a double click make one sheet.
        """
        sheets = list(self.sheets())
        if found := next((sheet for sheet in sheets if same(sheet, draft)), None):
            return replace(draft, folder=found.folder)
        if len(sheets) >= SHEETS_PER_VISITOR:
            raise InputError(f"You have {len(sheets)} sheets, which is the limit. Save and delete one to make room.")
        folders = (self.folder / _digest(f"{draft.recipe} {draft.settings} {number}")[:16] for number in count())
        return replace(draft, folder=next(folder for folder in folders if _suits(folder, draft, same)))

    def bring_forward(self, name: str) -> None:
        """Make it the sheet that a reload shows."""
        (self.open(name).folder / INDEX).touch()

    def delete(self, name: str) -> None:
        if name in self.names():
            with locked(self.folder / name):
                (self.folder / name / INDEX).unlink()
            shutil.rmtree(self.folder / name)


class Storage:
    def __init__(self, folder: Path) -> None:
        self.uploads, self._sheets = folder.resolve() / "visitor-uploads", folder.resolve() / "visitor-sheets"
        for private in (self.uploads, self._sheets):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)

    def shelf(self, token: object, user: str | None = None) -> Shelf:
        """The key is the browser's token and, behind a password, the user's name. Neither is kept on the server."""
        if not (isinstance(token, str) and re.fullmatch(r"[0-9a-f]{64}", token)):
            raise InputError("The page has not finished loading. Wait a moment, or reload it.")
        return Shelf(self._sheets / _digest(token if user is None else f"{token} {user.casefold()}"))

    def is_upload(self, path: str) -> bool:
        return "\0" not in path and os.path.isabs(path) and Path(os.path.realpath(path)).is_relative_to(self.uploads)

    def upload(self, path: str) -> Path:
        if not self.is_upload(path) or not os.path.isfile(path):
            raise InputError(f"The upload is gone: uploads are kept for {UPLOAD_HOURS} hours. Upload the file again.")
        return Path(path)

    def hand_out(self, name: str, content: bytes) -> Path:
        """A file to download, at an unguessable address that expires as uploads do."""
        file = Path(mkdtemp(secrets.token_hex(16), dir=self.uploads)) / name
        file.write_bytes(content)
        return file

    def expire(self) -> None:
        """Delete old uploads. Their age is read from the disk, so those of an earlier process go too."""
        for entry in list(self.uploads.iterdir()):
            with suppress(OSError):  # A request may be moving it.
                if time.time() - max(map(os.path.getmtime, [entry, *entry.glob("*")])) > UPLOAD_HOURS * 3600:
                    shutil.rmtree(entry) if entry.is_dir() else entry.unlink()

    def keep_expiring(self) -> None:
        def sweep() -> None:
            while True:
                with suppress(FileNotFoundError):
                    self.expire()
                time.sleep(SWEEP_SECONDS)

        Thread(target=sweep, daemon=True).start()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _suits(folder: Path, draft: Draft, same: SameSheet) -> bool:
    """Whether the folder is free, or another request has just put the same sheet in it."""
    try:
        return same(Sheet.open(folder), draft) if holds_sheet(folder) else not any(folder.glob("step-*"))
    except InputError:
        return False
