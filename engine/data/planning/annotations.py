"""The annotations of CrossTask, COIN, NIV and CaptainCook4D, as their authors publish them."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.data.planning.step_table import AnnotatedVideo, Segment, checked_video_id, with_default_splits
from engine.data.splits import named_split
from engine.errors import InputError
from engine.files import read_json, read_text

DATASETS = ("crosstask", "coin", "niv", "captaincook4d")
_CROSSTASK_LISTS = {
    "conventional": {"train": "cross_task_data_False.json", "test": "cross_task_data_True.json"},
    "pdpp": {"train": "*train_list.json", "test": "*test_list.json"},
}
_SEARCH_DEPTH = 3


@dataclass
class Annotations:
    """The usable videos, and why each of the others is not."""

    videos: list[AnnotatedVideo] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    renamed: dict[tuple[str, str], str] = field(default_factory=dict)
    """The published label of each (task, step) that had to be given another."""

    def add(self, video_id: str, task: str, split: str, segments: list[Segment]) -> None:
        if not segments:
            self.dropped[video_id] = "no annotated steps"
        elif any(not 0 <= segment.start <= segment.end for segment in segments):
            self.dropped[video_id] = "a step with impossible times"
        else:
            self.videos.append(AnnotatedVideo(checked_video_id(video_id), task, split, tuple(segments)))


def read_crosstask(folder: Path, window: str = "conventional", unlisted: str | None = None) -> Annotations:
    """Each window rule has its own train and test lists. A video in neither is dropped, or put in ``unlisted``."""
    tasks_file = _require(folder, "tasks_primary.txt")
    lines = [line.strip() for line in read_text(tasks_file).splitlines() if line.strip()]
    with _expecting(tasks_file, "CrossTask"):
        # Five lines a task: number, title, address, count of steps, steps.
        tasks = {lines[at]: (lines[at + 1], lines[at + 4].split(",")) for at in range(0, len(lines), 5)}
    splits: dict[str, str | None] = {}
    for listed_as, pattern in _CROSSTASK_LISTS[window].items():
        path = _require(folder, pattern)
        with _expecting(path, "CrossTask"):
            entries = [entry.get("id", entry) for entry in read_json(path)]
            splits |= {f"{entry['task']}_{entry['vid']}": listed_as for entry in entries}
    files = {path.stem: path for path in sorted(tasks_file.parent.glob("annotations/[0-9]*.csv"))}
    if not files:
        raise InputError(f"There are no .csv files in {tasks_file.parent / 'annotations'}.")
    found = Annotations()
    for name in splits | files:
        if name not in files:
            found.dropped[name] = "no annotation file"
        elif (split := splits.get(name, unlisted)) is None:
            found.dropped[name] = "in neither the training nor the test list"
        else:
            with _expecting(files[name], "CrossTask"):
                title, steps = tasks[name.partition("_")[0]]
                labels = dict(enumerate(steps, 1))
                rows = filter(None, csv.reader(files[name].read_text(encoding="utf-8-sig").splitlines()))
                segments = [_segment(labels[int(step)], start, end, round) for step, start, end in rows]
            found.add(name, f"crosstask/{title}", split, segments)
    return found


def read_coin(folder: Path, distinct: bool = False) -> Annotations:
    """A training and a test file (SCHEMA's or PDPP's) or, without them, COIN.json and its own subsets.

    Three pairs of COIN's steps share a label. With ``distinct`` they stay apart, as in the benchmark, and the second of
    each pair is renamed, as in "aim at the pin (2)".
    """
    entries: dict[str, tuple[Path, str | None, Any]] = {}
    for path, split in _coin_files(folder).items():
        with _expecting(path, "COIN"):
            entries |= {name: (path, split, entry) for name, entry in _by_video(path).items()}
    ids: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for path, _, entry in entries.values() if distinct else ():
        with _expecting(path, "COIN"):
            for step in entry.get("annotation", ()):
                ids[f"coin/{entry['class']}", step["label"].strip()].add(int(step.get("id", 0)))
    found = Annotations()

    def segment(task: str, step: dict[str, Any]) -> Segment:
        label = published = step["label"].strip()
        if earlier := sum(other < int(step.get("id", 0)) for other in ids[task, published]):
            label = f"{published} ({earlier + 1})"
            found.renamed[task, label] = published
        return _segment(label, *step["segment"])

    for name, (path, split, entry) in entries.items():
        with _expecting(path, "COIN"):
            if "annotation" in entry:
                task = entry["class"]
                segments = [segment(f"coin/{task}", step) for step in entry["annotation"]]
            else:
                task, segments = _schema_steps(entry)
            found.add(name, f"coin/{task}", split or named_split(entry["subset"]), segments)
    return found


def _coin_files(folder: Path) -> dict[Path, str | None]:
    """Each file, and the split of its videos if it has just one. SCHEMA's "valid" file is its test split."""
    if not _find(folder, "coin_train*.json"):
        return {_require(folder, "COIN.json", " or coin_train*.json"): None}
    if (train := _find(folder, "coin_train.json")) and (test := _find(folder, "coin_valid.json")):
        return {train: "train", test: "test"}
    train, test = _require(folder, "coin_train*.json"), _require(folder, "coin_test*.json", " or coin_valid.json")
    return {train: "train", test: "test"}


