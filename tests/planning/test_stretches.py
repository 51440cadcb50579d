import pytest
import torch

from engine.errors import InputError
from engine.planning.restrictions import UNRESTRICTED, Restrictions
from engine.planning.stretches import Ends, best_chains, best_stretches, to_the_end


def test_own_steps_never_run_backwards():
    steps = torch.eye(5)
    assert best_stretches(Ends(steps[[3, 1]] + 0.5 * steps[4]), None, UNRESTRICTED).best == [3, 4]


def test_unlike_pictures_are_not_taken_for_one_step():
    scores = torch.tensor([[3.0, 0, 0], [3, 0, 2]])
    assert best_stretches(Ends(scores, likeness=1.0), None, UNRESTRICTED).best == [0]
    assert best_stretches(Ends(scores, likeness=0.6), None, UNRESTRICTED).best == [0, 1, 2]


def test_with_no_goal_every_plan_runs_to_the_last_step():
    ranked = best_stretches(to_the_end(torch.tensor([0.0, 5, 0, 0])), None, UNRESTRICTED)
    assert ranked.best == [1, 2, 3]
    assert {path[-1] for path, _ in ranked.paths} == {3}


def test_a_plan_resumes_straight_after_what_is_done():
    ends = Ends(torch.tensor([[9.0, 0, 0, 2], [0, 0, 0, 9]]), likeness=0.5)
    assert best_stretches(ends, None, Restrictions(done=frozenset([1]))).best == [2, 3]
    with pytest.raises(InputError, match="Nothing is left"):
        best_stretches(ends, None, Restrictions(done=frozenset([3])))


def test_unordered_skills_run_from_the_start_to_the_goal_in_any_listed_order():
    ends = Ends(torch.tensor([[0.0, -5, 9, 6, -5], [9, -5, 0, 6, -5]]), likeness=0.5)
    without_one = Restrictions(forbidden=frozenset([2]))
    assert best_chains(ends, None, UNRESTRICTED).best == [2, 3, 0]
    assert best_chains(ends, 2, without_one).best == [3, 0]
    with pytest.raises(InputError, match="No plan fits"):
        best_chains(ends, 5, without_one)
