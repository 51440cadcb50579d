"""Run a frozen network in the narrowest numbers that this hardware does well. docs/speed.md has the errors."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Literal, cast, get_args

import torch
from torch import Tensor, nn

from engine.backbones.hub import best_device, has_bfloat16_gpu
from engine.errors import InputError

Precision = Literal["float32", "bfloat16", "int8"]
VARIABLE = "STATEWISE_PRECISION"
# Without VNNI, a processor adds two products in 16 bits. Weights of 7 bits keep that sum from overflowing.
_WEIGHT_STEPS, _INPUT_STEPS = 63, 255
# Narrower layers gain nothing, and are the ones that touch pixels.
_MIN_CHANNELS = 64


@cache
def best_precision() -> Precision:
    if chosen := os.environ.get(VARIABLE, "").strip().lower():
        if chosen not in get_args(Precision):
            raise InputError(f"{VARIABLE} must be one of {', '.join(get_args(Precision))}, not {chosen!r}.")
        if chosen == "int8" and not _has_x86_kernels():
            raise InputError(f"{VARIABLE}=int8 needs an x86 processor with AVX2, and no GPU in use.")
        return cast(Precision, chosen)
    if has_bfloat16_gpu():
        return "bfloat16"
    if not _has_x86_kernels():
        return "float32"
    return "bfloat16" if torch.cpu.get_capabilities().get("avx512_bf16") else "int8"


def warn_of_other_precision(trained_in: str | None) -> None:
    """For a model that learned from an encoder's features. Each precision gives slightly different ones."""
    if trained_in and trained_in != best_precision():
        print(
            f"This checkpoint learned from {trained_in} features, and pictures are now encoded in {best_precision()}. "
            f"Close calls may differ. To match it, set {VARIABLE}={trained_in}.",
            file=sys.stderr,
        )


def is_rough_by_default() -> bool:
    return best_precision() == "int8" and not os.environ.get(VARIABLE, "").strip()


def has_bfloat16_cpu() -> bool:
    return _has_x86_kernels() and best_precision() == "bfloat16"


def cpu_autocast() -> torch.autocast:
    """For training a language model. A GPU has the training loop's mixed precision."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16_cpu())


def pad_to_bucket(tokens: Tensor) -> Tensor:
    """To one of few lengths, since bfloat16 kernels are built and kept for each. A causal model ignores the end."""
    return nn.functional.pad(tokens, (0, -len(tokens) % 32))


def lower_precision(network: nn.Module) -> None:
    """For a network that is bound by arithmetic. Only its wide layers change; the rest stays in float32."""
    if best_precision() == "int8":
        _replace(network, {nn.Linear: _Int8Linear, nn.Conv2d: _Int8Convolution})
    elif best_precision() == "bfloat16":
        _replace(network, {nn.Linear: _Bfloat16, nn.Conv2d: _Bfloat16})


def halve_weights(network: nn.Module) -> None:
    """For a language model, which waits on memory, and whose outliers int8 would blur. Sums stay in float32."""
    if best_precision() != "float32" and _has_x86_kernels():
        _replace(network, {nn.Linear: _HalfWeights})


def _has_x86_kernels() -> bool:
    on_x86 = best_device().type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return on_x86 and {"onednn", "fbgemm"} <= set(torch.backends.quantized.supported_engines)


@torch.no_grad()
def _replace(network: nn.Module, makers: dict[type, Callable[..., nn.Module]]) -> None:
    for name, layer in list(network.named_children()):
        if type(layer) in makers and min(cast(Tensor, layer.weight).shape[:2]) >= _MIN_CHANNELS:
            setattr(network, name, makers[type(layer)](layer))
        else:
            _replace(layer, makers)


def _whole_numbers(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The weights as int8, and the size of a step for each output."""
    rows = weight.flatten(1)
    steps = rows.abs().amax(1).clamp_min(1e-12) / _WEIGHT_STEPS
    return (rows / steps[:, None]).round_().to(torch.int8).view(weight.shape), steps


class _Int8Linear(nn.Module):
    """Each token has its own scale, so a result does not depend on the rest of the batch."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        whole, self._steps = _whole_numbers(layer.weight)
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._zeros = torch.zeros(len(whole), dtype=torch.long)
        bias = self._zeros.float() if layer.bias is None else layer.bias
        self._offsets = torch.stack([whole.sum(1, dtype=torch.int32) * self._steps, bias])

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).clamp_min(1e-6) / _INPUT_STEPS
        whole = (rows - (low - step / 2)).mul_(1 / step).to(torch.uint8)
        sums = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 0, self._packed, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs = sums.mul_(step).addmm_(torch.cat([low, torch.ones_like(low)], dim=1), self._offsets)
        return outputs.view(*inputs.shape[:-1], -1)


class _Int8Convolution(nn.Module):
    def __init__(self, layer: nn.Conv2d) -> None:
        super().__init__()
        whole, self._steps = _whole_numbers(layer.weight.contiguous())
        self._geometry = (layer.stride, layer.padding, layer.dilation, layer.groups)
        self._packed = torch.ops.onednn.qconv_prepack(whole, self._steps, 1.0, 1, *self._geometry, None)
        self._weights = (self._packed, self._steps, torch.zeros(len(whole), dtype=torch.long), layer.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        low, high = min(float(inputs.amin()), 0), max(float(inputs.amax()), 1e-6)
        step = (high - low) / (_INPUT_STEPS - 2)
        zero = int(-low / step) + 1
        whole = inputs.mul(1 / step).add_(zero + 0.5).to(torch.uint8, memory_format=torch.channels_last)
        return torch.ops.onednn.qconv_pointwise(
            whole, step, zero, *self._weights, *self._geometry, 1.0, 0, torch.float32, "none", [], ""
        )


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