def read_coin_taxonomy(folder: Path) -> dict[str, list[str]]:
    """Every task's steps in their usual order, also for tasks that have no video."""
    path = _require(folder, "coin_taxonomy.json")
    with _expecting(path, "COIN"):
        return {f"coin/{name.partition('_')[2]}": list(steps.values()) for name, steps in read_json(path).items()}


def read_niv(folder: Path) -> Annotations:
    found = Annotations()
    for split, file in (("train", "niv_train.json"), ("test", "niv_valid.json")):
        path = _require(folder, file)
        with _expecting(path, "NIV"):
            for name, entry in _by_video(path).items():
                task, segments = _schema_steps(entry)
                found.add(name, f"niv/{task}", split, segments)
    return found


def read_captaincook4d(folder: Path) -> Annotations:
    path = _require(folder, "complete_step_annotations.json")
    found = Annotations()
    with _expecting(path, "CaptainCook4D"):
        for name, entry in _by_video(path).items():
            # A step that the cook skipped has negative times. Each text starts with "Verb-".
            segments = [
                _segment(step["description"].split("-", 1)[-1], step["start_time"], step["end_time"], float)
                for step in sorted(entry["steps"], key=lambda step: step["start_time"])
                if min(step["start_time"], step["end_time"]) >= 0
            ]
            found.add(name, f"captaincook4d/{entry['activity_name']}", "train", segments)
    return Annotations(with_default_splits(found.videos), found.dropped)


def _segment(label: str, start: Any, end: Any, rounding: Callable[[float], float] = int) -> Segment:
    return Segment(label.strip(), float(rounding(float(start))), float(rounding(float(end))))


def _schema_steps(entry: Any) -> tuple[str, list[Segment]]:
    return entry["task"], [_segment(step["action"], step["start"], step["end"]) for step in entry["steps"]]


def _by_video(path: Path) -> dict[str, Any]:
    entries = read_json(path)
    if isinstance(entries, list):
        return {name: entry for single in entries for name, entry in single.items()}
    return entries.get("database", entries)


def _find(folder: Path, pattern: str) -> Path | None:
    """The shallowest match, so that an archive can be used as it unpacks."""
    for depth in range(_SEARCH_DEPTH):
        found = sorted(folder.glob("*/" * depth + pattern))
        if len(found) > 1:
            raise InputError(f"Both {found[0]} and {found[1]} could be {pattern}. Move one away.")
        if found:
            return found[0]
    return None


def _require(folder: Path, pattern: str, alternative: str = "") -> Path:
    if path := _find(folder, pattern):
        return path
    raise InputError(f"There is no {pattern}{alternative} in {folder}. docs/data.md lists each dataset's files.")


@contextmanager
def _expecting(path: Path, dataset: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"{path} is not in {dataset}'s format ({type(error).__name__}: {error}).") from error
