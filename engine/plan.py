"""The ``python -m engine.plan`` command."""

import json as json_format
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import tyro

from engine.command import run
from engine.data.planning.times import read_time
from engine.files import existing_file, read_text
from engine.planning.options import PlanOptions
lazy from engine.api import Planner
lazy from engine.planning.own_sentences import cached_sentences
lazy from engine.planning.result import Plan


def _read_with(read: Callable[[str], Any], metavar: str) -> Any:
    return tyro.constructors.PrimitiveConstructorSpec(
        1, metavar, lambda words: read(words[0]), lambda _: True, lambda value: [str(value)]
    )


@dataclass(frozen=True)
class CommandOptions(PlanOptions):
    """The options that a command line spells differently."""

    steps: Annotated[str | None, _read_with(read_text, "FILE")] = None
    """A file of your own steps, one a line, or a recipe."""
    start_time: Annotated[float | None, _read_with(read_time, "TIME")] = field(default=None, kw_only=True)
    """Seconds or mm:ss. Without it, a clip's first three seconds."""
    goal_time: Annotated[float | None, _read_with(read_time, "TIME")] = field(default=None, kw_only=True)
    """Seconds or mm:ss. Without it, a clip's last three seconds."""


def plan(
    start: Path,
    goal: Path | None = None,
    /,
    *,
    options: Annotated[CommandOptions, tyro.conf.arg(name="")],
    checkpoint: Path | None = None,
    library: Path | None = None,
    vision_model: str | None = None,
    vision_endpoint: str | None = None,
    json: bool = False,
) -> None:
    """Give the steps between how things are and how they should be.

    Args:
        start: A photo or clip of how things are.
        goal: A photo or clip of how they should be. Without it, a later moment of a clip, or else the last step.
        checkpoint: A planner checkpoint. Without it, the shipped one.
        library: A folder of your own recipes, or a Mealie, Tandoor or Paprika export, to plan among too.
        vision_model: A model that is sent your pictures, and writes the steps, when the plan is doubtful.
        vision_endpoint: Where that model is served, in OpenAI's protocol.
        json: Print the plan as JSON.
    """
    start, goal = existing_file(start), goal and existing_file(goal)
    planner = Planner.load(
        checkpoint,
        library=library,
        sentence_file=cached_sentences(),
        vision_model=vision_model,
        vision_endpoint=vision_endpoint,
    )
    result = planner.plan_with(start, goal, options)
    print(json_format.dumps(result.to_dict(), indent=1) if json else as_text(result))


def as_text(result: Plan) -> str:
    task, others = result.task, ", ".join(f"{task.id} ({task.probability:.0%})" for task in result.other_tasks)
    lines = [f"Unfamiliar: {result.warning} Try --task, --goal-text or --steps.", ""] if result.warning else []
    chance = "" if result.is_own else ", fixed" if task.probability is None else f", {task.probability:.0%}"
    lines += [f"{task.name} ({task.id}{chance})", result.source, *([f"Other tasks: {others}"] if others else []), ""]
    if result.recipe and result.recipe.ingredients:
        lines += ["Ingredients: " + "; ".join(result.recipe.ingredients), ""]
    lines += [f"  Now at: {result.pictured_step.name}"] if result.pictured_step else []
    lines += [f"  Done: {step}" for step in result.done] + [f"  Left out: {step}" for step in result.excluded]
    for number, step in enumerate(result.steps, 1):
        lines.append(f"{number:>3}. {step.name}")
        lines += [f"       then: {state.text}" for state in result.mid_states[number - 1 : number]]
    for title, seen, states in (
        ("Start", result.start, result.start_states),
        ("Goal", result.goal, result.goal_states),
    ):
        moment = f" (frames at {', '.join(f'{time:.1f}' for time in seen.times)} s)" if seen.times else ""
        if states:
            lines += ["", f"{title}{moment} looks like:", *(f"  {state.score:.3f}  {state.text}" for state in states)]
    return "\n".join(lines)


def main(arguments: list[str] | None = None) -> None:
    tyro.cli(plan, prog="python -m engine.plan", args=arguments)


if __name__ == "__main__":
    run(main)
