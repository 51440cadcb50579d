"""The tracker's network: a BERT encoder reads the recipe once, and a pointer network then decides each action.

B is the batch of decisions, R the rows of one decision, L the tokens, and D the pointer network's width.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from engine.recipes.states.tracker.features import FEATURE_BUCKETS, SPANS, Kind

NO_MOVE, DISCARD, NEW_PLACE = range(3)
TARGETS = 3
"""A target is one of the three above, or TARGETS plus the index of a place's row."""
SHARES = 4
"""A row is left alone, or all of it is taken, or a fresh portion, or a part."""
# The features start from nothing, so they need to learn faster than the pretrained encoder does.
_FEATURE_GAIN = 5


@dataclass(frozen=True)
class TrackerConfig:
    tags: dict[str, list[str]]
    """The values of each thing that is said of a move: its vessel, form, doneness, position, mixture and "again"."""
    vocabulary: int
    positions: int
    encoder_width: int
    encoder_layers: int
    encoder_heads: int
    encoder_hidden: int
    width: int = 192
    layers: int = 3
    heads: int = 6

    def __post_init__(self) -> None:
        if self.width % self.heads or self.encoder_width % self.encoder_heads:
            raise ValueError("a width must be a multiple of its number of heads")


@dataclass(frozen=True)
class Decisions:
    kinds: Tensor  # [B, R]; -1 pads
    places: Tensor  # [B, R]
    features: Tensor  # [B, R, F]
    spans: Tensor  # [B, R, SPANS, 2], in tokens


def _layer(width: int, heads: int, hidden: int, **options: Any) -> nn.TransformerEncoderLayer:
    """With dropout on the residual branches only. Anywhere else it would double the time of training on a CPU."""
    layer = nn.TransformerEncoderLayer(width, heads, hidden, 0.0, "gelu", batch_first=True, **options)
    layer.dropout1.p = layer.dropout2.p = 0.1
    return layer


class TextEncoder(nn.Module):
    """BERT from PyTorch's own layers, because importing transformers takes longer than tracking a recipe."""

    def __init__(self, config: TrackerConfig) -> None:
        super().__init__()
        width = config.encoder_width
        self.words = nn.Embedding(config.vocabulary, width)
        self.positions = nn.Embedding(config.positions, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.dropout = nn.Dropout(0.1)
        layer = _layer(width, config.encoder_heads, config.encoder_hidden, layer_norm_eps=1e-12)
        self.layers = nn.TransformerEncoder(layer, config.encoder_layers, enable_nested_tensor=False)

    def forward(self, tokens: Tensor, padding: Tensor) -> Tensor:
        embedded = self.words(tokens) + self.positions.weight[: tokens.shape[1]]
        return self.layers(self.dropout(self.norm(embedded)), src_key_padding_mask=padding)


def _perceptron(width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, outputs))


class TrackerNetwork(nn.Module):
    def __init__(self, config: TrackerConfig) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.encoder = TextEncoder(config)
        self.roles = nn.Linear(config.encoder_width, len(Kind) * SPANS * width, bias=False)
        self.features = nn.EmbeddingBag(FEATURE_BUCKETS, width, mode="sum", padding_idx=0)
        nn.init.normal_(self.features.weight, std=0.015)
        self.from_action = nn.Linear(width, 2 * width)
        self.dropout = nn.Dropout(0.1)
        layer = _layer(width, config.heads, 3 * width, norm_first=True)
        self.layers = nn.TransformerEncoder(layer, config.layers, nn.LayerNorm(width), enable_nested_tensor=False)
        self.plain_targets = _perceptron(width, TARGETS)
        self.place_targets = _perceptron(width, 1)
        self.target_kinds = nn.Embedding(TARGETS + 1, width)
        self.in_target = nn.Embedding(2, width)
        self.from_target = nn.Linear(width, width)
        self.shares = _perceptron(width, SHARES)
        self.from_taken = nn.Linear(width, width)
        self.tags = _perceptron(width, sum(map(len, config.tags.values())))

    def read(self, windows: list[Tensor]) -> Tensor:
        """Running totals of the tokens' encodings, from which any span's mean is one subtraction."""
        device = self.roles.weight.device
        tokens = nn.utils.rnn.pad_sequence(windows, batch_first=True, padding_value=-1).to(device)
        encoded = self.encoder(tokens.clamp(min=0), tokens < 0)[tokens >= 0]  # [L, encoder width]
        totals = nn.functional.pad(encoded.float().cumsum(0), (0, 0, 1, 0))
        with torch.autocast(device.type, enabled=False):  # The difference of two large totals needs every bit.
            return self.roles(totals).view(-1, self.config.width)  # [(L + 1) * roles, D]

    def forward(self, text: Tensor, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """The rows [B, R, D], and the logits of the targets [B, TARGETS + R]."""
        kinds, (first, last) = decisions.kinds, decisions.spans.unbind(-1)
        role = kinds.clamp(min=0)[..., None] * SPANS + torch.arange(SPANS, device=kinds.device)
        ends = torch.cat([last, first], -1) * len(Kind) * SPANS + role.repeat(1, 1, 2)
        mean = 1 / (last - first).clamp(min=1)
        weights = torch.cat([mean, -mean], -1).flatten(0, 1)
        said = nn.functional.embedding_bag(ends.flatten(0, 1), text, mode="sum", per_sample_weights=weights)
        rows = (said + _FEATURE_GAIN * self.features(decisions.features.flatten(0, 1))).unflatten(0, kinds.shape)
        scale, shift = self.from_action(rows[:, :1]).chunk(2, -1)
        rows = self.layers(self.dropout(rows * (1 + scale.tanh()) + shift), src_key_padding_mask=kinds < 0)
        places = self.place_targets(rows)[..., 0].masked_fill(kinds != Kind.PLACE, -torch.inf)
        return rows, torch.cat([self.plain_targets(rows[:, 0]), places], 1)

    def given(self, rows: Tensor, decisions: Decisions, target: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """With a target for each decision: the logits of each row's share [B, R, SHARES], and those of each tag."""
        row = (target - TARGETS).clamp(min=0)
        chosen = self.from_target(rows[torch.arange(len(rows)), row]) + self.target_kinds(target.clamp(max=TARGETS))
        within = self.in_target((decisions.places == row[:, None]).long())
        shares = self.shares(rows + chosen[:, None] + within)
        taken = (1 - shares.detach().softmax(-1)[..., 0]) * (decisions.kinds > Kind.ACTION)
        brought = (taken[..., None] * rows).sum(1) / taken.sum(1, keepdim=True).clamp(min=1)
        tags = self.tags(rows[:, 0] + chosen + self.from_taken(brought))
        return shares, dict(zip(self.config.tags, tags.split([*map(len, self.config.tags.values())], -1), strict=True))
