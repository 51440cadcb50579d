"""Everything that a planner with a library can plan: the user's recipes, the shipped dishes and the trained tasks."""

import torch
from torch import Tensor

from engine.planning.food import USERS_DISH, is_food
from engine.planning.library import Library
from engine.planning.model import PlanningModel
from engine.planning.network import AFTER
from engine.planning.tuning import FOOD_TASK_HANDICAP, OWN_RECIPE_BONUS


class Catalogue:
    """A dish with a task's id takes that task's place."""

    def __init__(self, model: PlanningModel, dishes: Library, own: Library | None = None) -> None:
        taken, vocabulary = {dish.id for dish in dishes.procedures}, model.vocabulary
        tasks = [number for number, task in enumerate(vocabulary.tasks) if task.id not in taken]
        after = model.network.embeddings[:, AFTER].mean(1).half()
        trained = [
            Library([vocabulary.procedures[task]], model.probe.titles[task, None], after[vocabulary.spans[task]])
            for task in tasks
        ]
        self.library = Library.joined([*([own] if own else []), dishes, *trained])
        self.procedures = self.library.procedures
        self.task_of = dict(enumerate(tasks, len(self.procedures) - len(tasks)))
        """The model's number for each entry that its network plans."""
        self.is_food = torch.tensor([is_food(entry.id) for entry in self.procedures])
        self.bonus: Tensor = OWN_RECIPE_BONUS * torch.tensor([e.id.startswith(USERS_DISH) for e in self.procedures])
        self.bonus[list(self.task_of)] -= FOOD_TASK_HANDICAP * self.is_food[list(self.task_of)]
