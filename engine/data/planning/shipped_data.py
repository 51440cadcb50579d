"""The data of the shipped checkpoint, which trains on sentences in place of frames."""

import json
from pathlib import Path

from engine.data.planning import annotations as datasets
from engine.data.planning.folder import FEATURES, SENTENCES, check_table, write_settings, write_table
from engine.data.planning.state_sentences import shipped_tasks
from engine.data.planning.step_table import AnnotatedVideo, Segment, with_validation
from engine.errors import InputError
from engine.files import existing_file, read_json_lines, write_text
from engine.planning.vocabulary import write_sentences

PAIRS = "pairs.jsonl"


def write_shipped_data(
    annotations: Path, pairs: Path, out: Path, encoder: str, overwrite: bool
) -> list[AnnotatedVideo]:
    if (out / FEATURES).exists():
        raise InputError(f"{out} holds another dataset's features. Choose another folder.")
    videos = [
        *with_validation(datasets.read_crosstask(annotations / "crosstask", unlisted="train").videos),
        *with_validation(datasets.read_coin(annotations / "coin").videos),
        *with_validation(datasets.read_niv(annotations / "niv").videos),
        *datasets.read_captaincook4d(annotations / "captaincook4d").videos,
    ]
    filmed = {video.task for video in videos}
    for task, steps in datasets.read_coin_taxonomy(annotations / "coin").items():
        if task not in filmed:
            segments = tuple(Segment(step, float(at), at + 1.0) for at, step in enumerate(steps))
            videos.append(AnnotatedVideo(f"taxonomy_{task.partition('/')[2]}", task, "train", segments))
    check_table(out, videos, overwrite)
    write_text(out / PAIRS, _pairs(pairs))
    write_sentences(out / SENTENCES, shipped_tasks())
    write_settings(out, encoder)
    write_table(out, videos)
    return videos


def _pairs(folder: Path) -> str:
    lines = []
    for record in read_json_lines(folder / "index.jsonl"):
        if not (isinstance(record, dict) and isinstance(record.get("frames"), list)):
            raise InputError(f'Every record of {folder / "index.jsonl"} needs "frames": a list of paths.')
        frames = [str(existing_file(folder / str(frame)).resolve()) for frame in record["frames"]]
        lines.append(json.dumps(record | {"frames": frames}, ensure_ascii=False) + "\n")
    return "".join(lines)
