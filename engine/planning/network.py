"""The SCHEMA network (Niu et al., 2024, section 3.3), in the paper's order.

B is the batch, T the horizon, C steps, K sentences a state, D width.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from engine.planning.blocks import Memory, TransformerDecoder
from engine.planning.config import PlannerConfig
from engine.planning.prior import Slots
from engine.planning.vocabulary import SENTENCES_PER_STATE, Vocabulary

BEFORE = slice(0, SENTENCES_PER_STATE)
AFTER = slice(SENTENCES_PER_STATE, 2 * SENTENCES_PER_STATE)
DESCRIPTION = slice(2 * SENTENCES_PER_STATE, None)
STATES = slice(0, 2 * SENTENCES_PER_STATE)


@dataclass(frozen=True)
class Encoded:
    states: Tensor  # [B, 2, D]: start and goal
    sentences: Tensor  # [C, 2K + 1, D]
    alignment: Tensor  # [B, 2, C]: the start against before-sentences, the goal against after-sentences
    task_logits: Tensor  # [B, tasks]


@dataclass(frozen=True)
class Decoded:
    mid_states: Tensor  # [B, T - 1, D]
    step_logits: Tensor  # [B, T, C]


class Standardise(nn.Module):
    """Centres and scales by the training data's statistics. Until ``fit``, it changes nothing."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(()))

    def fit(self, rows: Tensor) -> None:
        rows = rows.flatten(0, -2).float()
        self.mean, self.scale = rows.mean(0), rows.var(0, correction=0).mean().sqrt().clamp_min(1e-6)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.scale


class SchemaNetwork(nn.Module):
    embeddings: Tensor  # [C, 2K + 1, text width]: the frozen text encoder's

    def __init__(self, config: PlannerConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.design = design = config.architecture
        steps, tasks, width = len(vocabulary.steps), len(vocabulary.tasks), design.width
        self.slots = Slots(vocabulary)
        self.register_buffer("embeddings", torch.zeros(steps, 2 * SENTENCES_PER_STATE + 1, config.text_width))
        self.standard_features = Standardise(config.feature_width)
        self.standard_sentences = Standardise(config.text_width)
        self.state_projection = nn.Sequential(
            nn.Dropout(design.feature_dropout),
            nn.Linear(config.feature_width, design.projection_width),
            nn.Linear(design.projection_width, width),
        )
        self.sentence_projection = nn.Sequential(
            nn.Dropout(design.sentence_dropout), nn.Linear(config.text_width, width, bias=False)
        )
        self.log_scale = nn.Parameter(torch.tensor(math.log(1 / 0.07)))
        self.task_head = _two_layers(2 * width, width, tasks, design.dropout)
        if design.memory == "random":
            self.random_memory = nn.Parameter(torch.randn(steps, 2 * SENTENCES_PER_STATE, width))
        if design.mid_states and design.decoders == 2:
            self.task_to_state = nn.Linear(tasks, width)
            self.state_decoder = TransformerDecoder(width, design.heads, design.layers, design.dropout)
        self.task_embedding = nn.Embedding(tasks, width)
        self.step_decoder = TransformerDecoder(width, design.heads, design.layers, design.dropout)
        self.step_head = _two_layers(width, width, steps, design.dropout)

    def project_sentences(self) -> Tensor:
        return self.sentence_projection(self.standard_sentences(self.embeddings))

    def encode(self, features: Tensor, sentences: Tensor | None = None) -> Encoded:
        """``features`` is [B, 2, feature width]. Pass ``project_sentences()`` to reuse it."""
        states = self.state_projection(self.standard_features(features))
        sentences = self.project_sentences() if sentences is None else sentences
        sides = normalize(sentences[:, STATES], dim=-1).unflatten(1, (2, -1)).mean(2)  # [C, 2, D]
        alignment = self.log_scale.exp() * torch.einsum("bsd,csd->bsc", normalize(states, dim=-1), sides)
        return Encoded(states, sentences, alignment, self.task_head(states.flatten(1)))

    def decode(self, encoded: Encoded, task: Tensor, horizon: int) -> Decoded:
        """``task`` is [B]: the true one in training, the chosen one in use."""
        memory = self._memory(encoded.sentences, task)
        start, goal = encoded.states.split(1, dim=1)
        mid_states = start.new_zeros(len(start), horizon - 1, start.shape[-1])
        if self.design.mid_states and self.design.decoders == 2 and horizon > 1:
            queries = torch.cat([start, mid_states, goal], dim=1)  # [B, T + 1, D]
            if self.design.task_in_states:
                queries = queries + self.task_to_state(encoded.task_logits.detach())[:, None]
            mid_states = self.state_decoder(queries, memory)[:, 1:-1]

        states = torch.cat([start, mid_states, goal], dim=1)
        step_slot = torch.randn_like(start) if self.design.probabilistic else torch.zeros_like(start)
        queries = torch.stack([states, step_slot.expand_as(states)], dim=2).flatten(1, 2)[:, :-1]  # [B, 2T + 1, D]
        outputs = self.step_decoder(queries + self.task_embedding(task)[:, None], memory)
        if self.design.decoders == 1:
            mid_states = outputs[:, 2:-1:2]
        return Decoded(mid_states, self.step_head(outputs[:, 1::2]))

    def _memory(self, sentences: Tensor, task: Tensor) -> Memory:
        if self.design.memory == "random":
            sentences = self.random_memory
        else:
            sentences = sentences[:, STATES if self.design.memory == "states" else DESCRIPTION]
        if not self.design.task_memory:
            return Memory(sentences.flatten(0, 1))
        per_step, longest = sentences.shape[1], int(self.slots.filled[task].sum(1).max())
        used, local = self.slots.steps[task, :longest].unique(return_inverse=True)
        rows = (local[..., None] * per_step + torch.arange(per_step, device=task.device)).flatten(1)
        filled = self.slots.filled[task, :longest].repeat_interleave(per_step, dim=1)
        return Memory(sentences[used].flatten(0, 1), rows, filled)


def _two_layers(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, outputs))
