"""Train the state writer: a LoRA adapter that makes a small language model write each step's note."""

import hashlib
import random
from dataclasses import replace

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine import checkpoint
from engine.backbones.language import load_causal_model
from engine.data.recipes import LabelledRecipe, own_recipes, read_labelled
from engine.recipes import prompt
from engine.recipes.notation import FRESH, read_note
from engine.recipes.words import stems
from engine.recipes.writer import ADAPTER, KIND
from engine.training.cards import illustrator_card
from engine.training.loop import Objective, Schedule, fit
from engine.training.options import IllustratorOptions
from engine.training.run import Run

MAX_TOKENS = 2048


class NoteObjective(Objective[LabelledRecipe]):
    """Next-token loss on the notes of a whole recipe, read as one sequence."""

    def __init__(self, options: IllustratorOptions, recipes: list[LabelledRecipe]) -> None:
        super().__init__()
        base, self.tokenizer = load_causal_model(options.model)
        lora = LoraConfig(r=options.rank, lora_alpha=options.rank, target_modules="all-linear", task_type="CAUSAL_LM")
        self.network = get_peft_model(base, lora)
        self.examples = [recipe for recipe in recipes if recipe.split == "train"]
        self.held_out = [recipe for recipe in recipes if recipe.split == "val"]
        if not self.held_out:
            self.examples, self.held_out = self.examples[:-20], self.examples[-20:]
        self.settings = f"{options.model} {options.rank} {hashlib.sha256(repr(self.examples).encode()).hexdigest()}"

    def forward(self, batch: list[LabelledRecipe]) -> Tensor:
        return torch.cat([self._token_losses(example) for example in batch]).mean()

    def validate(self) -> float:
        return float(self.forward(self.held_out))

    def batches(self, size: int, shuffler: random.Random) -> list[list[LabelledRecipe]]:
        return [[_as_pasted(example, shuffler) for example in batch] for batch in super().batches(size, shuffler)]

    def _token_losses(self, example: LabelledRecipe) -> Tensor:
        pieces = [(prompt.header(example.recipe), False)]
        for step, note in zip(example.recipe.steps, example.notes, strict=True):
            pieces += [(prompt.question(step), False), (prompt.answer(note), True)]
        marked = [
            (token, is_note)
            for text, is_note in pieces
            for token in self.tokenizer.encode(text, add_special_tokens=False)
        ]
        tokens, in_note = torch.tensor(marked[:MAX_TOKENS], device=self.network.device).T
        asked = in_note[1:].nonzero()[:, 0]
        logits = self.network(input_ids=tokens[None], logits_to_keep=asked, use_cache=False).logits[0]
        return cross_entropy(logits.float(), tokens[asked + 1], reduction="none")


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
    sources = [source.removeprefix(FRESH) for change in changes for source in change.sources if source[0] != "["]
    return set(stems(" ".join(sources))) <= known


def train_illustrator(options: IllustratorOptions, run: Run) -> None:
    recipes = read_labelled(options.data) + own_recipes()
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
    )
    if not fit(objective, schedule, run):
        return
    with torch.no_grad():
        metrics = {
            "training_recipes": len(objective.examples),
            "training_steps": sum(len(example.notes) for example in objective.examples),
            "validation_recipes": len(objective.held_out),
            "validation_loss": round(objective.validate(), 4),
        }
    config = {"model": options.model, "command": run.command}
    with checkpoint.saving(run.folder, KIND, config, metrics, illustrator_card(config, metrics)) as staging:
        objective.network.peft_config["default"].base_model_name_or_path = options.model
        objective.network.half().save_pretrained(staging / ADAPTER, save_embedding_layers=False)
        (staging / ADAPTER / checkpoint.MODEL_CARD).unlink(missing_ok=True)
    run.finish()
