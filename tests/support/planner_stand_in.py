"""An instant planner with known answers, for testing everything around the real one."""

from threading import Event

from engine.planning.observation import observe_ends
from engine.planning.options import PlanOptions
from engine.planning.result import Alternative, Description, NamedStep, NamedTask, Plan, PlannedStep

TASKS = {"coin/MakePizza": "Make pizza", "coin/PerformCPR": "Perform CPR"}
STEPS = ["Roll out the dough", "Spread the sauce", "Bake the pizza"]


class Planner:
    """Reads the real frames. A black start is unfamiliar."""

    def __init__(self):
        self.may_plan = Event()
        self.may_plan.set()

    def tasks(self):
        return TASKS

    def plan(self, start, goal=None, *arguments, **options):
        assert self.may_plan.wait(60)
        asked = PlanOptions(*arguments, **options)
        seen, task = observe_ends(start, goal, asked), asked.task or "coin/MakePizza"
        names = asked.steps.splitlines() if asked.steps else STEPS[: asked.horizon]
        names = [name for name in names if name not in asked.done + asked.exclude]
        states = [Description(f"Dough on a board, description {rank}.", 0.15 - rank / 50) for rank in range(5)]
        known = NamedTask(task, TASKS[task], None if asked.task else 0.8)
        return Plan(
            NamedTask("own/steps", "Your own steps", 1.0) if asked.steps else known,
            [PlannedStep(at, name, 0.7, [], []) for at, name in enumerate(names)],
            0.4,
            states,
            states,
            [Description(f"The state after: {name}.", 0.1) for name in names[:-1]],
            [Alternative([NamedStep(0, names[0]), NamedStep(9, "Add the cheese")], 0.2)],
            *seen,
            "From a stand-in.",
            [] if asked.task else [NamedTask(other, name, 0.1) for other, name in TASKS.items() if other != task],
            "start" if not asked.steps and seen[0].frames[0].getbbox() is None else None,
            list(asked.done),
            list(asked.exclude),
        )
