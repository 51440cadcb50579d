"""State sentences for a user's own steps, written once by a language model."""

from pathlib import Path

from engine.errors import InputError
from engine.planning.sentence_writer import DEFAULT_WRITER, write_steps
from engine.planning.vocabulary import Step, Task, read_sentences, write_sentences
lazy from engine.backbones.chat import load_chat

GOAL = "Follow the instructions"
MAX_STEPS = 50
REMEMBERED = 2000


class OwnSentences:
    """The latest are remembered. They reach the disk only if ``file`` is given, which only its owner can read."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._known: dict[str, Step] = {}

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
            write_sentences(self._file, [Task(GOAL, GOAL, tuple(self._known.values()))])
            self._file.chmod(0o600)
