"""Which videos a checkpoint has learned from, so that it is never tested on them unnoticed."""

import hashlib
import os
from collections.abc import Collection, Iterable

from engine.data.planning.folder import PlannerData
from engine.data.planning.step_table import AnnotatedVideo, report_problems


def fingerprints(videos: Iterable[AnnotatedVideo]) -> list[str]:
    """To store in a checkpoint. They are hashes, so that sharing a checkpoint does not share the videos' names."""
    return sorted(map(_fingerprint, videos))


def check_unseen(seen: Collection[str], data: PlannerData, split: str, checkpoint: str | os.PathLike[str]) -> None:
    """Refuse a test split that has videos among the fingerprints ``seen``. The other splits are expected to."""
    known = set(seen)
    leaked = [video.id for video in data.videos if video.split == split == "test" and _fingerprint(video) in known]
    report_problems(
        f"{checkpoint} learned from these test videos of {data.folder}. Move them out of test, or train again", leaked
    )


def _fingerprint(video: AnnotatedVideo) -> str:
    return hashlib.sha256(f"{video.task.casefold()}\n{video.id}".encode()).hexdigest()[:12]
