"""The Transformer decoder that both of SCHEMA's decoders are."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention


@dataclass(frozen=True)
class Memory:
    """The sentences that a decoder attends to: all of them, or ``rows`` for each item where ``filled``."""

    sentences: Tensor  # [M, D]
    rows: Tensor | None = None  # [B, R]
    filled: Tensor | None = None  # [B, R]


def positions(length: int, like: Tensor) -> Tensor:
    width = like.shape[-1]
    rates = 10_000 ** (-torch.arange(0, width, 2, device=like.device) / width)
    angles = torch.arange(length, device=like.device)[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Sequential(nn.Linear(width, width), nn.Dropout(dropout), nn.LayerNorm(width))

    def forward(self, tokens: Tensor, memory: Memory | None = None) -> Tensor:
        queries, mask = self.query(tokens), None
        key_values = self.key_value(tokens if memory is None else memory.sentences)
        if memory and memory.rows is not None and memory.filled is not None:
            key_values, mask = nn.functional.embedding(memory.rows, key_values), memory.filled[:, None, None]
        elif memory:
            # Every item reads the same memory, so the batch is folded into the query length instead of copying it.
            queries, key_values = queries.flatten(0, 1)[None], key_values[None]
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in (queries, *key_values.chunk(2, dim=-1))
        )
        attended = scaled_dot_product_attention(query, key, value, mask)
        return self.output(attended.transpose(1, 2).reshape(tokens.shape))


class Block(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.among_tokens = Attention(width, heads, dropout)
        self.to_memory = Attention(width, heads, dropout)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, 2 * width), nn.GELU(), nn.Dropout(dropout), nn.Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(dropout)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))

    def forward(self, tokens: Tensor, memory: Memory) -> Tensor:
        tokens = self.norms[0](tokens + self.dropout(self.among_tokens(tokens)))
        tokens = self.norms[1](tokens + self.dropout(self.to_memory(tokens, memory)))
        return self.norms[2](tokens + self.dropout(self.feed_forward(tokens)))


class TransformerDecoder(nn.Module):
    def __init__(self, width: int, heads: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(width, heads, dropout) for _ in range(layers))

    def forward(self, tokens: Tensor, memory: Memory) -> Tensor:
        tokens = tokens + positions(tokens.shape[1], tokens)
        for block in self.blocks:
            tokens = block(tokens, memory)
        return tokens
