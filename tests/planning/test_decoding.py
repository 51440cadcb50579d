import itertools
from collections import Counter

import numpy as np
import pytest
import torch

from engine.evaluation.plans.metrics import _warn_of_few, interval, uncertainty_scores, window_scores
from engine.planning.decoding import IMPOSSIBLE, best_paths, log_total, marginals


def random_chain(seed):
    generator = torch.Generator().manual_seed(seed)
    horizon, size = 1 + seed % 4, 2 + seed % 3
    return 3 * torch.randn(horizon, size, generator=generator), 3 * torch.randn(size, size, generator=generator)


def every_path(emissions, transitions, overuse=0.0):
    scores = {}
    for path in itertools.product(range(len(transitions)), repeat=len(emissions)):
        score = sum(emissions[at, step] for at, step in enumerate(path))
        score += sum(transitions[pair] for pair in itertools.pairwise(path))
        scores[path] = float(score) + overuse * sum(uses - 1 for uses in Counter(path).values())
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("overuse", [0.0, IMPOSSIBLE])
def test_best_paths_are_those_of_brute_force(seed, overuse):
    emissions, transitions = random_chain(seed)
    expected = [score for score in every_path(emissions, transitions, overuse).values() if score > IMPOSSIBLE / 2][:4]
    found = best_paths(emissions, transitions, 4, torch.ones(len(transitions)) if overuse else None)
    assert [score for _, score in found] == pytest.approx(expected, abs=1e-4)
    for path, score in found:
        assert every_path(emissions, transitions, overuse)[tuple(path)] == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_totals_and_marginals_are_those_of_brute_force(seed):
    emissions, transitions = random_chain(seed)
    scores = every_path(emissions, transitions)
    total = np.logaddexp.reduce(list(scores.values()))
    expected = np.zeros(emissions.shape)
    for path, score in scores.items():
        expected[np.arange(len(path)), path] += np.exp(score - total)
    assert float(log_total(emissions, transitions)) == pytest.approx(total, abs=1e-4)
    assert marginals(emissions, transitions).numpy() == pytest.approx(expected, abs=1e-4)


def test_a_long_unlikely_chain_does_not_underflow():
    emissions = torch.full((30, 2), -200.0)
    assert float(log_total(emissions, torch.zeros(2, 2))) == pytest.approx(30 * (np.log(2) - 200), rel=1e-5)


def test_iou_is_of_sets_and_the_bitwise_figure_has_its_own_name():
    scores = window_scores(np.array([[1, 2, 3], [7, 7, 7]]), np.array([[3, 2, 1], [3, 5, 6]]), bitwise=True)
    assert scores["sr"].tolist() == [0, 0]
    assert scores["macc"] == pytest.approx([100 / 3, 0])
    assert scores["miou"].tolist() == [100, 0]
    assert scores["bitwise_iou"] == pytest.approx([50, 100 * 14 / 21])


def test_intervals_resample_videos_and_not_windows():
    values = np.repeat([0.0, 100.0], 200)
    assert interval(values, np.repeat(["a", "b"], 200)) == (0, 100)
    assert interval(values, np.arange(400)) == pytest.approx((45, 55), abs=1)


def test_three_perfect_videos_give_a_wide_interval_and_a_warning(capsys):
    _warn_of_few.cache_clear()
    assert interval(np.full(3, 100.0), np.arange(3)) == pytest.approx((29.2, 100), abs=0.1)
    assert "Only 3" in capsys.readouterr().err


def test_modes_are_matched_against_every_plan_with_the_same_ends():
    true = np.array([[0, 1, 3], [0, 2, 3], [1, 1, 1]])
    samples = [np.array([[0, 1, 3]] * 3 + [[0, 0, 3]]), true[:2], true[2:]]
    scores = uncertainty_scores(samples, true, 4)
    assert scores["mode_precision"].tolist() == [75, 100, 100]
    assert scores["mode_recall"].tolist() == [50, 100, 100]
    assert scores["kl"][0] > 0.1
    assert scores["kl"][1:] == pytest.approx(0)
