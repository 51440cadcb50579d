"""Choose the start and the goal: two uploads, a slider for each video, and the frames that will be read."""

from functools import partial
from typing import Any

import gradio as gr

from demo.rendering import PAGE_EVENT, notice, panel, render
from demo.storage import Storage
from engine.errors import InputError
from engine.media import open_media
from engine.planning.observation import Side, observe

SIDES: tuple[Side, Side] = ("start", "goal")
LABELS = {"start": "Start: a photo or video", "goal": "Goal: a photo or video, if you have one"}
# Gradio checks a value against this first range again whenever it has forgotten the visitor's session.
ANY_LENGTH = 10**7


class MomentPicker:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.files, self.times, self._frames = [], [], []
        for side in SIDES:
            with gr.Group():
                # Not gr.Image or gr.Video, which refuse HEIC and need a system ffmpeg.
                self.files.append(gr.File(label=LABELS[side], elem_id=f"{side}-file", elem_classes="upload"))
                self._frames.append(panel(elem_id=f"{side}-frames"))
                label = f"{side.title()} time, in seconds"
                self.times.append(
                    gr.Slider(
                        0, ANY_LENGTH, 0, step=0.1, label=label, visible="hidden", buttons=[], elem_classes="moment"
                    )
                )
        panel(script="moments.js")
        self.views = [self.times[0], self._frames[0], self.times[1], self._frames[1]]

    def listen(self) -> None:
        start, goal = self.files
        gr.on([start.upload, start.clear], self._new_start, self.files, self.views, **PAGE_EVENT)
        gr.on([goal.upload, goal.clear], partial(_fresh_view, "goal"), self.files, self.views[2:], **PAGE_EVENT)
        for side, time, frames in zip(SIDES, self.times, self._frames, strict=True):
            time.change(
                partial(self._scrub, side), [*self.files, time], frames, trigger_mode="always_last", **PAGE_EVENT
            )

    def views_of(self, start: str | None, goal: str | None) -> list[Any]:
        return [view for side in SIDES for view in _fresh_view(side, start, goal)]

    def _new_start(self, start: str | None, goal: str | None) -> list[Any]:
        return [*_fresh_view("start", start, goal), gr.skip(), gr.skip()] if goal else self.views_of(start, goal)

    def _scrub(self, side: Side, start: str | None, goal: str | None, time: float | None) -> Any:
        if not (file := _file_of(side, start, goal)):
            return gr.skip()
        try:
            seen = observe(self._storage.upload(file), side, time)
        except InputError as error:
            return notice(error)
        return render("frames", seen=seen, side=side) if seen.times else gr.skip()


def _file_of(side: Side, start: str | None, goal: str | None) -> str | None:
    return start if side == "start" else goal or start


def _fresh_view(side: Side, start: str | None, goal: str | None) -> tuple[gr.Slider, str]:
    """The slider and the frames at the moment that the engine chooses by itself."""
    hidden, borrowed = gr.Slider(visible="hidden"), side == "goal" and not goal
    if not (file := _file_of(side, start, goal)):
        return hidden, ""
    try:
        with open_media(file) as media:
            duration = media.duration
        seen = observe(file, side)
    except InputError as error:
        return hidden, "" if borrowed else notice(error)
    frames = render("frames", seen=seen, side=side)
    if duration is None:
        return hidden, "" if borrowed else frames
    middle = seen.times[len(seen.times) // 2]
    return gr.Slider(minimum=0, maximum=max(round(duration, 1), middle, 0.1), value=middle, visible=True), frames
