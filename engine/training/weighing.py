"""Fit a few positive weights by maximum likelihood."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

# An L2 penalty on each log weight's distance from its start. It matters only for tiny or separable validation sets.
PENALTY = 1.0


def fit_weights(weights: Tensor, start: Sequence[float], loss: Callable[[], Tensor], only: slice = slice(None)) -> None:
    """Minimise ``loss``, a function of ``weights``, over positive values of ``weights[only]``, in place."""
    origin = torch.tensor(start).log()
    logs = origin.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([logs], max_iter=25, line_search_fn="strong_wolfe", tolerance_change=1e-3)

    def objective() -> Tensor:
        optimizer.zero_grad()
        weights.detach_()[only] = logs.exp()
        total = loss() + PENALTY * (logs - origin).square().sum()
        total.backward()
        return total.detach()

    optimizer.step(objective)
    weights.detach_()[only] = logs.detach().exp()
