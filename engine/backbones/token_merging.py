"""SigLIP's image tower for CPUs: int8 layers, with similar tokens merged along the way.

This follows Token Merging (Bolya et al., 2023), with two changes that keep the result closer to the exact one. Tokens
are compared by their whole keys, and tokens that receive much attention are merged last.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from engine.backbones.int8 import Int8Linear

MERGES = (0, 0, 8, 8, 10, 12, 14, 16, 16, 16, 16, 16)
"""How many of the 196 tokens each layer removes, which saves a quarter of the work. Of the schedules that save that
much, it was the closest to float32 on a dozen frames from among the first 137 YouCook2 videos."""


class MergingImageTower(nn.Module):
    """Takes the weights of a transformers ``SiglipVisionModel`` with one layer for each of ``merges``."""

    def __init__(self, tower: Any, merges: tuple[int, ...] = MERGES) -> None:
        super().__init__()
        self.embeddings, self.norm, self.head = tower.embeddings, tower.post_layernorm, tower.head
        self.layers = nn.ModuleList(_Layer(*pair) for pair in zip(tower.encoder.layers, merges, strict=True))

    def forward(self, pixel_values: Tensor) -> Tensor:
        """[B, D]. Two pictures at a time keep the activations small enough for the allocator to reuse their memory."""
        return torch.cat([self._embed(pair) for pair in pixel_values.split(2)])

    def _embed(self, pixel_values: Tensor) -> Tensor:
        tokens = self.embeddings(pixel_values).contiguous()  # [B, N, D]
        sizes = torch.ones(*tokens.shape[:2], 1)  # [B, N, 1]: how many patches each token stands for.
        for layer in self.layers:
            tokens, sizes = layer(tokens, sizes)
        tokens, head = self.norm(tokens), self.head
        bias = sizes.log().mT.repeat_interleave(head.attention.num_heads, dim=0)
        pooled, _ = head.attention(head.probe.expand(len(tokens), -1, -1), tokens, tokens, attn_mask=bias)
        return (pooled + head.mlp(head.layernorm(pooled)))[:, 0]


class _Layer(nn.Module):
    def __init__(self, layer: Any, merges: int) -> None:
        super().__init__()
        attention, self._merges = layer.self_attn, merges
        self._heads, self._scale = attention.num_heads, attention.scale
        self.attention_norm, self.mlp_norm = layer.layer_norm1, layer.layer_norm2
        # As one layer, the three projections quantise their input once.
        projections = (attention.q_proj, attention.k_proj, attention.v_proj)
        self.project, self.combine = _quantised(*projections), _quantised(attention.out_proj)
        self.widen, self.shrink = _quantised(layer.mlp.fc1), _quantised(layer.mlp.fc2)

    def forward(self, tokens: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        tokens, sizes = self._attend_and_merge(tokens, sizes)
        # SigLIP uses GELU's tanh approximation. The exact one is within 0.0005 of it, and four times as fast.
        return self.shrink(torch.ops.aten.gelu_(self.widen(self.mlp_norm(tokens)))).add_(tokens), sizes

    def _attend_and_merge(self, tokens: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        projected = self.project(self.attention_norm(tokens)).unflatten(-1, (3, self._heads, -1))
        queries, keys, values = projected.permute(2, 0, 3, 1, 4)  # Each [B, heads, N, D / heads].
        # Adding log(size) gives a merged token the attention that its patches would have had together.
        attention = (queries * self._scale @ keys.mT).add_(sizes.log().mT[:, None])
        torch.softmax(attention, -1, out=attention)
        tokens = self.combine((attention @ values).transpose(1, 2).flatten(2)).add_(tokens)
        if not self._merges:
            return tokens, sizes
        return _merge(tokens, sizes, projected[:, :, 1].flatten(2), attention.mean((1, 2)), self._merges)


def _quantised(*layers: nn.Linear) -> Int8Linear:
    """One layer whose output is those of ``layers``, joined. It overwrites its input."""
    weight, bias = torch.cat([layer.weight for layer in layers]), torch.cat([layer.bias for layer in layers])
    return Int8Linear(weight, bias, inplace=True)


def _merge(tokens: Tensor, sizes: Tensor, keys: Tensor, importance: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Average ``count`` of the even tokens into their best match among the odd ones. ``importance`` is [B, N]."""
    keys = normalize(keys, dim=-1)
    costs = (1 - keys[:, ::2] @ keys[:, 1::2].mT) * (importance[:, ::2, None] + importance[:, None, 1::2])
    lowest, partners = costs.min(-1)
    order = lowest.argsort(-1)
    merged, kept, rows = order[:, :count], order[:, count:], torch.arange(len(tokens))[:, None]
    totals = torch.cat([tokens * sizes, sizes], dim=-1)
    even, odd = totals[:, ::2], totals[:, 1::2]
    odd = odd.index_put((rows, partners[rows, merged]), even[rows, merged], accumulate=True)
    totals = torch.cat([even[rows, kept], odd], dim=1)
    return totals[..., :-1] / totals[..., -1:], totals[..., -1:]
