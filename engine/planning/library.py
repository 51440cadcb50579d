"""A library of procedures, with the embeddings of their names and states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from engine.planning.procedure import Procedure

_TENSORS = ("titles", "prompts", "states")


@dataclass(frozen=True)
class Library:
    """P procedures, with S steps in all."""

    procedures: list[Procedure]
    titles: Tensor  # [P, D]: the names, for goals in words
    prompts: Tensor  # [P, D]: the names as "How to make …", which suits pictures of work under way far better
    states: Tensor  # [S, D] in half precision: what is seen after each step

    @classmethod
    def embed(cls, procedures: Sequence[Procedure], encode: Callable[[Sequence[str]], Tensor]) -> Self:
        titles = encode([procedure.name for procedure in procedures])
        prompts = encode([f"How to make {procedure.name}" for procedure in procedures])
        states = encode([state for procedure in procedures for state in procedure.states])
        return cls(list(procedures), titles, prompts, states.half())

    @classmethod
    def joined(cls, parts: Sequence[Library]) -> Self:
        procedures = [procedure for part in parts for procedure in part.procedures]
        return cls(procedures, *(torch.cat([getattr(part, name) for part in parts]) for name in _TENSORS))

    @classmethod
    def from_tensors(cls, procedures: list[Procedure], stored: Callable[[str], Tensor]) -> Self:
        """The tensors are copies, so that their file does not stay mapped."""
        return cls(procedures, stored("titles").float(), stored("prompts").float(), stored("states").clone())

    def tensors(self) -> dict[str, Tensor]:
        return {name: getattr(self, name).half() for name in _TENSORS}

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

    def only(self, number: int) -> Library:
        return Library(
            [self.procedures[number]],
            self.titles[number, None],
            self.prompts[number, None],
            self.states_of(number).half(),
        )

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
