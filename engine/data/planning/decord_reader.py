"""Frames through decord, for pipelines built on it. It is only right on untrimmed, constant-rate files."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from engine.errors import InputError
from engine.media.video import ROUNDING_SECONDS


def decord_frames(path: Path, times: list[float]) -> Iterator[Image.Image]:
    try:
        import decord
    except ImportError as error:
        raise InputError("The decord reader needs `pip install 'statewise[decord]'` (x86-64 only).") from error
    try:
        video = decord.VideoReader(str(path.resolve()))
        rate = video.get_avg_fps()
        for time in times:
            yield Image.fromarray(video[min(int((time + ROUNDING_SECONDS) * rate), len(video) - 1)].asnumpy())
    except (decord.DECORDError, RuntimeError) as error:
        raise InputError(f"decord cannot read {path.name}. Use --reader pyav.") from error
