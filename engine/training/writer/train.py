"""Train the language-model writer: a LoRA adapter that makes a small language model write each step's note."""

import hashlib
import random
import re
from dataclasses import replace

import torch
from torch import Tensor

from engine import checkpoint
from engine.backbones.tokenizer import PieceTokenizer
from engine.data.recipes.people import UNKNOWN, read_training_labels
from engine.data.recipes.records import LabelledRecipe, own_recipes, read_labelled
from engine.recipes.states.ledger import Ledger
from engine.recipes.states.notation import CAPTION_MARK, read_note
from engine.recipes.states.words import stems
from engine.recipes.writers import ADAPTER_KIND, prompt
from engine.recipes.writers.mentions import find_mentions
from engine.training.language import adapted_model, save_adapter, weighted_loss
from engine.training.loop import Objective, Schedule, fit
from engine.training.run import Run
from engine.training.writer.card import writer_card
from engine.training.writer.options import WriterOptions

MAX_TOKENS = 2048
# A wrong place is carried into every later step, while a caption can be worded in many ways.
_WEIGHTS = (
    (re.compile(r"^[^:\n]+:", re.MULTILINE), 3.0),
    (re.compile(rf"(?<={CAPTION_MARK[0]}).*"), 0.5),
    (re.compile(rf"{re.escape(UNKNOWN)}:?"), 0.0),
)


class NoteObjective(Objective[LabelledRecipe]):
    """Next-token loss on the notes of a whole recipe, read as one sequence."""

    def __init__(self, options: WriterOptions, recipes: list[LabelledRecipe]) -> None:
        super().__init__()
        self.network, tokenizer, self.model_name = adapted_model(
            options.model, options.rank, options.start, options.top_layers
        )
        self.tokenizer = PieceTokenizer(tokenizer)
        self.examples = [recipe for recipe in recipes if recipe.split == "train"]
        self.held_out = [recipe for recipe in recipes if recipe.split == "val"]
        if not self.held_out:
            self.examples, self.held_out = self.examples[:-20], self.examples[-20:]
        contents = hashlib.sha256(repr(self.examples).encode()).hexdigest()
        self.settings = f"{self.model_name} {options.rank} {options.start} {options.top_layers} {contents}"

    def forward(self, batch: list[LabelledRecipe]) -> Tensor:
        return weighted_loss(self.network, [self._weighted_tokens(example)[:MAX_TOKENS] for example in batch])

    def validate(self) -> float:
        return float(self.forward(self.held_out))

    def batches(self, size: int, shuffler: random.Random) -> list[list[LabelledRecipe]]:
        return [[_as_pasted(example, shuffler) for example in batch] for batch in super().batches(size, shuffler)]

    def _weighted_tokens(self, example: LabelledRecipe) -> list[tuple[int, float]]:
        def given(text: str) -> list[tuple[int, float]]:
            return [(token, 0.0) for token in self.tokenizer.encode(text)]

        recipe, ledger = example.recipe, Ledger()
        tokens = [(token, 0.0) for token in self.tokenizer.opening] + given(prompt.header(recipe))
        for index, (step, note) in enumerate(zip(recipe.steps, example.notes, strict=True)):
            tokens += given(prompt.question(step, find_mentions(recipe, index, ledger)))
            answer = self.tokenizer.encode_with_spans(prompt.answer(note))
            weights = _character_weights(prompt.answer(note))
            tokens += [(token, min(weights[span], default=1.0)) for token, span in answer]
            ledger.record(step, note)
        return tokens


def _character_weights(note: str) -> list[float]:
    weights = [1.0] * len(note)
    for pattern, weight in _WEIGHTS:
        for match in pattern.finditer(note):
            weights[match.start() : match.end()] = [weight] * len(match[0])
    return weights


def _as_pasted(example: LabelledRecipe, shuffler: random.Random) -> LabelledRecipe:
    """People paste recipes with no title, and some with no ingredient list."""
    recipe = example.recipe
    if shuffler.random() < 0.15:
        recipe = replace(recipe, title=None)
    if shuffler.random() < 0.25 and _steps_name_everything(example):
        recipe = replace(recipe, ingredients=[])
    return replace(example, recipe=recipe)


def _steps_name_everything(example: LabelledRecipe) -> bool:
    changes = [change for note in example.notes for change in read_note(note).changes]
    known = set(stems(" ".join([*example.recipe.steps, *(change.mixture or "" for change in changes)])))
    sources = [source.name for change in changes for source in change.sources]
    return set(stems(" ".join(sources))) <= known


def train_writer(options: WriterOptions, run: Run) -> None:
    people = read_training_labels(options.people) if options.people else []
    people = random.Random(run.seed).sample(people, min(max(options.people_recipes, 0), len(people)))
    recipes = people + read_labelled(options.data) + own_recipes()
    torch.manual_seed(run.seed)
    objective = NoteObjective(options, recipes)
    schedule = Schedule(
        options.epochs,
        options.batch_size,
        options.learning_rate,
        warmup_steps=15,
        max_gradient_norm=1.0,
        validations_per_epoch=2,
        patience=3,
        micro_batch_size=1,
    )
    if not fit(objective, schedule, run):
        return
    with torch.no_grad():
        metrics = {
            "training_recipes": len(objective.examples),
            "training_steps": sum(len(example.notes) for example in objective.examples),
            "recipes_labelled_by_people": len(people),
            "validation_recipes": len(objective.held_out),
            "validation_loss": round(objective.validate(), 4),
        }
    earlier = checkpoint.read_config(options.start, ADAPTER_KIND) if options.start else {}
    commands = [*earlier.get("earlier_commands", []), earlier["command"]] if earlier else []
    config = {"model": objective.model_name, "mentions": True, "command": run.command, "earlier_commands": commands}
    with checkpoint.saving(run.folder, ADAPTER_KIND, config, metrics, writer_card(config, metrics)) as staging:
        save_adapter(objective.network, objective.model_name, staging)
    run.finish()
