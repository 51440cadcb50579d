"""Turn a benchmark's downloads into a data folder, and account for all that is left out."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from engine.data.planning.annotations import Annotations
from engine.data.planning.benchmark_features import read_benchmark_features
from engine.data.planning.folder import (
    FEATURES,
    SENTENCES,
    TABLE,
    check_table,
    current_splits,
    feature_file,
    feature_source,
    file_stamp,
    read_features,
    write_features,
    write_settings,
    write_table,
)
from engine.data.planning.state_sentences import SentenceIndex, add_sentences, shipped_tasks, step_keys
from engine.data.planning.step_table import AnnotatedVideo, read_step_table, with_validation
from engine.errors import InputError
from engine.files import write_text
from engine.planning.vocabulary import read_sentences

HORIZONS = (3, 4)
DROPPED = "dropped.txt"
# As downloaded: <Class>_<recipe_type>_<video>. SCHEMA renames them to <video>, which may hold underscores itself.
_COIN_FILE = re.compile(r"[^_]+_\d+_.+")


@dataclass
class Omissions:
    """A line for each thing left out, and how many there are of each kind."""

    lines: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, kind: str, detail: str) -> None:
        self.lines.append(f"{kind}: {detail}\n")
        self.counts[kind] += 1

    def add_windows(self, video: AnnotatedVideo, lost_steps: set[int]) -> None:
        for horizon in HORIZONS:
            for first in range(len(video.segments) - horizon + 1):
                if lost_steps.intersection(range(first, first + horizon)):
                    self.add(f"T={horizon} window dropped", f"{video.id}, steps {first + 1} to {first + horizon}")


def convert(
    annotations: Annotations,
    out: Path,
    features: Path | None = None,
    descriptions: Path | None = None,
    window: str = "conventional",
    overwrite: bool = False,
) -> str:
    """Write the folder and return a summary. The table comes last, so a killed run leaves no usable half."""
    omissions = Omissions()
    for name, reason in annotations.dropped.items():
        omissions.add(f"Video dropped, {reason}", name)
    videos = annotations.videos
    if not videos:
        raise InputError("The annotations hold no usable video.")
    _check_destination(out, videos, features)
    sentences = SentenceIndex(read_sentences(descriptions)) if descriptions else None
    if features:
        videos = _with_features(videos, features, out, omissions)
    videos = with_validation(videos, current_splits(out))
    check_table(out, videos, overwrite)
    if sentences:
        _add_descriptions(step_keys(videos), sentences, annotations, out, omissions)
    elif renamed := [key for key in step_keys(videos) if key in annotations.renamed]:
        _add_descriptions(renamed, SentenceIndex(shipped_tasks()), annotations, out, omissions)
    for horizon in HORIZONS:
        for video in videos:
            if len(video.segments) < horizon:
                omissions.add(f"Video kept, but too short for a T={horizon} window", video.id)
    write_text(out / DROPPED, "".join(omissions.lines))
    write_settings(out, None, window)
    write_table(out, videos)
    counts = [f"{kind}: {count}" for kind, count in omissions.counts.items()]
    return "\n".join([*_window_table(videos), *counts, f"Wrote {out}. {out / DROPPED} lists what was left out."])


def _check_destination(out: Path, videos: list[AnnotatedVideo], features: Path | None) -> None:
    if (out / TABLE).exists() and not {old.task for old in read_step_table(out / TABLE)} <= {v.task for v in videos}:
        raise InputError(f"{out} holds another dataset. Choose another folder.")
    if not features and (out / FEATURES).exists():
        raise InputError(f"{out} holds features. Give --features again, or choose another folder.")


def _with_features(videos: list[AnnotatedVideo], folder: Path, out: Path, omissions: Omissions) -> list[AnnotatedVideo]:
    files = {path.stem: path for path in sorted(folder.rglob("[!.]*.npy"))}
    files = {name.split("_", 2)[2]: path for name, path in files.items() if _COIN_FILE.fullmatch(name)} | files
    if not any(video.id in files for video in videos):
        raise InputError(f"{folder} has no feature file of these videos, such as {videos[0].id}.npy.")
    kept, faults = [], []
    first_of_width: dict[int, Path] = {}
    for video in tqdm(videos, desc="Converting features", unit="video", disable=None):
        seconds = None
        if video.id not in files:
            omissions.add("Video dropped, no feature file", video.id)
        else:
            try:
                seconds, width = _copy_features(files[video.id], feature_file(out, video.id))
                first_of_width.setdefault(width, files[video.id])
            except InputError as error:
                faults.append(str(error))
                omissions.add("Video dropped, unreadable feature file", str(error))
        if len(first_of_width) > 1:
            widths = " and ".join(f"{path} is {width} wide" for width, path in first_of_width.items())
            raise InputError(f"All features must come from one encoder, but {widths}.")
        if fitting := _within(video, seconds, omissions):
            kept.append(fitting)
    if not kept:
        raise InputError(f"No feature file in {folder} can be used. {faults[0] if faults else 'All are too short.'}")
    return kept


def _copy_features(source: Path, target: Path) -> tuple[int, ...]:
    """Convert one file, unless an earlier run already has, and return the features' shape."""
    if feature_source(target) == file_stamp(source):
        return read_features(target).shape
    rows = read_benchmark_features(source)
    write_features(target, rows, file_stamp(source))
    return rows.shape


def _within(video: AnnotatedVideo, seconds: int | None, omissions: Omissions) -> AnnotatedVideo | None:
    """The video without the steps whose last second has no row of features. SCHEMA drops the same ones."""
    lost = {at for at, step in enumerate(video.segments) if seconds is None or step.end >= seconds}
    omissions.add_windows(video, lost)
    if seconds is None:
        return None
    for at in sorted(lost):
        step = video.segments[at]
        omissions.add("Step dropped, past the features", f"{video.id}, step {at + 1}, {step.end:g} s of {seconds} s")
    if len(lost) == len(video.segments):
        omissions.add("Video dropped, all steps past the features", video.id)
        return None
    return replace(video, segments=tuple(step for at, step in enumerate(video.segments) if at not in lost))


def _add_descriptions(
    steps: list[tuple[str, str]], sentences: SentenceIndex, annotations: Annotations, out: Path, omissions: Omissions
) -> None:
    found = []
    for task_id, label in steps:
        if (published := (task_id, annotations.renamed.get((task_id, label), label))) in sentences:
            found.append((task_id, replace(sentences[published][1], label=label, name=label)))
        else:
            omissions.add("Step kept, but not in the descriptions", f"{task_id}, {label}")
    if not found:
        raise InputError("The descriptions match none of these steps. Are they another dataset's?")
    add_sentences(out / SENTENCES, found)


def _window_table(videos: list[AnnotatedVideo]) -> list[str]:
    lines = [f"{'':10}{'videos':>8}" + "".join(f"{f'T={horizon} windows':>13}" for horizon in HORIZONS)]
    for name in ("train", "val", "train+val", "test"):
        lengths = [len(video.segments) for video in videos if video.split in name.split("+")]
        windows = (sum(max(0, length - horizon + 1) for length in lengths) for horizon in HORIZONS)
        lines.append(f"{name:10}{len(lengths):8}" + "".join(f"{count:13}" for count in windows))
    return lines
