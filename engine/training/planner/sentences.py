"""Training with no videos: sentence embeddings stand in for frames, and real captioned frames close the gap."""

from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.data.embeddings import embed_texts
from engine.data.planning.pairs import Pairs
from engine.data.planning.windows import Segments
from engine.planning.gap import ModalityGap
from engine.planning.model import PlanningModel
from engine.planning.network import AFTER, BEFORE, DESCRIPTION
from engine.planning.stages import StageMap
from engine.training.clusters import ridge
from engine.training.planner.calibration import (
    fit_step_weights,
    fit_task_weights,
    plan_loss,
    task_loss,
    task_sources,
)
from engine.training.planner.cookbook import add_cookbook
from engine.training.planner.objective import Cases

# Frames show a step under way more often than its very boundary, so its description counts as much as its states.
DESCRIPTION_SHARE = 0.5
# How much of a sentence's similarity to the mean frame is subtracted, within its task. Chosen by step accuracy.
CENTRING = 0.5
STAGE_RIDGE = 1.0


class ImaginedSource:
    """Observations that are imagined from the steps' sentences."""

    def __init__(self, gap: ModalityGap, embeddings: Tensor, training: Segments, validation: Segments) -> None:
        self._gap, self.embeddings = gap, embeddings
        self.training, self.validation = training, validation
        self.examples = gap.imagine(embeddings[:, DESCRIPTION])

    def orders(self) -> list[list[int]]:
        """Each video's steps without repeats, sorted by their mean position, so that plans do not loop."""
        orders = []
        for sequence in self.training.sequences():
            places = {step: fmean(at for at, other in enumerate(sequence) if other == step) for step in sequence}
            orders.append(sorted(places, key=places.__getitem__))
        return orders

    def observe(self, windows: Tensor) -> Tensor:
        return self._imagine(self.training.steps[windows[:, [0, -1]]])

    def observe_validation(self, windows: Tensor) -> Tensor:
        return self._imagine(self.validation.steps[windows[:, [0, -1]]])

    def _imagine(self, ends: Tensor) -> Tensor:
        """Picture embeddings for [B, 2] steps, from a random blend of each one's sentences."""
        sentences = self.embeddings[ends]  # [B, 2, 2K + 1, D]
        states = torch.stack([sentences[:, 0, BEFORE], sentences[:, 1, AFTER]], dim=1)
        candidates = torch.cat([states, sentences[:, :, DESCRIPTION]], dim=2)
        return self._gap.imagine(normalize((torch.rand(*candidates.shape[:3], 1).square() * candidates).sum(2), dim=-1))


class SentenceSource(ImaginedSource):
    """Real frames with captions give the gap between sentences and pictures, and calibrate the result."""

    def __init__(self, pairs: Pairs, embeddings: Tensor, training: Segments, validation: Segments) -> None:
        spare = ~pairs.tasks.any(1)  # Frames of dishes in the vocabulary are kept for calibration.
        super().__init__(ModalityGap.fit(pairs.frames[spare], pairs.captions[spare]), embeddings, training, validation)
        self._pairs, self._mean_frame = pairs, pairs.frames[spare].mean(0)

    def fit_probe(self, model: PlanningModel) -> None:
        probe, embeddings = model.probe, self.embeddings
        states = torch.stack([embeddings[:, BEFORE].mean(1), embeddings[:, AFTER].mean(1)])
        probe.steps = normalize(states.lerp(embeddings[:, DESCRIPTION].mean(1), DESCRIPTION_SHARE), dim=-1)
        hubness = probe.steps @ self._mean_frame
        for span in model.vocabulary.spans:
            probe.step_bias[:, span] = CENTRING * (hubness[:, span].mean(1, keepdim=True) - hubness[:, span])
        probe.titles = embed_texts(self._pairs.encoder, [task.name for task in model.vocabulary.tasks])
        probe.text_offset, probe.text_scale = self._gap.offset, self._gap.scale
        model.gap = self._gap

    def calibrate(self, model: PlanningModel, held_out: list[Cases]) -> dict[str, float]:
        pairs = self._pairs
        shown = pairs.steps.any(1)
        evidence, true = model.read(pairs.frames[shown, None].expand(-1, 2, -1)), pairs.steps[shown, None]
        rivals = pairs.tasks[shown][:, model.vocabulary.task_of][:, None]

        def step_chances() -> Tensor:
            return model.end_scores(evidence).masked_fill(~rivals, -torch.inf).log_softmax(-1)

        def step_loss() -> Tensor:
            return -step_chances().masked_fill(~true, -torch.inf).logsumexp(-1).mean(1).sum()

        fit_step_weights(model, step_loss, probe=50, alignment=0.1)
        # The decoder has read only imagined pictures, so it is left to the steps that no picture shows.
        fit_step_weights(model, plan_loss(model, held_out), decoder_middle=0.3)

        ends = pairs.ends()
        ends = ends[pairs.tasks[ends[:, 0]].any(1)]
        features, accepted = pairs.frames[ends], pairs.tasks[ends[:, 0]]
        sources = task_sources(model, features, model.config.horizons)
        fit_task_weights(model, task_loss(model, sources, accepted), steps=0.5, title=40, task_head=0.1)
        model.stages = fit_stages(pairs)
        add_cookbook(model, pairs)

        def accuracy(scores: Tensor, right: Tensor) -> float:
            return 100 * float(right.expand_as(scores).gather(-1, scores.argmax(-1, keepdim=True)).float().mean())

        return {
            "calibration_frames": int(pairs.tasks.any(1).sum()),
            "calibration_task_accuracy": accuracy(model.task_logits(sources), accepted),
            "calibration_task_accuracy_of_encoder": accuracy(features.mean(1) @ model.probe.titles.T, accepted),
            "calibration_step_accuracy": accuracy(step_chances(), true),
        }


def fit_stages(pairs: Pairs) -> StageMap:
    """Ridge regressions on differences from each video's mean, which removes the dish and the kitchen."""
    video_mean = normalize((pairs.videos[:, None] == pairs.videos).float(), p=1, dim=1)
    places = torch.tensor([[frame.place / max(len(frame.all_steps) - 1, 1)] for frame in pairs.shown])
    frames, captions, places = (rows - video_mean @ rows for rows in (pairs.frames, pairs.captions, places))
    mapping, progress = ridge(frames, captions, STAGE_RIDGE), ridge(frames, places, STAGE_RIDGE)
    return StageMap(pairs.frames.mean(0), pairs.captions.mean(0), mapping, progress[:, 0])
