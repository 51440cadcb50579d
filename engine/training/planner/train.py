"""Train a planner: the paper's preset, or our default, on real features or on sentences alone."""

import hashlib
import math
import shlex
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from engine import checkpoint
from engine.backbones.encoder import SIGLIP, load_encoder
from engine.data.embeddings import embed_texts
from engine.data.planning.folder import PlannerData
from engine.data.planning.pairs import read_pairs
from engine.data.planning.seen import fingerprints
from engine.data.planning.state_sentences import vocabulary_for
from engine.data.planning.windows import Segments
from engine.errors import InputError
from engine.evaluation.plans.metrics import window_scores
from engine.evaluation.plans.windows import commonest_plan, predict
from engine.planning.config import Architecture, PlannerConfig
from engine.planning.model import KIND, PlanningModel, TaskWeights
from engine.planning.vocabulary import Vocabulary
from engine.training.loop import Schedule, fit
from engine.training.planner.card import planner_card
from engine.training.planner.features import FeatureSource
from engine.training.planner.from_shipped import ShippedSource
from engine.training.planner.objective import Cases, PlanObjective, validation_cases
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
SCORED_WINDOWS = 300
# The shipped tasks give over 30,000 windows, so that a short run is enough.
WITHOUT_DATA = {"epochs": 2, "batch_size": 128}

type Source = FeatureSource | SentenceSource | ShippedSource


def train_planner(options: PlannerOptions, run: Run) -> None:
    paper = options.preset == "paper"
    torch.manual_seed(run.seed)
    source, vocabulary, config = (
        _shipped_material(options, run) if options.data is None else _material(options, options.data, run)
    )
    training, validation, embeddings, horizons = source.training, source.validation, source.embeddings, config.horizons
    torch.manual_seed(run.seed)
    model = PlanningModel(config, vocabulary)
    model.network.embeddings = embeddings.half().float()  # As they are stored.
    model.prior.fit(source.orders(), smooth=not paper if options.smoothing is None else options.smoothing)
    if config.architecture.standardise:
        model.network.standard_features.fit(source.examples)
        model.network.standard_sentences.fit(embeddings)

    held_out = validation_cases(validation, source.observe_validation, horizons[:VALIDATED_HORIZONS])
    objective = PlanObjective(model, training, source.observe, held_out, options.alignment)
    if config.trained_on == "sentences":
        objective.balance(IMAGINED_WINDOWS)
    contents = repr((training.videos, vocabulary.tasks, float(source.examples.sum())))
    objective.settings = (
        f"{replace(config, command='')} {options.alignment} {hashlib.sha256(contents.encode()).hexdigest()}"
    )
    schedule = SCHEDULES[options.preset].with_overrides(**({} if options.data else WITHOUT_DATA))
    schedule = schedule.with_overrides(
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
    metrics["scores"] = scores = _scores(
        model.eval(), training, [c for c in held_out[:3] if len(training.windows(c.steps.shape[1]))][-1]
    )
    model.save(run.folder, metrics, planner_card(model, len(training.videos), from_shipped=options.data is None))
    run.finish()
    for score in scores:
        print("{measure}: {value}% ({baseline_name}: {baseline}%), on {data}".format_map(score))
    print(f"To open it in the app: {shlex.join(['python', 'app.py', '--planner', str(run.folder)])}")


def _material(options: PlannerOptions, folder: Path, run: Run) -> tuple[Source, Vocabulary, PlannerConfig]:
    data, paper = PlannerData.open(folder), options.preset == "paper"
    if paper and not data.has_features:
        raise InputError(f"The paper preset needs video features, and {folder} has no features folder.")
    vocabulary = vocabulary_for(data)
    training, validation = (
        Segments.of([video for video in data.videos if video.split == split], vocabulary) for split in ("train", "val")
    )
    horizons = _horizons(options, training, validation)
    text_encoder = options.text_encoder or (SIGLIP if data.has_features else data.encoder or SIGLIP)
    source: Source
    if data.has_features:
        embeddings = _embed(vocabulary, text_encoder, paper)
        source = FeatureSource(data, embeddings, training, validation, options.jitter and not paper)
    else:
        pairs = read_pairs(data, vocabulary, load_encoder(text_encoder), "fitting")
        source = SentenceSource(pairs, _embed(vocabulary, text_encoder, paper), training, validation)
    config = PlannerConfig(
        architecture=_architecture(options),
        feature_width=source.examples.shape[-1],
        text_width=source.embeddings.shape[-1],
        encoder=data.encoder if data.has_features else text_encoder,
        text_encoder=text_encoder,
        window=data.window,
        horizons=horizons,
        decoding="paper" if paper else "structured",
        trained_on="features" if data.has_features else "sentences",
        seed=run.seed,
        command=run.command,
        precision=data.precision,
        seen_videos=fingerprints(training.videos + validation.videos) if data.has_features else [],
    )
    return source, vocabulary, config


def _shipped_material(options: PlannerOptions, run: Run) -> tuple[Source, Vocabulary, PlannerConfig]:
    shipped = PlanningModel.load(checkpoint.shipped(KIND))
    source = ShippedSource(shipped)
    horizons = _horizons(options, source.training, source.validation)
    config = replace(
        shipped.config, architecture=_architecture(options), horizons=horizons, seed=run.seed, command=run.command
    )
    return source, shipped.vocabulary, config


def _scores(model: PlanningModel, training: Segments, cases: Cases) -> list[dict[str, object]]:
    """On the validation windows of one length, against the commonest plan of the training videos."""
    stride, horizon = math.ceil(len(cases.steps) / SCORED_WINDOWS), cases.steps.shape[1]
    true = cases.steps[::stride].numpy()
    ours = window_scores(predict(model, cases.features[::stride], horizon).numpy(), true)
    blind = window_scores(commonest_plan(training.steps[training.windows(horizon)], len(true)).numpy(), true)
    imagined = ", with pictures imagined from sentences" if model.config.trained_on == "sentences" else ""
    return [
        {
            "measure": f"{name}, in plans of {horizon}",
            "value": round(float(ours[key].mean()), 1),
            "unit": "%",
            "baseline": round(float(blind[key].mean()), 1),
            "baseline_name": "Commonest plan",
            "data": f"{len(true)} validation windows{imagined}",
        }
        for key, name in (("sr", "Every step right"), ("macc", "Steps right"))
    ]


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
