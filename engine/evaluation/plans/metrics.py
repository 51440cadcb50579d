"""How close predicted plans are to the true ones. Plans are [W, T] arrays of step numbers."""

import sys
from collections import defaultdict
from functools import cache

import numpy as np
from scipy.special import log_softmax

RESAMPLES = 2000
# With fewer groups, a bootstrap interval is too narrow, and has no width at all if they agree.
ENOUGH_GROUPS = 10


def window_scores(predicted: np.ndarray, true: np.ndarray, bitwise: bool = False) -> dict[str, np.ndarray]:
    """Each window's success, accuracy and set IoU, in percent."""
    right = predicted == true
    sets = [(set(guess), set(truth)) for guess, truth in zip(predicted.tolist(), true.tolist(), strict=True)]
    scores = {"sr": right.all(1), "macc": right.mean(1), "miou": np.array([len(a & b) / len(a | b) for a, b in sets])}
    if bitwise:
        # The published "mIoU". It depends on how the steps happen to be numbered.
        scores["bitwise_iou"] = (predicted & true).sum(1) / np.maximum((predicted | true).sum(1), 1)
    return {name: 100.0 * values for name, values in scores.items()}


def interval(values: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """A 95% interval of the mean that resamples whole groups, since one video's windows are alike.

    Where a few groups all score 0% or 100%, it is the exact binomial interval for that many groups.
    """
    _, group = np.unique(groups, return_inverse=True)
    sums, counts = np.bincount(group, values), np.bincount(group)
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.percentile(sums[drawn].sum(1) / counts[drawn].sum(1), [2.5, 97.5])
    if len(sums) < ENOUGH_GROUPS:
        _warn_of_few(len(sums))
        if low == high in (0, 100):
            bound = 100 * 0.025 ** (1 / len(sums))
            return (bound, 100.0) if low else (0.0, 100 - bound)
    return float(low), float(high)


@cache
def _warn_of_few(groups: int) -> None:
    print(f"Only {groups} videos or recipes were scored, so the intervals are not to be trusted.", file=sys.stderr)


def uncertainty_scores(samples: list[np.ndarray], true: np.ndarray, steps: int) -> dict[str, np.ndarray]:
    """KL, NLL, ModePrec and ModeRec of each window's [samples, T], against all true plans with its ends."""
    by_ends = defaultdict(list)
    for plan in true.tolist():
        by_ends[plan[0], plan[-1]].append(tuple(plan))

    def log_frequencies(plans: np.ndarray) -> np.ndarray:
        return log_softmax(
            10 * np.stack([np.bincount(at % steps, minlength=steps) / len(at) for at in plans.T]), axis=1
        )

    rows = []
    for drawn, plan in zip(samples, true.tolist(), strict=True):
        references, guesses = by_ends[plan[0], plan[-1]], list(map(tuple, drawn.tolist()))
        log_p, log_q = log_frequencies(np.array(references)), log_frequencies(drawn)
        guessed = set(guesses)
        rows.append(
            (
                (np.exp(log_p) * (log_p - log_q)).sum(1).mean(),
                -(np.exp(log_p) * log_q).sum(1).mean(),
                100 * np.mean([guess in references for guess in guesses]),
                100 * np.mean([reference in guessed for reference in references]),
            )
        )
    return dict(zip(("kl", "nll", "mode_precision", "mode_recall"), np.array(rows).T, strict=True))
