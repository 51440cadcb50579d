"""The Plan tab: a start and a goal in, a timeline out."""

from collections.abc import Iterator
from typing import Any

import gradio as gr
from PIL import Image

from demo.drafts import kept_textbox
from demo.models import Models
from demo.moments import MomentPicker
from demo.plan_form import PlanForm, Values
from demo.plan_view import can_be_pictured, plan_html, state_pictures
from demo.rendering import EXAMPLES, PAGE_EVENT, notice, panel, render
from demo.storage import Storage
from engine.errors import InputError
from engine.files import read_json
from engine.planning.observation import observe

# A start and a goal; or one clip that has both.
PLAN_EXAMPLES: dict[str, tuple[str, str | None]] = {
    "Pizza": ("pizza-start.jpg", "pizza-goal.jpg"),
    "Fries": ("fries-start.jpg", "fries-goal.jpg"),
    "Omelet video": ("omelet.mp4", None),
}
WELCOME = EXAMPLES / "welcome.json"


def _picture(example: str) -> Image.Image:
    return observe(EXAMPLES / example, "goal").frames[-1]


def _welcome() -> str:
    start, goal = (_picture(str(name)) for name in PLAN_EXAMPLES["Fries"])
    return render("plan_welcome", plan=read_json(WELCOME), start=start, goal=goal)


def _focus(box: str) -> str:
    return f"() => setTimeout(() => document.querySelector('#{box} :is(textarea, input)')?.focus(), 200)"


class PlanTab:
    def __init__(self, models: Models, storage: Storage) -> None:
        self._models, self._storage = models, storage
        self._has_plan = gr.State(False)
        self._latest = gr.State({})
        """Holds the visitor's newest request, so that an older plan's pictures do not replace a newer plan."""
        with gr.Row(elem_classes="workspace"):
            with gr.Column(scale=1, min_width=300, elem_classes="inputs"):
                covers = {
                    name: _picture(goal or start).resize((48, 48)) for name, (start, goal) in PLAN_EXAMPLES.items()
                }
                self._examples = panel(render("examples", examples=covers))
                if sent := models.offer.what_planning_sends():
                    panel(render("sent", sent=sent))
                self._moments = MomentPicker(storage)
                self._goal_text = kept_textbox(
                    "goal-text",
                    label="Or the goal in words",
                    info="It takes the place of a goal picture.",
                    placeholder="a mushroom risotto",
                )
                with gr.Row():
                    self._go = gr.Button("Plan the steps", variant="primary", scale=2, min_width=140)
                    self._cancel = gr.Button("Cancel", scale=1, min_width=80, interactive=False)
                self._form = PlanForm(models)
            with gr.Column(scale=2, min_width=300):
                self.result = panel(_welcome(), elem_id="plan")

    def listen(self, page: gr.Blocks) -> None:
        moments, form = self._moments, self._form
        moments.listen()
        planning: dict[str, Any] = {
            "fn": self._plan,
            "inputs": {self._latest, form.planner, self._goal_text, *moments.files, *moments.times, *form.controls},
            "outputs": [self.result, self._cancel, self._has_plan],
            "concurrency_id": "plan",
            **PAGE_EVENT,
        }
        replaced = [*moments.files, *moments.views, self._goal_text, *form.controls]
        example = self._examples.click(self._example, None, replaced, **PAGE_EVENT)
        refined = self.result.click(_refine, [form.done, form.exclude], form.choices, **PAGE_EVENT)
        runs = [self._go.click(**planning), example.success(**planning), refined.success(**planning)]
        self._cancel.click(_cancelled, None, [self.result, self._cancel], cancels=runs, **PAGE_EVENT)
        new_pictures = [event for file in moments.files for event in (file.upload, file.clear)]
        outputs = [self.result, self._cancel, self._has_plan, self._goal_text, *form.choices]
        gr.on(new_pictures, self._forget_plan, self._has_plan, outputs, cancels=runs, **PAGE_EVENT)
        opened = self.result.expand(lambda: gr.Accordion(open=True), None, form.own_box, **PAGE_EVENT)
        opened.then(None, js=_focus("own-steps"))
        self.result.select(None, js=_focus("goal-text"))
        page.load(form.task_menu, form.planner, form.task, **PAGE_EVENT)
        form.planner.input(lambda: "", None, form.task, **PAGE_EVENT).then(
            form.task_menu, form.planner, form.task, **PAGE_EVENT
        )

    def _example(self, event: gr.EventData) -> Values:
        start, goal = (name and str(EXAMPLES / name) for name in PLAN_EXAMPLES[event.name])
        moments = self._moments
        shown = zip([*moments.files, *moments.views], [start, goal, *moments.views_of(start, goal)], strict=True)
        return dict(shown) | {self._goal_text: ""} | self._form.defaults()

    def _forget_plan(self, has_plan: bool) -> Any:
        """A plan, its goal in words, its fixed task and its ticks end with their pictures."""
        if not has_plan:
            return gr.skip()
        waiting = notice("The pictures have changed. Choose “Plan the steps” for a new plan.", "info")
        return waiting, gr.Button(interactive=False), False, "", "", "", ""

    def _plan(self, values: Values) -> Iterator[Any]:
        busy, idle, moments = gr.Button(interactive=True), gr.Button(interactive=False), self._moments
        values[self._latest]["request"] = request = object()
        yield notice("Reading the pictures and planning…", "working"), busy, True
        try:
            start, goal = (values[file] and self._storage.upload(values[file]) for file in moments.files)
            words = (values[self._goal_text] or "").strip() or None
            plan = self._models.plan(
                values[self._form.planner],
                start,
                None if words else goal,
                start_time=values[moments.times[0]],
                goal_time=values[moments.times[1]],
                goal_text=words,
                **self._form.options(values),
            )
            if can_be_pictured(plan, self._models):
                yield plan_html(plan, drawing=True), idle, True
                pictures = state_pictures(plan, self._models)
                is_latest = values[self._latest]["request"] is request
                yield (plan_html(plan, pictures), idle, True) if is_latest else gr.skip()
            else:
                yield plan_html(plan), idle, True
        except InputError as error:
            yield notice(error), idle, True
        except Exception:
            yield notice("Planning failed unexpectedly. The terminal that runs Statewise has the details."), idle, True
            raise


def _refine(done: str | None, exclude: str | None, event: gr.EventData) -> tuple[str, str, str]:
    """A button in the plan fixes its task, and may tick a step or clear the ticks."""
    ticks = [getattr(event, name, "") for name in ("done", "exclude")]
    if not any(ticks):
        return str(event.task), *(("", "") if getattr(event, "clear", "") else (done or "", exclude or ""))
    done, exclude = (f"{typed or ''}\n{tick}".strip() for typed, tick in zip((done, exclude), ticks, strict=True))
    return str(event.task), done, exclude


def _cancelled() -> tuple[str, gr.Button]:
    return notice("Cancelled.", "info"), gr.Button(interactive=False)
