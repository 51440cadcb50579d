"""The tasks and steps that a planner knows, and the sentences that describe their states."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.files import read_json, write_json
from engine.planning.procedure import Procedure

SENTENCES_PER_STATE = 3
_DATASETS = {"coin": "COIN", "crosstask": "CrossTask", "niv": "NIV", "captaincook4d": "CaptainCook4D"}


@dataclass(frozen=True)
class Step:
    """``label`` is the step as a step table spells it, and ``name`` as a plan shows it."""

    label: str
    name: str
    description: str
    before: tuple[str, ...]
    after: tuple[str, ...]


@dataclass(frozen=True)
class Task:
    id: str
    name: str
    steps: tuple[Step, ...]

    def as_procedure(self) -> Procedure:
        dataset = _DATASETS.get(self.id.partition("/")[0], "the planner's training")
        source = f"These steps and their order come from {dataset} videos."
        return Procedure(self.id, self.name, tuple(step.name for step in self.steps), source=source)


class Vocabulary:
    """Numbers the steps of all tasks. A step belongs to one task, whose steps are consecutive."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self.tasks = list(tasks)
        self.steps = [step for task in self.tasks for step in task.steps]
        self.task_of = [index for index, task in enumerate(self.tasks) for _ in task.steps]
        bounds = accumulate((len(task.steps) for task in self.tasks), initial=0)
        self.spans = [slice(first, end) for first, end in pairwise(bounds)]
        labels = ((task.id, step.label) for task in self.tasks for step in task.steps)
        self.step_ids = {label: index for index, label in enumerate(labels)}

    @cached_property
    def procedures(self) -> list[Procedure]:
        return [task.as_procedure() for task in self.tasks]

    @cached_property
    def names_of_labels(self) -> dict[str, str]:
        return {step.label.casefold(): step.name for step in self.steps}


def read_sentences(path: Path) -> list[Task]:
    """Read ``{task: {"title", "steps": {step: sentences}}}``, or SCHEMA's ``{task: {step: sentences}}``."""
    tasks = []
    for task_id, entry in _mapping(read_json(path), str(path)).items():
        where = f"{path}, task {task_id!r},"
        titled = isinstance(_mapping(entry, where).get("title"), str)
        steps = _mapping(entry.get("steps") if titled else entry, where)
        read = tuple(_read_step(label, step, f"{where} step {label!r},") for label, step in steps.items())
        tasks.append(Task(task_id, entry["title"] if titled else task_id, read))
    return tasks


def write_sentences(path: Path, tasks: Iterable[Task]) -> None:
    write_json(path, sentences_as_json(tasks))


def sentences_as_json(tasks: Iterable[Task]) -> dict[str, Any]:
    def sentences(step: Step) -> dict[str, object]:
        return {"name": step.name, "description": step.description, "before": step.before, "after": step.after}

    return {
        task.id: {"title": task.name, "steps": {step.label: sentences(step) for step in task.steps}} for task in tasks
    }


def _mapping(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{where} should be a JSON object.")
    return value


def _read_step(label: str, entry: Any, where: str) -> Step:
    def state(side: str) -> tuple[str, ...]:
        given = _mapping(entry, where).get(side)
        if not (isinstance(given, list) and given and all(isinstance(text, str) and text.strip() for text in given)):
            raise InputError(f'{where} needs "{side}": a list of sentences.')
        if len(given) > SENTENCES_PER_STATE:
            raise InputError(f'{where} has {len(given)} "{side}" sentences. Keep {SENTENCES_PER_STATE}.')
        return tuple((given * SENTENCES_PER_STATE)[:SENTENCES_PER_STATE])

    before, after = state("before"), state("after")
    return Step(label, str(entry.get("name") or label), str(entry.get("description") or label), before, after)
