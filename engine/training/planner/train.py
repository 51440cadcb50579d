"""Train a planner: the paper's preset, or our default, on real features or on sentences alone."""

import hashlib
from dataclasses import replace

import torch
from torch import Tensor

from engine.backbones.encoder import SIGLIP, load_encoder
from engine.data.embeddings import embed_texts
from engine.data.planning.folder import PlannerData
from engine.data.planning.pairs import read_pairs
from engine.data.planning.state_sentences import vocabulary_for
from engine.data.planning.windows import Segments
from engine.errors import InputError
from engine.planning.config import Architecture, PlannerConfig
from engine.planning.model import PlanningModel, TaskWeights
from engine.planning.vocabulary import Vocabulary
from engine.training.loop import Schedule, fit
from engine.training.planner.card import planner_card
from engine.training.planner.features import FeatureSource
from engine.training.planner.objective import PlanObjective, validation_cases
from engine.training.planner.options import PlannerOptions
from engine.training.planner.sentences import SentenceSource
from engine.training.run import Run

ARCHITECTURES = {
    "paper": Architecture(),
    "default": Architecture(
        heads=4, projection_width=256, dropout=0.1, sentence_dropout=0.0, task_memory=True, standardise=True
    ),
}
SCHEDULES = {
    "paper": Schedule(epochs=500, batch_size=256, learning_rate=3e-3, step_decay=(40, 0.65)),
    "default": Schedule(
        epochs=12,
        batch_size=64,
        learning_rate=1.5e-3,
        weight_decay=0.1,
        warmup_steps=20,
        max_gradient_norm=1.0,
        averaging=0.99,
        validations_per_epoch=2,
        patience=6,
    ),
}
PAPER_HORIZON, LONGEST_HORIZON = 3, 8
# Longer validation windows add time and little else.
VALIDATED_HORIZONS = 4
# For each task and horizon. How often a task was filmed says nothing of how often it will be asked about.
IMAGINED_WINDOWS = 40


def train_planner(options: PlannerOptions, run: Run) -> None:
    data, paper = PlannerData.open(options.data), options.preset == "paper"
    if paper and not data.has_features:
        raise InputError(f"The paper preset needs video features, and {options.data} has no features folder.")
    vocabulary = vocabulary_for(data)
    training, validation = (
        Segments.of([video for video in data.videos if video.split == split], vocabulary) for split in ("train", "val")
    )
    horizons = _horizons(options, training, validation)
    text_encoder = options.text_encoder or (SIGLIP if data.has_features else data.encoder or SIGLIP)
    torch.manual_seed(run.seed)
    source: FeatureSource | SentenceSource
    if data.has_features:
        source = FeatureSource(data, training, validation, options.jitter and not paper)
        embeddings = _embed(vocabulary, text_encoder, paper)
    else:
        pairs = read_pairs(data, vocabulary, load_encoder(text_encoder))
        embeddings = _embed(vocabulary, text_encoder, paper)
        source = SentenceSource(pairs, embeddings, training, validation)
    config = PlannerConfig(
        _architecture(options),
        source.examples.shape[-1],
        embeddings.shape[-1],
        data.encoder if data.has_features else text_encoder,
        text_encoder,
        data.window,
        horizons,
        "paper" if paper else "structured",
        "features" if data.has_features else "sentences",
        run.seed,
        run.command,
    )
    torch.manual_seed(run.seed)
    model = PlanningModel(config, vocabulary)
    model.network.embeddings = embeddings.half().float()  # As they are stored.
    model.prior.fit(source.orders(), smooth=not paper if options.smoothing is None else options.smoothing)
    if config.architecture.standardise:
        model.network.standard_features.fit(source.examples)
        model.network.standard_sentences.fit(embeddings)

    held_out = validation_cases(validation, source.observe_validation, horizons[:VALIDATED_HORIZONS])
    objective = PlanObjective(model, training, source.observe, held_out, options.alignment)
    if not data.has_features:
        objective.balance(IMAGINED_WINDOWS)
    contents = repr((training.videos, vocabulary.tasks, float(source.examples.sum())))
    objective.settings = (
        f"{replace(config, command='')} {options.alignment} {hashlib.sha256(contents.encode()).hexdigest()}"
    )
    schedule = SCHEDULES[options.preset].with_overrides(
        epochs=options.epochs, learning_rate=options.learning_rate, batch_size=options.batch_size
    )
    if not fit(objective, schedule, run):
        return

    model.cpu().requires_grad_(False)
    metrics: dict[str, object] = {"training_videos": len(training.videos), "training_windows": len(objective.examples)}
    if not paper:
        source.fit_probe(model)
        metrics |= {name: round(figure, 2) for name, figure in source.calibrate(model, held_out).items()}
        weights = model.weights._asdict() | TaskWeights(*model.task_weights)._asdict()
        metrics["weights"] = {name: round(float(weight), 3) for name, weight in weights.items()}
    model.save(run.folder, metrics, planner_card(config, vocabulary, metrics))
    run.finish()


def _architecture(options: PlannerOptions) -> Architecture:
    return replace(
        ARCHITECTURES[options.preset],
        memory=options.memory,
        mid_states=options.mid_states,
        decoders=options.decoders,
        task_in_states=options.task_in_states and not options.probabilistic,
        probabilistic=options.probabilistic,
    )


def _horizons(options: PlannerOptions, training: Segments, validation: Segments) -> list[int]:
    if options.preset == "paper":
        horizons = [options.horizon or PAPER_HORIZON]
    else:
        horizons = list(range(1, (options.horizon or LONGEST_HORIZON) + 1))
    for split, segments in (("training", training), ("validation", validation)):
        if not len(segments.windows(horizons[0])):
            raise InputError(f"{options.data} has no {split} video with {horizons[0]} or more steps. Add videos.")
    return horizons


def _embed(vocabulary: Vocabulary, text_encoder: str, paper: bool) -> Tensor:
    """[C, 2K + 1, D]. The paper's code marks each sentence with its side."""
    before, after = ("before ", "after ") if paper else ("", "")
    texts = [
        text
        for step in vocabulary.steps
        for text in (*(before + text for text in step.before), *(after + text for text in step.after), step.description)
    ]
    return embed_texts(load_encoder(text_encoder), texts).unflatten(0, (len(vocabulary.steps), -1))
