"""Everything that a planner checkpoint holds, and how its parts add up to the score of a plan."""

import os
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from engine import checkpoint
from engine.planning.config import Architecture, PlannerConfig
from engine.planning.cookbook import TEXTS, Cookbook
from engine.planning.decoding import IMPOSSIBLE, advance
from engine.planning.familiarity import Familiarity
from engine.planning.gap import ModalityGap
from engine.planning.network import Decoded, Encoded, SchemaNetwork
from engine.planning.prior import StepPrior
from engine.planning.stages import StageMap
from engine.planning.vocabulary import Vocabulary, read_sentences, write_sentences
from engine.tensor_file import TensorFile

KIND = "planner"
WEIGHTS, VOCABULARY = "model.safetensors", "vocabulary.json"


class StepWeights(NamedTuple):
    """The weight of each source of evidence for a step, fitted on validation data."""

    probe: Tensor
    alignment: Tensor
    decoder_ends: Tensor
    decoder_middle: Tensor


class TaskWeights(NamedTuple):
    """The same for a task."""

    steps: Tensor
    title: Tensor
    task_head: Tensor


class LinearProbe(nn.Module):
    """A linear classifier of the frozen features, whose scores are added to the network's.

    It is the frozen encoder's own similarity to the sentences or, given real features, a linear discriminant.
    """

    steps: Tensor  # [2, C, feature width]: the start against each step's beginning, the goal against its end
    step_bias: Tensor  # [2, C]
    titles: Tensor  # [tasks, feature width]
    task_bias: Tensor  # [tasks]
    text_offset: Tensor
    text_scale: Tensor
    """Offset + scale * a sentence's embedding resembles its picture's. The scale is zero if that was not fitted."""

    def __init__(self, width: int, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.register_buffer("steps", torch.zeros(2, len(vocabulary.steps), width))
        self.register_buffer("step_bias", torch.zeros(2, len(vocabulary.steps)))
        self.register_buffer("titles", torch.zeros(len(vocabulary.tasks), width))
        self.register_buffer("task_bias", torch.zeros(len(vocabulary.tasks)))
        self.register_buffer("text_offset", torch.zeros(width))
        self.register_buffer("text_scale", torch.zeros(()))

    def forward(self, features: Tensor) -> Tensor:
        scores = torch.einsum("bsd,scd->bsc", features, self.steps) + self.step_bias
        return scores - scores.amax(-1, keepdim=True)


@dataclass(frozen=True)
class Evidence:
    """What the model makes of a batch of start and goal features, before any decoding."""

    encoded: Encoded
    matches: Tensor  # [B, 2, C]
    titles: Tensor  # [B, tasks]


class PlanningModel(nn.Module):
    step_weights: Tensor
    task_weights: Tensor

    def __init__(self, config: PlannerConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config, self.vocabulary = config, vocabulary
        self.network = SchemaNetwork(config, vocabulary)
        self.probe = LinearProbe(config.feature_width, vocabulary)
        self.prior = StepPrior(vocabulary)
        self.register_buffer("step_weights", torch.zeros(len(StepWeights._fields)))
        self.register_buffer("task_weights", torch.zeros(len(TaskWeights._fields)))
        self.familiarity: Familiarity | None = None
        self.stages: StageMap | None = None
        self.gap: ModalityGap | None = None
        self.cookbook: Cookbook | None = None

    @property
    def weights(self) -> StepWeights:
        return StepWeights(*self.step_weights)

    @cached_property
    def projected_sentences(self) -> Tensor:
        """For a model that has finished training."""
        return self.network.project_sentences()

    def read(self, features: Tensor, sentences: Tensor | None = None) -> Evidence:
        encoded = self.network.encode(features, sentences)
        return Evidence(encoded, self.probe(features), features.mean(1) @ self.probe.titles.T)

    def end_scores(self, evidence: Evidence) -> Tensor:
        """[B, 2, C]: how well the start fits each step as the first, and the goal each step as the last."""
        scores = (
            self.weights.probe * evidence.matches + self.weights.alignment * evidence.encoded.alignment.log_softmax(-1)
        )
        # An observation far from all the training data must not push a step into the impossible.
        return scores.clamp_min(-300)

    def horizon_scores(self, ends: Tensor, horizons: list[int], barred: Tensor | None = None) -> Tensor:
        """[B, tasks, horizons]: the log likelihood of each, under a prior that sums to one within a task.

        ``barred`` [C] adds to every use of a step.
        """
        slots, prior = self.network.slots, self.prior
        extra = 0 if barred is None else slots(barred)
        seen, unseen = prior.first + slots(ends[:, 0]) + extra, prior.first
        last = slots(ends[:, 1])
        totals, norms, moves = [], [], prior.transitions.double().exp()
        for horizon in range(1, max(horizons) + 1):
            if horizon in horizons:
                too_long = (prior.longest < horizon) & (horizon > min(horizons))
                totals.append((seen + last).logsumexp(-1) + IMPOSSIBLE * too_long)
                norms.append(unseen.logsumexp(-1) + IMPOSSIBLE * too_long)
            seen, unseen = advance(seen, moves) + extra, advance(unseen, moves)
        # People ask for plans between distant states, while most windows of a video are short.
        preference = torch.tensor(horizons).log()
        return torch.stack(totals, -1) + preference - (torch.stack(norms, -1) + preference).logsumexp(-1, keepdim=True)

    def task_sources(self, evidence: Evidence, horizon_scores: Tensor) -> Tensor:
        """[B, tasks, sources], in the order of ``TaskWeights``."""
        return torch.stack([horizon_scores.logsumexp(-1), evidence.titles, evidence.encoded.task_logits], dim=-1)

    def task_logits(self, sources: Tensor) -> Tensor:
        return sources @ self.task_weights + self.probe.task_bias

    def emissions(self, ends: Tensor, decoded: Decoded, task: Tensor) -> Tensor:
        """[B, T, N]: the score of each of the task's steps at each position, with the prior of the first."""
        steps, filled = self.network.slots.steps[task][:, None], self.network.slots.filled[task][:, None]
        horizon = decoded.step_logits.shape[1]
        logits = decoded.step_logits.gather(-1, steps.expand(-1, horizon, -1)).masked_fill(~filled, IMPOSSIBLE)
        first, last = ends.gather(-1, steps.expand(-1, 2, -1)).split(1, dim=1)
        is_first, is_last = torch.eye(horizon)[[0, -1], :, None]
        weight = torch.where(is_first + is_last > 0, self.weights.decoder_ends, self.weights.decoder_middle)
        scores = weight * logits.log_softmax(-1) + is_first * (first + self.prior.first[task][:, None]) + is_last * last
        return scores.masked_fill(~filled, IMPOSSIBLE)

    def save(self, folder: Path, metrics: dict[str, Any], card: str) -> None:
        with checkpoint.saving(folder, KIND, asdict(self.config), metrics, card) as staging:
            tensors = {name: tensor.cpu().contiguous() for name, tensor in self.state_dict().items()}
            tensors["network.embeddings"] = tensors["network.embeddings"].half()
            save_file(tensors, staging / WEIGHTS)
            write_sentences(staging / VOCABULARY, self.vocabulary.tasks)
            for part in (self.familiarity, self.stages, self.gap, self.cookbook):
                if part:
                    part.save(staging)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        stored = checkpoint.read_config(folder, KIND)
        with checkpoint.opening(folder):
            settings = {key: value for key, value in stored.items() if key not in ("format", "kind")}
            config = PlannerConfig(Architecture(**settings.pop("architecture")), **settings)
            model = cls(config, Vocabulary(read_sentences(Path(folder) / VOCABULARY)))
            # Earlier checkpoints call the probe "matcher".
            tensors = {key.replace("matcher.", "probe."): row for key, row in load_file(Path(folder) / WEIGHTS).items()}
            threshold = tensors.pop("probe.familiar_above", None)
            model.load_state_dict(tensors)
            model.stages, model.gap = _optional(StageMap, Path(folder)), _optional(ModalityGap, Path(folder))
            model.cookbook = Cookbook.load(Path(folder)) if (Path(folder) / TEXTS).exists() else None
            if (Path(folder) / Familiarity.FILE).exists():
                model.familiarity = Familiarity.load(Path(folder))
            elif threshold is not None and config.trained_on == "sentences":  # It may be stored as this alone.
                sentences = model.network.embeddings.flatten(0, 1)
                model.familiarity = Familiarity(0 * sentences[0], sentences, sentences[:0], threshold)
        return model.eval().requires_grad_(False)


def _optional[Part: TensorFile](part: type[Part], folder: Path) -> Part | None:
    return part.load(folder) if (folder / part.FILE).exists() else None
