"""Which frames stand for the start and for the goal."""

import os
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from PIL import Image, ImageStat

from engine.errors import InputError
from engine.media import check_time, open_media
from engine.media.source import Source, read_picture
from engine.planning.options import PlanOptions
from engine.planning.tuning import BLANK_DEVIATION

Side = Literal["start", "goal"]
# A state is the mean of three frames a second apart, as in training.
SECONDS_AROUND = (-1, 0, 1)
SECONDS_FROM_EDGE = 1.5
MAX_SIDE = 768


@dataclass(frozen=True)
class Observation:
    """The frames that were read and, for a video, their times in seconds."""

    frames: list[Image.Image] = field(default_factory=list)
    times: list[float] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        """Every frame is one flat colour, as with a fade or a covered lens."""
        deviations = (ImageStat.Stat(frame.resize((32, 32), Image.Resampling.BOX)).stddev for frame in self.frames)
        return bool(self.frames) and all(max(channels) < BLANK_DEVIATION for channels in deviations)


def observe_ends(start: Source, goal: Source | None, options: PlanOptions) -> tuple[Observation, Observation]:
    """The goal has no frames if it is in words, or if the start is a photo and there is no goal."""
    start_time, goal_time = options.start_time, options.goal_time
    if options.goal_text and goal is not None:
        raise InputError("Give the goal either as a picture or as a sentence.")
    first = observe(start, "start", start_time)
    if options.goal_text or (goal is None and not first.times):
        return first, Observation()
    one_video = bool(first.times) and (goal is None or (isinstance(goal, str | os.PathLike) and goal == start))
    last = observe(start if one_video else goal, "goal", goal_time)
    if one_video and start_time is not None and goal_time is not None and goal_time < start_time:
        raise InputError("In one video, the goal time must not come before the start time.")
    return first, last


def observe(source: Source | None, side: Side, time: float | None = None) -> Observation:
    """A video gives the moment at ``time``; without one, its first three seconds as a start, its last as a goal."""
    if not isinstance(source, str | os.PathLike):
        return Observation([_small(read_picture(source, side))])
    if time is not None and (isinstance(time, bool) or not isinstance(time, int | float | np.number)):
        raise InputError(f"The {side} time must be a number of seconds, not {time!r}.")
    with open_media(source, enough=MAX_SIDE * 7 // 8) as media:
        if (duration := media.duration) is None:
            return Observation([_small(next(media.frames_at([0.0])))])
        if time is None:
            margin = min(SECONDS_FROM_EDGE, duration / 2)
            time = margin if side == "start" else duration - margin
        check_time(time, duration, os.path.basename(source))
        centre = min(float(time), duration)
        times = [round(centre + offset, 3) for offset in SECONDS_AROUND if 0 <= centre + offset <= duration]
        return Observation([_small(frame) for frame in media.frames_at(times)], times)


def _small(frame: Image.Image) -> Image.Image:
    """Encoders see a few hundred pixels, and a plan keeps its frames. Reducing by a whole factor is quick."""
    return frame.reduce(factor) if (factor := max(frame.size) // MAX_SIDE) > 1 else frame
