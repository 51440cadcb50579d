"""The Plan tab: a start and a goal in, a timeline out."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import gradio as gr
from PIL import Image

from demo.models import Models
from demo.moments import MomentPicker
from demo.rendering import EXAMPLES, PAGE_EVENT, notice, panel, render
from demo.storage import Storage
from engine.cooking import as_recipe, is_cooking
from engine.errors import InputError
from engine.planning.observation import observe
from engine.planning.result import Plan

# A start and a goal; or one clip that has both.
PLAN_EXAMPLES: dict[str, tuple[str, str | None]] = {
    "Pizza": ("pizza-start.jpg", "pizza-goal.jpg"),
    "Fries": ("fries-start.jpg", "fries-goal.jpg"),
    "Omelet video": ("omelet.mp4", None),
}
ANY_TASK = ("Work it out from the pictures", "")
MAX_HORIZON = 25


def plan_html(plan: Plan) -> str:
    own = plan.is_own
    recipe = as_recipe(plan).to_text() if own or is_cooking(plan) else None
    return render("plan", plan=plan, own=own, cooking=is_cooking(plan) and not plan.unfamiliar, recipe=recipe)


def _cover(example: str) -> Image.Image:
    return observe(EXAMPLES / example, "goal").frames[-1].resize((48, 48))


def _lines(text: str | None) -> list[str]:
    return [line for line in (text or "").splitlines() if line.strip()]


class PlanTab:
    def __init__(self, models: Models, storage: Storage) -> None:
        self._models, self._storage = models, storage
        with gr.Row(elem_classes="workspace"):
            with gr.Column(scale=1, min_width=300, elem_classes="inputs"):
                covers = {name: _cover(goal or start) for name, (start, goal) in PLAN_EXAMPLES.items()}
                self._examples = panel(render("examples", examples=covers))
                self._moments = MomentPicker(storage)
                with gr.Row():
                    self._go = gr.Button("Plan the steps", variant="primary", scale=2, min_width=140)
                    self._cancel = gr.Button("Cancel", scale=1, min_width=80, interactive=False)
                self._add_options()
            with gr.Column(scale=2, min_width=300):
                self.result = panel(render("plan_welcome"), elem_id="plan")

    def _add_options(self) -> None:
        with gr.Accordion("Your own steps", open=False) as self._own_box:
            self._own = gr.Textbox(
                label="Steps",
                info="One a line, or a whole recipe. The plan is the stretch of them between your two pictures.",
                lines=5,
                elem_id="own-steps",
            )
            self._ordered = gr.Checkbox(
                True, label="They are in order", info="Otherwise they are skills to choose from."
            )
            self._sentences = gr.Checkbox(
                False, label="Write state sentences", info="Slow the first time, and downloads 0.7 GB."
            )
        with gr.Accordion("More options", open=False):
            self._horizon = gr.Dropdown(
                [("As many as it takes", 0), *((str(count), count) for count in range(1, MAX_HORIZON + 1))],
                value=0,
                label="Number of steps",
            )
            self._task = gr.Dropdown([ANY_TASK], value="", label="Task", allow_custom_value=True)
            self._goal_text = gr.Textbox(label="Goal in words", info="In place of a goal picture.")
            self._done = gr.Textbox(label="Steps already done", info="One a line, as a plan shows it.", lines=2)
            self._exclude = gr.Textbox(label="Forbidden steps", lines=2)
            self._repeats = gr.Checkbox(True, label="A step may come twice")
            planners = list(self._models.offer.planners)
            self._planner = gr.Dropdown(planners, label="Planner", info="The Models tab describes each one.")

    def listen(self, page: gr.Blocks) -> None:
        moments = self._moments
        moments.listen()
        options = [self._horizon, self._task, self._own, self._goal_text, self._exclude, self._repeats]
        options += [self._done, self._ordered, self._sentences]
        planning = {
            "fn": self._plan,
            "inputs": [self._planner, *moments.files, *moments.times, *options],
            "outputs": [self.result, self._cancel],
            "concurrency_id": "plan",
            **PAGE_EVENT,
        }
        example = self._examples.click(self._example, None, [*moments.files, *moments.views, *options], **PAGE_EVENT)
        other_task = self.result.click(self._choose_task, None, self._task, **PAGE_EVENT)
        runs = [self._go.click(**planning), example.success(**planning), other_task.success(**planning)]
        self._cancel.click(self._cancelled, None, [self.result, self._cancel], cancels=runs, **PAGE_EVENT)
        self.result.expand(lambda: gr.Accordion(open=True), None, self._own_box, **PAGE_EVENT).then(
            None, js="() => setTimeout(() => document.querySelector('#own-steps textarea')?.focus(), 200)"
        )
        page.load(self._tasks, self._planner, self._task, **PAGE_EVENT)
        self._planner.input(lambda: "", None, self._task, **PAGE_EVENT).then(
            self._tasks, self._planner, self._task, **PAGE_EVENT
        )

    def _tasks(self, planner: str) -> gr.Dropdown:
        tasks: dict[str, str] = {}
        with suppress(InputError):  # Planning will name the cause.
            tasks = self._models.tasks(planner)
        named = sorted((f"{name} ({task.partition('/')[0]})", task) for task, name in tasks.items())
        return gr.Dropdown([ANY_TASK, *named])

    def _cancelled(self) -> tuple[str, gr.Button]:
        return notice("Cancelled.", "info"), gr.Button(interactive=False)

    def _choose_task(self, event: gr.EventData) -> str:
        return str(event.task)

    def _example(self, event: gr.EventData) -> list[Any]:
        start, goal = (name and str(EXAMPLES / name) for name in PLAN_EXAMPLES[event.name])
        return [start, goal, *self._moments.views_of(start, goal), 0, "", "", "", "", True, "", True, False]

    def _plan(
        self,
        planner: str,
        start: str | None,
        goal: str | None,
        start_time: float,
        goal_time: float,
        horizon: int,
        task: str | None,
        own: str | None,
        goal_text: str | None,
        exclude: str | None,
        repeats: bool,
        finished: str | None,
        ordered: bool,
        sentences: bool,
    ) -> Iterator[tuple[str, gr.Button]]:
        yield notice("Reading the pictures and planning…", "working"), gr.Button(interactive=True)
        done, own = gr.Button(interactive=False), (own or "").strip() or None
        try:
            plan = self._models.plan(
                planner,
                *(file and self._storage.upload(file) for file in (start, goal)),
                horizon or None,
                task or None,
                own,
                start_time=start_time,
                goal_time=goal_time,
                goal_text=(goal_text or "").strip() or None,
                exclude=_lines(exclude),
                repeats=repeats,
                done=_lines(finished),
                ordered=ordered or not own,
                sentences=sentences and bool(own),
            )
            yield plan_html(plan), done
        except InputError as error:
            yield notice(error), done
        except Exception:
            yield notice("Planning failed unexpectedly. The terminal that runs Statewise has the details."), done
            raise
