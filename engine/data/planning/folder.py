"""A planner's data folder: steps.csv, features/<video>.npz, and optionally data.json and sentences.json."""

import os
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from engine.data.outputs import is_edited, record_checksum
from engine.data.planning.step_table import (
    AnnotatedVideo,
    Splits,
    read_as_written,
    read_step_table,
    report_problems,
    write_step_table,
)
from engine.data.splits import named_split
from engine.errors import InputError
from engine.files import kept_beside, read_json, replacing, write_json

FORMAT = 1
TABLE, SETTINGS, SENTENCES, FEATURES = "steps.csv", "data.json", "sentences.json", "features"
SPLITS = "splits.json"
"""The splits that we chose where the table gives none, kept so that adding videos moves none of the others."""
WINDOWS = ("conventional", "pdpp")
# Annotators round up and feature extractors round down, so a last step often overhangs a little.
END_SLACK_SECONDS = 3


@dataclass(frozen=True)
class PlannerData:
    folder: Path
    videos: list[AnnotatedVideo]
    encoder: str | None = None
    window: str = "conventional"
    precision: str | None = None
    """The precision that the encoder ran in, if known."""

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        folder = Path(folder)
        if not os.path.isdir(folder):
            raise InputError(f"There is no folder {folder}.")
        if not (folder / TABLE).exists():
            raise InputError(f"{folder} has no {TABLE}. Make a data folder with `python -m engine.prepare`.")
        return cls(folder, _read_videos(folder), *read_settings(folder))

    @property
    def has_features(self) -> bool:
        return (self.folder / FEATURES).is_dir()

    def features(self, video: AnnotatedVideo) -> np.ndarray:
        """Float32 [seconds, D]. A step may end just past the last row: callers clip it."""
        path = feature_file(self.folder, video.id)
        rows = self._read(video)
        if rows.shape[1] != self._width:
            raise InputError(
                f"{path} is {rows.shape[1]} wide, but the features of {self.videos[0].id} are {self._width} wide. "
                "All videos need the same encoder."
            )
        report_problems(f"{self.folder / TABLE} does not fit {path}", steps_past_end(video, len(rows)))
        return rows

    @cached_property
    def _width(self) -> int:
        return self._read(self.videos[0]).shape[1]

    def _read(self, video: AnnotatedVideo) -> np.ndarray:
        path = feature_file(self.folder, video.id)
        if not os.path.isfile(path):
            raise InputError(f"{TABLE}, row {video.segments[0].row}, names the video {video.id!r}: {path} is missing.")
        return read_features(path)


def _read_videos(folder: Path) -> list[AnnotatedVideo]:
    earlier = _chosen_splits(folder)
    videos = read_step_table(folder / TABLE, earlier)
    written, has_splits = read_as_written(folder / TABLE)
    splits = {**earlier, **{video.id: video.split for video in videos}}
    if splits != earlier and not (has_splits and videos == written):
        write_json(kept_beside(folder, SPLITS), splits)
    return videos


def _chosen_splits(folder: Path) -> Splits:
    # A folder that was made read-only after its splits were chosen still holds them.
    files = [file for file in (kept_beside(folder, SPLITS), folder / SPLITS) if file.is_file()]
    splits = read_json(files[0]) if files else {}
    if not isinstance(splits, dict):
        raise InputError(f"{files[0]} should map each video to train, val or test.")
    return {name: named_split(str(split)) for name, split in splits.items()}


def current_splits(folder: Path) -> Splits:
    """The split of each video that ``folder`` already has. Empty for a new folder, or if its table is unreadable."""
    try:
        return {video.id: video.split for video in PlannerData.open(folder).videos}
    except InputError:
        return {}


