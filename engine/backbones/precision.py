"""Run frozen networks in the lowest precision that this hardware computes quickly. docs/speed.md has the errors."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, cast, get_args

import torch
from torch import Tensor, nn

from engine.backbones.hub import best_device, has_bfloat16_gpu
from engine.backbones.int8 import Int8Convolution, Int8Linear
from engine.errors import InputError

Precision = Literal["float32", "bfloat16", "int8"]
VARIABLE = "STATEWISE_PRECISION"
# Smaller layers gain no speed, and include those that read and write pixels, where an error shows most.
_MIN_CHANNELS = 64
_BUCKET_TOKENS = 32


@cache
def best_precision() -> Precision:
    if chosen := os.environ.get(VARIABLE, "").strip().lower():
        if chosen not in get_args(Precision):
            raise InputError(f"{VARIABLE} must be one of {', '.join(get_args(Precision))}, not {chosen!r}.")
        if chosen == "int8" and not has_x86_kernels():
            raise InputError(f"{VARIABLE}=int8 needs an x86 processor with AVX2, and no GPU in use.")
        return cast(Precision, chosen)
    if has_bfloat16_gpu():
        return "bfloat16"
    if not has_x86_kernels():
        return "float32"
    # The first is what PyTorch will use, which ATEN_CPU_CAPABILITY can lower. The second is what the processor has.
    uses_avx512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return "bfloat16" if uses_avx512 and torch.cpu.get_capabilities().get("avx512_bf16") else "int8"


def text_precision() -> Precision:
    """For an encoder's text tower, which is never quantised."""
    return "bfloat16" if best_precision() == "bfloat16" else "float32"


def warn_of_other_precision(trained_in: str | None) -> None:
    """For a model that learned from an encoder's features. Each precision gives slightly different ones."""
    if trained_in and trained_in != best_precision():
        print(
            f"This checkpoint learned from {trained_in} features, and pictures are now encoded in {best_precision()}. "
            f"Close calls may differ. To match it, set {VARIABLE}={trained_in}.",
            file=sys.stderr,
        )


def has_x86_kernels() -> bool:
    on_x86 = best_device().type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return on_x86 and {"onednn", "fbgemm"} <= set(torch.backends.quantized.supported_engines)


def has_bfloat16_cpu() -> bool:
    return has_x86_kernels() and best_precision() == "bfloat16"


def cpu_autocast() -> torch.autocast:
    """Mixed precision for training a language model on a CPU. On a GPU, the training loop turns it on."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16_cpu())


def pad_to_bucket(tokens: Tensor) -> Tensor:
    """Pad to one of a few lengths, since oneDNN builds a bfloat16 kernel for each. A causal model ignores the end."""
    return nn.functional.pad(tokens, (0, -len(tokens) % _BUCKET_TOKENS))


def lower_precision(network: nn.Module) -> None:
    """Convert the large layers of a compute-bound network to int8 or bfloat16, in place. The rest stays as it is."""
    if best_precision() == "int8":
        _replace(network, {nn.Linear: lambda layer: Int8Linear(layer.weight, layer.bias), nn.Conv2d: Int8Convolution})
    elif best_precision() == "bfloat16":
        _replace(network, {nn.Linear: _Bfloat16, nn.Conv2d: _Bfloat16})


def halve_weights(network: nn.Module) -> None:
    """Store a language model's weights as float16, in place, and compute in float32.

    Decoding is limited by memory bandwidth, and a language model's outlying activations do not survive int8.
    """
    if best_precision() != "float32" and has_x86_kernels():
        _replace(network, {nn.Linear: _HalfWeights})


@torch.no_grad()
def _replace(network: nn.Module, makers: dict[type, Callable[[Any], nn.Module]]) -> None:
    for name, layer in list(network.named_children()):
        if type(layer) in makers and min(cast(Tensor, layer.weight).shape[:2]) >= _MIN_CHANNELS:
            setattr(network, name, makers[type(layer)](layer))
        else:
            _replace(layer, makers)


class _Bfloat16(nn.Module):
    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer.bfloat16()

    def forward(self, inputs: Tensor) -> Tensor:
        return self.layer(inputs.bfloat16()).to(inputs.dtype)


class _HalfWeights(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(layer.weight, layer.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(inputs, self._packed)
