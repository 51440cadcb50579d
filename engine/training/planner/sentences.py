"""Training with no videos: sentence embeddings stand in for frames, and real captioned frames close the gap."""

from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.data.embeddings import embed_texts
from engine.data.planning.pairs import STRANGERS, Pairs
from engine.data.planning.windows import Segments
from engine.files import read_text
from engine.planning.model import PlanningModel
from engine.planning.network import AFTER, BEFORE, DESCRIPTION
from engine.planning.stages import StageMap
from engine.training.clusters import ridge
from engine.training.planner.calibration import (
    fit_familiarity,
    fit_step_weights,
    fit_task_weights,
    plan_loss,
    task_loss,
    task_sources,
)
from engine.training.planner.objective import Cases

# Frames show a step under way more often than its very boundary, so its description counts as much as its states.
DESCRIPTION_SHARE = 0.5
# How much of a sentence's liking for every picture is taken away, within its task.
CENTRING = 0.5
STAGE_RIDGE = 1.0


class SentenceSource:
    def __init__(self, pairs: Pairs, embeddings: Tensor, training: Segments, validation: Segments) -> None:
        self._pairs, self._embeddings = pairs, embeddings
        self._training, self._validation = training, validation
        # Frames of dishes in the vocabulary are kept for calibration.
        spare = ~pairs.tasks.any(1)
        self.examples, captions = pairs.frames[spare], pairs.captions[spare]
        frames, texts = self.examples - self.examples.mean(0), captions - captions.mean(0)
        self._scale = (frames * texts).sum() / texts.square().sum()
        self._offset = self.examples.mean(0) - self._scale * captions.mean(0)
        self._unexplained = frames - self._scale * texts

    def orders(self) -> list[list[int]]:
        """Each video's steps once, where each comes on average. Videos flip many pancakes; a plan needs one."""
        orders = []
        for sequence in self._training.sequences():
            places = {step: fmean(at for at, other in enumerate(sequence) if other == step) for step in sequence}
            orders.append(sorted(places, key=places.__getitem__))
        return orders

    def observe(self, windows: Tensor) -> Tensor:
        return self._imagine(self._training.steps[windows[:, [0, -1]]])

    def observe_validation(self, windows: Tensor) -> Tensor:
        return self._imagine(self._validation.steps[windows[:, [0, -1]]])

    def _imagine(self, ends: Tensor) -> Tensor:
        """Picture embeddings for [B, 2] steps: a blend of their sentences, plus what captions leave unexplained."""
        sentences = self._embeddings[ends]  # [B, 2, 2K + 1, D]
        states = torch.stack([sentences[:, 0, BEFORE], sentences[:, 1, AFTER]], dim=1)
        candidates = torch.cat([states, sentences[:, :, DESCRIPTION]], dim=2)
        blend = normalize((torch.rand(*candidates.shape[:3], 1).square() * candidates).sum(2), dim=-1)
        noise = self._unexplained[torch.randint(len(self._unexplained), (2, *ends.shape))].sum(0) / 2**0.5
        return normalize(self._offset + self._scale * blend + noise, dim=-1)

    def fit_probe(self, model: PlanningModel) -> None:
        probe, embeddings = model.probe, self._embeddings
        states = torch.stack([embeddings[:, BEFORE].mean(1), embeddings[:, AFTER].mean(1)])
        probe.steps = normalize(states.lerp(embeddings[:, DESCRIPTION].mean(1), DESCRIPTION_SHARE), dim=-1)
        liking = probe.steps @ self.examples.mean(0)
        for span in model.vocabulary.spans:
            probe.step_bias[:, span] = CENTRING * (liking[:, span].mean(1, keepdim=True) - liking[:, span])
        probe.titles = embed_texts(self._pairs.encoder, [task.name for task in model.vocabulary.tasks])
        probe.text_offset, probe.text_scale = self._offset, self._scale

    def calibrate(self, model: PlanningModel, held_out: list[Cases]) -> dict[str, float]:
        pairs = self._pairs
        shown = pairs.steps.any(1)
        reading, true = model.read(pairs.frames[shown, None].expand(-1, 2, -1)), pairs.steps[shown, None]
        rivals = pairs.tasks[shown][:, model.vocabulary.task_of][:, None]

        def step_chances() -> Tensor:
            return model.end_scores(reading).masked_fill(~rivals, -torch.inf).log_softmax(-1)

        def step_loss() -> Tensor:
            return -step_chances().masked_fill(~true, -torch.inf).logsumexp(-1).mean(1).sum()

        fit_step_weights(model, step_loss, probe=50, alignment=0.1)
        # The decoder has read only imagined pictures, so it is left to the steps that no picture shows.
        fit_step_weights(model, plan_loss(model, held_out), decoder_middle=0.3)

        known = pairs.tasks.any(1).nonzero()[:, 0]
        ends = torch.combinations(known, with_replacement=True)
        ends = ends[pairs.videos[ends[:, 0]] == pairs.videos[ends[:, 1]]]
        features, accepted = pairs.frames[ends], pairs.tasks[ends[:, 0]]
        sources = task_sources(model, features, model.config.horizons)
        fit_task_weights(model, task_loss(model, sources, accepted), steps=0.5, title=40, task_head=0.1)
        strangers = embed_texts(pairs.encoder, read_text(STRANGERS).splitlines())
        model.familiarity = fit_familiarity(torch.zeros_like(self._offset), model.probe.titles, strangers, features)
        model.stages = fit_stages(pairs.frames, pairs.captions, pairs.videos)

        def accuracy(scores: Tensor, right: Tensor) -> float:
            return 100 * float(right.expand_as(scores).gather(-1, scores.argmax(-1, keepdim=True)).float().mean())

        return {
            "calibration_frames": len(known),
            "calibration_task_accuracy": accuracy(model.task_logits(sources), accepted),
            "calibration_task_accuracy_of_encoder": accuracy(features.mean(1) @ model.probe.titles.T, accepted),
            "calibration_step_accuracy": accuracy(step_chances(), true),
        }


def fit_stages(frames: Tensor, captions: Tensor, videos: Tensor) -> StageMap:
    """Only pictured steps take part, so it learns nothing of which steps tend to be asked about."""
    video_mean = normalize((videos[:, None] == videos).float(), p=1, dim=1)
    mapping = ridge(frames - video_mean @ frames, captions - video_mean @ captions, STAGE_RIDGE)
    return StageMap(frames.mean(0), captions.mean(0), mapping)
