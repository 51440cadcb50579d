"""The recipe paper's writers: language models that write each step's note, given the steps and notes before it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine import checkpoint
from engine.backbones.chat import ChatModel
from engine.backbones.language import ADAPTER, LanguageModel, Transcript
from engine.errors import ModelError
from engine.recipes.recipe import Recipe
from engine.recipes.states.actions import check_english
from engine.recipes.states.captions import captioned
from engine.recipes.states.ledger import Ledger, StepState, replay
from engine.recipes.states.notation import CAPTION_MARK, read_note
from engine.recipes.writers import ADAPTER_KIND, prompt
from engine.recipes.writers.grammar import Grammar
from engine.recipes.writers.mentions import find_mentions

MAX_CHANGE_LINES = 6
MAX_LINE_TOKENS = 120
# Past this length, a transcript starts again from a summary of the ledger and the latest steps.
MAX_TRANSCRIPT_TOKENS = 1200
STEPS_REMEMBERED = 3


class LocalWriter:
    """A causal model under the grammar: our trained adapter, or any hub model after a worked example."""

    def __init__(self, name: str, model: LanguageModel, example: str = "", mentions: bool = False) -> None:
        """``mentions`` is for an adapter that was trained with them in its questions."""
        self.name = name
        self._model = model
        self._example = example
        self._mentions = mentions

    def write(self, recipe: Recipe, done: Sequence[str] = ()) -> Iterator[StepState]:
        if not self._example:
            check_english(recipe.steps)
        ledger, states = replay(recipe, done)
        transcript, limit = None, 0
        for index in range(len(states), len(recipe.steps)):
            if transcript is None or transcript.length > limit:
                transcript = self._transcript(recipe, states)
                limit = transcript.length + MAX_TRANSCRIPT_TOKENS
            transcript.append(_question(recipe, index, ledger, self._mentions))
            states.append(ledger.record(recipe.steps[index], _write_note(transcript, recipe, index, ledger.copy())))
            yield states[-1]

    def _transcript(self, recipe: Recipe, states: list[StepState]) -> Transcript:
        transcript = Transcript(self._model)
        for piece in (self._example, *_context(recipe, states, self._mentions)):
            transcript.append(piece)
        return transcript


class ChatWriter:
    """A model behind an OpenAI-compatible endpoint. Lines that break the grammar are dropped."""

    def __init__(self, chat: ChatModel) -> None:
        self.name = chat.name
        self._chat = chat

    def write(self, recipe: Recipe, done: Sequence[str] = ()) -> Iterator[StepState]:
        ledger, states = replay(recipe, done)
        for index in range(len(states), len(recipe.steps)):
            lines, caption = self._ask(recipe, states)
            trial, kept = ledger.copy(), []
            for line in map(str.lower, lines):
                if Grammar(recipe, index, trial).can_become(f"{line}\n"):
                    kept.append(line)
                    trial.record("", line)
            states.append(ledger.record(recipe.steps[index], "\n".join([*kept, caption])))
            yield states[-1]

    def _ask(self, recipe: Recipe, states: list[StepState]) -> tuple[list[str], str]:
        """The lines of the next step's note that come before its caption, and the caption's line."""
        asked = "".join([*_context(recipe, states), prompt.question(recipe.steps[len(states)])])
        conversation = [{"role": "system", "content": prompt.INSTRUCTIONS}, {"role": "user", "content": asked}]
        [reply] = self._chat.reply([conversation], MAX_CHANGE_LINES * MAX_LINE_TOKENS)
        lines = [line.strip() for line in reply.splitlines()]
        caption = next((line for line in lines if line.startswith(CAPTION_MARK)), None)
        if caption is None:
            raise ModelError(f"{self.name} gave no caption for step {len(states) + 1}. Try again, or another writer.")
        return lines[: lines.index(caption)], caption


def load_adapter(folder: Path, name: str) -> LocalWriter:
    config = checkpoint.read_config(folder, ADAPTER_KIND)
    with checkpoint.opening(folder):
        model = LanguageModel(config["model"], folder / ADAPTER)
    return LocalWriter(name, model, mentions=config.get("mentions", False))


def _context(recipe: Recipe, states: list[StepState], mentions: bool = False) -> Iterator[str]:
    yield prompt.header(recipe)
    older = states[:-STEPS_REMEMBERED]
    ledger, _ = replay(recipe, [state.note for state in older])
    if older:
        yield prompt.question("So far.")
        yield prompt.answer(f"{ledger.summary()}\n{CAPTION_MARK}The food so far.".lstrip())
    for index in range(len(older), len(states)):
        yield _question(recipe, index, ledger, mentions)
        yield prompt.answer(states[index].note)
        ledger.record("", states[index].note)


def _question(recipe: Recipe, index: int, ledger: Ledger, mentions: bool) -> str:
    return prompt.question(recipe.steps[index], find_mentions(recipe, index, ledger) if mentions else None)


def _write_note(transcript: Transcript, recipe: Recipe, index: int, ledger: Ledger) -> str:
    """Lines of changes and then a caption. A model that repeats a line, or cannot finish one, must caption next."""
    lines: list[str] = []
    caption_only, before = False, ledger.copy()
    for attempt in range(MAX_CHANGE_LINES + 1):
        grammar = Grammar(recipe, index, ledger, caption_only or attempt == MAX_CHANGE_LINES)
        line = transcript.write_line(grammar.can_become, MAX_LINE_TOKENS)
        if line and line.startswith(CAPTION_MARK):
            return "".join([*lines, line.rstrip()])
        if line is None or line in lines:
            caption_only = True
        else:
            lines.append(line)
            ledger.record("", line)
    return str(captioned(before, read_note("".join(lines)).changes))
