"""The step table: which step of which task happens when, in each video."""

import csv
import io
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from engine.data.planning.times import TimeReader
from engine.data.splits import named_split, shuffle_key
from engine.errors import InputError
from engine.files import read_text, replacing

COLUMNS = ("video", "task", "step", "start", "end")
TEST_SHARE, VAL_SHARE, VAL_SHARE_OF_TRAINING = 0.2, 0.1, 0.15
PROBLEMS_SHOWN = 20

type Splits = Mapping[str, str]
"""The split of each video, by its id."""
NO_SPLITS: Splits = frozendict()

_HEADER = re.compile(r"(video|task|step|split)(?:id|name|file|label)?|(start|end)(?:time)?(?:s|secs?|seconds|h*mmss)?")
# What a spreadsheet would run as a formula, or turn into a date or another number.
_NOT_TEXT = re.compile(r"'*(?:[=+\-@]|(?:0\d+|\d{12,}|\d+[eE]\d+|\d+(?:[-/:.]\d+)+)$)")


@dataclass(frozen=True)
class Segment:
    """One step of a video. ``row`` is its row as a spreadsheet numbers it, or 0 if it did not come from a table."""

    step: str
    start: float
    end: float
    row: int = 0


@dataclass(frozen=True)
class AnnotatedVideo:
    """``split`` is "train", "val" or "test"."""

    id: str
    task: str
    split: str
    segments: tuple[Segment, ...]


def read_step_table(path: str | os.PathLike[str], earlier: Splits = NO_SPLITS) -> list[AnnotatedVideo]:
    """The videos in order of first appearance, each with a split. Every faulty row is reported at once.

    Where the table leaves a split to us, a video keeps its ``earlier`` one.
    """
    videos, has_splits = read_as_written(path)
    return with_validation(videos, earlier) if has_splits else with_default_splits(videos, earlier)


def read_as_written(path: str | os.PathLike[str]) -> tuple[list[AnnotatedVideo], bool]:
    """The videos, and whether the table gives their splits. If it does not, all are "train"."""
    rows, delimiter = _read_rows(Path(path))
    times = TimeReader((cells[column] for cells in rows.values() for column in ("start", "end")), delimiter)
    has_splits = any(cells.get("split") for cells in rows.values())
    spellings: dict[tuple[str, str], str] = {}

    def first_spelling(text: str, within: str = "") -> str:
        return spellings.setdefault((within, " ".join(text.casefold().split())), text)

    videos: dict[str, AnnotatedVideo] = {}
    problems = []
    for row, cells in rows.items():
        try:
            if blank := [column for column in COLUMNS + ("split",) * has_splits if not cells[column]]:
                raise InputError(f"{' and '.join(blank)} {'is' if len(blank) == 1 else 'are'} blank")
            start, end = times.seconds(cells["start"]), times.seconds(cells["end"])
            if end < start:
                raise InputError(f"the end ({cells['end']}) is before the start ({cells['start']})")
            task = first_spelling(cells["task"])
            segment = Segment(first_spelling(cells["step"], task), start, end, row)
            split = named_split(cells["split"]) if has_splits else "train"
            video = AnnotatedVideo(checked_video_id(cells["video"]), task, split, (segment,))
            videos[video.id] = _joined(videos[video.id], video) if video.id in videos else video
        except InputError as error:
            problems.append(f"row {row}: {error}.")
    report_problems(f"{path} cannot be used", problems)
    return list(videos.values()), has_splits


def write_step_table(path: str | os.PathLike[str], videos: Iterable[AnnotatedVideo]) -> None:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow([*COLUMNS, "split"])
    for video in videos:
        for segment in video.segments:
            texts = [f"'{text}" if _NOT_TEXT.match(text) else text for text in (video.id, video.task, segment.step)]
            writer.writerow([*texts, segment.start, segment.end, video.split])
    text = table.getvalue()
    with replacing(Path(path)) as scratch:
        # Excel needs the byte-order mark to read anything beyond ASCII.
        scratch.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def with_default_splits(videos: Iterable[AnnotatedVideo], earlier: Splits = NO_SPLITS) -> list[AnnotatedVideo]:
    """Split each task's videos 70/10/20, whatever their order. Videos keep their ``earlier`` split."""
    videos = list(videos)
    splits = _fill_splits(videos, earlier, {"test": TEST_SHARE, "val": VAL_SHARE})
    return with_validation((replace(video, split=splits[video.id]) for video in videos), earlier)


def with_validation(videos: Iterable[AnnotatedVideo], earlier: Splits = NO_SPLITS) -> list[AnnotatedVideo]:
    """Where there are no validation videos, take some from training, so that no model is picked on test."""
    videos = list(videos)
    training = [video for video in videos if video.split == "train"]
    if len(training) < 2 or any(video.split == "val" for video in videos):
        return videos
    kept = {name: split for name, split in earlier.items() if split != "test"}
    splits = _fill_splits(training, kept, {"val": VAL_SHARE_OF_TRAINING})
    if "val" not in splits.values():
        largest_task = max(_shuffled_by_task(training), key=len)
        splits[min(largest_task, key=kept.__contains__)] = "val"
    return [replace(video, split=splits.get(video.id, video.split)) for video in videos]


