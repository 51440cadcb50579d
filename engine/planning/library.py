"""A library of procedures, with the embeddings of their names and states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from engine.planning.procedure import Procedure


@dataclass(frozen=True)
class Library:
    """P procedures, with S steps in all."""

    procedures: list[Procedure]
    titles: Tensor  # [P, D]
    states: Tensor  # [S, D] in half precision: what is seen after each step

    @classmethod
    def embed(cls, procedures: Sequence[Procedure], encode: Callable[[Sequence[str]], Tensor]) -> Self:
        titles = encode([procedure.name for procedure in procedures])
        states = encode([state for procedure in procedures for state in procedure.states])
        return cls(list(procedures), titles, states.half())

    @classmethod
    def joined(cls, parts: Sequence[Library]) -> Self:
        procedures = [procedure for part in parts for procedure in part.procedures]
        return cls(procedures, torch.cat([part.titles for part in parts]), torch.cat([part.states for part in parts]))

    @cached_property
    def lengths(self) -> Tensor:
        return torch.tensor([len(procedure.steps) for procedure in self.procedures])

    @cached_property
    def _firsts(self) -> Tensor:
        return self.lengths.cumsum(0) - self.lengths

    @cached_property
    def mean_states(self) -> Tensor:
        """[P, D]."""
        return torch.stack([states.float().mean(0) for states in self.states.split(self.lengths.tolist())])

    def states_of(self, number: int) -> Tensor:
        """[N, D]."""
        return self.states.narrow(0, int(self._firsts[number]), int(self.lengths[number])).float()

    def state_scores(self, pictures: Tensor, numbers: Tensor) -> tuple[Tensor, Tensor]:
        """[pictures, K, N] cosines with the states of K procedures, and [K, N] whether each has such a step."""
        places = torch.arange(int(self.lengths[numbers].max()))
        filled = places < self.lengths[numbers, None]
        scores = pictures.new_zeros(len(pictures), *filled.shape)
        scores[:, filled] = pictures @ self.states[(self._firsts[numbers, None] + places)[filled]].float().T
        return scores, filled
