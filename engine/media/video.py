"""Video frames by time, through PyAV."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, dropwhile
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from PIL import Image

from engine.errors import InputError
from engine.media.colour import from_coded
from engine.media.photo import check_size

# Playlist formats are left out: they would make FFmpeg open other files and addresses.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dv,mp3,wav,flac,aac,aiff,caf,amr"
MAX_MISSING_SECONDS = 0.5
# Decoding through a gap shorter than this is quicker than seeking over it.
SEEK_BEYOND_SECONDS = 4.0
ROUNDING_SECONDS = 1e-3

# The signs of a display matrix's (a, b, c, d), and what they ask for.
_ORIENTATIONS = {
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
    (0, 1, 1, 0): Image.Transpose.TRANSPOSE,
    (0, -1, -1, 0): Image.Transpose.TRANSVERSE,
}


class Video:
    def __init__(self, file: Path) -> None:
        self._file = file
        with self._open() as container:
            stream = self._picture_stream(container)
            first = next(_decoded(container, stream), None)
            if first is None:
                raise self._cut_off()
            check_size(first.width, first.height, file.name)
            self._origin = _seconds(first)
            self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self.duration = self._picture_end() - self._origin

    def frames_at(self, times: list[float]) -> Iterator[Image.Image]:
        frames: Iterator[av.VideoFrame] = iter(())
        shown: av.VideoFrame | None = None
        coming: av.VideoFrame | None = None
        for time in times:
            target = self._origin + time + ROUNDING_SECONDS
            if shown is None or (coming and target - _seconds(coming) > SEEK_BEYOND_SECONDS):
                frames = self._frames_from(target)
                shown, coming = next(frames), next(frames, None)
            while coming and _seconds(coming) <= target:
                shown, coming = coming, next(frames, None)
            yield self._upright(shown)

    @contextmanager
    def _open(self) -> Iterator[InputContainer]:
        with av.open(self._file, "r", container_options={"format_whitelist": CONTAINERS}) as container:
            yield container

    def _picture_stream(self, container: InputContainer) -> av.VideoStream:
        for stream in container.streams.video:
            if not stream.disposition & Disposition.attached_pic:
                return stream
        if container.streams.audio:
            raise InputError(f"{self._file.name} has only sound, and no picture.")
        raise self._cut_off()

    def _cut_off(self) -> InputError:
        return InputError(f"{self._file.name} is cut off: part of the video is missing. Copy or export it again.")

    def _picture_end(self) -> float:
        """When the last frame ends. The packets decide, because a header's duration may be missing or too long."""
        with self._open() as container:
            stream = self._picture_stream(container)
            claimed = (container.duration or 0) / av.time_base
            stated = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else None
            frame_seconds = float(1 / (stream.guessed_rate or 25))
            index = stream.index
        for start in _backing_off(self._origin + (stated or claimed), self._origin):
            with self._open() as container:
                if not _seek(container, container.streams[index], start):
                    continue
                ends = _stream_ends(container, frame_seconds)
            if index in ends:
                if max(ends.values()) < claimed - MAX_MISSING_SECONDS:
                    break
                return ends[index]
        raise self._cut_off()

    def _frames_from(self, target: float) -> Iterator[av.VideoFrame]:
        """Frames from a key frame at or before ``target``. If a seek lands after it, an earlier time is tried."""
        for start in _backing_off(target, self._origin):
            with self._open() as container:
                stream = self._picture_stream(container)
                stream.cctx.thread_type = "AUTO"
                if not _seek(container, stream, start):
                    continue
                frames: Iterator[av.VideoFrame] = (f for f in _decoded(container, stream) if f.pts is not None)
                if start is not None:
                    frames = dropwhile(lambda frame: not frame.key_frame, frames)
                first = next(frames, None)
                if first and (start is None or _seconds(first) <= target):
                    yield from chain([first], frames)
                    return
        raise self._cut_off()

    def _upright(self, frame: av.VideoFrame) -> Image.Image:
        image = from_coded(frame.to_image(), frame.color_primaries, frame.color_trc)
        if self._pixel_aspect != 1:
            width = max(1, round(image.width * self._pixel_aspect))
            check_size(width, image.height, self._file.name)
            image = image.resize((width, image.height))
        if matrix := frame.side_data.get("DISPLAYMATRIX"):
            a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
            largest = max(abs(a), abs(b), abs(c), abs(d), 1)
            turn = _ORIENTATIONS.get((round(a / largest), round(b / largest), round(c / largest), round(d / largest)))
            if turn is not None:
                image = image.transpose(turn)
        return image


def _decoded(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    """The stream's frames. A damaged packet is skipped, as a player skips it."""
    for packet in container.demux(stream):
        with suppress(av.FFmpegError):
            yield from stream.decode(packet)


def _seconds(frame: av.VideoFrame) -> float:
    return frame.time or 0.0


def _stream_ends(container: InputContainer, frame_seconds: float) -> dict[int, float]:
    """When each stream's remaining packets end."""
    ends: dict[int, float] = {}
    for packet in container.demux():
        index, stamp = packet.stream_index, packet.dts if packet.pts is None else packet.pts
        start = ends.get(index) if stamp is None else float(stamp * packet.time_base)
        if start is not None and packet.size and not (packet.is_corrupt or packet.is_discard):
            end = start + (float((packet.duration or 0) * packet.time_base) or frame_seconds)
            ends[index] = max(end, ends.get(index, end))
    return ends


def _backing_off(time: float, origin: float) -> Iterator[float | None]:
    """Ever earlier times to seek to, and at last None for the file's beginning."""
    gap = 0.0
    while time - gap > origin + 1:
        yield time - gap
        gap = 2 * gap + 1
    yield None


def _seek(container: InputContainer, stream: av.stream.Stream, time: float | None) -> bool:
    try:
        if time is not None and stream.time_base:
            container.seek(int(time / stream.time_base), stream=stream)
    except av.FFmpegError:
        return False
    return True


@contextmanager
def open_video(file: Path) -> Iterator[Video]:
    try:
        yield Video(file)
    except av.FFmpegError as error:
        raise InputError(
            f"{file.name} cannot be read: it is cut off, damaged, or not a photo or video. Copy or export it again."
        ) from error
