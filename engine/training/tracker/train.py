"""Train the tracker by teacher forcing: each decision is made in the kitchen that the labels lead to."""

import hashlib
import random
from dataclasses import asdict, replace
from itertools import batched

import torch
from huggingface_hub import save_torch_state_dict
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine import checkpoint
from engine.backbones.precision import cpu_autocast
from engine.data.recipes.actions import LabelledActions, own_labelled_actions, read_labelled_actions
from engine.errors import InputError
from engine.evaluation.states.actions import evaluate_actions
from engine.recipes.states.tracker import KIND
from engine.recipes.states.tracker.search import SearchConfig
from engine.recipes.states.tracker.writer import TOKENIZER, Tracker
from engine.training.loop import Objective, Schedule, fit
from engine.training.run import Run
from engine.training.tracker.bert import untrained_tracker
from engine.training.tracker.calibration import fit_cues
from engine.training.tracker.card import tracker_card
from engine.training.tracker.lessons import IGNORED, Lesson, lesson, together
from engine.training.tracker.options import TrackerOptions

# People paste recipes with no title, and some with no ingredient list. These are the shares of training that do too.
WITHOUT_TITLE, WITHOUT_LIST = 0.2, 0.1
MAX_FILE_SIZE = "48MB"
SHOWN = {"exact_foods": "Exactly the right foods in view", "vessel": "Right vessel", "mixture": "Right mixture"}

type Example = tuple[LabelledActions, str]
"""A recipe, and which of its parts is left out."""


class MoveObjective(Objective[Example]):
    def __init__(self, encoder: str, recipes: list[LabelledActions]) -> None:
        super().__init__()
        self.network, self.tokenizer = untrained_tracker(encoder)
        # Most words never come up in training, and stay comparable with the rest only if none of them moves.
        self.network.encoder.words.requires_grad_(False)
        self.examples = [(recipe, "") for recipe in recipes if recipe.split == "train"]
        self.held_out = [recipe for recipe in recipes if recipe.split == "val"]
        if not (self.examples and self.held_out):
            raise InputError("The tracker needs labelled recipes in both the train and the val split.")
        self.settings = f"{encoder} {hashlib.sha256(repr(self.examples).encode()).hexdigest()}"
        self._lessons: dict[tuple[int, str], Lesson] = {}

    def batches(self, size: int, shuffler: random.Random) -> list[list[Example]]:
        def left_out() -> str:
            weights = (WITHOUT_TITLE, WITHOUT_LIST, 1 - WITHOUT_TITLE - WITHOUT_LIST)
            return shuffler.choices(("title", "list", ""), weights)[0]

        return [[(recipe, left_out()) for recipe, _ in batch] for batch in super().batches(size, shuffler)]

    def forward(self, batch: list[Example]) -> Tensor:
        taught, targets, shares, tags = self._logits(batch)
        loss = cross_entropy(targets.float(), taught.targets, reduction="sum")
        loss = loss + cross_entropy(shares.float().flatten(0, 1), taught.shares.flatten(), reduction="sum")
        for logits, labels in zip(tags, taught.tags.unbind(1), strict=True):
            loss = loss + cross_entropy(logits.float(), labels, reduction="sum", label_smoothing=0.02)
        return loss / len(taught.targets)

    def validate(self) -> float:
        """Mistakes per decision: a wrong place or wrong foods count one each, and a wrong tag a third."""
        mistakes = []
        for batch in batched(((recipe, "") for recipe in self.held_out), 2, strict=False):
            taught, targets, shares, tags = self._logits(list(batch))
            wrong_foods = ((shares.argmax(-1) != taught.shares) & (taught.shares != IGNORED)).any(1)
            wrong_tags = (torch.stack([t.argmax(-1) for t in tags], 1) != taught.tags) & (taught.tags != IGNORED)
            mistakes.append((targets.argmax(-1) != taught.targets).float() + wrong_foods + wrong_tags.sum(1) / 3)
        return float(torch.cat(mistakes).mean())

    def _logits(self, batch: list[Example]) -> tuple[Lesson, Tensor, Tensor, list[Tensor]]:
        taught = together([self._lesson(*example) for example in batch], self.network.roles.weight.device)
        with cpu_autocast():
            rows, targets = self.network(self.network.read(taught.windows), taught.decisions)
            shares, tags = self.network.given(rows, taught.decisions, taught.targets)
        return taught, targets, shares, list(tags.values())

    def _lesson(self, example: LabelledActions, left_out: str) -> Lesson:
        if (key := (id(example), left_out)) not in self._lessons:
            recipe = replace(example.recipe, title=None) if left_out else example.recipe
            recipe = replace(recipe, ingredients=[]) if left_out == "list" else recipe
            self._lessons[key] = lesson(example, recipe, self.tokenizer, self.network.config)
        return self._lessons[key]


def train_tracker(options: TrackerOptions, run: Run) -> None:
    recipes = own_labelled_actions() + read_labelled_actions(options.data)
    torch.manual_seed(run.seed)
    objective = MoveObjective(options.encoder, recipes)
    # On a CPU, padding recipes to one length costs more than batching them saves.
    micro_batch_size = None if torch.accelerator.is_available() else 1
    schedule = Schedule(
        options.epochs,
        options.batch_size,
        options.learning_rate,
        warmup_steps=60,
        max_gradient_norm=1,
        micro_batch_size=micro_batch_size,
    )
    if not fit(objective, schedule, run):
        return
    save_tracker(objective, options, run)


def save_tracker(objective: MoveObjective, options: TrackerOptions, run: Run) -> None:
    network = objective.network.cpu()
    search = SearchConfig(cues=fit_cues(network, objective.tokenizer, objective.held_out))
    tracker = Tracker(str(run.folder), network, objective.tokenizer, search)
    validation = evaluate_actions(lambda recipe: list(tracker.write(recipe)), objective.held_out)
    data = f"{validation['steps']} steps of {validation['recipes']} validation recipes, model-labelled"
    scores = [{"measure": words, "value": validation[name], "unit": "%", "data": data} for name, words in SHOWN.items()]
    metrics = {"training_recipes": len(objective.examples), "validation": validation, "scores": scores}
    config = {"network": asdict(network.config), "search": asdict(search), "encoder": options.encoder}
    config["command"] = run.command
    with checkpoint.saving(
        run.folder, KIND, config, metrics, tracker_card(config, metrics, bool(options.data))
    ) as staging:
        weights = {name: weight.half() for name, weight in network.state_dict().items()}
        save_torch_state_dict(weights, staging, max_shard_size=MAX_FILE_SIZE)
        objective.tokenizer.save(str(staging / TOKENIZER), pretty=False)
    run.finish()
    print(*(f"{name:<24}{value}" for name, value in validation.items()), sep="\n")
    print(f"To use it: python -m engine.illustrate RECIPE --out DIR --writer {run.folder}")
