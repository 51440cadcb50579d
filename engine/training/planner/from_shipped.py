"""Training with no data folder. The shipped checkpoint holds all that a new network needs to learn from."""

import torch

from engine.data.planning.step_table import AnnotatedVideo, Segment
from engine.data.planning.windows import Segments
from engine.planning.model import PlanningModel
from engine.training.planner.calibration import fit_step_weights, plan_loss
from engine.training.planner.objective import Cases
from engine.training.planner.sentences import ImaginedSource

TRAINING_ORDERS, VALIDATION_ORDERS = 30, 4


class ShippedSource(ImaginedSource):
    """Step orders are drawn from the shipped transition counts. What was fitted on real frames is carried over."""

    def __init__(self, shipped: PlanningModel) -> None:
        assert shipped.gap is not None
        self._shipped = shipped
        training, validation = _draw(shipped, "train", TRAINING_ORDERS), _draw(shipped, "val", VALIDATION_ORDERS)
        super().__init__(shipped.gap, shipped.network.embeddings, training, validation)

    def fit_probe(self, model: PlanningModel) -> None:
        model.probe = self._shipped.probe

    def calibrate(self, model: PlanningModel, held_out: list[Cases]) -> dict[str, float]:
        for part in ("step_weights", "task_weights", "gap", "stages", "familiarity", "cookbook"):
            setattr(model, part, getattr(self._shipped, part))
        fit_step_weights(model, plan_loss(model, held_out), decoder_middle=0.3)
        return {}


def _draw(shipped: PlanningModel, split: str, count: int) -> Segments:
    videos = [
        AnnotatedVideo(
            f"{task.id} {split} {take}",
            task.id,
            split,
            tuple(Segment(task.steps[step].label, at, at + 1) for at, step in enumerate(_walk(shipped, number))),
        )
        for number, task in enumerate(shipped.vocabulary.tasks)
        for take in range(count)
    ]
    return Segments.of(videos, shipped.vocabulary)


def _walk(shipped: PlanningModel, task: int) -> list[int]:
    """A walk through the task's Markov chain, with no step twice."""
    counts, moves = shipped.prior.first[task].exp(), shipped.prior.transitions[task].exp()
    # A step begins a video as often as it occurs without following another.
    chances = (counts - counts @ moves).clamp_min(0) + 1e-3 * counts
    order = [int(torch.multinomial(chances, 1))]
    while True:
        chances = torch.cat([moves[order[-1]], (1 - moves[order[-1]].sum(0, keepdim=True)).clamp_min(1e-3)])
        chances[order] = 0
        if (step := int(torch.multinomial(chances, 1))) == len(moves):
            return order
        order.append(step)
