"""The ``python -m engine.plan`` command."""

import json as json_format
from pathlib import Path
from typing import TYPE_CHECKING

import tyro

from engine.command import run
from engine.data.planning.times import read_time
from engine.files import existing_file, read_text

if TYPE_CHECKING:
    from engine.planning.result import Plan


def plan(
    start: Path,
    goal: Path | None = None,
    /,
    horizon: int | None = None,
    task: str | None = None,
    steps: Path | None = None,
    start_time: str | None = None,
    goal_time: str | None = None,
    goal_text: str | None = None,
    exclude: tuple[str, ...] = (),
    repeats: bool = True,
    done: tuple[str, ...] = (),
    ordered: bool = True,
    sentences: bool = False,
    checkpoint: Path | None = None,
    json: bool = False,
) -> None:
    """Give the steps between how things are and how they should be.

    Args:
        start: A photo or clip of how things are.
        goal: A photo or clip of how they should be. Without it, a later moment of START.
        horizon: How many steps. Without it, the planner decides.
        task: A task's id or name, such as coin/MakeBurger. Without it, the planner decides.
        steps: A file of your own steps, one a line, or a recipe.
        start_time: Seconds or mm:ss. Without it, a clip's first three seconds.
        goal_time: Seconds or mm:ss. Without it, a clip's last three seconds.
        goal_text: The goal in words, in place of a picture.
        exclude: Forbidden steps, by name.
        repeats: Whether a step may come twice.
        done: Steps that are done, by name. The plan comes after them.
        ordered: Whether --steps is a sequence, or a set of skills.
        sentences: Have a language model write the states of --steps, once.
        checkpoint: A planner checkpoint. Without it, the shipped one.
        json: Print the plan as JSON.
    """
    start, goal = existing_file(start), goal and existing_file(goal)
    begin, end, own = read_time(start_time), read_time(goal_time), steps and read_text(steps)
    from engine.api import Planner

    result = Planner.load(checkpoint).plan(
        start,
        goal,
        horizon,
        task,
        own,
        start_time=begin,
        goal_time=end,
        goal_text=goal_text,
        exclude=exclude,
        repeats=repeats,
        done=done,
        ordered=ordered,
        sentences=sentences,
    )
    print(json_format.dumps(result.to_dict(), indent=1) if json else as_text(result))


def as_text(result: Plan) -> str:
    unlike = "none of your steps" if result.is_own else "no task that the planner knows. Try --steps"
    lines = [f"Unfamiliar: this looks like {unlike}."] if result.unfamiliar else []
    lines += [f"{result.task.name} ({result.task.id}, {result.task.probability:.0%})", ""]
    for number, step in enumerate(result.steps, 1):
        lines.append(f"{number:>3}. {step.name} ({step.probability:.0%})")
        lines += [f"       then: {state.text}" for state in result.mid_states[number - 1 : number]]
    for title, seen, states in (
        ("Start", result.start, result.start_states),
        ("Goal", result.goal, result.goal_states),
    ):
        moment = f" (frames at {', '.join(f'{time:.1f}' for time in seen.times)} s)" if seen.times else ""
        lines += ["", f"{title}{moment} looks like:", *(f"  {state.score:.3f}  {state.text}" for state in states)]
    if result.other_tasks:
        lines += ["", "Other tasks: " + ", ".join(f"{task.id} ({task.probability:.0%})" for task in result.other_tasks)]
    return "\n".join(lines)


def main(arguments: list[str] | None = None) -> None:
    tyro.cli(plan, prog="python -m engine.plan", args=arguments)


if __name__ == "__main__":
    run(main)
