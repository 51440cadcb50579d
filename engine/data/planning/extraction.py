"""Turn a folder of videos and a step table into a data folder, with one row of features a second."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np
from PIL import Image
from tqdm import tqdm

from engine.backbones.encoder import BATCH, Encoder
from engine.backbones.precision import best_precision
from engine.data.planning.folder import (
    FEATURES,
    TABLE,
    check_table,
    current_splits,
    feature_file,
    feature_source,
    file_stamp,
    read_settings,
    steps_past_end,
    write_features,
    write_settings,
    write_table,
)
from engine.data.planning.step_table import AnnotatedVideo, read_step_table, report_problems
from engine.errors import InputError
from engine.media import open_media

FrameReader = Callable[[Path, list[float]], Iterator[Image.Image]]
VIDEO_SUFFIXES = frozenset(
    {".3gp", ".asf", ".avi", ".dv", ".flv", ".gif", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"}
    | {".mxf", ".ogv", ".ts", ".webm", ".wmv"}
)


@dataclass(frozen=True)
class Footage:
    video: AnnotatedVideo
    file: Path
    duration: float

    @property
    def times(self) -> list[float]:
        # Rounding keeps a 5.005 s clip from getting a sixth row.
        return [min(second + 0.5, self.duration) for second in range(max(1, math.ceil(round(self.duration, 1))))]


def pyav_frames(path: Path, times: list[float]) -> Iterator[Image.Image]:
    with open_media(path) as media:
        yield from media.frames_at(times)


def extract(
    videos: Path, table: Path, out: Path, encoder: Encoder, reader: FrameReader = pyav_frames, overwrite: bool = False
) -> str:
    """Encode the videos that ``out`` has no current features for, and return a summary."""
    annotated, is_own_table = read_step_table(table, current_splits(out)), table.resolve() == (out / TABLE).resolve()
    if not is_own_table:
        check_table(out, annotated, overwrite)
    footage = _find_footage(videos, annotated, table)
    _adopt_encoder(out, encoder)
    sources = {clip.file: f"{encoder.name} in {best_precision()}\n{file_stamp(clip.file)}" for clip in footage}
    stale = [clip for clip in footage if feature_source(feature_file(out, clip.video.id)) != sources[clip.file]]
    with tqdm(total=sum(len(clip.times) for clip in stale), desc="Encoding", unit="frame", disable=not stale) as bar:
        for clip in stale:
            rows = []
            for batch in _batches(reader(clip.file, clip.times)):
                rows.append(encoder.encode_images(batch).numpy())
                bar.update(len(batch))
            write_features(feature_file(out, clip.video.id), np.concatenate(rows), sources[clip.file])
    write_settings(out, encoder.name, read_settings(out)[1], best_precision())
    if not is_own_table:
        write_table(out, annotated)
    return f"Wrote {out}: {len(stale)} videos encoded with {encoder.name}, {len(footage) - len(stale)} already done."


def _batches(frames: Iterator[Image.Image]) -> Iterator[list[Image.Image]]:
    """Decodes the next batch while the caller encodes this one."""

    def read() -> list[Image.Image]:
        return list(islice(frames, BATCH))

    with ThreadPoolExecutor(1) as decoder:
        coming = decoder.submit(read)
        while batch := coming.result():
            coming = decoder.submit(read)
            yield batch


def _adopt_encoder(out: Path, encoder: Encoder) -> None:
    """Record the encoder in the folder's settings. A folder with another encoder's features is refused."""
    previous, window, _ = read_settings(out)
    if previous == encoder.name:
        return
    if any((out / FEATURES).rglob("[!.]*.npz")):
        raise InputError(
            f"{out} holds features of {previous or 'an unnamed encoder'}, not {encoder.name}. Choose another folder."
        )
    # A misspelt name must fail before it is recorded.
    encoder.encode_images([Image.new("RGB", (32, 32))])
    write_settings(out, encoder.name, window)


def _find_footage(folder: Path, videos: list[AnnotatedVideo], table: Path) -> list[Footage]:
    files = _files_by_name(folder)
    found: dict[Path, Footage] = {}
    problems = []
    for video in tqdm(videos, desc="Checking videos", unit="video", disable=None, leave=False):
        try:
            file = _match(video.id, files, folder)
            if file in found:
                other = found[file].video
                raise InputError(f"{video.id!r} is the same file as {other.id!r} in row {other.segments[0].row}.")
            with open_media(file) as media:
                if media.duration is None:
                    raise InputError(f"{file.name} is a photo, not a video.")
                found[file] = clip = Footage(video, file, media.duration)
            problems += steps_past_end(video, min(clip.duration, len(clip.times)))
        except InputError as error:
            problems.append(f"row {video.segments[0].row}: {error}")
    report_problems(f"{table} does not fit the videos in {folder}", problems)
    return list(found.values())


def _files_by_name(folder: Path) -> dict[str, list[Path]]:
    """Index the files by path and by bare name. A video is also found without its extension."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    files = defaultdict(list)
    for file in sorted(folder.rglob("[!.]*")):
        if file.is_file():
            for name in {name.casefold() for name in _names(file, folder)}:
                files[name].append(file)
    return files


def _names(file: Path, folder: Path) -> set[str]:
    path = file.relative_to(folder)
    forms = [path, path.with_suffix("")] if path.suffix.lower() in VIDEO_SUFFIXES else [path]
    # macOS stores accented letters decomposed (NFD), and spreadsheets composed (NFC).
    return {normalize("NFC", name) for form in forms for name in (form.as_posix(), form.name)}


def _match(name: str, files: dict[str, list[Path]], folder: Path) -> Path:
    name = normalize("NFC", name)
    candidates = files.get(name.casefold(), [])
    candidates = [file for file in candidates if name in _names(file, folder)] or candidates
    if not candidates:
        raise InputError(f"there is no video {name!r}.")
    if len(candidates) > 1:
        choices = " or ".join(file.relative_to(folder).as_posix() for file in candidates)
        raise InputError(f"{name!r} could be {choices}. Write the one that you mean.")
    return candidates[0]