def check_table(folder: Path, videos: list[AnnotatedVideo], overwrite: bool) -> None:
    """Refuse to replace a table that someone has edited, unless ``videos`` holds all that it says."""
    table = folder / TABLE
    if overwrite or not table.is_file() or (edited := is_edited(table)) is False:
        return
    try:
        old, new = _contents(PlannerData.open(folder).videos), _contents(videos)
        # With no checksum we cannot tell a deleted video from one that is only now being added.
        if old == new or (edited is None and old < new):
            return
    except InputError:
        pass
    raise InputError(
        f"{table} has changes that this command would replace. Copy them to your own table, or pass --overwrite."
    )


def write_table(folder: Path, videos: list[AnnotatedVideo]) -> None:
    write_step_table(folder / TABLE, videos)
    record_checksum(folder / TABLE)


def _contents(videos: list[AnnotatedVideo]) -> set[AnnotatedVideo]:
    return {replace(video, segments=tuple(replace(step, row=0) for step in video.segments)) for video in videos}


def feature_file(folder: Path, video_id: str) -> Path:
    return folder / FEATURES / f"{video_id}.npz"


def read_features(path: Path) -> np.ndarray:
    return checked_features(_read_array(path, "features"), path)


def checked_features(rows: np.ndarray, path: Path) -> np.ndarray:
    if rows.ndim != 2 or not rows.size or rows.dtype.kind not in "fiu":
        raise InputError(f"{path} should hold numbers, [seconds, width], not {rows.dtype} of shape {rows.shape}.")
    with np.errstate(over="ignore"):
        rows = rows.astype(np.float32)
    if not np.isfinite(rows).all():
        raise InputError(f"{path} has NaN or infinite values, first at second {np.argwhere(~np.isfinite(rows))[0, 0]}.")
    return rows


def write_features(path: Path, rows: np.ndarray, source: str) -> None:
    """``source`` identifies what the rows were made from, so that a later run can keep them."""
    with replacing(path) as scratch:
        np.savez(scratch, features=rows, source=source)


def file_stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} bytes, changed at {status.st_mtime_ns}"


def feature_source(path: Path) -> str | None:
    try:
        return str(_read_array(path, "source"))
    except InputError:
        return None


def steps_past_end(video: AnnotatedVideo, seconds: float) -> list[str]:
    return [
        f"row {step.row}: {step.step!r} runs from {step.start:g} to {step.end:g} s, "
        f"past the end of {video.id}, which lasts {seconds:.1f} s."
        for step in video.segments
        if step.start > seconds or step.end > seconds + END_SLACK_SECONDS
    ]


def read_settings(folder: Path) -> tuple[str | None, str, str | None]:
    """The encoder's name, the window rule and the encoder's precision. Either of the encoder's may be unknown."""
    path = folder / SETTINGS
    settings = read_json(path) if path.exists() else {}
    if not isinstance(settings, dict):
        raise InputError(f"{path} should be a JSON object.")
    if settings.get("format", FORMAT) != FORMAT:
        raise InputError(f"{path} has format {settings['format']!r}, and this Statewise reads {FORMAT}. Upgrade it.")
    encoder, window = settings.get("encoder"), settings.get("window", WINDOWS[0])
    if not isinstance(encoder, str | None):
        raise InputError(f'"encoder" in {path} should be the name of a model.')
    if window not in WINDOWS:
        raise InputError(f'"window" in {path} should be {" or ".join(WINDOWS)}, not {window!r}.')
    return encoder or None, window, settings.get("precision")


def write_settings(folder: Path, encoder: str | None, window: str = WINDOWS[0], precision: str | None = None) -> None:
    write_json(folder / SETTINGS, {"format": FORMAT, "encoder": encoder, "window": window, "precision": precision})


def _read_array(path: Path, key: str) -> np.ndarray:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            return np.asarray(arrays[key])
    except KeyError as error:
        raise InputError(f'{path} has no array named "{key}".') from error
    except (OSError, ValueError, EOFError, MemoryError, BadZipFile, zlib.error) as error:
        raise InputError(f"{path} cannot be read as an .npz file of numbers ({error}). Make it again.") from error