def _fill_splits(videos: list[AnnotatedVideo], earlier: Splits, shares: dict[str, float]) -> dict[str, str]:
    """In each task, videos with no ``earlier`` split fill the splits up to their ``shares``, and the rest train."""
    splits = {}
    for names in _shuffled_by_task(videos):
        counts = Counter(earlier.get(name) for name in names)
        for name in names:
            short = (split for split, share in shares.items() if counts[split] < round(share * len(names)))
            splits[name] = earlier.get(name) or next(short, "train")
            counts[splits[name]] += name not in earlier
    return splits


def checked_video_id(name: str) -> str:
    """An id names a file under features/, so it may go into a subfolder but never out."""
    path = PureWindowsPath(name)
    if path.anchor or not path.parts or ".." in path.parts or not name.isprintable():
        raise InputError(f"the video {name!r} must be a plain name, or a path within the videos' folder")
    return name.replace("\\", "/")


def report_problems(heading: str, problems: Sequence[str]) -> None:
    if problems:
        more = [f"and {len(problems) - PROBLEMS_SHOWN} more."] if len(problems) > PROBLEMS_SHOWN else []
        raise InputError("\n  ".join([f"{heading}:", *problems[:PROBLEMS_SHOWN], *more]))


def _shuffled_by_task(videos: Iterable[AnnotatedVideo]) -> list[list[str]]:
    tasks = defaultdict(list)
    for video in sorted(videos, key=lambda video: shuffle_key(video.id)):
        tasks[video.task].append(video.id)
    return list(tasks.values())


def _joined(earlier: AnnotatedVideo, video: AnnotatedVideo) -> AnnotatedVideo:
    for kind, was, now in (("tasks", earlier.task, video.task), ("splits", earlier.split, video.split)):
        if was != now:
            raise InputError(
                f"the video {video.id!r} is in two {kind}, {now!r} here and {was!r} in row {earlier.segments[0].row}"
            )
    return replace(earlier, segments=earlier.segments + video.segments)


def _read_rows(path: Path) -> tuple[dict[int, dict[str, str]], str]:
    """The cells under the header by row number and column, and the delimiter."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path.name} is a workbook. Save its sheet as CSV.")
    text = read_text(path)
    delimiters = ",;\t|"
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?:\r\n?|\n)', text, re.IGNORECASE):
        text, delimiters = text[declared.end() :], declared[1]
    closest: dict[str, int] = {}
    for delimiter in delimiters:
        records = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), 1)
        try:
            for row, header in records:
                columns = _columns(header, f"{path}, row {row},")
                if columns.keys() >= set(COLUMNS):
                    return _under_header(records, header, columns, path), delimiter
                closest = max(closest, columns, key=len)
        except csv.Error as error:
            raise InputError(f"{path} cannot be read as CSV ({error}). Look for a quote left open.") from error
    missing = ", ".join(column for column in COLUMNS if column not in closest)
    raise InputError(f"{path} needs a header row with {', '.join(COLUMNS)}, and optionally split. Missing: {missing}.")


def _columns(header: list[str], where: str) -> dict[str, int]:
    names = [re.sub(r"[\W_]", "", cell.casefold()) for cell in header]
    found = defaultdict(list)
    for index, name in enumerate(names):
        if match := _HEADER.fullmatch(name):
            found[match[1] or match[2]].append(index)
    columns = {}
    for column, indexes in found.items():
        # Beside "step" or "step name", a "step id" is some other column.
        exact = [index for index in indexes if names[index] == column]
        best = exact or [index for index in indexes if not names[index].endswith("id")] or indexes
        if len(best) > 1 and found.keys() >= set(COLUMNS):
            raise InputError(f"{where} has more than one {column} column. Rename or remove one.")
        columns[column] = best[0]
    return columns


def _under_header(
    records: Iterable[tuple[int, list[str]]], header: list[str], columns: dict[str, int], path: Path
) -> dict[int, dict[str, str]]:
    rows, problems = {}, []
    for row, record in records:
        cells = {column: _text(record[index]) if index < len(record) else "" for column, index in columns.items()}
        if any(cell.strip() for cell in record[len(header) :]):
            problems.append(f"row {row}: it has more cells than the header. Put quotes around a cell with a comma.")
        elif any(cells.values()) and record != header:
            rows[row] = cells
    report_problems(f"{path} cannot be used", problems)
    if not rows:
        raise InputError(f"{path} has a header, but no steps.")
    return rows


def _text(cell: str) -> str:
    text = re.sub(r"\s*[^\S ]\s*", " ", cell.replace("\u200b", "")).strip()
    return text[1:] if text.startswith("'") and _NOT_TEXT.match(text) else text
