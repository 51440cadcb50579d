"""The Plan tab's options: one control for each field of ``PlanOptions`` that the moment picker does not set."""

from contextlib import suppress
from typing import Any

import gradio as gr

from demo.drafts import kept_textbox
from demo.models import Models
from engine.errors import InputError

ANY_TASK = ("Work it out from the pictures", "")
MAX_HORIZON = 25

type Values = dict[Any, Any]


class PlanForm:
    def __init__(self, models: Models) -> None:
        self._models = models
        with gr.Accordion("Your own steps or recipe", open=False) as self.own_box:
            info = "One a line, or a whole recipe. With no goal, the plan is what remains to do."
            self.steps = kept_textbox("own-steps", label="Steps", info=info, lines=5)
            ordered = gr.Checkbox(True, label="They are in order", info="Otherwise they are skills to choose from.")
            sentences = gr.Checkbox(False, label="Write state sentences", info="Slow, and downloads 0.7 GB once.")
        with gr.Accordion("More options", open=False):
            counts = [("As many as it takes", 0), *((str(count), count) for count in range(1, MAX_HORIZON + 1))]
            horizon = gr.Dropdown(counts, value=0, label="Number of steps")
            self.task = gr.Dropdown([ANY_TASK], value="", label="Task or dish", allow_custom_value=True)
            info = "One a line, in your own words."
            self.done = kept_textbox("done-steps", label="Steps already done", info=info, lines=2)
            self.exclude = kept_textbox("forbidden-steps", label="Forbidden steps", info=info, lines=2)
            repeats = gr.Checkbox(True, label="A step may come twice")
            planners = list(models.offer.planners)
            self.planner = gr.Dropdown(planners, label="Planner", info="The Models tab describes each one.")
        self._controls: dict[str, Any] = {
            "horizon": horizon,
            "task": self.task,
            "steps": self.steps,
            "exclude": self.exclude,
            "repeats": repeats,
            "done": self.done,
            "ordered": ordered,
            "sentences": sentences,
        }
        self.controls = list(self._controls.values())
        self.choices = [self.task, self.done, self.exclude]
        """What was decided about one pair of pictures."""

    def defaults(self) -> Values:
        return {control: "" if control.value is None else control.value for control in self.controls}

    def options(self, values: Values) -> dict[str, Any]:
        """Own steps take the place of a task, and their two switches count only when there are some."""
        given = {name: values[control] for name, control in self._controls.items()}
        own = (given["steps"] or "").strip() or None
        return given | {
            "horizon": given["horizon"] or None,
            "task": None if own else given["task"] or None,
            "steps": own,
            "exclude": (given["exclude"] or "").splitlines(),
            "done": (given["done"] or "").splitlines(),
            "ordered": given["ordered"] or not own,
            "sentences": given["sentences"] and bool(own),
        }

    def task_menu(self, planner: str) -> gr.Dropdown:
        tasks: dict[str, str] = {}
        with suppress(InputError):  # Planning will name the cause.
            tasks = self._models.tasks(planner)
        named = sorted((f"{name} ({task.partition('/')[0]})", task) for task, name in tasks.items())
        return gr.Dropdown([ANY_TASK, *named])
