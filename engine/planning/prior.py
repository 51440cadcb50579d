"""The order in which people take each task's steps, from the training videos."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from engine.planning.decoding import IMPOSSIBLE
from engine.planning.tuning import PRECEDENCE_RATIO, USUAL_SHARE
from engine.planning.vocabulary import Vocabulary

# The usual discount of Kneser-Ney smoothing.
DISCOUNT = 0.75
# The paper leaves unseen transitions at zero, and then some windows have no plan at all.
UNSEEN = 1e-12


class Slots(nn.Module):
    """Lays the C steps out as [tasks, N], where N is the most steps that a task has."""

    steps: Tensor
    filled: Tensor

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        first, end = torch.tensor([(span.start, span.stop) for span in vocabulary.spans]).T[..., None]
        steps = first + torch.arange(int((end - first).max()))
        self.register_buffer("filled", steps < end, persistent=False)
        self.register_buffer("steps", torch.minimum(steps, end - 1), persistent=False)

    def forward(self, scores: Tensor) -> Tensor:
        """[..., C] to [..., tasks, N]."""
        return scores[..., self.steps].masked_fill(~self.filled, IMPOSSIBLE)


class StepPrior(nn.Module):
    first: Tensor  # [tasks, N]: the log count of each step
    transitions: Tensor  # [tasks, N, N]: the log probability that a step is followed by another
    most_uses: Tensor  # [tasks, N]: how often one video has used the step
    longest: Tensor  # [tasks]: the most steps in one video

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        tasks, slots = len(vocabulary.tasks), max(len(task.steps) for task in vocabulary.tasks)
        self.register_buffer("first", torch.full((tasks, slots), IMPOSSIBLE))
        self.register_buffer("transitions", torch.full((tasks, slots, slots), IMPOSSIBLE))
        self.register_buffer("most_uses", torch.ones(tasks, slots, dtype=torch.long))
        self.register_buffer("longest", torch.ones(tasks, dtype=torch.long))

    def fit(self, sequences: Sequence[Sequence[int]], smooth: bool) -> None:
        by_task: list[list[list[int]]] = [[] for _ in self._vocabulary.tasks]
        for sequence in sequences:
            task = self._vocabulary.task_of[sequence[0]]
            by_task[task].append([step - self._vocabulary.spans[task].start for step in sequence])
        for task, local in enumerate(by_task):
            size = len(self._vocabulary.tasks[task].steps)
            first, transitions = _estimate(local, size, smooth)
            self.first[task, :size] = torch.from_numpy(np.log(first))
            self.transitions[task, :size, :size] = torch.from_numpy(np.log(transitions))
            self.longest[task] = max(map(len, local), default=size)
            uses = [Counter(sequence) for sequence in local]
            self.most_uses[task, :size] = torch.tensor([max([1, *(use[step] for use in uses)]) for step in range(size)])

    def endings(self) -> Tensor:
        """[tasks, N]: the probability that nothing follows a step."""
        return (1 - self.transitions.exp().sum(-1)).clamp_min(1e-3)

    def behind(self, task: int, done: Collection[int]) -> set[int]:
        """The steps that are done, and those that precede any of them. Steps are numbered within the task."""
        return {*done, *self._precedes(task)[:, list(done)].any(1).nonzero()[:, 0].tolist()} if done else set()

    def skipped(self, task: int, path: list[int]) -> list[int]:
        """The usual steps that lie between a path's ends, and that it leaves out."""
        precedes, counts = self._precedes(task), self.first[task].exp()
        between = precedes[path[0]] & precedes[:, path[-1]] & (counts >= USUAL_SHARE * counts.max())[: len(precedes)]
        return [step for step in between.nonzero()[:, 0].tolist() if step not in path]

    def _precedes(self, task: int) -> Tensor:
        """[n, n]: whether the row's step comes before the column's far more often than after it."""
        size = len(self._vocabulary.tasks[task].steps)
        moves = 0.95 * self.transitions[task, :size, :size].exp()  # Damped, as unsmoothed chains may never end.
        later_visits = torch.linalg.solve(torch.eye(size) - moves, moves)
        flow = self.first[task, :size, None].exp() * later_visits
        return flow > PRECEDENCE_RATIO * flow.T


def _estimate(sequences: list[list[int]], size: int, smooth: bool) -> tuple[np.ndarray, np.ndarray]:
    counts, pairs, nearby = np.zeros(size), np.zeros((size, size)), np.full((size, size), 0.01)
    for sequence in map(np.array, sequences):
        np.add.at(counts, sequence, 1)
        np.add.at(pairs, (sequence[:-1], sequence[1:]), 1)
        gaps = np.arange(len(sequence)) - np.arange(len(sequence))[:, None]
        closeness = 0.5 ** np.abs(gaps) * np.select([gaps > 0, gaps < 0], [1, 0.3])
        np.add.at(nearby, (sequence[:, None], sequence), closeness)
    followed = pairs.sum(1, keepdims=True)
    if not smooth:
        return np.ones(size), pairs / np.maximum(followed, 1) + UNSEEN
    # Absolute discounting. What is taken from seen transitions goes to steps that come close by.
    spare = np.where(followed > 0, DISCOUNT * (pairs > 0).sum(1, keepdims=True), 1)
    smoothed = np.maximum(pairs - DISCOUNT, 0) + spare * nearby / nearby.sum(1, keepdims=True)
    goes_on = (followed + 0.2) / (counts[:, None] + 0.25)
    return counts + 0.3, goes_on * smoothed / np.maximum(followed, 1)
