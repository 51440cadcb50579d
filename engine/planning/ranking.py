"""Rank a library's procedures against two pictures, and say how likely each is to be right."""

from dataclasses import dataclass

import torch
from torch import Tensor

from engine.planning.library import Library
from engine.planning.tuning import BEST_STATE_INVERSE_TEMPERATURE
from engine.tensor_file import TensorFile


@dataclass(frozen=True)
class Ranker(TensorFile):
    """A log-linear model over cosines. Its weights are fitted on real frames."""

    FILE = "ranker.safetensors"
    STORED_AS = torch.float32

    mean_picture: Tensor
    """[D]. A text that resembles the mean kitchen picture resembles them all, so that cosine counts against it."""
    weights: Tensor
    """[3, 3]. Rows: the prompt, the mean state, the best state. Columns: the start, the goal, the mean picture."""
    usual_hubness: Tensor
    """[3]: the dishes' average cosines with the mean picture.

    Tasks that are not about food use these in place of their own, which are low and would give them an advantage.
    """
    calibration: Tensor
    """The weights of a logistic regression on the signs that ``finalists`` gives."""

    def queries(self, pictures: Tensor) -> Tensor:
        """[3, D], in the order of the weights' columns. A lone picture stands for both ends."""
        return torch.stack([pictures[0], pictures[-1], -self.mean_picture])

    def rough_logits(self, library: Library, pictures: Tensor) -> Tensor:
        """[P], with the mean state in place of the best. Two vectors a procedure keep a large library quick."""
        for_prompts, for_means, for_best = self.weights @ self.queries(pictures)
        return library.prompts @ for_prompts + library.mean_states @ (for_means + for_best)

    def cosines(self, library: Library, pictures: Tensor, numbers: Tensor) -> Tensor:
        """[K, 3, 3], laid out as the weights are."""
        queries, sign = self.queries(pictures), torch.tensor([1, 1, -1])[:, None]
        states, filled = library.state_scores(sign * queries, numbers)
        sharpened = (BEST_STATE_INVERSE_TEMPERATURE * states).masked_fill(~filled, -torch.inf)
        best = sign * (sharpened.logsumexp(-1) - filled.sum(-1).log()) / BEST_STATE_INVERSE_TEMPERATURE
        return torch.stack([library.prompts[numbers] @ queries.T, library.mean_states[numbers] @ queries.T, best.T], 1)

    def logits(self, cosines: Tensor, is_food: Tensor) -> Tensor:
        hubness = torch.where(is_food[:, None], cosines[..., -1], self.usual_hubness)
        return (cosines[..., :-1] * self.weights[:, :-1]).sum((1, 2)) + hubness @ self.weights[:, -1]
