"""Where visitors' sheets and uploads are kept, and for how long."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from threading import Thread

from engine.errors import InputError
from engine.recipes.sheet import INDEX, Sheet

UPLOAD_HOURS = 6
SHEET_DAYS = 30
SHEETS_PER_VISITOR = 20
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
                yield self.open(name)

    def open(self, name: str) -> Sheet:
        if name not in self.names():
            raise InputError("That sheet has been deleted, or has expired.")
        return Sheet.open(self.folder / name)

    def new_folder(self) -> Path:
        return self.folder / secrets.token_hex(8)

    def bring_forward(self, name: str) -> None:
        """Make it the sheet that a refresh shows, and the last to expire."""
        (self.open(name).folder / INDEX).touch()
        for oldest in self.names()[SHEETS_PER_VISITOR:]:
            self.delete(oldest)

    def delete(self, name: str) -> None:
        if name in self.names():
            shutil.rmtree(self.folder / name)


class Storage:
    def __init__(self, folder: Path) -> None:
        self.uploads, self._sheets = folder.resolve() / "visitor-uploads", folder.resolve() / "visitor-sheets"
        for private in (self.uploads, self._sheets):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)

    def shelf(self, token: object) -> Shelf:
        """The token is the only key, and is not itself kept on the server."""
        if not (isinstance(token, str) and re.fullmatch(r"[0-9a-f]{64}", token)):
            raise InputError("The page has not finished loading. Wait a moment, or refresh it.")
        return Shelf(self._sheets / hashlib.sha256(token.encode()).hexdigest())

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
        """By the times on disk, so that what a killed process left behind goes too."""
        _remove_older(list(self.uploads.iterdir()), UPLOAD_HOURS * 3600)
        _remove_older(list(self._sheets.glob("*/*")), SHEET_DAYS * 86400)
        for shelf in self._sheets.iterdir():
            with suppress(OSError):  # It is not empty.
                shelf.rmdir()

    def keep_expiring(self) -> None:
        def sweep() -> None:
            while True:
                with suppress(FileNotFoundError):
                    self.expire()
                time.sleep(SWEEP_SECONDS)

        Thread(target=sweep, daemon=True).start()


def _remove_older(entries: list[Path], seconds: float) -> None:
    for entry in entries:
        with suppress(OSError):  # A request may be moving it.
            if time.time() - max(map(os.path.getmtime, [entry, *entry.glob("*")])) > seconds:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
