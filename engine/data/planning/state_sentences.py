"""Find the state sentences of a data folder's steps, and keep the ones that have to be written."""

import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from engine.data import ASSETS
from engine.data.planning.annotations import DATASETS
from engine.data.planning.folder import SENTENCES, PlannerData
from engine.data.planning.step_table import AnnotatedVideo
from engine.files import kept_beside, read_json, write_json
from engine.planning.sentence_writer import DEFAULT_PROMPT, DEFAULT_WRITER, Prompt, write_steps
from engine.planning.vocabulary import Step, Task, Vocabulary, read_sentences


class SentenceIndex:
    """Looks steps up by task and label: as spelt, or else ignoring case, spaces, punctuation and the dataset."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._exact: dict[tuple[str, str], tuple[Task, Step]] = {}
        self._loose: dict[tuple[str, str], tuple[Task, Step]] = {}
        for task in tasks:
            for step in task.steps:
                self._exact[task.id, step.label] = task, step
                self._loose.setdefault(_loose_key(task.id, step.label), (task, step))

    def __getitem__(self, key: tuple[str, str]) -> tuple[Task, Step]:
        return self._exact.get(key) or self._loose[_loose_key(*key)]

    def __contains__(self, key: tuple[str, str]) -> bool:
        return _loose_key(*key) in self._loose


def shipped_tasks() -> list[Task]:
    files = sorted((ASSETS / "sentences").glob("*.json"))
    return [task for file in files for task in read_sentences(file)]


def vocabulary_for(data: PlannerData, writer: str = DEFAULT_WRITER) -> Vocabulary:
    """The table's tasks and steps, with the folder's sentences, else the shipped ones, else newly written ones."""
    labels = step_keys(data.videos)
    own, shipped = SentenceIndex(_read(data.folder / SENTENCES)), SentenceIndex(shipped_tasks())
    if missing := [key for key in labels if key not in own and key not in shipped]:
        store = kept_beside(data.folder, SENTENCES)
        _write_missing(store, missing, writer)
        own = SentenceIndex([*_read(store), *_read(data.folder / SENTENCES)])
    names: dict[str, str] = {}
    steps: dict[str, list[Step]] = {}
    for task_id, label in labels:
        found = (task_id, label) in own
        task, step = (own if found else shipped)[task_id, label]
        # Only a title or name that the folder itself gives replaces the table's spelling.
        if found and task.name != task.id:
            names.setdefault(task_id, task.name)
        name = step.name if found and step.name != step.label else label
        steps.setdefault(task_id, []).append(replace(step, label=label, name=name))
    return Vocabulary(Task(task_id, names.get(task_id, task_id), tuple(steps[task_id])) for task_id in steps)


def write_folder_sentences(
    data: PlannerData, writer: str = DEFAULT_WRITER, endpoint: str | None = None, prompt: Prompt = DEFAULT_PROMPT
) -> Path:
    """Write sentences for every step that the folder has none for, and return the file that holds them."""
    own, store = SentenceIndex(_read(data.folder / SENTENCES)), kept_beside(data.folder, SENTENCES)
    _write_missing(store, [key for key in step_keys(data.videos) if key not in own], writer, endpoint, prompt)
    return store


def add_sentences(path: Path, steps: Iterable[tuple[str, Step]]) -> None:
    """Add steps, by task id, to a sentence file. What it holds already stays as its author wrote it."""
    kept = SentenceIndex(_read(path))
    tasks = read_json(path) if path.exists() else {}
    for task_id, step in steps:
        if (task_id, step.label) in kept:
            continue
        entry = tasks.setdefault(task_id, {"title": task_id, "steps": {}})
        sentences = asdict(step)
        (entry["steps"] if isinstance(entry.get("title"), str) else entry).setdefault(sentences.pop("label"), sentences)
    write_json(path, tasks)


def _write_missing(
    store: Path,
    wanted: list[tuple[str, str]],
    writer: str,
    endpoint: str | None = None,
    prompt: Prompt = DEFAULT_PROMPT,
) -> None:
    kept = SentenceIndex(_read(store))
    missing = [key for key in wanted if key not in kept]
    if not missing:
        return
    from engine.backbones.chat import load_chat

    print(f"Writing state sentences for {len(missing)} steps with {writer}, once, to {store}.", file=sys.stderr)
    task_ids = iter(task_id for task_id, _ in missing)
    requests = [(_without_dataset(task_id), label) for task_id, label in missing]
    for batch in write_steps(load_chat(writer, endpoint), requests, prompt):
        add_sentences(store, [(next(task_ids), step) for step in batch])


def step_keys(videos: Iterable[AnnotatedVideo]) -> list[tuple[str, str]]:
    """Each (task, step) once, in order of first appearance."""
    return list(dict.fromkeys((video.task, segment.step) for video in videos for segment in video.segments))


def _read(path: Path) -> list[Task]:
    return read_sentences(path) if path.exists() else []


def _without_dataset(task_id: str) -> str:
    dataset, _, name = task_id.partition("/")
    return name if name and dataset.casefold() in DATASETS else task_id


def _loose_key(task_id: str, label: str) -> tuple[str, str]:
    return _loose(_without_dataset(task_id)), _loose(label)


def _loose(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] not in "PZC") or text
