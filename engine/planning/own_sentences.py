"""State sentences for a user's own steps, written once by a language model."""

import json
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError
from engine.files import cache_folder, replacing
from engine.planning.sentence_writer import DEFAULT_WRITER, write_steps
from engine.planning.vocabulary import Step, Task, read_sentences, sentences_as_json
lazy from engine.backbones.chat import load_chat

GOAL = "Follow the instructions"
MAX_STEPS = 50
REMEMBERED = 2000


def cached_sentences() -> Path:
    return cache_folder() / "own-steps.json"


class OwnSentences:
    """The latest are remembered. They reach the disk only if ``file`` is given, which only its owner can read."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._known: dict[str, Step] = {}
        with suppress(OSError):  # Earlier servers left their visitors' steps here, readable by everyone.
            cached_sentences().chmod(0o600)

    def of(self, steps: tuple[str, ...]) -> list[Step]:
        if len(steps) > MAX_STEPS:
            raise InputError(f"State sentences are written for up to {MAX_STEPS} steps, not {len(steps)}.")
        if self._file and self._file.exists():
            self._known = {step.label: step for task in read_sentences(self._file) for step in task.steps}
        if missing := [(GOAL, step) for step in dict.fromkeys(steps) if step not in self._known]:
            for batch in write_steps(load_chat(DEFAULT_WRITER, None), missing):
                self._known |= {step.label: step for step in batch}
                self._save()
        found = [self._known[step] for step in steps]
        self._known = dict(list(self._known.items())[-REMEMBERED:])
        return found

    def _save(self) -> None:
        if self._file:
            latest = Task(GOAL, GOAL, tuple(self._known.values())[-REMEMBERED:])
            with replacing(self._file) as scratch:
                scratch.touch(0o600)
                scratch.write_text(json.dumps(sentences_as_json([latest]), indent=1), encoding="utf-8")
