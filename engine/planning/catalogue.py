"""Everything that a planner with a library can plan: the user's recipes, the shipped dishes and the trained tasks."""

import torch
from torch import Tensor

from engine.planning.food import USERS_DISH, is_food
from engine.planning.library import Library
from engine.planning.model import PlanningModel
from engine.planning.network import AFTER
from engine.planning.tuning import FOOD_TASK_HANDICAP, OWN_RECIPE_BONUS, TWIN_BONUS


class Catalogue:
    """A dish with a task's id takes that task's place. Pictures may resemble either of the two."""

    def __init__(self, model: PlanningModel, dishes: Library, task_prompts: Tensor, own: Library | None = None) -> None:
        vocabulary, after = model.vocabulary, model.network.embeddings[:, AFTER].mean(1).half()
        self.tasks = Library(vocabulary.procedures, model.probe.titles, task_prompts, after)
        recipes = Library.joined([own, dishes]) if own else dishes
        entry_of = {recipe.id: entry for entry, recipe in enumerate(recipes.procedures)}
        self.twins = {entry_of[task.id]: at for at, task in enumerate(vocabulary.tasks) if task.id in entry_of}
        """The model's number for each dish that is also a task."""
        tasks = [at for at, task in enumerate(vocabulary.tasks) if task.id not in entry_of]
        self.library = Library.joined([recipes, *map(self.tasks.only, tasks)])
        self.procedures = self.library.procedures
        self.task_of = dict(enumerate(tasks, len(self.procedures) - len(tasks)))
        """The model's number for each entry that its network plans."""
        self.is_food = torch.tensor([is_food(entry.id) for entry in self.procedures])
        self.bonus: Tensor = OWN_RECIPE_BONUS * torch.tensor([e.id.startswith(USERS_DISH) for e in self.procedures])
        self.bonus[list(self.twins)] += TWIN_BONUS
        self.bonus[list(self.task_of)] -= FOOD_TASK_HANDICAP * self.is_food[list(self.task_of)]
