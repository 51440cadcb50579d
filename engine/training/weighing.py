"""Fit a few positive weights by maximum likelihood."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

# A pull towards the starting weights, worth a few cases, for validation sets that are tiny or perfectly separable.
PULL = 1.0


def fit_weights(weights: Tensor, start: Sequence[float], loss: Callable[[], Tensor], only: slice = slice(None)) -> None:
    """Set ``weights[only]`` to the positive values with the least total ``loss``, which reads ``weights``."""
    origin = torch.tensor(start).log()
    logs = origin.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([logs], max_iter=25, line_search_fn="strong_wolfe", tolerance_change=1e-3)

    def objective() -> Tensor:
        optimizer.zero_grad()
        weights.detach_()[only] = logs.exp()
        total = loss() + PULL * (logs - origin).square().sum()
        total.backward()
        return total.detach()

    optimizer.step(objective)
    weights.detach_()[only] = logs.detach().exp()
