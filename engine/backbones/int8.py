"""Int8 layers on oneDNN's kernels, which ship with PyTorch. Activations are quantised dynamically, on each call.

These call ``torch.ops.onednn`` directly. docs/speed.md compares them with the libraries that would do this for us.
"""

import torch
from torch import Tensor, nn

# Without VNNI, a processor adds pairs of products in 16 bits. Weights of 7 bits keep that sum from overflowing.
_WEIGHT_LEVELS, _INPUT_LEVELS = 63, 255


class Int8Linear(nn.Module):
    """Each token has its own scale and offset, so a result does not depend on the rest of the batch.

    With ``inplace``, the input is overwritten, which saves allocating a copy of it.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, inplace: bool = False) -> None:
        super().__init__()
        self._inplace = inplace
        quantised, self._scales = _quantise(weight)
        self._packed = torch.ops.onednn.qlinear_prepack(quantised, None)
        self._zero_points = torch.zeros(len(weight), dtype=torch.long)
        self._bias = torch.zeros(len(weight)) if bias is None else bias.clone()
        self._row_sums = quantised.sum(1, dtype=torch.int32) * self._scales

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        low, high = rows.amin(1, keepdim=True), rows.amax(1, keepdim=True)
        scale = (high - low).clamp_min(1e-6) / _INPUT_LEVELS
        shifted = torch.sub(rows, low - scale / 2, out=rows if self._inplace else None)
        # Going through int16 is three times as fast as converting straight to uint8.
        quantised = shifted.mul_(1 / scale).to(torch.int16).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            quantised,
            1.0,
            0,
            self._packed,
            self._scales,
            self._zero_points,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
        torch.addcmul(self._bias, outputs, scale, out=outputs).addcmul_(low, self._row_sums)
        return outputs.view(*inputs.shape[:-1], -1)


class Int8Convolution(nn.Module):
    """The whole input has one scale and one zero point."""

    def __init__(self, layer: nn.Conv2d) -> None:
        super().__init__()
        quantised, scales = _quantise(layer.weight.contiguous())
        self._geometry = (layer.stride, layer.padding, layer.dilation, layer.groups)
        packed = torch.ops.onednn.qconv_prepack(quantised, scales, 1.0, 1, *self._geometry, None)
        self._weights = (packed, scales, torch.zeros(len(quantised), dtype=torch.long), layer.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        low, high = min(float(inputs.amin()), 0), max(float(inputs.amax()), 1e-6)
        scale = (high - low) / (_INPUT_LEVELS - 2)
        zero_point = int(-low / scale) + 1
        quantised = inputs.mul(1 / scale).add_(zero_point + 0.5).to(torch.uint8, memory_format=torch.channels_last)
        return torch.ops.onednn.qconv_pointwise(
            quantised, scale, zero_point, *self._weights, *self._geometry, 1.0, 0, torch.float32, "none", [], ""
        )


def _quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Symmetric quantisation: the weights as int8, and a scale for each output channel."""
    rows = weight.flatten(1)
    scales = rows.abs().amax(1).clamp_min(1e-12) / _WEIGHT_LEVELS
    return (rows / scales[:, None]).round_().to(torch.int8).view(weight.shape), scales
