"""Photos and videos as upright RGB frames. A file's content decides its kind, not its name."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from PIL import Image

from engine.errors import InputError
from engine.files import existing_file
from engine.media.photo import open_picture
from engine.media.video import open_video

# A player rounds the length that it shows, so a time this far past the end means the end.
END_TOLERANCE = 0.25


class Media(Protocol):
    @property
    def duration(self) -> float | None:
        """Seconds of picture, or None for a photo."""

    def frames_at(self, times: list[float]) -> Iterator[Image.Image]:
        """The frame on screen at each of the ascending ``times``."""


@contextmanager
def open_media(path: str | os.PathLike[str], enough: int | None = None) -> Iterator[Media]:
    """A large photo is shrunk as it is read, which is quicker, as far as leaves a shorter side of ``enough``."""
    file = existing_file(path)
    with open_picture(file, enough) as picture:
        if picture:
            yield picture
            return
    with open_video(file) as video:
        yield video


def check_time(time: float, duration: float | None, name: str) -> None:
    if not math.isfinite(time) or time < 0:
        raise InputError(f"A time must be zero or more seconds, not {time}.")
    if duration is not None and time > duration + END_TOLERANCE:
        raise InputError(f"{time:g} s is past the end of {name}, which lasts {duration:.1f} s.")


def read_frames(path: str | os.PathLike[str], times: Iterable[float]) -> list[Image.Image]:
    """The frames on screen at these seconds from the first one. A photo is its own frame."""
    try:
        seconds = [float(time) for time in times]
    except (TypeError, ValueError) as error:
        raise InputError(f"Times must be a list of seconds, not {times!r}.") from error
    with open_media(path) as media:
        for time in seconds:
            check_time(time, media.duration, os.path.basename(path))
        ascending = sorted(set(seconds))
        frames = dict(zip(ascending, media.frames_at(ascending), strict=True))
    return [frames[time] for time in seconds]
